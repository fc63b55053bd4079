// Percentage-closer soft shadows (PCSS, Fernando 2005): search for occluders, estimate the penumbra's width from their
// distance to the receiver, and filter the shadow map over that width.

// The sampling disc, perpendicular to the light direction. It is tilted to stay above the receiver's surface.
struct Disc {
    vec3 centre, to_light, tangent;
    vec3 tilt;
    float rotation; // in turns; it varies per pixel, which trades banding for noise
};

Disc disc_at(vec3 point, vec3 normal, vec3 to_light, float rotation) {
    return Disc(point, to_light, perpendicular(to_light), -normal / max(dot(normal, to_light), 0.1), rotation);
}

// Returns sample `tap` of a Vogel spiral, at `distance` from the centre.
vec3 on_disc(Disc disc, int tap, float distance) {
    float angle = 6.2831853 * (fract(disc.rotation + 0.381966 * tap) - 0.5);
    vec3 radial = distance * (cos(angle) * disc.tangent + sin(angle) * cross(disc.to_light, disc.tangent));
    return disc.centre + radial + max(dot(radial, disc.tilt), 0.0) * disc.to_light;
}

// Returns the penumbra radii that occluders at the depths `stored` cast on a receiver at depth `z`.
vec4 penumbras(int map, float z, vec4 stored) {
    float near = view.shadows[map].depth_range.x, far = view.shadows[map].depth_range.y;
    vec4 gap = max(stored - z, 0.0);
    if (!is_local(map % MAX_SHADOWS)) return view.shadows[map].radius * (far - near) * gap;
    // The clamp bounds the penumbra of an occluder that is very close to the light.
    return view.shadows[map].radius * min(gap / max(z + near / (far - near), 1e-20), 5.0);
}

// The occluder search. Returns the mean penumbra radius of the occluders found, or 0 if there are none.
float search_occluders(sampler2D map, int light, Disc disc, float search_radius, int taps) {
    vec2 sum = vec2(0.0);
    [[dont_unroll]] for (int tap = 0; tap < taps; tap++) {
        // Samples are denser near the centre, so that a thin occluder close to the receiver is not missed.
        ShadowCoord coord = shadow_coord_at(light, on_disc(disc, tap, search_radius * tap / (taps - 1.0)));
        vec4 stored = gather_depths(map, view.shadows[light].inverse_side, floor(coord.at.xy));
        vec4 is_occluder = coord.inside ? 1.0 - is_lit(stored, coord.at.zzzz) : vec4(0.0);
        sum += vec2(dot(is_occluder, penumbras(light, coord.at.z, stored)), dot(is_occluder, vec4(1.0)));
    }
    return sum.x / max(sum.y, 1.0);
}

// Returns the visible fraction of the light's disc, and the filter radius in `penumbra`.
float pcss(sampler2D map, int light, Disc disc, int taps, out float penumbra) {
    ShadowCoord centre = shadow_coord_at(light, disc.centre);
    penumbra = penumbras(light, centre.at.z, vec4(centre.nearest)).x;
    // The first search may include a distant roof that hides a nearby wall, so a narrower search follows.
    bool has_occluders = false;
    [[dont_unroll]] for (int iteration = 0; iteration < 2 && penumbra > 0.0; iteration++) {
        float found = search_occluders(map, light, disc, 1.2 * penumbra, taps / 2);
        penumbra = found > 0.0 || !has_occluders ? found : penumbra;
        has_occluders = penumbra > 0.0;
    }
    float lit = 0.0;
    [[dont_unroll]] for (int tap = 0; tap < taps && has_occluders; tap++) {
        vec3 point = on_disc(disc, tap, penumbra * sqrt((tap + 0.5) / taps));
        lit += shadow_bilinear(map, light, view.shadows[light].map_from_offset * vec4(point, 1.0));
    }
    return has_occluders ? lit / taps : 1.0;
}
