//! Looks straight at the square from -1 to 1 in the XY plane.

use fogbank::{Camera, Image, Light, Renderer, Scene};

pub const SIDE: u32 = 32;
pub const BLACK: [f32; 3] = [0.0; 3];
pub const WHITE: [f32; 3] = [1.0; 3];
pub const RED: [f32; 3] = [1.0, 0.0, 0.0];
pub const GREEN: [f32; 3] = [0.0, 1.0, 0.0];
pub const BLUE: [f32; 3] = [0.0, 0.0, 1.0];

/// On black, without ambient light.
pub fn staged(scene: Scene) -> Scene {
    scene.with_camera(Camera::default().with_orthographic(2.0)).with_background(BLACK).with_ambient(BLACK)
}

/// Under one white light that travels in `direction`.
pub fn lit_along(scene: Scene, direction: [f32; 3]) -> Scene {
    let mut scene = staged(scene);
    scene.lights.push(Light::default().with_direction(direction));
    scene
}

/// A phong surface that faces the eye shows its own colour.
pub fn lit(scene: Scene) -> Scene {
    lit_along(scene, [0.0, 0.0, -1.0])
}

pub fn draw(renderer: &mut Renderer, scene: &Scene) -> Image {
    renderer.render(scene, [SIDE; 2], 0.0).unwrap()
}

/// The pixel that holds the point.
pub fn at(image: &Image, [x, y]: [f32; 2]) -> [u8; 3] {
    let half = image.size()[0] as f32 / 2.0;
    let [r, g, b, _] = image.pixel(((1.0 + x) * half) as u32, ((1.0 - y) * half) as u32).unwrap();
    [r, g, b]
}

/// The centre of the pixel that holds a coordinate.
pub fn centred(coordinate: f32) -> f32 {
    let half = SIDE as f32 / 2.0;
    ((coordinate * half).floor() + 0.5) / half
}

pub fn decode_srgb(byte: u8) -> f32 {
    let encoded = f32::from(byte) / 255.0;
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

fn encode_srgb(linear: f32) -> f32 {
    let linear = linear.clamp(0.0, 1.0);
    255.0 * if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// The pixel at `point` must show `linear`, to a step and a half.
#[track_caller]
pub fn assert_color(image: &Image, point: [f32; 2], linear: [f32; 3]) {
    let (actual, expected) = (at(image, point), linear.map(encode_srgb));
    let close =
        actual.iter().zip(expected).all(|(&byte, expected)| (f32::from(byte) - expected).abs() <= 1.5);
    assert!(close, "at {point:?}: {actual:?}, not {expected:?}");
}

/// Top left, top right, bottom left, bottom right.
#[track_caller]
pub fn assert_quarters(image: &Image, colors: [[f32; 3]; 4]) {
    for (point, color) in [[-0.5, 0.5], [0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]].into_iter().zip(colors) {
        assert_color(image, point, color);
    }
}

/// How many pixels are not black.
pub fn covered(image: &Image) -> usize {
    image.rgba().chunks(4).filter(|pixel| pixel[..3] != [0; 3]).count()
}

/// The pictures must show something, and agree to within one step.
#[track_caller]
pub fn assert_alike(a: &Image, b: &Image) {
    let worst = a.rgba().iter().zip(b.rgba()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
    assert!(worst <= 1 && covered(a) > 0, "{} pixels drawn, differing by up to {worst}", covered(a));
}
