// Reads the ray-traced occlusion of the environment light, which occlusion_filter.comp writes.

#include "lib/screen_images.glsl"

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
Occlusion occlusion_near(ivec2 pixel, vec3 offset, vec3 normal, bool is_ground, bool takes_any, Occlusion fallback) {
    if (!OCCLUDED) return fallback;
    uvec4 best;
    float best_cost = 1e30;
    for (int i = 0; i < 9; i++) {
        uvec4 words = neighbour_texel(screen_images[0], pixel, i);
        float mismatch = depth_mismatch(words, offset, normal);
        bool is_same_kind = words.y >> 31 != 0 == is_ground;
        // The ground is one plane, so any of its texels will do.
        if (is_same_kind && is_ground) mismatch = min(mismatch, 0.99);
        float cost = is_same_kind ? mismatch : mismatch + 1.0;
        // An opaque surface that lies between the pixels' centres is in much the same shade as those around it.
        if (mismatch < (takes_any ? 1e29 : 1.0) && cost < best_cost) {
            best = words;
            best_cost = cost;
            if (i == 0 && cost < 1.0) break;
        }
    }
    if (best_cost == 1e30) return fallback;
    vec4 ratios = vec4(unpackHalf2x16(best.x), unpackHalf2x16(best.y));
    return Occlusion(ratios.rgb, ratios.a < 0.0 ? luminance(ratios.rgb) : ratios.a, vec3(unpackHalf2x16(best.z), unpackHalf2x16(best.w).x));
}
