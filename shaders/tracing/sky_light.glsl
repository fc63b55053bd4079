// A small path tracer for the environment's light. It knows surfaces only by their thumbnails, as Lambertian or as metal.

#include "tracing/occluders.glsl"

struct SkyLight {
    vec3 radiance;
    bool is_direct; // the light came without a bounce
    float distance; // to the first surface in the way; 1e30 if there is none
};

// Returns the light that arrives along a ray, which is `light` if nothing is in the way. `trace_occluders` is called
// only once, because it needs many registers.
SkyLight trace_sky_light(vec3 origin, vec3 direction, vec3 light, int max_bounces, float ray_offset, uint seed) {
    SkyLight result = SkyLight(vec3(0.0), true, 1e30);
    vec3 throughput = vec3(1.0);
    [[dont_unroll]] for (int bounce = 0;; bounce++) {
        Occluder hit = trace_occluders(origin, direction, 1e30, TRACE_BLOCKS_SKY, bounce < max_bounces, max_bounces == 0);
        if (bounce == 0) result.distance = hit.distance;
        if (!hit.hits) result.radiance = throughput * hit.transmittance * light;
        if (!hit.hits || bounce == max_bounces || !within_budget()) break;

        Instance instance = instance_at(hit.instance);
        Optics optics = optics_at(instance, hit.triangle);
        vec3 albedo = min(optics.color.rgb * tint_of(hit.instance).rgb, 1.0);
        vec3 normal = face_normal_of(hit.instance, hit.triangle.normal);
        normal = faceforward(normal, direction, normal);
        throughput *= hit.transmittance;
        origin += hit.distance * direction + ray_offset * normal;

        seed = hash(seed);
        vec2 point = unpackUnorm2x16(seed) * 0.9999;
        // Rough metals count as diffuse, since the rare GGX sample that hit the sun would leave a bright speck.
        bool is_mirror = optics.metallic > 0.5 && optics.roughness < 0.4;
        direction = is_mirror ? reflect(direction, sample_visible_normal(normal, -direction, optics.roughness * optics.roughness, point))
                  : (seed & 1) == 0 ? sample_environment(point) : sample_cosine(normal, point);

        vec4 next = environment_and_pdf(direction);
        float lambert = dot(normal, direction) / PI;
        result.is_direct = false;
        if (lambert <= 0.0) break;
        // There are too few rays to resolve caustics, so bright lights seen in a mirror are clamped.
        throughput *= albedo * (is_mirror ? 1.0 / max(next.w, 1.0) : lambert / (0.5 * (lambert + next.w)));
        light = next.rgb;
    }
    return result;
}
