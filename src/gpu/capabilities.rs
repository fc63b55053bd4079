//! What a device can do, read once into plain data. Every choice is a pure function of it.

use std::ffi::CStr;

use ash::{khr, vk};

use super::failure::Doing;
use super::quirks::Quirks;
use super::{Instance, Surface};
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub struct Capabilities {
    pub name: String,
    pub driver: String,
    pub kind: vk::PhysicalDeviceType,
    pub api_version: u32,
    pub queue_families: Vec<QueueFamily>,
    pub swapchain: bool,
    /// The device is not fully conformant, as under MoltenVK, so `VK_KHR_portability_subset` must be enabled.
    pub portability_subset: bool,
    pub quirks: Quirks,
    /// The device draws only the viewer's drafts, which have coarse shadows and fog, and give no warnings.
    pub is_for_drafts: bool,
    /// Differs between devices and drivers that cannot share compiled pipelines.
    pub pipeline_cache_id: String,

    pub dual_source_blending: bool,
    pub fragment_stores: bool,
    pub sample_rate_shading: bool,
    pub anisotropy: Option<f32>,
    /// The largest point size in pixels, which is 1 without the feature `largePoints`.
    pub max_point_size: f32,
    /// Whether `R32G32B32A32_SFLOAT` attachments support blending, at all of the `sample_counts`.
    pub blends_32_bit_floats: bool,

    /// The sample counts of colour and depth attachments that are also sampled.
    pub sample_counts: vk::SampleCountFlags,
    pub max_image_side: u32,
    /// The largest side of a 3D image.
    pub max_grid_side: u32,
    /// The most samplers that one shader stage can use.
    pub max_samplers: u32,
    pub sub_pixel_bits: u32,
    pub max_storage_range: u64,
    pub uniform_alignment: u64,
    /// The flags of each memory type, by its index.
    pub memory_types: Vec<vk::MemoryPropertyFlags>,
    /// The size in bytes of the largest device-local heap.
    pub device_heap: u64,
    pub nanoseconds_per_tick: f32,
    /// The depth attachment formats, the most precise first, and whether each can be sampled.
    pub depth_formats: Vec<(vk::Format, bool)>,
}

#[derive(Clone, Copy, Debug)]
pub struct QueueFamily {
    pub flags: vk::QueueFlags,
    pub timestamp_bits: u32,
    /// Whether the family can present to the renderer's window. True if there is no window.
    pub presents: bool,
}

impl Capabilities {
    pub fn read(instance: &Instance, device: vk::PhysicalDevice, surface: Option<&Surface>) -> Result<Self> {
        let raw = &instance.raw;
        // SAFETY: `device` is one of this instance's, and these calls only fill in what they are given.
        let (properties, features, memory, families, extensions) = unsafe {
            (
                raw.get_physical_device_properties(device),
                raw.get_physical_device_features(device),
                raw.get_physical_device_memory_properties(device),
                raw.get_physical_device_queue_family_properties(device),
                raw.enumerate_device_extension_properties(device).doing("list a device's extensions")?,
            )
        };
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        if properties.api_version >= vk::API_VERSION_1_2 {
            let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
            // SAFETY: as above; the device knows this structure from Vulkan 1.2 on.
            unsafe { raw.get_physical_device_properties2(device, &mut chain) };
        }
        let depth_format = |format| {
            // SAFETY: as above.
            let uses =
                unsafe { raw.get_physical_device_format_properties(device, format) }.optimal_tiling_features;
            let sampled = uses.contains(vk::FormatFeatureFlags::SAMPLED_IMAGE);
            uses.contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT).then_some((format, sampled))
        };
        let depth_formats = [vk::Format::D32_SFLOAT, vk::Format::X8_D24_UNORM_PACK32, vk::Format::D16_UNORM];

        let has =
            |name: &CStr| extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
        let text = |name: Result<&CStr, _>| name.unwrap_or_default().to_string_lossy().into_owned();
        let limits = properties.limits;
        let sample_counts = limits.framebuffer_color_sample_counts
            & limits.framebuffer_depth_sample_counts
            & limits.sampled_image_color_sample_counts
            & limits.sampled_image_depth_sample_counts;
        let heaps = memory.memory_heaps_as_slice().iter();
        let device_heaps = heaps.filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
        let queue_families = families.iter().zip(0..).map(|(family, index)| QueueFamily {
            flags: family.queue_flags,
            timestamp_bits: family.timestamp_valid_bits,
            presents: surface.is_none_or(|surface| surface.is_served_by(device, index)),
        });
        Ok(Self {
            is_for_drafts: false,
            name: text(properties.device_name_as_c_str()),
            driver: format!(
                "{} {}",
                text(driver.driver_name_as_c_str()),
                text(driver.driver_info_as_c_str())
            )
            .trim()
            .to_owned(),
            kind: properties.device_type,
            api_version: properties.api_version,
            queue_families: queue_families.collect(),
            swapchain: has(khr::swapchain::NAME),
            portability_subset: has(khr::portability_subset::NAME),
            quirks: Quirks::of(&properties, driver.driver_id),
            pipeline_cache_id: format!(
                "{:x}-{:x}-{:032x}",
                properties.vendor_id,
                properties.device_id,
                u128::from_be_bytes(properties.pipeline_cache_uuid)
            ),
            dual_source_blending: features.dual_src_blend != 0,
            fragment_stores: features.fragment_stores_and_atomics != 0,
            sample_rate_shading: features.sample_rate_shading != 0,
            anisotropy: (features.sampler_anisotropy != 0).then_some(limits.max_sampler_anisotropy),
            max_point_size: if features.large_points != 0 { limits.point_size_range[1] } else { 1.0 },
            blends_32_bit_floats: blends_to(raw, device, vk::Format::R32G32B32A32_SFLOAT, sample_counts),
            sample_counts,
            max_image_side: limits
                .max_image_dimension2_d
                .min(limits.max_framebuffer_width)
                .min(limits.max_framebuffer_height),
            max_grid_side: limits.max_image_dimension3_d,
            max_samplers: limits
                .max_per_stage_descriptor_samplers
                .min(limits.max_per_stage_descriptor_sampled_images),
            sub_pixel_bits: limits.sub_pixel_precision_bits,
            max_storage_range: limits.max_storage_buffer_range.into(),
            uniform_alignment: limits.min_uniform_buffer_offset_alignment,
            memory_types: memory.memory_types_as_slice().iter().map(|kind| kind.property_flags).collect(),
            device_heap: device_heaps.map(|heap| heap.size).max().unwrap_or(0),
            nanoseconds_per_tick: limits.timestamp_period,
            depth_formats: depth_formats.into_iter().filter_map(depth_format).collect(),
        })
    }

    /// Applies the limits and the disabled features that the options ask for.
    pub fn restrict(&mut self, minimum_limits: bool, disabled_features: &[String]) -> Result<()> {
        if minimum_limits {
            self.lower_to_minimums();
        }
        disabled_features.iter().try_for_each(|feature| self.disable(feature))
    }

    /// Keeps only the limits and formats that the specification promises.
    pub fn lower_to_minimums(&mut self) {
        self.kind = vk::PhysicalDeviceType::OTHER;
        self.quirks.disable_all();
        self.sample_counts &= vk::SampleCountFlags::TYPE_1 | vk::SampleCountFlags::TYPE_4;
        self.blends_32_bit_floats = false;
        self.max_image_side = 4096;
        self.max_grid_side = 256;
        self.max_samplers = 16;
        self.max_point_size = self.max_point_size.min(64.0);
        self.max_storage_range = 128 << 20;
        self.uniform_alignment = 256;
        self.queue_families.iter_mut().for_each(|family| family.timestamp_bits = 0);
        // Vulkan guarantees one of the two precise formats, but guarantees sampling only for the 16-bit one.
        self.depth_formats.drain(..self.depth_formats.len().saturating_sub(2));
        self.depth_formats
            .iter_mut()
            .for_each(|(format, sampled)| *sampled = *format == vk::Format::D16_UNORM);
    }

    pub fn disable(&mut self, feature: &str) -> Result<()> {
        match feature {
            "dualSrcBlend" => self.dual_source_blending = false,
            "fragmentStoresAndAtomics" => self.fragment_stores = false,
            "sampleRateShading" => self.sample_rate_shading = false,
            "samplerAnisotropy" => self.anisotropy = None,
            "largePoints" => (self.max_point_size, self.quirks.point_sprites) = (1.0, false),
            "quirks" => self.quirks.disable_all(),
            _ if let Some(name) = feature.strip_prefix("quirk:") => self.quirks.disable(name),
            _ => {
                let known = "dualSrcBlend, fragmentStoresAndAtomics, largePoints, sampleRateShading, samplerAnisotropy and quirks";
                return Err(Error::input(format!("`{feature}` cannot be disabled; {known} can")));
            }
        }
        Ok(())
    }
}

fn blends_to(
    instance: &ash::Instance,
    device: vk::PhysicalDevice,
    format: vk::Format,
    samples: vk::SampleCountFlags,
) -> bool {
    let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::SAMPLED;
    let (flat, tiling) = (vk::ImageType::TYPE_2D, vk::ImageTiling::OPTIMAL);
    // SAFETY: `device` is one of this instance's, and these calls are only queries.
    let (uses, limits) = unsafe {
        (
            instance.get_physical_device_format_properties(device, format).optimal_tiling_features,
            instance.get_physical_device_image_format_properties(
                device,
                format,
                flat,
                tiling,
                usage,
                Default::default(),
            ),
        )
    };
    uses.contains(vk::FormatFeatureFlags::COLOR_ATTACHMENT_BLEND)
        && limits.is_ok_and(|limits| limits.sample_counts.contains(samples))
}
