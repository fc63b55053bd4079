#version 450
// Puts each hit of a path into its group's queue, and finds how much light reaches it. That does not depend on its
// material. The shadow maps and the picture's occlusion serve where they know the point, and rays are traced elsewhere.

#include "tracing/common.glsl"
#include "tracing/hits.glsl"
#include "tracing/sky_light.glsl"
#include "lib/lights.glsl"
#include "lib/fog.glsl"
#include "lib/visibility.glsl"
#include "lib/occlusion.glsl"
#include "lib/ground_shadow.glsl"

Visibility visibility_at(vec3 point, vec3 normal, vec3 to_eye, float ray_offset, ivec2 pixel) {
    Visibility visibility = visibility_on_surface(point, normal, to_eye, 0.0, vec2(pixel));
    // A map is fitted to what the camera sees.
    [[dont_unroll]] for (int light = 0; light < SHADOW_COUNT; light++) {
        ShadowCoord coord = shadow_coord_at(light, point);
        vec3 to_light;
        float reach = is_local(light) ? distance(view.lights[light].position, point) : 1e30;
        if (attenuation(light, point, to_light) == 0.0 || (coord.inside && coord.at.z > 0.0) || dot(normal, to_light) <= 0.0) continue;
        uint mask = IS_TINTED(light) ? TRACE_BLOCKS_SKY : TRACE_CASTS_SHADOWS;
        Occluder found = trace_occluders(point + ray_offset * normal, to_light, reach, mask, false, true);
        vec3 visible = found.hits ? vec3(0.0) : found.transmittance;
        for (int i = 0; i < MAX_SHADOWS; i++) visibility[i] = i == light ? visible : visibility[i];
    }
    return visibility;
}

// Returns the fraction of the environment's diffuse light that reaches a point.
vec3 sky_visibility_at(vec3 point, vec3 normal, bool is_ground, float weight, float ray_offset, ivec2 pixel) {
    vec2 place = screen_position(point);
    bool faces_camera = dot(normal, ray_to(point).direction) < -0.1 && (ORTHOGRAPHIC || dot(point, view.forward) > 0.0);
    if (faces_camera && place == clamp(place, 0.0, 1.0)) {
        Occlusion known = occlusion_near(ivec2(place / view.inverse_size), point, normal, is_ground, false, Occlusion(vec3(-1.0), 0.0, vec3(0.0)));
        if (known.diffuse.r >= 0.0) return known.diffuse;
    }

    // The same ratio estimator as in occlusion.comp. A faint reflection gets few rays.
    uint pairs = weight > 0.25 ? 8 : weight > 0.08 ? 2 : 1;
    uint first = (index_in_blue_noise(pixel, view.subframe) * pushed.count + pushed.index) * pairs;
    vec3 arriving = vec3(0.0), unblocked = vec3(0.0);
    [[dont_unroll]] for (uint ray = 0; ray < 2 * pairs && within_budget(); ray++) {
        uint index = first + ray / 2, seed = 2 * view.subframe + ray % 2;
        vec2 random = stratified_point(index, seed);
        vec3 l = ray % 2 == 0 ? sample_environment(random) : sample_cosine(normal, random);
        float NoL = dot(normal, l);
        if (NoL <= 0.0) continue;
        vec4 light = environment_and_pdf(l);
        float mis = NoL / (light.w + NoL / PI);
        unblocked += mis * light.rgb;
        arriving += mis * trace_sky_light(point + ray_offset * normal, l, light.rgb, is_ground ? 0 : 1, ray_offset, index + (seed << 20)).radiance;
    }
    return mix(vec3(1.0), min(arriving / unblocked, 2.0), greaterThan(unblocked, vec3(1e-30)));
}

void main() {
    KEEP_UNIFORMS_UNINLINED;
    ivec2 pixel = pixel_of_path();
    uint hit_count = hits[hit_index(0)].rank;
    [[dont_unroll]] for (uint number = 1; number < hit_count; number++) {
        uint index = hit_index(number), flags = hits[index].flags;
        bool is_ground = (flags & HIT_IS_GROUND) != 0, is_lit = is_ground, takes_occlusion = is_ground;
        if (hits[index].instance != 0) {
            Instance instance = instance_at(hits[index].instance);
            queue[QUEUE_START(groups[instance.primitive]) + hits[index].rank] = index;
            is_lit = has(instance, TRACE_LIT);
            takes_occlusion = is_lit && !has(instance, TRACE_GLASS);
        }
        if (!is_ground && !(is_lit && (SHADOW_COUNT > 0 || OCCLUDED))) continue;

        vec3 point = hits[index].position, normal = unpack_normal(hits[index].normal);
        float ray_offset = 0.5 * abs(pixel_size(hits[index].travelled)) + 1e-5 * length(point);
        Visibility visibility = ALL_VISIBLE;
        if (SHADOW_COUNT > 0) visibility = visibility_at(point, normal, -unpack_normal(hits[index].direction), ray_offset, pixel);
        vec3 sky = vec3(1.0);
        if (OCCLUDED && takes_occlusion) sky = sky_visibility_at(point, normal, is_ground, unpack_halves(hits[index].medium).w, ray_offset, pixel);

        if (is_ground) {
            store_over(index, ground_alpha(point, visibility, sky) * vec4(unpack_halves(hits[index].fog).rgb, 1.0));
            continue;
        }
        if (OCCLUDED) hits[index].first_result.xy = pack_halves(vec4(sky, 0.0));
        for (int i = 0; i < SHADOW_COUNT; i++) hits[index].second_result[i] = packUnorm4x8(vec4(sqrt(visibility[i]), 0.0));
    }
}
