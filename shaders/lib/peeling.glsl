// Depth peeling (Everitt 2001): a backdrop holds only what lies behind a layer of glass.

layout(set = SET_VIEW, binding = VIEW_GLASS_DEPTH) uniform sampler2D glass_z;

void peel() {
    if (!PEELED) return;
    float z = abs(texelFetch(glass_z, ivec2(gl_FragCoord.xy), 0).r);
    if (z > 0.0 && gl_FragCoord.z > z) discard;
}
