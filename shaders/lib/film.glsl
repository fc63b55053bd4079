// Code shared by the film's passes. Matches src/render/film/pass.rs.

layout(push_constant) uniform FilmConstants {
    vec4 untoned_background;
    float exposure;
    float weight; // of the second of the two images that the pass mixes
} pushed;

// Repeating the edge's texels keeps the light that a filter would spread beyond the picture.
vec4 fetch_clamped(sampler2D image, ivec2 texel) {
    return texelFetch(image, clamp(texel, ivec2(0), textureSize(image, 0) - 1), 0);
}

// Magnifies an image of half the size with a quadratic B-spline, which leaves no blocks or creases.
vec4 upsampled(sampler2D image) {
    ivec2 pixel = ivec2(gl_FragCoord.xy), toward = 2 * (pixel & 1) - 1;
    const vec3 WEIGHTS = vec3(1.0, 22.0, 9.0) / 32.0;
    vec4 sum = vec4(0.0);
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) sum += WEIGHTS[x] * WEIGHTS[y] * fetch_clamped(image, pixel / 2 + ivec2(x - 1, y - 1) * toward);
    }
    return sum;
}
