//! Cut-outs of what lives on a reef. They are pale, so that a material's colour can make many kinds of each.

use glam::{Vec2, Vec3, Vec4};

use super::functions::{fractal, noise, smoothstep};

/// A fish with dark bands that swims to the right.
pub(super) fn fish(uv: Vec2) -> Vec4 {
    let (along, aside) = (uv.x, (uv.y - 0.5).abs());
    let on_body = ((along - 0.2) / 0.76).clamp(0.0, 1.0);
    let height = 0.03 * (1.0 - on_body) + 0.56 * on_body.powf(1.1) * (1.0 - on_body).powf(0.62);
    let body = smoothstep(0.0, 0.01, height - aside) * smoothstep(0.19, 0.2, along);
    let tail = smoothstep(0.0, 0.01, (0.03 + 0.8 * (0.22 - along) - aside).min(along - 0.13 + 0.6 * aside));
    let fins =
        smoothstep(0.0, 0.01, (height + 0.22 * (0.72 - along) - aside).min(along - 0.42 + 0.5 * aside));
    let band = |middle: f32| smoothstep(0.045, 0.03, (along + 0.9 * aside * aside - middle).abs());
    let eye = smoothstep(0.024, 0.016, uv.distance(Vec2::new(0.87, 0.46)));
    let skin = (0.72 + 0.9 * (uv.y - 0.36)).min(1.0) * (1.0 - 0.8 * band(0.75).max(band(0.52)).max(eye));
    let rays = 0.7 + 0.08 * (150.0 * (along + 0.6 * aside)).sin();
    Vec3::splat(rays + (skin - rays) * body).extend(body.max(tail).max(fins * f32::from(along < 0.72)))
}

/// A fan coral that stands on the middle of the bottom edge. Its branches fork each time that their length has grown by half.
pub(super) fn sea_fan(uv: Vec2) -> Vec4 {
    let bent = uv + 0.3 * (1.0 - uv.y) * (Vec2::new(fractal(uv, 5, 1), fractal(uv, 5, 2)) - 0.5);
    let from_foot = Vec2::new(1.25 * (bent.x - 0.5), 1.0 - bent.y);
    let (length, angle) = (from_foot.length(), from_foot.x.atan2(from_foot.y) / 2.0 + 0.5);
    let forks = (length / 0.075).log(1.5).max(0.0);
    let branches = forks.floor().exp2();
    let from_parent = ((angle * branches).fract() - 0.5).abs();
    let distance = (from_parent - 0.25 * forks.fract()).abs() * 2.0 * length / branches;
    let branch = smoothstep(0.002, -0.002, distance - 0.004 - 0.02 * (1.0 - length).max(0.0).powi(3));
    let reach = (0.72 + 0.26 * noise(9.0 * angle + 3.0, 0.0)) * (1.0 - 1.9 * (angle - 0.5).powi(2));
    let within = smoothstep(0.0, 0.01, (reach - length).min(0.5 - (angle - 0.5).abs()));
    Vec3::splat(0.55 + 0.45 * length / reach.max(0.1)).min(Vec3::ONE).extend(branch * within)
}

/// Blades of sea grass that wave above the bottom edge.
pub(super) fn sea_grass(uv: Vec2) -> Vec4 {
    let height = 1.0 - uv.y;
    let blades = (0..14).map(|blade| {
        let [place, length, phase] = [1.0, 2.0, 3.0].map(|seed| noise(blade as f32, seed));
        let middle =
            0.5 + (place - 0.5) * (0.3 + 0.55 * height) + 0.06 * height * (9.0 * height + 9.0 * phase).sin();
        let width = 0.022 * (1.0 - (height / (0.45 + 0.53 * length)).powi(3));
        Vec3::splat(0.4 + 0.35 * phase + 0.25 * height).extend(smoothstep(
            0.0,
            0.004,
            width - (uv.x - middle).abs(),
        ))
    });
    blades.fold(Vec4::new(0.6, 0.6, 0.6, 0.0), |behind, blade| behind.lerp(blade.with_w(1.0), blade.w))
}
