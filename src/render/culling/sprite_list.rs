//! The list of the sprites that culling finds, in drawing order.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3A, Vec4};
use rayon::prelude::*;

use super::culler::Culler;
use super::instance_list::InstanceList;
use super::order::{Batch, Batches};
use super::volume::{CullVolume, Extent};
use crate::Result;
use crate::gpu::{Arena, Slice};
use crate::render::frustum::Frustum;
use crate::render::snapshot::{PreparedScene, RenderPhase};
use crate::render::threads::items_per_thread;
use crate::scene::{Sprite, Transparency};

/// One sprite in the storage buffer. Matches `sprites.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SpriteBlock {
    pub offset: [f32; 3],
    pub angle: f32,
    pub color: [f32; 4],
    pub size: [f32; 2],
    pub frame: u32,
    pub rank: u32,
}

/// The storage buffer of `sprites.glsl`.
pub struct SpriteBuffer {
    pub slice: Slice,
    /// A power of two, so that few descriptor sets serve any number of sprites.
    pub bytes: usize,
    pub count: usize,
}

#[derive(Clone, Copy, Default)]
struct SpriteItem {
    /// The sort key, as for an instance.
    key: u32,
    set: u32,
    index: u32,
}

/// The visible sprites of each phase. The allocations are reused from frame to frame.
#[derive(Default)]
pub struct SpriteList {
    phases: [Vec<SpriteItem>; RenderPhase::COUNT],
}

impl SpriteList {
    /// Culls the sprites, and sorts the blended ones.
    pub fn gather(&mut self, culler: &Culler) {
        let scene = culler.scene;
        self.phases.iter_mut().for_each(Vec::clear);
        for (set, number) in scene.sprite_sets.iter().zip(0..) {
            let Some(phase) = culler.phases[set.primitive as usize] else { continue };
            let origin = Origin::new(set.origin - culler.viewpoint.eye);
            let bias = scene.primitives[set.primitive as usize].surface.depth_bias;
            let order = Order { by_depth: scene.sorts_exactly, bias };
            // Each thread fills the start of its own chunk, and then the list is compacted.
            let items = &mut self.phases[phase as usize];
            let (start, share) = (items.len(), items_per_thread(set.sprites.len()));
            items.resize(start + set.sprites.len(), SpriteItem::default());
            let shares = items[start..].par_chunks_mut(share).zip(set.sprites.par_chunks(share)).enumerate();
            let counts = shares.map(|(chunk, (out, sprites))| {
                let first = SpriteItem { key: 0, set: number, index: (chunk * share) as u32 };
                cull(culler.volume, origin, order, sprites, first, out)
            });
            let mut end = start;
            for (count, from) in counts.collect::<Vec<_>>().into_iter().zip((start..).step_by(share)) {
                if from != end {
                    items.copy_within(from..from + count, end);
                }
                end += count;
            }
            items.truncate(end);
        }
        if scene.transparency != Transparency::Unsorted {
            radsort::sort_by_key(&mut self.phases[RenderPhase::Blended as usize], |item| !item.key);
        }
        if scene.sorts_exactly {
            break_ties(&mut self.phases[RenderPhase::Blended as usize]);
        }
    }

    pub fn count(&self) -> usize {
        self.phases.iter().map(Vec::len).sum()
    }

    /// Yields each sprite's set, its index in the set, and its distance or depth minus the bias.
    pub fn all(&self) -> impl Iterator<Item = (usize, usize, f32)> {
        let items = self.phases.iter().flatten();
        items.map(|item| (item.set as usize, item.index as usize, f32::from_bits(item.key)))
    }

    /// Maps index `number` of the buffer that [`write`](Self::write) fills to an index among the scene's sprites.
    pub(super) fn place_in_scene(&self, scene: &PreparedScene, number: u32) -> u32 {
        let item = self.phases.iter().flatten().nth(number as usize).expect("batches name no others");
        scene.sprite_sets[item.set as usize].earlier + item.index
    }

    /// Fills the sprite buffer, one phase after another. The sprites' ranks follow those of `instances`.
    pub fn write(
        &self,
        culler: &Culler,
        instances: &InstanceList,
        arena: &mut Arena,
    ) -> Result<SpriteBuffer> {
        let (scene, viewpoint) = (culler.scene, culler.viewpoint);
        let (first_rank, free_rank_bits) = (instances.count() as u32, instances.free_rank_bits());
        let origins: Vec<_> =
            scene.sprite_sets.iter().map(|set| Origin::new(set.origin - viewpoint.eye)).collect();
        let block = |item: &SpriteItem| {
            let set = &scene.sprite_sets[item.set as usize];
            let sprite = &set.sprites[item.index as usize];
            SpriteBlock {
                offset: origins[item.set as usize].plus(sprite.position).into(),
                angle: sprite.angle * (1.0 / 360.0),
                color: sprite.color,
                size: sprite.size,
                frame: sprite.frame,
                rank: (first_rank + set.earlier + item.index) << free_rank_bits,
            }
        };
        let axes: [Vec4; 2] = [viewpoint.axes().x_axis.extend(0.0), -viewpoint.axes().y_axis.extend(0.0)];
        let (count, used) = (self.count(), self.count() * size_of::<SpriteBlock>());
        let bytes = (size_of_val(&axes) + used).next_power_of_two();
        let slice = arena.write(bytes, |bytes| {
            let (head, rest) = bytes.split_at_mut(size_of_val(&axes));
            head.copy_from_slice(bytemuck::bytes_of(&axes));
            let mut blocks: &mut [SpriteBlock] = bytemuck::cast_slice_mut(&mut rest[..used]);
            for items in &self.phases {
                let (slots, share) =
                    (blocks.split_off_mut(..items.len()).expect("all fit"), items_per_thread(items.len()));
                slots.par_chunks_mut(share).zip(items.par_chunks(share)).for_each(|(slots, items)| {
                    slots.iter_mut().zip(items).for_each(|(slot, item)| *slot = block(item));
                });
            }
        })?;
        Ok(SpriteBuffer { slice, bytes, count })
    }

    /// Adds the sprites' batches to `batches`: merged by distance in a sorted phase, and otherwise appended.
    pub fn add_batches(&self, scene: &PreparedScene, instances: &InstanceList, batches: &mut Batches) {
        let mut next = 0;
        for (phase, items) in self.phases.iter().enumerate() {
            let runs = items.chunk_by(|a, b| a.set == b.set).map(|run| {
                let (first, primitive) = (next, scene.sprite_sets[run[0].set as usize].primitive as usize);
                next += run.len() as u32;
                Batch { primitive, mirrored: false, instances: first..next }
            });
            let (runs, meshes): (Vec<_>, _) = (runs.collect(), &mut batches.by_phase[phase]);
            if phase == RenderPhase::Blended as usize && scene.transparency != Transparency::Unsorted {
                let of_instances =
                    one_by_one(meshes).zip(instances.phases[phase].iter().map(|item| item.key));
                *meshes = far_to_near(of_instances, one_by_one(&runs).zip(items.iter().map(|item| item.key)));
            } else {
                meshes.extend(runs);
            }
        }
    }

    /// Estimates the overdraw of the sprites of `phase`: their total area over the picture's, up to `limit`.
    pub fn layers(&self, scene: &PreparedScene, frustum: &Frustum, phase: RenderPhase, limit: f32) -> f32 {
        let picture = 4.0 * frustum.right.length() * frustum.down.length();
        let shares = self.phases[phase as usize].iter().map(|item| {
            let [width, height] = scene.sprite_sets[item.set as usize].sprites[item.index as usize].size;
            let distance = if frustum.orthographic { 1.0 } else { f32::from_bits(item.key) };
            ((width * height).abs() / (picture * distance * distance)).min(1.0)
        });
        shares.sum::<f32>().min(limit)
    }
}

/// Sprites whose depths differ only by rounding are coplanar, and are drawn in the scene's order.
fn break_ties(mut far_to_near: &mut [SpriteItem]) {
    const ROUNDING_ULPS: u32 = 16;
    while let Some(&SpriteItem { key: furthest, .. }) = far_to_near.first() {
        let count = far_to_near.iter().take_while(|item| furthest - item.key <= ROUNDING_ULPS).count();
        let plane = far_to_near.split_off_mut(..count).expect("they were just counted");
        plane.sort_unstable_by_key(|item| (item.set, item.index));
    }
}

#[derive(Clone, Copy)]
struct Order {
    /// Sort by view depth rather than by distance from the eye.
    by_depth: bool,
    bias: f32,
}

impl Order {
    #[inline]
    fn key(self, frustum: &Frustum, centre: Vec3A) -> u32 {
        let depth = (centre - frustum.origin).dot(frustum.forward) - frustum.near.min(0.0);
        (if self.by_depth { depth } else { frustum.distance(centre) } - self.bias).max(0.0).to_bits()
    }
}

/// Writes the sprites that intersect `volume` to `out`, and returns their count. Indices start at `first`.
fn cull(
    volume: &CullVolume,
    origin: Origin,
    order: Order,
    sprites: &[Sprite],
    first: SpriteItem,
    out: &mut [SpriteItem],
) -> usize {
    let mut count = 0;
    for (sprite, index) in sprites.iter().zip(first.index..) {
        let centre = origin.plus(sprite.position);
        let key = order.key(&volume.frustum, centre);
        // This is branchless, because visibility is unpredictable.
        out[count] = SpriteItem { key, index, ..first };
        count += usize::from(volume.touches(centre, Extent::of_sphere(sprite.radius())));
    }
    count
}

/// A camera-relative origin as the sum of two floats. A batch's positions are relative to the world's origin,
/// which may be too far away for one 32-bit float.
#[derive(Clone, Copy)]
struct Origin([Vec3A; 2]);

impl Origin {
    fn new(offset: glam::DVec3) -> Self {
        Self([offset.as_vec3a(), (offset - offset.as_vec3().as_dvec3()).as_vec3a()])
    }

    #[inline]
    fn plus(&self, position: [f32; 3]) -> Vec3A {
        Vec3A::from(position) + self.0[0] + self.0[1]
    }
}

fn one_by_one(batches: &[Batch]) -> impl Iterator<Item = Batch> {
    let split = |batch: &Batch| {
        let batch = batch.clone();
        batch.instances.clone().map(move |number| Batch { instances: number..number + 1, ..batch })
    };
    batches.iter().flat_map(split)
}

/// Merges two sorted lists, each item with its key. A tie goes to the first.
fn far_to_near(
    first: impl Iterator<Item = (Batch, u32)>,
    second: impl Iterator<Item = (Batch, u32)>,
) -> Vec<Batch> {
    let (mut first, mut second, mut merged) = (first.peekable(), second.peekable(), Vec::<Batch>::new());
    loop {
        let rival = second.peek().map_or(0, |(_, key)| *key);
        let Some((next, _)) = first.next_if(|(_, key)| *key >= rival).or_else(|| second.next()) else {
            return merged;
        };
        match merged.last_mut() {
            Some(last) if (last.primitive, last.mirrored) == (next.primitive, next.mirrored) => {
                last.instances.end = next.instances.end;
            }
            _ => merged.push(next),
        }
    }
}
