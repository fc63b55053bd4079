//! What frames cost a device: memory, descriptor pools, pipelines and submissions.

use super::scene;
use crate::gpu::faults::{self, Call};
use crate::test_drivers::{on_each_driver, on_each_driver_with};
use crate::{ErrorKind, Grid, Material, Mesh, Object, Options, Texture};

#[test]
fn a_little_glass_at_4k_takes_little_memory() {
    // Dither gives both an output pass.
    let opaque = scene("camera = {}\ndither = true\nobject = [{ mesh = 'teapot' }]");
    let mut glass = opaque.clone();
    glass.objects[0].material =
        Some(glass.add_material(Material::default().with_color([1.0, 1.0, 1.0, 0.5])));
    on_each_driver(|renderer| {
        let [without, with] = [&opaque, &glass].map(|scene| {
            renderer.draw(scene, [3840, 2160], 0.0).unwrap();
            renderer.finish().unwrap();
            renderer.stats().memory
        });
        // The lists' heads alone are 32 MiB.
        assert!((32 << 20..64 << 20).contains(&(with - without)), "{} MiB", (with - without) >> 20);
        assert_eq!(renderer.stats().approximate_frames, 0, "the first guess must be enough");
    });
}

#[test]
fn each_tile_is_a_submission_and_a_failure_between_two_passes() {
    let panes = scene(
        "camera = {}
        object = [{ mesh = 'quad', scale = 9, material.color = [1, 0, 0, 0.1], grid.count = [1, 1, 8] }]",
    );
    on_each_driver_with(&Options::default().with_fragment_memory(256 << 10), |renderer| {
        let expected = renderer.render(&panes, [128; 2], 0.0).unwrap();
        let before = faults::count(Call::Submit);
        assert!(renderer.render(&panes, [128; 2], 0.0).unwrap() == expected);
        // Eight layers of 24 bytes are twelve times the memory.
        assert!((10..=32).contains(&(faults::count(Call::Submit) - before)));

        faults::plan(Call::Submit, 3, ash::vk::Result::ERROR_UNKNOWN);
        assert_eq!(renderer.render(&panes, [128; 2], 0.0).unwrap_err().kind(), ErrorKind::Driver);
        assert!(renderer.render(&panes, [128; 2], 0.0).unwrap() == expected);
    });
}

#[test]
fn too_many_instances_in_view_cost_no_mesh_or_texture() {
    let few = scene("camera = {}\nobject = [{ mesh = 'cube', material.texture = 'builtin:crate' }]");
    let mut many = few.clone();
    many.objects[0].grid = Grid::new([201; 3], [0.001; 3]);
    on_each_driver(|renderer| {
        // The first failure comes before the uploads have run, and the second after.
        assert_eq!(renderer.render(&many, [16; 2], 0.0).unwrap_err().kind(), ErrorKind::Input);
        let [first, _] = [(); 2].map(|()| renderer.render(&few, [16; 2], 0.0).unwrap());
        let [red, _, blue, _] = first.pixel(8, 8).unwrap();
        assert!(red > blue + 20, "the crate must be there, and brown");

        let created = renderer.stats().objects_created;
        assert_eq!(renderer.render(&many, [16; 2], 0.0).unwrap_err().kind(), ErrorKind::Input);
        assert!(renderer.render(&few, [16; 2], 0.0).unwrap() == first);
        assert_eq!(renderer.stats().objects_created, created);
    });
}

#[test]
fn streamed_pixels_travel_in_the_frame_itself() {
    let mut video = scene("camera = {}\nobject = [{ mesh = 'quad', material.texture = 'builtin:crate' }]");
    let id = video.objects[0].material.unwrap();
    on_each_driver(|renderer| {
        let submissions = [(); 4].map(|()| {
            // A texture of this size that is not streamed is uploaded ahead, and waited for.
            let texture = Texture::checker().with_mipmaps(false);
            let texture = video.material_mut(id).unwrap().texture.insert(texture);
            texture.set_pixels([4096, 1024], vec![255; 16 << 20]).unwrap();
            renderer.draw(&video, [8; 2], 0.0).unwrap();
            faults::count(Call::Submit)
        });
        assert_eq!(submissions[3] - submissions[0], 3);
    });
}

#[test]
fn many_materials_share_a_few_descriptor_pools() {
    let mut textured = scene("camera = {}");
    for index in 0..200 {
        let texture = Texture::new([1; 2], [index, 0, 0, 255]).unwrap();
        let material = textured.add_material(Material::default().with_texture(texture));
        textured.objects.push(Object::new(Mesh::quad()).with_material(material));
    }
    on_each_driver(|renderer| {
        renderer.render(&textured, [8; 2], 0.0).unwrap();
        // Each texture is an image, a view, a staging buffer and two allocations.
        let others = renderer.stats().objects_created - 200 * 5;
        assert!(others < 60, "{others} other objects");
    });
}

#[test]
fn a_single_picture_compiles_only_what_it_shows() {
    let with_more_behind = scene(
        "camera = {}
        object = [
            { mesh = 'cube' },
            { mesh = 'cube', position = [0, 0, 50], material = { shading = 'pbr', color = [1, 1, 1, 0.5] } },
        ]",
    );
    on_each_driver(|renderer| {
        renderer.render(&with_more_behind, [8; 2], 0.0).unwrap();
        assert_eq!(renderer.frame_loop.preparer.resources.pipelines.count(), 1);
    });
}
