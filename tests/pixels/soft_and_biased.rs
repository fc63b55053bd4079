//! `soft` and `depth_bias`.

use fogbank::{
    Blend, BlendFactor, BlendOp, Camera, ColorSpace, Emitter, Equation, Fog, Material, Mesh, Object, Options,
    Scene, Transparency,
};

use crate::harness::*;

/// A slope that passes through z = 0 half way up the picture, and ends short of its top.
fn slope() -> Scene {
    let mut scene = stage().with_fog(Fog::default().with_end(14.0).with_color([0.3, 0.4, 0.6]));
    let ground = quad([0.0; 3], [12.0, 5.0]).with_rotation([-50.0, 0.0, 0.0]);
    add(&mut scene, ground, unlit([0.8; 3]).with_texture(patchwork()));
    scene
}

/// A strip of each of `blends`, upright at z = 0.
fn strips(blends: &[Blend], setting: impl Fn(Material) -> Material) -> Scene {
    let mut scene = slope();
    for (&blend, column) in blends.iter().zip(0_u8..) {
        let strip = quad([f32::from(column) * 0.8 - 2.0, 0.0, 0.0], [0.7, 3.8]);
        add(&mut scene, strip, setting(unlit([0.1, 0.7, 0.3, 0.8]).with_blend(blend)));
    }
    scene
}

#[test]
fn a_soft_surface_fades_toward_the_opaque_one_behind_it() {
    let scene = strips(&PRESETS[1..7], |material| material.with_soft(1.0));
    check(Tolerance::CLOSE, in_modes_and_samples("soft", &scene, &MODES, 0.0));
}

#[test]
fn softness_holds_for_particles_and_for_any_camera() {
    let mut scene = slope();
    let smoke = scene.add_material(unlit([1.0, 0.5, 0.2]).with_soft(0.6).with_texture(patchwork()));
    let puffs = Emitter::default().with_count(4).with_material(smoke).with_size([1.5, 2.5]);
    let puffs = puffs.with_position([-2.0, 0.0, 0.6]).with_velocity([4.0, 0.0, -1.0]);
    scene.emitters.push(puffs.with_color([[1.0, 1.0, 1.0, 0.8]]));
    add(&mut scene, Object::new(Mesh::cube()).with_position([0.5, 0.3, -0.4]), unlit([0.1, 0.1, 0.9]));
    let deep = scene.clone().with_camera(Camera::default().with_near(0.001).with_far(100_000.0));
    check(Tolerance::LAYERED, by_turns("deep", &deep, &ORDERED[..2], 0.1));
    // The least limits leave a depth of 16 bits to sample.
    let parallel = scene.with_camera(Camera::default().with_orthographic(4.5).with_far(20.0));
    let cases = by_turns("orthographic", &parallel, &ORDERED[..2], 0.1);
    check_with(&Options::default().with_minimum_limits(true), Tolerance::LAYERED, cases);
}

#[test]
fn a_bias_moves_the_depth_test_and_not_the_fog() {
    let mut cases = Vec::new();
    for (name, bias, modes) in [("nearer", 0.5, &MODES[..]), ("farther", -0.5, &ORDERED[..2])] {
        let mut scene = strips(&[Blend::Alpha, Blend::Multiply], |material| material.with_depth_bias(bias));
        add(&mut scene, quad([2.6, 0.0, 0.0], [0.3, 3.8]), unlit([1.0, 0.0, 0.0]).with_depth_bias(bias));
        cases.extend(in_modes_and_samples(name, &scene, modes, 0.0));
    }
    let both = strips(&[Blend::Additive], |material| material.with_depth_bias(0.5).with_soft(1.0));
    cases.extend(by_turns("with soft", &both, &ORDERED[..2], 0.0));
    let parallel = both.with_camera(Camera::default().with_orthographic(4.5).with_far(20.0));
    cases.extend(by_turns("orthographic", &parallel, &ORDERED[..2], 0.0));
    // With MSAA one depth stands for a whole pixel, so a crossing may move by a part of one.
    let (smooth, plain): (Vec<_>, Vec<_>) = cases.into_iter().partition(|case| case.scene.samples > 1);
    check(Tolerance::CLOSE, plain);
    check(Tolerance { reach: 0.5, ..Tolerance::CLOSE }, smooth);
}

#[test]
fn a_bias_changes_the_order_of_blended_surfaces() {
    let mut scene = stage();
    add(&mut scene, quad([0.0, 0.0, -0.2], [3.0, 1.0]), unlit([1.0, 0.0, 0.0, 0.7]).with_depth_bias(0.3));
    add(&mut scene, quad([0.0; 3], [1.0, 3.0]), unlit([0.0, 1.0, 0.0, 0.7]));
    add(&mut scene, quad([0.0, 0.0, 0.2], [2.0; 2]), unlit([0.0, 0.0, 1.0, 0.4]).with_depth_bias(-0.3));
    check(Tolerance::CLOSE, by_turns("order", &scene, &ORDERED[..2], 0.0));
}

#[test]
fn an_opaque_decal_with_a_bias_hides_its_wall_from_every_side_and_distance() {
    let mut scene = stage().with_background([0.0, 1.0, 0.0]).with_transparency(Transparency::Sorted);
    let tilted = |size| quad([0.3, 0.1, -0.2], [size; 2]).with_rotation([-25.0, 35.0, 0.0]);
    // The decal comes first, and has other corners than the wall.
    add(&mut scene, tilted(4.0), unlit([0.0, 1.0, 0.0]).with_blend(Blend::Opaque).with_depth_bias(0.002));
    add(
        &mut scene,
        tilted(2.0).with_rotation([-25.0, 35.0, 0.0]).with_scale([2.3, 1.7, 1.0]),
        unlit([1.0, 0.0, 0.0]),
    );
    on_each_driver(|renderer| {
        for (eye, fov) in [([0.0, 0.0, 5.0], 45.0), ([6.0, 1.0, -2.0], 45.0), ([100.0, 150.0, 200.0], 1.0)] {
            for samples in [1, 4] {
                let scene = scene.clone().with_camera(Camera::default().with_position(eye).with_fov(fov));
                let picture = draw(renderer, &scene.with_samples(samples));
                assert_even(&picture, [0, 255, 0, 255], 0, &format!("from {eye:?} with {samples}"));
            }
        }
    });
}

#[test]
fn a_decal_shows_on_a_biased_surface_if_its_bias_is_no_less() {
    let floor = |size| quad([0.0; 3], [size; 2]).with_rotation([-90.0, 0.0, 0.0]);
    on_each_driver(|renderer| {
        for (under, over) in [(0.01, 0.01), (0.01, 0.02), (-0.01, -0.01)] {
            let mut scene = stage().with_camera(Camera::default().with_position([0.3, 1.7, 4.0]));
            add(&mut scene, floor(2.0), unlit([1.0, 0.0, 0.0]).with_depth_bias(under));
            add(
                &mut scene,
                floor(3.0),
                unlit([0.0, 1.0, 0.0]).with_blend(Blend::Alpha).with_depth_bias(over),
            );
            for case in in_modes_and_samples("decal", &scene, &ORDERED[..2], 0.0) {
                let picture = draw(renderer, &case.scene);
                let red = pixels(&picture).iter().filter(|pixel| pixel[0] > 0).count();
                assert_eq!(
                    (red, picture.pixel(48, 36).unwrap()[1]),
                    (0, 255),
                    "{over} on {under}: {}",
                    case.name
                );
            }
        }
    });
}

#[test]
fn equations_without_alpha_fade_to_the_colour_that_changes_nothing() {
    use BlendFactor::*;
    let pairs =
        [(One, One), (SrcColor, One), (DstColor, Zero), (DstColor, SrcColor), (Zero, OneMinusSrcColor)];
    let mut scene = stage().with_color_space(ColorSpace::Gamma).with_fog(Fog::default().with_end(20.0));
    add(&mut scene, wall(0.0), unlit([0.5; 3]));
    on_each_driver(|renderer| {
        let behind = draw(renderer, &scene).pixel(48, 36).unwrap();
        for (src, dst) in pairs {
            let mut at = |gap| {
                let mut scene = scene.clone();
                let material = unlit([0.2, 0.4, 0.3]).with_blend(Equation::new(BlendOp::Add, src, dst));
                add(&mut scene, wall(gap), material.with_soft(0.02));
                draw(renderer, &scene).pixel(48, 36).unwrap()
            };
            let [touching, half_way, clear] = [0.0001, 0.01, 0.03].map(&mut at);
            let [none, some, all] = [touching, half_way, clear].map(|pixel| gap(pixel, behind));
            assert!(
                none <= 1 && all > 20 && (all / 5..=all / 2 + 1).contains(&some),
                "{src:?} {dst:?}: {none} {some} {all}"
            );
        }
    });
}
