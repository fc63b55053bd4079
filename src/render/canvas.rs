//! The images that one view is drawn in. They are made together, so all have the view's size.

use std::sync::Arc;

use ash::vk::{self, Format, ImageUsageFlags as Use};

use super::fragments::FragmentStore;
use super::host::{Layers, Plan};
use super::tiling::Room;
use crate::Result;
use crate::gpu::{Device, Image, ImageDescription, ImageView, choose};

/// Every device can blend and filter it, which is not so for 32-bit floats.
pub const FLOAT_FORMAT: Format = Format::R16G16B16A16_SFLOAT;
const BYTE_FORMAT: Format = Format::R8G8B8A8_UNORM;

pub struct Canvas {
    made_for: ([u32; 2], u32, bool),
    /// The picture's bytes, or a target's texels with their mip levels.
    pub result: Arc<ImageView>,
    /// Its first level, for the output pass to draw to.
    pub output: Arc<ImageView>,
    /// The same, as the scene pass draws to it when there is no output pass.
    direct: Arc<ImageView>,
    /// What the scene pass draws to otherwise.
    intermediate: Option<Arc<ImageView>>,
    pub depth: Arc<ImageView>,
    /// For weighted transparency.
    sums: Option<[Arc<ImageView>; 2]>,
    /// For exact transparency.
    pub fragments: Option<FragmentStore>,
}

impl Canvas {
    /// Takes from `old` what still suits `plan`, and makes the rest.
    pub fn for_plan(
        device: &Arc<Device>,
        name: &str,
        plan: &Plan,
        room: Room,
        old: Option<Self>,
    ) -> Result<Self> {
        let old = old.filter(|old| old.made_for == (plan.size, plan.samples, plan.gamma));
        let mut canvas = old.map_or_else(|| Self::new(device, name, plan), Ok)?;
        let attachment = |part: &str, format| {
            let description = ImageDescription::new(plan.size, format, Use::COLOR_ATTACHMENT | Use::SAMPLED);
            ImageView::of_new_image(
                device,
                &format!("{name}: {part}"),
                ImageDescription { samples: plan.samples, ..description },
            )
        };

        // What the scene may need again stays, even while none of its glass is in view.
        canvas.intermediate.take_if(|_| plan.direct && !plan.may_blend);
        canvas.sums.take_if(|_| plan.possible_layers != Layers::Weighted);
        canvas
            .fragments
            .take_if(|store| !matches!(plan.possible_layers, Layers::Exact { .. }) || store.room != room);

        if !plan.direct && canvas.intermediate.is_none() {
            canvas.intermediate = Some(attachment("scene", color_format(plan))?);
        }
        match plan.layers {
            Layers::Weighted if canvas.sums.is_none() => {
                canvas.sums = Some([
                    attachment("weighted colours", FLOAT_FORMAT)?,
                    attachment("glows and depths", FLOAT_FORMAT)?,
                ]);
            }
            Layers::Exact { .. } if canvas.fragments.is_none() => {
                canvas.fragments = Some(FragmentStore::new(room))
            }
            _ => {}
        }
        Ok(canvas)
    }

    fn new(device: &Arc<Device>, name: &str, plan: &Plan) -> Result<Self> {
        let usage = Use::COLOR_ATTACHMENT | Use::SAMPLED | Use::TRANSFER_SRC;
        let description = if plan.is_target {
            let levels = plan.size[0].max(plan.size[1]).ilog2() + 1;
            ImageDescription {
                levels,
                ..ImageDescription::new(plan.size, color_format(plan), usage | Use::TRANSFER_DST)
            }
        } else {
            // Through an sRGB view the device encodes, and blends in linear light.
            let alias = (!plan.gamma).then_some(Format::R8G8B8A8_SRGB);
            ImageDescription { alias, ..ImageDescription::new(plan.size, BYTE_FORMAT, usage) }
        };
        let image = Image::new(device, name, description)?;
        let depth = ImageDescription::new(
            plan.size,
            choose::depth_format(&device.capabilities),
            Use::DEPTH_STENCIL_ATTACHMENT,
        );
        Ok(Self {
            made_for: (plan.size, plan.samples, plan.gamma),
            result: ImageView::new(&image, description.format, description.levels)?,
            output: ImageView::new(&image, description.format, 1)?,
            direct: ImageView::new(&image, description.alias.unwrap_or(description.format), 1)?,
            intermediate: None,
            depth: ImageView::of_new_image(
                device,
                &format!("{name}: depth"),
                ImageDescription { samples: plan.samples, ..depth },
            )?,
            sums: None,
            fragments: None,
        })
    }

    /// What the scene pass draws to.
    pub fn color(&self, plan: &Plan) -> &Arc<ImageView> {
        let own = if plan.encodes { &self.output } else { &self.direct };
        self.intermediate.as_ref().filter(|_| !plan.direct).unwrap_or(own)
    }

    pub fn sums(&self, plan: &Plan) -> Option<&[Arc<ImageView>; 2]> {
        self.sums.as_ref().filter(|_| plan.layers == Layers::Weighted)
    }

    pub fn area(&self) -> vk::Rect2D {
        self.result.area()
    }
}

fn color_format(plan: &Plan) -> Format {
    if plan.gamma { BYTE_FORMAT } else { FLOAT_FORMAT }
}
