// The constants that a pipeline is specialised for. The branches that they rule out are removed before the driver
// compiles the shader, so a feature that a scene does not use costs nothing.

// build.rs writes this from src/render/pipeline/specialization_table.rs, which explains each constant.
#include "specialization constants"

const bool MULTIPLE_SCATTERING = DIFFUSE_LIGHT_GRID > 0;

const bool VERTEX_COLORS = VERTEX_COLOR_FORM != COLORS_NONE || TINTED;
const bool LIT_AT_VERTICES = SHADING == SHADING_DIRECT3D9 && NORMALS && SHADOW_COUNT == 0 && !SELF_SHADOW;
