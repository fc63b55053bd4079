// Sorts and blends lists of any length. A shader cannot run indefinitely: a GPU driver would reset the device, and
// lavapipe ends all loops after 65,535 iterations. So the output pass first runs several rounds of bounded length, and
// saves its state in the fragment buffer between them.

// Beyond this length, merge sort is faster than traversing the list once per batch.
const uint SHORT_LIST = 128;

// A head with this bit links to a LongList, not to a fragment.
const uint HAS_STATE = 0x80000000u;
const uint STATE_FRAGMENTS = 4; // the number of keys that a saved LongList occupies

const uint SORTING = 0, BLENDING = 1, SORTING_AGAIN = 2, BLENDING_AGAIN = 3, DONE = 4;

// The state of a natural merge sort: the ascending runs of two lists are merged alternately onto two new lists, until
// one list holds every fragment.
struct LongList {
    uint phase;
    uvec2 sources;   // while blending, x is the next fragment and y the first
    uvec2 new_heads; // x is the list that is being appended to
    uvec2 new_tails;
    BlendState blended;
};

LongList load_state(uint link) {
    uvec4 a = KEY(link), b = KEY(link + 1), c = KEY(link + 2);
    return LongList(a.x, a.zw, b.xy, b.zw, BlendState(uintBitsToFloat(KEY(link + 3)), c.xyz, c.w, a.y != 0));
}

void store_state(uint link, LongList state) {
    KEY(link) = uvec4(state.phase, state.blended.out_of_order, state.sources);
    KEY(link + 1) = uvec4(state.new_heads, state.new_tails);
    KEY(link + 2) = uvec4(state.blended.previous, state.blended.tied_depth);
    KEY(link + 3) = floatBitsToUint(state.blended.D);
}

// Moves one fragment to a new list. `blended.previous` is the key that was moved last.
void merge_step(inout LongList state) {
    uvec2 nexts = uvec2(0);
    Key a = LAST, b = LAST;
    if (state.sources.x != 0) a = key_of(state.sources.x, nexts.x);
    if (state.sources.y != 0) b = key_of(state.sources.y, nexts.y);
    bool a_continues_run = a != LAST && precedes(state.blended.previous, a);
    bool b_continues_run = b != LAST && precedes(state.blended.previous, b);
    if (!a_continues_run && !b_continues_run) {
        state.new_heads = state.new_heads.yx;
        state.new_tails = state.new_tails.yx;
    }
    bool from_a = a_continues_run == b_continues_run ? precedes(a, b) : a_continues_run;
    Key taken = from_a ? a : b;
    state.sources = from_a ? uvec2(nexts.x, state.sources.y) : uvec2(state.sources.x, nexts.y);

    uint link = link_of(taken), last = state.new_tails.x;
    KEY(link)[NEXT] = taken.z & TOLERANCE_MASK;
    if (last == 0) state.new_heads.x = link;
    else KEY(last)[NEXT] |= link << TOLERANCE_BITS;
    state.new_tails.x = link;
    state.blended.previous = taken;

    if (state.sources != uvec2(0)) return;
    bool is_sorted = state.new_heads.y == 0;
    state.sources = is_sorted ? state.new_heads.xx : state.new_heads;
    state.phase += uint(is_sorted);
    state.new_heads = state.new_tails = uvec2(0);
    state.blended.previous = Key(0);
}

void blend_step(inout LongList state, vec4 D) {
    blend_fragment(state.blended, key_of(state.sources.x, state.sources.x));
    if (state.sources.x != 0) return;
    if (state.phase == BLENDING && state.blended.out_of_order) {
        state = LongList(SORTING_AGAIN, state.sources, uvec2(0), uvec2(0), begin_blending(D));
    } else {
        state.phase = DONE;
    }
}

bool is_long(uint link) {
    for (uint count = 0; count < SHORT_LIST && link != 0; count++) link = KEY(link)[NEXT] >> TOLERANCE_BITS;
    return link != 0;
}

// Runs one round of sorting and blending. D is the colour behind all of the list's fragments.
void work_on_long_list(uint list, uint head, vec4 D) {
    uint link = head - HAS_STATE;
    LongList state = LongList(SORTING, uvec2(head, 0), uvec2(0), uvec2(0), begin_blending(D));
    if (head >= HAS_STATE) {
        state = load_state(link);
    } else {
        link = is_long(head) ? allocate_fragments(pushed.tile, STATE_FRAGMENTS) : 0;
        if (link == 0) return;
        heads[list] = HAS_STATE + link;
    }
    if (state.phase == DONE) return;
    for (uint step = 0; step < pushed.round_steps && state.phase != DONE; step++) {
        if (state.phase == SORTING || state.phase == SORTING_AGAIN) merge_step(state);
        else blend_step(state, D);
    }
    store_state(link, state);
    atomicMax(counters[pushed.tile.counters].rounds, pushed.round);
}

// Reads the blended colour. Returns false if the list needs more rounds.
bool finish_long_list(uint head, out BlendState blended) {
    LongList state = load_state(head - HAS_STATE);
    blended = state.blended;
    return state.phase == DONE;
}
