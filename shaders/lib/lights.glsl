// Light attenuation and spot cones, shared by surfaces and fog.

bool is_local(int light) {
    return LOCAL_LIGHTS && view.lights[light].is_local != 0;
}

// The range window and spot cone of KHR_lights_punctual, or Direct3D's attenuation and falloff, as a factor on the
// inverse-square law.
float range_and_cone(int light, vec3 to_light, float distance_squared) {
    float range_fraction_squared = distance_squared * view.lights[light].inverse_range_squared;
    // The chord to the spot's axis stays precise in a narrow beam, where the cosine would round to 1.
    vec3 chord = to_light - light_backward(light);
    float cone = saturate(view.lights[light].cone_offset - dot(chord, chord) * view.lights[light].cone_scale);
    float window = saturate(1.0 - range_fraction_squared * range_fraction_squared);
    if (!CLASSIC_LIGHTS) return window * cone * cone;

    float divisor = dot(view.lights[light].attenuation, vec3(1.0, sqrt(distance_squared), distance_squared));
    if (divisor > 0.0) window = range_fraction_squared <= 1.0 ? min(distance_squared / divisor, 1e30) : 0.0;
    return cone > 0.0 ? window * pow(cone, view.lights[light].falloff) : 0.0;
}

// Returns the light's attenuation at `point`, and the unit vector toward the light.
float attenuation(int light, vec3 point, out vec3 to_light) {
    to_light = light_backward(light);
    if (!is_local(light)) return 1.0;
    vec3 light_vector = view.lights[light].position - point;
    float distance_squared = max(dot(light_vector, light_vector), 1e-26);
    to_light = light_vector * inversesqrt(distance_squared);
    return range_and_cone(light, to_light, distance_squared) / distance_squared;
}

// Clips `span` to a spot light's cone. `to_origin` is the ray's origin relative to the light.
vec2 span_in_cone(Ray ray, int light, vec3 to_origin, vec2 span) {
    vec3 axis = -light_backward(light);
    float half_chord_squared = 0.25 * view.lights[light].cone_offset / view.lights[light].cone_scale;
    float sin2 = 4.0 * half_chord_squared * (1.0 - half_chord_squared), cos2 = 1.0 - sin2;
    float along = dot(ray.direction, axis), start = dot(to_origin, axis);
    vec3 direction_across = ray.direction - along * axis, origin_across = to_origin - start * axis;

    // The ray hits the double cone where a s^2 + 2 b s + c = 0. Using the components perpendicular to the axis, and
    // expanding the discriminant, avoids catastrophic cancellation for a narrow cone.
    float a = sin2 * along * along - cos2 * dot(direction_across, direction_across);
    float b = sin2 * along * start - cos2 * dot(direction_across, origin_across);
    vec3 closing = along * origin_across - start * direction_across, skew = cross(origin_across, direction_across);
    float discriminant = cos2 * (sin2 * dot(closing, closing) - cos2 * dot(skew, skew));
    if (abs(a) < 1e-7 * sin2) a = 1e-7 * sin2;
    float root = sqrt(max(discriminant, 0.0)) / abs(a);
    vec2 crossings = -b / a + vec2(-root, root);

    // If a > 0, the ray is closer to the axis's direction than the cone's side is, and has one end inside the cone.
    vec2 inside = a < 0.0 ? crossings : along > 0.0 ? vec2(crossings.y, span.y) : vec2(span.x, crossings.x);
    return vec2(max(span.x, inside.x), min(span.y, inside.y));
}
