//! A fog volume at one moment, with its frame of a sequence read and its defaults filled in.

use glam::{Affine3A, DVec3, Mat3A, Vec3};

use super::patterns::smoothstep;
use super::{
    Bounds, DensityMap, FogVolume, Medium, Noise, Placement, Scene, TransferFunction, VolumeShape,
    black_body, limits, luminance,
};
use crate::{Error, Result};

/// The rows of a fire's transfer function, between which Planck's law is taken to be linear.
const FIRE_ROWS: u16 = 128;

#[derive(Clone, PartialEq)]
pub(crate) struct PlacedVolume {
    /// These take the shape, whose side or diameter is 1, to its place.
    axes: Mat3A,
    pub centre: DVec3,
    pub is_box: bool,
    /// The extinction coefficient where [`share_at`](Self::share_at) is 1.
    pub density: f32,
    pub color: Vec3,
    pub medium: Medium,
    pub softness: f32,
    pub noise: Option<Noise>,
    pub map: Option<DensityMap>,
    pub transfer: Option<TransferFunction>,
    pub is_shaded: bool,
    /// A fire is a volume of its own, which follows its smoke. It has no density, and the colours of its `transfer` are the
    /// radiance that it adds per unit of length.
    pub is_fire: bool,
}

impl Scene {
    /// Fails if a frame of a sequence cannot be read.
    pub(crate) fn volumes_at(&self, time: f64) -> Result<Vec<PlacedVolume>> {
        let mut placed = Vec::new();
        for (index, volume) in self.fog_volumes.iter().enumerate() {
            let frame = |key: &str, map: &DensityMap, needs_densities: bool| {
                let frame =
                    map.frame_at(time * f64::from(volume.fps)).and_then(|it| it.checked(needs_densities));
                frame.map_err(|error| {
                    Error::at_key(format!("fog_volume[{index}].{key}"), format!("cannot be used: {error}"))
                })
            };
            let densities =
                volume.density_map.as_ref().map(|map| frame("density_map", map, volume.color_map.is_none()));
            placed.push(self.smoke_of(volume, densities.transpose()?));
            if let Some(map) = &volume.temperature_map {
                placed.push(self.fire_of(volume, frame("temperature_map", map, false)?, map.0.range[1]));
            }
        }
        Ok(placed)
    }

    fn place(&self, volume: &FogVolume, map: Option<DensityMap>) -> PlacedVolume {
        let axes = volume.offset_from_volume(volume.place()).matrix3;
        let own = map.as_ref().filter(|_| volume.placement == Placement::File).map(|map| map.0.file_from_box);
        PlacedVolume {
            axes: own.map_or(axes, |own| axes * Mat3A::from(own.matrix3.as_mat3())),
            centre: volume.place() + own.map_or(DVec3::ZERO, |own| axes.as_dmat3() * own.translation),
            is_box: volume.shape == VolumeShape::Box || own.is_some(),
            density: volume.density,
            color: volume.color.resolve(self.color_space).truncate(),
            medium: volume.medium(self.fog.as_ref()),
            softness: volume.softness,
            noise: volume.active_noise(),
            map,
            transfer: None,
            is_shaded: false,
            is_fire: false,
        }
    }

    fn smoke_of(&self, volume: &FogVolume, frame: Option<DensityMap>) -> PlacedVolume {
        let mut smoke = self.place(volume, frame.clone());
        let Some((frame, whole)) = frame.zip(volume.density_map.as_ref()) else { return smoke };
        match &volume.color_map {
            Some(colors) => {
                let mut rows = colors.rows(whole.0.range, self.color_space);
                rows.iter_mut().for_each(|row| row[0] = frame.0.stored(row[0]));
                (smoke.transfer, smoke.is_shaded) = (Some(TransferFunction(rows)), volume.shaded);
            }
            None => smoke.density *= frame.0.ends[1],
        }
        smoke
    }

    /// `peak` is the greatest value of the whole sequence.
    fn fire_of(&self, volume: &FogVolume, frame: DensityMap, peak: f32) -> PlacedVolume {
        let (hottest, [low, high]) = (f64::from(volume.hottest()), frame.0.ends);
        let side = (volume.own_bounds().size() * Vec3::from(volume.scale).abs()).max_element();
        let white = black_body::radiance(hottest);
        let brightness = f64::from(luminance((white / white.max_element()).as_vec3())) * white.max_element();
        let gain =
            100.0 * f64::from(volume.glow) / (f64::from(side.max(1.0 / limits::MAGNITUDE)) * brightness);
        let row = |index: u16| {
            let stored = f32::from(index) / f32::from(FIRE_ROWS);
            // The peak of a sequence is known from only a few of its frames.
            let fraction = ((low + stored * (high - low)) / peak.max(f32::MIN_POSITIVE)).clamp(0.0, 1.25);
            let light = gain * black_body::radiance(hottest * f64::from(fraction));
            let [red, green, blue] = light.min(DVec3::splat(1e20)).as_vec3().to_array();
            [stored, red, green, blue, 1.0]
        };
        let transfer = Some(TransferFunction((0..=FIRE_ROWS).map(row).collect()));
        PlacedVolume { density: 0.0, transfer, is_fire: true, ..self.place(volume, Some(frame)) }
    }
}

impl PlacedVolume {
    /// The transform from the volume's own space to world space, relative to `origin`.
    pub fn offset_from_volume(&self, origin: DVec3) -> Affine3A {
        Affine3A { matrix3: self.axes, translation: (self.centre - origin).as_vec3a() }
    }

    /// Its inverse. The determinant of a very small or large volume is beyond a 32-bit float.
    pub fn volume_from_offset(&self, origin: DVec3) -> Affine3A {
        self.offset_from_volume(origin).as_daffine3().inverse().as_affine3a()
    }

    pub fn bounds(&self, origin: DVec3) -> Bounds {
        Bounds::UNIT.transformed(&self.offset_from_volume(origin))
    }

    pub fn sides(&self) -> Vec3 {
        Vec3::from_array([0, 1, 2].map(|axis| self.axes.col(axis).as_dvec3().length() as f32))
    }

    pub fn is_empty(&self) -> bool {
        let is_flat =
            self.sides().min_element() < 1.0 / limits::MAGNITUDE || self.axes.as_dmat3().determinant() == 0.0;
        (self.density == 0.0 && !self.is_fire) || is_flat
    }

    /// Whether its density varies.
    pub fn is_shaped(&self) -> bool {
        self.softness > 0.0 || self.noise.is_some() || self.map.is_some()
    }

    /// The share of `density` at a point of the volume's own space, as in `shaders/lib/density.glsl`. Noise counts as its mean.
    pub fn share_at(&self, point: Vec3) -> f32 {
        let fade = self.fade_at(point);
        let Some(map) = self.map.as_ref().filter(|_| fade > 0.0) else { return fade };
        let (stored, floor) = (map.0.stored_at(point), map.0.floor());
        fade * self.transfer.as_ref().map_or(floor + (1.0 - floor) * stored, |transfer| transfer.at(stored).w)
    }

    /// The radiance that a fire adds per unit of length, at a point of its own space.
    pub fn glow_at(&self, point: Vec3) -> Vec3 {
        let grid = self.map.as_ref().zip(self.transfer.as_ref());
        grid.map_or(Vec3::ZERO, |(map, transfer)| {
            self.fade_at(point) * transfer.at(map.0.stored_at(point)).truncate()
        })
    }

    fn fade_at(&self, point: Vec3) -> f32 {
        let way_in = 1.0 - 2.0 * if self.is_box { point.abs() } else { Vec3::X * point.length() };
        if self.softness == 0.0 {
            return f32::from(way_in.min_element() > 0.0);
        }
        way_in.map(|way_in| smoothstep(0.0, self.softness, way_in)).element_product()
    }
}
