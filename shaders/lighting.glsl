// The light that leaves a surface toward the eye.

struct Point {
    vec3 offset;
    vec3 normal;
    vec3 to_eye;
    vec4 lit; // by each light with shadows
};

float light_at(Point point, int light, out vec3 toward) {
    return arriving(light, point.offset, toward) * share_of(point.lit, light);
}

// Returns the diffuse light.
vec3 phong(Point point, out vec3 highlight) {
    vec3 diffuse = vec3(0.0);
    highlight = vec3(0.0);
    // Reflecting the eye once serves for every light.
    vec3 mirrored = reflect(-point.to_eye, point.normal);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        vec3 l;
        float share = light_at(point, i, l);
        diffuse += (share * max(dot(point.normal, l), 0.0)) * light_color(i);
        if (SHINY) {
            // `pow` is undefined at 0.
            float alignment = clamp(dot(mirrored, l), 1e-30, 1.0);
            highlight += (share * pow(alignment, material_shininess())) * light_highlight(i);
        }
    }
    return diffuse;
}

struct Finish {
    vec3 base;
    float metallic;
    float roughness;
    float transmission;
};

const float DIELECTRIC = 0.04; // reflectance head on

float grazing(float cosine) {
    float x = saturate(1.0 - cosine), x2 = x * x;
    return x2 * x2 * x;
}

// The glTF metallic-roughness model, times pi so that a light of 1 makes white white, as in Phong.
// `passing` is the share of the light from behind that comes through.
vec3 pbr(Point point, Finish finish, vec3 ambient, out vec3 passing) {
    float roughness = max(finish.roughness, 0.045);
    float alpha2 = roughness * roughness * roughness * roughness;
    float nv = max(abs(dot(point.normal, point.to_eye)), 1e-4);
    float view_term = nv + sqrt(alpha2 + (1.0 - alpha2) * nv * nv);
    vec3 head_on = mix(vec3(DIELECTRIC), finish.base, finish.metallic);
    vec3 body = finish.base * (1.0 - finish.metallic) * (1.0 - DIELECTRIC);
    vec3 matt = body * (1.0 - finish.transmission);

    vec3 color = vec3(0.0);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        vec3 l;
        float share = light_at(point, i, l);
        vec3 h = unit(l + point.to_eye);
        float nl = max(dot(point.normal, l), 0.0), nh = saturate(dot(point.normal, h));
        float edge = grazing(dot(point.to_eye, h));
        float spread = nh * nh * alpha2 + (1.0 - nh * nh);
        float light_term = nl + sqrt(alpha2 + (1.0 - alpha2) * nl * nl);
        float gloss = alpha2 / (spread * spread * view_term * light_term);
        color += (share * nl) * ((1.0 - edge) * matt * light_color(i)
                                 + gloss * mix(head_on, vec3(1.0), edge) * light_highlight(i));
    }

    // Ambient light stands in for surroundings that are brighter above, which gives metals a shape.
    float edge = grazing(nv) * (1.0 - roughness);
    float sky = 1.0 + (0.9 - 0.5 * roughness) * reflect(-point.to_eye, point.normal).y;
    passing = body * finish.transmission * (1.0 - edge);
    return color + ambient * ((1.0 - edge) * matt + sky * mix(head_on, vec3(1.0), edge));
}
