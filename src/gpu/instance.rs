//! The Vulkan instance, with the validation layer if it is wanted.

use std::ffi::CStr;
use std::sync::Arc;

use ash::{ext, khr, lunarg, vk};

use super::Messages;
use super::failure::{Call, Doing, attempt};
use super::loader::{self, Loader, no_driver};
use crate::{Error, ErrorKind, Result};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

pub struct Instance {
    pub entry: ash::Entry,
    pub raw: ash::Instance,
    pub messages: Arc<Messages>,
    pub(super) has_debug_utils: bool,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
    /// The caller owns the `VkInstance`, and destroys it.
    is_external: bool,
}

impl Instance {
    /// `window_extensions` are those that a surface needs. Debug builds validate if they can.
    pub fn new(must_validate: bool, window_extensions: &[&CStr]) -> Result<Arc<Self>> {
        let Loader { entry, driver } = loader::loader()?;
        let lock = loader::lock_for_change();
        loader::keep_drivers_loaded(&entry);

        let wants_layer = must_validate || cfg!(debug_assertions);
        let layer_extensions =
            wants_layer.then(|| extensions_of(&entry, Some(VALIDATION_LAYER)).ok()).flatten();
        if must_validate && layer_extensions.is_none() {
            let advice = "install vulkan-validationlayers (Debian, Ubuntu) or the Vulkan SDK";
            return Err(Error::new(
                ErrorKind::Unavailable,
                format!("the Khronos validation layer is missing: {advice}"),
            ));
        }
        let validates = layer_extensions.is_some();
        let mut offered = [extensions_of(&entry, None)?, layer_extensions.unwrap_or_default()].concat();
        // A loader refuses an extension that is newer than itself, even if a layer brings it.
        // SAFETY: this is only a query.
        let loader =
            unsafe { entry.try_enumerate_instance_version() }.doing("ask for the loader's version")?;
        if loader < Some(vk::make_api_version(0, 1, 3, 272)) {
            offered.retain(|extension| extension.extension_name_as_c_str() != Ok(ext::layer_settings::NAME));
        }
        let offers =
            |name: &CStr| offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
        // The loader does not know a spare driver's extensions before there is an instance.
        if let Some(missing) = window_extensions.iter().find(|name| driver.is_none() && !offers(name)) {
            return Err(no_driver(format!("none has {}", missing.to_string_lossy())));
        }

        let (mut extensions, flags) = super::choose::instance_extensions(offers, validates);
        extensions.extend(window_extensions);
        extensions.extend(driver.map(|_| lunarg::direct_driver_loading::NAME));
        let extension_names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        let application =
            vk::ApplicationInfo::default().engine_name(c"fogbank").api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default()
            .flags(flags)
            .application_info(&application)
            .enabled_extension_names(&extension_names);

        let drivers = [vk::DirectDriverLoadingInfoLUNARG::default().pfn_get_instance_proc_addr(driver)];
        let mut only_driver = vk::DirectDriverLoadingListLUNARG::default().drivers(&drivers);
        if driver.is_some() {
            info = info.push_next(&mut only_driver);
        }

        // Synchronization checks are off by default. Newer layers take settings; older ones, features.
        let layers = [VALIDATION_LAYER.as_ptr()];
        let settings = [c"validate_sync", c"syncval_shader_accesses_heuristic"].map(switched_on);
        let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
        let features = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut features = vk::ValidationFeaturesEXT::default().enabled_validation_features(&features);
        let messages = Arc::new(Messages::default());
        // A messenger in the `pNext` chain also reports objects that leak when the instance is destroyed.
        let mut first_and_last_messenger = messages.messenger_info();
        if validates {
            info = info.enabled_layer_names(&layers).push_next(&mut first_and_last_messenger);
            info = if offers(ext::layer_settings::NAME) {
                info.push_next(&mut settings)
            } else {
                info.push_next(&mut features)
            };
        }

        // SAFETY: everything that `info` points to lives through the call, and `messages` as long
        // as the instance.
        let raw = match attempt(Call::Create, || unsafe { entry.create_instance(&info, None) }) {
            Err(
                result @ (vk::Result::ERROR_INCOMPATIBLE_DRIVER | vk::Result::ERROR_INITIALIZATION_FAILED),
            ) => {
                return Err(no_driver(format!("{result:?}")));
            }
            Err(vk::Result::ERROR_LAYER_NOT_PRESENT) => {
                return Err(Error::new(
                    ErrorKind::Unavailable,
                    "the Khronos validation layer is installed but does not load",
                ));
            }
            result => result.doing("start Vulkan")?,
        };
        drop(lock);
        let has_debug_utils = offers(ext::debug_utils::NAME);
        let mut instance =
            Self { entry, raw, messages, has_debug_utils, messenger: None, is_external: false };
        if validates {
            let lock = loader::lock_for_lookup();
            let (functions, info) = (instance.debug_utils(), instance.messages.messenger_info());
            // SAFETY: the layer brings the extension, and `Drop` destroys the messenger in time.
            let messenger =
                attempt(Call::Create, || unsafe { functions.create_debug_utils_messenger(&info, None) });
            drop(lock);
            instance.messenger = Some(messenger.doing("listen to the validation layer")?);
        }
        Ok(Arc::new(instance))
    }

    /// Wraps an instance that the caller made and keeps alive.
    pub fn external(entry: ash::Entry, raw: ash::Instance, has_debug_utils: bool) -> Arc<Self> {
        Arc::new(Self {
            entry,
            raw,
            messages: Arc::default(),
            has_debug_utils,
            messenger: None,
            is_external: true,
        })
    }

    pub fn physical_devices(&self) -> Result<Vec<vk::PhysicalDevice>> {
        let _lock = loader::lock_for_change();
        // SAFETY: the instance is alive.
        match unsafe { self.raw.enumerate_physical_devices() } {
            Ok(devices) if !devices.is_empty() => Ok(devices),
            Ok(_) | Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Err(no_driver("there are no devices")),
            failure => failure.doing("list the devices"),
        }
    }

    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }

    pub(super) fn surface_functions(&self) -> khr::surface::Instance {
        let _lock = loader::lock_for_lookup();
        khr::surface::Instance::new(&self.entry, &self.raw)
    }
}

fn extensions_of(entry: &ash::Entry, layer: Option<&CStr>) -> Result<Vec<vk::ExtensionProperties>> {
    // SAFETY: the loader is open; a missing layer is an error result.
    unsafe { entry.enumerate_instance_extension_properties(layer) }.map_err(no_driver)
}

fn switched_on(name: &'static CStr) -> vk::LayerSettingEXT<'static> {
    static ON: vk::Bool32 = vk::TRUE;
    let setting = vk::LayerSettingEXT::default().layer_name(VALIDATION_LAYER).setting_name(name);
    // ash's `values` would count bytes instead of values.
    vk::LayerSettingEXT {
        value_count: 1,
        p_values: (&raw const ON).cast(),
        ..setting.ty(vk::LayerSettingTypeEXT::BOOL32)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if self.is_external {
            return;
        }
        let _lock = loader::lock_for_change();
        // SAFETY: every child of the instance holds it in an `Arc`, so all are gone.
        unsafe {
            if let Some(messenger) = self.messenger {
                self.debug_utils().destroy_debug_utils_messenger(messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}
