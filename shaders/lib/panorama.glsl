// Maps a direction to texture coordinates in an equirectangular environment map.

const float PI = 3.14159265;

// Returns longitude in u and latitude in v, each from 0 to 1.
vec2 panorama_uv(vec3 direction) {
    direction = to_upright(direction);
    vec2 rotation = view.environment_rotation;
    vec2 horizontal = vec2(rotation.x * direction.x - rotation.y * direction.z, rotation.y * direction.x + rotation.x * direction.z);
    // `atan` is undefined at the poles.
    float longitude = atan(horizontal.y, horizontal.x + 1e-20);
    return vec2(longitude / (2.0 * PI) + 0.5, atan(length(horizontal), direction.y) / PI);
}
