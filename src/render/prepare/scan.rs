//! One thread's first pass over its share of the objects.

use std::sync::Arc;

use glam::Vec3A;
use rustc_hash::FxHashMap;

use crate::Result;
use crate::scene::{MaterialId, Object, Scene, Tally};

#[derive(Default)]
pub struct ObjectScan<'a> {
    pub tally: Tally,
    /// The first object with each pairing of a mesh and a material, and the largest scale of any.
    pub pairings: Vec<(&'a Object, f32)>,
    pub with_lights: Vec<&'a Object>,
}

/// The address of a mesh, and a material.
pub type Pairing = (usize, Option<MaterialId>);

/// Objects with the same mesh and material have the same primitives.
pub fn pairing_of(object: &Object) -> Pairing {
    (Arc::as_ptr(&object.mesh.0).addr(), object.material)
}

impl<'a> ObjectScan<'a> {
    /// Checks the objects from `first` on, and gives each its place in `Self::pairings`.
    pub fn new(scene: &'a Scene, first: usize, pairings: &mut [u32]) -> Result<Self> {
        let (mut scan, mut known) = (Self::default(), FxHashMap::default());
        for ((index, object), pairing) in scene.objects.iter().enumerate().skip(first).zip(pairings) {
            scene.check_object(index, &mut scan.tally)?;
            // `entry` is slower, and nearly every pairing is known.
            *pairing = known.get(&pairing_of(object)).copied().unwrap_or_else(|| {
                let new = scan.pairings.len() as u32;
                scan.pairings.push((object, 0.0));
                known.insert(pairing_of(object), new);
                new
            });
            let largest_scale = &mut scan.pairings[*pairing as usize].1;
            *largest_scale = largest_scale.max(Vec3A::from(object.scale).abs().max_element());
            if !object.mesh.0.lights.is_empty() {
                scan.with_lights.push(object);
            }
        }
        Ok(scan)
    }
}
