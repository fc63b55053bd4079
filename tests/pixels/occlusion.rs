//! The scene's shadows in the environment's light, and the ground.

use fogbank::{Blend, Camera, Ground, Image, Light, LightKind, Material, Mesh, Object, Scene};
use glam::{DVec2, DVec3, dvec2, uvec2};

use crate::harness::*;

const MIDDLE: [u32; 2] = [SIZE[0] / 2, SIZE[1] / 2];

/// Looks down at the origin from the front, under a black ball of radius 1 whose centre is at a height of 2.
fn under_a_ball(material: Material) -> Scene {
    let camera = Camera::default().with_position([0.0, 2.0, 5.0]).with_orthographic(0.5);
    let mut scene = stage().with_camera(camera).with_ambient([0.0; 3]);
    add(
        &mut scene,
        Object::new(Mesh::sphere()).with_position([0.0, 2.0, 0.0]).with_scale([2.0; 3]),
        material,
    );
    scene
}

fn on_a_floor(mut scene: Scene) -> Scene {
    add(&mut scene, quad([0.0; 3], [40.0; 2]).with_rotation([-90.0, 0.0, 0.0]), Material::default());
    scene
}

/// The ball hides (radius / height)² of an even sky's light from the point beneath it.
const HIDDEN: f64 = 0.25;

fn alpha(picture: &Image) -> f64 {
    f64::from(picture.pixel(MIDDLE[0], MIDDLE[1]).unwrap()[3]) / 255.0
}

#[test]
fn a_ball_hides_its_share_of_the_sky_in_the_same_way_on_every_run() {
    let sky = even_environment(0.8).with_occlusion(true);
    let lit = |ball: Material| on_a_floor(under_a_ball(ball)).with_environment(sky.clone());
    let veil = unlit([0.0, 0.0, 0.0, 0.5]).with_blend(Blend::Alpha);
    let glass = pbr().with_transmission(1.0).with_ior(1.0).with_roughness(0.0).with_color([1.0, 0.5, 0.0]);
    on_each_driver(|renderer| {
        let first = draw(renderer, &lit(unlit([0.0; 3])));
        assert_light(&first, MIDDLE, DVec3::splat(0.8 * (1.0 - HIDDEN)), 0.03, "a black ball");
        for (ball, passing) in
            [(veil.clone(), DVec3::splat(0.25)), (glass.clone(), DVec3::new(1.0, 0.25, 0.0))]
        {
            assert_light(
                &draw(renderer, &lit(ball)),
                MIDDLE,
                0.8 * (1.0 - HIDDEN * (1.0 - passing)),
                0.03,
                "a clear ball",
            );
        }
        // In the furnace, white gives back what it hides, but for the light that bounces more than twice.
        let white = light_at(&draw(renderer, &lit(Material::default())), MIDDLE).x;
        assert!((0.74..0.83).contains(&white), "{white}");
        assert_alike(&draw(renderer, &lit(unlit([0.0; 3]))), &first, 0, "another run");
    });
}

#[test]
fn a_sun_in_the_map_casts_a_shadow_that_the_sky_still_lights() {
    let sun = |direction: DVec3| {
        if direction.y > 0.995 { DVec3::new(60.0, 0.0, 0.0) } else { DVec3::new(0.0, 0.0, 0.4) }
    };
    let scene = on_a_floor(under_a_ball(unlit([0.0; 3])))
        .with_environment(painted_environment(256, sun).with_occlusion(true));
    let mut beside = scene.clone();
    beside.objects[0].position[0] = 30.0;
    on_each_driver(|renderer| {
        assert_light(
            &draw(renderer, &scene),
            MIDDLE,
            DVec3::new(0.0, 0.0, 0.4 * (1.0 - HIDDEN)),
            0.05,
            "in the shadow",
        );
        assert!(light_at(&draw(renderer, &beside), MIDDLE).x > 0.5);
    });
}

#[test]
fn the_grounds_alpha_is_the_share_of_its_light_that_is_blocked() {
    let ground = Ground::default().with_height(0.0).with_opacity(0.8);
    let scene = under_a_ball(Material::default()).with_background([0.0; 4]).with_ground(ground);
    let under_sky = scene.clone().with_environment(even_environment(1.0).with_occlusion(true));
    let mut under_lamp = scene.with_ambient([0.25; 3]);
    under_lamp
        .lights
        .push(Light::default().with_direction([0.0, -1.0, 0.0]).with_intensity(0.75).with_shadows(true));
    on_each_driver(|renderer| {
        for (scene, blocked) in [(&under_sky, HIDDEN), (&under_lamp, 0.75)] {
            let alpha = alpha(&draw(renderer, scene));
            assert!((alpha - 0.8 * blocked).abs() < 0.02, "{alpha}, where {blocked} is blocked");
            let on_white = draw(renderer, &scene.clone().with_background([1.0; 3]));
            assert_light(&on_white, MIDDLE, DVec3::splat(1.0 - alpha), 0.01, "on white");
        }
        // By default it touches the ball, whose shadow is then out of this view.
        let mut raised = under_lamp.clone();
        raised.ground = Some(Ground::default());
        assert_eq!(alpha(&draw(renderer, &raised)), 0.0);
    });
}

const SIDE: u32 = 160;

/// Looks straight down on 8 by 8 units of the ground, under an even sky.
fn on_the_ground(object: Object, ground: Ground) -> Scene {
    let camera =
        Camera::default().with_position([0.0, 5.0, 0.0]).with_up([0.0, 0.0, -1.0]).with_orthographic(8.0);
    let scene =
        stage().with_camera(camera).with_background([0.0; 4]).with_ambient([0.0; 3]).with_ground(ground);
    let mut scene = scene.with_environment(even_environment(1.0).with_occlusion(true));
    add(&mut scene, object, pbr());
    scene
}

/// The place on the ground and the alpha of each pixel.
fn alphas(picture: &Image) -> impl Iterator<Item = (DVec2, f64)> {
    let place = |index| (uvec2(index % SIDE, index / SIDE).as_dvec2() + 0.5) * 8.0 / f64::from(SIDE) - 4.0;
    pixels(picture).iter().zip(0..).map(move |(pixel, index)| (place(index), f64::from(pixel[3])))
}

/// A ball of radius 1 that rests on the ground hides (1 + r²)^-1.5 of an even sky from a point r from its foot.
#[test]
fn a_ball_on_the_ground_casts_its_closed_form_shadow_in_every_pixel() {
    let scene =
        on_the_ground(Object::new(Mesh::sphere()).with_scale([2.0; 3]), Ground::default()).with_quality(16);
    on_each_driver_with_quirks(|renderer| {
        for (at, alpha) in alphas(&renderer.render(&scene, [SIDE; 2], 0.0).unwrap()) {
            let expected = 255.0 * (1.0 + at.length_squared()).powf(-1.5);
            assert!(
                at.length() < 1.04 || (alpha - expected).abs() <= 3.0,
                "{alpha} at {at}, not {expected:.1}"
            );
        }
    });
}

#[test]
fn a_shadow_fades_out_by_its_distance_from_the_footprint() {
    let block = Object::new(Mesh::cube()).with_scale([2.0, 4.0, 3.0]).with_position([0.5, 0.0, 0.0]);
    let mut scene = on_the_ground(block, Ground::default().with_fade(2.0).with_height(-3.0));
    // The only light is shut in a ball inside the block.
    add(&mut scene, Object::new(Mesh::sphere()), pbr());
    scene.environment = None;
    scene.lights.push(Light::default().with_kind(LightKind::Point).with_shadows(true));
    on_each_driver(|renderer| {
        for (at, alpha) in alphas(&renderer.render(&scene, [SIDE; 2], 0.0).unwrap()) {
            let distance = ((at - dvec2(0.5, 0.0)).abs() - dvec2(1.0, 1.5)).max(DVec2::ZERO).length();
            let left = (1.0 - distance / 2.0).max(0.0);
            assert!((alpha - 255.0 * left * left * (3.0 - 2.0 * left)).abs() <= 1.0, "{alpha} at {at}");
        }
    });
}
