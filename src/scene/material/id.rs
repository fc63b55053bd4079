//! The handle by which objects share a material.

/// Names a material of one [`Scene`](crate::Scene) and of that scene's clones.
///
/// After the material is removed, or in another scene, it names nothing, and rendering an object
/// that holds it is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MaterialId {
    pub(in crate::scene) slot: u32,
    pub(in crate::scene) serial: std::num::NonZeroU32,
}
