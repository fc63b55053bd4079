// The attributes of one mesh vertex, in object space.
struct Vertex {
    vec3 position;
    vec3 normal;
    vec4 tangent; // w is the sign of the bitangent
    vec4 color;
    vec2 uv;
    vec2 second_uv;
};
