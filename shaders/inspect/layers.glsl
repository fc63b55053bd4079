// The two attachments from which the host reads the data layers (AOVs). Matches src/render/inspect/layers.rs.

layout(location = 0) out uvec4 distances_transmittance_and_rank;
layout(location = 1) out uvec4 normal_and_transmittance;

const uint INFINITY_BITS = 0x7f800000u;

// `rank` is 1-based here, and 0 means that there is no surface.
void write_layers(vec2 depth_and_range, vec3 T, vec3 normal, uint rank) {
    distances_transmittance_and_rank = uvec4(floatBitsToUint(vec3(depth_and_range, grey(T))), rank);
    normal_and_transmittance = uvec4(floatBitsToUint(normal), packUnorm2x16(T.rb));
}
