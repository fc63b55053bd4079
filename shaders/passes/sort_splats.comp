#version 450
// Sorts the splats by depth, and then lists them for each tile of the picture. It is a radix sort from the least significant
// digit on: three passes for the bytes of the depth, one for the tile's column and one for its row. In the last two, an item is
// copied to every bucket that its ellipse touches.
//
// A pass is a stable counting sort in three steps. Each thread counts the items of its own chunk by bucket. A prefix sum
// over all those counts, bucket by bucket, turns them into places. Each thread then moves its items to those places.
// No thread waits for another, so the sort needs no atomics, shared memory or subgroup operations.

#include "lib/specialization.glsl"
#include "splats/projected.glsl"

layout(local_size_x = SPLAT_GROUP) in;
layout(set = SET_PASS, binding = PASS_PROJECTED, rgba32ui) uniform restrict readonly uimage2D projected;
layout(set = SET_PASS, binding = PASS_TILE_LISTS, r32ui) uniform restrict writeonly uimage2D tile_lists;
// An item is a key and a splat's index. After the pass by columns, the key's bytes are its first row, its last, and its column.
layout(set = SET_PASS, binding = PASS_SOURCE) restrict readonly buffer Source { uvec2 source[]; };
layout(set = SET_PASS, binding = PASS_TARGET) restrict writeonly buffer Target { uvec2 target[]; };
// Three levels: the count of each bucket in each chunk, the sums of chunks of those, and their sums.
layout(set = SET_PASS, binding = PASS_BUCKETS) restrict buffer Buckets { uint counts[]; };
layout(set = SET_PASS, binding = PASS_LENGTHS) restrict buffer Lengths {
    uint most_wanted; // the host reads this, and draws again with larger buffers if it is above their capacity
    uint lengths[];   // what each pass has written
};

// Matches src/render/splats/pass.rs.
layout(push_constant) uniform SortConstants {
    uvec2 tiles;     // the columns and the rows
    uint splats;
    uint capacity;   // in items
    uint pass;
    uint buckets;
    uint level;      // of `counts`, for the prefix sum
    uint level_start;
    uint next_level_start;
} pushed;

// Sums stop here, so that they cannot wrap around.
const uint MAX_SUM = 1 << 30;

uint chunks_of(uint count) {
    return (count + SORT_CHUNK - 1) / SORT_CHUNK;
}

uvec2 own_chunk_of(uint count) {
    return min(SORT_CHUNK * (gl_GlobalInvocationID.x + uvec2(0, 1)), count);
}

// The tiles that hold the pixels' centres between two ends, along one axis. If there are none, the first is after the last.
ivec2 tiles_between(vec2 ends, uint count) {
    vec2 pixels = vec2(ceil(ends.x - 0.5), floor(ends.y - 0.5));
    ivec2 tiles = ivec2(floor(clamp((pixels + 0.5) / SPLAT_TILE, -1.0, float(count))));
    return ivec2(max(tiles.x, 0), min(tiles.y, int(count) - 1));
}

// The rows of tiles in which a splat touches one column.
ivec2 rows_in(int column, Projected splat, float radius) {
    float a = splat.shape.x, b = splat.shape.y, c = splat.shape.z;
    vec2 strip = SPLAT_TILE * vec2(column, column + 1) + vec2(0.5, -0.5) - splat.centre.x;
    // The x of the ellipse's top and bottom, or as near to them as the strip goes.
    vec2 x = clamp(vec2(b, -b) * radius / (a * length(splat.shape.xy)), strip.x, strip.y);
    vec2 y = (vec2(-1.0, 1.0) * sqrt(max(radius * radius - a * a * x * x, 0.0)) - b * x) / c;
    return tiles_between(splat.centre.y + y, pushed.tiles.y);
}

// The first and the last bucket of an item.
ivec2 buckets_of(uvec2 item, out Projected splat) {
    if (SORT_KEY == BY_DEPTH) return item.x == ~0u ? ivec2(1, 0) : ivec2(item.x >> 8 * pushed.pass & 255);
    if (SORT_KEY == BY_ROW) return ivec2(item.x & 255, item.x >> 8 & 255);
    ivec2 place = texel_at(SPLAT_TEXELS * item.y);
    splat = unpack_splat(imageLoad(projected, place), imageLoad(projected, place + ivec2(1, 0)));
    return tiles_between(splat.centre.x + vec2(-1.0, 1.0) * (cutoff_radius(splat.opacity) / splat.shape.x), pushed.tiles.x);
}

#define COUNT_OF(bucket) counts[(bucket) * chunks + gl_GlobalInvocationID.x]

void count(uvec2 chunk, uint chunks) {
    for (uint bucket = 0; bucket < pushed.buckets; bucket++) COUNT_OF(bucket) = 0;
    for (uint i = chunk.x; i < chunk.y; i++) {
        Projected splat;
        ivec2 buckets = buckets_of(source[i], splat);
        if (buckets.x > buckets.y) continue;
        // For a range of buckets, only its two ends are marked, and a running sum fills it in.
        COUNT_OF(buckets.x)++;
        if (SORT_KEY != BY_DEPTH && buckets.y + 1 < pushed.buckets) COUNT_OF(buckets.y + 1)--;
    }
    for (uint bucket = 0, sum = 0; SORT_KEY != BY_DEPTH && bucket < pushed.buckets; bucket++) {
        sum += COUNT_OF(bucket);
        COUNT_OF(bucket) = sum;
    }
}

// The pass by rows meets the columns in order. So where a column begins, the buckets' places are where its tiles' lists begin.
void begin_columns(uint first, uint last, uint chunks) {
    for (uint column = first; column <= last; column++) {
        for (uint row = 0; row < pushed.tiles.y; row++) {
            imageStore(tile_lists, texel_at(row * SPLAT_TABLE_STRIDE + column), uvec4(min(COUNT_OF(row), pushed.capacity)));
        }
    }
}

void scatter(uvec2 item, uint chunks) {
    Projected splat;
    ivec2 buckets = buckets_of(item, splat);
    if (SORT_KEY == BY_DEPTH) {
        if (buckets.x <= buckets.y) target[COUNT_OF(buckets.x)++] = item;
        return;
    }
    float radius = SORT_KEY == BY_COLUMN ? cutoff_radius(splat.opacity) : 0.0;
    for (int bucket = buckets.x; bucket <= buckets.y; bucket++) {
        // Past the capacity, the frame is drawn again anyway.
        uint place = min(COUNT_OF(bucket)++, pushed.capacity - 1);
        if (SORT_KEY == BY_ROW) {
            imageStore(tile_lists, texel_at(SPLAT_TABLE_TEXELS + place), uvec4(item.y));
        } else {
            ivec2 rows = rows_in(bucket, splat, radius);
            target[place] = uvec2(bucket << 16 | (rows.x <= rows.y ? rows.y << 8 | rows.x : 1), item.y);
        }
    }
}

void scatter_by_rows(uvec2 chunk, uint chunks) {
    uint next_column = chunk.x > 0 ? (source[chunk.x - 1].x >> 16) + 1 : 0;
    for (uint i = chunk.x; i < chunk.y;) {
        uvec2 item = source[i];
        begin_columns(next_column, item.x >> 16, chunks);
        next_column = (item.x >> 16) + 1;
        do {
            scatter(item, chunks);
            item = source[min(++i, chunk.y - 1)];
        } while (i < chunk.y && item.x >> 16 < next_column);
    }
    if (gl_GlobalInvocationID.x == chunks - 1) begin_columns(next_column, pushed.tiles.x, chunks);
}

// SORT_SUM adds up each chunk of a level into the next. SORT_SCAN then comes back down, and leaves exclusive prefix sums.
void prefix_sum(uint count) {
    for (uint level = 0; level < pushed.level; level++) count = chunks_of(count);
    uvec2 chunk = own_chunk_of(count);
    if (chunk.x == chunk.y) return;
    uint above = pushed.next_level_start + gl_GlobalInvocationID.x;
    uint sum = SORT_KERNEL == SORT_SCAN && pushed.level < 2 ? counts[above] : 0;
    for (uint i = pushed.level_start + chunk.x; i < pushed.level_start + chunk.y; i++) {
        uint own = counts[i];
        if (SORT_KERNEL == SORT_SCAN) counts[i] = sum;
        sum = min(sum + own, MAX_SUM);
    }
    if (SORT_KERNEL == SORT_SUM) counts[above] = sum;
    if (SORT_KERNEL == SORT_SCAN && pushed.level == 2) {
        lengths[pushed.pass] = min(sum, pushed.capacity);
        most_wanted = max(most_wanted, sum);
    }
}

void main() {
    uint length = pushed.pass == 0 ? pushed.splats : lengths[pushed.pass - 1];
    // Without any items, one thread must still write the empty lists.
    uint chunks = max(chunks_of(length), 1);
    if (SORT_KERNEL == SORT_SUM || SORT_KERNEL == SORT_SCAN) prefix_sum(pushed.buckets * chunks);
    else if (gl_GlobalInvocationID.x >= chunks) return;
    uvec2 chunk = own_chunk_of(length);
    if (SORT_KERNEL == SORT_COUNT) count(chunk, chunks);
    else if (SORT_KERNEL == SORT_SCATTER && SORT_KEY == BY_ROW) scatter_by_rows(chunk, chunks);
    else if (SORT_KERNEL == SORT_SCATTER) for (uint i = chunk.x; i < chunk.y; i++) scatter(source[i], chunks);
}
