//! Somebody else's Vulkan program: a device under validation, and frames that it submits itself.
#![allow(clippy::undocumented_unsafe_blocks, reason = "the validation layer checks every call")]

use std::ffi::c_void;
use std::sync::Mutex;

use ash::vk::{self, Handle};
use fogbank::embed;

pub struct Host {
    pub device: ash::Device,
    pub lent: embed::Device,
    queue: vk::Queue,
    physical: vk::PhysicalDevice,
    pool: vk::CommandPool,
    fences: Mutex<Vec<vk::Fence>>,
    instance: ash::Instance,
    messenger: (ash::ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT),
    messages: Box<Mutex<Vec<String>>>,
    _entry: ash::Entry,
}

unsafe extern "system" fn hear(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    unsafe {
        let text = (*data).message_as_c_str().unwrap_or_default().to_string_lossy().into_owned();
        (*messages.cast::<Mutex<Vec<String>>>()).lock().unwrap().push(text);
    }
    vk::FALSE
}

impl Host {
    /// With the required features, and those of the `optional` ones that the device has.
    pub fn new(name: &str, optional: &[&str]) -> Self {
        type Severity = vk::DebugUtilsMessageSeverityFlagsEXT;
        let (needs, messages) = (embed::needs(), Box::new(Mutex::default()));
        let application = vk::ApplicationInfo::default().api_version(needs.api_version);
        let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
        let extensions = [ash::ext::debug_utils::NAME.as_ptr(), ash::ext::validation_features::NAME.as_ptr()];
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        let info = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .enabled_layer_names(&layers)
            .enabled_extension_names(&extensions)
            .push_next(&mut checks);
        let listening = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::ERROR | Severity::WARNING)
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(hear))
            .user_data((&raw const *messages).cast_mut().cast());
        unsafe {
            let entry = ash::Entry::load().unwrap();
            let instance = entry.create_instance(&info, None).unwrap();
            let debug_utils = ash::ext::debug_utils::Instance::new(&entry, &instance);
            let messenger = debug_utils.create_debug_utils_messenger(&listening, None).unwrap();
            let is_named = |&physical: &vk::PhysicalDevice| {
                let properties = instance.get_physical_device_properties(physical);
                properties.device_name_as_c_str().unwrap().to_string_lossy().contains(name)
            };
            let physical = instance.enumerate_physical_devices().unwrap().into_iter().find(is_named).unwrap();

            let (has, mut enabled) =
                (instance.get_physical_device_features(physical), needs.required.to_vec());
            let mut wants = |name, is_there| {
                let is_on = optional.contains(&name) && is_there != 0;
                enabled.extend(is_on.then_some(name));
                is_on
            };
            let features = vk::PhysicalDeviceFeatures::default()
                .fragment_stores_and_atomics(wants(
                    "fragmentStoresAndAtomics",
                    has.fragment_stores_and_atomics,
                ))
                .sample_rate_shading(wants("sampleRateShading", has.sample_rate_shading))
                .dual_src_blend(wants("dualSrcBlend", has.dual_src_blend))
                .sampler_anisotropy(wants("samplerAnisotropy", has.sampler_anisotropy));
            let mut vulkan_1_2 =
                vk::PhysicalDeviceVulkan12Features::default().host_query_reset(wants("hostQueryReset", 1));
            wants("VK_EXT_debug_utils", 1);
            let mut vulkan_1_3 =
                vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_features(&features)
                .push_next(&mut vulkan_1_2)
                .push_next(&mut vulkan_1_3);
            let device = instance.create_device(physical, &info, None).unwrap();
            let queue = device.get_device_queue(0, 0);
            let lent = embed::Device::default()
                .with_get_instance_proc_addr(entry.static_fn().get_instance_proc_addr as usize)
                .with_instance(instance.handle().as_raw())
                .with_physical_device(physical.as_raw())
                .with_device(device.handle().as_raw())
                .with_queue(queue.as_raw())
                .with_debug_names(true)
                .with_enabled(enabled);
            let pool = device.create_command_pool(&Default::default(), None).unwrap();
            let (messenger, fences) = ((debug_utils, messenger), Mutex::default());
            Self { device, lent, queue, physical, pool, fences, instance, messenger, messages, _entry: entry }
        }
    }

    pub fn allocate(
        &self,
        needed: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> vk::DeviceMemory {
        let types =
            unsafe { self.instance.get_physical_device_memory_properties(self.physical) }.memory_types;
        let suits = |&index: &usize| {
            needed.memory_type_bits >> index & 1 != 0 && types[index].property_flags.contains(flags)
        };
        let index = (0..types.len()).find(suits).unwrap() as u32;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needed.size).memory_type_index(index);
        unsafe { self.device.allocate_memory(&info, None) }.unwrap()
    }

    pub fn begin(&self) -> vk::CommandBuffer {
        let info = vk::CommandBufferAllocateInfo::default().command_pool(self.pool).command_buffer_count(1);
        unsafe {
            let commands = self.device.allocate_command_buffers(&info).unwrap()[0];
            self.device.begin_command_buffer(commands, &Default::default()).unwrap();
            commands
        }
    }

    pub fn submit(&self, commands: vk::CommandBuffer) -> vk::Fence {
        unsafe {
            let fence = self.device.create_fence(&Default::default(), None).unwrap();
            self.fences.lock().unwrap().push(fence);
            self.device.end_command_buffer(commands).unwrap();
            self.device
                .queue_submit(self.queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], fence)
                .unwrap();
            fence
        }
    }

    pub fn wait(&self, fence: vk::Fence) {
        unsafe { self.device.wait_for_fences(&[fence], true, u64::MAX) }.unwrap();
    }

    /// The layer speaks up if fogbank has destroyed the device, or left anything on it.
    pub fn close(self) {
        unsafe {
            self.device.device_wait_idle().unwrap();
            self.fences.lock().unwrap().iter().for_each(|&fence| self.device.destroy_fence(fence, None));
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_device(None);
            self.messenger.0.destroy_debug_utils_messenger(self.messenger.1, None);
            self.instance.destroy_instance(None);
        }
        assert_eq!(*self.messages.lock().unwrap(), [""; 0]);
    }
}
