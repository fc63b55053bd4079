//! What blended surfaces, glass and particles let through of a light with `tinted_shadows`.

use fogbank::{Scene, Sprite, SpriteBatch};
use glam::DVec3;

use crate::harness::*;

const SUN: &str = "tinted_shadows = true, shadows = true";

fn pane(x: f32, y: f32, material: &str) -> String {
    format!(
        "{{ mesh = 'quad', rotation = [-90, 0, 0], position = [{x}, {y}, 0], scale = [0.9, 4, 1], material = {{ {material} }} }},"
    )
}

/// A white floor at the height `level`, seen from just above it. The column of x is `48 + 8 x`.
fn floor(level: f32, light: &str, objects: &str) -> Scene {
    scene(&format!(
        "camera = {{ position = [0, {}, 0], target = [0, -9, 0], up = [0, 0, -1], orthographic = 9, near = 0.01 }}
        ambient = [0, 0, 0]
        light = [{{ {light} }}]
        object = [{objects} {{ mesh = 'quad', rotation = [-90, 0, 0], scale = 14, position = [0, {level}, 0] }}]",
        level + 0.1
    ))
}

#[test]
fn each_blend_passes_what_it_multiplies_the_colour_behind_it_by() {
    let (color, tint) = ("color = [0.9, 0.5, 0.1, 0.6]", DVec3::new(0.9, 0.5, 0.1));
    let cases = [
        (format!("{color}, blend = 'alpha'"), DVec3::splat(0.4)),
        (format!("{color}, blend = 'premultiplied'"), DVec3::splat(0.4)),
        (format!("{color}, blend = 'multiply'"), 0.4 + 0.6 * tint),
        (format!("{color}, blend = 'additive'"), DVec3::ONE),
        (format!("{color}, blend = 'screen'"), DVec3::ONE),
        (format!("{color}, blend = 'opaque'"), DVec3::ZERO),
        (format!("{color}, blend = 'alpha', alpha_cutoff = 0.7"), DVec3::ONE),
        // It reflects 4%.
        ("color = [0.9, 0.5, 0.1], shading = 'pbr', transmission = 1, roughness = 0".to_owned(), 0.96 * tint),
    ];
    let panes: String =
        cases.iter().zip(-4..).map(|((material, _), x)| pane(x as f32, 2.0, material)).collect();
    on_each_driver(|renderer| {
        let [tinted, plain, alone] = [SUN, "shadows = true", "tinted_shadows = true"]
            .map(|light| draw(renderer, &floor(0.0, light, &panes)));
        for ((material, passed), column) in cases.iter().zip((16..).step_by(8)) {
            let is_opaque = *passed == DVec3::ZERO;
            assert_light(&tinted, [column, 36], *passed, 0.015, material);
            assert_light(
                &plain,
                [column, 36],
                if is_opaque { DVec3::ZERO } else { DVec3::ONE },
                0.0,
                material,
            );
            assert_light(&alone, [column, 36], if is_opaque { DVec3::ONE } else { *passed }, 0.015, material);
        }
    });
}

#[test]
fn only_the_surfaces_between_a_point_and_the_light_count() {
    let filters = [[0.9, 0.6, 0.8], [0.7, 0.9, 0.6], [0.8, 0.8, 0.5], [0.6, 0.9, 0.9]].map(DVec3::from);
    let filter = |x, y, color: DVec3| pane(x, y, &format!("blend = 'multiply', color = {color}"));
    let four = filters.iter().zip([5.0, 4.5, 2.0, 1.0]).map(|(&color, y)| filter(0.0, y, color));
    // Beside them, more layers than a tint map tells apart.
    let nine = (0..9).map(|index| filter(2.0, 1.0 + 0.5 * index as f32, filters[0]));
    let panes: String = four.chain(nine).collect();
    let lamp = format!("{SUN}, kind = 'point', position = [0, 9, 0], attenuation = [1, 0, 0]");
    on_each_driver(|renderer| {
        for light in [SUN, &lamp] {
            for (above, level) in [5.3, 4.7, 3.0, 1.3, 0.0].into_iter().enumerate() {
                let image = draw(renderer, &floor(level, light, &panes));
                assert_light(
                    &image,
                    [48, 36],
                    filters[..above].iter().product(),
                    0.015,
                    &format!("below {above}"),
                );
                if light == SUN && level == 0.0 {
                    assert_light(&image, [64, 36], filters[0].powf(9.0), 0.03, "below nine");
                }
            }
        }
    });
}

#[test]
fn a_shade_all_round_a_lamp_and_a_second_light_keep_their_own_tints() {
    let lights = format!(
        "{SUN}, kind = 'point', position = [0, 3, 0], attenuation = [1, 0, 0], color = [1, 1, 0] }}, {{ {SUN}, color = [0, 0, 1]"
    );
    let shade = "{ mesh = 'cube', position = [0, 3, 0], material = { blend = 'multiply', color = [0.8, 0.3, 0.5] } },";
    on_each_driver(|renderer| {
        let image = draw(renderer, &floor(0.0, &lights, shade));
        for column in [4, 24, 48, 70, 90] {
            let facing = 3.0 / 3_f64.hypot((f64::from(column) - 47.5) / 8.0);
            let of_sun = if column == 48 { 0.25 } else { 1.0 };
            assert_light(
                &image,
                [column, 36],
                DVec3::new(0.8 * facing, 0.3 * facing, of_sun),
                0.02,
                "a shade",
            );
        }
    });
}

#[test]
fn clear_glass_passes_a_lamps_light_at_every_angle() {
    let lamp = format!("{SUN}, kind = 'point', position = [0, 2, 0], attenuation = [1, 0, 0]");
    let glass = "{ mesh = 'quad', rotation = [-90, 0, 0], position = [0, 1.5, 0], scale = 30,
        material = { shading = 'pbr', transmission = 1, roughness = 0 } },";
    on_each_driver(|renderer| {
        let image = draw(renderer, &floor(0.0, &lamp, glass));
        for column in [8, 28, 48, 76] {
            let facing = 2.0 / 2_f64.hypot((f64::from(column) - 47.5) / 8.0);
            assert_light(&image, [column, 36], DVec3::splat(0.96 * facing), 0.02, "under clear glass");
        }
    });
}

#[test]
fn particles_turn_to_the_light_to_cast_and_do_not_shade_themselves() {
    // The eye looks along the floor's edge, so that the sun would see them edge-on.
    let mut scene = scene(&format!(
        "camera = {{ position = [0, 0, 9], orthographic = 9 }}
        ambient = [0, 0, 0]
        background = [0, 0, 0]
        light = [{{ {SUN}, direction = [0, -1, -0.2] }}]
        object = [{{ mesh = 'quad', rotation = [-60, 0, 0], position = [0, -2, -1], scale = [9, 4, 1] }}]"
    ));
    let smoke = scene.add_material(fogbank::Material::default().with_color([1.0, 1.0, 1.0, 0.5]));
    let puff = |x, y| Sprite::default().with_position([x, y, 0.0]).with_size([1.5; 2]);
    scene.sprite_batches.push(SpriteBatch::default().with_material(smoke).with_sprites(vec![
        puff(-2.0, 3.0),
        puff(2.0, 3.0),
        puff(2.0, 1.0),
    ]));
    on_each_driver(|renderer| {
        let image = draw(renderer, &scene);
        let lit = light_at(&image, [48, 52]);
        assert_light(&image, [32, 52], 0.5 * lit, 0.02, "under one");
        assert_light(&image, [64, 52], 0.25 * lit, 0.02, "under two");
        for row in [8, 16] {
            assert_light(&image, [32, row], DVec3::splat(0.5 * 0.2 / 1.04_f64.sqrt()), 0.02, "a lone puff");
        }
    });
}
