// The shadows of shaped volumes are deep shadow maps (Lokovic and Veach 2000): a tile for each volume and
// each light. A tile's columns are the light's rays, and its slices cut each ray's way through the volume
// evenly. All of this is in the volume's own space.

// An environment's light comes from above and below, and has the tile after the lights'.
#define SKY LIGHT_COUNT

struct TileFrame {
    mat3 axes;   // the third runs away from the light
    vec2 extent; // of the volume, along the other two
    vec3 lamp;
    bool is_local;
};

TileFrame tile_frame(mat3x4 volume_from_offset, bool is_box, int light) {
    int own = light == SKY ? 0 : light;
    bool is_local = light != SKY && is_local(own);
    vec3 lamp = vec4(view.lights[own].position, 1.0) * volume_from_offset;
    vec3 toward = vec4(light == SKY ? UP : view.lights[own].backward, 0.0) * volume_from_offset;
    vec3 axis = -normalize(is_local ? lamp + vec3(0.0, 1e-6, 0.0) : toward), across = perpendicular(axis);
    mat3 axes = mat3(across, cross(axis, across), axis);

    vec2 extent = is_box ? vec2(dot(abs(axes[0]), vec3(0.5)), dot(abs(axes[1]), vec3(0.5))) : vec2(0.5);
    // A lamp's rays lie as on Lambert's azimuthal map, which holds a narrow cone as well as a whole sphere.
    float sine_squared = (is_box ? 0.75 : 0.25) / max(dot(lamp, lamp), 1e-12);
    float cone = sine_squared < 1.0 ? sqrt(2.0 * sine_squared / (1.0 + sqrt(1.0 - sine_squared))) : 2.0;
    return TileFrame(axes, is_local ? vec2(cone) : extent, lamp, is_local);
}

// From -1 to 1.
vec2 column_through(TileFrame frame, vec3 place) {
    vec3 way = unit(place - frame.lamp) * frame.axes;
    return (frame.is_local ? way.xy * sqrt(2.0 / max(1.0 + way.z, 1e-6)) : (place * frame.axes).xy) / frame.extent;
}

// The inverse: the light's ray, in steps of length 1.
Ray ray_of_column(TileFrame frame, vec2 column) {
    vec2 aside = column * frame.extent;
    if (!frame.is_local) return Ray(frame.axes * vec3(aside, -1.0), frame.axes[2], 0.0);
    float squared = min(dot(aside, aside), 4.0);
    return Ray(frame.lamp, frame.axes * vec3(aside * sqrt(1.0 - 0.25 * squared), 1.0 - 0.5 * squared), 0.0);
}
