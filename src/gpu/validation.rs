//! Collects what the validation layer says.

use std::ffi::c_void;
use std::sync::{Mutex, PoisonError};

use ash::vk;

use crate::{Error, ErrorKind, Result};

/// The layer's errors and warnings that nobody has asked about yet.
#[derive(Default)]
pub struct Messages {
    /// The first message, and the number of messages.
    unreported: Mutex<Option<(String, usize)>>,
}

impl Messages {
    /// Fails if the layer has said anything since the last call.
    pub fn check(&self) -> Result<()> {
        let unreported = self.unreported.lock().unwrap_or_else(PoisonError::into_inner).take();
        unreported.map_or(Ok(()), |(first, count)| {
            Err(Error::new(
                ErrorKind::Validation,
                format!("validation gave {count} message(s); the first: {first}"),
            ))
        })
    }

    /// The messenger made from this must not outlive `self`.
    pub(super) fn messenger_info(&self) -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
        type Severity = vk::DebugUtilsMessageSeverityFlagsEXT;
        type Type = vk::DebugUtilsMessageTypeFlagsEXT;
        // General messages are the loader's remarks on the machine's other drivers.
        vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::ERROR | Severity::WARNING)
            .message_type(Type::VALIDATION | Type::PERFORMANCE)
            .pfn_user_callback(Some(receive))
            .user_data(std::ptr::from_ref(self).cast_mut().cast())
    }
}

unsafe extern "system" fn receive(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the pointer that `messenger_info` gave it.
    let (name, text, messages) = unsafe {
        ((*data).message_id_name_as_c_str(), (*data).message_as_c_str(), &*messages.cast::<Messages>())
    };
    let text = format!(
        "[{}] {}",
        name.unwrap_or_default().to_string_lossy(),
        text.unwrap_or_default().to_string_lossy()
    );
    log::error!("{text}");
    messages.unreported.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert((text, 0)).1 += 1;
    vk::FALSE
}
