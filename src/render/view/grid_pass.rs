//! A compute pass that fills a 3D image, with a thread for each column.
//!
//! | shader | writes |
//! | --- | --- |
//! | `shafts.comp` | the froxels: how much of the fog's in-scattered light is in shadow |
//! | `march.comp` | the froxels: the fog itself, where it has no closed form |
//! | `fog_shadow.comp` | how much each shaped volume dims each light |
//! | `tint_merge.comp` | one light's tint map |

use std::sync::Arc;

use crate::gpu::{DescriptorSet, ImageView, Pipeline, Recorder};
use crate::render::pipeline::constants::{GRID_GROUP, SET_PASS, SET_VIEW};

pub struct GridPass {
    pub name: &'static str,
    pub pipeline: Arc<Pipeline>,
    pub view_set: Option<Arc<DescriptorSet>>,
    /// Holds `grid` as a storage image, and the pass's own inputs.
    pub set: Arc<DescriptorSet>,
    pub grid: Arc<ImageView>,
    /// A long march is cut into bands of so many rows of columns, each in a submission of its own.
    pub rows_per_submission: u32,
}

impl GridPass {
    pub fn record(&self, recorder: &mut Recorder) {
        recorder.begin_pass(self.name);
        let [columns, rows] = self.grid.size().map(|side| side.div_ceil(GRID_GROUP));
        for band in super::bands(rows, self.rows_per_submission / GRID_GROUP) {
            if band.start > 0 {
                recorder.start_submission();
            }
            recorder.bind_pipeline(&self.pipeline);
            self.view_set.iter().for_each(|set| recorder.bind_set(SET_VIEW, set));
            recorder.bind_set(SET_PASS, &self.set);
            recorder.dispatch_rows(columns, band);
        }
        recorder.end_pass();
    }
}
