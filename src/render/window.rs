//! Keeps a window's surface and swapchain in step with it.

use std::sync::Arc;

use crate::gpu::{Device, Surface, Swapchain, Window};
use crate::{Error, ErrorKind, Result};

pub struct WindowOutput {
    // Fields drop in order: the swapchain, the surface, the window.
    pub swapchain: Option<Swapchain>,
    /// `None` after the surface was lost.
    surface: Option<Arc<Surface>>,
    window: Arc<dyn Window>,
}

impl WindowOutput {
    pub fn new(window: Arc<dyn Window>, surface: Arc<Surface>) -> Self {
        Self { swapchain: None, surface: Some(surface), window }
    }

    pub fn suits(&self, size: [u32; 2]) -> bool {
        self.swapchain.as_ref().is_some_and(|swapchain| swapchain.suits(size))
    }

    /// Recreates the swapchain, while no frame is in flight. A window with no area is left without one.
    pub fn rebuild(&mut self, device: &Arc<Device>, size: [u32; 2]) -> Result<()> {
        let surface = match self.surface.take() {
            Some(surface) => surface,
            None => Some(Surface::new(&device.instance, &self.window)?)
                .filter(|surface| surface.is_served_by(device.physical, device.queue_family))
                .ok_or_else(|| {
                    Error::new(ErrorKind::Window, "the device can no longer draw to this window")
                })?,
        };
        self.swapchain = Swapchain::new(device, self.surface.insert(surface), size, self.swapchain.take())?;
        Ok(())
    }

    /// Recovers from a failed frame. Bad input is found before an image is acquired, but any other error may
    /// leave an image that is never presented, so the swapchain is dropped.
    pub fn recover(&mut self, error: &Error) {
        self.swapchain.take_if(|_| error.kind() != ErrorKind::Input);
        self.surface.take_if(|_| error.kind() == ErrorKind::Window);
    }
}
