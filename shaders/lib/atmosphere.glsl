// Fog as a medium: volumes, and light that the fog scatters toward the eye.

#if SHADOWS
layout(set = SET_VIEW, binding = VIEW_FROXELS) uniform sampler3D froxels;
#endif

// For each light with shadows: the share of its scattered light, up to the ray's end, that is
// not blocked. Only this smooth ratio is stored coarsely; the light itself is exact for each pixel.
vec4 shaft_visibility(Ray ray) {
#if SHADOWS
    float slices = float(textureSize(froxels, 0).z);
    float slice = froxel_depth(min(ray.distance, view.froxel_reach)) * (slices - 1.0) - 1.0;
    float beyond = saturate((ray.distance - view.froxel_reach) / max(view.far - view.froxel_reach, 1e-20));
    vec3 place = vec3(gl_FragCoord.xy * view.inverse_size, (slice + beyond + 0.5) / slices);
    return textureLod(froxels, place, 0.0);
#else
    return vec4(1.0);
#endif
}

// Narrows `span` to where the ray is inside a spot light's cone. `to_origin` starts at the light.
vec2 span_in_cone(Ray ray, int light, vec3 to_origin, vec2 span) {
    vec3 axis = -light_backward(light);
    float edge = -view.lights[light].cone_offset / view.lights[light].cone_scale;
    float along = dot(ray.direction, axis), start = dot(to_origin, axis);

    // The double cone's surface is where a s^2 + 2 b s + c is 0.
    float a = along * along - edge * edge;
    float b = along * start - edge * edge * dot(ray.direction, to_origin);
    float c = start * start - edge * edge * dot(to_origin, to_origin);
    if (abs(a) < 1e-7) a = 1e-7;
    float root = sqrt(max(b * b - a * c, 0.0)) / abs(a);
    vec2 crossings = -b / a + vec2(-root, root);

    // A ray steeper than the cone's side ends up inside one of the two cones; any other passes through.
    vec2 inside = a < 0.0 ? crossings : along > 0.0 ? vec2(crossings.y, span.y) : vec2(span.x, crossings.x);
    return vec2(max(span.x, inside.x), min(span.y, inside.y));
}

// The integral of T * density * light * phase over `span`, for a point or spot light, with T
// counted from the span's start. `extra` is the density of the volumes there.
//
// There is no closed form. Much as in equi-angular sampling (Kulla and Fajardo 2012), with
// s = closest + miss * sinh(u), samples crowd where the light's 1 / r^2 peaks and thin out with
// distance, and a few Gauss points in u are enough.
float in_scattering(Ray ray, int light, vec2 span, float extra) {
    const int POINTS = 16;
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
    float step = (u.y - u.x) / POINTS;
    float sum = 0.0;
    for (int i = 0; i < POINTS; i++) {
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
    if (SCATTER && LOCAL_LIGHTS) {
        for (int i = 0; i < LIGHT_COUNT; i++) {
            if (is_local(i)) sum += light_color(i) * (in_scattering(ray, i, span, extra) * visibility_of(visibility, i));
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
            if (FOG_MODE == FOG_HEIGHT && inside && stride > near) boundary = min(boundary, stride);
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

// The fog in front of the point `offset`, at the end of `ray`.
Fog fog_along(Ray ray, vec3 offset) {
    vec4 visibility = SCATTER ? shaft_visibility(ray) : vec4(1.0);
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
            if (is_local(i)) continue;
            float glow = phase_HG(dot(ray.direction, light_backward(i))) * visibility_of(visibility, i);
            fog.L += light_color(i) * (view.scatter * glow * (1.0 - fog.T));
        }
    }
    return fog;
}
