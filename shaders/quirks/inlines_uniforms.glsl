// QUIRK_INLINES_UNIFORMS. Lavapipe tries to inline the values of uniforms that a shader branches on. Unless it gives
// up, it recompiles the shader for every draw, and never frees the variants. It persists in two cases:
//
// - Inlining makes the shader larger. A driver bug inlines the block's first word in place of the intended one,
//   which splits a vector load. So no shader reads the start of a uniform block.
// - The shader stores a much-used uniform in an array. Only the first four uniforms found are inlined, so each
//   compute shader begins by branching on four dummy ones.

#define KEEP_UNIFORMS_UNINLINED if (QUIRK_INLINES_UNIFORMS && (view.zeros.x | view.zeros.y | view.zeros.z | view.zeros.w) != 0) return
