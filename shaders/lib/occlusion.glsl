// Reads the ray-traced occlusion of the environment light, which occlusion_filter.comp writes.

layout(set = SET_VIEW, binding = VIEW_OCCLUSION) uniform usampler2D traced_occlusion;

struct Occlusion {
    vec3 diffuse;   // scales the irradiance; bounced light may take it above 1
    float specular; // scales the reflected radiance
    vec3 reflected; // the radiance that occluders reflect into the specular lobe
};

const Occlusion UNOCCLUDED = Occlusion(vec3(1.0), 1.0, vec3(0.0));

// Rays were traced from the nearest surface at each pixel's centre. At an edge, the surface at `offset` may belong to a
// neighbouring pixel, so the 3x3 neighbourhood is searched by depth. Without a match, returns `fallback`.
//
// Where an object touches the ground, the two have the same depth but very different occlusion, so each prefers a texel
// of its own kind. A negative specular term marks the ground's texels.
Occlusion occlusion_at(vec3 offset, vec3 normal, bool is_ground, Occlusion fallback) {
    if (!OCCLUDED) return fallback;
    float depth = dot(offset, view.forward);
    float slant = 1.0 / max(abs(dot(normal, ray_to(offset).direction)), 0.1);
    float tolerance = 1.5 * slant * pixel_size(depth) + 0.002 * abs(depth), best_cost = 1e30;

    uvec4 best;
    for (int i = 0; i < 9; i++) {
        // The centre pixel is tested first.
        ivec2 neighbour = ivec2(gl_FragCoord.xy) + (ivec2(i % 3, i / 3) + 1) % 3 - 1;
        uvec4 words = texelFetch(traced_occlusion, clamp(neighbour, ivec2(0), textureSize(traced_occlusion, 0) - 1), 0);
        float depth_error = abs(unpackHalf2x16(words.w).y * view.weight_distance - depth);
        bool is_same_kind = words.y >> 31 != 0 == is_ground;
        // The ground is one plane, so any of its texels will do.
        if (is_same_kind && is_ground) depth_error = min(depth_error, 0.99 * tolerance);
        float cost = is_same_kind ? depth_error : depth_error + tolerance;
        if (words.w != 0 && depth_error < tolerance && cost < best_cost) {
            best = words;
            best_cost = cost;
            if (i == 0 && is_same_kind) break;
        }
    }
    if (best_cost == 1e30) return fallback;
    vec4 ratios = vec4(unpackHalf2x16(best.x), unpackHalf2x16(best.y));
    return Occlusion(ratios.rgb, ratios.a < 0.0 ? luminance(ratios.rgb) : ratios.a, vec3(unpackHalf2x16(best.z), unpackHalf2x16(best.w).x));
}
