//! Prepares the output pass.

use ash::vk;

use super::output_pass::OutputPass;
use crate::Result;
use crate::gpu::Descriptor;
use crate::gpu::GraphicsState;
use crate::render::film::SubframeImages;
use crate::render::oit::{OitFrame, OitPass};
use crate::render::pipeline::OitMode;
use crate::render::pipeline::constants::*;
use crate::render::pipeline::{LayoutKey, PipelineKey, SetKind, Specialization, shaders};
use crate::render::resources::{Attachments, ColorTarget, FLOAT16_FORMAT, FLOAT32_FORMAT};
use crate::render::snapshot::ExternalImages;
use crate::render::splats::SplatPass;
use crate::render::view::{FilmContent, FrameContext, View, ViewPipelines, fullscreen};

/// With `subframe`, the pass draws to the film's images and not to the picture.
///
/// Returns `None` if the scene pass draws straight to the picture, which only a CPU driver's quirk does.
pub fn prepare(
    frame: &mut FrameContext,
    view: &View,
    attachments: &mut Attachments,
    oit: Option<&OitPass>,
    splats: Option<&SplatPass>,
    subframe: Option<&SubframeImages>,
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
    let (image, linear) = match subframe {
        Some(SubframeImages { color, linear }) => (color.clone(), linear.clone()),
        None => (
            external.map_or(&attachments.first_level, |external| &external.color).clone(),
            view.config.has_linear.then(|| attachments.linear()).transpose()?,
        ),
    };
    let sampler = frame.resources.samplers.fetch.clone();
    let inputs = [&scene].into_iter().chain(sums).map(|image| Descriptor::Sampled(image, &sampler));
    let descriptors: Vec<_> = inputs.chain(lists.into_iter().flat_map(OitFrame::descriptors)).collect();
    let key = view.pipelines.output(lists.is_some_and(OitFrame::has_long_lists));
    Ok(Some(OutputPass {
        pipeline: frame.resources.pipelines.get(&key)?,
        set: frame.resources.set(key.layout.pass, &descriptors)?,
        splats: splats.map(|pass| pass.set.clone()),
        backdrop: view.config.untoned_backdrop.then(|| frame.resources.backdrop_set()).transpose()?,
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
        // A film of radiance is its own `color` layer.
        let has_linear = config.has_linear && config.film != Some(FilmContent::Radiance);
        let fragment = shaders::OUTPUT_FRAG.with(&[
            ("MULTISAMPLED", desc.samples > 1),
            ("EXACT", lists),
            ("LINEAR", has_linear),
            ("PER_SAMPLE", samples > 1),
        ]);
        let own_format = if config.film.is_some() { FLOAT16_FORMAT } else { desc.result_format() };
        let format = external.map_or(own_format, |external| external.color.image.description.format);
        let colors = [format].into_iter().chain(has_linear.then_some(FLOAT32_FORMAT)).collect();
        let mut state = GraphicsState { colors, samples, ..Default::default() };
        // Leave the alpha channel alone, since the caller may store anything in it.
        if external.is_some_and(|external| external.depth.is_some()) {
            state.channels ^= vk::ColorComponentFlags::A;
        }
        let inputs = if config.oit == OitMode::Weighted { 3 } else { 1 };
        PipelineKey {
            program: fullscreen(fragment, state),
            specialization: Specialization {
                samples: desc.samples,
                oit: config.oit.constant(),
                peeled: config.is_refraction_view.into(),
                splat_tile: config.splat_tile,
                to_texture: desc.is_target.into(),
                external_color: external.map_or(EXTERNAL_NONE, |external| external.encoding),
                long_lists: (lists && long_lists).into(),
                ..self.display()
            },
            layout: LayoutKey {
                pass: SetKind::Pass { inputs, lists },
                material: if config.splat_tile > 0 { SetKind::SortedSplats } else { SetKind::Unused },
                ..self.display_layout()
            },
        }
    }
}
