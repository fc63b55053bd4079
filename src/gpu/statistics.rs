//! What a driver's compiler says of each shader, for tests, on the calling thread only.

use std::cell::RefCell;
use std::collections::BTreeMap;

use ash::khr::pipeline_executable_properties as extension;
use ash::vk;

use super::Device;

pub struct Statistics {
    pub pipeline: String,
    pub stage: vk::ShaderStageFlags,
    /// The statistics, by the names that the driver gives them.
    pub figures: BTreeMap<String, u64>,
}

thread_local! {
    static GATHERED: RefCell<Option<Vec<Statistics>>> = const { RefCell::new(None) };
}

/// Gathers the statistics of the pipelines that `work` compiles. `work` must open the device itself.
pub fn gather(work: impl FnOnce()) -> Vec<Statistics> {
    GATHERED.set(Some(Vec::new()));
    super::faults::WANTS_STATISTICS.set(true);
    work();
    super::faults::WANTS_STATISTICS.set(false);
    GATHERED.take().unwrap_or_default()
}

pub(super) fn are_wanted() -> bool {
    super::faults::wants_statistics()
}

pub(super) fn flags() -> vk::PipelineCreateFlags {
    if are_wanted() { vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR } else { Default::default() }
}

pub(super) fn note(device: &Device, name: &str, pipeline: vk::Pipeline) {
    GATHERED.with_borrow_mut(|gathered| {
        let Some(gathered) = gathered else { return };
        let functions = extension::Device::new(&device.instance.raw, &device.raw);
        // SAFETY: the device has the extension, and the pipeline was made with the flag.
        unsafe {
            let info = vk::PipelineInfoKHR::default().pipeline(pipeline);
            for (executable, index) in
                functions.get_pipeline_executable_properties(&info).unwrap().iter().zip(0..)
            {
                let info =
                    vk::PipelineExecutableInfoKHR::default().pipeline(pipeline).executable_index(index);
                let all = functions.get_pipeline_executable_statistics(&info).unwrap();
                let named =
                    all.iter().map(|it| (it.name_as_c_str().unwrap().to_string_lossy().into(), it.value.u64));
                gathered.push(Statistics {
                    pipeline: name.into(),
                    stage: executable.stages,
                    figures: named.collect(),
                });
            }
        }
    });
}
