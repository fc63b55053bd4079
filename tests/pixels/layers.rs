//! The data layers and the camera file, against arithmetic.

use fogbank::{Calibration, Camera, Image, Layer, Renderer, Scene, Transparency};
use glam::{DMat4, DVec3, Vec3, Vec4};

use crate::harness::*;
use crate::random_scenes::random_scene;
use crate::reference::encode;

/// All of them, for one pixel.
#[derive(Debug)]
pub struct Data {
    pub pixel: [u32; 2],
    pub color: Vec4,
    pub clear: Vec4,
    pub depth: f32,
    pub range: f32,
    pub transmittance: f32,
    pub normal: Vec3,
    pub id: u32,
}

pub fn with_layers(renderer: &mut Renderer, scene: &Scene) -> (Image, Vec<Data>) {
    use Layer::*;
    let (picture, layers) = renderer
        .render_layers(scene, SIZE, 0.0, &[Color, Clear, Depth, Range, Transmittance, Normal, Id])
        .unwrap();
    let data = |index: usize| {
        let at = |layer: usize| &layers[layer].floats().unwrap()[index * layers[layer].layer().channels()..];
        Data {
            pixel: [index as u32 % SIZE[0], index as u32 / SIZE[0]],
            color: Vec4::from_slice(at(0)),
            clear: Vec4::from_slice(at(1)),
            depth: at(2)[0],
            range: at(3)[0],
            transmittance: at(4)[0],
            normal: Vec3::from_slice(at(5)),
            id: layers[6].ids().unwrap()[index],
        }
    };
    (picture, (0..(SIZE[0] * SIZE[1]) as usize).map(data).collect())
}

/// The point of the world that a pixel shows, as a user of OpenCV would find it.
fn unprojected(camera: &Calibration, data: &Data) -> DVec3 {
    let ([[fx, _, cx], [_, fy, cy], _], [x, y]) = (camera.k, data.pixel.map(f64::from));
    let spread = if camera.orthographic { 1.0 } else { f64::from(data.depth) };
    let seen = DVec3::new((x - cx) / fx * spread, (y - cy) / fy * spread, data.depth.into());
    DMat4::from_cols_array_2d(&camera.world_from_camera).transpose().transform_point3(seen)
}

const STREET: &str = "light = [{ direction = [-1, -2, -1], intensity = 0.7 }]
    object = [
        { mesh = 'cube', position = [0, -1, -10], scale = [8, 0.2, 40], material.color = [0.4, 0.5, 0.3] },
        { mesh = 'sphere', position = [1, 0, 0], material.color = [0.9, 0.2, 0.1] },
        { mesh = 'cube', position = [-1.5, 0, -4], material.texture = 'builtin:checker' },
        { mesh = 'cube', position = [0, 3, -40], scale = 5 },
    ]";

#[test]
fn the_colour_is_the_clear_colour_through_the_fog() {
    type Law = fn(f32) -> f32;
    let laws: [(&str, Law); 3] = [
        ("mode = 'linear', start = 2, end = 20", |range| ((20.0 - range) / 18.0).clamp(0.0, 1.0)),
        ("mode = 'exp', density = 0.1", |range| (-0.1 * range).exp()),
        ("mode = 'exp2', density = 0.1", |range| (-(0.1 * range).powi(2)).exp()),
    ];
    on_each_driver(|renderer| {
        for (fog, law) in laws {
            let scene =
                scene(&format!("camera = {{}}\nfog = {{ {fog}, color = [0.6, 0.7, 0.83] }}\n{STREET}"));
            let (_, all) = with_layers(renderer, &scene);
            for data in &all {
                let expected = data.clear.lerp(Vec4::new(0.6, 0.7, 0.83, 1.0), 1.0 - data.transmittance);
                assert!(data.color.abs_diff_eq(expected, 1e-3), "{fog}: {data:?}");
                let passed = if data.id == 0 { 1.0 } else { law(data.range) };
                assert!(
                    (data.transmittance - passed).abs() < 1e-4 && data.depth.is_finite() == (data.id > 0),
                    "{fog}: {data:?}"
                );
            }
            // The last is lost in the fog, and so not drawn in the picture.
            assert!((0..=4).all(|id| all.iter().any(|data| data.id == id)), "{fog}");
        }
    });
}

#[test]
fn the_camera_file_takes_each_pixel_back_to_its_surface() {
    let cameras = [
        "camera = { position = [2, 1, 4], up = [0.2, 1, 0] }",
        "camera = { position = [2, 1, 4], intrinsics = [90, 120, 20.25, 50] }",
        "camera = { position = [2, 1, 4], target = [-3, 0, 1.5], intrinsics = [70, 70, -20, 30] }",
        "camera = { position = [2, 1, 4], orthographic = 3 }",
        "camera = { position = [2, 1, 4] }\npixel_center = 'integer'\nhandedness = 'left'",
        "samples = 4",
    ];
    on_each_driver(|renderer| {
        for camera in cameras {
            let scene = scene(&format!(
                "{camera}\nobject = [{{ mesh = 'cube', position = [0.3, 0.2, 0.1], material.shading = 'unlit' }}]"
            ));
            let calibration = scene.calibration(SIZE, 0.0).unwrap();
            let eye = DVec3::from_array([0, 1, 2].map(|row| calibration.world_from_camera[row][3]));
            let on_cube: Vec<_> =
                with_layers(renderer, &scene).1.into_iter().filter(|data| data.id == 1).collect();
            assert!(on_cube.len() > 150, "{camera}: {}", on_cube.len());
            for data in on_cube {
                let point = unprojected(&calibration, &data);
                let (from_centre, normal) = (point - DVec3::new(0.3, 0.2, 0.1), data.normal.as_dvec3());
                // A driver may move a vertex by a sixteenth of a pixel.
                assert!(
                    (from_centre.dot(normal) - 0.5).abs() < 0.005 && from_centre.abs().max_element() < 0.51,
                    "{camera}: {point} {data:?}"
                );
                assert!((normal.abs().max_element() - 1.0).abs() < 1e-4, "{camera}: {data:?}");
                let range = if calibration.orthographic { data.depth.into() } else { point.distance(eye) };
                assert!((f64::from(data.range) - range).abs() < 0.005, "{camera}: {data:?}");
            }
        }
    });
    let given = stage().with_camera(Camera::default().with_intrinsics([90.1, 120.0, 20.25, 50.0]));
    assert_eq!(
        given.calibration(SIZE, 0.0).unwrap().k,
        [[90.1, 0.0, 20.25], [0.0, 120.0, 50.0], [0.0, 0.0, 1.0]]
    );
}

#[test]
fn a_surface_counts_if_it_is_opaque_glass_or_half_covering() {
    let materials = [
        ("color = [1, 1, 1, 0.45]", false),
        ("color = [1, 1, 1, 0.55]", true),
        ("blend = 'additive'", false),
        ("blend = 'multiply'", false),
        ("shading = 'pbr', transmission = 1", true),
        ("color = [1, 1, 1, 0.3], blend = 'opaque', alpha_cutoff = 0.4", false),
        ("color = [1, 1, 1, 0.9], soft = 4", false),
        ("color = [1, 1, 1, 0.9], soft = 1.2", true),
    ];
    let panes = materials.iter().zip(0..).map(|((keys, _), place)| {
        format!(
            "{{ mesh = 'quad', position = [{}, 0, 1], material = {{ {keys} }} }},",
            f64::from(place) * 1.2 - 4.2
        )
    });
    let scene = scene(&format!(
        "camera = {{ orthographic = 7.2 }}
        object = [{{ mesh = 'quad', scale = 20 }}, {}]
        emitter = [{{ count = 1, position = [0, 2, 2], material = {{ color = [1, 1, 1, 0.8] }} }}]",
        panes.collect::<String>()
    ));
    on_each_driver(|renderer| {
        for (mode, samples) in [(Transparency::Exact, 1), (Transparency::Sorted, 4)] {
            let (_, all) =
                with_layers(renderer, &scene.clone().with_transparency(mode).with_samples(samples));
            let at = |x: usize, y: usize| (all[y * 96 + x].id, all[y * 96 + x].depth.round());
            for (place, (keys, counts)) in materials.into_iter().enumerate() {
                assert_eq!(
                    at(6 + 12 * place, 36),
                    if counts { (place as u32 + 2, 4.0) } else { (1, 5.0) },
                    "{keys}"
                );
            }
            assert_eq!(at(48, 16), (10, 3.0));
        }
    });
}

#[test]
fn the_background_has_the_transmittance_of_an_atmosphere() {
    let even = "camera = { orthographic = 3, far = 10 }\nfog_volume = [{ shape = 'box', scale = [9, 9, 2], density = 0.5";
    on_each_driver(|renderer| {
        for more in ["", ", noise = { amount = 0.0001 }"] {
            for data in with_layers(renderer, &scene(&format!("{even}{more} }}]"))).1 {
                assert!(
                    (data.transmittance - (-1.0_f32).exp()).abs() < 2e-3 && data.normal == Vec3::ZERO,
                    "{data:?}"
                );
                assert!(data.clear.abs_diff_eq(Vec3::splat(0.1).extend(1.0), 1e-3), "{data:?}");
            }
        }
    });
}

#[test]
fn the_colour_is_premultiplied_and_comes_before_the_tone_map() {
    let scene = scene(
        "camera = {}
        tone_map = 'aces'
        exposure = 2
        background = [0, 0, 0, 0]
        object = [{ mesh = 'quad', material = { shading = 'unlit', color = [6, 1, 0.5, 0.5] } }]",
    );
    on_each_driver(|renderer| {
        let (_, all) = with_layers(renderer, &scene);
        assert_eq!((all[36 * 96 + 48].color, all[0].color), (Vec4::new(3.0, 0.5, 0.25, 0.5), Vec4::ZERO));
    });
}

#[test]
fn asking_for_layers_changes_no_byte_of_the_picture() {
    let streets = [
        "",
        "fog.color = '#90a0b0'",
        "fog.color = [0.6, 0.7, 0.83]",
        "background = [0.3, 0.5, 0.2]\nfog = {}",
    ];
    let streets = streets.map(|keys| scene(&format!("camera = {{}}\n{keys}\n{STREET}")));
    on_each_driver(|renderer| {
        for scene in streets.iter().cloned().chain([0, 1, 2, 4].map(random_scene)) {
            let (picture, all) = with_layers(renderer, &scene);
            assert_alike(&picture, &draw(renderer, &scene), 0, "the picture");
            for data in
                all.iter().filter(|_| scene.samples == 1 && scene.color_space == fogbank::ColorSpace::Linear)
            {
                let bytes = data
                    .color
                    .to_array()
                    .map(|light| (encode(f64::from(light.min(1.0))) * 255.0).round() as u8);
                assert_pixel(&picture, data.pixel, bytes, 1, "the colour");
            }
        }
    });
}

#[test]
fn depth_alone_is_the_depth_that_comes_with_the_other_layers() {
    let streets = [
        "",
        "samples = 4",
        "fog = { mode = 'exp', density = 0.5 }",
        "quality = 2",
        "camera.orthographic = 4",
        "camera.orthographic = 4\nsamples = 4",
        "camera.intrinsics = [70, 90, 20, 30]",
    ];
    let streets = streets.map(|keys| scene(&format!("camera.position = [0, 1, 5]\n{keys}\n{STREET}")));
    on_each_driver(|renderer| {
        for (number, scene) in streets.iter().cloned().chain([0, 1, 2, 4].map(random_scene)).enumerate() {
            let (picture, all) = with_layers(renderer, &scene);
            let (alone, layers) = renderer.render_layers(&scene, SIZE, 0.0, &[Layer::Depth]).unwrap();
            assert_alike(&alone, &picture, 0, "the picture");
            for (data, &depth) in all.iter().zip(layers[0].floats().unwrap()) {
                assert!(
                    depth == data.depth || (depth / data.depth - 1.0).abs() < 2e-3,
                    "{number}: {depth} {data:?}"
                );
            }
        }
    });
}

#[test]
fn at_the_distance_of_its_visibility_fog_leaves_a_twentieth() {
    let scene = scene(
        "camera = { orthographic = 1 }
        fog = { mode = 'exp', visibility = 5 }
        object = [{ mesh = 'quad', scale = 9 }]",
    );
    on_each_driver(|renderer| {
        assert!(
            with_layers(renderer, &scene).1.iter().all(|data| (data.transmittance - 0.0498).abs() < 1e-4)
        );
    });
}
