//! Applies a pose to a geometry's vertices once, when a model is loaded.

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::deformation::{Morphed, handedness};
use crate::scene::{ModelAttributes, Topology, Vertices};

impl ModelAttributes {
    /// Reverses the triangles that `joints` mirror, which would otherwise be inside out.
    pub(crate) fn rewind_mirrored_triangles(&self, indices: &mut [u32], joints: &[Affine3A]) {
        let mirrors = self.topology == Topology::Triangles && joints.iter().any(|it| handedness(it) < 0.0);
        let Some(deformation) = self.deformation.as_ref().filter(|_| mirrors) else { return };
        let no_weights = vec![0.0; deformation.targets()];
        let sign = |index: u32| {
            let (_, skin) =
                deformation.of_vertex(self.deformation_starts[index as usize], joints, &no_weights);
            skin.as_ref().map_or(1.0, handedness)
        };
        for triangle in indices.as_chunks_mut::<3>().0 {
            if triangle.map(sign).iter().sum::<f32>() < 0.0 {
                triangle.swap(1, 2);
            }
        }
    }

    /// Applies the pose to `vertices`, and drops the deformation.
    pub(crate) fn bake(&mut self, vertices: &mut Vertices, joints: &[Affine3A], weights: &[f32]) {
        let Some(deformation) = self.deformation.take() else { return };
        for (index, start) in std::mem::take(&mut self.deformation_starts).into_iter().enumerate() {
            let (added, skin) = deformation.of_vertex(start, joints, weights);
            let position = &mut vertices.positions[index];
            *position = skin
                .unwrap_or_default()
                .transform_point3(Vec3::from(*position) + added[Morphed::Position as usize])
                .into();
            if let Some(normal) = vertices.normals.get_mut(index) {
                let morphed = Vec3::from(*normal) + added[Morphed::Normal as usize];
                *normal = skin
                    .map_or(morphed, |skin| {
                        (skin.matrix3.inverse().transpose() * morphed).normalize_or_zero()
                    })
                    .into();
            }
            if let Some(tangent) = self.tangents.get_mut(index) {
                let morphed = Vec4::from(*tangent).truncate() + added[Morphed::Tangent as usize];
                *tangent = skin
                    .map_or(morphed, |skin| skin.transform_vector3(morphed).normalize_or_zero())
                    .extend(tangent[3] * skin.as_ref().map_or(1.0, handedness))
                    .into();
            }
            if let Some(color) = vertices.colors.get_mut(index) {
                let added = added[Morphed::Color as usize].extend(added[Morphed::Alpha as usize].x);
                *color = (Vec4::from(*color) + added).clamp(Vec4::ZERO, Vec4::ONE).into();
            }
            for (uvs, attribute) in
                [(&mut vertices.uvs, Morphed::Uv), (&mut vertices.uvs1, Morphed::SecondUv)]
            {
                if let Some(uv) = uvs.get_mut(index) {
                    *uv = (Vec2::from(*uv) + added[attribute as usize].truncate()).into();
                }
            }
        }
    }
}
