//! `KEY=VALUE` overrides, applied to a file's table before anything looks at it.

use toml::{Table, Value};

use super::tables::LISTS;
use crate::scene::suggestion;
use crate::{Error, Result, Scene};

/// No key of a scene lies deeper than `object.0.material.blend.constant.0`.
const DEEPEST: usize = 6;

pub struct Applied<'a> {
    pub text: &'a str,
    /// Spelled as errors spell it: `object[0].scale`.
    pub key: String,
    material: Option<String>,
}

impl Applied<'_> {
    /// A mistyped name makes a new material, and the picture stays as it was.
    pub fn warn_if_idle(&self, scene: &Scene) {
        let Some(name) = &self.material else { return };
        let id = scene.find_material(name);
        if !scene.objects.iter().any(|object| object.material == id) {
            let others = scene.materials().filter_map(|(_, other, _)| other).filter(|other| other != name);
            log::warn!(
                "--set {}: no object has the material `{name}`{}",
                self.text,
                suggestion(name, others)
            );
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
    let mut steps = split(key)?;
    if LISTS.contains(&steps[0]) && steps.len() > 1 {
        number_the_entry(&mut steps, root)?;
    }
    if let ["object", index, "material", _, ..] = steps[..] {
        give_own_material(root, index);
    }

    let (mut place, mut key) = (root, String::new());
    for (depth, &step) in steps.iter().enumerate() {
        let blank =
            if depth == 0 && LISTS.contains(&step) { Value::Array(Vec::new()) } else { Table::new().into() };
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
            other => {
                key += &format!("{}{step}", if depth == 0 { "" } else { "." });
                as_table(other).entry(step).or_insert(blank)
            }
        };
    }
    // A shell has eaten the quotes, so what is no TOML value is a word.
    *place = value.trim().parse().unwrap_or_else(|_| value.trim().into());
    let material = steps.get(1).filter(|_| steps[0] == "material").map(|name| name.to_string());
    Ok(Applied { text, key, material })
}

/// A key inside something that is no table replaces it, as `blend.op` replaces a preset.
fn as_table(value: &mut Value) -> &mut Table {
    if !value.is_table() {
        *value = Table::new().into();
    }
    value.as_table_mut().expect("it was just made a table")
}

/// The steps of `object[0].scale`, `object.0.scale` or `material."a.b".color`.
fn split(key: &str) -> Result<Vec<&str>, String> {
    let mut steps = Vec::new();
    for (index, part) in key.split(['"', '\'']).enumerate() {
        if index % 2 == 1 {
            steps.push(part);
        } else {
            steps.extend(part.split(['.', '[', ']']).map(str::trim).filter(|step| !step.is_empty()));
        }
    }
    if (1..=DEEPEST).contains(&steps.len()) {
        Ok(steps)
    } else {
        Err(format!("`{key}` is no key of a scene"))
    }
}

/// Lets `object.scale` stand for `object.0.scale` where there is no other object.
fn number_the_entry(steps: &mut Vec<&str>, root: &Value) -> Result<(), String> {
    let (list, step) = (steps[0], steps[1]);
    if step.starts_with(|letter: char| !letter.is_ascii_digit()) {
        let count = root.get(list).and_then(Value::as_array).map_or(0, Vec::len);
        if count > 1 {
            return Err(format!("`{list}` is a list of {count}; say which, as in `{list}.0.{step}`"));
        }
        steps.insert(1, "0");
    }
    Ok(())
}

/// Swaps the name of an object's material for a copy, so that an override changes that object alone.
fn give_own_material(root: &mut Value, index: &str) -> Option<()> {
    let index: usize = index.parse().ok()?;
    let name = root.get("object")?.get(index)?.get("material")?.as_str()?;
    let copy = root.get("material")?.get(name)?.clone();
    *root.get_mut("object")?.get_mut(index)?.get_mut("material")? = copy;
    Some(())
}
