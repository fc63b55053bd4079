//! The swapchain, and the semaphores that synchronize acquiring and presenting its images.

use std::sync::Arc;

use ash::{khr, vk};

use super::failure::{Call, Doing, attempt};
use super::owned::{Destroy, Owned};
use super::{Device, FRAMES_IN_FLIGHT, Image, ImageDescription, ImageView, Surface, choose};
use crate::Result;

/// A hidden window may never free an image, and the caller's event loop must go on.
const ACQUIRE_TIMEOUT_NANOSECONDS: u64 = 250_000_000;

impl Destroy for vk::SwapchainKHR {
    unsafe fn destroy(self, device: &Device) {
        // SAFETY: the caller upholds this function's contract.
        unsafe { device.swapchain_functions().destroy_swapchain(self, None) }
    }
}

pub struct Swapchain {
    /// Each image has the semaphore that its presentation waits for. Only acquiring an image again shows that
    /// its semaphore is free, so there is one semaphore per image rather than per frame.
    images: Vec<(Arc<ImageView>, Owned<vk::Semaphore>)>,
    /// The acquire semaphores. There is one per frame in flight, since the image is not known until it has
    /// been acquired. The frame's fence says when its semaphore may be reused.
    free: Vec<Owned<vk::Semaphore>>,
    /// An acquire semaphore that no submission has waited for yet.
    unclaimed: Option<vk::Semaphore>,
    owned: Owned<vk::SwapchainKHR>,
    functions: khr::swapchain::Device,
    surface: Arc<Surface>,
    pub format: vk::Format,
    pub size: [u32; 2],
    window_size: [u32; 2],
    stale: bool,
}

pub struct Acquired {
    index: u32,
    pub view: Arc<ImageView>,
    pub free: vk::Semaphore,
    pub drawn: vk::Semaphore,
}

impl Swapchain {
    /// Returns `None` while the window has no area. `old` is retired even if this fails.
    pub fn new(
        device: &Arc<Device>,
        surface: &Arc<Surface>,
        window_size: [u32; 2],
        old: Option<Self>,
    ) -> Result<Option<Self>> {
        let capabilities = surface.capabilities(device.physical)?;
        let Some(extent) = choose::extent(&capabilities, window_size) else { return Ok(None) };
        let vk::SurfaceFormatKHR { format, color_space } = surface.format(device.physical)?;
        // Vulkan guarantees no other usage for swapchain images.
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT;
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.handle)
            .min_image_count(choose::image_count(&capabilities))
            .image_format(format)
            .image_color_space(color_space)
            .image_extent(extent)
            .image_array_layers(1)
            .image_usage(usage)
            .pre_transform(choose::transform(&capabilities))
            .composite_alpha(choose::composite_alpha(&capabilities))
            .present_mode(choose::PRESENT_MODE)
            .clipped(true)
            .old_swapchain(old.as_ref().map_or(vk::SwapchainKHR::null(), |old| old.owned.handle));
        let functions = device.swapchain_functions();
        let owned = Owned::new(device, "the swapchain", |_| {
            let _lock = super::loader::lock_for_lookup();
            // SAFETY: every value is one that the surface offered, and the swapchain holds the surface.
            unsafe { functions.create_swapchain(&info, None) }
        })?;

        let size = [extent.width, extent.height];
        // SAFETY: the swapchain has just been made.
        let handles =
            unsafe { functions.get_swapchain_images(owned.handle) }.doing("get the swapchain's images")?;
        let image = |(index, handle)| {
            let image = Image::of_swapchain(
                device,
                format!("swapchain image {index}"),
                handle,
                ImageDescription::new(size, format, usage),
            );
            Ok((
                ImageView::new(&image, format, 1)?,
                Owned::semaphore(device, &format!("swapchain image {index} is drawn"))?,
            ))
        };
        let images = handles.into_iter().enumerate().map(image).collect::<Result<_>>()?;
        let free = (0..FRAMES_IN_FLIGHT)
            .map(|frame| Owned::semaphore(device, &format!("frame {frame}'s image is free")));
        let free = free.collect::<Result<_>>()?;
        Ok(Some(Self {
            images,
            free,
            unclaimed: None,
            owned,
            functions,
            surface: surface.clone(),
            format,
            size,
            window_size,
            stale: false,
        }))
    }

    /// Wayland never reports a swapchain out of date, so the window's size is compared too.
    pub fn suits(&self, window_size: [u32; 2]) -> bool {
        !self.stale && self.window_size == window_size
    }

    /// Returns `None`, with no semaphore signalled, if there is no image to be had.
    pub fn acquire(&mut self, frame: usize) -> Result<Option<Acquired>> {
        let free = self.free[frame].handle;
        // SAFETY: this frame's fence has signalled, so its last wait on the semaphore is over.
        let acquire = || unsafe {
            self.functions.acquire_next_image(
                self.owned.handle,
                ACQUIRE_TIMEOUT_NANOSECONDS,
                free,
                vk::Fence::null(),
            )
        };
        let outcome = match attempt(Call::Acquire, acquire) {
            #[cfg(test)]
            Err(vk::Result::SUBOPTIMAL_KHR) => acquire().map(|(index, _)| (index, true)),
            outcome => outcome,
        };
        let (index, suboptimal) = match outcome {
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => return Ok(None),
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => {
                self.stale = true;
                return Ok(None);
            }
            other => other.doing("get an image from the window")?,
        };
        // A suboptimal image was acquired all the same, so it must be presented.
        self.stale |= suboptimal;
        self.unclaimed = Some(free);
        let (view, drawn) = &self.images[index as usize];
        Ok(Some(Acquired { index, view: view.clone(), free, drawn: drawn.handle }))
    }

    /// Presents `image`, once its frame has been submitted. Returns whether the image fits the window.
    pub fn present(&mut self, image: Acquired) -> Result<bool> {
        self.unclaimed = None;
        let (waits, swapchains, indices) = ([image.drawn], [self.owned.handle], [image.index]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&waits)
            .swapchains(&swapchains)
            .image_indices(&indices);
        // SAFETY: the image was acquired, and the submitted frame leaves it ready and signals `drawn`.
        let outcome = unsafe { self.functions.queue_present(self.owned.device.queue, &info) };
        // Even a presentation that fails waits for its semaphore, so tests fail it afterwards.
        match attempt(Call::Present, || outcome) {
            Ok(false) if !self.stale => Ok(true),
            // Some drivers report a swapchain of the wrong size as merely suboptimal. Others report every
            // swapchain so, and asking for another frame each time would make the caller redraw forever.
            Ok(_) | Err(vk::Result::SUBOPTIMAL_KHR) => {
                self.stale = true;
                let capabilities = self.surface.capabilities(self.owned.device.physical)?;
                let extent = choose::extent(&capabilities, self.window_size);
                Ok(extent.is_none_or(|extent| [extent.width, extent.height] == self.size))
            }
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => {
                self.stale = true;
                Ok(false)
            }
            failure => failure.doing("present to the window"),
        }
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        let device = &self.owned.device;
        // A frame failed after acquiring. A semaphore with a pending signal cannot be destroyed, so wait for it.
        if let Some(semaphore) = self.unclaimed {
            let waits = [vk::SemaphoreSubmitInfo::default()
                .semaphore(semaphore)
                .stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)];
            // SAFETY: acquiring has queued the signal that this waits for.
            let _waited_or_lost = unsafe {
                device.raw.queue_submit2(
                    device.queue,
                    &[vk::SubmitInfo2::default().wait_semaphore_infos(&waits)],
                    vk::Fence::null(),
                )
            };
        }
        let _idle_or_lost = device.wait_idle();
    }
}
