// A material's textures. It binds only those that it has, in the order of their *_MAP constants.

#if TEXTURED
layout(set = SET_MATERIAL, binding = MATERIAL_MAPS) uniform sampler2D maps[MAP_COUNT];

// A macro, because indexing samplers by anything but a constant is an optional feature.
#define SAMPLE_MAP(map, uv) (map > 0 ? texture(maps[INDEX_OF(map)], uv) : vec4(1.0))
// The same, with the mip level that suits `smooth_uv`.
#define SAMPLE_MAP_GRAD(map, uv, smooth_uv) \
    (map > 0 ? textureGrad(maps[INDEX_OF(map)], uv, dFdx(smooth_uv), dFdy(smooth_uv)) : vec4(1.0))
#else
#define SAMPLE_MAP(map, uv) vec4(1.0)
#define SAMPLE_MAP_GRAD(map, uv, smooth_uv) vec4(1.0)
#endif

bool alpha_is_unfiltered = false;

// Where leaves are smaller than texels, filtering pulls alpha toward its mean, and they thin out.
// Each mip level has the right share of solid texels, so there the nearest one decides.
float cut_out_alpha(float filtered, vec2 uv, vec2 smooth_uv) {
#if TEXTURED
    if (COLOR_MAP == 0) return filtered;
    vec2 size = textureSize(maps[0], 0);
    vec2 across = dFdx(smooth_uv) * size, down = dFdy(smooth_uv) * size;
    vec2 levels = 0.5 * log2(max(vec2(dot(across, across), dot(down, down)), 1e-9));
    alpha_is_unfiltered = max(levels.x, levels.y) > material.last_filtered_level;
    if (alpha_is_unfiltered) {
        float level = clamp(round(0.5 * (levels.x + levels.y)), 0.0, textureQueryLevels(maps[0]) - 1);
        size = max(floor(size * exp2(-level)), 1.0);
        return textureLod(maps[0], (floor(uv * size) + 0.5) / size, level).a;
    }
#endif
    return filtered;
}
