//! Short ways to build a scene, draw it and judge the picture.

mod compare;
mod folders;
mod light;
mod logs;
mod paths;
mod pictures;

use fogbank::{
    Blend, Camera, Color, ColorSpace, Image, Material, Mesh, Object, Renderer, Scene, Shading, Texture,
    Transparency,
};

pub use compare::{Case, Tolerance, assert_tells_apart, check, check_with, check_with_quirks};
pub use folders::{output_folder, project_file};
pub use light::{assert_light, even_environment, light_at, pbr};
pub use logs::warnings_during;
pub use paths::{
    PathsTaken, on_each_driver, on_each_driver_with, on_each_driver_with_quirks, on_each_fresh_driver,
    runs_per_test,
};
pub use pictures::{assert_alike, assert_even, assert_pixel, gap, middle, pixels, share_unlike};

use crate::reference;
pub use crate::reference::painted_environment;

pub const SIZE: [u32; 2] = [96, 72];
pub const SPACES: [ColorSpace; 2] = [ColorSpace::Linear, ColorSpace::Gamma];
pub const MODES: [Transparency; 4] =
    [Transparency::Exact, Transparency::Weighted, Transparency::Sorted, Transparency::Unsorted];
/// The modes that give each fragment a turn of its own.
pub const ORDERED: [Transparency; 3] = [Transparency::Exact, Transparency::Sorted, Transparency::Unsorted];
pub const PRESETS: [Blend; 9] = [
    Blend::Opaque,
    Blend::Alpha,
    Blend::Premultiplied,
    Blend::Additive,
    Blend::Subtract,
    Blend::Multiply,
    Blend::Screen,
    Blend::Min,
    Blend::Max,
];

#[track_caller]
pub fn scene(toml: &str) -> Scene {
    Scene::from_toml(toml, output_folder()).unwrap_or_else(|error| panic!("{error}"))
}

/// Nothing but black, seen from `[0, 0, 5]`.
pub fn stage() -> Scene {
    Scene::default().with_camera(Camera::default()).with_background([0.0; 3])
}

pub fn in_each_mode(scene: &Scene) -> [Scene; 4] {
    MODES.map(|mode| scene.clone().with_transparency(mode))
}

/// `scene` with one sample and with four in each mode, in both colour spaces by turns.
/// The reference draws `weighted` as `exact`, so under that no two blended surfaces may overlap.
pub fn in_modes_and_samples(name: &str, scene: &Scene, modes: &[Transparency], time: f64) -> Vec<Case> {
    let cases = modes.iter().enumerate().flat_map(|(turn, &mode)| {
        [(1, SPACES[turn % 2]), (4, SPACES[1 - turn % 2])].map(|(samples, space)| {
            let scene = scene.clone().with_transparency(mode).with_samples(samples).with_color_space(space);
            Case { time, ..Case::new(format!("{name}, {mode:?}, {samples} samples, {space:?}"), scene) }
        })
    });
    cases.collect()
}

/// Half of those cases: each mode once, with four samples in the first and the fourth.
pub fn by_turns(name: &str, scene: &Scene, modes: &[Transparency], time: f64) -> Vec<Case> {
    let cases = in_modes_and_samples(name, scene, modes, time).into_iter().enumerate();
    cases.filter(|(index, _)| [1, 2, 4, 7].contains(index)).map(|(_, case)| case).collect()
}

pub fn unlit(color: impl Into<Color>) -> Material {
    Material::default().with_shading(Shading::Unlit).with_color(color)
}

/// A quad at `z` that fills the view of [`stage`].
pub fn wall(z: f32) -> Object {
    quad([0.0, 0.0, z], [40.0; 2])
}

pub fn quad(position: [f32; 3], [width, height]: [f32; 2]) -> Object {
    Object::new(Mesh::quad()).with_position(position).with_scale([width, height, 1.0])
}

pub fn add(scene: &mut Scene, object: Object, material: Material) {
    let material = scene.add_material(material);
    scene.objects.push(object.with_material(material));
}

/// The scene's `[material.NAME]`.
pub fn material<'a>(scene: &'a mut Scene, name: &str) -> &'a mut Material {
    scene.material_mut(scene.find_material(name).unwrap()).unwrap()
}

/// Four by four colours, with no symmetry.
pub fn patchwork() -> Texture {
    reference::texture([4, 4], |x, y| [90 + 50 * x as u8, 230 - 45 * y as u8, 110 + 12 * (x * y) as u8, 255])
}

#[track_caller]
pub fn draw(renderer: &mut Renderer, scene: &Scene) -> Image {
    renderer.render(scene, SIZE, 0.0).unwrap()
}

/// The opaque grey pixel that shows `level` of linear light.
pub fn grey(level: f64) -> [u8; 4] {
    let byte = (reference::encode(level) * 255.0).round() as u8;
    [byte, byte, byte, 255]
}
