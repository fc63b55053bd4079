// The hits of one band of paths. A band is `pushed.rays` pixels, in squares of one workgroup each. A path is a tree: at a
// surface it goes on through, and it may also be reflected. Each run of hits that goes on through is a *chain*.
//
// Hit 0 is the surface that the pixel shows. Each chain follows in one piece, after the hit that it starts from.

struct Hit {
    vec3 position;
    uint instance;   // 0 for the ground, the screen and the sky, whose hits need no material
    uint direction;  // of the arriving ray
    uint normal;     // facing that ray, interpolated but without a normal map
    uint leaf;
    uint flags;      // the HIT_* bits; above them, the surface's roughness, and the hit that this one's chain starts from
    vec2 weights;    // two of the barycentric coordinates
    float footprint; // the width of the pixel's ray cone
    float travelled; // the path's length from the camera
    uvec2 fog;       // L and T.r, from the start of the chain; for a chain that goes through hit 0, from the camera
    uvec2 kept;      // the transmittance of the glass since the hit before; w is the Fresnel reflectance here
    uvec2 medium;    // the absorption coefficient before the surface; w is about the hit's weight in the pixel
    uint spread;     // the roughness gathered so far, and the blur that it has caused, in pixels
    uint rank;       // the hit's place in its group's queue. For hit 0, the number of hits
    // light_hits.comp writes the occlusion and the visibility here, and shade_hits.comp then the surface's blend.
    // Until then, the third word has the other two channels of a coloured T.
    uvec4 first_result;
    uvec4 second_result;
};

#define FOG_OF(hit) Fog(COLORED_FOG ? vec3(unpack_halves(hit.fog).w, unpackHalf2x16(hit.first_result.z)) : unpack_halves(hit.fog).www, \
                        unpack_halves(hit.fog).rgb)

const uint HIT_STARTS_CHAIN = 1, HIT_STARTS_REFLECTION = 2, HIT_WANTS_REFLECTION = 4, HIT_HAS_REFLECTION = 8;
const uint HIT_IS_BACK_FACE = 16, HIT_LEAVES_SOLID = 32, HIT_IS_GROUND = 64, HIT_IS_IN_SOLID = 128;
const uint HIT_ROUGHNESS_SHIFT = 8, HIT_PARENT_SHIFT = 16;

layout(set = SET_PASS, binding = PASS_HITS, std430) restrict buffer Hits { Hit hits[]; };

// The hits are sorted by *group*: the primitives that share a pipeline and textures. The buffer begins with the groups'
// headers, and the first three words of each are a VkDispatchIndirectCommand.
layout(set = SET_PASS, binding = PASS_QUEUE, std430) restrict buffer Queue { uint queue[]; };
#define QUEUE_COUNTER(group) queue[GROUP_WORDS * (group) + 3]
#define QUEUE_START(group) queue[GROUP_WORDS * (group) + 4]
#define QUEUE_LENGTH(group) queue[GROUP_WORDS * (group) + 5]

// The group of each primitive.
layout(set = SET_PASS, binding = PASS_GROUPS, std430) restrict readonly buffer Groups { uint groups[]; };

// Neighbouring rays have their hits side by side.
uint hit_index(uint number) {
    return number * pushed.rays + gl_GlobalInvocationID.x;
}

ivec2 pixel_of_path() {
    uint tile = pushed.first_tile + gl_WorkGroupID.x, columns = (pushed.size.x + TRACE_GROUP - 1) / TRACE_GROUP;
    return pushed.corner + TRACE_GROUP * ivec2(tile % columns, tile / columns) + place_in_group();
}

// A shaded hit is a blend with the light from behind it, as a fragment of exact transparency is. `reflectance` is the
// weight of its reflected chain.
void store_blend(uint index, uint equation, vec4 source, vec4 constant, vec3 reflectance) {
    hits[index].first_result = uvec4(pack_halves(source), pack_halves(constant));
    hits[index].second_result = uvec4(pack_halves(vec4(reflectance, 0.0)), equation, 0);
}

void store_over(uint index, vec4 premultiplied) {
    store_blend(index, EQUATION_OVER, premultiplied, vec4(0.0), vec3(0.0));
}
