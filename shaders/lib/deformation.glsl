// Morph targets, then linear blend skinning. src/scene/motion/deformation.rs says how the words are laid out,
// and src/render/prepare/poses.rs how a pose is.
//
// A vertex fetches its own list, so it may have any number of joints, and pays only for the targets that move it.

layout(set = SET_DRAW, binding = DRAW_DEFORMATION, std430) restrict readonly buffer Deformation { uint deformation[]; };
layout(set = SET_DRAW, binding = DRAW_POSES, std430) restrict readonly buffer Poses { vec4 poses[]; };

layout(location = 11) in uint deformation_start;
layout(location = 12) in uint pose_start; // for each instance

void deform(inout vec3 position, inout vec3 normal, inout vec3 tangent) {
    uint joints = deformation[deformation_start], displacements = deformation[deformation_start + 1];
    uint first_joint = uint(poses[pose_start].x), first_weight = pose_start + 1;

    for (uint i = 0, at = deformation_start + 2 + 2 * joints; i < displacements; i++, at += 4) {
        uint target = deformation[at] / 4, moved = deformation[at] % 4;
        vec3 offset = uintBitsToFloat(uvec3(deformation[at + 1], deformation[at + 2], deformation[at + 3]));
        offset *= poses[first_weight + target / 4][target % 4];
        position += moved == 0 ? offset : vec3(0.0);
        normal += moved == 1 ? offset : vec3(0.0);
        tangent += moved == 2 ? offset : vec3(0.0);
    }
    if (joints == 0) return;

    mat3x4 skin = mat3x4(0.0); // three rows
    for (uint i = 0, at = deformation_start + 2; i < joints; i++, at += 2) {
        uint rows = first_joint + 3 * deformation[at];
        skin += uintBitsToFloat(deformation[at + 1]) * mat3x4(poses[rows], poses[rows + 1], poses[rows + 2]);
    }
    position = vec4(position, 1.0) * skin;
    tangent = vec4(tangent, 0.0) * skin;
    // By the cofactors, as in mesh.vert.
    vec3 x = skin[0].xyz, y = skin[1].xyz, z = skin[2].xyz;
    normal = (dot(x, cross(y, z)) < 0.0 ? -normal : normal) * mat3(cross(y, z), cross(z, x), cross(x, y));
    normal *= inversesqrt(max(dot(normal, normal), 1e-37));
}
