//! Fits an object to a size, and rests it on the ground.

use glam::{DVec3, Vec3};

use super::matrix::{linear_part, matrix_of};
use super::{Axis, Handedness, Object, Scene};

impl Object {
    /// Scales the object so that the longest side of its mesh's box counts as `size`, and moves it so that the box's centre
    /// lies where the mesh's origin was. Call it once the other transforms are set.
    #[must_use]
    pub fn fitted_to(self, size: f32) -> Self {
        self.fitted_in(size, Handedness::Right)
    }

    pub(crate) fn fitted_in(mut self, size: f32, handedness: Handedness) -> Self {
        let bounds = *self.mesh.0.bounds_without_strays();
        if bounds.is_empty() || bounds.longest_side() == 0.0 {
            return self;
        }
        let (factor, place) = (size / bounds.longest_side(), self.place());
        match &mut self.matrix {
            Some(matrix) => **matrix = matrix_of(linear_part(matrix) * factor, place),
            None => self.scale = (Vec3::from(self.scale) * factor).into(),
        }
        let centre = self.offset_from_mesh(0.0, place, handedness).transform_point3(bounds.centre());
        self.moved_by(-centre.as_dvec3())
    }

    /// Moves the object along `up`, until its lowest point is at `height`. Call it once the other transforms are set.
    #[must_use]
    pub fn resting_at(self, height: f32, up: Axis) -> Self {
        self.resting_in(height, up, Handedness::Right)
    }

    pub(crate) fn resting_in(self, height: f32, up: Axis, handedness: Handedness) -> Self {
        let mut alone = Scene::default().with_up(up).with_handedness(handedness);
        alone.objects.push(self.clone());
        let drop = alone.floor().map_or(0.0, |floor| floor - f64::from(height));
        self.moved_by(-drop * up.direction().as_dvec3())
    }

    fn moved_by(mut self, offset: DVec3) -> Self {
        let place = self.place() + offset;
        match &mut self.matrix {
            Some(matrix) => (0..3).for_each(|row| matrix[row][3] = place[row]),
            None => self.move_to(place),
        }
        self
    }
}
