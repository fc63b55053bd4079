//! What glTF materials and primitives look like.

use std::f32::consts::FRAC_PI_2;

use fogbank::{Material, Renderer};
use glam::Vec3;
use image::{ImageFormat, RgbaImage};
use serde_json::{Value, json};

use crate::builder::{Gltf, SQUARE, SQUARE_UVS, data_uri, unlit};
use crate::canvas::*;
use crate::common::shared::on_each_driver;
use crate::folder::{Folder, encode, plain_png, quarters_png};
use crate::gltf_geometry::skinned;

fn shown(renderer: &mut Renderer, model: &Gltf) -> fogbank::Image {
    draw(renderer, &lit(model.load()))
}

/// An unlit square that reads the four quarters through `info`.
fn quartered(mut info: Value) -> Gltf {
    let mut model = Gltf::square();
    info["index"] = model.texture(&quarters_png()).into();
    model.with_material(unlit(json!({ "baseColorTexture": info })))
}

fn transformed(transform: Value) -> Gltf {
    quartered(json!({ "extensions": { "KHR_texture_transform": transform } }))
}

/// The glTF specification's BRDF times π and the cosine, seen from +Z.
pub fn pbr(color: [f32; 3], metallic: f32, roughness: f32, normal: Vec3, to_light: Vec3) -> [f32; 3] {
    let (n, l) = (normal.normalize(), to_light.normalize());
    let h = (l + Vec3::Z).normalize();
    let alpha2 = roughness.powi(4);
    let distribution = alpha2 / (n.dot(h).powi(2) * (alpha2 - 1.0) + 1.0).powi(2);
    let masking = |cosine: f32| cosine + (alpha2 + (1.0 - alpha2) * cosine * cosine).sqrt();
    let specular = distribution / (masking(n.dot(l)) * masking(n.z));
    let fresnel = |f0: f32| f0 + (1.0 - f0) * (1.0 - h.z).powi(5);
    color.map(|base| {
        let dielectric = base + (specular - base) * fresnel(0.04);
        (dielectric + (specular * fresnel(base) - dielectric) * metallic) * n.dot(l)
    })
}

#[test]
fn texture_coordinates_are_chosen_and_transformed() {
    let flipped = |model: Gltf, set: &str| {
        model.with(|model| _ = model.attribute(set, &SQUARE_UVS.map(|[u, v]| [1.0 - u, v])))
    };
    on_each_driver(|renderer| {
        let mut check = |model: Gltf, colors| assert_quarters(&shown(renderer, &model), colors);
        check(quartered(json!({})), [RED, GREEN, BLUE, WHITE]);
        check(flipped(quartered(json!({ "texCoord": 1 })), "TEXCOORD_1"), [GREEN, RED, WHITE, BLUE]);
        check(flipped(transformed(json!({ "texCoord": 3 })), "TEXCOORD_3"), [GREEN, RED, WHITE, BLUE]);
        check(transformed(json!({ "offset": [0, 0.5] })), [BLUE, WHITE, RED, GREEN]);
        check(transformed(json!({ "scale": [0.5, 1] })), [RED, RED, BLUE, BLUE]);
        // (u, v) becomes (v, -u).
        check(transformed(json!({ "rotation": FRAC_PI_2 })), [BLUE, RED, WHITE, GREEN]);
    });
}

#[test]
fn a_scenes_own_texture_can_use_a_second_set_that_the_model_does_not() {
    let with_set =
        |uvs: [[f32; 2]; 4]| Gltf::square().with(|model| _ = model.attribute("TEXCOORD_1", &uvs)).load();
    let mut scene = staged(with_set(SQUARE_UVS.map(|[u, v]| [1.0 - u, v])));
    let light_map = fogbank::Texture::load(Folder::new().write("a.png", quarters_png())).unwrap().with_uv(1);
    let material = fogbank::Material::default().with_shading(fogbank::Shading::Unlit).with_texture(light_map);
    scene.objects[0].material = Some(scene.add_material(material));
    on_each_driver(|renderer| assert_quarters(&draw(renderer, &scene), [GREEN, RED, WHITE, BLUE]));
    assert_eq!(with_set([[f32::NAN; 2]; 4]).triangles(), 2, "a damaged one that nothing reads");
}

#[test]
fn samplers_wrap_and_filter() {
    let sampled = |transform: Value, sampler: Value| {
        transformed(transform)
            .with(|model| model.json["textures"][0]["sampler"] = model.push("samplers", sampler).into())
    };
    on_each_driver(|renderer| {
        for (wrap, colors) in [
            (10_497, [RED, GREEN, BLUE, WHITE]),
            (33_648, [GREEN, RED, WHITE, BLUE]),
            (33_071, [GREEN, GREEN, WHITE, WHITE]),
        ] {
            assert_quarters(
                &shown(renderer, &sampled(json!({ "offset": [1, 0] }), json!({ "wrapS": wrap }))),
                colors,
            );
        }
        for (wrap, colors) in [(33_648, [BLUE, WHITE, RED, GREEN]), (33_071, [BLUE, WHITE, BLUE, WHITE])] {
            let model = sampled(json!({ "offset": [1, 1] }), json!({ "wrapT": wrap }));
            assert_quarters(&shown(renderer, &model), colors);
        }
        // Each pixel spans the whole texture, with its centre in the red quarter.
        let shrunk = json!({ "scale": [SIDE, SIDE], "offset": [0.75, 0.75] });
        for (filter, color) in [(9728, RED), (9729, RED), (9987, [0.5; 3])] {
            let model = sampled(shrunk.clone(), json!({ "minFilter": filter }));
            assert_quarters(&shown(renderer, &model), [color; 4]);
        }
        // The pixel right of the middle lies a quarter of a texel past the edge between red and green.
        let mut beside_edge = |filter: u32, color| {
            assert_color(
                &shown(renderer, &sampled(json!({}), json!({ "magFilter": filter }))),
                [0.01, 0.5],
                color,
            );
        };
        beside_edge(9728, GREEN);
        beside_edge(9729, [0.25, 0.75, 0.0]);
    });
}

#[test]
fn images_come_from_data_uris_and_as_webp() {
    let webp = encode(RgbaImage::from_pixel(2, 2, [0, 255, 0, 255].into()), ImageFormat::WebP);
    let model = quartered(json!({})).with(|model| {
        model.require("EXT_texture_webp");
        model.json["images"][0] = json!({ "uri": data_uri("image/webp", &webp) });
        model.json["textures"][0] = json!({ "extensions": { "EXT_texture_webp": { "source": 0 } } });
    });
    on_each_driver(|renderer| assert_quarters(&shown(renderer, &model), [GREEN; 4]));
}

#[test]
fn factor_vertex_colour_and_texture_multiply() {
    let mut model = Gltf::square();
    let texture = model.texture(&plain_png([255, 255, 128, 255]));
    model.attribute("COLOR_0", &[[255_u8, 51, 255, 255]; 4])["normalized"] = true.into();
    let mut model = model.with_material(unlit(
        json!({ "baseColorFactor": [0.5, 1, 1, 1], "baseColorTexture": { "index": texture } }),
    ));
    let from_bytes = model.clone();
    model.attribute("COLOR_0", &[[1.0_f32, 0.2, 1.0]; 4]);
    on_each_driver(|renderer| {
        for model in [&from_bytes, &model] {
            assert_color(&shown(renderer, model), [0.0; 2], [0.5, 0.2, decode_srgb(128)]);
        }
    });
}

#[test]
fn alpha_modes() {
    let cases = [
        ("OPAQUE", None, 1.0),
        ("BLEND", None, 0.4),
        ("MASK", None, 0.0),
        ("MASK", Some(0.3), 1.0),
        ("BLEND", Some(0.9), 0.4),
    ];
    on_each_driver(|renderer| {
        for (mode, cutoff, level) in cases {
            let mut material = unlit(json!({ "baseColorFactor": [1, 1, 1, 0.4] }));
            material["alphaMode"] = mode.into();
            material["alphaCutoff"] = cutoff.into();
            assert_color(&shown(renderer, &Gltf::square().with_material(material)), [0.0; 2], [level; 3]);
        }
    });
}

#[test]
fn a_concave_blend_mesh_of_alpha_one_equals_its_opaque_copy() {
    // A folded sheet whose near layer comes first, as does its far one on the other side.
    let corners = [
        [-1.0_f32, -1.0, 1.0],
        [1.0, -1.0, -1.0],
        [0.0, 1.0, 0.0],
        [-1.0, -1.0, -1.0],
        [1.0, -1.0, 1.0],
        [0.0, 1.0, 0.0],
    ];
    let mut model = Gltf::new();
    model.attribute("POSITION", &corners);
    model.attribute("COLOR_0", &[RED, RED, RED, BLUE, BLUE, BLUE]);
    let [opaque, blend] = ["OPAQUE", "BLEND"].map(|mode| {
        model.with_material(json!({ "alphaMode": mode, "pbrMetallicRoughness": { "metallicFactor": 0 } }))
    });
    on_each_driver(|renderer| {
        let picture = shown(renderer, &blend);
        assert_alike(&picture, &shown(renderer, &opaque));
        let ([left, _, _], [_, _, right]) = (at(&picture, [-0.4, -0.5]), at(&picture, [0.4, -0.5]));
        assert!(left > 150 && right > 150, "red is nearer on the left and blue on the right");
    });
}

#[test]
fn only_double_sided_materials_show_their_backs_and_mirroring_turns_nothing_inside_out() {
    let scaled = |scale: Value| quartered(json!({})).with(|model| model.json["nodes"][0]["scale"] = scale);
    let turned = scaled(json!([-1, 1, -1]));
    let mirrored_skeleton = skinned()
        .with_material(unlit(json!({})))
        .with(|model| model.json["nodes"][1]["scale"] = json!([-1, 1, 1]));
    on_each_driver(|renderer| {
        assert_quarters(&shown(renderer, &turned), [BLACK; 4]);
        let double_sided = turned.with(|model| model.json["materials"][0]["doubleSided"] = true.into());
        assert_quarters(&shown(renderer, &double_sided), [GREEN, RED, WHITE, BLUE]);
        assert_quarters(&shown(renderer, &scaled(json!([-1, 1, 1]))), [GREEN, RED, WHITE, BLUE]);
        assert_quarters(&shown(renderer, &mirrored_skeleton), [WHITE; 4]);
    });
}

#[test]
fn every_primitive_mode_draws_its_own_pattern() {
    // A square whose corners are pixel centres, 16 pixels apart.
    let corners = SQUARE.map(|[x, y, z]| [centred(x * 0.5), centred(y * 0.5), z]);
    let in_mode = |mode: u32, order: [usize; 4]| {
        let mut model = Gltf::new();
        model.attribute("POSITION", &order.map(|corner| corners[corner]));
        model.primitive()["mode"] = mode.into();
        model.with_material(json!({ "pbrMetallicRoughness": { "baseColorFactor": [1, 1, 1, 1] } }))
    };
    let [low, high] = [-0.5, 0.5].map(centred);
    let (bottom, right, top, left, middle) = ([0.0, low], [high, 0.0], [0.0, high], [low, 0.0], [0.1, 0.0]);
    on_each_driver(|renderer| {
        let mut edges = |mode| {
            let picture = shown(renderer, &in_mode(mode, [0, 1, 2, 3]));
            [bottom, right, top, left, middle].map(|point| at(&picture, point) == [255; 3])
        };
        assert_eq!(edges(1), [true, false, true, false, false]);
        assert_eq!(edges(2), [true, true, true, true, false]);
        assert_eq!(edges(3), [true, true, true, false, false]);
        assert_ne!(at(&shown(renderer, &in_mode(0, [0, 1, 2, 3])), [high, high]), [0; 3]);
        assert_eq!(covered(&shown(renderer, &in_mode(5, [0, 1, 3, 2]))), 16 * 16);
        assert_eq!(covered(&shown(renderer, &in_mode(6, [0, 1, 2, 3]))), 16 * 16);
    });
}

#[test]
fn pbr_factors_and_maps_follow_the_specification() {
    let (color, to_light) = ([0.8, 0.4, 0.2], Vec3::new(0.5, 0.0, 1.0));
    let mut model = Gltf::square();
    let texture = model.texture(&plain_png([0, 204, 51, 255]));
    let factors =
        json!({ "baseColorFactor": [0.8, 0.4, 0.2, 1], "metallicFactor": 0.9, "roughnessFactor": 0.7 });
    let plain = model.with_material(json!({ "pbrMetallicRoughness": factors }));
    let mapped = plain.with(|model| {
        model.json["materials"][0]["pbrMetallicRoughness"]["metallicRoughnessTexture"] =
            json!({ "index": texture });
    });
    on_each_driver(|renderer| {
        let mut check = |model: &Gltf, expected| {
            assert_color(&draw(renderer, &lit_along(model.load(), (-to_light).into())), [0.0; 2], expected);
        };
        check(&plain, pbr(color, 0.9, 0.7, Vec3::Z, to_light));
        check(&mapped, pbr(color, 0.9 * 0.2, 0.7 * 0.8, Vec3::Z, to_light));
        check(&model, pbr(WHITE, 1.0, 1.0, Vec3::Z, to_light));
    });
}

/// A grey square without normals, whose normal map leans right and, twice as far, up the picture.
pub fn normal_mapped() -> Gltf {
    let mut model = Gltf::square();
    let texture = model.texture(&plain_png([160, 192, 230, 255]));
    let grey = json!({ "baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0 });
    model.with_material(json!({ "pbrMetallicRoughness": grey, "normalTexture": { "index": texture } }))
}

#[test]
fn normal_maps_work_with_given_or_generated_normals_and_tangents() {
    let lean = Vec3::new(160.0, 192.0, 230.0) / 127.5 - 1.0;
    let with_normals = normal_mapped().with(|model| _ = model.attribute("NORMAL", &[[0.0_f32, 0.0, 1.0]; 4]));
    let with_tangents =
        |tangent: [f32; 4]| with_normals.with(|model| _ = model.attribute("TANGENT", &[tangent; 4]));
    let mirrored =
        with_normals.with(|model| _ = model.attribute("TEXCOORD_0", &SQUARE_UVS.map(|[u, v]| [1.0 - u, v])));
    let cases = [
        (normal_mapped(), lean),
        (with_normals.clone(), lean),
        (with_normals.with(|model| _ = model.attribute("NORMAL", &[[0.0_f32; 3]; 4])), lean),
        (with_tangents([0.0; 4]), lean),
        (with_tangents([1.0, 0.0, 0.0, -1.0]), lean * Vec3::new(1.0, -1.0, 1.0)),
        (mirrored, lean * Vec3::new(-1.0, 1.0, 1.0)),
        (
            with_normals.with(|model| model.json["materials"][0]["normalTexture"]["scale"] = 0.5.into()),
            lean * Vec3::new(0.5, 0.5, 1.0),
        ),
    ];
    let to_light = Vec3::new(0.6, 0.8, 1.0);
    on_each_driver(|renderer| {
        for (model, normal) in &cases {
            let picture = draw(renderer, &lit_along(model.load(), (-to_light).into()));
            assert_quarters(&picture, [pbr([0.5; 3], 0.0, 1.0, *normal, to_light); 4]);
        }
        let mut scene = lit_along(with_normals.load(), (-to_light).into());
        scene.objects[0].scale[0] = -1.0;
        let expected = pbr([0.5; 3], 0.0, 1.0, lean * Vec3::new(-1.0, 1.0, 1.0), to_light);
        assert_quarters(&draw(renderer, &scene), [expected; 4]);
    });
}

#[test]
fn emission_and_occlusion() {
    let mut model = Gltf::square();
    let texture = json!({ "index": model.texture(&plain_png([51, 255, 128, 255])) });
    let glowing = model.with_material(json!({
        "emissiveFactor": [0, 0.1, 1],
        "emissiveTexture": texture,
        "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": 4 } },
    }));
    let open = model.with_material(json!({ "pbrMetallicRoughness": { "metallicFactor": 0 } }));
    let occluded = open.with(|model| {
        model.json["materials"][0]["occlusionTexture"] = json!({ "index": 0, "strength": 0.5 })
    });
    on_each_driver(|renderer| {
        let mut from_behind = |model: &Gltf, ambient| {
            draw(renderer, &lit_along(model.load(), [0.0, 0.0, 1.0]).with_ambient(ambient))
        };
        assert_color(&from_behind(&glowing, BLACK), [0.0; 2], [0.0, 0.4, 4.0 * decode_srgb(128)]);
        // Half of the way from 1 to 0.2 is 0.6.
        assert_alike(&from_behind(&occluded, [0.5; 3]), &from_behind(&open, [0.3; 3]));
    });
}

#[test]
fn transmission_tints_what_is_behind() {
    let glass = Gltf::square().with_material(json!({
        "pbrMetallicRoughness": { "baseColorFactor": [1, 0.5, 0, 1], "metallicFactor": 0, "roughnessFactor": 0 },
        "extensions": { "KHR_materials_transmission": { "transmissionFactor": 1 } },
    }));
    let mapped = glass.with(|model| {
        let map = json!({ "index": model.texture(&plain_png([102, 255, 0, 255])) });
        model.json["materials"][0]["extensions"]["KHR_materials_transmission"]["transmissionTexture"] = map;
    });
    on_each_driver(|renderer| {
        for (model, transmission) in [(&glass, 1.0), (&mapped, 0.4)] {
            let scene = lit_along(model.load(), [0.0, 1.0, 0.0]).with_background([0.5; 3]);
            // Glass reflects 4% of the light that meets it head on.
            let passing = 0.96 * transmission;
            assert_color(&draw(renderer, &scene), [0.0; 2], [0.5 * passing, 0.25 * passing, 0.0]);
        }
    });
}

#[test]
fn a_scenes_material_overrides_only_the_keys_that_it_gives() {
    let mut scene = lit(quartered(json!({})).load());
    scene.objects[0].material =
        Some(scene.add_material(Material::default().with_color([1.0, 1.0, 0.0, 0.5])));
    on_each_driver(|renderer| {
        assert_quarters(&draw(renderer, &scene), [[0.5, 0.0, 0.0], [0.0, 0.5, 0.0], BLACK, [0.5, 0.5, 0.0]]);
    });
}
