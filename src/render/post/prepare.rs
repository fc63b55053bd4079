//! Prepares the output pass.

use ash::vk;

use super::output_pass::OutputPass;
use crate::Result;
use crate::gpu::Descriptor;
use crate::gpu::GraphicsState;
use crate::render::oit::{OitFrame, OitPass};
use crate::render::pipeline::OitMode;
use crate::render::pipeline::constants::*;
use crate::render::pipeline::{LayoutKey, PipelineKey, SetKind, Specialization, shaders};
use crate::render::resources::{Attachments, ColorTarget, FLOAT32_FORMAT};
use crate::render::snapshot::ExternalImages;
use crate::render::view::{FrameContext, View, ViewPipelines, fullscreen};

/// `None` if the scene pass draws straight to the picture, which only a CPU driver's quirk does.
pub fn prepare(
    frame: &mut FrameContext,
    view: &View,
    attachments: &mut Attachments,
    oit: Option<&OitPass>,
) -> Result<Option<OutputPass>> {
    if view.config.color_target != ColorTarget::Intermediate {
        return Ok(None);
    }
    let (sums, lists) = match oit {
        None => (&[][..], None),
        Some(OitPass::Weighted(pass)) => (&pass.sums[..], None),
        Some(OitPass::Exact(_, lists)) => (&[][..], Some(lists)),
    };
    let scene = attachments.color(ColorTarget::Intermediate)?;
    let external = frame.scene.external.filter(|_| view.config.is_external);
    let image = external.map_or(&attachments.first_level, |external| &external.color).clone();
    let linear = view.config.has_linear.then(|| attachments.linear()).transpose()?;
    let sampler = frame.resources.samplers.fetch.clone();
    let inputs = [&scene].into_iter().chain(sums).map(|image| Descriptor::Sampled(image, &sampler));
    let descriptors: Vec<_> = inputs.chain(lists.into_iter().flat_map(OitFrame::descriptors)).collect();
    let key = view.pipelines.output(lists.is_some_and(OitFrame::has_long_lists));
    Ok(Some(OutputPass {
        pipeline: frame.resources.pipelines.get(&key)?,
        set: frame.resources.set(key.layout.pass, &descriptors)?,
        image,
        draws_over: external.is_some_and(|external| external.depth.is_some()),
        linear,
        exposure: view.config.exposure,
        untoned_background: view.config.untoned_background.unwrap_or_default().into(),
    }))
}

impl ViewPipelines<'_> {
    pub fn output(&self, long_lists: bool) -> PipelineKey {
        let (config, desc, lists) = (self.config, self.config.attachments, self.config.oit.is_exact());
        let external = self.scene.external.filter(|_| config.is_external);
        let samples = external.map_or(1, ExternalImages::samples);
        let fragment = shaders::OUTPUT_FRAG.with(&[
            ("MULTISAMPLED", desc.samples > 1),
            ("EXACT", lists),
            ("LINEAR", config.has_linear),
            ("PER_SAMPLE", samples > 1),
        ]);
        let format =
            external.map_or(desc.result_format(), |external| external.color.image.description.format);
        let colors = [format].into_iter().chain(config.has_linear.then_some(FLOAT32_FORMAT)).collect();
        let mut state = GraphicsState { colors, samples, ..Default::default() };
        // Leave the alpha channel alone, since the caller may store anything in it.
        if external.is_some_and(|external| external.depth.is_some()) {
            state.channels ^= vk::ColorComponentFlags::A;
        }
        let inputs = if config.oit == OitMode::Weighted { 3 } else { 1 };
        PipelineKey {
            program: fullscreen(fragment, state),
            specialization: Specialization {
                gamma: desc.gamma.into(),
                samples: desc.samples,
                dither: config.dither.into(),
                oit: config.oit.constant(),
                tone_map: config.tone_map,
                peeled: config.is_refraction_view.into(),
                see_through: config.see_through.into(),
                untoned_background: config.untoned_background.is_some().into(),
                to_texture: desc.is_target.into(),
                external_color: external.map_or(EXTERNAL_NONE, |external| external.encoding),
                long_lists: (lists && long_lists).into(),
                ..Specialization::new(&self.device.quirks)
            },
            layout: LayoutKey { pass: SetKind::Pass { inputs, lists }, ..LayoutKey::NO_SETS },
        }
    }
}
