//! Height fog, fog volumes and lit fog, against a march along each ray.

use fogbank::{Blend, Camera, FogMode, Material, Mesh, Object, Scene, Transparency};

use crate::harness::*;

const VOLUMES: Tolerance = Tolerance { steps: 6.0, ..Tolerance::CLOSE };
pub const SMALL: [u32; 2] = [64, 48];

/// A floor, two blocks, a pane and a glow, in `air`.
fn yard(air: &str) -> Scene {
    let mut scene = scene(&format!(
        "camera = {{ position = [0.5, 1.5, 6], target = [0, 0.8, 0], far = 30 }}
        background = [0.1, 0.2, 0.5]
        material.stone = {{ color = [0.5, 0.4, 0.3] }}
        material.glass = {{ shading = 'unlit', color = [0.1, 0.8, 0.3, 0.5] }}
        material.glow = {{ shading = 'unlit', color = [0.8, 0.2, 0.1], blend = 'additive' }}
        object = [
            {{ mesh = 'quad', material = 'stone', rotation = [-90, 0, 0], scale = 16 }},
            {{ mesh = 'cube', material = 'stone', position = [-1.8, 1, -1], scale = [1, 2.2, 1] }},
            {{ mesh = 'cube', material = 'stone', position = [2.5, 1.5, -5], scale = [1, 3.2, 1] }},
            {{ mesh = 'quad', material = 'glass', position = [-0.4, 1, 0.5], rotation = [0, 50, 0],
               scale = 1.5 }},
            {{ mesh = 'quad', material = 'glow', position = [1.5, 0.8, -0.5] }},
        ]
        {air}"
    ));
    if scene.lights.is_empty() {
        scene.lights.push(fogbank::Light::default().with_direction([-1.0, -2.0, -1.5]));
    }
    scene
}

fn small(name: impl Into<String>, scene: Scene) -> Case {
    Case { size: SMALL, ..Case::new(name, scene) }
}

fn in_modes(name: &str, scene: &Scene) -> [Case; 4] {
    in_each_mode(scene).map(|scene| small(format!("{name}, {:?}", scene.transparency), scene))
}

#[test]
fn height_fog_is_right_from_above_inside_and_far_below() {
    let layer = |keys| yard(&format!("fog = {{ mode = 'height', color = [0.8, 0.7, 0.6], {keys} }}"));
    let mist = layer("density = 0.4, height = 0.3, falloff = 1.2");
    let from = |position: [f32; 3], target: [f32; 3]| {
        mist.clone()
            .with_camera(Camera::default().with_position(position).with_target(target).with_far(200.0))
    };
    let orthographic = Camera::default().with_position([0.0, 1.0, 6.0]).with_orthographic(5.0).with_far(20.0);
    let cases = [
        // With an odd height, the middle row's rays are exactly level.
        Case { size: [64, 49], ..Case::new("level", from([0.0, 1.0, 6.0], [0.0, 1.0, 0.0])) },
        Case { size: [64, 49], ..Case::new("nearly level", from([0.0, 1.0, 6.0], [0.0, 1.00001, 0.0])) },
        small("all level", mist.clone().with_camera(orthographic.clone().with_target([0.0, 1.0, 0.0]))),
        small("orthographic", mist.clone().with_camera(orthographic)),
        small("above", from([3.0, 12.0, 8.0], [0.0; 3])),
        small("far above", from([3.0, 120.0, 8.0], [0.0; 3])),
        small("below", from([0.0, -0.8, 6.0], [0.0, 3.0, 0.0])),
        small("far below", from([0.0, -500.0, 6.0], [0.0; 3])),
        small("far below, looking down", from([0.0, -500.0, 6.0], [0.0, -600.0, 0.0])),
        small("far below a layer of nothing", layer("density = 0, height = 500")),
        small("no falloff", layer("density = 0.1, falloff = 0")),
        small("slight falloff", layer("density = 0.1, falloff = 1e-6")),
        small("thicker upward", layer("density = 0.05, falloff = -0.6")),
        small("at each vertex", layer("density = 0.2, falloff = 0.5, stage = 'vertex'")),
        small("gamma with MSAA", mist.clone().with_color_space(SPACES[1]).with_samples(4)),
    ];
    check(Tolerance::LAYERED, cases.into_iter().chain(in_modes("mist", &mist)));
}

const BODIES: &str = "fog_volume = [
    { position = [-0.3, 1, 0.3], scale = [3, 2, 2.5], rotation = [0, 20, 30], density = 0.7,
      color = [1, 0.3, 0.2] },
    { shape = 'box', position = [1, 0.7, 0], scale = [2.5, 1.2, -3], rotation = [10, 35, 0],
      color = [0.2, 0.4, 1] },
    { position = [0.5, 2.2, -3], scale = 2, density = 6, color = '#ffffc0' },
]";

#[test]
fn volumes_overlap_each_other_the_fog_and_glass() {
    let alone = yard(BODIES);
    let within = |fog| yard(&format!("{BODIES}\nfog = {{ color = [0.6, 0.7, 0.5], {fog} }}"));
    let inside = Camera::default().with_position([0.6, 0.9, 0.9]).with_fov(80.0).with_far(30.0);
    let mut crowd = yard("");
    crowd.fog_volumes.extend((0..32).map(|index| {
        let [x, y] = [index % 8, index / 8].map(|cell| cell as f32);
        let volume = fogbank::FogVolume::default().with_position([x * 0.6 - 2.0, y * 0.6 + 0.3, x * y * 0.1]);
        volume.with_color([x / 8.0, y / 4.0, 0.5])
    }));
    let cases = [
        small("in exp fog", within("mode = 'exp', density = 0.08")),
        small("in height fog", within("mode = 'height', density = 0.4")),
        small("from inside", within("mode = 'exp', density = 0.05").with_camera(inside.clone())),
        small("orthographic", alone.clone().with_camera(inside.with_orthographic(5.0))),
        small("gamma with MSAA", alone.clone().with_color_space(SPACES[1]).with_samples(4)),
        small("thirty-two", crowd),
    ];
    check(VOLUMES, cases.into_iter().chain(in_modes("alone", &alone)));
}

const SUN: &str = "{ direction = [-0.3, -0.25, 1], color = [1, 0.8, 0.5] }";
const BULB: &str = "{ kind = 'point', position = [0.6, 1.8, -1], color = [1, 0.6, 0.3], intensity = 1.5 }";
const SPOT: &str = "{ kind = 'spot', position = [-1, 4, 0], direction = [0.4, -1, 0], color = [0.4, 0.7, 1],
    intensity = 12, inner_angle = 15, outer_angle = 25, range = 8 }";

fn lit(lights: &str, fog: &str, more: &str) -> Scene {
    yard(&format!("light = [{lights}]\nfog = {{ color = [0.05, 0.05, 0.08], {fog} }}\n{more}"))
}

#[test]
fn the_sun_glows_in_fog() {
    let cases = ["exp", "height"].into_iter().flat_map(|mode| {
        [0.0, 0.7, -0.4].map(|g| {
            let fog = format!("mode = '{mode}', density = 0.1, scatter = 0.2, anisotropy = {g}");
            small(format!("{mode} with g = {g}"), lit(SUN, &fog, ""))
        })
    });
    check(Tolerance::LAYERED, cases);
}

#[test]
fn lamps_light_halos_and_cones_in_fog_and_volumes() {
    let haze = "mode = 'exp', density = 0.08, scatter = 0.8";
    let all = format!("{SUN}, {BULB}, {SPOT}");
    let ranged = "{ kind = 'point', position = [0, 1.5, 1], intensity = 2, range = 2 }";
    let in_the_cone = Camera::default().with_position([0.2, 0.6, 0.4]).with_target([-0.5, 4.0, -1.5]);
    let cases = [
        small("bulb", lit(BULB, haze, "")),
        small("bulb with a range", lit(ranged, haze, "")),
        small("bulb scattering forward", lit(BULB, &format!("{haze}, anisotropy = 0.6"), "")),
        small("bulb in height fog", lit(BULB, "mode = 'height', density = 0.5, scatter = 0.8", "")),
        small("spot", lit(SPOT, haze, "")),
        small("spot from within", lit(SPOT, haze, "").with_camera(in_the_cone.with_far(30.0))),
        small("volumes alone", lit(&all, "mode = 'none', scatter = 0.2, anisotropy = 0.3", BODIES)),
        small("volumes in fog", lit(&all, "mode = 'exp', density = 0.05, scatter = 0.2", BODIES)),
    ];
    let both = lit(&format!("{BULB}, {SPOT}"), haze, "");
    check(VOLUMES, cases.into_iter().chain(in_modes("bulb and spot", &both)));
}

/// Lit fog with shafts, and nothing blended.
fn shafts() -> Scene {
    let mut scene = lit(&format!("{SUN}, {SPOT}"), "mode = 'exp', density = 0.1, scatter = 0.4", "");
    scene.lights.iter_mut().for_each(|light| light.shadows = true);
    scene.objects.truncate(3);
    scene
}

#[test]
fn a_shaft_does_not_show_through_a_solid_blended_box() {
    let with_box = |blend| {
        // Nothing lights the box's shadow, which only an opaque one casts.
        let mut scene = shafts();
        scene.lights.remove(0);
        let solid = Object::new(Mesh::cube()).with_position([0.2, 1.4, 3.5]);
        add(&mut scene, solid, Material::default().with_color([0.6, 0.2, 0.2]).with_blend(blend));
        scene
    };
    on_each_driver(|renderer| {
        let opaque = draw(renderer, &with_box(Blend::Opaque));
        for blended in in_each_mode(&with_box(Blend::Alpha)) {
            assert_alike(&draw(renderer, &blended), &opaque, 2, &format!("{:?}", blended.transparency));
        }
    });
}

#[test]
fn a_pane_inside_a_volume_is_the_mean_of_no_pane_and_an_opaque_one() {
    let with_pane = |alpha| {
        let mut scene = yard(BODIES).with_color_space(SPACES[1]);
        scene.objects.truncate(3);
        add(&mut scene, quad([0.0, 1.0, 0.3], [3.0, 2.0]), unlit([0.1, 0.9, 0.2, alpha]));
        scene
    };
    on_each_driver(|renderer| {
        for mode in MODES {
            let [none, half, whole] =
                [0.0, 0.5, 1.0].map(|alpha| draw(renderer, &with_pane(alpha).with_transparency(mode)));
            assert!(share_unlike(&none, &whole, 10) > 0.1);
            for (at, half) in half.rgba().iter().enumerate() {
                let mean = none.rgba()[at].midpoint(whole.rgba()[at]);
                assert!(half.abs_diff(mean) <= 2, "{mode:?}: byte {at} is {half}, not {mean}");
            }
        }
    });
}

#[test]
fn a_frame_equals_a_fresh_render_of_the_same_moment() {
    let at = |frame: u8, mode| {
        let mut scene = shafts().with_transparency(mode);
        scene.lights[1].position[0] += f32::from(frame) * 0.4;
        scene.objects[1].orbit = [0.0, 30.0, 0.0];
        add(&mut scene, quad([0.0, 1.0, 1.0], [2.0; 2]), unlit([0.2, 0.9, 0.4, 0.4]));
        scene
    };
    let mut fresh = Vec::new();
    on_each_driver(|renderer| {
        fresh.extend(MODES.map(|mode| renderer.render(&at(3, mode), SMALL, 3.0).unwrap()))
    });
    let mut fresh = fresh.iter();
    on_each_driver(|renderer| {
        for (mode, fresh) in MODES.into_iter().zip(&mut fresh) {
            let frames =
                [0, 1, 2, 3].map(|frame| renderer.render(&at(frame, mode), SMALL, frame.into()).unwrap());
            assert!(share_unlike(&frames[2], fresh, 4) > 0.05, "the scene must move");
            assert_alike(&frames[3], fresh, 0, &format!("{mode:?}"));
        }
    });
}

#[test]
fn plain_fog_pays_nothing_for_the_atmosphere() {
    let full = shafts().with_transparency(Transparency::Sorted);
    let mut plain = full.clone();
    plain.fog = plain.fog.map(|fog| fog.with_mode(FogMode::Exp).with_scatter(0.0));
    plain.lights.iter_mut().for_each(|light| light.shadows = false);
    let mut clear = plain.clone();
    clear.fog = None;
    on_each_fresh_driver(|renderer| {
        let [clear, plain, full] = [&clear, &plain, &full].map(|scene| {
            (0..3).for_each(|_| drop(draw(renderer, scene)));
            (renderer.stats().memory, renderer.stats().passes.len(), renderer.stats().draw_calls)
        });
        assert_eq!(plain, clear);
        assert!(full.0 > plain.0 && full.2 > plain.2, "{full:?} against {plain:?}");
    });
}
