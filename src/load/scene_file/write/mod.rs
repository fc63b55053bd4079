//! A scene into the text of a file.

mod edits;

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use super::address::cameras;
use super::assets::{BUILT_IN_PREFIX, TARGET_PREFIX};
use super::tables::mesh::MeshTable;
use super::tables::shapes::{ByName, NameOr, OneOrList, unless};
use super::tables::texture::TextureKey;
use super::tables::{
    BackdropTable, EmitterTable, EnvironmentTable, MaterialKey, MaterialTable, ObjectTable, SceneTable,
    TargetTable, VERSION,
};
use crate::DensityMap;
use crate::scene::{Content, MapOrigin, Origin, limits, shortest};
use crate::{
    Backdrop, Emitter, Environment, Error, FogVolume, Material, MaterialId, Object, Result, Scene, StageOp,
    Target, Texture,
};

impl Scene {
    /// Writes a scene file that gives the same picture, with paths relative to the new file.
    ///
    /// A file at `path` is replaced whole or not at all. Fails if the scene does not pass
    /// [`check`](Self::check), or has what no file can hold: a texture made in code, or a sprite
    /// batch. A mesh made in code is written out, if the file stays within 32 MiB.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let text = self.to_toml(path.parent().unwrap_or(path))?;
        crate::output::write_whole(path, text.as_bytes())
    }

    /// The text of a scene file that is to lie in `folder`.
    pub(crate) fn to_toml(&self, folder: &Path) -> Result<String> {
        self.check()?;
        if let Some(index) = self.sprite_batches.iter().position(|batch| !batch.sprites.is_empty()) {
            let problem = "cannot be saved: a scene file has emitters, but no single sprites";
            return Err(Error::at_key(format!("sprite_batches[{index}]"), problem));
        }
        let check_length = |bytes: usize| {
            let max = limits::SCENE_FILE_BYTES;
            let problem =
                || format!("the scene cannot be saved: its file would pass the limit of {} MiB", max >> 20);
            if bytes as u64 > max { Err(Error::input(problem())) } else { Ok(()) }
        };
        // Each object repeats its inline mesh, so a lower bound on their size is checked before any is copied.
        let meshes =
            self.objects.iter().map(|object| &object.mesh.0).filter(|mesh| mesh.origin == Origin::Code);
        let lists = meshes.flat_map(|mesh| &mesh.parts).map(|part| &part.geometry.vertices);
        check_length(
            lists
                .map(|it| it.positions.len() * "[0.0, 0.0, 0.0]".len() + it.indices.len() * "0, ".len())
                .sum(),
        )?;
        let is_precise = self.needs_double_precision();
        let text = toml::to_string(&self.to_tables(folder, is_precise)?).map_err(Error::input)?;
        let text =
            if is_precise { edited(&text, |file| edits::add_precise_places(self, file))? } else { text };
        let text = match cameras(self).any(|(_, camera)| {
            camera.has_angles() || camera.model.is_some() || camera.world_from_camera.is_some()
        }) {
            true => edited(&text, |file| edits::remove_replaced_places(self, file))?,
            false => text,
        };
        check_length(text.len())?;
        Ok(text)
    }

    /// As [`save`](Self::save), without the keys that are left over from trying other modes.
    #[cfg(feature = "viewer")]
    pub(crate) fn save_without_ignored_keys(&self, path: &Path) -> Result<()> {
        let text = self.to_toml(path.parent().unwrap_or(path))?;
        crate::output::write_whole(path, edited(&text, |file| super::ignored::remove(self, file))?.as_bytes())
    }

    fn to_tables(&self, folder: &Path, is_precise: bool) -> Result<SceneTable> {
        let writer = Writer {
            is_precise,
            folder: real_folder(folder),
            materials: self.materials().map(|(id, name, material)| (id, (name, material))).collect(),
        };
        let named = self.materials().filter_map(|(_, name, material)| Some((name?, material)));
        let materials = named.map(|(name, material)| {
            Ok((name.to_owned(), writer.material(material, &format!("material.{name}"))?))
        });
        let objects = self.objects.iter().enumerate().map(|(index, object)| {
            let placing = self.placings.iter().find(|placing| placing.object == index);
            let (fit, rest) = (placing.and_then(|it| it.fit), placing.and_then(|it| unless(it.rest, false)));
            Ok(ObjectTable { fit, rest, ..writer.object(object, index)? })
        });
        let emitters =
            self.emitters.iter().enumerate().map(|(index, emitter)| writer.emitter(emitter, index));
        let volumes = self.fog_volumes.iter().enumerate().map(|(index, volume)| writer.volume(volume, index));
        let defaults = Self::default();
        Ok(SceneTable {
            version: Some(VERSION),
            // With an environment, a file's default for `ambient` is black, so the value is then always written.
            ambient: unless(self.ambient, defaults.ambient)
                .or(self.environment.as_ref().map(|_| self.ambient)),
            environment: self.environment.as_ref().map(|it| writer.environment(it)).transpose()?,
            ground: self.ground.clone(),
            backdrop: self.backdrop.as_ref().map(|it| writer.backdrop(it)).transpose()?,
            camera: self.camera.clone(),
            fog: self.fog.clone(),
            fog_volume: volumes.collect::<Result<_>>()?,
            light: self.lights.clone(),
            material: by_name(materials.collect::<Result<_>>()?),
            object: objects.collect::<Result<_>>()?,
            emitter: emitters.collect::<Result<_>>()?,
            target: by_name(self.targets.iter().map(target).collect()),
            track: self.tracks.clone(),
            ..SceneTable::of(self, &defaults)
        })
    }
}

/// Applies `edit` to the parsed `text`. Going through text keeps the shortest digits of each 32-bit number.
fn edited(text: &str, edit: impl FnOnce(&mut toml::Value)) -> Result<String> {
    let mut file = toml::Value::Table(text.parse().map_err(Error::input)?);
    edit(&mut file);
    toml::to_string(&file).map_err(Error::input)
}

fn by_name<T>(tables: Vec<(String, T)>) -> Option<ByName<T>> {
    (!tables.is_empty()).then_some(ByName(tables))
}

fn target(target: &Target) -> (String, TargetTable) {
    let Target { name, size, camera, background, samples } = target.clone();
    (name, TargetTable { size: Some(size), camera, background, samples })
}

struct Writer<'a> {
    /// Whether places are written in double precision.
    is_precise: bool,
    folder: PathBuf,
    materials: HashMap<MaterialId, (Option<&'a str>, &'a Material)>,
}

impl Writer<'_> {
    fn object(&self, object: &Object, index: usize) -> Result<ObjectTable> {
        let defaults = Object::new(object.mesh.clone());
        let position = if self.is_precise { object.place().into() } else { object.position.map(shortest) };
        let mesh = match &object.mesh.0.origin {
            Origin::Code => NameOr::Table(MeshTable::of(&object.mesh).into()),
            origin => NameOr::Name(self.name(origin, "", &format!("object[{index}].mesh"))?),
        };
        Ok(ObjectTable {
            mesh: Some(mesh),
            material: self.material_key(object.material, &format!("object[{index}].material"))?,
            position: unless(position, [0.0; 3]).filter(|_| object.matrix.is_none()),
            scale: unless(object.scale, defaults.scale).filter(|_| object.matrix.is_none()),
            rotation: unless(object.angles(), [0.0; 3]),
            animation: object.animation.clone(),
            hide: unless(object.mesh.0.hidden_nodes.clone(), Vec::new()).map(OneOrList),
            ..ObjectTable::of(object, &defaults)
        })
    }

    fn volume(&self, volume: &FogVolume, index: usize) -> Result<FogVolume> {
        let named = |key: &str, map: &Option<DensityMap>| -> Result<_> {
            let Some(DensityMap(map)) = map else { return Ok((None, None)) };
            let name = self.name(&map.origin, BUILT_IN_PREFIX, &format!("fog_volume[{index}].{key}"))?;
            Ok((Some(name), map.name.clone().filter(|_| map.names_in_file.len() > 1)))
        };
        let (name_of_map, density_grid) = named("density_map", &volume.density_map)?;
        let (name_of_temperatures, temperature_grid) = named("temperature_map", &volume.temperature_map)?;
        Ok(FogVolume { name_of_map, density_grid, name_of_temperatures, temperature_grid, ..volume.clone() })
    }

    fn environment(&self, environment: &Environment) -> Result<EnvironmentTable> {
        let origins = match &environment.map.0.origin {
            MapOrigin::Studio => vec![Origin::BuiltIn("studio")],
            MapOrigin::Sky => vec![Origin::BuiltIn("sky")],
            MapOrigin::Files(paths) => paths.iter().cloned().map(Origin::File).collect(),
            MapOrigin::Code => vec![Origin::Code],
        };
        let names = origins.iter().map(|origin| self.name(origin, BUILT_IN_PREFIX, "environment.map"));
        Ok(EnvironmentTable {
            map: Some(OneOrList(names.collect::<Result<_>>()?)),
            ..EnvironmentTable::of(environment, &Environment::default())
        })
    }

    fn backdrop(&self, backdrop: &Backdrop) -> Result<BackdropTable> {
        let origins = backdrop
            .files()
            .map_or([Origin::Code, Origin::Code], |files| files.map(|file| Origin::File(file.into())));
        let [image, depth] = origins.map(|origin| self.name(&origin, "", "backdrop"));
        Ok(BackdropTable {
            image: Some(image?),
            depth: Some(depth?),
            depth_scale: unless(backdrop.depth_scale, 1.0),
            fill: unless(backdrop.fill, false),
            lit: unless(backdrop.lit, false),
            tone_mapped: unless(backdrop.tone_mapped, true),
        })
    }

    fn emitter(&self, emitter: &Emitter, index: usize) -> Result<EmitterTable> {
        let position = if self.is_precise { emitter.place().into() } else { emitter.position.map(shortest) };
        Ok(EmitterTable {
            material: self.material_key(emitter.material, &format!("emitter[{index}].material"))?,
            position: unless(position, [0.0; 3]),
            ..EmitterTable::of(emitter, &Emitter::default())
        })
    }

    fn material_key(&self, id: Option<MaterialId>, key: &str) -> Result<Option<MaterialKey>> {
        Ok(match id.and_then(|id| self.materials.get(&id)) {
            Some((Some(name), _)) => Some(NameOr::Name(name.to_string())),
            Some((None, own)) => Some(NameOr::Table(self.material(own, key)?.into())),
            None => None,
        })
    }

    fn texture(&self, texture: &Texture, key: &str, op: Option<StageOp>) -> Result<TextureKey> {
        let file = match &texture.content {
            Content::Pixels(pixels) => self.name(&pixels.origin, BUILT_IN_PREFIX, key)?,
            Content::Target(name) => format!("{TARGET_PREFIX}{name}"),
        };
        Ok(TextureKey::of(texture, file, op))
    }

    fn material(&self, material: &Material, key: &str) -> Result<MaterialTable> {
        let mut table = MaterialTable::of(material, Material::plain());
        for ((name, map), written) in material.maps().into_iter().zip(table.maps_mut()) {
            *written = map.map(|map| self.texture(map, &format!("{key}.{name}"), None)).transpose()?;
        }
        for (index, stage) in material.stages.iter().enumerate() {
            table.stages.push(self.texture(
                &stage.texture,
                &format!("{key}.stages[{index}]"),
                Some(stage.op),
            )?);
        }
        Ok(table)
    }

    fn name(&self, origin: &Origin, built_in_prefix: &str, key: &str) -> Result<String> {
        match origin {
            Origin::BuiltIn(name) => Ok(format!("{built_in_prefix}{name}")),
            Origin::File(path) => match self.relative(path).to_str() {
                Some(name) => Ok(name.replace(std::path::MAIN_SEPARATOR, "/")),
                None => Err(Error::at_key(key, format!("cannot be saved: the path {path:?} is not Unicode"))),
            },
            Origin::Code => {
                Err(Error::at_key(key, "cannot be saved: it was made in code, so no file holds it"))
            }
        }
    }

    fn relative(&self, file: &Path) -> PathBuf {
        let file = real_folder(file.parent().unwrap_or(file)).join(file.file_name().unwrap_or_default());
        let shared = self.folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
        // On another drive, there is no relative path.
        if shared == 0 {
            return file;
        }
        let up = self.folder.components().skip(shared).map(|_| Component::ParentDir);
        up.chain(file.components().skip(shared)).collect()
    }
}

/// Resolves symbolic links, because `..` after a link leads to the parent of the link's target.
fn real_folder(folder: &Path) -> PathBuf {
    let folder = Path::new(".").join(folder);
    folder.canonicalize().or_else(|_| std::path::absolute(&folder)).unwrap_or(folder)
}

#[cfg(all(test, feature = "viewer"))]
mod tests {
    use crate::Scene;

    #[test]
    fn keys_left_over_from_other_modes_are_not_saved() {
        let text = "fog = { mode = 'exp', end = 7, density = 0.3 }
            light = [{ position = [1, 2, 3], intensity = 2 }]
            object = [{ mesh = 'cube', material = { shading = 'pbr', shininess = 9, metallic = 1 } }]";
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.toml");
        Scene::from_toml(text, "").unwrap().save_without_ignored_keys(&path).unwrap();
        let saved = std::fs::read_to_string(path).unwrap();
        assert!(
            ["density = 0.3\n", "intensity = 2", "metallic = 1"].iter().all(|key| saved.contains(key)),
            "{saved}"
        );
        assert!(!["end =", "position", "shininess"].iter().any(|key| saved.contains(key)), "{saved}");
    }
}
