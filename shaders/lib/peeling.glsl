// Depth peeling (Everitt 2001): a refraction view holds only what lies behind a layer of glass.

layout(set = SET_VIEW, binding = VIEW_GLASS_DEPTH) uniform sampler2D glass_z;

bool is_peeled(float fragment_z) {
    if (!PEELED) return false;
    float z = abs(texelFetch(glass_z, ivec2(gl_FragCoord.xy), 0).r);
    return z > 0.0 && fragment_z > z;
}

void peel(float fragment_z) {
    if (is_peeled(fragment_z)) discard;
}
