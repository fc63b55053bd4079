//! Decides which surfaces rays can meet, and from which they start.

use rustc_hash::FxHashSet;

use super::primitive::Primitive;
use super::scene::{PreparedScene, Tracing};
use crate::gpu::Capabilities;
use crate::render::bvh::{InstanceTexels, MeshTexels};
use crate::render::pipeline::constants::*;
use crate::render::resources::max_bvh_texels;
use crate::scene::{Blend, Shading, Transparency, limits};

const MAX_MIRROR_ROUGHNESS: f32 = MAX_MIRROR_ROUGHNESS_PERCENT as f32 / 100.0;
/// The materials of all primitives must fit in the 128 MiB that a storage buffer is sure to have.
const MAX_TRACED_PRIMITIVES: usize = 65_536;

/// A material's roughness over all of its map.
struct Roughness {
    least: f32,
    mean: f32,
}

impl Primitive<'_> {
    /// Whether a line of sight can meet the primitive. It cannot meet a sprite, a line, or a surface whose place in the
    /// picture is not its place in the world.
    pub fn is_traceable(&self) -> bool {
        let surface = &self.surface;
        self.sprites.is_none()
            && self.part.geometry.triangles() > 0
            && surface.depth_test
            && (surface.depth_write || !surface.is_opaque())
            && (surface.soft, surface.depth_bias) == (0.0, 0.0)
    }

    /// Whether the primitive is an occluder. Sprites, lines and additive surfaces are not.
    pub fn blocks_light(&self) -> bool {
        let covers = matches!(self.surface.blend, Blend::Opaque | Blend::Alpha | Blend::Premultiplied);
        covers && self.sprites.is_none() && self.part.geometry.triangles() > 0
    }

    pub fn is_closed_solid(&self) -> bool {
        self.surface.is_solid() && self.part.geometry.is_closed()
    }

    /// The factors that a map multiplies. Other shading models count as matt.
    pub fn roughness_and_metallic(&self) -> (f32, f32) {
        match self.surface.shading {
            Shading::Pbr => (self.surface.roughness, self.surface.metallic),
            _ => (1.0, 0.0),
        }
    }

    /// A sparse sample of the map is enough for this.
    fn roughness_over_map(&self) -> Roughness {
        const SIDE: u32 = 24;
        let factor = self.surface.roughness;
        let Some(pixels) = self.surface.metallic_roughness_map.and_then(|map| map.pixels()) else {
            return Roughness { least: factor, mean: factor };
        };
        let samples = || pixels.on_grid(SIDE).map(|[_, green, ..]| factor * f32::from(green) / 255.0);
        Roughness {
            least: samples().fold(factor, f32::min),
            mean: samples().sum::<f32>() / (SIDE * SIDE) as f32,
        }
    }

    /// The `REFLECTS_*` constant of an opaque surface: the smoothest of its layers, if that is smooth enough.
    fn mirroring_layer(&self) -> u32 {
        let surface = &self.surface;
        if !(surface.shading == Shading::Pbr && surface.is_opaque() && self.is_traceable()) {
            return REFLECTS_NOTHING;
        }
        let roughness = self.roughness_over_map();
        if surface.clearcoat > 0.0 && surface.clearcoat_roughness < roughness.mean.min(MAX_MIRROR_ROUGHNESS) {
            REFLECTS_IN_COAT
        } else if roughness.least < MAX_MIRROR_ROUGHNESS && surface.anisotropy == 0.0 {
            REFLECTS_IN_BASE
        } else {
            REFLECTS_NOTHING
        }
    }
}

impl PreparedScene<'_> {
    pub(super) fn settle_tracing(&mut self, device: &Capabilities) {
        let glass = self.has_glass && self.source.transparency == Transparency::Exact;
        self.tracing = Tracing { occlusion: self.source.occludes_environment(), glass };
        if self.tracing.any() && !self.fits_in_bvh(device) {
            let cause = "the scene has too many triangles or instances to be traced on this device";
            self.warnings.extend(
                self.tracing.occlusion.then(|| format!("`environment.occlusion` is ignored: {cause}")),
            );
            self.warnings
                .extend(glass.then(|| format!("glass is drawn as under \"sorted\" transparency: {cause}")));
            self.tracing = Tracing::default();
        }
        let tracing = self.tracing;
        for primitive in self.primitives.iter_mut().filter(|_| tracing.any()) {
            primitive.reflects = match primitive.refracts() {
                true if tracing.glass => REFLECTS_IN_BASE,
                false if tracing.occlusion => primitive.mirroring_layer(),
                _ => REFLECTS_NOTHING,
            };
        }
    }

    /// Whether any surface starts paths.
    pub fn has_paths(&self) -> bool {
        self.tracing.any() && self.primitives.iter().any(|primitive| primitive.reflects != REFLECTS_NOTHING)
    }

    fn fits_in_bvh(&self, device: &Capabilities) -> bool {
        let (limit, mut counted) = (max_bvh_texels(device), FxHashSet::default());
        let geometries = self.primitives.iter().map(|primitive| &primitive.part.geometry);
        let rigid: usize =
            geometries.filter(|it| counted.insert(it.serial)).map(|it| MeshTexels::count_for(it)).sum();
        // Each pose of a mesh has a BVH of its own.
        let posed_parts = self.poses.all().iter().flat_map(|posed| self.source.objects[posed.object].parts());
        let posed: usize = posed_parts
            .filter(|part| part.is_deformed())
            .map(|part| MeshTexels::count_for(&part.geometry))
            .sum();
        self.primitives.len() <= MAX_TRACED_PRIMITIVES
            && self.instances <= limits::VISIBLE_INSTANCES as u64
            && InstanceTexels::count_for(self.instances as usize, self.primitives.len()) <= limit
            // The rest is left for thumbnails.
            && rigid + posed <= limit - limit / 8
    }
}
