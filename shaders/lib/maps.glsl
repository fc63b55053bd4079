// Samples a material's textures. Only those in use are bound, in the order of the *_MAP constants, or one placeholder.

#define IS_FLIPBOOK(map) ((FLIPBOOKS & 1 << map) != 0)

layout(set = SET_MATERIAL, binding = MATERIAL_MAPS) uniform sampler2D maps[MAP_COUNT];

// A sampler would wrap and filter across the whole sheet, so wrapping and mip selection are done here, per frame.
vec4 read_flipbook(sampler2D sheet, int index, vec2 uv, mat2 uv_steps, float sprite_frame) {
    Map book = material.maps[index];
    uint frame = uint(book.first_frame + book.frame_rate * sprite_frame) % (book.frames.x * book.frames.y);
    vec2 cell = vec2(frame % book.frames.x, frame / book.frames.x), texels = vec2(textureSize(sheet, 0)) / book.frames;

    vec2 duv_dx = uv_steps[0] * texels, duv_dy = uv_steps[1] * texels;
    float last_level = book.has_mipmaps * floor(log2(max(min(texels.x, texels.y), 1.0)) + 0.001);
    float level = clamp(0.5 * log2(max(max(dot(duv_dx, duv_dx), dot(duv_dy, duv_dy)), 1e-9)), 0.0, last_level);
    vec2 inset = min(0.5 * exp2(ceil(level)) / texels, 0.5);

    uv = mix(uv, fract(uv), equal(book.wrap, uvec2(WRAP_REPEAT)));
    uv = mix(uv, 1.0 - abs(mod(uv, 2.0) - 1.0), equal(book.wrap, uvec2(WRAP_MIRROR)));
    return textureLod(sheet, (cell + clamp(uv, inset, 1.0 - inset)) / book.frames, level);
}

// A macro, because indexing samplers by anything but a constant is an optional feature.
// `plain` is the lookup for any texture but a flipbook. `uv_steps` are the derivatives that select the mip level.
#define MAP_OR_WHITE(map, uv, uv_steps, frame, plain) \
    (map == 0 ? vec4(1.0) : IS_FLIPBOOK(map) ? read_flipbook(maps[INDEX_OF(map)], INDEX_OF(map), uv, uv_steps, frame) : plain)

#define SAMPLE_MAP(map, uv, frame) MAP_OR_WHITE(map, uv, mat2(dFdx(uv), dFdy(uv)), frame, texture(maps[INDEX_OF(map)], uv))
// The MSAA path and the hits of rays pass explicit gradients. Trilinear filtering overblurs, so scenes with an environment, which aim for
// quality, scale them down. That is a negative mip bias.
#define GRADIENT_SCALE (ENVIRONMENT ? 0.55 : 1.0)
#define SAMPLE_MAP_GRAD(map, uv, uv_steps, frame) MAP_OR_WHITE(map, uv, uv_steps, frame, \
    textureGrad(maps[INDEX_OF(map)], uv, GRADIENT_SCALE * (uv_steps)[0], GRADIENT_SCALE * (uv_steps)[1]))

bool alpha_is_unfiltered = false;

// Under minification, filtering pulls alpha toward its mean, and alpha-tested foliage thins out. Each mip level
// preserves alpha coverage, so beyond `last_filtered_level` the nearest texel is used unfiltered.
float cut_out_alpha(float filtered, vec2 uv, mat2 uv_steps) {
    if (COLOR_MAP == 0 || IS_FLIPBOOK(COLOR_MAP)) return filtered;
    vec2 size = textureSize(maps[0], 0);
    vec2 duv_dx = uv_steps[0] * size, duv_dy = uv_steps[1] * size;
    vec2 levels = 0.5 * log2(max(vec2(dot(duv_dx, duv_dx), dot(duv_dy, duv_dy)), 1e-9));
    alpha_is_unfiltered = max(levels.x, levels.y) > material.last_filtered_level;
    if (alpha_is_unfiltered) {
        float level = clamp(round(0.5 * (levels.x + levels.y)), 0.0, textureQueryLevels(maps[0]) - 1);
        size = max(floor(size * exp2(-level)), 1.0);
        return textureLod(maps[0], (floor(uv * size) + 0.5) / size, level).a;
    }
    return filtered;
}
