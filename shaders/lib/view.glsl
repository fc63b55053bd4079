// The uniforms and helpers that all passes of a view share. Matches src/render/view/uniforms.rs.
//
// Positions in shaders are camera-relative, along the world's axes, and are named `offset`. They stay precise near the
// camera, however far it is from the origin.

#include "lib/specialization.glsl"
#include "lib/up.glsl"

struct Light {
    vec3 position;
    float inverse_range_squared; // 0 for an unlimited range
    vec3 backward;               // opposite to the light's direction of travel
    uint is_local;               // 1 for a point or spot light
    vec3 color;
    float cone_scale;            // the cone's ramp is offset - scale * 2 (1 - cos(angle))
    vec3 specular;
    float cone_offset;
    vec3 attenuation;            // Direct3D's constant, linear and quadratic terms; all 0 for inverse square
    float falloff;               // the ramp's exponent
};

struct Noise {
    vec3 shift; // in lattice cells; combines the camera's position, the wind and the seed
    float frequency;
    float amount;
};

struct Volume {
    mat3x4 volume_from_offset; // three rows; in volume space the shape has a side or diameter of 1
    vec3 color;
    float density;             // the extinction coefficient where the density map is at its maximum
    Noise noise;
    vec3 map_size;             // in cells; 0 without a density map
    float map_start;           // the map's first slice in `density_maps`
    vec3 margin;               // how far the volume's froxel slices extend beyond it, in volume space
    float crowding;            // how strongly those slices concentrate at the front, per unit of length
    uint is_box;
    float softness;
    float stride;              // a step size that resolves the volume's noise and density
    int first_tile;            // in the fog shadow atlas; negative for a homogeneous volume, which needs none
    vec3 extinction;           // multiplies `density` in each channel
    float anisotropy;
    vec3 albedo;
    float map_floor;           // the density where the map stores 0, as a fraction of `density`
    int transfer_row;          // the first of its two rows in `transfer_functions`; negative if it has none
    uint is_fire;              // it has no density, and its transfer function gives the radiance per unit of length
    uint is_shaded;
    uint skips_empty_cells;
};

struct Shadow {
    mat4 map_from_offset;    // x and y from -1 to 1; depth 1 nearest the light
    vec4 cascades[CASCADES]; // coarse to fine: each one's scale and shift of x and y
    vec4 nearest_depths;     // the depth of the caster nearest the light, in each cascade
    float texel;             // the world-space texel size of the coarsest cascade, at w = 1
    float inverse_side;      // 1 / the map's resolution
    uint is_cascaded;
    uint is_cube;            // six faces in a 3x2 atlas; `map_from_offset` is then only a translation
    vec2 depth_range;        // the distances at which depth is 1 and 0
    float radius;            // a local light's radius, or the tangent of a directional light's angular radius
};

layout(set = SET_VIEW, binding = VIEW_UNIFORMS) uniform View {
    uvec4 unread;                    // see quirks/inlines_uniforms.glsl
    mat4 clip_from_offset;           // reversed-Z: depth is 1 at `near` and 0 at `far`
    vec4 background;                 // premultiplied
    vec3 forward;
    float far;
    vec3 right;                      // from the screen's centre to its edge; at depth 1 in a perspective view
    float weight_distance;           // the distance at which weighted blended OIT has a weight of 1
    vec3 down;
    float scatter;
    vec3 fog_color;
    float fog_density;
    float fog_end;
    float fog_inverse_length;        // 1 / (end - start)
    float fog_falloff;
    float height_in_fog;             // the camera's height above the fog's `height`
    vec2 inverse_size;
    float froxel_reach;              // the distance of the second-to-last froxel slice
    float froxel_focus;              // slices are denser before this distance
    vec2 depth_range;                // the depths at which z is 1 and 0
    vec2 shift;                      // a clip-space offset, for `intrinsics` or Direct3D 9's pixel centres
    float anisotropy;
    float ground_height;             // relative to the camera
    float ground_opacity;            // 0 if there is no ground
    float ambient_luminance;
    vec2 environment_rotation;       // the cosine and the sine of its rotation
    vec2 inverse_atlas_size;
    vec2 panorama_size;
    float environment_scale;         // converts atlas values to the radiance of a visible environment
    float environment_light;         // converts them to the radiance that lights the scene
    float inverse_environment_power; // 1 / the integral of the atlas's luminance over the sphere
    float fog_crowding;              // how strongly marched slices concentrate where the global fog begins
    float column_width;              // the width of a froxel, in pixels
    uint tiles_across;               // tiles per row of the fog shadow atlas
    vec4 external_depth;             // see external_scene.frag
    int light_count;
    int march_steps;                 // the maximum number of ray marching steps per column
    uint subframe;                   // its index in the picture, which varies every sampling pattern
    float inverse_ground_fade;       // 0 if the ground's shadow does not fade
    vec4 ground_footprint[2];        // how far the sides of an octagon around the objects reach, from +x toward +z
    uvec4 zeros;                     // see quirks/inlines_uniforms.glsl
    vec2 unused;
    float fine_fog_threshold;        // how uneven the froxels may be before a pixel is marched; at 0, all pixels are
    float fine_fog_steps;            // how many times finer than a column's the steps of a pixel are
    Noise fog_noise;
    vec2 tile_size;                  // as a fraction of the fog shadow atlas
    float tile_inset;                // half a texel, as a fraction of a tile
    float froxel_slices;
    vec3 fog_extinction;             // multiplies `fog_density` in each channel
    float diffuse_light_scale;       // converts the lattice's values to radiance
    vec4 fog_albedo;                 // this and the next three have an unused w
    vec4 ambient;                    // with the environment's mean, for shaded volumes
    vec4 sky_mean;                   // the environment as a DiffuseLight, where nothing is in its way
    vec4 sky_flow;
    vec4 lattice_knots[LATTICE_SEGMENTS + 1]; // see diffuse_light.glsl
    vec4 lattice_slopes[LATTICE_SEGMENTS];
    Light lights[LIGHT_SLOTS];
    Volume volumes[VOLUME_SLOTS];
    Shadow shadows[2 * MAX_SHADOWS]; // the lights' shadow maps, then their tint maps
} view;

#define LIGHT_COUNT (LIGHT_CLASS == LIGHTS_MANY ? view.light_count : LIGHT_CLASS)

#include "lib/uniforms.glsl"
#include "quirks/inlines_uniforms.glsl"

// The relative rounding error allowed for in a depth value: 2^-19.
const float DEPTH_EPSILON = 1.0 / (1 << DEPTH_PRECISION_BITS);

// A smoother surface than this gets a traced reflection.
const float MAX_MIRROR_ROUGHNESS = MAX_MIRROR_ROUGHNESS_PERCENT / 100.0;

struct Ray {
    vec3 origin;
    vec3 direction;
    float distance; // t_max
};

Ray ray_to(vec3 offset) {
    if (ORTHOGRAPHIC) {
        float depth = dot(offset, view.forward);
        return Ray(offset - depth * view.forward, view.forward, max(depth, 0.0));
    }
    float range = max(length(offset), 1e-20);
    return Ray(vec3(0.0), offset * (1.0 / range), range);
}

// Returns the camera ray through a screen position from (0, 0) to (1, 1). It ends at the background.
Ray ray_through(vec2 point) {
    point = 2.0 * point - 1.0 - view.shift;
    vec3 lateral = point.x * view.right + point.y * view.down;
    if (ORTHOGRAPHIC) return Ray(lateral, view.forward, max(view.far, 0.0));
    return Ray(vec3(0.0), normalize(view.forward + lateral), view.far);
}

// The inverse of `ray_through`, for a point in front of the camera.
vec2 screen_position(vec3 offset) {
    vec4 clip = view.clip_from_offset * vec4(offset, 1.0);
    return 0.5 * clip.xy / max(clip.w, 1e-20) + 0.5;
}

float saturate(float x) { return clamp(x, 0.0, 1.0); }
vec3 saturate(vec3 x) { return clamp(x, 0.0, 1.0); }
vec4 saturate(vec4 x) { return clamp(x, 0.0, 1.0); }
float max3(vec3 color) { return max(color.r, max(color.g, color.b)); }

// Like `normalize`, but returns zero instead of NaN for a zero vector.
vec3 unit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-37)); }

// The mean of a transmittance's channels. Unless the fog is coloured, they are all alike.
float grey(vec3 T) { return COLORED_FOG ? dot(T, vec3(1.0 / 3.0)) : T.r; }

float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

// Returns an arbitrary unit vector perpendicular to the unit vector `n`.
vec3 perpendicular(vec3 n) { return normalize(abs(n.y) < 0.999 ? vec3(n.z, 0.0, -n.x) : vec3(0.0, -n.z, n.y)); }

// Returns the world-space height of a pixel at the given view depth.
float pixel_size(float depth) {
    return 2.0 * length(view.down) * view.inverse_size.y * (ORTHOGRAPHIC ? 1.0 : depth);
}
