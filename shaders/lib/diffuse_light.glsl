// Multiple scattering: the light that reaches a point other than straight from a light. src/render/scattering solves for it
// on a lattice, whose cells are of one size between each two knots of an axis. The first half of the texture's slices hold
// the mean radiance and the sky's visibility, and the second half the flux.

#extension GL_EXT_control_flow_attributes : require

#include "lib/grids.glsl"

// The radiance that travels in the direction d is mean * (1 + 3 dot(flow, d)). That includes the environment's.
struct DiffuseLight {
    vec3 mean;
    vec3 flow;
    float sky; // about the fraction of the environment's light that arrives unscattered
};

DiffuseLight diffuse_light_at(vec3 offset) {
    vec3 cell = vec3(0.0), size = vec3(textureSize(grids[DIFFUSE_LIGHT_GRID], 0));
    [[unroll]] for (int i = 0; i < LATTICE_SEGMENTS; i++) {
        cell += view.lattice_slopes[i].xyz * (clamp(offset, view.lattice_knots[i].xyz, view.lattice_knots[i + 1].xyz) - view.lattice_knots[i].xyz);
    }
    vec3 uvw = clamp(cell, vec3(0.5), size * vec3(1.0, 1.0, 0.5) - 0.5) / size;
    vec4 mean = textureLod(grids[DIFFUSE_LIGHT_GRID], uvw, 0.0);
    vec3 flux = textureLod(grids[DIFFUSE_LIGHT_GRID], uvw + vec3(0.0, 0.0, 0.5), 0.0).xyz;
    return DiffuseLight(view.diffuse_light_scale * mean.rgb, flux / max(luminance(mean.rgb), 1e-12), mean.a);
}

// Returns what the diffuse light adds to `sky` times the environment's own light, which has finer detail. `lobe` weights
// the directions: it is -2 times a surface's normal, or 3 g times the direction into which a medium scatters.
vec3 beyond_the_sky(DiffuseLight light, vec3 lobe) {
    vec3 whole = light.mean * (1.0 + dot(light.flow, lobe));
    return ENVIRONMENT ? whole - light.sky * view.sky_mean.xyz * (1.0 + dot(view.sky_flow.xyz, lobe)) : whole;
}
