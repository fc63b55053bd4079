//! Matrices for objects and cameras, and fitting an object to a size and to the ground.

use fogbank::{Axis, Camera, Mesh, Object, Scene, Vertices};
use glam::{DMat4, DVec3, DVec4};

use crate::harness::*;

fn rows(matrix: DMat4) -> fogbank::Matrix {
    matrix.transpose().to_cols_array_2d()
}

#[test]
fn a_matrix_draws_what_moving_the_vertices_does() {
    let corners = [[0.0, 1.0, 0.0], [-1.0, -0.5, 0.6], [1.0, -0.5, 0.6], [0.0, -0.5, -1.0]].map(DVec3::from);
    let lit = || scene("camera = { position = [1, 2, 5] }\nlight = [{ direction = [-1, -2, -3] }]");
    let tetrahedron = |world_from_mesh: DMat4| {
        // A mirror turns each face inside out, which an object's matrix undoes.
        let order = if world_from_mesh.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        let faces = [[0, 1, 2], [0, 2, 3], [0, 3, 1], [1, 3, 2]].map(|face| order.map(|corner| face[corner]));
        let moved = |&corner: &usize| world_from_mesh.transform_point3(corners[corner]).as_vec3().to_array();
        Mesh::new(Vertices::default().with_positions(Vec::from_iter(faces.as_flattened().iter().map(moved))))
            .unwrap()
    };
    let turned = DMat4::from_translation(DVec3::new(0.5, -0.2, 0.3)) * DMat4::from_rotation_y(0.7);
    let sheared = DMat4 { y_axis: DVec4::new(0.8, 1.2, 0.3, 0.0), ..turned };
    let mirrored = sheared * DMat4::from_scale(DVec3::new(-1.0, 1.0, 1.0));
    on_each_driver(|renderer| {
        for matrix in [turned, sheared, mirrored] {
            let (mut posed, mut moved) = (lit(), lit());
            posed.objects.push(Object::new(tetrahedron(DMat4::IDENTITY)).with_matrix(rows(matrix)));
            moved.objects.push(Object::new(tetrahedron(matrix)));
            let (posed, moved) = (draw(renderer, &posed), draw(renderer, &moved));
            assert!(share_unlike(&posed, &moved, 1) < 0.001, "{matrix}");
            assert!(share_unlike(&posed, &draw(renderer, &lit()), 1) > 0.03, "{matrix}");
        }
    });
}

#[test]
fn a_camera_takes_the_pose_that_its_calibration_gives() {
    on_each_driver(|renderer| {
        for hand in ["right", "left"] {
            let aimed = scene(&format!(
                "handedness = '{hand}'
                camera = {{ position = [2, 1, 4], target = [0.3, 0, 0], up = [0.3, 1, 0] }}
                object = [{{ mesh = 'teapot' }}]"
            ));
            let pose = aimed.calibration(SIZE, 0.0).unwrap().world_from_camera;
            let posed = aimed.clone().with_camera(Camera::default().with_world_from_camera(pose));
            assert!(share_unlike(&draw(renderer, &posed), &draw(renderer, &aimed), 1) < 0.001, "{hand}");
        }
    });
}

#[test]
fn an_object_is_fitted_to_a_size_and_rests_on_the_ground() {
    let far_off = [[100.0, 50.0, 7.0], [140.0, 50.0, 7.0], [100.0, 60.0, 27.0]];
    let object = Object::new(Mesh::new(Vertices::default().with_positions(far_off)).unwrap());
    let by_matrix = object.clone().with_matrix(rows(DMat4::from_translation(DVec3::new(3.0, 9.0, 0.0))));
    for object in [object.with_position([3.0, 9.0, 0.0]), by_matrix] {
        let mut scene = Scene::default();
        scene.objects.push(object.fitted_to(2.0).resting_at(-1.0, Axis::Y));
        let [low, high] = scene.bounds_at(0.0).unwrap().map(DVec3::from);
        assert!(low.abs_diff_eq(DVec3::new(2.0, -1.0, -0.5), 1e-4), "{low}");
        assert!(high.abs_diff_eq(DVec3::new(4.0, -0.5, 0.5), 1e-4), "{high}");
    }

    // A cube that stands on an edge is √2 times as high as its side.
    let tilted = scene(
        "up = 'z'\nground.height = 2\nobject = [{ mesh = 'cube', rotation = [45, 0, 0], fit = 3, rest = true }]",
    );
    assert!((tilted.objects[0].position[2] - (2.0 + 1.5 * 2.0_f32.sqrt())).abs() < 1e-4);
}
