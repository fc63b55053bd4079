//! One thread's first pass over its share of the objects.

use glam::Vec4;
use rustc_hash::FxHashMap;

use crate::Result;
use crate::scene::{ColorSpace, MaterialId, Object, Scene, Tally};

#[derive(Default)]
pub struct ObjectScan<'a> {
    pub tally: Tally,
    pub pairings: Vec<PairingUse<'a>>,
    /// The indices of the objects that have lights, and of those that are animated.
    pub with_lights: Vec<usize>,
    pub animated: Vec<usize>,
}

/// The objects with one pairing of a mesh and a material.
pub struct PairingUse<'a> {
    pub first: &'a Object,
    pub largest_scale: f32,
    /// The largest tint channel, if any object has a tint.
    pub max_tint: Option<f32>,
    /// The first object whose tint may cause a warning.
    pub doubtful: Option<usize>,
}

/// The address of a mesh's parts, a material, the mesh's variant, and the bits of the point size and of `antialiasing`.
pub type Pairing = (usize, Option<MaterialId>, Option<u32>, [u32; 2]);

/// Objects with the same mesh and material have the same primitives.
pub fn pairing_of(object: &Object) -> Pairing {
    (
        object.parts().as_ptr().addr(),
        object.material,
        object.variant_index(),
        [object.point_size, object.antialiasing].map(f32::to_bits),
    )
}

impl<'a> ObjectScan<'a> {
    /// Validates the objects from `first` on, and writes each one's index in `Self::pairings` to `pairings`.
    pub fn new(scene: &'a Scene, first: usize, pairings: &mut [u32]) -> Result<Self> {
        let (mut scan, mut known) = (Self::default(), FxHashMap::default());
        for ((index, object), pairing) in scene.objects.iter().enumerate().skip(first).zip(pairings) {
            scene.check_object(index, &mut scan.tally)?;
            // `entry` is slower, and nearly every pairing is known.
            *pairing = known.get(&pairing_of(object)).copied().unwrap_or_else(|| {
                let new = scan.pairings.len() as u32;
                scan.pairings.push(PairingUse {
                    first: object,
                    largest_scale: 0.0,
                    max_tint: None,
                    doubtful: None,
                });
                known.insert(pairing_of(object), new);
                new
            });
            let used = &mut scan.pairings[*pairing as usize];
            used.largest_scale = used.largest_scale.max(object.largest_scale());
            let tint = object.tint.resolve(ColorSpace::Gamma);
            if tint != Vec4::ONE {
                used.max_tint = Some(tint.max_element().max(used.max_tint.unwrap_or(1.0)));
                used.doubtful = used.doubtful.or(object.has_doubtful_tint().then_some(index));
            }
            if !object.model_lights().is_empty() {
                scan.with_lights.push(index);
            }
            if object.animation.is_some() {
                scan.animated.push(index);
            }
        }
        Ok(scan)
    }
}
