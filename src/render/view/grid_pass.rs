//! A compute pass that fills a 3D image with a thread for each column, or the fine fog with one for each pixel.
//!
//! | shader | writes |
//! | --- | --- |
//! | `shafts.comp` | the froxels: how much of the fog's in-scattered light is in shadow |
//! | `march.comp` | the froxels: the fog itself, where it has no closed form |
//! | `fog_shadow.comp` | how much each shaped volume dims each light |
//! | `tint_merge.comp` | one light's tint map |

use std::ops::Range;
use std::sync::Arc;

use crate::Result;
use crate::gpu::{Descriptor, DescriptorSet, ImageView, Pipeline, Recorder};
use crate::render::pipeline::PipelineKey;
use crate::render::pipeline::constants::{GRID_GROUP, SET_PASS, SET_SPLATS, SET_VIEW};
use crate::render::resources::Resources;

pub struct GridPass {
    pub name: &'static str,
    pub pipeline: Arc<Pipeline>,
    pub view_set: Option<Arc<DescriptorSet>>,
    /// The descriptor set with `grid` as a storage image, and the pass's own inputs.
    pub set: Arc<DescriptorSet>,
    /// The splats that a tint map takes in.
    pub splats: Option<Arc<DescriptorSet>>,
    pub grid: Arc<ImageView>,
    /// A long ray march is split into bands of this many rows, each in a submission of its own.
    pub rows_per_submission: u32,
    /// The fine fog begins with a sweep over every other pixel. See `lib/fine_fog.glsl`.
    pub has_lattice: bool,
}

impl GridPass {
    /// `inputs` follow `grid` in the pass's own descriptor set.
    pub fn new(
        resources: &mut Resources,
        name: &'static str,
        key: &PipelineKey,
        view_set: Option<Arc<DescriptorSet>>,
        grid: &Arc<ImageView>,
        inputs: &[Descriptor],
    ) -> Result<Self> {
        let set = resources.set(key.layout.pass, &[&[Descriptor::StorageImage(grid)], inputs].concat())?;
        let pipeline = resources.pipelines.get(key)?;
        Ok(Self {
            name,
            pipeline,
            view_set,
            set,
            splats: None,
            grid: grid.clone(),
            rows_per_submission: u32::MAX,
            has_lattice: false,
        })
    }

    pub fn record(&self, recorder: &mut Recorder) {
        self.sweep(recorder, false);
    }

    pub fn record_lattice(&self, recorder: &mut Recorder) {
        self.sweep(recorder, true);
        // One submission holds at most one band.
        if self.rows_per_submission < self.grid.size()[1] {
            recorder.start_submission();
        }
    }

    fn sweep(&self, recorder: &mut Recorder, is_lattice: bool) {
        recorder.begin_pass(self.name);
        let [columns, rows] = self.grid.size().map(|side| side.div_ceil(GRID_GROUP << u32::from(is_lattice)));
        for band in bands(rows, self.rows_per_submission / GRID_GROUP) {
            if band.start > 0 {
                recorder.start_submission();
            }
            recorder.bind_pipeline(&self.pipeline);
            self.view_set.iter().for_each(|set| recorder.bind_set(SET_VIEW, set));
            recorder.bind_set(SET_PASS, &self.set);
            self.splats.iter().for_each(|set| recorder.bind_set(SET_SPLATS, set));
            recorder.push_constants(&u32::from(is_lattice));
            recorder.dispatch_rows(columns, band);
        }
        recorder.end_pass();
    }
}

/// Cuts `rows` of workgroups into bands of `rows_per_band`, or of one row if that is 0.
pub fn bands(rows: u32, rows_per_band: u32) -> impl Iterator<Item = Range<u32>> {
    #[cfg(test)]
    let rows_per_band = if crate::gpu::faults::joins_bands() { rows } else { rows_per_band };
    let height = rows_per_band.clamp(1, rows.max(1));
    (0..rows).step_by(height as usize).map(move |first| first..rows.min(first + height))
}
