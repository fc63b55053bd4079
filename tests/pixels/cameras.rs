//! Where things land in the picture.

use fogbank::{Camera, Image, Mesh, Object, Scene};

use crate::harness::*;

fn blocks(camera: &str) -> Scene {
    let blocks = r#"
        light = [{ direction = [-1, -3, -2] }]
        object = [
            { mesh = "cube", position = [-1.2, 0, 0], material = { color = [1, 0.2, 0.1] } },
            { mesh = "cube", position = [0.9, 0.8, -1], material = { color = [0.2, 1, 0.1] } },
            { mesh = "cube", position = [0.4, -0.6, 1], scale = 0.6, material = { color = [0.2, 0.3, 1] } },
            { mesh = "cube", position = [0, -1.1, 0], scale = [5, 0.1, 9] },
        ]"#;
    scene(&format!("camera = {{ {camera} }}\n{blocks}"))
}

#[test]
fn perspective_and_orthographic_views_match_the_reference() {
    let cameras = [
        ("default", ""),
        ("wide", "position = [2, 2, 3], target = [0, 0.3, 0], fov = 100"),
        ("narrow", "position = [-30, 20, 50], fov = 4"),
        ("rolled", "position = [1, 1, 5], up = [3, 4, 1]"),
        ("from above", "position = [0, 7, 0], up = [0, 0, -1]"),
        ("clipped", "position = [1, 2, 5], near = 4.4, far = 6.2"),
        ("orthographic", "position = [3, 2, 5], orthographic = 4"),
        ("orthographic clipped", "position = [3, 2, 5], orthographic = 4, near = 5.2, far = 7"),
        ("orthographic from within", "position = [0.3, 0.2, 0.5], orthographic = 4, near = -10"),
    ];
    check(Tolerance::CLOSE, cameras.map(|(name, camera)| Case::new(name, blocks(camera))));
}

#[test]
fn the_field_of_view_is_vertical_at_any_size() {
    let sizes = [[160, 40], [40, 160], [67, 53], [1, 1], [1, 90]];
    let case = |size| Case { size, ..Case::new(format!("{size:?}"), blocks("position = [1, 2, 5]")) };
    check(Tolerance::CLOSE, sizes.map(case));
}

#[test]
fn the_camera_orbits_its_target() {
    let orbiting = blocks("position = [1, 2, 5], target = [0.5, 0, -0.5], orbit = [-15, 40, 10]");
    let case = |time| Case { time, ..Case::new(format!("at {time} s"), orbiting.clone()) };
    check(Tolerance::CLOSE, [0.0, 1.5, -0.7, 3_600_001.0].map(case));
}

/// The least and the greatest column and row that are not black.
fn extent(image: &Image) -> [[u32; 2]; 2] {
    let [width, height] = image.size();
    let lit = || (0..width * height).filter(|&at| pixels(image)[at as usize] != [0, 0, 0, 255]);
    let span = |places: Vec<u32>| [places.iter().min(), places.iter().max()].map(|end| *end.expect("empty"));
    [span(lit().map(|at| at % width).collect()), span(lit().map(|at| at / width).collect())]
}

#[test]
fn without_a_camera_the_whole_scene_is_framed() {
    on_each_driver(|renderer| {
        for (unit, offset) in [(1.0, 0.0), (1e-3, 0.0), (1e4, 0.0), (1.0, 500.0)] {
            let mut scene = Scene::default().with_background([0.0; 3]);
            for x in [-1.0, 1.0] {
                let cube = Object::new(Mesh::cube()).with_position([offset + x * unit, 0.0, offset]);
                add(&mut scene, cube.with_scale([unit; 3]), unlit([1.0; 3]));
            }
            for size in [[160, 60], [60, 160]] {
                let spans = extent(&renderer.render(&scene, size, 0.0).unwrap());
                let what = format!("{spans:?} of {size:?} for cubes of {unit} at {offset}");
                assert!((0..2).all(|axis| spans[axis][0] > 0 && spans[axis][1] < size[axis] - 1), "{what}");
                assert!((0..2).any(|axis| spans[axis][1] - spans[axis][0] > size[axis] / 2), "{what}");
            }
        }
    });
}

#[test]
fn an_up_vector_along_the_view_still_shows_the_scene() {
    let mut scene = stage();
    add(&mut scene, Object::new(Mesh::cube()), unlit([1.0; 3]));
    on_each_driver(|renderer| {
        let from_the_front = draw(renderer, &scene);
        assert_pixel(&from_the_front, middle(&from_the_front), [255; 4], 0, "the cube");
        for (position, up) in [([0.0, 5.0, 0.0], [0.0, 1.0, 0.0]), ([0.0, 0.0, 5.0], [0.0, 0.0, -2.0])] {
            let looking = scene.clone().with_camera(Camera::default().with_position(position).with_up(up));
            assert_alike(&draw(renderer, &looking), &from_the_front, 0, "a face of the cube");
        }
    });
}
