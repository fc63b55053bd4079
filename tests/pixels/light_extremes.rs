//! Very narrow lights, and very many.

use crate::harness::*;

#[test]
fn a_beam_of_any_width_has_its_full_intensity_on_its_axis() {
    on_each_driver(|renderer| {
        for (inner, outer) in [(0.0, 1.0), (0.5, 1.0), (1.0, 1.0), (0.05, 0.1), (0.0, 0.01), (20.0, 20.0_f64)]
        {
            // The view is four times as high as the beam is wide.
            let height = 80.0 * outer.to_radians().tan();
            let scene = scene(&format!(
                "camera = {{ orthographic = {height} }}
                ambient = [0, 0, 0]
                light = [{{ kind = 'spot', position = [0, 0, 10], direction = [0, 0, -1], intensity = 50, \
                           inner_angle = {inner}, outer_angle = {outer} }}]
                object = [{{ mesh = 'quad', scale = 100 }}]"
            ));
            let image = renderer.render(&scene, [65, 65], 0.0).unwrap();
            let what = format!("from {inner} to {outer} degrees");
            assert_pixel(&image, [32, 32], grey(0.5), 1, &what);
            assert_pixel(&image, [32, 42], grey(0.0), 0, &what);
        }
    });
}

/// A lamp split into `lamps` shines into a box of fog split into `volumes`, which lie a hair apart.
fn split(lamps: u32, volumes: u32, light: &str, fog: &str) -> fogbank::Scene {
    let lamp = format!("[[light]]\nposition = [1, 3, 1]\nintensity = {}\n{light}\n", 6.0 / f64::from(lamps));
    let volume = |index| {
        let (shift, density) = (f64::from(index) * 1e-4, 0.5 / f64::from(volumes));
        format!(
            "[[fog_volume]]\nshape = 'box'\nposition = [{shift}, 1.2, {shift}]\nscale = [9, 2, 5]\n\
             color = [0.05, 0.05, 0.1]\ndensity = {density}\n"
        )
    };
    scene(&format!(
        "camera = {{ position = [0, 1, 6], target = [0, 1, 0], fov = 15 }}
        fog = {{ scatter = 0.25, {fog} }}
        object = [{{ mesh = 'quad', scale = 12, position = [0, 0, -2] }}]
        {}{}",
        lamp.repeat(lamps as usize),
        (0..volumes).map(volume).collect::<String>()
    ))
}

#[test]
fn the_most_lamps_in_the_most_volumes_give_the_picture_of_one_in_one() {
    let cases = [
        ("kind = 'point'", "mode = 'none'"),
        ("kind = 'spot'\nouter_angle = 60", "mode = 'none'"),
        ("kind = 'point'", "mode = 'height', density = 0.05"),
    ];
    on_each_driver(|renderer| {
        for (light, fog) in cases {
            let [one, many] = [(1, 1), (64, 32)].map(|(lamps, volumes)| {
                renderer.render(&split(lamps, volumes, light, fog), [24, 18], 0.0).unwrap()
            });
            assert_alike(&many, &one, 2, &format!("{light}, {fog}"));
        }
    });
}
