//! Damages sound models at random. Each must then load or be refused, and never panic. A sample
//! of those that load is drawn under validation.
//!
//! The cases are the same on every run. `FOGBANK_FUZZ_SECONDS` makes each test go on for that long.

use std::panic::catch_unwind;
use std::path::Path;
use std::time::{Duration, Instant};

use fastrand::Rng;
use fogbank::{ErrorKind, Mesh, Scene};
use glam::Mat4;
use serde_json::{Value, json};

use crate::animations::{bending, keyed};
use crate::builder::{Gltf, SQUARE_UVS};
use crate::common::shared::on_each_driver;
use crate::folder::{Folder, quarters_png, scene_of};
use crate::gltf_compression::{draco_square, meshopt_square};
use crate::gltf_geometry::{instanced, morphed, skinned, sparse};
use crate::gltf_lights::under;
use crate::gltf_materials::normal_mapped;
use crate::{dds, ktx2, ply, stl};

const QUICK_CASES: u64 = 2000;

const OBJ: &str = "mtllib model.mtl\nv -1 -1 0 1 0 0\nv 1 -1 0\nv 1 1 0.5\nv 0 0 0\nv -1 1 0\nv -2 0 0\n\
    vt 0 0\nvt 1 0.5\nvn 0 0 1\nusemtl leaf\ns 1\nf 1/1 2/2 3/1 4/2 5/1 6/2\nf 1//1 -2//1 3//-1\n\
    usemtl glass\ns off\nf 1/1/1 2/2/1 \\\n3/1/1 4/1/1\nf 4 5 6\nf 6 5 4\nl 1 2 3\np 4 5\n";
const MTL: &str = "newmtl leaf\nKd 1 0.5 0\nKs 0.5\nNs 10\nmap_Kd -s 2 2 1 -o 0.5 -clamp on map.png\n\
    map_d map.png\nnewmtl glass\nd 0.5\nTr 1\nillum 2\nKe 0 0 1\nmap_Ke map.png\nPr 0.5\n\
    map_Pm map.png\nmap_Bump -bm 2 map.png\n";

/// `damage` writes a model into the folder and returns its name.
fn fuzz(damage: impl Fn(&mut Rng, &Folder) -> &'static str + Sync) {
    let seconds = std::env::var("FOGBANK_FUZZ_SECONDS").map_or(0, |text| text.parse().unwrap());
    let (folder, end) = (Folder::new(), Instant::now() + Duration::from_secs(seconds));
    let (mut loaded, mut refused, mut to_draw) = (0_u64, 0, Vec::new());
    // Handing such small models to other threads would take longer than reading them.
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        for seed in (0..).take_while(|&seed| seed < QUICK_CASES || Instant::now() < end) {
            let name = damage(&mut Rng::with_seed(seed), &folder);
            let scene = catch_unwind(|| load(&folder.path(name))).unwrap_or_else(|_| panic!("seed {seed}"));
            *if scene.is_some() { &mut loaded } else { &mut refused } += 1;
            to_draw.extend(scene.filter(|_| loaded.isqrt().pow(2) == loaded).map(|scene| (seed, scene)));
            folder.take_warnings();
        }
    });
    println!("{loaded} loaded, {refused} refused, {} to draw", to_draw.len());
    assert!(
        loaded > refused / 10 && refused > loaded / 10,
        "the damage is too heavy or too light to tell much"
    );
    on_each_driver(|renderer| {
        for (seed, scene) in &to_draw {
            renderer.render(scene, [8; 2], 0.0).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        }
    });
}

/// `None` if the model is refused as it should be.
fn load(path: &Path) -> Option<Scene> {
    let mut scene = match Mesh::load(path) {
        Ok(mesh) => scene_of(mesh),
        Err(error) => {
            let is_named = error.to_string().starts_with(path.to_str().unwrap());
            assert!(error.kind() == ErrorKind::Input && is_named, "{error}");
            return None;
        }
    };
    let mesh = scene.objects[0].mesh.clone();
    (scene.objects[0].animation, scene.objects[0].animation_offset) =
        (mesh.animations().next().map(|_| 0.into()), 0.7);
    scene.camera = mesh.cameras().next().map(|(_, camera)| camera);
    let camera = scene.framing_camera(1.0);
    let numbers = [scene.bounds().unwrap_or_default(), [camera.position, camera.target]];
    assert!(numbers.as_flattened().as_flattened().iter().all(|number| number.is_finite()), "{numbers:?}");
    scene.check().unwrap();
    Some(scene)
}

fn damage_bytes(random: &mut Rng, bytes: &mut Vec<u8>) {
    let numbers = [
        0,
        1,
        u32::MAX,
        1 << 31,
        f32::NAN.to_bits(),
        f32::INFINITY.to_bits(),
        1e12_f32.to_bits(),
        1e38_f32.to_bits(),
    ];
    let at = random.usize(..=bytes.len());
    let end = (at + random.usize(1..16)).min(bytes.len());
    match random.u8(..8) {
        0 => bytes.truncate(at),
        1 => _ = bytes.drain(at..end),
        2..5 => bytes[at / 4 * 4..]
            .iter_mut()
            .zip(random.choice(numbers).unwrap().to_le_bytes())
            .for_each(|(old, new)| *old = new),
        _ => bytes[at..end].iter_mut().take(2).for_each(|byte| *byte = random.u8(..)),
    }
}

/// Goes down to some value, and changes, removes or repeats it.
fn damage_json(random: &mut Rng, value: &mut Value) {
    match value {
        Value::Object(map) if !map.is_empty() => {
            let key = random.choice(map.keys()).unwrap().clone();
            if random.u8(..12) == 0 { _ = map.remove(&key) } else { damage_json(random, &mut map[&key]) }
        }
        Value::Array(list) if !list.is_empty() => match (random.usize(..list.len()), random.u8(..16)) {
            (index, 0) => _ = list.remove(index),
            (index, 1) => list.push(list[index].clone()),
            (index, _) => damage_json(random, &mut list[index]),
        },
        Value::Number(_) if random.bool() => *value = random.u8(..13).into(),
        Value::Number(_) => {
            let numbers = json!([
                -1,
                0.5,
                1e-30,
                1e11,
                -1e39,
                255,
                65_536,
                5120,
                5121,
                5123,
                5125,
                5126,
                u32::MAX,
                u64::MAX
            ]);
            *value = random.choice(numbers.as_array().unwrap()).unwrap().clone();
        }
        Value::String(_) => {
            let words =
                ["", "SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", "MASK", "INDICES", "OCTAHEDRAL", "point"];
            *value = random.choice(words).into();
        }
        _ => *value = random.bool().into(),
    }
}

/// Copies one of `donor`'s keys into the like place, which mixes features as no sound model does.
fn graft(random: &mut Rng, value: &mut Value, donor: &Value) {
    match (value, donor) {
        (Value::Object(map), Value::Object(keys)) if !keys.is_empty() => {
            let (key, donor) = random.choice(keys).unwrap();
            graft(random, map.entry(key).or_insert(Value::Null), donor);
        }
        (Value::Array(list), Value::Array(entries)) if !list.is_empty() && !entries.is_empty() => {
            let (index, donor) = (random.usize(..list.len()), random.choice(entries).unwrap());
            graft(random, &mut list[index], donor);
        }
        (value, donor) => *value = donor.clone(),
    }
}

fn damage_words(random: &mut Rng, text: &str) -> Vec<u8> {
    let others = [
        "",
        "0",
        "-1",
        "7",
        "1/",
        "//",
        "1/9/9",
        "1e12",
        "-1e-44",
        "nan",
        "4294967295",
        "-9223372036854775808",
        "\\\n",
        "\r",
        "#",
        "\"",
        "-s",
        "f",
        "ü",
    ];
    let mut words: Vec<&str> = text
        .split_inclusive([' ', '\n'])
        .flat_map(|word| <[&str; 2]>::from(word.split_at(word.len() - 1)))
        .collect();
    for _ in 0..random.usize(..4) {
        let (at, from) = (random.usize(..words.len() / 2) * 2, random.usize(..words.len() / 2) * 2);
        match random.u8(..3) {
            0 => words[at] = random.choice(others).unwrap(),
            1 => words[at] = words[from],
            _ => _ = words.splice(at..at, [words[from], " "]),
        }
    }
    let mut bytes = words.concat().into_bytes();
    if random.u8(..4) == 0 {
        damage_bytes(random, &mut bytes);
    }
    bytes
}

#[test]
fn damaged_gltf_and_glb() {
    let spot = json!({ "type": "spot", "intensity": 500, "range": 9, "spot": { "outerConeAngle": 0.5 } });
    let with_all = |model: &mut Gltf| {
        model.attribute("NORMAL", &[[0.0_f32, 0.0, 1.0]; 4]);
        model.attribute("COLOR_0", &[[9_u8; 4]; 4])["normalized"] = true.into();
        model.primitive()["mode"] = 5.into();
    };
    let with_every_key = |model: &mut Gltf| {
        let transform = json!({ "offset": [1, 0], "scale": [2, 2], "rotation": 1, "texCoord": 1 });
        let map = json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
        model.attribute("TEXCOORD_1", &SQUARE_UVS);
        model.attribute("TANGENT", &[[1.0_f32, 0.0, 0.0, 1.0]; 4]);
        model.json["bufferViews"][0]["byteStride"] = 12.into();
        model.json["accessors"][0]["byteOffset"] = 0.into();
        model.json["nodes"][0]["matrix"] = json!(Mat4::from_rotation_y(1.0).to_cols_array());
        model.json["textures"][0]["sampler"] =
            model.push("samplers", json!({ "minFilter": 9728, "wrapS": 33_648 })).into();
        model.json["materials"][0] = json!({
            "pbrMetallicRoughness": { "baseColorFactor": [1, 1, 1, 0.5], "baseColorTexture": map },
            "normalTexture": map,
            "emissiveFactor": [1, 0, 0],
            "alphaMode": "BLEND",
            "alphaCutoff": 0.3,
            "doubleSided": true,
            "extensions": {
                "KHR_materials_emissive_strength": { "emissiveStrength": 2 },
                "KHR_materials_transmission": { "transmissionFactor": 0.5 },
            },
        });
    };
    let rich = normal_mapped().with(with_all);
    let mapped = [normal_mapped(), rich.with(with_every_key), rich, skinned().with(with_all)];
    let plain = [sparse(), instanced(), morphed(), meshopt_square(), draco_square(), under(spot, 2)];
    let filmed = keyed(&morphed(), 0, "rotation", "CUBICSPLINE", &[[0.5_f32; 4]; 6]).with(|model| {
        model.json["nodes"][0]["camera"] =
            model.push("cameras", json!({ "perspective": { "yfov": 1, "znear": 0.1 } })).into();
    });
    let models = [&mapped[..], &plain, &[bending(), bending(), filmed]].concat();
    fuzz(|random, folder| {
        let mut model = random.choice(&models).unwrap().clone();
        for _ in 0..random.usize(1..4) {
            let donor = &random.choice(&models).unwrap().json;
            match random.u8(..4) {
                0 => damage_bytes(random, &mut model.buffer),
                1 => graft(random, &mut model.json, donor),
                _ => damage_json(random, &mut model.json),
            }
        }
        let (name, mut bytes) =
            if random.bool() { ("model.glb", model.glb()) } else { ("model.gltf", model.embedded().into()) };
        if random.u8(..8) == 0 {
            damage_bytes(random, &mut bytes);
        }
        folder.write(name, bytes);
        name
    });
}

#[test]
fn damaged_obj_and_mtl() {
    let map = quarters_png();
    fuzz(|random, folder| {
        let mut map = map.clone();
        if random.u8(..16) == 0 {
            damage_bytes(random, &mut map);
        }
        folder.write("map.png", map);
        folder.write("model.mtl", damage_words(random, MTL));
        folder.write("model.obj", damage_words(random, OBJ));
        "model.obj"
    });
}

#[test]
fn damaged_dds() {
    let blocks = dds::samples().into_iter().map(|(_, bytes, _)| bytes);
    let files: Vec<_> =
        blocks.chain([dds::mipmapped(), dds::cube_map()].into_iter().cycle().take(12)).collect();
    fuzz(|random, folder| {
        let mut map = random.choice(&files).unwrap().clone();
        (0..random.usize(1..4)).for_each(|_| damage_bytes(random, &mut map));
        folder.write("map.dds", map);
        folder.write("model.mtl", "newmtl leaf\nmap_Kd map.dds\nmap_d map.dds\nnewmtl glass\n");
        folder.write("model.obj", OBJ);
        "model.obj"
    });
}

#[test]
fn damaged_stl_and_ply() {
    fuzz(|random, folder| {
        let (name, text, mut bytes) = match random.bool() {
            true => ("model.stl", stl::TEXT.into(), stl::binary(b"COLOR=", [1, 0x8001])),
            false => ("model.ply", ply::colored(), ply::binary(random.bool())),
        };
        (0..random.usize(1..3)).for_each(|_| damage_bytes(random, &mut bytes));
        folder.write(name, if random.bool() { bytes } else { damage_words(random, &text) });
        name
    });
}

#[test]
fn damaged_splats() {
    let files = crate::splats::FILES.map(|name| (name, crate::splats::bytes_of(name)));
    fuzz(|random, folder| {
        let (name, mut bytes) = random.choice(&files).unwrap().clone();
        // Most of a file is numbers, so half of the damage goes to its header.
        let rest = bytes.split_off(if random.bool() { random.usize(16..2000) } else { bytes.len() });
        (0..random.usize(1..4)).for_each(|_| damage_bytes(random, &mut bytes));
        folder.write(name, [bytes, rest].concat());
        name
    });
}

#[test]
fn damaged_ktx2() {
    let files = ktx2::quarters();
    fuzz(|random, folder| {
        let mut map = random.choice(&files).unwrap().bytes();
        (0..random.usize(1..4)).for_each(|_| damage_bytes(random, &mut map));
        folder.write("map.ktx2", map);
        folder.write("model.mtl", "newmtl leaf\nmap_Kd map.ktx2\nnewmtl glass\n");
        folder.write("model.obj", OBJ);
        "model.obj"
    });
}
