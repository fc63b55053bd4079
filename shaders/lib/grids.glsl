// The view's 3D images. They share an array, so that a scene binds only those that it has.

#ifndef GRIDS
#define GRIDS
layout(set = SET_VIEW, binding = VIEW_GRIDS) uniform sampler3D grids[GRID_COUNT];
#endif
