// The scene's up axis, which the ground, the environment and height fog follow. See src/scene/axis.rs.

// Rotates a vector so that the scene's up axis becomes +Y.
vec3 to_upright(vec3 v) {
    return UP_AXIS == 0 ? v : UP_AXIS == 1 ? vec3(v.x, v.z, -v.y) : UP_AXIS == 2 ? vec3(-v.y, v.x, v.z)
         : UP_AXIS == 3 ? vec3(v.x, -v.y, -v.z) : UP_AXIS == 4 ? vec3(v.x, -v.z, v.y) : vec3(v.y, -v.x, v.z);
}

// The inverse of that rotation, which is its transpose.
vec3 from_upright(vec3 v) {
    return v * mat3(to_upright(vec3(1.0, 0.0, 0.0)), to_upright(vec3(0.0, 1.0, 0.0)), to_upright(vec3(0.0, 0.0, 1.0)));
}

#define UP from_upright(vec3(0.0, 1.0, 0.0))

float height_of(vec3 v) { return to_upright(v).y; }
