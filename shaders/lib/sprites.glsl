// The corners of sprites. Matches src/render/prepare/culling/sprite_list.rs.
//
// There is no vertex buffer: vertex n is corner n % 4 of sprite n / 4, which the shader fetches
// itself ("vertex pulling"). Instances of only four vertices would leave much of a GPU idle.

struct Sprite {
    vec3 offset;  // of its centre
    float angle;  // in turns, counter-clockwise
    vec4 color;
    vec2 size;
    uint frame;
    uint rank;
};

layout(set = SET_DRAW, binding = DRAW_SPRITES, std430) restrict readonly buffer Sprites {
    vec4 picture_right, picture_up; // of length 1
    Sprite sprites[];
};

struct Corner {
    vec3 offset;
    vec2 uv;
};

// Its edges, along u and v. `right` and `up` are those of what it faces.
mat2x3 edges_of(Sprite sprite, vec3 right, vec3 up) {
    // `sin` is only promised to be close within half a turn of 0.
    float angle = 6.2831853 * (sprite.angle - round(sprite.angle));
    return mat2x3(sprite.size.x * (cos(angle) * right + sin(angle) * up), sprite.size.y * (sin(angle) * right - cos(angle) * up));
}

Corner corner_of(Sprite sprite, vec3 right, vec3 up) {
    vec2 uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1 & 1);
    return Corner(sprite.offset + edges_of(sprite, right, up) * (uv - 0.5), uv);
}

// The half keeps interpolation's rounding from crossing into the frame before.
float frame_of(Sprite sprite) {
    return float(sprite.frame) + 0.5;
}
