//! Light that scatters any number of times. `path_traced.rs` compares it with a path tracer's.

use fogbank::{Camera, Scene};
use glam::{DVec3, Vec3};

use crate::harness::*;

const CLOUD: &str = "shape = 'box', scale = [4, 2.5, 3], density_map = 'builtin:cloud', color = [0, 0, 0], albedo = [1, 1, 1]";

#[test]
fn a_white_medium_vanishes_under_an_even_sky() {
    let volumes = [
        format!("{CLOUD}, density = 0.5"),
        format!("{CLOUD}, density = 10, anisotropy = 0.85"),
        format!("{CLOUD}, density = 1000, extinction = [1, 0.1, 0.01]"),
        "scale = 3, density = 30, color = [0, 0, 0], albedo = [1, 1, 1], anisotropy = -0.5, noise = {}"
            .to_owned(),
    ];
    let volumes = volumes.map(|volume| format!("fog.mode = 'none'\nfog_volume = [{{ {volume} }}]"));
    let worlds = ["exp", "height"]
        .map(|mode| format!("fog.mode = '{mode}'\nfog.scatter = 0.25\nfog.color = [0, 0, 0]"));
    on_each_driver(|renderer| {
        for media in volumes.iter().chain(&worlds) {
            let scene = scene(&format!("camera = {{}}\nfog.multiple_scattering = true\n{media}"));
            let picture = draw(renderer, &scene.with_environment(even_environment(0.5).with_visible(true)));
            assert_even(&picture, grey(0.5), 2, media);
        }
    });
}

#[test]
fn a_thick_white_layer_reflects_as_chandrasekhar_says() {
    // For isotropic scattering, the radiance is a quarter of the light times H(μ) H(μ₀) μ₀ / (μ + μ₀). At an albedo of 0.9,
    // H(1) is 1.8501.
    let scene = scene(
        "camera = { orthographic = 1 }
        background = [0, 0, 0]
        fog = { mode = 'none', multiple_scattering = true }
        fog_volume = [{ shape = 'box', scale = [100, 100, 2], density = 5, color = [0, 0, 0], albedo = [0.9, 0.9, 0.9] }]
        light = [{ direction = [0, 0, -1] }]",
    );
    on_each_driver(|renderer| {
        let picture = draw(renderer, &scene);
        assert_light(
            &picture,
            middle(&picture),
            DVec3::splat(0.9 / 8.0 * 1.8501 * 1.8501),
            0.04,
            "the layer",
        );
    });
}

fn cloud_over_a_floor() -> Scene {
    scene(&format!(
        "camera = {{ position = [0, 2, 7], far = 50 }}
        ambient = [0, 0, 0]
        fog = {{ mode = 'none', multiple_scattering = true }}
        fog_volume = [{{ {CLOUD}, density = 5 }}]
        light = [{{ direction = [-1, -2, -1], shadows = true }}]
        object = [{{ mesh = 'quad', position = [0, -1.5, 0], rotation = [-90, 0, 0], scale = 20, material.color = [0.5, 0.5, 0.5] }}]"
    ))
}

#[test]
fn neither_the_unit_nor_the_origin_nor_an_earlier_frame_changes_it() {
    let changed = |unit: f32, origin: Vec3| {
        let (mut scene, moved) =
            (cloud_over_a_floor(), |place: [f32; 3]| (unit * Vec3::from(place) + origin).to_array());
        let camera = Camera::default().with_position(moved([0.0, 2.0, 7.0])).with_target(origin);
        scene.camera = Some(camera.with_near(0.1 * unit).with_far(50.0 * unit));
        let (cloud, floor) = (&mut scene.fog_volumes[0], &mut scene.objects[0]);
        (cloud.position, cloud.scale, cloud.density) =
            (origin.into(), cloud.scale.map(|it| it * unit), 5.0 / unit);
        (floor.position, floor.scale) = (moved(floor.position), [20.0 * unit; 3]);
        scene
    };
    on_each_driver(|renderer| {
        let first = draw(renderer, &cloud_over_a_floor());
        for (unit, origin) in
            [(1000.0, Vec3::ZERO), (0.001, Vec3::ZERO), (1.0, Vec3::new(4096.0, -512.0, 256.0))]
        {
            assert!(
                share_unlike(&draw(renderer, &changed(unit, origin)), &first, 2) < 0.005,
                "{unit} {origin}"
            );
        }
        let changes: [fn(&mut Scene); 4] = [
            |scene| scene.lights[0].direction[0] = 2.0,
            |scene| scene.fog_volumes[0].albedo = Some([0.8; 3]),
            |scene| scene.objects[0].tint = [0.1; 3].into(),
            |scene| scene.camera.as_mut().unwrap().position[0] = 5.0,
        ];
        for change in changes {
            let mut scene = cloud_over_a_floor();
            change(&mut scene);
            assert!(share_unlike(&draw(renderer, &scene), &first, 4) > 0.05);
            assert_alike(&draw(renderer, &cloud_over_a_floor()), &first, 0, "after a change");
        }
    });
}

#[test]
fn a_closed_room_keeps_the_daylight_out() {
    let scene = scene(
        "camera = { position = [0, 0, 1] }
        ambient = [0, 0, 0]
        environment = {}
        fog = { mode = 'height', density = 0.1, falloff = 0.2, color = [0, 0, 0], scatter = 0.25, multiple_scattering = true }
        light = [{ direction = [-1, -2, -1], intensity = 3, shadows = true }]
        object = [{ mesh = 'cube', scale = 6, material.cull = 'none' }]",
    );
    on_each_driver(|renderer| {
        let picture = draw(renderer, &scene);
        assert!(pixels(&picture).iter().filter(|pixel| pixel[1] > 2).count() < 40);
    });
}

#[test]
fn a_lamp_in_endless_white_fog_keeps_its_flux() {
    // Nothing is absorbed, so as much light flows out through a sphere as without fog. So the two sides of a small
    // surface differ by its irradiance in clear air.
    let lit_from = |side: f32| {
        scene(&format!(
            "camera = {{ position = [0, 0, {0}], target = [0, 0, 0], orthographic = 0.001, near = 0.0001 }}
            ambient = [0, 0, 0]
            fog = {{ mode = 'exp', density = 2, color = [0, 0, 0], scatter = 0.25, multiple_scattering = true }}
            light = [{{ kind = 'point', position = [0, 0, 1], intensity = 0.2 }}]
            object = [{{ mesh = 'quad', scale = 0.01, material.cull = 'none' }}]",
            0.001 * side
        ))
    };
    on_each_driver(|renderer| {
        let [front, back] = [1.0, -1.0].map(|side| light_at(&draw(renderer, &lit_from(side)), [48, 36]).x);
        assert!(back > 0.1 && (front - back - 0.2).abs() < 0.03, "{front} {back}");
    });
}
