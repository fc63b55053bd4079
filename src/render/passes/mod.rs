//! A frame that is ready to record, and a file for each of its passes.
//!
//! A pass is plain data with a `record` method. It records no barrier and knows no other pass:
//! `prepare` fills it in, and `record.rs` puts it in its place.

mod capture;
mod draw_list;
mod explain;
mod fullscreen;
mod glass_depth;
mod grid;
mod layers;
mod occlusion;
mod output;
mod present;
mod scene;
mod shadows;
mod tint;
mod weighted;

use std::ops::Range;
use std::sync::Arc;

pub use capture::CapturePass;
pub use draw_list::{DrawBindings, DrawList, PreparedDraw};
pub use explain::{BlendStep, ExplainPass, Record, ReplayHeader, ReplayPass};
pub use fullscreen::FullscreenDraw;
pub use glass_depth::GlassDepthPass;
pub use grid::GridPass;
pub use layers::LayersPass;
pub use occlusion::OcclusionPass;
pub use output::OutputPass;
pub use present::{Overlay, PresentConstants, PresentPass, WindowImage};
pub use scene::{Background, ScenePass};
pub use shadows::{Cascade, ShadowMap, ShadowPass};
pub use tint::{TintFace, TintLayer, TintPass};
pub use weighted::WeightedPass;

use super::resources::Uploads;
use crate::gpu::{Buffer, ImageView};

/// Cuts `rows` of workgroups into bands of `rows_per_band`, or of one row if that is 0.
fn bands(rows: u32, rows_per_band: u32) -> impl Iterator<Item = Range<u32>> {
    #[cfg(test)]
    let rows_per_band = if crate::gpu::faults::joins_bands() { rows } else { rows_per_band };
    let height = rows_per_band.clamp(1, rows.max(1));
    (0..rows).step_by(height as usize).map(move |first| first..rows.min(first + height))
}

pub struct PreparedFrame {
    pub uploads: Uploads,
    /// The scene's render targets that are in view, each after those that it shows.
    pub targets: Vec<PreparedView>,
    pub picture: PreparedView,
    pub destination: Destination,
    /// Otherwise the picture's alpha is whatever blending left, and means nothing.
    pub see_through: bool,
    /// Left after culling, in all passes.
    pub instances: u64,
    /// Otherwise another frame of the same scene would add to its occlusion.
    pub is_refined: bool,
}

/// The passes of one camera, in order.
pub struct PreparedView {
    pub name: String,
    pub occlusion: Option<OcclusionPass>,
    pub light: LightPasses,
    /// Only in a refraction view.
    pub glass_depth: Option<GlassDepthPass>,
    /// What lies behind its refracting glass, as the same camera sees it.
    pub refraction_view: Option<Box<PreparedView>>,
    pub scene: ScenePass,
    /// `None` if the scene pass draws straight to `result`.
    pub composite: Option<Composite>,
    /// These two follow the picture, if the caller asks.
    pub layers: Option<LayersPass>,
    pub explain: Option<ExplainPass>,
    /// The picture's bytes, or a target's texels with their mip levels.
    pub result: Arc<ImageView>,
}

/// How the lights reach a view's surfaces and its fog. A refraction view has none, and reads its view's.
#[derive(Default)]
pub struct LightPasses {
    pub shadows: Option<ShadowPass>,
    pub tints: Vec<TintPass>,
    pub fog_shadows: Option<GridPass>,
    pub froxels: Option<GridPass>,
}

/// What makes the result from the scene pass's colours.
pub enum Composite {
    Plain(OutputPass),
    Weighted(WeightedPass, OutputPass),
    /// The two take turns, tile by tile.
    Exact(CapturePass, OutputPass),
}

impl Composite {
    pub fn output(&self) -> &OutputPass {
        let (Self::Plain(output) | Self::Weighted(_, output) | Self::Exact(_, output)) = self;
        output
    }
}

/// An image that is copied to the host.
pub struct Readback {
    pub image: Arc<ImageView>,
    pub buffer: Arc<Buffer>,
}

/// Where the picture goes.
pub enum Destination {
    Nowhere,
    /// With the images of any layers.
    Host {
        picture: Readback,
        linear: Option<Readback>,
        layers: Option<[Readback; 2]>,
    },
    Window(PresentPass),
    /// The output pass draws to the caller's image. With a `depth`, the scene pass first reads both.
    Lent {
        color: Arc<ImageView>,
        depth: Option<Arc<ImageView>>,
    },
}
