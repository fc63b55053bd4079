//! Bad days, injected. Validation is on throughout, and reports any object that leaks.

use ash::vk;

use crate::gpu::faults::{self, Call};
use crate::test_drivers::{devices, on_each_driver};
use crate::{
    Camera, ErrorKind, Fog, FogMode, Light, Material, Mesh, Object, Options, Renderer, Scene, Shading,
    Target, Texture,
};

const SIZE: [u32; 2] = [24, 16];

/// Makes every kind of Vulkan object: it has a target, shadows, shafts and exact transparency.
fn busy_scene() -> Scene {
    let mut scene = Scene::default();
    scene.fog = Some(Fog::default().with_mode(FogMode::Exp).with_scatter(0.5));
    scene.lights.push(Light::default().with_shadows(true));
    scene.targets.push(Target::new("screen").with_size([8, 8]));
    let screen = scene.add_material(Material::default().with_texture(Texture::target("screen")));
    let glass = scene.add_material(Material::default().with_color([1.0, 0.0, 0.0, 0.5]));
    scene.objects.push(Object::new(Mesh::quad()).with_material(screen));
    scene.objects.push(Object::new(Mesh::cube()).with_material(glass).with_position([0.5, 0.0, 0.5]));
    scene
}

fn validating(device: &str) -> Options {
    Options::default().with_device(device).with_validate(true)
}

#[test]
fn out_of_memory_at_each_allocation_of_a_new_renderer_is_an_error() {
    for device in devices() {
        let allocations = (0..).take_while(|&after| {
            faults::plan(Call::Create, after, vk::Result::ERROR_OUT_OF_HOST_MEMORY);
            let outcome = Renderer::new(&validating(device)).map(drop).map_err(|error| error.kind());
            let failed = faults::happened();
            assert_eq!(outcome, if failed { Err(ErrorKind::OutOfMemory) } else { Ok(()) }, "after {after}");
            failed
        });
        assert!(allocations.count() > 10);
    }
}

#[test]
fn out_of_memory_at_each_allocation_of_a_frame_is_an_error_that_passes() {
    let scene = busy_scene();
    for device in devices() {
        let mut untroubled = Renderer::new(&validating(device)).unwrap();
        let expected = untroubled.render(&scene, SIZE, 0.0).unwrap();

        let allocations = (0..).take_while(|&after| {
            let mut renderer = Renderer::new(&validating(device)).unwrap();
            faults::plan(Call::Create, after, vk::Result::ERROR_OUT_OF_DEVICE_MEMORY);
            let outcome = renderer.render(&scene, SIZE, 0.0).map(drop).map_err(|error| error.kind());
            let failed = faults::happened();
            assert_eq!(outcome, if failed { Err(ErrorKind::OutOfMemory) } else { Ok(()) }, "after {after}");
            // Drawing compiles every shader, which is too slow to do each time.
            if failed && after % 8 == 0 {
                assert!(renderer.render(&scene, SIZE, 0.0).unwrap() == expected, "after {after}");
                let (used, usual) = (renderer.stats().memory, untroubled.stats().memory);
                assert!(used <= usual, "{used} bytes in place of {usual}, after {after}");
            }
            renderer.close().unwrap();
            failed
        });
        assert!(allocations.count() > 50);
    }
}

#[test]
fn a_lost_device_is_an_error_that_stays() {
    let scene = busy_scene();
    for call in [Call::Submit, Call::Wait] {
        on_each_driver(|renderer| {
            renderer.draw(&scene, SIZE, 0.0).unwrap();
            faults::plan(call, 0, vk::Result::ERROR_DEVICE_LOST);
            assert_eq!(renderer.render(&scene, SIZE, 0.0).unwrap_err().kind(), ErrorKind::DeviceLost);
            assert!(faults::happened());
            assert_eq!(renderer.render(&scene, SIZE, 0.0).unwrap_err().kind(), ErrorKind::DeviceLost);
            assert_eq!(renderer.finish().unwrap_err().kind(), ErrorKind::DeviceLost);
        });
    }
}

#[test]
fn out_of_memory_at_submit_or_at_wait_is_an_error_that_passes() {
    let scene = busy_scene();
    for call in [Call::Submit, Call::Wait] {
        on_each_driver(|renderer| {
            faults::plan(call, 0, vk::Result::ERROR_OUT_OF_HOST_MEMORY);
            assert_eq!(renderer.render(&scene, SIZE, 0.0).unwrap_err().kind(), ErrorKind::OutOfMemory);
            let first = renderer.render(&scene, SIZE, 0.0).unwrap();
            assert!(first == renderer.render(&scene, SIZE, 0.0).unwrap());
        });
    }
}

#[test]
fn synchronization_validation_notices_a_missing_barrier() {
    let mut scene = Scene::default();
    scene.objects.push(Object::new(Mesh::cube()));
    for device in devices() {
        let mut renderer = Renderer::new(&validating(device)).unwrap();
        faults::skip_memory_barriers(true);
        let error = renderer.render(&scene, SIZE, 0.0).unwrap_err();
        faults::skip_memory_barriers(false);
        assert_eq!(error.kind(), ErrorKind::Validation);
        assert!(error.to_string().contains("SYNC-HAZARD"), "{error}");
        // Messages and debuggers see the objects' names.
        assert!(error.to_string().contains("a mesh"), "{error}");
    }
}

#[test]
fn textures_too_large_for_one_submission_all_arrive() {
    let mut scene = Scene::default();
    let colors = (0..9).map(|index| [25 * index, 255 - 25 * index, 0, 255]);
    for (color, x) in colors.clone().zip(-4..) {
        let texture = Texture::new([2048; 2], color.repeat(2048 * 2048)).unwrap();
        let material =
            scene.add_material(Material::default().with_shading(Shading::Unlit).with_texture(texture));
        scene
            .objects
            .push(Object::new(Mesh::quad()).with_material(material).with_position([x as f32, 0.0, 0.0]));
    }
    scene.camera = Some(Camera::default().with_orthographic(1.0));
    on_each_driver(|renderer| {
        let picture = renderer.render(&scene, [9, 1], 0.0).unwrap();
        let mut channels = picture.rgba.iter().zip(colors.clone().flatten());
        assert!(channels.all(|(drawn, wanted)| drawn.abs_diff(wanted) <= 2), "{:?}", picture.rgba);
    });
}

#[test]
fn a_steady_frame_creates_nothing() {
    let scene = busy_scene();
    on_each_driver(|renderer| {
        let mut created_after = |frames: std::ops::Range<u32>| {
            frames.for_each(|frame| renderer.draw(&scene, SIZE, frame.into()).unwrap());
            renderer.stats().objects_created
        };
        assert_eq!(created_after(0..4), created_after(4..12));
    });
}
