// The surface at a ray's hit. It has the names of lib/fragment_surface.glsl, so that the same shading code serves both.
//
// A fragment shader differentiates across neighbouring pixels. Here the differences come from a ray cone instead
// (Akenine-Moeller et al. 2021), whose footprint on the triangle is an ellipse.

vec4 vertex_color;
vec4 extra; // the tangent and its sign
vec3 interpolated_normal;
vec3 geometric_normal;
bool is_front_facing;
mat2 hit_uvs;           // a column for each of the two sets
mat2 hit_uv_steps[2];   // for each set, its change along the two axes of the footprint
mat2x3 footprint_axes;

vec2 uv_of(int map) {
    vec2 uv = hit_uvs[int(reads_second_uv(map))];
    return has_uv_transform(map) ? transformed_uv(map, uv) : uv;
}

mat2 uv_steps(int map) {
    mat2 steps = reads_second_uv(map) ? hit_uv_steps[1] : hit_uv_steps[0];
    return has_uv_transform(map) ? transpose(mat2(material.maps[INDEX_OF(map)].uv_transform)) * steps : steps;
}

mat2x3 offset_steps() { return footprint_axes; }
vec3 smooth_normal() { return NORMALS ? interpolated_normal : geometric_normal; }
float face_sign() { return NORMALS && !is_front_facing && (BACK_FACES || SOLID) ? -1.0 : 1.0; }
float sprite_frame() { return 0.0; }
float world_thickness() { return 0.0; }

#define READ(map) SAMPLE_MAP_GRAD(map, uv_of(map), uv_steps(map), 0.0)

void load_surface(Hit hit, Instance instance, vec3 direction) {
    uvec4 a = bvh_texel(MESHES, hit.leaf), b = bvh_texel(MESHES, hit.leaf + 1), c = bvh_texel(MESHES, hit.leaf + 2);
    vec3 ab = uintBitsToFloat(b.xyz), ac = uintBitsToFloat(c.xyz), across = cross(ab, ac);
    vec3 weights = vec3(1.0 - hit.weights.x - hit.weights.y, hit.weights);
    Corners first = corners_of(instance, uvec3(a.w, b.w, c.w), 0), second = corners_of(instance, uvec3(a.w, b.w, c.w), 1);

    is_front_facing = (hit.flags & HIT_IS_BACK_FACE) == 0;
    geometric_normal = face_normal_of(hit.instance, across);
    geometric_normal = faceforward(geometric_normal, direction, geometric_normal);
    mat3 normals = normal_matrix(hit.instance);
    interpolated_normal = unit(normals * (normals_of(first) * weights));
    if (VERTEX_TANGENTS) {
        // Tangents are transformed by the cofactors of the normals' matrix. Their sign is in their lowest bit.
        mat3 cofactors = mat3(cross(normals[1], normals[2]), cross(normals[2], normals[0]), cross(normals[0], normals[1]));
        float mirroring = dot(normals[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
        vec3 tangent = mat3(unpack_normal(first.a.y), unpack_normal(first.b.y), unpack_normal(first.c.y)) * weights;
        extra = mirroring * vec4(cofactors * tangent, (first.a.y & 1) != 0 ? -1.0 : 1.0);
    }
    vertex_color = vec4(1.0);
    if (VERTEX_COLOR_FORM != COLORS_NONE) {
        mat3x4 colors = mat3x4(unpack_halves(second.a.xy), unpack_halves(second.b.xy), unpack_halves(second.c.xy));
        for (int i = 0; i < 3 && VERTEX_COLOR_FORM == COLORS_SRGB; i++) colors[i].rgb = decode_srgb(colors[i].rgb);
        vertex_color = colors * weights;
    }
    if (TINTED) vertex_color *= tint_of(hit.instance);

    // Without anisotropic filtering the long axis would decide the mip level alone, so it is shortened.
    vec3 sideways = cross(geometric_normal, direction);
    sideways = dot(sideways, sideways) > 1e-6 ? normalize(sideways) : perpendicular(geometric_normal);
    float stretch = inversesqrt(max(-dot(geometric_normal, direction), 0.01));
    footprint_axes = hit.footprint * mat2x3(sideways, stretch * cross(geometric_normal, sideways));
    mat3x4 rows = grid_from_offset(hit.instance);
    mat2x3 weight_steps;
    for (int axis = 0; axis < 2; axis++) {
        vec3 step = vec4(footprint_axes[axis], 0.0) * rows;
        vec2 change = vec2(dot(cross(step, ac), across), dot(cross(ab, step), across)) / max(dot(across, across), 1e-30);
        weight_steps[axis] = vec3(-change.x - change.y, change);
    }
    hit_uvs = mat2(uvs_of(first) * weights, uvs_of(second) * weights);
    hit_uv_steps[0] = uvs_of(first) * weight_steps;
    hit_uv_steps[1] = uvs_of(second) * weight_steps;
}
