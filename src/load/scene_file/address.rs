//! Where a table lies in a scene file.

use std::fmt::{self, Display};

use toml::Value;

use crate::{Camera, Scene};

/// Such as `fog`, `light[2]` or `target.tv.camera`. It prints as messages spell it.
#[derive(Clone)]
pub struct Address<'a>(Vec<Step<'a>>);

#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    Entry(usize),
}

impl<'a> Address<'a> {
    pub fn of(key: &'a str) -> Self {
        Self(vec![Step::Key(key)])
    }

    pub fn key(mut self, key: &'a str) -> Self {
        self.0.push(Step::Key(key));
        self
    }

    pub fn entry(mut self, index: usize) -> Self {
        self.0.push(Step::Entry(index));
        self
    }

    pub fn find<'v>(&self, file: &'v Value) -> Option<&'v Value> {
        self.0.iter().try_fold(file, |value, step| match *step {
            Step::Key(key) => value.get(key),
            Step::Entry(index) => value.get(index),
        })
    }

    pub fn find_mut<'v>(&self, file: &'v mut Value) -> Option<&'v mut Value> {
        self.0.iter().try_fold(file, |value, step| match *step {
            Step::Key(key) => value.get_mut(key),
            Step::Entry(index) => value.get_mut(index),
        })
    }
}

impl Display for Address<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(depth, step)| match step {
            Step::Key(key) => write!(formatter, "{}{key}", if depth == 0 { "" } else { "." }),
            Step::Entry(index) => write!(formatter, "[{index}]"),
        })
    }
}

/// The scene's camera and those of its targets.
pub fn cameras(scene: &Scene) -> impl Iterator<Item = (Address<'_>, &Camera)> {
    let of_targets = scene.targets.iter().filter_map(|target| {
        Some((Address::of("target").key(&target.name).key("camera"), target.camera.as_ref()?))
    });
    scene.camera.iter().map(|camera| (Address::of("camera"), camera)).chain(of_targets)
}

/// What is left of `key` if it is `start` or lies inside it, in any letter case.
pub fn after<'k>(key: &'k str, start: &str) -> Option<&'k str> {
    let (_, rest) = key.split_at_checked(start.len()).filter(|(head, _)| head.eq_ignore_ascii_case(start))?;
    if rest.is_empty() || rest.starts_with('[') { Some(rest) } else { rest.strip_prefix('.') }
}
