//! The command as users run it, and the scene files that it reads.
#![cfg_attr(not(target_os = "linux"), allow(unused_imports, reason = "some tests need Linux"))]

mod backdrops;
mod bad_input;
mod built_ins;
mod catalogue;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod data;
mod diff;
mod environment;
mod framing;
mod fuzz;
mod grids;
#[cfg(target_os = "linux")]
mod headers;
mod ignored_keys;
mod long_files;
mod many_scenes;
#[cfg(unix)]
mod messages;
mod mistakes;
mod model_keys;
mod motion;
#[cfg(unix)]
mod movies;
#[path = "../common/neighbours.rs"]
mod neighbours;
#[cfg(unix)]
mod outputs;
mod overrides;
mod overwriting;
mod pipeline_cache;
mod read_access;
mod sandbox;
mod saving;
mod scene_files;
mod schema;
mod selftest;
mod sequences;
#[cfg(unix)]
mod signals;
mod sprites;
mod tracks;

const EVERY_KEY: &str = include_str!("../compatibility/every-key-v1.toml");
/// The keys that came after the first release.
const SPRITE_KEYS: &str = include_str!("../compatibility/sprites-v1.toml");
const PHYSICAL_KEYS: &str = include_str!("../compatibility/physical-v1.toml");
const SHAPED_FOG_KEYS: &str = include_str!("../compatibility/shaped-fog-v1.toml");
/// It names two files that lie beside it.
const BACKDROP_KEYS: &str = include_str!("../compatibility/backdrop-v1.toml");
/// It names the same two files.
const DATA_KEYS: &str = include_str!("../compatibility/data-v1.toml");
/// It names a sequence of one file, which lies beside it.
const MEDIA_KEYS: &str = include_str!("../compatibility/media-v1.toml");
/// It names a capture in `tests/data/splats`.
const SPLAT_KEYS: &str = include_str!("../compatibility/splats-v1.toml");
const TRACK_KEYS: &str = include_str!("../compatibility/tracks-v1.toml");
const MOTION_KEYS: &str = include_str!("../compatibility/motion-v1.toml");
/// The model that `MOTION_KEYS` names.
const TENTACLE: &str = include_str!("../compatibility/tentacle.gltf");
/// The model that `PHYSICAL_KEYS` names.
const VARIANTS: &str = include_str!("../compatibility/variants.gltf");
const LENS_KEYS: &str = include_str!("../compatibility/lens-v1.toml");
const MODEL_KEYS: &str = include_str!("../compatibility/model-keys-v1.toml");
/// The model that `MODEL_KEYS` names.
const LAMP: &str = include_str!("../compatibility/lamp.gltf");
