//! Opens the Vulkan loader, and guards it against threads that create and drop renderers concurrently.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Once, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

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

/// The paths of a loader and a driver that came with the program.
static SPARE: OnceLock<[PathBuf; 2]> = OnceLock::new();

/// Names a Vulkan loader and a driver's library. They are used only if the system has no device with Vulkan 1.3. Call this
/// before the first renderer is made.
#[cfg(all(feature = "binding", target_os = "linux"))]
pub fn offer_spare_driver(loader: PathBuf, driver: PathBuf) {
    _ = SPARE.set([loader, driver]);
}

#[derive(Clone)]
pub(super) struct Loader {
    pub entry: ash::Entry,
    /// The spare driver's entry point. The loader then looks for no other driver.
    pub driver: vk::PFN_vkGetInstanceProcAddrLUNARG,
}

/// The loader, which is opened once and never closed.
pub(super) fn loader() -> Result<Loader> {
    static LOADER: LazyLock<Result<Loader>> = LazyLock::new(|| {
        let system = of_system();
        match SPARE.get() {
            #[cfg(target_os = "linux")]
            Some([loader, driver]) if !system.as_ref().is_ok_and(has_fit_device) => {
                spare(loader, driver).map_err(no_driver)
            }
            _ => system.map(|entry| Loader { entry, driver: None }),
        }
    });
    LOADER.clone()
}

fn of_system() -> Result<ash::Entry> {
    let elsewhere = super::choose::loader_paths(std::env::consts::OS, std::env::var_os("VULKAN_SDK"));
    // SAFETY: this runs the loader's initialisers, which is what using Vulkan means.
    unsafe {
        ash::Entry::load().or_else(|error| {
            let mut found = elsewhere.iter().filter_map(|path| ash::Entry::load_from(path).ok());
            found.next().ok_or_else(|| no_driver(error))
        })
    }
}

#[cfg(target_os = "linux")]
fn has_fit_device(entry: &ash::Entry) -> bool {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    // SAFETY: the instance is only queried, and is destroyed here.
    unsafe {
        let Ok(instance) =
            entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)
        else {
            return false;
        };
        let mut devices = instance.enumerate_physical_devices().into_iter().flatten();
        let has_one =
            devices.any(|it| instance.get_physical_device_properties(it).api_version >= vk::API_VERSION_1_3);
        instance.destroy_instance(None);
        has_one
    }
}

#[cfg(target_os = "linux")]
fn spare(loader: &PathBuf, driver: &PathBuf) -> Result<Loader, Box<dyn std::error::Error>> {
    // SAFETY: as in `of_system`. Every driver has this function, with this signature, and the library is never closed.
    unsafe {
        let library = Box::leak(Box::new(libloading::Library::new(driver)?));
        Ok(Loader {
            entry: ash::Entry::load_from(loader)?,
            driver: *library.get(b"vk_icdGetInstanceProcAddr")?,
        })
    }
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
        Python on Linux: pip install 'fogbank[cpu]'\n  \
        Debian, Ubuntu: sudo apt install libvulkan1 mesa-vulkan-drivers\n  \
        Fedora: sudo dnf install vulkan-loader mesa-vulkan-drivers\n  \
        Arch: sudo pacman -S vulkan-icd-loader vulkan-swrast\n  \
        Windows: your GPU maker's driver\n  \
        macOS: brew install vulkan-loader molten-vk, or the Vulkan SDK";
    Error::new(ErrorKind::Unavailable, format!("no Vulkan driver was found ({cause}). {advice}"))
}
