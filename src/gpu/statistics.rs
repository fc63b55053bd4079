//! What a driver's compiler says of each shader, for tests, on the calling thread only.

use std::cell::RefCell;
use std::collections::BTreeMap;

use ash::khr::pipeline_executable_properties as extension;
use ash::vk;

use super::Device;
use super::faults::{WANTS_STATISTICS, wants_statistics};

pub struct Statistics {
    pub pipeline: String,
    pub stage: vk::ShaderStageFlags,
    /// The statistics, by the names that the driver gives them.
    pub figures: BTreeMap<String, u64>,
}

thread_local! {
    static GATHERED: RefCell<Vec<Statistics>> = const { RefCell::new(Vec::new()) };
}

/// Gathers the statistics of the pipelines that `work` compiles. `work` must open the device itself.
pub fn gather(work: impl FnOnce()) -> Vec<Statistics> {
    WANTS_STATISTICS.set(true);
    work();
    WANTS_STATISTICS.set(false);
    GATHERED.take()
}

pub(super) fn flags() -> vk::PipelineCreateFlags {
    if wants_statistics() { vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR } else { Default::default() }
}

pub(super) fn note(device: &Device, name: &str, pipeline: vk::Pipeline) {
    if !wants_statistics() {
        return;
    }
    GATHERED.with_borrow_mut(|gathered| {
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
