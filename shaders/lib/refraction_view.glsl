// The refraction view is a second rendering from the same camera, of what lies behind the nearest glass.

layout(set = SET_VIEW, binding = VIEW_REFRACTION) uniform sampler2D refraction[REFRACTION_IMAGE_COUNT];
// In the refraction view itself: the depth of the glass, or 0 where there is none.
#define GLASS_Z refraction[0]
// In the view that has the glass: the refraction view's opaque depth, and its premultiplied colour with mip levels.
#define REFRACTED_Z refraction[0]
#define REFRACTED_COLOR refraction[REFRACTION_IMAGE_COUNT - 1]

float refracted_z(vec2 place) {
    return textureLod(REFRACTED_Z, place, 0.0).r;
}

// Estimates where a ray meets the refraction view's surfaces, by taking them to face the camera. A second step corrects
// the depth.
vec2 place_in_refraction_view(vec3 origin, vec3 direction) {
    vec2 place = screen_position(origin);
    float depth = dot(origin, view.forward), depth_rate = max(dot(direction, view.forward), 0.05);
    for (int i = 0; i < 2; i++) {
        place = screen_position(origin + max(linear_depth(refracted_z(place)) - depth, 0.0) / depth_rate * direction);
    }
    return place;
}

#ifndef TRACES_RAYS
// Depth peeling (Everitt 2001): whether a fragment of the refraction view lies in front of the glass.
bool is_peeled(float fragment_z) {
    if (!PEELED) return false;
    float z = texelFetch(GLASS_Z, ivec2(gl_FragCoord.xy), 0).r;
    return z > 0.0 && fragment_z > z;
}

void peel(float fragment_z) {
    if (is_peeled(fragment_z)) discard;
}
#endif
