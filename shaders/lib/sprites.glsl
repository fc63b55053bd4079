// Expands sprites into quads. Matches src/render/culling/sprite_list.rs.
//
// There is no vertex buffer: vertex n is corner n % 4 of sprite n / 4, which the shader fetches
// itself ("vertex pulling"). Instances of only four vertices would leave much of a GPU idle.

struct Sprite {
    vec3 offset; // the camera-relative position of the centre
    float angle; // in turns, counter-clockwise
    vec4 color;
    vec2 size;
    uint frame;
    uint rank;
};

layout(set = SET_DRAW, binding = DRAW_SPRITES, std430) restrict readonly buffer Sprites {
    vec4 picture_right, picture_up; // the camera's unit axes
    Sprite sprites[];
};

struct Corner {
    vec3 offset;
    vec2 uv;
};

// Returns the sprite's edge vectors along u and v. `right` and `up` are the axes of the view that it faces.
mat2x3 edges_of(Sprite sprite, vec3 right, vec3 up) {
    // Vulkan guarantees the precision of `sin` and `cos` only from -pi to pi.
    float angle = 6.2831853 * (sprite.angle - round(sprite.angle));
    return mat2x3(sprite.size.x * (cos(angle) * right + sin(angle) * up), sprite.size.y * (sin(angle) * right - cos(angle) * up));
}

Corner corner_of(Sprite sprite, vec3 right, vec3 up) {
    vec2 uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1 & 1);
    return Corner(sprite.offset + edges_of(sprite, right, up) * (uv - 0.5), uv);
}

// Adding 0.5 keeps interpolation error from truncating to the previous frame.
float frame_of(Sprite sprite) {
    return float(sprite.frame) + 0.5;
}
