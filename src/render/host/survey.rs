//! One thread's first pass over its share of the objects.

use std::sync::Arc;

use glam::Vec3A;
use rustc_hash::FxHashMap;

use crate::Result;
use crate::scene::{MaterialId, Object, Scene, Tally};

#[derive(Default)]
pub struct Survey<'a> {
    pub tally: Tally,
    /// The first object with each look, and the largest scale of any.
    pub looks: Vec<(&'a Object, f32)>,
    pub with_lights: Vec<&'a Object>,
}

/// Objects with the same mesh and material have the same kinds.
pub fn look_of(object: &Object) -> (usize, Option<MaterialId>) {
    (Arc::as_ptr(&object.mesh.0).addr(), object.material)
}

impl<'a> Survey<'a> {
    /// Checks the objects from `first` on, and gives each its place in `Self::looks`.
    pub fn take(scene: &'a Scene, first: usize, looks: &mut [u32]) -> Result<Self> {
        let (mut survey, mut known) = (Self::default(), FxHashMap::default());
        for ((index, object), look) in scene.objects.iter().enumerate().skip(first).zip(looks) {
            scene.check_object(index, &mut survey.tally)?;
            // `entry` is slower, and nearly every look is known.
            *look = known.get(&look_of(object)).copied().unwrap_or_else(|| {
                let new = survey.looks.len() as u32;
                survey.looks.push((object, 0.0));
                known.insert(look_of(object), new);
                new
            });
            let largest_scale = &mut survey.looks[*look as usize].1;
            *largest_scale = largest_scale.max(Vec3A::from(object.scale).abs().max_element());
            if !object.mesh.0.lights.is_empty() {
                survey.with_lights.push(object);
            }
        }
        Ok(survey)
    }
}
