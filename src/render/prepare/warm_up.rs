//! Compiles ahead, for a window, what moving the camera or a slider could come to need. After that,
//! only turning a feature on for the first time stops a frame to compile.
//!
//! | what may change | is covered by |
//! | --- | --- |
//! | which primitives and targets are in view | all of them |
//! | what the scene pass draws to, and whether there is glass in view | each [`PassConfig`] |
//! | `fog.scatter` or the background's alpha goes back to its default | likewise |
//! | a material's alpha goes to 1 | its opaque twin |
//! | a highlight, a glow or `metallic` goes to 0 | `Pipelines::allows_supersets` |
//! | shadow cascades, fog volumes without density, a step in linear fog | uniforms |

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::PreparedScene;
use super::draw_state::ViewPipelines;
use super::for_cpu_drivers::may_be_points;
use super::pass_config::PassConfig;
use super::primitive::{Primitive, RenderPhase};
use super::view_desc::ViewDesc;
use crate::Result;
use crate::gpu::Pipeline;
use crate::render::oit::OitMode;
use crate::render::pipeline::PipelineKey;
use crate::render::resources::{ColorTarget, Resources};
use crate::render::software;

#[derive(Default)]
pub struct WarmUp {
    /// Holding the pipelines of the present scene keeps the cache from evicting them.
    done: FxHashMap<Compiled, Vec<Arc<Pipeline>>>,
}

/// Tells apart the primitives whose pipelines differ in some view.
#[derive(PartialEq, Eq, Hash)]
struct Compiled {
    /// What the view may draw to.
    targets: Vec<(ColorTarget, OitMode)>,
    /// The others follow from this one.
    first_pipeline: PipelineKey,
    phase: RenderPhase,
    merges: bool,
    as_points: bool,
}

impl WarmUp {
    pub fn compile_for(&mut self, resources: &mut Resources, scene: &PreparedScene) -> Result<()> {
        let (device, cache) = (&resources.device.capabilities, &mut resources.pipelines);
        let mut before = std::mem::take(&mut self.done);
        let targets = (0..scene.source.targets.len()).map(|target| ViewDesc::target(scene, target));
        for desc in targets.chain([ViewDesc::picture(scene)]) {
            let configs = PassConfig::new(device, scene, &desc, &[], &mut Vec::new()).alternatives(scene);
            let views: Vec<_> =
                configs.iter().map(|config| (config, ViewPipelines::new(device, scene, config))).collect();
            for (config, view) in &views {
                let outputs = [false, true].map(|long_lists| view.output(long_lists));
                let outputs =
                    outputs.into_iter().filter(|_| config.color_target == ColorTarget::Intermediate);
                for key in outputs
                    .chain(view.background())
                    .chain(view.ground())
                    .chain(view.froxels())
                    .chain(scene.air.tiles.map(|_| view.fog_shadows()))
                {
                    cache.get(&key)?;
                }
            }

            let targets: Vec<_> = configs.iter().map(|config| (config.color_target, config.oit)).collect();
            for primitive in &scene.primitives {
                let merges = device.quirks.trim_triangles
                    && primitive.sprites.is_none()
                    && software::may_merge(&primitive.part.geometry, scene.instances);
                let entry = Compiled {
                    targets: targets.clone(),
                    first_pipeline: views[0].1.scene(primitive).pipelines.swap_remove(0),
                    phase: configs[0].phase(scene, primitive),
                    merges,
                    as_points: may_be_points(device, scene, &configs[0], primitive),
                };
                if self.done.contains_key(&entry) {
                    continue;
                }
                if let Some(pipelines) = before.remove(&entry) {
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

/// All with which a view that has `config` can draw `primitive`.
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
    if primitive.casts_shadows() && !scene.shadowed_lights().is_empty() {
        keys.extend(view.caster(primitive).pipelines);
    }
    if primitive.tints_light() && scene.air.tinted_lights != 0 {
        keys.extend([true, false].into_iter().flat_map(|peels| view.tint(primitive, peels).pipelines));
    }
    keys
}
