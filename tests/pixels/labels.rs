//! The layers `label` and `instance`, and the list of instances.

use fogbank::Layer;

use crate::harness::*;

#[test]
fn each_copy_has_its_own_number_box_and_visible_pixels() {
    // A unit is 12 pixels. The first copy is out of view, and the second object hides half of the last.
    let scene = scene(
        "camera = { orthographic = 6 }
        object = [
            { mesh = 'quad', label = 5, position = [-2, 0, 0], grid = { count = [3, 1, 1], step = [4, 0, 0] } },
            { mesh = 'quad', label = 4000000000, position = [2, 1, 1], scale = 2, material.color = [1, 1, 1, 0.7] },
        ]",
    );
    on_each_driver(|renderer| {
        for scene in in_each_mode(&scene) {
            let (_, layers) =
                renderer.render_layers(&scene, SIZE, 0.0, &[Layer::Instance, Layer::Label]).unwrap();
            let instances = scene.instances(&layers[0], 0.0).unwrap();
            let seen = instances
                .iter()
                .map(|it| (it.instance, it.id, it.world_from_object[0][3], it.bbox, it.pixels));
            assert_eq!(
                Vec::from_iter(seen),
                [
                    (2, 1, -2.0, [18, 30, 12, 12], 144),
                    (3, 1, 2.0, [66, 36, 12, 6], 72),
                    (4, 2, 2.0, [60, 12, 24, 24], 576)
                ]
            );
            for (&instance, &label) in layers[0].ids().unwrap().iter().zip(layers[1].ids().unwrap()) {
                assert_eq!(label, [0, 5, 5, 5, 4_000_000_000][instance as usize]);
            }
        }
    });
}
