//! The two halves of a frame in the viewer. One renderer draws the picture to the host, and another shows it in the window.
//!
//! A queue runs its submissions in order. So with one device, the panel would have to wait for every slow picture.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use ash::vk::{self, ImageUsageFlags as Use};

use super::frame::FrameLoop;
use super::post::PresentPass;
use super::snapshot::{Delivery, Request};
use super::{Renderer, record};
use crate::gpu::Usage::{Acquired, ColorAttachment, Present};
use crate::gpu::{Barrier, Device, ImageDescription, ImageView};
use crate::{Image, Result};

/// What draws over the picture in a window.
pub trait Overlay {
    /// The part of a window of this size that the picture gets; never empty.
    fn picture_area(&self, window: [u32; 2]) -> vk::Rect2D;

    /// Called before the frame is recorded, while the queue is free for uploads. Two frames are in flight: all but the latest
    /// one have finished.
    fn prepare(&mut self, format: vk::Format) -> Result<()>;

    /// Records draws inside dynamic rendering to the swapchain image, which has no depth. An error is reported when the frame
    /// is submitted.
    fn record(&mut self, commands: vk::CommandBuffer, extent: vk::Extent2D) -> Result<()>;
}

/// A picture for a window. It is uploaded once, however many frames show it.
pub struct ShownImage {
    image: Image,
    on_device: Option<Arc<ImageView>>,
}

impl From<Image> for ShownImage {
    fn from(image: Image) -> Self {
        Self { image, on_device: None }
    }
}

impl Renderer {
    /// Draws the next of a picture's frames: first a preview, and then each subframe. Returns the picture so far, and whether
    /// it is what [`render`](Self::render) gives.
    pub(crate) fn refine(&mut self, request: Request, from_the_start: bool) -> Result<(Image, bool)> {
        self.checked(|frame_loop| {
            if from_the_start {
                frame_loop.refinement = Default::default();
            }
            let request = frame_loop.refinement.next_frame(request);
            loop {
                let pending = frame_loop.start_readback(request, Delivery::HostForWindow)?;
                if let Some(image) = frame_loop.take_image(&pending)? {
                    return Ok((image, pending.frame.is_refined && frame_loop.refinement.advance(request)));
                }
            }
        })
    }

    /// Shows `picture` in the window, which has `size`. Returns whether the window is up to date.
    pub(crate) fn show(
        &mut self,
        picture: &mut ShownImage,
        size: [u32; 2],
        overlay: &mut dyn Overlay,
    ) -> Result<bool> {
        self.in_window(|frame_loop| {
            let Some(swapchain) = frame_loop.fit_swapchain(size)? else { return Ok(true) };
            let slot = frame_loop.frames.current();
            frame_loop.show(picture, swapchain, overlay).inspect_err(|error| frame_loop.recover(slot, error))
        })
    }

    /// A flag that this renderer sets whenever it compiles a pipeline.
    pub(crate) fn report_compiles_to(&mut self, flag: Arc<AtomicBool>) {
        self.frame_loop.preparer.resources.pipelines.has_compiled = flag;
    }

    /// The device, for an overlay to create its resources on.
    pub(crate) fn shared_device(&self) -> Arc<Device> {
        self.frame_loop.device.clone()
    }
}

impl FrameLoop {
    fn show(
        &mut self,
        ShownImage { image, on_device }: &mut ShownImage,
        (format, size): (vk::Format, [u32; 2]),
        overlay: &mut dyn Overlay,
    ) -> Result<bool> {
        let (slot, resources) = (self.frames.current(), &mut self.preparer.resources);
        self.frames.begin()?;
        overlay.prepare(format)?;
        let texture = match on_device {
            Some(texture) => texture,
            None => {
                resources.uploads.free_what_is_idle();
                resources.sets.sweep();
                let description = ImageDescription::new(
                    image.size,
                    vk::Format::R8G8B8A8_UNORM,
                    Use::SAMPLED | Use::TRANSFER_DST,
                );
                on_device.insert(resources.uploads.texture(
                    &self.device,
                    "the picture",
                    description,
                    &[&image.rgba],
                    true,
                )?)
            }
        };
        let pass = PresentPass::new(resources, texture, true, (format, size), overlay.picture_area(size))?;
        resources.pipelines.compile_wanted()?;
        let swapchain =
            self.window.as_mut().and_then(|window| window.swapchain.as_mut()).expect("it has been fitted");
        // Without an image the frame still runs, for its upload.
        let acquired = swapchain.acquire(slot)?;

        let recorder = self.frames.recorder();
        record::uploads(recorder, &resources.uploads.pending);
        if let Some(view) = acquired.as_ref().map(|image| &image.view) {
            recorder.barrier([Barrier::image(view, Acquired, ColorAttachment)]);
            pass.record(recorder, view, |recorder| {
                recorder.with_command_buffer(|commands| overlay.record(commands, view.area().extent));
            });
            recorder.barrier([Barrier::image(view, ColorAttachment, Present)]);
        }

        self.frames.submit(acquired.as_ref())?;
        self.preparer.uploaded();
        acquired.map_or(Ok(false), |image| swapchain.present(image))
    }
}
