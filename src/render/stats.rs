//! What a renderer says about itself.

/// What the latest frame cost. Device times are those of the latest frame that has finished; a CPU
/// driver that is kept busy is timed only once a second.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Milliseconds that the host spent culling, sorting and recording, without any waiting.
    pub cpu_ms: f64,
    /// Milliseconds that the device spent; 0 if it has no timestamps.
    pub gpu_ms: f64,
    /// The name and the device's milliseconds of each pass, in order.
    pub passes: Vec<(&'static str, f64)>,
    /// Draw commands, in all passes.
    pub draw_calls: u64,
    /// Instances left after culling, in all passes.
    pub instances: u64,
    /// Triangles handed to the device, in all passes.
    pub triangles: u64,
    /// Bytes of device memory in use.
    pub memory: u64,
    /// Vulkan objects and allocations created since the renderer was made. Steady-state frames add none.
    pub objects_created: u64,
    /// Frames, since the renderer was made, that were shown or timed with fragments missing while
    /// exact transparency made room. Never counts an [`Image`](crate::Image), which is always complete.
    pub approximate_frames: u64,
}

impl Stats {
    pub(super) fn set_passes(&mut self, passes: &[(&'static str, f64)]) {
        passes.clone_into(&mut self.passes);
        self.gpu_ms = passes.iter().fold(0.0, |sum, (_, milliseconds)| sum + milliseconds);
    }

    pub(super) fn count_resources(&mut self, device: &crate::gpu::Device) {
        (self.memory, self.objects_created) = (device.bytes_in_use(), device.objects_created());
    }
}

/// A Vulkan device, as [`Renderer::devices`](crate::Renderer::devices) lists it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// The name that the driver gives.
    pub name: String,
    /// `discrete`, `integrated`, `virtual`, `cpu` or `other`.
    pub kind: &'static str,
    /// The driver's name and version.
    pub driver: String,
    /// The Vulkan version, such as `1.3.230`.
    pub vulkan_version: String,
    /// Whether fogbank can draw with the device.
    pub usable: bool,
    /// What the device lacks, and the consequences, in words.
    pub lacks: Vec<String>,
}
