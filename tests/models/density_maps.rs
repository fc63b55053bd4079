//! Density maps from NumPy and OpenVDB files.

use std::path::Path;

use fogbank::{Camera, DensityMap, ErrorKind, FogVolume, Scene, VolumeShape};

use crate::common::shared::on_each_driver;

/// 2 deep, 3 high and 4 wide.
fn value(z: usize, y: usize, x: usize) -> f32 {
    ((z * 5 + y * 3 + x * x) % 7) as f32 / 4.0
}

fn in_c_order() -> Vec<f32> {
    (0..24).map(|at| value(at / 12, at / 4 % 3, at % 4)).collect()
}

fn npy(kind: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header =
        format!("{:117}\n", format!("{{'descr': '{kind}', 'fortran_order': {fortran}, 'shape': {shape}, }}"));
    [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), data].concat()
}

fn plain(values: &[f32]) -> Vec<u8> {
    npy("<f4", "False", "(2, 3, 4)", bytemuck::cast_slice(values))
}

fn vdb(names: &[&str], class: openvdb::grid::GridClass) -> Vec<u8> {
    let grid = |name: &&str| {
        let mut grid = openvdb::grid::FloatGrid::new(0.0).with_name(name);
        grid.set_grid_class(class);
        for (at, value) in in_c_order().into_iter().enumerate() {
            let at = at as i32;
            grid.set_value(
                &openvdb::math::Coord::new(at % 4 - 2, at / 4 % 3 + 7, at / 12 - 100),
                if *name == "heat" { 9.0 } else { value },
            );
        }
        grid.into()
    };
    archive(&names.iter().map(grid).collect::<Vec<_>>())
}

fn archive(grids: &[openvdb::grid::AnyGrid]) -> Vec<u8> {
    let mut bytes = Vec::new();
    openvdb::io::write_to(&mut bytes, grids, &Default::default(), &Default::default()).unwrap();
    bytes
}

fn load(folder: &Path, name: &str, bytes: &[u8]) -> fogbank::Result<DensityMap> {
    std::fs::write(folder.join(name), bytes).unwrap();
    DensityMap::load(folder.join(name))
}

#[test]
fn every_way_of_saving_a_grid_gives_the_same_fog() {
    let (folder, values) = (tempfile::tempdir().unwrap(), in_c_order());
    let typed = |kind, bytes: fn(f32) -> Vec<u8>| {
        npy(kind, "False", "(2, 3, 4)", &values.iter().flat_map(|&it| bytes(it)).collect::<Vec<_>>())
    };
    let in_fortran_order: Vec<_> = (0..24).map(|at| value(at % 2, at / 2 % 3, at / 6)).collect();
    let fog = openvdb::grid::GridClass::FogVolume;
    let files = [
        ("plain.npy", plain(&values)),
        ("big-endian.npy", typed(">f4", |it| it.to_be_bytes().into())),
        ("double.NPY", typed("<f8", |it| f64::from(it).to_le_bytes().into())),
        ("half.npy", typed("<f2", |it| half::f16::from_f32(it).to_le_bytes().into())),
        ("channel.npy", npy("<f4", "False", "(2, 3, 4, 1)", bytemuck::cast_slice(&values))),
        ("batch.npy", npy("<f4", "False", "(1, 1, 2, 3, 4)", bytemuck::cast_slice(&values))),
        ("transposed.npy", npy("<f4", "True", "(2, 3, 4)", bytemuck::cast_slice(&in_fortran_order))),
        (
            "undershot.npy",
            plain(&values.iter().map(|&it| if it == 0.0 { -1e-6 } else { it }).collect::<Vec<_>>()),
        ),
        ("fire.vdb", vdb(&["heat", "density"], fog)),
        ("only.VDB", vdb(&["smoke"], fog)),
    ];
    let with = |map| {
        let mut scene = Scene::default().with_camera(Camera::default());
        scene.fog_volumes.push(
            FogVolume::default().with_shape(VolumeShape::Box).with_scale([3.0; 3]).with_density_map(map),
        );
        scene
    };
    on_each_driver(|renderer| {
        let mut draw = |map| renderer.render(&with(map), [48, 36], 0.0).unwrap().rgba().to_vec();
        let expected = draw(DensityMap::new([4, 3, 2], &values).unwrap());
        assert_ne!(expected, draw(DensityMap::new([2, 3, 4], &values).unwrap()));
        for (name, bytes) in &files {
            assert!(draw(load(folder.path(), name, bytes).unwrap()) == expected, "{name}");
        }
    });
}

#[test]
fn a_grid_that_is_wrong_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let with = |bad| plain(&[&in_c_order()[..17], &[bad], &[0.0; 6]].concat());
    let whole = vdb(&["density"], openvdb::grid::GridClass::Unknown);
    for (name, bytes, cause) in [
        ("flat.npy", npy("<f4", "False", "(4, 6)", &[0; 96]), "rank 2"),
        ("channels.npy", npy("<f4", "False", "(2, 3, 2, 2)", &[0; 96]), "rank 4"),
        ("bytes.npy", npy("|u1", "False", "(2, 3, 4)", &[0; 24]), "the type '|u1'"),
        ("complex.npy", npy("<c8", "False", "(2, 3, 4)", &[0; 192]), "needs floats"),
        ("nan.npy", with(f32::NAN), "[1][1][1] is NaN"),
        ("endless.npy", with(f32::INFINITY), "[1][1][1] is inf"),
        ("negative.npy", with(-0.5), "[1][1][1] is -0.5"),
        ("empty.npy", npy("<f4", "False", "(0, 3, 4)", &[]), "4 by 3 by 0"),
        ("huge.npy", npy("<f4", "False", "(2000, 2000, 2000)", &[]), "the limit"),
        ("beyond.npy", npy("<f4", "False", "(4294967296, 4294967296, 4294967296)", &[]), "4294967296"),
        ("short.npy", npy("<f4", "False", "(256, 256, 256)", &[0; 99]), "cut off"),
        ("shorter.npy", plain(&in_c_order()[..23]), "not a whole .npy"),
        ("archive.npz", b"PK\x03\x04 and more".to_vec(), "numpy.save"),
        ("short.vdb", whole[..whole.len() / 2].to_vec(), "not a whole OpenVDB"),
        ("two.vdb", vdb(&["heat", "fuel"], openvdb::grid::GridClass::FogVolume), "\"fuel\""),
        ("shell.vdb", vdb(&["surface"], openvdb::grid::GridClass::LevelSet), "level set"),
    ] {
        let error = load(folder.path(), name, &bytes).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Input && [name, cause].iter().all(|it| error.to_string().contains(it)),
            "{error}"
        );
        let in_scene =
            Scene::from_toml(&format!("[[fog_volume]]\ndensity_map = '{name}'"), folder.path()).unwrap_err();
        assert!(in_scene.to_string().contains("`fog_volume[0].density_map`"), "{in_scene}");
    }
}

#[test]
fn a_damaged_file_is_read_or_refused_and_never_panics() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    for (name, whole) in [
        ("a.npy", plain(&in_c_order())),
        ("a.npz", npz(&[("a", plain(&in_c_order()))])),
        ("a.vdb", vdb(&["density"], openvdb::grid::GridClass::FogVolume)),
    ] {
        let refused = (0..600).filter(|_| {
            let mut bytes = whole.clone();
            // Most of a .vdb file is the empty masks of its nodes.
            let in_use: Vec<_> = (0..bytes.len()).filter(|&at| at < 600 || bytes[at] != 0).collect();
            (0..3).for_each(|_| bytes[in_use[random.usize(..in_use.len())]] = random.u8(..));
            load(folder.path(), name, &bytes).is_err()
        });
        assert!(refused.count() > 100, "{name}");
    }
}

#[test]
fn a_saved_scene_names_its_maps_again() {
    let folder = tempfile::tempdir().unwrap();
    let mut scene = Scene::default();
    let maps = [load(folder.path(), "a.npy", &plain(&in_c_order())).unwrap(), DensityMap::cloud()];
    scene.fog_volumes = maps.map(|map| FogVolume::default().with_density_map(map)).into();
    std::fs::create_dir(folder.path().join("deeper")).unwrap();
    let path = folder.path().join("deeper/scene.toml");
    scene.save(&path).unwrap();
    let sizes: Vec<_> = Scene::load(&path)
        .unwrap()
        .fog_volumes
        .iter()
        .map(|it| it.density_map.as_ref().unwrap().size())
        .collect();
    assert_eq!(sizes, [[4, 3, 2], DensityMap::cloud().size()]);

    scene.fog_volumes[1].density_map = Some(DensityMap::new([1; 3], &[1.0]).unwrap());
    assert!(
        scene.save(&path).unwrap_err().to_string().contains("`fog_volume[1].density_map` cannot be saved")
    );
}

#[test]
fn the_empty_first_frame_of_a_simulation_is_no_fog() {
    let folder = tempfile::tempdir().unwrap();
    let empty = openvdb::grid::FloatGrid::new(0.0).with_name("density");
    let clear = Scene::default().with_camera(Camera::default()).with_background([0.0; 3]);
    on_each_driver(|renderer| {
        for bytes in [archive(&[empty.clone().into()]), archive(&[])] {
            let (mut scene, map) = (clear.clone(), load(folder.path(), "a.vdb", &bytes).unwrap());
            scene.fog_volumes.push(FogVolume::default().with_shape(VolumeShape::Box).with_density_map(map));
            assert_eq!(
                renderer.render(&scene, [16; 2], 0.0).unwrap(),
                renderer.render(&clear, [16; 2], 0.0).unwrap()
            );
        }
    });
}

#[test]
fn a_vdb_grid_that_is_too_large_is_refused_by_its_metadata() {
    let mut grid = openvdb::grid::FloatGrid::new(0.0).with_name("density");
    [0, 4000].into_iter().for_each(|x| grid.set_value(&openvdb::math::Coord::new(x, 0, 0), 1.0));
    // Without the end of its tree, reading the grid would fail with another message.
    let (folder, whole) = (tempfile::tempdir().unwrap(), archive(&[grid.into()]));
    let error = load(folder.path(), "a.vdb", &whole[..whole.len() - 50]).unwrap_err();
    assert!(error.to_string().contains("4001 by 1 by 1 cells"), "{error}");
}

fn npz(arrays: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, array) in arrays {
        archive.start_file(format!("{name}.npy"), zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, array).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The optical depth through the middle of a scene's one volume, along Z.
fn depth_at(renderer: &mut fogbank::Renderer, scene: &Scene, time: f64) -> f32 {
    let scene = scene.clone().with_camera(Camera::default().with_orthographic(0.01));
    let (_, layers) = renderer.render_layers(&scene, [1, 1], time, &[fogbank::Layer::Transmittance]).unwrap();
    (-100.0 * layers[0].floats().unwrap()[0].ln()).round() / 100.0
}

fn volume_in(folder: &Path, keys: &str) -> fogbank::Result<Scene> {
    Scene::from_toml(&format!("[[fog_volume]]\nshape = 'box'\n{keys}"), folder)
}

#[test]
fn a_grid_is_picked_by_its_name_and_saved_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let arrays = [
        ("time", npy("<f4", "False", "()", &[0; 4])),
        ("soot", plain(&[0.5; 24])),
        ("Density", plain(&[2.0; 24])),
    ];
    std::fs::write(folder.path().join("a.npz"), npz(&arrays)).unwrap();
    std::fs::write(folder.path().join("one.npz"), npz(&arrays[..2])).unwrap();
    std::fs::write(
        folder.path().join("a.vdb"),
        vdb(&["heat", "density"], openvdb::grid::GridClass::FogVolume),
    )
    .unwrap();
    on_each_driver(|renderer| {
        for (keys, depth) in [
            ("density_map = 'a.npz'", 2.0),
            ("density_map = 'one.npz'", 0.5),
            ("density_map = 'a.npz'\ndensity_grid = 'soot'", 0.5),
            ("density_map = 'a.vdb'\ndensity_grid = 'heat'\ndensity = 0.1", 0.9),
        ] {
            let (scene, saved) = (volume_in(folder.path(), keys).unwrap(), folder.path().join("saved.toml"));
            scene.save(&saved).unwrap();
            assert_eq!(
                [scene, Scene::load(&saved).unwrap()].map(|it| depth_at(renderer, &it, 0.0)),
                [depth; 2],
                "{keys}"
            );
        }
    });
    let error = volume_in(folder.path(), "density_map = 'a.npz'\ndensity_grid = 'sot'").unwrap_err();
    assert!(error.to_string().contains("did you mean `soot`?"), "{error}");
}

#[test]
fn a_sequence_plays_from_its_first_file_and_names_a_frame_that_is_damaged() {
    let folder = tempfile::tempdir().unwrap();
    for number in (101..=120_u8).filter(|&it| it != 104) {
        let bytes =
            if number == 108 { b"junk".to_vec() } else { plain(&[f32::from(number - 100) / 10.0; 24]) };
        std::fs::write(folder.path().join(format!("s-{number:04}.npy")), bytes).unwrap();
    }
    let scene = volume_in(folder.path(), "density_map = 's-%04d.npy'\nfps = 10").unwrap();
    on_each_driver(|renderer| {
        let depths = [-1.0, 0.0, 0.19, 0.3, 0.4, 99.0, 0.1].map(|time| depth_at(renderer, &scene, time));
        assert_eq!(depths, [0.1, 0.1, 0.2, 0.3, 0.5, 2.0, 0.2]);
        let error = renderer.render(&scene, [1, 1], 0.7).unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains("s-0108.npy"), "{error}");
    });
}

#[test]
fn with_its_files_placement_a_grid_keeps_its_own_place_and_size() {
    let folder = tempfile::tempdir().unwrap();
    // The voxels of 0.5 cover x from 1.75 to 3.75, y from -0.25 to 0.25, and z from -0.25 to 0.75.
    let transform = openvdb::math::Transform::create_linear_transform(0.5);
    let mut grid = openvdb::grid::FloatGrid::new(0.0).with_name("density").with_transform(transform);
    (0..8).for_each(|at| grid.set_value(&openvdb::math::Coord::new(4 + at % 4, 0, at / 4), 1.0));
    std::fs::write(folder.path().join("a.vdb"), archive(&[grid.into()])).unwrap();
    on_each_driver(|renderer| {
        for (keys, depth) in [
            ("position = [-1.7, 0, 0]", 0.0),
            ("position = [-1.8, 0, 0]", 1.0),
            ("position = [-7.4, 0, 0]\nscale = 2", 2.0),
            ("position = [-7.6, 0, 0]\nscale = 2", 0.0),
            ("rotation = [0, 90, 0]", 2.0),
        ] {
            let scene =
                volume_in(folder.path(), &format!("density_map = 'a.vdb'\nplacement = 'file'\n{keys}"))
                    .unwrap();
            assert_eq!(depth_at(renderer, &scene, 0.0), depth, "{keys}");
        }
    });
}

#[test]
fn a_colour_map_takes_integers_and_a_wrong_one_is_refused_by_its_row() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("ct.npy"),
        npy("<i2", "False", "(2, 3, 4)", bytemuck::cast_slice(&[-500_i16; 24])),
    )
    .unwrap();
    let with = |map: &str| volume_in(folder.path(), &format!("density_map = 'ct.npy'\ncolor_map = {map}"));
    let scene = with("[[-1000, 1, 1, 1, 0], [1000, 1, 1, 1, 1]]").unwrap();
    on_each_driver(|renderer| assert_eq!(depth_at(renderer, &scene, 0.0), 0.25));
    for (map, cause) in [
        ("[[0, 1, 1, 1, 0], [1, 1, 1, 1]]", "row [1] with 4 numbers"),
        (
            "[[2, 1, 1, 1, 0], [1, 1, 1, 1, 1]]",
            "`fog_volume[0].color_map[1]` has the value 1, after a row with 2",
        ),
        ("[[0, 1, 1, 1, -1]]", "color_map[0]"),
        ("[[0, 1, nan, 1, 1]]", "color_map[0]"),
        ("[]", "no rows"),
        ("'virdis'", "did you mean `viridis`?"),
    ] {
        let error = with(map).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
