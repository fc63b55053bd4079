// The shadow catcher's plane.

// Returns 1e30 if the ray never meets the ground from above.
float distance_to_ground(Ray ray) {
    float drop = height_of(ray.origin) - view.ground_height, descent = -height_of(ray.direction);
    return view.ground_opacity > 0.0 && descent > 0.0 && (ORTHOGRAPHIC || drop > 0.0) ? min(drop / descent, 1e30) : 1e30;
}

// The distance from a point of the ground to the objects' footprint.
float distance_to_footprint(vec2 place) {
    const float COSINE = sqrt(0.5);
    vec4 along = vec4(place.x, COSINE * (place.x + place.y), place.y, COSINE * (place.y - place.x));
    vec4 beyond = max(along - view.ground_footprint[0], -along - view.ground_footprint[1]);
    // The farthest straight side and the farthest slanted one meet at the nearest corner.
    vec2 sides = max(max(beyond.xy, beyond.zw), 0.0);
    float larger = max(sides.x, sides.y), across = max(min(sides.x, sides.y) / COSINE - larger, 0.0);
    return length(vec2(larger, across));
}

// The alpha of a full shadow at a point of the ground. It falls smoothly to 0 at `fade` from the footprint.
float ground_opacity_at(vec3 offset) {
    if (view.inverse_ground_fade == 0.0) return view.ground_opacity;
    float left = saturate(1.0 - distance_to_footprint(to_upright(offset).xz) * view.inverse_ground_fade);
    return view.ground_opacity * left * left * (3.0 - 2.0 * left);
}
