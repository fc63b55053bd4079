//! Fog that dims the light, and fog that an environment lights, against closed forms.

use fogbank::{DensityMap, FogRule, Scene};
use glam::DVec3;

use crate::harness::*;

/// A white floor that takes no fog itself, seen from straight above: 12 units wide, 8 pixels to a unit.
fn floor_under(rest: &str) -> Scene {
    let mut scene = scene(&format!(
        "camera = {{ position = [0, 20, 0], target = [0, 0, 0], up = [0, 0, -1], orthographic = 9 }}
        ambient = [0, 0, 0]
        material.floor = {{}}
        object = [{{ mesh = 'quad', rotation = [-90, 0, 0], scale = 30, material = 'floor' }}]
        {rest}"
    ));
    material(&mut scene, "floor").fog = Some(FogRule::Off);
    scene
}

#[test]
fn volumes_dim_each_light_by_what_lies_between() {
    let slab = "fog = { mode = 'none', self_shadow = true }
        fog_volume = [{ shape = 'box', position = [-10, 3, 0], scale = [20, 2, 20], density = 0.3 }]";
    let (sun, lamp) = (
        "{ direction = [0, -1, 0.75], color = [1, 0, 0] }",
        "{ kind = 'point', position = [-3, 3.5, 0], color = [0, 12, 0] }",
    );
    let even = floor_under(&format!("{slab}\nlight = [{sun}, {lamp}]"));
    // From 0 at its foot to 2 at its top, so that the lamp is above 1.25 of its 2 units' worth.
    let mut mapped = even.clone();
    let rising: Vec<_> = (0..32).map(|y| (y as f32 + 0.5) / 16.0).collect();
    mapped.fog_volumes[0].density_map = Some(DensityMap::new([1, 32, 1], &rising).unwrap());
    on_each_driver(|renderer| {
        for (scene, below_lamp) in [(&even, 1.5), (&mapped, 1.125)] {
            let image = draw(renderer, scene);
            for x in [8, 24, 40, 80] {
                let to_lamp = DVec3::new(-3.0 - (f64::from(x) - 47.5) / 8.0, 3.5, 1.0 / 16.0);
                let slant = to_lamp.length() / 3.5;
                let of_sun = if x < 48 { 0.8 * (-0.3 * 2.0 / 0.8_f64).exp() } else { 0.8 };
                let of_lamp = 12.0 / to_lamp.length_squared() / slant * (-0.3 * below_lamp * slant).exp();
                assert_light(&image, [x, 36], DVec3::new(of_sun, of_lamp, 0.0), 0.02, "under a slab");
            }
        }
    });
}

#[test]
fn height_fog_dims_the_sun_and_exp_fog_does_not() {
    let sun = "light = [{ direction = [0.75, -1, 0] }]";
    let layer = floor_under(&format!(
        "{sun}\nfog = {{ mode = 'height', density = 0.4, falloff = 0.5, height = 1, self_shadow = true }}"
    ));
    let mut endless = layer.clone();
    endless.fog.as_mut().unwrap().mode = fogbank::FogMode::Exp;
    on_each_driver(|renderer| {
        let optical_depth = 0.4 * 0.5_f64.exp() / (0.5 * 0.8);
        assert_even(&draw(renderer, &layer), grey(0.8 * (-optical_depth).exp()), 1, "height fog");
        assert_even(&draw(renderer, &endless), grey(0.8), 1, "exp fog");
    });
}

#[test]
fn a_slab_that_is_lit_from_the_eye_shades_its_own_depths() {
    let slab = scene(
        "camera = { orthographic = 2 }
        background = [0, 0, 0]
        light = [{ direction = [0, 0, -1], intensity = 4 }]
        fog = { mode = 'none', scatter = 0.25, self_shadow = true }
        fog_volume = [{ shape = 'box', scale = [9, 9, 2], color = [0, 0, 0], density = 0.8 }]",
    );
    let mut mapped = slab.clone();
    mapped.fog_volumes[0].density_map = Some(DensityMap::new([1, 1, 4], &[1.8, 0.0, 0.7, 1.5]).unwrap());
    on_each_driver(|renderer| {
        // In and out again, however the density is spread along the way.
        for scene in [&slab, &mapped] {
            assert_even(&draw(renderer, scene), grey((1.0 - (-2.0 * 1.6_f64).exp()) / 2.0), 1, "a slab");
        }
    });
}

#[test]
fn an_environment_lights_the_fog_by_its_phase_function() {
    let mist = scene(
        "camera = { far = 60 }
        background = [0, 0, 0]
        fog = { mode = 'exp', density = 1, color = [0, 0, 0], scatter = 0.25 }",
    );
    on_each_driver(|renderer| {
        for anisotropy in [0.0, 0.6, -0.4] {
            let mut scene = mist.clone().with_environment(even_environment(0.3).with_intensity(2.0));
            scene.fog.as_mut().unwrap().anisotropy = anisotropy;
            assert_even(&draw(renderer, &scene), grey(0.6), 1, "white fog in even light");

            // The phase function multiplies a first harmonic by g. Turned by 90 degrees, +X comes to -Z.
            let sky = painted_environment(64, |toward| 0.4 + 0.4 * toward);
            for (rotation, ahead) in [(0.0, DVec3::NEG_Z), (90.0, DVec3::X)] {
                let image =
                    draw(renderer, &scene.clone().with_environment(sky.clone().with_rotation(rotation)));
                assert_light(
                    &image,
                    middle(&image),
                    0.4 + 0.4 * f64::from(anisotropy) * ahead,
                    0.04,
                    "uneven light",
                );
            }
        }
    });
}

#[test]
fn marched_light_is_the_closed_forms_for_a_narrow_cone_and_a_lamp_at_the_eye() {
    let lights = [
        "{ kind = 'spot', position = [-2, 1.5, 0], direction = [1, -0.6, 0], outer_angle = 8, intensity = 60 }",
        "{ kind = 'point', position = [0, 0, 5], attenuation = [1, 0, 0.1] }",
    ];
    on_each_driver(|renderer| {
        for light in lights {
            let even = scene(&format!(
                "camera = {{ far = 12 }}
                background = [0, 0, 0]
                light = [{light}]
                fog = {{ mode = 'exp', density = 0.1, color = [0, 0, 0], scatter = 0.25 }}"
            ));
            let mut marched = even.clone();
            marched.fog.as_mut().unwrap().noise = Some(fogbank::Noise::default().with_amount(1e-4));
            let [even, marched] = [even, marched].map(|scene| draw(renderer, &scene));
            assert!(share_unlike(&marched, &even, 3) < 0.005, "{light}");
            assert!(pixels(&even).iter().any(|pixel| pixel[0] > 60), "{light}");
        }
    });
}

#[test]
fn a_volume_cuts_one_smooth_shaft_into_the_fog_beyond_every_surface() {
    // A parallel view across the shadow of an opaque ball, 20 units away, whose radius is 1.
    let scene = scene(
        "camera = { position = [0, 0, 20], orthographic = 3, far = 40 }
        background = [0, 0, 0]
        light = [{ direction = [0, -1, 0], intensity = 4 }]
        fog = { mode = 'exp', density = 0.02, color = [0, 0, 0], scatter = 0.25, self_shadow = true }
        fog_volume = [{ position = [0, 5, 0], scale = 2, density = 50, color = [0, 0, 0] }]",
    );
    on_each_driver(|renderer| {
        let image = draw(renderer, &scene);
        for column in (0..96).step_by(3) {
            let half = (1.0 - ((f64::from(column) - 47.5) / 24.0).powi(2)).max(0.0).sqrt();
            let passed = |distance: f64| (-0.02 * distance).exp();
            let expected = 1.0 - passed(40.0) - (passed(20.0 - half) - passed(20.0 + half));
            assert_light(&image, [column, 36], DVec3::splat(expected), 0.002, "a shaft");
        }
    });
}
