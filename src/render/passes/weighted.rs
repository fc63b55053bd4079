//! Reads depth and writes the two sums of weighted blended transparency.

use std::sync::Arc;

use crate::Result;
use crate::gpu::{Attachment, BlendState, GraphicsState, ImageView, Load, Recorder};
use crate::render::blending::SUM;
use crate::render::draws::{DrawList, Shading};
use crate::render::host::Kind;
use crate::render::kit::Kit;
use crate::render::shaders;
use crate::render::view::View;

pub fn record(
    recorder: &mut Recorder,
    kit: &mut Kit,
    view: &View,
    sums: &[Arc<ImageView>; 2],
    depth: &Arc<ImageView>,
) -> Result<()> {
    let state = GraphicsState {
        samples: view.plan.samples,
        colors: sums.iter().map(|sum| sum.format).collect(),
        blend: Some(BlendState { color: SUM, alpha: SUM }),
        depth: Some(depth.format),
        ..GraphicsState::default()
    };
    let method = |kind: &Kind| {
        let shading = Shading::new(view, kind);
        let mut method = shading.method(view, kind, false);
        method.steps.push((
            Some(shaders::WEIGHTED_FRAG.with(&[shading.rich, shading.shadows])),
            shading.variant,
            state.clone(),
        ));
        // What wrote depth would make the order matter again.
        method.raster.depth_write = false;
        method
    };
    let list = DrawList::new(kit, view, &view.sight, &view.sight.batches.layered, method)?;
    let colors = sums.each_ref().map(|sum| Attachment::stored(sum, Load::Clear([0.0; 4])));
    recorder.pass("weighted", |recorder| {
        let area = depth.area();
        recorder.rendering(
            area,
            &colors,
            Some(Attachment { view: depth, load: Load::Keep, store: false }),
            |recorder| list.record(recorder),
        );
    });
    Ok(())
}
