// QUIRK_INLINES_UNIFORMS. If a shader stores a much-used uniform in an array or an output, lavapipe builds
// that uniform's value into the shader: in every frame anew, and it never frees the old one. It only takes
// the first four uniforms that it meets, and gives up if those gain nothing. So `main` begins with four.

#define KEEP_UNIFORMS_UNINLINED if (QUIRK_INLINES_UNIFORMS && (view.zeros.x | view.zeros.y | view.zeros.z | view.zeros.w) != 0) return
