// How much of the environment's light the scene lets through to a surface. occlusion_filter.comp writes it.

layout(set = SET_VIEW, binding = VIEW_OCCLUSION) uniform usampler2D traced_occlusion;

struct Occlusion {
    vec3 diffuse;   // scales the irradiance; bounced light may take it above 1
    float specular; // scales the reflected radiance
    vec3 reflected; // the radiance of what blocks the rest
};

const Occlusion OPEN = Occlusion(vec3(1.0), 1.0, vec3(0.0));

// Rays were traced from the nearest surface at each pixel's centre. At an edge, the surface at
// `offset` may be that of a neighbour. If it is none of them, it stays as `otherwise`.
//
// Where an object stands on the ground the two have the same depth and very different light, so each takes
// a texel of its own kind if there is one. The ground's texels have a negative specular share.
Occlusion occlusion_at(vec3 offset, vec3 normal, bool is_ground, Occlusion otherwise) {
    if (!OCCLUDED) return otherwise;
    float depth = dot(offset, view.forward);
    float slant = 1.0 / max(abs(dot(normal, ray_to(offset).direction)), 0.1);
    float tolerance = 1.5 * slant * pixel_size(depth) + 0.002 * abs(depth), least = 1e30;

    uvec4 best;
    for (int i = 0; i < 9; i++) {
        // The pixel's own comes first.
        ivec2 neighbour = ivec2(gl_FragCoord.xy) + (ivec2(i % 3, i / 3) + 1) % 3 - 1;
        uvec4 words = texelFetch(traced_occlusion, clamp(neighbour, ivec2(0), textureSize(traced_occlusion, 0) - 1), 0);
        float miss = abs(unpackHalf2x16(words.w).y * view.weight_distance - depth);
        bool is_same_kind = words.y >> 31 != 0 == is_ground;
        // The ground is one plane, so any of its texels will do.
        if (is_same_kind && is_ground) miss = min(miss, 0.99 * tolerance);
        float cost = is_same_kind ? miss : miss + tolerance;
        if (words.w != 0 && miss < tolerance && cost < least) {
            best = words;
            least = cost;
            if (i == 0 && is_same_kind) break;
        }
    }
    if (least == 1e30) return otherwise;
    vec4 shares = vec4(unpackHalf2x16(best.x), unpackHalf2x16(best.y));
    return Occlusion(shares.rgb, shares.a < 0.0 ? luminance(shares.rgb) : shares.a, vec3(unpackHalf2x16(best.z), unpackHalf2x16(best.w).x));
}
