// The uniforms of one material. Matches src/render/view/materials.rs.

struct Map {
    mat2x4 uv_transform; // two rows; the first row's w selects the UV set
    // The remaining members are for flipbooks.
    uvec2 frames;        // columns and rows
    uvec2 wrap;
    float first_frame;
    float frame_rate;    // flipbook frames per unit of a sprite's `frame`
    uint has_mipmaps;
};

struct Material {
    uvec4 unread;              // see quirks/inlines_uniforms.glsl
    vec4 color;
    vec3 ambient;              // premultiplied by the ambient light
    float shininess;
    vec3 specular;
    float alpha_cutoff;
    vec3 emissive;
    float metallic;
    vec4 blend_constant;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float transmission;
    uint equation;             // packed; see `blend` in blend.glsl
    float ambient_tint;        // 1 if vertex colours also multiply `ambient`
    float last_filtered_level; // the last mip level at which alpha is filtered; see `cut_out_alpha`
    float inverse_soft;
    float depth_bias;
    // The remaining members are for PHYSICAL shaders.
    float ior;
    float thickness;
    float point_size;          // for any shader that draws points
    vec3 ambient_reflectance;
    float specular_weight;
    vec3 f0;                   // the dielectric's, from its index of refraction and specular colour
    float clearcoat;
    vec3 absorption;           // the absorption coefficient of the Beer-Lambert law
    float clearcoat_roughness;
    vec3 sheen_color;
    float sheen_roughness;
    vec2 film_thickness;       // in nanometres, at texture values of 0 and 1
    float iridescence;
    float iridescence_ior;
    vec2 anisotropy_rotation;  // the cosine and sine of the angle
    float anisotropy;
    float clearcoat_normal_scale;
    Map maps[MAX_MAPS];
};

#ifdef MATERIAL_PER_HIT
// One dispatch shades the hits of many primitives, so each hit picks its own material.
layout(set = SET_MATERIAL, binding = MATERIAL_UNIFORMS, std140) restrict readonly buffer Materials { Material materials[]; };
uint material_index;
#define material materials[material_index]
#else
layout(set = SET_MATERIAL, binding = MATERIAL_UNIFORMS) uniform OneMaterial { Material material; };
#endif

// Converts a *_MAP constant to an index into `maps` and `material.maps`.
#define INDEX_OF(map) (map > 0 ? map - 1 : 0)

vec2 transformed_uv(int map, vec2 uv) {
    return vec4(uv, 1.0, 0.0) * material.maps[INDEX_OF(map)].uv_transform;
}

bool takes_second_uv(int map) {
    return material.maps[INDEX_OF(map)].uv_transform[0].w > 0.0;
}

bool reads_second_uv(int map) {
    return SECOND_UVS != 0 && (SECOND_UVS & 1 << map) != 0;
}

bool has_uv_transform(int map) {
    return UV_TRANSFORMS != 0 && (UV_TRANSFORMS & 1 << map) != 0;
}
