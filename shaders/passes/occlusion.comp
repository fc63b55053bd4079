#version 450
// One round of a small path tracer, which estimates only the fraction of the environment light that reaches each
// pixel's surface. This ratio estimator (Heitz, Hill and McGuire 2018) divides two sums over the same rays, so it has
// no noise where nothing is occluded, and the shading keeps its detail.

#extension GL_EXT_control_flow_attributes : require

#include "lib/tracing.glsl"
#include "lib/occluders.glsl"
#include "lib/environment.glsl"
#include "lib/brdf.glsl"

layout(local_size_x = TRACE_GROUP * TRACE_GROUP) in;

// The sampling strategies for a path's first direction: the environment's luminance, the cosine lobe, and GGX.
const int SAMPLE_LIGHT = 0, SAMPLE_COSINE = 1, SAMPLE_GGX = 2, STRATEGIES = 3;
const int MAX_BOUNCES = 2;

// Roberts's R2 low-discrepancy sequence. Any run of consecutive points covers the unit square evenly.
vec2 r2_sequence(uint index) {
    return vec2(uvec2(index * 3242174889u, index * 2447445413u) + 0x80000000u >> 8) / 16777216.0;
}

vec3 sample_environment(uint index) {
    index %= TABLE_SIDE * TABLE_SIDE;
    vec3 direction = texelFetch(environment, ivec2(ATLAS_LIGHTS_X + index % TABLE_SIDE, index / TABLE_SIDE), 0).xyz;
    vec2 rotation = view.environment_rotation;
    return from_upright(normalize(vec3(rotation.x * direction.x + rotation.y * direction.z, direction.y,
                                       rotation.x * direction.z - rotation.y * direction.x)));
}

// Returns the direction whose angle to `axis` has the squared sine `sine2`, at `azimuth` turns around it.
vec3 direction_around(vec3 axis, float sine2, float azimuth) {
    vec3 tangent = perpendicular(axis);
    vec2 lateral = sqrt(sine2) * vec2(cos(2.0 * PI * azimuth), sin(2.0 * PI * azimuth));
    return lateral.x * tangent + lateral.y * cross(axis, tangent) + sqrt(1.0 - sine2) * axis;
}

// Returns the environment's radiance from `direction`, and in w the pdf of `sample_environment`.
vec4 environment_and_pdf(vec3 direction) {
    vec3 light = sample_atlas(base_level_texel(panorama_uv(direction))).rgb;
    return vec4(light * view.environment_light, luminance(light) * view.inverse_environment_power);
}

// Samples a microfacet normal from the GGX distribution.
vec3 sample_ggx(vec3 normal, float alpha2, vec2 point) {
    return direction_around(normal, alpha2 * point.y / (1.0 + (alpha2 - 1.0) * point.y), point.x);
}

// Returns the radiance arriving along a ray, which is `light` if the ray is unoccluded. Surfaces that it hits are
// treated as smooth metal or as Lambertian. `trace` is called only once, because it needs many registers.
vec3 trace_path(vec3 origin, vec3 direction, vec3 light, int max_bounces, float ray_offset, uint index, out bool is_direct) {
    vec3 throughput = vec3(1.0);
    [[dont_unroll]] for (int bounce = 0;; bounce++) {
        SceneHit hit = trace(origin, direction);
        is_direct = bounce == 0;
        if (!hit.hits) return throughput * hit.transmittance * light;
        if (bounce == max_bounces || !within_budget()) break;

        origin += hit.distance * direction + ray_offset * hit.normal;
        index = index * 747796405u + 2891336453u;
        vec2 point = r2_sequence(index >> 16);
        // Rough metals count as diffuse, since the rare GGX sample that hit the sun would leave a bright speck.
        bool is_mirror = hit.metal_roughness >= 0.0 && hit.metal_roughness < 0.4;
        direction = is_mirror ? reflect(direction, sample_ggx(hit.normal, pow(hit.metal_roughness + 0.01, 4.0), point))
                  : index >> 31 == 0 ? sample_environment(index >> 16) : direction_around(hit.normal, point.x, point.y);

        vec4 next = environment_and_pdf(direction);
        float lambert = dot(hit.normal, direction) / PI;
        if (lambert <= 0.0) break;
        // There are too few rays to resolve caustics, so bright lights seen in a mirror are clamped.
        throughput *= hit.albedo * (is_mirror ? 1.0 / max(next.w, 1.0) : lambert / (0.5 * (lambert + next.w)));
        light = next.rgb;
    }
    return vec3(0.0);
}

void main() {
    KEEP_UNIFORMS_UNINLINED;
    // All pixels of a workgroup have the same position in the pattern, so their rays are coherent.
    uint thread = gl_LocalInvocationIndex;
    ivec2 in_group = ivec2(thread % 4 + thread / 32 * 4, thread / 4 % TRACE_GROUP), group = ivec2(gl_WorkGroupID.xy);
    ivec2 phase = group % PATTERN, pixel = (group / PATTERN * TRACE_GROUP + in_group) * PATTERN + phase;
    if (any(greaterThanEqual(pixel, textureSize(SURFACES, 0)))) return;
    SurfacePoint surface = surface_point_at(pixel);
    if (!surface.exists) return;

    vec3 n = surface.normal, v = -ray_to(surface.offset).direction;
    float alpha2 = pow(max(surface.roughness, 0.06), 4.0), NoV = max(dot(n, v), 1e-3);
    float ray_offset = 0.25 * pixel_size(dot(surface.offset, view.forward)) + 1e-5 * length(surface.offset);
    vec3 origin = surface.offset + ray_offset * surface.face_normal;

    Sums sum = Sums(vec4(0.0), vec4(0.0), vec4(0.0));
    if (this_round.number > 0) sum = sums_at(pixel);
    uint index = (this_round.number * PATTERN + phase.y) * PATTERN + phase.x;
    vec2 point = r2_sequence(index);
    [[dont_unroll]] for (int strategy = 0; strategy < STRATEGIES && within_budget(); strategy++) {
        vec3 l = strategy == SAMPLE_LIGHT ? sample_environment(index)
               : strategy == SAMPLE_COSINE ? direction_around(n, point.x, point.y)
               : reflect(-v, sample_ggx(n, alpha2, point));
        float NoL = dot(n, l);
        if (NoL <= 0.0) continue;

        // Multiple importance sampling, by the balance heuristic (Veach and Guibas 1995).
        vec4 light = environment_and_pdf(l);
        vec3 h = unit(l + v);
        float D = D_GGX(saturate(dot(n, h)), alpha2) / PI;
        float pdf = light.w + NoL / PI + D * saturate(dot(n, h)) / max(4.0 * dot(v, h), 1e-6);
        float diffuse = NoL / pdf, specular = D * V_SmithGGX(NoV, NoL, alpha2) * NoL / pdf;

        // Skip a direction that the shading normal allows but that lies below the geometric surface.
        if (dot(surface.face_normal, l) <= 0.0) continue;
        sum.unblocked += vec4(diffuse * light.rgb, specular * luminance(light.rgb));

        bool is_direct;
        vec3 found = trace_path(origin, l, light.rgb, surface.is_ground ? 0 : MAX_BOUNCES, ray_offset, index * STRATEGIES + strategy, is_direct);
        sum.arriving += vec4(diffuse * found, is_direct ? specular * luminance(found) : 0.0);
        sum.reflected += specular * vec4(is_direct ? vec3(0.0) : found, 1.0);
    }
    imageStore(sums[0], pixel, sum.arriving);
    imageStore(sums[1], pixel, sum.unblocked);
    imageStore(sums[2], pixel, sum.reflected);
}
