//! How the host's time for a frame grows with the scene. Run it with `cargo bench`.

use fogbank::{
    Camera, Emitter, Fog, Grid, Material, Mesh, Object, Options, Renderer, Result, Scene, Sprite,
    SpriteBatch, Transparency,
};

/// Small, because the device's time is not what is measured.
const SIZE: [u32; 2] = [160, 90];
const FRAMES: u32 = 9;

fn main() -> Result<()> {
    let mut renderer = Renderer::new(&Options::default())?;
    println!("median host time on {}", renderer.device().name);
    for (name, distance) in [("all in view", 300.0), ("seen from within", 1.0)] {
        for count in [100_000, 1_000_000] {
            let mut scene = swarm(count).with_camera(Camera::default().with_position([0.0, 0.0, distance]));
            report(&format!("{count} moving objects, {name}"), &mut renderer, &mut scene, stir)?;
        }
    }
    for transparency in [Transparency::Unsorted, Transparency::Sorted] {
        let camera = Camera::default().with_position([0.0, 0.0, 300.0]);
        let empty = Scene::default().with_camera(camera).with_transparency(transparency);
        let (mut batched, mut emitted) = (empty.clone(), empty);
        let sprites =
            swarm(100_000).objects.into_iter().map(|cube| Sprite::default().with_position(cube.position));
        batched.sprite_batches.push(SpriteBatch::default().with_sprites(Vec::from_iter(sprites)));
        let rise = |scene: &mut Scene, _| {
            scene.sprite_batches[0].sprites.iter_mut().for_each(|it| it.position[1] += 0.01)
        };
        report(&format!("100000 sprites, {transparency:?}"), &mut renderer, &mut batched, rise)?;
        emitted
            .emitters
            .push(Emitter::default().with_count(100_000).with_extent([150.0; 3]).with_spread(5.0));
        report(&format!("100000 particles, {transparency:?}"), &mut renderer, &mut emitted, |_, _| {})?;
    }
    for side in [1_000, 10_000] {
        let mut scene = Scene::default().with_fog(Fog::default()).with_camera(Camera::default());
        let grid = Grid::new([side, 1, side], [2.0; 3]);
        scene.objects.push(Object::new(Mesh::cube()).with_position([0.0, -5.0, 0.0]).with_grid(grid));
        report(&format!("a grid of {side} by {side} in fog"), &mut renderer, &mut scene, |_, _| {})?;
    }
    let (mut crowd, tentacle) = (Scene::default(), Mesh::load("tests/compatibility/tentacle.gltf")?);
    crowd.objects.extend((0..200_u8).map(|number| {
        let position = [number % 20, 0, number / 20].map(|place| 3.0 * f32::from(place));
        Object::new(tentacle.clone())
            .with_position(position)
            .with_animation(0)
            .with_animation_offset(f32::from(number) / 97.0)
    }));
    crowd.camera = Some(crowd.framing_camera(1.0));
    report("200 characters of 25 joints, each in its own pose", &mut renderer, &mut crowd, |_, _| {})
}

/// Cubes of four colours, in no order.
fn swarm(count: usize) -> Scene {
    let (mut scene, mut random) = (Scene::default(), fastrand::Rng::with_seed(1));
    let colors = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0; 3]];
    let materials = colors.map(|color| scene.add_material(Material::default().with_color(color)));
    scene.objects.extend((0..count).map(|_| {
        let position = [(); 3].map(|()| 160.0 * random.f32() - 80.0);
        Object::new(Mesh::cube()).with_position(position).with_material(materials[random.usize(..4)])
    }));
    scene
}

fn stir(scene: &mut Scene, frame: u32) {
    for object in &mut scene.objects {
        object.position[1] += 0.01;
        object.rotation = [frame as f32, object.position[0], object.position[2]];
    }
}

fn report(name: &str, renderer: &mut Renderer, scene: &mut Scene, change: fn(&mut Scene, u32)) -> Result<()> {
    let mut times = Vec::new();
    for frame in 0..FRAMES {
        change(scene, frame);
        renderer.draw(scene, SIZE, 0.0)?;
        // A CPU driver must not take the cores while the next frame is timed.
        renderer.finish()?;
        times.push(renderer.stats().cpu_ms);
    }
    times.sort_by(f64::total_cmp);
    println!("{:8.2} ms  {name} ({} drawn)", times[times.len() / 2], renderer.stats().instances);
    Ok(())
}
