//! Textures for solid things.

use super::{SIDE, noise};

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
