#version 450
// Follows a line of sight through glass and off mirrors, as Whitted's ray tracer does (1980), and lists the surfaces that
// it meets. Nothing is shaded here: later passes shade the hits with their own materials, and add them up.

#include "tracing/common.glsl"
#include "tracing/hits.glsl"
#include "tracing/closest_hit.glsl"
#include "tracing/path_fog.glsl"
#include "lib/depth.glsl"
#include "lib/refraction_view.glsl"

// A reflection with less weight in the pixel than this shows only the environment, and a chain with less than that ends.
const float MIN_REFLECTION_WEIGHT = 0.018, MIN_CHAIN_WEIGHT = 0.002;

// The state of the chain that is being followed.
struct Chain {
    Query query;
    vec3 position;    // where its present segment began
    float behind;     // how far `query.origin` lies behind that
    uint flags;       // for its next hit
    bool is_from_camera;
    float weight;
    int solids;       // how many solids it is inside
    vec3 absorption;
    vec3 kept;        // the transmittance since its last hit
    Fog fog;
    float travelled;
    float spread;     // the sum of the GGX alphas that have scattered it
    float blur;       // the width that it has spread to
} chain;

uint hit_count = 0, sample_index;
Ray camera_ray;

// Starts a new straight segment. The ray begins a little early, to meet a surface that is coplanar with the one it leaves.
void turn(vec3 direction, uint instance) {
    chain.behind = 2.0 * COPLANAR * length(chain.position);
    chain.query = Query(chain.position - chain.behind * direction, direction, 0.0, 1e30, TRACE_VISIBLE,
                        uvec2(instance, chain.query.just_left.x), 1.5 * chain.behind, 0);
}

// Moves the chain on by `distance`, through fog and glass.
void advance(float distance, bool is_to_background) {
    if (FOG_COVERS_BACKGROUND || !is_to_background) {
        camera_ray.distance = chain.travelled;
        chain.fog = followed_by(chain.fog, fog_of_segment(Ray(chain.position, chain.query.direction, distance), camera_ray, is_to_background));
    } else if (chain.is_from_camera) {
        chain.fog = NO_FOG;
    }
    if (is_to_background) return;
    chain.kept *= exp(-chain.absorption * distance);
    chain.position += distance * chain.query.direction;
    chain.behind += distance;
    chain.travelled += distance;
    chain.blur += chain.spread * distance;
}

// Appends a hit at the chain's position, and returns its index.
uint add_hit(uint instance, uint flags, float fresnel) {
    uint index = hit_index(hit_count++);
    float pixel_width = max(abs(pixel_size(chain.travelled)), 1e-30);
    chain.weight *= max3(chain.kept);
    hits[index].position = chain.position;
    hits[index].instance = instance;
    hits[index].direction = pack_normal(chain.query.direction);
    hits[index].flags = chain.flags | flags | (chain.solids > 0 ? HIT_IS_IN_SOLID : 0);
    hits[index].footprint = pixel_width + 0.25 * chain.blur;
    hits[index].travelled = chain.travelled;
    hits[index].fog = pack_halves(vec4(chain.fog.L, chain.fog.T.r));
    if (COLORED_FOG) hits[index].first_result.z = packHalf2x16(chain.fog.T.gb);
    hits[index].kept = pack_halves(vec4(chain.kept, fresnel));
    hits[index].medium = pack_halves(vec4(chain.absorption * view.weight_distance, chain.weight));
    hits[index].spread = packHalf2x16(vec2(chain.spread, min(chain.blur / pixel_width, 1000.0)));
    chain.flags = 0;
    chain.kept = vec3(1.0);
    return index;
}

// Tilts `normal` to that of a microfacet. Each surface of a path has a sequence of its own.
vec3 microfacet(vec3 normal, vec3 direction, float alpha) {
    if (alpha < 1e-4) return normal;
    return sample_visible_normal(normal, -direction, alpha, stratified_point(sample_index, hit_count + 256 * view.subframe));
}

// An interpolated or mapped normal may send a ray to the wrong side of its triangle. This mirrors it back.
vec3 on_side_of(vec3 face, vec3 direction) {
    return unit(direction + (2.0 * max(-dot(direction, face), 0.0) + 1e-6) * face);
}

// What a chain sees when it meets nothing. Behind glass that is the background. But a plain background stands for what
// lies in view, so a ray that has turned far aside sees the environment.
vec4 light_from_afar() {
    vec3 direction = chain.query.direction;
    float roughness = sqrt(0.4 * chain.spread);
    if (!ENVIRONMENT && !SKYBOX) return view.background;
    vec3 sky = unscaled_radiance(direction, roughness);
    if (chain.spread > 0.0) sky = without_fireflies(sky);
    vec4 background = SKYBOX ? vec4(view.environment_scale * sky, 1.0) : view.background;
    if (!ENVIRONMENT) return background;
    float aside = !chain.is_from_camera ? 1.0 : SKYBOX ? 0.0 : 1.0 - smoothstep(0.6, 0.9, dot(direction, camera_ray.direction));
    return mix(background, vec4(view.environment_light * sky, 1.0), aside);
}

// The refraction view holds what rays cannot meet: sprites, lines and the backdrop. It is added before the chain's last hit,
// which lies `distance` ahead.
void add_refraction_view(float distance) {
    vec3 end = chain.position + min(distance, view.far) * chain.query.direction;
    vec2 place = screen_position(end);
    if (!ORTHOGRAPHIC && dot(end, view.forward) <= 0.0) return;
    if (BACKDROP_BEHIND_GLASS) {
        if (distance == 1e30) place = place_in_refraction_view(chain.position, chain.query.direction);
        else if (dot(end, view.forward) < linear_depth(refracted_z(place))) return;
    } else if (place != clamp(place, 0.0, 1.0)) {
        return;
    }
    vec4 color = textureLod(REFRACTED_COLOR, place, 0.0);
    if (color != vec4(0.0)) store_over(add_hit(0, 0, 0.0), color);
}

// Lists a surface, and sends the chain on. Returns false if the chain ends there. `normal` and `roughness` are those of
// the G-buffer for hit 0, and zero for the others.
bool meet_surface(SceneHit hit, vec3 normal, float roughness, out vec3 face) {
    Instance instance = instance_at(hit.instance);
    Optics optics = optics_at(instance, hit.triangle);
    vec3 direction = chain.query.direction;
    face = face_normal_of(hit.instance, hit.triangle.normal);
    face = faceforward(face, direction, face);
    bool is_first = hit_count == 0;
    if (!is_first) {
        normal = face;
        if (has(instance, TRACE_NORMALS)) {
            normal = unit(normal_matrix(hit.instance) * (normals_of(corners_of(instance, hit.triangle.corners, 0)) * hit.triangle.weights));
        }
        roughness = optics.roughness;
    }
    normal = dot(normal, face) < 0.0 ? -normal : normal;
    // At a silhouette, an interpolated normal may face away from the ray.
    normal = unit(normal - max(1e-3 + 2.0 * dot(normal, direction), 0.0) * direction);

    // Outside a solid there is always air. The back of an open solid is an entrance too, for a ray that is in none.
    bool is_solid = has(instance, TRACE_SOLID);
    bool leaves = is_solid && hit.is_back && !is_first && (chain.solids > 0 || has(instance, TRACE_CLOSED));
    float alpha = roughness * roughness, cosine = -dot(normal, direction), spread = 0.0;
    float f0 = mix(optics.f0, min(max3(optics.color.rgb), 1.0), optics.metallic), fresnel = f0 > 0.0 ? mix(f0, 1.0, schlick_weight(cosine)) : 0.0;
    vec3 onward = direction;
    bool is_trapped = false;
    if (is_solid) {
        vec3 facet = microfacet(normal, direction, alpha);
        onward = refract(direction, facet, leaves ? optics.ior : 1.0 / optics.ior);
        is_trapped = onward == vec3(0.0);
        if (leaves) fresnel = is_trapped ? 1.0 : fresnel_of_index(optics.ior, -dot(facet, onward));
        onward = is_trapped ? on_side_of(face, reflect(direction, facet)) : on_side_of(-face, onward);
        spread = alpha * min(abs(optics.ior - 1.0), 1.0);
    } else if (has(instance, TRACE_REFRACTS)) {
        // A rough sheet scatters as its reflection does, mirrored to the far side.
        spread = alpha * saturate(2.0 * (optics.ior - 1.0));
        onward = on_side_of(-face, reflect(reflect(direction, microfacet(normal, direction, spread)), normal));
        spread *= 2.0;
    }

    // The threshold differs from ray to ray, so that it leaves no contour in the picture.
    float threshold = MIN_REFLECTION_WEIGHT * (0.6 + 0.4 * stratified_point(index_in_blue_noise(pixel_of_path(), view.subframe), pushed.index).x) * inversesqrt(1.0 + view.subframe);
    bool is_smooth = has(instance, TRACE_REFRACTS) || (has(instance, TRACE_MIRROR) && roughness < 0.7 * MAX_MIRROR_ROUGHNESS);
    bool reflects = is_first || (is_smooth && !is_trapped && chain.weight * max3(chain.kept) * fresnel > threshold);
    uint flags = (reflects ? HIT_WANTS_REFLECTION : 0) | (hit.is_back ? HIT_IS_BACK_FACE : 0) | (leaves ? HIT_LEAVES_SOLID : 0);
    uint index = add_hit(hit.instance, flags | uint(255.0 * roughness + 0.5) << HIT_ROUGHNESS_SHIFT, is_trapped ? 0.0 : fresnel);
    hits[index].normal = pack_normal(normal);
    hits[index].leaf = hit.leaf;
    hits[index].weights = hit.triangle.weights.yz;
    if (!is_first) hits[index].rank = atomicAdd(QUEUE_COUNTER(groups[instance.primitive]), 1);
    if (has(instance, TRACE_OPAQUE) || (is_first && !has(instance, TRACE_REFRACTS))) return false;

    if (has(instance, TRACE_REFRACTS)) {
        if (!is_trapped) chain.weight *= 1.0 - fresnel;
        if (is_solid && !is_trapped) {
            chain.solids = max(chain.solids + (leaves ? -1 : 1), 0);
            chain.absorption = chain.solids == 0 ? vec3(0.0) : max(chain.absorption + (leaves ? -optics.absorption : optics.absorption), 0.0);
        }
        chain.spread += spread;
        turn(onward, hit.instance);
        if (is_solid && !leaves && !has(instance, TRACE_CLOSED)) {
            chain.query.mask = TRACE_SOLID;
            chain.query.far_side = instance.primitive + 1;
        }
    } else {
        // The thumbnail only estimates how much a blended surface or a cut-out hides, so some weight always goes on.
        if (has(instance, TRACE_BLOCKS_SKY) && optics.transmittance == vec3(0.0)) chain.weight *= clamp(1.0 - optics.color.a, 0.1, 1.0);
        chain.query.t_min = hit.key;
        chain.query.just_left = uvec2(hit.instance, chain.query.just_left.x);
        chain.query.t_clear = hit.triangle.distance + COPLANAR * length(chain.position);
    }
    return chain.weight > MIN_CHAIN_WEIGHT;
}

// An open solid with no far side is taken to be a slab of its `thickness`. That shifts the ray, but keeps its direction.
void cross_slab(vec3 face) {
    uint index = chain.query.just_left.x, entry = hit_index(hit_count - 1);
    vec3 start = chain.position, arriving = unpack_normal(hits[entry].direction), normal = unpack_normal(hits[entry].normal);
    Optics optics = optics_of(instance_at(index));
    vec3 inward = chain.query.direction;
    float distance = optics.thickness / max(length(vec4(inward, 0.0) * grid_from_offset(index) * cell_and_priority(index).xyz), 1e-30);
    chain.kept *= (1.0 - optics.f0) * exp(-optics.absorption * distance);
    chain.absorption = max(chain.absorption - optics.absorption, 0.0);
    chain.solids--;
    // The ray moves only along the surface, so that it cannot skip what lies close behind the slab.
    float depth = distance * dot(inward, face);
    chain.position += distance * inward - depth / min(dot(arriving, face), -0.05) * arriving;
    chain.position -= dot(chain.position - start, face) * face;
    // The far side is smooth, and parallel to the near one, so it keeps the scattering of a rough near side.
    vec3 outward = refract(inward, normal, optics.ior);
    turn(outward == vec3(0.0) ? arriving : outward, index);
}

// Starts the reflected chain of an earlier hit. For glass with an alpha, hit 0's second chain goes straight on instead.
void start_reflection(uint parent, vec3 first_face) {
    Hit hit = hits[hit_index(parent)];
    Instance instance = instance_at(hit.instance);
    bool is_first = parent == 0, goes_straight = is_first && has(instance, TRACE_FADES);
    vec3 direction = is_first ? camera_ray.direction : unpack_normal(hit.direction), normal = unpack_normal(hit.normal);
    float roughness = (hit.flags >> HIT_ROUGHNESS_SHIFT & 255) / 255.0, alpha = roughness * roughness;
    vec4 medium = unpack_halves(hit.medium);
    vec2 spread = unpackHalf2x16(hit.spread);
    chain = Chain(chain.query, hit.position, 0.0, HIT_STARTS_CHAIN | HIT_STARTS_REFLECTION | parent << HIT_PARENT_SHIFT, goes_straight,
                  goes_straight ? 1.0 : medium.w * max(unpack_halves(hit.kept).w, 0.04), int((hit.flags & HIT_IS_IN_SOLID) != 0),
                  medium.rgb / view.weight_distance, vec3(1.0), goes_straight ? FOG_OF(hit) : NO_FOG, hit.travelled,
                  goes_straight ? 0.0 : spread.x + 1.5 * alpha, spread.y * abs(pixel_size(hit.travelled)));
    chain.query.just_left = uvec2(0);
    turn(goes_straight ? direction : on_side_of(is_first ? first_face : normal, reflect(direction, microfacet(normal, direction, alpha))), hit.instance);
    // Only what lies before the surface can be reflected in it, and not what is coplanar with it.
    if (!goes_straight) chain.query.t_min = 1.5 * chain.behind;
    if (goes_straight) chain.query.mask = TRACE_UNBENT;
}

void main() {
    KEEP_UNIFORMS_UNINLINED;
    ivec2 pixel = pixel_of_path();
    hits[hit_index(0)].rank = 0;
    if (!is_in_rectangle(pixel)) return;
    SurfacePoint surface = surface_point_at(pixel, false);
    if (!surface.exists || (!surface.is_glass && surface.roughness >= MAX_MIRROR_ROUGHNESS)) return;
    sample_index = index_in_pattern(pixel) * pushed.count + pushed.index;

    // The first ray is a short one around the G-buffer's depth, to find the triangle there.
    camera_ray = ray_through((vec2(pixel) + 0.5) * view.inverse_size);
    float depth = dot(surface.offset - camera_ray.origin, camera_ray.direction);
    float margin = abs(pixel_size(depth)) / max(abs(dot(surface.face_normal, camera_ray.direction)), 0.05) + 1e-3 * abs(depth);
    Query first = Query(surface.offset - margin * camera_ray.direction, camera_ray.direction, -margin, 2.0 * margin,
                        surface.is_glass ? TRACE_REFRACTS : TRACE_STARTS_PATHS, uvec2(0), 0.0, 0);
    chain = Chain(first, camera_ray.origin, margin - depth, 0, true, 1.0, 0, vec3(0.0), vec3(1.0), NO_FOG, 0.0, 0.0, 0.0);

    uint next_parent = 0, parent = 0;
    vec3 first_face, face;
    // Each turn of the loop traces one segment. `closest_hit` is called only here, because it needs many registers.
    [[dont_unroll]] while (true) {
        SceneHit hit = closest_hit(chain.query);
        if (hit_count == 0 && hit.instance == 0) return;
        if (chain.query.far_side != 0) {
            // That ray only asked whether the open solid has a far side.
            if (hit.instance == 0) cross_slab(face);
            chain.query.mask = TRACE_VISIBLE;
            chain.query.far_side = 0;
            continue;
        }

        // The last hits are kept for the reflection of hit 0. A chain that runs out of hits ends at the background.
        bool is_reflection = (chain.flags & HIT_STARTS_REFLECTION) != 0;
        bool is_full = hit_count + (next_parent == 0 ? 8 : 3) >= pushed.max_hits || (hit_count > 0 && !within_budget());
        if (is_full) hit.instance = 0;
        float distance = hit.instance == 0 ? 1e30 : hit.triangle.distance - chain.behind;
        if (hit_count > 0) distance = max(distance, 0.0);
        float to_ground = hit_count > 0 && !is_full && chain.weight > 0.1 ? distance_to_ground(Ray(chain.position, chain.query.direction, 0.0)) : 1e30;
        bool meets_ground = to_ground > 1e-3 * chain.behind && to_ground < 0.999 * distance && chain.solids == 0
            && ground_opacity_at(chain.position + to_ground * chain.query.direction) > 0.0;
        bool is_miss = hit.instance == 0 && !meets_ground, goes_on = meets_ground;

        // A reflection that meets nothing is left to its surface's shader, which has the prefiltered environment.
        if (!(is_miss && is_reflection && !chain.is_from_camera)) {
            if (is_reflection) hits[hit_index(parent)].flags |= HIT_HAS_REFLECTION;
            bool ends = is_miss || (!meets_ground && has(instance_at(hit.instance), TRACE_OPAQUE));
            if (HAS_REFRACTION_VIEW && ends && hit_count > 0 && chain.is_from_camera) add_refraction_view(distance);
            advance(meets_ground ? to_ground : is_miss ? max(view.far - chain.travelled, 0.0) : distance, is_miss);
            if (is_miss) {
                vec4 light = light_from_afar();
                chain.blur += 1e3 * chain.spread * chain.travelled;
                store_over(add_hit(0, 0, 0.0), vec4(chain.fog.T * light.rgb + chain.fog.L, light.a));
            } else if (meets_ground) {
                hits[add_hit(0, HIT_IS_GROUND, 0.0)].normal = pack_normal(UP);
                // Go on from just below the plane.
                chain.position -= (height_of(chain.position) - view.ground_height + 1e-6 * length(chain.position)) * UP;
                chain.weight = min(chain.weight, 0.1);
            } else {
                bool is_first = hit_count == 0;
                goes_on = meet_surface(hit, surface.normal, surface.roughness, face);
                if (is_first) {
                    first_face = face;
                    chain.flags = HIT_STARTS_CHAIN;
                }
            }
        }
        if (goes_on) continue;

        // Reflections are taken in the order of their hits, so that the weightier ones come first.
        while (next_parent < hit_count && (hits[hit_index(next_parent)].flags & HIT_WANTS_REFLECTION) == 0) next_parent++;
        if (next_parent == hit_count || hit_count + 4 >= pushed.max_hits || !within_budget()) break;
        parent = next_parent++;
        start_reflection(parent, first_face);
    }
    hits[hit_index(0)].rank = hit_count;
}
