//! Vertices, pixels and sprites that a program replaces in every frame.

use fogbank::{ErrorKind, Mesh, Renderer, Scene, Sprite, SpriteBatch, Texture, Vertices};

use crate::common::on_each_driver;
use crate::{BLACK, SIZE, middle, picture, red, unlit};

/// A bar from the left edge to `right`, of `copies` times two triangles.
fn bar(right: f32, copies: usize) -> Vertices {
    Vertices::default()
        .with_positions([[-1.0, 1.0, 0.0], [-1.0, -1.0, 0.0], [right, -1.0, 0.0], [right, 1.0, 0.0]])
        .with_uvs([[0.5; 2]; 4])
        .with_indices([0, 1, 2, 0, 2, 3].repeat(copies))
}

/// Lets `change` make each of many frames, with others in flight. After the first few, they must make no
/// Vulkan object and take no more memory.
#[track_caller]
fn assert_steady(renderer: &mut Renderer, scene: &mut Scene, mut change: impl FnMut(&mut Scene, u8)) {
    let costs = (0..60).map(|frame| {
        change(scene, frame);
        renderer.draw(scene, SIZE, 0.0).unwrap();
        (renderer.stats().objects_created, renderer.stats().memory)
    });
    let costs: Vec<_> = costs.collect();
    assert!(costs[12..].iter().all(|cost| *cost == costs[12]), "{costs:?}");
}

#[test]
fn new_vertices_and_pixels_show_at_once_and_take_the_room_of_the_old() {
    on_each_driver(|renderer| {
        let (mut scene, id) = red(Mesh::quad());
        *scene.material_mut(id).unwrap() = unlit([1.0; 3]).with_texture(Texture::checker());
        let change = |scene: &mut Scene, frame: u8| {
            let grown = bar(f32::from(frame % 2) - 0.5, 100 + usize::from(frame % 3));
            scene.objects[0].mesh.set_vertices(grown).unwrap();
            let texture = scene.material_mut(id).unwrap().texture.as_mut().unwrap();
            texture.set_pixels([64; 2], [4 * frame, 200, 0, 255].repeat(64 * 64)).unwrap();
        };
        assert_steady(renderer, &mut scene, change);
        for frame in 0..8 {
            change(&mut scene, frame);
            assert_eq!(
                middle(renderer, &scene),
                if frame % 2 == 1 { [4 * frame, 200, 0, 255] } else { BLACK }
            );
        }
    });
}

#[test]
fn sizes_that_keep_changing_leave_nothing_behind() {
    on_each_driver(|renderer| {
        let (mut scene, id) = red(Mesh::quad());
        scene.material_mut(id).unwrap().texture = Some(Texture::checker());
        let memories = (0..120).map(|frame| {
            scene.objects[0].mesh.set_vertices(bar(-0.9, 2000 - 15 * frame)).unwrap();
            let texture = scene.material_mut(id).unwrap().texture.as_mut().unwrap();
            texture.set_pixels([256, 256 - frame as u32], vec![255; 1024 * (256 - frame)]).unwrap();
            renderer.draw(&scene, SIZE, 0.0).unwrap();
            renderer.stats().memory
        });
        let memories: Vec<_> = memories.collect();
        assert!(memories[119] <= memories[20], "{memories:?}");
    });
}

#[test]
fn a_refused_replacement_keeps_the_old_and_clones_keep_theirs() {
    let (mut mesh, mut texture) = (Mesh::quad(), Texture::checker());
    assert!(mesh.set_vertices(bar(f32::NAN, 1)).is_err() && texture.set_pixels([2, 2], [0; 4]).is_err());
    assert_eq!((&mesh, &texture), (&Mesh::quad(), &Texture::checker()));
    mesh.set_vertices(bar(0.0, 1)).unwrap();
    texture.set_pixels([1, 1], [0; 4]).unwrap();
    assert!(mesh != Mesh::quad() && texture != Texture::checker());
}

#[test]
fn sprites_come_and_go_in_flat_memory_and_one_draw_call() {
    on_each_driver(|renderer| {
        let (mut scene, id) = red(Mesh::quad());
        scene.objects.clear();
        scene.transparency = fogbank::Transparency::Sorted;
        scene.sprite_batches.push(SpriteBatch::default().with_material(id));
        let dot = Sprite::default().with_size([0.2; 2]);
        assert_steady(renderer, &mut scene, |scene, frame| {
            scene.sprite_batches[0].set_sprites(&vec![dot; 900 + usize::from(frame)]);
        });
        assert_eq!(middle(renderer, &scene), crate::RED);
        assert_eq!((renderer.stats().draw_calls, renderer.stats().instances), (1, 959));

        scene.sprite_batches[0].set_sprites(&[dot, dot.with_angle(f32::NAN)]);
        let error = renderer.render(&scene, SIZE, 0.0).unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains("sprites[1]"), "{error}");
        scene.sprite_batches[0].set_sprites(&[]);
        assert_eq!(picture(renderer, &scene).pixel(16, 16), Some(BLACK));
    });
}
