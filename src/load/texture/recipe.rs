//! Makes the maps that the renderer reads out of those that a file has.

use glam::{Vec3, Vec4};
use image::{RgbaImage, imageops};

use super::Decoded;
use super::cost::blank_image;
use super::decoded::light_of_bytes;
use crate::Result;
use crate::load::anchor::spread;
use crate::scene::encode_srgb;

/// How far white stands above black in a height map, as a share of the picture's side.
const RELIEF: f32 = 0.02;

/// Names images by their places among a model's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::load) enum Recipe {
    Plain(usize),
    /// The alpha is that of `opacity` if it has any, and otherwise its red.
    WithOpacity {
        color: Option<usize>,
        opacity: usize,
    },
    /// A normal map, from an image that is one already or else holds heights.
    Bump(usize),
    /// The green and the blue of one map, from those of two grey ones.
    RoughnessAndMetallic([Option<usize>; 2]),
    BaseColorOf(SpecularGlossiness),
    RoughnessAndMetallicOf(SpecularGlossiness),
}

/// The images and factors of a material in glTF's older model.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::load) struct SpecularGlossiness {
    pub diffuse: Option<usize>,
    pub specular_glossiness: usize,
    /// Of the factor for each image.
    pub factor_bits: [[u32; 4]; 2],
}

impl Recipe {
    pub fn images(self) -> impl Iterator<Item = usize> {
        let places = match self {
            Self::Plain(place) | Self::Bump(place) => [Some(place), None],
            Self::WithOpacity { color, opacity } => [color, Some(opacity)],
            Self::RoughnessAndMetallic(places) => places,
            Self::BaseColorOf(old) | Self::RoughnessAndMetallicOf(old) => {
                [old.diffuse, Some(old.specular_glossiness)]
            }
        };
        places.into_iter().flatten()
    }

    /// `None` for a plain image, which needs no mixing.
    pub(super) fn mix(self, sources: &[Decoded], size: [u32; 2]) -> Result<Option<Decoded>> {
        let image_at = |place: usize| &sources[place].image;
        let texel = |place: Option<usize>, x, y| {
            place.map_or([255; 4], |place| stretched(image_at(place), size, x, y))
        };
        let image = match self {
            Self::Plain(_) => return Ok(None),
            Self::WithOpacity { color, opacity } => {
                let channel = if image_at(opacity).pixels().any(|pixel| pixel[3] < 255) { 3 } else { 0 };
                painted(size, |x, y| {
                    let [r, g, b, _] = texel(color, x, y);
                    [r, g, b, texel(Some(opacity), x, y)[channel]]
                })
            }
            Self::Bump(place) if sources[place].lacks_blue || holds_normals(image_at(place)) => {
                painted(size, |x, y| texel(Some(place), x, y))
            }
            Self::Bump(place) => painted(size, |x, y| normal_of_heights(image_at(place), x, y)),
            Self::RoughnessAndMetallic([roughness, metallic]) => {
                painted(size, |x, y| [255, texel(roughness, x, y)[1], texel(metallic, x, y)[2], 255])
            }
            Self::BaseColorOf(old) | Self::RoughnessAndMetallicOf(old) => {
                let places = [old.diffuse, Some(old.specular_glossiness)];
                let is_linear = |place: Option<usize>| place.is_some_and(|place| sources[place].is_linear);
                let tables = places.map(|place| light_of_bytes(is_linear(place)));
                painted(size, |x, y| {
                    let [diffuse, shine] = [0, 1].map(|which| {
                        let [r, g, b, a] = texel(places[which], x, y);
                        let color = Vec3::from([r, g, b].map(|byte| tables[which][usize::from(byte)]));
                        color.extend(f32::from(a) / 255.0)
                            * Vec4::from(old.factor_bits[which].map(f32::from_bits))
                    });
                    let (base, metallic) = SpecularGlossiness::convert(diffuse.truncate(), shine.truncate());
                    match self {
                        Self::BaseColorOf(_) => bytes(base.map(encode_srgb).extend(diffuse.w)),
                        _ => bytes(Vec4::new(1.0, 1.0 - shine.w, metallic, 1.0)),
                    }
                })
            }
        };
        Ok(Some(Decoded {
            is_linear: matches!(self, Self::WithOpacity { color: Some(place), .. } if sources[place].is_linear),
            lacks_blue: matches!(self, Self::Bump(place) if sources[place].lacks_blue),
            ..Decoded::plain(image?)
        }))
    }
}

impl SpecularGlossiness {
    /// The base colour and the metallic share that reflect about as much, diffusely and in highlights.
    pub fn convert(diffuse: Vec3, specular: Vec3) -> (Vec3, f32) {
        const F0: f32 = 0.04;
        let brightness = |color: Vec3| (color * color).dot(Vec3::new(0.299, 0.587, 0.114)).sqrt();
        let scattered = diffuse * (1.0 - specular.max_element()) / (1.0 - F0);
        // Solves scattered = base (1 - m) and specular = mix(F0, base, m) for m.
        let (b, c) = (brightness(scattered) + brightness(specular) - 2.0 * F0, F0 - brightness(specular));
        let metallic =
            if c < 0.0 { (((b * b - 4.0 * F0 * c).sqrt() - b) / (2.0 * F0)).min(1.0) } else { 0.0 };
        let as_paint = scattered / (1.0 - metallic).max(1e-6);
        let as_metal = (specular - F0 * (1.0 - metallic)) / metallic.max(1e-6);
        (as_paint.lerp(as_metal, metallic * metallic).clamp(Vec3::ZERO, Vec3::ONE), metallic)
    }
}

fn painted(size: [u32; 2], paint: impl Fn(u32, u32) -> [u8; 4]) -> Result<RgbaImage> {
    let mut image = blank_image(size)?;
    image.enumerate_pixels_mut().for_each(|(x, y, pixel)| pixel.0 = paint(x, y));
    Ok(image)
}

/// A texel of `image` if it had this size.
fn stretched(image: &RgbaImage, [width, height]: [u32; 2], x: u32, y: u32) -> [u8; 4] {
    if image.dimensions() == (width, height) {
        return image.get_pixel(x, y).0;
    }
    let (u, v) = ((x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32);
    imageops::sample_bilinear(image, u, v).map_or([255; 4], |pixel| pixel.0)
}

fn bytes(fractions: Vec4) -> [u8; 4] {
    (fractions * 255.0 + 0.5).to_array().map(|number| number as u8)
}

/// Blender writes normal maps as `map_Bump`, and older tools heights. Only the texels tell which.
fn holds_normals(image: &RgbaImage) -> bool {
    let texels: &[[u8; 4]] = image.as_chunks().0;
    let is_normal = |&place: &usize| {
        let [r, g, b, _] = texels[place];
        let vector = Vec3::from([r, g, b].map(f32::from)) / 127.5 - 1.0;
        vector.z > 0.25 && vector.z > vector.x.min(vector.y) + 0.25 && vector.length() > 0.7
    };
    // A baked map may be black wherever no face reads it.
    let used = || spread(texels.len(), 1024).filter(|&place| texels[place][..3] != [0; 3]);
    2 * used().filter(is_normal).count() > used().count()
}

fn normal_of_heights(image: &RgbaImage, x: u32, y: u32) -> [u8; 4] {
    let (width, height) = image.dimensions();
    let level = |x, y| image.get_pixel(x, y).0[..3].iter().map(|&byte| f32::from(byte)).sum::<f32>() / 765.0;
    let [left, right] = [x.saturating_sub(1), (x + 1).min(width - 1)];
    let [above, below] = [y.saturating_sub(1), (y + 1).min(height - 1)];
    let rightward = (level(right, y) - level(left, y)) * width as f32 / (right - left).max(1) as f32;
    let upward = (level(x, above) - level(x, below)) * height as f32 / (below - above).max(1) as f32;
    let normal = Vec3::new(-RELIEF * rightward, -RELIEF * upward, 1.0).normalize();
    bytes((normal * 0.5 + 0.5).extend(1.0))
}
