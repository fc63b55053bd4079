//! Direct3D 9's lighting, handedness and pixel centres: against its screenshots, and the formulas.

use fogbank::{
    Camera, ColorSpace, Cull, Fog, FogMode, FogVolume, Handedness, Light, LightKind, Material, Mesh, Object,
    PixelCenter, Scene, Shading,
};

use crate::harness::*;
use crate::reference;

#[test]
fn the_numbers_of_a_program_give_its_screenshot() {
    let folder = project_file("tests/data/screenshots");
    let numbered = (1..=8).map(|number| (number.to_string(), folder.join(format!("{number}.toml"))));
    let programs: Vec<_> =
        numbered.chain([("port".into(), project_file("examples/port/scene.toml"))]).collect();
    on_each_driver(|renderer| {
        for (name, path) in &programs {
            let scene = Scene::load(path).unwrap();
            let screenshot = image::open(folder.join(format!("{name}.png"))).unwrap().into_rgba8();
            let picture = renderer.render(&scene, screenshot.dimensions().into(), 0.0).unwrap();
            let pairs = pixels(&picture).iter().zip(screenshot.pixels());
            let near = pairs.filter(|(drawn, shot)| gap(**drawn, shot.0) <= 4).count();
            let share = near as f64 / pixels(&picture).len() as f64;
            assert!(share >= 0.99, "only {share} of screenshot {name} is within 4 of 255");
        }
    });
}

/// Coarse meshes, so that light at the vertices is far from light at the pixels.
fn still_life(shading: Shading, lights: impl Into<Vec<Light>>) -> Scene {
    let mut scene = stage().with_fog(Fog::default().with_end(20.0)).with_ambient([0.2, 0.3, 0.1]);
    scene.lights = lights.into();
    let paint = Material::default().with_shading(shading).with_texture(patchwork()).with_cull(Cull::None);
    let paint = paint.with_specular([0.7, 0.6, 0.9]).with_shininess(6.0).with_emissive([0.1, 0.0, 0.15]);
    let mut sheet = reference::sheet(3);
    sheet.as_flattened_mut().iter_mut().for_each(|corner| corner.color.x = corner.uv.x);
    let wall =
        Object::new(reference::mesh(sheet)).with_position([0.0, 0.0, -1.0]).with_scale([6.0, 4.5, 1.0]);
    add(&mut scene, wall.clone(), paint.clone());
    let turned = wall.with_position([1.5, -1.0, 0.0]).with_rotation([0.0, 160.0, 0.0]).with_scale([1.2; 3]);
    add(&mut scene, turned, paint.clone().with_ambient([1.0, 0.2, 0.2]));
    let ball = Object::new(reference::mesh(reference::ball(8))).with_position([-1.0, 0.0, 0.0]);
    let mut plain = paint.with_color([0.9, 0.7, 0.3]);
    plain.texture = None;
    add(&mut scene, ball.with_scale([2.0, 1.5, 1.0]), plain);
    scene
}

fn lamps() -> [Light; 3] {
    let lamp = Light::default().with_kind(LightKind::Point).with_specular([0.5, 0.9, 0.4]);
    let spot = lamp.clone().with_kind(LightKind::Spot).with_direction([0.3, -0.2, -1.0]).with_falloff(0.7);
    [
        Light::default().with_direction([-0.4, -0.7, -0.5]).with_color([0.4, 0.3, 0.2]),
        lamp.with_position([1.0, 1.0, 1.0]).with_attenuation([0.3, 0.2, 0.1]).with_range(3.1),
        spot.with_position([-1.5, 0.5, 3.0]).with_attenuation([1.5, 0.0, 0.0]).with_inner_angle(12.0),
    ]
}

#[test]
fn light_is_worked_out_and_clamped_at_each_vertex() {
    let scene = still_life(Shading::Direct3d9, lamps());
    let mut cases = by_turns("lamps", &scene, &MODES[..2], 0.0);
    cases.push(Case::new("orthographic", scene.with_camera(Camera::default().with_orthographic(5.0))));
    check(Tolerance::LAYERED, cases);
}

#[test]
fn with_shadows_it_is_worked_out_at_each_pixel() {
    let sun = Light::default().with_direction([0.7, -0.3, -1.0]).with_shadows(true);
    let mut scene = still_life(Shading::Direct3d9, [sun]).with_color_space(ColorSpace::Gamma);
    // The facets of so coarse a ball would shadow each other.
    (scene.objects[2].mesh, scene.objects[2].rotation) = (Mesh::cube(), [25.0, 40.0, 10.0]);
    let case = Case::new("sun", scene);
    check(Tolerance { reach: 1.5, ..Tolerance::LAYERED }, [case]);
}

#[test]
fn attenuation_and_falloff_hold_under_phong_and_in_lit_fog() {
    let scene = still_life(Shading::Phong, lamps());
    let haze =
        Fog::default().with_mode(FogMode::Exp).with_color([0.02; 3]).with_density(0.1).with_scatter(1.0);
    let lit = Case { size: [48, 36], ..Case::new("lit fog", scene.clone().with_fog(haze)) };
    check(Tolerance::LAYERED, [Case::new("phong", scene), lit]);
}

#[test]
fn a_left_handed_scene_is_the_mirror_image_with_built_in_shapes_as_usual() {
    let [sun, _, spot] = lamps();
    let mut scene = still_life(Shading::Phong, [sun, spot]).with_handedness(Handedness::Left);
    scene.camera = Some(Camera::default().with_position([1.0, 1.0, 5.0]).with_orbit([0.0, 20.0, 0.0]));
    scene.fog = Some(Fog::default().with_mode(FogMode::Height).with_density(0.05));
    scene.fog_volumes.push(FogVolume::default().with_position([1.5, 1.0, 0.0]).with_scale([2.0, 1.0, 1.0]));
    let painted = Material::default().with_texture(patchwork());
    // The reference has no mip levels for a face that is seen edge-on.
    let shapes =
        [([0.0, 0.4, 1.0], Mesh::cube(), Material::default()), ([1.5, 1.0, 0.8], Mesh::quad(), painted)];
    for (position, mesh, material) in shapes {
        let object = Object::new(mesh).with_position(position).with_rotation([35.0, 210.0, 15.0]);
        add(&mut scene, object.with_spin([0.0, 20.0, 0.0]), material);
    }
    let glass = Object::new(Mesh::cube()).with_position([0.3, -1.0, 1.0]).with_rotation([20.0, 30.0, 0.0]);
    add(&mut scene, glass, Material::default().with_color([0.2, 0.5, 1.0, 0.6]).with_cull(Cull::None));
    let cases = by_turns("left", &scene, &ORDERED[..2], 0.5);
    check(Tolerance::LAYERED, cases.into_iter().map(|case| Case { size: [64, 48], ..case }));
}

#[test]
fn clockwise_faces_are_the_front_ones_in_a_left_handed_scene_and_flat_ones_are_lit() {
    let triangle = |corners: &str| {
        scene(&format!(
            "handedness = 'left'
            ambient = [0, 0, 0]
            background = [0, 0, 0]
            camera.position = [0, 0, -5]
            light = [{{ direction = [0, 0, 1] }}]
            object = [{{ mesh = {{ positions = [[0, 0, 0], {corners}] }} }}]"
        ))
    };
    on_each_driver(|renderer| {
        let clockwise = draw(renderer, &triangle("[0, 2, 0], [2, 0, 0]"));
        assert_pixel(&clockwise, [55, 30], [255; 4], 0, "+X is to the right");
        assert_even(&draw(renderer, &triangle("[2, 0, 0], [0, 2, 0]")), [0, 0, 0, 255], 0, "culled");
    });
}

#[test]
fn integer_pixel_centres_move_all_of_the_picture_by_half_a_pixel() {
    let mut scene = still_life(Shading::Unlit, []).with_pixel_center(PixelCenter::Integer);
    scene.objects[0].scale = [3.0; 3];
    scene.fog = Some(Fog::default().with_mode(FogMode::Height).with_density(0.2).with_falloff(3.0));
    add(
        &mut scene,
        quad([1.0, 1.0, 1.0], [1.0; 2]).with_rotation([0.0, 0.0, 20.0]),
        unlit([0.0, 1.0, 0.0, 0.5]),
    );
    let mut cases = by_turns("integer", &scene, &MODES[..2], 0.0);
    cases.push(Case::new(
        "orthographic",
        scene.with_camera(Camera::default().with_orthographic(4.1).with_far(20.0)),
    ));
    check(Tolerance::LAYERED, cases.into_iter().map(|case| Case { size: [48, 36], ..case }));
}

#[test]
fn with_integer_centres_clear_texels_tint_their_neighbours_as_in_direct3d() {
    let fringed = reference::texture([2, 1], |x, _| if x == 0 { [255; 4] } else { [0; 4] });
    let mut scene = stage().with_pixel_center(PixelCenter::Integer).with_color_space(ColorSpace::Gamma);
    let material = unlit([1.0; 3]).with_texture(fringed);
    add(&mut scene, quad([0.0, 1.0, 0.0], [4.0, 1.5]), material.clone().with_alpha_cutoff(0.2));
    add(&mut scene, quad([0.0, -1.0, 0.0], [4.0, 1.5]), material.with_blend(fogbank::Blend::Alpha));
    check(Tolerance::CLOSE, [Case::new("fringes", scene)]);
}

#[test]
fn linear_fog_may_begin_behind_an_orthographic_eye() {
    let camera = Camera::default().with_position([0.0, 0.0, 1.0]).with_orthographic(4.0).with_near(-10.0);
    let fog = Fog::default().with_distance(fogbank::FogDistance::Depth).with_start(-5.0).with_end(5.0);
    let mut scene = stage().with_camera(camera).with_fog(fog);
    add(
        &mut scene,
        quad([0.0, 0.0, 1.0], [12.0, 3.0]).with_rotation([0.0, 70.0, 0.0]),
        unlit([1.0, 0.0, 0.0]),
    );
    check(Tolerance::CLOSE, [Case::new("ramp", scene)]);
}
