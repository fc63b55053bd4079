//! A renderer in a window, under X11 on both CPU drivers, with what real hardware does to it injected.
//! Each fault ends in the right picture or in a typed error, with nothing left behind.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ash::vk;

use crate::gpu::faults::{self, Call, Pretence};
use crate::gpu::{Barrier, Frames, Swapchain, Usage};
use crate::render::resources::{Alpha, TextureUsage};
use crate::scene::Content;
use crate::test_x11::Window;
use crate::{
    Camera, ErrorKind, Fog, Material, Mesh, Options, Renderer, Result, Scene, Texture, Transparency,
    test_drivers,
};

const SIZE: [u32; 2] = [48, 32];
const SCENE: &str = "camera = { position = [0, 1, 3], orbit = [0, 7, 0] }
    fog = { start = 1, end = 5, color = [0.2, 0.4, 0.9] }
    object = [{ mesh = 'cube', material = { texture = 'builtin:checker' } }]";

struct Rig {
    renderer: Renderer,
    window: Arc<Window>,
    scene: Scene,
    /// Moves on with each frame, so that an old picture never passes for a new one.
    time: f64,
}

impl Rig {
    fn present(&mut self, size: [u32; 2]) -> Result<bool> {
        self.time += 1.0;
        self.renderer.present(&self.scene, size, self.time)
    }

    /// Presents one frame, in which the next call of this kind gets `result`.
    fn present_despite(&mut self, call: Call, result: vk::Result) -> Result<bool> {
        faults::plan(call, 0, result);
        let outcome = self.present(SIZE);
        assert!(faults::happened(), "no {call:?} call was made");
        outcome
    }

    /// The window must come to hold the latest frame, as `render` draws it at `size`.
    #[track_caller]
    fn assert_shows(&mut self, size: [u32; 2]) {
        let expected = self.renderer.render(&self.scene, size, self.time).unwrap();
        // A driver may present on a thread of its own.
        let start = Instant::now();
        while self.window.rgba() != expected.rgba() {
            assert!(start.elapsed() < Duration::from_secs(30), "the window lacks frame {}", self.time);
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Enough frames to use every fence and semaphore again. Returns the device memory in use.
    #[track_caller]
    fn assert_works(&mut self) -> u64 {
        (0..4).for_each(|_| assert!(self.present(SIZE).unwrap()));
        self.assert_shows(SIZE);
        self.assert_shows(SIZE);
        self.renderer.stats().memory
    }

    fn swapchain(&mut self) -> Option<&mut Swapchain> {
        self.renderer.frame_loop.window.as_mut()?.swapchain.as_mut()
    }

    fn objects_created(&self) -> u64 {
        self.renderer.frame_loop.device.objects_created()
    }
}

fn open(device: &str, window: &Arc<Window>) -> Result<Rig> {
    let options = Options::default().with_device(device).with_validate(true);
    let (renderer, scene) = (Renderer::for_window(&options, window.clone())?, Scene::from_toml(SCENE, ".")?);
    Ok(Rig { renderer, window: window.clone(), scene, time: 0.0 })
}

/// Validation names any Vulkan object that is left, and the surface would hold on to the window.
fn close(Rig { renderer, window, .. }: Rig, other_owners: usize) {
    renderer.close().unwrap();
    assert_eq!(Arc::strong_count(&window), 1 + other_owners);
}

fn in_each_window(test: impl Fn(&mut Rig)) {
    for device in test_drivers::devices() {
        println!("on {device}");
        let mut rig = open(device, &Window::open(SIZE)).unwrap();
        test(&mut rig);
        close(rig, 0);
    }
}

#[test]
fn only_an_animated_frame_of_exact_glass_overlaps_with_the_next() {
    in_each_window(|rig| {
        let panes = "camera = {}
            object = [{ mesh = 'quad', scale = 9, material.color = [1, 0, 0, 0.1], grid.count = [1, 1, 8] }]";
        rig.scene = Scene::from_toml(panes, ".").unwrap();
        // Eight layers overflow the first guess, which `present` must say at once.
        assert!(!rig.present(SIZE).unwrap());
        assert!(rig.present(SIZE).unwrap());
        assert_eq!(rig.renderer.frame_loop.frames.in_flight(), 0);
        for frame in 1..5 {
            assert!(rig.renderer.present_animated(&rig.scene, SIZE, rig.time).unwrap());
            assert_eq!(rig.renderer.frame_loop.frames.in_flight(), frame.min(2));
        }
        rig.assert_shows(SIZE);
    });
}

/// Most of it lies behind the first frame's camera.
const YARD: &str = "camera = { position = [0, 1, 6], target = [0, 1, 9] }
    fog = { mode = 'exp', density = 0.02, scatter = 0.2 }
    background = [0.1, 0.2, 0.3, 0.5]
    fog_volume = [{ density = 0.3 }, { position = [1, 0, 0] }]
    light = [{ direction = [-1, -2, -1], intensity = 0.5, shadows = true }]
    material.glass = { color = [0.2, 0.5, 0.9, 0.5], specular = [0.1, 0.1, 0.1], emissive = [0.1, 0, 0] }
    target.feed = { size = [8, 8] }
    object = [
        { mesh = 'cube', position = [0, -1, -20], grid = { count = [9, 1, 9], step = [3, 0, 3] } },
        { mesh = 'teapot', material = 'glass' },
        { mesh = 'quad', position = [2, 0, 0], material = { shading = 'unlit', texture = 'target:feed' } },
    ]";

#[test]
fn after_the_first_frame_no_move_of_the_camera_or_of_a_slider_compiles() {
    fn glass(scene: &mut Scene) -> &mut Material {
        scene.material_mut(scene.find_material("glass").unwrap()).unwrap()
    }
    type Change = fn(&mut Scene);
    let changes: [(&str, Change); 13] = [
        ("turning round", |scene| scene.camera = Some(Camera::default())),
        ("coming close, for cascades", |scene| {
            scene.camera = Some(Camera::default().with_target([0.0, 0.0, 4.9]))
        }),
        ("backing off", |scene| scene.camera = Some(Camera::default().with_position([0.0, 60.0, 60.0]))),
        ("seeing few cubes", |scene| scene.camera = Some(Camera::default().with_position([0.0, 3.0, 1.0]))),
        ("a step of fog", |scene| scene.fog.iter_mut().for_each(|fog| fog.start = fog.end)),
        ("empty volumes", |scene| scene.fog_volumes.iter_mut().for_each(|volume| volume.density = 0.0)),
        ("no scatter", |scene| scene.fog.iter_mut().for_each(|fog| fog.scatter = 0.0)),
        ("an opaque background", |scene| scene.background = Some([0.0; 3].into())),
        ("a bright light", |scene| scene.lights[0].intensity = 9.0),
        ("faint glass", |scene| glass(scene).color = Some([1.0, 1.0, 1.0, 0.1].into())),
        ("no highlight", |scene| glass(scene).specular = Some([0.0; 3].into())),
        ("no glow", |scene| glass(scene).emissive = Some([0.0; 3].into())),
        ("solid glass", |scene| glass(scene).color = Some([1.0; 3].into())),
    ];
    let full = Scene::from_toml(YARD, ".").unwrap();
    // This one is drawn straight to the picture's bytes while its light is dim.
    let mut plain = full.clone().with_transparency(Transparency::Sorted).with_fog(Fog::default());
    (plain.background, plain.fog_volumes) = (None, Vec::new());
    plain.objects.pop();
    for scene in [full, plain] {
        in_each_window(|rig| {
            let compiled = |rig: &Rig| rig.renderer.frame_loop.preparer.resources.pipelines.count();
            rig.scene = scene.clone();
            rig.present(SIZE).unwrap();
            let at_first = compiled(rig);
            for (name, change) in changes {
                change(&mut rig.scene);
                rig.present(SIZE).unwrap();
                assert_eq!(compiled(rig), at_first, "{name}");
            }
            rig.assert_shows(SIZE);
        });
    }
}

#[test]
fn a_fault_of_the_window_costs_no_mesh_or_texture() {
    in_each_window(|rig| {
        rig.assert_works();
        let texture = |rig: &Rig| {
            let Content::Pixels(pixels) = Texture::checker().content else { unreachable!() };
            let usage = TextureUsage { mipmaps: true, srgb: true, alpha: Alpha::Plain };
            rig.renderer.frame_loop.preparer.resources.textures.get(&pixels, usage).view.clone()
        };
        let mesh = |rig: &Rig| {
            let meshes = &rig.renderer.frame_loop.preparer.resources.meshes;
            meshes.get(&Mesh::cube().0.parts[0].geometry).indices.buffer.clone()
        };
        let before = (texture(rig), mesh(rig));
        assert!(rig.present_despite(Call::Acquire, vk::Result::ERROR_SURFACE_LOST_KHR).unwrap());
        assert!(Arc::ptr_eq(&texture(rig), &before.0) && Arc::ptr_eq(&mesh(rig), &before.1));
    });
}

#[test]
fn a_suboptimal_image_is_shown_and_its_swapchain_replaced() {
    in_each_window(|rig| {
        let memory = rig.assert_works();
        for call in [Call::Acquire, Call::Present] {
            assert!(rig.present_despite(call, vk::Result::SUBOPTIMAL_KHR).unwrap(), "{call:?}");
            rig.assert_shows(SIZE);
            assert!(!rig.swapchain().unwrap().suits(SIZE));
            assert_eq!(rig.assert_works(), memory);
        }
    });
}

/// Had the frame's fence been reset for an image that never came, the next turn would hang.
#[test]
fn an_out_of_date_swapchain_asks_for_another_frame() {
    in_each_window(|rig| {
        let memory = rig.assert_works();
        for call in [Call::Acquire, Call::Present] {
            for _ in 0..3 {
                assert!(!rig.present_despite(call, vk::Result::ERROR_OUT_OF_DATE_KHR).unwrap(), "{call:?}");
                assert!(!rig.swapchain().unwrap().suits(SIZE));
            }
            assert_eq!(rig.assert_works(), memory);
        }
    });
}

#[test]
fn a_window_that_frees_no_image_keeps_its_swapchain() {
    in_each_window(|rig| {
        rig.assert_works();
        let created = rig.objects_created();
        for result in [vk::Result::TIMEOUT, vk::Result::NOT_READY, vk::Result::TIMEOUT] {
            assert!(!rig.present_despite(Call::Acquire, result).unwrap());
            assert!(rig.present(SIZE).unwrap());
        }
        assert_eq!(rig.objects_created(), created);
        rig.assert_works();
    });
}

#[test]
fn a_resize_that_the_caller_has_not_heard_of_is_caught_up_with() {
    in_each_window(|rig| {
        rig.assert_works();
        for size in [[70, 50], [20, 10]] {
            rig.window.resize(size);
            assert!((0..3).any(|_| rig.present(SIZE).unwrap()));
            rig.assert_shows(size);
        }
    });
}

#[test]
fn a_lost_surface_is_made_again() {
    in_each_window(|rig| {
        let memory = rig.assert_works();
        for call in [Call::Acquire, Call::Present] {
            assert!(rig.present_despite(call, vk::Result::ERROR_SURFACE_LOST_KHR).unwrap(), "{call:?}");
            rig.assert_shows(SIZE);
            assert_eq!(rig.assert_works(), memory);
        }
    });
}

#[test]
fn a_surface_that_stays_lost_is_an_error_of_the_window() {
    in_each_window(|rig| {
        let memory = rig.assert_works();
        faults::pretend(Some(Pretence::Lost));
        rig.window.resize([20, 20]);
        for _ in 0..2 {
            assert_eq!(rig.present([20, 20]).unwrap_err().kind(), ErrorKind::Window);
            rig.renderer.render(&rig.scene, SIZE, 0.0).unwrap();
        }
        faults::pretend(None);
        rig.window.resize(SIZE);
        assert_eq!(rig.assert_works(), memory);
    });
}

#[test]
fn a_window_with_no_area_needs_nothing() {
    in_each_window(|rig| {
        for _before_and_after_the_first_frame in 0..2 {
            let created = rig.objects_created();
            for size in [[0, 0], [48, 0], [0, 32]] {
                assert!(rig.present(size).unwrap());
            }
            assert_eq!(rig.objects_created(), created);
            rig.assert_works();
        }
        // On Windows the surface has no area before the program hears that it is minimised.
        faults::pretend(Some(Pretence::Minimised));
        assert!(!rig.present_despite(Call::Acquire, vk::Result::ERROR_OUT_OF_DATE_KHR).unwrap());
        assert!(rig.present(SIZE).unwrap() && rig.present(SIZE).unwrap());
        assert!(rig.swapchain().is_none());
        faults::pretend(None);
        rig.assert_works();
    });
}

#[test]
fn an_srgb_swapchain_shows_the_same_bytes() {
    in_each_window(|rig| {
        faults::pretend(Some(Pretence::OnlySrgb));
        rig.assert_works();
        faults::pretend(None);
        assert_eq!(rig.swapchain().unwrap().format, vk::Format::B8G8R8A8_SRGB);
    });
}

/// Holding two images at once takes them out of any rotation.
#[test]
fn present_semaphores_go_by_image_and_acquire_semaphores_by_frame() {
    in_each_window(|rig| {
        rig.assert_works();
        let device = rig.renderer.frame_loop.device.clone();
        let (mut frames, swapchain) = (Frames::new(&device).unwrap(), rig.swapchain().unwrap());
        let mut seen = Vec::new();
        for at_once in [1, 2, 1, 2, 2, 1] {
            let mut held = Vec::new();
            for _ in 0..at_once {
                let frame = frames.current();
                frames.begin().unwrap();
                let image =
                    std::iter::repeat_with(|| swapchain.acquire(frame).unwrap()).flatten().next().unwrap();
                assert_eq!(image.view.image.description.usage, vk::ImageUsageFlags::COLOR_ATTACHMENT);
                frames.recorder().barrier([Barrier::image(&image.view, Usage::Acquired, Usage::Present)]);
                frames.submit(Some(&image)).unwrap();
                seen.push((Arc::as_ptr(&image.view), image.drawn, frame, image.free));
                held.push(image);
            }
            held.into_iter().rev().for_each(|image| assert!(swapchain.present(image).unwrap()));
        }
        for (image, drawn, frame, free) in &seen {
            assert!(seen.iter().all(|other| (other.0 == *image) == (other.1 == *drawn)));
            assert!(seen.iter().all(|other| (other.2 == *frame) == (other.3 == *free)));
        }
    });
}

#[test]
fn running_out_of_memory_at_each_step_of_a_resize_is_survived() {
    in_each_window(|rig| {
        let memory = rig.assert_works();
        for step in 0.. {
            rig.window.resize([30, 40]);
            faults::plan(Call::Create, step, vk::Result::ERROR_OUT_OF_DEVICE_MEMORY);
            let outcome = rig.present([30, 40]);
            if !faults::happened() {
                assert!(outcome.unwrap() && step > 8, "only {step} steps");
                break;
            }
            assert_eq!(outcome.unwrap_err().kind(), ErrorKind::OutOfMemory, "step {step}");
            rig.window.resize(SIZE);
            assert_eq!(rig.assert_works(), memory, "step {step}");
        }
    });
}

/// The image is then acquired and never presented, with a signal on its way.
#[test]
fn a_frame_that_fails_after_acquiring_is_survived() {
    in_each_window(|rig| {
        let memory = rig.assert_works();
        for call in [Call::Submit, Call::Acquire, Call::Present] {
            let error = rig.present_despite(call, vk::Result::ERROR_OUT_OF_HOST_MEMORY).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{call:?}");
            assert_eq!(rig.assert_works(), memory, "{call:?}");
        }
    });
}

#[test]
fn after_a_lost_device_a_new_renderer_takes_over_the_window() {
    for device in test_drivers::devices() {
        let window = Window::open(SIZE);
        for call in [Call::Submit, Call::Wait, Call::Acquire, Call::Present] {
            let mut rig = open(device, &window).unwrap();
            rig.assert_works();
            (0..2).for_each(|_| assert!(rig.present(SIZE).unwrap()));
            let error = rig.present_despite(call, vk::Result::ERROR_DEVICE_LOST).unwrap_err();
            assert_eq!([error.kind(), rig.present(SIZE).unwrap_err().kind()], [ErrorKind::DeviceLost; 2]);
            close(rig, 1);
        }
    }
}

/// A process gets one event loop, so each viewer runs in a copy of this program.
#[cfg(feature = "viewer")]
#[test]
fn the_viewer_outlives_a_lost_device_or_surface() {
    let faults = [
        (Call::Submit, vk::Result::ERROR_DEVICE_LOST),
        (Call::Present, vk::Result::ERROR_SURFACE_LOST_KHR),
        (Call::Acquire, vk::Result::ERROR_OUT_OF_DATE_KHR),
    ];
    let devices = test_drivers::devices();
    let cases: Vec<_> = devices.iter().flat_map(|device| faults.map(|fault| (device, fault))).collect();
    if let Ok(case) = std::env::var("FOGBANK_VIEWER_FAULT") {
        let (device, (call, result)) = cases[case.parse::<usize>().unwrap()];
        faults::plan(call, 4, result);
        let options = Options::default().with_device(device).with_validate(true);
        let viewer = crate::Viewer::new(crate::Source::new("fog-cubes")).with_options(options);
        viewer.with_size([200, 100]).with_frames(8).run().unwrap();
        return assert!(faults::happened());
    }
    let server = crate::test_x11::Server::start();
    for (index, case) in cases.iter().enumerate() {
        let mut copy = std::process::Command::new(std::env::current_exe().unwrap());
        copy.arg("the_viewer_outlives").env("FOGBANK_VIEWER_FAULT", index.to_string());
        copy.env("DISPLAY", &server.display).env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        let output = copy.output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && printed.contains("1 passed"), "{case:?}: {output:?}");
    }
}
