//! The poses of a scene's animated objects at one moment, and the buffer from which vertex shaders read them.

use std::hash::{DefaultHasher, Hasher};

use glam::Vec4;
use rayon::prelude::*;

use crate::gpu::{Arena, Slice};
use crate::render::frustum::rows_of;
use crate::scene::{Geometry, Placed, Pose, Scene, limits};
use crate::{Error, Result};

/// The fewest objects that are worth another thread.
const SHARE_OF_A_THREAD: usize = 64;

#[derive(Default)]
pub struct Poses {
    /// Sorted by object index.
    posed: Vec<Posed>,
    /// The buffer's length in `Vec4`s.
    length: u32,
}

pub struct Posed {
    pub object: usize,
    pub pose: Pose,
    /// The offset of the joint matrices in the buffer. Each has three rows.
    joints_start: u32,
    /// The buffer offset of each of the pose's `placed`: a vector with its joints' offset, then its morph weights.
    pub starts: Vec<u32>,
}

/// The buffer, with its size: a power of two, so that few descriptor sets serve any number of poses.
pub type PoseBuffer = (Slice, usize);

impl Poses {
    /// `animated` holds object indices in ascending order.
    pub fn new(scene: &Scene, animated: Vec<usize>, time: f64) -> Result<Self> {
        let pose = |object: usize| Some((object, scene.objects[object].pose(time)?));
        let poses: Vec<_> = match animated.len() > SHARE_OF_A_THREAD {
            true => animated.into_par_iter().with_min_len(SHARE_OF_A_THREAD).filter_map(pose).collect(),
            false => animated.into_iter().filter_map(pose).collect(),
        };
        let (mut posed, mut length) = (Vec::new(), 0);
        for (object, pose) in poses {
            let mut take = |vectors: usize| {
                length += vectors;
                (length - vectors) as u32
            };
            let joints_start = take(3 * pose.joints.len());
            let starts = pose.placed.iter().map(|placed| take(vectors_of(placed))).collect();
            posed.push(Posed { object, pose, joints_start, starts });
        }
        if length * size_of::<Vec4>() > limits::DEFORMATION_BYTES {
            let limit = limits::DEFORMATION_BYTES >> 20;
            return Err(Error::input(format!(
                "the poses pass the limit of {limit} MiB; let animated copies share one, in a `grid`"
            )));
        }
        Ok(Self { posed, length: length as u32 })
    }

    pub fn all(&self) -> &[Posed] {
        &self.posed
    }

    pub fn of(&self, object: usize) -> Option<&Posed> {
        self.posed.binary_search_by_key(&object, |posed| posed.object).ok().map(|index| &self.posed[index])
    }

    /// The pose and the placement of a deformed instance.
    pub fn at(&self, pose_start: u32) -> (&Pose, &Placed) {
        let posed = &self.posed[self.posed.partition_point(|posed| posed.joints_start <= pose_start) - 1];
        (&posed.pose, &posed.pose.placed[posed.starts.partition_point(|&start| start <= pose_start) - 1])
    }

    /// A hash of the pose at `pose_start`.
    pub fn fingerprint(&self, pose_start: u32) -> u64 {
        let (pose, placed) = self.at(pose_start);
        let joints = pose.joints[placed.joints.clone()].iter().flat_map(|joint| joint.to_cols_array());
        let mut hasher = DefaultHasher::new();
        joints
            .chain(pose.weights[placed.weights.clone()].iter().copied())
            .for_each(|number| hasher.write_u32(number.to_bits()));
        hasher.finish()
    }

    /// Skins and morphs `geometry` on the host, into the pose at `pose_start`.
    pub fn baked(&self, geometry: &Geometry, pose_start: u32) -> Result<Geometry> {
        let (pose, placed) = self.at(pose_start);
        let (mut vertices, mut attributes) = (geometry.vertices.clone(), geometry.attributes.clone());
        attributes.bake(
            &mut vertices,
            &pose.joints[placed.joints.clone()],
            &pose.weights[placed.weights.clone()],
        );
        let mut baked = Geometry::new(vertices, attributes)?;
        baked.is_streamed = true;
        Ok(baked)
    }

    pub fn write(&self, arena: &mut Arena) -> Result<Option<PoseBuffer>> {
        if self.posed.is_empty() {
            return Ok(None);
        }
        let bytes = (self.length as usize).next_power_of_two() * size_of::<Vec4>();
        let slice = arena.write(bytes, |bytes| {
            let numbers: &mut [f32] = bytemuck::cast_slice_mut(bytes);
            let mut put = |start: u32, values: &[f32]| {
                numbers[4 * start as usize..][..values.len()].copy_from_slice(values)
            };
            for Posed { pose, joints_start, starts, .. } in &self.posed {
                for (joint, start) in pose.joints.iter().zip((*joints_start..).step_by(3)) {
                    put(start, bytemuck::cast_slice(&rows_of(joint)));
                }
                for (placed, &start) in pose.placed.iter().zip(starts) {
                    // A float represents any offset in the buffer exactly.
                    put(start, &[(*joints_start as usize + 3 * placed.joints.start) as f32]);
                    put(start + 1, &pose.weights[placed.weights.clone()]);
                }
            }
        })?;
        Ok(Some((slice, bytes)))
    }
}

fn vectors_of(placed: &Placed) -> usize {
    1 + placed.weights.len().div_ceil(4)
}
