//! Any scene that passes its checks can be drawn, saved and loaded, however odd its numbers.
//!
//! The scene that failed is left in `target/tmp/latest-odd-scene.toml`.

use fastrand::Rng;
use fogbank::{Blend, Color, ColorSpace, Image, Scene, Shading, ToneMap};

use crate::harness::*;
use crate::random_scenes::seeds;

/// In this text, `<a|b>` stands for one of the choices, and a capital for a number: `N` any, `P`
/// 0 or more, `F` from 0 to 1. `V` is three of `N`, and `C` a colour.
const SETTINGS: &str = "
    color_space = '<linear|linear|gamma>'
    transparency = '<exact|weighted|sorted|unsorted>'
    samples = <1|1|4|8>
    tone_map = '<none|neutral>'
    dither = <false|true>
    ambient = C
    <|background = C|background = [P, P, P, F]>
    <|camera = { position = V }|camera = { position = [0, N, 0], near = P, far = 1e12, orbit = V }|\
      camera = { position = V, target = V, up = V, fov = <0.001|60|179.9> }|\
      camera = { position = V, orthographic = P, near = N }>
    target.t = { size = [<1|9>, <1|16>] }
    [fog]
    mode = '<linear|exp|exp2|height|none>'
    color = C
    start = N
    end = N
    density = P
    height = N
    falloff = N
    distance = '<range|depth>'
    stage = '<pixel|pixel|vertex|vertex-color>'
    scatter = <0|P>
    anisotropy = <0|0.5|0.999|-0.999>";
const VOLUME: &str = "
    [[fog_volume]]
    shape = '<sphere|box>'
    density = P
    color = C
    position = V
    rotation = V
    scale = V";
const LIGHT: &str = "
    [[light]]
    kind = '<directional|point|spot>'
    direction = V
    position = <V|[0, 0, 0]>
    color = C
    intensity = P
    shadows = <false|true>
    <|range = P>
    <|outer_angle = <0.001|90>|inner_angle = 45>";
const OBJECT: &str = "
    [[object]]
    mesh = '<cube|quad|sphere|teapot>'
    position = <V|[0, 0, 0]>
    rotation = V
    scale = <N|V|3>
    <|spin = V|orbit = V|grid = { count = [2, <0|1|3>, 2], step = V }>
    [object.material]
    shading = '<phong|unlit|pbr>'
    color = <C|[P, P, P, F]|'#80c0ff80'>
    specular = C
    shininess = P
    emissive = C
    metallic = F
    roughness = F
    cull = '<back|front|none>'
    <||texture = 'builtin:checker'|texture = 'target:t'>
    <||blend = '<premultiplied|additive|subtract|multiply|screen|min|max>'|\
      blend = { op = 'subtract', src = 'dst-color', dst = 'constant-alpha', constant = C }>
    <||fog = '<auto|classic|off>'|depth_test = false|depth_write = true|alpha_cutoff = F>";

/// Replaces the choices in `template`, innermost first, and then the capitals.
fn fill(template: &str, random: &mut Rng) -> String {
    let mut text = template.to_owned();
    while let Some(open) = text.rfind('<') {
        let close = open + text[open..].find('>').unwrap();
        let choice = random.choice(text[open + 1..close].split('|').collect::<Vec<_>>()).unwrap().to_owned();
        text.replace_range(open..=close, &choice);
    }
    let text = text.replace('V', "[N, N, N]").replace('C', "[P, P, P]");
    let filled = text.chars().map(|letter| {
        let extreme = random.choice([0.0, 0.0, 1.0, 1e-30, 1e-6, 1e5, 1e12]).unwrap();
        let size = if random.u8(..4) == 0 { extreme } else { random.f32() * 2.0 };
        match letter {
            'N' => format!("{:?}", if random.bool() { size } else { -size }),
            'P' => format!("{size:?}"),
            'F' => format!("{:?}", size.min(1.0)),
            other => other.to_string(),
        }
    });
    filled.collect()
}

/// The first of this seed's scenes that is valid, and its text.
fn odd_scene(seed: u64) -> (Scene, String) {
    let mut random = Rng::with_seed(seed);
    loop {
        let mut template = SETTINGS.to_owned();
        for (part, most) in [(VOLUME, 1), (LIGHT, 2), (OBJECT, 4)] {
            template += &part.repeat(random.usize(..=most));
        }
        let text = fill(&template, &mut random);
        match Scene::from_toml(&text, ".") {
            Ok(scene) => return (scene, text),
            Err(error) => {
                assert!(["must", "use \""].iter().any(|rule| error.to_string().contains(rule)), "{error}")
            }
        }
    }
}

/// Bytes cannot hold a NaN: it comes out black. So this makes all that can be seen at least white,
/// whatever the geometry, the lights and the densities are.
fn whitened(mut scene: Scene) -> Scene {
    let white = Color::from([1.0; 3]);
    scene.fog = scene.fog.map(|fog| fog.with_color(white));
    scene.fog_volumes.iter_mut().for_each(|volume| volume.color = white);
    for id in scene.objects.iter().filter_map(|object| object.material).collect::<Vec<_>>() {
        let material = scene.material_mut(id).unwrap();
        let [.., alpha] = material.color.unwrap().to_array(ColorSpace::Gamma);
        let may_darken = |blend: &Blend| {
            matches!(blend, Blend::Subtract | Blend::Multiply | Blend::Screen | Blend::Equation(_))
        };
        material.blend.take_if(|blend| may_darken(blend));
        material.emissive = Some(white);
        if material.shading == Some(Shading::Unlit) {
            (material.color, material.texture) = (Some([1.0, 1.0, 1.0, alpha].into()), None);
        }
    }
    scene.with_background(white).with_tone_map(ToneMap::None)
}

#[test]
fn are_drawn_without_nan_and_survive_saving_and_loading() {
    let folder = tempfile::tempdir().unwrap();
    on_each_driver(|renderer| {
        for seed in seeds(24) {
            let (scene, text) = odd_scene(seed);
            std::fs::write(output_folder().join("latest-odd-scene.toml"), text).unwrap();
            let mut render = |scene: &Scene| -> Image { renderer.render(scene, [33, 21], 1.5).unwrap() };
            let path = folder.path().join(format!("{seed}.toml"));
            scene.save(&path).unwrap();
            let loaded = Scene::load(&path).unwrap();
            assert_alike(&render(&loaded), &render(&scene), 0, &format!("seed {seed}"));
            assert_even(&render(&whitened(scene)), [255; 4], 1, &format!("whitened seed {seed}"));
        }
    });
}
