// QUIRK_POINT_SPRITES. Lavapipe shades squares of 16 pixels, and those on a sprite's diagonal once for
// each triangle. So a small sprite is one point, large enough to hold it. Nothing is interpolated
// across a point, so the fragment shader does that itself, and discards what lies beside the sprite.

#if !FULL || MSAA
#define IS_BESIDE_SPRITE false
#elif defined(MESH_VERTEX)
layout(location = 13) flat out mat2x4 offset_and_u_per_pixel;

// Takes the place of a corner's outputs. `edges` are the sprite's, along u and v.
void emit_point(vec3 centre_offset, mat2x3 edges) {
    vec2 half_picture = 0.5 / view.inverse_size, scale = half_picture / gl_Position.w;
    vec2 centre = (view.clip_from_offset * vec4(centre_offset, 1.0)).xy * scale + half_picture;
    mat2 pixel_from_uv = mat3x2(view.clip_from_offset) * edges;
    pixel_from_uv = mat2(pixel_from_uv[0] * scale, pixel_from_uv[1] * scale);

    // A point is clipped by its middle, so it stands on the part of the sprite that is in the picture.
    vec2 reach = 0.5 * (abs(pixel_from_uv[0]) + abs(pixel_from_uv[1])) + 1.0 / 128.0;
    vec2 least = max(centre - reach, 0.0), most = min(centre + reach, 2.0 * half_picture);
    gl_PointSize = max(max(most.x - least.x, most.y - least.y), 1.0);
    gl_Position.xy = (0.5 * (least + most) - half_picture) / scale;

    // Each value is given as it would be at the picture's corner.
    mat2 uv_per_pixel = inverse(pixel_from_uv);
    mat2x3 offset_per_pixel = edges * uv_per_pixel;
    offset_and_u_per_pixel = mat2x4(offset_per_pixel[0], uv_per_pixel[0].x, offset_per_pixel[1], uv_per_pixel[1].x);
    extra.yz = vec2(uv_per_pixel[0].y, uv_per_pixel[1].y);
    offset_and_u = vec4(centre_offset, 0.5) - offset_and_u_per_pixel * centre;
    normal_and_v.w = 0.5 - dot(extra.yz, centre);
}
#else
layout(location = 13) flat in mat2x4 offset_and_u_per_pixel;

vec4 offset_and_u_at(vec2 pixel) {
    return centre_offset_and_u + offset_and_u_per_pixel * pixel;
}

vec4 normal_and_v_at(vec2 pixel) {
    return vec4(centre_normal_and_v.xyz, centre_normal_and_v.w + dot(extra.yz, pixel));
}

// Half a step of the rasteriser's grid gives its rule: a pixel on the top or the left edge is inside.
bool is_beside_sprite() {
    vec2 pixel = gl_FragCoord.xy + 1.0 / 512.0;
    return !all(lessThan(abs(vec2(offset_and_u_at(pixel).w, normal_and_v_at(pixel).w) - 0.5), vec2(0.5)));
}

#define IS_BESIDE_SPRITE is_beside_sprite()
#define centre_offset_and_u (QUIRK_POINT_SPRITES ? offset_and_u_at(gl_FragCoord.xy) : centre_offset_and_u)
#define centre_normal_and_v (QUIRK_POINT_SPRITES ? normal_and_v_at(gl_FragCoord.xy) : centre_normal_and_v)
#endif
