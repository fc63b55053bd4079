//! The built-in textures by name.

use std::sync::LazyLock;

use glam::{Vec2, Vec4};

use super::surfaces::SIDE;
use super::{light_map, sea_life, sprites, surfaces, window};
use crate::scene::{Origin, Pixels, Texture};

macro_rules! built_in {
    ($($name:literal: $side:expr, $paint:expr;)*) => {
        /// The built-in textures, by the names that follow `builtin:` in a scene file.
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
    "caustics": SIDE, by_uv(SIDE, surfaces::caustics);
    "torchlight": 192, by_uv(192, light_map::torchlight);
    "stained-glass": 768, by_uv(768, window::stained_glass);
    "glow": 128, by_uv(128, sprites::glow);
    "smoke": 128, by_uv(128, sprites::smoke);
    "flame": 512, by_uv(512, sprites::flame);
    "pine": 512, by_uv(512, sprites::pine);
    "fish": SIDE, by_uv(SIDE, sea_life::fish);
    "sea-fan": 512, by_uv(512, sea_life::sea_fan);
    "sea-grass": 512, by_uv(512, sea_life::sea_grass);
    "stain": SIDE, by_uv(SIDE, sprites::stain);
    "rune": 512, by_uv(512, sprites::rune);
}

/// The textures whose shape is in their alpha channel.
pub const WITH_ALPHA: [&str; 9] =
    ["glow", "smoke", "flame", "pine", "fish", "sea-fan", "sea-grass", "stain", "rune"];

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

/// Adapts a function from texture coordinates to sRGB and alpha, each from 0 to 1, into one from texels to bytes.
fn by_uv(side: u32, paint: fn(Vec2) -> Vec4) -> impl Fn(u32, u32) -> [u8; 4] {
    move |x, y| {
        let color = paint((Vec2::new(x as f32, y as f32) + 0.5) / side as f32);
        (color * 255.0 + 0.5).to_array().map(|channel| channel as u8)
    }
}
