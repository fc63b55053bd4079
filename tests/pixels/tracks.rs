//! Tracks: the picture at a time is that of the scene with their values set.

use fogbank::{Camera, Emitter, Interpolation, Layer, Mesh, Object, Source, Track};

use crate::harness::*;

const STILL: &str = r#"
camera = { position = [0, 1, 5] }
fog = { mode = "exp", density = 0.05, noise = { amount = 0.2 } }
fog_volume = [{ position = [1, 1, 0] }]
light = [{ kind = "point", position = [0, 3, 3], intensity = 9 }]
material.wood = { texture = "builtin:crate" }
emitter = [{ count = 9, extent = [2, 2, 0], size = [0.2, 0.4] }]
object = [
    { mesh = "cube", material = "wood", position = [-1.5, 0, 0] },
    { mesh = "cone", material = "wood", position = [1.5, 0, 0] },
    { mesh = "teapot", fit = 1.5, rest = true },
]
"#;

#[test]
fn halfway_along_a_track_the_picture_is_that_of_the_override() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("still.toml");
    std::fs::write(&path, STILL).unwrap();
    let cases = [
        ("camera.position", "[0, 1, 4], [2, 3, 8]", "[1, 2, 6]"),
        ("camera.fov", "30, 90", "60"),
        ("exposure", "0, 1", "0.5"),
        ("background", "[0, 0, 0], [1, 0.5, 0, 1]", "[0.5, 0.25, 0]"),
        ("fog.noise.amount", "1, 0.5", "0.75"),
        ("fog_volume.scale", "1, [5, 3, 1]", "[3, 2, 1]"),
        ("light[0].position.0", "0, -6", "-3"),
        ("material.wood.texture.scale", "[1, 1], [3, 5]", "[2, 3]"),
        ("object.0.material.color", "'#ff0000', '#0000ff'", "[0.5, 0, 0.5]"),
        ("object.1.grid.count", "[1, 1, 1], [1, 3, 1]", "[1, 2, 1]"),
        ("object.2.rotation", "[0, 0, 0], [0, 0, 90]", "[0, 0, 45]"),
        ("object.2.fit", "1, 4", "2.5"),
        ("emitter.0.size", "[0, 0], [1, 2]", "[0.5, 1]"),
        ("emitter.0.position", "[0, 0, 0], [0, 2, 0]", "[0, 1, 0]"),
        ("emitter.0.material.color", "[1, 0, 0], [1, 1, 0]", "[1, 0.5, 0]"),
    ];
    on_each_driver(|renderer| {
        let mut with = |set: String| {
            renderer.render(&Source::new(&path).with_override(set).load().unwrap(), SIZE, 2.0).unwrap()
        };
        let still = with("exposure=1".to_owned());
        for (key, values, halfway) in cases {
            let tracked = with(format!("track=[{{ key = '{key}', times = [1, 3], values = [{values}] }}]"));
            assert!(tracked == with(format!("{key}={halfway}")) && tracked != still, "{key}");
        }
    });
}

#[test]
fn the_shutter_blurs_a_tracked_edge_over_the_way_that_it_goes() {
    let mut scene =
        stage().with_camera(Camera::default().with_orthographic(SIZE[1] as f32).with_shutter(0.5));
    add(&mut scene, quad([0.0; 3], [200.0; 2]), unlit([1.0; 3]));
    // The quad's left edge passes the middle at time 0, at 80 pixels a second.
    scene.tracks.push(Track::new("object.0.position.0").with_keyframe(-1.0, 20.0).with_keyframe(1.0, 180.0));
    on_each_driver(|renderer| {
        let picture = draw(renderer, &scene);
        for x in 0..SIZE[0] {
            let expected = (0.5 + (f64::from(x) + 0.5 - f64::from(SIZE[0]) / 2.0) / 40.0).clamp(0.0, 1.0);
            assert!((light_at(&picture, [x, 9]).x - expected).abs() < 0.03, "at {x}");
        }
    });
}

#[test]
fn the_default_view_and_the_ground_hold_still_and_have_room_for_the_whole_track() {
    let shot = scene(
        "ground = {}
        light = [{ shadows = true }]
        object = [{ mesh = 'sphere' }]
        track = [{ key = 'object.position', times = [0, 1, 2], values = [[0, 3, 0], [4, -2, 1], [-3, 0, 0]], interpolation = 'smooth' }]",
    );
    let mut on_its_floor = shot.clone();
    on_its_floor.ground.as_mut().unwrap().height = Some(-2.5);
    on_each_driver(|renderer| {
        for time in [0.0, 0.6, 1.0, 1.4, 2.0] {
            assert_eq!(
                shot.calibration(SIZE, time).unwrap().world_from_camera,
                shot.calibration(SIZE, 0.0).unwrap().world_from_camera
            );
            let (picture, layers) = renderer.render_layers(&shot, SIZE, time, &[Layer::Instance]).unwrap();
            let [left, top, width, height] = shot.instances(&layers[0], time).unwrap()[0].bbox;
            assert!(left.min(top) > 0 && left + width < SIZE[0] && top + height < SIZE[1], "at {time}");
            assert_alike(&picture, &renderer.render(&on_its_floor, SIZE, time).unwrap(), 1, "the ground");
        }
    });
}

#[test]
fn a_trail_lies_where_the_emitter_was() {
    let emitter = Emitter::default().with_count(8).with_lifetime(2.0).with_size([0.4]);
    let (mut moved, mut flying) = (stage(), stage());
    moved.emitters.push(emitter.clone().with_trail(true));
    moved.tracks.push(
        Track::new("emitter.0.position")
            .with_keyframe(-3.0, [-4.0, 0.0, 0.0])
            .with_keyframe(1.0, [4.0, 0.0, 0.0]),
    );
    flying.emitters.push(emitter.with_position([2.0, 0.0, 0.0]).with_velocity([-2.0, 0.0, 0.0]));
    on_each_driver(|renderer| {
        assert_alike(&draw(renderer, &moved), &draw(renderer, &flying), 1, "the trail")
    });
}

#[test]
fn tracked_frames_create_nothing() {
    let mut shot = scene(STILL);
    for (key, from, to) in [
        ("fog.density", 0.02, 0.3),
        ("object.0.material.shininess", 5.0, 50.0),
        ("object.2.rotation.1", 0.0, 90.0),
    ] {
        shot.tracks.push(
            Track::new(key)
                .with_keyframe(0.0, from)
                .with_keyframe(1.0, to)
                .with_interpolation(Interpolation::Smooth),
        );
    }
    on_each_driver(|renderer| {
        let created = Vec::from_iter((1..20).map(|frame| {
            renderer.render(&shot, SIZE, f64::from(frame) / 20.0).unwrap();
            renderer.stats().objects_created
        }));
        assert!(created[6..].iter().all(|count| *count == created[6]), "{created:?}");
    });
}

#[test]
fn the_round_shapes_have_their_silhouettes_from_the_side_and_from_above() {
    let disc = std::f64::consts::FRAC_PI_4;
    let shapes = [
        (Mesh::cylinder(), [1.0, disc]),
        (Mesh::cone(), [0.5, disc]),
        (Mesh::torus(), [0.1875 + disc / 16.0, 0.75 * disc]),
    ];
    on_each_driver(|renderer| {
        for (mesh, [side, top]) in &shapes {
            for (tilt, expected) in [(0.0, side), (90.0, top), (-90.0, top)] {
                let mut scene =
                    stage().with_camera(Camera::default().with_orthographic(SIZE[1] as f32 / 64.0));
                add(&mut scene, Object::new(mesh.clone()).with_rotation([tilt, 0.0, 0.0]), unlit([1.0; 3]));
                let lit = pixels(&draw(renderer, &scene)).iter().filter(|pixel| pixel[0] > 128).count();
                assert!((lit as f64 / 4096.0 - expected).abs() < 0.01, "{mesh:?} at {tilt}: {lit}");
            }
        }
    });
}
