//! Opens the Vulkan loader, and guards it against threads that create and drop renderers concurrently.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Once, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use ash::vk;

use crate::{Error, ErrorKind, Result};

/// The loader has global lists of all instances and devices. It walks them without a lock of its own in
/// `vkGetDeviceProcAddr`, in the debug-utils calls and when it makes a swapchain, and crashes if another
/// thread destroys a device meanwhile.
static LISTS: RwLock<()> = RwLock::new(());

/// Hold this while creating or destroying an instance or a device, or listing the physical devices.
pub(super) fn lock_for_change() -> RwLockWriteGuard<'static, ()> {
    LISTS.write().unwrap_or_else(PoisonError::into_inner)
}

/// Hold this during a call that searches the loader's lists. The lock is not reentrant.
pub fn lock_for_lookup() -> RwLockReadGuard<'static, ()> {
    LISTS.read().unwrap_or_else(PoisonError::into_inner)
}

/// The loader, which is opened once and never closed.
pub(super) fn entry() -> Result<ash::Entry> {
    static ENTRY: LazyLock<Result<ash::Entry>> = LazyLock::new(|| {
        let elsewhere = super::choose::loader_paths(std::env::consts::OS, std::env::var_os("VULKAN_SDK"));
        // SAFETY: this runs the loader's initialisers, which is what using Vulkan means.
        unsafe {
            ash::Entry::load().or_else(|error| {
                let mut found = elsewhere.iter().filter_map(|path| ash::Entry::load_from(path).ok());
                found.next().ok_or_else(|| no_driver(error))
            })
        }
    });
    ENTRY.clone()
}

/// The loader unloads a driver with its last instance. SwiftShader leaks a thread-local key each time it is
/// loaded, and aborts the process when the keys run out. So a process that makes a second instance also gets
/// an idle one, which is never destroyed. Call this before making an instance, under [`lock_for_change`].
pub(super) fn keep_drivers_loaded(entry: &ash::Entry) {
    static HAS_HAD_AN_INSTANCE: AtomicBool = AtomicBool::new(false);
    static IDLE_INSTANCE: Once = Once::new();
    if HAS_HAD_AN_INSTANCE.swap(true, Ordering::Relaxed) {
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        // SAFETY: `info` lives through the call. If it fails, the caller's own instance reports why.
        IDLE_INSTANCE.call_once(|| _ = unsafe { entry.create_instance(&info, None) });
    }
}

pub(super) fn no_driver(cause: impl std::fmt::Display) -> Error {
    let advice = "Install the Vulkan loader and a driver for your GPU, or lavapipe, which needs no GPU:\n  \
        Debian, Ubuntu: sudo apt install libvulkan1 mesa-vulkan-drivers\n  \
        Fedora: sudo dnf install vulkan-loader mesa-vulkan-drivers\n  \
        Arch: sudo pacman -S vulkan-icd-loader vulkan-swrast\n  \
        Windows: your GPU maker's driver\n  \
        macOS: brew install vulkan-loader molten-vk, or the Vulkan SDK";
    Error::new(ErrorKind::Unavailable, format!("no Vulkan driver was found ({cause}). {advice}"))
}
