//! The scenes that are part of the program.

use crate::scene::plain_spelling;

#[derive(Debug, PartialEq)]
pub struct BuiltIn {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! embed {
    ($($name:literal),*) => {
        &[$(BuiltIn { name: $name, text: include_str!(concat!("../../../assets/scenes/", $name, ".toml")) }),*]
    };
}

pub const ALL: &[BuiltIn] = embed![
    "showcase",
    "fog-cubes",
    "fog-sphere",
    "alpha-teapot",
    "render-target",
    "blend-ops",
    "blend-in-fog",
    "glass",
    "valley",
    "shafts",
    "campfire",
    "dungeon",
    "crystal",
    "chapel",
    "clouds",
    "reef",
    "fire",
    "garden",
    "lighthouse"
];

pub fn find(name: &str) -> Option<&'static BuiltIn> {
    let spelling = plain_spelling(name);
    ALL.iter().find(|scene| scene.name == spelling)
}

impl BuiltIn {
    /// The comment on the first line.
    pub fn description(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }
}
