//! What a scene file means, however it was typed or saved.

use fogbank::{Blend, BlendFactor, BlendOp, Equation, FogStage, Material, Scene};

use crate::sandbox::{CUBE, Sandbox, TRIANGLE_OBJ};
use crate::saving::saved;
use crate::{EVERY_KEY, SPRITE_KEYS};

fn read(text: &str) -> Scene {
    Scene::from_toml(text, "").unwrap()
}

fn material_of(scene: &Scene, object: usize) -> &Material {
    scene.material(scene.objects[object].material.unwrap()).unwrap()
}

#[test]
fn every_key_of_version_1_still_gives_its_picture() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", EVERY_KEY);
    // No fog mode uses every key. Naming the mode again says that this is known.
    sandbox.assert_draws("a.toml --set fog.mode=height", "tests/compatibility/every-key-v1.png");
    let first_release = "tests/compatibility/every-key-v1-no-msaa.png";
    sandbox.assert_draws("a.toml --set fog.mode=height --set samples=1", first_release);
    sandbox.write("b.toml", SPRITE_KEYS);
    sandbox.assert_draws("b.toml", "tests/compatibility/sprites-v1.png");
    for name in ["blend-in-fog", "valley", "showcase", "shaped-fog", "lens", "tracks"] {
        let stem = format!("tests/compatibility/{name}-v1");
        sandbox
            .write("c.toml", std::fs::read(format!("{}/{stem}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap());
        sandbox.assert_draws("c.toml", &format!("{stem}.png"));
    }
}

#[test]
fn the_keys_for_splats_keep_their_picture_and_survive_saving() {
    let sandbox = Sandbox::new();
    sandbox.write("axes.ply", include_bytes!("../data/splats/axes.ply"));
    let file = sandbox.write("a.toml", crate::SPLAT_KEYS.replace("../data/splats/", ""));
    Scene::load(file).unwrap().save(sandbox.path("saved.toml")).unwrap();
    for file in ["a.toml", "saved.toml"] {
        sandbox.assert_draws(file, "tests/compatibility/splats-v1.png");
    }
}

#[test]
fn the_examples_in_the_manual_load() {
    let pages = [
        include_str!("../../docs/atmosphere.md"),
        include_str!("../../docs/blending.md"),
        include_str!("../../docs/environment.md"),
        include_str!("../../docs/fog.md"),
        include_str!("../../docs/materials.md"),
        include_str!("../../docs/particles.md"),
        include_str!("../../docs/quality.md"),
        include_str!("../../docs/splats.md"),
        include_str!("../../docs/textures.md"),
        include_str!("../../docs/tracks.md"),
        include_str!("../../docs/scene-file.md"),
    ];
    for page in pages {
        assert!(page.contains("```toml"));
        for block in page.split("```toml").skip(1) {
            assert_eq!(read(block.split("```").next().unwrap()).check().unwrap(), [""; 0]);
        }
    }
}

#[test]
fn the_steps_of_the_worked_port_add_up_to_its_scene_file() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/port");
    let steps = include_str!("../../docs/porting.md").split("```toml").skip(1);
    let text: String = steps.map(|block| block.split("```").next().unwrap()).collect();
    let ported = Scene::from_toml(&text, folder).unwrap();
    assert_eq!(saved(&ported), saved(&Scene::load(format!("{folder}/scene.toml")).unwrap()));
    assert_eq!(ported.check().unwrap(), [""; 0]);
}

#[test]
fn other_editors_files_give_the_same_scene() {
    let sandbox = Sandbox::new();
    let clean = saved(&read(EVERY_KEY));
    let from_windows = format!("\u{feff}{}", EVERY_KEY.replace('\n', "\r\n"));
    let with_tabs = EVERY_KEY.replace(" = ", "\t=\t").replace('\n', " \n\t");
    for text in [from_windows, with_tabs, EVERY_KEY.trim_end().to_owned()] {
        assert_eq!(saved(&Scene::load(sandbox.write("Szene für 霧.TOML", text)).unwrap()), clean);
    }
    let error = Scene::from_toml("\u{feff}dither = true\r\n\r\nsamples = 3\r\n", "").unwrap_err().to_string();
    assert!(error.starts_with("the scene:3: ") && error.ends_with("3 | samples = 3"), "{error}");
}

#[test]
fn numbers_and_names_are_read_generously() {
    let scene = read(&format!(
        "samples = 4.0\nfog.stage = 'Vertex_Color'\n{CUBE}grid.count = [2.0, 1e1, 3]\nscale = 2"
    ));
    assert_eq!((scene.samples, scene.fog.as_ref().unwrap().stage), (4, FogStage::VertexColor));
    assert_eq!((scene.objects[0].grid.count, scene.objects[0].scale), ([2, 10, 3], [2.0; 3]));
    let scene = read("[[object]]\nmesh = 'Teapot'\nmaterial.texture = 'BuiltIn:Crate'");
    assert_eq!(scene.objects[0].mesh, fogbank::Mesh::teapot());
    assert_eq!(material_of(&scene, 0).texture, Some(fogbank::Texture::wooden_crate()));
}

#[test]
fn an_empty_file_has_the_library_defaults() {
    assert_eq!(format!("{:?}", read("")), format!("{:?}", Scene::default()));
    assert_eq!(read(CUBE).objects, [fogbank::Object::new(fogbank::Mesh::cube())]);
}

#[test]
fn paths_are_relative_to_the_file_and_each_loads_once() {
    let sandbox = Sandbox::new();
    sandbox.write("scenes/my models/é.obj", TRIANGLE_OBJ);
    sandbox.write_texture("maps/a.png");
    let path = sandbox.write(
        "scenes/a.toml",
        r"[[object]]
          mesh = 'my models\é.obj'
          material = { texture = '..\maps\a.png', shininess = 1 }
          [[object]]
          mesh = './my models/é.obj'
          material = { texture = '../maps/a.png' }",
    );
    let scene = Scene::load(path).unwrap();
    assert_eq!(scene.triangles(), 2);
    assert_eq!(scene.objects[0].mesh, scene.objects[1].mesh);
    assert_eq!(material_of(&scene, 0).texture, material_of(&scene, 1).texture);
}

#[test]
fn equal_inline_materials_are_one_so_that_they_batch() {
    let tables =
        ["{ shininess = 1, cull = 'none' }", "{ cull = 'None', shininess = 1.0 }", "{ shininess = 1 }"];
    let scene = read(&tables.map(|table| format!("{CUBE}material = {table}\n")).concat());
    assert_eq!(scene.objects[0].material, scene.objects[1].material);
    assert_ne!(scene.objects[0].material, scene.objects[2].material);
}

#[test]
fn equations_fill_in_their_factors_without_a_warning() {
    use BlendFactor::{One, OneMinusSrcAlpha, SrcAlpha, Zero};
    use BlendOp::{Add, Max, Min};
    for (keys, expected) in [
        ("", Equation::new(Add, One, Zero)),
        ("src = 'D3DBLEND_BOTHSRCALPHA'", Equation::new(Add, SrcAlpha, OneMinusSrcAlpha)),
        ("src = 'D3DBLEND_BOTHINVSRCALPHA', dst = 'one'", Equation::new(Add, OneMinusSrcAlpha, SrcAlpha)),
        ("op = 'D3DBLENDOP_MIN'", Equation::new(Min, One, One)),
        (
            "op = 'max', alpha_op = 'add'",
            Equation::new(Max, One, One).with_alpha_op(Add).with_alpha_dst(Zero),
        ),
        ("alpha_op = 'GL_MAX'", Equation::default().with_alpha_op(Max).with_alpha_dst(One)),
    ] {
        let scene = read(&format!("{CUBE}material.blend = {{ {keys} }}"));
        assert_eq!(material_of(&scene, 0).blend, Some(Blend::Equation(expected)), "{keys}");
        assert_eq!(scene.check().unwrap(), [""; 0], "{keys}");
    }
}
