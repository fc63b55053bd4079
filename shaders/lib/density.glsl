// What shapes a volume: its soft edge, its noise and its density map.

#include "lib/noise.glsl"

// All maps, one after the other along z. Where one is empty, it holds minus the cells to the nearest fog.
layout(set = SET_PASS, binding = PASS_DENSITY_MAPS) uniform sampler3D density_maps;

struct Density {
    float factor;      // by which the volume's density is multiplied
    float clear_cells; // so far around, that is 0
};

// `place` is the point `offset` in the volume's own space. Samples are `spacing` apart.
Density density_at(Volume volume, vec3 place, vec3 offset, float spacing) {
    vec3 way_in = volume.is_box != 0 ? 1.0 - 2.0 * abs(place) : vec3(1.0 - 2.0 * length(place), 1.0, 1.0);
    vec3 rise = saturate(way_in / max(volume.softness, 1e-6));
    rise = rise * rise * (3.0 - 2.0 * rise);
    Density density = Density(volume.softness > 0.0 ? rise.x * rise.y * rise.z : 1.0, 0.0);

    if (DENSITY_MAPS && volume.map_size.x > 0.0) {
        vec3 cell = clamp((place + 0.5) * volume.map_size, vec3(0.5), volume.map_size - 0.5);
        cell.z += volume.map_start;
        float stored = textureLod(density_maps, cell / vec3(textureSize(density_maps, 0)), 0.0).r;
        density = Density(density.factor * max(stored, 0.0), max(-stored, 0.0));
    }
    if (VOLUME_NOISE && volume.noise.amount > 0.0) density.factor *= noise_factor(volume.noise, offset, spacing);
    return density;
}

// How far a ray in the volume's space goes to cross one cell of its map. Very far if it has none.
float cell_length(Volume volume, Ray ray) {
    return 1.0 / max(max3(abs(ray.direction) * volume.map_size), 1e-30);
}
