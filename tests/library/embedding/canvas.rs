//! The host's own images, and its pipeline, which draws flat quads.
#![allow(clippy::undocumented_unsafe_blocks, reason = "the validation layer checks every call")]

use ash::vk::{
    self, AccessFlags2 as Access, Format, Handle, ImageLayout as Layout, PipelineStageFlags2 as Stage,
};
use fogbank::embed;
use glam::{Mat4, Vec4};

use super::host::Host;

const VERTEX: &str = "#version 450
layout(push_constant) uniform Quad { mat4 clip_from_mesh; vec4 own; };
layout(location = 0) flat out vec4 color;
void main() {
    gl_Position = clip_from_mesh * vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 0.5, 0.0, 1.0);
    color = own;
}";
const FRAGMENT: &str = "#version 450
layout(location = 0) flat in vec4 color;
layout(location = 0) out vec4 pixel;
void main() { pixel = color; }";

#[derive(Clone, Copy, Debug)]
pub struct Formats {
    pub color: Format,
    pub depth: Format,
    pub samples: u32,
    pub reversed: bool,
    pub flipped_viewport: bool,
}

type Usage = (Stage, Access, Layout);
/// As the documentation has them.
const COLOR: Usage = (
    Stage::COLOR_ATTACHMENT_OUTPUT,
    Access::from_raw(Access::COLOR_ATTACHMENT_READ.as_raw() | Access::COLOR_ATTACHMENT_WRITE.as_raw()),
    Layout::COLOR_ATTACHMENT_OPTIMAL,
);
const DEPTH: Usage = (
    Stage::from_raw(Stage::EARLY_FRAGMENT_TESTS.as_raw() | Stage::LATE_FRAGMENT_TESTS.as_raw()),
    Access::from_raw(
        Access::DEPTH_STENCIL_ATTACHMENT_READ.as_raw() | Access::DEPTH_STENCIL_ATTACHMENT_WRITE.as_raw(),
    ),
    Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
);
const SOURCE: Usage = (Stage::TRANSFER, Access::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL);

fn afresh((stage, access, _): Usage) -> Usage {
    (stage, access, Layout::UNDEFINED)
}

struct Attachment(vk::Image, vk::ImageView, vk::DeviceMemory, vk::ImageAspectFlags);

pub struct Canvas<'a> {
    host: &'a Host,
    pub formats: Formats,
    pub size: [u32; 2],
    color: Attachment,
    depth: Attachment,
    resolved: Attachment,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
}

/// The bytes of a frame, once that has finished.
pub struct Readback(vk::Buffer, vk::DeviceMemory, usize);

impl<'a> Canvas<'a> {
    pub fn new(host: &'a Host, formats: Formats, size: [u32; 2]) -> Self {
        use vk::{ImageAspectFlags as Aspect, ImageUsageFlags as Use};
        let attachment = |format, samples, usage, aspect| unsafe {
            let info = vk::ImageCreateInfo::default()
                .image_type(vk::ImageType::TYPE_2D)
                .format(format)
                .extent(extent(size).into())
                .mip_levels(1)
                .array_layers(1)
                .samples(vk::SampleCountFlags::from_raw(samples))
                .usage(usage | Use::SAMPLED);
            let image = host.device.create_image(&info, None).unwrap();
            let memory = host.allocate(host.device.get_image_memory_requirements(image), Default::default());
            host.device.bind_image_memory(image, memory, 0).unwrap();
            let info = vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D);
            let view =
                host.device.create_image_view(&info.format(format).subresource_range(range(aspect)), None);
            let stencil = if format == Format::D32_SFLOAT_S8_UINT { Aspect::STENCIL } else { aspect };
            Attachment(image, view.unwrap(), memory, aspect | stencil)
        };
        let (Formats { color, depth, samples, .. }, copied) =
            (formats, Use::COLOR_ATTACHMENT | Use::TRANSFER_SRC);
        let ranges = [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::VERTEX).size(80)];
        let layout = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&ranges);
        let layout = unsafe { host.device.create_pipeline_layout(&layout, None) }.unwrap();
        Self {
            host,
            formats,
            size,
            color: attachment(color, samples, copied, Aspect::COLOR),
            depth: attachment(depth, samples, Use::DEPTH_STENCIL_ATTACHMENT, Aspect::DEPTH),
            resolved: attachment(color, 1, copied, Aspect::COLOR),
            layout,
            pipeline: pipeline(&host.device, layout, formats, size),
        }
    }

    /// Without its depth.
    pub fn frame(&self) -> embed::Frame {
        embed::Frame::new(lent(&self.color, self.formats.color), self.size)
            .with_samples(self.formats.samples)
            .with_flipped_viewport(self.formats.flipped_viewport)
    }

    pub fn depth(&self) -> embed::Image {
        lent(&self.depth, self.formats.depth)
    }

    fn barrier(&self, commands: vk::CommandBuffer, image: &Attachment, from: Usage, to: Usage) {
        let barrier = vk::ImageMemoryBarrier2::default().image(image.0).subresource_range(range(image.3));
        let barrier = barrier.src_stage_mask(from.0).src_access_mask(from.1).old_layout(from.2);
        let barriers = [barrier.dst_stage_mask(to.0).dst_access_mask(to.1).new_layout(to.2)];
        let dependency = vk::DependencyInfo::default().image_memory_barriers(&barriers);
        unsafe { self.host.device.cmd_pipeline_barrier2(commands, &dependency) };
    }

    /// Each quad is its matrix to clip space and its colour, as the shader writes it.
    pub fn draw(&self, commands: vk::CommandBuffer, sky: Vec4, quads: &[(Mat4, Vec4)]) {
        self.barrier(commands, &self.color, afresh(COLOR), COLOR);
        self.barrier(commands, &self.depth, afresh(DEPTH), DEPTH);
        let cleared = |image: &Attachment, (.., layout): Usage, float32: Vec4| {
            let value = vk::ClearValue { color: vk::ClearColorValue { float32: float32.into() } };
            let info = vk::RenderingAttachmentInfo::default().image_view(image.1).image_layout(layout);
            info.load_op(vk::AttachmentLoadOp::CLEAR).clear_value(value)
        };
        let colors = [cleared(&self.color, COLOR, sky)];
        let depth = cleared(&self.depth, DEPTH, if self.formats.reversed { Vec4::ZERO } else { Vec4::X });
        let device = &self.host.device;
        unsafe {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, self.pipeline);
            device.cmd_begin_rendering(
                commands,
                &self.rendering().color_attachments(&colors).depth_attachment(&depth),
            );
            for (matrix, color) in quads {
                let bytes = [bytemuck::bytes_of(matrix), bytemuck::bytes_of(color)].concat();
                device.cmd_push_constants(commands, self.layout, vk::ShaderStageFlags::VERTEX, 0, &bytes);
                device.cmd_draw(commands, 4, 1, 0, 0);
            }
            device.cmd_end_rendering(commands);
        }
    }

    fn rendering(&self) -> vk::RenderingInfo<'static> {
        vk::RenderingInfo::default().render_area(extent(self.size).into()).layer_count(1)
    }

    /// Resolves the colour, and leaves it as an attachment.
    pub fn read_back(&self, commands: vk::CommandBuffer) -> Readback {
        let (device, is_resolved) = (&self.host.device, self.formats.samples > 1);
        let source = if is_resolved { &self.resolved } else { &self.color };
        let texel = if self.formats.color == Format::R16G16B16A16_SFLOAT { 8 } else { 4 };
        let bytes = (texel * self.size[0] * self.size[1]) as usize;
        let layer =
            vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
        let all =
            [vk::BufferImageCopy::default().image_subresource(layer).image_extent(extent(self.size).into())];
        let for_host = [vk::MemoryBarrier2::default()
            .src_stage_mask(Stage::TRANSFER)
            .src_access_mask(Access::TRANSFER_WRITE)
            .dst_stage_mask(Stage::HOST)
            .dst_access_mask(Access::HOST_READ)];
        unsafe {
            if is_resolved {
                self.barrier(commands, &self.color, COLOR, COLOR);
                self.barrier(commands, &self.resolved, afresh(COLOR), COLOR);
                let colors = [vk::RenderingAttachmentInfo::default()
                    .image_view(self.color.1)
                    .image_layout(COLOR.2)
                    .resolve_mode(vk::ResolveModeFlags::AVERAGE)
                    .resolve_image_view(self.resolved.1)
                    .resolve_image_layout(COLOR.2)];
                device.cmd_begin_rendering(commands, &self.rendering().color_attachments(&colors));
                device.cmd_end_rendering(commands);
            }
            let info =
                vk::BufferCreateInfo::default().size(bytes as u64).usage(vk::BufferUsageFlags::TRANSFER_DST);
            let buffer = device.create_buffer(&info, None).unwrap();
            let flags = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memory = self.host.allocate(device.get_buffer_memory_requirements(buffer), flags);
            device.bind_buffer_memory(buffer, memory, 0).unwrap();
            self.barrier(commands, source, COLOR, SOURCE);
            device.cmd_copy_image_to_buffer(commands, source.0, SOURCE.2, buffer, &all);
            self.barrier(commands, source, SOURCE, COLOR);
            device.cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().memory_barriers(&for_host));
            Readback(buffer, memory, bytes)
        }
    }

    pub fn take(&self, Readback(buffer, memory, length): Readback) -> Vec<u8> {
        let device = &self.host.device;
        unsafe {
            let start = device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default()).unwrap();
            let bytes = std::slice::from_raw_parts(start.cast::<u8>(), length).to_vec();
            device.destroy_buffer(buffer, None);
            device.free_memory(memory, None);
            bytes
        }
    }
}

impl Drop for Canvas<'_> {
    fn drop(&mut self) {
        let device = &self.host.device;
        unsafe {
            for &Attachment(image, view, memory, _) in [&self.color, &self.depth, &self.resolved] {
                device.destroy_image_view(view, None);
                device.destroy_image(image, None);
                device.free_memory(memory, None);
            }
            device.destroy_pipeline(self.pipeline, None);
            device.destroy_pipeline_layout(self.layout, None);
        }
    }
}

fn lent(image: &Attachment, format: Format) -> embed::Image {
    embed::Image::new(image.0.as_raw(), image.1.as_raw(), format.as_raw())
}

fn extent([width, height]: [u32; 2]) -> vk::Extent2D {
    vk::Extent2D { width, height }
}

fn range(aspect: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1)
}

fn pipeline(
    device: &ash::Device,
    layout: vk::PipelineLayout,
    formats: Formats,
    size: [u32; 2],
) -> vk::Pipeline {
    let compiler = shaderc::Compiler::new().unwrap();
    let sources = [
        (VERTEX, shaderc::ShaderKind::Vertex, vk::ShaderStageFlags::VERTEX),
        (FRAGMENT, shaderc::ShaderKind::Fragment, vk::ShaderStageFlags::FRAGMENT),
    ];
    let stages = sources.map(|(source, kind, stage)| {
        let spirv = compiler.compile_into_spirv(source, kind, "quad", "main", None).unwrap();
        let module = unsafe {
            device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(spirv.as_binary()), None)
        };
        vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module.unwrap()).name(c"main")
    });
    let [width, height] = size.map(|side| side as f32);
    let viewport = vk::Viewport::default().width(width).max_depth(1.0);
    let viewports =
        [if formats.flipped_viewport { viewport.y(height).height(-height) } else { viewport.height(height) }];
    let (scissors, colors) = ([extent(size).into()], [formats.color]);
    let opaque =
        [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let states = (
        vk::PipelineVertexInputStateCreateInfo::default(),
        vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_STRIP),
        vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors),
        vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0),
        vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::from_raw(formats.samples)),
        vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(if formats.reversed { vk::CompareOp::GREATER } else { vk::CompareOp::LESS }),
        vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque),
    );
    let mut rendering = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(&colors)
        .depth_attachment_format(formats.depth);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&states.0)
        .input_assembly_state(&states.1)
        .viewport_state(&states.2)
        .rasterization_state(&states.3)
        .multisample_state(&states.4)
        .depth_stencil_state(&states.5)
        .color_blend_state(&states.6)
        .layout(layout)
        .push_next(&mut rendering);
    unsafe {
        let pipeline = device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None).unwrap()[0];
        stages.iter().for_each(|stage| device.destroy_shader_module(stage.module, None));
        pipeline
    }
}
