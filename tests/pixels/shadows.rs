//! Shadows on surfaces and shafts in fog, against rays cast to the light.

use fogbank::{Blend, Camera, Fog, FogMode, Light, Mesh, Object, Options, Scene};

use crate::atmosphere::SMALL;
use crate::harness::*;
use crate::reference;

/// Filtering spreads a shadow's edge over a pixel or so.
const FILTERED: Tolerance = Tolerance { reach: 1.5, ..Tolerance::LAYERED };
/// The coarse grid of rays softens a shaft's edge, by up to 15 steps on the test drivers.
const SHAFTS: Tolerance = Tolerance { steps: 8.0, share: 0.99, worst: 16.0, ..Tolerance::CLOSE };

const SUN: &str = "{ direction = [-0.5, -1, 0.3], color = [0.8, 0.7, 0.5], shadows = true }";
const SPOT: &str = "{ kind = 'spot', position = [-3, 9, 1], direction = [3, -9, -1], color = [0.4, 0.6, 1],
    intensity = 70, inner_angle = 20, outer_angle = 30, shadows = true }";

/// A block that stands on a floor, a pane that casts nothing, and above the view a beam and a
/// cut-out screen.
fn court(lights: &str) -> Scene {
    let mut scene = scene(&format!(
        "camera = {{ position = [0, 3, 7], target = [0, 0.5, 0], far = 30 }}
        background = [0, 0, 0]
        light = [{lights}]
        material.screen = {{ alpha_cutoff = 0.5, cull = 'none' }}
        material.glass = {{ color = [0.2, 0.9, 0.4, 0.5] }}
        object = [
            {{ mesh = 'quad', rotation = [-90, 0, 0], scale = 14, material.color = [0.4, 0.4, 0.4] }},
            {{ mesh = 'cube', position = [0.5, 0.75, 0], rotation = [0, 30, 0], scale = [1, 1.5, -1] }},
            {{ mesh = 'quad', material = 'glass', position = [-1.5, 0.7, 1.5], rotation = [-30, 0, 0] }},
            {{ mesh = 'cube', position = [-0.7, 5, -0.5], scale = [0.4, 0.2, 4] }},
            {{ mesh = 'quad', material = 'screen', position = [3, 5, 0], rotation = [-90, 0, 0],
               scale = [6, 2, 1] }},
        ]"
    ));
    let slats = reference::texture([64, 4], |x, _| [255, 255, 255, if x / 8 % 2 == 0 { 255 } else { 0 }]);
    material(&mut scene, "screen").texture = Some(slats);
    scene
}

/// Its floor is unlit, so that the filtered shadows on it are not judged as shafts.
fn hazy_court(lights: &str, fog: &Fog) -> Scene {
    let mut scene = court(lights).with_fog(fog.clone());
    let floor = scene.add_material(unlit([0.15; 3]));
    scene.objects[0].material = Some(floor);
    scene
}

#[test]
fn opaque_and_cut_out_surfaces_cast_shadows_from_in_and_out_of_view() {
    let sun = court(SUN);
    let camera = sun.camera.clone().unwrap();
    let dim = |direction| format!("{{ direction = {direction}, intensity = 0.2, shadows = true }}");
    let four = format!("{SUN}, {}, {SPOT}, {}", dim("[1, -2, 0]"), dim("[0, -1, -0.2]"));
    let mut distant = sun.clone();
    distant.objects[3] = distant.objects[3].clone().with_position([49.0, 100.0, -30.0]);
    let cases = [
        Case::new("spot", court(SPOT)),
        Case::new("straight down", court("{ shadows = true, intensity = 0.7 }")),
        Case::new("one of two", court(&format!("{{ direction = [1, -1, -1], intensity = 0.3 }}, {SPOT}"))),
        Case { size: [192, 144], ..Case::new("four", court(&four)) },
        Case::new("a distant caster", distant),
        Case::new("a distant far plane", sun.clone().with_camera(camera.clone().with_far(1000.0))),
        Case::new("orthographic", sun.clone().with_camera(camera.with_orthographic(7.0))),
    ];
    let modes = in_each_mode(&sun).map(|scene| Case::new(format!("sun, {:?}", scene.transparency), scene));
    check(FILTERED, cases.into_iter().chain(modes));
}

#[test]
fn a_wide_scene_has_sharp_shadows_near_the_eye_from_several_cascades() {
    let mut wide = court(SUN);
    wide.objects[0].scale = [600.0; 3];
    wide.camera = wide.camera.map(|camera| camera.with_far(1000.0));
    let towers = Object::new(Mesh::cube()).with_position([0.0, 2.0, -60.0]).with_scale([3.0, 4.0, 3.0]);
    wide.objects.push(towers.with_grid(fogbank::Grid::new([4, 1, 4], [12.0, 0.0, 32.0])));
    let taken = PathsTaken::during(|| check(FILTERED, [Case::new("wide", wide)]));
    assert_eq!(taken.shadow_maps.len(), runs_per_test());
    assert!(taken.shadow_maps.iter().all(|&[cascades, _]| cascades == 4), "{taken:?}");
}

#[test]
fn shadows_cut_shafts_into_lit_fog() {
    let haze =
        Fog::default().with_mode(FogMode::Exp).with_color([0.02; 3]).with_density(0.08).with_scatter(0.7);
    let mist =
        haze.clone().with_mode(FogMode::Height).with_density(0.3).with_falloff(0.5).with_anisotropy(0.5);
    let mut volume = hazy_court(SUN, &haze.clone().with_mode(FogMode::None));
    volume
        .fog_volumes
        .push(fogbank::FogVolume::default().with_scale([6.0; 3]).with_color([0.05; 3]).with_density(0.3));
    let sun = hazy_court(SUN, &haze);
    let camera = sun.camera.clone().unwrap();
    let others = [
        ("spot", hazy_court(SPOT, &haze)),
        ("both in mist", hazy_court(&format!("{SUN}, {SPOT}"), &mist)),
        ("volume", volume),
        ("a distant far plane", sun.clone().with_camera(camera.clone().with_far(1000.0))),
        ("orthographic", sun.clone().with_camera(camera.with_orthographic(6.0))),
    ];
    let modes = in_each_mode(&sun).map(|scene| (format!("sun, {:?}", scene.transparency), scene));
    let scenes = others.into_iter().map(|(name, scene)| (name.to_owned(), scene)).chain(modes);
    check(SHAFTS, scenes.map(|(name, scene)| Case { size: SMALL, ..Case::new(name, scene) }));
}

#[test]
fn shadows_and_shafts_keep_within_the_least_limits() {
    let (options, both) = (Options::default().with_minimum_limits(true), format!("{SUN}, {SPOT}"));
    let haze = Fog::default().with_mode(FogMode::Exp).with_color([0.02; 3]).with_scatter(0.7);
    check_with(&options, FILTERED, [Case::new("shadows", court(&both))]);
    check_with(&options, SHAFTS, [Case { size: SMALL, ..Case::new("shafts", hazy_court(&both, &haze)) }]);
}

#[test]
fn a_surface_does_not_shadow_itself() {
    let floor = quad([0.0; 3], [30.0; 2]).with_rotation([-90.0, 0.0, 0.0]);
    let ball = Object::new(Mesh::sphere()).with_scale([4.0; 3]);
    let spot = court(SPOT).lights.remove(0);
    let sun = |direction: [f32; 3]| Light::default().with_direction(direction);
    let lights =
        [sun([0.0, -1.0, 0.0]), sun([-1.0, -1.0, -0.4]), sun([1.0, -0.1, 0.3]).with_intensity(5.0), spot];
    on_each_driver(|renderer| {
        for (index, light) in lights.iter().enumerate() {
            let [plain, shadowed] = [false, true].map(|shadows| {
                [&floor, &ball].map(|object| {
                    let mut scene = stage().with_camera(Camera::default().with_position([0.0, 3.0, 6.0]));
                    scene.lights.push(light.clone().with_shadows(shadows));
                    scene.objects.push(object.clone());
                    renderer.render(&scene, [192, 144], 0.0).unwrap()
                })
            });
            assert_alike(&shadowed[0], &plain[0], 1, &format!("the floor under light {index}"));
            assert_alike(&shadowed[1], &plain[1], 3, &format!("the ball under light {index}"));
        }
    });
}

#[test]
fn a_shadow_starts_at_the_foot_of_its_caster() {
    let scene = scene(
        "camera = { position = [0, 9, 0], up = [0, 0, -1], orthographic = 3.6 }
        light = [{ direction = [1, -1, 0], shadows = true }]
        object = [
            { mesh = 'quad', rotation = [-90, 0, 0], scale = 20 },
            { mesh = 'cube', position = [-0.025, 0.5, 0], scale = [0.05, 1, 2] },
        ]",
    );
    on_each_driver(|renderer| {
        let image = draw(renderer, &scene);
        assert_pixel(&image, [48, 36], grey(0.2), 3, "the first pixel beside the wall");
        assert_pixel(&image, [45, 36], grey(0.2 + 0.5_f64.sqrt()), 3, "its sunny side");
    });
}

#[test]
fn a_cut_out_casts_by_its_colours_alpha_too() {
    let cases = [0.4, 0.6].map(|alpha| {
        let mut scene = court(SUN);
        let screen = material(&mut scene, "screen");
        (screen.color, screen.blend) = (Some([1.0, 1.0, 1.0, alpha].into()), Some(Blend::Opaque));
        screen.texture = Some(reference::texture([1, 1], |_, _| [255; 4]));
        Case::new(format!("alpha {alpha}"), scene)
    });
    check(FILTERED, cases);
}
