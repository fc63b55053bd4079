//! `--set`, which is `Source::with_override`.

use fogbank::{Blend, BlendOp, Color, FogMode, Scene, Source, Texture, Wrap};

use crate::sandbox::{CUBE, Sandbox, TRIANGLE_OBJ};

const TWO_CUBES: &str = "[material.wood]\nshininess = 7\nblend = 'screen'\n\
    [[object]]\nmesh = 'cube'\nmaterial = 'wood'\nposition = [1, 2, 3]\n[[object]]\nmesh = 'cube'\nmaterial = 'wood'";

fn load(name: &str, text: &str, overrides: &[&str]) -> Scene {
    let sandbox = Sandbox::new();
    let source =
        overrides.iter().copied().fold(Source::new(sandbox.write(name, text)), Source::with_override);
    source.load().unwrap()
}

#[test]
fn values_need_no_quotes_and_the_last_one_wins() {
    let overrides =
        ["fog.mode=exp", "fog.mode = 'EXP2'", "fog.color=#ff8000", "camera.position=[0,1,5]", "dither=true"];
    let scene = load("a.toml", "", &overrides);
    let fog = scene.fog.unwrap();
    assert_eq!((fog.mode, fog.color), (FogMode::Exp2, Color::srgb([255, 128, 0, 255])));
    assert_eq!(scene.camera.unwrap().position, [0.0, 1.0, 5.0]);
    assert!(scene.dither);
}

#[test]
fn lists_are_numbered_from_zero_and_can_grow() {
    let overrides =
        ["object.0.position.1=9", "object[1].scale=2", "object.2.mesh=teapot", "light.intensity=3"];
    let scene = load("a.toml", TWO_CUBES, &overrides);
    assert_eq!([scene.objects[0].position, scene.objects[1].scale], [[1.0, 9.0, 3.0], [2.0; 3]]);
    assert_eq!(scene.objects[2].mesh, fogbank::Mesh::teapot());
    assert_eq!(scene.lights[0].intensity, 3.0);
}

#[test]
fn a_shared_material_changes_for_all_or_for_one() {
    let scene = load("a.toml", TWO_CUBES, &["material.wood.blend.op=max", "object.1.material.shininess=9"]);
    let [first, second] = [0, 1].map(|index| scene.material(scene.objects[index].material.unwrap()).unwrap());
    assert_eq!([first.shininess, second.shininess], [Some(7.0), Some(9.0)]);
    assert!(matches!(first.blend, Some(Blend::Equation(equation)) if equation.op == BlendOp::Max));
    assert_eq!(first.blend, second.blend);
}

#[test]
fn a_key_of_a_texture_or_of_the_default_glow_changes_only_that() {
    let text = "material.a.texture = 'builtin:crate'\n[[emitter]]";
    let scene = load("a.toml", text, &["material.a.texture.wrap=clamp", "emitter.material.blend=additive"]);
    let clamped = Texture::wooden_crate().with_wrap(Wrap::Clamp);
    assert_eq!(scene.material(scene.find_material("a").unwrap()).unwrap().texture, Some(clamped));
    let glow = scene.material(scene.emitters[0].material.unwrap()).unwrap();
    assert_eq!((&glow.texture, glow.blend), (&Some(Texture::glow()), Some(Blend::Additive)));
}

#[test]
fn a_lens_without_a_position_keeps_the_framing() {
    let far_away = format!("{CUBE}position = [100, 0, 0]");
    let camera = |overrides| load("a.toml", &far_away, overrides).camera.unwrap();
    let [narrow, wide] = [camera(&["camera.fov=10", "camera.far=77"]), camera(&["camera.fov=90"])];
    let aims_into_the_cube = |[x, y, z]: [f32; 3]| [x - 100.0, y, z].iter().all(|offset| offset.abs() < 0.5);
    assert!(aims_into_the_cube(narrow.target) && aims_into_the_cube(wide.target));
    assert_eq!([narrow.fov, narrow.far], [10.0, 77.0]);
    assert!(narrow.position[2] > 4.0 * wide.position[2]);

    assert_eq!(
        camera(&["camera.position=[1,2,3]"]),
        fogbank::Camera::default().with_position([1.0, 2.0, 3.0])
    );
    assert_eq!(
        load("a.toml", &format!("[camera]\n{far_away}"), &["camera.fov=10"]).camera.unwrap().target,
        [0.0; 3]
    );
    let model = load("a.obj", TRIANGLE_OBJ, &["camera.fov=45"]);
    assert_eq!(model.camera, Some(model.framing_camera(1.0)));
}

#[test]
fn an_error_blames_the_override_only_if_it_is_at_fault() {
    let sandbox = Sandbox::without_driver();
    sandbox.write("a.toml", TWO_CUBES);
    for (set, phrase) in [
        ("fog.density=-1", "`fog.density` must be 0 or more"),
        ("fog.mdoe=exp", "did you mean `mode`?"),
        ("fgo.mode=exp", "`fgo` is an unknown key"),
        ("fog.mode=thick", "unknown name `thick`"),
        ("camera.fov=nan", "`camera.fov`"),
        ("camera={fov=0}", "`camera.fov`"),
        ("camera.position=[0,1", "list of 3 numbers"),
        ("object.1.spin=[0,inf,0]", "`object[1].spin`"),
        ("object.5.scale=2", "no entry `5`"),
        ("object.2.scale=2", "needs the key `mesh`"),
        ("object.scale=2", "object.0.scale"),
        ("fog.mode", "KEY=VALUE"),
        ("=1", "no key"),
    ] {
        sandbox.run(&format!("info a.toml --set {set}")).ends_with(2, &[&format!("--set {set}: "), phrase]);
    }
    sandbox.write("b.toml", "[fog]\ndensity = -1");
    sandbox.run("info b.toml --set fog.mode=exp").ends_with(2, &["b.toml:2: "]);
    sandbox.run("info b.toml --set fog.density=1").succeeds();
    sandbox
        .run("info a.toml --set material.wod.cull=none")
        .ends_with(0, &["warning", "did you mean `wood`?"]);
}
