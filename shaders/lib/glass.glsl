// Refraction through glass: the ray's path inside a solid, absorption, and blur from roughness.

#include "lib/bvh.glsl"
#include "lib/refraction_view.glsl"

layout(set = SET_DRAW, binding = DRAW_SOLID) uniform usampler2D solid;

// From camera-relative space to the instance's object space, stored as three rows.
layout(location = 6) flat in mat3x4 mesh_from_offset;

const int MAX_INNER_REFLECTIONS = 4;

struct GlassPath {
    vec3 inward;              // the direction after refraction at the entry point
    float first_length;       // the length of the first segment inside the solid
    float path_length;        // the total length inside the solid
    vec3 exit;
    vec3 outward;
    vec3 reflected_direction; // the direction reflected at the exit point
    float reflected;          // the Fresnel reflectance there
};

// Finds where a ray inside the solid next hits its surface. The returned normal faces the ray.
bool intersect_exit(vec3 origin, vec3 direction, out float distance, out vec3 normal) {
    // The first two texels hold the transform from object space to the BVH's space.
    uvec4 header = bvh_texel(solid, 0);
    vec3 scale = uintBitsToFloat(header.xyz), centre = uintBitsToFloat(bvh_texel(solid, 1).xyz);
    BvhRay ray = bvh_ray((vec4(origin, 1.0) * mesh_from_offset - centre) * scale, vec4(direction, 0.0) * mesh_from_offset * scale);

    TriangleHit nearest, hit;
    nearest.distance = 1e30;
    for (uint next = 2; next < header.w;) {
        uint leaf = next_leaf(solid, ray, nearest.distance, next, header.w);
        // A ray can leave the solid only through a back face.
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

// Applies Snell's law at the entry and exit points. `thickness` is in object space.
GlassPath through_solid(vec3 entry, vec3 direction, vec3 normal, float thickness, bool is_visible) {
    // An interpolated normal may face away from the ray at a silhouette.
    if (dot(normal, direction) > 0.0) normal = reflect(normal, direction);
    vec3 inward = refract(direction, normal, 1.0 / material.ior);
    float reflectance = fresnel_of_index(material.ior, -dot(normal, direction));

    // If no exit is traced, the solid is treated as a slab, which offsets the ray but keeps its direction.
    float path_length = thickness / max(length(vec4(inward, 0.0) * mesh_from_offset), 1e-30);
    GlassPath path = GlassPath(inward, path_length, path_length, entry + path_length * inward, direction, reflect(direction, normal), reflectance);
    if (!TRACED) return path;

    vec3 position = entry, dir = inward;
    path_length = 0.0;
    [[dont_unroll]] for (int i = 0; i <= MAX_INNER_REFLECTIONS && is_visible; i++) {
        float distance;
        if (!intersect_exit(position, dir, distance, normal)) break;
        position += distance * dir;
        path_length += distance;
        vec3 outward = refract(dir, normal, material.ior);
        bool escapes = outward != vec3(0.0);
        dir = reflect(dir, normal);
        reflectance = escapes ? fresnel_of_index(material.ior, -dot(normal, outward)) : 0.0;
        path = GlassPath(inward, i == 0 ? path_length : path.first_length, path_length, position, escapes ? outward : dir, dir, reflectance);
        if (escapes) break;
    }
    return path;
}

// The transmitted radiance is `kept` times the radiance from behind, plus `added`.
struct Transmitted {
    vec3 kept;
    vec3 added;
    vec4 behind; // the refraction view's colour; only set for FORM_REFRACTED
};

Transmitted through_glass(ShadingPoint point, float roughness, float thickness) {
    // Skip tracing for a fragment that depth peeling will discard.
    bool is_visible = !is_peeled(gl_FragCoord.z);
    vec3 direction = -point.to_eye;
    GlassPath path = GlassPath(direction, 0.0, 0.0, point.offset, direction, direction, 0.0);
    if (SOLID) path = through_solid(point.offset, direction, point.normal, thickness, is_visible);

    vec4 behind = vec4(0.0);
    if (FORM == FORM_REFRACTED) {
        // A microfacet's slope deflects reflection by a factor of 2, and refraction by ior - 1 at each interface.
        float alpha = roughness * roughness * saturate((material.ior - 1.0) * (SOLID ? 0.7071 : 2.0));
        float surface_z = gl_FragCoord.z;
        ScreenHit hit = ScreenHit(false, false, gl_FragCoord.xy * view.inverse_size, 0.0);
        if (SOLID) {
            // Look for an object inside the solid. Stop 8 pixels early, so that a floor beneath it does not count.
            float t_max = max(path.first_length - 8.0 * pixel_size(linear_depth(surface_z)), 0.0);
            hit = march(point.offset, path.inward, t_max, surface_z, true, 8, is_visible && t_max > 0.0);
            // After a hit, march again against opaque surfaces only. Otherwise, march on from the exit point.
            bool is_inside = hit.hits;
            ScreenHit second = march(is_inside ? point.offset : path.exit, is_inside ? path.inward : path.outward,
                                     is_inside ? t_max : view.far, surface_z, !is_inside, is_inside ? 8 : 16, is_visible);
            if (!is_inside) hit = second;
            if (is_inside && second.hits && TRACED) path.path_length = second.distance;
            if (is_inside && second.hits) path.reflected = 0.0;
        } else {
            hit.hits = refracted_z(hit.uv, true) > 0.0;
        }

        // Blur heavily where the ray nears the screen's edge, because clamping would stretch that into streaks.
        float radius = blur_radius(hit.uv, surface_z, is_visible ? alpha : 0.0), edge = max3(abs(vec3(2.0 * hit.uv - 1.0, 0.0)));
        float deflection = smoothstep(0.01, 0.08, length(path.outward - direction));
        float moved = smoothstep(0.03, 0.15, length(hit.uv - gl_FragCoord.xy * view.inverse_size));
        behind = refracted_color(hit.uv, radius + moved * smoothstep(0.75, 1.0, edge) * 0.07 / view.inverse_size.y);

        // Off screen, fall back to the environment, unless a surface reaches the edge or fog would hide it.
        if (ENVIRONMENT && FOG_MODE == FOG_NONE && VOLUME_COUNT == 0 && !hit.hits) {
            float weight = hit.leaves_picture || dot(path.outward, view.forward) < 0.0 ? 1.0 : smoothstep(0.9, 1.0, edge);
            if (refracted_z(hit.uv, false) > 0.0) weight = 0.0;
            behind = mix(behind, vec4(radiance(path.outward, sqrt(alpha)), 1.0), weight * deflection);
        }
    }

    // Absorption follows the Beer-Lambert law. Light reflected at the exit point is attenuated twice, and comes from
    // the environment, blurred because its direction is only approximate.
    vec3 kept = exp(-material.absorption * path.path_length);
    vec3 surroundings = material_ambient();
    if (ENVIRONMENT && SOLID) surroundings += radiance(path.reflected_direction, max(roughness, 0.2));
    return Transmitted(kept * (1.0 - path.reflected), kept * kept * path.reflected * surroundings, behind);
}
