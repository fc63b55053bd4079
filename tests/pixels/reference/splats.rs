//! Gaussian splats, by the formulas of `docs/splats.md`.

use std::f64::consts::PI;
use std::sync::Mutex;

use fogbank::{ColorSpace, Mesh, Object, Splats};
use glam::{DMat2, DMat3, DQuat, DVec2, DVec3, DVec4};

use super::{View, decode, encode, vector};

static KNOWN: Mutex<Vec<(Mesh, Splats)>> = Mutex::new(Vec::new());

/// A mesh that the reference can draw too. All of the lists must be given, with `harmonics` and not `colors`.
pub fn capture(splats: Splats) -> Mesh {
    let mesh = Mesh::of_splats(&splats).unwrap();
    KNOWN.lock().unwrap().push((mesh.clone(), splats));
    mesh
}

pub fn is_capture(mesh: &Mesh) -> bool {
    KNOWN.lock().unwrap().iter().any(|(known, _)| known == mesh)
}

pub struct Ellipse {
    pub centre: DVec3,
    pub depth: f64,
    pixel: DVec2,
    inverse_covariance: DMat2,
    opacity: f64,
    /// In the scene's colour space.
    pub color: DVec3,
}

/// The splats of one copy of `object`, if it is a capture.
pub fn project(
    object: &Object,
    (matrix, origin): (DMat3, DVec3),
    tint: DVec4,
    view: &View,
    space: ColorSpace,
) -> Vec<Ellipse> {
    let known = KNOWN.lock().unwrap();
    let Some((_, splats)) = known.iter().find(|(known, _)| *known == object.mesh) else { return Vec::new() };
    let terms = splats.harmonics.len() / splats.positions.len();
    let ellipse = |index: usize| {
        let centre = origin + matrix * vector(splats.positions[index]);
        let [w, x, y, z] = splats.rotations[index].map(f64::from);
        let axes = matrix * DMat3::from_quat(DQuat::from_xyzw(x, y, z, w).normalize());
        let arms = [0, 1, 2].map(|axis| {
            view.slope_of_projection(centre, axes.col(axis) * f64::from(splats.scales[index][axis]))
        });
        let own: DMat2 = arms.map(|arm| DMat2::from_cols(arm * arm.x, arm * arm.y)).into_iter().sum();
        let filter = f64::from(object.antialiasing);
        let covariance = own + DMat2::IDENTITY * if filter > 0.0 { filter } else { 0.3 };
        let kept = if filter > 0.0 { (own.determinant() / covariance.determinant()).sqrt() } else { 1.0 };

        let direction = (matrix.inverse() * (centre - view.start_of_ray_to(centre))).normalize();
        let harmonics = splats.harmonics[index * terms..][..terms].iter().zip(0..);
        let shown =
            harmonics.map(|(&term, number)| vector(term) * harmonic(number, direction)).sum::<DVec3>() + 0.5;
        let shown = shown.max(DVec3::ZERO);
        Ellipse {
            centre,
            depth: view.depth(centre),
            pixel: view.pixel_of(centre),
            inverse_covariance: covariance.inverse(),
            opacity: f64::from(splats.opacities[index]) * tint.w * kept,
            color: tint.truncate() * if space == ColorSpace::Linear { shown.map(decode) } else { shown },
        }
    };
    (0..splats.positions.len()).map(ellipse).filter(|it| (view.near..view.far).contains(&it.depth)).collect()
}

/// The real spherical harmonics, numbered by degree and then by order, with the Condon-Shortley phase.
fn harmonic(number: i32, direction: DVec3) -> f64 {
    let degree = number.isqrt();
    let order = number - degree * (degree + 1);
    let (m, z) = (order.abs(), direction.z);
    let factorial = |n: i32| (1..=n).map(f64::from).product::<f64>();
    let first = (1..=m).map(|k| -f64::from(2 * k - 1) * (1.0 - z * z).max(0.0).sqrt()).product::<f64>();
    let (_, legendre) = (m + 1..=degree).fold((0.0, first), |(before, last), l| {
        (last, (f64::from(2 * l - 1) * z * last - f64::from(l + m - 1) * before) / f64::from(l - m))
    });
    let norm =
        (f64::from(2 * degree + 1) / (4.0 * PI) * factorial(degree - m) / factorial(degree + m)).sqrt();
    let angle = f64::from(m) * direction.y.atan2(direction.x);
    norm * legendre
        * if order == 0 { 1.0 } else { 2_f64.sqrt() * if order > 0 { angle.cos() } else { angle.sin() } }
}

impl Ellipse {
    /// Blends over the premultiplied colour `behind`.
    pub fn over(&self, behind: DVec4, pixel: DVec2, space: ColorSpace) -> DVec4 {
        let offset = pixel - self.pixel;
        let alpha = (self.opacity * (-offset.dot(self.inverse_covariance * offset) / 2.0).exp()).min(0.99);
        if alpha < 1.0 / 255.0 {
            return behind;
        }
        let curved = |color: DVec4, curve: fn(f64) -> f64| match space {
            ColorSpace::Linear if color.w > 0.0 => {
                ((color.truncate() / color.w).map(curve) * color.w).extend(color.w)
            }
            _ => color,
        };
        curved(curved(behind, encode).lerp(curved(self.color.extend(1.0), encode), alpha), decode)
    }
}
