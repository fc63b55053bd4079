//! Finds the faults of a long scene file piece by piece. Parsing it whole can take 200 bytes of
//! memory for each of its own, which only a file that may be a scene is worth.

use std::collections::HashSet;
use std::path::Path;

use rayon::prelude::*;

use super::assets::{Assets, Caches, is_path};
use super::build;
use super::pieces::{self, OPEN_LISTS, Piece};
use super::read::{self, Document, spelling};
use super::tables::SceneTable;
use super::tables::shapes::NameOr;
use crate::scene::limits;
use crate::{Error, Result};

/// Parsing a shorter file whole is quick, whatever it holds.
const SCREENED_BYTES: usize = 2 << 20;

#[derive(Default)]
struct Counts {
    /// The number of entries in each open list.
    entries: [usize; 2],
    copies: u64,
    particles: u64,
    lights: usize,
    volumes: usize,
    targets: HashSet<String>,
    materials: HashSet<String>,
}

/// The models and materials that a piece refers to, but cannot check by itself.
#[derive(Default)]
struct Wanted {
    models: HashSet<String>,
    materials: HashSet<String>,
}

/// An error, and its offset in the text of its piece.
type Fault = (Error, Option<usize>);

pub fn screen(document: &Document, overrides: &[String], assets: &mut Assets) -> Result<()> {
    if document.text.len() <= SCREENED_BYTES {
        return Ok(());
    }
    let table_of = |key: &str| key.split(['.', '[', '=']).next().unwrap_or_default().trim().to_lowercase();
    let may_be_mended = |error: &Error| {
        let table = error.key().map(table_of);
        let mends = |set: String| table.as_ref().is_some_and(|table| *table == set || set == "material");
        overrides.iter().map(|set| table_of(set)).any(mends)
    };
    first_fault(document, assets).or_else(|error| if may_be_mended(&error) { Ok(()) } else { Err(error) })
}

fn first_fault(document: &Document, assets: &mut Assets) -> Result<()> {
    let (pieces, mut total, mut sound) = (pieces::of(document.text), Counts::default(), Vec::new());
    // A piece is examined again with its missing references left in, so that it fails as the whole file would.
    let examine_without = |lacking: Wanted, piece: &Piece, entries_before, assets: &mut Assets| {
        if lacking.models.is_empty() && lacking.materials.is_empty() {
            return Ok(());
        }
        let outcome = examine(document, piece, &lacking, assets);
        outcome.map(drop).map_err(|fault| in_file(document, piece, entries_before, fault))
    };
    for batch in pieces.chunks(4 * rayon::current_num_threads()) {
        let alone = |piece: &Piece| {
            let mut caches = Caches::default();
            examine(document, piece, &Wanted::default(), &mut Assets::new(Path::new(""), &mut caches))
        };
        for (piece, outcome) in batch.iter().zip(batch.par_iter().map(alone).collect::<Vec<_>>()) {
            let (counts, Wanted { mut models, materials }) =
                outcome.map_err(|fault| in_file(document, piece, total.entries, fault))?;
            models.retain(|name| !assets.path(name).exists());
            examine_without(Wanted { models, ..Wanted::default() }, piece, total.entries, assets)?;
            sound.push((piece, total.entries, materials));
            total.add(counts, piece.placeholders());
            total.check().map_err(|error| error.within(document.name))?;
        }
    }
    sound.into_iter().try_for_each(|(piece, entries_before, mut materials)| {
        materials.retain(|name| !total.materials.contains(name));
        examine_without(Wanted { materials, ..Wanted::default() }, piece, entries_before, assets)
    })
}

impl Counts {
    fn add(&mut self, more: Self, placeholders: [usize; 2]) {
        self.entries =
            [0, 1].map(|list| self.entries[list] + more.entries[list].saturating_sub(placeholders[list]));
        self.copies += more.copies.saturating_sub(placeholders[0] as u64);
        self.particles += more.particles;
        self.lights += more.lights;
        self.volumes += more.volumes;
        self.targets.extend(more.targets);
        self.materials.extend(more.materials);
    }

    fn check(&self) -> Result<()> {
        let counts = [
            ("light", self.lights, limits::LIGHTS, "lights"),
            ("fog_volume", self.volumes, limits::FOG_VOLUMES, "volumes"),
            ("target", self.targets.len(), limits::TARGETS, "targets"),
            ("object", self.copies as usize, limits::INSTANCES as usize, "instances"),
            ("emitter", self.particles as usize, limits::SPRITES, "particles"),
        ];
        match counts.into_iter().find(|(_, count, max, _)| count > max) {
            Some((key, count, max, things)) => {
                Err(Error::at_key(key, format!("has {count} {things} or more; the limit is {max}")))
            }
            None => Ok(()),
        }
    }
}

fn examine(
    file: &Document,
    piece: &Piece,
    lacking: &Wanted,
    assets: &mut Assets,
) -> Result<(Counts, Wanted), Fault> {
    let (text, is_first) = (&piece.text(file.text), piece.is_first());
    let piece = Document { name: "", text };
    let table = read::plain(text).map_err(|error| piece.explain_syntax(&error))?;
    read::typed(spelling::with_integers(table))
        .and_then(|file| count_and_check(file, is_first, lacking, assets))
        .map_err(|error| {
            let offset = error.key().and_then(|key| piece.find(key).0);
            (error, offset)
        })
}

/// Checks the objects, emitters and materials. Whatever they refer to is assumed to exist unless it is in `lacking`.
fn count_and_check(
    mut file: SceneTable,
    is_first: bool,
    lacking: &Wanted,
    assets: &mut Assets,
) -> Result<(Counts, Wanted)> {
    let counts = Counts {
        entries: [file.object.len(), file.emitter.len()],
        copies: 0,
        particles: 0,
        lights: std::mem::take(&mut file.light).len(),
        volumes: std::mem::take(&mut file.fog_volume).len(),
        targets: file.target.take().into_iter().flat_map(|targets| targets.0).map(|(name, _)| name).collect(),
        materials: file.material.iter().flat_map(|named| &named.0).map(|(name, _)| name.clone()).collect(),
    };
    (file.camera, file.fog, file.backdrop) = (Some(crate::Camera::default()), None, None);
    file.track.clear();
    file.material.iter_mut().flat_map(|named| &mut named.0).for_each(|(_, table)| table.remove_textures());
    // The first and the last entry of a list may be cut apart, and lack what another piece has.
    let may_be_cut = |index: usize, count: usize| (index == 0 && !is_first) || index + 1 == count;
    for (index, emitter) in file.emitter.iter_mut().enumerate() {
        if may_be_cut(index, counts.entries[1]) {
            emitter.count.get_or_insert(0);
            emitter.size.take_if(|sizes| sizes.0.is_empty());
            emitter.color.take_if(|colors| colors.0.is_empty());
        }
    }
    let mut wanted = Wanted::default();
    for (index, object) in file.object.iter_mut().enumerate() {
        match &mut object.mesh {
            Some(NameOr::Name(name)) if is_path(name) && !lacking.models.contains(name) => {
                wanted.models.insert(std::mem::replace(name, "cube".to_owned()));
            }
            None | Some(NameOr::Table(_)) if may_be_cut(index, counts.entries[0]) => {
                object.mesh = Some(NameOr::Name("cube".to_owned()))
            }
            _ => {}
        }
    }
    let of_emitters = file.emitter.iter_mut().map(|emitter| &mut emitter.material);
    for material in file.object.iter_mut().map(|object| &mut object.material).chain(of_emitters) {
        match material {
            Some(NameOr::Table(table)) => table.remove_textures(),
            Some(NameOr::Name(name)) if !lacking.materials.contains(name) => {
                wanted.materials.insert(std::mem::take(name));
                *material = None;
            }
            _ => {}
        }
    }
    let scene = build::contents::scene(file, assets)?;
    let copies = scene.objects.iter().map(|object| object.grid.copies()).sum();
    let particles = scene.emitters.iter().map(|emitter| u64::from(emitter.count)).sum();
    Ok((Counts { copies, particles, ..counts }, wanted))
}

/// Translates a piece's error to the whole file's line numbers and list indices.
fn in_file(document: &Document, piece: &Piece, entries_before: [usize; 2], (error, offset): Fault) -> Error {
    let renumbered = || {
        let key = error.key()?;
        let (name, rest) = key.split_once('[')?;
        let (list, (index, rest)) =
            (OPEN_LISTS.iter().position(|list| *list == name)?, rest.split_once(']')?);
        let index =
            (entries_before[list] + index.parse::<usize>().ok()?).saturating_sub(piece.placeholders()[list]);
        let message = error.to_string();
        Some(Error::at_key(format!("{name}[{index}]{rest}"), message.strip_prefix(&format!("`{key}` "))?))
    };
    let offset = offset.map(|offset| piece.offset_in_file(&piece.text(document.text), offset));
    document.at(offset, renumbered().unwrap_or(error))
}
