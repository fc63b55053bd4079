//! Seeded random scenes against the reference, and against themselves drawn in other ways.
//!
//! `FOGBANK_TEST_SEEDS=500` tries more of them.

use std::sync::LazyLock;

use fastrand::Rng;
use fogbank::{
    Blend, BlendFactor, BlendOp, Camera, Cull, Equation, Fog, FogDistance, FogMode, FogRule, FogStage, Light,
    LightKind, Material, Mesh, Object, Options, Scene, Shading, Transparency,
};

use crate::harness::*;
use crate::reference;

pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("FOGBANK_TEST_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

struct Dice(Rng);

impl Dice {
    fn number(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.f32()
    }

    fn three(&mut self, low: f32, high: f32) -> [f32; 3] {
        [(); 3].map(|()| self.number(low, high))
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        self.0.choice(choices).unwrap().clone()
    }

    fn camera(&mut self) -> Camera {
        let around = self.number(0.0, std::f32::consts::TAU);
        let camera = Camera::default()
            .with_position([5.0 * around.cos(), self.number(-2.0, 3.0), 5.0 * around.sin()])
            .with_target(self.three(-0.4, 0.4))
            .with_fov(self.number(35.0, 55.0))
            .with_far(20.0);
        if self.0.u8(..5) == 0 { camera.with_orthographic(4.0) } else { camera }
    }

    fn fog(&mut self, mode: FogMode) -> Fog {
        Fog::default()
            .with_mode(mode)
            .with_color(self.three(0.1, 0.9))
            .with_start(self.number(0.0, 4.0))
            .with_end(self.number(6.0, 12.0))
            .with_density(self.number(0.05, 0.2))
            .with_falloff(self.number(0.2, 1.0))
            .with_distance(self.pick(&[FogDistance::Range, FogDistance::Depth]))
            .with_stage(self.pick(&[FogStage::Pixel, FogStage::Pixel, FogStage::Vertex]))
    }

    fn light(&mut self) -> Light {
        let direction = self.three(-1.0, 1.0);
        let light = Light::default().with_direction(direction).with_color(self.three(0.2, 0.8));
        let position = glam::Vec3::from(direction).normalize() * -5.0;
        match self.pick(&[LightKind::Directional, LightKind::Point, LightKind::Spot]) {
            LightKind::Directional => light,
            kind => light.with_kind(kind).with_position(position).with_intensity(20.0).with_outer_angle(30.0),
        }
    }

    fn object(&mut self, mesh: Mesh) -> Object {
        let scale = self.three(1.0, 2.6).map(|size| size * self.pick(&[1.0, 1.0, -1.0]));
        let object = Object::new(mesh).with_position(self.three(-1.2, 1.2)).with_scale(scale);
        object.with_rotation(self.three(-180.0, 180.0)).with_spin(self.three(-30.0, 30.0))
    }

    fn material(&mut self, blend: Blend) -> Material {
        let [red, green, blue] = self.three(0.05, 1.0);
        // The reference has no ambient light for pbr.
        let pbr = Material::default().with_shading(Shading::Pbr).with_ambient([0.0; 3]);
        self.pick(&[Material::default(), unlit([1.0; 3]), pbr])
            .with_metallic(self.number(0.0, 1.0))
            .with_roughness(self.number(0.4, 1.0))
            .with_color([red, green, blue, self.number(0.2, 0.9)])
            .with_specular(self.three(0.0, 0.4))
            .with_shininess(self.number(2.0, 12.0))
            .with_emissive(self.three(0.0, 0.1))
            .with_blend(blend)
            .with_fog(self.pick(&[FogRule::Auto, FogRule::Auto, FogRule::Classic, FogRule::Off]))
            .with_cull(self.pick(&[Cull::Back, Cull::None, Cull::None, Cull::Front]))
    }
}

/// Seven shapes that cross each other. The settings go round with the seed, so that 30 seeds pair
/// every order with every fog mode and sample count.
pub fn random_scene(seed: u64) -> Scene {
    static BALL: LazyLock<Mesh> = LazyLock::new(|| reference::mesh(reference::ball(24)));
    let (mut dice, turn) = (Dice(Rng::with_seed(seed)), seed as usize);
    let fog = [FogMode::Linear, FogMode::Exp, FogMode::Exp2, FogMode::Height, FogMode::None][turn % 5];
    let mut scene = Scene::default()
        .with_transparency([Transparency::Exact, Transparency::Sorted, Transparency::Unsorted][turn % 3])
        .with_samples([1, 4][turn % 2])
        .with_color_space(SPACES[turn / 2 % 2])
        .with_camera(dice.camera())
        .with_fog(dice.fog(fog))
        .with_background(dice.three(0.1, 0.7));
    scene.lights = vec![dice.light(), dice.light()];

    let equation = Equation::new(BlendOp::Add, BlendFactor::OneMinusDstColor, BlendFactor::SrcAlpha);
    for index in 0..7 {
        let blend = if index == 0 { Blend::Opaque } else { PRESETS[(turn * 4 + index) % 9] };
        let mut material = dice.material(blend);
        if index == 6 && dice.0.bool() {
            material = material.with_blend(equation).with_fog(FogRule::Classic);
        }
        let mesh = dice.pick(&[Mesh::quad(), Mesh::cube(), BALL.clone()]);
        if mesh == Mesh::quad() {
            material.cull = Some(Cull::None);
        } else if scene.transparency == Transparency::Unsorted && material.cull == Some(Cull::None) {
            // Nothing says in which order the two sides of a solid are drawn then.
            material.cull = Some(Cull::Back);
        }
        if mesh == Mesh::cube() && dice.0.bool() {
            material.texture = Some(reference::texture([1, 1], |_, _| [(); 4].map(|()| dice.0.u8(150..))));
        }
        add(&mut scene, dice.object(mesh), material);
    }
    scene
}

fn case(seed: u64) -> Case {
    Case { name: format!("seed {seed}"), scene: random_scene(seed), size: [80, 60], time: 0.7 }
}

fn without(feature: &str) -> Options {
    Options::default().with_disabled_features([feature.to_owned()])
}

#[test]
fn match_the_reference() {
    check(Tolerance::LAYERED, seeds(30).map(case));
}

#[test]
fn match_the_reference_within_the_least_limits() {
    check_with(&Options::default().with_minimum_limits(true), Tolerance::LAYERED, seeds(12).map(case));
}

#[test]
fn match_the_reference_without_each_optional_feature() {
    let chosen =
        [("dualSrcBlend", [1, 2, 3]), ("sampleRateShading", [0, 1, 5]), ("samplerAnisotropy", [0, 1, 2])];
    for (feature, seeds) in chosen {
        let cases = seeds.map(|seed| Case { name: format!("seed {seed} without {feature}"), ..case(seed) });
        // Only the paths meant for GPUs filter anisotropically.
        let options = without(feature).with_minimum_limits(feature == "samplerAnisotropy");
        check_with(&options, Tolerance::LAYERED, cases);
    }
}

#[test]
fn without_sample_rate_shading_exact_has_one_sample_and_a_warning() {
    let scene = random_scene(0);
    on_each_driver_with(&without("sampleRateShading"), |renderer| {
        let one = draw(renderer, &scene);
        let warnings = warnings_during(|| {
            assert_alike(&draw(renderer, &scene.clone().with_samples(4)), &one, 0, "the fallback");
        });
        assert!(warnings.contains("sampleRateShading"), "{warnings:?}");
    });
}

/// Only every third seed gives an `exact` scene.
fn exact_scenes(count: u64) -> Vec<Scene> {
    seeds(count).map(|seed| random_scene(seed * 3)).collect()
}

#[test]
fn without_fragment_stores_exact_becomes_sorted_with_a_warning() {
    let options = without("fragmentStoresAndAtomics");
    check_with(&options, Tolerance::LAYERED, [1, 2].map(case));
    on_each_driver_with(&options, |renderer| {
        let warnings = warnings_during(|| {
            for exact in exact_scenes(2) {
                let sorted = draw(renderer, &exact.clone().with_transparency(Transparency::Sorted));
                assert_alike(&draw(renderer, &exact), &sorted, 0, "the fallback");
            }
        });
        assert!(warnings.contains("fragmentStoresAndAtomics") && warnings.contains("sorted"), "{warnings:?}");
    });
}

#[test]
fn shuffling_the_objects_changes_no_pixel_of_an_exact_picture() {
    on_each_driver(|renderer| {
        for (index, mut scene) in exact_scenes(4).into_iter().enumerate() {
            let (listed, mut random) = (draw(renderer, &scene), Rng::with_seed(7));
            for _ in 0..3 {
                random.shuffle(&mut scene.objects);
                assert_alike(&draw(renderer, &scene), &listed, 0, &format!("scene {index}"));
            }
        }
    });
}

#[test]
fn a_tiny_fragment_buffer_gives_the_same_bytes_as_a_large_one() {
    let scenes: Vec<_> = exact_scenes(4).into_iter().map(|scene| scene.with_dither(true)).collect();
    let mut roomy = Vec::new();
    on_each_driver(|renderer| roomy.extend(scenes.iter().map(|scene| draw(renderer, scene))));
    let mut roomy = roomy.iter().enumerate();
    on_each_driver_with(&Options::default().with_fragment_memory(16 << 10), |renderer| {
        for (scene, (index, roomy)) in scenes.iter().zip(&mut roomy) {
            assert_alike(&draw(renderer, scene), roomy, 0, &format!("picture {index}"));
        }
    });
}
