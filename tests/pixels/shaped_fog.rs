//! Density maps, soft edges and noise, against densities summed along each pixel's ray.

use fogbank::{Blend, DensityMap, Fog, FogMode, FogVolume, Image, Options, Scene, VolumeShape};
use glam::{DQuat, DVec3, EulerRot};

use crate::harness::*;
use crate::reference::encode;

/// A grid, and its values by the manual's rule.
struct Cells([u32; 3], Vec<f32>);

impl Cells {
    fn new(size @ [width, height, depth]: [u32; 3], value: impl Fn(u32, u32, u32) -> f32) -> Self {
        Self(
            size,
            (0..width * height * depth)
                .map(|at| value(at % width, at / width % height, at / (width * height)))
                .collect(),
        )
    }

    fn map(&self) -> DensityMap {
        DensityMap::new(self.0, &self.1).unwrap()
    }

    fn at(&self, place: DVec3) -> f64 {
        let size = DVec3::from(self.0.map(f64::from));
        let cell = ((place + 0.5) * size - 0.5).clamp(DVec3::ZERO, size - 1.0);
        let corner = |bits: u32| {
            let upper = DVec3::from([1, 2, 4].map(|bit| f64::from(bits & bit != 0)));
            let weight = (upper * cell.fract() + (1.0 - upper) * (1.0 - cell.fract())).element_product();
            let index = (cell.floor() + upper).min(size - 1.0).dot(DVec3::new(1.0, size.x, size.x * size.y));
            weight * f64::from(self.1[index as usize])
        };
        (0..8).map(corner).sum()
    }
}

fn lumps() -> Cells {
    Cells::new([5, 3, 4], |x, y, z| ((x * 7 + y * 5 + z * z * 3) % 6) as f32 / 2.0)
}

fn density(volume: &FogVolume, cells: Option<&Cells>, point: DVec3) -> f64 {
    let [position, degrees, scale] =
        [volume.position, volume.rotation, volume.scale].map(|it| DVec3::from(it.map(f64::from)));
    let turn = DQuat::from_euler(
        EulerRot::ZYX,
        degrees.z.to_radians(),
        degrees.y.to_radians(),
        degrees.x.to_radians(),
    );
    let place = turn.inverse() * (point - position) / scale;
    let way_out =
        if volume.shape == VolumeShape::Box { 2.0 * place.abs() } else { DVec3::X * 2.0 * place.length() };
    let rise = ((1.0 - way_out) / f64::from(volume.softness).max(1e-9)).clamp(DVec3::ZERO, DVec3::ONE);
    let edge = (rise * rise * (3.0 - 2.0 * rise)).element_product();
    if edge == 0.0 {
        0.0
    } else {
        f64::from(volume.density) * edge * cells.map_or(1.0, |cells| cells.at(place))
    }
}

/// The way through a pixel of [`stage`]'s camera, which goes 1 deeper.
fn ray(image: &Image, [x, y]: [u32; 2]) -> DVec3 {
    let [width, height] = image.size().map(f64::from);
    let across = 2.0 * 22.5_f64.to_radians().tan() / height;
    DVec3::new(
        (f64::from(x) + 0.5 - width / 2.0) * across,
        (height / 2.0 - f64::from(y) - 0.5) * across,
        -1.0,
    )
}

/// T and L from the eye at `eye_z` to a wall at `wall_z`. `grids` go with the scene's first volumes.
fn summed(scene: &Scene, grids: &[&Cells], way: DVec3, [eye_z, wall_z]: [f64; 2]) -> (f64, DVec3) {
    const STEPS: u32 = 600;
    let (step, rgb) = (way * (eye_z - wall_z) / f64::from(STEPS), |color: fogbank::Color| {
        DVec3::from_slice(&color.to_array(fogbank::ColorSpace::Linear).map(f64::from))
    });
    (0..STEPS).fold((1.0, DVec3::ZERO), |(passed, light), index| {
        let point = DVec3::Z * eye_z + step * (f64::from(index) + 0.5);
        let volumes = scene.fog_volumes.iter().enumerate();
        let volumes =
            volumes.map(|(index, it)| (density(it, grids.get(index).copied(), point), rgb(it.color)));
        let world = scene
            .fog
            .iter()
            .filter(|fog| fog.mode == FogMode::Exp)
            .map(|fog| (fog.density.into(), rgb(fog.color)));
        let (all, tint) = volumes
            .chain(world)
            .fold((0.0, DVec3::ZERO), |sum, (own, color)| (sum.0 + own, sum.1 + own * color));
        let stopped = passed * (1.0 - (-all * step.length()).exp());
        (passed - stopped, light + stopped * tint / all.max(1e-30))
    })
}

/// Some 400 pixels are within `steps` of the light that `expected` gives for their rays.
#[track_caller]
fn assert_rays(image: &Image, steps: f64, what: &str, expected: impl Fn(DVec3) -> DVec3) {
    let [width, height] = image.size();
    for index in 0..400 {
        let pixel = [index * 37 % width, (index * 53 + index / 7) % height];
        let [red, green, blue, _] = image.pixel(pixel[0], pixel[1]).unwrap();
        let (actual, wanted) =
            (DVec3::from([red, green, blue].map(f64::from)), expected(ray(image, pixel)).map(encode) * 255.0);
        assert!(
            (actual - wanted).abs().max_element() <= steps,
            "{what}: {actual} at {pixel:?}, not {wanted:.1}"
        );
    }
}

fn lumpy_box(cells: &Cells) -> FogVolume {
    let volume =
        FogVolume::default().with_shape(VolumeShape::Box).with_density_map(cells.map()).with_density(0.4);
    volume.with_color([0.9, 0.3, 0.1]).with_scale([4.0, 2.5, 3.0]).with_rotation([10.0, 25.0, -15.0])
}

fn soft_ball() -> FogVolume {
    let ball = FogVolume::default().with_softness(0.7).with_color([0.1, 0.3, 0.9]).with_density(1.5);
    ball.with_position([0.8, 0.4, 1.5]).with_scale([2.0, 1.5, 2.5])
}

fn haze() -> Fog {
    Fog::default().with_mode(FogMode::Exp).with_density(0.06).with_color([0.2, 0.6, 0.2])
}

fn before_a_wall(volumes: &[FogVolume], wall_z: f32) -> Scene {
    let mut scene = stage();
    scene.fog_volumes = volumes.to_vec();
    add(&mut scene, wall(wall_z), unlit([0.5; 3]));
    scene
}

#[test]
fn a_surface_gets_the_shaped_fog_in_front_of_it() {
    let cells = lumps();
    let volumes = [lumpy_box(&cells), soft_ball()];
    on_each_driver(|renderer| {
        // Before all of it, at several places inside, and behind.
        for wall_z in [3.5, 1.6, 0.7, -0.4, -6.0] {
            let scene = before_a_wall(&volumes, wall_z).with_fog(haze());
            assert_rays(&draw(renderer, &scene), 2.5, &format!("a wall at {wall_z}"), |way| {
                let (passed, light) = summed(&scene, &[&cells], way, [5.0, wall_z.into()]);
                passed * 0.5 + light
            });
        }
    });
}

#[test]
fn a_large_picture_shows_no_bands_or_blocks_as_the_eye_flies_through() {
    let cells = lumps();
    let volumes = [lumpy_box(&cells).with_softness(0.5), soft_ball()];
    on_each_driver(|renderer| {
        for eye_z in [5.0, 2.2, 1.0, -0.5] {
            let mut scene = before_a_wall(&volumes, -1.2).with_fog(haze());
            scene.camera =
                scene.camera.map(|it| it.with_position([0.0, 0.0, eye_z]).with_target([0.0, 0.0, -3.0]));
            let image = renderer.render(&scene, [640, 360], 0.0).unwrap();
            assert_rays(&image, 2.5, &format!("the eye at {eye_z}"), |way| {
                let (passed, light) = summed(&scene, &[&cells], way, [eye_z.into(), -1.2]);
                passed * 0.5 + light
            });
        }
    });
}

#[test]
fn sheets_of_one_cell_in_a_large_empty_grid_are_not_skipped() {
    let cells = Cells::new([20, 20, 200], |_, _, z| if z == 61 || z == 170 { 500.0 } else { 0.0 });
    let sheets = lumpy_box(&cells).with_rotation([0.0; 3]).with_scale([9.0, 9.0, 4.0]).with_density(0.04);
    let scene = before_a_wall(&[sheets], -2.5);
    on_each_driver(|renderer| {
        assert_rays(&draw(renderer, &scene), 1.5, "two sheets", |way| {
            let passed = (-2.0 * 500.0 * 0.04 * 4.0 / 200.0 * way.length()).exp();
            passed * 0.5 + (1.0 - passed) * DVec3::new(0.9, 0.3, 0.1)
        });
    });
}

#[test]
fn maps_that_do_not_fit_the_device_are_halved_with_a_warning() {
    let long = Cells::new([2, 2, 300], |_, y, z| (y + z / 150) as f32);
    let cells = lumps();
    let scene = before_a_wall(&[lumpy_box(&long), lumpy_box(&cells).with_softness(0.3)], -3.0);
    on_each_driver_with(&Options::default().with_minimum_limits(true), |renderer| {
        let mut image = None;
        let warnings = warnings_during(|| image = Some(draw(renderer, &scene)));
        assert!(warnings.contains("`density_map`") && warnings.contains("256"), "{warnings}");
        assert_rays(&image.unwrap(), 2.5, "two maps", |way| {
            let (passed, light) = summed(&scene, &[&long, &cells], way, [5.0, -3.0]);
            passed * 0.5 + light
        });
    });
}

#[test]
fn glass_and_glows_inside_a_cloud_get_their_own_fog_in_every_mode() {
    let cells = lumps();
    let clear = before_a_wall(&[lumpy_box(&cells), soft_ball()], -3.0).with_fog(haze());
    let pane = DVec3::new(0.2, 0.8, 0.4);
    on_each_driver(|renderer| {
        for (blend, mode) in [Blend::Alpha, Blend::Additive, Blend::Multiply]
            .into_iter()
            .flat_map(|blend| MODES.map(|mode| (blend, mode)))
        {
            let mut scene = clear.clone().with_transparency(mode);
            add(&mut scene, wall(0.5), unlit([0.2, 0.8, 0.4, 0.5]).with_blend(blend));
            assert_rays(&draw(renderer, &scene), 2.5, &format!("{blend:?}, {mode:?}"), |way| {
                let [(near_passed, near_light), (passed, light)] =
                    [0.5, -3.0].map(|z| summed(&clear, &[&cells], way, [5.0, z]));
                let behind = passed * 0.5 + light;
                match blend {
                    Blend::Alpha => 0.5 * behind + 0.5 * (near_passed * pane + near_light),
                    Blend::Additive => behind + 0.5 * near_passed * pane,
                    _ => near_light + (0.5 + 0.5 * pane) * (behind - near_light),
                }
            });
        }
    });
}

#[test]
fn linear_and_exp2_fog_lie_in_front_of_volumes_and_leave_the_background_to_them() {
    let ramp = Fog::default().with_start(2.0).with_end(14.0).with_color([0.2, 0.6, 0.2]);
    let even_ball = soft_ball().with_softness(0.0).with_scale([9.0, 9.0, 2.0]);
    on_each_driver(|renderer| {
        for (fog, ball) in
            [(ramp.clone(), even_ball.clone()), (ramp.clone().with_mode(FogMode::Exp2), soft_ball())]
        {
            let mut scene = before_a_wall(&[ball], -1.0).with_fog(fog.clone());
            assert_rays(&draw(renderer, &scene), 2.0, "a wall", |way| {
                let ((passed, light), range) = (summed(&scene, &[], way, [5.0, -1.0]), 6.0 * way.length());
                let share = if fog.mode == FogMode::Linear {
                    (14.0 - range) / 12.0
                } else {
                    (-(0.1 * range).powi(2)).exp()
                };
                share * (passed * 0.5 + light) + (1.0 - share) * DVec3::new(0.2, 0.6, 0.2)
            });
            (scene.objects, scene.background) = (Vec::new(), Some([0.3; 3].into()));
            assert_rays(&draw(renderer, &scene), 2.0, "the background", |way| {
                let (passed, light) = summed(&scene, &[], way, [5.0, -1.0]);
                passed * 0.3 + light
            });
        }
    });
}

#[test]
fn noise_has_a_mean_of_one_keeps_its_bounds_and_drifts_with_the_wind() {
    // A parallel view through a slice of black fog, whose optical depth is 1 without noise.
    let slice = |fog: &str, noise: &str, x: f32| {
        scene(&format!(
            "camera = {{ position = [{x}, 0, 0.05], target = [{x}, 0, -1], orthographic = 24, near = 0.01 }}
            object = [{{ mesh = 'quad', scale = 200, material = {{ shading = 'unlit' }} }}]
            {}",
            fog.replace(
                "NOISE",
                &format!(
                    "color = [0, 0, 0], density = 20, noise = {{ scale = 2, wind = [3, 0, 0], {noise} }}"
                )
            )
        ))
    };
    on_each_driver(|renderer| {
        for fog in [
            "fog = { mode = 'exp', NOISE }",
            "fog = { mode = 'height', falloff = 0, NOISE }",
            "fog_volume = [{ shape = 'box', scale = [200, 200, 1], NOISE }]",
        ] {
            let still = draw(renderer, &slice(fog, "amount = 0.6", 0.0));
            let factors: Vec<_> =
                (0..96 * 72).map(|at| -light_at(&still, [at % 96, at / 96]).x.ln()).collect();
            let (least, most) =
                factors.iter().fold((9.0, 0.0), |(least, most), it| (it.min(least), it.max(most)));
            let mean = factors.iter().sum::<f64>() / factors.len() as f64;
            assert!(
                (0.38..0.55).contains(&least) && (1.45..1.63).contains(&most),
                "{fog}: {least} to {most}"
            );
            assert!((mean - 1.0).abs() < 0.06, "{fog}: the mean is {mean}");

            let later = renderer.render(&slice(fog, "amount = 0.6", 7.5), SIZE, 2.5).unwrap();
            assert_alike(&later, &still, 1, "an eye that moves with the wind");
            assert!(
                share_unlike(&draw(renderer, &slice(fog, "amount = 0.6, seed = 1", 0.0)), &still, 8) > 0.5
            );
            assert_alike(
                &draw(renderer, &slice(fog, "amount = 0.6", 0.0)),
                &still,
                0,
                "the first frame again",
            );
        }
    });
}
