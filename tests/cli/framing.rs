//! The view and the defaults follow a scene to any place and size.

use std::f64::consts::PI;

use fogbank::{Image, Scene, Source};

use crate::common::shared::on_each_driver;
use crate::sandbox::{CUBE, Sandbox};
use crate::saving::{content, saved};

const SIZE: [u32; 2] = [80, 60];
const TEAPOT: &str = "[[object]]\nmesh = 'teapot'\n";

/// An OBJ ball with these radii. Its faces count back from its last vertex, so balls can be joined.
fn ball(radii: [f64; 3], centre: [f64; 3]) -> String {
    const RINGS: i32 = 12;
    const AROUND: i32 = 24;
    let mut text = String::new();
    for index in 0..(RINGS + 1) * AROUND {
        let (across, y) = (PI * f64::from(index / AROUND) / f64::from(RINGS)).sin_cos();
        let (x, z) = (2.0 * PI * f64::from(index % AROUND) / f64::from(AROUND)).sin_cos();
        let [x, y, z] = [0, 1, 2].map(|axis| centre[axis] + radii[axis] * [x * across, y, z * across][axis]);
        text += &format!("v {x} {y} {z}\n");
    }
    for index in 0..RINGS * AROUND {
        let next = index - index % AROUND + (index + 1) % AROUND;
        let [a, b, c, d] = [index, index + AROUND, next + AROUND, next].map(|at| at - (RINGS + 1) * AROUND);
        text += &format!("f {a} {b} {c} {d}\n");
    }
    text
}

fn open(name: &str, text: &str, overrides: &[&str]) -> Scene {
    let sandbox = Sandbox::new();
    let source = Source::new(sandbox.write(name, text));
    overrides.iter().copied().fold(source, Source::with_override).load().unwrap()
}

#[track_caller]
fn assert_alike(found: &Image, expected: &Image, what: &str) {
    let pixels = found.rgba().chunks(4).zip(expected.rgba().chunks(4));
    let differing = pixels.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 1)).count();
    // Rounding may tip a pixel whose centre lies on an edge.
    assert!(differing <= 2, "{what}: {differing} pixels differ");
    assert!(expected.rgba().chunks(4).any(|pixel| pixel != &expected.rgba()[..4]), "{what}: blank");
}

/// The least and greatest column and row that differ from a black background.
fn span(image: &Image) -> Option<[[u32; 2]; 2]> {
    let [width, height] = image.size();
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
    let lit: Vec<_> = pixels.filter(|&[x, y]| image.pixel(x, y) != Some([0, 0, 0, 255])).collect();
    let along = |axis: usize| lit.iter().map(move |pixel| pixel[axis]);
    Some([[along(0).min()?, along(0).max()?], [along(1).min()?, along(1).max()?]])
}

#[test]
fn a_scene_is_framed_alike_at_any_place_and_size() {
    let changes = [
        "object.position=[1e6,0,1e6]",
        "object.position=[-500000.37,101.3,5400000.21]",
        "object.position=[1e9,-1e9,1e9]",
        "object.scale=5e9",
        "object.scale=1e10",
        "object.scale=1e-10",
    ];
    on_each_driver(|renderer| {
        for lens in ["dither=false", "camera.fov=20", "camera.orbit=[0,30,0]", "object.spin=[0,0,50]"] {
            let mut draw = |overrides: &[&str]| {
                let unlit =
                    format!("{TEAPOT}material = {{ shading = 'unlit', texture = 'builtin:checker' }}");
                renderer.render(&open("a.toml", &unlit, overrides), SIZE, 1.0).unwrap()
            };
            let expected = draw(&[lens]);
            for change in changes {
                assert_alike(&draw(&[lens, change]), &expected, &format!("{lens} {change}"));
            }
        }
    });
}

/// A scene with every kind of place, all moved by `offset`.
fn yard([x, y, z]: [f64; 3]) -> Scene {
    let at = |dx: f64, dy: f64, dz: f64| format!("[{:.2}, {:.2}, {:.2}]", x + dx, y + dy, z + dz);
    let text = format!(
        "camera = {{ position = {}, target = {} }}
        fog = {{ mode = 'height', height = {:.2}, density = 0.2 }}
        fog_volume = [{{ position = {}, color = [0, 1, 0] }}]
        light = [{{ kind = 'point', position = {}, intensity = 3 }}]
        target.tv.camera = {{ position = {}, target = {} }}
        object = [{{ mesh = 'teapot', position = {} }},
            {{ mesh = 'quad', position = {}, material.texture = 'target:tv' }}]",
        at(0.31, 1.13, 3.37),
        at(0.11, 0.23, 0.07),
        y - 0.21,
        at(-0.83, 0.19, 0.61),
        at(0.77, 1.39, 1.21),
        at(-1.13, 1.21, 2.19),
        at(0.13, 0.17, 0.09),
        at(0.19, 0.13, 0.23),
        at(1.17, 0.81, -0.33),
    );
    Scene::from_toml(&text, "").unwrap()
}

#[test]
fn places_far_out_keep_their_digits_also_when_saved() {
    let far = yard([4.2e6, 4.8e6, -5.4e6]);
    let text = saved(&far);
    for digits in ["[4200000.31, 4800001.13, -5399996.63]", "height = 4799999.79", "density = 0.2\n"] {
        assert!(text.contains(digits), "{digits} is not in\n{text}");
    }
    assert_eq!(content(&Scene::from_toml(&text, "").unwrap()), content(&far));
    on_each_driver(|renderer| {
        let [found, expected] =
            [&far, &yard([0.0; 3])].map(|scene| renderer.render(scene, SIZE, 0.0).unwrap());
        assert_alike(&found, &expected, "the yard");
    });
}

#[test]
fn near_the_origin_the_public_numbers_are_all_there_is() {
    let from_file = Scene::from_toml(&format!("camera.position = [0.1, 0.2, 5.3]\n{CUBE}"), "").unwrap();
    let in_code = fogbank::Camera::default().with_position([0.1, 0.2, 5.3]);
    assert_eq!(format!("{:?}", from_file.camera.unwrap()), format!("{in_code:?}"));
}

#[test]
fn an_eye_and_a_target_that_round_to_one_point_are_two() {
    let text = "camera = { position = [1e9, 0, 1000000005], target = [1e9, 0, 1e9] }";
    assert_eq!(Scene::from_toml(text, "").unwrap().check().unwrap(), [""; 0]);
}

#[test]
fn info_gives_the_bounds_as_the_file_has_them() {
    let sandbox = Sandbox::without_driver();
    for (position, expected) in [
        ("[500000.13, 0.1, -5400000.27]", "[499999.63, -0.4, -5400000.77] to [500000.63, 0.6, -5399999.77]"),
        ("[0.1, 0, 0]", "[-0.4, -0.5, -0.5] to [0.6, 0.5, 0.5]"),
    ] {
        sandbox.write("a.toml", format!("{CUBE}position = {position}"));
        let text = sandbox.run("info a.toml").text();
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn a_models_depths_and_fog_follow_its_size() {
    let settings = |unit: f64| {
        let eye = format!("camera.position=[0,{unit:e},{:e}]", 4.0 * unit);
        let fogs = ["linear", "exp", "exp2", "height"].map(|mode| format!("fog.mode={mode}"));
        let mut all = vec![
            vec![eye.clone()],
            vec![eye.clone(), format!("camera.orthographic={:e}", 3.0 * unit)],
            vec![format!("camera.position=[0,0,{:e}]", 900.0 * unit), "camera.fov=0.2".into()],
            vec![
                format!("camera.position=[0,0,{:e}]", 0.01 * unit),
                format!("camera.orthographic={:e}", 3.0 * unit),
            ],
            vec![format!("camera.near={:e}", 2.5 * unit)],
            vec![format!("camera.far={:e}", 9.0 * unit)],
            vec![format!("fog.end={:e}", 7.0 * unit)],
            vec![format!("fog.start={:e}", 4.0 * unit)],
        ];
        all.extend(fogs.iter().flat_map(|fog| [vec![fog.clone()], vec![fog.clone(), eye.clone()]]));
        all
    };
    on_each_driver(|renderer| {
        let mut draw = |unit: f64, case: usize| {
            let mut overrides = vec!["object.material.shading=unlit", "background=[0,0,0]"];
            let all = settings(unit);
            overrides.extend(all[case].iter().map(String::as_str));
            renderer.render(&open("a.obj", &ball([unit; 3], [0.0; 3]), &overrides), SIZE, 0.0).unwrap()
        };
        for (case, overrides) in settings(1.0).iter().enumerate() {
            let expected = draw(1.0, case);
            let [red, ..] = expected.pixel(40, 30).unwrap();
            let is_veiled = overrides[0].starts_with("fog.mode");
            assert!(red > 195 && (red < 252 || !is_veiled), "{overrides:?} gives {red}");
            for unit in [1e-9, 0.01, 1000.0, 1e9] {
                assert_alike(&draw(unit, case), &expected, &format!("{overrides:?} at {unit}"));
            }
        }
    });
}

#[test]
fn a_scene_file_keeps_its_documented_defaults() {
    let scene =
        open("a.toml", &format!("{CUBE}scale = 1000"), &["fog.mode=exp2", "camera.position=[0,0,4000]"]);
    let camera = scene.camera.unwrap();
    assert_eq!([camera.near, camera.far, scene.fog.unwrap().density], [0.1, 1000.0, 0.1]);
}

#[test]
fn a_given_eye_looks_at_a_model_that_is_nowhere_near_the_origin() {
    let target = |centre| {
        open("a.obj", &ball([1.0; 3], centre), &["camera.position=[100,1,4]"]).camera.unwrap().target
    };
    assert_eq!([target([100.0, 0.0, 0.0]), target([0.0, 1.0, 0.0])], [[100.0, 0.0, 0.0], [0.0; 3]]);
}

#[test]
fn stray_geometry_is_left_out_of_the_frame_and_named() {
    let clean = ball([5.0; 3], [0.0; 3]);
    let scrap =
        |x: f64, y: f64| format!("v {x} {y} 0\nv {} {y} 0\nv {x} {} 0\nf -3 -2 -1\n", x + 0.5, y + 0.5);
    let expected = open("a.obj", &clean, &[]).framing_camera(1.5);
    for (stray, place) in [
        (scrap(2000.0, 0.0), "[2000.5, 0.0, 0.0]"),
        (scrap(0.0, -150.0), "[0.5, -150.0, 0.0]"),
        (scrap(300.0, 0.0) + &scrap(-9000.0, 700.0), "[-9000.0, 700.5, 0.0]"),
        ("v 0 0 -7000\nf 150 151 -1\n".into(), "1 vertex, as far out as [0.0, 0.0, -7000.0]"),
        ("v 900 0 0\nv 901 0 0\nl -1 -2\n".into(), "[901.0, 0.0, 0.0]"),
        (ball([0.2; 3], [0.0, 800.0, 0.0]), "[0.0, 800.2, 0.0]"),
    ] {
        let scene = open("a.obj", &(clean.clone() + &stray), &[]);
        let (camera, warnings) = (scene.framing_camera(1.5), scene.check().unwrap());
        assert!((0..3).all(|axis| (camera.position[axis] - expected.position[axis]).abs() < 1e-3), "{place}");
        assert!(matches!(&warnings[..], [only] if only.contains(place)), "{place}: {warnings:?}");
    }
    let sandbox = Sandbox::new();
    sandbox.write("a.obj", clean + &scrap(2000.0, 0.0));
    for (options, count) in [("", 1), ("--set camera.fov=30", 1), ("--set camera.position=[0,0,20]", 0)] {
        let run = sandbox.draw(&format!("render a.obj -o a.png --size 8x8 {options}"));
        assert_eq!(run.stderr.matches("warning: a.obj: stray geometry").count(), count, "{}", run.stderr);
    }
}

#[test]
fn what_belongs_to_a_model_is_no_stray() {
    let small = ball([1.0; 3], [0.0; 3]);
    for (what, more) in [
        ("a twin far away", ball([1.0; 3], [500.0, 0.0, 0.0])),
        ("a wide floor", "v -900 -1 -900\nv -900 -1 900\nv 900 -1 900\nv 900 -1 -900\nf -4 -3 -2 -1".into()),
        ("a pole", "v 0 -30 0\nv .2 -30 0\nv .2 0 0\nv 0 0 0\nf -4 -3 -2 -1".into()),
        ("a pebble beside it", ball([0.05; 3], [9.0, 0.0, 0.0])),
        ("a vertex of no face", "v 1000 0 0".into()),
    ] {
        assert_eq!(open("a.obj", &(small.clone() + &more), &[]).check().unwrap(), [""; 0], "{what}");
    }
}

#[test]
fn what_turns_is_framed_for_the_whole_turn() {
    let (rod, aside) = (ball([0.4, 0.4, 4.0], [0.0; 3]), ball([1.0; 3], [3.0, 1.0, 0.0]));
    let cases: [(&str, &[&str]); 9] = [
        (&rod, &["object.spin=[0,90,0]"]),
        (&rod, &["object.spin=[90,0,0]", "object.rotation=[0,40,25]"]),
        (&rod, &["object.spin=[50,90,20]"]),
        (&rod, &["camera.orbit=[0,90,0]"]),
        (&rod, &["camera.orbit=[90,0,0]", "object.spin=[0,70,0]"]),
        (
            &rod,
            &["object.orbit=[0,0,90]", "object.spin=[0,45,0]", "object.grid={count=[2,1,1],step=[5,0,0]}"],
        ),
        (&aside, &["object.spin=[0,90,0]"]),
        (&aside, &["object.orbit=[0,-90,0]", "object.position=[2,0,1]"]),
        (&aside, &["object.orbit=[30,90,0]"]),
    ];
    on_each_driver(|renderer| {
        for (model, overrides) in cases {
            let scene = open("a.obj", model, overrides).with_background([0.0; 3]);
            assert_eq!(scene.check().unwrap(), [""; 0]);
            let mut least_margin = u32::MAX;
            for step in 0..16 {
                let picture = renderer.render(&scene, [64; 2], f64::from(step) / 4.0).unwrap();
                let margins =
                    span(&picture).expect("it is out of sight").map(|[low, high]| low.min(63 - high));
                least_margin = least_margin.min(margins[0]).min(margins[1]);
            }
            assert!((1..=14).contains(&least_margin), "{overrides:?} has a margin of {least_margin}");
        }
    });
}

#[test]
fn a_turn_that_fitted_the_view_of_its_box_keeps_that_view() {
    let camera = |more: &str| Scene::from_toml(&format!("{CUBE}{more}"), "").unwrap().framing_camera(1.5);
    assert_eq!(camera("spin = [0, 20, 0]").target, [0.0; 3]);
    assert_eq!(camera("spin = [0, 20, 0]"), camera("orbit = [0, -5, 0]"));
}

#[test]
fn a_turn_too_wide_to_frame_draws_a_warning() {
    let scene = open("a.obj", &ball([1.0; 3], [900.0, 0.0, 0.0]), &["object.spin=[0,9,0]"]);
    let warnings = scene.check().unwrap();
    assert!(
        warnings[0].contains("`object[0].spin`") && warnings[0].contains("`camera.orbit`"),
        "{warnings:?}"
    );
    assert_eq!(scene.framing_camera(1.0).target, [900.0, 0.0, 0.0]);
}
