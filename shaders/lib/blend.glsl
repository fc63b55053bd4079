// Turns a surface's colour and the fog in front of it into a blend source, and emulates fixed-function blending for
// exact transparency. src/render/pipeline/blend.rs pairs each FORM with its blend state.

struct BlendSource {
    vec4 color;
    vec3 kept; // the per-channel destination factor of the two-term forms, which give `color + kept * D`
};

const bool TWO_TERMS = FORM >= FORM_FOGGED_MULTIPLY && FORM <= FORM_GLASS;

// The largest 16-bit float. Colours are clamped to it, because blending would turn infinity into NaN.
const float MAX_HALF_FLOAT = 65504.0;

// S is the surface's colour and `a` its alpha. D, in the comments below, is the destination colour.
BlendSource blend_source(vec3 S, float a, Fog fog, vec3 transmitted) {
    if (GAMMA) S = saturate(S);
    float fog_weight = FOG_SHARE == SHARE_ALL ? 1.0 : FOG_SHARE == SHARE_ALPHA ? a : 0.0;
    vec3 fogged = fog.T * S + fog_weight * fog.L;
    fogged = min(fogged, GAMMA ? 1.0 : MAX_HALF_FLOAT);

    vec3 none = vec3(0.0);
    if (FORM == FORM_OPAQUE) return BlendSource(vec4(fogged, 1.0), none);
    if (FORM == FORM_STRAIGHT) return BlendSource(vec4(fogged, a), none);
    if (FORM == FORM_OVER) return BlendSource(vec4(a * fogged, a), none);
    if (FORM == FORM_ADDITIVE) return BlendSource(vec4(a * fogged, 0.0), none);
    if (FORM == FORM_MULTIPLICATIVE) return BlendSource(vec4(1.0 - a + a * fogged, 0.0), none);

    S = min(S, MAX_HALF_FLOAT);
    if (FORM == FORM_FOGGED_SCREEN) return BlendSource(vec4(a * S * (fog.T + fog.L), 0.0), 1.0 - a * S);
    // Multiplying D also darkens the in-scattering in front of the surface, so the source adds that part back.
    vec3 M = 1.0 - a + a * (FORM >= FORM_GLASS ? transmitted : S);
    if (FORM == FORM_FOGGED_MULTIPLY) return BlendSource(vec4((1.0 - M) * fog.L, 0.0), M);
    return BlendSource(vec4(a * fog.T * S + (1.0 - M) * fog.L, saturate(1.0 - (M.r + M.g + M.b) / 3.0)), M);
}

// `code` is a VkBlendFactor. From 2 on, each odd factor is one minus the even factor before it.
vec4 factor(uint code, vec4 S, vec4 D, vec4 constant) {
    uint pair = code >> 1;
    vec4 value = pair == 1 ? S : pair == 2 ? D : pair == 3 ? S.aaaa : pair == 4 ? D.aaaa
               : pair == 5 ? constant : pair == 6 ? constant.aaaa
               : pair == 7 ? vec4(vec3(min(S.a, 1.0 - D.a)), 1.0) : vec4(0.0);
    return (code & 1) == 0 ? value : 1.0 - value;
}

// `state` packs a VkBlendOp, the source factor and the destination factor, in four bits each.
vec4 combine(uint state, vec4 S, vec4 D, vec4 constant) {
    uint op = state & 15;
    vec4 s = S * factor(state >> 4 & 15, S, D, constant), d = D * factor(state >> 8 & 15, S, D, constant);
    return op == 0 ? s + d : op == 1 ? s - d : op == 2 ? d - s : op == 3 ? min(S, D) : max(S, D);
}

// `equation` packs the colour's blend state in its low 12 bits, and the alpha's in the next 12.
vec4 blend(uint equation, vec4 S, vec4 D, vec4 constant) {
    vec4 result = vec4(combine(equation, S, D, constant).rgb, combine(equation >> 12, S, D, constant).a);
    return GAMMA ? saturate(result) : clamp(result, -MAX_HALF_FLOAT, MAX_HALF_FLOAT);
}
