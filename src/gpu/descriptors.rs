//! Descriptor sets, written once and found again by what they hold.
//!
//! A set is never rewritten, so it cannot change under a frame in flight.

use std::any::Any;
use std::sync::{Arc, Weak};

use ash::vk;
use rustc_hash::FxHashMap;

use super::failure::Doing;
use super::owned::Owned;
use super::{Buffer, Device, ImageView, Sampler};
use crate::Result;

pub(super) type Resource = Arc<dyn Any + Send + Sync>;

pub struct SetLayout {
    pub(super) owned: Owned<vk::DescriptorSetLayout>,
    types: Vec<vk::DescriptorType>,
}

impl SetLayout {
    /// One binding for each of `types`, numbered from 0.
    pub fn new(
        device: &Arc<Device>,
        name: &str,
        types: &[vk::DescriptorType],
        stages: vk::ShaderStageFlags,
    ) -> Result<Self> {
        let binding = |(&kind, index)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(index)
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(stages)
        };
        let bindings: Vec<_> = types.iter().zip(0..).map(binding).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the description is complete.
        let owned = Owned::new(device, name, |raw| unsafe { raw.create_descriptor_set_layout(&info, None) })?;
        Ok(Self { owned, types: types.to_vec() })
    }
}

#[derive(Clone, Copy)]
pub enum Descriptor<'a> {
    /// So many bytes, from an offset given when the set is bound.
    Uniform(&'a Arc<Buffer>, u64),
    Storage(&'a Arc<Buffer>),
    Sampled(&'a Arc<ImageView>, &'a Arc<Sampler>),
    StorageImage(&'a Arc<ImageView>),
}

impl Descriptor<'_> {
    fn resources(self) -> impl Iterator<Item = Resource> {
        let (first, second): (Resource, Option<Resource>) = match self {
            Self::Uniform(buffer, _) | Self::Storage(buffer) => (buffer.clone(), None),
            Self::Sampled(view, sampler) => (view.clone(), Some(sampler.clone())),
            Self::StorageImage(view) => (view.clone(), None),
        };
        std::iter::once(first).chain(second)
    }
}

/// A set, with what it points to, which a frame that binds it keeps alive.
pub struct DescriptorSet {
    pub(super) handle: vk::DescriptorSet,
    _resources: Vec<Resource>,
}

struct Entry {
    handle: vk::DescriptorSet,
    /// Of just this set, so that dropping frees it and no pool can run out or fragment.
    pool: Arc<Owned<vk::DescriptorPool>>,
    /// These also keep the addresses in the key from being reused.
    resources: Vec<Weak<dyn Any + Send + Sync>>,
}

#[derive(Default)]
pub struct DescriptorSets {
    by_contents: FxHashMap<(vk::DescriptorSetLayout, Vec<usize>), Entry>,
}

impl DescriptorSets {
    pub fn get(&mut self, layout: &SetLayout, descriptors: &[Descriptor]) -> Result<Arc<DescriptorSet>> {
        let mut resources: Vec<_> =
            descriptors.iter().flat_map(|descriptor| descriptor.resources()).collect();
        let addresses = resources.iter().map(|resource| Arc::as_ptr(resource).addr()).collect();
        let entry = match self.by_contents.entry((layout.owned.handle, addresses)) {
            std::collections::hash_map::Entry::Occupied(entry) => entry.into_mut(),
            std::collections::hash_map::Entry::Vacant(place) => {
                place.insert(write_set(layout, descriptors, &resources)?)
            }
        };
        resources.push(entry.pool.clone());
        Ok(Arc::new(DescriptorSet { handle: entry.handle, _resources: resources }))
    }

    /// Frees the sets that point to something that is gone.
    pub fn sweep(&mut self) {
        self.by_contents
            .retain(|_, entry| entry.resources.iter().all(|resource| resource.strong_count() > 0));
    }
}

fn write_set(layout: &SetLayout, descriptors: &[Descriptor], resources: &[Resource]) -> Result<Entry> {
    assert_eq!(descriptors.len(), layout.types.len());
    let device = &layout.owned.device;
    let sizes: Vec<_> =
        layout.types.iter().map(|&ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 }).collect();
    let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
    // SAFETY: the description is complete.
    let pool =
        Owned::new(device, "a descriptor pool", |raw| unsafe { raw.create_descriptor_pool(&info, None) })?;
    let layouts = [layout.owned.handle];
    let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.handle).set_layouts(&layouts);
    // SAFETY: the pool was made to hold this set.
    let handle = unsafe { device.raw.allocate_descriptor_sets(&info) }.doing("allocate a descriptor set")?[0];

    for ((descriptor, &kind), binding) in descriptors.iter().zip(&layout.types).zip(0..) {
        let write =
            vk::WriteDescriptorSet::default().dst_set(handle).dst_binding(binding).descriptor_type(kind);
        let buffer_info =
            |buffer: &Buffer, range| [vk::DescriptorBufferInfo { buffer: buffer.handle(), offset: 0, range }];
        let image_info = |view: &ImageView, sampler, image_layout| {
            [vk::DescriptorImageInfo { sampler, image_view: view.handle(), image_layout }]
        };
        // SAFETY: the set is new, and each descriptor is of its binding's type.
        let update =
            |write: vk::WriteDescriptorSet| unsafe { device.raw.update_descriptor_sets(&[write], &[]) };
        match *descriptor {
            Descriptor::Uniform(buffer, range) => update(write.buffer_info(&buffer_info(buffer, range))),
            Descriptor::Storage(buffer) => update(write.buffer_info(&buffer_info(buffer, buffer.size))),
            Descriptor::Sampled(view, sampler) => {
                update(write.image_info(&image_info(
                    view,
                    sampler.0.handle,
                    vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
                )));
            }
            Descriptor::StorageImage(view) => {
                update(write.image_info(&image_info(view, vk::Sampler::null(), vk::ImageLayout::GENERAL)))
            }
        }
    }
    Ok(Entry { handle, pool: Arc::new(pool), resources: resources.iter().map(Arc::downgrade).collect() })
}
