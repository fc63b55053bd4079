//! Prepares the passes that carry light to a view: shadow maps, the fog's shadows, and the froxels.

use std::sync::Arc;

use super::culling::{CullVolume, Frustum, Viewpoint, VisibleSet};
use super::draw_state::ViewPipelines;
use super::primitive::{Primitive, RenderPhase};
use super::shadow_fit::{FittedMap, ShadowFit, area_of};
use super::uniforms::ViewBlock;
use super::view_set::{LightImages, ViewImages};
use super::{FrameState, Preparer};
use crate::Result;
use crate::gpu::{Descriptor, DescriptorSet, ImageView};
use crate::render::passes::{Cascade, GridPass, LightPasses, ShadowMap, ShadowPass};
use crate::render::pipeline::{LayoutKey, PipelineKey, Program, SetKind, Specialization, shaders};
use crate::render::resources::{Froxels, Placeholder};

/// A view, as far as its light goes.
pub(super) struct LitView<'a> {
    pub name: &'a str,
    pub size: [u32; 2],
    pub viewpoint: &'a Viewpoint,
    pub seen: &'a CullVolume,
    pub fit: &'a ShadowFit,
    pub uniforms: &'a ViewBlock,
    pub pipelines: &'a ViewPipelines<'a>,
    pub froxels: Option<Froxels>,
}

impl Preparer {
    pub(super) fn light_passes(
        &mut self,
        frame: &mut FrameState,
        view: &LitView,
    ) -> Result<(LightPasses, LightImages)> {
        let maps = self.resources.light_maps.clone();
        let shadows = self.shadow_pass(frame, view, &maps.shadows)?;
        let mut passes =
            LightPasses { shadows, tints: self.tint_passes(frame, view)?, ..LightPasses::default() };
        // A pass cannot be bound what it writes, so each has a set with the images so far.
        let mut images =
            LightImages { shadow_maps: maps.shadows, tints: maps.tints, ..LightImages::default() };
        let linear = self.resources.samplers.linear.clone();
        if let Some(grid) = maps.fog_shadows {
            let (key, density_maps) = (view.pipelines.fog_shadows(), self.density_maps()?);
            let set = self.set_so_far(frame, view, &key, &images)?;
            passes.fog_shadows = Some(self.grid_pass(
                "fog shadows",
                &key,
                set,
                &grid,
                &[Descriptor::Sampled(&density_maps, &linear)],
            )?);
            images.fog_shadows = Some(grid);
        }
        if let Some((Froxels { cells, depths }, key)) = view.froxels.as_ref().zip(view.pipelines.froxels()) {
            let (is_marched, nearest) =
                (key.specialization.marched != 0, self.resources.samplers.fetch.clone());
            let name = if is_marched { "fog" } else { "shafts" };
            log::debug!(
                "{}: {:?} columns of {} for {:?} pixels",
                view.name,
                cells.size(),
                if is_marched { "fog" } else { "froxels" },
                view.pipelines.size()
            );
            let depths = self
                .resources
                .or_placeholder(view.pipelines.has_shafts().then_some(depths), Placeholder::Floats)?;
            let (environment, density_maps) = (
                self.environment_in_fog(&key.specialization, view.uniforms.anisotropy)?,
                self.density_maps()?,
            );
            let inputs = [(&depths, &nearest), (&environment, &linear), (&density_maps, &linear)];
            let inputs = inputs.map(|(image, sampler)| Descriptor::Sampled(image, sampler));
            let set = self.set_so_far(frame, view, &key, &images)?;
            let rows_per_submission = frame.scene.air.march.rows_per_submission(cells.size()[0]);
            let pass = self.grid_pass(name, &key, set, cells, &inputs)?;
            passes.froxels = Some(if is_marched { GridPass { rows_per_submission, ..pass } } else { pass });
            images.froxels = Some(cells.clone());
        }
        Ok((passes, images))
    }

    /// What one frustum of a map holds of the primitives that `cast`. The targets that they show are prepared.
    pub(super) fn casters(
        &mut self,
        frame: &mut FrameState,
        view: &LitView,
        (map, frustum): (&FittedMap, Frustum),
        casts: impl Fn(&Primitive) -> bool,
    ) -> Result<VisibleSet> {
        let volume = CullVolume::new(frustum, f32::INFINITY);
        let primitives = &frame.scene.primitives;
        let is_skipped = |it: &Primitive| {
            map.skipped_primitives.iter().any(|&index| std::ptr::addr_eq(it, &primitives[index]))
        };
        let phase = |it: &Primitive| (casts(it) && !is_skipped(it)).then_some(RenderPhase::Opaque);
        let casters = self.cull(frame, view.viewpoint, &volume, phase)?;
        // A solid caster's shadow does not show its texture.
        let textured = casters
            .primitives(frame.scene)
            .filter(|it| it.surface.alpha_cutoff.is_some() || !it.surface.is_opaque());
        self.prepare_targets(frame, textured)?;
        Ok(casters)
    }

    fn shadow_pass(
        &mut self,
        frame: &mut FrameState,
        view: &LitView,
        images: &[Arc<ImageView>],
    ) -> Result<Option<ShadowPass>> {
        let mut maps = Vec::new();
        for ((image, map @ FittedMap { frusta, .. }), light) in
            images.iter().zip(&view.fit.maps).zip(frame.scene.shadowed_lights())
        {
            let mut cascades = Vec::new();
            for (&frustum, index) in frusta.iter().zip(0..) {
                let casters =
                    self.casters(frame, view, (map, frustum), |it| light.shadows && it.casts_shadows())?;
                cascades.push(Cascade {
                    area: area_of(index, frusta.len(), view.fit.side),
                    map_from_offset: frustum.clip_from_offset(),
                    casters: self
                        .draw_list(frame, &casters, RenderPhase::Opaque, |it| view.pipelines.caster(it))?,
                });
            }
            let (count, side) = (cascades.len(), cascades[0].area.extent.width);
            log::debug!(
                "{}: a shadow map with {count} {} of {side} texels",
                view.name,
                if count == 6 { "faces" } else { "cascade(s)" }
            );
            maps.push(ShadowMap { image: image.clone(), cascades });
        }
        if let Some(Froxels { depths, .. }) = view.froxels.as_ref().filter(|_| view.pipelines.has_shafts()) {
            let hides_air = |it: &Primitive| {
                (it.casts_shadows() && it.uses_depth_as_usual()).then_some(RenderPhase::Opaque)
            };
            let occluders = self.cull(frame, view.viewpoint, view.seen, hides_air)?;
            let casters =
                self.draw_list(frame, &occluders, RenderPhase::Opaque, |it| view.pipelines.occluder(it))?;
            let whole =
                Cascade { area: depths.area(), map_from_offset: view.uniforms.clip_from_offset, casters };
            maps.push(ShadowMap { image: depths.clone(), cascades: vec![whole] });
        }
        let Some(first) = maps.first() else { return Ok(None) };
        Ok(Some(ShadowPass { bind_before_clear: self.bind_before_clear([&first.cascades[0].casters]), maps }))
    }

    fn set_so_far(
        &mut self,
        frame: &mut FrameState,
        view: &LitView,
        key: &PipelineKey,
        light: &LightImages,
    ) -> Result<Option<Arc<DescriptorSet>>> {
        let images = ViewImages { light: light.clone(), ..ViewImages::default() };
        self.view_set(frame, key.layout.view, view.uniforms, &images).map(Some)
    }

    pub(super) fn grid_pass(
        &mut self,
        name: &'static str,
        key: &PipelineKey,
        view_set: Option<Arc<DescriptorSet>>,
        grid: &Arc<ImageView>,
        inputs: &[Descriptor],
    ) -> Result<GridPass> {
        let set =
            self.resources.set(key.layout.pass, &[&[Descriptor::StorageImage(grid)], inputs].concat())?;
        let rows_per_submission = u32::MAX;
        Ok(GridPass {
            name,
            rows_per_submission,
            pipeline: self.resources.pipelines.get(key)?,
            view_set,
            set,
            grid: grid.clone(),
        })
    }

    fn density_maps(&mut self) -> Result<Arc<ImageView>> {
        let image = self.resources.density_maps.as_ref().map(|maps| maps.image.clone());
        self.resources.or_placeholder(image.as_ref(), Placeholder::Volume)
    }

    fn environment_in_fog(&mut self, pass: &Specialization, anisotropy: f32) -> Result<Arc<ImageView>> {
        let resources = &mut self.resources;
        let image = match resources.environment.as_mut().filter(|_| pass.environment & pass.scatter != 0) {
            Some(environment) => {
                environment.scattered(anisotropy, &resources.device, &mut resources.uploads)?
            }
            None => None,
        };
        resources.or_placeholder(image.as_ref(), Placeholder::Floats)
    }
}

impl ViewPipelines<'_> {
    /// For the pass that fills the froxels, if the view has any.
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
            specialization: Specialization {
                encode: 0,
                tone_map: 0,
                samples: 0,
                dither: 0,
                ..self.specialization
            },
            layout: LayoutKey { pass: SetKind::Grid { inputs, density_maps: true }, ..self.layout() },
        }
    }
}
