//! Prepares the passes of one camera: the picture's, a render target's, or a refraction view's.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Result;
use crate::gpu::{Device, ImageView};
use crate::render::culling::seen_volume;
use crate::render::film::{Film, FilmPasses};
use crate::render::fog::FogImages;
use crate::render::forward::ScenePass;
use crate::render::glass::GlassDepthPass;
use crate::render::inspect::{ExplainPass, Inspection, LayersPass};
use crate::render::oit::{OitBuffers, OitPass};
use crate::render::pipeline::OitMode;
use crate::render::post::OutputPass;
use crate::render::resources::{Attachments, ColorTarget};
use crate::render::shadows::{ShadowFit, ShadowPass, TintPass};
use crate::render::snapshot::{ExtraOutputs, LinearColor, Primitive};
use crate::render::splats::{SplatBuffers, SplatPass};
use crate::render::tracing::{OcclusionPass, OcclusionState, PathResources, PathsPass, TracedScene};
use crate::render::view::{
    FrameContext, GridPass, PassConfig, View, ViewBlock, ViewDesc, ViewId, ViewImages, ViewPipelines,
    choose_points_for_cpu, cull, trim_for_cpu, view_set,
};
use crate::render::{film, fog, forward, glass, inspect, oit, post, shadows, splats, tracing};

/// The passes of one camera, in order. Each is plain data with a `record` method, and records no barrier.
pub struct PreparedView {
    pub id: ViewId,
    pub name: String,
    pub occlusion: Option<OcclusionPass>,
    /// A refraction view has no shadow, tint or fog passes. It reads the images of its parent view.
    pub shadows: Option<ShadowPass>,
    pub tints: Vec<TintPass>,
    pub fog: Vec<GridPass>,
    /// Only a refraction view has this.
    pub glass_depth: Option<GlassDepthPass>,
    /// What lies behind the view's refracting glass, as the same camera sees it.
    pub refraction_view: Option<Box<PreparedView>>,
    pub paths: Option<PathsPass>,
    pub scene: ScenePass,
    pub splats: Option<SplatPass>,
    pub oit: Option<OitPass>,
    pub output: Option<OutputPass>,
    /// Only a picture with `quality` or `bloom` has these.
    pub film: Option<FilmPasses>,
    /// These passes run only on request, and `inspection` says how to read their output.
    pub layers: Option<LayersPass>,
    pub explain: Option<ExplainPass>,
    pub inspection: Option<Inspection>,
    /// The picture's bytes, or a target's texels with their mip levels.
    pub result: Arc<ImageView>,
}

impl PreparedView {
    pub fn splat_passes(&self) -> impl Iterator<Item = &SplatPass> {
        let of_layers = match &self.layers {
            Some(LayersPass::Surfaces(pass)) => pass.splats.as_ref(),
            _ => None,
        };
        let inspected = of_layers.into_iter().chain(self.explain.iter().flat_map(|pass| &pass.splats));
        self.tints
            .iter()
            .flat_map(|pass| &pass.splats)
            .chain(&self.splats)
            .chain(inspected.map(|it| &it.pass))
    }
}

/// What one view keeps from frame to frame.
#[derive(Default)]
pub struct ViewResources {
    attachments: Option<Attachments>,
    pub oit_buffers: Option<OitBuffers>,
    pub splats: SplatBuffers,
    fog: FogImages,
    traced: TracedScene,
    occlusion: Option<OcclusionState>,
    paths: Option<PathResources>,
    film: Option<Film>,
}

impl ViewResources {
    /// Drops the BVH and the sums of occlusion, which a frame that never ran has not written.
    pub fn forget_tracing(&mut self) {
        (self.traced, self.occlusion, self.paths) = Default::default();
    }
}

/// Prepares all the views of one frame.
pub struct ViewPreparer<'a> {
    pub frame: FrameContext<'a>,
    pub kept: &'a mut FxHashMap<ViewId, ViewResources>,
    /// The render targets prepared so far, each after the targets that it samples.
    pub targets: Vec<PreparedView>,
}

impl ViewPreparer<'_> {
    pub fn prepare_view(&mut self, desc: &ViewDesc) -> Result<PreparedView> {
        // Take the resources out of the map, because this recurses into the views that this one samples.
        let mut kept = self.kept.remove(&desc.id).unwrap_or_default();
        let view = self.prepare_passes(desc, &mut kept);
        self.kept.insert(desc.id, kept);
        view
    }

    fn prepare_passes(&mut self, desc: &ViewDesc, kept: &mut ViewResources) -> Result<PreparedView> {
        let (scene, device) = (self.frame.scene, self.frame.resources.device.clone());
        let viewpoint = desc.viewpoint(scene);
        let seen = seen_volume(scene, viewpoint.frustum, (!desc.skips_tone_map).then_some(desc.background));

        // 1. What the camera sees decides which passes the view needs.
        let phase = |primitive: &Primitive| {
            let is_drawn = desc.behind.is_none() || glass::is_seen_behind_glass(scene, primitive);
            is_drawn.then(|| primitive.phase(scene.transparency, desc.behind.is_none()))
        };
        let mut visible = cull(&mut self.frame, &viewpoint, &seen, phase)?;
        let in_view: Vec<_> = visible.primitives(scene).collect();
        let shadow_fit = ShadowFit::new(&device.capabilities, scene, &viewpoint, &seen, desc.size);
        kept.splats.begin_frame(scene.splats);
        let splat_tile = kept.splats.tile_for(desc.size);
        let mut config = PassConfig::new(
            &device.capabilities,
            scene,
            desc,
            &in_view,
            splat_tile,
            &mut self.frame.warnings,
        );
        // A moving camera may come to need cascades, so a window's shaders can always read them.
        config.cascades &= self.frame.in_window || shadow_fit.cascaded;
        trim_for_cpu(&mut self.frame, &config, &mut visible)?;
        choose_points_for_cpu(&mut self.frame, &config, &mut visible)?;

        // 2. The render targets that the view samples are views too, and are drawn first.
        self.prepare_targets(desc, &in_view)?;

        // 3. The view's uniforms, pipelines and attachments.
        let mut uniforms = ViewBlock::new(scene, &viewpoint, &config, self.frame.resources);
        uniforms.set_media(scene, &viewpoint, &config, self.frame.resources);
        uniforms.set_shadows(scene.shadowed_lights(), &shadow_fit);
        let pipelines = ViewPipelines::new(&device.capabilities, scene, &config);
        let view = &View {
            desc,
            config: &config,
            viewpoint: &viewpoint,
            seen: &seen,
            visible: &visible,
            uniforms: &uniforms,
            pipelines: &pipelines,
        };
        let attachments = update_attachments(&mut kept.attachments, &device, view, scene.extras)?;
        // A supplement without fog leaves the images of the picture that it belongs to alone.
        let mut no_fog = FogImages::default();
        let fog_images = if scene.extras.is_supplement && pipelines.march(false).is_none() {
            &mut no_fog
        } else {
            &mut kept.fog
        };
        fog_images.update(&self.frame, view)?;

        // 4. The passes whose results the surfaces sample. A refraction view shares its parent view's results.
        let frame = &mut self.frame;
        let (mut shadows, mut tints, mut fog, mut occlusion) = (None, Vec::new(), Vec::new(), None);
        let mut light = desc.behind.clone().unwrap_or_default();
        kept.traced.begin_frame(frame);
        if desc.behind.is_none() {
            shadows = shadows::prepare(frame, view, &shadow_fit, &fog_images.eye_depths(view))?;
            tints = shadows::prepare_tints(frame, view, &shadow_fit, &mut kept.splats)?;
            light.shadow_maps = frame.resources.light_maps.shadows.clone();
            light.tints = frame.resources.light_maps.tints.clone();
            fog = fog::prepare(frame, view, fog_images, &mut light)?;
            if scene.tracing.occlusion {
                (occlusion, light.occlusion) =
                    tracing::prepare_occlusion(frame, view, &mut kept.traced, &mut kept.occlusion)?;
            }
        }
        kept.occlusion.take_if(|_| !scene.tracing.occlusion);
        let glass_depth =
            desc.behind.as_ref().map(|_| glass::prepare(frame, view, attachments)).transpose()?;
        let refraction_view = glass::needs_refraction_view(scene, desc, &visible)
            .then(|| self.prepare_view(&desc.refraction_view(scene, light.clone())))
            .transpose()?;
        let frame = &mut self.frame;
        let refraction = match &refraction_view {
            Some(behind) => [behind.scene.opaque_depth.as_ref(), Some(&behind.result)],
            None => [glass_depth.as_ref().map(|pass| &pass.image), None],
        };
        let images = ViewImages { light, refraction, ..ViewImages::default() };
        let paths = match desc.behind {
            None => tracing::prepare_paths(frame, view, &images, &mut kept.traced, &mut kept.paths)?,
            Some(_) => None,
        };

        // 5. The passes that draw the surfaces, which all bind the view's descriptor set.
        let images = ViewImages {
            opaque_depth: attachments.opaque_depth.as_ref(),
            is_multisampled: config.attachments.samples > 1,
            traced: [0, 1].map(|which| paths.as_ref().map(|pass| &pass.results[which])),
            ..images
        };
        let set = &view_set(frame, pipelines.layout().view, &uniforms, &images)?;
        let mut scene = forward::prepare(frame, view, set, attachments)?;
        let depths = (&*attachments, glass_depth.as_ref().map(|pass| &pass.image));
        let splats = (config.splat_tile > 0)
            .then(|| splats::prepare(frame, view, set, depths, &mut kept.splats))
            .transpose()?;
        let oit = oit::prepare(frame, view, set, attachments, &mut kept.oit_buffers)?;
        let film = film::prepare(frame, view, attachments, &mut kept.film)?;
        let output = post::prepare(
            frame,
            view,
            attachments,
            oit.as_ref(),
            splats.as_ref(),
            film.as_ref().map(|it| &it.subframe),
        )?;
        let layers = desc
            .extras
            .surfaces
            .then(|| inspect::prepare_layers(frame, view, set, attachments, &mut scene, &mut kept.splats));
        let explain = desc
            .extras
            .explained
            .map(|it| inspect::prepare_explanation(frame, view, set, attachments, it, &mut kept.splats));
        let ((layers, of_layers), (explain, of_pixel)) =
            (layers.transpose()?.unzip(), explain.transpose()?.unzip());
        Ok(PreparedView {
            id: desc.id,
            name: desc.name.clone(),
            occlusion,
            shadows,
            tints,
            fog,
            glass_depth,
            refraction_view: refraction_view.map(Box::new),
            paths,
            scene,
            splats,
            oit,
            output,
            film,
            layers,
            explain,
            inspection: of_layers.or(of_pixel),
            result: attachments.result.clone(),
        })
    }

    /// Prepares the render targets that any of the view's passes will sample, unless another view has.
    fn prepare_targets(&mut self, desc: &ViewDesc, in_view: &[&Primitive]) -> Result<()> {
        let scene = self.frame.scene;
        // Inspection also draws what fog hides, shadow casters out of view may sample their textures, and
        // paths may meet anything.
        let is_inspected = desc.extras.surfaces || desc.extras.explained.is_some();
        let casts_texture = |it: &Primitive| it.surface.alpha_cutoff.is_some() || !it.surface.is_opaque();
        let has_shadows = !scene.shadowed_lights().is_empty();
        let shows_all = is_inspected || scene.tracing.any();
        let others = scene.primitives.iter().filter(|it| shows_all || (has_shadows && casts_texture(it)));
        let shown: BTreeSet<_> = in_view.iter().copied().chain(others).flat_map(Primitive::targets).collect();
        for target in shown {
            let FrameContext { targets, unfinished_targets, .. } = &mut self.frame;
            if !unfinished_targets.contains(&target) && targets.iter().all(|(known, _)| *known != target) {
                unfinished_targets.push(target);
                let view = self.prepare_view(&ViewDesc::target(scene, target))?;
                self.frame.unfinished_targets.pop();
                self.frame.targets.push((target, view.result.clone()));
                self.targets.push(view);
            }
        }
        Ok(())
    }
}

/// Keeps the images of the frame before if they still suit the view, and frees those that it cannot need.
fn update_attachments<'a>(
    kept: &'a mut Option<Attachments>,
    device: &Arc<Device>,
    View { desc, config, .. }: &View,
    extras: ExtraOutputs,
) -> Result<&'a mut Attachments> {
    let suitable = kept.take().filter(|old| old.desc == config.attachments);
    let attachments =
        kept.insert(suitable.map_or_else(|| Attachments::new(device, &desc.name, config.attachments), Ok)?);
    attachments
        .intermediate
        .take_if(|_| config.color_target != ColorTarget::Intermediate && !config.may_blend);
    attachments.weighted_sums.take_if(|_| config.possible_oit != OitMode::Weighted);
    if !extras.is_supplement {
        attachments.linear.take_if(|_| extras.linear == LinearColor::Never);
        attachments.layers.take_if(|_| !extras.surfaces);
    }
    Ok(attachments)
}
