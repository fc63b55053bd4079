// QUIRK_UNIFORMS_VIA_VARYINGS. Before Mesa 23, lavapipe's fragment shaders load each uniform separately for each SIMD
// lane, which takes half their time. So the vertex shader passes the most used uniforms as flat varyings. Without the
// quirk these are unused, and the driver removes them.

#if defined(MESH_VERTEX) || defined(MESH_FRAGMENT)
#ifdef MESH_VERTEX
#define VARYING flat out
#else
#define VARYING flat in
#endif
layout(location = 6) VARYING vec4 varying_color;
layout(location = 7) VARYING vec4 varying_ambient;
layout(location = 8) VARYING vec4 varying_fog;
layout(location = 9) VARYING vec4 varying_backward;
layout(location = 10) VARYING vec4 varying_light;
layout(location = 11) VARYING vec3 varying_specular;
#if defined(RANKED) && RANKED
layout(location = 12) VARYING uvec4 varying_tile;
#endif
#endif

#ifdef MESH_FRAGMENT
#define OR_VARYING(value, input) (QUIRK_UNIFORMS_VIA_VARYINGS ? input : value)
#else
#define OR_VARYING(value, input) (value)
#endif
#define OR_FIRST_LIGHT(value, input) (light == 0 ? OR_VARYING(value, input) : value)

#ifdef MESH_VERTEX
void write_uniforms_to_varyings() {
    varying_color = material.color;
    varying_fog = vec4(view.fog_color, FOG_MODE == FOG_LINEAR ? view.fog_inverse_length : view.fog_density);
    varying_backward = vec4(view.lights[0].backward, view.fog_end);
#if RANKED
    Tile tile = pushed.tile;
    varying_tile = uvec4(tile.corner, tile.width_and_pool_mask, tile.counters, tile.capacity);
#endif
    if (LIGHT_CLASS == 0 && SHADING == SHADING_UNLIT) return;
    varying_ambient = vec4(material.ambient, SHADING == SHADING_PBR ? material.roughness : material.shininess);
    varying_light = vec4(view.lights[0].color, material.metallic);
    if (SHADING == SHADING_PBR) varying_specular = view.lights[0].specular;
    if (SPECULAR) varying_specular = view.lights[0].specular * material.specular;
}
#endif
