//! Pipelines, compiled on all cores for the first frame that asks for them, and dropped when they have been idle the longest.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;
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
    entries: FxHashMap<PipelineKey, Entry>,
    /// The pipelines that this frame has asked for, and that are not compiled yet.
    wanted: Vec<(PipelineKey, Arc<Pipeline>)>,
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
            entries: FxHashMap::default(),
            wanted: Vec::new(),
            frame: 0,
            total: 0,
            layouts,
            in_window: false,
            has_compiled: Arc::default(),
            on_disk,
        })
    }

    /// The pipeline can be bound after [`compile_wanted`](Self::compile_wanted).
    pub fn get(&mut self, key: &PipelineKey) -> Result<Arc<Pipeline>> {
        if let Some(entry) = self.entries.get(key).or_else(|| self.superset_of(key)) {
            entry.last_used.set(self.frame);
            return Ok(entry.pipeline.clone());
        }
        let state = match &key.program {
            Program::Graphics { state, .. } => Some(state),
            Program::Compute(_) => None,
        };
        let pipeline = Pipeline::new(self.layouts.pipeline(key.layout)?, state);
        self.wanted.push((key.clone(), pipeline.clone()));
        self.entries.insert(key.clone(), Entry { pipeline: pipeline.clone(), last_used: self.frame.into() });
        Ok(pipeline)
    }

    /// Call this once a frame has asked for all its pipelines.
    pub fn compile_wanted(&mut self) -> Result<()> {
        if self.wanted.is_empty() {
            return Ok(());
        }
        self.has_compiled.store(true, Ordering::Relaxed);
        let (cache, first_number) = (&self.on_disk, self.total);
        let wanted = self.wanted.par_iter().enumerate().with_max_len(1);
        #[cfg(test)]
        let wanted =
            wanted.with_min_len(if crate::gpu::faults::watches_this_thread() { usize::MAX } else { 1 });
        wanted
            .try_for_each(|(index, (key, pipeline))| compile(pipeline, key, cache, first_number + index))?;
        self.total += std::mem::take(&mut self.wanted).len();
        Ok(())
    }

    /// Call this before each frame. A pipeline is idle if the last frame did not ask for it and nothing holds it.
    pub fn evict_idle(&mut self) -> Result<()> {
        // A frame that failed may have left pipelines that were never compiled.
        if !std::mem::take(&mut self.wanted).is_empty() {
            self.entries.retain(|_, entry| entry.pipeline.is_compiled());
        }
        let last_frame = self.frame;
        self.frame += 1;
        let max_idle = if self.in_window { MAX_IDLE_IN_WINDOW } else { MAX_IDLE };
        if self.entries.len() <= max_idle {
            return Ok(());
        }
        let is_idle =
            |entry: &Entry| entry.last_used.get() < last_frame && Arc::strong_count(&entry.pipeline) == 1;
        let mut ages: Vec<_> =
            self.entries.values().filter(|it| is_idle(it)).map(|it| it.last_used.get()).collect();
        let Some(excess) = ages.len().checked_sub(max_idle + 1) else { return Ok(()) };
        let newest_to_go = *ages.select_nth_unstable(excess).1;
        self.entries.retain(|_, entry| !is_idle(entry) || entry.last_used.get() > newest_to_go);
        self.on_disk.bound_memory()
    }

    fn superset_of(&self, key: &PipelineKey) -> Option<&Entry> {
        let mut supersets = key.specialization.supersets().filter(|_| self.in_window);
        supersets.find_map(|specialization| self.entries.get(&PipelineKey { specialization, ..key.clone() }))
    }

    #[cfg(all(test, target_os = "linux"))]
    pub fn keys(&self) -> impl Iterator<Item = &PipelineKey> {
        self.entries.keys()
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.total
    }
}

fn compile(pipeline: &Pipeline, key: &PipelineKey, cache: &PipelineCache, number: usize) -> Result<()> {
    let constants = &key.specialization.constants();
    let name = |shader: &ShaderVariant| format!("{} #{number}", shader.name());
    match &key.program {
        Program::Graphics { vertex, fragment, state } => {
            let stages = (vertex.spirv(), fragment.map(ShaderVariant::spirv));
            pipeline.compile_graphics(cache, &name(&fragment.unwrap_or(*vertex)), stages, constants, state)
        }
        Program::Compute(shader) => pipeline.compile_compute(cache, &name(shader), shader.spirv(), constants),
    }
}
