//! The list of the instances that a cull finds.

use std::convert::Infallible;

use glam::{Affine3A, Mat4, Vec4};
use rayon::prelude::*;

use super::cull::{Cull, Found};
use super::share_of_a_thread;
use crate::scene::limits;
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(super) struct Sighting {
    /// Twice the kind, plus 1 if it is mirrored. A batch holds one group.
    pub group: u32,
    /// At first the bits of the distance to its centre, which order as the distance does.
    pub key: u32,
    /// Where its transform is.
    pub piece: u32,
    pub index: u32,
}

/// What one thread found.
#[derive(Default)]
#[repr(align(128))] // so that threads write to different cache lines
pub(super) struct Piece {
    /// From a mesh to offsets from the eye, in the scene's order.
    pub transforms: Vec<[Vec4; 3]>,
    /// How many the earlier pieces have.
    pub earlier: u32,
    lanes: [Vec<Sighting>; 3],
}

/// Kept from frame to frame for its memory.
#[derive(Default)]
pub struct Visible {
    pub(super) pieces: Vec<Piece>,
    pub(super) lanes: [Vec<Sighting>; 3],
    /// For sorting.
    pub(super) spare: Vec<Sighting>,
}

#[inline]
pub fn rows_of(transform: &Affine3A) -> [Vec4; 3] {
    let rows = Mat4::from(*transform).transpose();
    [rows.x_axis, rows.y_axis, rows.z_axis]
}

impl Visible {
    pub fn gather(&mut self, cull: &Cull) -> Result<()> {
        check_count(cull)?;
        let objects = cull.inventory.scene.objects.len();
        let share = share_of_a_thread(objects);
        self.pieces.resize_with(objects.div_ceil(share), Piece::default);
        self.pieces.par_iter_mut().enumerate().for_each(|(number, piece)| {
            piece.transforms.clear();
            let Ok(()) = cull.run::<Infallible>(number * share..objects.min((number + 1) * share), |found| {
                piece.add(number as u32, &found);
                Ok(())
            });
        });

        self.lanes.iter_mut().for_each(Vec::clear);
        let mut earlier = 0;
        for piece in &mut self.pieces {
            piece.earlier = earlier;
            earlier += piece.transforms.len() as u32;
            self.lanes.iter_mut().zip(&mut piece.lanes).for_each(|(all, some)| all.append(some));
        }
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.lanes.iter().map(Vec::len).sum()
    }
}

impl Piece {
    #[inline]
    fn add(&mut self, piece: u32, found: &Found) {
        let (group, index) = (2 * found.kind + u32::from(found.mirrored), self.transforms.len() as u32);
        self.lanes[found.lane as usize].push(Sighting { group, key: found.distance.to_bits(), piece, index });
        self.transforms.push(rows_of(&found.offset_from_mesh));
    }
}

/// Counts before anything is stored, so that a refusal takes no memory.
fn check_count(cull: &Cull) -> Result<()> {
    let (most, mut count) = (limits::VISIBLE_INSTANCES, 0);
    if cull.inventory.instances <= most as u64 {
        return Ok(());
    }
    let counted = cull.run(0..cull.inventory.scene.objects.len(), |_| {
        count += 1;
        if count <= most { Ok(()) } else { Err(()) }
    });
    counted.map_err(|()| {
        Error::input(format!(
            "more than the limit of {most} instances are in view; lower `grid.count` or `camera.far`, or add fog"
        ))
    })
}
