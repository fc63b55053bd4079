//! The keys of a scene. Each is declared once, with `keys!`, and everything that handles keys reads that.
//!
//! | file | holds |
//! | --- | --- |
//! | `declare` | The macro, which makes a struct, its defaults, its setters and its list of keys |
//! | `key` | What is known about one key: its doc, range and unit, and when it has an effect |
//! | `value` | A key's value of any type, for code that loops over keys |
//! | `numbers` | How a track sets a key |
//! | `path` | The way to a key, as `--set` and tracks spell it |
//! | `table` | The range checks, and their messages |

#[macro_use]
mod declare;
mod key;
mod numbers;
pub(crate) mod path;
mod table;
#[cfg(test)]
mod tests;
mod value;

pub(crate) use key::{Key, Unit};
pub(crate) use numbers::{Assigned, Numbers, Refusal, assign_checked, entry};
pub(crate) use table::{BYTE_LEVEL, Range, Table, is_usable, typed};
#[cfg(any(test, feature = "viewer"))]
pub(crate) use value::Value;
pub(crate) use value::{KeyValue, is_default};
