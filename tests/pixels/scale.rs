//! A scene's picture does not depend on its units, or on how far it could see.

use fogbank::Scene;

use crate::harness::*;

/// In units of `metre`.
fn yard(metre: f64, lens: &str) -> Scene {
    let at = |[x, y, z]: [f64; 3]| format!("[{:e}, {:e}, {:e}]", x * metre, y * metre, z * metre);
    let [eye, target, mist, slab, under, ball] = [
        [3.0, 2.5, 6.0],
        [0.0, 0.5, 0.0],
        [-2.0, 1.0, 0.0],
        [10.0, 0.2, 10.0],
        [0.0, -0.85, 0.0],
        [1.5, 0.5, 1.5],
    ]
    .map(at);
    let [near, far, size, density] = [0.1 * metre, 50.0 * metre, 1.5 * metre, 0.2 / metre];
    scene(&format!(
        "camera = {{ position = {eye}, target = {target}, near = {near:e}, far = {far:e}, {lens} }}
        fog = {{ mode = 'exp', density = {density:e}, scatter = 0.1, color = [0.1, 0.1, 0.2] }}
        fog_volume = [{{ position = {mist}, scale = {size:e}, density = {density:e}, color = [0, 1, 0] }}]
        light = [{{ direction = [-1, -1.5, -0.4], shadows = true }}]
        object = [
            {{ mesh = 'cube', scale = {slab}, position = {under} }},
            {{ mesh = 'teapot', scale = {size:e}, material.color = [0.9, 0.3, 0.1] }},
            {{ mesh = 'sphere', scale = {size:e}, position = {ball}, material.color = [0.2, 0.3, 1, 0.5] }},
        ]"
    ))
}

#[test]
fn a_scene_looks_the_same_in_any_unit() {
    on_each_driver(|renderer| {
        let in_metres = draw(renderer, &yard(1.0, ""));
        assert!(share_unlike(&in_metres, &draw(renderer, &yard(1.0, "fov = 30")), 8) > 0.2);
        for metre in [1e-10, 1e-3, 1e3, 1e10] {
            let unlike = share_unlike(&draw(renderer, &yard(metre, "")), &in_metres, 3);
            assert!(unlike < 0.002, "{unlike} of the pixels differ at {metre:e}");
        }
    });
}

#[test]
fn a_distant_far_plane_changes_nothing() {
    let mut mist = scene("background = [0.1, 0.2, 0.3]\ncamera = {}\nfog_volume = [{}]");
    mist.fog_volumes[0].scale = [3.0; 3];
    on_each_driver(|renderer| {
        for scene in [&yard(1.0, ""), &yard(1.0, "orthographic = 5"), &mist] {
            let near = draw(renderer, scene);
            for far in [1e9, 1e12] {
                let distant = scene.clone().with_camera(scene.camera.clone().unwrap().with_far(far));
                let unlike = share_unlike(&draw(renderer, &distant), &near, 3);
                assert!(unlike < 0.002, "{unlike} of the pixels differ at {far:e} for {:?}", scene.camera);
            }
        }
    });
}

#[test]
fn a_shadow_stays_put_on_a_vast_floor() {
    let floor = |side: f32| {
        scene(&format!(
            "camera = {{ position = [2, 2.5, 3], target = [0, 0, 0] }}
            light = [{{ direction = [1, -1, 0.3], shadows = true }}]
            object = [{{ mesh = 'quad', rotation = [-90, 0, 0], scale = {side} }}, {{ mesh = 'cube', position = [0, 0.5, 0] }}]"
        ))
    };
    check(Tolerance { reach: 1.5, ..Tolerance::LAYERED }, [Case::new("30 km", floor(3e4))]);
}
