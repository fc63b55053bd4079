//! The JSON Schema of scene files.

use schemars::transform::RecursiveTransform;

use super::tables::SceneTable;
use crate::Scene;

impl Scene {
    /// The JSON Schema of scene files, with which editors complete and check them.
    pub fn json_schema() -> String {
        // Draft 7 is the newest that TOML editors all read.
        let settings = schemars::generate::SchemaSettings::draft07();
        let generator = settings.with_transform(RecursiveTransform(fit_for_toml)).into_generator();
        format!("{:#}", generator.into_root_schema_for::<SceneTable>().as_value())
    }
}

/// TOML has no null, so editors must not offer one.
fn fit_for_toml(schema: &mut schemars::Schema) {
    use serde_json::{Value, json};
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
    }
    if let Some(Value::Array(choices)) = schema.get_mut("anyOf") {
        choices.retain(|choice| *choice != json!({ "type": "null" }));
    }
    // The descriptions give the defaults, and without the noise of 32-bit floats.
    schema.remove("default");
    schema.remove("format");
}
