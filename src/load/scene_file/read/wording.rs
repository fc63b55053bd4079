//! Says what is wrong with a file's tables, in their author's words.

use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
use toml::{Table, Value};

use crate::load::scene_file::tables::texture::TextureTable;
use crate::load::scene_file::tables::{
    BY_NAME, BackdropTable, EmitterTable, EnvironmentTable, LISTS, MaterialTable, ObjectTable, SceneTable,
    TargetTable,
};
use crate::scene::{plain_spelling, suggestion};
use crate::{Camera, Error, Fog, FogVolume, Ground, Light, Result};

/// What other programs call a key, and the keys that they may mean.
const OTHER_NAMES: &[(&[&str], &[&str])] = &[
    (&["type"], &["kind", "mode", "shape", "shading", "mesh"]),
    (&["eye", "translation", "location"], &["position"]),
    (&["look-at", "lookat", "center", "centre"], &["target", "position"]),
    (&["diffuse", "albedo", "base-color", "alpha", "opacity"], &["color"]),
    (&["model", "file", "path", "shape"], &["mesh", "texture", "file"]),
    (&["image", "texture", "name"], &["file"]),
    (&["file", "path", "photo", "texture"], &["image"]),
    (&["k", "focal-length", "fx"], &["intrinsics"]),
    (&["vertices", "points"], &["positions"]),
    (&["faces", "triangles"], &["indices"]),
    (&["velocity", "speed", "drift"], &["wind"]),
    (&["grid", "vdb"], &["density_map"]),
    (&["colormap", "cmap", "transfer-function"], &["color_map"]),
    (&["gravity"], &["acceleration"]),
    (&["address"], &["wrap"]),
    (&["power"], &["shininess"]),
    (&["msaa", "antialiasing"], &["samples"]),
    (&["size", "radius"], &["scale", "range"]),
];

/// Joins items as a sentence does: "a", "a and b", "a, b and c".
pub fn listed(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut items: Vec<_> = items.into_iter().collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {conjunction} {last}", items.join(", ")),
        only => only.unwrap_or_default(),
    }
}

/// Explains the common mix-ups of brackets, double brackets and braces.
pub fn check_brackets(file: &Value) -> Result<()> {
    if let Some(key) = LISTS.into_iter().find(|key| file.get(key).is_some_and(Value::is_table)) {
        return Err(Error::at_key(key, format!("is a list: begin each entry with [[{key}]]")));
    }
    if file.get("target").and_then(|target| target.get(0)).is_some_and(|first| !first.is_table()) {
        return Err(Error::at_key("target", "holds textures to draw to; did you mean `camera.target`?"));
    }
    for header in ["backdrop", "camera", "environment", "fog", "ground", "material.NAME", "target.NAME"] {
        let key = header.trim_end_matches(".NAME");
        if file.get(key).is_some_and(Value::is_array) {
            return Err(Error::at_key(key, format!("is not a list: begin it with [{header}]")));
        }
    }
    for key in BY_NAME {
        let mut entries = file.get(key).and_then(Value::as_table).into_iter().flatten();
        if let Some((name, _)) = entries.find(|(_, entry)| !entry.is_table()) {
            let mut problem = format!("must be a table: a {key} has a name, as in [{key}.NAME]");
            if key == "material" && has_key::<MaterialTable>(name) {
                problem += &format!("; for one object or a model, write `object.material.{name}`");
            }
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

fn has_key<T: DeserializeOwned>(key: &str) -> bool {
    let alone = Table::from_iter([(key.to_owned(), Value::Boolean(false))]);
    !alone.try_into::<T>().is_err_and(|error| error.message().starts_with("unknown field"))
}

/// What may be meant by `key`, in a table that has only the keys `known`.
fn hint(key: &str, known: &[&str]) -> String {
    let (lower, is_top) = (key.to_lowercase(), known.contains(&"version"));
    if known.contains(&lower.as_str()) {
        return format!("; `{lower}` is given too, and one spelling must serve");
    }
    if !is_top && known.contains(&"material") && has_key::<MaterialTable>(key) {
        return format!("; write `material.{key}`");
    }
    let others = OTHER_NAMES.iter().filter(|(names, _)| names.contains(&plain_spelling(key).as_str()));
    if let Some(meant) = others.flat_map(|(_, meant)| *meant).find(|meant| known.contains(meant)) {
        return format!("; did you mean `{meant}`?");
    }
    if has_key::<SceneTable>(key) {
        return "; it belongs at the top level, which in a file comes before the first table".to_owned();
    }
    let tables = [
        ("camera", has_key::<Camera>(key)),
        ("fog", has_key::<Fog>(key)),
        ("environment", has_key::<EnvironmentTable>(key)),
        ("ground", has_key::<Ground>(key)),
        ("backdrop", has_key::<BackdropTable>(key)),
        ("object", has_key::<ObjectTable>(key)),
        ("object.material", has_key::<MaterialTable>(key)),
        ("material.NAME.texture", key != "file" && has_key::<TextureTable>(key)),
        ("emitter", has_key::<EmitterTable>(key)),
        ("light", has_key::<Light>(key)),
        ("fog_volume", has_key::<FogVolume>(key)),
        ("target.NAME", has_key::<TargetTable>(key)),
        ("track", has_key::<crate::Track>(key)),
    ];
    let homes = tables.iter().filter(|(_, has_it)| *has_it).map(|(table, _)| format!("`{table}.{key}`"));
    match listed(homes, "or") {
        _ if is_top && ["width", "size", "resolution"].contains(&key) => {
            "; a scene does not hold the picture's size, which the command takes as --size".to_owned()
        }
        nowhere if nowhere.is_empty() => suggestion(key, known.iter().copied()),
        homes => format!("; did you mean {homes}?"),
    }
}

/// Rewords a serde error. Serde speaks of fields, structs and `f32`; a scene's author knows keys, tables and numbers.
pub fn in_plain_words(error: &serde_path_to_error::Error<toml::de::Error>) -> Error {
    let (key, message) = (error.path().to_string(), error.inner().message());
    if let (Some(rest), Some(Segment::Map { key: unknown })) =
        (message.strip_prefix("unknown field "), error.path().iter().next_back())
    {
        let listed = rest.rsplit_once("`, expected ").map_or("", |(_, listed)| listed);
        let known: Vec<_> = listed.split('`').skip(1).step_by(2).collect();
        let hint = hint(unknown, &known);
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
    for (name, shape) in [
        (".matrix", "4 rows of 4 numbers"),
        (".world_from_camera", "4 rows of 4 numbers"),
        (".intrinsics", "a list of 4 numbers, [fx, fy, cx, cy]"),
    ] {
        let whole = key.trim_end_matches(|letter: char| letter.is_ascii_digit() || "[]".contains(letter));
        if whole.ends_with(name) {
            return Error::at_key(whole, format!("must be {shape}"));
        }
    }
    let is_huge =
        |found: &str| found.split('`').any(|part| part.parse().is_ok_and(|number: f64| number > 4e9));
    let expected = match expected {
        "f32" | "f64" => "a number",
        "u32" if is_huge(found) => "a whole number from 0 to 4294967295",
        "u32" => "a whole number, 0 or more",
        "a boolean" => "true or false",
        "a string" => "a name in quotes",
        "a sequence" if LISTS.contains(&key.as_str()) => "a list of tables",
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
    // An override that is not TOML has become a string.
    let example = match expected {
        "a table" if key.ends_with(".noise") => "; write it like { amount = 0.5, scale = 2 }",
        _ if !found.starts_with(", not the string") => "",
        "a number" => "; write it like 2, 0.5 or 1e-3, without quotes or a unit",
        "a list of 2 numbers" => "; write it like [256, 128]",
        "a list of 3 numbers" => "; write it like [0, 1.5, -2]",
        "a table" if key == "environment" => "; did you mean `environment.map`?",
        "a table" if key == "ground" => "; write `ground = {}`, or give `ground.opacity`",
        "a table" if key == "fog" => "; did you mean `fog.mode`?",
        _ => "",
    };
    Error::at_key(key, format!("must be {expected}{found}{example}"))
}
