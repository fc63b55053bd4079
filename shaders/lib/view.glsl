// What all of one view's passes share. Matches src/render/prepare/uniforms.rs.
//
// Positions in shaders are offsets from the eye, along the world's axes. They stay small where
// they matter, however far the eye is from the origin.

#include "lib/specialization.glsl"
#include "lib/up.glsl"

struct Light {
    vec3 position;
    float inverse_range_squared; // 0: endless
    vec3 backward;               // against the way the light travels
    uint is_local;               // point or spot
    vec3 color;
    float cone_scale;            // the cone's ramp is offset - scale * 2 (1 - cos(angle))
    vec3 specular;
    float cone_offset;
    vec3 attenuation;            // Direct3D's a, b and c; all 0 for the inverse square
    float falloff;               // the ramp's exponent
};

struct Noise {
    vec3 shift;      // in its lattice, for the eye's place, the wind and the seed
    float frequency;
    float amount;
};

struct Volume {
    mat3x4 volume_from_offset; // three rows; the shape has side or diameter 1 there
    vec3 color;
    float density;             // where its map is densest
    Noise noise;
    vec3 map_size;             // in cells; 0 without a density map
    float map_start;           // its first slice in the image of all maps
    vec3 margin;               // by which the slices of its froxels reach past it, in its own space
    float crowding;            // how much closer those lie at its front, for each unit of length
    uint is_box;
    float softness;
    float stride;              // a step that follows its noise and its density
    int first_tile;            // in the fog's shadows; below 0 if it is even, and needs none
};

struct Shadow {
    mat4 map_from_offset;      // x and y from -1 to 1; depth 1 nearest the light
    vec4 cascades[CASCADES];   // coarse to fine: each one's scale and shift of x and y
    vec4 nearest_depths;       // of the caster nearest the light, in each cascade
    float texel;               // of the coarsest cascade, in world units, where w is 1
    float inverse_side;        // of the image
    uint is_cascaded;
    uint is_cube;              // six faces, three by two; `map_from_offset` then only moves the light to 0
    vec2 depth_range;          // the distances at which depth is 1 and 0
    float radius;              // of a lamp; or the tangent of half a sun's angle
};

layout(set = SET_VIEW, binding = VIEW_UNIFORMS) uniform View {
    uvec4 unread;              // see quirks/inlines_uniforms.glsl
    mat4 clip_from_offset;     // reversed-Z: depth is 1 at `near` and 0 at `far`
    vec4 background;           // premultiplied
    vec3 forward;
    float far;
    vec3 right;                // to the picture's edge, at depth 1 in perspective
    float weight_distance;     // where weighted transparency's weight is 1
    vec3 down;
    float scatter;
    vec3 fog_color;
    float fog_density;
    float fog_end;
    float fog_inverse_length;  // 1 / (end - start)
    float fog_falloff;
    float height_in_fog;       // of the eye, above the fog's `height`
    vec2 inverse_size;
    float froxel_reach;        // the distance of the last slice of froxels but one
    float froxel_focus;        // slices lie closer together before this distance
    vec2 depth_range;          // the depths at which z is 1 and 0
    vec2 shift;                // of the picture, in clip space, for `intrinsics` or Direct3D 9's pixel centres
    float anisotropy;
    float ground_height;       // above the eye
    float ground_opacity;      // 0 where there is none
    float ambient_luminance;
    vec2 environment_rotation;     // the cosine and the sine of its rotation
    vec2 inverse_atlas_size;
    vec2 panorama_size;
    float environment_scale;   // from the atlas's numbers to the map's
    float environment_light;   // the same, times its intensity
    float inverse_environment_power; // of the atlas's luminance over the whole sphere
    float fog_crowding;        // how much closer marched slices lie where the world's fog begins
    float column_width;        // of a froxel, in pixels
    uint tiles_across;         // in the fog's shadows
    vec4 external_depth;           // see external_scene.frag
    float exposure;
    int light_count;
    int march_steps;           // the most that a column of marched fog may take
    uvec4 zeros;               // for the same quirk
    Noise fog_noise;
    vec2 tile_size;            // as a share of the fog's shadows
    float tile_inset;          // half a texel, as a share of a tile
    float froxel_slices;
    Light lights[MAX_LIGHTS];
    Volume volumes[MAX_VOLUMES];
    Shadow shadows[2 * MAX_SHADOWS]; // each light's shadow map, and then each one's tint map
} view;

#define LIGHT_COUNT (LIGHT_CLASS == LIGHTS_MANY ? view.light_count : LIGHT_CLASS)

#include "lib/uniforms.glsl"
#include "quirks/inlines_uniforms.glsl"

// The share of a depth that rounding may add to it or take from it: 2^-19.
const float ROUNDING = 1.0 / (1 << DEPTH_PRECISION_BITS);

struct Ray {
    vec3 origin;
    vec3 direction;
    float distance; // to its end
};

Ray ray_to(vec3 offset) {
    if (ORTHOGRAPHIC) {
        float depth = dot(offset, view.forward);
        return Ray(offset - depth * view.forward, view.forward, max(depth, 0.0));
    }
    float range = max(length(offset), 1e-20);
    return Ray(vec3(0.0), offset * (1.0 / range), range);
}

// Out to the background, through a point of the picture from (0, 0) to (1, 1).
Ray ray_through(vec2 point) {
    point = 2.0 * point - 1.0 - view.shift;
    vec3 aside = point.x * view.right + point.y * view.down;
    if (ORTHOGRAPHIC) return Ray(aside, view.forward, max(view.far, 0.0));
    return Ray(vec3(0.0), normalize(view.forward + aside), view.far);
}

float saturate(float x) { return clamp(x, 0.0, 1.0); }
vec3 saturate(vec3 x) { return clamp(x, 0.0, 1.0); }
vec4 saturate(vec4 x) { return clamp(x, 0.0, 1.0); }
float max3(vec3 color) { return max(color.r, max(color.g, color.b)); }

// Zero stays zero, where `normalize` gives NaN.
vec3 unit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-37)); }

float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

// Some unit vector at right angles to the unit vector `n`.
vec3 perpendicular(vec3 n) { return normalize(abs(n.y) < 0.999 ? vec3(n.z, 0.0, -n.x) : vec3(0.0, -n.z, n.y)); }

// The height of a pixel in the world, at this depth.
float pixel_size(float depth) {
    return 2.0 * length(view.down) * view.inverse_size.y * (ORTHOGRAPHIC ? 1.0 : depth);
}
