//! The colour of a surface: materials, lights and textures.

use fogbank::{Camera, ColorSpace, Light, Material, Mesh, Object, Scene, Shading};
use glam::dvec4;

use crate::harness::*;
use crate::reference;

const LIGHTS: [(&str, &str); 4] = [
    (
        "directional",
        "{ direction = [-1, -2, -1], color = [0.8, 0.7, 0.5], specular = [0.3, 0.9, 1], intensity = 1.2 },
        { direction = [3, -0.5, 2], color = '#6080c0' }",
    ),
    (
        "point",
        "{ kind = 'point', position = [1.5, 1, 1.5], intensity = 2 },
        { kind = 'point', position = [-1.6, -0.2, 0.5], color = [1, 0.3, 0.2], range = 2 }",
    ),
    (
        "spot",
        "{ kind = 'spot', position = [1, 3, 2], direction = [-1, -3, -2], intensity = 9, inner_angle = 15,
           outer_angle = 30, range = 7 },
        { kind = 'spot', position = [-2, 1, 0], color = [0.2, 1, 0.4], intensity = 3 }",
    ),
    ("too bright", "{ direction = [0, -1, -1], color = [3, 1.5, 0.4] }"),
];

/// A ball on a floor, both of `[material.it]`.
fn ball_on_floor(lights: &str, material: &str) -> Scene {
    let mut scene = scene(&format!(
        "camera = {{ position = [0, 2, 4] }}
        ambient = [0.1, 0.15, 0.2]
        light = [{lights}]
        material.it = {{ {material} }}
        object = [
            {{ mesh = 'sphere', material = 'it', scale = 2 }},
            {{ mesh = 'quad', material = 'it', position = [0, -1, 0], rotation = [-90, 0, 0], scale = 6 }},
        ]"
    ));
    scene.objects[0].mesh = reference::mesh(reference::ball(32));
    scene
}

#[test]
fn phong_matches_the_formula_under_each_kind_of_light() {
    let phong = "color = [0.7, 0.6, 0.8], ambient = [0.9, 0.5, 0.3], specular = [0.5, 0.4, 0.3],
        shininess = 9, emissive = [0.05, 0, 0.02]";
    let cases = LIGHTS.into_iter().flat_map(|(kind, lights)| {
        let mut scene = ball_on_floor(lights, phong);
        material(&mut scene, "it").texture = Some(reference::texture([1, 1], |_, _| [250, 220, 160, 255]));
        SPACES.map(|space| Case::new(format!("{kind} in {space:?}"), scene.clone().with_color_space(space)))
    });
    check(Tolerance::CLOSE, cases);
}

#[test]
fn materials_take_their_defaults_and_hex_colours_are_srgb() {
    let materials = [
        ("plain", ""),
        ("hex", "color = '#c08040', specular = '#808080', emissive = '#002040'"),
        ("unlit", "shading = 'unlit', color = '#c08040', emissive = [1, 1, 1], specular = [1, 1, 1]"),
    ];
    let cases = materials.into_iter().flat_map(|(name, material)| {
        let scene = ball_on_floor(LIGHTS[0].1, material);
        SPACES.map(|space| Case::new(format!("{name} in {space:?}"), scene.clone().with_color_space(space)))
    });
    check(Tolerance::CLOSE, cases);
}

#[test]
fn pbr_matches_the_gltf_brdf_under_each_kind_of_light() {
    let cases = LIGHTS[..3].iter().flat_map(|(kind, lights)| {
        [(0.0, 0.3), (0.0, 1.0), (1.0, 0.4), (0.5, 0.6), (1.0, 0.0)].map(|(metallic, roughness)| {
            let material = format!(
                "shading = 'pbr', color = [0.9, 0.5, 0.2], emissive = [0, 0, 0.03],
                metallic = {metallic}, roughness = {roughness}"
            );
            let scene = ball_on_floor(lights, &material).with_ambient([0.0; 3]);
            Case::new(format!("{kind}, metallic {metallic}, roughness {roughness}"), scene)
        })
    });
    check(Tolerance::CLOSE, cases);
}

#[test]
fn highlights_in_an_orthographic_view_face_along_its_axis() {
    let mut scene =
        ball_on_floor(LIGHTS[1].1, "color = [0.4, 0.4, 0.4], specular = [1, 1, 1], shininess = 6");
    scene.camera = scene.camera.map(|camera| camera.with_orthographic(4.0));
    check(Tolerance::CLOSE, [Case::new("orthographic", scene)]);
}

#[test]
fn sixty_four_lights_all_count() {
    let light = |index: i32| {
        let (x, z, red) = (index % 8 - 4, index / 8 - 4, index % 2);
        format!("{{ kind = 'point', position = [{x}, 1.5, {z}], color = [{red}, 0.5, 1], intensity = 0.1 }}")
    };
    let lights = (0..64).map(light).collect::<Vec<_>>().join(",");
    check(Tolerance::CLOSE, [Case::new("64 lights", ball_on_floor(&lights, ""))]);
}

#[test]
fn metals_show_in_ambient_light_and_a_scene_without_lights_is_lit() {
    let mut metal = stage().with_ambient([0.5; 3]);
    metal.lights.push(Light::default().with_intensity(0.0));
    let gold = Material::default().with_shading(Shading::Pbr).with_metallic(1.0).with_color([1.0, 0.8, 0.3]);
    add(&mut metal, Object::new(Mesh::sphere()), gold);
    let mut unlighted = stage().with_ambient([0.0; 3]);
    unlighted.objects.push(Object::new(Mesh::sphere()));
    on_each_driver(|renderer| {
        let [red, _, blue, _] = draw(renderer, &metal).pixel(48, 36).unwrap();
        assert!(red > 100 && red > blue, "gold has red {red} and blue {blue}");
        for eye in [[0.0, 0.0, 5.0], [0.0, 1.0, -5.0]] {
            let seen = draw(renderer, &unlighted.clone().with_camera(Camera::default().with_position(eye)));
            let [red, green, blue, _] = seen.pixel(48, 36).unwrap();
            assert!(red > 150 && red == green && red == blue, "from {eye:?}: {red}, {green}, {blue}");
        }
    });
}

#[test]
fn vertex_colours_and_repeating_textures_multiply_the_colour() {
    let mut triangles = reference::sheet(2);
    for corner in triangles.as_flattened_mut() {
        corner.color = dvec4(corner.uv.x, 1.0 - corner.uv.y * 0.7, 0.8, 1.0 - corner.uv.x * corner.uv.y);
        corner.uv = corner.uv * 2.5 - 0.75;
    }
    let sheet =
        Object::new(reference::mesh(triangles)).with_scale([4.0; 3]).with_rotation([-30.0, 20.0, 0.0]);
    let cases = [Shading::Unlit, Shading::Phong].into_iter().flat_map(|shading| {
        let mut scene = stage().with_background([0.1, 0.3, 0.2]);
        scene.lights.push(Light::default().with_direction([0.0, -1.0, -1.0]));
        let material = Material::default().with_color([1.0, 0.9, 0.8, 0.9]).with_texture(patchwork());
        add(&mut scene, sheet.clone(), material.with_shading(shading));
        SPACES.map(|space| Case::new(format!("{shading:?} {space:?}"), scene.clone().with_color_space(space)))
    });
    check(Tolerance::CLOSE, cases);
}

#[test]
fn a_fine_pattern_far_away_averages_in_the_scenes_colour_space() {
    let fine =
        |size| reference::texture(size, |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    let means = [(ColorSpace::Linear, grey(0.5)), (ColorSpace::Gamma, [128, 128, 128, 255])];
    let averages = |renderer: &mut fogbank::Renderer, sizes: &[[u32; 2]]| {
        for (space, mean) in means {
            for &size in sizes {
                let mut scene = stage().with_color_space(space);
                add(&mut scene, quad([0.0; 3], [6.1, 4.3]), unlit([1.0; 3]).with_texture(fine(size)));
                assert_even(&draw(renderer, &scene), mean, 2, &format!("{size:?} in {space:?}"));
            }
        }
    };
    on_each_driver(|renderer| averages(renderer, &[[512, 512], [600, 334], [4096, 2]]));
    // An anisotropic filter would read this strip's own texels, and not a mip level.
    let isotropic = fogbank::Options::default().with_disabled_features(["samplerAnisotropy".to_owned()]);
    on_each_driver_with(&isotropic, |renderer| averages(renderer, &[[1024, 2]]));
}

#[test]
fn ambient_light_on_pbr_is_as_bright_as_on_phong_and_brighter_from_above() {
    let ball = |metallic, roughness| {
        let mut scene = stage().with_ambient([0.4; 3]);
        scene.lights.push(Light::default().with_intensity(0.0));
        let pbr = Material::default().with_shading(Shading::Pbr).with_metallic(metallic);
        add(&mut scene, Object::new(Mesh::sphere()).with_scale([3.0; 3]), pbr.with_roughness(roughness));
        scene
    };
    on_each_driver(|renderer| {
        for (metallic, roughness) in [(0.0, 1.0), (1.0, 0.2)] {
            let image = renderer.render(&ball(metallic, roughness), [65; 2], 0.0).unwrap();
            assert_pixel(&image, [32; 2], grey(0.4), 2, &format!("the middle at metallic {metallic}"));
            let [above, below] = [18, 46].map(|y| image.pixel(32, y).unwrap()[0]);
            assert!(above > below, "{above} above and {below} below at metallic {metallic}");
        }
    });
}
