//! Looks into the picture: a layer, a second setting beside the scene's, and why a pixel has its colour.

use crate::{Explanation, Layer, Scene, Transparency};

/// What the right side of a split view shows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Comparison {
    WithoutFog,
    Transparency(Transparency),
    /// The settings at the time when this was chosen.
    Pinned,
}

pub(super) struct Inspector {
    /// The layer that is shown in place of the picture.
    pub layer: Option<Layer>,
    pub comparison: Option<Comparison>,
    pub pinned: Option<Scene>,
    /// The share of the width that the left side has.
    pub split: f32,
    /// The picked point as fractions of the picture's size, so that it stays put when the panel is toggled.
    pub picked: Option<[f32; 2]>,
    pub explanation: Option<Explanation>,
    /// What the colours of a layer stand for.
    pub legend: String,
}

impl Default for Inspector {
    fn default() -> Self {
        let (layer, comparison, pinned, picked, explanation, legend) = Default::default();
        Self { layer, comparison, pinned, split: 0.5, picked, explanation, legend }
    }
}

impl Inspector {
    /// Called when another scene has been opened.
    pub fn forget_scene(&mut self) {
        (self.pinned, self.picked, self.explanation) = Default::default();
        self.comparison.take_if(|comparison| *comparison == Comparison::Pinned);
    }

    /// The scene on the right of a split view of `scene`.
    pub fn other_scene(&self, scene: &Scene, size: [u32; 2], time: f64) -> Option<Scene> {
        Some(match self.comparison? {
            Comparison::WithoutFog => scene.without_fog(size, time),
            Comparison::Transparency(mode) => scene.clone().with_transparency(mode),
            Comparison::Pinned => {
                let mut pinned = self.pinned.clone()?;
                let moves_camera =
                    |track: &crate::Track| track.steps().first().is_some_and(|table| table == "camera");
                pinned.camera.clone_from(&scene.camera);
                pinned.tracks.retain(|track| !moves_camera(track));
                pinned
            }
        })
    }
}
