//! How a renderer is set up.

/// Settings that hold for the life of a [`Renderer`](crate::Renderer).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Part of a device's name in any letter case, or its number in
    /// [`Renderer::devices`](crate::Renderer::devices). Default: a discrete GPU, else an
    /// integrated one, else a CPU driver.
    pub device: Option<String>,
    /// Whether to run under the Khronos validation layer, synchronization checks included, and
    /// fail on any message or a missing layer. Default false; debug builds then still log the
    /// layer's messages if it is installed.
    pub validate: bool,
    /// The memory limit for exact transparency's fragments, in bytes. A frame that needs more is drawn in
    /// tiles, with the same result. Only what frames need is allocated, and never more than a quarter of the
    /// device's memory or its storage buffer range. Default 512 MiB.
    pub fragment_memory: u64,
    /// Optional Vulkan features to do without, to see what a lesser device would draw:
    /// `dualSrcBlend`, `fragmentStoresAndAtomics`, `sampleRateShading`, `samplerAnisotropy`, `largePoints`.
    /// Also `quirks`, for all that speeds up CPU drivers, or `quirk:NAME` for one of those.
    /// Default: none.
    pub disabled_features: Vec<String>,
    /// Whether to keep to the minimum limits and formats that Vulkan 1.3 guarantees, and to the code
    /// paths meant for GPUs, whatever the device. Default false.
    pub minimum_limits: bool,
    pub(crate) is_for_drafts: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            device: None,
            validate: false,
            fragment_memory: 512 << 20,
            disabled_features: Vec::new(),
            minimum_limits: false,
            is_for_drafts: false,
        }
    }
}

setters!(Options {
    with_device => device: some into(String),
    with_validate => validate: (bool),
    with_fragment_memory => fragment_memory: (u64),
    with_disabled_features => disabled_features: into(Vec<String>),
    with_minimum_limits => minimum_limits: (bool),
});
