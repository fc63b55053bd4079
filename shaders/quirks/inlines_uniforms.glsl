// QUIRK_INLINES_UNIFORMS. Lavapipe tries building uniforms' values into a shader that branches on them. Unless
// it then gives up, it compiles the shader again for every draw, and never frees one. It goes on in two cases:
//
// - The shader grows. By a slip it builds in the block's first word, whichever it meant, which splits a
//   vector's load. So nothing reads the start of a block.
// - The shader stores a much-used uniform in an array. It takes only the first four uniforms that it meets,
//   so a compute shader begins with four others.

#define KEEP_UNIFORMS_UNINLINED if (QUIRK_INLINES_UNIFORMS && (view.zeros.x | view.zeros.y | view.zeros.z | view.zeros.w) != 0) return
