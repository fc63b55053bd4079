//! What fog does on the way from a point to the eye. Height fog, volumes and lit fog are marched
//! through in small steps, with no closed form.

use fogbank::{Fog, FogDistance, FogMode, FogStage, Scene, VolumeShape};
use glam::{DMat3, DVec3};

use super::light::Beam;
use super::{View, color, rotation, vector};

#[derive(Clone, Copy)]
pub struct Haze {
    /// `T`: the share of a surface's light that arrives.
    pub clearness: f64,
    /// `L`: the light that the fog adds.
    pub light: DVec3,
}

impl Haze {
    pub const NONE: Self = Self { clearness: 1.0, light: DVec3::ZERO };

    pub fn over(self, color: DVec3) -> DVec3 {
        self.clearness * color + self.light
    }
}

pub struct Air {
    fog: Fog,
    color: DVec3,
    volumes: Vec<Volume>,
}

struct Volume {
    shape: VolumeShape,
    centre: DVec3,
    unit_from_world: DMat3,
    density: f64,
    color: DVec3,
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
            color: color(volume.color, scene.color_space).truncate(),
        });
        Self { color: color(fog.color, scene.color_space).truncate(), fog, volumes: volumes.collect() }
    }

    pub fn stage(&self) -> FogStage {
        self.fog.stage
    }

    pub fn world_color(&self) -> Option<DVec3> {
        (self.fog.mode != FogMode::None).then_some(self.color)
    }

    /// Whether the fog is followed along each ray, out to the background.
    pub fn is_medium(&self) -> bool {
        self.fog.mode == FogMode::Height || self.fog.scatter > 0.0 || !self.volumes.is_empty()
    }

    pub fn unlit_haze(&self, clearness: f64) -> Haze {
        Haze { clearness, light: (1.0 - clearness) * self.color }
    }

    pub fn haze(&self, view: &View, point: DVec3, lighting: Lighting) -> Haze {
        let from = view.start_of_ray_to(point);
        if self.is_medium() {
            return self.march(from, point, lighting);
        }
        let d =
            if self.fog.distance == FogDistance::Depth { view.depth(point) } else { from.distance(point) };
        let [start, end, density] = [self.fog.start, self.fog.end, self.fog.density].map(f64::from);
        self.unlit_haze(match self.fog.mode {
            FogMode::Linear if start == end => f64::from(d < start),
            FogMode::Linear => ((end - d) / (end - start)).clamp(0.0, 1.0),
            FogMode::Exp => (-density * d).exp(),
            FogMode::Exp2 => (-(density * d).powi(2)).exp(),
            _ => 1.0,
        })
    }

    fn march(&self, from: DVec3, to: DVec3, lighting: Lighting) -> Haze {
        let (direction, length) = (to - from).normalize_and_length();
        // The edges of volumes and of shadows need finer steps than a smooth layer does.
        let smooth = self.volumes.is_empty() && self.fog.scatter == 0.0;
        let first_step: f64 = if smooth { 0.1 } else { 0.01 };
        let (mut haze, mut done) = (Haze::NONE, 0.0);
        while done < length && haze.clearness > 1e-6 {
            let step = (first_step + done * 0.003).min(length - done);
            let point = from + direction * (done + step / 2.0);
            let (density, mut glow) = self.medium_at(point);
            if density > 0.0 {
                if self.fog.scatter > 0.0 {
                    glow += self.scattered(&lighting(point), direction);
                }
                let stopped = haze.clearness * -(-density * step).exp_m1();
                haze = Haze { clearness: haze.clearness - stopped, light: haze.light + stopped * glow };
            }
            done += step;
        }
        haze
    }

    /// The density of all media at `point`, and their mean colour.
    fn medium_at(&self, point: DVec3) -> (f64, DVec3) {
        let thinning = match self.fog.mode {
            FogMode::Height => (f64::from(self.fog.falloff) * (f64::from(self.fog.height) - point.y)).exp(),
            FogMode::Exp => 1.0,
            _ => 0.0,
        };
        let mut density = f64::from(self.fog.density) * thinning.min(1e100);
        let mut color = density * self.color;
        for volume in &self.volumes {
            if volume.holds(point) {
                density += volume.density;
                color += volume.density * volume.color;
            }
        }
        (density, color / density)
    }

    /// With `4π` times the phase function of Henyey and Greenstein.
    fn scattered(&self, beams: &[Beam], direction: DVec3) -> DVec3 {
        let g = f64::from(self.fog.anisotropy);
        let phase = |cos: f64| (1.0 - g * g) / (1.0 + g * g - 2.0 * g * cos).powf(1.5);
        let light = beams.iter().map(|beam| beam.color * phase(direction.dot(beam.toward)));
        f64::from(self.fog.scatter) * light.sum::<DVec3>()
    }
}
