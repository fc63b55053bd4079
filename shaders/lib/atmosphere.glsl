// Fog as a participating medium: volumes, and single scattering of the lights toward the camera.

#include "quirks/limits_loops.glsl"

#include "lib/slices.glsl"
#include "lib/froxels.glsl"

float shaft_visibility_of(vec4 visibility, int light) {
    return light < SHADOW_COUNT ? visibility[min(light, MAX_SHADOWS - 1)] : 1.0;
}

// Integrates T * extinction * light * phase over `span` for a point or spot light, where T is the transmittance from
// the start of the span. `extra` is the extinction that the volumes add there.
//
// There is no closed form. Much as in equi-angular sampling (Kulla and Fajardo 2012), the substitution s = closest +
// miss_distance * sinh(u) concentrates the samples where the light's 1 / r^2 peaks, so Gauss-Legendre quadrature in u
// needs only a few of them.
float in_scattering(Ray ray, int light, vec2 span, float extra) {
    vec3 to_origin = ray.origin - view.lights[light].position;
    float closest = -dot(to_origin, ray.direction);
    float miss_distance = max(length(to_origin + closest * ray.direction), 1e-4 * abs(closest) + 1e-16);

    float start = span.x;
    float min_extinction = extra + min(extinction(ray, span.x), extinction(ray, span.y));
    span.y = min(span.y, start + 10.0 / max(min_extinction, 1e-24));
    float range_squared = 1.0 / max(view.lights[light].inverse_range_squared, 1e-30);
    float half_chord = sqrt(max(range_squared - miss_distance * miss_distance, 0.0));
    span = vec2(max(span.x, closest - half_chord), min(span.y, closest + half_chord));
    if (view.lights[light].cone_scale > 0.0) span = span_in_cone(ray, light, to_origin, span);
    if (span.y <= span.x) return 0.0;

    vec2 slope = (span - closest) / miss_distance;
    vec2 u = sign(slope) * log(abs(slope) + sqrt(slope * slope + 1.0));
    int points = 16;
    if (must_limit_loops()) {
        vec2 beam = view.lights[light].cone_scale > 0.0 ? span_in_cone(ray, light, to_origin, vec2(0.0, ray.distance)) : vec2(0.0, 1e30);
        points = limited_sample_count(points, u.y - u.x, min_extinction * (span.y - span.x), (span.y - span.x) / max(beam.y - beam.x, 1e-30));
    }
    float step = (u.y - u.x) / points;
    float sum = 0.0;
    for (int i = 0; i < points; i++) {
        // Each pair of points is a two-point Gauss rule.
        float growth = exp(u.x + step * (i + (i % 2 == 0 ? 0.42265 : 0.57735)));
        float past = 0.5 * miss_distance * (growth - 1.0 / growth);
        float r = 0.5 * miss_distance * (growth + 1.0 / growth);
        float s = max(closest + past, start);
        vec3 to_light = -(to_origin + s * ray.direction) / r;
        float T = exp(-optical_depth(ray, start, s) - extra * (s - start));
        sum += T * (extinction(ray, s) + extra) * range_and_cone(light, to_light, r * r) * phase_HG(-past / r, view.anisotropy) / r;
    }
    return sum * step;
}

vec3 local_in_scattering(Ray ray, vec2 span, float extra, vec4 visibility) {
    vec3 sum = vec3(0.0);
    if (SCATTER && LOCAL_LIGHTS && !MARCHES_ALL_LIGHTS) {
        for (int i = 0; i < LIGHT_COUNT; i++) {
            if (!is_local(i) || is_marched(i)) continue;
            sum += light_color(i) * (in_scattering(ray, i, span, extra) * shaft_visibility_of(visibility, i));
        }
    }
    return view.scatter * sum;
}

// Splits the ray into segments at the volumes' boundaries. The mix of media is constant within a segment, so each
// segment has a closed form.
Fog integrate_volumes(Ray ray, vec4 visibility) {
    const int SLOTS = VOLUME_COUNT + 1; // an array cannot be empty
    vec2 spans[SLOTS];
    for (int i = 0; i < VOLUME_COUNT; i++) spans[i] = span_in_volume(ray, i);

    Fog fog = NO_FOG;
    float near = 0.0;
    for (int segment = 0; segment <= 6 * VOLUME_COUNT && near < ray.distance; segment++) {
        float far = ray.distance;
        vec3 density = vec3(0.0), tint = vec3(0.0);
        for (int i = 0; i < VOLUME_COUNT; i++) {
            bool inside = spans[i].x <= near && near < spans[i].y;
            float boundary = inside ? spans[i].y : spans[i].x;
            // Height fog's fraction of the mix varies along the ray, so a volume is split into several segments.
            float step_end = near + 0.26 * (spans[i].y - spans[i].x);
            if (FOG_MODE == FOG_HEIGHT && inside && step_end > near && !must_limit_loops()) boundary = min(boundary, step_end);
            if (boundary > near) far = min(far, boundary);
            if (inside) {
                density += view.volumes[i].density * extinction_of(i);
                tint += view.volumes[i].density * extinction_of(i) * view.volumes[i].color;
            }
        }
        vec3 world = optical_depth(ray, near, far) * extinction_of(WORLD);
        vec3 depth = world + density * (far - near);
        vec3 inverse = 1.0 / max(depth, 1e-30);
        vec3 color = (world * inverse) * fog_color() + ((far - near) * tint) * inverse;
        vec3 segment_T = exp(-depth);
        fog.L += fog.T * ((1.0 - segment_T) * color + local_in_scattering(ray, vec2(near, far), density.r, visibility));
        fog.T *= segment_T;
        near = far;
    }
    return fog;
}

// Fog without noise, soft edges or density maps is evaluated per pixel in closed form, so its edges stay sharp.
Fog analytic_fog(Ray ray, vec3 offset) {
    vec4 visibility = SCATTER && !MARCHED && SHADOW_COUNT > 0 ? froxels_along(ray) : vec4(1.0);
    Fog fog;
    if (VOLUME_COUNT > 0) {
        fog = integrate_volumes(ray, visibility);
    } else {
        fog = plain_fog(transmittance(ray, offset));
        fog.L += local_in_scattering(ray, vec2(0.0, ray.distance), 0.0, visibility);
    }
    if (SCATTER) {
        // A directional light is constant along the ray, and T * extinction integrates to 1 - T.
        for (int i = 0; i < LIGHT_COUNT; i++) {
            if (is_local(i) || is_marched(i)) continue;
            float phase = phase_HG(dot(ray.direction, light_backward(i)), view.anisotropy) * shaft_visibility_of(visibility, i);
            fog.L += light_color(i) * (view.scatter * phase * (1.0 - fog.T));
        }
    }
    if (MARCHED) {
        // Rescale the froxels' in-scattering from their opacity, 1 - T, to the opacity of this pixel's ray.
        vec4 marched = froxels_along(ray);
        fog.L += marched.rgb * ((1.0 - grey(fog.T)) / max(marched.a, 1e-5));
    }
    return fog;
}

// Returns the fog between the camera and the camera-relative position `offset`, where `ray` ends.
Fog fog_along(Ray ray, vec3 offset) {
    if (UNFOGGED) return NO_FOG;
    Fog fog;
    if (SHAPED) {
        vec4 marched = froxels_along(ray);
        fog = Fog(COLORED_FOG ? colored_transmittance(ray, marched.a) : marched.aaa, marched.rgb);
    } else {
        fog = analytic_fog(ray, offset);
    }
    if (VOLUME_COUNT > 0 && (FOG_MODE == FOG_LINEAR || FOG_MODE == FOG_EXP2)) {
        // Linear and exp2 fog have no extinction to mix with a volume's, so they are composited in front of it.
        Fog before = plain_fog(transmittance(ray, offset));
        fog = Fog(before.T * fog.T, before.T * fog.L + before.L);
    }
    return fog;
}
