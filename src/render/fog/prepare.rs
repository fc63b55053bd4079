//! Prepares the compute passes for fog that has no closed form: its own shadows, the froxels, and the fine fog.

use std::sync::Arc;

use super::images::{Columns, FogImages};
use crate::Result;
use crate::gpu::{Descriptor, ImageView};
use crate::render::pipeline::constants::{FOG_EXP, FOG_HEIGHT};
use crate::render::pipeline::{LayoutKey, PipelineKey, Program, SetKind, Specialization, shaders};
use crate::render::resources::{Placeholder, Resources};
use crate::render::view::{
    FrameContext, GridPass, LightImages, View, ViewBlock, ViewPipelines, view_set_with_light,
};

/// Returns the passes in order, and adds what they write to `light`.
pub fn prepare(
    frame: &mut FrameContext,
    view: &View,
    images: &FogImages,
    light: &mut LightImages,
) -> Result<Vec<GridPass>> {
    let mut passes = Vec::new();
    if images.are_current {
        light.fog_shadows = frame.resources.light_maps.fog_shadows.clone();
        [light.froxels, light.fine_fog] =
            [&images.froxels, &images.fine].map(|it| Some(it.as_ref()?.fog.clone()));
        return Ok(passes);
    }
    let (linear, nearest) = (frame.resources.samplers.linear.clone(), frame.resources.samplers.fetch.clone());
    if let Some(grid) = frame.resources.light_maps.fog_shadows.clone() {
        let (key, [density_maps, transfers]) =
            (view.pipelines.fog_shadows(), grids_of_volumes(frame.resources)?);
        let set = view_set_with_light(frame, view, key.layout.view, light)?;
        let inputs = [Descriptor::Sampled(&density_maps, &linear), Descriptor::Sampled(&transfers, &nearest)];
        passes.push(GridPass::new(frame.resources, "fog shadows", &key, Some(set), &grid, &inputs)?);
        light.fog_shadows = Some(grid);
    }
    if let Some(froxels) = &images.froxels {
        passes.push(march(frame, view, froxels, false, light)?);
        light.froxels = Some(froxels.fog.clone());
    }
    if let Some(pixels) = &images.fine {
        passes.push(march(frame, view, pixels, true, light)?);
        light.fine_fog = Some(pixels.fog.clone());
    }
    Ok(passes)
}

fn march(
    frame: &mut FrameContext,
    view: &View,
    columns: &Columns,
    per_pixel: bool,
    light: &LightImages,
) -> Result<GridPass> {
    let key = view.pipelines.march(per_pixel).expect("a view with columns has their pipeline");
    let is_marched = key.specialization.marched != 0;
    let (name, holding) = if is_marched { ("fog", "fog") } else { ("shafts", "froxels") };
    if !per_pixel {
        log::debug!(
            "{}: {:?} columns of {holding} for {:?} pixels",
            view.desc.name,
            columns.fog.size(),
            view.desc.size
        );
    }
    let resources = &mut *frame.resources;
    let (linear, nearest) = (resources.samplers.linear.clone(), resources.samplers.fetch.clone());
    let depths = (per_pixel || view.pipelines.has_shafts()).then_some(&columns.depths);
    let depths = resources.or_placeholder(depths, Placeholder::Floats)?;
    let environment = environment_in_fog(resources, &key.specialization, view.uniforms)?;
    let [density_maps, transfers] = grids_of_volumes(resources)?;
    let inputs =
        [(&depths, &nearest), (&environment, &linear), (&density_maps, &linear), (&transfers, &nearest)];
    let inputs = inputs.map(|(image, sampler)| Descriptor::Sampled(image, sampler));
    let set = view_set_with_light(frame, view, key.layout.view, light)?;
    let mut pass = GridPass::new(
        frame.resources,
        if per_pixel { "fine fog" } else { name },
        &key,
        Some(set),
        &columns.fog,
        &inputs,
    )?;
    if is_marched || per_pixel {
        pass.rows_per_submission = frame.scene.volumetrics.march.rows_per_submission(columns.fog.size()[0]);
    }
    pass.has_lattice = per_pixel && view.uniforms.fine_fog_threshold > 0.0;
    Ok(pass)
}

/// The density maps, and the transfer functions.
fn grids_of_volumes(resources: &mut Resources) -> Result<[Arc<ImageView>; 2]> {
    let maps = resources.density_maps.as_ref().map(|maps| maps.image.clone());
    let transfers = resources.transfer_functions.as_ref().map(|tables| tables.image.clone());
    Ok([
        resources.or_placeholder(maps.as_ref(), Placeholder::Volume)?,
        resources.or_placeholder(transfers.as_ref(), Placeholder::Floats)?,
    ])
}

fn environment_in_fog(
    resources: &mut Resources,
    pass: &Specialization,
    view: &ViewBlock,
) -> Result<Arc<ImageView>> {
    let of_volumes =
        view.volumes[..(pass.mixed_media * pass.volume_count) as usize].iter().map(|it| it.anisotropy);
    let has_world = pass.mixed_media == 0 || [FOG_EXP, FOG_HEIGHT].contains(&pass.fog_mode);
    let anisotropies = Vec::from_iter(of_volumes.chain(has_world.then_some(view.anisotropy)));
    let image = match resources.environment.as_mut().filter(|_| pass.environment & pass.scatter != 0) {
        Some(environment) => {
            environment.scattered(anisotropies, &resources.device, &mut resources.uploads)?
        }
        None => None,
    };
    resources.or_placeholder(image.as_ref(), Placeholder::Floats)
}

impl ViewPipelines<'_> {
    pub fn has_shafts(&self) -> bool {
        self.config.scatter && self.specialization.shadow_count > 0
    }

    /// The pipeline that fills the froxels or, with `per_pixel`, the fine fog. It is `None` if the view has none.
    pub fn march(&self, per_pixel: bool) -> Option<PipelineKey> {
        let is_marched = self.specialization.marched != 0;
        let shader = if is_marched { &shaders::MARCH_COMP } else { &shaders::SHAFTS_COMP };
        let exists =
            (is_marched || self.has_shafts()) && (!per_pixel || self.scene.volumetrics.may_have_fine_fog);
        exists.then(|| self.grid(shader.with(&[("PER_PIXEL", per_pixel)]), 2))
    }

    pub fn fog_shadows(&self) -> PipelineKey {
        self.grid(shaders::FOG_SHADOW_COMP.with(&[]), 0)
    }

    fn grid(&self, shader: shaders::ShaderVariant, inputs: u32) -> PipelineKey {
        PipelineKey {
            program: Program::Compute(shader),
            specialization: Specialization { encode: 0, samples: 0, dither: 0, ..self.specialization },
            layout: LayoutKey { pass: SetKind::Grid { inputs, density_maps: true }, ..self.layout() },
        }
    }
}
