// The shadow catcher's plane.

// Returns 1e30 if the ray never meets the ground from above.
float distance_to_ground(Ray ray) {
    float drop = height_of(ray.origin) - view.ground_height, descent = -height_of(ray.direction);
    return view.ground_opacity > 0.0 && descent > 0.0 && (ORTHOGRAPHIC || drop > 0.0) ? min(drop / descent, 1e30) : 1e30;
}

// The alpha of a full shadow at a point of the ground. It falls smoothly to 0 at `fade` from the objects' footprint.
float ground_opacity_at(vec3 offset) {
    vec2 place = to_upright(offset).xz;
    vec2 outside = max(max(view.ground_footprint.xy - place, place - view.ground_footprint.zw), 0.0);
    float left = saturate(1.0 - length(outside * view.inverse_ground_fade));
    return view.ground_opacity * left * left * (3.0 - 2.0 * left);
}
