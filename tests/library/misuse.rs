//! Every wrong call is an error of the right kind, after which the renderer still works.

use std::fmt::Debug;
use std::sync::Arc;

use fogbank::{
    Camera, ErrorKind, Fog, Grid, Mesh, Object, Options, Renderer, Scene, Source, Texture, Vertices,
};
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};

use crate::common::{self, on_each_driver};
use crate::{BLACK, GREEN, RED, SIZE, middle, red, unlit};

#[track_caller]
fn assert_fails(result: fogbank::Result<impl Debug>, kind: ErrorKind, cause: &str) -> String {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(cause), "`{cause}` is not in: {error}");
    error.to_string()
}

#[test]
fn stale_and_foreign_ids_name_nothing() {
    on_each_driver(|renderer| {
        let (mut scene, stale) = red(Mesh::quad());
        let (copy, (_, foreign)) = (scene.clone(), red(Mesh::quad()));
        assert_eq!(middle(renderer, &scene), RED);
        assert!(scene.remove_material(stale).is_some());
        // This one takes the place that the removed one had.
        let live = scene.add_material(unlit([0.0, 1.0, 0.0]));
        for id in [stale, foreign] {
            assert!(scene.material(id).is_none() && scene.material_mut(id).is_none());
            assert!(scene.remove_material(id).is_none());
            scene.objects[0].material = Some(id);
            assert_fails(renderer.render(&scene, SIZE, 0.0), ErrorKind::Input, "object[0].material");
        }
        scene.objects[0].material = Some(live);
        assert_eq!([middle(renderer, &scene), middle(renderer, &copy)], [GREEN, RED]);
    });
}

#[test]
fn bad_sizes_and_times_are_refused() {
    let (scene, _) = red(Mesh::quad());
    on_each_driver(|renderer| {
        for size @ [width, height] in [[0, 32], [32, 0], [16_385, 1], [u32::MAX; 2]] {
            assert_fails(renderer.render(&scene, size, 0.0), ErrorKind::Input, &format!("{width}x{height}"));
            assert_fails(renderer.draw(&scene, size, 0.0), ErrorKind::Input, &format!("{width}x{height}"));
        }
        for time in [f64::NAN, f64::INFINITY] {
            assert_fails(renderer.render(&scene, SIZE, time), ErrorKind::Input, "time");
            assert_fails(
                renderer.render_sequence(&scene, SIZE, [0.0, time], |_| Ok(())),
                ErrorKind::Input,
                "time",
            );
        }
        assert_eq!(renderer.render(&scene, [1, 1], -1e9).unwrap().rgba(), RED);
    });
}

#[test]
fn code_gets_the_answers_that_a_file_gets() {
    type Spoil = fn(&mut Scene);
    let faults: [(&str, Spoil); 7] = [
        ("fog.density=-1", |scene| scene.fog = Some(Fog::default().with_density(-1.0))),
        ("fog.end=nan", |scene| scene.fog = Some(Fog::default().with_end(f32::NAN))),
        ("samples=3", |scene| scene.samples = 3),
        ("camera={near=9,far=2}", |scene| {
            scene.camera = Some(Camera::default().with_near(9.0).with_far(2.0))
        }),
        ("camera={position=[0,0,0],target=[0,0,0]}", |scene| {
            scene.camera = Some(Camera::default().with_position([0.0; 3]))
        }),
        ("object.0.position=[0,inf,0]", |scene| scene.objects[0].position[1] = f32::INFINITY),
        ("object.0.grid.count=[9999,9999,9999]", |scene| {
            scene.objects[0].grid = Grid::new([9999; 3], [1.0; 3])
        }),
    ];
    on_each_driver(|renderer| {
        for (setting, spoil) in faults {
            let (mut scene, _) = red(Mesh::quad());
            spoil(&mut scene);
            let message = assert_fails(renderer.render(&scene, SIZE, 0.0), ErrorKind::Input, "`");
            assert_fails(scene.check(), ErrorKind::Input, &message);
            // The command loads through `Source`.
            assert_fails(Source::new("fog-cubes").with_override(setting).load(), ErrorKind::Input, &message);
        }
        assert_eq!(middle(renderer, &red(Mesh::quad()).0), RED);
    });
}

#[test]
fn bad_vertices_and_pixels_never_become_a_mesh_or_a_texture() {
    let triangle = || Vertices::default().with_positions([[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    assert_fails(Mesh::new(triangle().with_indices([0, 1, 3])), ErrorKind::Input, "index 3");
    assert_fails(Mesh::new(triangle().with_indices([0, 1])), ErrorKind::Input, "2 corners");
    assert_fails(Mesh::new(triangle().with_uvs([[0.0; 2]])), ErrorKind::Input, "3 positions");
    assert_fails(Mesh::new(triangle().with_normals([[f32::NAN; 3]; 3])), ErrorKind::Input, "normals");
    assert_fails(Texture::new([2, 2], [0; 15]), ErrorKind::Input, "16 bytes");
    assert_fails(Texture::new([0, 0], []), ErrorKind::Input, "0x0");
}

#[test]
fn what_is_empty_draws_nothing() {
    let (mut scene, id) = red(Mesh::new(Vertices::default()).unwrap());
    let cube = Object::new(Mesh::cube()).with_material(id);
    scene.objects.extend([cube.clone().with_scale([0.0; 3]), cube.with_grid(Grid::new([2, 0, 2], [1.0; 3]))]);
    on_each_driver(|renderer| {
        renderer.finish().unwrap();
        assert_eq!(middle(renderer, &scene), BLACK);
        assert_eq!(middle(renderer, &Scene::default().with_background([0.0; 3])), BLACK);
    });
}

#[test]
fn presenting_needs_a_window() {
    struct Closed;
    impl HasWindowHandle for Closed {
        fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
            Err(HandleError::Unavailable)
        }
    }
    impl HasDisplayHandle for Closed {
        fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
            Err(HandleError::Unavailable)
        }
    }
    let (scene, _) = red(Mesh::quad());
    on_each_driver(|renderer| {
        assert_fails(renderer.present(&scene, SIZE, 0.0), ErrorKind::Input, "for_window");
        assert_eq!(middle(renderer, &scene), RED);
    });
    assert_fails(
        Renderer::for_window(&Options::default(), Arc::new(Closed)).map(drop),
        ErrorKind::Window,
        "",
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_window_takes_any_size_and_outlasts_a_bad_scene() {
    let ((good, _), bad) = (red(Mesh::quad()), Scene::default().with_samples(3));
    for device in common::devices() {
        let options = Options::default().with_device(device).with_validate(true);
        let mut renderer = Renderer::for_window(&options, crate::x11::Window::open(SIZE)).unwrap();
        assert_fails(renderer.present(&good, [u32::MAX; 2], 0.0), ErrorKind::Input, "window");
        for claimed in [SIZE, [1, 1], [900, 3]] {
            assert_fails(renderer.present(&bad, claimed, 0.0), ErrorKind::Input, "samples");
            assert_fails(renderer.present(&good, claimed, f64::NAN), ErrorKind::Input, "time");
            assert!(renderer.present(&good, claimed, 0.0).unwrap());
            assert_eq!(middle(&mut renderer, &good), RED);
        }
        renderer.close().unwrap();
    }
}

#[test]
fn an_unknown_device_is_named_in_the_error() {
    common::devices();
    for device in ["no such device", "99"] {
        let error = Renderer::new(&Options::default().with_device(device)).map(drop).unwrap_err();
        assert!(error.to_string().contains(device), "{error}");
    }
}

#[test]
fn a_renderer_may_end_with_frames_in_flight() {
    let scene = Source::new("glass").load().unwrap();
    on_each_driver(|renderer| {
        (0..3).for_each(|_| renderer.draw(&scene, [128; 2], 0.0).unwrap());
        assert!(renderer.stats().draw_calls > 0);
    });
}

#[cfg(feature = "viewer")]
#[test]
fn the_viewer_refuses_bad_input_before_it_needs_a_display() {
    let viewer = |name| fogbank::Viewer::new(Source::new(name));
    assert_fails(viewer("missing.toml").run(), ErrorKind::Input, "missing.toml");
    assert_fails(viewer("glass").with_size([0, 9]).run(), ErrorKind::Input, "0x9");
}
