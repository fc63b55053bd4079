//! The error for a file whose reader was left out of the build.

use crate::Error;

pub(super) fn error(format: &str, feature: &str) -> Error {
    Error::input(format!(
        "reading {format} needs fogbank's Cargo feature `{feature}`, which this program was built without; \
         add `features = [\"{feature}\"]` to the dependency"
    ))
}
