// One vertex of a mesh, in the mesh's own space.
struct Vertex {
    vec3 position;
    vec3 normal;
    vec4 tangent; // w is the sign of the bitangent
    vec4 color;
    vec2 uv;
    vec2 second_uv;
};
