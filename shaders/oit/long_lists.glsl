// Sorts and blends lists of any length. One shader cannot run for ever: a GPU's driver would reset
// the device, and lavapipe ends all loops after 65,535 turns. So the output pass first runs some
// rounds that each take a bounded number of steps, and keeps its state among the fragments.

// Beyond this, merging is quicker than walking the list once for each batch.
const uint SHORT_LIST = 128;

// A head with this bit links to a LongList, not to a fragment.
const uint HAS_STATE = 0x80000000u;
const uint STATE_FRAGMENTS = 4; // whose keys it takes

const uint SORTING = 0, BLENDING = 1, SORTING_AGAIN = 2, BLENDING_AGAIN = 3, DONE = 4;

// A natural merge sort, as on tapes: the ascending runs of two lists are merged onto two new ones
// in turn, until one list has everything.
struct LongList {
    uint phase;
    uvec2 sources; // while blending, x is the next fragment and y the first
    uvec2 firsts;  // of the new lists; x is the one that is growing
    uvec2 lasts;
    Blended so_far;
};

LongList load_state(uint link) {
    uvec4 a = KEY(link), b = KEY(link + 1), c = KEY(link + 2);
    return LongList(a.x, a.zw, b.xy, b.zw, Blended(uintBitsToFloat(KEY(link + 3)), c.xyz, c.w, a.y != 0));
}

void store_state(uint link, LongList state) {
    KEY(link) = uvec4(state.phase, state.so_far.out_of_order, state.sources);
    KEY(link + 1) = uvec4(state.firsts, state.lasts);
    KEY(link + 2) = uvec4(state.so_far.previous, state.so_far.tied_depth);
    KEY(link + 3) = floatBitsToUint(state.so_far.D);
}

// Moves one fragment to a new list. `so_far.previous` is the one that was moved last.
void merge_step(inout LongList state) {
    uvec2 nexts = uvec2(0);
    Key a = LAST, b = LAST;
    if (state.sources.x != 0) a = key_of(state.sources.x, nexts.x);
    if (state.sources.y != 0) b = key_of(state.sources.y, nexts.y);
    bool a_goes_on = a != LAST && precedes(state.so_far.previous, a);
    bool b_goes_on = b != LAST && precedes(state.so_far.previous, b);
    if (!a_goes_on && !b_goes_on) {
        state.firsts = state.firsts.yx;
        state.lasts = state.lasts.yx;
    }
    bool from_a = a_goes_on == b_goes_on ? precedes(a, b) : a_goes_on;
    Key taken = from_a ? a : b;
    state.sources = from_a ? uvec2(nexts.x, state.sources.y) : uvec2(state.sources.x, nexts.y);

    uint link = link_of(taken), last = state.lasts.x;
    KEY(link)[NEXT] = taken.z & TOLERANCE_MASK;
    if (last == 0) state.firsts.x = link;
    else KEY(last)[NEXT] |= link << TOLERANCE_BITS;
    state.lasts.x = link;
    state.so_far.previous = taken;

    if (state.sources != uvec2(0)) return;
    bool is_sorted = state.firsts.y == 0;
    state.sources = is_sorted ? state.firsts.xx : state.firsts;
    state.phase += uint(is_sorted);
    state.firsts = state.lasts = uvec2(0);
    state.so_far.previous = Key(0);
}

void blend_step(inout LongList state, vec4 D) {
    lay_over(state.so_far, key_of(state.sources.x, state.sources.x));
    if (state.sources.x != 0) return;
    if (state.phase == BLENDING && state.so_far.out_of_order) {
        state = LongList(SORTING_AGAIN, state.sources, uvec2(0), uvec2(0), nothing_over(D));
    } else {
        state.phase = DONE;
    }
}

bool is_long(uint link) {
    for (uint count = 0; count < SHORT_LIST && link != 0; count++) link = KEY(link)[NEXT] >> TOLERANCE_BITS;
    return link != 0;
}

// One round. D is the colour behind the list.
void work_on_long_list(uint list, uint head, vec4 D) {
    uint link = head - HAS_STATE;
    LongList state = LongList(SORTING, uvec2(head, 0), uvec2(0), uvec2(0), nothing_over(D));
    if (head >= HAS_STATE) {
        state = load_state(link);
    } else {
        link = is_long(head) ? take_room(pushed.tile, STATE_FRAGMENTS) : 0;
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

// Returns whether the rounds were enough.
bool finish_long_list(uint head, inout vec4 D) {
    LongList state = load_state(head - HAS_STATE);
    D = state.so_far.D;
    return state.phase == DONE;
}
