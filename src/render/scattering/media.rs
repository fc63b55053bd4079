//! The media, averaged over each cell of the lattice.

use glam::{USizeVec3, Vec3, Vec3A, Vec4};
use rayon::prelude::*;

use super::lattice::{Lattice, points_in};
use crate::scene::{Axis, Bounds, Fog, FogMode, Medium, PlacedVolume};

/// A thicker cell could not resolve the skin in which light enters the medium. Thinning it changes little, because an opaque
/// medium reflects the same at any density.
const MAX_DEPTH_OF_CELL: f32 = 2.0;

/// What the cells' contents depend on, besides the lattice.
#[derive(PartialEq)]
pub struct MediaOfScene {
    pub volumes: Vec<PlacedVolume>,
    pub fog: Option<Fog>,
    pub up: Axis,
}

/// The coefficients in a cell, after the delta-Eddington approximation has taken out the forward peak of the phase function.
/// `forward_peak_of` in `shaders/lib/fog_shadow.glsl` has the other half of this.
#[derive(Clone, Copy, Default)]
pub struct Coefficients {
    pub extinction: Vec3A,
    scattering: Vec3A,
    /// `scattering` times the remaining anisotropy.
    forward: Vec3A,
    /// What an albedo above 1 adds to the first scattering.
    excess: Vec3A,
}

impl Coefficients {
    fn add(&mut self, density: f32, medium: &Medium) {
        let (extinction, albedo) = (density * Vec3A::from(medium.extinction), Vec3A::from(medium.albedo));
        let (scattering, peak) = (extinction * albedo.min(Vec3A::ONE), medium.anisotropy.max(0.0).powi(2));
        self.extinction += extinction - scattering * peak;
        self.scattering += scattering * (1.0 - peak);
        self.forward += scattering * (medium.anisotropy - peak).max(-0.5);
        self.excess += extinction * albedo - scattering;
    }

    fn thinned(self, widths: Vec3) -> Self {
        let factor = (MAX_DEPTH_OF_CELL / (self.extinction.max_element() * widths.min_element())).min(1.0);
        let [extinction, scattering, forward, excess] =
            [self.extinction, self.scattering, self.forward, self.excess].map(|it| it * factor);
        Self { extinction, scattering, forward, excess }
    }

    /// For each channel, the factors that turn the moments of the arriving light into those of the source function.
    #[inline]
    pub fn gains(&self, is_first_scattering: bool) -> [Vec4; 3] {
        let scattering = if is_first_scattering { self.scattering + self.excess } else { self.scattering };
        let of_channel =
            |channel: usize| Vec4::splat(3.0 * self.forward[channel]).with_x(scattering[channel]);
        [of_channel(0), of_channel(1), of_channel(2)]
    }
}

pub struct Cells {
    pub all: Vec<Coefficients>,
    /// The same without `exp` fog, if there is any.
    without_endless_fog: Option<Vec<Coefficients>>,
}

impl Cells {
    pub fn new(lattice: &Lattice, media: &MediaOfScene) -> Self {
        let volumes = media
            .volumes
            .iter()
            .map(|it| (it, it.bounds(lattice.origin), it.volume_from_offset(lattice.origin)));
        let volumes = Vec::from_iter(volumes);
        let bounded = (0..lattice.count()).into_par_iter().map(|index| {
            let (cell, mut sum) = (lattice.bounds(lattice.cell(index)), Coefficients::default());
            for (volume, bounds, volume_from_offset) in &volumes {
                let overlap = cell.intersection(*bounds);
                if overlap.size().min_element() > 0.0 {
                    let cells_of_map =
                        volume.map.as_ref().map_or(0, |map| map.size().into_iter().max().unwrap_or(0));
                    let is_finer = overlap.longest_side() * cells_of_map as f32 > 1.5 * bounds.longest_side();
                    let counts = USizeVec3::splat(2 + usize::from(is_finer));
                    let shares = points_in(overlap, counts)
                        .map(|it| volume.share_at(volume_from_offset.transform_point3(it)));
                    let weight =
                        (overlap.size() / cell.size()).element_product() / counts.element_product() as f32;
                    sum.add(volume.density * weight * shares.sum::<f32>(), &volume.medium);
                }
            }
            if let Some(fog) = media.fog.as_ref().filter(|fog| fog.mode == FogMode::Height) {
                sum.add(mean_of_height_fog(fog, media.up, lattice, cell), &fog.medium());
            }
            sum
        });
        let bounded: Vec<_> = bounded.collect();
        let finished = |endless: Option<&Fog>| {
            let cells = bounded.iter().enumerate().map(|(index, &(mut cell))| {
                endless.inspect(|fog| cell.add(fog.density_in_effect(), &fog.medium()));
                cell.thinned(lattice.widths(lattice.cell(index)))
            });
            Vec::from_iter(cells)
        };
        let endless = media.fog.as_ref().filter(|fog| fog.mode == FogMode::Exp);
        Self { all: finished(endless), without_endless_fog: endless.map(|_| finished(None)) }
    }

    /// What the sun and the environment meet. `exp` fog has no end, so it cannot dim them, and they scatter only once in it.
    pub fn for_distant_light(&self) -> &[Coefficients] {
        self.without_endless_fog.as_ref().unwrap_or(&self.all)
    }
}

fn mean_of_height_fog(fog: &Fog, up: Axis, lattice: &Lattice, cell: Bounds) -> f32 {
    let exponent = |corner: Vec3| {
        -f64::from(fog.falloff) * (up.height_of(lattice.origin + corner.as_dvec3()) - fog.level())
    };
    let (first, second) = (exponent(cell.min), exponent(cell.max));
    let span = (first - second).abs().max(1e-9);
    (f64::from(fog.density_in_effect()) * first.max(second).min(50.0).exp() * -(-span).exp_m1() / span)
        .min(1e20) as f32
}
