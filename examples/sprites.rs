//! 100,000 glowing sprites in fog, from this program's own particle system. Prints what a frame
//! costs and writes the last one to `sprites.png`.

use std::f32::consts::TAU;

use fogbank::{
    Blend, Camera, Fog, FogMode, Material, Options, Renderer, Scene, Shading, Sprite, SpriteBatch, Texture,
    Transparency,
};

const SPRITES: usize = 100_000;
const FRAMES: u32 = 10;
const SIZE: [u32; 2] = [1280, 720];

fn main() -> fogbank::Result<()> {
    let fog = Fog::default().with_mode(FogMode::Exp).with_density(0.06).with_color([0.01, 0.015, 0.04]);
    let camera = Camera::default().with_position([1.5, 1.0, 6.0]).with_target([0.0, 0.0, -12.0]);
    // Added light comes out the same in any order, so nothing needs sorting.
    let mut scene =
        Scene::default().with_fog(fog).with_camera(camera).with_transparency(Transparency::Unsorted);
    let glow = Material::default().with_shading(Shading::Unlit).with_blend(Blend::Additive);
    let glow = scene.add_material(glow.with_texture(Texture::glow()));
    scene.sprite_batches.push(SpriteBatch::default().with_material(glow));

    let mut renderer = Renderer::new(&Options::default())?;
    let mut sprites = Vec::new();
    for frame in 0..FRAMES {
        sprites.clear();
        sprites.extend((0..SPRITES).map(|index| spark(index, frame as f32 / 60.0)));
        scene.sprite_batches[0].set_sprites(&sprites);
        // In a window, this would be `present`.
        renderer.draw(&scene, SIZE, 0.0)?;
    }
    renderer.finish()?;
    let stats = renderer.stats();
    println!("{} sprites in view, {} draw calls", stats.instances, stats.draw_calls);
    println!("{:.2} ms on the host, {:.2} ms on {}", stats.cpu_ms, stats.gpu_ms, renderer.device().name);
    renderer.render(&scene, SIZE, 0.0)?.save("sprites.png")
}

/// One of a spiral of three arms that turns about the Z axis and runs off into the fog.
fn spark(index: usize, seconds: f32) -> Sprite {
    // Multiples of an irrational number spread evenly over 0 to 1.
    let scattered = |step: f64| (index as f64 * step).fract() as f32;
    let (arm, depth) = (index % 3, 70.0 * scattered(0.819_172_513_4));
    let radius = 2.0 + 1.5 * scattered(0.671_043_606_7);
    let angle = arm as f32 * TAU / 3.0 + depth * 0.25 + scattered(0.549_700_477_9) + seconds * 3.0 / radius;
    let colors = [[1.0, 0.35, 0.08, 0.7], [0.1, 0.5, 1.0, 0.7], [0.7, 0.2, 1.0, 0.7]];
    Sprite::default()
        .with_position([radius * angle.cos(), radius * angle.sin(), 2.0 - depth])
        .with_size([0.03 + 0.08 * scattered(0.414_213_562_4).powi(4); 2])
        .with_color(colors[arm])
}
