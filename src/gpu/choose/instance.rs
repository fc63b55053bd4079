//! The choices that come before there is a device.

use std::ffi::{CStr, OsString};
use std::path::PathBuf;

use ash::{ext, khr, vk};

/// Where to look for the loader if the system does not find it. macOS searches neither the Vulkan SDK's
/// folders nor those of Homebrew and MacPorts.
pub fn loader_paths(system: &str, sdk: Option<OsString>) -> Vec<PathBuf> {
    let prefixes = sdk.into_iter().chain(["/usr/local", "/opt/homebrew", "/opt/local"].map(OsString::from));
    let paths = prefixes.map(|prefix| PathBuf::from(prefix).join("lib/libvulkan.1.dylib"));
    paths.filter(|_| system == "macos").collect()
}

/// The optional instance extensions to enable, of those that the loader `offers`.
pub fn instance_extensions(
    offers: impl Fn(&CStr) -> bool,
    validates: bool,
) -> (Vec<&'static CStr>, vk::InstanceCreateFlags) {
    let mut extensions = vec![ext::debug_utils::NAME, khr::portability_enumeration::NAME];
    if validates {
        extensions.push(if offers(ext::layer_settings::NAME) {
            ext::layer_settings::NAME
        } else {
            ext::validation_features::NAME
        });
    }
    extensions.retain(|name| offers(name));
    // Without this the loader hides MoltenVK.
    let portable = extensions.contains(&khr::portability_enumeration::NAME);
    (
        extensions,
        if portable { vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR } else { Default::default() },
    )
}
