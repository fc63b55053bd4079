// QUIRK_CENTROID_PERSPECTIVE. Lavapipe 22 interpolates value / w at the centroid, but multiplies by the w of the
// pixel's centre. Interpolating a constant 1 measures that error, so that it can be divided out.

#if !MSAA
#define CENTROID(value) value
#elif defined(MESH_VERTEX)
layout(location = 5, component = 3) centroid out float centroid_one;
#else
layout(location = 5, component = 3) centroid in float centroid_one;
#define CENTROID(value) (QUIRK_CENTROID_PERSPECTIVE ? value / centroid_one : value)
#endif
