//! A group of ignored keys, and the reason why they are ignored.

use toml::Value;

use crate::load::scene_file::address::Address;
use crate::load::scene_file::read::wording::listed;
use crate::scene::Named;
use crate::scene::keys::Key;

/// Keys of one table that have no effect, all for the same reason.
pub struct Ignored<'a> {
    pub table: Address<'a>,
    pub keys: Vec<&'static str>,
    /// The key whose value is the reason.
    pub decider: Address<'a>,
    /// What follows the decider's name in a warning: its value, and the remedy.
    pub reason: String,
    /// Makes the table with its default values, for the tables that a saved scene writes in full.
    pub defaults: Option<fn() -> Value>,
}

pub type Found<'f, 'a> = &'f mut dyn FnMut(Ignored<'a>);

/// Finds those of `keys` that none of the `chosen` values of the key `decider` uses.
///
/// Each of `keys` comes with the values that do use it. Keys with the same values share one finding.
pub fn by_choice<'a, T: Named + PartialEq>(
    table: &Address<'a>,
    decider: &'static str,
    chosen: &[T],
    keys: impl IntoIterator<Item = (&'static str, &'static [T])>,
    defaults: Option<fn() -> Value>,
) -> impl Iterator<Item = Ignored<'a>> {
    let names = |values: &[T]| listed(values.iter().map(|value| format!("\"{}\"", value.name())), "or");
    let unused = keys.into_iter().filter(|(_, users)| !users.iter().any(|user| chosen.contains(user)));
    grouped(unused).into_iter().map(move |(keys, users)| Ignored {
        table: table.clone(),
        keys,
        decider: table.clone().key(decider),
        reason: format!("is {}; set that to {}", names(chosen), names(users)),
        defaults,
    })
}

/// The name and the modes of a key that only some modes use.
pub fn users<T, Mode, Need>(key: &Key<T, Mode, Need>) -> Option<(&'static str, &'static [Mode])> {
    Some((key.name, key.used_by?))
}

/// Gathers the keys that are ignored for the same cause, and keeps their order.
pub fn grouped<C: PartialEq>(keys: impl Iterator<Item = (&'static str, C)>) -> Vec<(Vec<&'static str>, C)> {
    let mut groups: Vec<(Vec<_>, C)> = Vec::new();
    for (key, cause) in keys {
        match groups.iter_mut().find(|(_, known)| *known == cause) {
            Some((keys, _)) => keys.push(key),
            None => groups.push((vec![key], cause)),
        }
    }
    groups
}
