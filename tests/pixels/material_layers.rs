//! Environment light, sheen, clearcoat and iridescence, against the reference's integrals.

use fogbank::{Camera, Environment, Light, Material, Object, Scene, Shading};
use glam::{DVec3, dvec3};

use crate::harness::*;
use crate::reference;

const FRAME: [u32; 2] = [20; 2];

/// Each channel grows along another axis, so that a wrong direction shows as a wrong hue.
fn gradient() -> Environment {
    reference::environment(|direction| 0.5 + 0.3 * direction)
}

fn overcast() -> Environment {
    reference::environment(|_| dvec3(0.5, 0.6, 0.7))
}

/// A ball that fills the picture, out to 60 degrees from the view. Nearer to its rim, the approximations that the
/// specifications allow differ too much from each other.
fn ball(material: Material) -> Scene {
    let mut scene = stage().with_camera(Camera::default().with_orthographic(1.28)).with_ambient([0.0; 3]);
    add(&mut scene, Object::new(reference::mesh(reference::ball(32))).with_scale([2.0; 3]), material);
    scene
}

fn in_lamplight(material: Material) -> Scene {
    let mut scene = ball(material);
    let key = Light::default().with_direction([-1.0, -1.0, -2.0]).with_intensity(0.8);
    scene.lights = vec![key, Light::default().with_direction([3.0, 1.0, -0.5]).with_color([0.3, 0.5, 0.8])];
    scene
}

fn case(name: &str, scene: Scene) -> Case {
    Case { size: FRAME, ..Case::new(name, scene) }
}

/// Checks `cases`, and that the tolerance is too tight to pass any of them once `remove` has taken the feature out.
#[track_caller]
fn check_feature(tolerance: Tolerance, cases: Vec<Case>, remove: impl Fn(&mut Scene)) {
    for case in &cases {
        let mut without = case.scene.clone();
        remove(&mut without);
        assert_tells_apart(tolerance, case, &without);
    }
    check(tolerance, cases);
}

fn change_material(scene: &mut Scene, change: impl Fn(&mut Material)) {
    change(scene.material_mut(scene.objects[0].material.unwrap()).unwrap());
}

#[test]
fn an_environment_lights_each_shading_model() {
    let clay = || Material::default().with_color([0.9, 0.6, 0.4]);
    let pbr = |metallic, roughness| {
        clay().with_shading(Shading::Pbr).with_metallic(metallic).with_roughness(roughness)
    };
    let lit = |name, material| case(name, ball(material).with_environment(gradient()));
    let turned = gradient().with_rotation(70.0).with_intensity(0.6).with_visible(true);
    let cases = vec![
        lit("phong", clay()),
        lit("direct3d9", clay().with_shading(Shading::Direct3d9)),
        lit("plastic", pbr(0.0, 0.2)),
        lit("matt", pbr(0.0, 0.9).with_ambient([0.5, 1.0, 0.8])),
        lit("polished metal", pbr(1.0, 0.1)),
        lit("half metal", pbr(0.5, 0.3)),
        case("rough metal", ball(pbr(1.0, 0.8)).with_environment(overcast())),
        case("turned, with lights", in_lamplight(pbr(0.0, 0.4)).with_environment(turned)),
    ];
    check_feature(Tolerance::CLOSE, cases, |scene| scene.environment.as_mut().unwrap().intensity = 0.0);
}

#[test]
fn sheen_matches_the_charlie_lobe_and_dims_its_base() {
    let velvet = |roughness| {
        let cloth = pbr().with_color([0.05, 0.1, 0.5]).with_roughness(0.8);
        cloth.with_sheen_color([0.9, 0.4, 0.1]).with_sheen_roughness(roughness)
    };
    let cases = vec![
        case("fine", in_lamplight(velvet(0.5))),
        case("coarse", in_lamplight(velvet(0.9))),
        case("in an environment", ball(velvet(0.7)).with_environment(overcast())),
    ];
    check_feature(Tolerance::CLOSE, cases, |scene| change_material(scene, |it| it.sheen_color = None));
}

#[test]
fn a_clearcoat_adds_its_own_reflection_and_dims_its_base() {
    let paint = |strength, roughness| {
        let base = pbr().with_color([0.6, 0.01, 0.01]).with_roughness(0.7).with_emissive([0.2, 0.0, 0.0]);
        base.with_clearcoat(strength).with_clearcoat_roughness(roughness)
    };
    let cases = vec![
        case("under lights", in_lamplight(paint(1.0, 0.25))),
        case("in an environment", ball(paint(1.0, 0.05)).with_environment(gradient())),
        case("half a coat", ball(paint(0.5, 0.1)).with_environment(overcast())),
    ];
    check_feature(Tolerance::CLOSE, cases, |scene| change_material(scene, |it| it.clearcoat = None));
}

#[test]
fn iridescence_matches_a_spectral_sum_over_a_thin_film() {
    let filmed = |color: [f32; 3], metallic, strength| {
        pbr().with_color(color).with_metallic(metallic).with_roughness(0.1).with_iridescence(strength)
    };
    let bright = reference::environment(|_| DVec3::splat(4.0));
    // The renderer turns the film's reflectance into an f0 for Schlick's formula, which cannot reflect less than its
    // grazing term. Where the film cancels a colour, the two therefore agree only up to about 40 degrees.
    let closer = |scene: Scene| scene.with_camera(Camera::default().with_orthographic(0.95));
    let cases = vec![
        case("a dielectric", closer(ball(filmed([0.03; 3], 0.0, 1.0)).with_environment(bright))),
        case("a metal", ball(filmed([0.4, 0.3, 0.2], 1.0, 1.0)).with_environment(gradient())),
        case("half a film", ball(filmed([0.3; 3], 1.0, 0.5)).with_environment(overcast())),
        case("under lights", closer(in_lamplight(filmed([0.3; 3], 1.0, 1.0).with_roughness(0.3)))),
    ];
    check_feature(Tolerance::CLOSE, cases, |scene| change_material(scene, |it| it.iridescence = None));
}
