// Applies a material's normal map and texture stages, at a fragment or at a ray's hit.

// Returns the TBN matrix. The tangent follows the u of `map`, and the bitangent points up in the texture.
mat3 tangent_frame(vec3 normal, int map) {
    if (VERTEX_TANGENTS) return mat3(unit(extra.xyz), cross(normal, unit(extra.xyz)) * (SOLID ? (extra.w < 0.0 ? -1.0 : 1.0) : extra.w), normal);
    // Without vertex tangents, derive the frame from the derivatives of the position and the UVs.
    vec2 duv_dx = uv_steps(map)[0], duv_dy = uv_steps(map)[1];
    mat2x3 steps = offset_steps();
    steps *= sign(duv_dx.x * duv_dy.y - duv_dx.y * duv_dy.x) / max(length(steps[0]), 1e-18);
    vec3 along_u = steps * vec2(duv_dy.y, -duv_dx.y), along_v = steps * vec2(-duv_dy.x, duv_dx.x);
    vec3 tangent = unit(along_u - dot(along_u, normal) * normal), bitangent = cross(normal, tangent);
    return mat3(tangent, dot(bitangent, along_v) < 0.0 ? bitangent : -bitangent, normal);
}

// One Direct3D texture stage, which combines the texel `t` with the current colour C.
vec3 stage(int op, vec3 C, vec4 t) {
    C = op == OP_ADD ? C + t.rgb
      : op == OP_ADD_SIGNED ? C + t.rgb - 0.5
      : op == OP_BLEND_TEXTURE_ALPHA ? mix(C, t.rgb, t.a)
      : C * t.rgb * (op == OP_MODULATE_4X ? 4.0 : op == OP_MODULATE_2X ? 2.0 : 1.0);
    return GAMMA ? saturate(C) : C;
}

vec3 apply_texture_stages(vec3 C) {
    if (STAGE_1_MAP == 0) return C;
    C = stage(STAGE_1_OP, C, READ(STAGE_1_MAP));
    if (STAGE_2_MAP > 0) C = stage(STAGE_2_OP, C, READ(STAGE_2_MAP));
    if (STAGE_3_MAP > 0) C = stage(STAGE_3_OP, C, READ(STAGE_3_MAP));
    return max(C, 0.0);
}

// The variance of the normals that the normal map's filter has averaged. `shading_normal` sets it.
float normal_variance = 0.0;

// The normal after normal mapping, flipped on back faces.
vec3 shading_normal() {
    vec3 normal = smooth_normal();
    if (NORMAL_MAP > 0) {
        vec4 texel = READ(NORMAL_MAP);
        vec3 bump = texel.xyz * 2.0 - 1.0;
        if (TWO_CHANNEL_NORMALS) bump.z = sqrt(saturate(1.0 - dot(bump.xy, bump.xy)));
        // The alpha says how much the normals differ that a mip level has averaged. See src/render/resources/normal_maps.rs.
        float deviation = (1.0 - texel.a) * material.normal_scale;
        normal_variance = deviation * deviation;
        normal = unit(tangent_frame(normal, NORMAL_MAP) * vec3(bump.xy * material.normal_scale, bump.z));
    }
    return face_sign() * normal;
}

// Bumps that are too fine to see widen the highlight instead. The slopes of GGX have a variance of about alpha squared.
float with_normal_variance(float roughness) {
    return NORMAL_MAP > 0 ? sqrt(sqrt(min(roughness * roughness * roughness * roughness + 2.0 * normal_variance, 1.0))) : roughness;
}
