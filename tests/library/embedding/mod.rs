//! `fogbank::embed`: a scene that is split between a host program and fogbank looks as if fogbank had drawn it all.
#![allow(clippy::undocumented_unsafe_blocks, reason = "the validation layer checks every call")]

mod canvas;
mod host;
mod split;

use ash::vk::{Format, Handle};
use fogbank::{ColorSpace, ErrorKind, FogMode, Grid, Material, Mesh, Object, Options, Transparency, embed};
use glam::{Mat4, Vec4};

use crate::common;
use canvas::{Canvas, Formats};
use host::Host;
use split::{Lens, Split, assert_alike};

const SIZE: [u32; 2] = [96, 72];
const USUAL: Formats = Formats {
    color: Format::R8G8B8A8_SRGB,
    depth: Format::D32_SFLOAT,
    samples: 1,
    reversed: false,
    flipped_viewport: false,
};
const FLOAT: Format = Format::R16G16B16A16_SFLOAT;

/// `test` gets a host, fogbank inside that, and fogbank by itself.
fn on_each_host(
    options: &Options,
    mut test: impl FnMut(&Host, &mut embed::Renderer, &mut fogbank::Renderer),
) {
    for device in common::devices() {
        let host = Host::new(device, embed::needs().optional);
        let mut embedded = unsafe { embed::Renderer::new(&host.lent, options) }.unwrap();
        common::on_driver(device, &Options::default(), |alone| test(&host, &mut embedded, alone));
        drop(embedded);
        host.close();
    }
}

fn check(options: &Options, cases: &[(Formats, Split)]) {
    on_each_host(options, |host, embedded, alone| {
        for (formats, split) in cases {
            let canvas = Canvas::new(host, *formats, SIZE);
            let mut tries = (0..6).map(|_| split.start(host, embedded, &canvas, 0.0).finish(host, embedded));
            let (pixels, _) = tries.find(|(_, is_whole)| *is_whole).unwrap();
            assert_alike(
                &pixels,
                &split.whole(alone, &canvas, 0.0),
                &format!("{formats:?}, {:?}", split.lens),
            );
        }
    });
}

#[test]
fn frames_in_flight_and_a_resize_give_the_pictures_of_render() {
    on_each_host(&Options::default(), |host, embedded, alone| {
        let (split, canvases) = (Split::new(), [SIZE, [131, 57]].map(|size| Canvas::new(host, USUAL, size)));
        let (mut in_flight, mut made) = (std::collections::VecDeque::new(), Vec::new());
        for number in 0..14 {
            if number < 12 {
                let (canvas, time) = (&canvases[usize::from(number >= 3)], f64::from(number) / 20.0);
                in_flight.push_back((split.start(host, embedded, canvas, time), canvas, time));
                made.push(embedded.stats().objects_created);
            }
            if number >= 1
                && let Some((frame, canvas, time)) = in_flight.pop_front()
            {
                let (pixels, is_whole) = frame.finish(host, embedded);
                assert!(is_whole);
                assert_alike(&pixels, &split.whole(alone, canvas, time), &format!("at {time} s"));
            }
        }
        assert_eq!(made[8], made[11], "a steady frame makes nothing");
        assert!(embedded.stats().passes.iter().any(|(name, _)| *name == "capture"));
    });
}

#[test]
fn any_colour_format_and_sample_count_serves() {
    let gamma = || Split::new().with(|scene| scene.color_space = ColorSpace::Gamma);
    let unorm = Formats { color: Format::B8G8R8A8_UNORM, ..USUAL };
    check(
        &Options::default(),
        &[
            (unorm, Split::new()),
            (Formats { color: FLOAT, reversed: true, ..USUAL }, Split::new()),
            (USUAL, gamma()),
            (Formats { samples: 4, ..unorm }, gamma()),
            (Formats { samples: 4, ..USUAL }, Split::new()),
            (Formats { samples: 4, color: FLOAT, reversed: true, ..USUAL }, Split::new()),
            (
                Formats { samples: 4, color: FLOAT, ..USUAL },
                Split::new().with(|it| it.transparency = Transparency::Weighted),
            ),
        ],
    );
}

#[test]
fn any_projection_serves() {
    let through = |lens| Split { lens, ..Split::new() };
    check(
        &Options::default()
            .with_disabled_features(["quirk:trim_triangles".into(), "quirk:shades_in_order".into()]),
        &[
            (Formats { flipped_viewport: true, depth: Format::D32_SFLOAT_S8_UINT, ..USUAL }, Split::new()),
            (Formats { reversed: true, ..USUAL }, through(Lens::Endless)),
            (USUAL, through(Lens::Endless)),
            (USUAL, through(Lens::Parallel)),
            (USUAL, through(Lens::OffCentre)),
            // Ties at an edge fall the other way here, and a soft particle would magnify that.
            (USUAL, through(Lens::UpsideDown).with(|scene| scene.emitters.clear())),
        ],
    );
}

#[test]
fn a_medium_reaches_the_hosts_sky_and_glass_bends_its_scene() {
    let height_fog = Split::new().with(|scene| {
        scene.transparency = Transparency::Sorted;
        scene.fog = scene.fog.take().map(|fog| fog.with_mode(FogMode::Height).with_density(0.1));
    });
    let ball = |transparency, ior| {
        Split::new().with(|scene| {
            let glass =
                Material::default().with_shading(fogbank::Shading::Pbr).with_roughness(0.0).with_ior(ior);
            let glass = glass.with_transmission(1.0).with_thickness(1.0).with_color([0.5, 1.0, 0.8]);
            let ball = Object::new(Mesh::sphere()).with_material(scene.add_material(glass));
            (scene.objects, scene.transparency) = (vec![ball.with_position([0.0, 0.0, 2.0])], transparency);
        })
    };
    // Rays cannot meet the host's surfaces, so traced glass matches only where it bends and reflects nothing.
    let (lens, traced) = (ball(Transparency::Sorted, 1.5), ball(Transparency::Exact, 1.0));
    let float = Formats { color: FLOAT, reversed: true, ..USUAL };
    check(&Options::default(), &[(USUAL, height_fog), (float, lens), (float, traced)]);
}

#[test]
fn the_hosts_surfaces_hide_splats() {
    let split = Split::new().with(|scene| {
        let capture = Mesh::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/splats/axes.ply")).unwrap();
        scene.objects.push(Object::new(capture).with_position([-1.5, -0.7, -0.4]));
    });
    check(&Options::default(), &[(USUAL, split.clone()), (Formats { samples: 4, ..USUAL }, split)]);
}

#[test]
fn without_a_depth_the_picture_replaces_what_was_there() {
    on_each_host(&Options::default(), |host, embedded, alone| {
        let canvas = Canvas::new(host, Formats { color: Format::R8G8B8A8_UNORM, ..USUAL }, SIZE);
        let scene = Split::new().scene.with_samples(4).with_dither(true);
        let commands = host.begin();
        let recorded = unsafe { embedded.record(commands.as_raw(), &scene, 0.0, &canvas.frame()) }.unwrap();
        let readback = canvas.read_back(commands);
        host.wait(host.submit(commands));
        assert!(unsafe { embedded.finished(recorded) }.unwrap());
        assert!(canvas.take(readback) == alone.render(&scene, SIZE, 0.0).unwrap().rgba());
    });
}

#[test]
fn a_target_without_a_camera_takes_the_callers() {
    let screen = "target.view = {}\nobject = [{ mesh = 'teapot', position = [0, -1, 1] },
        { mesh = 'quad', scale = 3, material = { shading = 'unlit', texture = 'target:view' } }]";
    let (scene, split) = (fogbank::Scene::from_toml(screen, "").unwrap(), Split::new());
    on_each_host(&Options::default(), |host, embedded, _| {
        let canvas = Canvas::new(host, USUAL, SIZE);
        let [view, projection] = split.matrices(&canvas).map(|matrix| matrix.to_cols_array_2d());
        let [without, with] =
            [scene.clone(), scene.clone().with_camera(fogbank::Camera::default())].map(|scene| {
                let (commands, frame) = (host.begin(), canvas.frame().with_camera(view, projection));
                let recorded = unsafe { embedded.record(commands.as_raw(), &scene, 0.0, &frame) }.unwrap();
                let readback = canvas.read_back(commands);
                host.wait(host.submit(commands));
                assert!(unsafe { embedded.finished(recorded) }.unwrap());
                canvas.take(readback)
            });
        assert!(without == with);
    });
}

/// With so many faint panes that fill the view.
fn behind_panes(count: u32) -> Split {
    Split::new().with(|scene| {
        let pane = scene.add_material(crate::unlit([0.0; 3]).with_color([0.9, 0.5, 0.1, 0.03]));
        let panes = Object::new(Mesh::quad()).with_scale([9.0; 3]).with_position([0.0, 0.0, 2.5]);
        scene.objects.push(panes.with_material(pane).with_grid(Grid::new([1, 1, count], [0.02; 3])));
    })
}

#[test]
fn neither_a_first_frame_nor_a_sudden_crowd_of_layers_lacks_fragments() {
    on_each_host(&Options::default(), |host, embedded, _| {
        let canvas = Canvas::new(host, USUAL, SIZE);
        for count in [8, 50] {
            let (_, is_complete) =
                behind_panes(count).start(host, embedded, &canvas, 0.0).finish(host, embedded);
            assert!(is_complete, "behind {count} panes");
        }
    });
}

#[test]
fn a_frame_that_lacks_fragments_says_so_and_later_ones_have_room_in_tiles() {
    on_each_host(&Options::default().with_fragment_memory(1 << 20), |host, embedded, alone| {
        let split = behind_panes(20);
        for samples in [1, 4] {
            let canvas = Canvas::new(host, Formats { samples, color: FLOAT, ..USUAL }, SIZE);
            let lacking = embedded.stats().approximate_frames;
            let frames: Vec<_> =
                (0..4).map(|_| split.start(host, embedded, &canvas, 0.0).finish(host, embedded)).collect();
            let wholes: Vec<_> = frames.iter().map(|(_, is_whole)| *is_whole).collect();
            assert!(matches!(wholes[..], [false, _, true, true]), "{wholes:?}");
            assert_eq!(embedded.stats().approximate_frames - lacking, 2 - u64::from(wholes[1]));
            assert_alike(&frames[3].0, &split.whole(alone, &canvas, 0.0), "in tiles");
        }
    });
}

#[test]
fn a_discarded_frame_loses_no_upload_and_mistakes_record_nothing() {
    on_each_host(&Options::default(), |host, embedded, alone| {
        let (split, canvas) = (Split::new(), Canvas::new(host, USUAL, SIZE));
        let [view, projection] = split.matrices(&canvas).map(|matrix| matrix.to_cols_array_2d());
        let [view_rows, projection_rows] =
            split.matrices(&canvas).map(|matrix| matrix.transpose().to_cols_array_2d());
        let sound = canvas.frame().with_depth(canvas.depth()).with_camera(view, projection);
        let mut record = |frame: &embed::Frame| unsafe {
            embedded.record(host.begin().as_raw(), &split.scene, 0.0, frame)
        };
        for (frame, words) in [
            (canvas.frame().with_depth(canvas.depth()), "needs the `view` and `projection`"),
            (sound.clone().with_camera(projection, view), "the view first"),
            (sound.clone().with_camera(view_rows, projection_rows), "give columns"),
            (sound.clone().with_camera(view, Mat4::ZERO.to_cols_array_2d()), "flatten"),
            (sound.clone().with_samples(3), "3 samples"),
            (sound.clone().with_depth(sound.color), "holds no depth"),
            (embed::Frame::new(canvas.depth(), SIZE), "`color` has the format D32_SFLOAT"),
            (embed::Frame::new(sound.color, [0, 5]), "0x5"),
            (embed::Frame::new(embed::Image::new(1, 0, 0), SIZE), "`color.view` is a null handle"),
        ] {
            let error = record(&frame).unwrap_err();
            assert!(error.kind() == ErrorKind::Input && error.to_string().contains(words), "{error}");
        }
        let unsubmitted: Vec<_> = (0..8).map(|_| record(&sound).unwrap()).collect();
        assert!(record(&sound).unwrap_err().to_string().contains("8 frames are in flight"));
        unsubmitted.into_iter().for_each(|frame| unsafe { embedded.discard(frame) }.unwrap());
        let (pixels, _) = split.start(host, embedded, &canvas, 0.0).finish(host, embedded);
        assert_alike(&pixels, &split.whole(alone, &canvas, 0.0), "afterwards");
    });
}

#[test]
fn the_required_features_are_enough_and_a_missing_one_is_named() {
    for device in common::devices() {
        let host = Host::new(device, &[]);
        let refusal =
            |lent: embed::Device| unsafe { embed::Renderer::new(&lent, &Options::default()) }.unwrap_err();
        let error = refusal(host.lent.clone().with_enabled(["dynamicRendering", "geometryShader"]));
        assert!(
            error.kind() == ErrorKind::Unavailable && error.to_string().contains("`synchronization2`"),
            "{error}"
        );
        assert!(refusal(host.lent.clone().with_queue(0)).to_string().contains("`queue`"));
        assert!(refusal(host.lent.clone().with_queue_family(99)).to_string().contains("queue family 99"));

        let mut embedded = unsafe { embed::Renderer::new(&host.lent, &Options::default()) }.unwrap();
        assert!(embedded.device().lacks.iter().any(|lack| lack.starts_with("fragmentStoresAndAtomics")));
        let canvases = [1, 4].map(|samples| Canvas::new(&host, Formats { samples, ..USUAL }, SIZE));
        let (split, commands) = (Split::new(), host.begin());
        let error = unsafe { embedded.record(commands.as_raw(), &split.scene, 0.0, &canvases[1].frame()) }
            .unwrap_err();
        assert!(error.to_string().contains("`sampleRateShading`"), "{error}");

        let (pixels, _) = split.start(&host, &mut embedded, &canvases[0], 0.0).finish(&host, &mut embedded);
        let sorted = split.clone().with(|scene| scene.transparency = Transparency::Sorted);
        common::on_driver(device, &Options::default(), |alone| {
            assert_alike(&pixels, &sorted.whole(alone, &canvases[0], 0.0), "sorted")
        });

        // Dropping it with a frame in flight waits for that.
        canvases[0].draw(commands, Vec4::ONE, &[]);
        let _in_flight =
            unsafe { embedded.record(commands.as_raw(), &split.scene, 0.0, &canvases[0].frame()) };
        host.submit(commands);
        drop(embedded);
        drop(canvases);
        host.close();
    }
}
