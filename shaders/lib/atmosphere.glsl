// Fog as a medium: volumes, and light that the fog scatters toward the eye.

#include "quirks/limits_loops.glsl"

#include "lib/grids.glsl"
#include "lib/slices.glsl"
#define froxels grids[0]

// What march.comp has found up to the ray's end.
vec4 marched_fog(Ray ray) {
    float w = 1.0;
#ifdef IS_AT_FAR
    if (!IS_AT_FAR)
#endif
    w = (slice_at_end_of(ray) + 0.5) / view.froxel_slices;
    // A cubic B-spline across the columns, from four linear reads (Sigg and Hadwiger 2005), leaves no blocks.
    vec2 columns = vec2(textureSize(froxels, 0).xy), place = gl_FragCoord.xy * view.inverse_size * columns - 0.5;
    vec2 first = floor(place), t = place - first, rest = 1.0 - t;
    vec2 before = rest * rest * rest / 6.0, after = t * t * t / 6.0;
    vec2 low_weight = before + 2.0 / 3.0 - t * t + 3.0 * after;
    vec2 low = first - before / low_weight, high = first + 1.0 + after / (1.0 - low_weight);
    // A small picture has a column for each pixel, and needs no filter.
    vec4 taps = (view.column_width > 1.0 ? vec4(low, high) : place.xyxy) + 0.5;
    taps /= columns.xyxy;
    return mix(mix(textureLod(froxels, vec3(taps.zw, w), 0.0), textureLod(froxels, vec3(taps.xw, w), 0.0), low_weight.x),
               mix(textureLod(froxels, vec3(taps.zy, w), 0.0), textureLod(froxels, vec3(taps.xy, w), 0.0), low_weight.x),
               low_weight.y);
}

// For each light with shadows: the share of its scattered light, up to the ray's end, that is
// not blocked. Only this smooth ratio is stored coarsely; the light itself is exact for each pixel.
vec4 shaft_visibility(Ray ray) {
    float slices = float(textureSize(froxels, 0).z);
    float slice = froxel_depth(min(ray.distance, view.froxel_reach)) * (slices - 1.0) - 1.0;
    float beyond = saturate((ray.distance - view.froxel_reach) / max(view.far - view.froxel_reach, 1e-20));
    vec3 place = vec3(gl_FragCoord.xy * view.inverse_size, (slice + beyond + 0.5) / slices);
    return textureLod(froxels, place, 0.0);
}

float shaft_visibility_of(vec4 visibility, int light) {
    return light < SHADOW_COUNT ? visibility[min(light, MAX_SHADOWS - 1)] : 1.0;
}

// The integral of T * density * light * phase over `span`, for a point or spot light, with T
// counted from the span's start. `extra` is the density of the volumes there.
//
// There is no closed form. Much as in equi-angular sampling (Kulla and Fajardo 2012), with
// s = closest + miss * sinh(u), samples crowd where the light's 1 / r^2 peaks and thin out with
// distance, and a few Gauss points in u are enough.
float in_scattering(Ray ray, int light, vec2 span, float extra) {
    vec3 to_origin = ray.origin - view.lights[light].position;
    float closest = -dot(to_origin, ray.direction);
    float miss = max(length(to_origin + closest * ray.direction), 1e-4 * abs(closest) + 1e-16);

    float start = span.x;
    float thinnest = extra + min(extinction(ray, span.x), extinction(ray, span.y));
    span.y = min(span.y, start + 10.0 / max(thinnest, 1e-24));
    float range_squared = 1.0 / max(view.lights[light].inverse_range_squared, 1e-30);
    float half_chord = sqrt(max(range_squared - miss * miss, 0.0));
    span = vec2(max(span.x, closest - half_chord), min(span.y, closest + half_chord));
    if (view.lights[light].cone_scale > 0.0) span = span_in_cone(ray, light, to_origin, span);
    if (span.y <= span.x) return 0.0;

    vec2 slope = (span - closest) / miss;
    vec2 u = sign(slope) * log(abs(slope) + sqrt(slope * slope + 1.0));
    int points = 16;
    if (must_ration_loops()) {
        vec2 beam = view.lights[light].cone_scale > 0.0 ? span_in_cone(ray, light, to_origin, vec2(0.0, ray.distance)) : vec2(0.0, 1e30);
        points = rationed_points(points, u.y - u.x, thinnest * (span.y - span.x), (span.y - span.x) / max(beam.y - beam.x, 1e-30));
    }
    float step = (u.y - u.x) / points;
    float sum = 0.0;
    for (int i = 0; i < points; i++) {
        // Each pair of points is a two-point Gauss rule.
        float growth = exp(u.x + step * (i + (i % 2 == 0 ? 0.42265 : 0.57735)));
        float past = 0.5 * miss * (growth - 1.0 / growth);
        float r = 0.5 * miss * (growth + 1.0 / growth);
        float s = max(closest + past, start);
        vec3 toward = -(to_origin + s * ray.direction) / r;
        float T = exp(-optical_depth(ray, start, s) - extra * (s - start));
        sum += T * (extinction(ray, s) + extra) * range_and_cone(light, toward, r * r) * phase_HG(-past / r) / r;
    }
    return sum * step;
}

vec3 local_in_scattering(Ray ray, vec2 span, float extra, vec4 visibility) {
    vec3 sum = vec3(0.0);
    if (SCATTER && LOCAL_LIGHTS && !(MARCHED && SELF_SHADOW)) {
        for (int i = 0; i < LIGHT_COUNT; i++) {
            if (!is_local(i) || is_marched(i)) continue;
            sum += light_color(i) * (in_scattering(ray, i, span, extra) * shaft_visibility_of(visibility, i));
        }
    }
    return view.scatter * sum;
}

// Walks the ray from one volume's boundary to the next. The mix of media is the same all through
// a stretch, so each has a closed form.
Fog through_volumes(Ray ray, vec4 visibility) {
    const int SLOTS = VOLUME_COUNT + 1; // an array cannot be empty
    vec2 spans[SLOTS];
    for (int i = 0; i < VOLUME_COUNT; i++) spans[i] = span_in_volume(ray, i);

    Fog fog = Fog(1.0, vec3(0.0));
    float near = 0.0;
    for (int stretch = 0; stretch <= 6 * VOLUME_COUNT && near < ray.distance; stretch++) {
        float far = ray.distance, density = 0.0;
        vec3 tint = vec3(0.0);
        for (int i = 0; i < VOLUME_COUNT; i++) {
            bool inside = spans[i].x <= near && near < spans[i].y;
            float boundary = inside ? spans[i].y : spans[i].x;
            // Height fog's part in the mix changes along the way, so cross a volume in steps.
            float stride = near + 0.26 * (spans[i].y - spans[i].x);
            if (FOG_MODE == FOG_HEIGHT && inside && stride > near && !must_ration_loops()) boundary = min(boundary, stride);
            if (boundary > near) far = min(far, boundary);
            if (inside) {
                density += view.volumes[i].density;
                tint += view.volumes[i].density * view.volumes[i].color;
            }
        }
        float world = optical_depth(ray, near, far);
        float depth = world + density * (far - near);
        float inverse = 1.0 / max(depth, 1e-30);
        vec3 color = (world * inverse) * fog_color() + ((far - near) * tint) * inverse;
        float passed = exp(-depth);
        fog.L += fog.T * ((1.0 - passed) * color + local_in_scattering(ray, vec2(near, far), density, visibility));
        fog.T *= passed;
        near = far;
    }
    return fog;
}

// Fog without a shape has its T and its colours in closed form, and so has sharp edges at any size.
Fog even_fog(Ray ray, vec3 offset) {
    vec4 visibility = SCATTER && !MARCHED ? shaft_visibility(ray) : vec4(1.0);
    Fog fog;
    if (VOLUME_COUNT > 0) {
        fog = through_volumes(ray, visibility);
    } else {
        fog = plain_fog(transmittance(ray, offset));
        fog.L += local_in_scattering(ray, vec2(0.0, ray.distance), 0.0, visibility);
    }
    if (SCATTER) {
        // A directional light is the same all along the ray, and T * density integrates to 1 - T.
        for (int i = 0; i < LIGHT_COUNT; i++) {
            if (is_local(i) || is_marched(i)) continue;
            float glow = phase_HG(dot(ray.direction, light_backward(i))) * shaft_visibility_of(visibility, i);
            fog.L += light_color(i) * (view.scatter * glow * (1.0 - fog.T));
        }
    }
    if (MARCHED) {
        // The columns' light, for the share that this pixel's own ray loses in place of theirs.
        vec4 marched = marched_fog(ray);
        fog.L += marched.rgb * ((1.0 - fog.T) / max(marched.a, 1e-5));
    }
    return fog;
}

// The fog in front of the point `offset`, at the end of `ray`.
Fog fog_along(Ray ray, vec3 offset) {
    if (UNFOGGED) return Fog(1.0, vec3(0.0));
    Fog fog;
    if (SHAPED) {
        vec4 marched = marched_fog(ray);
        fog = Fog(marched.a, marched.rgb);
    } else {
        fog = even_fog(ray, offset);
    }
    if (VOLUME_COUNT > 0 && (FOG_MODE == FOG_LINEAR || FOG_MODE == FOG_EXP2)) {
        // These two have no density to mix with a volume's, so they lie in front of it.
        Fog before = plain_fog(transmittance(ray, offset));
        fog = Fog(before.T * fog.T, before.T * fog.L + before.L);
    }
    return fog;
}
