// QUIRK_CENTROID_PERSPECTIVE. Lavapipe 22 interpolates value / w at the centroid, but multiplies by
// the w of the pixel's centre. What that makes of a constant 1 is the factor to take out again.

#if !MSAA
#define CENTROID(value) value
#elif defined(MESH_VERTEX)
layout(location = 5, component = 3) centroid out float centroid_one;
#else
layout(location = 5, component = 3) centroid in float centroid_one;
#define CENTROID(value) (QUIRK_CENTROID_PERSPECTIVE ? value / centroid_one : value)
#endif
