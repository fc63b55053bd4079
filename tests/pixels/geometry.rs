//! The meshes, and how objects place and move them.

use fogbank::{Camera, Cull, Light, Material, Mesh, Object};

use crate::harness::*;
use crate::reference;

#[test]
fn the_quad_and_the_cube_carry_the_whole_texture_upright() {
    let eyes = [[0.9, 1.0, 1.7], [-1.2, -1.0, -1.5]];
    let cases = [("quad", Mesh::quad()), ("cube", Mesh::cube())].into_iter().flat_map(|(name, mesh)| {
        let mut scene = stage();
        add(&mut scene, Object::new(mesh), unlit([1.0; 3]).with_texture(patchwork()));
        let seen_from = |eye| scene.clone().with_camera(Camera::default().with_position(eye));
        eyes.map(|eye| Case::new(format!("{name} from {eye:?}"), seen_from(eye)))
    });
    check(Tolerance::CLOSE, cases);
}

#[test]
fn the_sphere_and_the_teapot_have_their_shape_and_face_outward() {
    let eyes = [[0.0, 0.0, 2.2], [1.3, 1.5, -1.0], [-1.0, -1.8, 0.7]];
    let cases =
        [("sphere", Mesh::sphere()), ("teapot", Mesh::teapot())].into_iter().flat_map(|(name, mesh)| {
            eyes.map(|eye| {
                let mut scene = stage().with_camera(Camera::default().with_position(eye));
                scene.lights.push(Light::default().with_direction([0.3 - eye[0], -0.5 - eye[1], -eye[2]]));
                add(&mut scene, Object::new(mesh.clone()), Material::default().with_color([0.8, 0.6, 0.4]));
                Case::new(format!("{name} from {eye:?}"), scene)
            })
        });
    // How finely the sphere is divided is the library's choice, and moves its outline a little.
    check(Tolerance { reach: 0.25, ..Tolerance::CLOSE }, cases);
}

#[test]
fn objects_are_scaled_turned_moved_and_orbited_in_that_order() {
    let placements = [
        ("rotation", "rotation = [25, 40, 70], scale = [2, 1, 0.5], position = [0.5, 0.2, 0]"),
        ("mirrored", "rotation = [25, 40, 70], scale = [-2, 1, 0.5]"),
        ("mirrored twice", "rotation = [25, 40, 70], scale = [-2, -1, 0.5]"),
        ("spin", "rotation = [10, 20, 30], spin = [31, -17, 23], scale = [2, 1, 0.5]"),
        ("orbit", "position = [1.5, 0, 0], rotation = [0, 0, 30], spin = [20, 0, 0], orbit = [13, 41, 29]"),
        ("grid", "scale = 0.4, position = [0.3, 0, -1], grid = { count = [4, 3, 2], step = [1, -0.8, 1.5] }"),
        ("moving grid", "scale = 0.4, spin = [0, 30, 10], orbit = [10, 0, 25], grid = { count = [5, 2, 1] }"),
    ];
    let cases = placements.into_iter().flat_map(|(name, placement)| {
        let scene = scene(&format!(
            "camera = {{}}
            light = [{{ direction = [-1, -2, -3] }}, {{ direction = [2, 1, -1], color = [0.1, 0.2, 0.6] }}]
            object = [{{ mesh = 'cube', material = {{ color = [0.9, 0.6, 0.4] }}, {placement} }}]"
        ));
        [1.3, 86_402.5].map(|time| Case { time, ..Case::new(format!("{name} at {time} s"), scene.clone()) })
    });
    check(Tolerance::CLOSE, cases);
}

#[test]
fn normals_follow_uneven_and_mirroring_scales_and_flip_on_back_faces() {
    let ball = reference::mesh(reference::ball(48));
    let cases = [Cull::Back, Cull::Front, Cull::None].into_iter().flat_map(|cull| {
        [[4.0, 1.5, 2.0], [-4.0, 1.5, 2.0]].map(|scale| {
            let mut scene = stage().with_camera(Camera::default().with_near(4.2));
            scene.lights.push(Light::default().with_direction([-1.0, -1.0, -1.0]));
            let object = Object::new(ball.clone()).with_scale(scale).with_rotation([10.0, 20.0, 30.0]);
            add(&mut scene, object, Material::default().with_color([0.7, 0.8, 0.5]).with_cull(cull));
            Case::new(format!("cull {cull:?} at scale {}", scale[0]), scene)
        })
    });
    check(Tolerance::CLOSE, cases);
}

#[test]
fn an_empty_scene_and_a_zero_scale_show_the_background() {
    let scenes = [
        "",
        "object = [{ mesh = 'teapot', scale = 0 }]",
        "object = [{ mesh = 'cube', scale = [0, 0, 1], material = { color = [1, 1, 1, 0.5] } }]",
        "object = [{ mesh = 'cube', grid = { count = [3, 0, 3] } }]",
    ];
    on_each_driver(|renderer| {
        for toml in scenes {
            assert_even(&draw(renderer, &scene(toml)), grey(0.1), 0, toml);
        }
    });
}

#[test]
fn a_cube_scaled_flat_is_lit_like_a_quad() {
    let lit = |object| scene(&format!("camera = {{}}\nlight = [{{ direction = [1, 1, -1] }}]\n{object}"));
    on_each_driver(|renderer| {
        let cube = draw(renderer, &lit("object = [{ mesh = 'cube', scale = [2, 2, 0] }]"));
        let quad = draw(renderer, &lit("object = [{ mesh = 'quad', scale = 2 }]"));
        assert_pixel(&quad, middle(&quad), grey(0.2 + 3.0_f64.sqrt().recip()), 1, "the quad");
        assert_alike(&cube, &quad, 1, "a flat cube");
    });
}
