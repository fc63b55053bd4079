//! Crowds of small sprites, which lavapipe draws as points.

use fogbank::{
    Blend, Camera, Cull, Fog, Handedness, Light, Material, Scene, Shading, Sprite, SpriteBatch, Transparency,
    Wrap,
};

use crate::common;
use crate::harness::*;
use crate::reference::Reading;

const FRAME: [u32; 2] = [80, 60];

fn flake() -> Material {
    let clamped = Reading { wrap: [Wrap::Clamp; 2], ..Reading::default() };
    let texture =
        clamped.of([2, 2], |x, y| [255 - 50 * x as u8, 255 - 70 * y as u8, 200, 250 - 20 * (x + y) as u8]);
    unlit([1.0; 3]).with_texture(texture)
}

/// Turned, oblong and mirrored ones, a few pixels wide, across every edge of the picture. The rest
/// of the crowd is behind a wall, or the picture would be all edges, which the comparison excuses.
fn flurry(material: Material) -> Scene {
    let mut scene = stage().with_fog(Fog::default().with_end(12.0).with_color([0.7, 0.5, 0.3]));
    add(&mut scene, quad([0.0, 0.0, 0.013], [1.5, 1.5]), unlit([0.1, 0.2, 0.9]).with_cull(Cull::None));
    let mut random = fastrand::Rng::with_seed(1);
    let mut within = |reach: f32| reach * (2.0 * random.f32() - 1.0);
    let sprites = (0..1200).map(|index| {
        if index % 20 != 0 {
            return Sprite::default().with_position([within(0.4), within(0.4), -0.5]).with_size([0.1; 2]);
        }
        Sprite::default()
            .with_position([within(3.0), within(2.3), within(1.0)])
            .with_size([0.4 + within(0.15), 0.4f32.copysign(within(1.0))])
            .with_angle(if index % 40 == 0 { 0.0 } else { within(180.0) })
            .with_color([0.6 + within(0.4), 0.6 + within(0.4), 0.5, 0.7])
    });
    let batch = SpriteBatch::default()
        .with_sprites(Vec::from_iter(sprites))
        .with_material(scene.add_material(material));
    scene.sprite_batches.push(batch);
    scene
}

fn flurries() -> Vec<Case> {
    let mut among_glass = flurry(flake()).with_transparency(Transparency::Exact);
    add(&mut among_glass, quad([-0.5, 0.0, 0.31], [2.0, 1.0]), unlit([0.8, 0.1, 0.9, 0.6]));
    let mut lit = flurry(flake().with_shading(Shading::Phong));
    lit.lights.push(Light::default().with_direction([-0.5, -1.0, -0.6]));
    // Weighted blending is exact where the layers have one colour.
    let mut soot = flurry(flake().with_color([0.0; 3])).with_background([1.0; 3]);
    soot.fog = None;
    let parallel = Camera::default().with_orthographic(4.0).with_up([0.5, 1.0, 0.0]);
    let scenes = [
        ("sorted", flurry(flake()).with_transparency(Transparency::Sorted)),
        ("weighted", soot.with_transparency(Transparency::Weighted)),
        ("among glass", among_glass),
        ("opaque", flurry(flake().with_blend(Blend::Opaque))),
        ("lit", lit),
        ("parallel and left-handed", flurry(flake()).with_camera(parallel).with_handedness(Handedness::Left)),
    ];
    scenes.into_iter().map(|(name, scene)| Case { size: FRAME, ..Case::new(name, scene) }).collect()
}

#[test]
fn match_the_reference() {
    check_with_quirks(Tolerance::LAYERED, flurries());
}

#[test]
fn are_points_on_lavapipe_unless_one_is_too_large() {
    let mut with_a_large_one = flurry(flake());
    with_a_large_one.sprite_batches[0].sprites[7] = Sprite::default().with_size([30.0; 2]);
    common::on_each_driver(|renderer| {
        let is_lavapipe = renderer.device().name.starts_with("llvmpipe");
        let mut sets_of_points = |scene: &Scene| {
            PathsTaken::during(|| drop(renderer.render(scene, FRAME, 0.0).unwrap())).sets_of_points
        };
        for case in flurries() {
            assert_eq!(sets_of_points(&case.scene), u32::from(is_lavapipe), "{}", case.name);
        }
        assert_eq!(sets_of_points(&with_a_large_one), 0);
    });
}

#[test]
fn edges_through_the_centres_of_pixels_leave_no_gap_and_no_overlap() {
    // One unit is a pixel. The tiles are two wide, and begin half a pixel outside the picture.
    let mut scene = stage().with_camera(Camera::default().with_orthographic(60.0)).with_background([0.0; 3]);
    let tile = |index: u16| {
        let place = [f32::from(index % 41) * 2.0 - 40.5, f32::from(index / 41) * 2.0 - 30.5, 0.0];
        Sprite::default().with_position(place).with_size([2.0; 2]).with_color([1.0, 1.0, 1.0, 0.5])
    };
    let material = scene.add_material(unlit([1.0; 3]).with_blend(Blend::Alpha));
    let tiles = Vec::from_iter((0..41 * 31).map(tile));
    scene.sprite_batches.push(SpriteBatch::default().with_sprites(tiles).with_material(material));
    on_each_driver_with_quirks(|renderer| {
        let image = renderer.render(&scene, FRAME, 0.0).unwrap();
        // Half of white, as sRGB.
        assert!(pixels(&image).iter().all(|pixel| pixel[0].abs_diff(188) <= 1));
    });
}
