//! What MSAA does at a triangle's edge.

use std::collections::BTreeSet;

use fogbank::{Blend, Camera, Grid, Mesh, Object, Options, ToneMap, Vertices};

use crate::harness::*;
use crate::reference;

#[test]
fn an_edge_is_antialiased_however_bright_the_surface() {
    on_each_driver(|renderer| {
        for (brightness, tone_map) in
            [(1.0, ToneMap::None), (20.0, ToneMap::None), (5000.0, ToneMap::Neutral)]
        {
            let mut scene = stage().with_samples(4).with_tone_map(tone_map);
            add(&mut scene, quad([0.0; 3], [2.0; 2]).with_rotation([0.0, 0.0, 8.0]), unlit([brightness; 3]));
            let levels: BTreeSet<_> = pixels(&draw(renderer, &scene)).iter().map(|pixel| pixel[0]).collect();
            assert_eq!(levels, [0, 137, 188, 225, 255].into(), "{brightness} times white");
        }
    });
}

#[test]
fn no_sample_reads_a_texel_outside_its_triangle() {
    // An atlas whose middle is green. The tiles end at the centres of its outermost green texels.
    let is_middle = |place| (16..48).contains(&place);
    let atlas =
        reference::texture(
            [64; 2],
            |x, y| if is_middle(x) && is_middle(y) { [0, 255, 0, 255] } else { [255; 4] },
        );
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let vertices = Vertices::default()
        .with_positions(corners.map(|[x, y]| [x, y, 0.0]))
        .with_uvs(corners.map(|corner| corner.map(|end| (16.5 + 31.0 * end) / 64.0)))
        .with_indices([0, 1, 2, 0, 2, 3]);
    let tiles = Object::new(Mesh::new(vertices).unwrap()).with_grid(Grid::new([8, 8, 1], [1.0; 3]));
    let camera = Camera::default().with_orthographic(2.9).with_up([0.2, 1.0, 0.0]);
    // An anisotropic filter reaches further than half a texel, with or without MSAA.
    let options = Options::default().with_disabled_features(["samplerAnisotropy".to_owned()]);
    on_each_driver_with(&options, |renderer| {
        for blend in [Blend::Opaque, Blend::Alpha] {
            let mut scene = stage().with_samples(4).with_camera(camera.clone());
            add(&mut scene, tiles.clone(), unlit([1.0; 3]).with_texture(atlas.clone()).with_blend(blend));
            assert_even(
                &renderer.render(&scene, [128; 2], 0.0).unwrap(),
                [0, 255, 0, 255],
                2,
                &format!("{blend:?}"),
            );
        }
    });
}

#[test]
fn an_even_colour_stays_even_up_to_the_horizon() {
    let vertices = Vertices::default()
        .with_positions([[-50.0, 0.0, 50.0], [50.0, 0.0, 50.0], [50.0, 0.0, -50.0], [-50.0, 0.0, -50.0]])
        .with_colors([[0.5, 0.5, 0.5, 1.0]; 4])
        .with_indices([0, 1, 2, 0, 2, 3]);
    let camera = Camera::default().with_position([0.0, 1.0, 20.0]).with_target([3.0, 0.0, 0.0]);
    let mut scene = stage().with_samples(4).with_camera(camera).with_background([0.5; 3]);
    add(&mut scene, Object::new(Mesh::new(vertices).unwrap()), unlit([1.0; 3]));
    on_each_driver(|renderer| {
        assert_even(
            &renderer.render(&scene, [128, 96], 0.0).unwrap(),
            grey(0.5),
            1,
            "a floor as grey as the sky",
        );
    });
}
