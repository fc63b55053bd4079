//! Grids of temperatures.

use std::f64::consts::PI;

use fogbank::{DensityMap, Scene};
use glam::DVec3;

use crate::harness::*;

/// A cube of side 1 that is equally hot throughout.
fn fire(keys: &str, kelvins: f32, more: &str) -> Scene {
    let mut scene = scene(&format!(
        "camera = {{ orthographic = 4, far = 20 }}
        background = [0, 0, 0]
        ambient = [0, 0, 0]
        fog_volume = [{{ shape = 'box', color = [0, 0, 0], {keys} }}]
        {more}"
    ));
    scene.fog_volumes[0].temperature_map = Some(DensityMap::new([1; 3], &[kelvins]).unwrap());
    scene
}

/// The linear sRGB of luminance 1 with this chromaticity.
fn of_chromaticity(x: f64, y: f64) -> DVec3 {
    let xyz = DVec3::new(x, y, 1.0 - x - y) / y;
    DVec3::from(
        [[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.2040, 1.0570]]
            .map(|row| xyz.dot(row.into())),
    )
}

#[test]
fn it_has_a_black_bodys_colour_and_its_smoke_dims_it() {
    // CIE illuminant A, and the Planckian locus at 6500 K.
    let colors = [(2856.0, of_chromaticity(0.4476, 0.4074)), (6500.0, of_chromaticity(0.3135, 0.3237))];
    on_each_driver(|renderer| {
        for (kelvins, color) in colors {
            let clear = draw(renderer, &fire("density = 0, glow = 0.004", kelvins, ""));
            assert_light(&clear, [48, 36], 0.4 * color, 0.03, "the flame");
            let smoky = draw(renderer, &fire("density = 2, glow = 0.004", kelvins, ""));
            assert_light(
                &smoky,
                [48, 36],
                0.4 * color * (1.0 - (-2.0_f64).exp()) / 2.0,
                0.04,
                "in its smoke",
            );
        }
    });
}

#[test]
fn it_lights_a_wall_with_the_power_that_it_sends_out() {
    let wall = "object = [{ mesh = 'quad', position = [0, 0, -5], scale = 9 }]";
    on_each_driver(|renderer| {
        let picture = draw(renderer, &fire("density = 0, glow = 0.4", 6500.0, wall));
        // The pixel lies 1.5 beside the fire's axis.
        let distance = 5.0_f64.hypot(1.5);
        let expected = 40.0 * of_chromaticity(0.3135, 0.3237) * 5.0 / (PI * distance.powi(3));
        assert_light(&picture, [75, 36], expected, 0.04, "the wall");
    });
}
