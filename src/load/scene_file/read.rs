//! The steps from text to a checked scene.

use serde_path_to_error::Segment;
use toml::{Table, Value};

use super::assets::Assets;
use super::blame::Document;
use super::overrides::{self, Applied};
use super::tables::{LISTS, MaterialTable, SceneTable};
use super::{VERSION, build};
use crate::scene::suggestion;
use crate::{Camera, Error, Result, Scene};

/// `name` is what errors call the text.
pub fn scene(name: &str, text: &str, overrides: &[String], assets: &mut Assets) -> Result<Scene> {
    let document = Document { name, text: text.trim_start_matches('\u{feff}') };
    let table = document.text.parse().map_err(|error| document.syntax_error(&error))?;
    scene_from_table(&document, table, overrides, assets)
}

pub fn scene_from_table(
    document: &Document,
    mut table: Table,
    overrides: &[String],
    assets: &mut Assets,
) -> Result<Scene> {
    let had_camera = table.contains_key("camera");
    let applied: Vec<Applied> =
        overrides.iter().map(|text| overrides::apply(text, &mut table)).collect::<Result<_>>()?;
    let lens = table.get("camera").filter(|camera| !had_camera && camera.get("position").is_none()).cloned();
    let scene = typed(table).and_then(|file| build::scene(file, assets)).and_then(|scene| match lens {
        Some(lens) => reframed(scene, &lens),
        None => Ok(scene),
    });
    let scene = scene.map_err(|error| document.blame(error, &applied))?;
    applied.iter().for_each(|applied| applied.warn_if_idle(&scene));
    Ok(scene)
}

/// Overrides that give a scene without a camera some keys, but no position, keep it in the frame.
fn reframed(mut scene: Scene, given: &Value) -> Result<Scene> {
    let lens = scene.camera.take().unwrap_or_default();
    // The picture's shape is not known yet. What fits a square fits any wider picture too.
    let framed = scene.framed_with(&lens, 1.0);
    let chosen = |key: &str| if given.get(key).is_some() { &lens } else { &framed };
    let (target, near, far) = (chosen("target").target, chosen("near").near, chosen("far").far);
    scene.camera = Some(Camera { target, near, far, ..framed });
    scene.check()?;
    Ok(scene)
}

fn typed(table: Table) -> Result<SceneTable> {
    let mut file = Value::Table(table);
    make_whole(&mut file);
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
        _ => check_brackets(&file)?,
    }
    serde_path_to_error::deserialize(file).map_err(|error| in_plain_words(&error))
}

/// Turns `2.0` into `2`, which serves as either kind of number.
fn make_whole(value: &mut Value) {
    match value {
        Value::Float(number) if number.fract() == 0.0 && number.abs() <= u32::MAX.into() => {
            *value = Value::Integer(*number as i64);
        }
        Value::Array(values) => values.iter_mut().for_each(make_whole),
        Value::Table(table) => table.iter_mut().for_each(|(_, value)| make_whole(value)),
        _ => {}
    }
}

/// Brackets, double brackets and braces are easily mixed up.
fn check_brackets(file: &Value) -> Result<()> {
    if let Some(key) = LISTS.into_iter().find(|key| file.get(key).is_some_and(Value::is_table)) {
        return Err(Error::at_key(key, format!("is a list: begin each entry with [[{key}]]")));
    }
    for header in ["camera", "fog", "material.NAME", "target.NAME"] {
        let key = header.trim_end_matches(".NAME");
        if file.get(key).is_some_and(Value::is_array) {
            return Err(Error::at_key(key, format!("is not a list: begin it with [{header}]")));
        }
    }
    for key in ["material", "target"] {
        let mut entries = file.get(key).and_then(Value::as_table).into_iter().flatten();
        if let Some((name, _)) = entries.find(|(_, entry)| !entry.is_table()) {
            let problem = format!("must be a table: a {key} has a name, as in [{key}.NAME]");
            return Err(Error::at_key(format!("{key}.{name}"), problem));
        }
    }
    let mut objects = file.get("object").and_then(Value::as_array).into_iter().flatten();
    if let Some(index) = objects.position(|object| object.get("grid").is_some_and(Value::is_array)) {
        let problem = "must be a table, such as { count = [10, 1, 10], step = [2, 0, 2] }";
        return Err(Error::at_key(format!("object[{index}].grid"), problem));
    }
    Ok(())
}

/// For a key that exists, but in another table than the one with the keys `known`.
fn right_place(key: &str, known: &[&str]) -> Option<String> {
    let is_unknown = |error: toml::de::Error| error.message().starts_with("unknown field");
    let alone = || Table::from_iter([(key.to_owned(), Value::Boolean(false))]);
    if known.contains(&"mesh") && !alone().try_into::<MaterialTable>().is_err_and(is_unknown) {
        Some(format!("; write `material.{key}`"))
    } else if !alone().try_into::<SceneTable>().is_err_and(is_unknown) {
        Some("; it belongs at the top, before the first table".to_owned())
    } else {
        None
    }
}

/// Serde speaks of fields, structs and `f32`; a scene's author knows keys, tables and numbers.
fn in_plain_words(error: &serde_path_to_error::Error<toml::de::Error>) -> Error {
    let (key, message) = (error.path().to_string(), error.inner().message());
    if let (Some(rest), Some(Segment::Map { key: unknown })) =
        (message.strip_prefix("unknown field "), error.path().iter().next_back())
    {
        let listed = rest.rsplit_once("`, expected ").map_or("", |(_, listed)| listed);
        let known: Vec<_> = listed.split('`').skip(1).step_by(2).collect();
        let hint = right_place(unknown, &known)
            .unwrap_or_else(|| suggestion(&unknown.to_lowercase(), known.iter().copied()));
        return Error::at_key(
            key,
            format!("is an unknown key{hint} (the keys here are {})", known.join(", ")),
        );
    }
    if let Some(missing) = message.strip_prefix("missing field ") {
        return Error::at_key(key, format!("needs the key {missing}"));
    }
    let Some((found, expected)) = message.rsplit_once("expected ") else {
        return Error::at_key(key, format!("has the {message}"));
    };
    let expected = match expected {
        "f32" => "a number",
        "u32" => "a whole number, 0 or more",
        "a boolean" => "true or false",
        "a string" => "a name in quotes",
        "a sequence" => "a list",
        "an array of length 2" => "a list of 2 numbers",
        "an array of length 3" => "a list of 3 numbers",
        "fewer elements in array" => "a shorter list",
        table if table.starts_with("struct ") => "a table",
        other => other,
    };
    let found = found.trim_end_matches(", ");
    let found = match (found.strip_prefix("invalid length "), found.split_once(": ")) {
        (Some(length), _) => format!(", not a list of {length}"),
        (_, Some((_, "map"))) => ", not a table".to_owned(),
        (_, Some((_, "sequence"))) => ", not a list".to_owned(),
        (_, Some((_, value))) => format!(", not the {}", value.replacen("floating point", "number", 1)),
        _ => String::new(),
    };
    Error::at_key(key, format!("must be {expected}{found}"))
}
