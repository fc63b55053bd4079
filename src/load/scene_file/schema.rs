//! The JSON Schema of scene files.

use std::ops::Bound::{self, Excluded, Included, Unbounded};

use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};

use super::tables::SceneTable;
use crate::scene::keys::{Key, Range};
use crate::scene::shortest;
use crate::{Camera, Emitter, Environment, Fog, FogVolume, Ground, Light, Material, Noise, Object, Scene};

impl Scene {
    /// The JSON Schema of scene files, with which editors complete and check them.
    pub fn json_schema() -> String {
        // Draft 7 is the newest that TOML editors all read.
        let settings = schemars::generate::SchemaSettings::draft07();
        let generator = settings.with_transform(RecursiveTransform(fit_for_toml)).into_generator();
        let mut schema = generator.into_root_schema_for::<SceneTable>().to_value();
        add_ranges(&mut schema, Self::KEYS);
        let tables = &mut schema["definitions"];
        add_ranges(&mut tables["Camera"], Camera::KEYS);
        add_ranges(&mut tables["Emitter"], Emitter::KEYS);
        add_ranges(&mut tables["Environment"], Environment::KEYS);
        add_ranges(&mut tables["Fog"], Fog::KEYS);
        add_ranges(&mut tables["FogVolume"], FogVolume::KEYS);
        add_ranges(&mut tables["Ground"], Ground::KEYS);
        add_ranges(&mut tables["Light"], Light::KEYS);
        add_ranges(&mut tables["Material"], Material::KEYS);
        add_ranges(&mut tables["Noise"], Noise::KEYS);
        add_ranges(&mut tables["Object"], Object::KEYS);
        format!("{schema:#}")
    }
}

/// Adds the declared range of each key that is a single number, so that editors mark a value outside it.
fn add_ranges<T, Mode, Need>(table: &mut Value, keys: &[Key<T, Mode, Need>]) {
    for key in keys {
        let rule = &mut table["properties"][key.name];
        if rule["type"] != "number" && rule["type"] != json!(["number"]) {
            continue;
        }
        let (min, max) = match key.range {
            Range::Finite => (Unbounded, Unbounded),
            Range::NotNegative => (Included(0.0), Unbounded),
            Range::Positive | Range::PositiveOrInfinite => (Excluded(0.0), Unbounded),
            Range::Fraction => (Included(0.0), Included(1.0)),
            Range::Between(min, max, _) => (min, max),
        };
        let mut add = |bound: Bound<f32>, included: &str, excluded: &str| match bound {
            Included(limit) => rule[included] = shortest(limit).into(),
            Excluded(limit) => rule[excluded] = shortest(limit).into(),
            Unbounded => {}
        };
        add(min, "minimum", "exclusiveMinimum");
        add(max, "maximum", "exclusiveMaximum");
    }
}

/// TOML has no null, so editors must not offer one.
fn fit_for_toml(schema: &mut schemars::Schema) {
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
