// Heterogeneous volumes cast shadows through deep shadow maps (Lokovic and Veach 2000), with one tile per volume and
// light. Each column of a tile is one light ray, and the slices divide its path through the volume evenly. Everything
// here is in the volume's local space.

// The environment light is treated as vertical, and its tile follows those of the lights.
#define SKY_TILE LIGHT_COUNT

struct TileFrame {
    mat3 axes;   // the third axis points away from the light
    vec2 extent; // the volume's half extent along the first two axes
    vec3 light_position;
    bool is_local;
};

TileFrame tile_frame(mat3x4 volume_from_offset, bool is_box, int light) {
    int index = light == SKY_TILE ? 0 : light;
    bool is_local = light != SKY_TILE && is_local(index);
    vec3 light_position = vec4(view.lights[index].position, 1.0) * volume_from_offset;
    vec3 to_light = vec4(light == SKY_TILE ? UP : view.lights[index].backward, 0.0) * volume_from_offset;
    vec3 axis = -normalize(is_local ? light_position + vec3(0.0, 1e-6, 0.0) : to_light), tangent = perpendicular(axis);
    mat3 axes = mat3(tangent, cross(axis, tangent), axis);

    vec2 extent = is_box ? vec2(dot(abs(axes[0]), vec3(0.5)), dot(abs(axes[1]), vec3(0.5))) : vec2(0.5);
    // Local lights use Lambert's azimuthal equal-area projection, which suits both a narrow cone and a full sphere.
    float sine_squared = (is_box ? 0.75 : 0.25) / max(dot(light_position, light_position), 1e-12);
    float cone = sine_squared < 1.0 ? sqrt(2.0 * sine_squared / (1.0 + sqrt(1.0 - sine_squared))) : 2.0;
    return TileFrame(axes, is_local ? vec2(cone) : extent, light_position, is_local);
}

// Returns the tile coordinates, from -1 to 1, of the light ray through `position`.
vec2 column_through(TileFrame frame, vec3 position) {
    vec3 direction = unit(position - frame.light_position) * frame.axes;
    return (frame.is_local ? direction.xy * sqrt(2.0 / max(1.0 + direction.z, 1e-6)) : (position * frame.axes).xy) / frame.extent;
}

// The inverse of `column_through`: returns the light ray, with a unit direction.
Ray ray_of_column(TileFrame frame, vec2 column) {
    vec2 lateral = column * frame.extent;
    if (!frame.is_local) return Ray(frame.axes * vec3(lateral, -1.0), frame.axes[2], 0.0);
    float squared = min(dot(lateral, lateral), 4.0);
    return Ray(frame.light_position, frame.axes * vec3(lateral * sqrt(1.0 - 0.25 * squared), 1.0 - 0.5 * squared), 0.0);
}
