// One material. Matches src/render/prepare/materials.rs.

// How it reads one of its textures.
struct Map {
    mat2x4 uv_transform; // two rows; the first one's w picks the set of coordinates
    // The rest is for a flipbook.
    uvec2 frames;        // columns and rows
    uvec2 wrap;
    float first_frame;
    float frame_rate;    // frames for each step of a sprite's `frame`
    uint has_mipmaps;
};

layout(set = SET_MATERIAL, binding = MATERIAL_UNIFORMS) uniform Material {
    uvec4 unread;              // see quirks/inlines_uniforms.glsl
    vec4 color;
    vec3 ambient;              // already times the ambient light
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
    float ambient_tint;        // 1 where `ambient` follows the colour, vertex colours included
    float last_filtered_level; // of a cut-out's mip levels; see `cut_out_alpha`
    float inverse_soft;
    float depth_bias;
    // The rest is for PHYSICAL shaders.
    float ior;
    float thickness;
    float point_size;          // for any shader that draws points
    vec3 ambient_reflectance;
    float specular_weight;
    vec3 f0;                   // of a dielectric, from its index and its specular colour
    float clearcoat;
    vec3 absorption;           // Beer's coefficient
    float clearcoat_roughness;
    vec3 sheen_color;
    float sheen_roughness;
    vec2 film_thickness;       // in nanometres, where its map is 0 and 1
    float iridescence;
    float iridescence_ior;
    vec2 anisotropy_rotation;      // a cosine and a sine
    float anisotropy;
    float clearcoat_normal_scale;
    Map maps[MAX_MAPS];
} material;

// From a *_MAP constant to its index in `maps` and `material.maps`.
#define INDEX_OF(map) (map > 0 ? map - 1 : 0)

vec2 transformed_uv(int map, vec2 uv) {
    return vec4(uv, 1.0, 0.0) * material.maps[INDEX_OF(map)].uv_transform;
}

bool takes_second_uv(int map) {
    return material.maps[INDEX_OF(map)].uv_transform[0].w > 0.0;
}
