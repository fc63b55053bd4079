//! Gaussian splats from a program's own arrays.

use glam::{Quat, Vec3};

use super::{CaptureBuilder, Mesh, Origin, Splat, is_usable};
use crate::{Error, Result};

/// The lists of a capture of Gaussian splats, for [`Mesh::of_splats`]. Each has one entry for each position, or none.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Splats {
    /// The centres.
    pub positions: Vec<[f32; 3]>,
    /// The standard deviations along each splat's own axes. They are not logarithms, and are required.
    pub scales: Vec<[f32; 3]>,
    /// Quaternions of any length, as w, x, y, z. Default: no rotation.
    pub rotations: Vec<[f32; 4]>,
    /// From 0 to 1. Default 1.
    pub opacities: Vec<f32>,
    /// In sRGB, from 0 to 1. Default: white.
    pub colors: Vec<[f32; 3]>,
    /// In place of `colors`: 1, 4, 9 or 16 coefficients of spherical harmonics for each splat, as trainers have them.
    pub harmonics: Vec<[f32; 3]>,
}

macro_rules! setters {
    ($($setter:ident: $field:ident, $item:ty;)*) => {
        impl Splats {
            $(
                #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
                #[must_use]
                pub fn $setter(self, $field: impl Into<Vec<$item>>) -> Self {
                    Self { $field: $field.into(), ..self }
                }
            )*
        }
    };
}

setters! {
    with_positions: positions, [f32; 3];
    with_scales: scales, [f32; 3];
    with_rotations: rotations, [f32; 4];
    with_opacities: opacities, f32;
    with_colors: colors, [f32; 3];
    with_harmonics: harmonics, [f32; 3];
}

impl Mesh {
    /// A capture of Gaussian splats. Fails if the lists differ in length, or a number is not finite or out of its range.
    pub fn of_splats(splats: &Splats) -> Result<Self> {
        Ok(Self::of(splats.checked()?.into_contents(|_| {})?, Origin::Code))
    }
}

impl Splats {
    fn checked(&self) -> Result<CaptureBuilder> {
        let Self { positions, scales, rotations, opacities, colors, harmonics } = self;
        let count = positions.len();
        let terms = (harmonics.len() / count.max(1)).max(1);
        if scales.len() != count {
            return Err(Error::input(format!("splats have {} `scales` for {count} positions", scales.len())));
        }
        if !colors.is_empty() && !harmonics.is_empty() {
            return Err(Error::input("splats have both `colors` and `harmonics`; give one of them"));
        }
        let lists = [
            ("positions", positions.as_flattened(), 3, f32::MIN..=f32::MAX),
            ("scales", scales.as_flattened(), 3, 0.0..=f32::MAX),
            ("rotations", rotations.as_flattened(), 4, f32::MIN..=f32::MAX),
            ("opacities", &opacities[..], 1, 0.0..=1.0),
            ("colors", colors.as_flattened(), 3, f32::MIN..=f32::MAX),
            ("harmonics", harmonics.as_flattened(), 3 * terms.isqrt().pow(2), f32::MIN..=f32::MAX),
        ];
        for (name, numbers, width, range) in lists {
            if !numbers.is_empty() && numbers.len() != width * count {
                let problem =
                    format!("splats have {} numbers in `{name}` for {count} positions", numbers.len());
                return Err(Error::input(problem));
            }
            if let Some(at) = numbers.iter().position(|it| !(is_usable(*it) && range.contains(it))) {
                let hint = match name {
                    "scales" if numbers[at] < 0.0 => "; take the exponential of a trainer's logarithms",
                    "opacities" if numbers[at].is_finite() => "; take the sigmoid of a trainer's logits",
                    _ => "",
                };
                return Err(Error::input(format!(
                    "splat {} has {} in its `{name}`{hint}",
                    at / width,
                    numbers[at]
                )));
            }
        }
        let mut capture = CaptureBuilder::new(count as u64, terms)?;
        capture.extend(count, |index| {
            let [w, x, y, z] = rotations.get(index).copied().unwrap_or([1.0, 0.0, 0.0, 0.0]);
            let splat = Splat {
                centre: positions[index].into(),
                log_scale: Vec3::from(scales[index]).map(f32::ln),
                rotation: Quat::from_xyzw(x, y, z, w),
                opacity: opacities.get(index).copied().unwrap_or(1.0),
                ..Splat::of_color(colors.get(index).map_or(Vec3::ONE, |&color| color.into()))
            };
            splat.with_harmonics(harmonics.iter().skip(index * terms).take(terms).map(|&term| term.into()), 0)
        });
        Ok(capture)
    }
}
