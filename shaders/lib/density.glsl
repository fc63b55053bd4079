// The density of a heterogeneous volume: its soft edge, its noise and its density map.

#extension GL_EXT_control_flow_attributes : require

#include "lib/noise.glsl"
#include "lib/transfer_function.glsl"

// All density maps, stacked along z. An empty cell stores its negated distance, in cells, to the nearest fog.
layout(set = SET_PASS, binding = PASS_DENSITY_MAPS) uniform sampler3D density_maps;

bool has_map(Volume volume) {
    return DENSITY_MAPS && volume.map_size.x > 0.0;
}

bool has_transfer(Volume volume) {
    return TRANSFER_FUNCTIONS && volume.transfer_row >= 0;
}

// `position` is in volume space. The result is negative in empty space.
float stored_at(Volume volume, vec3 position) {
    vec3 cell = clamp((position + 0.5) * volume.map_size, vec3(0.5), volume.map_size - 0.5);
    cell.z += volume.map_start;
    return textureLod(density_maps, cell / vec3(textureSize(density_maps, 0)), 0.0).r;
}

// Returns the share of the density for a stored value, in a volume without a transfer function.
float plain_share(Volume volume, float stored) {
    return volume.map_floor + (1.0 - volume.map_floor) * max(stored, 0.0);
}

// Returns the factor of the soft edge and the noise. `offset` is `position` relative to the camera, and `spacing` is the
// step size.
float shape_factor(Volume volume, vec3 position, vec3 offset, float spacing) {
    vec3 edge_distance = volume.is_box != 0 ? 1.0 - 2.0 * abs(position) : vec3(1.0 - 2.0 * length(position), 1.0, 1.0);
    vec3 fade = saturate(edge_distance / max(volume.softness, 1e-6));
    fade = fade * fade * (3.0 - 2.0 * fade);
    float factor = volume.softness > 0.0 ? fade.x * fade.y * fade.z : 1.0;
    return VOLUME_NOISE && volume.noise.amount > 0.0 ? factor * noise_factor(volume.noise, offset, spacing) : factor;
}

// Returns the map's gradient in world space, from the four corners of a tetrahedron. Its length is the change across a cell.
vec3 gradient_at(Volume volume, vec3 position) {
    vec3 sum = vec3(0.0);
    [[dont_unroll]] for (int i = 0; i < 4; i++) {
        vec3 corner = vec3(i & 1, i >> 1, (i ^ i >> 1) & 1) * 2.0 - 1.0;
        sum += corner * max(stored_at(volume, position + 0.5 * corner / volume.map_size), 0.0);
    }
    return 0.5 * length(sum) * unit(mat3(volume.volume_from_offset) * (sum * volume.map_size));
}

// Returns the distance in which a volume-space ray crosses one cell of the density map; huge if there is no map.
float cell_length(Volume volume, Ray ray) {
    return 1.0 / max(max3(abs(ray.direction) * volume.map_size), 1e-30);
}
