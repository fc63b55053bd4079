//! The first step of loading: text becomes a plain TOML table, and that becomes the typed tables.

mod document;
pub mod spelling;
pub mod wording;

use toml::{Table, Value};

pub use document::{BACKSLASHES, Document};

use super::tables::{SceneTable, VERSION};
use crate::{Error, Result};

/// Parses the text of a scene file, and puts its keys in lower case.
pub fn plain(text: &str) -> Result<Table, toml::de::Error> {
    let mut table = text.parse()?;
    spelling::lower_keys(&mut table);
    Ok(table)
}

/// Checks the name and the type of every key.
pub fn typed(file: Value) -> Result<SceneTable> {
    // A newer file may well have keys that are unknown here, and its version is the reason.
    match file.get("version").and_then(Value::as_integer) {
        Some(version) if version > VERSION.into() => {
            let problem =
                format!("is {version}, but this fogbank reads only version {VERSION}: it needs a newer one");
            return Err(Error::at_key("version", problem));
        }
        Some(version @ ..1) => {
            return Err(Error::at_key("version", format!("must be {VERSION}, not {version}")));
        }
        _ => wording::check_brackets(&file)?,
    }
    serde_path_to_error::deserialize(file).map_err(|error| wording::in_plain_words(&error))
}
