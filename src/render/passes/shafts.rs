//! Reads the shadow maps and writes the shaft volume: how much of the fog's glow is in shadow.

use std::sync::Arc;

use crate::Result;
use crate::gpu::{DescriptorSet, ImageView, Recorder};
use crate::render::constants::{SET_SHADOWS, SHAFT_GROUP};
use crate::render::kit::Kit;
use crate::render::shaders;
use crate::render::view::View;

pub fn record(
    recorder: &mut Recorder,
    kit: &mut Kit,
    view: &View,
    shadows: &Arc<DescriptorSet>,
    volume: &ImageView,
) -> Result<()> {
    let pipeline = kit.pipelines.compute(shaders::SHAFTS_COMP.with(&[]), view.variant)?;
    recorder.pass("shafts", |recorder| {
        recorder.bind_pipeline(&pipeline);
        view.bind_uniforms(recorder, 0);
        recorder.bind_set(SET_SHADOWS, shadows, &[]);
        recorder.dispatch(volume.size().map(|side| side.div_ceil(SHAFT_GROUP)));
    });
    Ok(())
}
