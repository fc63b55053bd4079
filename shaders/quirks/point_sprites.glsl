// QUIRK_POINT_SPRITES. Lavapipe shades blocks of 16 pixels, and shades those on a quad's diagonal once per triangle. So
// a small sprite is drawn as one point that encloses it. Points have no interpolation, so the fragment shader
// interpolates by itself, and discards fragments outside the sprite.

#if !FULL || MSAA
#define IS_OUTSIDE_SPRITE false
#elif defined(MESH_VERTEX)
layout(location = 13) flat out mat2x4 offset_and_u_per_pixel;

// Overwrites the vertex outputs with those of the point. `edges` are the sprite's edge vectors along u and v.
void emit_point(vec3 centre_offset, mat2x3 edges) {
    vec2 half_viewport = 0.5 / view.inverse_size, scale = half_viewport / gl_Position.w;
    vec2 centre = (view.clip_from_offset * vec4(centre_offset, 1.0)).xy * scale + half_viewport;
    mat2 pixel_from_uv = mat3x2(view.clip_from_offset) * edges;
    pixel_from_uv = mat2(pixel_from_uv[0] * scale, pixel_from_uv[1] * scale);

    // A point is clipped by its centre, so centre it on the part of the sprite that is on screen.
    vec2 half_extent = 0.5 * (abs(pixel_from_uv[0]) + abs(pixel_from_uv[1])) + 1.0 / 128.0;
    vec2 box_min = max(centre - half_extent, 0.0), box_max = min(centre + half_extent, 2.0 * half_viewport);
    gl_PointSize = max(max(box_max.x - box_min.x, box_max.y - box_min.y), 1.0);
    gl_Position.xy = (0.5 * (box_min + box_max) - half_viewport) / scale;

    // Each attribute is passed as its value at the screen's origin and its gradient per pixel.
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

// An offset of half a subpixel reproduces the rasteriser's top-left fill rule.
bool is_outside_sprite() {
    vec2 pixel = gl_FragCoord.xy + 1.0 / 512.0;
    return !all(lessThan(abs(vec2(offset_and_u_at(pixel).w, normal_and_v_at(pixel).w) - 0.5), vec2(0.5)));
}

#define IS_OUTSIDE_SPRITE is_outside_sprite()
#define centre_offset_and_u (QUIRK_POINT_SPRITES ? offset_and_u_at(gl_FragCoord.xy) : centre_offset_and_u)
#define centre_normal_and_v (QUIRK_POINT_SPRITES ? normal_and_v_at(gl_FragCoord.xy) : centre_normal_and_v)
#endif
