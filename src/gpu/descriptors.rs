//! Descriptor sets, written once and cached by their contents.
//!
//! A set is not rewritten while anything holds it, so it cannot change under a frame in flight.

use std::any::Any;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use ash::vk;
use rustc_hash::FxHashMap;

use super::failure::Doing;
use super::owned::Owned;
use super::{Buffer, Device, ImageView, Sampler, Slice};
use crate::Result;

pub(super) type Resource = Arc<dyn Any + Send + Sync>;

/// One binding of a set: an array of `count` descriptors. With 0, the binding is left out.
#[derive(Clone, Copy)]
pub struct Binding {
    pub kind: vk::DescriptorType,
    pub count: u32,
    pub stages: vk::ShaderStageFlags,
}

/// A descriptor set layout and the pools for its sets. All sets are the same size, so no pool can fragment.
pub struct SetLayout {
    pools: Mutex<Pools>,
    pub(super) owned: Owned<vk::DescriptorSetLayout>,
    bindings: Vec<vk::DescriptorSetLayoutBinding<'static>>,
}

#[derive(Default)]
struct Pools {
    owned: Vec<Owned<vk::DescriptorPool>>,
    unused_sets: Vec<vk::DescriptorSet>,
}

impl SetLayout {
    /// The bindings are numbered from 0.
    pub fn new(device: &Arc<Device>, name: &str, bindings: &[Binding]) -> Result<Arc<Self>> {
        let in_vulkan = |(binding, number): (&Binding, u32)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(number)
                .descriptor_type(binding.kind)
                .descriptor_count(binding.count)
                .stage_flags(binding.stages)
        };
        let bindings: Vec<_> =
            bindings.iter().zip(0..).filter(|(binding, _)| binding.count > 0).map(in_vulkan).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the description is complete.
        let owned = Owned::new(device, name, |raw| unsafe { raw.create_descriptor_set_layout(&info, None) })?;
        Ok(Arc::new(Self { pools: Mutex::default(), owned, bindings }))
    }

    fn pools(&self) -> MutexGuard<'_, Pools> {
        self.pools.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn allocate(self: &Arc<Self>) -> Result<PooledSet> {
        let mut pools = self.pools();
        if pools.unused_sets.is_empty() {
            // Each pool is twice the size of the one before, and all its sets are allocated at once.
            let (device, sets) = (&self.owned.device, 16 << pools.owned.len().min(8));
            let size = |binding: &vk::DescriptorSetLayoutBinding| vk::DescriptorPoolSize {
                ty: binding.descriptor_type,
                descriptor_count: sets * binding.descriptor_count,
            };
            let sizes: Vec<_> = self.bindings.iter().map(size).collect();
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(sets).pool_sizes(&sizes);
            // SAFETY: the description is complete.
            let create = |raw: &ash::Device| unsafe { raw.create_descriptor_pool(&info, None) };
            let pool = Owned::new(device, "a descriptor pool", create)?;
            let layouts = vec![self.owned.handle; sets as usize];
            let info =
                vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.handle).set_layouts(&layouts);
            // SAFETY: the pool was made to hold these sets.
            pools.unused_sets =
                unsafe { device.raw.allocate_descriptor_sets(&info) }.doing("allocate descriptor sets")?;
            pools.owned.push(pool);
        }
        Ok(PooledSet { handle: pools.unused_sets.pop().expect("just filled"), layout: self.clone() })
    }
}

/// A descriptor set that returns to its layout's pools when dropped.
struct PooledSet {
    handle: vk::DescriptorSet,
    layout: Arc<SetLayout>,
}

impl Drop for PooledSet {
    fn drop(&mut self) {
        self.layout.pools().unused_sets.push(self.handle);
    }
}

#[derive(Clone, Copy)]
pub enum Descriptor<'a> {
    /// A dynamic uniform or storage buffer, with its range in bytes. The offset is given at bind time, so one
    /// set serves every slice of the buffer that has this size.
    Dynamic(&'a Slice, usize),
    Storage(&'a Arc<Buffer>),
    Sampled(&'a Arc<ImageView>, &'a Arc<Sampler>),
    StorageImage(&'a Arc<ImageView>),
}

impl Descriptor<'_> {
    fn resources(&self) -> impl Iterator<Item = Resource> + use<> {
        let (first, second): (Resource, Option<Resource>) = match *self {
            Self::Dynamic(Slice { buffer, .. }, _) | Self::Storage(buffer) => (buffer.clone(), None),
            Self::Sampled(view, sampler) => (view.clone(), Some(sampler.clone())),
            Self::StorageImage(view) => (view.clone(), None),
        };
        std::iter::once(first).chain(second)
    }

    fn dynamic_size(&self) -> Option<usize> {
        if let Self::Dynamic(_, size) = self { Some(*size) } else { None }
    }

    fn dynamic_offset(&self) -> Option<u32> {
        if let Self::Dynamic(slice, _) = self { Some(slice.offset as u32) } else { None }
    }
}

/// A set that is ready to bind. It holds its resources, so a frame that binds it keeps them alive.
pub struct DescriptorSet {
    set: Arc<PooledSet>,
    /// The offset of the set's dynamic buffer. A set has at most one.
    pub(super) dynamic_offset: Option<u32>,
    _resources: Vec<Resource>,
}

impl DescriptorSet {
    pub(super) fn handle(&self) -> vk::DescriptorSet {
        self.set.handle
    }
}

struct CachedSet {
    set: Arc<PooledSet>,
    /// The weak pointers also keep the addresses in the cache key from being reused.
    resources: Vec<Weak<dyn Any + Send + Sync>>,
}

#[derive(Default)]
pub struct DescriptorSets {
    by_contents: FxHashMap<(vk::DescriptorSetLayout, Vec<usize>), CachedSet>,
}

impl DescriptorSets {
    /// Finds or writes a set. `descriptors` has an entry for each element of each binding, in order.
    pub fn get(&mut self, layout: &Arc<SetLayout>, descriptors: &[Descriptor]) -> Result<Arc<DescriptorSet>> {
        let resources: Vec<_> = descriptors.iter().flat_map(Descriptor::resources).collect();
        let addresses = resources.iter().map(|resource| Arc::as_ptr(resource).addr());
        let addresses = addresses.chain(descriptors.iter().filter_map(Descriptor::dynamic_size)).collect();
        let cached = match self.by_contents.entry((layout.owned.handle, addresses)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(place) => {
                let set = Arc::new(layout.allocate()?);
                write(&set, descriptors);
                place.insert(CachedSet { set, resources: resources.iter().map(Arc::downgrade).collect() })
            }
        };
        let dynamic_offset = descriptors.iter().find_map(Descriptor::dynamic_offset);
        Ok(Arc::new(DescriptorSet { set: cached.set.clone(), dynamic_offset, _resources: resources }))
    }

    /// Evicts the sets that refer to a resource that has been dropped.
    pub fn sweep(&mut self) {
        self.by_contents
            .retain(|_, cached| cached.resources.iter().all(|resource| resource.strong_count() > 0));
    }
}

fn write(set: &PooledSet, descriptors: &[Descriptor]) {
    let bindings = set.layout.bindings.iter();
    let places =
        bindings.flat_map(|binding| (0..binding.descriptor_count).map(move |index| (binding, index)));
    assert_eq!(places.clone().count(), descriptors.len());

    let buffer =
        |buffer: &Buffer, range| [vk::DescriptorBufferInfo { buffer: buffer.handle(), offset: 0, range }];
    let image = |view: &ImageView, sampler, image_layout| {
        [vk::DescriptorImageInfo { sampler, image_view: view.handle(), image_layout }]
    };
    let raw = &set.layout.owned.device.raw;
    // SAFETY: nothing else holds the set, and each descriptor is of its binding's type.
    let update = |write: vk::WriteDescriptorSet| unsafe { raw.update_descriptor_sets(&[write], &[]) };
    for ((binding, index), descriptor) in places.zip(descriptors) {
        let write = vk::WriteDescriptorSet::default()
            .dst_set(set.handle)
            .dst_binding(binding.binding)
            .dst_array_element(index)
            .descriptor_type(binding.descriptor_type);
        match *descriptor {
            Descriptor::Dynamic(slice, size) => {
                update(write.buffer_info(&buffer(&slice.buffer, size as u64)))
            }
            Descriptor::Storage(storage) => update(write.buffer_info(&buffer(storage, storage.size))),
            Descriptor::Sampled(view, sampler) => {
                let layout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
                update(write.image_info(&image(view, sampler.0.handle, layout)));
            }
            Descriptor::StorageImage(view) => {
                update(write.image_info(&image(view, vk::Sampler::null(), vk::ImageLayout::GENERAL)));
            }
        }
    }
}
