//! Prepares the passes of one camera: the picture's, a render target's, or a backdrop's.

use std::sync::Arc;

use ash::vk;

use super::culling::{CullVolume, Culler, Frustum, Viewpoint, VisibleSet, seen_volume};
use super::draw_state::ViewPipelines;
use super::occlusion::Traced;
use super::pass_config::{BehindGlass, PassConfig, ViewDesc};
use super::primitive::{Primitive, RenderPhase};
use super::shadow_fit::ShadowFit;
use super::uniforms::ViewBlock;
use super::view_set::ViewImages;
use super::{FrameState, Preparer};
use crate::Result;
use crate::gpu::{Descriptor, DescriptorSet, ImageView, Pipeline};
use crate::render::oit::OitMode;
use crate::render::passes::{
    Background, Cascade, DrawList, PreparedView, ScenePass, ShadowMap, ShadowPass, ShaftPass,
};
use crate::render::pipeline::SetKind;
use crate::render::resources::{Attachments, ColorTarget, Froxels};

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
        let seen = seen_volume(scene, viewpoint.frustum, desc.background);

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
        // These three read the instance list, which the next cull overwrites.
        let layers_behind = self.layers_behind(scene, desc, &visible);
        let oit = self.oit_frame(frame, desc, &config, &visible)?;
        self.trim(frame, &config, &mut visible)?;

        let mut casters = Vec::new();
        for cascades in &shadow_fit.maps {
            let phase = |primitive: &Primitive| primitive.casts_shadows().then_some(RenderPhase::Opaque);
            let volume = |&frustum: &Frustum| CullVolume::new(frustum, f32::INFINITY);
            let sets = cascades.iter().map(|cascade| self.cull(frame, &viewpoint, &volume(cascade), phase));
            casters.push(sets.collect::<Result<Vec<_>>>()?);
        }

        let has_shafts = config.scatter && !casters.is_empty();
        let hides_air = |primitive: &Primitive| {
            (primitive.casts_shadows() && primitive.uses_depth_as_usual()).then_some(RenderPhase::Opaque)
        };
        let occluders = has_shafts.then(|| self.cull(frame, &viewpoint, &seen, hides_air)).transpose()?;

        // A cut-out's shadow shows its texture too.
        let cut_outs = casters.iter().flatten().flat_map(|set| set.primitives(scene));
        let cut_outs = cut_outs.filter(|primitive| primitive.surface.alpha_cutoff.is_some());
        self.prepare_targets(frame, in_view.into_iter().chain(cut_outs))?;

        let attachments = self.attachments_for(&desc.name, &config, has_shafts)?;
        let (result, opaque_depth) = (attachments.result.clone(), attachments.opaque_depth.clone());
        let froxels = has_shafts.then(|| attachments.froxels()).transpose()?;
        let glass_depth = desc.behind.as_ref().map(|_| attachments.glass_depth()).transpose()?;
        let shadow_maps = self.resources.shadow_maps(casters.len())?;
        let uniforms =
            ViewBlock::new(scene, &viewpoint, &config, &shadow_fit, self.resources.environment.as_ref());
        let pipelines = ViewPipelines::new(&device.capabilities, scene, &config);

        let (occlusion_pass, occlusion) = match &desc.behind {
            Some(behind) => (None, behind.occlusion.clone()),
            None if scene.source.occludes_environment() => {
                let (name, size, uniforms) = (&desc.name, desc.size, &uniforms);
                self.occlusion(
                    frame,
                    &Traced {
                        name,
                        size,
                        viewpoint: &viewpoint,
                        seen: &seen,
                        uniforms,
                        pipelines: &pipelines,
                    },
                )?
            }
            None => (None, None),
        };
        let behind = BehindGlass { glass_depth: glass_depth.clone(), occlusion: occlusion.clone() };
        let backdrop = layers_behind
            .map(|layers| self.prepare_view(frame, &desc.backdrop(layers, behind)))
            .transpose()?;

        let images = ViewImages {
            shadow_maps: &shadow_maps,
            froxels: froxels.as_ref().map(|froxels| &froxels.cells),
            opaque_depth: opaque_depth.as_ref(),
            occlusion: occlusion.as_ref(),
            glass_depth: glass_depth.as_ref(),
            backdrop: backdrop.as_ref(),
        };
        let set = self.view_set(frame, scene.view_set(opaque_depth.is_some()), &uniforms, &images)?;
        let view = ViewState { name: &desc.name, config: &config, pipelines, set, visible };
        let peel = |behind| {
            self.glass_depth_pass(frame, &view, behind, (&viewpoint, &seen), uniforms.clip_from_offset)
        };
        let glass_depth = desc.behind.as_ref().map(peel).transpose()?;
        let mut shadows = self.shadow_pass(frame, &view, shadow_maps, &casters)?;
        if let (Some(shadows), Some(occluders), Some(Froxels { depths, .. })) =
            (&mut shadows, occluders, &froxels)
        {
            let state = |primitive: &Primitive| view.pipelines.occluder(primitive);
            let casters = self.draw_list(frame, &occluders, RenderPhase::Opaque, state)?;
            let whole = Cascade { area: depths.area(), map_from_offset: uniforms.clip_from_offset, casters };
            shadows.maps.push(ShadowMap { image: depths.clone(), cascades: vec![whole] });
        }
        Ok(PreparedView {
            name: desc.name.clone(),
            occlusion: occlusion_pass,
            glass_depth,
            backdrop: backdrop.map(Box::new),
            shadows,
            shafts: froxels.map(|froxels| self.shaft_pass(&view, froxels)).transpose()?,
            scene: self.scene_pass(frame, &view)?,
            composite: self.composite(frame, &view, oit)?,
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
    fn prepare_targets<'a>(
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
        has_shafts: bool,
    ) -> Result<&mut Attachments> {
        let suitable = self.attachments.remove(name).filter(|old| old.desc == config.attachments);
        let mut attachments = suitable
            .map_or_else(|| Attachments::new(&self.resources.device, name, config.attachments), Ok)?;
        // What the scene may need again stays, even while none of its glass is in view.
        attachments
            .intermediate
            .take_if(|_| config.color_target != ColorTarget::Intermediate && !config.may_blend);
        attachments.weighted_sums.take_if(|_| config.possible_oit != OitMode::Weighted);
        attachments.froxels.take_if(|_| !has_shafts);
        Ok(self.attachments.entry(name.to_owned()).insert_entry(attachments).into_mut())
    }

    pub(super) fn attachments_of(&mut self, view: &ViewState) -> &mut Attachments {
        self.attachments.get_mut(view.name).expect("a view gets its attachments before its passes")
    }

    /// `casters` has, for each of the `images`, what each of its cascades sees.
    fn shadow_pass(
        &mut self,
        frame: &FrameState,
        view: &ViewState,
        images: Vec<Arc<ImageView>>,
        casters: &[Vec<VisibleSet>],
    ) -> Result<Option<ShadowPass>> {
        let mut maps = Vec::new();
        for (image, sets) in images.into_iter().zip(casters) {
            let across = sets.len().isqrt() as u32;
            let side = image.size()[0] / across;
            log::debug!("{}: a shadow map with {} cascade(s) of {side} texels", view.name, sets.len());
            let cascades = sets.iter().zip(0..).map(|(set, index)| {
                let [x, y] = [index % across, index / across].map(|place| (place * side) as i32);
                let state = |primitive: &Primitive| view.pipelines.caster(primitive);
                Ok(Cascade {
                    area: vk::Rect2D {
                        offset: vk::Offset2D { x, y },
                        extent: vk::Extent2D { width: side, height: side },
                    },
                    map_from_offset: set.frustum.clip_from_offset(),
                    casters: self.draw_list(frame, set, RenderPhase::Opaque, state)?,
                })
            });
            maps.push(ShadowMap { image, cascades: cascades.collect::<Result<_>>()? });
        }
        let Some(first) = maps.first() else { return Ok(None) };
        Ok(Some(ShadowPass { bind_before_clear: self.bind_before_clear([&first.cascades[0].casters]), maps }))
    }

    fn shaft_pass(&mut self, view: &ViewState, Froxels { cells, depths }: Froxels) -> Result<ShaftPass> {
        let nearest = self.resources.samplers.fetch.clone();
        log::debug!(
            "{}: {:?} columns of froxels for {:?} pixels",
            view.name,
            cells.size(),
            view.config.attachments.size
        );
        Ok(ShaftPass {
            pipeline: self.resources.pipelines.get(&view.pipelines.shafts())?,
            view_set: view.set.clone(),
            set: self.resources.set(
                SetKind::Shafts,
                &[Descriptor::StorageImage(&cells), Descriptor::Sampled(&depths, &nearest)],
            )?,
            froxels: cells,
        })
    }

    fn scene_pass(&mut self, frame: &FrameState, view: &ViewState) -> Result<ScenePass> {
        let state = |primitive: &Primitive| view.pipelines.scene(primitive);
        let opaque = self.draw_list(frame, &view.visible, RenderPhase::Opaque, state)?;
        let refracting = self.draw_list(frame, &view.visible, RenderPhase::Refracting, state)?;
        let ground = view.pipelines.ground().map(|key| self.resources.pipelines.get(&key)).transpose()?;
        let blended = self.draw_list(frame, &view.visible, RenderPhase::Blended, state)?;
        let background =
            match view.pipelines.background().map(|key| self.resources.pipelines.get(&key)).transpose()? {
                None => Background::ClearColor,
                Some(pipeline) if opaque.draws.iter().all(|draw| draw.raster.depth_write) => {
                    Background::AfterOpaque(pipeline)
                }
                Some(pipeline) => Background::BeforeOpaque(pipeline),
            };
        let attachments = self.attachments_of(view);
        Ok(ScenePass {
            color: attachments.color(view.config.color_target)?,
            clear_color: view.config.clear_color().into(),
            depth: attachments.depth.clone(),
            stores_depth: view.config.reads_depth_later(),
            opaque_depth: attachments.opaque_depth.clone().filter(|_| {
                view.config.is_backdrop
                    || frame.scene.reads_opaque_depth(view.visible.primitives(frame.scene))
            }),
            view_set: view.set.clone(),
            bind_before_clear: self.bind_before_clear([&opaque, &refracting, &blended]),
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
