//! Reads depth and writes one tile's lists of fragments, for exact transparency.

use std::sync::Arc;

use crate::Result;
use crate::gpu::{Attachment, GraphicsState, ImageView, Load, Recorder};
use crate::render::constants::SET_FRAGMENTS;
use crate::render::draws::{DrawList, Shading};
use crate::render::fragments::Lists;
use crate::render::host::Kind;
use crate::render::kit::Kit;
use crate::render::shaders;
use crate::render::variant::Variant;
use crate::render::view::View;

/// Made once, and recorded for each tile.
pub struct Capture<'a> {
    draws: DrawList<'a>,
    view: &'a View<'a>,
    depth: &'a Arc<ImageView>,
    lists: &'a Lists,
}

impl<'a> Capture<'a> {
    pub fn new(kit: &mut Kit, view: &'a View, depth: &'a Arc<ImageView>, lists: &'a Lists) -> Result<Self> {
        let state = GraphicsState {
            samples: view.plan.samples,
            depth: Some(depth.format),
            ..GraphicsState::default()
        };
        let one_depth = kit.device.capabilities.gives_samples_one_depth.into();
        let method = |kind: &Kind| {
            let shading = Shading::new(view, kind);
            let fragment = shaders::CAPTURE_FRAG.with(&[
                shading.rich,
                shading.shadows,
                ("PER_SAMPLE", state.samples > 1),
            ]);
            let mut method = shading.method(view, kind, true);
            method.steps.push((
                Some(fragment),
                Variant {
                    layers: view.plan.layers.constant(),
                    pools: lists.room.pools,
                    one_depth,
                    ..shading.variant
                },
                state.clone(),
            ));
            // Far to near, no fragment could hide a later one anyway.
            method.raster.depth_write = false;
            method
        };
        Ok(Self {
            draws: DrawList::new(kit, view, &view.sight, &view.sight.batches.layered, method)?,
            view,
            depth,
            lists,
        })
    }

    pub fn record(&self, recorder: &mut Recorder, tile: usize) {
        let lists = self.lists;
        recorder.pass("capture", |recorder| {
            recorder.rendering(
                lists.tiling.tiles[tile].area(),
                &[],
                Some(Attachment::stored(self.depth, Load::Keep)),
                |recorder| {
                    recorder.bind_set(SET_FRAGMENTS, &lists.set, &[]);
                    recorder.push_constants(&lists.pushed(tile, self.view.sight.batches.free_rank_bits));
                    self.draws.record(recorder);
                },
            );
        });
    }
}
