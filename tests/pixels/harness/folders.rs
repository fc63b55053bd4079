//! Where the tests read and write. `scripts/gpu-report` runs them away from the checkout that built them.

use std::path::{Path, PathBuf};

/// A file of the checkout, or of the folder that `FOGBANK_TEST_ROOT` names.
pub fn project_file(path: &str) -> PathBuf {
    folder("FOGBANK_TEST_ROOT", env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The folder for failed pictures: `target/tmp`, or the one that `FOGBANK_TEST_OUTPUT` names.
pub fn output_folder() -> PathBuf {
    folder("FOGBANK_TEST_OUTPUT", env!("CARGO_TARGET_TMPDIR"))
}

fn folder(variable: &str, default: impl AsRef<Path>) -> PathBuf {
    std::env::var_os(variable).map_or_else(|| default.as_ref().to_owned(), PathBuf::from)
}
