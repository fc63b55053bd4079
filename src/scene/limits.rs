//! The most that a scene may ask for. `docs/limits.md` has the same table.

pub(crate) const PICTURE_SIDE: u32 = 16_384;
pub(crate) const TEXTURE_SIDE: u32 = 16_384;
pub(crate) const IMAGE_FILE_BYTES: u64 = 2 << 30;
pub(crate) const TARGETS: usize = 16;
pub(crate) const TARGET_SIDE: u32 = 8192;
/// The instances in a scene. Every part of every copy of every object counts.
pub(crate) const INSTANCES: u64 = 100_000_000;
pub(crate) const VISIBLE_INSTANCES: usize = 8_000_000;
/// The triangles stored in one mesh, however often they are placed.
pub(crate) const TRIANGLES: usize = 50_000_000;
/// The sprites and particles in a scene. They fit the smallest storage buffer range that Vulkan guarantees.
pub(crate) const SPRITES: usize = 2_000_000;
/// The splats of one capture, and those of all the copies that one view sees.
pub(crate) const SPLATS: u64 = 16_000_000;
pub(crate) const TEXTURE_STAGES: usize = 3;
/// The columns of a flipbook, and its rows.
pub(crate) const FLIPBOOK_SIDE: u32 = 256;
pub(crate) const LIGHTS: usize = 64;
pub(crate) const SHADOWED_LIGHTS: usize = 4;
pub(crate) const TRACKS: usize = 4096;
pub(crate) const FOG_VOLUMES: usize = 32;
/// The cells along one side of a density map.
pub(crate) const GRID_SIDE: u32 = 2048;
pub(crate) const GRID_CELLS: u64 = 1 << 28;
pub(crate) const GRID_FILE_BYTES: u64 = 4 << 30;
pub(crate) const SCENE_FILE_BYTES: u64 = 32 << 20;
/// The size of any number in a scene. Products of a few such numbers must still fit 32-bit floats.
pub(crate) const MAGNITUDE: f32 = 1e12;

/// The size of a model's file, and of all the buffers of a glTF model once they are decompressed.
pub(crate) const MODEL_BYTES: u64 = 8 << 30;
/// The instances in one model. Every placement of every part counts.
pub(crate) const MODEL_INSTANCES: u64 = 8_000_000;
/// The triangles of one model, counted once for each placement.
pub(crate) const PLACED_TRIANGLES: u64 = 2_000_000_000;
/// The texels of all the textures of one model.
pub(crate) const MODEL_TEXELS: u64 = 2 << 30;
pub(crate) const NODE_DEPTH: usize = 4096;
pub(crate) const POLYGON_CORNERS: usize = 65_536;
pub(crate) const PLY_HEADER_BYTES: u64 = 4 << 20;
/// The length of one statement in an OBJ or MTL file.
pub(crate) const STATEMENT_BYTES: usize = 64 << 20;
/// The nodes of a glTF model. A node with several parents counts once for each path to it.
pub(crate) const NODES: u64 = 32_000_000;
/// The bytes that a glTF model's buffers may read again from files that an earlier buffer has named.
pub(crate) const REPEATED_BYTES: u64 = 1 << 30;
/// Of the joints and morph targets of one primitive, and of all poses in a frame. Each fits the least storage
/// buffer that Vulkan promises.
pub(crate) const DEFORMATION_BYTES: usize = 128 << 20;
/// The most subframes in a picture.
pub const QUALITY: u32 = 256;
pub const COLOR_MAP_ROWS: usize = 4096;
