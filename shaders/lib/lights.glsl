// What reaches a point from a light, for surfaces and for fog alike.

bool is_local(int light) {
    return LOCAL_LIGHTS && view.lights[light].is_local != 0;
}

// The range and the cone of a point or spot light, as in KHR_lights_punctual: the factor by which
// it differs from the inverse-square law.
float range_and_cone(int light, vec3 toward, float distance_squared) {
    float reach = distance_squared * view.lights[light].inverse_range_squared;
    // The chord from the axis stays precise in a narrow beam, where a cosine would round to 1.
    vec3 chord = toward - light_backward(light);
    float cone = saturate(view.lights[light].cone_offset - dot(chord, chord) * view.lights[light].cone_scale);
    float window = saturate(1.0 - reach * reach);
    if (!CLASSIC_LIGHTS) return window * cone * cone;

    float divisor = dot(view.lights[light].attenuation, vec3(1.0, sqrt(distance_squared), distance_squared));
    if (divisor > 0.0) window = reach <= 1.0 ? min(distance_squared / divisor, 1e30) : 0.0;
    return cone > 0.0 ? window * pow(cone, view.lights[light].falloff) : 0.0;
}

// The share of the light's colour that arrives, and the unit vector toward the light.
float attenuation(int light, vec3 point, out vec3 toward) {
    toward = light_backward(light);
    if (!is_local(light)) return 1.0;
    vec3 to_light = view.lights[light].position - point;
    float distance_squared = max(dot(to_light, to_light), 1e-26);
    toward = to_light * inversesqrt(distance_squared);
    return range_and_cone(light, toward, distance_squared) / distance_squared;
}

// Narrows `span` to where the ray is inside a spot light's cone. `to_origin` starts at the light.
vec2 span_in_cone(Ray ray, int light, vec3 to_origin, vec2 span) {
    vec3 axis = -light_backward(light);
    float half_chord_squared = 0.25 * view.lights[light].cone_offset / view.lights[light].cone_scale;
    float sin2 = 4.0 * half_chord_squared * (1.0 - half_chord_squared), cos2 = 1.0 - sin2;
    float along = dot(ray.direction, axis), start = dot(to_origin, axis);
    vec3 drift = ray.direction - along * axis, aside = to_origin - start * axis;

    // The double cone's surface is where a s^2 + 2 b s + c is 0. Working with the parts across the axis, and
    // expanding the discriminant, keeps a narrow cone from being lost to cancellation.
    float a = sin2 * along * along - cos2 * dot(drift, drift);
    float b = sin2 * along * start - cos2 * dot(drift, aside);
    vec3 closing = along * aside - start * drift, skew = cross(aside, drift);
    float discriminant = cos2 * (sin2 * dot(closing, closing) - cos2 * dot(skew, skew));
    if (abs(a) < 1e-7 * sin2) a = 1e-7 * sin2;
    float root = sqrt(max(discriminant, 0.0)) / abs(a);
    vec2 crossings = -b / a + vec2(-root, root);

    // A ray steeper than the cone's side ends up inside one of the two cones; any other passes through.
    vec2 inside = a < 0.0 ? crossings : along > 0.0 ? vec2(crossings.y, span.y) : vec2(span.x, crossings.x);
    return vec2(max(span.x, inside.x), min(span.y, inside.y));
}
