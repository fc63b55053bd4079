// From a point to its place in a light's map. `map` is an index into `view.shadows`.

struct MapPlace {
    vec3 at;      // x and y in texels, whose centres are whole numbers; and the depth
    vec2 scale;   // from the light's clip space to those
    float texel;  // the size of one there, in world units
    float nearest; // no caster near there has a greater depth
    bool inside;  // otherwise the map says nothing, which is beside every caster
};

bool is_cube(int map) {
    return CUBE_MAPS && view.shadows[map].is_cube != 0;
}

// The projection onto the face of a cube map that holds the point `away` from the light, and that face's
// column and row. Matches `cube_faces` in src/render/prepare/shadow_fit.rs.
mat4 cube_face(int map, vec3 away, out vec2 face) {
    vec3 size = abs(away);
    vec3 axis = size.x >= max(size.y, size.z) ? vec3(1.0, 0.0, 0.0) : size.y >= size.z ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, 1.0);
    face = vec2(axis.y + 2.0 * axis.z, dot(away, axis) < 0.0);
    vec4 depth = vec4(axis * (1.0 - 2.0 * face.y), 0.0);
    float near = view.shadows[map].depth_range.x, far = view.shadows[map].depth_range.y;
    const float ZOOM = 100.0 / CUBE_FACE_SLOPE;
    vec4 z = (vec4(0.0, 0.0, 0.0, far) - depth) * (near / (far - near));
    return transpose(mat4(vec4(ZOOM * axis.zxy, 0.0), vec4(ZOOM * axis.yzx, 0.0), z, depth));
}

// `clip` is the point times the map's `map_from_offset`.
MapPlace place_in_map(int map, vec4 clip) {
    if (!LOCAL_LIGHTS) clip.w = 1.0;
    vec2 face;
    if (is_cube(map)) clip = cube_face(map, clip.xyz, face) * clip;
    vec3 place = clip.xyz * (1.0 / max(clip.w, 1e-20));
    bool inside = max(abs(place.x), abs(place.y)) < 1.0;
    float texel = view.shadows[map].texel * clip.w, side = 1.0 / view.shadows[map].inverse_side;
    float nearest = 1.0;
    vec2 uv = place.xy * 0.5 + 0.5, scale = vec2(0.5);

    if (is_cube(map)) {
        float share = floor(side / 3.0 + 0.1) / side;
        uv = (uv + face) * share;
        scale *= share;
    }
    if (CASCADED && view.shadows[map].is_cascaded != 0) {
        // Cascaded shadow maps: the image holds four, two by two. Take the finest that has the point well inside.
        float edge = 1.0 - 56.0 * view.shadows[map].inverse_side;
        inside = false;
        for (int i = 0; i < CASCADES; i++) {
            vec4 cascade = view.shadows[map].cascades[i];
            vec2 within = place.xy * cascade.xy + cascade.zw;
            if (max(abs(within.x), abs(within.y)) < edge) {
                inside = true;
                nearest = view.shadows[map].nearest_depths[i];
                uv = within * 0.25 + vec2(i % 2, i / 2) * 0.5 + 0.25;
                scale = 0.25 * cascade.xy;
                texel = view.shadows[map].texel / min(cascade.x, cascade.y);
            }
        }
    }
    return MapPlace(vec3(uv * side - 0.5, place.z), scale * side, texel, nearest, inside);
}

MapPlace place_of_point(int map, vec3 point) {
    return place_in_map(map, view.shadows[map].map_from_offset * vec4(point, 1.0));
}
