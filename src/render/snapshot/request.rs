//! What the caller asks of a frame.

use std::borrow::Cow;

use ash::vk;

use super::external::ExternalImages;
use super::subframe::Subframe;
use crate::{Result, Scene};

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub scene: &'a Scene,
    pub size: [u32; 2],
    pub time: f64,
    pub subframe: Subframe,
    /// The size to which `camera.intrinsics` refers. The picture may be a scaled-down version.
    pub full_size: [u32; 2],
    pub extras: ExtraOutputs,
    pub external: Option<&'a ExternalImages>,
}

impl<'a> Request<'a> {
    /// The first subframe of a picture.
    pub fn new(scene: &'a Scene, size: [u32; 2], time: f64) -> Self {
        let subframe = Subframe { index: 0, count: scene.subframes_at(time) };
        Self { scene, size, time, subframe, full_size: size, extras: ExtraOutputs::default(), external: None }
    }

    /// The scene with its tracks' values at this subframe's time within the shutter's.
    pub fn moment(&self) -> Result<Cow<'a, Scene>> {
        let middle = self.scene.at(self.time)?;
        match middle.camera.as_ref().map_or(0.0, |camera| camera.shutter) * self.subframe.in_shutter() {
            0.0 => Ok(middle),
            offset => self.scene.at(self.time + f64::from(offset)),
        }
    }

    pub fn with_subframe(self, index: u32) -> Self {
        Self { subframe: Subframe { index, ..self.subframe }, ..self }
    }

    /// The same scene in one frame, whatever its `quality`.
    pub fn in_one_frame(self) -> Self {
        Self { subframe: Subframe::ONLY, ..self }
    }
}

/// What is asked of a frame beside its picture.
#[derive(Clone, Copy, Default)]
pub struct ExtraOutputs {
    pub linear: LinearColor,
    /// Whether to write the data layers of the nearest surface.
    pub surfaces: bool,
    /// Of those layers only the depth is wanted, which a depth buffer can give.
    pub only_depth: bool,
    pub explained: Option<[u32; 2]>,
    /// The frame only adds a layer to the previous one, so it gives no warnings and keeps that frame's fog resources.
    pub is_supplement: bool,
}

/// Whether a frame keeps its colour from before the tone map.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum LinearColor {
    #[default]
    Never,
    /// Only if that cannot change a byte of the picture.
    IfFree,
    Always,
}

/// Where the caller wants the picture.
#[derive(Clone, Copy)]
pub enum Delivery {
    Nowhere,
    Host,
    /// On the host, from where the viewer takes it to its window.
    #[cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "only the viewer asks for it"))]
    HostForWindow,
    /// In the request's external image.
    External,
    /// In a swapchain of this format, which has the picture's size.
    Window {
        format: vk::Format,
    },
}

impl Delivery {
    /// Whether someone is watching, so that the picture is refined frame by frame, and pipelines are compiled ahead.
    pub fn is_for_window(self) -> bool {
        matches!(self, Self::Window { .. } | Self::HostForWindow)
    }
}
