//! Scene files, read and written. `docs/scene-file.md` describes them.
//!
//! [`source`] is the entry point, and [`pipeline`] runs the steps of loading. No step imports a later one.
//!
//! | step | does |
//! | --- | --- |
//! | [`read`] | Parses the text into a plain TOML table, and later checks that against the typed [`tables`] |
//! | [`overrides`] | Applies each `--set KEY=VALUE` to the plain table |
//! | [`build`] | Makes the scene from the typed tables, with the files that [`assets`] loads |
//! | [`ignored`] | Warns of keys that have no effect |
//!
//! Every error names a key, from which its line or its override is found. [`write`](mod@write) goes the other way,
//! from a scene through the typed tables to text.

mod address;
mod assets;
mod build;
mod built_in;
mod cache;
#[cfg(feature = "binding")]
mod editor;
mod given;
mod ignored;
mod lone_grid;
mod named_files;
mod overrides;
mod pieces;
mod pipeline;
mod read;
#[cfg(feature = "schema")]
mod schema;
mod screening;
mod source;
mod tables;
mod write;

#[cfg(feature = "viewer")]
pub(crate) use assets::Caches;
pub use source::{AssetCache, Source};
#[cfg(feature = "binding")]
pub use {
    editor::Editor,
    editor::Step,
    given::{Asset, MeshLists, VertexColors},
};
