// Accessors for the most used uniforms, so that QUIRK_UNIFORMS_VIA_VARYINGS can replace them with varyings.

#include "lib/material.glsl"
#include "quirks/uniforms_via_varyings.glsl"

vec4 material_color() { return OR_VARYING(material.color, varying_color); }
vec3 material_ambient() { return OR_VARYING(material.ambient, varying_ambient.rgb); }
float material_shininess() { return OR_VARYING(material.shininess, varying_ambient.w); }
float material_roughness() { return OR_VARYING(material.roughness, varying_ambient.w); }
float material_metallic() { return OR_VARYING(material.metallic, varying_light.w); }

vec3 fog_color() { return OR_VARYING(view.fog_color, varying_fog.rgb); }
float fog_density() { return OR_VARYING(view.fog_density, varying_fog.w); }
float fog_inverse_length() { return OR_VARYING(view.fog_inverse_length, varying_fog.w); }
float fog_end() { return OR_VARYING(view.fog_end, varying_backward.w); }

vec3 light_backward(int light) { return OR_FIRST_LIGHT(view.lights[light].backward, varying_backward.xyz); }
vec3 light_color(int light) { return OR_FIRST_LIGHT(view.lights[light].color, varying_light.rgb); }
vec3 light_specular(int light) {
    vec3 tint = SHADING == SHADING_PBR ? vec3(1.0) : material.specular;
    return OR_FIRST_LIGHT(view.lights[light].specular * tint, varying_specular);
}
