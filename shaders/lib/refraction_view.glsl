// Screen-space refraction. The refraction view is a rendering of everything behind the current layer of glass.

layout(set = SET_VIEW, binding = VIEW_REFRACTION) uniform sampler2D refraction_view[3];
#define REFRACTED_COLOR refraction_view[0]       // premultiplied, with mip levels
#define REFRACTED_OPAQUE_Z refraction_view[1]
#define REFRACTED_GLASS_Z refraction_view[2]     // the next glass layer's; 0 or less where there is none

// Returns screen-space coordinates from 0 to 1, and the depth z.
vec3 screen_from_clip(vec4 clip) {
    vec3 position = clip.xyz / clip.w;
    return vec3(0.5 * position.xy + 0.5, position.z);
}

struct ScreenHit {
    bool hits;
    bool leaves_picture;
    vec2 uv;
    float distance; // along the ray, if it hits
};

float refracted_z(vec2 uv, bool with_glass) {
    float z = textureLod(REFRACTED_OPAQUE_Z, uv, 0.0).r;
    return with_glass ? max(z, textureLod(REFRACTED_GLASS_Z, uv, 0.0).r) : z;
}

// Screen-space ray marching (McGuire and Mara 2014): a ray's position and z are both linear in screen space. The march
// steps until the ray is behind a surface, then refines the hit by bisection. Surfaces nearer than `nearest_z` are in
// front of the glass, and are ignored.
ScreenHit march(vec3 origin, vec3 direction, float t_max, float nearest_z, bool with_glass, int steps, bool is_needed) {
    const int BISECTIONS = 7;
    float depth = dot(origin, view.forward), depth_rate = dot(direction, view.forward);
    // Clip a ray that heads toward the camera, before it crosses the camera's plane.
    if (!ORTHOGRAPHIC && depth_rate < 0.0) t_max = min(t_max, -0.9 * depth / depth_rate);
    vec4 clip_from = view.clip_from_offset * vec4(origin, 1.0);
    vec4 clip_to = clip_from + t_max * (view.clip_from_offset * vec4(direction, 0.0));
    vec3 from = screen_from_clip(clip_from), delta = screen_from_clip(clip_to) - from;

    vec2 to_edge = mix(from.xy, 1.0 - from.xy, step(0.0, delta.xy)) / max(abs(delta.xy), 1e-9);
    float last = saturate(min(to_edge.x, to_edge.y)), after;
    bool hits = false, is_behind = false;
    // One loop does both the steps and the bisection, which limits divergence between neighbouring rays.
    float before, surface_z;
    int step_number = 0, bisections_left = 0;
    [[dont_unroll]] while (is_needed && !hits && (step_number < steps || bisections_left > 0)) {
        bool bisects = bisections_left > 0;
        float at = bisects ? 0.5 * (before + after) : last * ++step_number / steps;
        vec3 position = from + at * delta;
        float z = refracted_z(position.xy, with_glass);
        bool is_behind_here = z > max(position.z, 0.0) && z < nearest_z;
        if (bisects) {
            bisections_left--;
            if (!is_behind_here) before = at;
        } else {
            bisections_left = is_behind_here && !is_behind ? BISECTIONS : 0;
            before = last * (step_number - 1) / steps;
            is_behind = is_behind_here;
        }
        if (is_behind_here) {
            after = at;
            surface_z = z;
        }
        // Thickness test: a ray that was already far behind the surface has only crossed its silhouette.
        float depth_before = linear_depth(from.z + before * delta.z);
        hits = bisects && bisections_left == 0
            && depth_before - linear_depth(surface_z) < 0.01 * abs(depth_before) + 12.0 * pixel_size(depth_before);
    }
    if (!hits) after = last;
    float fraction = after * clip_from.w / mix(clip_to.w, clip_from.w, after);
    return ScreenHit(hits, last < 1.0 && !hits, from.xy + after * delta.xy, fraction * t_max);
}

// Returns the blur radius in pixels for a lobe of roughness `alpha`. It grows with the distance behind the glass.
float blur_radius(vec2 uv, float glass_z, float alpha) {
    float depth = linear_depth(glass_z), radius = 0.0;
    // Averaging several taps within the current radius also blurs the silhouettes of nearby objects.
    vec2 tap_offset = vec2(0.7, 0.0);
    [[dont_unroll]] for (int i = 0; i < 8 && alpha >= 1e-4; i++) {
        float z = refracted_z(uv + radius * tap_offset * view.inverse_size, true);
        float gap = z > 0.0 ? max(linear_depth(z) - depth, 0.0) : (ORTHOGRAPHIC ? 1.0 : 100.0) * view.weight_distance;
        // GGX's lobe falls to half at 1.3 alpha.
        radius = mix(radius, 1.3 * alpha * gap / pixel_size(depth + gap), 1.0 / (i + 1));
        tap_offset = mat2(-0.737, 0.675, -0.675, -0.737) * tap_offset;
    }
    return radius;
}

// Samples the refraction view with a blur of `radius` pixels.
vec4 refracted_color(vec2 uv, float radius) {
    // A ring of taps hides the blockiness of a coarse mip level. The centre tap has twice the weight.
    int taps = radius < 0.25 ? 1 : 7;
    float level = log2(max(radius, 1.0));
    vec2 tap_offset = 0.9 * vec2(radius, 0.0), inverse_size = view.inverse_size;
    vec4 sum = vec4(0.0);
    [[dont_unroll]] for (int i = 0; i < taps; i++) {
        sum += (i == 0 ? 2.0 : 1.0) * textureLod(REFRACTED_COLOR, i == 0 ? uv : uv + tap_offset * inverse_size, level);
        tap_offset = mat2(0.5, 0.8660254, -0.8660254, 0.5) * tap_offset;
    }
    return sum / (taps + 1);
}
