//! The draw calls of a pass. Every mesh and sprite that fogbank draws goes through [`DrawList::record`].

use std::ops::Range;
use std::sync::Arc;

use crate::gpu::{DescriptorSet, Pipeline, RasterState, Recorder, Slice};
use crate::render::pipeline::constants::{SET_DRAW, SET_MATERIAL, SET_PASS, SET_VIEW};

#[derive(Default)]
pub struct DrawList {
    pub bindings: Vec<DrawBindings>,
    pub draws: Vec<PreparedDraw>,
}

/// What the draws of one mesh in one material share.
pub struct DrawBindings {
    pub pipeline: Arc<Pipeline>,
    /// The material's descriptor set. A shadow caster needs one only for an alpha test.
    pub material: Option<Arc<DescriptorSet>>,
    /// The `SET_DRAW` descriptor set: the sprites, or skinning and morph data.
    pub geometry: Option<Arc<DescriptorSet>>,
    /// The instances, then a stream for each vertex attribute.
    pub streams: Vec<Slice>,
    pub indices: Slice,
}

/// One `vkCmdDrawIndexed`.
pub struct PreparedDraw {
    /// An index into [`DrawList::bindings`].
    pub bindings: usize,
    pub raster: RasterState,
    pub indices: Range<u32>,
    pub instances: Range<u32>,
}

impl DrawList {
    /// `view` and `pass` are the sets that all the draws share. The recorder leaves out whatever
    /// is bound already.
    pub fn record(
        &self,
        recorder: &mut Recorder,
        view: Option<&Arc<DescriptorSet>>,
        pass: Option<&Arc<DescriptorSet>>,
    ) {
        for draw in &self.draws {
            let bindings = &self.bindings[draw.bindings];
            recorder.bind_pipeline(&bindings.pipeline);
            for (index, set) in [
                (SET_VIEW, view),
                (SET_PASS, pass),
                (SET_MATERIAL, bindings.material.as_ref()),
                (SET_DRAW, bindings.geometry.as_ref()),
            ] {
                if let Some(set) = set {
                    recorder.bind_set(index, set);
                }
            }
            recorder.set_raster_state(draw.raster);
            recorder.bind_geometry(&bindings.streams, &bindings.indices);
            recorder.draw_indexed(draw.indices.clone(), draw.instances.clone());
        }
    }

    pub fn first_pipeline(&self) -> Option<&Arc<Pipeline>> {
        self.bindings.first().map(|bindings| &bindings.pipeline)
    }
}
