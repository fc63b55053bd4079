//! Prepares the film's passes for one subframe.

use std::sync::Arc;

use super::images::{BloomLevel, Film, FilmDesc};
use super::pass::{FilmConstants, FilmPass, FilmPasses};
use crate::Result;
use crate::gpu::{Descriptor, GraphicsState, ImageView};
use crate::render::pipeline::shaders::{self, Shader};
use crate::render::pipeline::{LayoutKey, PipelineKey, SetKind};
use crate::render::resources::Attachments;
use crate::render::view::{FilmContent, FrameContext, View, fullscreen};

/// The glow is an even mix of this many of the coarsest levels, so it looks the same at every picture size.
const GLOWING_LEVELS: usize = 5;

/// Returns `None` if the view has no film. `kept` is the film from the subframe before.
pub fn prepare(
    frame: &mut FrameContext,
    view: &View,
    attachments: &mut Attachments,
    kept: &mut Option<Film>,
) -> Result<Option<FilmPasses>> {
    let (subframe, bloom) = (frame.scene.subframe, frame.scene.source.bloom);
    let Some(content) = view.config.film else {
        // A window's preview has no film, but the subframes that follow it do.
        kept.take_if(|_| frame.scene.source.subframes() == 1);
        return Ok(None);
    };
    let desc = FilmDesc {
        size: view.desc.size,
        averages: frame.scene.source.subframes() > 1,
        has_linear: view.config.has_linear && content == FilmContent::ToneMapped,
        has_bloom: bloom > 0.0,
    };
    let suitable = kept.take().filter(|film| film.desc == desc);
    let film = kept.insert(suitable.map_or_else(|| Film::new(&frame.resources.device, desc), Ok)?);
    let is_delivered = frame.is_delivered;
    let mut passes = PassList { frame, view, filters: Vec::new() };

    let mut means: Vec<_> = film.subframe.all().collect();
    for (mean, pair) in means.iter_mut().zip(&film.means) {
        let [written, other] = [0, 1].map(|turn| &pair[(subframe.index as usize + turn) % 2]);
        let earlier = if subframe.index == 0 { *mean } else { other };
        let weight = 1.0 / (subframe.index + 1) as f32;
        passes.add_filter("accumulate", &shaders::ACCUMULATE_FRAG, &[earlier, mean], written, weight)?;
        *mean = written;
    }

    let mut develop = None;
    if is_delivered {
        let glow = passes.add_bloom(means[0], &film.bloom)?;
        let mut images = vec![attachments.first_level.clone()];
        images.extend(view.config.has_linear.then(|| attachments.linear()).transpose()?);
        let inputs = [means[0], means[means.len() - 1], glow];
        develop = Some(passes.pass("develop", &shaders::DEVELOP_FRAG, &inputs, images, bloom)?);
    }
    Ok(Some(FilmPasses { subframe: film.subframe.clone(), filters: passes.filters, develop }))
}

struct PassList<'a, 'frame> {
    frame: &'a mut FrameContext<'frame>,
    view: &'a View<'a>,
    filters: Vec<FilmPass>,
}

impl PassList<'_, '_> {
    /// Adds the passes that go down the pyramid and up again. Returns the glow, or `light` if there are no levels.
    fn add_bloom<'i>(
        &mut self,
        light: &'i Arc<ImageView>,
        levels: &'i [BloomLevel],
    ) -> Result<&'i Arc<ImageView>> {
        let mut source = light;
        for BloomLevel { downsampled, .. } in levels {
            self.add_filter("bloom", &shaders::DOWNSAMPLE_FRAG, &[source], downsampled, 0.0)?;
            source = downsampled;
        }
        for (BloomLevel { downsampled, glow }, mixed) in levels.iter().rev().zip(1..).skip(1) {
            let weight = if mixed <= GLOWING_LEVELS { 1.0 / mixed as f32 } else { 0.0 };
            self.add_filter("bloom", &shaders::UPSAMPLE_FRAG, &[source, downsampled], glow, weight)?;
            source = glow;
        }
        Ok(source)
    }

    fn add_filter(
        &mut self,
        name: &'static str,
        shader: &'static Shader,
        inputs: &[&Arc<ImageView>],
        image: &Arc<ImageView>,
        weight: f32,
    ) -> Result<()> {
        let pass = self.pass(name, shader, inputs, vec![image.clone()], weight)?;
        self.filters.push(pass);
        Ok(())
    }

    fn pass(
        &mut self,
        name: &'static str,
        shader: &'static Shader,
        inputs: &[&Arc<ImageView>],
        images: Vec<Arc<ImageView>>,
        weight: f32,
    ) -> Result<FilmPass> {
        let (resources, config) = (&mut *self.frame.resources, self.view.config);
        let colors = images.iter().map(|image| image.image.description.format).collect();
        let state = GraphicsState { colors, ..GraphicsState::default() };
        let key = PipelineKey {
            program: fullscreen(shader.with(&[("LINEAR", images.len() > 1)]), state),
            specialization: self.view.pipelines.display(),
            layout: LayoutKey {
                pass: SetKind::Pass { inputs: inputs.len() as u32, lists: false },
                ..self.view.pipelines.display_layout()
            },
        };
        let sampler = resources.samplers.fetch.clone();
        let descriptors: Vec<_> = inputs.iter().map(|image| Descriptor::Sampled(image, &sampler)).collect();
        let untoned_background = config.untoned_background.unwrap_or_default().into();
        Ok(FilmPass {
            name,
            pipeline: resources.pipelines.get(&key)?,
            inputs: resources.set(key.layout.pass, &descriptors)?,
            backdrop: config.untoned_backdrop.then(|| resources.backdrop_set()).transpose()?,
            constants: FilmConstants { untoned_background, exposure: config.exposure, weight },
            images,
        })
    }
}
