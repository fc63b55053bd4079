//! Shadows do not depend on the unit, or on what is out of view.

use fogbank::Scene;

use crate::harness::*;

const BALL: &str = "color = [0.8, 0.3, 0.2]";
const FILTER: &str = "color = [1, 0.3, 0.1], blend = 'multiply'";
const SUN: &str = "direction = [0.9, -1, 0.3], shadows = true";
const LAMP: &str =
    "position = [-2, 5, -1], direction = [2, -4, 1], outer_angle = 50, intensity = 20, shadows = true";

/// A ball above a floor that fills the view.
fn ball_over(floor: &str, material: &str, light: &str, others: &str) -> Scene {
    scene(&format!(
        "camera = {{ position = [0, 6, 5], target = [0, 0.3, 0] }}
        light = [{{ {light} }}]
        object = [
            {{ {floor}, material.color = [0.7, 0.7, 0.7] }},
            {{ mesh = 'sphere', position = [0, 1.5, 0], scale = 1.6, material = {{ {material} }} }},
            {others}
        ]"
    ))
}

fn sheet(side: f32) -> String {
    format!("mesh = 'quad', rotation = [-90, 0, 0], scale = {side}")
}

/// Each pair must give one picture, which must have a shadow. A map that is fitted anew may move its texels, so
/// a few pixels at a shadow's edge may differ.
fn assert_same_shadows(pairs: &[(String, Scene, Scene)]) {
    on_each_driver(|renderer| {
        for (what, expected, actual) in pairs {
            let mut unshadowed = expected.clone();
            for light in &mut unshadowed.lights {
                (light.shadows, light.tinted_shadows) = (false, false);
            }
            let [unshadowed, expected, actual] =
                [&unshadowed, expected, actual].map(|scene| draw(renderer, scene));
            let (shadow, changed) =
                (share_unlike(&unshadowed, &expected, 8), share_unlike(&actual, &expected, 8));
            assert!(shadow > 0.005 && changed <= shadow / 20.0, "{what}: {changed} changed of {shadow}");
        }
    });
}

#[test]
fn the_size_of_the_floor_changes_nothing() {
    let slab = |side: f32| format!("mesh = 'cube', position = [0, -0.5, 0], scale = [{side}, 1, {side}]");
    let lights = [
        SUN.to_owned(),
        format!("{SUN}, radius = 4"),
        format!("{LAMP}, kind = 'spot', radius = 0.4"),
        format!("{LAMP}, kind = 'point', radius = 0.4"),
    ];
    let mut pairs = Vec::new();
    for light in lights {
        for (small, large) in [(sheet(40.0), sheet(10_000.0)), (slab(40.0), slab(5000.0))] {
            let [expected, actual] = [&small, &large].map(|floor| ball_over(floor, BALL, &light, ""));
            pairs.push((format!("{large} under {light}"), expected, actual));
        }
    }
    assert_same_shadows(&pairs);
}

#[test]
fn things_out_of_view_change_nothing() {
    let unseen = [
        format!("{{ {}, position = [0, -1, 0], material.color = [0.1, 0.3, 0.6, 0.6] }}", sheet(1000.0)),
        "{ mesh = 'cube', position = [3000, 200, 900], scale = 400 }".to_owned(),
        "{ mesh = 'cube', position = [0, 5, 5000], scale = 10, material.color = [0, 1, 0, 0.5] }".to_owned(),
        "{ mesh = 'sphere', position = [0, -4000, 0], scale = 2000 }".to_owned(),
    ];
    let mut pairs = Vec::new();
    for (material, light) in
        [(BALL, format!("{SUN}, radius = 4")), (FILTER, format!("{SUN}, tinted_shadows = true"))]
    {
        for other in &unseen {
            let [expected, actual] =
                ["", other].map(|others| ball_over(&sheet(40.0), material, &light, others));
            pairs.push((format!("{other} under {light}"), expected, actual));
        }
    }
    assert_same_shadows(&pairs);
}

#[test]
fn the_unit_changes_nothing() {
    let in_unit = |unit: f32, material: &str, light: &str| {
        let material = material.replace("UNIT", &unit.to_string());
        let mut scene = ball_over(&sheet(40.0), &material, light, "");
        let scaled = |vector: [f32; 3]| vector.map(|length| length * unit);
        for object in &mut scene.objects {
            (object.position, object.scale) = (scaled(object.position), scaled(object.scale));
        }
        let camera = scene.camera.as_mut().unwrap();
        (camera.position, camera.target) = (scaled(camera.position), scaled(camera.target));
        (camera.near, camera.far) = (camera.near * unit, camera.far * unit);
        scene
    };
    let glass = "shading = 'pbr', transmission = 1, roughness = 0, thickness = 1, \
        attenuation_color = [0.2, 0.6, 0.9], attenuation_distance = UNIT";
    let tinted = format!("{SUN}, tinted_shadows = true");
    let mut pairs = Vec::new();
    for (material, light) in
        [(glass, &*tinted), (FILTER, &tinted), (BALL, SUN), (BALL, &format!("{SUN}, radius = 4"))]
    {
        for unit in [0.001, 1000.0] {
            let [expected, actual] = [1.0, unit].map(|unit| in_unit(unit, material, light));
            pairs.push((format!("{material} in {unit} under {light}"), expected, actual));
        }
    }
    assert_same_shadows(&pairs);
}

#[test]
fn a_floor_that_passes_through_the_far_plane_of_the_map_shows_no_line() {
    // The caster is small and low, so its map ends well inside the view.
    let scene = |shadows| {
        scene(&format!(
            "camera = {{ position = [0, 6, 0], up = [0, 0, -1], orthographic = 6 }}
            light = [{{ direction = [1, -1, 0], shadows = {shadows} }}]
            object = [{{ {} }}, {{ mesh = 'sphere', position = [0, 0.5, 0] }}]",
            sheet(100.0)
        ))
    };
    on_each_driver(|renderer| {
        let [shadowed, plain] =
            [true, false].map(|shadows| renderer.render(&scene(shadows), [600; 2], 0.0).unwrap());
        // The ball and its shadow lie within half a unit, or 50 pixels, of the middle row.
        for (x, y) in (0..600).flat_map(|x| (0..244).chain(356..600).map(move |y| (x, y))) {
            assert_eq!(shadowed.pixel(x, y), plain.pixel(x, y), "at {x}, {y}");
        }
    });
}
