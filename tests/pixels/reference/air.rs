//! What fog does on the way from a point to the eye. Height fog, volumes and lit fog are marched
//! through in small steps, with no closed form.

use std::f64::consts::PI;

use fogbank::{Fog, FogDistance, FogMode, FogStage, Scene, VolumeShape};
use glam::{DMat3, DVec3};

use super::light::Beam;
use super::{View, color, rotation, vector};

#[derive(Clone, Copy)]
pub struct Haze {
    /// `T`: the share of a surface's light that arrives.
    pub clearness: DVec3,
    /// `L`: the light that the fog adds.
    pub light: DVec3,
}

impl Haze {
    pub const NONE: Self = Self { clearness: DVec3::ONE, light: DVec3::ZERO };

    pub fn over(self, color: DVec3) -> DVec3 {
        self.clearness * color + self.light
    }
}

pub struct Air {
    fog: Fog,
    world: Medium,
    volumes: Vec<Volume>,
}

struct Volume {
    shape: VolumeShape,
    centre: DVec3,
    unit_from_world: DMat3,
    density: f64,
    medium: Medium,
}

#[derive(Clone, Copy)]
struct Medium {
    color: DVec3,
    extinction: DVec3,
    albedo: DVec3,
    anisotropy: f64,
}

impl Medium {
    /// What it sends along `direction`, for each part of the light that it stops. A light of 1 has an irradiance of π.
    fn source(&self, beams: &[Beam], direction: DVec3) -> DVec3 {
        let g = self.anisotropy;
        let henyey_greenstein =
            |cos: f64| (1.0 - g * g) / (4.0 * PI * (1.0 + g * g - 2.0 * g * cos).powf(1.5));
        let light = beams.iter().map(|beam| PI * beam.color * henyey_greenstein(direction.dot(beam.toward)));
        self.color + self.albedo * light.sum::<DVec3>()
    }
}

impl Volume {
    fn holds(&self, point: DVec3) -> bool {
        let unit = self.unit_from_world * (point - self.centre);
        (if self.shape == VolumeShape::Box { unit.abs().max_element() } else { unit.length() }) < 0.5
    }
}

type Lighting<'a> = &'a dyn Fn(DVec3) -> Vec<Beam>;

impl Air {
    pub fn new(scene: &Scene) -> Self {
        let fog = scene.fog.clone().unwrap_or(Fog::default().with_mode(FogMode::None));
        let volumes = scene.fog_volumes.iter().map(|volume| Volume {
            shape: volume.shape,
            centre: vector(volume.position),
            unit_from_world: (rotation(vector(volume.rotation)) * DMat3::from_diagonal(vector(volume.scale)))
                .inverse(),
            density: volume.density.into(),
            medium: Medium {
                color: color(volume.color, scene.color_space).truncate(),
                extinction: vector(volume.extinction),
                albedo: vector(volume.albedo.unwrap_or([4.0 * fog.scatter; 3])),
                anisotropy: volume.anisotropy.unwrap_or(fog.anisotropy).into(),
            },
        });
        let world = Medium {
            color: color(fog.color, scene.color_space).truncate(),
            extinction: vector(fog.extinction),
            albedo: vector(fog.albedo.unwrap_or([4.0 * fog.scatter; 3])),
            anisotropy: fog.anisotropy.into(),
        };
        Self { volumes: volumes.collect(), world, fog }
    }

    pub fn stage(&self) -> FogStage {
        self.fog.stage
    }

    pub fn world_color(&self) -> Option<DVec3> {
        (self.fog.mode != FogMode::None).then_some(self.world.color)
    }

    /// Whether the fog is followed along each ray, out to the background.
    pub fn is_medium(&self) -> bool {
        self.fog.mode == FogMode::Height || self.world.albedo != DVec3::ZERO || !self.volumes.is_empty()
    }

    pub fn unlit_haze(&self, clearness: f64) -> Haze {
        self.colored_haze(DVec3::splat(clearness))
    }

    fn colored_haze(&self, clearness: DVec3) -> Haze {
        Haze { clearness, light: (1.0 - clearness) * self.world.color }
    }

    pub fn haze(&self, view: &View, point: DVec3, lighting: Lighting) -> Haze {
        let from = view.start_of_ray_to(point);
        if self.is_medium() {
            return self.march(from, point, lighting);
        }
        let d =
            if self.fog.distance == FogDistance::Depth { view.depth(point) } else { from.distance(point) };
        let [start, end, density] = [self.fog.start, self.fog.end, self.fog.density].map(f64::from);
        self.colored_haze(self.world.extinction.map(|extinction| match self.fog.mode {
            FogMode::Linear if start == end => f64::from(d < start),
            FogMode::Linear => ((end - d) / (end - start)).clamp(0.0, 1.0),
            FogMode::Exp => (-density * extinction * d).exp(),
            FogMode::Exp2 => (-(density * extinction * d).powi(2)).exp(),
            _ => 1.0,
        }))
    }

    fn march(&self, from: DVec3, to: DVec3, lighting: Lighting) -> Haze {
        let (direction, length) = (to - from).normalize_and_length();
        // The edges of volumes and of shadows need finer steps than a smooth layer does.
        let smooth = self.volumes.is_empty() && self.world.albedo == DVec3::ZERO;
        let first_step: f64 = if smooth { 0.1 } else { 0.01 };
        let (mut haze, mut done) = (Haze::NONE, 0.0);
        while done < length && haze.clearness.max_element() > 1e-6 {
            let step = (first_step + done * 0.003).min(length - done);
            let point = from + direction * (done + step / 2.0);
            let is_lit = self.media_at(point).any(|(_, medium)| medium.albedo != DVec3::ZERO);
            let beams = if is_lit { lighting(point) } else { Vec::new() };
            let (mut density, mut source) = (DVec3::splat(1e-300), DVec3::ZERO);
            for (amount, medium) in self.media_at(point) {
                density += amount * medium.extinction;
                source += amount * medium.extinction * medium.source(&beams, direction);
            }
            let stopped = haze.clearness * (-density * step).map(|it| -it.exp_m1());
            haze = Haze {
                clearness: haze.clearness - stopped,
                light: haze.light + stopped * (source / density),
            };
            done += step;
        }
        haze
    }

    /// Each medium that is at `point`, with its density.
    fn media_at(&self, point: DVec3) -> impl Iterator<Item = (f64, &Medium)> {
        let thinning = match self.fog.mode {
            FogMode::Height => (f64::from(self.fog.falloff) * (f64::from(self.fog.height) - point.y)).exp(),
            FogMode::Exp => 1.0,
            _ => 0.0,
        };
        let of_volumes =
            self.volumes.iter().filter(move |volume| volume.holds(point)).map(|it| (it.density, &it.medium));
        of_volumes
            .chain([(f64::from(self.fog.density) * thinning.min(1e100), &self.world)])
            .filter(|it| it.0 > 0.0)
    }
}
