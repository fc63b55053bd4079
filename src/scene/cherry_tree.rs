//! The built-in capture: a cherry tree in blossom on a lawn. Its light is baked into its colours, as a real capture's is.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{Quat, Vec3};

use super::{CaptureBuilder, Mesh, Origin, Splat};

const TO_SUN: Vec3 = Vec3::new(-0.45, 0.75, -0.48);
const CROWN: Vec3 = Vec3::new(0.0, 2.5, 0.0);
const LAWN_RADIUS: f32 = 2.6;

impl Mesh {
    /// A cherry tree of Gaussian splats. It stands on the origin, and is about 3.7 high.
    pub fn cherry_tree() -> Self {
        static TREE: LazyLock<Mesh> = LazyLock::new(|| {
            let mut tree = Tree { seed: 7, blobs: Vec::new() };
            tree.branch(Vec3::ZERO, Vec3::new(0.1, 1.0, 0.0), 0);
            tree.lawn();
            let mut capture = CaptureBuilder::new(tree.blobs.len() as u64, 1).expect("it is small");
            capture.extend(tree.blobs.len(), |index| {
                let (centre, axis, scale, color) = tree.blobs[index];
                let rotation = Quat::from_rotation_arc(Vec3::Z, axis.normalize());
                Splat {
                    centre,
                    log_scale: scale.map(f32::ln),
                    rotation,
                    opacity: 0.95,
                    ..Splat::of_color(color)
                }
            });
            Mesh::of(capture.into_contents(|_| {}).expect("it is sound"), Origin::BuiltIn("cherry-tree"))
        });
        TREE.clone()
    }
}

struct Tree {
    seed: u32,
    /// Each splat's centre, its Z axis, its scale and its colour.
    blobs: Vec<(Vec3, Vec3, Vec3, Vec3)>,
}

impl Tree {
    /// From 0 to 1.
    fn random(&mut self) -> f32 {
        self.seed = self.seed.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        (self.seed >> 8) as f32 / (1 << 24) as f32
    }

    fn direction(&mut self) -> Vec3 {
        let (height, (sine, cosine)) = (2.0 * self.random() - 1.0, (TAU * self.random()).sin_cos());
        Vec3::new(cosine, 0.0, sine) * (1.0 - height * height).sqrt() + height * Vec3::Y
    }

    fn branch(&mut self, mut place: Vec3, mut heading: Vec3, level: i32) {
        let (length, radius) = (1.15 * 0.76_f32.powi(level), 0.13 * 0.58_f32.powi(level));
        let steps = (length / 0.03) as u32;
        for step in 0..steps {
            heading = (heading + 0.09 * self.direction()).normalize();
            place += 0.03 * heading;
            let radius = radius * (1.0 - 0.3 * step as f32 / steps as f32);
            for _ in 0..(300.0 * radius) as u32 + 1 {
                let outward = heading.cross(self.direction()).normalize();
                let shade = 0.6 + 0.4 * self.random() + 0.5 * outward.dot(TO_SUN);
                let scale = Vec3::new(0.0, 0.0, 0.025) + 0.16 * radius + 0.003;
                self.blobs.push((
                    place + radius * outward,
                    heading,
                    scale,
                    shade * Vec3::new(0.27, 0.2, 0.17),
                ));
            }
            if level >= 3 && self.random() < 0.3 {
                self.cluster_of_blossom(place);
            }
        }
        let (sideways, forks) = (heading.cross(self.direction()).normalize(), if level < 3 { 3 } else { 2 });
        for fork in (0..forks).filter(|_| level < 5) {
            let turn =
                Quat::from_axis_angle(heading, TAU * (fork as f32 + 0.4 * self.random()) / forks as f32);
            let spread = 0.6 + 0.5 * self.random();
            self.branch(place, heading + spread * (turn * sideways) + 0.08 * Vec3::Y, level + 1);
        }
    }

    fn cluster_of_blossom(&mut self, twig: Vec3) {
        let centre = twig + 0.07 * self.direction();
        for _ in 0..36 {
            let outward = self.direction();
            let light =
                0.5 + 0.25 * outward.dot(TO_SUN) + 0.16 * (centre - CROWN).dot(TO_SUN) + 0.4 * self.random();
            let color = Vec3::new(0.62, 0.27, 0.42).lerp(Vec3::new(1.0, 0.86, 0.9), light.clamp(0.0, 1.0));
            let (place, facing) =
                (centre + 0.09 * self.random().sqrt() * outward, outward + 0.7 * self.direction());
            self.blobs.push((place, facing, Vec3::new(0.013, 0.011, 0.003), color));
        }
    }

    /// Blades of grass that thin out toward the rim, and fallen petals.
    fn lawn(&mut self) {
        for blade in 0..16_000 {
            let distance = LAWN_RADIUS * (self.random() * (0.4 + 0.6 * self.random())).sqrt();
            let place = Quat::from_rotation_y(TAU * self.random()) * Vec3::new(distance, 0.03, 0.0);
            let (axis, shade) = (Vec3::Y + 0.45 * self.direction(), 0.55 + 0.45 * self.random());
            self.blobs.push(match blade % 7 {
                0 => {
                    (place + 0.05 * Vec3::Y, axis, Vec3::new(0.014, 0.011, 0.003), Vec3::new(0.95, 0.72, 0.8))
                }
                _ => (place, axis, Vec3::new(0.006, 0.006, 0.04), shade * Vec3::new(0.4, 0.52, 0.22)),
            });
        }
    }
}
