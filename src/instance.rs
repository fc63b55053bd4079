//! The annotations of a picture: which copies of which objects it shows, and where.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::scene::matrix::matrix_of;
use crate::{Error, Layer, LayerImage, Matrix, Object, Result, Scene};

/// One copy of one object, as a picture shows it. It serializes as an entry of the command's `--instances`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Instance {
    /// Its value in the [`Layer::Instance`].
    pub instance: u32,
    /// Its value in the [`Layer::Id`], which is its object's place in the scene, from 1.
    pub id: u32,
    /// Its object's `label`.
    pub label: u32,
    /// Its pose, which takes the mesh's own coordinates to the world's. A billboard is not turned.
    pub world_from_object: Matrix,
    /// The box around its visible pixels, as in COCO: the first column, the first row, the width and the height.
    pub bbox: [u32; 4],
    /// The number of its visible pixels.
    pub pixels: u32,
}

impl Scene {
    /// Lists the copies of objects that show in `layer`, in the order of their numbers. That must be the
    /// [`Layer::Instance`] of this scene at `time`.
    pub fn instances(&self, layer: &LayerImage, time: f64) -> Result<Vec<Instance>> {
        let numbers = layer.ids().filter(|_| layer.layer() == Layer::Instance);
        let numbers =
            numbers.ok_or_else(|| Error::input("instances are listed from the layer `instance`"))?;
        let mut seen = FxHashMap::default();
        for (row, y) in numbers.chunks(layer.size()[0] as usize).zip(0..) {
            let mut x = 0;
            for run in row.chunk_by(u32::eq) {
                let end = x + run.len() as u32;
                let ([left, _, right, bottom], pixels) = seen.entry(run[0]).or_insert(([x, y, end, y], 0));
                (*left, *right, *bottom, *pixels) = (x.min(*left), end.max(*right), y + 1, *pixels + end - x);
                x = end;
            }
        }

        let moment = self.at(time)?;
        let firsts = moment.first_instances();
        let described = seen.into_iter().filter_map(|(instance, ([left, top, right, bottom], pixels))| {
            let index = firsts.partition_point(|&first| first <= instance).checked_sub(1)?;
            let object = moment.objects.get(index)?;
            let world_from_object = self.pose_of(object, instance - firsts[index], time);
            let bbox = [left, top, right - left, bottom - top];
            Some(Instance {
                instance,
                id: index as u32 + 1,
                label: object.label,
                world_from_object,
                bbox,
                pixels,
            })
        });
        let mut instances = Vec::from_iter(described);
        instances.sort_by_key(|it| it.instance);
        Ok(instances)
    }

    /// The first number in the `instance` layer of each object, then of each emitter, and then of each sprite batch.
    pub(crate) fn first_instances(&self) -> Vec<u32> {
        let copies =
            self.objects.iter().map(|object| u32::try_from(object.grid.copies()).unwrap_or(u32::MAX));
        let counts = copies.chain(std::iter::repeat_n(1, self.emitters.len() + self.sprite_batches.len()));
        counts.scan(1_u32, |next, count| Some(std::mem::replace(next, next.saturating_add(count)))).collect()
    }

    fn pose_of(&self, object: &Object, copy: u32, time: f64) -> Matrix {
        let [_, rows, columns] = object.grid.count;
        let index = glam::uvec3(copy / columns / rows, copy / columns % rows, copy % columns);
        let in_grid = index.as_vec3() * glam::Vec3::from(object.grid.step) - object.grid.half_span();
        let place = object.orbit_at(time).as_dmat3() * (object.place() + in_grid.as_dvec3());
        matrix_of(object.offset_from_mesh(time, place, self.handedness).matrix3, place)
    }
}
