//! Work that the renderer skips never changes the picture.

use fogbank::{Blend, Camera, Cull, Fog, FogDistance, FogMode, FogRule, Grid, Material, Mesh, Object, Scene};

use crate::harness::*;
use crate::reference;

/// A field of cubes around the camera. Its steps are exact in binary, and so is each position.
fn field(material: &str) -> Scene {
    scene(&format!(
        "camera = {{ position = [0.4, 1.2, 3.1], target = [3, 0, -5], fov = 60, far = 24 }}
        light = [{{ direction = [-1, -3, -2] }}]
        [[object]]
        mesh = 'cube'
        rotation = [10, 25, 0]
        scale = [0.9, 0.5, -0.7]
        grid = {{ count = [40, 2, 40], step = [1.5, -2.5, 1.5] }}
        material = {{ {material} }}"
    ))
}

fn as_separate_objects(scene: &Scene) -> Scene {
    let mut separate = scene.clone();
    separate.objects.clear();
    for object in &scene.objects {
        let Grid { count, step, .. } = object.grid;
        for index in 0..count.iter().product() {
            let cell = [index / count[2] / count[1], index / count[2] % count[1], index % count[2]];
            let offset = |axis: usize| (cell[axis] as f32 - (count[axis] - 1) as f32 / 2.0) * step[axis];
            let position = [0, 1, 2].map(|axis| object.position[axis] + offset(axis));
            separate.objects.push(object.clone().with_position(position).with_grid(Grid::default()));
        }
    }
    separate
}

#[test]
fn a_grid_equals_its_copies_as_separate_objects() {
    let glass = field("color = [0.9, 0.5, 0.2, 0.5]");
    let fogged = field("color = [0.3, 0.6, 0.9]").with_fog(Fog::default().with_end(12.0));
    let scenes: Vec<_> = in_each_mode(&glass).into_iter().chain([field(""), fogged]).collect();
    on_each_driver(|renderer| {
        for (index, grid) in scenes.iter().enumerate() {
            let separate = draw(renderer, &as_separate_objects(grid));
            assert!(
                (100..1600).contains(&renderer.stats().instances),
                "{} of 3200 were drawn",
                renderer.stats().instances
            );
            assert_alike(&draw(renderer, grid), &separate, 1, &format!("grid {index}"));
            assert!(
                (100..1600).contains(&renderer.stats().instances),
                "{} of 3200 were drawn",
                renderer.stats().instances
            );
        }
    });
}

#[test]
fn large_scenes_match_the_reference_from_all_sides() {
    let mut town = field("color = [0.8, 0.7, 0.5]");
    let walls = town.add_material(Material::default().with_color([0.4, 0.6, 0.9]));
    let mut random = fastrand::Rng::with_seed(1);
    let mut within = |span: f32| (random.f32() - 0.5) * span;
    let ball = reference::mesh(reference::ball(12));
    for index in 0..400 {
        let mesh = [Mesh::cube(), Mesh::quad(), ball.clone()][index % 3].clone();
        let object = Object::new(mesh)
            .with_position([within(50.0), within(3.0), within(50.0)])
            .with_rotation([within(40.0), within(360.0), 0.0])
            .with_scale([within(8.0), 2.0 + within(2.0), 1.0]);
        town.objects.push(object.with_material(walls));
    }
    let cameras = [
        Camera::default().with_position([0.3, 0.1, 0.2]).with_target([5.0, 0.0, 3.0]).with_fov(110.0),
        Camera::default().with_position([-33.0, 1.5, 7.0]).with_fov(20.0),
        Camera::default().with_position([9.0, 4.0, -12.0]).with_far(20.0),
        Camera::default().with_position([20.0, 6.0, 30.0]).with_orthographic(8.0),
    ];
    let cases = cameras.into_iter().enumerate().map(|(index, camera)| {
        let scene = town.clone().with_camera(camera).with_samples([1, 4][index / 3]);
        Case { size: [160, 90], ..Case::new(format!("camera {index}"), scene) }
    });
    check(Tolerance::CLOSE, cases);
}

#[test]
fn only_what_is_solid_hides_what_is_behind_it() {
    let holes = reference::texture([2, 2], |x, y| [255, 255, 255, if x == y { 255 } else { 0 }]);
    let (screen, solid) = (quad([0.0, 0.0, 2.0], [2.8, 2.0]), unlit([0.2, 0.6, 0.3]));
    let around_the_eye = Object::new(Mesh::cube()).with_scale([12.0; 3]);
    let screens = [
        ("solid", screen.clone(), solid.clone()),
        ("facing away", screen.clone().with_rotation([0.0, 180.0, 0.0]), solid.clone()),
        ("culled", screen.clone(), solid.clone().with_cull(Cull::Front)),
        ("cut out", screen.clone(), solid.clone().with_texture(holes).with_alpha_cutoff(0.5)),
        (
            "cut away",
            screen.clone(),
            unlit([1.0, 1.0, 1.0, 0.2]).with_blend(Blend::Opaque).with_alpha_cutoff(0.5),
        ),
        ("blended", screen, unlit([0.2, 0.6, 0.3, 0.5])),
        ("before the near plane", wall(4.95), solid.clone()),
        ("through the near plane", wall(4.89).with_rotation([0.0, 60.0, 0.0]), solid.clone()),
        (
            "slits",
            quad([0.0, 0.0, 2.0], [0.47, 9.0]).with_grid(Grid::new([9, 1, 1], [0.5; 3])),
            solid.clone(),
        ),
        ("around the eye", around_the_eye.clone(), solid.clone()),
        ("a room", around_the_eye, solid.with_cull(Cull::Front)),
    ];
    let cases = screens.map(|(name, screen, material)| {
        let mut scene = stage();
        add(&mut scene, screen, material);
        let crowd = Object::new(Mesh::cube()).with_scale([0.25; 3]).with_position([0.0, 0.0, -4.0]);
        add(&mut scene, crowd.with_grid(Grid::new([24, 18, 8], [0.45, 0.45, 0.8])), unlit([0.9, 0.4, 0.1]));
        let overlay = unlit([0.0, 0.0, 1.0, 0.8]).with_depth_test(false);
        add(&mut scene, quad([0.5, 0.5, -9.0], [1.5; 2]), overlay);
        Case::new(name, scene)
    });
    check(Tolerance::CLOSE, cases);
}

/// A row of things deep in fog, where each may or may not leave a trace.
fn lost_in(fog: Fog) -> Scene {
    let mut scene = stage().with_fog(fog);
    scene.background = None;
    let at = |x, y, z| quad([x, y, z], [3.0; 2]);
    add(&mut scene, quad([0.0, 5.0, -30.0], [60.0, 2.0]), unlit([0.0, 1.0, 0.0]).with_fog(FogRule::Off));
    add(&mut scene, at(-8.0, 4.0, -20.0), unlit([1.0, 0.0, 0.0]));
    add(&mut scene, at(-8.0, -1.0, -20.0), unlit([1e4, 0.0, 0.0]));
    for (index, blend) in PRESETS.into_iter().enumerate() {
        let (x, material) = (index as f32 * 2.0 - 5.0, unlit([0.9, 0.2, 0.1, 0.7]).with_blend(blend));
        add(&mut scene, quad([x, 4.0, -20.0], [1.5, 3.0]), material.clone());
        add(&mut scene, quad([x, -1.0, -20.0], [1.5, 3.0]), material.with_fog(FogRule::Classic));
    }
    add(
        &mut scene,
        Object::new(Mesh::cube()).with_position([1.0, -1.0, -20.0]).with_scale([1.0, 0.2, 46.0]),
        unlit([0.0; 3]),
    );
    scene
}

#[test]
fn what_full_fog_covers_is_still_drawn_where_it_leaves_a_trace() {
    let linear = Fog::default().with_end(10.0);
    let fogs = [
        ("linear", linear.clone()),
        ("depth", linear.clone().with_end(26.0).with_start(24.5).with_distance(FogDistance::Depth)),
        ("reversed", linear.clone().with_start(20.0)),
        ("exp", linear.clone().with_mode(FogMode::Exp).with_density(0.4)),
        ("exp2", linear.with_mode(FogMode::Exp2).with_density(0.12)),
    ];
    let cases = fogs.into_iter().flat_map(|(name, fog)| {
        let everything = lost_in(fog).with_transparency(fogbank::Transparency::Sorted);
        let mut all_fogged = everything.clone();
        all_fogged.objects.remove(0);
        let mut opaque = all_fogged.clone();
        opaque.objects.truncate(2);
        [
            Case::new(format!("{name} before a beacon"), everything),
            Case::new(format!("{name} alone"), all_fogged),
            Case::new(format!("{name} on blue"), opaque.clone().with_background([0.0, 0.0, 1.0])),
            Case::new(format!("{name} on nothing"), opaque.clone().with_background([0.5, 0.5, 0.5, 0.0])),
            Case::new(format!("{name} opaque"), opaque),
        ]
    });
    check(Tolerance::CLOSE, cases);
}

#[test]
fn what_fog_hides_entirely_is_skipped() {
    let fogged = field("").with_fog(Fog::default().with_end(8.0));
    // Against any other background, a fully fogged cube is a silhouette and must be drawn.
    let outlined = fogged.clone().with_background([0.5, 0.5, 0.500_1]);
    on_each_driver(|renderer| {
        let skipping = draw(renderer, &fogged);
        let few = renderer.stats().instances;
        assert_alike(&skipping, &draw(renderer, &outlined), 1, "with and without skipping");
        assert!(few > 0 && few * 2 < renderer.stats().instances, "{few} of {}", renderer.stats().instances);
    });
}

#[test]
fn a_steady_frame_creates_no_vulkan_object() {
    on_each_fresh_driver(|renderer| {
        for scene in in_each_mode(&field("color = [1, 1, 1, 0.5], texture = 'builtin:checker'")) {
            let mut created_after = |frames| {
                (0..frames).for_each(|_| renderer.draw(&scene, SIZE, 0.0).unwrap());
                renderer.finish().unwrap();
                renderer.stats().objects_created
            };
            let warmed_up = created_after(6);
            assert!(warmed_up > 0, "the first frames must count what they create");
            assert_eq!(created_after(4), warmed_up, "{:?}", scene.transparency);
        }
    });
}
