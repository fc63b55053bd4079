// Converts linear radiance to display values: tone mapping, sRGB encoding and dithering.

#include "quirks/fitted_srgb.glsl"

// The sRGB transfer function of IEC 61966-2-1, from 0 to 1.
vec3 encode_srgb(vec3 linear) {
    vec3 curve = QUIRK_FITTED_SRGB ? fitted_srgb_curve(linear) : 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, 12.92 * linear, lessThanEqual(linear, vec3(0.0031308)));
}

// The same, continued above 1.
vec3 encode_extended_srgb(vec3 linear) {
    return mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, lessThanEqual(linear, vec3(0.0031308)));
}

vec3 decode_srgb(vec3 encoded) {
    vec3 curve = pow((encoded + 0.055) / 1.055, vec3(2.4));
    return mix(curve, encoded / 12.92, lessThanEqual(encoded, vec3(0.04045)));
}

// Khronos PBR Neutral: colours below the knee keep their hue and saturation, and brighter ones
// roll off toward white.
vec3 pbr_neutral(vec3 color) {
    const float FRESNEL = 0.04;
    const float KNEE = 0.8 - FRESNEL;
    const float DESATURATION = 0.15;

    float darkest = min(color.r, min(color.g, color.b));
    color -= darkest < 2.0 * FRESNEL ? darkest - darkest * darkest / (4.0 * FRESNEL) : FRESNEL;
    float peak = max(max(color.r, color.g), max(color.b, KNEE));
    float new_peak = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    float saturation = 1.0 / (DESATURATION * (peak - new_peak) + 1.0);
    return mix(vec3(new_peak), color * (new_peak / peak), saturation);
}

// Stephen Hill's fit of the ACES reference and output transforms. The 1 / 0.6 exposure matches three.js.
vec3 aces(vec3 color) {
    const mat3 TO_CURVE = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 FROM_CURVE = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    vec3 x = TO_CURVE * (color / 0.6);
    return clamp(FROM_CURVE * ((x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.4329510) + 0.238081)), 0.0, 1.0);
}

vec3 tone_mapped(vec3 color, float exposure) {
    if (TONE_MAP != TONE_NONE) color = min(color * exposure, 1e9);
    if (TONE_MAP == TONE_NEUTRAL) color = pbr_neutral(color);
    if (TONE_MAP == TONE_ACES) color = aces(color);
    return color;
}

// Tone-maps the premultiplied colour D. With UNTONED_BACKGROUND, D includes (1 - D.a) * `background`, which is
// subtracted before tone mapping and added back afterwards. Where tinted glass has absorbed part of the background, the
// subtraction leaves a negative value, which also bypasses tone mapping.
vec4 display_color(vec4 D, float exposure, vec4 background) {
    if (!UNTONED_BACKGROUND) return vec4(tone_mapped(D.rgb, exposure), D.a);
    vec4 behind = (1.0 - min(D.a, 1.0)) * background;
    vec3 foreground = D.rgb - behind.rgb;
    return vec4(tone_mapped(max(foreground, 0.0), exposure) + min(foreground, 0.0), D.a) + behind;
}

// Converts a premultiplied colour to what an 8-bit picture stores.
vec4 with_straight_alpha(vec4 color) {
    if (!SEE_THROUGH) return vec4(color.rgb, 1.0);
    // Straight alpha cannot represent a colour brighter than its alpha, so raise the alpha to match. Quantise it to
    // 8 bits before dividing, so that colour times alpha stays correct.
    float brightest = clamp(max(color.r, max(color.g, color.b)), 0.0, 1.0);
    float alpha = max(round(clamp(color.a, brightest, 1.0) * 255.0), ceil(brightest * 255.0 - 0.01)) / 255.0;
    return alpha > 0.0 ? vec4(color.rgb / alpha, alpha) : vec4(0.0);
}

// The least alpha, above 0, that a premultiplied colour could be divided by without exceeding white.
float effective_alpha(vec4 color) {
    return SEE_THROUGH ? max(max(color.a, color.r), max(max(color.g, color.b), 1e-4)) : 1.0;
}

// The film averages linear light, also in the gamma colour space. These two convert a premultiplied colour.
vec4 decode_premultiplied(vec4 color) {
    float alpha = effective_alpha(color);
    return vec4(alpha * decode_srgb(color.rgb / alpha), color.a);
}

vec4 encode_premultiplied(vec4 color) {
    float alpha = effective_alpha(color);
    return vec4(alpha * encode_srgb(min(color.rgb / alpha, 1.0)), color.a);
}

// Dither noise of just under half an 8-bit step, so that exactly representable values are unchanged. It follows
// Roberts's R2 low-discrepancy sequence, which is evenly distributed along every row and column.
float dither(vec2 pixel) {
    uvec2 coord = uvec2(pixel);
    uint phase = coord.x * 3242174889u + coord.y * 2447445413u;
    return (float(phase >> 8) / 16777216.0 - 0.5) * (0.98 / 255.0);
}
