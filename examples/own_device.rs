//! A Vulkan program that draws a triangle, has fogbank add fog and glass, and writes `own_device.png`.
//!
//! `docs/embedding.md` walks through it. All that concerns fogbank is in `main` and `Gpu::new`,
//! but for the `SAMPLED` usage of the two images.

use std::error::Error;

use ash::vk::{self, Handle};
use fogbank::{Fog, Material, Mesh, Object, Options, Scene, embed};
use glam::camera::rh::{proj, view};
use glam::{Mat4, Vec3};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const SIZE: vk::Extent2D = vk::Extent2D { width: 960, height: 540 };
const COLOR: vk::Format = vk::Format::R8G8B8A8_SRGB;
const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
const SKY: [f32; 4] = [0.55, 0.62, 0.72, 1.0];

const VERTEX_SHADER: &str = "#version 450
layout(push_constant) uniform Camera { mat4 clip_from_world; };
layout(location = 0) out vec3 color;
const vec3 CORNERS[] = { vec3(-2.2, -0.1, 1.2), vec3(2.2, -0.1, 1.2), vec3(0.0, 1.5, -30.0) };
void main() {
    gl_Position = clip_from_world * vec4(CORNERS[gl_VertexIndex], 1.0);
    color = vec3(gl_VertexIndex == 0, gl_VertexIndex == 1, gl_VertexIndex == 2);
}";

const FRAGMENT_SHADER: &str = "#version 450
layout(location = 0) in vec3 color;
layout(location = 0) out vec4 pixel;
void main() { pixel = vec4(color, 1.0); }";

/// What fogbank adds: fog, and three glass teapots that stand half sunk in the triangle.
fn scene() -> Scene {
    let mut scene = Scene::default().with_fog(Fog::default().with_color(SKY).with_start(3.0).with_end(22.0));
    let glass = Material::default().with_color([0.9, 0.9, 1.0, 0.55]).with_specular([1.0; 3]);
    let glass = scene.add_material(glass);
    for position in [[-0.7, 0.0, 0.0], [0.8, 0.2, -2.5], [-0.2, 0.5, -8.0]] {
        scene.objects.push(Object::new(Mesh::teapot()).with_material(glass).with_position(position));
    }
    scene
}

fn main() -> Outcome {
    let view = view::look_at_mat4(Vec3::new(0.0, 1.6, 4.5), Vec3::new(0.0, 0.3, -1.0), Vec3::Y);
    let projection = proj::vulkan::perspective(0.7, SIZE.width as f32 / SIZE.height as f32, 0.1, 100.0);

    // SAFETY: each object is made before it is used, and destroyed once the queue is idle.
    unsafe {
        let gpu = Gpu::new()?;
        let triangle = Triangle::new(&gpu)?;
        let mut fogbank = embed::Renderer::new(&gpu.for_fogbank, &Options::default())?;
        let frame = embed::Frame::new(triangle.color.for_fogbank(), [SIZE.width, SIZE.height])
            .with_depth(triangle.depth.for_fogbank())
            .with_camera(view.to_cols_array_2d(), projection.to_cols_array_2d());

        // A game would carry on after a frame that lacks fragments. A still picture is drawn again.
        let scene = scene();
        loop {
            gpu.device.begin_command_buffer(gpu.commands, &Default::default())?;
            triangle.record(&gpu, projection * view);
            let recorded = fogbank.record(gpu.commands.as_raw(), &scene, 0.0, &frame)?;
            triangle.record_readback(&gpu);
            gpu.submit_and_wait()?;
            if fogbank.finished(recorded)? {
                break;
            }
        }
        triangle.save(&gpu, "own_device.png")?;

        drop(fogbank);
        triangle.destroy(&gpu.device);
        gpu.destroy();
    }
    Ok(())
}

struct Gpu {
    _entry: ash::Entry,
    instance: ash::Instance,
    device: ash::Device,
    queue: vk::Queue,
    memory: vk::PhysicalDeviceMemoryProperties,
    pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    for_fogbank: embed::Device,
}

impl Gpu {
    unsafe fn new() -> Outcome<Self> {
        let needs = embed::needs();
        // SAFETY: every description is complete, and asks only for what the device has.
        unsafe {
            let entry = ash::Entry::load()?;
            let application = vk::ApplicationInfo::default().api_version(needs.api_version);
            let mut info = vk::InstanceCreateInfo::default().application_info(&application);
            // MoltenVK serves only programs that say they know of it.
            let portability = [ash::khr::portability_enumeration::NAME, ash::khr::portability_subset::NAME];
            let [of_instance, of_device] =
                portability.map(|name| vec![name.as_ptr(); cfg!(target_os = "macos").into()]);
            if cfg!(target_os = "macos") {
                info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
            }
            let instance = entry.create_instance(&info.enabled_extension_names(&of_instance), None)?;

            let is_fit = |physical| {
                let has_version =
                    instance.get_physical_device_properties(physical).api_version >= needs.api_version;
                let families = instance.get_physical_device_queue_family_properties(physical);
                let flags = vk::QueueFlags::from_raw(needs.queue_flags);
                let family = families.iter().position(|family| family.queue_flags.contains(flags))?;
                has_version.then_some((physical, family as u32))
            };
            let fit = instance.enumerate_physical_devices()?.into_iter().find_map(is_fit);
            let (physical, family) = fit.ok_or("no device has Vulkan 1.3")?;

            // The two that fogbank requires, and the one that its exact transparency takes.
            let enabled = ["dynamicRendering", "synchronization2", "fragmentStoresAndAtomics"];
            let features = vk::PhysicalDeviceFeatures::default().fragment_stores_and_atomics(true);
            let mut vulkan_1_3 =
                vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
            let queues =
                [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let mut info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&of_device)
                .enabled_features(&features)
                .push_next(&mut vulkan_1_3);
            let mut portable = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
            if !of_device.is_empty() {
                let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut portable);
                instance.get_physical_device_features2(physical, &mut all);
                info = info.push_next(&mut portable);
            }
            let device = instance.create_device(physical, &info, None)?;
            let queue = device.get_device_queue(family, 0);

            let for_fogbank = embed::Device::default()
                .with_get_instance_proc_addr(entry.static_fn().get_instance_proc_addr as usize)
                .with_instance(instance.handle().as_raw())
                .with_physical_device(physical.as_raw())
                .with_device(device.handle().as_raw())
                .with_queue(queue.as_raw())
                .with_queue_family(family)
                .with_enabled(enabled);

            let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            let pool = device.create_command_pool(&info, None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            let memory = instance.get_physical_device_memory_properties(physical);
            Ok(Self { _entry: entry, instance, device, queue, memory, pool, commands, for_fogbank })
        }
    }

    unsafe fn allocate(
        &self,
        needed: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Outcome<vk::DeviceMemory> {
        let suits = |&index: &u32| {
            needed.memory_type_bits >> index & 1 != 0
                && self.memory.memory_types[index as usize].property_flags.contains(flags)
        };
        let index = (0..self.memory.memory_type_count).find(suits).ok_or("no memory suits")?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needed.size).memory_type_index(index);
        // SAFETY: the type is one of the device's.
        Ok(unsafe { self.device.allocate_memory(&info, None) }?)
    }

    unsafe fn submit_and_wait(&self) -> Outcome {
        let submit = vk::SubmitInfo::default().command_buffers(std::slice::from_ref(&self.commands));
        // SAFETY: the command buffer is recording, and is reset only once it has run.
        unsafe {
            self.device.end_command_buffer(self.commands)?;
            self.device.queue_submit(self.queue, &[submit], vk::Fence::null())?;
            self.device.queue_wait_idle(self.queue)?;
            Ok(self.device.reset_command_pool(self.pool, Default::default())?)
        }
    }

    unsafe fn destroy(self) {
        // SAFETY: all else that was made with the device is gone.
        unsafe {
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}

struct Attachment {
    image: vk::Image,
    memory: vk::DeviceMemory,
    view: vk::ImageView,
    format: vk::Format,
    range: vk::ImageSubresourceRange,
}

impl Attachment {
    unsafe fn new(
        gpu: &Gpu,
        format: vk::Format,
        usage: vk::ImageUsageFlags,
        aspect: vk::ImageAspectFlags,
    ) -> Outcome<Self> {
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(SIZE.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            // fogbank reads what has been drawn.
            .usage(usage | vk::ImageUsageFlags::SAMPLED);
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        // SAFETY: the descriptions are complete, and the image has its memory before its view.
        unsafe {
            let image = gpu.device.create_image(&info, None)?;
            let memory = gpu.allocate(
                gpu.device.get_image_memory_requirements(image),
                vk::MemoryPropertyFlags::DEVICE_LOCAL,
            )?;
            gpu.device.bind_image_memory(image, memory, 0)?;
            let info = vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D);
            let view = gpu.device.create_image_view(&info.format(format).subresource_range(range), None)?;
            Ok(Self { image, memory, view, format, range })
        }
    }

    fn for_fogbank(&self) -> embed::Image {
        embed::Image::new(self.image.as_raw(), self.view.as_raw(), self.format.as_raw())
    }

    fn barrier(&self) -> vk::ImageMemoryBarrier2<'static> {
        vk::ImageMemoryBarrier2::default().image(self.image).subresource_range(self.range)
    }
}

/// The program's own drawing.
struct Triangle {
    color: Attachment,
    depth: Attachment,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
    readback: (vk::Buffer, vk::DeviceMemory),
}

impl Triangle {
    const BYTES: u64 = 4 * (SIZE.width * SIZE.height) as u64;

    unsafe fn new(gpu: &Gpu) -> Outcome<Self> {
        use vk::{ImageAspectFlags as Aspect, ImageUsageFlags as Use, MemoryPropertyFlags as Memory};
        let device = &gpu.device;
        let ranges = [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::VERTEX).size(64)];
        let buffer =
            vk::BufferCreateInfo::default().size(Self::BYTES).usage(vk::BufferUsageFlags::TRANSFER_DST);
        // SAFETY: the descriptions are complete.
        unsafe {
            let color =
                Attachment::new(gpu, COLOR, Use::COLOR_ATTACHMENT | Use::TRANSFER_SRC, Aspect::COLOR)?;
            let depth = Attachment::new(gpu, DEPTH, Use::DEPTH_STENCIL_ATTACHMENT, Aspect::DEPTH)?;
            let layout = device.create_pipeline_layout(
                &vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&ranges),
                None,
            )?;
            let buffer = device.create_buffer(&buffer, None)?;
            let memory = gpu.allocate(
                device.get_buffer_memory_requirements(buffer),
                Memory::HOST_VISIBLE | Memory::HOST_COHERENT,
            )?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            Ok(Self {
                color,
                depth,
                layout,
                pipeline: Self::pipeline(device, layout)?,
                readback: (buffer, memory),
            })
        }
    }

    unsafe fn pipeline(device: &ash::Device, layout: vk::PipelineLayout) -> Outcome<vk::Pipeline> {
        let compiler = shaderc::Compiler::new()?;
        let stage = |source, kind, stage| -> Outcome<_> {
            let spirv = compiler.compile_into_spirv(source, kind, "triangle", "main", None)?;
            let info = vk::ShaderModuleCreateInfo::default().code(spirv.as_binary());
            // SAFETY: the code is what shaderc compiled.
            let module = unsafe { device.create_shader_module(&info, None) }?;
            Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
        };
        let stages = [
            stage(VERTEX_SHADER, shaderc::ShaderKind::Vertex, vk::ShaderStageFlags::VERTEX)?,
            stage(FRAGMENT_SHADER, shaderc::ShaderKind::Fragment, vk::ShaderStageFlags::FRAGMENT)?,
        ];
        let no_vertices = vk::PipelineVertexInputStateCreateInfo::default();
        let triangles = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewports =
            [vk::Viewport::default().width(SIZE.width as f32).height(SIZE.height as f32).max_depth(1.0)];
        let scissors = [SIZE.into()];
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::LESS);
        let opaque =
            [vk::PipelineColorBlendAttachmentState::default()
                .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&[COLOR])
            .depth_attachment_format(DEPTH);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&no_vertices)
            .input_assembly_state(&triangles)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .layout(layout)
            .push_next(&mut formats);
        // SAFETY: all that `info` points to lives through the call, after which the modules are not needed.
        unsafe {
            let pipelines = device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
            stages.iter().for_each(|stage| device.destroy_shader_module(stage.module, None));
            Ok(pipelines.map_err(|(_, error)| error)?[0])
        }
    }

    /// Leaves both images as attachments, which is how fogbank takes them.
    unsafe fn record(&self, Gpu { device, commands, .. }: &Gpu, clip_from_world: Mat4) {
        use vk::{AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};
        let barriers = [
            self.color
                .barrier()
                .dst_stage_mask(Stage::COLOR_ATTACHMENT_OUTPUT)
                .dst_access_mask(Access::COLOR_ATTACHMENT_WRITE)
                .new_layout(Layout::COLOR_ATTACHMENT_OPTIMAL),
            self.depth
                .barrier()
                .dst_stage_mask(Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS)
                .dst_access_mask(
                    Access::DEPTH_STENCIL_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
                )
                .new_layout(Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL),
        ];
        let cleared = |attachment: &Attachment, layout, value| {
            let info =
                vk::RenderingAttachmentInfo::default().image_view(attachment.view).image_layout(layout);
            info.load_op(vk::AttachmentLoadOp::CLEAR)
                .store_op(vk::AttachmentStoreOp::STORE)
                .clear_value(value)
        };
        let sky = vk::ClearValue { color: vk::ClearColorValue { float32: SKY } };
        let far = vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } };
        let colors = [cleared(&self.color, Layout::COLOR_ATTACHMENT_OPTIMAL, sky)];
        let depth = cleared(&self.depth, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL, far);
        let rendering = vk::RenderingInfo::default().render_area(SIZE.into()).layer_count(1);
        let matrix = bytemuck::bytes_of(&clip_from_world);
        // SAFETY: the command buffer is recording.
        unsafe {
            device.cmd_pipeline_barrier2(
                *commands,
                &vk::DependencyInfo::default().image_memory_barriers(&barriers),
            );
            device.cmd_begin_rendering(
                *commands,
                &rendering.color_attachments(&colors).depth_attachment(&depth),
            );
            device.cmd_bind_pipeline(*commands, vk::PipelineBindPoint::GRAPHICS, self.pipeline);
            device.cmd_push_constants(*commands, self.layout, vk::ShaderStageFlags::VERTEX, 0, matrix);
            device.cmd_draw(*commands, 3, 1, 0, 0);
            device.cmd_end_rendering(*commands);
        }
    }

    /// Takes the colour image on from how fogbank leaves it.
    unsafe fn record_readback(&self, Gpu { device, commands, .. }: &Gpu) {
        use vk::{AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};
        let drawn = [self
            .color
            .barrier()
            .src_stage_mask(Stage::COLOR_ATTACHMENT_OUTPUT)
            .src_access_mask(Access::COLOR_ATTACHMENT_WRITE)
            .old_layout(Layout::COLOR_ATTACHMENT_OPTIMAL)
            .dst_stage_mask(Stage::COPY)
            .dst_access_mask(Access::TRANSFER_READ)
            .new_layout(Layout::TRANSFER_SRC_OPTIMAL)];
        let copied = [vk::MemoryBarrier2::default()
            .src_stage_mask(Stage::COPY)
            .src_access_mask(Access::TRANSFER_WRITE)
            .dst_stage_mask(Stage::HOST)
            .dst_access_mask(Access::HOST_READ)];
        let layer =
            vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
        let all = [vk::BufferImageCopy::default().image_subresource(layer).image_extent(SIZE.into())];
        // SAFETY: the command buffer is recording, and the buffer has room for the image.
        unsafe {
            device.cmd_pipeline_barrier2(
                *commands,
                &vk::DependencyInfo::default().image_memory_barriers(&drawn),
            );
            device.cmd_copy_image_to_buffer(
                *commands,
                self.color.image,
                Layout::TRANSFER_SRC_OPTIMAL,
                self.readback.0,
                &all,
            );
            device.cmd_pipeline_barrier2(*commands, &vk::DependencyInfo::default().memory_barriers(&copied));
        }
    }

    unsafe fn save(&self, gpu: &Gpu, path: &str) -> Outcome {
        // SAFETY: the mapping covers the buffer, and the device is done with it.
        let bytes = unsafe {
            let start = gpu.device.map_memory(self.readback.1, 0, Self::BYTES, Default::default())?;
            std::slice::from_raw_parts(start.cast(), Self::BYTES as usize)
        };
        Ok(image::save_buffer(path, bytes, SIZE.width, SIZE.height, image::ColorType::Rgba8)?)
    }

    unsafe fn destroy(self, device: &ash::Device) {
        // SAFETY: the queue is idle.
        unsafe {
            for Attachment { image, memory, view, .. } in [self.color, self.depth] {
                device.destroy_image_view(view, None);
                device.destroy_image(image, None);
                device.free_memory(memory, None);
            }
            device.destroy_buffer(self.readback.0, None);
            device.free_memory(self.readback.1, None);
            device.destroy_pipeline(self.pipeline, None);
            device.destroy_pipeline_layout(self.layout, None);
        }
    }
}
