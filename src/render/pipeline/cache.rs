//! Pipelines, compiled when first asked for.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::shaders::ShaderVariant;
use super::{LayoutKey, Layouts, Specialization};
use crate::Result;
use crate::gpu::{Device, GraphicsState, Pipeline, PipelineCache};

/// Everything that tells one pipeline from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub program: Program,
    pub specialization: Specialization,
    pub layout: LayoutKey,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Program {
    Graphics { vertex: ShaderVariant, fragment: Option<ShaderVariant>, state: GraphicsState },
    Compute(ShaderVariant),
}

pub struct Pipelines {
    compiled: FxHashMap<PipelineKey, Arc<Pipeline>>,
    pub layouts: Layouts,
    /// Lets a pipeline stand in for one with fewer features, so that turning one off compiles nothing.
    pub allows_supersets: bool,
    on_disk: PipelineCache,
}

impl Pipelines {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let (layouts, on_disk) = (Layouts::new(device), PipelineCache::new(device)?);
        Ok(Self { compiled: FxHashMap::default(), layouts, allows_supersets: false, on_disk })
    }

    pub fn get(&mut self, key: &PipelineKey) -> Result<Arc<Pipeline>> {
        if let Some(pipeline) = self.compiled.get(key).or_else(|| self.superset_of(key)) {
            return Ok(pipeline.clone());
        }
        let (layout, constants) = (self.layouts.pipeline(key.layout)?, key.specialization.constants());
        let name = |shader: &ShaderVariant| format!("{} #{}", shader.name(), self.compiled.len());
        let pipeline = match &key.program {
            Program::Graphics { vertex, fragment, state } => {
                let (name, stages) = (
                    name(&fragment.unwrap_or(*vertex)),
                    (vertex.spirv(), fragment.map(ShaderVariant::spirv)),
                );
                Pipeline::graphics(layout, &self.on_disk, &name, stages, constants, state)?
            }
            Program::Compute(shader) => {
                Pipeline::compute(layout, &self.on_disk, &name(shader), shader.spirv(), constants)?
            }
        };
        self.compiled.insert(key.clone(), pipeline.clone());
        Ok(pipeline)
    }

    fn superset_of(&self, key: &PipelineKey) -> Option<&Arc<Pipeline>> {
        let mut supersets = key.specialization.supersets().filter(|_| self.allows_supersets);
        supersets.find_map(|specialization| self.compiled.get(&PipelineKey { specialization, ..key.clone() }))
    }

    #[cfg(all(test, target_os = "linux"))]
    pub fn keys(&self) -> impl Iterator<Item = &PipelineKey> {
        self.compiled.keys()
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.compiled.len()
    }
}
