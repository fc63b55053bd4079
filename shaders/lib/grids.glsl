// The view's 3D textures. They share one sampler array, so that a scene binds only those that it uses.

#ifndef GRIDS
#define GRIDS
layout(set = SET_VIEW, binding = VIEW_GRIDS) uniform sampler3D grids[GRID_COUNT];
#endif
