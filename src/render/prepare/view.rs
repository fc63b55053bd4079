//! Prepares the passes of one camera: the picture's, a render target's, or a refraction view's.

use std::sync::Arc;

use super::culling::{CullVolume, Culler, Viewpoint, VisibleSet, seen_volume};
use super::draw_state::ViewPipelines;
use super::inspect::{Extras, Linear};
use super::light::LitView;
use super::pass_config::PassConfig;
use super::primitive::{Primitive, RenderPhase};
use super::shadow_fit::ShadowFit;
use super::uniforms::ViewBlock;
use super::view_desc::{BehindGlass, ViewDesc};
use super::view_set::ViewImages;
use super::{FrameState, Preparer};
use crate::Result;
use crate::gpu::{DescriptorSet, Pipeline, RasterState};
use crate::render::oit::OitMode;
use crate::render::passes::{Background, DrawList, LightPasses, PreparedView, ScenePass};
use crate::render::resources::{Attachments, ColorTarget};

/// What the passes of one view are made from.
pub(super) struct ViewState<'a> {
    pub name: &'a str,
    pub config: &'a PassConfig,
    pub pipelines: ViewPipelines<'a>,
    pub visible: VisibleSet,
    /// The descriptor set with its uniforms and shadows.
    pub set: Arc<DescriptorSet>,
}

impl Preparer {
    pub(super) fn prepare_view(&mut self, frame: &mut FrameState, desc: &ViewDesc) -> Result<PreparedView> {
        let (scene, device) = (frame.scene, self.resources.device.clone());
        let viewpoint = Viewpoint::new(scene.source, &desc.camera, desc.size, scene.time);
        let seen = seen_volume(scene, viewpoint.frustum, (!desc.skips_tone_map).then_some(desc.background));

        // What the camera sees decides which passes it needs.
        let phase = |primitive: &Primitive| {
            // What blends with no depth test is drawn over the glass, wherever it is.
            let is_over_glass =
                desc.behind.is_some() && !primitive.surface.is_opaque() && !primitive.surface.depth_test;
            (!is_over_glass).then(|| primitive.phase(scene.transparency, desc.glass_layers > 0))
        };
        let mut visible = self.cull(frame, &viewpoint, &seen, phase)?;
        let shadow_fit = ShadowFit::new(&device.capabilities, scene, &viewpoint, &seen);
        let in_view: Vec<_> = visible.primitives(scene).collect();
        let mut config = PassConfig::new(&device.capabilities, scene, desc, &in_view, &mut frame.warnings);
        // The camera decides whether there are cascades, so a window's shaders are ready for both.
        config.cascades &= frame.in_window || shadow_fit.cascaded;
        // These four read the instance list, which the next cull overwrites.
        let layers_behind = self.layers_behind(scene, desc, &visible);
        let oit = self.oit_frame(frame, desc, &config, &visible)?;
        self.trim(frame, &config, &mut visible)?;
        self.choose_points(frame, &config, &mut visible)?;

        // The targets that it shows are views too, and are drawn first.
        self.prepare_targets(frame, in_view.into_iter())?;

        // Its uniforms and its images.
        let uniforms = ViewBlock::new(scene, &viewpoint, &config, &shadow_fit, &self.resources);
        let pipelines = ViewPipelines::new(&device.capabilities, scene, &config);
        let has_froxels = desc.behind.is_none() && pipelines.froxels().is_some();
        let (columns, slices) = scene.air.froxels(&device.capabilities, desc.size, config.scatter);
        let attachments = self.attachments_for(&desc.name, &config, has_froxels, scene.extras)?;
        let (result, opaque_depth) = (attachments.result.clone(), attachments.opaque_depth.clone());
        let froxels = has_froxels.then(|| attachments.froxels(columns, slices)).transpose()?;
        let glass_depth = desc.behind.as_ref().map(|_| attachments.glass_depth()).transpose()?;

        // A refraction view has the same camera as the view before it, and so shares its light.
        let lit = LitView {
            name: &desc.name,
            size: desc.size,
            viewpoint: &viewpoint,
            seen: &seen,
            fit: &shadow_fit,
            uniforms: &uniforms,
            pipelines: &pipelines,
            froxels,
        };
        let (light_passes, light) = match &desc.behind {
            Some(behind) => (LightPasses::default(), behind.light.clone()),
            None => self.light_passes(frame, &lit)?,
        };
        let (occlusion_pass, occlusion) = match &desc.behind {
            Some(behind) => (None, behind.occlusion.clone()),
            None if scene.source.occludes_environment() => self.occlusion(frame, &lit)?,
            None => (None, None),
        };
        let behind = BehindGlass {
            glass_depth: glass_depth.clone(),
            occlusion: occlusion.clone(),
            light: light.clone(),
        };
        let refraction_view = layers_behind
            .map(|layers| self.prepare_view(frame, &desc.refraction_view(layers, behind)))
            .transpose()?;

        // With all that it reads at hand, its own passes.
        let images = ViewImages {
            light,
            opaque_depth: opaque_depth.as_ref(),
            occlusion: occlusion.as_ref(),
            glass_depth: glass_depth.as_ref(),
            refraction_view: refraction_view.as_ref(),
        };
        let set = self.view_set(frame, scene.view_set(opaque_depth.is_some()), &uniforms, &images)?;
        let view = ViewState { name: &desc.name, config: &config, pipelines, set, visible };
        let peel = |behind| {
            self.glass_depth_pass(frame, &view, behind, (&viewpoint, &seen), uniforms.clip_from_offset)
        };
        Ok(PreparedView {
            name: desc.name.clone(),
            occlusion: occlusion_pass,
            glass_depth: desc.behind.as_ref().map(peel).transpose()?,
            refraction_view: refraction_view.map(Box::new),
            light: light_passes,
            scene: self.scene_pass(frame, &view)?,
            composite: self.composite(frame, &view, oit)?,
            layers: desc.extras.surfaces.then(|| self.layers_pass(frame, &view, &viewpoint)).transpose()?,
            explain: desc
                .extras
                .explained
                .map(|pixel| self.explain_pass(frame, &view, &viewpoint, pixel))
                .transpose()?,
            result,
        })
    }

    /// The instances in `volume`, in drawing order. A primitive without a `phase` is left out, as
    /// is one that shows a target from inside that target.
    pub(super) fn cull(
        &mut self,
        frame: &mut FrameState,
        viewpoint: &Viewpoint,
        volume: &CullVolume,
        phase: impl Fn(&Primitive) -> Option<RenderPhase>,
    ) -> Result<VisibleSet> {
        let can_be_drawn = |primitive: &Primitive| {
            primitive.targets().all(|shown| !frame.unfinished_targets.contains(&shown))
        };
        let phases = frame
            .scene
            .primitives
            .iter()
            .map(|primitive| phase(primitive).filter(|_| can_be_drawn(primitive)));
        let culler = Culler { scene: frame.scene, viewpoint, volume, phases: &phases.collect::<Vec<_>>() };
        let mut visible =
            VisibleSet::new(&culler, &mut self.instance_list, &mut self.sprite_list, frame.arena)?;
        frame.instances += (self.instance_list.count() + self.sprite_list.count()) as u64;
        self.clip(frame, &mut visible)?;
        Ok(visible)
    }

    /// Prepares the targets that these primitives show, unless another view has.
    pub(super) fn prepare_targets<'a>(
        &mut self,
        frame: &mut FrameState,
        drawn: impl Iterator<Item = &'a Primitive<'a>>,
    ) -> Result<()> {
        let mut shown: Vec<_> = drawn.flat_map(Primitive::targets).collect();
        shown.sort_unstable();
        for target in shown {
            if frame.targets.iter().all(|(prepared, _)| *prepared != target) {
                frame.unfinished_targets.push(target);
                let view = self.prepare_view(frame, &ViewDesc::target(frame.scene, target))?;
                frame.unfinished_targets.pop();
                frame.targets.push((target, view));
            }
        }
        Ok(())
    }

    /// The view's own from the last frame, if they still suit it.
    fn attachments_for(
        &mut self,
        name: &str,
        config: &PassConfig,
        has_froxels: bool,
        extras: Extras,
    ) -> Result<&mut Attachments> {
        let suitable = self.attachments.remove(name).filter(|old| old.desc == config.attachments);
        let mut attachments = suitable
            .map_or_else(|| Attachments::new(&self.resources.device, name, config.attachments), Ok)?;
        // What the scene may need again stays, even while none of its glass is in view.
        attachments
            .intermediate
            .take_if(|_| config.color_target != ColorTarget::Intermediate && !config.may_blend);
        attachments.weighted_sums.take_if(|_| config.possible_oit != OitMode::Weighted);
        if !extras.is_a_supplement {
            attachments.froxels.take_if(|_| !has_froxels);
            attachments.linear.take_if(|_| extras.linear == Linear::Never);
            attachments.layers.take_if(|_| !extras.surfaces);
        }
        Ok(self.attachments.entry(name.to_owned()).insert_entry(attachments).into_mut())
    }

    pub(super) fn attachments_of(&mut self, view: &ViewState) -> &mut Attachments {
        self.attachments.get_mut(view.name).expect("a view gets its attachments before its passes")
    }

    fn scene_pass(&mut self, frame: &FrameState, view: &ViewState) -> Result<ScenePass> {
        let state = |primitive: &Primitive| view.pipelines.scene(primitive);
        let opaque = self.draw_list(frame, &view.visible, RenderPhase::Opaque, state)?;
        let refracting = self.draw_list(frame, &view.visible, RenderPhase::Refracting, state)?;
        let tested = RasterState { depth_test: true, ..RasterState::default() };
        let ground =
            view.pipelines.ground().map(|key| self.fullscreen_draw(frame, &key, tested)).transpose()?;
        let blended = self.draw_list(frame, &view.visible, RenderPhase::Blended, state)?;
        let background = match view.pipelines.background() {
            None => Background::ClearColor,
            Some(key) if view.config.shows_backdrop => Background::BeforeOpaque(self.fullscreen_draw(
                frame,
                &key,
                RasterState { depth_write: true, ..tested },
            )?),
            Some(key) if opaque.draws.iter().all(|draw| draw.raster.depth_write) => {
                Background::AfterOpaque(self.fullscreen_draw(frame, &key, tested)?)
            }
            Some(key) => Background::BeforeOpaque(self.fullscreen_draw(frame, &key, tested)?),
        };
        // Those passes draw what fog hides too.
        let is_inspected = frame.scene.extras.surfaces || frame.scene.extras.explained.is_some();
        let reads_opaque_depth = view.config.is_refraction_view
            || is_inspected
            || frame.scene.reads_opaque_depth(view.visible.primitives(frame.scene));
        let opaque_depth = self.attachments_of(view).opaque_depth.clone().filter(|_| reads_opaque_depth);
        let depth_prepass =
            if opaque_depth.is_none() { self.glass_prepass(frame, view)? } else { DrawList::default() };
        let attachments = self.attachments_of(view);
        Ok(ScenePass {
            color: attachments.color(view.config.color_target)?,
            clear_color: view.config.clear_color().into(),
            depth: attachments.depth.clone(),
            stores_depth: view.config.reads_depth_later(),
            opaque_depth,
            view_set: view.set.clone(),
            bind_before_clear: self.bind_before_clear([&opaque, &refracting, &blended]),
            depth_prepass,
            opaque,
            background,
            ground,
            refracting,
            blended,
        })
    }

    pub(super) fn bind_before_clear<const N: usize>(&self, lists: [&DrawList; N]) -> Option<Arc<Pipeline>> {
        let needed = self.resources.device.capabilities.quirks.bind_before_clear;
        lists.into_iter().find_map(DrawList::first_pipeline).filter(|_| needed).cloned()
    }
}
