//! Finds the faults of a long scene file piece by piece. Parsing it whole can take 200 bytes of
//! memory for each of its own, which only a file that may be a scene is worth.

use std::collections::HashSet;
use std::path::Path;

use rayon::prelude::*;

use super::assets::{Assets, Shelves, is_path};
use super::blame::Document;
use super::pieces::{self, Piece};
use super::tables::{NameOr, SceneTable};
use super::{build, read, spelling};
use crate::scene::limits;
use crate::{Error, Result};

/// Parsing a shorter file whole is quick, whatever it holds.
const SCREENED_BYTES: usize = 2 << 20;

#[derive(Default)]
struct Counts {
    objects: usize,
    copies: u64,
    lights: usize,
    volumes: usize,
    targets: HashSet<String>,
}

/// An error, and its offset in the text of its piece.
type Fault = (Error, Option<usize>);

pub fn screen(document: &Document) -> Result<()> {
    if document.text.len() <= SCREENED_BYTES {
        return Ok(());
    }
    let mut total = Counts::default();
    for batch in pieces::of(document.text).chunks(4 * rayon::current_num_threads()) {
        let outcomes: Vec<_> = batch.par_iter().map(|piece| examine(&piece.text(document.text))).collect();
        for (piece, outcome) in batch.iter().zip(outcomes) {
            let counts = outcome.map_err(|fault| in_file(document, piece, total.objects, fault))?;
            total.add(counts, piece.has_stand_in().into());
            total.check().map_err(|error| error.within(document.name))?;
        }
    }
    Ok(())
}

impl Counts {
    fn add(&mut self, more: Self, stand_ins: usize) {
        self.objects += more.objects.saturating_sub(stand_ins);
        self.copies += more.copies.saturating_sub(stand_ins as u64);
        self.lights += more.lights;
        self.volumes += more.volumes;
        self.targets.extend(more.targets);
    }

    fn check(&self) -> Result<()> {
        let counts = [
            ("light", self.lights, limits::LIGHTS, "lights"),
            ("fog_volume", self.volumes, limits::FOG_VOLUMES, "volumes"),
            ("target", self.targets.len(), limits::TARGETS, "targets"),
            ("object", self.copies as usize, limits::INSTANCES as usize, "instances"),
        ];
        match counts.into_iter().find(|(_, count, most, _)| count > most) {
            Some((key, count, most, things)) => {
                Err(Error::at_key(key, format!("has {count} {things} or more; the limit is {most}")))
            }
            None => Ok(()),
        }
    }
}

fn examine(text: &str) -> Result<Counts, Fault> {
    let piece = Document { name: "", text };
    let mut table = text.parse().map_err(|error| piece.explain_syntax(&error))?;
    spelling::lower_keys(&mut table);
    read::typed(spelling::evened(table)).and_then(count_and_check).map_err(|error| {
        let offset = error.key().and_then(|key| piece.find(key).0);
        (error, offset)
    })
}

/// Checks the objects and materials, as far as they depend on no other piece and no other file.
fn count_and_check(mut file: SceneTable) -> Result<Counts> {
    let counts = Counts {
        objects: file.object.len(),
        copies: 0,
        lights: std::mem::take(&mut file.light).len(),
        volumes: std::mem::take(&mut file.fog_volume).len(),
        targets: file.target.take().into_iter().flat_map(|targets| targets.0).map(|(name, _)| name).collect(),
    };
    (file.camera, file.fog) = (Some(crate::Camera::default()), None);
    file.material.iter_mut().flat_map(|named| &mut named.0).for_each(|(_, table)| table.texture = None);
    for object in &mut file.object {
        if is_path(&object.mesh) {
            "cube".clone_into(&mut object.mesh);
        }
        match &mut object.material {
            Some(NameOr::Table(table)) => table.texture = None,
            other => *other = None,
        }
    }
    let scene = build::scene(file, &mut Assets::new(Path::new(""), &mut Shelves::default()))?;
    Ok(Counts { copies: scene.objects.iter().map(|object| object.grid.copies()).sum(), ..counts })
}

/// With the file's own line, and its own number for an object.
fn in_file(document: &Document, piece: &Piece, objects_before: usize, (error, offset): Fault) -> Error {
    let renumbered = || {
        let key = error.key()?;
        let (index, rest) = key.strip_prefix("object[")?.split_once(']')?;
        let index =
            (objects_before + index.parse::<usize>().ok()?).saturating_sub(piece.has_stand_in().into());
        Some(Error::input(error.to_string().replacen(key, &format!("object[{index}]{rest}"), 1)))
    };
    let offset = offset.map(|offset| piece.offset_in_file(&piece.text(document.text), offset));
    document.at(offset, renumbered().unwrap_or(error))
}
