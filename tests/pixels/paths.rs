//! That the tests do reach both the paths of a CPU driver and those of a GPU.

use fogbank::{Options, Renderer};

use crate::common;
use crate::harness::*;

#[test]
fn a_cpu_driver_has_paths_of_its_own_until_its_quirks_are_disabled() {
    let scene = scene(
        "camera = { position = [0, 1, 3] }
        fog = { mode = 'exp', scatter = 0.3 }
        light = [{ direction = [1, -2, 0], shadows = true }]
        object = [
            { mesh = 'teapot', material.texture = 'builtin:checker' },
            { mesh = 'quad', position = [0, 0, 1], material.color = [1, 0, 0, 0.5] },
        ]",
    );
    for device in common::devices() {
        let [own, of_a_gpu] = [vec![], vec!["quirks".to_owned()]].map(|disabled| {
            let options = Options::default().with_device(device).with_validate(true);
            let mut renderer = Renderer::new(&options.with_disabled_features(disabled)).unwrap();
            let taken = PathsTaken::during(|| drop(renderer.render(&scene, [512, 288], 0.0).unwrap()));
            let sizes = (taken.fragment_pools, taken.anisotropies, taken.shadow_maps, taken.froxel_columns);
            (renderer.device().kind, taken.trimmed_meshes, sizes)
        });
        assert_eq!(of_a_gpu.1, 0, "{device}");
        assert_eq!(of_a_gpu.2, (vec![1], vec![16], vec![[1, 4096]], vec![[256, 512]]), "{device}");
        if own.0 == "cpu" {
            assert_eq!(own.1, 1, "{device}");
            assert_eq!(own.2, (vec![8], vec![1], vec![[1, 1536]], vec![[160, 512]]), "{device}");
        } else {
            assert_eq!(own, of_a_gpu, "{device}");
        }
    }
}
