//! Descriptor set layouts. The sets are ordered by update frequency, and where a shader names an image
//! that the scene lacks, a placeholder is bound:
//!
//! | set | changes with each | holds |
//! | --- | --- | --- |
//! | `SET_VIEW` | camera | its uniforms; the shadow maps, the froxels, the environment and what lies behind glass |
//! | `SET_PASS` | pass | the images and buffers that only this pass reads or writes |
//! | `SET_MATERIAL` | material | its uniforms and its maps |
//! | `SET_DRAW` | kind of geometry | the sprites, joints and poses, the backdrop, or the caller's scene |
//!
//! `docs/architecture.md` budgets the 16 samplers that Vulkan guarantees.

use std::sync::Arc;

use ash::vk::{DescriptorType as Type, ShaderStageFlags as Stage};
use rustc_hash::FxHashMap;

use crate::Result;
use crate::gpu::{Binding, Device, PipelineLayout, SetLayout};

/// What a descriptor set holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SetKind {
    /// The pipeline does not use this set, and nothing is bound to it.
    Unused,
    View {
        shadow_maps: u32,
        /// The number of 3D images: the froxels, plus the fog's shadows, the tint maps and the diffuse light if there are any.
        grids: u32,
        /// The occlusion, plus the traced light and the fog at each pixel if there are any.
        screen_images: u32,
        /// A depth, plus the refraction view's colour if the scene has glass.
        refraction_images: u32,
    },
    /// `inputs` sampled images and, with `lists`, exact transparency's four buffers.
    Pass {
        inputs: u32,
        lists: bool,
    },
    /// A storage 3D image to write, and `inputs` 2D images to sample. `density_maps` adds those, and their transfer functions.
    Grid {
        inputs: u32,
        density_maps: bool,
    },
    /// The G-buffer and two more images of words to sample. `sums` images to add to, and with `filtered` one to write.
    Tracing {
        sums: u32,
        filtered: bool,
    },
    /// The G-buffer and the BVH, the images of traced light, and the buffers of hits.
    Paths,
    Material {
        maps: u32,
    },
    /// The values of all materials, and the maps of one group of them.
    HitMaterials {
        maps: u32,
    },
    Sprites,
    /// The two images that sorting splats writes, and its four buffers.
    SplatSort,
    /// Those images, the splats that are already composited, and the depths that hide splats.
    SortedSplats,
    /// A mesh's skinning and morph data, and the frame's poses.
    Deformed,
    Backdrop,
    /// The caller's colour and depth.
    ExternalScene,
    /// The fragments of a pixel that is explained.
    Records,
}

impl SetKind {
    /// A view's set for a pass that reads no shadows and no refraction view.
    pub const BASIC_VIEW: Self =
        Self::View { shadow_maps: 1, grids: 1, screen_images: 1, refraction_images: 1 };

    /// In the order of the `VIEW_*`, `PASS_*`, `MATERIAL_*` and `DRAW_*` constants.
    pub fn bindings(self) -> Vec<Binding> {
        let binding = |kind, count, stages| Binding { kind, count, stages };
        let uniforms = |stages| binding(Type::UNIFORM_BUFFER_DYNAMIC, 1, stages);
        let samplers = |count, stages| binding(Type::COMBINED_IMAGE_SAMPLER, count, stages);
        match self {
            Self::Unused => Vec::new(),
            Self::View { shadow_maps, grids, screen_images, refraction_images } => vec![
                uniforms(Stage::VERTEX | Stage::FRAGMENT | Stage::COMPUTE),
                samplers(shadow_maps, Stage::FRAGMENT | Stage::COMPUTE),
                samplers(grids, Stage::FRAGMENT | Stage::COMPUTE),
                samplers(1, Stage::FRAGMENT),
                samplers(1, Stage::FRAGMENT | Stage::COMPUTE),
                samplers(screen_images, Stage::FRAGMENT | Stage::COMPUTE),
                samplers(refraction_images, Stage::FRAGMENT | Stage::COMPUTE),
            ],
            Self::Tracing { sums, filtered } => vec![
                samplers(3, Stage::COMPUTE),
                binding(Type::STORAGE_IMAGE, sums, Stage::COMPUTE),
                binding(Type::STORAGE_IMAGE, filtered.into(), Stage::COMPUTE),
            ],
            Self::Paths => {
                let buffer = binding(Type::STORAGE_BUFFER, 1, Stage::COMPUTE);
                let mut bindings = Self::Tracing { sums: 2, filtered: false }.bindings();
                bindings.extend([buffer, buffer, binding(Type::STORAGE_BUFFER_DYNAMIC, 1, Stage::COMPUTE)]);
                bindings
            }
            Self::HitMaterials { maps } => {
                vec![binding(Type::STORAGE_BUFFER_DYNAMIC, 1, Stage::COMPUTE), samplers(maps, Stage::COMPUTE)]
            }
            Self::Backdrop => vec![samplers(1, Stage::VERTEX | Stage::FRAGMENT)],
            Self::ExternalScene => vec![samplers(1, Stage::FRAGMENT); 2],
            Self::Deformed => vec![
                binding(Type::STORAGE_BUFFER, 1, Stage::VERTEX),
                binding(Type::STORAGE_BUFFER_DYNAMIC, 1, Stage::VERTEX),
            ],
            Self::Records => vec![binding(Type::STORAGE_BUFFER, 1, Stage::FRAGMENT | Stage::COMPUTE)],
            Self::Pass { inputs, lists } => {
                let buffer = binding(Type::STORAGE_BUFFER, lists.into(), Stage::FRAGMENT);
                vec![samplers(inputs, Stage::FRAGMENT), buffer, buffer, buffer, buffer]
            }
            Self::Grid { inputs, density_maps } => vec![
                binding(Type::STORAGE_IMAGE, 1, Stage::COMPUTE),
                samplers(inputs, Stage::COMPUTE),
                samplers(density_maps.into(), Stage::COMPUTE),
                samplers(density_maps.into(), Stage::COMPUTE),
            ],
            Self::Material { maps } => {
                vec![uniforms(Stage::VERTEX | Stage::FRAGMENT), samplers(maps, Stage::FRAGMENT)]
            }
            Self::SplatSort => {
                let [image, buffer] =
                    [Type::STORAGE_IMAGE, Type::STORAGE_BUFFER].map(|kind| binding(kind, 1, Stage::COMPUTE));
                vec![image, image, buffer, buffer, buffer, buffer]
            }
            Self::SortedSplats => {
                [3, 2, 1].map(|count| samplers(count, Stage::FRAGMENT | Stage::COMPUTE)).into()
            }
            Self::Sprites => vec![binding(Type::STORAGE_BUFFER_DYNAMIC, 1, Stage::VERTEX)],
        }
    }

    /// How many samplers the set counts toward the limit of `stage`.
    pub fn samplers(self, stage: Stage) -> u32 {
        let counts = |it: &&Binding| it.kind == Type::COMBINED_IMAGE_SAMPLER && it.stages.contains(stage);
        self.bindings().iter().filter(counts).map(|it| it.count).sum()
    }
}

/// The sets of a pipeline.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LayoutKey {
    pub view: SetKind,
    pub pass: SetKind,
    pub material: SetKind,
    pub draw: SetKind,
}

impl LayoutKey {
    pub const NO_SETS: Self = Self {
        view: SetKind::Unused,
        pass: SetKind::Unused,
        material: SetKind::Unused,
        draw: SetKind::Unused,
    };
}

/// A cache of descriptor set layouts and pipeline layouts.
pub struct Layouts {
    sets: FxHashMap<SetKind, Arc<SetLayout>>,
    pipelines: FxHashMap<LayoutKey, Arc<PipelineLayout>>,
    device: Arc<Device>,
}

impl Layouts {
    pub fn new(device: &Arc<Device>) -> Self {
        Self { sets: FxHashMap::default(), pipelines: FxHashMap::default(), device: device.clone() }
    }

    pub fn set(&mut self, kind: SetKind) -> Result<&Arc<SetLayout>> {
        if !self.sets.contains_key(&kind) {
            let layout = SetLayout::new(&self.device, &format!("the layout of {kind:?}"), &kind.bindings())?;
            self.sets.insert(kind, layout);
        }
        Ok(&self.sets[&kind])
    }

    pub fn pipeline(&mut self, key: LayoutKey) -> Result<&Arc<PipelineLayout>> {
        if !self.pipelines.contains_key(&key) {
            let sets =
                [key.view, key.pass, key.material, key.draw].into_iter().map(|kind| self.set(kind).cloned());
            let sets = sets.collect::<Result<_>>()?;
            self.pipelines.insert(key, PipelineLayout::new(&self.device, sets)?);
        }
        Ok(&self.pipelines[&key])
    }
}
