//! A handle that destroys itself.

use std::sync::Arc;

use ash::prelude::VkResult;
use ash::vk;

use super::Device;
use super::failure::{Call, Doing, attempt};
use crate::Result;

pub trait Destroy: vk::Handle + Copy {
    /// # Safety
    ///
    /// The handle is `device`'s, and nothing uses it any more.
    unsafe fn destroy(self, device: &Device);
}

macro_rules! destroyed_by {
    ($($type:ident => $function:ident,)*) => {$(
        impl Destroy for vk::$type {
            unsafe fn destroy(self, device: &Device) {
                // SAFETY: the caller upholds this function's contract.
                unsafe { device.raw.$function(self, None) }
            }
        }
    )*};
}

destroyed_by! {
    Buffer => destroy_buffer,
    CommandPool => destroy_command_pool,
    DescriptorPool => destroy_descriptor_pool,
    DescriptorSetLayout => destroy_descriptor_set_layout,
    Fence => destroy_fence,
    Image => destroy_image,
    ImageView => destroy_image_view,
    Pipeline => destroy_pipeline,
    PipelineCache => destroy_pipeline_cache,
    PipelineLayout => destroy_pipeline_layout,
    QueryPool => destroy_query_pool,
    Sampler => destroy_sampler,
    Semaphore => destroy_semaphore,
    ShaderModule => destroy_shader_module,
}

pub struct Owned<H: Destroy> {
    pub handle: H,
    pub device: Arc<Device>,
}

impl<H: Destroy> Owned<H> {
    /// Takes over the handle that `create` makes, and names it.
    pub fn new(
        device: &Arc<Device>,
        name: &str,
        create: impl FnOnce(&ash::Device) -> VkResult<H>,
    ) -> Result<Self> {
        let handle = attempt(Call::Create, || create(&device.raw)).doing(format_args!("make {name}"))?;
        device.count_creation();
        device.name(handle, name);
        Ok(Self { handle, device: device.clone() })
    }
}

impl Owned<vk::Semaphore> {
    pub fn semaphore(device: &Arc<Device>, name: &str) -> Result<Self> {
        // SAFETY: the default description is complete.
        Self::new(device, name, |raw| unsafe { raw.create_semaphore(&Default::default(), None) })
    }
}

impl<H: Destroy> Drop for Owned<H> {
    fn drop(&mut self) {
        // SAFETY: a frame holds on to what it uses until its fence has signalled.
        unsafe { self.handle.destroy(&self.device) }
    }
}
