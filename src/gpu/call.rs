//! The kinds of Vulkan call that tests can make fail.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    /// Making any object, or allocating memory.
    Create,
    Submit,
    Wait,
    Acquire,
    Present,
}
