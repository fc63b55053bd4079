//! A system resets a GPU that spends two seconds on one submission, so long work is cut up or bounded.

use super::scene;
use crate::gpu::faults::{self, Call};
use crate::test_drivers::on_each_driver;
use crate::{Image, Renderer, Scene};

/// The picture, and the submissions that it took.
fn counted(renderer: &mut Renderer, scene: &Scene, size: [u32; 2]) -> (Image, u32) {
    let before = faults::count(Call::Submit);
    let picture = renderer.render(scene, size, 0.0).unwrap();
    (picture, faults::count(Call::Submit) - before)
}

/// Checks that bands change nothing in the picture. Returns how many submissions they add, on each driver.
fn submissions_added_by_bands(scene: &Scene, size: [u32; 2]) -> Vec<u32> {
    let mut drawn = [Vec::new(), Vec::new()];
    // Each picture has a new renderer, so that it cannot show what the other left in an image.
    for (join, drawn) in [true, false].into_iter().zip(&mut drawn) {
        faults::join_bands(join);
        on_each_driver(|renderer| drawn.push(counted(renderer, scene, size)));
    }
    let compare = |((whole, few), (banded, many)): (&(Image, u32), &(Image, u32))| {
        assert!(whole == banded);
        many - few
    };
    drawn[0].iter().zip(&drawn[1]).map(compare).collect()
}

#[test]
fn each_round_of_work_on_long_lists_is_a_submission() {
    let deep = scene(
        "camera = { position = [0, 0, 4] }
        [[object]]
        mesh = 'quad'
        scale = 20
        grid = { count = [1, 1, 100000], step = [0, 0, 0.00002] }
        material = { shading = 'unlit', color = [1, 0, 0, 0.01] }",
    );
    on_each_driver(|renderer| {
        // The first picture finds out how many rounds there must be.
        let (first, _) = counted(renderer, &deep, [2; 2]);
        let (second, submissions) = counted(renderer, &deep, [2; 2]);
        assert!(first == second && second.pixel(1, 1) == Some([255, 0, 0, 255]));
        // Each fragment is moved and blended at least once, and a round takes 32,768 steps at most.
        assert!(submissions > 2 * 100_000 / 32_768, "{submissions} submissions");
    });
}

#[test]
fn a_large_march_goes_in_bands_that_make_the_same_picture() {
    let mist = scene(
        "camera = {}
        fog = { mode = 'exp', density = 0.3, noise = { amount = 1 } }
        object = [{ mesh = 'quad', scale = 20, material.color = [1, 0, 0] }]",
    );
    assert!(submissions_added_by_bands(&mist, [256; 2]).iter().all(|&added| added >= 1));
    assert!(submissions_added_by_bands(&mist, [32; 2]).iter().all(|&added| added == 0));
}

#[test]
fn a_large_pictures_occlusion_goes_in_bands_that_make_the_same_picture() {
    let cubes = scene(
        "camera = { position = [1, 0, 12] }
        environment.occlusion = true
        object = [{ mesh = 'cube', grid = { count = [1, 5, 1], step = [0, 1.3, 0] } }]",
    );
    // There are two bands, which meet in the middle, and at least three rounds.
    assert!(submissions_added_by_bands(&cubes, [256, 1024]).iter().all(|&added| added >= 3));
}

/// Together the panes let almost nothing pass, but a ray can afford to meet only a few of them.
#[test]
fn an_occlusion_ray_that_is_stopped_early_lets_no_light_through() {
    let floor = "camera = { position = [0, 0, 0.5] }
        environment.occlusion = true
        [[object]]
        mesh = 'quad'
        scale = 2
        material = { shading = 'pbr', color = [1, 1, 1], roughness = 1, metallic = 0 }\n";
    let roof = "[[object]]
        mesh = 'quad'
        position = [0, 0, 2]
        scale = 2000
        grid = { count = [1, 1, 100000], step = [0, 0, 0.00002] }
        material.color = [0, 0, 0, 0.0001]";
    on_each_driver(|renderer| {
        let [open, covered] = [scene(floor), scene(&(floor.to_owned() + roof))]
            .map(|scene| renderer.render(&scene, [4; 2], 0.0).unwrap().pixel(2, 2).unwrap()[1]);
        assert!(open > 100 && covered < 10, "{open} in the open, and {covered} under the panes");
    });
}
