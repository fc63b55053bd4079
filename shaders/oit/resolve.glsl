// Blends a sample's list of fragments far to near. `resolve_exact`, at the end, is the way in.

#include "oit/lists.glsl"
#include "oit/order.glsl"
#include "oit/long_lists.glsl"

const int BATCH = 8;

// Each walk of the list picks the next few fragments, in registers. Returns false for a long list.
bool blend_in_batches(uint head, inout vec4 D) {
    Blended so_far = nothing_over(D);
    bool is_second_try = false;
    while (head != 0) {
        Key batch[BATCH];
        for (int i = 0; i < BATCH; i++) batch[i] = LAST;
        uint left = 0;
        for (uint link = head; link != 0 && left <= SHORT_LIST;) {
            Key key = key_of(link, link);
            if (precedes(so_far.previous, key)) left++;
            else key = LAST;
            for (int i = 0; i < BATCH; i++) {
                Key held = batch[i];
                bool earlier = precedes(key, held);
                batch[i] = earlier ? key : held;
                key = earlier ? held : key;
            }
        }
        if (left > SHORT_LIST) return false;

        while (batch[0].z != LAST.z) {
            lay_over(so_far, batch[0]);
            for (int i = 1; i < BATCH; i++) batch[i - 1] = batch[i];
            batch[BATCH - 1] = LAST;
        }
        if (left > BATCH) continue;
        if (!so_far.out_of_order || is_second_try) break;
        so_far = nothing_over(D);
        is_second_try = true;
    }
    D = so_far.D;
    return true;
}

vec4 resolve_exact(vec4 D, int sample_index) {
    // GPUs shade in squares of four, and one that helps from outside the tile has no list to read.
    if (gl_HelperInvocation) return D;
    uint list = list_of(pushed.tile, sample_index), head = heads[list];
    if (head == 0) return D;
    if (LONG_LISTS && pushed.round > 0) {
        work_on_long_list(list, head, D);
        return D;
    }
    heads[list] = 0; // ready for the next tile or frame

    bool is_done = LONG_LISTS && head >= HAS_STATE ? finish_long_list(head, D) : blend_in_batches(head, D);
    // The host then draws again, with more rounds for long lists.
    if (!is_done) counters[pushed.tile.counters].unfinished = 1;
    return D;
}
