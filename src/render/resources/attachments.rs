//! The attachments of one view.

use std::sync::Arc;

use ash::vk::{Format, ImageUsageFlags as Use};

use super::WORDS_FORMAT;
use crate::Result;
use crate::gpu::{Capabilities, Device, Image, ImageDescription, ImageView, choose};

/// Every device can blend and filter this format, unlike 32-bit floats.
pub const FLOAT16_FORMAT: Format = Format::R16G16B16A16_SFLOAT;
pub const GLASS_DEPTH_FORMAT: Format = Format::R32_SFLOAT;
/// The format of the `color` layer, and of the scene pass when sprites are sorted exactly.
pub const FLOAT32_FORMAT: Format = Format::R32G32B32A32_SFLOAT;
const BYTE_FORMAT: Format = Format::R8G8B8A8_UNORM;
const SRGB_FORMAT: Format = Format::R8G8B8A8_SRGB;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct AttachmentsDesc {
    pub size: [u32; 2],
    pub samples: u32,
    /// Colours are computed in gamma space and stored in 8 bits, rather than as linear light.
    pub gamma: bool,
    /// The scene pass blends in 32-bit floats.
    pub blends_in_32_bits: bool,
    /// The result is a texture for other views, not the picture.
    pub is_target: bool,
    /// Shaders read the depth of the opaque surfaces.
    pub has_opaque_depth: bool,
}

/// What the scene pass draws to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ColorTarget {
    /// The picture's bytes, under `Quirks::skips_output_pass`. In linear space the shaders encode sRGB themselves.
    Picture,
    /// The same bytes through an sRGB view, so that the device blends in linear light.
    PictureAsSrgb,
    /// A separate image, which the output pass reads. A GPU always draws to this.
    Intermediate,
}

impl AttachmentsDesc {
    pub fn color_format(&self, target: ColorTarget) -> Format {
        match target {
            ColorTarget::PictureAsSrgb => SRGB_FORMAT,
            ColorTarget::Intermediate if self.blends_in_32_bits => FLOAT32_FORMAT,
            ColorTarget::Intermediate if !self.gamma => FLOAT16_FORMAT,
            _ => BYTE_FORMAT,
        }
    }

    pub fn depth_format(&self, device: &Capabilities) -> Format {
        if self.has_opaque_depth {
            choose::sampled_depth_format(device)
        } else {
            choose::depth_format(device)
        }
    }

    pub fn result_format(&self) -> Format {
        if self.is_target && !self.gamma { FLOAT16_FORMAT } else { BYTE_FORMAT }
    }
}

/// The layers pass's attachments, which are never multisampled.
#[derive(Clone)]
pub struct LayerImages {
    pub words: [Arc<ImageView>; 2],
    pub depth: Arc<ImageView>,
}

pub struct Attachments {
    pub desc: AttachmentsDesc,
    /// The picture's bytes, or a target's texels with their mip levels.
    pub result: Arc<ImageView>,
    /// A view of the result's mip level 0, for use as an attachment.
    pub first_level: Arc<ImageView>,
    first_level_as_srgb: Option<Arc<ImageView>>,
    pub depth: Arc<ImageView>,
    pub opaque_depth: Option<Arc<ImageView>>,
    // These are made when first asked for.
    pub intermediate: Option<Arc<ImageView>>,
    pub weighted_sums: Option<[Arc<ImageView>; 2]>,
    pub linear: Option<Arc<ImageView>>,
    pub layers: Option<LayerImages>,
    glass_depth: Option<Arc<ImageView>>,
    name: String,
    device: Arc<Device>,
}

impl Attachments {
    pub fn new(device: &Arc<Device>, name: &str, desc: AttachmentsDesc) -> Result<Self> {
        let (format, usage) =
            (desc.result_format(), Use::COLOR_ATTACHMENT | Use::SAMPLED | Use::TRANSFER_SRC);
        let mut result = ImageDescription::new(desc.size, format, usage);
        if desc.is_target {
            result.levels = desc.size[0].max(desc.size[1]).ilog2() + 1;
            result.usage |= Use::TRANSFER_DST;
        } else if !desc.gamma {
            result.alias = Some(SRGB_FORMAT);
        }
        let image = Image::new(device, name, result)?;
        let depth = |part: &str, usage| {
            let usage = usage | Use::DEPTH_STENCIL_ATTACHMENT;
            let depth = ImageDescription::new(desc.size, desc.depth_format(&device.capabilities), usage);
            ImageView::of_new_image(
                device,
                &format!("{name}: {part}"),
                ImageDescription { samples: desc.samples, ..depth },
            )
        };
        Ok(Self {
            desc,
            result: ImageView::new(&image, format, result.levels)?,
            first_level: ImageView::new(&image, format, 1)?,
            first_level_as_srgb: result.alias.map(|alias| ImageView::new(&image, alias, 1)).transpose()?,
            depth: depth("depth", Use::TRANSFER_SRC)?,
            opaque_depth: desc
                .has_opaque_depth
                .then(|| depth("opaque depth", Use::TRANSFER_DST | Use::SAMPLED))
                .transpose()?,
            intermediate: None,
            weighted_sums: None,
            linear: None,
            layers: None,
            glass_depth: None,
            name: name.to_owned(),
            device: device.clone(),
        })
    }

    pub fn color(&mut self, target: ColorTarget) -> Result<Arc<ImageView>> {
        if target == ColorTarget::Intermediate && self.intermediate.is_none() {
            self.intermediate = Some(self.new_color("scene", self.desc.color_format(target))?);
        }
        let view = match target {
            ColorTarget::Picture => Some(&self.first_level),
            ColorTarget::PictureAsSrgb => self.first_level_as_srgb.as_ref(),
            ColorTarget::Intermediate => self.intermediate.as_ref(),
        };
        Ok(view.expect("only a linear picture is drawn as sRGB").clone())
    }

    pub fn weighted_sums(&mut self) -> Result<[Arc<ImageView>; 2]> {
        let sums = match self.weighted_sums.take() {
            Some(sums) => sums,
            None => [
                self.new_color("accumulation", FLOAT16_FORMAT)?,
                self.new_color("glow and depth", FLOAT16_FORMAT)?,
            ],
        };
        Ok(self.weighted_sums.insert(sums).clone())
    }

    /// The depth of the glass that a refraction view lies behind.
    pub fn glass_depth(&mut self) -> Result<Arc<ImageView>> {
        let image =
            self.glass_depth.take().map_or_else(|| self.new_color("glass depth", GLASS_DEPTH_FORMAT), Ok)?;
        Ok(self.glass_depth.insert(image).clone())
    }

    pub fn linear(&mut self) -> Result<Arc<ImageView>> {
        let image = self.linear.take().map_or_else(|| self.new_layer("linear colour", FLOAT32_FORMAT), Ok)?;
        Ok(self.linear.insert(image).clone())
    }

    pub fn layers(&mut self) -> Result<LayerImages> {
        if let Some(layers) = &self.layers {
            return Ok(layers.clone());
        }
        let format = choose::depth_format(&self.device.capabilities);
        let depth =
            ImageDescription::new(self.desc.size, format, Use::DEPTH_STENCIL_ATTACHMENT | Use::TRANSFER_SRC);
        let layers = LayerImages {
            words: [self.new_layer("distances", WORDS_FORMAT)?, self.new_layer("normals", WORDS_FORMAT)?],
            depth: ImageView::of_new_image(
                &self.device,
                &format!("{}: the layers' depth", self.name),
                depth,
            )?,
        };
        Ok(self.layers.insert(layers).clone())
    }

    fn new_layer(&self, part: &str, format: Format) -> Result<Arc<ImageView>> {
        let description =
            ImageDescription::new(self.desc.size, format, Use::COLOR_ATTACHMENT | Use::TRANSFER_SRC);
        ImageView::of_new_image(&self.device, &format!("{}: {part}", self.name), description)
    }

    fn new_color(&self, part: &str, format: Format) -> Result<Arc<ImageView>> {
        let description = ImageDescription::new(self.desc.size, format, Use::COLOR_ATTACHMENT | Use::SAMPLED);
        let description = ImageDescription { samples: self.desc.samples, ..description };
        ImageView::of_new_image(&self.device, &format!("{}: {part}", self.name), description)
    }
}
