//! Turns Vulkan's results into the library's errors.

use ash::prelude::VkResult;
use ash::vk;

pub use super::call::Call;
use crate::{Error, ErrorKind, Result};

/// Makes a Vulkan call, unless a test has planned for it to fail.
#[cfg_attr(not(test), expect(unused_variables))]
pub fn attempt<T>(call: Call, vulkan: impl FnOnce() -> VkResult<T>) -> VkResult<T> {
    #[cfg(test)]
    super::faults::planned(call)?;
    vulkan()
}

pub trait Doing<T> {
    /// `action` completes "could not ...".
    fn doing(self, action: impl std::fmt::Display) -> Result<T>;
}

impl<T> Doing<T> for VkResult<T> {
    fn doing(self, action: impl std::fmt::Display) -> Result<T> {
        self.map_err(|result| {
            let (kind, cause) = match result {
                vk::Result::ERROR_OUT_OF_HOST_MEMORY => (ErrorKind::OutOfMemory, "out of memory"),
                vk::Result::ERROR_OUT_OF_DEVICE_MEMORY
                | vk::Result::ERROR_OUT_OF_POOL_MEMORY
                | vk::Result::ERROR_TOO_MANY_OBJECTS => (ErrorKind::OutOfMemory, "out of device memory"),
                vk::Result::ERROR_DEVICE_LOST => (ErrorKind::DeviceLost, "the device was lost"),
                vk::Result::ERROR_SURFACE_LOST_KHR | vk::Result::ERROR_NATIVE_WINDOW_IN_USE_KHR => {
                    (ErrorKind::Window, "the window is gone or in use")
                }
                _ => (ErrorKind::Driver, "the driver failed"),
            };
            Error::new(kind, format!("could not {action}: {cause} ({result:?})"))
        })
    }
}
