//! Precompiles, for a window, the pipelines that moving the camera or a slider could need. After that,
//! only turning a feature on for the first time stops a frame to compile.
//!
//! | If this changes | nothing compiles, because |
//! | --- | --- |
//! | which primitives and targets are in view | pipelines are compiled for all of them |
//! | the scene pass's colour target, or whether a blended surface is in view | every [`PassConfig`] is compiled |
//! | `fog.scatter` or the background's alpha goes back to its default | every [`PassConfig`] is compiled |
//! | a material's alpha goes to 1 | an opaque version is compiled too |
//! | `specular`, `emissive` or `metallic` goes to 0 | the pipeline with that feature stands in |
//! | shadow cascades, a fog volume's density, a step in linear fog | these are uniforms |

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Result;
use crate::gpu::{Capabilities, Pipeline};
use crate::render::pipeline::OitMode;
use crate::render::pipeline::PipelineKey;
use crate::render::resources::{ColorTarget, Resources};
use crate::render::snapshot::{PreparedScene, Primitive, RenderPhase};
use crate::render::software;
use crate::render::splats::SplatBuffers;
use crate::render::view::{PassConfig, ViewDesc, ViewPipelines, may_be_points};
use crate::scene::FogMode;

#[derive(Default)]
pub struct WarmUp {
    /// Holding the pipelines of the present scene keeps the cache from evicting them.
    done: FxHashMap<Compiled, Vec<Arc<Pipeline>>>,
}

/// Tells apart the primitives whose pipelines differ in some view.
#[derive(PartialEq, Eq, Hash)]
struct Compiled {
    /// The colour targets and OIT modes that the view may use.
    targets: Vec<(ColorTarget, OitMode)>,
    /// The primitive's other pipelines are determined by this one.
    first_pipeline: PipelineKey,
    phase: RenderPhase,
    merges: bool,
    as_points: bool,
    is_traced: bool,
}

impl WarmUp {
    pub fn compile_for(&mut self, resources: &mut Resources, scene: &PreparedScene) -> Result<()> {
        let (device, cache) = (&resources.device.capabilities, &mut resources.pipelines);
        let mut before = std::mem::take(&mut self.done);
        let targets = (0..scene.source.targets.len()).map(|target| ViewDesc::target(scene, target));
        for desc in targets.chain([ViewDesc::picture(scene)]) {
            let configs = PassConfig::new(
                device,
                scene,
                &desc,
                &[],
                SplatBuffers::default().tile_for(desc.size),
                &mut Vec::new(),
            )
            .alternatives(device, scene);
            let views: Vec<_> =
                configs.iter().map(|config| (config, ViewPipelines::new(device, scene, config))).collect();
            for (config, view) in &views {
                let outputs = [false, true].map(|long_lists| view.output(long_lists));
                let outputs =
                    outputs.into_iter().filter(|_| config.color_target == ColorTarget::Intermediate);
                for key in outputs
                    .chain(view.background())
                    .chain(view.ground())
                    .chain([false, true].into_iter().filter_map(|per_pixel| view.march(per_pixel)))
                    .chain(scene.volumetrics.tiles.map(|_| view.fog_shadows()))
                {
                    cache.get(&key)?;
                }
            }

            let targets: Vec<_> = configs.iter().map(|config| (config.color_target, config.oit)).collect();
            for primitive in scene.primitives.iter().filter(|it| it.part.capture().is_none()) {
                let merges = device.quirks.trim_triangles
                    && primitive.sprites.is_none()
                    && software::may_merge(&primitive.part.geometry, scene.instances);
                let entry = Compiled {
                    targets: targets.clone(),
                    first_pipeline: views[0].1.scene(primitive).pipelines.swap_remove(0),
                    phase: configs[0].phase(scene, primitive),
                    merges,
                    is_traced: scene.tracing.glass,
                    as_points: may_be_points(device, scene, &configs[0], primitive),
                };
                if self.done.contains_key(&entry) {
                    continue;
                }
                let were_compiled =
                    |pipelines: &Vec<Arc<Pipeline>>| pipelines.iter().all(|it| it.is_compiled());
                if let Some(pipelines) = before.remove(&entry).filter(were_compiled) {
                    self.done.insert(entry, pipelines);
                    continue;
                }
                let mut pipelines = Vec::new();
                for primitive in [primitive].into_iter().chain(&primitive.opaque_twin(scene.source)) {
                    for (config, view) in &views {
                        for key in pipelines_of(scene, primitive, config, view, merges) {
                            pipelines.push(cache.get(&key)?);
                        }
                    }
                }
                self.done.insert(entry, pipelines);
            }
        }
        Ok(())
    }
}

/// All pipelines with which a view that has `config` can draw `primitive`.
fn pipelines_of(
    scene: &PreparedScene,
    primitive: &Primitive,
    config: &PassConfig,
    view: &ViewPipelines,
    merges: bool,
) -> Vec<PipelineKey> {
    let mut keys = match config.phase(scene, primitive) {
        RenderPhase::Opaque | RenderPhase::Refracting => view.scene(primitive).pipelines,
        RenderPhase::Blended if !config.shaders_encode_srgb() => view.scene(primitive).pipelines,
        RenderPhase::Oit if config.oit != OitMode::None => view.oit(primitive).pipelines,
        _ => Vec::new(),
    };
    if config.phase(scene, primitive) == RenderPhase::Refracting {
        keys.extend(view.depth_prepass(primitive).pipelines);
    }
    if merges {
        keys.extend(keys.iter().map(software::merged_pipeline).collect::<Vec<_>>());
    }
    if may_be_points(view.device, scene, config, primitive) {
        keys.extend(keys.iter().map(software::point_pipeline).collect::<Vec<_>>());
    }
    if scene.tracing.glass {
        keys.extend(view.for_paths(primitive));
    }
    if primitive.casts_shadows() && !scene.shadowed_lights().is_empty() {
        keys.extend(view.caster(primitive).pipelines);
    }
    if primitive.tints_light() && scene.volumetrics.tinted_lights != 0 {
        keys.extend([true, false].into_iter().flat_map(|peels| view.tint(primitive, peels).pipelines));
    }
    keys
}

impl PassConfig {
    /// The configurations that the view can come to have by a move of the camera or of a slider.
    fn alternatives(self, device: &Capabilities, scene: &PreparedScene) -> Vec<Self> {
        let mut settings = vec![self.clone()];
        if self.scatter {
            let is_height_fog = scene.source.world_fog().is_some_and(|fog| fog.mode == FogMode::Height);
            let atmosphere =
                is_height_fog || scene.volumetrics.is_shaped || !scene.source.fog_volumes.is_empty();
            settings.push(Self { scatter: false, atmosphere, ..self.clone() });
        }
        if self.see_through {
            settings.extend(settings.clone().into_iter().map(|config| Self { see_through: false, ..config }));
        }
        let blends =
            scene.primitives.iter().any(|primitive| self.phase(scene, primitive) == RenderPhase::Blended);
        let blends_light = blends && !self.attachments.gamma;
        let choices = [
            (ColorTarget::Intermediate, self.possible_oit, self.possible_oit != OitMode::None),
            (ColorTarget::Picture, OitMode::None, true),
            (ColorTarget::PictureAsSrgb, OitMode::None, blends_light),
            (ColorTarget::Intermediate, OitMode::None, blends_light),
        ];
        let with_choices = |setting: Self| {
            choices.into_iter().filter(|(.., possible)| *possible).map(move |(color_target, oit, _)| {
                let config = Self { color_target, oit, ..setting.clone() };
                if !device.quirks.skips_output_pass || config.needs_output_pass() {
                    Self { color_target: ColorTarget::Intermediate, ..config }
                } else {
                    config
                }
            })
        };
        settings.into_iter().flat_map(with_choices).collect()
    }
}
