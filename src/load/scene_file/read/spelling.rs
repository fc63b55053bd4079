//! Evens out the ways in which one scene can be saved and typed.

use std::borrow::Cow;

use toml::{Table, Value};

use crate::load::scene_file::tables::BY_NAME;

/// Removes a byte-order mark, and replaces the lone carriage returns that TOML forbids.
pub fn plain_text(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    if text.split('\r').skip(1).all(|rest| rest.starts_with('\n')) {
        return text.into();
    }
    text.replace("\r\n", "\n").replace('\r', "\n").into()
}

/// Puts keys in lower case. The names of materials and targets stay as they are.
pub fn lower_keys(file: &mut Table) {
    lower_own_keys(file);
    for (key, value) in file {
        match value {
            Value::Table(named) if BY_NAME.contains(&key.as_str()) => {
                named.iter_mut().for_each(|(_, table)| lower_all_keys(table));
            }
            other => lower_all_keys(other),
        }
    }
}

fn lower_all_keys(value: &mut Value) {
    match value {
        Value::Array(values) => values.iter_mut().for_each(lower_all_keys),
        Value::Table(table) => {
            lower_own_keys(table);
            table.iter_mut().for_each(|(_, value)| lower_all_keys(value));
        }
        _ => {}
    }
}

/// If a table has a key in two letter cases, the second keeps its case, and is later reported as unknown.
fn lower_own_keys(table: &mut Table) {
    if !table.keys().any(|key| key.bytes().any(|letter| letter.is_ascii_uppercase())) {
        return;
    }
    let (plain, capitalised): (Vec<_>, Vec<_>) =
        std::mem::take(table).into_iter().partition(|(key, _)| *key == key.to_ascii_lowercase());
    table.extend(plain);
    for (key, value) in capitalised {
        let lower = key.to_ascii_lowercase();
        table.insert(if table.contains_key(&lower) { key } else { lower }, value);
    }
}

/// Turns floats such as `2.0` into integers, which deserialize as either kind of number.
pub fn with_integers(file: Table) -> Value {
    let mut file = Value::Table(file);
    turn_into_integers(&mut file);
    file
}

fn turn_into_integers(value: &mut Value) {
    match value {
        Value::Float(number) if number.fract() == 0.0 && number.abs() <= u32::MAX.into() => {
            *value = Value::Integer(*number as i64);
        }
        Value::Array(values) => values.iter_mut().for_each(turn_into_integers),
        Value::Table(table) => table.iter_mut().for_each(|(_, value)| turn_into_integers(value)),
        _ => {}
    }
}
