// Blends a list in one traversal, if it is nearly in order already. Most are: objects are captured from near to far, and
// a list begins with its latest fragment. Only the layers of one object, or of those that intersect, are then shuffled.

// A fragment may come this many places too early.
const int WINDOW = 5;

// The fragments pass through a sorted window, from which the farthest is blended. Returns false, and leaves `blended`
// alone, if one comes too late for that or is coplanar with another. The result is the same as that of the full sort.
bool blend_if_nearly_sorted(uint link, inout BlendState blended) {
    // A depth, and a link with its tolerance.
    uvec2 window[WINDOW];
    for (int i = 0; i < WINDOW; i++) window[i] = LAST.xz;
    vec4 D = blended.D;
    Key previous = blended.previous;
    bool is_sorted = true;
    [[dont_unroll]] for (int read = 0; is_sorted && (link != 0 || window[0].y != LAST.z); read++) {
        uvec2 arriving = LAST.xz;
        if (link != 0) arriving = key_of(link, link).xz;
        // The first of the window leaves once that is full, or the list has ended.
        bool blends = read >= WINDOW || link == 0;
        uvec2 sorted[WINDOW + 1];
        for (int i = 0; i < WINDOW; i++) {
            bvec2 is_farther = bvec2(arriving.x < window[i].x);
            sorted[i] = mix(window[i], arriving, is_farther);
            arriving = mix(arriving, window[i], is_farther);
        }
        sorted[WINDOW] = arriving;
        for (int i = 0; i < WINDOW; i++) window[i] = mix(sorted[i], sorted[i + 1], bvec2(blends));
        if (!blends) continue;

        Key key = Key(sorted[0].x, 0, sorted[0].y);
        is_sorted = previous.x < key.x && !are_coplanar(previous, key) && read < SHORT_LIST;
        D = over(unpack_color(COLOR(link_of(key))), D);
        previous = key;
    }
    if (is_sorted) blended = BlendState(D, previous, 0, false);
    return is_sorted;
}
