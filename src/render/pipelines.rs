//! The one pipeline layout, and pipelines made when first needed.

use std::sync::Arc;

use ash::vk::{DescriptorType as Type, ShaderStageFlags as Stage};
use rustc_hash::FxHashMap;

use super::constants::{MAP_COUNT, MAX_SHADOWS};
use super::shaders::Build;
use super::variant::Variant;
use crate::Result;
use crate::gpu::{Device, GraphicsState, Pipeline, PipelineLayout, SetLayout};

/// The four descriptor sets that Vulkan promises, in the order of the `SET_*` constants.
pub struct Layouts {
    /// The view and the material.
    pub uniforms: SetLayout,
    /// A material's textures, or the images that a full-screen pass reads.
    pub maps: SetLayout,
    /// The shadow maps, then the shaft volume to read and to write.
    pub shadows: SetLayout,
    /// Exact transparency's list heads, fragments and reports.
    pub fragments: SetLayout,
    pub pipeline: Arc<PipelineLayout>,
}

impl Layouts {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let everywhere = Stage::VERTEX | Stage::FRAGMENT | Stage::COMPUTE;
        let uniforms = SetLayout::new(device, "uniforms", &[Type::UNIFORM_BUFFER_DYNAMIC; 2], everywhere)?;
        let maps = SetLayout::new(
            device,
            "maps",
            &[Type::COMBINED_IMAGE_SAMPLER; MAP_COUNT as usize],
            Stage::FRAGMENT,
        )?;
        let types =
            [&[Type::COMBINED_IMAGE_SAMPLER; MAX_SHADOWS as usize + 1][..], &[Type::STORAGE_IMAGE]].concat();
        let shadows = SetLayout::new(device, "shadows", &types, Stage::FRAGMENT | Stage::COMPUTE)?;
        let fragments = SetLayout::new(device, "fragments", &[Type::STORAGE_BUFFER; 3], Stage::FRAGMENT)?;
        let pipeline =
            PipelineLayout::new(device, "the pipeline layout", &[&uniforms, &maps, &shadows, &fragments])?;
        Ok(Self { uniforms, maps, shadows, fragments, pipeline })
    }
}

/// Everything that tells one graphics pipeline from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub vertex: Build,
    pub fragment: Option<Build>,
    pub variant: Variant,
    pub state: GraphicsState,
}

pub struct Pipelines {
    graphics: FxHashMap<PipelineKey, Arc<Pipeline>>,
    compute: FxHashMap<(Build, Variant), Arc<Pipeline>>,
    layout: Arc<PipelineLayout>,
}

impl Pipelines {
    pub fn new(layouts: &Layouts) -> Self {
        Self {
            graphics: FxHashMap::default(),
            compute: FxHashMap::default(),
            layout: layouts.pipeline.clone(),
        }
    }

    pub fn graphics(&mut self, key: &PipelineKey) -> Result<Arc<Pipeline>> {
        if let Some(pipeline) = self.graphics.get(key) {
            return Ok(pipeline.clone());
        }
        let stages = (key.vertex.spirv(), key.fragment.map(Build::spirv));
        let name = format!("{} #{}", key.fragment.unwrap_or(key.vertex).shader.name, self.graphics.len());
        let pipeline = Pipeline::graphics(&self.layout, &name, stages, key.variant.constants(), &key.state)?;
        self.graphics.insert(key.clone(), pipeline.clone());
        Ok(pipeline)
    }

    pub fn compute(&mut self, build: Build, variant: Variant) -> Result<Arc<Pipeline>> {
        if let Some(pipeline) = self.compute.get(&(build, variant)) {
            return Ok(pipeline.clone());
        }
        let pipeline =
            Pipeline::compute(&self.layout, build.shader.name, build.spirv(), variant.constants())?;
        self.compute.insert((build, variant), pipeline.clone());
        Ok(pipeline)
    }
}
