// The weighted sums of each pixel's occlusion samples, as a mean over the rounds that it has had.

layout(set = SET_PASS, binding = PASS_SUMS, rgba32ui) uniform restrict uimage2D sums[3];

struct Sums {
    vec4 arriving;   // diffuse light with occlusion; w is the luminance of the direct specular light
    vec4 unblocked;  // the same without occlusion
    vec4 reflected;  // specular light that bounced off occluders; w is the sum of the specular weights
    float sharpness; // how fast the occlusion may change from pixel to pixel
};

const Sums NO_SUMS = Sums(vec4(0.0), vec4(0.0), vec4(0.0), 0.0);

Sums sums_at(ivec2 pixel) {
    uvec4 last = imageLoad(sums[2], pixel);
    vec2 halves = unpackHalf2x16(last.w);
    return Sums(uintBitsToFloat(imageLoad(sums[0], pixel)), uintBitsToFloat(imageLoad(sums[1], pixel)),
                vec4(uintBitsToFloat(last.rgb), halves.x), halves.y);
}

void store_sums(ivec2 pixel, Sums sum) {
    imageStore(sums[0], pixel, floatBitsToUint(sum.arriving));
    imageStore(sums[1], pixel, floatBitsToUint(sum.unblocked));
    imageStore(sums[2], pixel, uvec4(floatBitsToUint(sum.reflected.rgb), packHalf2x16(min(vec2(sum.reflected.w, sum.sharpness), 65000.0))));
}

Sums weighted_sum(float a, Sums first, float b, Sums second) {
    return Sums(a * first.arriving + b * second.arriving, a * first.unblocked + b * second.unblocked,
                a * first.reflected + b * second.reflected, a * first.sharpness + b * second.sharpness);
}
