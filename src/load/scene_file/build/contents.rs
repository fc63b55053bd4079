//! Turns each table into its part of the scene, and loads the files that the tables name.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use crate::load::grid_choice::GridChoice;
use crate::load::scene_file::assets::Assets;
use crate::load::scene_file::read::BACKSLASHES;
use crate::load::scene_file::tables::shapes::{NameOr, OneOrList};
use crate::load::scene_file::tables::texture::TextureKey;
use crate::load::scene_file::tables::{
    BackdropTable, EmitterTable, MaterialKey, MaterialTable, ObjectTable, SceneTable, TargetTable,
};
use crate::scene::keys::Table;
use crate::scene::{Placing, suggestion};
use crate::{
    Backdrop, Color, Emitter, Environment, EnvironmentMap, Error, FogVolume, Material, MaterialId, Mesh,
    Object, Result, Scene, Target, Texture, TextureStage,
};

pub fn scene(file: SceneTable, assets: &mut Assets) -> Result<Scene> {
    let mut scene = Scene::default();
    if let Some(table) = &file.environment {
        table.apply_to(scene.environment.insert(Environment::default()));
        scene.ambient = Color::BLACK;
    }
    file.apply_to(&mut scene);
    scene.ground = file.ground;
    scene.camera = file.camera;
    scene.fog = file.fog;
    scene.fog_volumes = file.fog_volume;
    let grids = take_named_grids(&mut scene.fog_volumes)?;
    scene.lights = file.light;
    scene.targets = file.target.into_iter().flat_map(|targets| targets.0).map(target).collect();
    scene.emitters = file.emitter.iter().map(emitter).collect();
    scene.tracks = file.track;
    // A typing mistake must not wait for a big model to load.
    scene.check_settings()?;
    scene.check_keyframes()?;

    scene.backdrop = file.backdrop.map(|table| backdrop(table, assets)).transpose()?;
    let map = file.environment.and_then(|table| table.map);
    if let Some((environment, names)) = scene.environment.as_mut().zip(map) {
        environment.map = environment_map(&names.0, assets)?;
    }
    let maps =
        assets.density_maps(&Vec::from_iter(grids.iter().map(|it| (it.name.as_str(), it.choice.clone()))));
    for (NamedGrid { volume: index, key, name, .. }, map) in grids.iter().zip(maps) {
        let volume = &mut scene.fog_volumes[*index];
        let place = if *key == "density_map" { &mut volume.density_map } else { &mut volume.temperature_map };
        *place = Some(map.map_err(|error| unusable(format!("fog_volume[{index}].{key}"), name, error))?);
    }
    let named = file.material.map(|materials| materials.0).unwrap_or_default();
    let used =
        (file.object.iter().map(|object| &object.material)).chain(file.emitter.iter().map(|it| &it.material));
    let inline = used.flatten().filter_map(|material| Some(&**material.as_table()?));
    let textures = named.iter().map(|(_, table)| table).chain(inline).flat_map(MaterialTable::textures);
    let meshes = file.object.iter().filter_map(|object| object.mesh.as_ref()?.as_name());
    assets.load(meshes, textures.map(TextureKey::file))?;

    let earlier_meshes = std::mem::take(&mut assets.caches.inline_meshes);
    let mut builder = Builder {
        tracked: scene.tracks.iter().map(|track| track.steps().into_iter().take(2).collect()).collect(),
        scene,
        assets,
        named: HashMap::new(),
        inline: HashMap::new(),
        meshes: HashMap::new(),
        earlier_meshes,
        pruned: HashMap::new(),
    };
    for (name, table) in &named {
        let material = builder.material(table, &format!("material.{name}"))?;
        builder.named.insert(name, builder.scene.add_named_material(Some(name.clone()), material));
    }
    for (index, table) in file.object.iter().enumerate() {
        let object = builder.object(table, index)?;
        builder.scene.objects.push(object);
    }
    for (index, table) in file.emitter.iter().enumerate() {
        builder.scene.emitters[index].material =
            builder.material_id(table.material.as_ref(), &|| format!("emitter[{index}].material"))?;
    }
    let Builder { scene, meshes, .. } = builder;
    assets.caches.inline_meshes = meshes;
    // The tracks are checked later, against the camera that is fitted to the scene.
    scene.check_without_tracks()?;
    Ok(scene)
}

struct NamedGrid {
    volume: usize,
    key: &'static str,
    name: String,
    choice: GridChoice,
}

fn take_named_grids(volumes: &mut [FogVolume]) -> Result<Vec<NamedGrid>> {
    let mut grids = Vec::new();
    for (index, volume) in volumes.iter_mut().enumerate() {
        for (key, name, grid, usual) in [
            ("density_map", volume.name_of_map.take(), volume.density_grid.take(), GridChoice::Density),
            (
                "temperature_map",
                volume.name_of_temperatures.take(),
                volume.temperature_grid.take(),
                GridChoice::Temperature,
            ),
        ] {
            if name.is_none() && grid.is_some() {
                let key_of_grid = format!("fog_volume[{index}].{}", key.replace("map", "grid"));
                return Err(Error::at_key(
                    key_of_grid,
                    format!("names a grid within `{key}`, which is not given"),
                ));
            }
            grids.extend(name.map(|name| NamedGrid {
                volume: index,
                key,
                name,
                choice: grid.map_or(usual, GridChoice::Named),
            }));
        }
    }
    Ok(grids)
}

fn backdrop(table: BackdropTable, assets: &mut Assets) -> Result<Backdrop> {
    let given = |name: Option<String>, key| {
        name.ok_or_else(|| Error::at_key("backdrop", format!("needs the key `{key}`")))
    };
    let (image, depth) = (given(table.image, "image")?, given(table.depth, "depth")?);
    let photograph =
        assets.photograph(&image).map_err(|error| unusable("backdrop.image".into(), &image, error))?;
    let backdrop = assets
        .backdrop(photograph, [&image, &depth])
        .map_err(|error| unusable("backdrop.depth".into(), &depth, error))?;
    Ok(Backdrop {
        depth_scale: table.depth_scale.unwrap_or(backdrop.depth_scale),
        fill: table.fill.unwrap_or(backdrop.fill),
        lit: table.lit.unwrap_or(backdrop.lit),
        tone_mapped: table.tone_mapped.unwrap_or(backdrop.tone_mapped),
        ..backdrop
    })
}

fn environment_map(names: &[String], assets: &mut Assets) -> Result<EnvironmentMap> {
    let key = "environment.map".to_owned();
    if ![1, 6].contains(&names.len()) {
        let problem = format!("must be one image, or six (+X, -X, +Y, -Y, +Z, -Z), not {}", names.len());
        return Err(Error::at_key(key, problem));
    }
    let odd = names.iter().find(|name| name.is_empty() || name.contains(char::is_control));
    assets.environment_map(names).map_err(|error| unusable(key, odd.unwrap_or(&names[0]), error))
}

fn target((name, table): (String, TargetTable)) -> Target {
    let TargetTable { size, camera, background, samples } = table;
    let defaults = Target::new(name);
    Target { size: size.unwrap_or(defaults.size), camera, background, samples, ..defaults }
}

/// The emitter without its material, which is added once the textures are loaded.
fn emitter(table: &EmitterTable) -> Emitter {
    let mut emitter = Emitter::default();
    table.apply_to(&mut emitter);
    emitter.move_to(table.position.unwrap_or_default().into());
    emitter
}

struct Builder<'a> {
    scene: Scene,
    /// The first two steps of each track's path.
    tracked: HashSet<Vec<String>>,
    assets: &'a Assets<'a>,
    named: HashMap<&'a str, MaterialId>,
    /// Inline materials by their content. Equal ones are shared, so that their objects are drawn together.
    inline: HashMap<String, MaterialId>,
    /// Inline meshes by their content, for the same reason.
    meshes: HashMap<String, Mesh>,
    /// Those of the scene that was loaded before, which a renderer need not upload again.
    earlier_meshes: HashMap<String, Mesh>,
    /// The models that have a `hide`, by their names and that list.
    pruned: HashMap<(String, Vec<String>), Mesh>,
}

impl Builder<'_> {
    fn object(&mut self, table: &ObjectTable, index: usize) -> Result<Object> {
        let mut mesh = self.mesh(table, index)?;
        if let Some(OneOrList(names)) = table.hide.as_ref().filter(|hide| !hide.0.is_empty()) {
            let model = table.mesh.as_ref().and_then(NameOr::as_name).unwrap_or_default();
            mesh = match self.pruned.entry((model.to_owned(), names.clone())) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(place) => {
                    let pruned = mesh.without_nodes(names);
                    place
                        .insert(
                            pruned.map_err(|error| Error::at_key(format!("object[{index}].hide"), error))?,
                        )
                        .clone()
                }
            };
        }
        let material = self.material_id(table.material.as_ref(), &|| format!("object[{index}].material"))?;
        let mut object = Object { material, animation: table.animation.clone(), ..Object::new(mesh) };
        table.apply_to(&mut object);
        object.move_to(table.position.unwrap_or_default().into());
        object.scale = table.scale.unwrap_or(object.scale);
        if object.matrix.is_some() {
            let given = [
                ("scale", table.scale.is_some()),
                ("rotation", table.rotation.is_some()),
                ("position", table.position.is_some()),
            ];
            for (key, _) in given.into_iter().filter(|(_, is_given)| *is_given) {
                log::warn!(
                    "`object[{index}].{key}` is ignored, because `object[{index}].matrix` replaces it; remove one of them"
                );
            }
        }
        if table.fit.is_none() && table.rest != Some(true) {
            return Ok(object);
        }

        // A wrong number must be named by its own key, and not by one that it would be carried into.
        let keys = Table { name: &|| format!("object[{index}]") };
        object.check_numbers(&keys)?;
        keys.positive("fit", table.fit)?;
        let placing = Placing { object: index, fit: table.fit, rest: table.rest == Some(true) };
        let is_tracked = |steps: [&str; 2]| self.tracked.contains(&steps.map(String::from)[..]);
        if !is_tracked(["object", &index.to_string()]) && !is_tracked(["ground", "height"]) {
            return Ok(self.scene.placed_by(&placing, object));
        }
        self.scene.placings.push(placing);
        Ok(object)
    }

    fn mesh(&mut self, object: &ObjectTable, index: usize) -> Result<Mesh> {
        let key = || format!("object[{index}].mesh");
        match &object.mesh {
            None => Err(Error::at_key(format!("object[{index}]"), "needs the key `mesh`")),
            Some(NameOr::Name(name)) => self.assets.mesh(name).map_err(|error| unusable(key(), name, error)),
            Some(NameOr::Table(table)) => {
                match self.meshes.entry(format!("{table:?} {:?}", self.scene.color_space)) {
                    Entry::Occupied(known) => Ok(known.get().clone()),
                    Entry::Vacant(place) => {
                        let earlier = self.earlier_meshes.remove(place.key());
                        Ok(place
                            .insert(earlier.map_or_else(|| table.build(&key(), self.scene.color_space), Ok)?)
                            .clone())
                    }
                }
            }
        }
    }

    fn material_id(
        &mut self,
        material: Option<&MaterialKey>,
        key: &dyn Fn() -> String,
    ) -> Result<Option<MaterialId>> {
        let Some(material) = material else { return Ok(None) };
        match material {
            NameOr::Name(name) => self.named.get(name.as_str()).copied().map(Some).ok_or_else(|| {
                let hint = match suggestion(name, self.scene.materials().filter_map(|(_, name, _)| name)) {
                    nothing if nothing.is_empty() => format!("; add a table [material.{name}]"),
                    hint => hint,
                };
                Error::at_key(key(), format!("names the unknown material `{name}`{hint}"))
            }),
            NameOr::Table(table) => {
                let content = format!("{table:?}");
                if let Some(id) = self.inline.get(&content) {
                    return Ok(Some(*id));
                }
                let id = self.scene.add_material(self.material(table, &key())?);
                self.inline.insert(content, id);
                Ok(Some(id))
            }
        }
    }

    fn material(&self, table: &MaterialTable, key: &str) -> Result<Material> {
        let mut material = Material::default();
        table.apply_to(&mut material);
        for ((name, given), map) in Material::MAPS.iter().zip(table.maps()).zip(material.maps_mut()) {
            let Some(given) = given else { continue };
            if given.as_table().is_some_and(|table| table.op.is_some()) {
                return Err(Error::at_key(
                    format!("{key}.{name}.op"),
                    "is only for the textures in `stages`",
                ));
            }
            *map = Some(self.texture(given, format!("{key}.{name}"))?);
        }
        for (index, given) in table.stages.iter().enumerate() {
            let texture = self.texture(given, format!("{key}.stages[{index}]"))?;
            let op = given.as_table().and_then(|table| table.op).unwrap_or_default();
            material.stages.push(TextureStage::new(texture, op));
        }
        Ok(material)
    }

    fn texture(&self, given: &TextureKey, key: String) -> Result<Texture> {
        let texture = self.assets.texture(given.file());
        let Some(table) = given.as_table() else {
            return texture.map_err(|error| unusable(key, given.file(), error));
        };
        if table.file.is_empty() {
            return Err(Error::at_key(key, "needs the key `file`, with an image's path"));
        }
        let texture = texture.map_err(|error| unusable(format!("{key}.file"), &table.file, error))?;
        table
            .applied_to(texture)
            .ok_or_else(|| Error::at_key(format!("{key}.wrap"), "must be one name, or two: [u, v]"))
    }
}

fn unusable(key: String, name: &str, cause: Error) -> Error {
    let problem = match name {
        "" => "is empty".to_owned(),
        // In double quotes, the `\t` of `models\teapot.obj` is a tab.
        _ if name.contains(char::is_control) => format!("has a control character ({BACKSLASHES})"),
        _ => format!("cannot be loaded: {cause}"),
    };
    Error::at_key(key, problem)
}
