// How much height fog and volumes dim a light on its way to a point.

#include "lib/grids.glsl"
#include "lib/shadow_tiles.glsl"

// The volumes' optical depth along `ray`, which runs to the light; and that along the whole of its line.
vec2 optical_depths_to(int light, Ray ray) {
    vec2 sum = vec2(0.0);
    for (int i = 0; i < VOLUME_COUNT; i++) {
        bool is_box = view.volumes[i].is_box != 0;
        Ray inside = in_volume(ray, view.volumes[i].volume_from_offset);
        vec2 span = min(crossings_of_shape(inside, is_box), ray.distance);
        vec2 lengths = max(span.y - vec2(max(span.x, 0.0), span.x), 0.0);

        // A tile holds means of the density's factor, so the lengths, and a hard edge, stay exact.
        vec2 means = vec2(1.0);
        if (FOG_SHADOW_GRID > 0 && view.volumes[i].first_tile >= 0 && lengths.y > 0.0) {
            vec2 column = column_through(tile_frame(view.volumes[i].volume_from_offset, is_box, light), inside.origin);
            float tile = view.volumes[i].first_tile + light + 0.5, row = floor(tile / view.tiles_across);
            vec2 corner = vec2(floor(tile - row * view.tiles_across), row);
            vec2 uv = (corner + clamp(0.5 + 0.5 * column, view.tile_inset, 1.0 - view.tile_inset)) * view.tile_size;
            float slices = textureSize(grids[FOG_SHADOW_GRID], 0).z;
            float w = (lengths.x / lengths.y * (slices - 1.0) + 0.5) / slices;
            means = textureLod(grids[FOG_SHADOW_GRID], vec3(uv, w), 0.0).rg;
        }
        sum += view.volumes[i].density * lengths * means;
    }
    return sum;
}

// Beyond every volume that a scene may have.
const float SUN_DISTANCE = 1e14;

// Height fog counts as if it had no noise, which evens out along the way.
float height_fog_along(Ray ray) {
    return FOG_MODE == FOG_HEIGHT ? optical_depth(ray, 0.0, ray.distance) : 0.0;
}

float fog_shadow(int light, vec3 point, vec3 toward) {
    Ray ray = Ray(point, toward, is_local(light) ? distance(view.lights[light].position, point) : SUN_DISTANCE);
    return exp(-optical_depths_to(light, ray).x - height_fog_along(ray));
}

// For light from all round: the mean of what gets through from straight above and straight below.
float sky_shadow(vec3 point) {
    Ray up = Ray(point, UP, SUN_DISTANCE);
    vec2 depths = optical_depths_to(SKY, up);
    return 0.5 * (exp(-depths.x) + exp(min(depths.x - depths.y, 0.0))) * exp(-height_fog_along(up));
}
