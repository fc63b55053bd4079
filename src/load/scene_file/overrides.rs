//! `KEY=VALUE` overrides, applied to a file's table before anything looks at it.

use toml::{Table, Value};

use super::address::after;
use super::read::Document;
use crate::scene::keys::path::{self, LISTS, is_name};
use crate::scene::suggestion;
use crate::{Error, Material, Result, Scene};

pub struct Applied<'a> {
    pub text: &'a str,
    /// The key, spelled as errors spell it: `object[0].scale`.
    pub key: String,
    material: Option<String>,
}

impl Applied<'_> {
    /// Whether it sets `key`, a part of it, or a table around it.
    pub fn touches(&self, key: &str) -> bool {
        after(key, &self.key).or(after(&self.key, key)).is_some()
    }

    /// Warns if the override names a material that nothing uses. A mistyped name makes a new material and
    /// changes nothing.
    pub fn warn_if_idle(&self, scene: &Scene) {
        let Some(name) = &self.material else { return };
        let id = scene.find_material(name);
        if !scene.material_uses().any(|used| used == id) {
            let others = scene.materials().filter_map(|(_, other, _)| other).filter(|other| other != name);
            let hint = match suggestion(name, others) {
                nothing if nothing.is_empty() => {
                    "; for one object or a model, write `object.0.material.KEY`".to_owned()
                }
                hint => hint,
            };
            log::warn!("--set {}: no object has the material `{name}`{hint}", self.text);
        }
    }
}

pub fn apply<'a>(text: &'a str, file: &mut Table) -> Result<Applied<'a>> {
    let mut root = Value::Table(std::mem::take(file));
    let applied = set(text, &mut root).map_err(|problem| Error::input(format!("--set {text}: {problem}")))?;
    if let Value::Table(table) = root {
        *file = table;
    }
    Ok(applied)
}

fn set<'a>(text: &'a str, root: &mut Value) -> Result<Applied<'a>, String> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, such as fog.mode=exp2")?;
    let steps = path::steps(key)?;
    let mut steps: Vec<_> = steps.iter().map(String::as_str).collect();
    if value.trim().is_empty() {
        return Err("the value after the = is missing".to_owned());
    }
    if path::lacks_index(&steps) {
        number_the_entry(&mut steps, root)?;
    }
    if let [list @ ("object" | "emitter"), index, "material", _, ..] = steps[..] {
        give_own_material(root, list, index);
    }

    let (mut place, mut key) = (root, String::new());
    for (depth, &step) in steps.iter().enumerate() {
        let is_list =
            if depth == 0 { LISTS.contains(&step) } else { step == "stages" && !is_name(&steps, depth) };
        let blank = match steps[..=depth] {
            _ if is_list => Value::Array(Vec::new()),
            ["emitter", _, "material"] => toml::toml! { shading = "unlit" texture = "builtin:glow" }.into(),
            _ => Table::new().into(),
        };
        // Setting a key inside a texture that is only a name turns it into a table, with that name as its `file`.
        let is_texture =
            |last: &str| Material::MAPS.contains(&last) || steps[..depth - 1].ends_with(&["stages"]);
        if place.is_str() && steps[..depth].last().is_some_and(|last| is_texture(last)) {
            *place = Table::from_iter([("file".to_owned(), place.clone())]).into();
        }
        place = match place {
            Value::Array(list) => {
                let count = list.len();
                let index = step.parse::<usize>().ok().filter(|index| *index <= count);
                let index = index.ok_or(format!(
                    "`{key}` is a list of {count}, numbered from 0, with no entry `{step}`"
                ))?;
                list.resize(count.max(index + 1), blank);
                key += &format!("[{index}]");
                &mut list[index]
            }
            _ if is_entry(&steps, depth) => {
                return Err(format!(
                    "this scene has no list `{key}` with an entry `{step}` to change; give `{key}` whole"
                ));
            }
            other => {
                key += &format!("{}{step}", if depth == 0 { "" } else { "." });
                as_table(other).entry(step).or_insert(blank)
            }
        };
    }
    *place = parsed(value.trim());
    let material = steps.get(1).filter(|_| steps[0] == "material").map(|name| name.to_string());
    Ok(Applied { text, key, material })
}

/// Parses the value of an override. The shell has removed any quotes, so text that is no TOML value is taken as
/// a string.
fn parsed(text: &str) -> Value {
    let switch = || text.to_lowercase().parse::<bool>().ok().map(Value::from);
    // TOML wants digits on both sides of the point.
    let number = || text.parse::<f64>().ok().filter(|_| text.contains('.')).map(Value::from);
    text.parse().ok().or_else(switch).or_else(number).unwrap_or_else(|| text.into())
}

/// Whether a step can only be meant as an index into a list.
fn is_entry(steps: &[&str], depth: usize) -> bool {
    let step = steps[depth];
    depth > 0 && !is_name(steps, depth) && (step.parse::<usize>().is_ok() || ["x", "y", "z"].contains(&step))
}

/// Replaces `value` with an empty table unless it is a table already. Setting `blend.op` replaces a preset in this way.
fn as_table(value: &mut Value) -> &mut Table {
    if !value.is_table() {
        *value = Table::new().into();
    }
    value.as_table_mut().expect("it was just made a table")
}

/// Lets `object.scale` stand for `object.0.scale` where there is no other object.
fn number_the_entry(steps: &mut Vec<&str>, root: &Value) -> Result<(), String> {
    let (list, step) = (steps[0], steps[1]);
    let count = root.get(list).and_then(Value::as_array).map_or(0, Vec::len);
    if count > 1 {
        return Err(path::which_entry(list, count, step));
    }
    steps.insert(1, "0");
    Ok(())
}

/// Swaps the name of an entry's material for a copy, so that an override changes that entry alone.
fn give_own_material(root: &mut Value, list: &str, index: &str) -> Option<()> {
    let index: usize = index.parse().ok()?;
    let name = root.get(list)?.get(index)?.get("material")?.as_str()?;
    let copy = root.get("material")?.get(name)?.clone();
    *root.get_mut(list)?.get_mut(index)?.get_mut("material")? = copy;
    Some(())
}

/// Prefixes `error` with the override that caused it, or else with its line in `document`.
pub fn blame(document: &Document, error: Error, overrides: &[Applied]) -> Error {
    let Some(key) = error.key() else { return error.within(document.name) };
    let (offset, is_in_file) = document.find(key);
    let sets_it =
        |set: &&Applied| after(key, &set.key).is_some() || !is_in_file && after(&set.key, key).is_some();
    // When two keys conflict, the error has one as its key and names the other in its message.
    let message = error.to_string();
    let table = key.rsplit_once('.').map_or("", |(table, _)| table);
    let sets_its_rival = |set: &&Applied| {
        let list = set.key.split_once('[').map(|(list, _)| list).filter(|_| table == "fog");
        let names = [Some(set.key.as_str()), after(&set.key, table), list];
        let is_named = |name: &&str| message.contains(&format!(" `{name}`"));
        !message.contains("is an unknown key") && names.iter().flatten().any(is_named)
    };
    match overrides.iter().rfind(sets_it).or_else(|| overrides.iter().rfind(sets_its_rival)) {
        Some(set) => error.within(format_args!("--set {}", set.text)),
        None => document.at(offset, error),
    }
}
