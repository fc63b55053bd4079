// Blends a sample's list of fragments far to near. `resolve_exact`, at the end, is the way in.

#include "oit/lists.glsl"

// A fragment's place in the order: depth, then rank, then its link, which no other shares.
#define Key uvec3
const Key LAST = Key(0xffffffffu);

Key key_of(uint link) {
    return Key(WORD(link, DEPTH), WORD(link, RANK), link);
}

bool precedes(Key a, Key b) {
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

vec4 halves(uint link, uint word) {
    return vec4(unpack_halves(WORD(link, word)), unpack_halves(WORD(link, word + 1)));
}

vec4 lay_over(vec4 D, uint link) {
    vec4 S = halves(link, COLOR);
    if (OIT == OIT_OVER) return S + (1.0 - S.a) * D;
    return blend(WORD(link, EQUATION), S, D, halves(link, CONSTANT));
}

const int BATCH = 8;
// Beyond this, merging is quicker than walking the list once for each batch.
const uint SHORT_LIST = 16 * BATCH;

// Each walk of the list picks the next few fragments, in registers. Returns how many are left.
uint blend_in_batches(uint head, inout vec4 D) {
    Key done = Key(0);
    uint left = 0;
    while (head != 0) {
        Key batch[BATCH];
        for (int i = 0; i < BATCH; i++) batch[i] = LAST;
        left = 0;
        uint link = head;
        for (; link != 0; link = WORD(link, NEXT)) {
            Key key = key_of(link);
            if (precedes(done, key)) left++;
            else key = LAST;
            for (int i = 0; i < BATCH; i++) {
                Key held = batch[i];
                bool earlier = precedes(key, held);
                batch[i] = earlier ? key : held;
                key = earlier ? held : key;
            }
        }
        if (link != 0) left = 0xffffffffu; // the driver cut the walk short
        if (left > SHORT_LIST) break;

        done = batch[BATCH - 1];
        while (batch[0].z != LAST.z) {
            D = lay_over(D, batch[0].z);
            left--;
            for (int i = 1; i < BATCH; i++) batch[i - 1] = batch[i];
            batch[BATCH - 1] = LAST;
        }
        if (left == 0) break;
    }
    return left;
}

uint merge(uint a, uint b) {
    uint head = 0, tail = 0;
    while (a != 0 && b != 0) {
        bool from_a = precedes(key_of(a), key_of(b));
        uint taken = from_a ? a : b, next = WORD(taken, NEXT);
        if (from_a) a = next;
        else b = next;
        if (tail == 0) head = taken;
        else WORD(tail, NEXT) = taken;
        tail = taken;
    }
    if (tail == 0) return a | b;
    WORD(tail, NEXT) = a | b;
    return head;
}

// A merge sort in place: `runs[n]` is empty or a sorted list of 2^n fragments. Returns how many
// fragments it blended.
uint blend_by_merging(uint head, inout vec4 D) {
    const int LEVELS = 28;
    uint runs[LEVELS];
    for (int level = 0; level < LEVELS; level++) runs[level] = 0;
    while (head != 0) {
        uint run = head;
        head = WORD(run, NEXT);
        WORD(run, NEXT) = 0;
        int level = 0;
        for (; runs[level] != 0; level++) {
            run = merge(runs[level], run);
            runs[level] = 0;
        }
        runs[level] = run;
    }
    for (int level = 0; level < LEVELS; level++) head = merge(runs[level], head);

    uint blended = 0;
    for (; head != 0; head = WORD(head, NEXT)) {
        D = lay_over(D, head);
        blended++;
    }
    return blended;
}

vec4 resolve_exact(vec4 D, int sample_index) {
    // GPUs shade in squares of four, and one that helps from outside the tile has no list to read.
    if (gl_HelperInvocation) return D;
    uint list = list_of(pushed.tile, sample_index), head = heads[list];
    if (head == 0) return D;
    heads[list] = 0; // ready for the next tile or frame

    uint left = blend_in_batches(head, D);
    if (LONG_LISTS && left > SHORT_LIST) left -= blend_by_merging(head, D);
    // The list needs LONG_LISTS, or the driver cut a loop short, as lavapipe does after 65,535 turns.
    if (left != 0) atomicMax(counters[pushed.tile.counters].left_over, left);
    return D;
}
