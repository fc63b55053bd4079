//! Prepares the compute passes for fog that has no closed form: its own shadows, and the froxels.

use std::sync::Arc;

use crate::Result;
use crate::gpu::{Descriptor, ImageView};
use crate::render::pipeline::{LayoutKey, PipelineKey, Program, SetKind, Specialization, shaders};
use crate::render::resources::{Froxels, Placeholder, Resources};
use crate::render::view::{FrameContext, GridPass, LightImages, View, ViewPipelines, view_set_with_light};

/// Returns the passes in order, and adds what they write to `light`.
pub fn prepare(
    frame: &mut FrameContext,
    view: &View,
    froxels: Option<&Froxels>,
    light: &mut LightImages,
) -> Result<Vec<GridPass>> {
    let mut passes = Vec::new();
    let (linear, nearest) = (frame.resources.samplers.linear.clone(), frame.resources.samplers.fetch.clone());
    if let Some(grid) = frame.resources.light_maps.fog_shadows.clone() {
        let (key, density_maps) = (view.pipelines.fog_shadows(), density_maps(frame.resources)?);
        let set = view_set_with_light(frame, view, key.layout.view, light)?;
        let inputs = [Descriptor::Sampled(&density_maps, &linear)];
        passes.push(GridPass::new(frame.resources, "fog shadows", &key, Some(set), &grid, &inputs)?);
        light.fog_shadows = Some(grid);
    }
    if let Some((Froxels { cells, depths }, key)) = froxels.zip(view.pipelines.froxels()) {
        let is_marched = key.specialization.marched != 0;
        let (name, holding) = if is_marched { ("fog", "fog") } else { ("shafts", "froxels") };
        log::debug!(
            "{}: {:?} columns of {holding} for {:?} pixels",
            view.desc.name,
            cells.size(),
            view.desc.size
        );
        let depths = frame
            .resources
            .or_placeholder(view.pipelines.has_shafts().then_some(depths), Placeholder::Floats)?;
        let environment = environment_in_fog(frame.resources, &key.specialization, view.uniforms.anisotropy)?;
        let density_maps = density_maps(frame.resources)?;
        let inputs = [(&depths, &nearest), (&environment, &linear), (&density_maps, &linear)];
        let inputs = inputs.map(|(image, sampler)| Descriptor::Sampled(image, sampler));
        let set = view_set_with_light(frame, view, key.layout.view, light)?;
        let mut pass = GridPass::new(frame.resources, name, &key, Some(set), cells, &inputs)?;
        if is_marched {
            pass.rows_per_submission = frame.scene.volumetrics.march.rows_per_submission(cells.size()[0]);
        }
        passes.push(pass);
        light.froxels = Some(cells.clone());
    }
    Ok(passes)
}

fn density_maps(resources: &mut Resources) -> Result<Arc<ImageView>> {
    let image = resources.density_maps.as_ref().map(|maps| maps.image.clone());
    resources.or_placeholder(image.as_ref(), Placeholder::Volume)
}

fn environment_in_fog(
    resources: &mut Resources,
    pass: &Specialization,
    anisotropy: f32,
) -> Result<Arc<ImageView>> {
    let image = match resources.environment.as_mut().filter(|_| pass.environment & pass.scatter != 0) {
        Some(environment) => environment.scattered(anisotropy, &resources.device, &mut resources.uploads)?,
        None => None,
    };
    resources.or_placeholder(image.as_ref(), Placeholder::Floats)
}

impl ViewPipelines<'_> {
    pub fn has_shafts(&self) -> bool {
        self.config.scatter && self.specialization.shadow_count > 0
    }

    /// The pipeline that fills the froxels, if the view has any.
    pub fn froxels(&self) -> Option<PipelineKey> {
        let is_marched = self.specialization.marched != 0;
        let shader = if is_marched { &shaders::MARCH_COMP } else { &shaders::SHAFTS_COMP };
        (is_marched || self.has_shafts()).then(|| self.grid(shader, 2))
    }

    pub fn fog_shadows(&self) -> PipelineKey {
        self.grid(&shaders::FOG_SHADOW_COMP, 0)
    }

    fn grid(&self, shader: &'static shaders::Shader, inputs: u32) -> PipelineKey {
        PipelineKey {
            program: Program::Compute(shader.with(&[])),
            specialization: Specialization { encode: 0, samples: 0, dither: 0, ..self.specialization },
            layout: LayoutKey { pass: SetKind::Grid { inputs, density_maps: true }, ..self.layout() },
        }
    }
}
