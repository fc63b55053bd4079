// From a direction to its place in a latitude-longitude picture of the environment.

const float PI = 3.14159265;

// Latitude and longitude, from 0 to 1.
vec2 panorama_uv(vec3 direction) {
    direction = to_upright(direction);
    vec2 turn = view.environment_rotation;
    vec2 level = vec2(turn.x * direction.x - turn.y * direction.z, turn.y * direction.x + turn.x * direction.z);
    // `atan` is undefined at the poles.
    float longitude = atan(level.y, level.x + 1e-20);
    return vec2(longitude / (2.0 * PI) + 0.5, atan(length(level), direction.y) / PI);
}
