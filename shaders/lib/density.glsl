// The density of a heterogeneous volume: its soft edge, its noise and its density map.

#include "lib/noise.glsl"

// All density maps, stacked along z. An empty cell stores its negated distance, in cells, to the nearest fog.
layout(set = SET_PASS, binding = PASS_DENSITY_MAPS) uniform sampler3D density_maps;

struct Density {
    float factor;      // multiplies the volume's density
    float empty_cells; // the density is 0 within this many cells, for empty-space skipping
};

// `position` is in volume space, and `offset` is the same point, camera-relative. `spacing` is the step size.
Density density_at(Volume volume, vec3 position, vec3 offset, float spacing) {
    vec3 edge_distance = volume.is_box != 0 ? 1.0 - 2.0 * abs(position) : vec3(1.0 - 2.0 * length(position), 1.0, 1.0);
    vec3 fade = saturate(edge_distance / max(volume.softness, 1e-6));
    fade = fade * fade * (3.0 - 2.0 * fade);
    Density density = Density(volume.softness > 0.0 ? fade.x * fade.y * fade.z : 1.0, 0.0);

    if (DENSITY_MAPS && volume.map_size.x > 0.0) {
        vec3 cell = clamp((position + 0.5) * volume.map_size, vec3(0.5), volume.map_size - 0.5);
        cell.z += volume.map_start;
        float stored = textureLod(density_maps, cell / vec3(textureSize(density_maps, 0)), 0.0).r;
        density = Density(density.factor * max(stored, 0.0), max(-stored, 0.0));
    }
    if (VOLUME_NOISE && volume.noise.amount > 0.0) density.factor *= noise_factor(volume.noise, offset, spacing);
    return density;
}

// Returns the distance in which a volume-space ray crosses one cell of the density map; huge if there is no map.
float cell_length(Volume volume, Ray ray) {
    return 1.0 / max(max3(abs(ray.direction) * volume.map_size), 1e-30);
}
