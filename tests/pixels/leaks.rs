//! Light stays where it belongs, and its edges are smooth.

use fogbank::{Cull, Material, Mesh, Object};

use crate::harness::*;

#[test]
fn a_sealed_room_is_dark_and_so_is_its_fog() {
    let lights = [
        "direction = [1, -0.7, 0.5], intensity = 10",
        "direction = [-0.6, -1, -0.8], intensity = 10",
        "kind = 'spot', position = [-8, 9, 6], direction = [8, -7.5, -6], outer_angle = 25, intensity = 2000",
    ];
    on_each_driver(|renderer| {
        for light in lights {
            let mut room = scene(&format!(
                "ambient = [0, 0, 0]
                camera = {{ position = [1, 1.5, 2.5], target = [-2, 1.7, -3], fov = 70 }}
                fog = {{ mode = 'exp', color = [0, 0, 0], scatter = 1 }}
                light = [{{ {light}, shadows = true }}]"
            ));
            // Its walls have no thickness.
            let walls = Object::new(Mesh::cube()).with_position([0.0, 1.5, 0.0]).with_scale([6.0, 3.0, 6.0]);
            add(&mut room, walls, Material::default().with_cull(Cull::None));
            assert_even(&renderer.render(&room, [240, 180], 0.0).unwrap(), [0, 0, 0, 255], 0, light);
            room.lights[0].shadows = false;
            assert!(draw(renderer, &room).pixel(48, 36).unwrap()[0] > 100, "{light} would light it");
        }
    });
}

#[test]
fn a_curved_caster_is_not_taken_for_a_wall() {
    // The floor is so wide that a texel of the map covers several pixels. The teapot shows white.
    let scene = scene(
        "camera = { position = [2, 1.5, 3], target = [0, 0.4, 0] }
        light = [{ direction = [1, -1, 0.3], shadows = true, intensity = 0.7 }]
        object = [
            { mesh = 'quad', rotation = [-90, 0, 0], scale = 3000 },
            { mesh = 'teapot', position = [0, 0.5, 0], material.shading = 'unlit' },
        ]",
    );
    on_each_driver(|renderer| {
        let image = renderer.render(&scene, [320, 240], 0.0).unwrap();
        let level = |x, y| image.pixel(x, y).unwrap()[0];
        assert!(level(200, 170) < 150 && level(100, 200) > 200, "the shadow is not where it was expected");
        for (x, y) in (1..319).flat_map(|x| (140..239).map(move |y| (x, y))) {
            let around = [level(x - 1, y), level(x + 1, y), level(x, y - 1), level(x, y + 1)];
            assert!(around.iter().any(|&other| other.saturating_sub(level(x, y)) < 20), "a dot at {x}, {y}");
        }
    });
}

#[test]
fn a_shadows_edge_that_runs_nearly_along_the_texels_is_straight() {
    // Lit fog makes the map cover far more than the floor in view.
    let scene = scene(
        "ambient = [0, 0, 0]
        camera = { position = [0, 4, 0], up = [0, 0, -1], fov = 10 }
        light = [{ shadows = true }]
        object = [
            { mesh = 'quad', rotation = [-90, 0, 0], scale = 4 },
            { mesh = 'cube', position = [0, 6, 0], rotation = [0, 6, 0], scale = [4, 0.1, 0.3] },
        ]
        fog = { mode = 'exp', density = 0, scatter = 0.01 }
        color_space = 'gamma'",
    );
    on_each_driver(|renderer| {
        let image = renderer.render(&scene, [512; 2], 0.0).unwrap();
        // The light in a column's upper half tells where the edge crosses it.
        let edge = |x| (0..256).map(|y| f64::from(image.pixel(x, y).unwrap()[0]) / 255.0).sum::<f64>();
        let slope = 6.0_f64.to_radians().tan();
        let (low, high) = (0..512)
            .map(|x| edge(x) + slope * f64::from(x))
            .fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)));
        // A staircase strays by a whole texel, which is two pixels on a CPU driver.
        assert!(low > 100.0 && high - low < 0.7, "the edge strays from {low} to {high} pixels");
    });
}

#[test]
fn a_beam_has_no_ripples() {
    // The sun falls through a slit, and the eye looks through the sheet of light, at a slant.
    let scene = scene(
        "background = [0, 0, 0]
        camera = { position = [0, 0, 6], orthographic = 2, far = 12 }
        fog = { mode = 'exp', color = [0, 0, 0], density = 0.01, scatter = 100 }
        light = [{ shadows = true }]
        object = [
            { mesh = 'cube', position = [-3.0525, 4, -5.2872], rotation = [0, 30, 0], scale = [40, 0.1, 12] },
            { mesh = 'cube', position = [3.0525, 4, 5.2872], rotation = [0, 30, 0], scale = [40, 0.1, 12] },
        ]",
    );
    let way = 0.21 / 30.0_f64.to_radians().cos();
    on_each_driver(|renderer| {
        assert_even(&draw(renderer, &scene), grey(way * (-0.06_f64).exp()), 9, "an even sheet of light");
    });
}
