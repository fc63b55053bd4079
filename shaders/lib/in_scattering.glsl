// The light that the media of one step of march.comp scatter toward the camera, per unit of opacity.

#include "lib/panorama.glsl"
#include "lib/diffuse_light.glsl"

// The environment convolved with the phase function; with MIXED_MEDIA, with that of each medium, one below the other. The
// first column is repeated at the end, for wrapping.
#define scattered_environment inputs[1]

// Without MIXED_MEDIA, all media scatter alike, and count as one.
const int SCATTERERS = MIXED_MEDIA ? MEDIA : 1;
vec3 from_environment[SLOTS];

void look_up_environment(vec3 direction) {
    vec2 uv = panorama_uv(direction), size = textureSize(scattered_environment, 0);
    uv.x = (0.5 + uv.x * (size.x - 1.0)) / size.x;
    float inset = 0.5 * SCATTERERS / size.y;
    for (int i = 0; i < SCATTERERS; i++) {
        float v = MIXED_MEDIA ? (i + clamp(uv.y, inset, 1.0 - inset)) / SCATTERERS : uv.y;
        // A uniform environment of 1 scatters as much as lights whose intensities sum to 4.
        from_environment[i] = 4.0 * view.environment_light * textureLod(scattered_environment, vec2(uv.x, v), 0.0).rgb;
    }
}

// The fraction of the light that the step stops which this medium scatters.
vec3 scattered_by(int medium, Step step) {
    return MIXED_MEDIA ? depths[medium] * extinction_of(medium) * albedo_of(medium) / clamp(step.optical_depth, 1e-30, 1e20) : vec3(1.0);
}

// Returns how the light that has so far scattered only into the forward peak scatters toward the camera, times 4 pi. In the
// small-angle approximation, the nth Legendre moment of that light is exp(peak * g^(n - 2)) - 1, from n = 2 on. Taking
// those as a geometric series makes the sum another Henyey-Greenstein function.
float phase_after_peak(float cosine, float g, float peak) {
    peak = clamp(peak, 0.01, 30.0);
    float ratio = max((exp(peak * g) - 1.0) / (exp(peak) - 1.0), 0.05);
    return (phase_HG(cosine, g * ratio) - 1.0 - 3.0 * g * ratio * cosine) / (ratio * ratio) + 1.0 + 3.0 * g * cosine;
}

vec3 in_scattering_at(Ray ray, Step step, Visibility visibility) {
    vec3 point = ray.origin + step.middle * ray.direction, sum = vec3(0.0);
    // What has scattered before meets an albedo of at most 1, and the mean g.
    vec3 later_albedo = vec3(0.0);
    float g = 0.0;
    for (int i = 0; i < SCATTERERS; i++) {
        if (ENVIRONMENT) sum += scattered_by(i, step) * from_environment[i];
        if (!MULTIPLE_SCATTERING) continue;
        vec3 fraction = scattered_by(i, step) / max(albedo_of(i), 1.0);
        later_albedo += fraction;
        g += luminance(fraction) * anisotropy_of(i);
    }
    if (MULTIPLE_SCATTERING) {
        g /= max(luminance(later_albedo), 1e-30);
        DiffuseLight diffuse = diffuse_light_at(point);
        sum = diffuse.sky * sum + 4.0 * later_albedo * beyond_the_sky(diffuse, -3.0 * g * ray.direction);
    } else if (ENVIRONMENT && SELF_SHADOW) {
        sum *= sky_shadow(point);
    }

    for (int i = 0; i < LIGHT_COUNT; i++) {
        if (!is_marched(i)) continue;
        vec3 to_light, light = light_color(i) * incident_without_fog(i, point, visibility, to_light);
        // Soften the 1 / r^2 peak to a column's width, or it would flicker as the light moves between columns.
        if (is_local(i)) {
            vec3 light_vector = view.lights[i].position - point;
            light /= 1.0 + 0.16 * footprint(step.middle) * footprint(step.middle) / max(dot(light_vector, light_vector), 1e-26);
        }
        float cosine = dot(ray.direction, to_light);
        vec3 phase = vec3(0.0);
        for (int medium = 0; medium < SCATTERERS; medium++) {
            phase += scattered_by(medium, step) * phase_HG(cosine, MIXED_MEDIA ? anisotropy_of(medium) : view.anisotropy);
        }
        if (SELF_SHADOW) {
            LightPath path = path_to_light(i, point, to_light);
            vec3 direct = exp(-path.depth);
            phase *= direct;
            if (MULTIPLE_SCATTERING) phase += later_albedo * (exp(path.peak - path.depth) - direct) * phase_after_peak(cosine, g, luminance(path.peak));
        }
        sum += light * phase;
    }
    return view.scatter * max(sum, 0.0);
}
