//! Numbers that the host and the shaders must agree on. `build.rs` reads this file too, and
//! defines each one as a GLSL macro.

macro_rules! shared {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* #[allow(dead_code, reason = "only shaders read some")] pub const $name: u32 = $value;)*

        #[allow(dead_code, reason = "only build.rs reads the list")]
        pub const ALL: &[(&str, u32)] = &[$((stringify!($name), $name)),*];
    };
}

shared! {
    MAX_LIGHTS = 64;
    /// The `light_class` of a pipeline that reads the number of lights from a uniform.
    LIGHTS_MANY = 255;
    MAX_VOLUMES = 32;
    MAX_SHADOWS = 4;
    CASCADES = 4;
    /// The 3D images that a view samples: the froxels, the fog's shadows, the tint maps and the diffuse light.
    MAX_GRIDS = 4;
    /// Each axis of the diffuse light's lattice has up to this many stretches of equal cells.
    LATTICE_SEGMENTS = 12;
    /// A transfer function is tabulated in this many steps, and searched with this many bisections.
    TRANSFER_STEPS = 2048;
    TRANSFER_BISECTIONS = 7;
    /// The images with a texel for each pixel's surface: its occlusion, its two kinds of traced light, and its fog.
    MAX_SCREEN_IMAGES = 4;
    MAX_SAMPLES = 8;

    /// This and the next three define coplanar fragments in exact transparency. Depths are compared to this many bits.
    DEPTH_PRECISION_BITS = 19;
    /// A fragment's depth tolerance is stored as a float's bits, shifted right by this much.
    TOLERANCE_SHIFT = 22;
    /// The direction of a fragment's depth slope is quantised to this many values.
    SLOPE_DIRECTIONS = 16;
    /// Coplanar fragments may differ by this many steps of tolerance, and span this many slope directions.
    TIE_STEPS = 2;

    /// The most textures in one material.
    MAX_MAPS = 20;

    /// The descriptor sets, each followed by its bindings. `layouts.rs` lists the bindings in the same order.
    SET_VIEW = 0;
    VIEW_UNIFORMS = 0;
    VIEW_SHADOW_MAPS = 1;
    VIEW_GRIDS = 2;
    VIEW_OPAQUE_DEPTH = 3;
    VIEW_ENVIRONMENT = 4;
    VIEW_SCREEN_IMAGES = 5;
    VIEW_REFRACTION = 6;

    SET_PASS = 1;
    PASS_INPUTS = 0;
    PASS_HEADS = 1;
    PASS_KEYS = 2;
    PASS_COLORS = 3;
    PASS_COUNTERS = 4;
    /// The pass set's bindings in the passes that write a 3D image.
    PASS_GRID = 0;
    PASS_GRID_INPUTS = 1;
    PASS_DENSITY_MAPS = 2;
    PASS_TRANSFER_FUNCTIONS = 3;
    /// The pass set's bindings in the passes that trace rays, and in their filters.
    PASS_TRACED = 0;
    PASS_SUMS = 1;
    PASS_FILTERED = 2;
    PASS_HITS = 3;
    PASS_QUEUE = 4;
    PASS_GROUPS = 5;
    /// The pass set's binding in the two passes that explain a pixel.
    PASS_RECORDS = 0;

    /// The pass set's bindings in the passes that project and sort splats.
    PASS_PROJECTED = 0;
    PASS_TILE_LISTS = 1;
    PASS_SOURCE = 2;
    PASS_TARGET = 3;
    PASS_BUCKETS = 4;
    PASS_LENGTHS = 5;

    /// Passes that read the sorted splats have no material, so they use its set.
    SET_SPLATS = 2;
    SPLAT_IMAGES = 0;
    SPLAT_DEPTHS = 1;
    SPLAT_SAMPLE_DEPTHS = 2;

    SET_MATERIAL = 2;
    MATERIAL_UNIFORMS = 0;
    MATERIAL_MAPS = 1;

    SET_DRAW = 3;
    DRAW_SPRITES = 0;
    DRAW_DEFORMATION = 0;
    DRAW_POSES = 1;
    DRAW_BACKDROP = 0;
    DRAW_EXTERNAL_COLOR = 0;
    DRAW_EXTERNAL_DEPTH = 1;

    SHADING_UNLIT = 0;
    SHADING_PHONG = 1;
    SHADING_PBR = 2;
    SHADING_DIRECT3D9 = 3;

    /// The combine operations of a texture stage.
    OP_MODULATE = 0;
    OP_MODULATE_2X = 1;
    OP_MODULATE_4X = 2;
    OP_ADD = 3;
    OP_ADD_SIGNED = 4;
    OP_BLEND_TEXTURE_ALPHA = 5;

    /// The wrap modes within one frame of a flipbook.
    WRAP_REPEAT = 0;
    WRAP_MIRROR = 1;
    WRAP_CLAMP = 2;

    /// What a soft particle fades: only its alpha, or its colour too.
    SOFT_NONE = 0;
    SOFT_ALPHA = 1;
    SOFT_TO_BLACK = 2;
    SOFT_TO_GREY = 3;
    SOFT_TO_WHITE = 4;

    FOG_NONE = 0;
    FOG_LINEAR = 1;
    FOG_EXP = 2;
    FOG_EXP2 = 3;
    FOG_HEIGHT = 4;

    STAGE_PIXEL = 0;
    STAGE_VERTEX = 1;
    STAGE_VERTEX_COLOR = 2;

    /// Vertex colours: none, used as they are, or decoded from sRGB.
    COLORS_NONE = 0;
    COLORS_PLAIN = 1;
    COLORS_SRGB = 2;

    /// How much in-scattered light a surface adds: all, in proportion to its alpha, or none.
    SHARE_ALL = 0;
    SHARE_ALPHA = 1;
    SHARE_NONE = 2;

    /// The forms in which a shader hands its colour to blending; see `blend.glsl`.
    FORM_OPAQUE = 0;
    FORM_STRAIGHT = 1;
    FORM_OVER = 2;
    FORM_ADDITIVE = 3;
    FORM_MULTIPLICATIVE = 4;
    FORM_FOGGED_MULTIPLY = 5;
    FORM_FOGGED_SCREEN = 6;
    FORM_GLASS = 7;
    FORM_REFRACTED = 8;

    /// What the output pass applies: nothing, only the exposure, or a tone map too.
    TONE_NONE = 0;
    TONE_EXPOSURE = 1;
    TONE_NEUTRAL = 2;
    TONE_ACES = 3;

    /// What the film averages. With `FILM_NONE`, the output pass writes the picture itself.
    FILM_NONE = 0;
    FILM_TONE_MAPPED = 1;
    FILM_RADIANCE = 2;

    /// The encoding of an external colour image, as a shader sees it: sRGB-encoded values; linear values up
    /// to 1, which the format encodes; or unbounded linear values.
    EXTERNAL_NONE = 0;
    EXTERNAL_UNORM = 1;
    EXTERNAL_SRGB = 2;
    EXTERNAL_FLOAT = 3;

    /// Order-independent transparency: what the output pass lays over the scene.
    OIT_NONE = 0;
    OIT_WEIGHTED = 1;
    /// Exact, with premultiplied-alpha blending for every fragment.
    OIT_OVER = 2;
    /// Exact, with a blend equation stored in each fragment.
    OIT_ANY_BLEND = 3;

    /// The bits of a fragment's link word that hold its depth tolerance.
    TOLERANCE_BITS = 6;

    /// The most fragments that an explained pixel may have, and the kinds of fragment record.
    MAX_RECORDS = 60000;
    RECORD_BACKGROUND = 0;
    RECORD_GROUND = 1;
    RECORD_SURFACE = 2;
    RECORD_SPLAT = 3;
    /// How a recorded fragment is blended in the replay.
    STEP_REPLACE = 0;
    STEP_FIXED_FUNCTION = 1;
    STEP_EXACT = 2;
    STEP_WEIGHTED = 3;
    STEP_SPLAT = 4;

    /// The texels in a row of the images of projected splats and of their tiles' lists.
    SPLAT_IMAGE_WIDTH = 4096;
    /// The most columns and rows of tiles. With them, a thread of the sort stays within lavapipe's 65,535 iterations.
    MAX_SPLAT_COLUMNS = 192;
    MAX_SPLAT_ROWS = 128;
    /// The lists follow a table of where each starts, whose rows have this stride.
    SPLAT_TABLE_STRIDE = 256;
    SPLAT_TABLE_TEXELS = SPLAT_TABLE_STRIDE * MAX_SPLAT_ROWS;
    SPLAT_GROUP = 64;
    /// A thread of the sort takes this many items or counts.
    SORT_CHUNK = 256;
    /// The kernels of one pass of the sort, and what a pass sorts by.
    SORT_COUNT = 0;
    SORT_SUM = 1;
    SORT_SCAN = 2;
    SORT_SCATTER = 3;
    BY_DEPTH = 0;
    BY_COLUMN = 1;
    BY_ROW = 2;
    /// The most splats of a list that one dispatch composites. Lavapipe allows a shader 65,535 iterations.
    SPLATS_PER_ROUND = 60000;

    /// The side of a workgroup in the passes that write a 3D image.
    GRID_GROUP = 8;
    /// The period of the noise lattice, in cells.
    NOISE_PERIOD = 1024;
    /// The tangent of half a cube face's angle, in percent. What is over 100 leaves room for filters.
    CUBE_FACE_SLOPE = 106;
    /// The number of depth layers in a tint map: the nearest three surfaces, and the farthest.
    TINT_LAYERS = 4;
    TINT_SLICES = 3;
    BLURRED_TINT_SIDE = 128;

    /// The environment atlas: its prefiltered levels, their widths, and the sides of its two lookup tables.
    ROUGHNESS_LEVELS = 8;
    WIDEST_LEVEL = 512;
    NARROWEST_LEVEL = 64;
    TABLE_SIDE = 32;
    LIGHT_TABLE_SIDE = 128;
    /// The texel offsets of the atlas's parts.
    ATLAS_ALBEDO_X = 1232;
    ATLAS_LIGHTS_X = 1264;
    ATLAS_PANORAMA_Y = 258;

    /// Texels in a row of an image that holds bounding volume hierarchies.
    BVH_WIDTH = 4096;
    /// The texels of one primitive in the table that follows the top-level BVH.
    PRIMITIVE_TEXELS = 8;
    /// The side of a workgroup in the passes that trace rays.
    TRACE_GROUP = 8;
    /// The most BVH nodes that one pixel's rays may visit in one dispatch.
    MAX_BOXES_PER_PIXEL = 32768;
    /// Every pixel gets the first batch of occlusion's rounds. The noisiest get this many.
    OCCLUSION_BATCHES = 4;
    /// The distance between the taps of the occlusion filter's last step, in pixels.
    WIDEST_OCCLUSION_STRIDE = 16;
    /// The size of a group's header in the queue of hits.
    GROUP_WORDS = 8;
    /// The blend equation of a premultiplied colour, as `Blending::packed` gives it.
    EQUATION_OVER = 0x710710;

    /// Which layer of a surface gets a traced reflection, and the roughness from which none does.
    REFLECTS_NOTHING = 0;
    REFLECTS_IN_BASE = 1;
    REFLECTS_IN_COAT = 2;
    MAX_MIRROR_ROUGHNESS_PERCENT = 35;

    /// The flags of an instance in the BVH. The first five select the instances that a kind of ray can meet: a line of
    /// sight, one that ignores refracting glass, a pixel's first ray, and the rays to the environment and to a light.
    TRACE_VISIBLE = 1 << 0;
    TRACE_UNBENT = 1 << 1;
    TRACE_STARTS_PATHS = 1 << 2;
    TRACE_BLOCKS_SKY = 1 << 3;
    TRACE_CASTS_SHADOWS = 1 << 4;
    TRACE_CULLS_FRONT = 1 << 5;
    TRACE_CULLS_BACK = 1 << 6;
    /// No light passes any part of it.
    TRACE_OPAQUE = 1 << 7;
    /// It has `transmission`. It may also refract, be a solid, be a closed solid, or fade by its alpha.
    TRACE_GLASS = 1 << 8;
    TRACE_REFRACTS = 1 << 9;
    TRACE_SOLID = 1 << 10;
    TRACE_CLOSED = 1 << 11;
    TRACE_FADES = 1 << 12;
    /// Some part of it is smooth enough to reflect a path that meets it.
    TRACE_MIRROR = 1 << 13;
    TRACE_NORMALS = 1 << 14;
    TRACE_LIT = 1 << 15;
    TRACE_FOGGED = 1 << 16;
    /// It has a thumbnail of its colour map, or of its metallic-roughness map.
    TRACE_COLOR_MAP = 1 << 17;
    TRACE_FINISH_MAP = 1 << 18;
}
