//! Looks into the picture: a layer, a second setting beside the scene's, and why a pixel has its colour.

use egui::{Color32, ColorImage};

use super::false_color;
use crate::render::Request;
use crate::{Explanation, Layer, Options, Renderer, Result, Scene, Transparency};

/// What the right side of a split view shows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Comparison {
    WithoutFog,
    Transparency(Transparency),
    /// The settings at the time when this was chosen.
    Pinned,
}

/// What is in the window.
#[derive(Clone, Copy)]
pub(super) struct Shown<'a> {
    pub scene: &'a Scene,
    /// The size of the picture in pixels, and that of the window.
    pub size: [u32; 2],
    pub window_size: [u32; 2],
    pub time: f64,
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
    /// Something may have changed since the last update.
    pub is_stale: bool,
    /// The renderer for the other side of a comparison. A renderer caches what one scene needs, so each side
    /// has its own.
    second: Option<Renderer>,
}

impl Default for Inspector {
    fn default() -> Self {
        let (layer, comparison, pinned, picked, explanation, legend, second) = Default::default();
        Self { layer, comparison, pinned, split: 0.5, picked, explanation, legend, is_stale: false, second }
    }
}

impl Inspector {
    /// The fraction of the picture's width at which the inspector's image begins to cover the window's.
    pub fn covers_from(&self) -> Option<f32> {
        self.layer.map(|_| 0.0).or(self.comparison.map(|_| self.split))
    }

    /// Called when another scene has been opened.
    pub fn forget_scene(&mut self) {
        (self.pinned, self.picked, self.explanation) = Default::default();
        self.comparison.take_if(|comparison| *comparison == Comparison::Pinned);
    }

    /// Frees its renderer, and reports what validation said meanwhile.
    pub fn close(&mut self) -> Result<()> {
        self.second.take().map_or(Ok(()), Renderer::close)
    }

    /// Explains the pixel that is picked, with the window's `renderer` unless it lies on the right.
    pub fn explain(&mut self, shown: Shown, renderer: &mut Renderer, options: &Options) -> Result<()> {
        self.explanation = None;
        let Some(place) = self.picked else { return Ok(()) };
        let pixel =
            [0, 1].map(|axis| ((place[axis] * shown.size[axis] as f32) as u32).min(shown.size[axis] - 1));
        self.explanation = Some(match self.other_scene(shown).filter(|_| place[0] >= self.split) {
            Some(other) => self.second(options)?.explain_request(shown.request(&other), pixel)?,
            None => renderer.explain_request(shown.request(shown.scene), pixel)?,
        });
        Ok(())
    }

    /// The image to lay over the window's, if any.
    pub fn image(
        &mut self,
        shown: Shown,
        renderer: &mut Renderer,
        options: &Options,
    ) -> Result<Option<ColorImage>> {
        let layers = Vec::from_iter(self.layer);
        let left =
            self.layer.map(|_| renderer.render_request(shown.request(shown.scene), &layers)).transpose()?;
        let right = match self.other_scene(shown) {
            Some(other) => Some(self.second(options)?.render_request(shown.request(&other), &layers)?),
            None => self.close().map(|()| None)?,
        };
        // Both sides of a layer get one scale.
        let scale =
            left.as_ref().map(|(_, layers)| false_color::Scale::of(&layers[0], shown.scene.color_space));
        self.legend = scale.as_ref().map(false_color::Scale::legend).unwrap_or_default();
        let [left, right] = [left, right].map(|side| {
            side.map(|(picture, layers)| match &scale {
                Some(scale) => scale.colors(&layers[0]),
                None => picture
                    .rgba()
                    .as_chunks()
                    .0
                    .iter()
                    .map(|&[r, g, b, a]| false_color::over_black([r, g, b], a))
                    .collect(),
            })
        });
        let [width, height] = shown.size.map(|side| side as usize);
        let pixels: Option<Vec<Color32>> = match (left, right) {
            (Some(mut left), Some(right)) => {
                let split = (self.split * width as f32).round() as usize;
                left.chunks_mut(width)
                    .zip(right.chunks(width))
                    .for_each(|(left, right)| left[split..].copy_from_slice(&right[split..]));
                Some(left)
            }
            (left, right) => left.or(right),
        };
        Ok(pixels.map(|pixels| ColorImage::new([width, height], pixels)))
    }

    fn second(&mut self, options: &Options) -> Result<&mut Renderer> {
        let renderer = self.second.take().map_or_else(|| Renderer::new(options), Ok)?;
        Ok(self.second.insert(renderer))
    }

    fn other_scene(&self, Shown { scene, size, .. }: Shown) -> Option<Scene> {
        Some(match self.comparison? {
            Comparison::WithoutFog => scene.without_fog(size),
            Comparison::Transparency(mode) => scene.clone().with_transparency(mode),
            Comparison::Pinned => {
                let mut pinned = self.pinned.clone()?;
                pinned.camera.clone_from(&scene.camera);
                pinned
            }
        })
    }
}

impl Shown<'_> {
    fn request<'a>(&self, scene: &'a Scene) -> Request<'a> {
        Request { full_size: self.window_size, ..Request::new(scene, self.size, self.time) }
    }
}
