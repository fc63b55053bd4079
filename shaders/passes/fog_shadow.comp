#version 450
// Builds the volumes' deep shadow maps. Each invocation marches one light ray through one volume. A slice stores the
// mean density factor from the entry point to that slice.

#include "lib/view.glsl"
#include "lib/lights.glsl"
#include "lib/media.glsl"
#include "lib/density.glsl"
#include "lib/shadow_tiles.glsl"

layout(local_size_x = GRID_GROUP, local_size_y = GRID_GROUP) in;
layout(set = SET_PASS, binding = PASS_GRID, rgba16f) uniform restrict writeonly image3D shadows;

#define TILES_PER_VOLUME (LIGHT_COUNT + (ENVIRONMENT && !MULTIPLE_SCATTERING ? 1 : 0))

void main() {
    KEEP_UNIFORMS_UNINLINED;
    ivec3 size = imageSize(shadows);
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 in_tiles = (vec2(texel) + 0.5) / (vec2(size.xy) * view.tile_size);
    int tile = int(in_tiles.x) + int(in_tiles.y) * int(view.tiles_across), owner = -1;
    for (int i = 0; i < VOLUME_COUNT; i++) {
        int first = view.volumes[i].first_tile;
        if (first >= 0 && first <= tile && tile < first + TILES_PER_VOLUME) owner = i;
    }
    if (any(greaterThanEqual(texel, size.xy))) return;
    if (owner < 0) {
        // Filtering may read an unused tile, so it must not contain NaNs.
        for (int slice = 0; slice < size.z; slice++) imageStore(shadows, ivec3(texel, slice), vec4(0.0));
        return;
    }

    Volume volume = view.volumes[owner];
    TileFrame frame = tile_frame(volume.volume_from_offset, volume.is_box != 0, tile - volume.first_tile);
    Ray ray = ray_of_column(frame, 2.0 * fract(in_tiles) - 1.0);
    vec2 span = intersect_shape(ray, volume.is_box != 0);
    // A ray that misses is still filtered with rays that hit, so it samples the density at its closest approach.
    if (span.y <= span.x) span = vec2(closest_approach(ray));
    span = max(span, 0.0);

    // Its rows are scaled to unit length first, because the determinant of a very small or large volume would overflow.
    mat3 rows = mat3(volume.volume_from_offset);
    vec3 lengths = max(vec3(length(rows[0]), length(rows[1]), length(rows[2])), 1e-15);
    mat3 offset_from_volume = inverse(transpose(mat3(rows[0] / lengths.x, rows[1] / lengths.y, rows[2] / lengths.z)));
    for (int i = 0; i < 3; i++) offset_from_volume[i] /= lengths[i];
    vec3 eye = vec4(0.0, 0.0, 0.0, 1.0) * volume.volume_from_offset;

    float slice_length = (span.y - span.x) / (size.z - 1.0);
    int steps_per_slice = clamp(int(ceil(slice_length / cell_length(volume, ray) - 0.5)), 1, 16);
    float step_size = slice_length / steps_per_slice;
    // Samples lie a step apart along the ray, and a texel apart across it.
    vec2 texel_size = 4.0 * view.tile_inset * frame.extent * (frame.is_local ? 0.5 * (span.x + span.y) : 1.0);
    mat3 apart = offset_from_volume * mat3(texel_size.x * frame.axes[0], texel_size.y * frame.axes[1], step_size * ray.direction);
    float spacing = max(max(length(apart[0]), length(apart[1])), length(apart[2]));
    float sum = 0.0, stored_before = has_transfer(volume) ? stored_at(volume, ray.origin + span.x * ray.direction) : 0.0;
    for (int slice = 1; slice < size.z; slice++) {
        for (int step = (slice - 1) * steps_per_slice; step < slice * steps_per_slice; step++) {
            vec3 position = ray.origin + (span.x + (step + 0.5) * step_size) * ray.direction;
            float share = 1.0;
            if (has_transfer(volume)) {
                float stored = stored_at(volume, position + 0.5 * step_size * ray.direction);
                share = mean_transfer(volume.transfer_row, max(vec2(stored_before, stored), 0.0)).a;
                stored_before = stored;
            } else if (has_map(volume)) {
                share = plain_share(volume, stored_at(volume, position));
            }
            sum += share * shape_factor(volume, position, offset_from_volume * (position - eye), spacing) / steps_per_slice;
        }
        imageStore(shadows, ivec3(texel, slice), vec4(sum / slice));
        if (slice == 1) imageStore(shadows, ivec3(texel, 0), vec4(sum));
    }
}
