// The blending order of a list: back to front, with coplanar surfaces in scene order.
//
// Coplanar surfaces rasterise to slightly different depths, so they z-fight. A comparison with a tolerance is not
// transitive, so a sort cannot use one. Instead, a list is sorted by exact depth, and during blending each fragment
// that is coplanar with the previous one is given the same depth. If any of those were out of scene order, the list is
// sorted and blended once more.

// The sort key: depth, then rank, then the fragment's unique link, with the tolerance in its low bits.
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
    return a.y < b.y || (a.y == b.y && a.z < b.z);
}

bool precedes(Key a, Key b) {
    bool is_farther = a.x < b.x, is_tied = a.x == b.x, is_earlier = is_earlier_in_scene(a, b);
    return is_farther || (is_tied && is_earlier);
}

// Surfaces that intersect, or meet at a silhouette, also have equal depths, so the slopes are compared too.
bool are_coplanar(Key farther, Key nearer) {
    uvec2 tolerances = uvec2(farther.z, nearer.z) & TOLERANCE_MASK;
    uint min_tolerance = min(tolerances.x, tolerances.y);
    // For a surface that faces the camera, the slope's direction is only rounding noise.
    bool same_direction = min_tolerance <= 1 || (nearer.x - farther.x + 1) % SLOPE_DIRECTIONS <= TIE_STEPS;
    bool same_steepness = max(tolerances.x, tolerances.y) - min_tolerance <= TIE_STEPS;
    bool same_depth = unpack_depth(farther.x) >= unpack_depth(nearer.x) * (1.0 - unpack_tolerance(min_tolerance));
    return same_direction && same_steepness && same_depth;
}

// The running state while a sorted list is blended.
struct BlendState {
    vec4 D;
    Key previous;
    uint tied_depth; // the depth of the first fragment that is coplanar with `previous`
    bool out_of_order;
};

BlendState begin_blending(vec4 D) {
    return BlendState(D, Key(0), 0, false);
}

vec4 over(vec4 premultiplied, vec4 D) {
    return premultiplied + (1.0 - premultiplied.a) * D;
}

void blend_fragment(inout BlendState blended, Key key) {
    if (SPLAT_TILE > 0) blended.D = blend_splats_between(unpack_depth(blended.previous.x), unpack_depth(key.x), blended.D);
    uint link = link_of(key);
    vec4 source = unpack_color(COLOR(link)); // already fogged and premultiplied
    if (OIT == OIT_OVER) blended.D = over(source, blended.D);
    else blended.D = blend(KEY(link)[EQUATION], source, blended.D, unpack_color(CONSTANT(link)));

    if (are_coplanar(blended.previous, key)) {
        blended.out_of_order = blended.out_of_order || is_earlier_in_scene(key, blended.previous);
        KEY(link)[DEPTH] = blended.tied_depth;
    } else {
        blended.tied_depth = key.x;
    }
    blended.previous = key;
}
