//! Image-based light, the layers of physical materials, ACES and the exposure.

use std::f64::consts::PI;

use fogbank::{Camera, Light, Material, Mesh, Object, Scene, ToneMap};
use glam::{DMat3, DVec3};

use crate::harness::*;

const MIDDLE: [u32; 2] = [SIZE[0] / 2, SIZE[1] / 2];

/// Parallel, and 2 high.
fn dark_stage() -> Scene {
    stage().with_camera(Camera::default().with_orthographic(2.0)).with_ambient([0.0; 3])
}

fn with_object(scene: &Scene, object: Object, material: Material) -> Scene {
    let mut scene = scene.clone();
    add(&mut scene, object, material);
    scene
}

fn turned_wall(degrees: f32) -> Object {
    quad([0.0; 3], [3.0; 2]).with_rotation([0.0, degrees, 0.0])
}

#[test]
fn a_white_ball_vanishes_in_the_furnace() {
    let plain = [0.0, 0.3, 0.6, 1.0]
        .map(|roughness| [0.0, 1.0].map(|metallic| pbr().with_roughness(roughness).with_metallic(metallic)));
    let layered = [
        Material::default(),
        pbr()
            .with_clearcoat(1.0)
            .with_clearcoat_roughness(0.3)
            .with_sheen_color([1.0; 3])
            .with_sheen_roughness(0.5),
        pbr().with_metallic(1.0).with_anisotropy(0.8),
        pbr().with_transmission(1.0).with_thickness(1.0).with_roughness(0.2).with_ior(1.7),
    ];
    let mut scene = dark_stage().with_environment(even_environment(0.5).with_visible(true));
    for (index, material) in plain.into_iter().flatten().chain(layered).enumerate() {
        let place = [(index % 4) as f32 * 0.65 - 0.975, (index / 4) as f32 * 0.65 - 0.65, 0.0];
        add(&mut scene, Object::new(Mesh::sphere()).with_position(place).with_scale([0.6; 3]), material);
    }
    on_each_driver(|renderer| assert_even(&draw(renderer, &scene), grey(0.5), 2, "the furnace"));
}

#[test]
fn the_background_and_a_mirror_read_the_map_in_its_directions() {
    let paint = |direction: DVec3| 0.5 + 0.45 * direction;
    let environment = painted_environment(256, paint).with_visible(true);
    on_each_driver(|renderer| {
        for (degrees, toward) in [(0.0, [1.0, 0.5, 0.2]), (0.0, [-1.0, -0.4, 0.0]), (70.0, [0.3, 0.2, -1.0])]
        {
            let scene =
                stage().with_environment(environment.clone().with_rotation(degrees).with_intensity(0.0));
            let scene = scene
                .with_camera(Camera::default().with_position([0.0; 3]).with_target(toward).with_fov(5.0));
            let unturned = DMat3::from_rotation_y(-f64::from(degrees).to_radians())
                * glam::Vec3::from(toward).as_dvec3();
            assert_light(&draw(renderer, &scene), MIDDLE, paint(unturned.normalize()), 0.01, "the skybox");
        }
        let scene = dark_stage().with_environment(environment.clone().with_intensity(0.5));
        let mirror = with_object(&scene, turned_wall(30.0), pbr().with_metallic(1.0).with_roughness(0.0));
        assert_light(
            &draw(renderer, &mirror),
            MIDDLE,
            0.5 * paint(DVec3::new(0.75_f64.sqrt(), 0.0, 0.5)),
            0.01,
            "the mirror",
        );
    });
}

#[test]
fn a_sun_too_bright_for_half_floats_lights_by_lamberts_law_and_leaves_no_sparkles() {
    // One texel, just above the equator and beside +Z.
    let (texel, radiance) = (2.0 * PI / 2048.0, 2.5e5);
    let sun = DVec3::new(0.5 * texel, 0.5 * texel, 1.0).normalize();
    let environment = painted_environment(2048, |direction| {
        DVec3::splat(if direction.distance(sun) < 0.3 * texel { radiance } else { 0.0 })
    });
    let scene = dark_stage().with_environment(environment);
    on_each_driver(|renderer| {
        for degrees in [0.0_f32, 40.0, 70.0] {
            let expected = radiance * texel * texel * f64::from(degrees).to_radians().cos() / PI;
            let wall = with_object(&scene, turned_wall(degrees), Material::default());
            assert_light(&draw(renderer, &wall), MIDDLE, DVec3::splat(expected), 0.015, "a matt wall");
        }
        let ball = Object::new(Mesh::sphere()).with_scale([2.0; 3]);
        let dim = pbr().with_metallic(1.0).with_roughness(0.4).with_color([0.1; 3]);
        let picture = draw(renderer, &with_object(&scene, ball, dim));
        let row: Vec<_> =
            (0..22).map(|step| picture.pixel(MIDDLE[0] + step, MIDDLE[1]).unwrap()[0]).collect();
        assert!(
            row[0] > 200 && row.windows(2).all(|pair| pair[1] <= pair[0]),
            "the highlight must only fade: {row:?}"
        );
    });
}

#[test]
fn a_dielectric_and_a_clear_coat_reflect_what_fresnel_says() {
    let schlick =
        |f0: f64, degrees: f32| f0 + (1.0 - f0) * (1.0 - f64::from(degrees).to_radians().cos()).powi(5);
    let (scene, black) = (
        dark_stage().with_environment(even_environment(2.0)),
        pbr().with_color([0.0; 3]).with_roughness(0.0),
    );
    on_each_driver(|renderer| {
        for degrees in [0.0, 60.0, 75.0] {
            let (glass, diamond) = (schlick(0.04, degrees), schlick((1.4_f64 / 3.4).powi(2), degrees));
            for (material, expected) in [
                (black.clone(), glass),
                (black.clone().with_ior(2.4), diamond),
                (black.clone().with_ior(1.0), 0.0),
                (black.clone().with_clearcoat(1.0), glass + (1.0 - glass) * glass),
            ] {
                let picture = draw(renderer, &with_object(&scene, turned_wall(degrees), material));
                assert_light(
                    &picture,
                    MIDDLE,
                    DVec3::splat(2.0 * expected),
                    0.02,
                    &format!("at {degrees} degrees"),
                );
            }
        }
    });
}

#[test]
fn a_film_reflects_the_colours_that_interfere_constructively() {
    // Head on, 400 nm at an index of 1.3 delay by 1040 nm: two waves of green, and one and a half of deep red.
    let scene = dark_stage().with_environment(even_environment(10.0));
    let scene = with_object(
        &scene,
        turned_wall(0.0),
        pbr().with_color([0.0; 3]).with_roughness(0.0).with_iridescence(1.0),
    );
    on_each_driver(|renderer| {
        let light = light_at(&draw(renderer, &scene), MIDDLE);
        // In step, the film reflects as the bare base does, which is 4%.
        assert!((0.35..0.47).contains(&light.y) && light.x.max(light.z) < 0.7 * light.y, "{light}");
    });
}

#[test]
fn anisotropy_stretches_a_highlight_along_u() {
    let mut scene = dark_stage();
    let toward_light = DVec3::new(0.4, 0.0, 1.0).normalize();
    scene.lights.push(Light::default().with_direction((-toward_light).as_vec3()).with_intensity(0.3));
    let metal = pbr().with_metallic(1.0).with_roughness(0.4).with_anisotropy(0.6);
    on_each_driver(|renderer| {
        let (narrow, wide) = (0.16, 0.16 + 0.84 * 0.36);
        for (degrees, along) in [(0.0, wide), (90.0, narrow)] {
            let half = (toward_light + DVec3::Z).normalize();
            let normals = 1.0 / (narrow * wide * ((half.x / along).powi(2) + half.z.powi(2)).powi(2));
            let masking = 0.5 / (toward_light.z + (toward_light.x * along).hypot(toward_light.z));
            let picture = draw(
                renderer,
                &with_object(&scene, turned_wall(0.0).with_rotation([0.0, 0.0, degrees]), metal.clone()),
            );
            assert_light(
                &picture,
                MIDDLE,
                DVec3::splat(0.3 * normals * masking * toward_light.z),
                0.02,
                "brushed metal",
            );
        }
    });
}

#[test]
fn the_exposure_comes_before_the_tone_map() {
    // For a grey, the two matrices of Hill's fit change nothing.
    let aces = |x: f64| (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081);
    on_each_driver(|renderer| {
        for (level, exposure) in [(0.18, 1.0), (0.1, 3.0), (8.0, 0.25)] {
            let scene = with_object(&stage().with_exposure(exposure), wall(0.0), unlit([level; 3]));
            let exposed = f64::from(level * exposure);
            assert_even(&draw(renderer, &scene), grey(exposed.min(1.0)), 1, "no tone map");
            assert_even(
                &draw(renderer, &scene.with_tone_map(ToneMap::Aces)),
                grey(aces(exposed / 0.6)),
                1,
                "aces",
            );
        }
    });
}
