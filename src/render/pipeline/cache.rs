//! Pipelines, compiled when first asked for and dropped when they have been idle the longest.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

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

/// The number of idle pipelines that stay cached. On a CPU driver each takes megabytes.
const MAX_IDLE: usize = 48;
/// In a window people go back and forth between scenes, and each compile would stop the picture.
const MAX_IDLE_IN_WINDOW: usize = 384;

struct Entry {
    pipeline: Arc<Pipeline>,
    /// The number of the last frame that used the pipeline.
    last_used: Cell<u64>,
}

pub struct Pipelines {
    compiled: FxHashMap<PipelineKey, Entry>,
    frame: u64,
    /// The number of pipelines compiled so far, which goes into their debug names.
    total: usize,
    pub layouts: Layouts,
    /// In a window, a pipeline may stand in for one with fewer features, so that turning one off compiles nothing.
    pub in_window: bool,
    /// Is set whenever a pipeline is compiled, so that another thread can say what a frame is waiting for.
    pub has_compiled: Arc<AtomicBool>,
    on_disk: PipelineCache,
}

impl Pipelines {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let (layouts, on_disk) = (Layouts::new(device), PipelineCache::new(device)?);
        Ok(Self {
            compiled: FxHashMap::default(),
            frame: 0,
            total: 0,
            layouts,
            in_window: false,
            has_compiled: Arc::default(),
            on_disk,
        })
    }

    pub fn get(&mut self, key: &PipelineKey) -> Result<Arc<Pipeline>> {
        if let Some(entry) = self.compiled.get(key).or_else(|| self.superset_of(key)) {
            entry.last_used.set(self.frame);
            return Ok(entry.pipeline.clone());
        }
        self.has_compiled.store(true, Ordering::Relaxed);
        let (layout, constants) = (self.layouts.pipeline(key.layout)?, key.specialization.constants());
        let name = |shader: &ShaderVariant| format!("{} #{}", shader.name(), self.total);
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
        self.total += 1;
        self.compiled.insert(key.clone(), Entry { pipeline: pipeline.clone(), last_used: self.frame.into() });
        Ok(pipeline)
    }

    /// Call this before each frame. A pipeline is idle if the last frame did not ask for it and nothing holds it.
    pub fn evict_idle(&mut self) -> Result<()> {
        let last_frame = self.frame;
        self.frame += 1;
        let max_idle = if self.in_window { MAX_IDLE_IN_WINDOW } else { MAX_IDLE };
        if self.compiled.len() <= max_idle {
            return Ok(());
        }
        let is_idle =
            |entry: &Entry| entry.last_used.get() < last_frame && Arc::strong_count(&entry.pipeline) == 1;
        let mut ages: Vec<_> =
            self.compiled.values().filter(|it| is_idle(it)).map(|it| it.last_used.get()).collect();
        let Some(excess) = ages.len().checked_sub(max_idle + 1) else { return Ok(()) };
        let newest_to_go = *ages.select_nth_unstable(excess).1;
        self.compiled.retain(|_, entry| !is_idle(entry) || entry.last_used.get() > newest_to_go);
        self.on_disk.bound_memory()
    }

    fn superset_of(&self, key: &PipelineKey) -> Option<&Entry> {
        let mut supersets = key.specialization.supersets().filter(|_| self.in_window);
        supersets.find_map(|specialization| self.compiled.get(&PipelineKey { specialization, ..key.clone() }))
    }

    #[cfg(all(test, target_os = "linux"))]
    pub fn keys(&self) -> impl Iterator<Item = &PipelineKey> {
        self.compiled.keys()
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.total
    }
}
