// The way of light through glass that bends or blurs it.

#include "lib/bvh.glsl"
#include "lib/refraction_view.glsl"

layout(set = SET_DRAW, binding = DRAW_SOLID) uniform usampler2D solid;

// Three rows, for the instance.
layout(location = 6) flat in mat3x4 mesh_from_offset;

const int MAX_INNER_REFLECTIONS = 4;

struct Passage {
    vec3 inward;      // the direction after the first surface
    float first_way;  // how far the ray goes so
    float way;        // all of it inside
    vec3 exit;
    vec3 outward;
    vec3 turned_back; // the direction of the share that the last surface reflects
    float reflected;  // that share
};

// The next surface of the solid on a ray inside it, with the normal there, which faces the ray.
bool far_side(vec3 origin, vec3 direction, out float distance, out vec3 normal) {
    // The first two texels take the mesh's space to the BVH's.
    uvec4 header = bvh_texel(solid, 0);
    vec3 scale = uintBitsToFloat(header.xyz), centre = uintBitsToFloat(bvh_texel(solid, 1).xyz);
    BvhRay ray = bvh_ray((vec4(origin, 1.0) * mesh_from_offset - centre) * scale, vec4(direction, 0.0) * mesh_from_offset * scale);

    TriangleHit nearest, hit;
    nearest.distance = 1e30;
    for (uint next = 2; next < header.w;) {
        uint leaf = next_leaf(solid, ray, nearest.distance, next, header.w);
        // Only a face that is met from behind leads out.
        if (leaf > 0 && intersect_triangle(solid, leaf, ray, nearest.distance, hit) && dot(hit.normal, ray.direction) > 0.0) {
            nearest = hit;
        }
    }
    distance = nearest.distance;
    if (distance == 1e30) return false;
    mat3 normals = mat3(unpack_normal(nearest.corners.x), unpack_normal(nearest.corners.y), unpack_normal(nearest.corners.z));
    normal = unit(mat3(mesh_from_offset) * (normals * nearest.weights));
    if (dot(normal, direction) > 0.0) normal = -normal;
    return true;
}

// Snell's law at both sides. `thickness` is in the mesh's units.
Passage through_solid(vec3 entry, vec3 direction, vec3 normal, float thickness, bool is_seen) {
    // A smooth normal may face away at the outline.
    if (dot(normal, direction) > 0.0) normal = reflect(normal, direction);
    vec3 inward = refract(direction, normal, 1.0 / material.ior);
    float reflectance = fresnel_of_index(material.ior, -dot(normal, direction));

    // Without a far side it is a slab, which shifts the ray and does not turn it.
    float way = thickness / max(length(vec4(inward, 0.0) * mesh_from_offset), 1e-30);
    Passage passage = Passage(inward, way, way, entry + way * inward, direction, reflect(direction, normal), reflectance);
    if (!TRACED) return passage;

    vec3 place = entry, heading = inward;
    way = 0.0;
    [[dont_unroll]] for (int i = 0; i <= MAX_INNER_REFLECTIONS && is_seen; i++) {
        float distance;
        if (!far_side(place, heading, distance, normal)) break;
        place += distance * heading;
        way += distance;
        vec3 outward = refract(heading, normal, material.ior);
        bool escapes = outward != vec3(0.0);
        heading = reflect(heading, normal);
        reflectance = escapes ? fresnel_of_index(material.ior, -dot(normal, outward)) : 0.0;
        passage = Passage(inward, i == 0 ? way : passage.first_way, way, place, escapes ? outward : heading, heading, reflectance);
        if (escapes) break;
    }
    return passage;
}

// What comes through, as a factor for the light from behind and a light of its own.
struct Transmitted {
    vec3 kept;
    vec3 added;
    vec4 behind; // only where FORM is FORM_REFRACTED
};

Transmitted through_glass(ShadingPoint point, float roughness, float thickness) {
    // Nothing is traced for a fragment that will be peeled away.
    bool is_seen = !is_peeled(gl_FragCoord.z);
    vec3 direction = -point.to_eye;
    Passage passage = Passage(direction, 0.0, 0.0, point.offset, direction, direction, 0.0);
    if (SOLID) passage = through_solid(point.offset, direction, point.normal, thickness, is_seen);

    vec4 behind = vec4(0.0);
    if (FORM == FORM_REFRACTED) {
        // A microfacet turns a reflected ray by twice its slope, and a refracted one by ior - 1 times that at each side.
        float alpha = roughness * roughness * saturate((material.ior - 1.0) * (SOLID ? 0.7071 : 2.0));
        float own_z = gl_FragCoord.z;
        Landing landing = Landing(false, false, gl_FragCoord.xy * view.inverse_size, 0.0);
        if (SOLID) {
            // Something may lie inside it. A floor under it does not, though its pixels' depths scatter.
            float reach = max(passage.first_way - 8.0 * pixel_size(linear_depth(own_z)), 0.0);
            landing = march(point.offset, passage.inward, reach, own_z, true, 8, is_seen && reach > 0.0);
            // If so, whether that is opaque; and if not, what lies beyond.
            bool is_inside = landing.hits;
            Landing second = march(is_inside ? point.offset : passage.exit, is_inside ? passage.inward : passage.outward,
                                   is_inside ? reach : view.far, own_z, !is_inside, is_inside ? 8 : 16, is_seen);
            if (!is_inside) landing = second;
            if (is_inside && second.hits && TRACED) passage.way = second.distance;
            if (is_inside && second.hits) passage.reflected = 0.0;
        } else {
            landing.hits = refracted_z(landing.uv, true) > 0.0;
        }

        // A ray that has left the picture gets a wide mean of its edge, which would otherwise be drawn out in streaks.
        float radius = blur_radius(landing.uv, own_z, is_seen ? alpha : 0.0), edge = max3(abs(vec3(2.0 * landing.uv - 1.0, 0.0)));
        float turn = smoothstep(0.01, 0.08, length(passage.outward - direction));
        float moved = smoothstep(0.03, 0.15, length(landing.uv - gl_FragCoord.xy * view.inverse_size));
        behind = refracted_color(landing.uv, radius + moved * smoothstep(0.75, 1.0, edge) * 0.07 / view.inverse_size.y);

        // Where no surface goes on past the picture's edge, the environment does. Fog would hide it.
        if (ENVIRONMENT && FOG_MODE == FOG_NONE && VOLUME_COUNT == 0 && !landing.hits) {
            float share = landing.leaves_picture || dot(passage.outward, view.forward) < 0.0 ? 1.0 : smoothstep(0.9, 1.0, edge);
            if (refracted_z(landing.uv, false) > 0.0) share = 0.0;
            behind = mix(behind, vec4(radiance(passage.outward, sqrt(alpha)), 1.0), share * turn);
        }
    }

    // Beer's law. What the far side reflects passes through once more, and shows the surroundings,
    // blurred because its direction is only a guess.
    vec3 kept = exp(-material.absorption * passage.way);
    vec3 surroundings = material_ambient();
    if (ENVIRONMENT && SOLID) surroundings += radiance(passage.turned_back, max(roughness, 0.2));
    return Transmitted(kept * (1.0 - passage.reflected), kept * kept * passage.reflected * surroundings, behind);
}
