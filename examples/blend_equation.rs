//! A blend that no preset gives: a lens that turns what lies behind it into its negative.
//! Writes `blend_equation.png`.

use fogbank::{
    BlendFactor, BlendOp, ColorSpace, Equation, FogRule, Material, Mesh, Object, Options, Renderer, Scene,
    Shading, Texture,
};

fn main() -> fogbank::Result<()> {
    // In the gamma space the equation acts on the stored bytes, as it does in Direct3D 9.
    let mut scene = Scene::default().with_color_space(ColorSpace::Gamma).with_background([0.1, 0.2, 0.4]);
    scene.camera = Some(fogbank::Camera::default());

    let wood = scene.add_material(Material::default().with_texture(Texture::wooden_crate()));
    let wooden_crate = Object::new(Mesh::cube()).with_material(wood).with_scale([1.8; 3]);
    scene.objects.push(wooden_crate.with_position([-0.6, 0.0, -1.0]).with_rotation([20.0, 35.0, 0.0]));

    // (1 - D)·S + 0·D, which for a white surface is 1 - D.
    let negative = Equation::new(BlendOp::Add, BlendFactor::OneMinusDstColor, BlendFactor::Zero);
    // Alpha has an equation of its own. This one keeps what is there.
    let negative = negative.with_alpha_src(BlendFactor::Zero).with_alpha_dst(BlendFactor::One);
    let lens = Material::default().with_shading(Shading::Unlit).with_blend(negative).with_fog(FogRule::Off);
    let lens = Object::new(Mesh::sphere()).with_material(scene.add_material(lens));
    scene.objects.push(lens.with_position([0.6, 0.0, 1.5]).with_scale([1.8; 3]));

    let mut renderer = Renderer::new(&Options::default())?;
    renderer.render(&scene, [1280, 720], 0.0)?.save("blend_equation.png")
}
