// The fog along a path that has been bent, one straight segment at a time.

// A path's fog is looked up at the place in the picture where its segment ends.
vec2 fog_pixel;
bool fog_is_at_far;
#define FOG_PIXEL fog_pixel
#define IS_AT_FAR fog_is_at_far

#include "lib/lights.glsl"
#include "lib/fog.glsl"
#include "lib/atmosphere.glsl"

const bool HAS_FROXELS = (SCATTER && SHADOW_COUNT > 0) || MARCHED;
// A medium with a closed form can be integrated along any ray. Other fog is known only along the camera's rays.
const bool FOLLOWS_ANY_RAY = !HAS_FROXELS && !FOG_BY_DEPTH && FOG_MODE != FOG_LINEAR && FOG_MODE != FOG_EXP2;
const bool FOG_COVERS_BACKGROUND = VOLUME_COUNT > 0 || SCATTER || SHAPED || FOG_MODE == FOG_HEIGHT;

// `camera_ray` is the pixel's ray, and ends at the path's length before the segment.
Fog fog_of_segment(Ray segment, Ray camera_ray, bool is_to_background) {
    if (FOG_MODE == FOG_NONE && VOLUME_COUNT == 0) return NO_FOG;
    vec3 end = segment.origin + segment.distance * segment.direction;
    if (FOLLOWS_ANY_RAY) return fog_along(segment, end);

    // Take the fog of an equally long stretch of a camera ray: the one to the segment's end, or else the pixel's own.
    Ray ray = Ray(camera_ray.origin, camera_ray.direction, camera_ray.distance + segment.distance);
    if (HAS_FROXELS || VOLUME_COUNT > 0) {
        if (ORTHOGRAPHIC || dot(end, view.forward) > 0.0) ray = ray_to(end);
        vec2 place = clamp(screen_position(ray.origin + ray.distance * ray.direction), 0.0, 1.0);
        fog_pixel = place / view.inverse_size;
        ray = Ray(ray.origin, ray_through(place).direction, ray.distance);
    }
    Fog near = NO_FOG, far;
    [[dont_unroll]] for (int i = 0; i < 2; i++) {
        far = near;
        fog_is_at_far = is_to_background && i == 0;
        near = ray.distance > 0.0 ? fog_along(ray, ray.origin + ray.distance * ray.direction) : NO_FOG;
        ray.distance -= 1.00001 * segment.distance;
    }
    vec3 undimmed = 1.0 / max(near.T, 1e-6);
    return Fog(saturate(far.T * undimmed), max(far.L - near.L, 0.0) * undimmed);
}

Fog followed_by(Fog near, Fog far) {
    return Fog(near.T * far.T, near.L + near.T * far.L);
}
