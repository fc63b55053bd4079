//! Presets, equations and fog rules, and the state that goes with them.

use fogbank::{
    Blend, BlendFactor, BlendOp, Cull, Equation, Fog, FogRule, Material, Mesh, Object, Options, Scene,
    Texture, Transparency,
};

use crate::harness::*;
use crate::reference;

/// A patchwork backdrop in fog.
fn backdrop() -> Scene {
    let mut scene = stage().with_fog(Fog::default().with_end(11.0).with_color([0.7, 0.5, 0.3]));
    add(&mut scene, quad([0.0, 0.0, -1.0], [7.0, 5.0]), unlit([0.9; 3]).with_texture(patchwork()));
    scene
}

/// One column for each of `blends`, and one row for each of `rules`.
fn swatches(blends: &[Blend], rules: &[Option<FogRule>]) -> Scene {
    let mut scene = backdrop();
    for (column, &blend) in blends.iter().enumerate() {
        for (row, &rule) in rules.iter().enumerate() {
            let mut material = unlit([0.2, 1.3, 0.6, 0.6]).with_blend(blend);
            material.fog = rule;
            add(
                &mut scene,
                quad([column as f32 * 0.6 - 2.4, 1.2 - row as f32 * 1.2, 0.0], [0.5, 1.0]),
                material,
            );
        }
    }
    scene
}

fn in_spaces_and_modes(scene: &Scene, modes: &[Transparency]) -> Vec<Case> {
    let case = |space, mode| {
        Case::new(
            format!("{space:?} {mode:?}"),
            scene.clone().with_color_space(space).with_transparency(mode),
        )
    };
    modes.iter().flat_map(|&mode| SPACES.map(|space| case(space, mode))).collect()
}

#[test]
fn every_preset_under_every_fog_rule_matches_the_table() {
    let scene = swatches(&PRESETS, &[FogRule::Auto, FogRule::Classic, FogRule::Off].map(Some));
    check(Tolerance::CLOSE, in_spaces_and_modes(&scene, &MODES));
}

#[test]
fn multiply_and_screen_need_no_dual_source_blending() {
    let mut scene = swatches(&[Blend::Multiply, Blend::Screen], &[None]);
    // Where two layers of one draw overlap, a second pass must not run after both.
    for (x, blend) in [(0.0, Blend::Multiply), (1.6, Blend::Screen)] {
        let layers = fogbank::Grid::new([1, 1, 3], [0.0, 0.0, 0.7]);
        let cubes = Object::new(Mesh::cube()).with_position([x, 0.0, 0.5]).with_scale([1.0, 2.0, 0.5]);
        let material = unlit([0.3, 0.9, 0.6, 0.4]).with_blend(blend);
        add(&mut scene, cubes.with_grid(layers), material.with_cull(Cull::None));
    }
    let options = Options::default().with_disabled_features(["dualSrcBlend".to_owned()]);
    check_with(&options, Tolerance::LAYERED, in_spaces_and_modes(&scene, &ORDERED[..2]));
}

#[test]
fn equations_have_their_own_alpha_state_and_constant_and_classic_fog() {
    use BlendFactor::*;
    let equations = [
        Equation::new(BlendOp::Add, ConstantAlpha, OneMinusConstantAlpha).with_constant([0.0, 0.0, 0.0, 0.3]),
        Equation::new(BlendOp::Add, ConstantAlpha, OneMinusConstantAlpha).with_constant([0.0, 0.0, 0.0, 0.8]),
        Equation::new(BlendOp::Subtract, One, ConstantColor).with_constant([0.1, 0.9, 0.4, 0.5]),
        Equation::new(BlendOp::Add, One, Zero).with_alpha_src(Zero).with_alpha_dst(OneMinusSrcAlpha),
        Equation::new(BlendOp::Max, One, One).with_alpha_op(BlendOp::ReverseSubtract),
        Equation::new(BlendOp::ReverseSubtract, SrcAlpha, One).with_alpha_op(BlendOp::Min),
    ];
    let blends: Vec<_> =
        equations.map(Blend::from).into_iter().chain(PRESETS[1..4].iter().copied()).collect();
    let mut scene = swatches(&blends, &[None, Some(FogRule::Off)]);
    let shows_alpha = unlit([1.0; 3]).with_blend(Equation::new(BlendOp::Add, DstAlpha, Zero));
    add(&mut scene, quad([0.0, 0.0, 0.1], [20.0, 0.4]), shows_alpha.with_fog(FogRule::Off));
    // The strip's centre is nearer than any swatch's, so every order draws it last.
    check(Tolerance::CLOSE, in_spaces_and_modes(&scene, &ORDERED[..2]));
}

#[test]
fn sorting_goes_by_centres_with_back_faces_first_and_ties_as_listed() {
    let scene = scene(
        "camera = {}
        light = [{ direction = [-1, -2, -3] }]
        material.red = { color = [1, 0, 0, 0.6] }
        material.green = { color = [0, 1, 0, 0.6] }
        material.both_sides = { color = [0.3, 0.5, 1, 0.6], cull = 'none' }
        object = [
            { mesh = 'quad', material = 'red', position = [-1.5, 1, 0.5] },
            { mesh = 'quad', material = 'green', position = [-1.5, 1.2, -0.5],
              rotation = [0, 50, 0], scale = 2.5 },
            { mesh = 'quad', material = 'green', position = [1.5, 1, 0], rotation = [0, 0, 45] },
            { mesh = 'quad', material = 'red', position = [1.5, 1, 0], scale = [2, 0.5, 1] },
            { mesh = 'quad', material = 'green', position = [1.5, 1, 0], scale = [0.3, 2, 1] },
            { mesh = 'cube', material = 'both_sides', position = [-1, -1, 0], rotation = [30, 30, 0] },
            { mesh = 'cube', material = 'both_sides', position = [-0.5, -1, -1], scale = [-1, 1, 1] },
            { mesh = 'quad', material = 'red', position = [1.2, -1, 0], grid.count = [1, 1, 3] },
            { mesh = 'quad', material = 'green', position = [1.5, -0.8, 0.5] },
        ]",
    );
    let mut unsorted = scene.clone().with_transparency(Transparency::Unsorted);
    material(&mut unsorted, "both_sides").cull = Some(Cull::Back);
    let sorted = scene.with_transparency(Transparency::Sorted);
    check(Tolerance::CLOSE, [Case::new("sorted", sorted), Case::new("unsorted", unsorted)]);
}

/// Clear in the middle and solid at the rim.
fn ring() -> Texture {
    reference::texture([4, 4], |x, y| [255, 255, 255, if x % 3 == 0 || y % 3 == 0 { 255 } else { 40 }])
}

#[test]
fn depth_cull_and_cutoff_settings_work_with_any_blend() {
    type Setting = fn(Material) -> Material;
    let settings: [(&str, Setting); 5] = [
        ("no depth test", |material| material.with_depth_test(false).with_depth_write(false)),
        ("depth write", |material| material.with_depth_write(true)),
        ("no depth write", |material| material.with_depth_write(false)),
        ("front faces culled", |material| material.with_cull(Cull::Front)),
        ("cutoff", |material| material.with_texture(ring()).with_alpha_cutoff(0.4).with_depth_write(true)),
    ];
    let equation = Equation::new(BlendOp::Add, BlendFactor::DstColor, BlendFactor::SrcAlpha);
    let cases = settings.into_iter().flat_map(|(name, setting)| {
        let mut scene = backdrop();
        add(&mut scene, quad([0.0, 1.0, 1.0], [9.0, 0.5]), unlit([0.9, 0.1, 0.1]));
        for (x, blend) in [(-1.7, Blend::Opaque), (0.0, Blend::Alpha), (1.7, equation.into())] {
            let cube = Object::new(Mesh::cube()).with_position([x, 0.0, -0.4]).with_scale([1.3, 3.0, 1.6]);
            add(&mut scene, cube, setting(unlit([0.1, 0.3, 0.9, 0.7]).with_blend(blend)));
        }
        // Behind the cubes' front faces, yet last in the list and nearest by its centre.
        add(&mut scene, quad([0.0, -0.5, 0.0], [9.0, 0.6]), unlit([1.0, 1.0, 0.0, 0.6]));
        ORDERED.map(|mode| Case::new(format!("{name}, {mode:?}"), scene.clone().with_transparency(mode)))
    });
    check(Tolerance::CLOSE, cases);
}

#[test]
fn of_two_opaque_surfaces_in_one_place_the_later_shows() {
    let mut scene = stage();
    // Each has its own material. Opaque objects that share one are drawn together, in one turn.
    let (red, green) = ([1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
    for (x, color) in [(-1.2, red), (-1.2, green), (1.2, green), (1.2, red)] {
        add(&mut scene, quad([x, 0.0, 0.0], [2.0; 2]), unlit(color));
    }
    check(Tolerance::CLOSE, [Case::new("coplanar", scene)]);
}

#[test]
fn with_msaa_a_cutoff_has_a_smooth_edge_and_a_solid_inside() {
    let mut scene = stage();
    let cut_out = unlit([1.0; 3]).with_texture(ring()).with_alpha_cutoff(0.5);
    add(&mut scene, quad([0.0; 3], [9.0; 2]).with_rotation([0.0, 0.0, 20.0]), cut_out);
    on_each_driver(|renderer| {
        for scene in in_each_mode(&scene) {
            let (hard, smooth) = (draw(renderer, &scene), draw(renderer, &scene.with_samples(4)));
            let partial = |image| pixels(image).iter().filter(|pixel| pixel[0] % 255 != 0).count();
            let coverage = |image| {
                let light = pixels(image).iter().map(|pixel| reference::decode(f64::from(pixel[0]) / 255.0));
                light.sum::<f64>() / pixels(image).len() as f64
            };
            assert_eq!(partial(&hard), 0);
            // The hole's outline is about 250 pixels long.
            assert!((80..500).contains(&partial(&smooth)), "{} pixels are partly covered", partial(&smooth));
            assert!((coverage(&smooth) - coverage(&hard)).abs() < 0.015);
        }
    });
}
