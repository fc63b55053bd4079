//! Finds each material that an OBJ file uses in its MTL files, and warns of what is lost on the way.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

use super::mtl::{self, Described};
use super::shapes::Shapes;
use super::text::shown;
use crate::load::references::{References, folded, listed};
use crate::{Error, Result};

/// What exporters write after `usemtl` for a face without a material.
const NO_MATERIAL: [&[u8]; 4] = [b"", b"(null)", b"none", b"default"];

/// One for each of `shapes.materials`: `None` if it is unused or no library has it.
pub(super) fn describe(shapes: &Shapes, references: &mut References) -> Result<Vec<Option<Described>>> {
    let (defined, has_all_libraries) = read_all(shapes, references)?;
    let (mut by_name, mut by_folded_name, mut redefined) =
        (FxHashMap::default(), FxHashMap::default(), FxHashSet::default());
    for material in &defined {
        if by_name.insert(&material.name, material).is_some_and(|earlier| earlier != material) {
            redefined.insert(&material.name);
        }
        by_folded_name.insert(folded(&material.name), material);
    }

    let (mut described, mut unknown) = (vec![None; shapes.materials.len()], Vec::new());
    for index in shapes.batches.iter().map(|batch| batch.kind.material).collect::<BTreeSet<_>>() {
        let name = &shapes.materials[index];
        described[index] = by_name.get(name).or_else(|| by_folded_name.get(&folded(name))).copied().cloned();
        if described[index].is_none() && !NO_MATERIAL.contains(&&folded(name)[..]) {
            unknown.push(shown(name));
        }
    }

    let used = || described.iter().flatten();
    if shapes.libraries.is_empty() && !unknown.is_empty() {
        references.warn(format_args!(
            "no `mtllib` names an MTL file, so these materials are left out: {}; \
             add a line such as `mtllib model.mtl`",
            listed(unknown)
        ));
    } else if has_all_libraries && !unknown.is_empty() {
        references.warn(format_args!(
            "no MTL file has the material {}; add it with `newmtl`, or correct the name after `usemtl`",
            listed(unknown)
        ));
    } else if has_all_libraries && used().next().is_none() && !defined.is_empty() {
        references.warn(format_args!(
            "no face has a material, so these are left out: {}; put a `usemtl` line before the faces",
            listed(defined.iter().map(|material| shown(&material.name)))
        ));
    }
    warn_of(references, used().filter(|material| redefined.contains(&material.name)), |names| {
        format!("the material {names} is defined more than once, and the last counts; give each its own name")
    });
    warn_of(references, used().filter(|material| material.had_byte_colors), |names| {
        format!("the `Kd` or `Ks` of {names} is far above 1, so it is read as 0 to 255; write it from 0 to 1")
    });
    warn_of(references, used().filter(|it| it.opacity.is_none() && it.transparency == Some(1.0)), |names| {
        format!("`Tr 1` would make {names} invisible, so it is taken as opaque; write `d` instead")
    });
    warn_of(references, used().filter(|material| material.opacity == Some(0.0)), |names| {
        format!("`d 0` makes {names} invisible; write `d 1` for an opaque material")
    });
    let ignored: BTreeSet<_> = used().flat_map(Described::ignored).collect();
    if !ignored.is_empty() {
        references.warn(format_args!(
            "ignoring the MTL statement {}, which is not supported; \
             correct or remove it, or export the model as glTF",
            listed(ignored)
        ));
    }
    Ok(described)
}

/// Also returns whether every library was found.
fn read_all(shapes: &Shapes, references: &mut References) -> Result<(Vec<Described>, bool)> {
    let (mut defined, mut names, mut paths) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    let (folder, mut has_all) = (references.folder().to_owned(), true);
    for name in shapes.libraries.iter().filter(|name| names.insert(*name)) {
        let regular =
            |path: PathBuf| if path.is_file() { Ok(path) } else { Err(Error::input("not a regular file")) };
        let (found, name) = (references.find(&folder, name)?, String::from_utf8_lossy(name));
        match found.and_then(regular) {
            Ok(path) if !paths.insert(path.clone()) => {}
            Ok(path) => {
                let library = mtl::read(&path).map_err(|error| error.within(format_args!("`{name}`")))?;
                if let Some(line) = library.stray_line {
                    references.warn(format_args!(
                        "`{name}`: line {line}: ignoring a statement of no material; \
                         put a `newmtl` line before it"
                    ));
                }
                defined.extend(library.materials);
            }
            Err(error) => {
                references.warn(format_args!("the materials of `{name}` are left out: {error}"));
                has_all = false;
            }
        }
    }
    Ok((defined, has_all))
}

/// One warning for all of `materials`, if there are any.
fn warn_of<'a>(
    references: &mut References,
    materials: impl Iterator<Item = &'a Described>,
    message: impl FnOnce(String) -> String,
) {
    let names = listed(materials.map(|material| shown(&material.name)));
    if !names.is_empty() {
        references.warn(message(names));
    }
}
