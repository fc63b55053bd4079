//! Objects that turn to the view, and tints.

use fogbank::{Billboard, Camera, Fog, Grid, Handedness, Light, Material, Mesh, Object, Scene};

use crate::harness::*;

fn grove() -> Scene {
    let mut scene = stage().with_fog(Fog::default().with_end(14.0));
    scene.lights.push(Light::default().with_direction([-0.4, -1.0, -0.7]));
    let painted = Material::default().with_texture(patchwork());
    for (y, billboard) in [(1.0, Billboard::Screen), (-1.0, Billboard::Upright)] {
        let card = quad([0.0, y, 0.0], [0.9, 1.3]).with_billboard(billboard);
        add(&mut scene, card.clone().with_grid(Grid::new([2, 1, 1], [3.4; 3])), painted.clone());
        let spinning = card.with_spin([0.0, 0.0, 40.0]).with_orbit([0.0, 50.0, 0.0]);
        add(
            &mut scene,
            spinning.with_position([0.3, y, 0.2]),
            unlit([0.9, 0.4, 0.2, 0.6]).with_texture(patchwork()),
        );
    }
    scene
}

#[test]
fn billboards_face_the_view_in_every_mode() {
    let scene = grove().with_camera(Camera::default().with_position([2.0, 2.0, 5.0]));
    check(Tolerance::CLOSE, by_turns("grove", &scene, &MODES, 0.8));
}

#[test]
fn billboards_face_every_kind_of_camera() {
    let behind = Camera::default().with_position([-2.0, -2.5, -5.0]);
    let mut solids = grove().with_camera(behind.clone());
    for object in &mut solids.objects {
        *object = object.clone().with_rotation([20.0, 30.0, 0.0]).with_scale([-0.8, 1.0, 0.6]);
        (object.mesh, object.material) = (Mesh::cube(), None);
    }
    let cases = [
        Case::new("from behind", grove().with_camera(behind.clone())),
        Case::new("orthographic", grove().with_camera(behind.clone().with_orthographic(5.0))),
        Case::new("orbiting", grove().with_camera(behind.clone().with_orbit([0.0, 70.0, 0.0]))),
        Case::new("left-handed", grove().with_camera(behind).with_handedness(Handedness::Left)),
        Case::new("turned solids", solids),
    ];
    check(Tolerance::CLOSE, cases.map(|case| Case { time: 2.1, ..case }));
}

#[test]
fn a_billboard_is_not_culled_by_where_it_would_lie_unturned() {
    let mut scene = stage().with_camera(Camera::default().with_position([5.0, 0.0, 0.0]));
    add(&mut scene, quad([0.0, 0.0, 6.0], [9.0, 1.0]).with_billboard(Billboard::Upright), unlit([1.0; 3]));
    on_each_driver(|renderer| assert_pixel(&draw(renderer, &scene), [3, 36], [255; 4], 0, "its near end"));
}

#[test]
fn a_tint_multiplies_the_colour_and_costs_no_draw_call() {
    let mut scene = stage().with_fog(Fog::default().with_end(14.0));
    scene.lights.push(Light::default().with_direction([-0.4, -1.0, -0.7]));
    let materials = [Material::default().with_specular([0.3; 3]), unlit([0.9, 0.9, 0.5, 0.8])];
    for (y, material) in [1.0, -1.0].into_iter().zip(materials) {
        let alpha = material.color.map_or(1.0, |_| 0.5);
        let material = scene.add_material(material);
        let tints =
            [[1.0; 4].into(), [1.5, 0.3, 0.1, alpha].into(), fogbank::Color::srgb([40, 128, 250, 255])];
        for (x, tint) in [-1.7, 0.0, 1.7].into_iter().zip::<[fogbank::Color; 3]>(tints) {
            let cube = Object::new(Mesh::cube()).with_position([x, y, 0.0]).with_rotation([20.0, 30.0, 0.0]);
            scene.objects.push(cube.with_material(material).with_tint(tint));
        }
    }
    check(Tolerance::CLOSE, by_turns("tints", &scene, &MODES, 0.0));
    let mut plain = scene.clone();
    plain.objects.iter_mut().for_each(|object| object.tint = [1.0; 4].into());
    on_each_driver(|renderer| {
        let [tinted, plain] = [&scene, &plain].map(|scene| {
            draw(renderer, scene);
            renderer.stats().draw_calls
        });
        assert_eq!(tinted, plain);
    });
}
