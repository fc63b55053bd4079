//! 10,000 glowing sprites in fog, each moved by this program in every frame. Prints what a frame
//! costs and writes the last one to `sprites.png`.

use std::f32::consts::TAU;

use fogbank::{
    Blend, Camera, Fog, FogMode, Material, Mesh, Object, Options, Renderer, Scene, Shading, Texture,
    Transparency,
};

const SPRITES: usize = 10_000;
const FRAMES: u32 = 30;
const SIZE: [u32; 2] = [1280, 720];

fn main() -> fogbank::Result<()> {
    let fog = Fog::default().with_mode(FogMode::Exp).with_density(0.06).with_color([0.01, 0.015, 0.04]);
    let camera = Camera::default().with_position([1.5, 1.0, 6.0]).with_target([0.0, 0.0, -12.0]);
    // Added light comes out the same in any order, so nothing needs sorting.
    let mut scene =
        Scene::default().with_fog(fog).with_camera(camera).with_transparency(Transparency::Unsorted);

    let glow = Material::default()
        .with_shading(Shading::Unlit)
        .with_blend(Blend::Additive)
        .with_texture(soft_dot()?);
    let colors = [[1.0, 0.35, 0.08], [0.1, 0.5, 1.0], [0.7, 0.2, 1.0]];
    let materials = colors.map(|color| scene.add_material(glow.clone().with_color(color)));
    // Neighbours that share a mesh and a material are drawn by one command.
    let sprite = Object::new(Mesh::quad()).with_scale([0.16; 3]);
    scene.objects.extend((0..SPRITES).map(|index| sprite.clone().with_material(materials[arm(index)])));

    let mut renderer = Renderer::new(&Options::default())?;
    for frame in 0..FRAMES {
        for (index, object) in scene.objects.iter_mut().enumerate() {
            object.position = place(index, frame as f32 / 60.0);
        }
        // In a window, this would be `present`.
        renderer.draw(&scene, SIZE, 0.0)?;
    }
    renderer.finish()?;
    let stats = renderer.stats();
    println!("{} sprites in view, {} draw calls", stats.instances, stats.draw_calls);
    println!("{:.2} ms on the host, {:.2} ms on {}", stats.cpu_ms, stats.gpu_ms, renderer.device().name);
    renderer.render(&scene, SIZE, 0.0)?.save("sprites.png")
}

/// Which of the spiral's three arms a sprite is in.
fn arm(index: usize) -> usize {
    index * 3 / SPRITES
}

/// A spiral that turns about the Z axis and runs off into the fog.
fn place(index: usize, seconds: f32) -> [f32; 3] {
    // Multiples of an irrational number spread evenly over 0 to 1.
    let scattered = |step: f64| (index as f64 * step).fract() as f32;
    let (depth, radius) = (70.0 * scattered(0.819_172_5), 2.0 + 1.5 * scattered(0.671_043_6));
    let angle =
        arm(index) as f32 * TAU / 3.0 + depth * 0.25 + scattered(0.549_700_5) + seconds * 3.0 / radius;
    [radius * angle.cos(), radius * angle.sin(), 2.0 - depth]
}

/// White, with an alpha that falls from the middle to the edge.
fn soft_dot() -> fogbank::Result<Texture> {
    const SIDE: u32 = 64;
    let texel = |index: u32| {
        let [x, y] = [index % SIDE, index / SIDE].map(|at| (at as f32 + 0.5) / SIDE as f32 * 2.0 - 1.0);
        [255, 255, 255, ((1.0 - x.hypot(y)).max(0.0).powi(2) * 255.0) as u8]
    };
    Texture::new([SIDE; 2], (0..SIDE * SIDE).flat_map(texel).collect::<Vec<u8>>())
}
