//! The Direct3D 9 program of `docs/porting.md`, ported to the library. Writes `port.png`.

use std::path::Path;

use fogbank::*;

fn main() -> Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/port");
    let load = |name| Texture::load(folder.join(name)).map(|texture| texture.with_mipmaps(false));
    let unlit = Material::default().with_shading(Shading::Unlit);

    let night = Color::srgb([0x28, 0x38, 0x50, 0xff]);
    let camera = Camera::default().with_position([1.5, 2.5, -5.0]).with_target([0.0, 0.8, 0.0]);
    let fog = Fog::default().with_mode(FogMode::Linear).with_distance(FogDistance::Depth);
    let mut scene = Scene::default()
        .with_handedness(Handedness::Left)
        .with_pixel_center(PixelCenter::Integer)
        .with_color_space(ColorSpace::Gamma)
        .with_transparency(Transparency::Unsorted)
        .with_background(night)
        .with_ambient(Color::srgb([0x40, 0x40, 0x40, 0xff]))
        .with_camera(camera.with_fov(45.0).with_near(0.5).with_far(50.0))
        .with_fog(fog.with_color(night).with_start(3.0).with_end(11.0));

    let floor = Vertices::default()
        .with_positions([[-6.0, 0.0, -3.0], [-6.0, 0.0, 6.0], [6.0, 0.0, 6.0], [6.0, 0.0, -3.0]])
        .with_uvs([[0.0, 3.0], [0.0, 0.0], [4.0, 0.0], [4.0, 3.0]])
        .with_uvs1([[-0.5, 1.0], [-0.5, -0.5], [1.5, -0.5], [1.5, 1.0]])
        .with_indices([0, 1, 2, 0, 2, 3]);
    let light_map =
        TextureStage::new(load("light.dds")?.with_uv(1).with_wrap(Wrap::Clamp), StageOp::Modulate2x);
    let stone = scene.add_material(unlit.clone().with_texture(load("stone.dds")?).with_stages([light_map]));
    scene.objects.push(Object::new(Mesh::new(floor)?).with_material(stone));

    let spot = Light::default()
        .with_kind(LightKind::Spot)
        .with_color([1.0, 0.9, 0.7])
        .with_specular([1.0; 3])
        .with_position([2.0, 3.0, -3.0])
        .with_direction([-2.0, -2.0, 3.0])
        .with_range(20.0)
        .with_attenuation([0.5, 0.1, 0.0]);
    scene.lights.push(spot.with_inner_angle(5.0).with_outer_angle(20.0).with_falloff(1.0));
    let jade = Material::default()
        .with_shading(Shading::Direct3d9)
        .with_color([0.1, 0.5, 0.3, 1.0])
        .with_ambient([0.2, 0.8, 0.9])
        .with_specular([0.5, 0.4, 0.5])
        .with_shininess(4.0);
    let tips = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];
    let tips = tips.map(|tip: [i8; 3]| tip.map(f32::from));
    let faces = [2, 0, 5, 2, 5, 1, 2, 1, 4, 2, 4, 0, 3, 5, 0, 3, 1, 5, 3, 4, 1, 3, 0, 4];
    let gem = Mesh::new(Vertices::default().with_positions(tips).with_normals(tips).with_indices(faces))?;
    let gem = Object::new(gem).with_material(scene.add_material(jade));
    scene.objects.push(gem.with_rotation([0.0, -10.0, 0.0]).with_position([0.0, 1.0, 0.0]));

    let additive = Equation::new(BlendOp::Add, BlendFactor::SrcAlpha, BlendFactor::One);
    let glow = unlit.with_texture(load("flare.dds")?).with_blend(additive).with_fog(FogRule::Auto);
    let flare = Object::new(Mesh::quad()).with_material(scene.add_material(glow));
    scene
        .objects
        .push(flare.with_billboard(Billboard::Screen).with_position([-2.0, 1.4, 1.0]).with_scale([2.5; 3]));

    Renderer::new(&Options::default())?.render(&scene, [432, 324], 0.0)?.save("port.png")
}
