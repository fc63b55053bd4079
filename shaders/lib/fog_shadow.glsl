// Volumetric shadows: the transmittance of height fog and volumes between a light and a point.

#include "lib/grids.glsl"
#include "lib/shadow_tiles.glsl"

// The optical depths on the way from a point to a light.
struct LightPath {
    vec3 depth;
    vec3 peak;   // the part of `depth` that is scattering into the narrow forward peak, under multiple scattering
    vec3 behind; // the volumes' depth on the other side of the point
};

// The delta-Eddington approximation (Joseph, Wiscombe and Weinman 1976) counts this fraction of a medium's extinction as
// light that goes straight on. src/render/scattering/media.rs leaves the same fraction out of the diffuse light.
vec3 forward_peak_of(int medium) {
    return min(albedo_of(medium), 1.0) * max(anisotropy_of(medium), 0.0) * anisotropy_of(medium);
}

LightPath path_to(int light, Ray ray) {
    LightPath path = LightPath(vec3(0.0), vec3(0.0), vec3(0.0));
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
        vec2 depths = view.volumes[i].density * lengths * means;
        path.depth += depths.x * extinction_of(i);
        path.behind += (depths.y - depths.x) * extinction_of(i);
        if (MULTIPLE_SCATTERING) path.peak += depths.x * extinction_of(i) * forward_peak_of(i);
    }
    return path;
}

// The distance used for directional lights, which lies beyond any volume.
const float SUN_DISTANCE = 1e14;

// The global fog's noise is ignored here, since it averages out along the ray. Exp fog has no end, so it can dim only lamps.
vec3 global_fog_along(Ray ray) {
    bool dims = FOG_MODE == FOG_HEIGHT || (MULTIPLE_SCATTERING && ray.distance < SUN_DISTANCE);
    return (dims ? optical_depth(ray, 0.0, ray.distance) : 0.0) * extinction_of(WORLD);
}

LightPath path_to_light(int light, vec3 point, vec3 to_light) {
    Ray ray = Ray(point, to_light, is_local(light) ? distance(view.lights[light].position, point) : SUN_DISTANCE);
    LightPath path = path_to(light, ray);
    vec3 world = global_fog_along(ray);
    return LightPath(path.depth + world, MULTIPLE_SCATTERING ? path.peak + world * forward_peak_of(WORLD) : vec3(0.0), path.behind);
}

// Approximates the environment light's transmittance by the mean of those straight up and straight down.
vec3 sky_shadow(vec3 point) {
    Ray up = Ray(point, UP, SUN_DISTANCE);
    LightPath path = path_to(SKY_TILE, up);
    return 0.5 * (exp(-path.depth) + exp(-max(path.behind, 0.0))) * exp(-global_fog_along(up));
}
