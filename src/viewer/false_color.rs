//! A layer as colours on the screen.

use egui::Color32;
use egui::ecolor::Hsva;

use crate::explanation::number;
use crate::scene::encode_srgb;
use crate::{ColorSpace, Layer, LayerImage};

pub(super) struct Scale {
    layer: Layer,
    space: ColorSpace,
    /// The smallest and the largest value, for a layer of distances.
    span: [f32; 2],
}

impl Scale {
    pub fn of(image: &LayerImage, space: ColorSpace) -> Self {
        let finite = image.floats().unwrap_or_default().iter().filter(|value| value.is_finite());
        let span =
            finite.fold([f32::MAX, f32::MIN], |[least, max], &value| [least.min(value), max.max(value)]);
        Self { layer: image.layer(), space, span }
    }

    pub fn legend(&self) -> String {
        let [near, far] = self.span.map(number);
        match self.layer {
            Layer::Color => "The colour before the tone map".into(),
            Layer::Clear => "The colour without fog, before the tone map".into(),
            Layer::Depth | Layer::Range if self.span[0] > self.span[1] => "No surface is in view".into(),
            Layer::Depth | Layer::Range => {
                format!("White is {near} away and dark grey {far}; the background is blue")
            }
            Layer::Transmittance => "White is clear air, and black is full fog".into(),
            Layer::TransmittanceRgb => "The colour that white has behind the fog".into(),
            Layer::Normal => "Red, green and blue are the world's x, y and z".into(),
            Layer::Id => "A colour for each object; the background is black".into(),
            Layer::Label => "A colour for each label; 0 is black".into(),
            Layer::Instance => "A colour for each copy of each object; the background is black".into(),
        }
    }

    pub fn colors(&self, image: &LayerImage) -> Vec<Color32> {
        let byte = |share: f32| (share * 255.0).round() as u8;
        let Some(floats) = image.floats() else {
            // Stepping the hue by the golden angle gives neighbouring ids distinct colours.
            let color = |&id: &u32| {
                if id == 0 {
                    Color32::BLACK
                } else {
                    Hsva::new((id % 4096) as f32 * 0.381_966 % 1.0, 0.8, 0.9, 1.0).into()
                }
            };
            return image.ids().unwrap_or_default().iter().map(color).collect();
        };
        let [near, far] = self.span;
        // The scale is not linear, so that near distances get more of the grey levels.
        let along = |distance: f32| ((distance - near) / (far - near).max(f32::MIN_POSITIVE)).max(0.0).sqrt();
        let color = |pixel: &[f32]| match *pixel {
            [r, g, b, _] => on_screen([r, g, b], self.space),
            [r, g, b] if self.layer == Layer::TransmittanceRgb => {
                Color32::from_rgb(byte(r), byte(g), byte(b))
            }
            [0.0, 0.0, 0.0] => Color32::BLACK,
            [x, y, z] => Color32::from_rgb(byte(0.5 + 0.5 * x), byte(0.5 + 0.5 * y), byte(0.5 + 0.5 * z)),
            [share] if self.layer == Layer::Transmittance => Color32::from_gray(byte(share)),
            [distance] if distance.is_finite() => Color32::from_gray(byte(1.0 - 0.85 * along(distance))),
            _ => Color32::from_rgb(10, 20, 60),
        };
        floats.chunks(self.layer.channels()).map(color).collect()
    }
}

/// Converts a colour in the scene's colour space for display.
pub(super) fn on_screen(color: [f32; 3], space: ColorSpace) -> Color32 {
    let encode = if space == ColorSpace::Linear { encode_srgb } else { std::convert::identity };
    let [r, g, b] = color.map(|channel| (encode(channel.max(0.0)) * 255.0).round() as u8);
    Color32::from_rgb(r, g, b)
}

pub(super) fn over_black(color: [u8; 3], alpha: u8) -> Color32 {
    let [r, g, b] = color.map(|channel| (u16::from(channel) * u16::from(alpha) / 255) as u8);
    Color32::from_rgb(r, g, b)
}
