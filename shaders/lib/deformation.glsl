// Applies morph targets, then linear blend skinning. src/scene/motion/deformation.rs defines the layout of
// `deformation`, and src/render/snapshot/poses.rs that of `poses`.
//
// Each vertex has a variable-length list, so it can have any number of joints, and skips targets that do not move it.

layout(set = SET_DRAW, binding = DRAW_DEFORMATION, std430) restrict readonly buffer Deformation { uint deformation[]; };
layout(set = SET_DRAW, binding = DRAW_POSES, std430) restrict readonly buffer Poses { vec4 poses[]; };

layout(location = 11) in uint deformation_start;
layout(location = 12) in uint pose_start; // per instance

void deform(inout Vertex vertex) {
    uint joints = deformation[deformation_start], displacements = deformation[deformation_start + 1];
    uint first_joint = uint(poses[pose_start].x), first_weight = pose_start + 1;

    for (uint i = 0, at = deformation_start + 2 + 2 * joints; i < displacements; i++, at += 4) {
        uint target = deformation[at] / 8, attribute_id = deformation[at] % 8;
        vec3 offset = uintBitsToFloat(uvec3(deformation[at + 1], deformation[at + 2], deformation[at + 3]));
        offset *= poses[first_weight + target / 4][target % 4];
        // `attribute_id` is a variant of the Rust enum `Morphed`.
        vertex.position += attribute_id == 0 ? offset : vec3(0.0);
        vertex.normal += attribute_id == 1 ? offset : vec3(0.0);
        vertex.tangent.xyz += attribute_id == 2 ? offset : vec3(0.0);
        vertex.color += attribute_id == 3 ? vec4(offset, 0.0) : vec4(0.0, 0.0, 0.0, attribute_id == 4 ? offset.x : 0.0);
        vertex.uv += attribute_id == 5 ? offset.xy : vec2(0.0);
        vertex.second_uv += attribute_id == 6 ? offset.xy : vec2(0.0);
    }
    vertex.color = clamp(vertex.color, 0.0, 1.0);
    if (joints == 0) return;

    mat3x4 skin = mat3x4(0.0); // an affine matrix, stored as three rows
    for (uint i = 0, at = deformation_start + 2; i < joints; i++, at += 2) {
        uint rows = first_joint + 3 * deformation[at];
        skin += uintBitsToFloat(deformation[at + 1]) * mat3x4(poses[rows], poses[rows + 1], poses[rows + 2]);
    }
    // Normals are transformed by the cofactor matrix, as in mesh.vert.
    vec3 x = skin[0].xyz, y = skin[1].xyz, z = skin[2].xyz;
    float mirroring = dot(x, cross(y, z)) < 0.0 ? -1.0 : 1.0;
    vec3 normal = mirroring * vertex.normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    vertex.position = vec4(vertex.position, 1.0) * skin;
    vertex.normal = normal * inversesqrt(max(dot(normal, normal), 1e-37));
    vertex.tangent = vec4(vec4(vertex.tangent.xyz, 0.0) * skin, mirroring * vertex.tangent.w);
}
