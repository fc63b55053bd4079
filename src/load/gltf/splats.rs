//! `KHR_gaussian_splatting`: a primitive of points, each of which is a splat.

use glam::{Quat, Vec3};
use gltf::json::mesh::Semantic;

use super::accessor::Elements;
use super::document::{Primitive, SplatAttributes};
use super::source::Source;
use crate::scene::{CaptureBuilder, Geometry, Splat};
use crate::{Error, Result};

const EXTENSION: &str = "KHR_gaussian_splatting";

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct SplatRecipe<'a> {
    attributes: &'a SplatAttributes,
    is_linear: bool,
}

impl<'a> SplatRecipe<'a> {
    pub fn of(primitive: &'a Primitive) -> Option<Self> {
        let is_linear =
            primitive.extensions.as_ref()?.others.get(EXTENSION)?["colorSpace"] == "lin_rec709_display";
        Some(Self { attributes: &primitive.attributes.of_splats, is_linear })
    }

    pub fn build(&self, source: &Source) -> Result<Geometry> {
        let names = (0..=3)
            .flat_map(|degree| (0..=2 * degree).map(move |order| format!("SH_DEGREE_{degree}_COEF_{order}")));
        let names = Vec::from_iter(names.take_while(|name| self.attributes.contains_key(name)));
        let centres = source.read(Semantic::Positions, Elements::floats::<3>)?;
        let mut capture = CaptureBuilder::new(centres.len() as u64, names.len())?;
        capture.capture.is_linear = self.is_linear;
        let (rotations, scales) = (self.read::<4>(source, "ROTATION")?, self.read::<3>(source, "SCALE")?);
        let opacities = self.read::<1>(source, "OPACITY")?;
        let first = self.read::<3>(source, "SH_DEGREE_0_COEF_0")?;
        let higher =
            names.iter().skip(1).map(|name| self.read::<3>(source, name)).collect::<Result<Vec<_>>>()?;
        capture.extend(centres.len(), |index| {
            let splat = Splat {
                centre: centres[index].into(),
                log_scale: Vec3::from(scales[index]).map(f32::ln),
                rotation: Quat::from_array(rotations[index]),
                opacity: opacities[index][0],
                ..Splat::of_color(Vec3::ZERO)
            };
            splat.with_harmonics([&first].into_iter().chain(&higher).map(|term| term[index].into()), 0)
        });
        capture.into_geometry(|warning| log::warn!("a primitive of {EXTENSION}: {warning}"))
    }

    fn read<const N: usize>(&self, source: &Source, name: &str) -> Result<Vec<[f32; N]>> {
        let read = || {
            let &accessor =
                self.attributes.get(name).ok_or_else(|| Error::input("the attribute is missing"))?;
            source.for_each_vertex(Elements::read(source.buffers, accessor)?)?.floats()
        };
        read().map_err(|error| error.within(format_args!("{EXTENSION}:{name}")))
    }
}
