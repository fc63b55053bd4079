//! Pipelines, made from plain descriptions that can serve as cache keys.

use std::sync::{Arc, OnceLock};

use ash::prelude::VkResult;
use ash::vk;

use super::owned::Owned;
use super::specialize::specialize;
use super::{Device, PipelineCache, SetLayout};
use crate::Result;

/// A pipeline does not need its modules once it is made.
fn module(
    device: &Arc<Device>,
    name: &str,
    spirv: &[u8],
    constants: &[u32],
) -> Result<Owned<vk::ShaderModule>> {
    let words = specialize(spirv, constants, &device.capabilities.quirks);
    let info = vk::ShaderModuleCreateInfo::default().code(&words);
    // SAFETY: the code is shaderc's output, or an equivalent rewrite of it.
    Owned::new(device, name, |raw| unsafe { raw.create_shader_module(&info, None) })
}

pub struct PipelineLayout {
    pub(super) owned: Owned<vk::PipelineLayout>,
    sets: Vec<Arc<SetLayout>>,
}

impl PipelineLayout {
    pub(super) const PUSH_STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
        vk::ShaderStageFlags::VERTEX.as_raw()
            | vk::ShaderStageFlags::FRAGMENT.as_raw()
            | vk::ShaderStageFlags::COMPUTE.as_raw(),
    );

    /// Every layout has all 128 bytes of push constants that Vulkan guarantees.
    pub fn new(device: &Arc<Device>, sets: Vec<Arc<SetLayout>>) -> Result<Arc<Self>> {
        let handles: Vec<_> = sets.iter().map(|set| set.owned.handle).collect();
        let ranges = [vk::PushConstantRange { stage_flags: Self::PUSH_STAGES, offset: 0, size: 128 }];
        let info =
            vk::PipelineLayoutCreateInfo::default().set_layouts(&handles).push_constant_ranges(&ranges);
        // SAFETY: the set layouts are alive.
        let create = |raw: &ash::Device| unsafe { raw.create_pipeline_layout(&info, None) };
        Ok(Arc::new(Self { owned: Owned::new(device, "a pipeline layout", create)?, sets }))
    }

    /// The number of leading set layouts that the two pipeline layouts share.
    pub(super) fn sets_in_common(&self, other: &Self) -> usize {
        self.sets.iter().zip(&other.sets).take_while(|(own, other)| Arc::ptr_eq(own, other)).count()
    }
}

/// One vertex buffer binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VertexStream {
    pub location: u32,
    /// Each attribute's location relative to `location`, its format and its offset.
    pub attributes: &'static [(u32, vk::Format, u32)],
    pub stride: u32,
    pub rate: vk::VertexInputRate,
}

/// The op and the source's and destination's factors, for colour and for alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlendState {
    pub color: (vk::BlendOp, vk::BlendFactor, vk::BlendFactor),
    pub alpha: (vk::BlendOp, vk::BlendFactor, vk::BlendFactor),
}

/// The static state of a graphics pipeline. The viewport, the scissor, the blend constant and
/// [`RasterState`](super::RasterState) are dynamic.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GraphicsState {
    pub streams: Vec<VertexStream>,
    pub topology: vk::PrimitiveTopology,
    pub samples: u32,
    /// The colour attachments' formats. All share `blend` and `channels`, as `independentBlend` is optional.
    pub colors: Vec<vk::Format>,
    pub blend: Option<BlendState>,
    pub channels: vk::ColorComponentFlags,
    pub depth: Option<vk::Format>,
}

impl Default for GraphicsState {
    fn default() -> Self {
        Self {
            streams: Vec::new(),
            topology: vk::PrimitiveTopology::TRIANGLE_LIST,
            samples: 1,
            colors: Vec::new(),
            blend: None,
            channels: vk::ColorComponentFlags::RGBA,
            depth: None,
        }
    }
}

/// A frame can be prepared with a pipeline that is not compiled yet, so that all the frame's pipelines compile together.
pub struct Pipeline {
    compiled: OnceLock<Owned<vk::Pipeline>>,
    pub(super) bind_point: vk::PipelineBindPoint,
    pub(super) layout: Arc<PipelineLayout>,
    pub(super) draws_triangles: bool,
}

impl Pipeline {
    /// A graphics pipeline has a `state`, and a compute pipeline has none. Compile it before it is bound.
    pub fn new(layout: &Arc<PipelineLayout>, state: Option<&GraphicsState>) -> Arc<Self> {
        Arc::new(Self {
            compiled: OnceLock::new(),
            bind_point: state.map_or(vk::PipelineBindPoint::COMPUTE, |_| vk::PipelineBindPoint::GRAPHICS),
            layout: layout.clone(),
            draws_triangles: state.is_some_and(|it| it.topology == vk::PrimitiveTopology::TRIANGLE_LIST),
        })
    }

    pub fn is_compiled(&self) -> bool {
        self.compiled.get().is_some()
    }

    pub(super) fn handle(&self) -> vk::Pipeline {
        self.compiled.get().expect("a frame's pipelines are compiled before it is recorded").handle
    }

    /// `constants[n]` is the specialization constant with id `n`.
    pub fn compile_graphics(
        &self,
        cache: &PipelineCache,
        name: &str,
        (vertex, fragment): (&[u8], Option<&[u8]>),
        constants: &[u32],
        state: &GraphicsState,
    ) -> Result<()> {
        let layout = &self.layout;
        let load = |spirv| module(&layout.owned.device, name, spirv, constants);
        let (vertex, fragment) = (load(vertex)?, fragment.map(load).transpose()?);
        let mut stages = vec![stage(vk::ShaderStageFlags::VERTEX, &vertex)];
        stages.extend(fragment.as_ref().map(|module| stage(vk::ShaderStageFlags::FRAGMENT, module)));

        let (mut bindings, mut attributes) = (Vec::new(), Vec::new());
        for (stream, binding) in state.streams.iter().zip(0..) {
            bindings.push(vk::VertexInputBindingDescription {
                binding,
                stride: stream.stride,
                input_rate: stream.rate,
            });
            for &(place, format, offset) in stream.attributes {
                let location = stream.location + place;
                attributes.push(vk::VertexInputAttributeDescription { location, binding, format, offset });
            }
        }
        let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(state.topology);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::from_raw(state.samples));
        let depth = vk::PipelineDepthStencilStateCreateInfo::default();

        let mut attachment =
            vk::PipelineColorBlendAttachmentState::default().color_write_mask(state.channels);
        if let Some(BlendState { color, alpha }) = state.blend {
            attachment.blend_enable = vk::TRUE;
            (
                attachment.color_blend_op,
                attachment.src_color_blend_factor,
                attachment.dst_color_blend_factor,
            ) = color;
            (
                attachment.alpha_blend_op,
                attachment.src_alpha_blend_factor,
                attachment.dst_alpha_blend_factor,
            ) = alpha;
        }
        let attachments = vec![attachment; state.colors.len()];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);

        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&[
            vk::DynamicState::VIEWPORT,
            vk::DynamicState::SCISSOR,
            vk::DynamicState::BLEND_CONSTANTS,
            vk::DynamicState::CULL_MODE,
            vk::DynamicState::FRONT_FACE,
            vk::DynamicState::DEPTH_TEST_ENABLE,
            vk::DynamicState::DEPTH_COMPARE_OP,
            vk::DynamicState::DEPTH_WRITE_ENABLE,
            vk::DynamicState::DEPTH_BIAS_ENABLE,
            vk::DynamicState::DEPTH_BIAS,
        ]);
        // With dynamic rendering, the attachments' formats stand in for a render pass.
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&state.colors)
            .depth_attachment_format(state.depth.unwrap_or_default());
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&vertex_input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(layout.owned.handle)
            .push_next(&mut rendering);
        #[cfg(test)]
        let info = info.flags(super::statistics::flags());

        let create = |raw: &ash::Device| {
            // SAFETY: everything that `info` points to lives through the call.
            only(unsafe { raw.create_graphics_pipelines(cache.handle(), &[info], None) })
        };
        self.keep(name, create)
    }

    pub fn compile_compute(
        &self,
        cache: &PipelineCache,
        name: &str,
        spirv: &[u8],
        constants: &[u32],
    ) -> Result<()> {
        let layout = &self.layout;
        let module = module(&layout.owned.device, name, spirv, constants)?;
        let stage = stage(vk::ShaderStageFlags::COMPUTE, &module);
        let info = vk::ComputePipelineCreateInfo::default()
            .flags(vk::PipelineCreateFlags::DISPATCH_BASE)
            .stage(stage)
            .layout(layout.owned.handle);
        #[cfg(test)]
        let info = info.flags(info.flags | super::statistics::flags());
        let create = |raw: &ash::Device| {
            // SAFETY: everything that `info` points to lives through the call.
            only(unsafe { raw.create_compute_pipelines(cache.handle(), &[info], None) })
        };
        self.keep(name, create)
    }

    fn keep(&self, name: &str, create: impl FnOnce(&ash::Device) -> VkResult<vk::Pipeline>) -> Result<()> {
        let (device, start) = (&self.layout.owned.device, std::time::Instant::now());
        let pipeline = Owned::new(device, name, create)?;
        log::debug!("{name} was compiled in {:.0?}", start.elapsed());
        #[cfg(test)]
        super::statistics::note(device, name, pipeline.handle);
        self.compiled.get_or_init(|| pipeline);
        Ok(())
    }
}

fn stage(
    stage: vk::ShaderStageFlags,
    module: &Owned<vk::ShaderModule>,
) -> vk::PipelineShaderStageCreateInfo<'static> {
    vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module.handle).name(c"main")
}

fn only(
    made: Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
) -> Result<vk::Pipeline, vk::Result> {
    made.map(|pipelines| pipelines[0]).map_err(|(_, failure)| failure)
}
