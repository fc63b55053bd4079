// The order of a list's fragments: far to near, and surfaces in one plane as the scene has them.
//
// The rasteriser gives two surfaces in one plane slightly different depths, and which is nearer
// changes from pixel to pixel. "Nearly equal" is no order that a sort could use. So a list is sorted
// by depth alone, and while it is blended, each fragment that ties with the one before takes that
// one's depth. If any tie was out of order, it is sorted and blended once more.

// Depth, then rank, then the link, which no other fragment shares, with the tolerance below it.
#define Key uvec3
const Key LAST = Key(0xffffffffu);

Key key_of(uint link, out uint next) {
    uvec4 words = KEY(link);
    next = words[NEXT] >> TOLERANCE_BITS;
    return Key(words[DEPTH], words[RANK], link << TOLERANCE_BITS | words[NEXT] & TOLERANCE_MASK);
}

uint link_of(Key key) {
    return key.z >> TOLERANCE_BITS;
}

bool is_earlier_in_scene(Key a, Key b) {
    return a.y != b.y ? a.y < b.y : a.z < b.z;
}

bool precedes(Key a, Key b) {
    return a.x != b.x ? a.x < b.x : is_earlier_in_scene(a, b);
}

// Surfaces that cross, or meet at a silhouette, are as near to each other, but slope differently.
bool lie_in_one_plane(Key farther, Key nearer) {
    uvec2 tolerances = uvec2(farther.z, nearer.z) & TOLERANCE_MASK;
    uint least = min(tolerances.x, tolerances.y);
    // The slope of a surface that faces the eye is mere rounding, and points anywhere.
    bool same_direction = least <= 1 || (nearer.x - farther.x + 1) % SLOPE_DIRECTIONS <= TIE_STEPS;
    bool same_steepness = max(tolerances.x, tolerances.y) - least <= TIE_STEPS;
    bool same_depth = unpack_depth(farther.x) >= unpack_depth(nearer.x) * (1.0 - unpack_tolerance(least));
    return same_direction && same_steepness && same_depth;
}

// What blending a sorted list has come to.
struct Blended {
    vec4 D;
    Key previous;
    uint tied_depth; // of the first of the fragments that tie with `previous`
    bool out_of_order;
};

Blended nothing_over(vec4 D) {
    return Blended(D, Key(0), 0, false);
}

void lay_over(inout Blended so_far, Key key) {
    uint link = link_of(key);
    vec4 S = unpack_color(COLOR(link));
    if (OIT == OIT_OVER) so_far.D = S + (1.0 - S.a) * so_far.D;
    else so_far.D = blend(KEY(link)[EQUATION], S, so_far.D, unpack_color(CONSTANT(link)));

    if (lie_in_one_plane(so_far.previous, key)) {
        so_far.out_of_order = so_far.out_of_order || is_earlier_in_scene(key, so_far.previous);
        KEY(link)[DEPTH] = so_far.tied_depth;
    } else {
        so_far.tied_depth = key.x;
    }
    so_far.previous = key;
}
