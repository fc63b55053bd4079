//! Images, their views, and samplers.

use std::sync::Arc;

use ash::vk;

use super::device::Allocation;
use super::failure::Doing;
use super::owned::Owned;
use super::{Device, Memory};
use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageDescription {
    pub size: [u32; 2],
    /// `Some` makes a 3D image.
    pub slices: Option<u32>,
    pub format: vk::Format,
    /// A second format that views may have.
    pub alias: Option<vk::Format>,
    pub usage: vk::ImageUsageFlags,
    pub samples: u32,
    pub levels: u32,
}

impl ImageDescription {
    pub fn new(size: [u32; 2], format: vk::Format, usage: vk::ImageUsageFlags) -> Self {
        Self { size, slices: None, format, alias: None, usage, samples: 1, levels: 1 }
    }

    /// The size of mip level 0, for one of the formats that are read back.
    pub fn is_depth(&self) -> bool {
        self.usage.contains(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT)
    }

    pub fn readback_bytes(&self) -> u64 {
        let texel = match self.format {
            vk::Format::R8G8B8A8_UNORM | vk::Format::D32_SFLOAT => 4,
            vk::Format::R32G32B32A32_SFLOAT | vk::Format::R32G32B32A32_UINT => 16,
            other => unreachable!("no image of {other:?} is read back"),
        };
        texel * u64::from(self.size[0]) * u64::from(self.size[1])
    }

    pub fn level_extent(&self, level: u32) -> vk::Extent3D {
        let [width, height] = self.size.map(|side| (side >> level).max(1));
        vk::Extent3D { width, height, depth: self.slices.unwrap_or(1) }
    }

    pub(super) fn range(&self, levels: std::ops::Range<u32>) -> vk::ImageSubresourceRange {
        use vk::{Format, ImageAspectFlags as Aspect};
        let aspects = match self.format {
            // Only a caller's image has a stencil. Its two aspects change their layout together.
            Format::D16_UNORM_S8_UINT | Format::D24_UNORM_S8_UINT | Format::D32_SFLOAT_S8_UINT => {
                Aspect::DEPTH | Aspect::STENCIL
            }
            _ if self.usage.contains(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT) => Aspect::DEPTH,
            _ => Aspect::COLOR,
        };
        vk::ImageSubresourceRange::default()
            .aspect_mask(aspects)
            .base_mip_level(levels.start)
            .level_count(levels.len() as u32)
            .layer_count(1)
    }
}

pub struct Image {
    pub(super) handle: vk::Image,
    pub description: ImageDescription,
    name: String,
    device: Arc<Device>,
    /// `None` for a swapchain's image, or a caller's.
    _storage: Option<(Owned<vk::Image>, Allocation)>,
}

impl Image {
    pub fn new(device: &Arc<Device>, name: &str, description: ImageDescription) -> Result<Arc<Self>> {
        let mut info = vk::ImageCreateInfo::default()
            .image_type(if description.slices.is_some() {
                vk::ImageType::TYPE_3D
            } else {
                vk::ImageType::TYPE_2D
            })
            .format(description.format)
            .extent(description.level_extent(0))
            .mip_levels(description.levels)
            .array_layers(1)
            .samples(vk::SampleCountFlags::from_raw(description.samples))
            .usage(description.usage);
        // Listing the formats lets a GPU keep the image compressed.
        let formats = [description.format, description.alias.unwrap_or_default()];
        let mut formats = vk::ImageFormatListCreateInfo::default().view_formats(&formats);
        if description.alias.is_some() {
            info = info.flags(vk::ImageCreateFlags::MUTABLE_FORMAT).push_next(&mut formats);
        }
        // SAFETY: callers keep to formats and uses that Vulkan promises, and to the device's limits.
        let owned = Owned::new(device, name, |raw| unsafe { raw.create_image(&info, None) })?;
        // SAFETY: the image has just been made.
        let requirements = unsafe { device.raw.get_image_memory_requirements(owned.handle) };
        let allocation = device.allocate(name, requirements, Memory::Device, None)?;
        // SAFETY: the allocation meets the image's requirements and outlives it.
        unsafe {
            device.raw.bind_image_memory(owned.handle, allocation.raw.memory(), allocation.raw.offset())
        }
        .doing(format_args!("bind {name}"))?;
        let (handle, name, device) = (owned.handle, name.to_owned(), device.clone());
        Ok(Arc::new(Self { handle, description, name, device, _storage: Some((owned, allocation)) }))
    }

    /// Wraps a swapchain's image. The swapchain waits for the device and drops its images before it is destroyed.
    pub(super) fn of_swapchain(
        device: &Arc<Device>,
        name: String,
        handle: vk::Image,
        description: ImageDescription,
    ) -> Arc<Self> {
        device.name(handle, &name);
        Arc::new(Self { handle, description, name, device: device.clone(), _storage: None })
    }
}

pub struct ImageView {
    handle: vk::ImageView,
    /// `None` for an external view.
    _owned: Option<Owned<vk::ImageView>>,
    pub image: Arc<Image>,
}

impl ImageView {
    /// A new image and the view of all of it.
    pub fn of_new_image(
        device: &Arc<Device>,
        name: &str,
        description: ImageDescription,
    ) -> Result<Arc<Self>> {
        Self::new(&Image::new(device, name, description)?, description.format, description.levels)
    }

    /// A view of the first `levels` mip levels. An attachment's view has just one.
    pub fn new(image: &Arc<Image>, format: vk::Format, levels: u32) -> Result<Arc<Self>> {
        let is_3d = image.description.slices.is_some();
        let info = vk::ImageViewCreateInfo::default()
            .image(image.handle)
            .view_type(if is_3d { vk::ImageViewType::TYPE_3D } else { vk::ImageViewType::TYPE_2D })
            .format(format)
            .subresource_range(image.description.range(0..levels));
        // SAFETY: the view keeps its image alive, and has the image's format or its alias.
        let owned =
            Owned::new(&image.device, &image.name, |raw| unsafe { raw.create_image_view(&info, None) })?;
        Ok(Arc::new(Self { handle: owned.handle, _owned: Some(owned), image: image.clone() }))
    }

    /// Wraps the caller's image and view. The caller keeps both alive until the frame has finished.
    pub fn external(
        device: &Arc<Device>,
        (image, handle): (vk::Image, vk::ImageView),
        description: ImageDescription,
    ) -> Arc<Self> {
        let image =
            Image { handle: image, description, name: String::new(), device: device.clone(), _storage: None };
        Arc::new(Self { handle, _owned: None, image: Arc::new(image) })
    }

    pub fn size(&self) -> [u32; 2] {
        self.image.description.size
    }

    pub fn area(&self) -> vk::Rect2D {
        let [width, height] = self.size();
        vk::Extent2D { width, height }.into()
    }

    pub(super) fn handle(&self) -> vk::ImageView {
        self.handle
    }
}

pub struct Sampler(pub(super) Owned<vk::Sampler>);

impl Sampler {
    pub fn new(device: &Arc<Device>, name: &str, info: &vk::SamplerCreateInfo) -> Result<Arc<Self>> {
        // SAFETY: callers ask for anisotropy only where it is enabled.
        Ok(Arc::new(Self(Owned::new(device, name, |raw| unsafe { raw.create_sampler(info, None) })?)))
    }
}
