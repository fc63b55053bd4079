//! Prepares what follows the scene pass: order-independent transparency, and the output pass.

use std::sync::Arc;

use super::culling::{InstanceList, SpriteList, VisibleSet};
use super::pass_config::PassConfig;
use super::primitive::{Primitive, RenderPhase};
use super::view::ViewState;
use super::view_desc::ViewDesc;
use super::{FrameState, PreparedScene, Preparer, pixels};
use crate::Result;
use crate::gpu::{Descriptor, ImageView};
use crate::render::oit::{OitBudget, OitBuffers, OitFrame, OitMode};
use crate::render::passes::{CapturePass, Composite, OutputPass, WeightedPass};
use crate::render::pipeline::SetKind;
use crate::render::resources::ColorTarget;
use crate::scene::Cull;

const MANY_SPRITES: u32 = 500_000;

impl Preparer {
    /// `oit` is there if the view has exact transparency.
    pub(super) fn composite(
        &mut self,
        frame: &FrameState,
        view: &ViewState,
        oit: Option<OitFrame>,
    ) -> Result<Option<Composite>> {
        if view.config.color_target != ColorTarget::Intermediate {
            return Ok(None);
        }
        let depth = self.attachments_of(view).depth.clone();
        let state = |primitive: &Primitive| view.pipelines.oit(primitive);
        let draws = self.draw_list(frame, &view.visible, RenderPhase::Oit, state)?;

        Ok(Some(if let Some(oit) = oit {
            log::debug!("{}: {oit}", view.name);
            let output = self.output_pass(frame, view, &[], Some(&oit))?;
            let capture = CapturePass {
                depth,
                view_set: view.set.clone(),
                set: self.resources.set(SetKind::Pass { inputs: 0, lists: true }, &lists_of(&oit))?,
                draws,
                tiles: oit.tiles(if frame.scene.ranks_triangles {
                    view.visible.batches.free_rank_bits
                } else {
                    0
                }),
                counters: oit.counters.clone(),
                counters_on_host: oit.counters_on_host.clone(),
            };
            self.prepared_oit.push((view.name.to_owned(), oit));
            Composite::Exact(capture, output)
        } else if view.config.oit == OitMode::Weighted {
            let sums = self.attachments_of(view).weighted_sums()?;
            let output = self.output_pass(frame, view, &sums, None)?;
            Composite::Weighted(WeightedPass { sums, depth, view_set: view.set.clone(), draws }, output)
        } else {
            Composite::Plain(self.output_pass(frame, view, &[], None)?)
        }))
    }

    fn output_pass(
        &mut self,
        frame: &FrameState,
        view: &ViewState,
        sums: &[Arc<ImageView>],
        oit: Option<&OitFrame>,
    ) -> Result<OutputPass> {
        let attachments = self.attachments_of(view);
        let scene = attachments.color(ColorTarget::Intermediate)?;
        let lent = frame.scene.lent.filter(|_| view.config.is_lent);
        let image = lent.map_or(&attachments.first_level, |lent| &lent.color).clone();
        let linear = view.config.has_linear.then(|| attachments.linear()).transpose()?;
        let sampler = self.resources.samplers.fetch.clone();
        let inputs = [&scene].into_iter().chain(sums).map(|image| Descriptor::Sampled(image, &sampler));
        let descriptors: Vec<_> = inputs.chain(oit.into_iter().flat_map(lists_of)).collect();
        let key = view.pipelines.output(oit.is_some_and(OitFrame::has_long_lists));
        Ok(OutputPass {
            pipeline: self.resources.pipelines.get(&key)?,
            set: self.resources.set(key.layout.pass, &descriptors)?,
            image,
            draws_over: lent.is_some_and(|lent| lent.depth.is_some()),
            linear,
            exposure: view.config.exposure,
            untoned_background: view.config.untoned_background.unwrap_or_default().into(),
        })
    }

    /// The buffers for a view with exact transparency. `visible` is the latest cull.
    pub(super) fn oit_frame(
        &mut self,
        frame: &FrameState,
        desc: &ViewDesc,
        config: &PassConfig,
        visible: &VisibleSet,
    ) -> Result<Option<OitFrame>> {
        let (scene, device) = (frame.scene, &self.resources.device);
        // The views share the memory by their sizes.
        let all_pixels: u64 =
            scene.source.targets.iter().map(|target| target.size).chain([scene.size]).map(pixels).sum();
        // Each may have its refraction views, and a great many sprites take memory of their own.
        let shares = (1 + scene.glass_layers) * if scene.sprite_count() > MANY_SPRITES { 2 } else { 1 };
        let bytes =
            self.fragment_memory as f64 * pixels(desc.size) as f64 / all_pixels as f64 / f64::from(shares);
        let budget =
            OitBudget::new(&config.attachments, config.possible_oit, bytes as u64, &device.capabilities);

        // What the scene may need again stays, even while none of its glass is in view.
        let kept = self.oit_buffers.remove(&desc.name);
        let mut buffers = kept.filter(|buffers| config.possible_oit.is_exact() && buffers.budget == budget);
        if config.oit.is_exact() && buffers.is_none() {
            let samples = pixels(desc.size) * u64::from(config.attachments.samples);
            let expected = (expected_layers(scene, visible, &self.instance_list, &self.sprite_list)
                * samples as f32) as u64;
            buffers = Some(OitBuffers::new(device, &mut self.resources.uploads.pending, budget, expected)?);
        }
        let Some(buffers) = buffers else { return Ok(None) };
        let buffers = self.oit_buffers.entry(desc.name.clone()).or_insert(buffers);
        config.oit.is_exact().then(|| buffers.for_frame(device, frame.slot)).transpose()
    }
}

/// In the order of the `PASS_*` constants.
fn lists_of(oit: &OitFrame) -> [Descriptor<'_>; 4] {
    [&oit.heads, &oit.keys, &oit.colors, &oit.counters].map(Descriptor::Storage)
}

/// A guess at the mean number of blended fragments in a sample, from the instances' boxes on the
/// screen. It knows nothing of what hides them, so it stops at a few; the device's count decides.
fn expected_layers(
    scene: &PreparedScene,
    visible: &VisibleSet,
    instances: &InstanceList,
    sprites: &SpriteList,
) -> f32 {
    const MOST: f32 = 4.0;
    let mut layers = sprites.layers(scene, &visible.frustum, RenderPhase::Oit, MOST);
    for batch in visible
        .batches
        .of(RenderPhase::Oit)
        .iter()
        .filter(|it| scene.primitives[it.primitive].sprites.is_none())
    {
        let primitive = &scene.primitives[batch.primitive];
        let sides = if primitive.is_bulky() && primitive.surface.cull == Cull::None { 2.0 } else { 1.0 };
        for number in batch.instances.clone() {
            let [least, most] = visible.frustum.rectangle_around(
                instances.bounds(scene, batch.primitive, number),
                instances.offset_from_mesh(number),
            );
            layers += sides * (most - least).element_product() / 4.0;
            if layers >= MOST {
                return MOST;
            }
        }
    }
    layers
}
