// Volumetric shadows: the transmittance of height fog and volumes between a light and a point.

#include "lib/grids.glsl"
#include "lib/shadow_tiles.glsl"

// Returns the volumes' optical depth along `ray`, toward the light, in x; y includes the part behind its origin.
vec2 optical_depths_to(int light, Ray ray) {
    vec2 sum = vec2(0.0);
    for (int i = 0; i < VOLUME_COUNT; i++) {
        bool is_box = view.volumes[i].is_box != 0;
        Ray inside = to_volume_space(ray, view.volumes[i].volume_from_offset);
        vec2 span = min(intersect_shape(inside, is_box), ray.distance);
        vec2 lengths = max(span.y - vec2(max(span.x, 0.0), span.x), 0.0);

        // A tile stores the mean density factor, not optical depth, so path lengths and hard edges stay exact.
        vec2 means = vec2(1.0);
        if (FOG_SHADOW_GRID > 0 && view.volumes[i].first_tile >= 0 && lengths.y > 0.0) {
            vec2 column = column_through(tile_frame(view.volumes[i].volume_from_offset, is_box, light), inside.origin);
            float tile = view.volumes[i].first_tile + light + 0.5, row = floor(tile / view.tiles_across);
            vec2 corner = vec2(floor(tile - row * view.tiles_across), row);
            vec2 uv = (corner + clamp(0.5 + 0.5 * column, view.tile_inset, 1.0 - view.tile_inset)) * view.tile_size;
            float slices = textureSize(grids[FOG_SHADOW_GRID], 0).z;
            float w = (lengths.x / lengths.y * (slices - 1.0) + 0.5) / slices;
            means = vec2(textureLod(grids[FOG_SHADOW_GRID], vec3(uv, w), 0.0).r, textureLod(grids[FOG_SHADOW_GRID], vec3(uv, 1.0), 0.0).r);
        }
        sum += view.volumes[i].density * lengths * means;
    }
    return sum;
}

// The distance used for directional lights, which lies beyond any volume.
const float SUN_DISTANCE = 1e14;

// Height fog's noise is ignored here, since it averages out along the ray.
float height_fog_along(Ray ray) {
    return FOG_MODE == FOG_HEIGHT ? optical_depth(ray, 0.0, ray.distance) : 0.0;
}

float fog_shadow(int light, vec3 point, vec3 to_light) {
    Ray ray = Ray(point, to_light, is_local(light) ? distance(view.lights[light].position, point) : SUN_DISTANCE);
    return exp(-optical_depths_to(light, ray).x - height_fog_along(ray));
}

// Approximates the environment light's transmittance by the mean of those straight up and straight down.
float sky_shadow(vec3 point) {
    Ray up = Ray(point, UP, SUN_DISTANCE);
    vec2 depths = optical_depths_to(SKY_TILE, up);
    return 0.5 * (exp(-depths.x) + exp(min(depths.x - depths.y, 0.0))) * exp(-height_fog_along(up));
}
