//! Textures for solid things. All but the crate tile.

use glam::{Vec2, Vec3, Vec4};

use super::functions::{fractal, noise, smoothstep};

/// The side in texels of the textures that are painted by texel coordinates.
pub(super) const SIDE: u32 = 256;

pub(super) fn checker(x: u32, y: u32) -> [u8; 4] {
    let level = if (x * 8 / SIDE + y * 8 / SIDE).is_multiple_of(2) { 240 } else { 96 };
    [level, level, level, 255]
}

/// Upright planks behind a frame and a diagonal brace, nailed at the corners.
pub(super) fn wooden_crate(x: u32, y: u32) -> [u8; 4] {
    const FRAME: f32 = 0.125;
    const BRACE: f32 = 0.062;
    const PLANKS: f32 = 5.0;
    let [u, v] = [x, y].map(|texel| (texel as f32 + 0.5) / SIDE as f32);
    let [from_side, from_end] = [u, v].map(|t| t.min(1.0 - t));
    let from_edge = from_side.min(from_end);
    let across_brace = (u + v - 1.0) * std::f32::consts::FRAC_1_SQRT_2;
    let groove = |distance: f32| 0.45 + 0.55 * (distance.abs() / 0.008).min(1.0);
    let shadow = |distance: f32| 0.5 + 0.5 * (distance / 0.035).min(1.0).sqrt();

    let brightness = if from_end < FRAME {
        grain(u, v, 11.0) * groove(FRAME - from_end) * groove(from_edge)
    } else if from_side < FRAME {
        grain(v, u, 17.0) * groove(FRAME - from_side) * groove(from_edge)
    } else if across_brace.abs() < BRACE {
        0.95 * grain(u - v, across_brace, 23.0)
            * groove(BRACE - across_brace.abs())
            * shadow(from_edge - FRAME)
    } else {
        let plank = (u - FRAME) / (1.0 - 2.0 * FRAME) * PLANKS;
        let seam = groove((plank - plank.round()) / PLANKS);
        let shade = shadow((from_edge - FRAME).min(across_brace.abs() - BRACE));
        (0.74 + 0.14 * noise(plank.floor(), 0.0)) * grain(v, u, plank.floor()) * seam * shade
    };
    let from_nail = (from_side - FRAME / 2.0).hypot(from_end - FRAME / 2.0);
    let iron = ((0.017 - from_nail) * SIDE as f32).clamp(0.0, 1.0);
    let [r, g, b] = [232.0, 178.0, 112.0].map(|wood| (wood * brightness * (1.0 - iron) + 70.0 * iron) as u8);
    [r, g, b, 255]
}

fn grain(along: f32, across: f32, board: f32) -> f32 {
    let wander = noise(along * 3.0 + board * 7.0, across * 9.0);
    let streaks = noise(along * 4.0 + board * 13.0, across * 70.0 + wander * 4.0);
    0.78 + 0.16 * streaks + 0.08 * wander
}

/// Eight courses of rough, pale blocks.
pub(super) fn masonry(uv: Vec2) -> Vec4 {
    const COURSES: f32 = 8.0;
    const BLOCKS: f32 = 4.0;
    let worn = (uv + 0.022 * (Vec2::new(fractal(uv, 8, 1), fractal(uv, 8, 2)) - 0.5)).fract_gl();
    let course = (worn.y * COURSES).floor();
    let along = (worn.x * BLOCKS + course / 2.0 + 0.3 * noise(course, 3.0)) % BLOCKS;
    let (inside, block) = (Vec2::new(along.fract(), (worn.y * COURSES).fract()), along.floor());
    let from_joint = (inside.min(1.0 - inside) * Vec2::new(COURSES / BLOCKS, 1.0)).min_element();
    let face = smoothstep(0.015, 0.075, from_joint) * (0.8 + 0.2 * smoothstep(0.0, 0.3, from_joint));
    // As if lit from above.
    let relief = fractal(uv + Vec2::Y * 0.003, 16, 3) - fractal(uv, 16, 3);
    let tone = 0.5 + 0.28 * noise(block, course + 9.0) + 0.35 * (fractal(uv, 8, 4) - 0.5) + 1.3 * relief;
    let stone =
        Vec3::new(0.95, 0.95, 0.97).lerp(Vec3::new(1.02, 0.95, 0.84), noise(block + 20.0, course)) * tone;
    Vec3::new(0.17, 0.16, 0.15).lerp(stone, face).extend(1.0)
}

/// Trodden earth with grit and patches of moss.
pub(super) fn soil(uv: Vec2) -> Vec4 {
    let moss = smoothstep(0.48, 0.66, 0.7 * fractal(uv, 4, 5) + 0.3 * fractal(uv, 32, 6));
    let earth = Vec3::new(0.47, 0.39, 0.31).lerp(Vec3::new(0.33, 0.4, 0.22), moss);
    let grit = smoothstep(0.7, 0.78, fractal(uv, 48, 7));
    let relief = fractal(uv + 0.003, 24, 8) - fractal(uv, 24, 8);
    (earth * (0.6 + 0.7 * fractal(uv, 12, 9) + 1.1 * relief) + 0.2 * grit).extend(1.0)
}

/// The net of bright lines that ripples throw on a sea bed. It is the edges of Voronoi cells, which noise has bent.
pub(super) fn caustics(uv: Vec2) -> Vec4 {
    const CELLS: f32 = 6.0;
    let bent = CELLS * (uv + 0.16 * (Vec2::new(fractal(uv, 4, 10), fractal(uv, 4, 11)) - 0.5));
    let mut distances: [f32; 9] = std::array::from_fn(|index| {
        let cell = bent.floor() + Vec2::new((index % 3) as f32, (index / 3) as f32) - 1.0;
        let Vec2 { x, y } = cell.rem_euclid(Vec2::splat(CELLS));
        bent.distance(cell + Vec2::new(noise(x, y), noise(x + 9.0, y)))
    });
    distances.sort_by(f32::total_cmp);
    let line = (-7.0 * (distances[1] - distances[0])).exp() * (0.5 + fractal(uv, 3, 12));
    Vec3::splat((0.4 + 0.6 * line).min(1.0)).extend(1.0)
}
