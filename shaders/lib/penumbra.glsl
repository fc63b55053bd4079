// Soft shadows, as in Fernando's "Percentage-Closer Soft Shadows" (2005): find how far before the point
// its occluders are, and filter over as much of the map as the light's disc then sweeps.

// Where a point takes its samples: a disc across the light, tilted up where its surface rises toward that.
struct Disc {
    vec3 centre, toward, across;
    vec3 tilt;
    float turn; // of the pattern, so that neighbours differ, and their errors are grain in place of bands
};

Disc disc_at(vec3 point, vec3 normal, vec3 toward, float turn) {
    return Disc(point, toward, perpendicular(toward), -normal / max(dot(normal, toward), 0.1), turn);
}

// A point of Vogel's spiral, `distance` from the centre.
vec3 on_disc(Disc disc, int tap, float distance) {
    float angle = 6.2831853 * (fract(disc.turn + 0.381966 * tap) - 0.5);
    vec3 arm = distance * (cos(angle) * disc.across + sin(angle) * cross(disc.toward, disc.across));
    return disc.centre + arm + max(dot(arm, disc.tilt), 0.0) * disc.toward;
}

// Half the width of the penumbras that occluders at the depths `stored` cast at the depth `z`.
vec4 penumbras(int map, float z, vec4 stored) {
    float near = view.shadows[map].depth_range.x, far = view.shadows[map].depth_range.y;
    vec4 gap = max(stored - z, 0.0);
    if (!is_local(map % MAX_SHADOWS)) return view.shadows[map].radius * (far - near) * gap;
    // A occluder right at a lamp would blur its shadow without end.
    return view.shadows[map].radius * min(gap / max(z + near / (far - near), 1e-20), 5.0);
}

// Half the width of the mean penumbra, of the occluders within `reach`. 0 if there are none.
float search_occluders(sampler2D map, int light, Disc disc, float reach, int taps) {
    vec2 sum = vec2(0.0);
    [[dont_unroll]] for (int tap = 0; tap < taps; tap++) {
        // They crowd toward the centre, so that a thin occluder near the point is not missed.
        MapPlace place = place_of_point(light, on_disc(disc, tap, reach * tap / (taps - 1.0)));
        vec4 stored = depths_from(map, view.shadows[light].inverse_side, floor(place.at.xy));
        vec4 blocks = place.inside ? 1.0 - is_lit(stored, place.at.zzzz) : vec4(0.0);
        sum += vec2(dot(blocks, penumbras(light, place.at.z, stored)), dot(blocks, vec4(1.0)));
    }
    return sum.x / max(sum.y, 1.0);
}

// The share of the light's disc that is seen, and in `penumbra` half the width of the blur.
float pcss(sampler2D map, int light, Disc disc, int taps, out float penumbra) {
    MapPlace centre = place_of_point(light, disc.centre);
    penumbra = penumbras(light, centre.at.z, vec4(centre.nearest)).x;
    // The first search may take in a roof far above, where the occluder that matters is a wall close by.
    bool is_blocked = false;
    [[dont_unroll]] for (int round = 0; round < 2 && penumbra > 0.0; round++) {
        float found = search_occluders(map, light, disc, 1.2 * penumbra, taps / 2);
        penumbra = found > 0.0 || !is_blocked ? found : penumbra;
        is_blocked = penumbra > 0.0;
    }
    float lit = 0.0;
    [[dont_unroll]] for (int tap = 0; tap < taps && is_blocked; tap++) {
        vec3 point = on_disc(disc, tap, penumbra * sqrt((tap + 0.5) / taps));
        lit += shadow_in_air(map, light, view.shadows[light].map_from_offset * vec4(point, 1.0));
    }
    return is_blocked ? lit / taps : 1.0;
}
