//! A group of ignored keys, and the reason why they are ignored.

use toml::Value;

use crate::load::scene_file::address::Address;
use crate::load::scene_file::read::wording::listed;
use crate::scene::Named;

/// Keys of one table that are of no use, for one reason.
pub struct Ignored<'a> {
    pub table: Address<'a>,
    pub keys: Vec<&'static str>,
    /// The key whose value is the reason.
    pub decider: Address<'a>,
    /// What follows the decider's name in a warning: its value, and the remedy.
    pub reason: String,
    /// The table with its defaults, where a saved scene lists all keys.
    pub usual: Option<fn() -> Value>,
}

pub type Found<'f, 'a> = &'f mut dyn FnMut(Ignored<'a>);

/// Keys, and the choices that use them.
pub type Uses<T> = &'static [(&'static [&'static str], &'static [T])];

/// The keys that none of the `chosen` values of the key `decider` uses.
pub fn by_choice<'a, T: Named + PartialEq>(
    table: &Address<'a>,
    decider: &'static str,
    chosen: &[T],
    uses: Uses<T>,
    usual: Option<fn() -> Value>,
) -> impl Iterator<Item = Ignored<'a>> {
    let names = |values: &[T]| listed(values.iter().map(|value| format!("\"{}\"", value.name())), "or");
    let unused = uses.iter().filter(|(_, users)| !users.iter().any(|user| chosen.contains(user)));
    unused.map(move |(keys, users)| Ignored {
        table: table.clone(),
        keys: keys.to_vec(),
        decider: table.clone().key(decider),
        reason: format!("is {}; set that to {}", names(chosen), names(users)),
        usual,
    })
}
