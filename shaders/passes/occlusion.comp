#version 450
// One round of a small path tracer. It finds no colour, only the share of the environment's light that
// reaches each pixel's surface. A ratio of two sums over the same rays has no noise where nothing
// is in the way (Heitz, Hill and McGuire 2018), and the shading stays as sharp as it was.

#extension GL_EXT_control_flow_attributes : require

#include "lib/tracing.glsl"
#include "lib/blockers.glsl"
#include "lib/environment.glsl"
#include "lib/brdf.glsl"

layout(local_size_x = TRACE_GROUP * TRACE_GROUP) in;

// A path starts toward a bright part of the map, by Lambert's lobe, or by GGX's.
const int BY_LIGHT = 0, BY_COSINE = 1, BY_GGX = 2, WAYS = 3;
const int MOST_BOUNCES = 2;

// Roberts's R2 sequence: any run of it covers the square evenly.
vec2 even_point(uint index) {
    return vec2(uvec2(index * 3242174889u, index * 2447445413u) + 0x80000000u >> 8) / 16777216.0;
}

vec3 toward_light(uint index) {
    index %= TABLE_SIDE * TABLE_SIDE;
    vec3 direction = texelFetch(environment, ivec2(ATLAS_LIGHTS_X + index % TABLE_SIDE, index / TABLE_SIDE), 0).xyz;
    vec2 turn = view.environment_turn;
    return from_upright(normalize(vec3(turn.x * direction.x + turn.y * direction.z, direction.y, turn.x * direction.z - turn.y * direction.x)));
}

// At `sine2`, the squared sine of its angle from `axis`, and so much of a `turn` about it.
vec3 around(vec3 axis, float sine2, float turn) {
    vec3 tangent = perpendicular(axis);
    vec2 aside = sqrt(sine2) * vec2(cos(2.0 * PI * turn), sin(2.0 * PI * turn));
    return aside.x * tangent + aside.y * cross(axis, tangent) + sqrt(1.0 - sine2) * axis;
}

// The light from `direction`; and in w, the density with which `toward_light` picks it.
vec4 light_from(vec3 direction) {
    vec3 light = in_atlas(in_sharp_level(panorama_uv(direction))).rgb;
    return vec4(light * view.environment_light, luminance(light) * view.inverse_environment_power);
}

// A microfacet's normal, as dense as GGX has them.
vec3 ggx_normal(vec3 normal, float alpha2, vec2 point) {
    return around(normal, alpha2 * point.y / (1.0 + (alpha2 - 1.0) * point.y), point.x);
}

// The light that comes back along a ray, which would see `light` if nothing were in its way. A surface that
// it meets is taken to be plain metal or else matt. There is one call of `trace`, which takes many registers.
vec3 follow(vec3 origin, vec3 direction, vec3 light, int most_bounces, float clearance, uint index, out bool is_direct) {
    vec3 weight = vec3(1.0);
    [[dont_unroll]] for (int bounce = 0;; bounce++) {
        Blocked blocked = trace(origin, direction);
        is_direct = bounce == 0;
        if (!blocked.hits) return weight * blocked.through * light;
        if (bounce == most_bounces || !may_trace_on()) break;

        origin += blocked.distance * direction + clearance * blocked.normal;
        index = index * 747796405u + 2891336453u;
        vec2 point = even_point(index >> 16);
        // A rough metal would find a sun too seldom, and then sparkle.
        bool mirrors = blocked.metal_roughness >= 0.0 && blocked.metal_roughness < 0.4;
        direction = mirrors ? reflect(direction, ggx_normal(blocked.normal, pow(blocked.metal_roughness + 0.01, 4.0), point))
                  : index >> 31 == 0 ? toward_light(index >> 16) : around(blocked.normal, point.x, point.y);

        vec4 next = light_from(direction);
        float lambert = dot(blocked.normal, direction) / PI;
        if (lambert <= 0.0) break;
        // Caustics are too rare for so few rays, so a mirror's sun is dimmed.
        weight *= blocked.albedo * (mirrors ? 1.0 / max(next.w, 1.0) : lambert / (0.5 * (lambert + next.w)));
        light = next.rgb;
    }
    return vec3(0.0);
}

void main() {
    KEEP_UNIFORMS_UNINLINED;
    // A workgroup's pixels share a place in the pattern, so its rays run side by side.
    uint thread = gl_LocalInvocationIndex;
    ivec2 in_group = ivec2(thread % 4 + thread / 32 * 4, thread / 4 % TRACE_GROUP), group = ivec2(gl_WorkGroupID.xy);
    ivec2 phase = group % PATTERN, pixel = (group / PATTERN * TRACE_GROUP + in_group) * PATTERN + phase;
    if (any(greaterThanEqual(pixel, textureSize(SURFACES, 0)))) return;
    Start start = start_at(pixel);
    if (!start.exists) return;

    vec3 n = start.normal, v = -ray_to(start.offset).direction;
    float alpha2 = pow(max(start.roughness, 0.06), 4.0), NoV = max(dot(n, v), 1e-3);
    float clearance = 0.25 * pixel_size(dot(start.offset, view.forward)) + 1e-5 * length(start.offset);
    vec3 origin = start.offset + clearance * start.face_normal;

    Sums sum = Sums(vec4(0.0), vec4(0.0), vec4(0.0));
    if (this_round.number > 0) sum = sums_at(pixel);
    uint index = (this_round.number * PATTERN + phase.y) * PATTERN + phase.x;
    vec2 point = even_point(index);
    [[dont_unroll]] for (int way = 0; way < WAYS && may_trace_on(); way++) {
        vec3 l = way == BY_LIGHT ? toward_light(index)
               : way == BY_COSINE ? around(n, point.x, point.y)
               : reflect(-v, ggx_normal(n, alpha2, point));
        float NoL = dot(n, l);
        if (NoL <= 0.0) continue;

        // Multiple importance sampling, by the balance heuristic (Veach and Guibas 1995).
        vec4 light = light_from(l);
        vec3 h = unit(l + v);
        float D = D_GGX(saturate(dot(n, h)), alpha2) / PI;
        float density = light.w + NoL / PI + D * saturate(dot(n, h)) / max(4.0 * dot(v, h), 1e-6);
        float diffuse = NoL / density, specular = D * V_SmithGGX(NoV, NoL, alpha2) * NoL / density;

        // A ray that a smooth or bumped normal sends into its own face says nothing.
        if (dot(start.face_normal, l) <= 0.0) continue;
        sum.unblocked += vec4(diffuse * light.rgb, specular * luminance(light.rgb));

        bool is_direct;
        vec3 found = follow(origin, l, light.rgb, start.is_ground ? 0 : MOST_BOUNCES, clearance, index * WAYS + way, is_direct);
        sum.arriving += vec4(diffuse * found, is_direct ? specular * luminance(found) : 0.0);
        sum.reflected += specular * vec4(is_direct ? vec3(0.0) : found, 1.0);
    }
    imageStore(sums[0], pixel, sum.arriving);
    imageStore(sums[1], pixel, sum.unblocked);
    imageStore(sums[2], pixel, sum.reflected);
}
