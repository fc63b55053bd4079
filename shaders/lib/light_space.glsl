// Projects a point into a light's shadow map or tint map. `map` is an index into `view.shadows`.

struct ShadowCoord {
    vec3 at;       // x and y in texels, with texel centres at integers; z is the depth
    vec2 scale;    // from the light's normalised device coordinates to texels
    float texel;   // the world-space size of a texel at the point
    float nearest; // the depth of the caster nearest the light, in this cascade
    bool inside;   // false outside the map, where there are no casters
};

bool is_cube(int map) {
    return CUBE_MAPS && view.shadows[map].is_cube != 0;
}

// Returns the projection onto the cube face that contains the light-relative position `from_light`, and in `face` its
// column and row in the atlas. Matches `cube_faces` in src/render/shadows/fit/light_space.rs.
mat4 cube_face(int map, vec3 from_light, out vec2 face) {
    vec3 size = abs(from_light);
    vec3 axis = size.x >= max(size.y, size.z) ? vec3(1.0, 0.0, 0.0) : size.y >= size.z ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, 1.0);
    face = vec2(axis.y + 2.0 * axis.z, dot(from_light, axis) < 0.0);
    vec4 depth = vec4(axis * (1.0 - 2.0 * face.y), 0.0);
    float near = view.shadows[map].depth_range.x, far = view.shadows[map].depth_range.y;
    const float ZOOM = 100.0 / CUBE_FACE_SLOPE;
    vec4 z = (vec4(0.0, 0.0, 0.0, far) - depth) * (near / (far - near));
    return transpose(mat4(vec4(ZOOM * axis.zxy, 0.0), vec4(ZOOM * axis.yzx, 0.0), z, depth));
}

// `clip` is the point times the map's `map_from_offset`.
ShadowCoord shadow_coord_from_clip(int map, vec4 clip) {
    if (!LOCAL_LIGHTS) clip.w = 1.0;
    vec2 face;
    if (is_cube(map)) clip = cube_face(map, clip.xyz, face) * clip;
    vec3 ndc = clip.xyz * (1.0 / max(clip.w, 1e-20));
    bool inside = max(abs(ndc.x), abs(ndc.y)) < 1.0;
    float texel = view.shadows[map].texel * clip.w, side = 1.0 / view.shadows[map].inverse_side;
    float nearest = 1.0;
    vec2 uv = ndc.xy * 0.5 + 0.5, scale = vec2(0.5);

    if (is_cube(map)) {
        float face_size = floor(side / 3.0 + 0.1) / side;
        uv = (uv + face) * face_size;
        scale *= face_size;
    }
    if (CASCADED && view.shadows[map].is_cascaded != 0) {
        // The four cascades form a 2x2 atlas. Choose the finest that contains the point, with a margin for filters.
        float edge = 1.0 - 56.0 * view.shadows[map].inverse_side;
        inside = false;
        for (int i = 0; i < CASCADES; i++) {
            vec4 cascade = view.shadows[map].cascades[i];
            vec2 within = ndc.xy * cascade.xy + cascade.zw;
            if (max(abs(within.x), abs(within.y)) < edge) {
                inside = true;
                nearest = view.shadows[map].nearest_depths[i];
                uv = within * 0.25 + vec2(i % 2, i / 2) * 0.5 + 0.25;
                scale = 0.25 * cascade.xy;
                texel = view.shadows[map].texel / min(cascade.x, cascade.y);
            }
        }
    }
    return ShadowCoord(vec3(uv * side - 0.5, ndc.z), scale * side, texel, nearest, inside);
}

ShadowCoord shadow_coord_at(int map, vec3 point) {
    return shadow_coord_from_clip(map, view.shadows[map].map_from_offset * vec4(point, 1.0));
}
