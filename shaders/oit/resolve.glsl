// Sorts and blends a sample's fragment list back to front. The entry point is `resolve_exact`.

#include "oit/lists.glsl"
#include "oit/order.glsl"
#include "oit/long_lists.glsl"
#include "oit/nearly_sorted.glsl"

const int BATCH = 8;

// Each traversal insertion-sorts the next BATCH fragments in registers. Returns false if the list is too long.
bool blend_in_batches(uint head, inout BlendState blended) {
    vec4 D = blended.D;
    bool is_second_try = false;
    while (head != 0) {
        Key batch[BATCH];
        for (int i = 0; i < BATCH; i++) batch[i] = LAST;
        uint remaining = 0;
        for (uint link = head; link != 0 && remaining <= SHORT_LIST;) {
            Key key = key_of(link, link);
            if (precedes(blended.previous, key)) remaining++;
            else key = LAST;
            for (int i = 0; i < BATCH; i++) {
                Key held = batch[i];
                bool earlier = precedes(key, held);
                batch[i] = earlier ? key : held;
                key = earlier ? held : key;
            }
        }
        if (remaining > SHORT_LIST) return false;

        while (batch[0].z != LAST.z) {
            blend_fragment(blended, batch[0]);
            for (int i = 1; i < BATCH; i++) batch[i - 1] = batch[i];
            batch[BATCH - 1] = LAST;
        }
        if (remaining > BATCH) continue;
        if (!blended.out_of_order || is_second_try) break;
        blended = begin_blending(D);
        is_second_try = true;
    }
    return true;
}

// `nearest_z` receives the z of the fragment that is blended last, if there is any.
vec4 resolve_exact(vec4 D, int sample_index, inout float nearest_z) {
    // A helper invocation in a 2x2 quad may lie outside the tile, where it has no list.
    if (gl_HelperInvocation) return D;
    uint list = list_of(pushed.tile, sample_index), head = heads[list];
    if (head == 0) return D;
    if (LONG_LISTS && pushed.round > 0) {
        work_on_long_list(list, head, D);
        return D;
    }
    heads[list] = 0; // ready for the next tile or frame

    BlendState blended = begin_blending(D);
    bool is_done = false;
    if (OIT == OIT_OVER && SPLAT_TILE == 0 && !LONG_LISTS) is_done = blend_if_nearly_sorted(head, blended);
    if (!is_done) is_done = LONG_LISTS && head >= HAS_STATE ? finish_long_list(head, blended) : blend_in_batches(head, blended);
    // The host then draws again, with more rounds for long lists.
    if (!is_done) counters[pushed.tile.counters].unfinished = 1;
    nearest_z = unpack_depth(blended.previous.x);
    return blended.D;
}
