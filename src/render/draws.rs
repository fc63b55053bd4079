//! Turns batches into draw calls. All that can fail is done first, outside of rendering.

use std::ops::Range;
use std::sync::Arc;

use ash::vk::{self, CullModeFlags, Format};

use super::assets::{Attribute, Role};
use super::constants::{SET_MAPS, SET_SHADOWS, STAGE_PIXEL};
use super::host::{Batch, Instance, Kind};
use super::kit::Kit;
use super::pipelines::PipelineKey;
use super::shaders::{self, Build};
use super::variant::Variant;
use super::view::{Sight, View};
use crate::Result;
use crate::gpu::{
    Descriptor, DescriptorSet, GraphicsState, Pipeline, RasterState, Recorder, Slice, VertexStream,
};
use crate::scene::{Content, Cull, Sampling, Topology};

/// How a pass draws one kind.
pub struct Method {
    pub vertex: Build,
    pub attributes: &'static [Attribute],
    pub ranked: bool,
    /// One draw for each. The state's streams and topology are filled in.
    pub steps: Vec<(Option<Build>, Variant, GraphicsState)>,
    pub raster: RasterState,
    pub back_faces_first: bool,
}

/// What the shaders that include `surface.glsl` are built with for one kind.
pub struct Shading {
    pub variant: Variant,
    pub rich: (&'static str, bool),
    pub shadows: (&'static str, bool),
}

impl Shading {
    pub fn new(view: &View, kind: &Kind) -> Self {
        let variant = view.variant.for_surface(kind);
        let rich = variant.vertex_colors + variant.uv_transforms > 0
            || variant.fog_stage != STAGE_PIXEL
            || kind.has_normal_map()
            || kind.part.geometry.extras.topology == Topology::Points;
        Self { variant, rich: ("RICH", rich), shadows: ("SHADOWS", variant.shadow_count > 0) }
    }

    /// With `mesh.vert` and the material's own state, and no steps yet.
    pub fn method(&self, view: &View, kind: &Kind, ranked: bool) -> Method {
        use Attribute::*;
        let surface = &kind.surface;
        Method {
            vertex: shaders::MESH_VERT.with(&[self.rich, ("RANKED", ranked)]),
            attributes: if self.rich.1 {
                &[Position, Normal, Uv, SecondUv, Color, Tangent]
            } else {
                &[Position, Normal, Uv]
            },
            ranked,
            steps: Vec::new(),
            raster: RasterState {
                cull: match surface.cull {
                    Cull::Back => CullModeFlags::BACK,
                    Cull::Front => CullModeFlags::FRONT,
                    Cull::None => CullModeFlags::NONE,
                },
                mirrored: false,
                depth_test: surface.depth_test,
                depth_write: surface.depth_write,
                blend_constant: kind.blend_constant(view.stage.inventory.scene.color_space).into(),
            },
            back_faces_first: false,
        }
    }
}

/// A method with its Vulkan objects.
struct Recipe {
    pipelines: Vec<Arc<Pipeline>>,
    maps: Arc<DescriptorSet>,
    streams: Vec<Slice>,
    indices: Slice,
    raster: RasterState,
    back_faces_first: bool,
}

pub struct DrawList<'a> {
    view: &'a View<'a>,
    sight: &'a Sight,
    batches: &'a [Batch],
    /// For each kind that the batches have.
    recipes: Vec<Option<Recipe>>,
}

impl<'a> DrawList<'a> {
    /// `batches` are some of `sight`'s.
    pub fn new(
        kit: &mut Kit,
        view: &'a View,
        sight: &'a Sight,
        batches: &'a [Batch],
        method: impl Fn(&Kind) -> Method,
    ) -> Result<Self> {
        let kinds = &view.stage.inventory.kinds;
        let mut recipes: Vec<_> = kinds.iter().map(|_| None).collect();
        for batch in batches {
            if recipes[batch.kind].is_none() {
                recipes[batch.kind] =
                    Some(Recipe::new(kit, view, sight, batch.kind, method(&kinds[batch.kind]))?);
            }
        }
        Ok(Self { view, sight, batches, recipes })
    }

    /// For before rendering begins. Lavapipe learns the sample count from the first pipeline, and if
    /// that comes later, it clears in a sweep of its own and draws on a cold cache.
    pub fn bind_any_pipeline(&self, recorder: &mut Recorder) {
        if let Some(recipe) = self.recipes.iter().flatten().next() {
            recorder.bind_pipeline(&recipe.pipelines[0]);
        }
    }

    pub fn record(&self, recorder: &mut Recorder) {
        for batch in self.batches {
            let recipe = self.recipes[batch.kind].as_ref().expect("made for every batch");
            let raster = RasterState { mirrored: batch.mirrored, ..recipe.raster };
            let mut draw =
                |raster, indices, instances| self.draw(recorder, batch.kind, raster, indices, instances);
            let whole =
                self.view.stage.inventory.kinds[batch.kind].part.geometry.vertices.indices.len() as u32;
            let trimmed = self.sight.trimmings.kinds.get(&batch.kind);
            let merged = trimmed.is_some_and(|trimmed| trimmed.merged.is_some());
            let own = |instance: u32| self.sight.trimmings.indices[instance as usize];
            // Where depth is written, all steps of one instance must come before the next instance.
            let at_once = !recipe.back_faces_first && (recipe.pipelines.len() == 1 || !raster.depth_write);

            if at_once && trimmed.is_none() {
                draw(raster, 0..whole, batch.instances.clone());
            } else if at_once && merged {
                draw(raster, own(batch.instances.start)[0]..own(batch.instances.end - 1)[2], 0..1);
            } else {
                for instance in batch.instances.clone() {
                    let [backs, fronts] = match trimmed.map(|_| own(instance)) {
                        Some([start, middle, end]) => [start..middle, middle..end],
                        None => [0..whole, 0..whole],
                    };
                    let one = if merged { 0..1 } else { instance..instance + 1 };
                    if recipe.back_faces_first {
                        draw(RasterState { cull: CullModeFlags::FRONT, ..raster }, backs, one.clone());
                        draw(RasterState { cull: CullModeFlags::BACK, ..raster }, fronts, one);
                    } else {
                        draw(raster, fronts, one);
                    }
                }
            }
        }
    }

    fn draw(
        &self,
        recorder: &mut Recorder,
        kind: usize,
        raster: RasterState,
        indices: Range<u32>,
        instances: Range<u32>,
    ) {
        if indices.is_empty() {
            return;
        }
        let recipe = self.recipes[kind].as_ref().expect("made for every batch");
        let has_triangles = self.view.stage.inventory.kinds[kind].part.geometry.triangles() > 0;
        for (step, pipeline) in recipe.pipelines.iter().enumerate() {
            recorder.bind_pipeline(pipeline);
            self.view.bind_uniforms(recorder, kind);
            recorder.bind_set(SET_MAPS, &recipe.maps, &[]);
            if let Some(shadows) = &self.view.shadows {
                recorder.bind_set(SET_SHADOWS, shadows, &[]);
            }
            // Earlier steps must not hide anything from later ones.
            recorder.set_raster_state(RasterState {
                depth_write: raster.depth_write && step + 1 == recipe.pipelines.len(),
                ..raster
            });
            recorder.bind_geometry(&recipe.streams, &recipe.indices);
            recorder.draw_indexed(indices.clone(), instances.clone());
            recorder.triangles += u64::from(has_triangles) * (indices.len() / 3 * instances.len()) as u64;
        }
    }
}

impl Recipe {
    fn new(kit: &mut Kit, view: &View, sight: &Sight, kind: usize, method: Method) -> Result<Self> {
        let (trimmed, kind) = (sight.trimmings.kinds.get(&kind), &view.stage.inventory.kinds[kind]);
        let merged = trimmed.and_then(|trimmed| trimmed.merged.as_ref());

        const ROW: Format = Format::R32G32B32A32_SFLOAT;
        const ROWS_AND_RANK: &[(Format, u32)] = &[(ROW, 0), (ROW, 16), (ROW, 32), (Format::R32_UINT, 48)];
        let per_instance = VertexStream {
            location: 0,
            attributes: &ROWS_AND_RANK[..3 + usize::from(method.ranked)],
            stride: size_of::<Instance>() as u32,
            rate: if merged.is_some() { vk::VertexInputRate::VERTEX } else { vk::VertexInputRate::INSTANCE },
        };
        let mesh = trimmed.map_or(kit.meshes.of(kind), |trimmed| &trimmed.mesh);
        let streams = [(merged.unwrap_or(&sight.instances), per_instance)]
            .into_iter()
            .chain(method.attributes.iter().map(|&attribute| mesh.stream(attribute)));
        let (streams, layout): (Vec<_>, Vec<_>) =
            streams.map(|(slice, stream)| (slice.clone(), stream)).unzip();
        let indices = mesh.indices.clone();
        let topology = match kind.part.geometry.extras.topology {
            Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
            Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
            Topology::Points => vk::PrimitiveTopology::POINT_LIST,
        };
        let pipelines = method.steps.into_iter().map(|(fragment, variant, state)| {
            let state = GraphicsState { streams: layout.clone(), topology, ..state };
            kit.pipelines.graphics(&PipelineKey { vertex: method.vertex, fragment, variant, state })
        });
        let pipelines = pipelines.collect::<Result<_>>()?;
        Ok(Self {
            pipelines,
            maps: maps_of(kit, view, kind)?,
            streams,
            indices,
            raster: method.raster,
            back_faces_first: method.back_faces_first,
        })
    }
}

fn maps_of(kit: &mut Kit, view: &View, kind: &Kind) -> Result<Arc<DescriptorSet>> {
    let mut maps = Vec::new();
    for (map, index) in kind.maps().into_iter().zip(0..) {
        let image = match map.map(|map| &map.texture.0) {
            Some(Content::Pixels(pixels)) => {
                Some(kit.textures.of(pixels, Role::of(kind, index, view.stage.inventory.scene.color_space)))
            }
            // A target that only casts a shadow into the view is not drawn for that.
            Some(Content::Target(_)) => kind.target.and_then(|target| view.targets[target].as_ref()),
            None => None,
        };
        let image = image.unwrap_or(kit.textures.white()).clone();
        maps.push((
            image,
            kit.textures.sampler(&kit.device, map.map_or(Sampling::default(), |map| map.sampling))?,
        ));
    }
    let descriptors: Vec<_> =
        maps.iter().map(|(image, sampler)| Descriptor::Sampled(image, sampler)).collect();
    kit.sets.get(&kit.layouts.maps, &descriptors)
}
