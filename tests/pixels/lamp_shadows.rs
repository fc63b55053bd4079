//! Shadows from point lights, and soft shadows from lights with a radius.

use std::f64::consts::PI;

use fogbank::Scene;

use crate::harness::*;

#[test]
fn a_point_light_casts_shadows_through_each_face_of_its_cube() {
    let block = |place: &str| {
        format!("{{ mesh = 'cube', position = {place}, rotation = [10, 20, 0], scale = 0.35 }},")
    };
    let places = [
        "[1, 0, 0]",
        "[-1, 0.2, -0.3]",
        "[0, 1, -0.2]",
        "[0.1, -1, 0]",
        "[0, 0, -1]",
        "[0.8, 0.7, -0.8]",
        "[-0.6, -0.6, 0.9]",
    ];
    let room = |eye: &str| {
        scene(&format!(
            "camera = {{ position = {eye}, fov = 80 }}
            light = [{{ kind = 'point', position = [0.05, 0.1, 0], intensity = 4, shadows = true }}]
            object = [{} {{ mesh = 'cube', scale = [6, 5, 7], material.cull = 'none' }}]",
            places.map(block).concat()
        ))
    };
    let cases = [
        Case::new("from the front", room("[0.4, 0.3, 3.3]")),
        Case::new("from behind", room("[-0.4, 0.3, -3.3]")),
    ];
    check(Tolerance { reach: 1.5, ..Tolerance::LAYERED }, cases);
}

#[test]
fn point_lights_past_the_limit_cast_none_and_say_so() {
    let lights = |last: &str| {
        let suns = "{ shadows = true, intensity = 0.05 },".repeat(4);
        scene(&format!(
            "camera = {{ position = [0, 4, 6] }}
            light = [{{ kind = 'point', position = [1, 3, 0], intensity = 5, shadows = {last} }}, {suns}]
            object = [{{ mesh = 'cube', position = [0, 1, 0] }}, {{ mesh = 'quad', rotation = [-90, 0, 0], scale = 9 }}]"
        ))
    };
    assert!(
        matches!(&lights("true").check().unwrap()[..], [only] if only.contains("`light[0].shadows` is ignored"))
    );
    on_each_driver(|renderer| {
        assert_alike(&draw(renderer, &lights("true")), &draw(renderer, &lights("false")), 0, "a fifth")
    });
}

/// A roof at a height of 2 covers all of x below 0. The floor is seen from under it, 32 pixels to a unit.
fn eave(light: &str, roof: &str) -> Scene {
    scene(&format!(
        "camera = {{ position = [0, 1, 0], target = [0, 0, 0], up = [0, 0, -1], orthographic = 2.25 }}
        ambient = [0, 0, 0]
        light = [{{ {light}, shadows = true, tinted_shadows = true }}]
        object = [
            {{ mesh = 'quad', rotation = [-90, 0, 0], scale = 8 }},
            {{ mesh = 'quad', rotation = [-90, 0, 0], scale = [4, 8, 1], position = [-2, 2, 0], material = {{ {roof} }} }},
        ]"
    ))
}

#[test]
fn a_penumbra_is_the_share_of_the_lights_disc_that_shows() {
    let sun = ("radius = 20", 2.0 * 20_f64.to_radians().tan(), None);
    let lamp = (
        "kind = 'point', position = [0, 6, 0], intensity = 36, radius = 1.2",
        1.2 * 2.0 / 4.0,
        Some(6.0_f64),
    );
    on_each_driver(|renderer| {
        for (light, half_width, height) in [sun, lamp] {
            for (roof, passed) in [("", 0.0), ("color = [1, 1, 1, 0.75]", 0.25)] {
                let image = draw(renderer, &eave(light, roof));
                for column in (4..96).step_by(5) {
                    let x = (f64::from(column) - 47.5) / 32.0;
                    let edge = (x / half_width).clamp(-1.0, 1.0);
                    let seen = 0.5 + (edge.asin() + edge * (1.0 - edge * edge).sqrt()) / PI;
                    let full = height.map_or(1.0, |height| (height / height.hypot(x)).powi(3));
                    let actual = (28..44).map(|row| light_at(&image, [column, row]).x).sum::<f64>() / 16.0;
                    let expected = full * (seen + passed * (1.0 - seen));
                    assert!(
                        (actual - expected).abs() < 0.04,
                        "{light}, {roof}: {actual:.3} at {x}, not {expected:.3}"
                    );
                }
            }
        }
    });
}
