//! Prepares the pass that draws a view's order-independent surfaces, and the memory for their fragments.

use std::sync::Arc;

use super::buffers::{OitBuffers, OitFrame};
use super::capture_pass::CapturePass;
use super::tiling::OitBudget;
use super::weighted_pass::WeightedPass;
use crate::Result;
use crate::gpu::DescriptorSet;
use crate::gpu::{BlendState, GraphicsState, RasterState, choose};
use crate::render::culling::VisibleSet;
use crate::render::pipeline::OitMode;
use crate::render::pipeline::{SUM, SetKind, shaders};
use crate::render::resources::{Attachments, FLOAT16_FORMAT};
use crate::render::snapshot::{PreparedScene, Primitive, RenderPhase};
use crate::render::view::{DrawState, FrameContext, View, ViewPipelines, draw_list};
use crate::scene::Cull;

/// With more sprites than this, half of the fragment memory is left for the sprite buffer.
const MANY_SPRITES: u32 = 500_000;

pub enum OitPass {
    Weighted(WeightedPass),
    /// The capture pass alternates with the output pass, tile by tile.
    Exact(CapturePass, OitFrame),
}

/// Returns `None` if the view sees no order-independent surface. `buffers` are the view's, from the last frame.
pub fn prepare(
    frame: &mut FrameContext,
    view: &View,
    view_set: &Arc<DescriptorSet>,
    attachments: &mut Attachments,
    buffers: &mut Option<OitBuffers>,
) -> Result<Option<OitPass>> {
    let lists = update_buffers(frame, view, buffers)?;
    if view.config.oit == OitMode::None {
        return Ok(None);
    }
    let (depth, view_set) = (attachments.depth.clone(), view_set.clone());
    let draws = draw_list(frame, view.visible, RenderPhase::Oit, |primitive| view.pipelines.oit(primitive))?;
    let Some(lists) = lists else {
        let sums = attachments.weighted_sums()?;
        return Ok(Some(OitPass::Weighted(WeightedPass { sums, depth, view_set, draws })));
    };
    log::debug!("{}: {lists}", view.desc.name);
    let rank_bits = if frame.scene.ranks_triangles { view.visible.batches.free_rank_bits } else { 0 };
    let capture = CapturePass {
        depth,
        view_set,
        set: frame.resources.set(SetKind::Pass { inputs: 0, lists: true }, &lists.descriptors())?,
        draws,
        tiles: lists.tiles(rank_bits),
        counters: lists.counters.clone(),
        counters_on_host: lists.counters_on_host.clone(),
    };
    Ok(Some(OitPass::Exact(capture, lists)))
}

/// Makes or frees the buffers for exact transparency. Returns this frame's, if it needs any.
fn update_buffers(
    frame: &mut FrameContext,
    view: &View,
    buffers: &mut Option<OitBuffers>,
) -> Result<Option<OitFrame>> {
    let (scene, config, device) = (frame.scene, view.config, &frame.resources.device);
    // The views share the memory in proportion to their sizes, and each shares with its refraction view.
    let pixels = |[width, height]: [u32; 2]| u64::from(width) * u64::from(height);
    let sizes = scene.source.targets.iter().map(|target| target.size).chain([scene.size]);
    let shares = (1 + u32::from(scene.has_glass)) * if scene.sprite_count() > MANY_SPRITES { 2 } else { 1 };
    let bytes = frame.fragment_memory as f64 * pixels(view.desc.size) as f64
        / sizes.map(pixels).sum::<u64>() as f64
        / f64::from(shares);
    let budget = OitBudget::new(&config.attachments, config.possible_oit, bytes as u64, &device.capabilities);

    // The buffers stay while the scene could need them, even if none of its blended surfaces is in view.
    buffers.take_if(|buffers| !config.possible_oit.is_exact() || buffers.budget != budget);
    let samples = pixels(view.desc.size) * u64::from(config.attachments.samples);
    let expected = |max_layers| (expected_layers(scene, view.visible, max_layers) * samples as f32) as u64;
    if config.oit.is_exact() && buffers.is_none() {
        *buffers =
            Some(OitBuffers::new(device, &mut frame.resources.uploads.pending, budget, expected(4.0))?);
    }
    let mut used = buffers.as_mut().filter(|_| config.oit.is_exact());
    // A frame that the caller submits cannot be drawn again after an overflow, so it gets ample room beforehand.
    if let Some(buffers) = used.as_mut().filter(|_| scene.external.is_some()) {
        buffers.reserve(2 * expected(64.0));
    }
    used.map(|buffers| buffers.for_frame(device, frame.slot)).transpose()
}

/// Estimates the mean number of blended fragments per sample from the instances' screen-space bounds. The
/// estimate ignores occlusion, so it is capped; later frames use the device's count.
fn expected_layers(scene: &PreparedScene, visible: &VisibleSet, max_layers: f32) -> f32 {
    let VisibleSet { instance_list: instances, sprite_list: sprites, .. } = visible;
    let mut layers = sprites.layers(scene, &visible.frustum, RenderPhase::Oit, max_layers);
    for batch in visible
        .batches
        .of(RenderPhase::Oit)
        .iter()
        .filter(|it| scene.primitives[it.primitive].sprites.is_none())
    {
        let primitive = &scene.primitives[batch.primitive];
        let sides = if primitive.has_volume() && primitive.surface.cull == Cull::None { 2.0 } else { 1.0 };
        // Of a large batch, some instances stand for the rest.
        let stride = batch.instances.len().div_ceil(256).max(1);
        for number in batch.instances.clone().step_by(stride) {
            let [min, max] = visible.frustum.rectangle_around(
                instances.bounds(scene, batch.primitive, number),
                instances.offset_from_mesh(number),
            );
            layers += stride as f32 * sides * (max - min).element_product() / 4.0;
            if layers >= max_layers {
                return max_layers;
            }
        }
    }
    layers
}

impl ViewPipelines<'_> {
    /// How the capture pass or the weighted pass draws a primitive.
    pub fn oit(&self, primitive: &Primitive) -> DrawState {
        let oit = self.config.oit;
        let mut chosen = self
            .surface_shaders(primitive)
            .full_if(self.specialization.samples > 1 || oit == OitMode::Weighted);
        let tests_own_depth = primitive.tests_own_depth(self.scene.transparency);
        chosen.specialization.tests_own_depth = tests_own_depth.into();
        let depth_only = self.depth_only();
        let key = if oit == OitMode::Weighted {
            let sums = Some(BlendState { color: SUM, alpha: SUM });
            let state = GraphicsState { colors: vec![FLOAT16_FORMAT; 2], blend: sums, ..depth_only };
            chosen.key(
                &shaders::WEIGHTED_FRAG,
                &[("FRAG_DEPTH", primitive.surface.depth_bias != 0.0)],
                false,
                state,
            )
        } else {
            let mut key = chosen.key(&shaders::CAPTURE_FRAG, &[], true, depth_only);
            key.specialization.oit = oit.constant();
            key.specialization.tie_sub_pixels = choose::tie_sub_pixels(self.device);
            key.layout.pass = SetKind::Pass { inputs: 0, lists: true };
            key
        };
        // Depth writes are off, because they would make the result depend on the drawing order.
        let depth_test = primitive.surface.depth_test && !tests_own_depth;
        let raster = RasterState { depth_test, depth_write: false, ..self.raster_state(primitive) };
        DrawState { pipelines: vec![key], attributes: chosen.attributes(), raster, back_faces_first: false }
    }
}
