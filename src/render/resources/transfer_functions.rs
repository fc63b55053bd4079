//! The volumes' transfer functions as one image, laid out as `shaders/lib/transfer_function.glsl` says.

use std::sync::Arc;

use ash::vk::ImageUsageFlags as Use;
use glam::{DVec4, Vec4};

use super::{FLOAT32_FORMAT, Uploader};
use crate::Result;
use crate::gpu::{Device, ImageDescription, ImageView};
use crate::render::pipeline::constants::TRANSFER_STEPS;
use crate::scene::{PlacedVolume, TransferFunction};

pub struct DeviceTransferFunctions {
    pub image: Arc<ImageView>,
    functions: Vec<TransferFunction>,
}

impl DeviceTransferFunctions {
    /// Uploads the functions in the volumes' order, or returns `last` if that is still valid. Returns `None` if there are none.
    pub fn of(
        volumes: &[PlacedVolume],
        last: Option<Self>,
        device: &Arc<Device>,
        uploads: &mut Uploader,
    ) -> Result<Option<Self>> {
        let functions = || volumes.iter().filter_map(|volume| volume.transfer.as_ref());
        let last = last.filter(|last| last.functions.iter().eq(functions()));
        if last.is_some() || functions().next().is_none() {
            return Ok(last);
        }
        let value = |step: u32| step as f32 / TRANSFER_STEPS as f32;
        let mut texels = Vec::new();
        for function in functions() {
            let mut integral = DVec4::ZERO;
            texels.push(Vec4::ZERO);
            texels.extend((0..TRANSFER_STEPS).map(|step| {
                integral += function.integral(value(step), value(step + 1)).as_dvec4();
                integral.as_vec4()
            }));
            texels.extend((0..=TRANSFER_STEPS).map(|step| function.at(value(step))));
        }
        let size = [TRANSFER_STEPS + 1, 2 * functions().count() as u32];
        let description = ImageDescription::new(size, FLOAT32_FORMAT, Use::SAMPLED | Use::TRANSFER_DST);
        let image = uploads.texture(
            device,
            "the transfer functions",
            description,
            &[bytemuck::cast_slice(&texels)],
            true,
        )?;
        Ok(Some(Self { image, functions: functions().cloned().collect() }))
    }
}
