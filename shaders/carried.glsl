// The uniforms that most fragments read.
//
// A workaround for lavapipe before Mesa 23, whose fragment shaders fetch each uniform for each
// lane by itself; that takes half their time. With CARRY, the vertex shader reads these instead and
// hands them on as flat inputs. Without it, the inputs are unused and the driver deletes them.

#include "material.glsl"

// The shader defines CARRIED as `in` or `out`, if it has these.
#ifdef CARRIED
layout(location = 6) flat CARRIED vec4 carried_color;
layout(location = 7) flat CARRIED vec4 carried_ambient;
layout(location = 8) flat CARRIED vec4 carried_fog;
layout(location = 9) flat CARRIED vec4 carried_backward;
layout(location = 10) flat CARRIED vec4 carried_light;
layout(location = 11) flat CARRIED vec3 carried_highlight;
#endif

#ifdef FRAGMENT_OF_MESH
#define EITHER(carried, uniform_value) (CARRY ? carried : uniform_value)
#else
#define EITHER(carried, uniform_value) (uniform_value)
#endif
#define OF_LIGHT(carried, uniform_value) (light == 0 ? EITHER(carried, uniform_value) : uniform_value)

vec4 material_color() { return EITHER(carried_color, material.color); }
vec3 material_ambient() { return EITHER(carried_ambient.rgb, material.ambient); }
float material_shininess() { return EITHER(carried_ambient.w, material.shininess); }
float material_roughness() { return EITHER(carried_ambient.w, material.roughness); }
float material_metallic() { return EITHER(carried_light.w, material.metallic); }

vec3 fog_color() { return EITHER(carried_fog.rgb, view.fog_color); }
float fog_density() { return EITHER(carried_fog.w, view.fog_density); }
float fog_inverse_length() { return EITHER(carried_fog.w, view.fog_inverse_length); }
float fog_end() { return EITHER(carried_backward.w, view.fog_end); }

vec3 light_backward(int light) { return OF_LIGHT(carried_backward.xyz, view.lights[light].backward); }
vec3 light_color(int light) { return OF_LIGHT(carried_light.rgb, view.lights[light].color); }
vec3 light_highlight(int light) {
    vec3 tint = SHADING == SHADING_PHONG ? material.specular : vec3(1.0);
    return OF_LIGHT(carried_highlight, view.lights[light].specular * tint);
}

#if defined(CARRIED) && !defined(FRAGMENT_OF_MESH)
void carry() {
    carried_color = material_color();
    carried_fog = vec4(fog_color(), FOG_MODE == FOG_LINEAR ? fog_inverse_length() : fog_density());
    carried_backward = vec4(light_backward(0), fog_end());
    if (LIGHT_COUNT == 0) return;
    carried_ambient = vec4(material_ambient(), SHADING == SHADING_PBR ? material_roughness() : material_shininess());
    carried_light = vec4(light_color(0), material_metallic());
    if (SHINY || SHADING == SHADING_PBR) carried_highlight = light_highlight(0);
}
#endif
