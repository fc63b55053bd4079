//! An object's `lights`.

use serde::{Deserialize, Serialize};

use super::declare::InFile;
use crate::ModelLights;

/// `true`, `false` or `"shadows"`.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "toml::Value")]
pub struct LightsKey(pub ModelLights);

impl TryFrom<toml::Value> for LightsKey {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match value {
            toml::Value::Boolean(true) => Ok(Self(ModelLights::On)),
            toml::Value::Boolean(false) => Ok(Self(ModelLights::Off)),
            toml::Value::String(word) if word.trim().eq_ignore_ascii_case("shadows") => {
                Ok(Self(ModelLights::Shadows))
            }
            other => Err(format!("must be true, false or \"shadows\", not {other}")),
        }
    }
}

impl From<LightsKey> for toml::Value {
    fn from(LightsKey(lights): LightsKey) -> Self {
        if lights == ModelLights::Shadows { "shadows".into() } else { (lights == ModelLights::On).into() }
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for LightsKey {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "ModelLights".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "anyOf": [{ "type": "boolean" }, { "type": "string", "enum": ["shadows"] }] })
    }
}

impl InFile for ModelLights {
    type Form = LightsKey;

    fn read(form: &LightsKey) -> Option<Self> {
        Some(form.0)
    }

    fn write(&self) -> Option<LightsKey> {
        Some(LightsKey(*self))
    }
}
