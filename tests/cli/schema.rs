//! The JSON Schema, the files that have every key, and the manual all agree.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::sandbox::Sandbox;
use crate::{
    BACKDROP_KEYS, DATA_KEYS, EVERY_KEY, LENS_KEYS, MEDIA_KEYS, MODEL_KEYS, MOTION_KEYS, PHYSICAL_KEYS,
    SHAPED_FOG_KEYS, SPLAT_KEYS, SPRITE_KEYS, TRACK_KEYS,
};

/// A key, after the name of the table that it is in.
type Keys = BTreeSet<(String, String)>;

fn schema() -> Value {
    Sandbox::without_driver().run("schema").json()
}

fn keys_of(schema: &Value) -> Keys {
    let tables =
        schema["definitions"].as_object().unwrap().iter().map(|(name, table)| (name.as_str(), table));
    let keys = tables.chain([("", schema)]).flat_map(|(name, table)| {
        table["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .map(move |(key, _)| (name.to_owned(), key.clone()))
    });
    keys.collect()
}

/// Whether `value` fits `rule`, as far as the schema's own keywords go. Notes the keys it meets.
fn fits(schema: &Value, table: &str, rule: &Value, value: &Value, met: &mut Keys) -> bool {
    if let Some(name) = rule["$ref"].as_str().map(|path| path.rsplit('/').next().unwrap()) {
        return fits(schema, name, &schema["definitions"][name], value, met);
    }
    if let Some(choices) = rule["anyOf"].as_array().or(rule["allOf"].as_array()) {
        return choices.iter().any(|choice| fits(schema, table, choice, value, met));
    }
    let is = |kind: &str| rule["type"] == kind || rule["type"][0] == kind;
    match value {
        Value::Object(entries) => {
            is("object")
                && entries.iter().all(|(key, value)| {
                    met.extend(rule["properties"].get(key).map(|_| (table.to_owned(), key.clone())));
                    fits(
                        schema,
                        table,
                        rule["properties"].get(key).unwrap_or(&rule["additionalProperties"]),
                        value,
                        met,
                    )
                })
        }
        Value::Array(items) => {
            is("array") && items.iter().all(|item| fits(schema, table, &rule["items"], item, met))
        }
        Value::String(_) => is("string") && rule["enum"].as_array().is_none_or(|names| names.contains(value)),
        Value::Number(number) => is("number") || is("integer") && !number.is_f64(),
        _ => is("boolean"),
    }
}

#[test]
fn the_compatibility_files_have_every_key_of_the_schema() {
    let (schema, mut met) = (schema(), Keys::new());
    for text in [
        EVERY_KEY,
        SPRITE_KEYS,
        PHYSICAL_KEYS,
        SHAPED_FOG_KEYS,
        BACKDROP_KEYS,
        MOTION_KEYS,
        MODEL_KEYS,
        LENS_KEYS,
        DATA_KEYS,
        MEDIA_KEYS,
        SPLAT_KEYS,
        TRACK_KEYS,
    ] {
        assert!(fits(&schema, "", &schema, &toml::from_str(text).unwrap(), &mut met));
    }
    assert_eq!(met, keys_of(&schema));
}

#[test]
fn the_schema_takes_the_built_in_scenes_and_no_mistakes() {
    let schema = schema();
    let takes = |text| fits(&schema, "", &schema, &toml::from_str(text).unwrap(), &mut Keys::new());
    for (name, _) in fogbank::Source::built_ins() {
        assert!(takes(fogbank::Source::built_in_text(name).unwrap()), "{name}");
    }
    for mistake in ["fog.mode = 'thick'", "fog.thickness = 1", "material.a.blend.src = 1", "dither = 1"] {
        assert!(!takes(mistake), "{mistake}");
    }
    assert_eq!(schema["definitions"]["Object"]["required"], serde_json::json!(["mesh"]));
    assert!(!schema.to_string().contains("null"));
}

#[test]
fn the_schema_has_the_ranges_of_numbers() {
    let tables = &schema()["definitions"];
    let (roughness, fov) =
        (&tables["Material"]["properties"]["roughness"], &tables["Camera"]["properties"]["fov"]);
    assert_eq!([&roughness["minimum"], &roughness["maximum"]], [0.0, 1.0]);
    assert_eq!([&fov["exclusiveMinimum"], &fov["exclusiveMaximum"]], [0.0001, 180.0]);
}

#[test]
fn every_key_is_described_in_the_schema_and_in_the_manual() {
    let (schema, manual) = (schema(), include_str!("../../docs/scene-file.md"));
    for (table, key) in keys_of(&schema) {
        let rule = &schema["definitions"].get(&table).unwrap_or(&schema)["properties"][&key];
        assert!(rule["description"].is_string(), "{table}.{key}");
        assert!(
            ["`{}`", "[{}]", "[{}."].iter().any(|form| manual.contains(&form.replace("{}", &key))),
            "{table}.{key}"
        );
    }
}
