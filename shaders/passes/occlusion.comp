#version 450
// One round of rays that estimate the fraction of the environment's light that reaches each pixel's surface. This ratio
// estimator (Heitz, Hill and McGuire 2018) divides two sums over the same rays, so it has no noise where nothing is
// occluded, and the shading keeps its detail.

#include "tracing/common.glsl"
#include "tracing/sky_light.glsl"
#include "tracing/sums.glsl"

// The number of further batches of rounds that each pixel needs.
layout(set = SET_PASS, binding = PASS_FILTERED, rgba32ui) uniform restrict readonly uimage2D survey;

// The sampling strategies for a path's first direction: the environment's luminance, the cosine lobe, and a narrow lobe.
// That is GGX's or, on the ground, the cone around all occluders.
const int SAMPLE_LIGHT = 0, SAMPLE_COSINE = 1, SAMPLE_NARROW = 2, STRATEGIES = 3;
const int MAX_BOUNCES = 2;

void main() {
    KEEP_UNIFORMS_UNINLINED;
    // All pixels of a workgroup have the same place in the pattern's blocks of 4 x 4, so their rays are coherent.
    ivec2 group = ivec2(gl_WorkGroupID.xy), phase = group % 4, pixel = (group / 4 * TRACE_GROUP + place_in_group()) * 4 + phase;
    uint batch = pushed.index / pushed.count;
    if (!is_in_rectangle(pixel) || (batch > 0 && imageLoad(survey, pixel).x < batch)) return;
    SurfacePoint surface = surface_point_at(pixel, true);
    if (!surface.exists) return;

    vec3 n = surface.normal, v = -ray_to(surface.offset).direction;
    float alpha = pow(max(surface.roughness, 0.06), 2.0), alpha2 = alpha * alpha, NoV = max(dot(n, v), 1e-3);
    float pixel_width = abs(pixel_size(dot(surface.offset, view.forward)));
    float ray_offset = 0.25 * pixel_width + 1e-5 * length(surface.offset);
    vec3 origin = surface.offset + ray_offset * surface.face_normal;

    vec4 sphere = bounding_sphere();
    vec3 to_occluders = unit(sphere.xyz - origin);
    float cone_sine = sphere.w / max(distance(sphere.xyz, origin), 1e-30);
    bool is_under_occluders = cone_sine >= 1.0;
    float cone_cosine = is_under_occluders ? 0.0 : min(sqrt(1.0 - cone_sine * cone_sine), 0.9999);
    if (is_under_occluders) to_occluders = n;

    Sums sum = NO_SUMS;
    // Pixels take the rounds in different orders, so that the first rounds of a window already cover all directions.
    uint place = index_in_pattern(pixel), rounds = pushed.shares * pushed.count;
    uint index = place * rounds + (pushed.share * pushed.count + pushed.index % pushed.count + hash(place & 15)) % rounds;
    float per_light = 1.0 / max(PI * luminance(irradiance(n)), 1e-30);
    // The prefiltered environment assumes a round lobe, but a real one stretches at grazing angles. With that estimate
    // as the denominator, the specular ratio corrects this too. A narrow lobe varies too fast for the ratio to follow.
    float prefiltered = luminance(reflected_radiance(n, v, surface.roughness)), corrects_lobe = smoothstep(0.12, 0.25, surface.roughness);
    float per_fresnel = 1.0 / mix(surface.is_metal ? 0.6 : DIELECTRIC_F0, 1.0, schlick_weight(NoV));
    // Noise shows most on the ground, and its rays are cheap because they do not bounce. So a high quality gives it more.
    uint repeats = surface.is_ground ? min(pushed.shares, 4) : 1;
    [[dont_unroll]] for (uint ray = 0; ray < repeats * STRATEGIES && within_budget(); ray++) {
        uint strategy = ray % STRATEGIES, seed = STRATEGIES * batch + strategy;
        vec2 point = stratified_point(repeats * index + ray / STRATEGIES, seed);
        vec3 l = strategy == SAMPLE_LIGHT ? sample_environment(point)
               : strategy == SAMPLE_COSINE ? sample_cosine(n, point)
               : surface.is_ground ? direction_around(to_occluders, mix(1.0, cone_cosine, point.x), point.y)
               : reflect(-v, sample_visible_normal(n, v, alpha, point));
        float NoL = dot(n, l);
        // Skip a direction that the shading normal allows but that lies below the geometric surface.
        if (NoL <= 0.0 || dot(surface.face_normal, l) <= 0.0) continue;

        // Multiple importance sampling, by the balance heuristic (Veach and Guibas 1995).
        vec4 light = environment_and_pdf(l);
        float D = D_GGX(saturate(dot(n, unit(l + v))), alpha2) / PI;
        float narrow_pdf = surface.is_ground ? step(cone_cosine - 1e-6, dot(l, to_occluders)) / (2.0 * PI * (1.0 - cone_cosine))
                                             : 0.5 * D / (NoV + sqrt(alpha2 + (1.0 - alpha2) * NoV * NoV));
        float pdf = light.w + NoL / PI + narrow_pdf;
        float diffuse = NoL / pdf, specular = surface.is_ground ? 0.0 : D * V_SmithGGX(NoV, NoL, alpha2) * NoL / pdf;
        specular *= mix(surface.is_metal ? 0.6 : DIELECTRIC_F0, 1.0, schlick_weight(dot(v, unit(l + v)))) * per_fresnel;
        sum.unblocked += vec4(diffuse * light.rgb, specular * mix(luminance(light.rgb), prefiltered, corrects_lobe));

        SkyLight found = trace_sky_light(origin, l, light.rgb, surface.is_ground ? 0 : MAX_BOUNCES, ray_offset, index + (seed << 24));
        sum.arriving += vec4(diffuse * found.radiance, found.is_direct ? specular * luminance(found.radiance) : 0.0);
        sum.reflected += specular * vec4(found.is_direct ? vec3(0.0) : found.radiance, 1.0);

        // A shadow's penumbra is as wide as its occluder is far, times the light's angular size, which the pdf tells.
        float lost = diffuse * max(luminance(light.rgb) - (found.is_direct ? luminance(found.radiance) : 0.0), 0.0) * per_light;
        float narrowness = lost * sqrt(light.w + 1.0 / PI);
        if (surface.roughness > MAX_MIRROR_ROUGHNESS && !found.is_direct) narrowness += 0.25 * specular / (2.0 * alpha + 0.5);
        sum.sharpness += narrowness * pixel_width / (sqrt(max(dot(surface.face_normal, v), 0.1)) * max(found.distance, pixel_width));
    }
    float share = 1.0 / (pushed.index + 1.0);
    store_sums(pixel, weighted_sum(share / repeats, sum, 1.0 - share, pushed.index > 0 ? sums_at(pixel) : NO_SUMS));
}
