//! Fog that depends on distance alone: its modes, distances and stages.

use fogbank::{Camera, FogDistance, FogMode, FogStage, Scene};

use crate::harness::*;
use crate::reference;

/// A floor of two triangles and cubes that recede over it, one of which ignores fog.
fn avenue(fog: &str) -> Scene {
    let mut scene = scene(&format!(
        "camera = {{ position = [0, 1.5, 4], target = [0, 0, -2], fov = 70 }}
        background = [0.1, 0.2, 0.5]
        fog = {{ color = '#d0c090', {fog} }}
        material.floor = {{ shading = 'unlit', color = [0.2, 0.7, 0.3] }}
        material.cubes = {{ shading = 'unlit', color = [1, 0.3, 0.3] }}
        material.beacon = {{ shading = 'unlit', color = [0, 1, 1], fog = 'off' }}
        object = [
            {{ mesh = 'quad', material = 'floor', position = [0, -1, -4], rotation = [-90, 0, 0],
               scale = 12 }},
            {{ mesh = 'cube', material = 'cubes', position = [0, 0, -4], grid.count = [2, 1, 4],
               grid.step = [4, 0, 3] }},
            {{ mesh = 'cube', material = 'beacon', position = [0, 1, -14], scale = 2 }},
        ]"
    ));
    material(&mut scene, "floor").texture = Some(patchwork());
    scene
}

const LAWS: [(&str, &str); 5] = [
    ("linear", "start = 3, end = 11"),
    ("reversed", "start = 11, end = 3"),
    ("step", "start = 6.1, end = 6.1"),
    ("exp", "mode = 'exp', density = 0.15"),
    ("exp2", "mode = 'exp2', density = 0.12"),
];

#[test]
fn every_mode_distance_and_stage_matches_the_formula() {
    let mut cases = Vec::new();
    for (law, keys) in LAWS {
        for stage in ["pixel", "vertex", "vertex-color"] {
            for distance in ["range", "depth"] {
                let scene = avenue(&format!("{keys}, stage = '{stage}', distance = '{distance}'"));
                let space = SPACES[cases.len() / 3 % 2];
                cases.push(Case::new(format!("{law} {stage} {distance}"), scene.with_color_space(space)));
            }
        }
    }
    check(Tolerance::CLOSE, cases);
}

#[test]
fn an_orthographic_camera_measures_fog_along_its_axis() {
    let camera = Camera::default().with_position([2.0, 3.0, 4.0]).with_orthographic(9.0);
    let case =
        |stage| Case::new(stage, avenue(&format!("end = 12, stage = '{stage}'")).with_camera(camera.clone()));
    check(Tolerance::CLOSE, ["pixel", "vertex"].map(case));
}

#[test]
fn the_background_is_the_fogs_colour_unless_there_is_no_fog() {
    let cases = ["end = 9", "mode = 'none'"].map(|fog| {
        let mut scene = avenue(fog);
        scene.background = None;
        Case::new(fog, scene)
    });
    check(Tolerance::CLOSE, cases);
}

#[test]
fn the_step_is_full_fog_from_its_own_distance_on() {
    let fog = fogbank::Fog::default().with_start(4.0).with_end(4.0).with_distance(FogDistance::Depth);
    on_each_driver(|renderer| {
        for (z, level) in [(1.01, 1.0), (1.0, 0.5), (0.99, 0.5)] {
            let mut scene = stage().with_fog(fog.clone());
            add(&mut scene, wall(z), unlit([1.0; 3]));
            assert_even(&draw(renderer, &scene), grey(level), 1, &format!("a wall at {z}"));
        }
    });
}

#[test]
fn only_the_vertex_colour_stage_lets_a_texture_show_through_full_fog() {
    on_each_driver(|renderer| {
        for (stage_of_fog, level) in
            [(FogStage::Pixel, 0.5), (FogStage::Vertex, 0.5), (FogStage::VertexColor, 0.0)]
        {
            let fog = fogbank::Fog::default().with_mode(FogMode::Linear).with_end(1.0);
            let mut scene = stage().with_fog(fog.with_stage(stage_of_fog));
            scene.background = None;
            let black = reference::texture([1, 1], |_, _| [0, 0, 0, 255]);
            add(&mut scene, wall(0.0), unlit([1.0; 3]).with_texture(black));
            assert_even(&draw(renderer, &scene), grey(level), 1, &format!("{stage_of_fog:?}"));
        }
    });
}
