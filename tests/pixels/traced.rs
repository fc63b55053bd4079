//! What only rays can show: glass under `exact`, and mirrors under `occlusion`.

use fogbank::{Camera, Material, Mesh, Object, Scene};
use glam::DVec3;

use crate::harness::*;

const MIDDLE: [u32; 2] = [SIZE[0] / 2, SIZE[1] / 2];
const ORANGE: DVec3 = DVec3::new(0.9, 0.4, 0.1);
/// What one face of glass lets through, head on.
const PASSED: f64 = 0.96;

/// Parallel and 2 high, from z = 5, under a black sky.
fn dark_stage() -> Scene {
    let sky = even_environment(0.0).with_visible(true);
    stage().with_camera(Camera::default().with_orthographic(2.0)).with_ambient([0.0; 3]).with_environment(sky)
}

fn glass() -> Material {
    pbr().with_roughness(0.0).with_transmission(1.0).with_thickness(1.0)
}

fn orange() -> Material {
    unlit(ORANGE.as_vec3().to_array())
}

/// A square that faces -X, far outside the picture.
fn screen_to_the_right(side: f32) -> Object {
    quad([6.0, 0.0, 0.0], [side; 2]).with_rotation([0.0, -90.0, 0.0])
}

/// Its legs face +Z and +X, so that its slanted face sends a ray from the camera toward +X.
fn with_prism(mut scene: Scene) -> Scene {
    let prism = self::scene(
        "[[object]]
        mesh.positions = [[-1, -1, 1], [1, -1, 1], [1, -1, -1], [-1, 1, 1], [1, 1, 1], [1, 1, -1]]
        mesh.indices = [0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4, 2, 0, 3, 2, 3, 5, 3, 4, 5, 0, 2, 1]",
    );
    add(&mut scene, prism.objects[0].clone(), glass());
    scene
}

#[test]
fn a_prism_shows_what_lies_outside_the_picture_with_its_blended_layers_in_order() {
    let mut plain = with_prism(dark_stage());
    add(&mut plain, screen_to_the_right(4.0), orange());
    let mut veiled = plain.clone();
    for (x, color) in [(3.0, [0.0, 0.0, 1.0, 0.5]), (4.0, [0.0, 1.0, 0.0, 0.5])] {
        add(&mut veiled, screen_to_the_right(4.0).with_position([x, 0.0, 0.0]), unlit(color));
    }
    on_each_driver(|renderer| {
        assert_light(&draw(renderer, &plain), MIDDLE, PASSED * PASSED * ORANGE, 0.01, "by total reflection");
        let layered = ORANGE.lerp(DVec3::Y, 0.5).lerp(DVec3::Z, 0.5);
        assert_light(&draw(renderer, &veiled), MIDDLE, PASSED * PASSED * layered, 0.01, "through two veils");
    });
}

#[test]
fn a_hit_is_shaded_with_its_own_texture_light_and_shadow() {
    let lamp =
        |shadows| format!("light = [{{ direction = [1, 0, -1], intensity = 0.7, shadows = {shadows} }}]");
    let mut lit = with_prism(dark_stage());
    lit.lights = scene(&lamp(true)).lights;
    let halves =
        crate::reference::texture([1, 2], |_, y| if y == 0 { [255, 0, 0, 255] } else { [0, 0, 255, 255] });
    let paint = Material::default().with_texture(halves.with_filter(fogbank::Filter::Nearest));
    add(&mut lit, screen_to_the_right(2.0), paint);
    // Neither the camera nor the prism sees this, but it shades the screen's lower half.
    let mut shaded = lit.clone();
    add(
        &mut shaded,
        Object::new(Mesh::cube()).with_position([3.0, -1.0, 3.0]).with_scale([2.0; 3]),
        orange(),
    );
    let level = PASSED * PASSED * 0.7 * 0.5_f64.sqrt();
    let (upper, lower) = ([MIDDLE[0], MIDDLE[1] - 15], [MIDDLE[0], MIDDLE[1] + 15]);
    on_each_driver(|renderer| {
        let [lit, shaded] = [&lit, &shaded].map(|scene| draw(renderer, scene));
        assert_light(&lit, lower, level * DVec3::Z, 0.02, "the lower texel");
        assert_light(&shaded, upper, level * DVec3::X, 0.02, "the upper texel");
        assert_light(&shaded, lower, DVec3::ZERO, 0.0, "in the shadow");
    });
}

#[test]
fn light_passes_any_number_of_solids() {
    let mut scene = dark_stage();
    for z in 0..6 {
        let slab =
            Object::new(Mesh::cube()).with_position([0.0, 0.0, z as f32 * 0.5]).with_scale([1.0, 1.0, 0.2]);
        add(&mut scene, slab, glass().with_color([0.9, 1.0, 1.0]).with_ior(1.1));
    }
    add(&mut scene, wall(-2.0), unlit([1.0; 3]));
    let passed = (1.0 - (0.1_f64 / 2.1).powi(2)).powi(12);
    on_each_driver(|renderer| {
        let expected = passed * DVec3::new(0.9_f64.powi(6), 1.0, 1.0);
        assert_light(&draw(renderer, &scene), MIDDLE, expected, 0.01, "behind six slabs");
    });
}

#[test]
fn a_ball_of_index_one_is_not_there_even_behind_a_lens() {
    let mut lens = stage();
    add(&mut lens, quad([0.0, 0.0, -5.0], [14.0; 2]), unlit([1.0; 3]).with_texture(patchwork()));
    add(&mut lens, Object::new(Mesh::sphere()).with_position([-0.4, 0.2, 2.0]).with_scale([1.5; 3]), glass());
    let mut with_air = lens.clone();
    add(
        &mut with_air,
        Object::new(Mesh::sphere()).with_position([0.0, 0.0, -2.0]).with_scale([2.5; 3]),
        glass().with_ior(1.0),
    );
    on_each_driver(|renderer| {
        let [lens, with_air] = [&lens, &with_air].map(|scene| draw(renderer, scene));
        let unlike = share_unlike(&lens, &with_air, 3);
        assert!(unlike < 0.003, "{unlike}");
    });
}

#[test]
fn a_mirror_is_as_sharp_as_its_roughness_says() {
    on_each_driver(|renderer| {
        let widths = [0.0, 0.1, 0.2].map(|roughness| {
            let mut scene = dark_stage().with_quality(16);
            scene.environment.as_mut().unwrap().occlusion = true;
            let metal = pbr().with_metallic(1.0).with_roughness(roughness);
            add(&mut scene, quad([0.0; 3], [6.0; 2]).with_rotation([0.0, 45.0, 0.0]), metal);
            // Its lower edge is level with the middle of the picture.
            add(&mut scene, screen_to_the_right(40.0).with_position([6.0, 20.0, 0.0]), unlit([1.0; 3]));
            let picture = draw(renderer, &scene);
            assert!(light_at(&picture, [MIDDLE[0], 1]).x > 0.9, "roughness {roughness}");
            (0..SIZE[1]).filter(|&y| (0.25..0.75).contains(&light_at(&picture, [MIDDLE[0], y]).x)).count()
                as f64
        });
        // Half of GGX's slopes along one axis are within alpha over the root of 3. At 45 degrees, a slope across the
        // plane of incidence turns the ray by the root of 2 times as much.
        let expected = |roughness: f64| 2.0 * roughness.powi(2) * (2.0 / 3.0_f64).sqrt() * 6.0 * 36.0;
        let fits =
            |width: f64, roughness| (width - expected(roughness)).abs() < 1.5 + 0.2 * expected(roughness);
        assert!(widths[0] == 0.0 && fits(widths[1], 0.1) && fits(widths[2], 0.2), "{widths:?}");
    });
}
