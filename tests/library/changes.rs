//! Scenes built in code, and changed between frames.

use fogbank::{Fog, Grid, Light, Mesh, Object, Renderer, Scene, Source, Texture, Vertices};

use crate::common::on_each_driver;
use crate::{BLACK, GREEN, RED, SIZE, middle, picture, red, unlit};

/// A square that fills the view, each of its two triangles repeated `copies` times.
fn square(copies: usize) -> Vertices {
    Vertices::default()
        .with_positions([[-1.0, 1.0, 0.0], [-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0]])
        .with_uvs([[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]])
        .with_indices([0, 1, 2, 0, 2, 3].repeat(copies))
}

/// Draws until every frame in flight has what it needs and has let go of what it does not.
fn settled(renderer: &mut Renderer, scene: &Scene) -> (u64, u64) {
    for _ in 0..6 {
        picture(renderer, scene);
    }
    (renderer.stats().objects_created, renderer.stats().memory)
}

#[test]
fn own_vertices_and_pixels_are_drawn_upright() {
    let quarters = [RED, GREEN, [0, 0, 255, 255], [255; 4]];
    let texels = (0..64).flat_map(|index| quarters[index / 32 * 2 + index % 8 / 4]);
    let texture = Texture::new([8, 8], texels.collect::<Vec<_>>()).unwrap();
    let (mut scene, id) = red(Mesh::new(square(1).with_colors([[1.0, 1.0, 0.2, 1.0]; 4])).unwrap());
    *scene.material_mut(id).unwrap() = unlit([1.0; 3]).with_texture(texture);
    on_each_driver(|renderer| {
        let image = picture(renderer, &scene);
        let found = [(8, 8), (24, 8), (8, 24), (24, 24)].map(|(x, y)| image.pixel(x, y).unwrap());
        assert_eq!(found, [RED, GREEN, [0, 0, 51, 255], [255, 255, 51, 255]]);
        assert_eq!((image.size(), image.rgba().len(), image.pixel(32, 0)), (SIZE, 32 * 32 * 4, None));
    });
}

#[test]
fn changes_show_at_once_and_upload_nothing() {
    on_each_driver(|renderer| {
        let (mut scene, id) = red(Mesh::teapot());
        scene.fog = Some(Fog::default().with_start(50.0).with_color([0.0, 0.0, 1.0]));
        let before = settled(renderer, &scene);
        assert_eq!(middle(renderer, &scene), RED);

        scene.material_mut(id).unwrap().color = Some([0.0, 1.0, 0.0].into());
        assert_eq!(middle(renderer, &scene), GREEN);
        scene.objects[0].position[1] = 0.9;
        assert_eq!(middle(renderer, &scene), BLACK);
        let camera = scene.camera.as_mut().unwrap();
        (camera.position[1], camera.target[1]) = (0.9, 0.9);
        assert_eq!(middle(renderer, &scene), GREEN);
        scene.fog = scene.fog.map(|fog| fog.with_start(0.0).with_end(1.0));
        assert_eq!(middle(renderer, &scene), [0, 0, 255, 255]);

        scene.fog = scene.fog.map(|fog| fog.with_start(50.0).with_end(100.0));
        let other = scene.add_material(unlit([1.0, 0.0, 0.0]));
        scene.objects.push(Object::new(Mesh::teapot()).with_material(other).with_position([0.0, 0.9, 2.0]));
        assert_eq!(middle(renderer, &scene.clone()), RED);
        assert_eq!(settled(renderer, &scene), before);
    });
}

#[test]
fn a_reused_renderer_draws_what_a_new_one_does() {
    let edits: [fn(&mut Scene); 8] = [
        |scene| scene.samples = 4,
        |scene| scene.objects[0].grid = Grid::new([3, 1, 1], [0.5; 3]),
        |scene| scene.lights = vec![Light::default().with_direction([1.0, -1.0, -1.0]).with_shadows(true)],
        |scene| scene.objects.reverse(),
        |scene| scene.color_space = fogbank::ColorSpace::Linear,
        |scene| scene.transparency = fogbank::Transparency::Exact,
        |scene| scene.objects[0].mesh = Mesh::sphere(),
        |scene| scene.fog = Some(Fog::default().with_mode(fogbank::FogMode::Height)),
    ];
    on_each_driver(|renderer| {
        let mut scene = Source::new("alpha-teapot").load().unwrap();
        let options = fogbank::Options::default().with_device(&renderer.device().name).with_validate(true);
        for (index, edit) in edits.iter().enumerate() {
            picture(renderer, &scene);
            edit(&mut scene);
            let mut fresh = Renderer::new(&options).unwrap();
            assert_eq!(picture(renderer, &scene), picture(&mut fresh, &scene), "after edit {index}");
            fresh.close().unwrap();
        }
    });
}

#[test]
fn steady_frames_of_every_built_in_scene_create_nothing() {
    on_each_driver(|renderer| {
        for (name, _) in Source::built_ins() {
            let scene = Source::new(name).load().unwrap();
            let mut frames = |first: u32| {
                (first..first + 6)
                    .for_each(|frame| renderer.draw(&scene, SIZE, f64::from(frame) / 600.0).unwrap());
                renderer.finish().unwrap();
                (renderer.stats().objects_created, renderer.stats().memory)
            };
            assert_eq!(frames(0), frames(6), "{name}");
        }
    });
}

#[test]
fn meshes_and_textures_are_freed_with_their_last_clone() {
    on_each_driver(|renderer| {
        let (small, _) = red(Mesh::quad());
        settled(renderer, &small);
        let (mut big, id) = red(Mesh::new(square(1)).unwrap());
        big.material_mut(id).unwrap().texture = Some(Texture::new([1024; 2], vec![255; 4 << 20]).unwrap());
        assert_eq!(middle(renderer, &big), RED);

        let (created, with_both) = settled(renderer, &small);
        assert_eq!(settled(renderer, &big).0, created, "what is still held stays on the device");
        // Let go while a frame that uses them is in flight.
        renderer.draw(&big, SIZE, 0.0).unwrap();
        drop(big);
        let (_, after) = settled(renderer, &small);
        assert!(after + (4 << 20) <= with_both, "{with_both} bytes, then {after}");
    });
}

#[test]
fn a_new_mesh_is_never_taken_for_a_freed_one() {
    on_each_driver(|renderer| {
        // Allocators hand out the address that was just freed.
        for round in 0..20 {
            let (color, copies) = if round % 2 == 0 { (RED, 1) } else { (GREEN, 2) };
            let (mut scene, id) = red(Mesh::new(square(copies)).unwrap());
            *scene.material_mut(id).unwrap() =
                unlit([1.0; 3]).with_texture(Texture::new([1, 1], color).unwrap());
            assert_eq!(middle(renderer, &scene), color);
            assert_eq!(renderer.stats().triangles, 2 * copies as u64);
        }
    });
}

#[test]
fn a_sequence_equals_its_single_frames_and_can_be_stopped() {
    let scene = Source::new("fog-cubes").load().unwrap();
    on_each_driver(|renderer| {
        let (times, mut images) = ([0.0, 3.0, -2.5, 1e6], Vec::new());
        let keep = |image| {
            images.push(image);
            Ok::<_, fogbank::Error>(())
        };
        renderer.render_sequence(&scene, SIZE, times, keep).unwrap();
        assert_eq!(images, times.map(|time| renderer.render(&scene, SIZE, time).unwrap()));
        assert_ne!(images[0], images[1]);

        let endless = (1..).map(f64::from);
        let stopped = renderer
            .render_sequence::<Box<dyn std::error::Error>>(&scene, SIZE, endless, |_| Err("enough".into()));
        assert_eq!(stopped.unwrap_err().to_string(), "enough");
        assert_eq!(picture(renderer, &scene), images[0], "no frame of the stopped sequence is left over");
    });
}
