//! The built-in textures, each painted texel by texel when it is first used.

mod light_map;
mod sprites;
mod surfaces;
mod window;

use std::sync::LazyLock;

use glam::{Vec2, Vec4};

use super::{Origin, Pixels, Texture};

const SIDE: u32 = 256;

macro_rules! built_in {
    ($($name:literal: $side:expr, $paint:expr;)*) => {
        /// By the names that follow `builtin:` in a scene file.
        pub const ALL: &[(&str, fn() -> Texture)] = &[$(($name, || {
            static PAINTED: LazyLock<Texture> = LazyLock::new(|| painted($name, $side, $paint));
            PAINTED.clone()
        })),*];
    };
}

built_in! {
    "checker": SIDE, surfaces::checker;
    "crate": SIDE, surfaces::wooden_crate;
    "masonry": 512, by_uv(512, surfaces::masonry);
    "soil": 512, by_uv(512, surfaces::soil);
    "torchlight": 192, by_uv(192, light_map::torchlight);
    "stained-glass": 768, by_uv(768, window::stained_glass);
    "glow": 128, by_uv(128, sprites::glow);
    "smoke": 128, by_uv(128, sprites::smoke);
    "flame": 512, by_uv(512, sprites::flame);
    "pine": 512, by_uv(512, sprites::pine);
    "stain": SIDE, by_uv(SIDE, sprites::stain);
    "rune": 512, by_uv(512, sprites::rune);
}

/// Those whose shape is in their alpha.
pub const WITH_ALPHA: [&str; 6] = ["glow", "smoke", "flame", "pine", "stain", "rune"];

impl Texture {
    /// Eight by eight light and dark squares.
    pub fn checker() -> Self {
        named("checker")
    }

    /// The side of a wooden crate.
    pub fn wooden_crate() -> Self {
        named("crate")
    }

    /// White, with an alpha that falls from 1 in the middle to 0 on a circle that touches the edges.
    pub fn glow() -> Self {
        named("glow")
    }

    /// A pale, billowing puff that is clear at the edges.
    pub fn smoke() -> Self {
        named("smoke")
    }
}

fn named(name: &str) -> Texture {
    ALL.iter().find(|(known, _)| *known == name).expect("it is in the list").1()
}

fn painted(name: &'static str, side: u32, paint: impl Fn(u32, u32) -> [u8; 4]) -> Texture {
    let rgba = (0..side * side).flat_map(|i| paint(i % side, i / side)).collect();
    Texture::of_pixels(Pixels::new([side; 2], rgba, Origin::BuiltIn(name)))
}

/// For a painter that goes from texture coordinates to sRGB and alpha from 0 to 1.
fn by_uv(side: u32, paint: fn(Vec2) -> Vec4) -> impl Fn(u32, u32) -> [u8; 4] {
    move |x, y| {
        let color = paint((Vec2::new(x as f32, y as f32) + 0.5) / side as f32);
        (color * 255.0 + 0.5).to_array().map(|channel| channel as u8)
    }
}

/// 0 at `from`, 1 at `to`, and level at both.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Smooth value noise from 0 to 1.
fn noise(x: f32, y: f32) -> f32 {
    repeating_noise(Vec2::new(x, y), i32::MAX, 0)
}

/// The same, which starts again after `period` along each axis.
fn repeating_noise(Vec2 { x, y }: Vec2, period: i32, seed: u32) -> f32 {
    let corner = |right: i32, down: i32| {
        let [i, j] = [x.floor() as i32 + right, y.floor() as i32 + down].map(|n| (n % period) as u32);
        let seed = i.wrapping_mul(0x9e37_79b1) ^ j.wrapping_mul(0x85eb_ca6b) ^ seed.wrapping_mul(0xc2b2_ae35);
        ((seed ^ seed >> 15).wrapping_mul(0x2c1b_3c6d) >> 16) as f32 / 65535.0
    };
    let mix = |a: f32, b: f32, t: f32| a + (b - a) * t * t * (3.0 - 2.0 * t);
    let (s, t) = (x - x.floor(), y - y.floor());
    mix(mix(corner(0, 0), corner(1, 0), s), mix(corner(0, 1), corner(1, 1), s), t)
}

/// Fractal noise (fBm) from 0 to 1 that tiles the unit square, with `cells` largest features across it.
fn fractal(uv: Vec2, cells: i32, seed: u32) -> f32 {
    let uv = uv.fract_gl();
    let octave = |octave: u32| {
        repeating_noise(uv * (cells << octave) as f32, cells << octave, 8 * seed + octave)
            / (2 << octave) as f32
    };
    (0..5).map(octave).sum::<f32>() * 32.0 / 31.0
}
