//! A glass teapot before a row of crates in fog, written to `picture.png`.

use fogbank::{Camera, Fog, Grid, Material, Mesh, Object, Options, Renderer, Scene, Texture};

fn main() -> fogbank::Result<()> {
    let camera = Camera::default().with_position([1.6, 0.8, 3.0]).with_target([0.0, 0.0, -1.0]);
    let mut scene = Scene::default().with_camera(camera).with_fog(Fog::default().with_end(16.0));

    let wood = scene.add_material(Material::default().with_texture(Texture::wooden_crate()));
    let crates = Object::new(Mesh::cube()).with_grid(Grid::new([5, 1, 6], [2.5; 3]));
    scene.objects.push(crates.with_material(wood).with_position([0.0, 0.0, -8.5]));

    let glass = Material::default().with_color([0.1, 0.6, 0.9, 0.5]).with_specular([1.0; 3]);
    let glass = scene.add_material(glass);
    scene.objects.push(Object::new(Mesh::teapot()).with_material(glass));

    let mut renderer = Renderer::new(&Options::default())?;
    renderer.render(&scene, [1280, 720], 0.0)?.save("picture.png")
}
