//! Particles and sprite batches: where they are, their order, and the fog on each.

use fogbank::{
    Blend, BlendFactor, BlendOp, Camera, Emitter, Equation, Filter, Fog, FogMode, FogRule, FogStage,
    FogVolume, Handedness, Light, Material, Options, Scene, Shading, Sprite, SpriteBatch, Texture,
    Transparency, Wrap,
};

use crate::harness::*;
use crate::reference::{self, Reading};

/// With no symmetry, in colour or in alpha.
fn puff() -> Texture {
    let clamped = Reading { wrap: [Wrap::Clamp; 2], ..Reading::default() };
    clamped.of([2, 2], |x, y| [255 - 90 * x as u8, 255 - 120 * y as u8, 200, 250 - 50 * (x + y) as u8])
}

fn backdrop() -> Scene {
    let mut scene = stage().with_fog(Fog::default().with_end(12.0).with_color([0.7, 0.5, 0.3]));
    add(&mut scene, quad([0.0, 0.0, -3.0], [10.0, 8.0]), unlit([0.9; 3]).with_texture(patchwork()));
    scene
}

fn emit(scene: &mut Scene, emitter: Emitter, material: Material) {
    let material = scene.add_material(material);
    scene.emitters.push(emitter.with_material(material));
}

fn batch(scene: &mut Scene, sprites: impl IntoIterator<Item = Sprite>, material: Material) {
    let batch = SpriteBatch::default().with_material(scene.add_material(material));
    scene.sprite_batches.push(batch.with_sprites(Vec::from_iter(sprites)));
}

/// Two streams and a row of sprites that pass through each other, and through a pane.
fn crossing() -> Scene {
    let mut scene = backdrop();
    let stream = |side: f32| {
        let stream = Emitter::default().with_count(7).with_lifetime(2.0).with_size([0.6, 1.6, 1.1]);
        stream
            .with_position([-1.5 * side, -1.0, 1.5 * side])
            .with_velocity([1.4 * side, 2.5, -1.6 * side])
            .with_acceleration([0.0, -1.8, 0.0])
    };
    let smoke = unlit([1.0; 3]).with_texture(puff());
    let fading = [[1.0, 0.2, 0.1, 0.9], [0.9, 0.9, 0.1, 0.7], [0.2, 0.2, 0.2, 0.3]];
    emit(&mut scene, stream(1.0).with_color(fading), smoke.clone());
    emit(
        &mut scene,
        stream(-1.0).with_color([[0.1, 0.3, 1.0, 0.8]]),
        smoke.clone().with_blend(Blend::Screen),
    );
    let row = [0.9, -1.3, 0.1, -0.45].into_iter().zip(0_u8..).map(|(z, index)| {
        let sprite = Sprite::default().with_position([f32::from(index) * 0.5 - 0.8, 0.3, z]);
        let height = if index == 2 { -0.7 } else { 0.7 };
        sprite
            .with_size([1.5, height])
            .with_angle(f32::from(index) * 160.0 - 50.0)
            .with_color([0.2, 1.0, 0.4, 0.7])
    });
    batch(&mut scene, row, smoke);
    add(&mut scene, quad([0.2, 0.0, -0.2], [1.0, 3.0]), unlit([0.8, 0.1, 0.9, 0.6]));
    scene
}

#[test]
fn every_blend_works_on_particles_in_every_mode() {
    let mut scene = backdrop();
    let equation = Equation::new(BlendOp::Add, BlendFactor::DstColor, BlendFactor::SrcAlpha);
    for (blend, column) in PRESETS.into_iter().chain([equation.into()]).zip(0_u8..) {
        // They rise and recede along one column of the picture.
        let x = f32::from(column) * 0.1 - 0.45;
        let column = Emitter::default().with_count(3).with_size([0.3, 0.55]);
        let column = column.with_position([4.0 * x, -1.3, 1.0]).with_velocity([3.0 * x, 3.6, -3.0]);
        let colors = [[0.2, 1.0, 0.6, 0.9], [0.9, 0.3, 0.6, 0.4]];
        emit(&mut scene, column.with_color(colors), unlit([1.0; 3]).with_texture(puff()).with_blend(blend));
    }
    check(Tolerance::CLOSE, in_modes_and_samples("columns", &scene, &MODES, 0.13));
}

#[test]
fn each_takes_its_own_turn_among_the_others_and_the_objects() {
    check(Tolerance::LAYERED, in_modes_and_samples("crossing", &crossing(), &ORDERED, 0.1));
}

#[test]
fn alone_they_are_exact_without_lists() {
    let mut scene = crossing();
    scene.objects.pop();
    // The wide one lies in front, though its centre is further from the eye.
    let pair = [([2.5, -1.0, 2.0], 6.0, [1.0, 0.5, 0.0, 0.8]), ([0.0, -0.5, 1.8], 1.0, [0.0, 0.2, 1.0, 0.8])];
    let pair = pair.map(|(position, width, color)| {
        Sprite::default().with_position(position).with_size([width, 1.0]).with_color(color)
    });
    batch(&mut scene, pair, unlit([1.0; 3]));
    check(Tolerance::LAYERED, in_modes_and_samples("alone", &scene, &[Transparency::Exact], 0.1));
    on_each_driver(|renderer| {
        draw(renderer, &scene);
        let passes = Vec::from_iter(renderer.stats().passes.iter().map(|pass| pass.0));
        assert_eq!(passes, ["scene", "output", "readback"]);
    });
}

#[test]
fn each_gets_every_kind_of_fog_at_its_own_distance() {
    let fog = Fog::default().with_color([0.3, 0.6, 0.7]).with_density(0.15).with_end(9.0);
    let with = |fog: &Fog| crossing().with_fog(fog.clone());
    let mut volume = with(&fog.clone().with_mode(FogMode::None));
    volume.fog_volumes.push(FogVolume::default().with_scale([3.0; 3]).with_density(0.5));
    let mut lit = with(&fog.clone().with_mode(FogMode::Exp).with_scatter(0.4).with_anisotropy(0.3));
    lit.lights.push(Light::default().with_direction([1.0, -0.5, 1.0]));
    let mut classic = with(&fog.clone().with_stage(FogStage::VertexColor));
    classic.material_mut(classic.emitters[1].material.unwrap()).unwrap().fog = Some(FogRule::Classic);
    let scenes = [
        ("exp", with(&fog.clone().with_mode(FogMode::Exp))),
        ("exp2", with(&fog.clone().with_mode(FogMode::Exp2))),
        ("height", with(&fog.clone().with_mode(FogMode::Height))),
        ("vertex", with(&fog.clone().with_stage(FogStage::Vertex))),
        ("vertex colour", classic),
        ("volume", volume),
        ("lit", lit),
    ];
    let cases = scenes.into_iter().zip(ORDERED[..2].iter().cycle()).map(|((name, scene), &mode)| Case {
        size: [64, 48],
        time: -3.37,
        ..Case::new(name, scene.with_transparency(mode))
    });
    check(Tolerance::LAYERED, cases);
}

#[test]
fn they_face_any_view_and_are_lit_as_a_face_toward_it() {
    let mut scene = crossing();
    scene.lights.push(Light::default().with_direction([-0.5, -1.0, -0.6]));
    let ids: Vec<_> = scene.emitters.iter().flat_map(|emitter| emitter.material).collect();
    for (id, shading) in ids.into_iter().zip([Shading::Phong, Shading::Direct3d9]) {
        scene.material_mut(id).unwrap().shading = Some(shading);
    }
    let tilted = Camera::default().with_position([2.0, 3.0, 4.0]).with_up([0.5, 1.0, 0.0]);
    let cases = [
        Case::new("tilted", scene.clone().with_camera(tilted.clone())),
        Case::new("orthographic", scene.clone().with_camera(tilted.clone().with_orthographic(5.0))),
        Case::new("left-handed", scene.clone().with_camera(tilted).with_handedness(Handedness::Left)),
        Case::new("from within", scene.with_camera(Camera::default().with_position([0.3, 0.2, 1.2]))),
    ];
    let cases = cases.map(|case| Case { time: 86_400.1, ..case });
    check_with(&Options::default().with_minimum_limits(true), Tolerance::LAYERED, cases);
}

#[test]
fn of_two_in_one_place_the_later_is_on_top() {
    let mut scene = stage();
    let colors = [[1.0, 0.0, 0.0, 0.7], [0.0, 1.0, 0.0, 0.7], [0.0, 0.0, 1.0, 0.7]];
    let still = Emitter::default().with_count(4).with_size([3.0, 1.0]).with_color(colors);
    emit(&mut scene, still, unlit([1.0; 3]));
    let bars = colors.map(|color| Sprite::default().with_color(color).with_size([4.0 * color[0] + 1.0, 0.5]));
    batch(&mut scene, bars, unlit([1.0; 3]));
    add(&mut scene, quad([0.0; 3], [0.7, 4.0]), unlit([1.0, 1.0, 0.0, 0.7]));
    check(Tolerance::LAYERED, by_turns("a stack", &scene, &ORDERED, 0.1));
}

#[test]
fn in_one_slanted_plane_the_later_is_on_top_from_any_distance() {
    let mut scene = stage();
    let pair = [([0.5, 0.0, -0.3], [1.0, 0.0, 0.0, 1.0]), ([0.0; 3], [0.0, 1.0, 0.0, 1.0])];
    let pair =
        pair.map(|(at, color)| Sprite::default().with_position(at).with_size([2.0; 2]).with_color(color));
    batch(&mut scene, pair, unlit([1.0; 3]).with_blend(Blend::Alpha));
    on_each_driver(|renderer| {
        for step in 0..12_u8 {
            let eye = [3.0, 2.0, 5.0].map(|axis| axis * (1.0 + 0.07 * f32::from(step)));
            let picture = draw(renderer, &scene.clone().with_camera(Camera::default().with_position(eye)));
            assert_eq!(picture.pixel(SIZE[0] / 2, SIZE[1] / 2), Some([0, 255, 0, 255]), "from {eye:?}");
        }
    });
}

#[test]
fn a_flipbook_plays_by_age_by_rate_or_by_the_sprites_own_frame() {
    let sheet = |reading: Reading| {
        let sheet = Reading { frames: [3, 2], wrap: [Wrap::Clamp; 2], ..reading };
        let paint = |x: u32, y: u32| [x / 2 * 120, y / 2 * 250, 40 + x % 2 * 130 + y % 2 * 70, 255];
        unlit([1.0; 3]).with_texture(sheet.of([6, 4], |x, y| paint(x, y).map(|byte| byte as u8)))
    };
    let (once, looping) = (Reading::default(), Reading { fps: Some(7.0), ..Reading::default() });
    let mut scene = stage();
    let row = |y| {
        Emitter::default().with_count(7).with_lifetime(2.0).with_size([0.6]).with_position([-2.5, y, 0.0])
    };
    for (y, reading) in [(1.5, once), (0.75, Reading { filter: Filter::Nearest, ..looping })] {
        emit(&mut scene, row(y).with_velocity([2.5, 0.0, 0.0]), sheet(reading));
    }
    for (y, reading) in [(0.0, once), (-0.75, looping)] {
        let frames = [0, 1, 2, 3, 5, 6, 100_003].into_iter().zip(0_u8..);
        let sprite = |(frame, place)| {
            Sprite::default()
                .with_position([f32::from(place) * 0.7 - 2.1, y, 0.0])
                .with_size([0.6; 2])
                .with_frame(frame)
        };
        batch(&mut scene, frames.map(sprite), sheet(reading));
    }
    add(&mut scene, quad([0.0, -1.5, 0.0], [0.6; 2]), sheet(looping));
    let cases = [(0.11, &MODES[..2]), (-1000.51, &MODES[2..])]
        .map(|(time, modes)| by_turns("flipbooks", &scene, modes, time));
    check(Tolerance::CLOSE, cases.into_iter().flatten());
}

#[test]
fn opaque_ones_cast_shadows_as_the_camera_sees_them() {
    let mut scene = scene(
        "camera = { position = [0, 3, 6] }
        light = [{ direction = [0.4, -0.8, -1], shadows = true }]
        object = [{ mesh = 'quad', rotation = [-90, 0, 0], scale = 12 }]",
    );
    let half = reference::texture([32, 1], |x, _| [255, 80, 0, if x / 8 % 2 == 0 { 255 } else { 0 }]);
    let sprite = |x| Sprite::default().with_position([x, 1.0, 1.0]).with_size([1.2; 2]);
    batch(&mut scene, [sprite(-1.8)], unlit([0.0, 0.0, 1.0]).with_blend(Blend::Opaque));
    batch(
        &mut scene,
        [sprite(0.0)],
        unlit([1.0; 3]).with_blend(Blend::Opaque).with_texture(half).with_alpha_cutoff(0.5),
    );
    batch(&mut scene, [sprite(1.6)], unlit([0.0, 1.0, 0.0, 0.5]));
    let case = Case { size: [192, 144], ..Case::new("shadows", scene) };
    check(Tolerance { reach: 1.5, ..Tolerance::LAYERED }, [case]);
}

#[test]
fn a_frame_of_random_particles_depends_on_no_earlier_one() {
    let cloud = scene(
        "camera = {}
        [[emitter]]
        count = 3000
        extent = [2, 1, 2]
        spread = 1
        spin = 200
        size = [0.1, 0.4]
        color = [[1, 0, 0, 0.5], [0, 0, 1, 0.5]]
        material = { shading = 'unlit', texture = 'builtin:smoke' }",
    );
    let mut pictures = Vec::new();
    on_each_driver(|renderer| {
        for scene in in_each_mode(&cloud) {
            let [first, other, again] =
                [7.3, 2.0, 7.3].map(|time| renderer.render(&scene, SIZE, time).unwrap());
            assert_alike(&again, &first, 0, "the same time");
            assert!(share_unlike(&first, &other, 8) > 0.1, "another time");
            pictures.extend(Some(first).filter(|_| scene.transparency == Transparency::Exact));
        }
    });
    for picture in &pictures {
        assert!(share_unlike(picture, &pictures[0], 24) < 0.02, "drivers filter differently, but no more");
    }
}

#[test]
fn with_no_material_they_are_round_glows() {
    let mut batched = stage();
    batched.sprite_batches.push(SpriteBatch::default().with_sprites([Sprite::default().with_size([4.0; 2])]));
    let emitted = scene("camera = {}\nbackground = [0, 0, 0]\nemitter = [{ count = 1, size = 4 }]");
    on_each_driver(|renderer| {
        let glow = draw(renderer, &emitted);
        assert_alike(&draw(renderer, &batched), &glow, 0, "a batch");
        let level = |x, y| glow.pixel(x, y).unwrap()[0];
        assert!(level(48, 36) > 240 && (20..230).contains(&level(48, 18)) && level(18, 6) == 0);
        assert!(level(48, 18).abs_diff(level(30, 36)) <= 1);
    });
}

#[test]
fn of_many_sprites_just_those_in_view_are_drawn() {
    let mut scene = stage().with_transparency(Transparency::Sorted);
    // Enough to be shared among threads. The few in view lie all through the list.
    let sprites = (0..70_000_u32).map(|index| {
        let x = if index % 10_000 == 9_999 { index as f32 / 15_000.0 - 2.6 } else { 50.0 };
        Sprite::default().with_position([x, 0.0, 0.0]).with_color([index as f32 / 70_000.0, 0.5, 0.2, 0.8])
    });
    batch(&mut scene, sprites, unlit([1.0; 3]));
    let mut few = scene.clone();
    few.sprite_batches[0].sprites.retain(|sprite| sprite.position[0] < 50.0);
    on_each_driver(|renderer| {
        let expected = draw(renderer, &few);
        assert_alike(&draw(renderer, &scene), &expected, 0, "among many");
        assert_eq!(renderer.stats().instances, 7);
    });
}
