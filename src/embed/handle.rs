//! Checks the raw Vulkan handles that a host program passes in.

use crate::{Error, Result};

pub(super) fn given(name: &str, handle: u64) -> Result<u64> {
    if handle == 0 { Err(Error::input(format!("`{name}` is a null handle"))) } else { Ok(handle) }
}
