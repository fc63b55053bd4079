// Finds what a refracted ray sees, in the refraction view: the picture of all that lies behind this layer of glass.

layout(set = SET_VIEW, binding = VIEW_REFRACTION) uniform sampler2D refraction_view[3];
#define REFRACTED_COLOR refraction_view[0]       // premultiplied, with mip levels
#define REFRACTED_OPAQUE_Z refraction_view[1]
#define REFRACTED_GLASS_Z refraction_view[2]     // of the next layer; 0 or less where there is none

// The place in the picture, from 0 to 1, and the z.
vec3 in_picture(vec4 clip) {
    vec3 place = clip.xyz / clip.w;
    return vec3(0.5 * place.xy + 0.5, place.z);
}

struct Landing {
    bool hits;
    bool leaves_picture;
    vec2 uv;
    float distance; // along the ray, if it hits
};

float refracted_z(vec2 uv, bool with_glass) {
    float z = textureLod(REFRACTED_OPAQUE_Z, uv, 0.0).r;
    return with_glass ? max(z, textureLod(REFRACTED_GLASS_Z, uv, 0.0).r) : z;
}

// Screen-space ray marching (McGuire and Mara 2014): a ray is a straight line in the picture too, and
// so is its z. It steps until it is behind a surface, and then bisects.
// Whatever is nearer than `nearest_z` stands beside the glass, and is passed over.
Landing march(vec3 origin, vec3 direction, float reach, float nearest_z, bool with_glass, int steps, bool is_needed) {
    const int BISECTIONS = 7;
    float depth = dot(origin, view.forward), pace = dot(direction, view.forward);
    // A ray that turns back must stop before the eye.
    if (!ORTHOGRAPHIC && pace < 0.0) reach = min(reach, -0.9 * depth / pace);
    vec4 clip_from = view.clip_from_offset * vec4(origin, 1.0);
    vec4 clip_to = clip_from + reach * (view.clip_from_offset * vec4(direction, 0.0));
    vec3 from = in_picture(clip_from), way = in_picture(clip_to) - from;

    vec2 room = mix(from.xy, 1.0 - from.xy, step(0.0, way.xy)) / max(abs(way.xy), 1e-9);
    float last = saturate(min(room.x, room.y)), after;
    bool hits = false, is_behind = false;
    // One loop steps and bisects, so that neighbouring rays that are at different stages still run together.
    float before, surface_z;
    int step_number = 0, bisections_left = 0;
    [[dont_unroll]] while (is_needed && !hits && (step_number < steps || bisections_left > 0)) {
        bool bisects = bisections_left > 0;
        float at = bisects ? 0.5 * (before + after) : last * ++step_number / steps;
        vec3 place = from + at * way;
        float z = refracted_z(place.xy, with_glass);
        bool is_behind_here = z > max(place.z, 0.0) && z < nearest_z;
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
        // If it was well behind the surface already, it has only passed that thing's outline.
        float depth_before = linear_depth(from.z + before * way.z);
        hits = bisects && bisections_left == 0
            && depth_before - linear_depth(surface_z) < 0.01 * abs(depth_before) + 12.0 * pixel_size(depth_before);
    }
    if (!hits) after = last;
    float share = after * clip_from.w / mix(clip_to.w, clip_from.w, after);
    return Landing(hits, last < 1.0 && !hits, from.xy + after * way.xy, share * reach);
}

// In pixels: how far a lobe of this `alpha` has spread when it lands. It grows with the gap behind the glass.
float blur_radius(vec2 uv, float glass_z, float alpha) {
    float depth = linear_depth(glass_z), radius = 0.0;
    // The mean of a few gaps, each within the radius so far, softens the outline of a near thing too.
    vec2 arm = vec2(0.7, 0.0);
    [[dont_unroll]] for (int i = 0; i < 8 && alpha >= 1e-4; i++) {
        float z = refracted_z(uv + radius * arm * view.inverse_size, true);
        float gap = z > 0.0 ? max(linear_depth(z) - depth, 0.0) : (ORTHOGRAPHIC ? 1.0 : 100.0) * view.weight_distance;
        // GGX's lobe falls to half at 1.3 alpha.
        radius = mix(radius, 1.3 * alpha * gap / pixel_size(depth + gap), 1.0 / (i + 1));
        arm = mat2(-0.737, 0.675, -0.675, -0.737) * arm;
    }
    return radius;
}

// `radius` is the blur's, in pixels.
vec4 refracted_color(vec2 uv, float radius) {
    // A ring of taps hides the square texels of a mip level. The middle one counts twice.
    int taps = radius < 0.25 ? 1 : 7;
    float level = log2(max(radius, 1.0));
    vec2 arm = 0.9 * vec2(radius, 0.0), inverse_size = view.inverse_size;
    vec4 sum = vec4(0.0);
    [[dont_unroll]] for (int i = 0; i < taps; i++) {
        sum += (i == 0 ? 2.0 : 1.0) * textureLod(REFRACTED_COLOR, i == 0 ? uv : uv + arm * inverse_size, level);
        arm = mat2(0.5, 0.8660254, -0.8660254, 0.5) * arm;
    }
    return sum / (taps + 1);
}
