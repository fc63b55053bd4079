// A material's textures. It binds only those that it has, in the order of their *_MAP constants.

#if TEXTURED
layout(set = SET_MATERIAL, binding = MATERIAL_MAPS) uniform sampler2D maps[MAP_COUNT];

// A macro, because indexing samplers by anything but a constant is an optional feature.
#define SAMPLE_MAP(map, uv) (map > 0 ? texture(maps[INDEX_OF(map)], uv) : vec4(1.0))
#else
#define SAMPLE_MAP(map, uv) vec4(1.0)
#endif
