//! What the library promises to a program that builds on it.

#[path = "../common/mod.rs"]
mod common;
#[cfg(target_os = "linux")]
#[path = "../common/x11.rs"]
mod x11;

mod changes;
mod embedding;
mod imports;
mod misuse;
#[path = "../common/neighbours.rs"]
mod neighbours;
mod public_api;
#[cfg(target_os = "linux")]
mod soak;
mod streaming;
mod threads;

use fogbank::{Camera, ColorSpace, Image, Material, MaterialId, Mesh, Object, Renderer, Scene, Shading};

const SIZE: [u32; 2] = [32, 32];
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];

fn unlit(color: [f32; 3]) -> Material {
    Material::default().with_shading(Shading::Unlit).with_color(color)
}

/// A red `mesh` on black, in a view that spans -1 to 1 and shows colours as they are written.
fn red(mesh: Mesh) -> (Scene, MaterialId) {
    let camera = Camera::default().with_orthographic(2.0);
    let mut scene =
        Scene::default().with_color_space(ColorSpace::Gamma).with_background([0.0; 3]).with_camera(camera);
    let material = scene.add_material(unlit([1.0, 0.0, 0.0]));
    scene.objects.push(Object::new(mesh).with_material(material));
    (scene, material)
}

fn picture(renderer: &mut Renderer, scene: &Scene) -> Image {
    renderer.render(scene, SIZE, 0.0).unwrap()
}

fn middle(renderer: &mut Renderer, scene: &Scene) -> [u8; 4] {
    picture(renderer, scene).pixel(16, 16).unwrap()
}
