//! The drivers that are here, treated as those that are not.

use ash::vk;

use super::scene;
use crate::gpu::faults::{self, Call};
use crate::gpu::quirks::Quirks;
use crate::gpu::{Device, PipelineCache};
use crate::render::frame::FrameLoop;
use crate::test_drivers::{devices_with_swiftshader, on_driver, on_each_driver};
use crate::{Image, Options, Renderer, Scene};

/// Opens the renderer's device again, with other quirks.
fn change_quirks(renderer: &mut Renderer, change: impl FnOnce(&mut Quirks)) {
    let old = &renderer.frame_loop.device;
    let mut capabilities = old.capabilities.clone();
    change(&mut capabilities.quirks);
    let device = Device::new(&old.instance, old.physical, capabilities, false).unwrap();
    renderer.frame_loop = FrameLoop::new(device, &Options::default(), None).unwrap();
}

fn largest_difference(a: &Image, b: &Image) -> u8 {
    a.rgba.iter().zip(&b.rgba).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

/// SwiftShader gives all of a pixel's samples one `gl_FragCoord.z`, as Intel's driver and Metal do. Without the
/// quirk, it stands for any driver that does so unannounced.
#[test]
fn crossing_panes_are_ordered_for_each_sample_without_knowing_where_the_driver_takes_depth() {
    let panes = scene(
        "camera = { position = [0, 0, 3] }
        samples = 4
        transparency = 'exact'
        [[object]]
        mesh = 'quad'
        scale = 4
        rotation = [3, 20, 0]
        material = { shading = 'unlit', color = [1, 0, 0, 0.99] }
        [[object]]
        mesh = 'quad'
        scale = 4
        rotation = [-3, -20, 0]
        material = { shading = 'unlit', color = [0, 1, 0, 0.99] }",
    );
    for device in devices_with_swiftshader() {
        on_driver(device, &Options::default(), |renderer| {
            change_quirks(renderer, |quirks| quirks.one_depth_per_pixel = false);
            let picture = renderer.render(&panes, [48; 2], 0.0).unwrap();
            // The crossing is a slanted line, and a pixel that it divides holds both colours.
            let is_divided = |x, y| picture.pixel(x, y).unwrap()[..2].iter().all(|&value| value > 100);
            let divided = (8..40).filter(|&y| (0..48).any(|x| is_divided(x, y))).count();
            assert!(divided >= 16, "{divided} of 32 rows");
        });
    }
}

fn lit_crate() -> Scene {
    scene(
        "camera = {}
        light = [{ direction = [-1, -2, -1], shadows = true }]
        object = [{ mesh = 'cube', material = { texture = 'builtin:crate', stages = [{ file = 'builtin:checker' }] } }]",
    )
}

#[test]
fn under_moltenvk_there_is_no_pipeline_cache_and_the_picture_is_the_same() {
    let Quirks { compiles_whole_cache, .. } = Quirks::of(&Default::default(), vk::DriverId::MOLTENVK);
    let objects_of_a_cache = |renderer: &Renderer| {
        let before = faults::count(Call::Create);
        drop(PipelineCache::new(&renderer.frame_loop.device).unwrap());
        faults::count(Call::Create) - before
    };
    on_each_driver(|renderer| {
        let expected = renderer.render(&lit_crate(), [32; 2], 0.0).unwrap();
        assert_eq!(objects_of_a_cache(renderer), 1);
        change_quirks(renderer, |quirks| quirks.compiles_whole_cache = compiles_whole_cache);
        assert_eq!(objects_of_a_cache(renderer), 0);
        assert!(renderer.render(&lit_crate(), [32; 2], 0.0).unwrap() == expected);
    });
}

/// Every driver is given lavapipe's budget, so they take the same steps, and only lavapipe could stop early.
#[test]
fn a_march_through_many_beams_ends_within_lavapipes_limit_on_loops() {
    let beam = |index: i32| {
        format!(
            "[[light]]\nkind = 'spot'\nposition = [0, 3, {}]\nouter_angle = 8\nintensity = {}\n",
            -index,
            if index < 56 { 0.1 } else { 200.0 }
        )
    };
    let beams: String = (0..64).map(beam).collect();
    let fog = "camera = { position = [0, 0, 3], fov = 0.2, far = 100 }
        fog = { mode = 'exp', density = 0.01, color = [0, 0, 0], scatter = 1, noise = {} }\n";
    let (avenue, mut pictures) = (scene(&(fog.to_owned() + &beams)), Vec::new());
    on_each_driver(|renderer| {
        change_quirks(renderer, |quirks| quirks.limits_loops = true);
        let picture = renderer.render(&avenue, [8; 2], 0.0).unwrap();
        // Only the farthest beams are bright.
        assert!(picture.pixel(4, 4).unwrap()[0] > 60, "{:?}", picture.pixel(4, 4));
        pictures.push(picture);
    });
    assert!(pictures.iter().all(|picture| largest_difference(picture, &pictures[0]) <= 2));
}
