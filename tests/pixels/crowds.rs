//! Crowded scenes, in which most instances and triangles leave no pixel. On a CPU driver the host
//! drops what it can of those; the picture must be the one that the paths meant for GPUs give.

use std::sync::LazyLock;

use fastrand::Rng;
use fogbank::{
    Blend, Camera, Cull, Fog, FogMode, Grid, Light, Material, Mesh, Object, Options, Scene, Transparency,
};

use crate::harness::*;
use crate::{common, reference};

static BALL: LazyLock<Mesh> = LazyLock::new(|| reference::mesh(reference::ball(16)));
static FINE_BALL: LazyLock<Mesh> = LazyLock::new(|| reference::mesh(reference::ball(64)));

/// Neither side is a multiple of any tile's.
const FRAME: [u32; 2] = [203, 117];

fn lit_from(position: [f32; 3], target: [f32; 3]) -> Scene {
    let camera = Camera::default().with_position(position).with_target(target).with_near(0.5).with_far(400.0);
    let mut scene = stage().with_camera(camera).with_background([0.05, 0.1, 0.3]);
    scene.lights.push(Light::default().with_direction([-1.0, -3.0, -2.0]).with_intensity(0.8));
    scene
}

fn paint(color: [f32; 3]) -> Material {
    Material::default().with_color(color)
}

/// 2,400 separate shapes, one to a cell so that none cross, of which the nearest hide most.
fn heap() -> Scene {
    let mut scene = lit_from([3.1, 2.3, 21.0], [0.0; 3]);
    let paints = [
        paint([0.9, 0.3, 0.2]),
        // At a solid's outline its two sides tie in depth, so they must look alike.
        unlit([0.1, 0.3, 0.1]).with_cull(Cull::None),
        paint([0.9, 0.8, 0.3]),
        paint([0.5, 0.5, 0.9]).with_cull(Cull::Front),
    ];
    let (paints, mut random) = (paints.map(|material| scene.add_material(material)), Rng::with_seed(11));
    let two_sided = scene.add_material(paint([0.3, 0.8, 0.3]).with_cull(Cull::None));
    for index in 0..2400 {
        let cell = [index % 20 - 10, index / 20 % 10 - 5, index / 200 - 6].map(|place| place as f32 * 2.0);
        let mesh = random.choice([Mesh::cube(), Mesh::cube(), Mesh::quad(), BALL.clone()]).unwrap();
        let size = if mesh == *BALL { 1.9 } else { 1.15 };
        let material = if mesh == Mesh::quad() { two_sided } else { random.choice(paints).unwrap() };
        let object = Object::new(mesh)
            .with_position(cell)
            .with_rotation([(); 3].map(|()| random.f32() * 360.0))
            .with_spin([0.0, 25.0, 0.0])
            .with_scale([if random.u8(..4) == 0 { -size } else { size }, size, size]);
        scene.objects.push(object.with_material(material));
    }
    scene
}

/// A grid of blocks seen from a street, with gaps down which the farthest show.
fn city() -> Scene {
    let mut scene = lit_from([1.0, 0.7, 30.3], [6.0, 0.0, 0.0]);
    scene.fog = Some(Fog::default().with_mode(FogMode::Exp).with_density(0.02));
    let blocks = Object::new(Mesh::cube()).with_scale([1.3, 2.0, 1.3]).with_rotation([0.0, 5.0, 0.0]);
    add(&mut scene, blocks.with_grid(Grid::new([41, 3, 41], [2.0, 2.2, 2.0])), paint([0.8, 0.6, 0.4]));
    scene
}

/// Cubes out to the horizon and finely divided balls, with triangles far smaller than a pixel.
fn dust() -> Scene {
    let mut scene = lit_from([0.3, 5.0, 100.0], [0.0, 0.0, 70.0]);
    let cubes = Object::new(Mesh::cube()).with_scale([0.3; 3]).with_spin([20.0, 35.0, 0.0]);
    add(&mut scene, cubes.with_grid(Grid::new([60, 1, 80], [2.1, 0.0, 2.5])), paint([1.0, 0.8, 0.5]));
    let balls = Object::new(FINE_BALL.clone()).with_position([0.0, 6.0, 40.0]).with_scale([1.5, -1.5, 1.5]);
    add(&mut scene, balls.with_grid(Grid::new([4, 1, 5], [7.0, 0.0, 20.0])), paint([0.4, 0.9, 0.5]));
    let wires = Object::new(Mesh::cube()).with_position([0.0, 11.0, 60.0]).with_scale([60.0, 0.03, 0.03]);
    let wires = wires.with_rotation([0.0, 10.0, 3.0]).with_grid(Grid::new([1, 6, 1], [0.6; 3]));
    add(&mut scene, wires, unlit([1.0; 3]));
    scene
}

/// Rows of glass before, between and behind pillars.
fn greenhouse() -> Scene {
    let mut scene = lit_from([1.3, 1.1, 14.0], [0.0; 3]).with_fog(Fog::default().with_end(60.0));
    let pillars = Object::new(Mesh::cube()).with_scale([1.2, 9.0, 0.2]);
    add(&mut scene, pillars.with_grid(Grid::new([5, 1, 2], [3.1, 0.0, 9.0])), paint([0.8, 0.7, 0.6]));
    let panes = quad([0.0; 3], [2.3, 2.0]).with_grid(Grid::new([6, 4, 16], [2.5, 2.3, 1.0]));
    add(&mut scene, panes.with_position([0.0, 0.0, 0.25]), unlit([0.2, 0.9, 0.7, 0.12]));
    let bubbles = Object::new(BALL.clone()).with_position([0.4, 0.0, -0.25]).with_scale([-0.9, 0.9, 0.5]);
    let glass = Material::default().with_color([1.0, 0.3, 0.2, 0.5]).with_cull(Cull::None);
    add(&mut scene, bubbles.with_grid(Grid::new([6, 3, 4], [2.2, 2.4, 4.0])), glass);
    let sparks = quad([0.0, 0.0, -12.0], [0.1; 2]).with_grid(Grid::new([30, 20, 1], [0.9; 3]));
    add(&mut scene, sparks, unlit([1.0, 0.8, 0.2]).with_blend(Blend::Additive));
    scene
}

fn crowds() -> Vec<Case> {
    let seen_by = |scene: Scene, change: fn(Camera) -> Camera| {
        let camera = change(scene.camera.clone().unwrap());
        scene.with_camera(camera)
    };
    let scenes = [
        ("heap", heap()),
        ("inside the heap", seen_by(heap(), |camera| camera.with_position([1.0, 0.9, 3.0]).with_fov(100.0))),
        ("orthographic heap", seen_by(heap(), |camera| camera.with_orthographic(17.0))),
        ("city", city()),
        ("dust", dust()),
        ("greenhouse", greenhouse()),
        ("sorted greenhouse", greenhouse().with_transparency(Transparency::Sorted)),
    ];
    let cases = scenes.into_iter().flat_map(|(name, scene)| {
        [1, 4].map(|samples| Case {
            name: format!("{name} with {samples} samples"),
            scene: scene.clone().with_samples(samples),
            size: FRAME,
            time: 0.9,
        })
    });
    cases.collect()
}

#[test]
fn match_the_reference() {
    // Nearly every pixel of these is at an edge once there are four samples in it.
    check_with_quirks(Tolerance::LAYERED, crowds().into_iter().filter(|case| case.scene.samples == 1));
}

#[test]
fn are_drawn_as_the_paths_meant_for_gpus_draw_them() {
    let mut cases = crowds();
    let weighted = greenhouse().with_transparency(Transparency::Weighted);
    cases.push(Case { size: FRAME, ..Case::new("weighted greenhouse", weighted) });
    // Those that move are drawn twice, so that nothing learnt from one frame may harm the next.
    let moments = |case: &Case| if case.scene.objects[0].spin == [0.0; 3] { 0..1 } else { 0..2 };
    let frames =
        || cases.iter().flat_map(|case| moments(case).map(move |later| (case, case.time + f64::from(later))));
    let mut plain = Vec::new();
    common::on_each_driver_with(
        &Options::default().with_disabled_features(["quirks".to_owned()]),
        |renderer| {
            plain.extend(frames().map(|(case, time)| renderer.render(&case.scene, case.size, time).unwrap()));
        },
    );
    let mut plain = plain.iter();
    common::on_each_driver(|renderer| {
        for ((case, time), plain) in frames().zip(&mut plain) {
            let image = renderer.render(&case.scene, case.size, time).unwrap();
            assert_alike(&image, plain, 1, &format!("{} at {time} s", case.name));
        }
    });
}

#[test]
fn copies_out_of_view_in_colours_of_their_own_cost_no_more_than_plain_ones() {
    let folder = tempfile::tempdir().unwrap();
    let part = |part| format!("usemtl m{part}\nf 1 2 3\n");
    let material = |part| format!("newmtl m{part}\nKd 1 1 1\n");
    let obj =
        "mtllib a.mtl\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\n".to_owned() + &(0..100).map(part).collect::<String>();
    std::fs::write(folder.path().join("a.obj"), obj).unwrap();
    std::fs::write(folder.path().join("a.mtl"), (0..100).map(material).collect::<String>()).unwrap();
    let model = fogbank::Mesh::load(folder.path().join("a.obj")).unwrap();
    let row = |is_tinted: bool| {
        let mut scene = stage();
        let plain = scene.add_material(unlit([1.0, 0.25, 0.0]));
        for place in -1000..1000 {
            let tint = unlit([1.0, 0.25 + place as f32 / 5000.0, 0.0]);
            let material = if is_tinted { scene.add_material(tint) } else { plain };
            let object = fogbank::Object::new(model.clone()).with_position([place as f32 * 10.0, 0.0, 0.0]);
            scene.objects.push(object.with_material(material));
        }
        scene
    };
    on_each_fresh_driver(|renderer| {
        let [plain, tinted] = [false, true].map(|is_tinted| {
            draw(renderer, &row(is_tinted));
            (draw(renderer, &row(is_tinted)), renderer.stats().memory)
        });
        assert_pixel(&tinted.0, middle(&tinted.0), [255, 137, 0, 255], 1, "the one in view");
        assert!(tinted.1 <= 2 * plain.1, "{} bytes against {}", tinted.1, plain.1);
    });
}
