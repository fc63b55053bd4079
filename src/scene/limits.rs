//! The most that a scene may ask for. `docs/limits.md` has the same table.

pub(crate) const PICTURE_SIDE: u32 = 16_384;
pub(crate) const TEXTURE_SIDE: u32 = 16_384;
pub(crate) const IMAGE_FILE_BYTES: u64 = 2 << 30;
pub(crate) const TARGETS: usize = 16;
pub(crate) const TARGET_SIDE: u32 = 8192;
/// Every part of every copy of every object counts.
pub(crate) const INSTANCES: u64 = 100_000_000;
pub(crate) const VISIBLE_INSTANCES: usize = 8_000_000;
/// Stored in one mesh, however often they are placed.
pub(crate) const TRIANGLES: usize = 50_000_000;
/// Particles included. They fit the least storage buffer that Vulkan promises.
pub(crate) const SPRITES: usize = 2_000_000;
pub(crate) const TEXTURE_STAGES: usize = 3;
/// Columns, and rows.
pub(crate) const FLIPBOOK_SIDE: u32 = 256;
pub(crate) const LIGHTS: usize = 64;
pub(crate) const SHADOWED_LIGHTS: usize = 4;
pub(crate) const FOG_VOLUMES: usize = 32;
/// Of a density map.
pub(crate) const GRID_SIDE: u32 = 2048;
pub(crate) const GRID_CELLS: u64 = 1 << 28;
pub(crate) const GRID_FILE_BYTES: u64 = 4 << 30;
pub(crate) const SCENE_FILE_BYTES: u64 = 32 << 20;
/// For any number in a scene: products of a few of them must still fit 32-bit floats.
pub(crate) const MAGNITUDE: f32 = 1e12;

/// For a model's file, and for all the buffers of a glTF model once they are decompressed.
pub(crate) const MODEL_BYTES: u64 = 8 << 30;
/// Every placement of every part of one model counts.
pub(crate) const MODEL_INSTANCES: u64 = 8_000_000;
/// Every placement in one model counts.
pub(crate) const PLACED_TRIANGLES: u64 = 2_000_000_000;
/// Of all the textures of one model.
pub(crate) const MODEL_TEXELS: u64 = 2 << 30;
pub(crate) const NODE_DEPTH: usize = 4096;
pub(crate) const POLYGON_CORNERS: usize = 65_536;
pub(crate) const PLY_HEADER_BYTES: u64 = 4 << 20;
/// Of an OBJ or MTL file.
pub(crate) const STATEMENT_BYTES: usize = 64 << 20;
/// A glTF node with several parents counts once for each way to it.
pub(crate) const NODES: u64 = 32_000_000;
/// What a glTF model's buffers may claim of files that an earlier buffer has named.
pub(crate) const REPEATED_BYTES: u64 = 1 << 30;
/// Of the joints and morph targets of one primitive, and of all poses in a frame. Each fits the least storage
/// buffer that Vulkan promises.
pub(crate) const DEFORMATION_BYTES: usize = 128 << 20;
