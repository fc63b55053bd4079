//! Surfaces in one plane are whole, and in the scene's order, from every side.

use fogbank::{Blend, Camera, Cull, Grid, Image, Material, Mesh, Object, Scene, Vertices};
use glam::{Quat, Vec3};

use crate::harness::*;

const RED: [f32; 4] = [1.0, 0.0, 0.0, 0.8];
const BLUE: [f32; 4] = [0.0, 0.0, 1.0, 0.8];

fn two_sided(color: [f32; 4]) -> Material {
    unlit(color).with_cull(Cull::None)
}

/// From above, from below, at a grazing angle, from straight ahead and without perspective.
fn cameras() -> [Camera; 5] {
    let from = |position: [f32; 3]| Camera::default().with_position(position);
    let slanted = from([-1.0, 2.5, 4.0]);
    [
        slanted.clone(),
        from([3.0, -2.0, 1.0]),
        from([-4.0, 0.5, -1.0]),
        from([0.0, 5.0, 0.0]),
        slanted.with_orthographic(4.0),
    ]
}

/// A square about the origin, in a plane that is `tilt` degrees from level.
fn square(side: f32, tilt: f32, turn: f32) -> Object {
    let turn = Quat::from_rotation_z(turn.to_radians());
    let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]
        .map(|[x, y]| (turn * Vec3::new(x, y, 0.0)).into());
    let vertices = Vertices::default().with_positions(corners).with_indices([0, 1, 2, 0, 2, 3]);
    Object::new(Mesh::new(vertices).unwrap()).with_scale([side; 3]).with_rotation([tilt - 90.0, 0.0, tilt])
}

/// Every pixel that has red in `alone` is `expected`.
#[track_caller]
fn assert_whole(image: &Image, alone: &Image, [red, green, blue]: [f64; 3], what: &str) {
    let expected = [grey(red)[0], grey(green)[0], grey(blue)[0], 255];
    let covered: Vec<_> = pixels(image).iter().zip(pixels(alone)).filter(|(_, alone)| alone[0] > 0).collect();
    let wrong = covered.iter().filter(|(pixel, _)| gap(**pixel, expected) > 2).count();
    assert!(covered.len() > 30 && wrong == 0, "{what}: {wrong} of {} pixels are wrong", covered.len());
}

fn only(camera: &Camera, object: &Object) -> Scene {
    let mut scene = stage().with_camera(camera.clone());
    add(&mut scene, object.clone(), two_sided(RED));
    scene
}

#[test]
fn a_decal_is_whole_on_any_floor_in_every_mode() {
    on_each_driver(|renderer| {
        for (index, camera) in cameras().iter().enumerate() {
            for (side, tilt) in [(6.0, 0.0), (20.0, 23.0), (1000.0, 0.0)] {
                let mut scene = only(camera, &square(2.0, tilt, 20.0));
                let alone = draw(renderer, &scene);
                add(&mut scene, square(side, tilt, 0.0), two_sided([0.5, 0.5, 0.5, 1.0]));
                for scene in in_each_mode(&scene) {
                    let what = format!("camera {index}, a floor of {side}, {:?}", scene.transparency);
                    assert_whole(&draw(renderer, &scene), &alone, [0.9, 0.1, 0.1], &what);
                }
            }
        }
    });
}

#[test]
fn panes_in_one_plane_follow_the_file() {
    on_each_driver(|renderer| {
        for (index, camera) in cameras().iter().enumerate() {
            for (side, tilt) in [(3.0, 0.0), (30.0, 23.0)] {
                let mut scene = only(camera, &square(2.0, tilt, 20.0));
                let (alone, what) = (draw(renderer, &scene), format!("camera {index}, {side} wide"));
                add(&mut scene, square(side, tilt, 0.0), two_sided(BLUE));
                assert_whole(&draw(renderer, &scene), &alone, [0.16, 0.0, 0.8], &what);
                scene.objects.reverse();
                assert_whole(&draw(renderer, &scene), &alone, [0.8, 0.0, 0.16], &what);
            }
        }
    });
}

#[test]
fn a_long_list_in_one_plane_follows_the_file_too() {
    let camera = &cameras()[0];
    let alone = only(camera, &square(2.0, 0.0, 20.0));
    on_each_driver(|renderer| {
        for count in [20, 200] {
            let mut scene = alone.clone();
            add(
                &mut scene,
                square(3.0, 0.0, 0.0).with_grid(Grid::new([count, 1, 1], [1e-4; 3])),
                two_sided(BLUE),
            );
            scene.objects.reverse();
            assert_whole(
                &draw(renderer, &scene),
                &draw(renderer, &alone),
                [0.8, 0.0, 0.2],
                &format!("{count}"),
            );
        }
    });
}

#[test]
fn panes_a_little_apart_go_by_depth() {
    on_each_driver(|renderer| {
        for camera in [&cameras()[0], &cameras()[3], &cameras()[4]] {
            let mut scene = only(camera, &square(2.0, 0.0, 20.0));
            let alone = renderer.render(&scene, [320, 240], 0.0).unwrap();
            add(&mut scene, square(4.0, 0.0, 0.0).with_position([0.0, -0.005, 0.0]), two_sided(BLUE));
            let image = renderer.render(&scene, [320, 240], 0.0).unwrap();
            assert_whole(&image, &alone, [0.8, 0.0, 0.16], "5 mm beneath");
        }
    });
}

#[test]
fn panes_that_cross_go_by_depth_right_up_to_the_crossing() {
    on_each_driver(|renderer| {
        for turns in [[30.0, -30.0], [10.0, 60.0]] {
            let mut scene = stage();
            for (turn, color) in turns.into_iter().zip([RED, BLUE]) {
                // The crossing is nearly upright, so it passes close by many pixels' centres.
                add(&mut scene, quad([0.0; 3], [3.0; 2]).with_rotation([0.0, turn, 1.0]), two_sided(color));
            }
            let listed = renderer.render(&scene, [320, 240], 0.0).unwrap();
            scene.objects.reverse();
            assert_alike(
                &renderer.render(&scene, [320, 240], 0.0).unwrap(),
                &listed,
                0,
                &format!("{turns:?}"),
            );
        }
    });
}

#[test]
fn within_a_mesh_ties_follow_the_triangles_whatever_their_indices() {
    let positions = [
        [-1.0, 0.0, 1.0],
        [1.0, 0.0, 1.0],
        [0.0, 0.0, -1.0],
        [-3.0, 0.0, 2.0],
        [3.0, 0.0, 2.0],
        [0.0, 0.0, -4.0],
    ];
    let vertices =
        Vertices::default().with_positions(positions).with_colors([RED, RED, RED, BLUE, BLUE, BLUE]);
    let scene = |camera: &Camera, indices: &[u32]| {
        let mut scene = stage().with_camera(camera.clone());
        let mesh = Mesh::new(vertices.clone().with_indices(indices)).unwrap();
        add(&mut scene, Object::new(mesh), two_sided([1.0; 4]).with_blend(Blend::Alpha));
        scene
    };
    on_each_driver(|renderer| {
        for camera in &cameras() {
            let alone = draw(renderer, &scene(camera, &[0, 1, 2]));
            assert_whole(
                &draw(renderer, &scene(camera, &[3, 4, 5, 0, 1, 2])),
                &alone,
                [0.8, 0.0, 0.16],
                "red last",
            );
            assert_whole(
                &draw(renderer, &scene(camera, &[0, 1, 2, 3, 4, 5])),
                &alone,
                [0.16, 0.0, 0.8],
                "blue last",
            );
        }
    });
}
