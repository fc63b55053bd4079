//! A window, as Vulkan sees it.

use std::ffi::CStr;
use std::sync::Arc;

use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};

use super::Instance;
use super::failure::{Call, Doing, attempt};
use crate::{Error, ErrorKind, Result};

pub trait Window: HasWindowHandle + HasDisplayHandle + Send + Sync {}

impl<W: HasWindowHandle + HasDisplayHandle + Send + Sync> Window for W {}

pub struct Surface {
    pub(super) handle: vk::SurfaceKHR,
    functions: khr::surface::Instance,
    _instance: Arc<Instance>,
    /// Held, so that the surface is destroyed before the window.
    _window: Arc<dyn Window>,
}

impl Surface {
    /// The instance extensions that this window needs.
    pub fn extensions(window: &dyn Window) -> Result<Vec<&'static CStr>> {
        let names = ash_window::enumerate_required_extensions(handles(window)?.0).map_err(unusable)?;
        // SAFETY: ash-window's names are static C strings.
        Ok(names.iter().map(|&name| unsafe { CStr::from_ptr(name) }).collect())
    }

    pub fn new(instance: &Arc<Instance>, window: &Arc<dyn Window>) -> Result<Arc<Self>> {
        let (display, raw_window) = handles(window.as_ref())?;
        // SAFETY: the handles stay valid while the window lives, and the surface holds the window.
        let create = || unsafe {
            let _lock = super::loader::lock_for_lookup();
            #[cfg(target_os = "macos")]
            if let RawWindowHandle::AppKit(window) = raw_window {
                // ash-window's own layer keeps its first scale when the window moves to another display.
                let layer = raw_window_metal::Layer::from_ns_view(window.ns_view);
                let info = vk::MetalSurfaceCreateInfoEXT::default().layer(layer.as_ptr().as_ptr());
                let functions = ash::ext::metal_surface::Instance::new(&instance.entry, &instance.raw);
                return functions.create_metal_surface(&info, None);
            }
            ash_window::create_surface(&instance.entry, &instance.raw, display, raw_window, None)
        };
        let handle = attempt(Call::Create, create).doing("make a surface for the window")?;
        Ok(Arc::new(Self {
            handle,
            functions: instance.surface_functions(),
            _instance: instance.clone(),
            _window: window.clone(),
        }))
    }

    pub fn is_served_by(&self, device: vk::PhysicalDevice, queue_family: u32) -> bool {
        // SAFETY: the surface and the device are of one instance, and the family is the device's.
        unsafe { self.functions.get_physical_device_surface_support(device, queue_family, self.handle) }
            .unwrap_or(false)
    }

    pub(super) fn capabilities(&self, device: vk::PhysicalDevice) -> Result<vk::SurfaceCapabilitiesKHR> {
        // SAFETY: the device was chosen because it serves this window.
        let answer = unsafe { self.functions.get_physical_device_surface_capabilities(device, self.handle) };
        #[cfg(test)]
        let answer = answer.and_then(super::faults::pretended_capabilities);
        answer.doing("measure the window")
    }

    pub(super) fn format(&self, device: vk::PhysicalDevice) -> Result<vk::SurfaceFormatKHR> {
        // SAFETY: as above.
        let offered = unsafe { self.functions.get_physical_device_surface_formats(device, self.handle) };
        #[cfg(test)]
        let offered = offered.map(super::faults::pretended_formats);
        super::choose::surface_format(&offered.doing("list the window's formats")?)
            .ok_or_else(|| unusable("it has no format"))
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: a swapchain holds its surface, so there is none left.
        unsafe { self.functions.destroy_surface(self.handle, None) };
    }
}

fn unusable(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Window, format!("Vulkan cannot draw to this window: {cause}"))
}

fn handles(window: &dyn Window) -> Result<(RawDisplayHandle, RawWindowHandle)> {
    let handles = (
        window.display_handle().map_err(unusable)?.as_raw(),
        window.window_handle().map_err(unusable)?.as_raw(),
    );
    #[cfg(all(unix, not(target_vendor = "apple")))]
    let handles = as_xcb(handles).unwrap_or(handles);
    Ok(handles)
}

/// winit gives Xlib handles, but SwiftShader knows X11 only through XCB, as every driver does.
#[cfg(all(unix, not(target_vendor = "apple")))]
fn as_xcb(handles: (RawDisplayHandle, RawWindowHandle)) -> Option<(RawDisplayHandle, RawWindowHandle)> {
    use std::ffi::c_void;
    use std::ptr::NonNull;

    use raw_window_handle::{XcbDisplayHandle, XcbWindowHandle};

    let (RawDisplayHandle::Xlib(display), RawWindowHandle::Xlib(window)) = handles else { return None };
    // SAFETY: this is the function's signature, and the display is open. The connection is the
    // display's own, so it outlives the small library that looks it up.
    let connection = unsafe {
        let library = libloading::Library::new("libX11-xcb.so.1").ok()?;
        let function =
            library.get::<unsafe extern "C" fn(*mut c_void) -> *mut c_void>(b"XGetXCBConnection").ok()?;
        NonNull::new(function(display.display?.as_ptr()))?
    };
    let window = XcbWindowHandle::new(u32::try_from(window.window).ok()?.try_into().ok()?);
    Some((XcbDisplayHandle::new(Some(connection), display.screen).into(), window.into()))
}
