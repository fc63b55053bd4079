//! Draws egui's triangles, and gives the picture its place beside them.

use std::sync::Arc;

use ash::vk;
use egui::epaint::ImageDelta;
use egui_ash_renderer::allocator::DefaultAllocator;
use egui_ash_renderer::{DynamicRendering, RenderMode, RendererError};
use winit::window::Window;

use crate::gpu::{Device, FRAMES_IN_FLIGHT, choose};
use crate::render::Overlay;
use crate::{Error, ErrorKind, Result};

type EguiRenderer = egui_ash_renderer::Renderer<DefaultAllocator>;

/// The corner and the size of the picture, in pixels. It lies beside the panel and in the window's shape, so that
/// it shows just what a screenshot would.
pub(super) fn picture_beside(panel_width: u32, [width, height]: [u32; 2]) -> ([u32; 2], [u32; 2]) {
    let left = panel_width.min(width.saturating_sub(1));
    let down = (u64::from(height) * u64::from(width - left)).div_ceil(width.max(1).into()) as u32;
    ([left, (height - down) / 2], [width - left, down])
}

/// The panel's Vulkan objects.
pub(super) struct Painter {
    context: egui::Context,
    window: Arc<Window>,
    triangles: Vec<egui::ClippedPrimitive>,
    pixels_per_point: f32,
    /// The panel's width in pixels, which is 0 while it is hidden.
    panel_width: u32,
    atlas_is_stale: bool,
    /// Made for one swapchain format, when there is first something to draw.
    pipeline: Option<(vk::Format, EguiRenderer)>,
    upload_pool: vk::CommandPool,
    /// This is the last field, so that the device outlives the fields above.
    device: Arc<Device>,
}

impl Painter {
    pub fn new(device: Arc<Device>, context: egui::Context, window: Arc<Window>) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::TRANSIENT)
            .queue_family_index(device.queue_family);
        // SAFETY: `device` keeps the device alive, and the family is that of its queue.
        let upload_pool = unsafe { device.raw.create_command_pool(&info, None) }.map_err(failed)?;
        let (triangles, pipeline) = (Vec::new(), None);
        Ok(Self {
            context,
            window,
            triangles,
            pixels_per_point: 1.0,
            panel_width: 0,
            atlas_is_stale: true,
            pipeline,
            upload_pool,
            device,
        })
    }

    /// Takes what the next frame will show, and the panel's width in points.
    pub fn set(&mut self, output: &mut egui::FullOutput, panel_width: f32) {
        self.panel_width = (panel_width * output.pixels_per_point).round() as u32;
        self.atlas_is_stale |= !output.textures_delta.is_empty();
        output.textures_delta.clear();
        self.pixels_per_point = output.pixels_per_point;
        self.triangles = self.context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
    }

    /// The picture's top left corner and its size, in a window of `size`.
    pub fn picture(&self, size: [u32; 2]) -> ([u32; 2], [u32; 2]) {
        picture_beside(self.panel_width, size)
    }

    /// egui-ash-renderer frees what it replaces at once, without regard for frames in flight.
    fn wait_for_frames(&self) -> Result<()> {
        // SAFETY: the renderer and the painter use the queue from this thread alone.
        unsafe { self.device.raw.queue_wait_idle(self.device.queue) }.map_err(failed)
    }

    fn upload(&mut self, id: egui::TextureId, image: &ImageDelta) -> Result<()> {
        self.wait_for_frames()?;
        let (_, pipeline) = self.pipeline.as_mut().expect("it comes before its textures");
        pipeline.set_texture(self.device.queue, self.upload_pool, id, image).map_err(failed)
    }

    fn new_pipeline(&self, format: vk::Format) -> Result<EguiRenderer> {
        let mode = RenderMode::DynamicRendering(DynamicRendering {
            color_attachment_format: format,
            depth_attachment_format: None,
            stencil_attachment_format: None,
        });
        let options = egui_ash_renderer::Options {
            in_flight_frames: FRAMES_IN_FLIGHT,
            srgb_framebuffer: choose::encodes_srgb(format),
            ..Default::default()
        };
        let Device { instance, physical, raw, .. } = &*self.device;
        EguiRenderer::with_default_allocator(&instance.raw, *physical, raw.clone(), mode, options)
            .map_err(failed)
    }
}

impl Overlay for Painter {
    fn picture_area(&self, size: [u32; 2]) -> vk::Rect2D {
        let ([x, y], [width, height]) = self.picture(size);
        vk::Rect2D {
            offset: vk::Offset2D { x: x as i32, y: y as i32 },
            extent: vk::Extent2D { width, height },
        }
    }

    fn prepare(&mut self, format: vk::Format) -> Result<()> {
        if self.triangles.is_empty() {
            return Ok(());
        }
        if self.pipeline.as_ref().is_none_or(|(made_for, _)| *made_for != format) {
            self.wait_for_frames()?;
            self.pipeline = Some((format, self.new_pipeline(format)?));
            self.atlas_is_stale = true;
        }
        if self.atlas_is_stale {
            // Always the whole atlas: egui-ash-renderer's partial update starts from the undefined
            // layout, which lets a GPU discard the glyphs that were there.
            let atlas =
                ImageDelta::full(self.context.fonts(|fonts| fonts.image()), egui::TextureOptions::LINEAR);
            self.upload(egui::TextureId::default(), &atlas)?;
        }
        self.atlas_is_stale = false;
        Ok(())
    }

    fn record(&mut self, commands: vk::CommandBuffer, extent: vk::Extent2D) -> Result<()> {
        if let Some((_, pipeline)) = &mut self.pipeline {
            pipeline.cmd_draw(commands, extent, self.pixels_per_point, &self.triangles).map_err(failed)?;
        }
        // Wayland then holds back redraws until this frame is shown, so a minimised window rests
        // instead of blocking in the driver. Only here is it certain that a present follows.
        self.window.pre_present_notify();
        Ok(())
    }
}

impl Drop for Painter {
    fn drop(&mut self) {
        // This fails only on a lost device, which runs nothing any more.
        self.wait_for_frames().ok();
        // SAFETY: the queue is idle, and `device` still holds the device.
        unsafe { self.device.raw.destroy_command_pool(self.upload_pool, None) };
    }
}

fn failed(error: impl Into<RendererError>) -> Error {
    let error = error.into();
    let kind = match error {
        RendererError::Vulkan(vk::Result::ERROR_DEVICE_LOST) => ErrorKind::DeviceLost,
        RendererError::Vulkan(
            vk::Result::ERROR_OUT_OF_HOST_MEMORY | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY,
        ) => ErrorKind::OutOfMemory,
        _ => ErrorKind::Driver,
    };
    Error::new(kind, format!("cannot draw the panel: {error}"))
}
