//! Where a scene is, as far as a view of it is concerned.

use glam::DVec3;

use super::precise::is_far_out;
use super::sweep::{Sweep, Turn};
use super::{Bounds, Handedness, Object, Scene};

/// Framing runs in every frame, so in a scene with more objects than this, each counts only as its bounding box.
const OUTLINED_OBJECTS: usize = 16;
/// Motion is not framed if that needs a view this many times as wide as the still scene, which would be a speck.
const WIDEST_TURN: f32 = 50.0;

/// A bounding box whose corners are relative to a nearby origin, to keep their precision.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    /// This is zero unless the box is far from the world's origin.
    pub origin: DVec3,
    pub bounds: Bounds,
}

impl Extent {
    pub fn centre(&self) -> DVec3 {
        self.origin + self.bounds.centre().as_dvec3()
    }

    /// The radius of the box's bounding sphere.
    pub fn radius(&self) -> f32 {
        // A single point has no size, and a small one must not be rounded away.
        let least = (self.bounds.centre().length() * 1e-4).max(self.origin.length() as f32 * 1e-14);
        match self.bounds.size().length() / 2.0 {
            ..1e-12 => least.max(1.0),
            radius => radius.max(least),
        }
    }
}

impl Scene {
    /// The bounds of the objects at `time`, without stray geometry, and of the sprites. If there are none, it
    /// bounds the fog volumes.
    pub(crate) fn extent(&self, time: f64) -> Extent {
        let from = |origin| Extent { origin, bounds: self.loose_bounds(time, origin) };
        // Each move of the origin gains seven digits of precision, and a double has sixteen.
        (0..2).fold(from(DVec3::ZERO), |extent, _| {
            let Extent { bounds, .. } = extent;
            let is_far = !bounds.is_empty() && is_far_out(bounds.centre().as_dvec3(), bounds.longest_side());
            if is_far { from(extent.centre()) } else { extent }
        })
    }

    /// `still` widened by all spins and orbits, or `None` if they go too far to be framed.
    pub(super) fn extent_of_turns(&self, still: Extent) -> Option<Extent> {
        let turning = self.objects.iter().filter(|object| object.turns());
        let sweeps = turning.flat_map(|object| {
            object.sweeps(std::slice::from_ref(self.box_of(object)), still.origin, self.handedness)
        });
        let bounds = sweeps.map(|sweep| sweep.bounds()).fold(still.bounds, Bounds::union);
        let is_too_wide = bounds.longest_side() > WIDEST_TURN * still.bounds.longest_side();
        (still.bounds.is_empty() || !is_too_wide).then_some(Extent { bounds, ..still })
    }

    /// The extent that a view should hold at all times.
    pub(super) fn lasting_extent(&self) -> Extent {
        let all = self.envelope();
        let scene = all.as_deref().unwrap_or(self);
        let still = scene.extent(0.0);
        scene.extent_of_turns(still).unwrap_or(still)
    }

    /// The largest distance from `point` to any stray geometry, at time 0.
    pub(super) fn reach_of_strays(&self, point: DVec3) -> f32 {
        let with_strays = self.outlined_objects().iter().filter(|object| object.strays().is_some());
        let reach = |object: &Object| {
            let placed =
                object.room_for(object.mesh.0.bounds, &object.offset_from_mesh(0.0, point, self.handedness));
            let Bounds { min, max } = object.spread(placed, 0.0);
            if object.grid.copies() == 0 { 0.0 } else { min.abs().max(max.abs()).length() }
        };
        with_strays.map(reach).fold(0.0, f32::max)
    }

    /// The volume that each piece of each object sweeps over all time, relative to `origin`.
    pub(super) fn sweeps_of_objects(&self, origin: DVec3) -> impl Iterator<Item = Sweep> {
        self.objects.iter().flat_map(move |object| {
            let boxes = match object.clip() {
                _ if self.is_crowded() => std::slice::from_ref(object.lasting_bounds()),
                Some(clip) => &clip.room().boxes,
                None => object.mesh.0.boxes(),
            };
            object.sweeps(boxes, origin, self.handedness)
        })
    }

    /// The bounds of each emitter, and of each sprite batch that has sprites, relative to `origin`.
    pub(crate) fn boxes_of_sprites(&self, origin: DVec3) -> impl Iterator<Item = Bounds> {
        let of_emitters =
            self.emitters.iter().map(|emitter| (emitter.limits(self.color_space), emitter.place()));
        let of_batches = self.sprite_batches.iter().filter_map(|batch| Some((batch.limits()?, DVec3::ZERO)));
        let boxes =
            of_emitters.chain(of_batches).map(move |(limits, place)| limits.bounds.moved(place - origin));
        boxes.filter(|bounds| !bounds.is_empty())
    }

    pub(super) fn is_crowded(&self) -> bool {
        self.objects.len() > OUTLINED_OBJECTS
    }

    pub(super) fn outlined_objects(&self) -> &[Object] {
        if self.is_crowded() { &[] } else { &self.objects }
    }

    fn box_of<'a>(&self, object: &'a Object) -> &'a Bounds {
        if self.is_crowded() || object.animation.is_some() {
            object.lasting_bounds()
        } else {
            object.mesh.0.bounds_without_strays()
        }
    }

    fn loose_bounds(&self, time: f64, origin: DVec3) -> Bounds {
        let of_object = |object: &Object| {
            let placed = object.offset_from_mesh(time, origin, self.handedness);
            object.spread(object.room_for(*self.box_of(object), &placed), time)
        };
        let objects = self
            .objects
            .iter()
            .map(of_object)
            .chain(self.boxes_of_sprites(origin))
            .fold(Bounds::EMPTY, Bounds::union);
        if !objects.is_empty() {
            return objects;
        }
        self.fog_volumes.iter().map(|volume| volume.lasting_bounds(origin)).fold(Bounds::EMPTY, Bounds::union)
    }
}

impl Object {
    /// The stray geometry of the object's mesh. An animated mesh is not searched for any.
    pub(super) fn strays(&self) -> Option<&super::strays::Strays> {
        self.animation.is_none().then(|| self.mesh.0.strays()).flatten()
    }

    pub(super) fn turns(&self) -> bool {
        [self.spin, self.orbit] != [[0.0; 3]; 2]
    }

    /// The volume that each of the mesh's `boxes` sweeps over all time, with all the grid's copies.
    fn sweeps(&self, boxes: &[Bounds], origin: DVec3, handedness: Handedness) -> impl Iterator<Item = Sweep> {
        let (offset_from_mesh, half_span) =
            (self.offset_from_mesh(0.0, origin, handedness), self.grid.half_span().abs());
        let (spin, orbit) = (Turn::spin(self), Turn::orbit(self.orbit));
        let [middle, world_origin] = [self.place(), DVec3::ZERO].map(|pivot| (pivot - origin).as_vec3a());
        boxes.iter().filter(|piece| !piece.is_empty() && self.grid.copies() > 0).map(move |piece| {
            let spun = Sweep::of_box(self.room_for(*piece, &offset_from_mesh)).turned(spin, middle);
            spun.grown(half_span).turned(orbit, world_origin)
        })
    }
}
