//! Turns each table into its part of the scene, and loads the files that the tables name.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::load::scene_file::assets::Assets;
use crate::load::scene_file::read::BACKSLASHES;
use crate::load::scene_file::tables::shapes::{NameOr, OneOrList};
use crate::load::scene_file::tables::texture::TextureKey;
use crate::load::scene_file::tables::{
    BackdropTable, EmitterTable, EnvironmentTable, MaterialKey, MaterialTable, ObjectTable, SceneTable,
    TargetTable,
};
use crate::scene::suggestion;
use crate::{
    Backdrop, Color, Emitter, Environment, EnvironmentMap, Error, Material, MaterialId, Mesh, Object, Result,
    Scene, Target, Texture, TextureStage,
};

pub fn scene(file: SceneTable, assets: &mut Assets) -> Result<Scene> {
    let mut scene = Scene::default();
    scene.handedness = file.handedness.unwrap_or(scene.handedness);
    scene.up = file.up;
    scene.pixel_center = file.pixel_center.unwrap_or(scene.pixel_center);
    scene.color_space = file.color_space.unwrap_or(scene.color_space);
    scene.transparency = file.transparency.unwrap_or(scene.transparency);
    scene.samples = file.samples.unwrap_or(scene.samples);
    scene.tone_map = file.tone_map.unwrap_or(scene.tone_map);
    scene.dither = file.dither.unwrap_or(scene.dither);
    scene.background = file.background;
    scene.background_tone_mapped = file.background_tone_mapped.unwrap_or(scene.background_tone_mapped);
    scene.exposure = file.exposure.unwrap_or(scene.exposure);
    scene.ambient =
        file.ambient.unwrap_or(if file.environment.is_some() { Color::BLACK } else { scene.ambient });
    scene.environment = file.environment.as_ref().map(environment);
    scene.ground = file.ground;
    scene.camera = file.camera;
    scene.fog = file.fog;
    scene.fog_volumes = file.fog_volume;
    let named_maps = scene.fog_volumes.iter_mut().enumerate();
    let named_maps: Vec<_> =
        named_maps.filter_map(|(index, it)| Some((index, it.name_of_map.take()?))).collect();
    scene.lights = file.light;
    scene.targets = file.target.into_iter().flat_map(|targets| targets.0).map(target).collect();
    scene.emitters = file.emitter.iter().map(emitter).collect();
    // A typing mistake must not wait for a big model to load.
    scene.check_settings()?;

    scene.backdrop = file.backdrop.map(|table| backdrop(table, assets)).transpose()?;
    let map = file.environment.and_then(|table| table.map);
    if let Some((environment, names)) = scene.environment.as_mut().zip(map) {
        environment.map = environment_map(&names.0, assets)?;
    }
    let maps = assets.density_maps(&named_maps.iter().map(|(_, name)| name.as_str()).collect::<Vec<_>>());
    for ((index, name), map) in named_maps.iter().zip(maps) {
        let map = map.map_err(|error| unusable(format!("fog_volume[{index}].density_map"), name, error))?;
        scene.fog_volumes[*index].density_map = Some(map);
    }
    let named = file.material.map(|materials| materials.0).unwrap_or_default();
    let used =
        (file.object.iter().map(|object| &object.material)).chain(file.emitter.iter().map(|it| &it.material));
    let inline = used.flatten().filter_map(|material| Some(&**material.as_table()?));
    let textures = named.iter().map(|(_, table)| table).chain(inline).flat_map(MaterialTable::textures);
    let meshes = file.object.iter().filter_map(|object| object.mesh.as_ref()?.as_name());
    assets.load(meshes, textures.map(TextureKey::file))?;

    let mut builder = Builder {
        scene,
        assets,
        named: HashMap::new(),
        inline: HashMap::new(),
        meshes: HashMap::new(),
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
    builder.scene.check()?;
    Ok(builder.scene)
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
    Ok(backdrop.with_depth_scale(table.depth_scale.unwrap_or(1.0)))
}

/// Without its map.
fn environment(table: &EnvironmentTable) -> Environment {
    let usual = Environment::default();
    Environment {
        intensity: table.intensity.unwrap_or(usual.intensity),
        rotation: table.rotation.unwrap_or(usual.rotation),
        visible: table.visible.unwrap_or(usual.visible),
        occlusion: table.occlusion.unwrap_or(usual.occlusion),
        ..usual
    }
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
    let usual = Target::new(name);
    Target { size: size.unwrap_or(usual.size), camera, background, samples, ..usual }
}

/// Without its material.
fn emitter(table: &EmitterTable) -> Emitter {
    let mut usual = Emitter::default();
    usual.move_to(table.position.unwrap_or_default().into());
    Emitter {
        count: table.count.unwrap_or(usual.count),
        lifetime: table.lifetime.unwrap_or(usual.lifetime),
        extent: table.extent.unwrap_or(usual.extent),
        velocity: table.velocity.unwrap_or(usual.velocity),
        spread: table.spread.unwrap_or(usual.spread),
        acceleration: table.acceleration.unwrap_or(usual.acceleration),
        size: table.size.clone().map_or(usual.size, |sizes| sizes.0),
        color: table.color.clone().map_or(usual.color, |colors| colors.0),
        spin: table.spin.unwrap_or(usual.spin),
        seed: table.seed.unwrap_or(usual.seed),
        ..usual
    }
}

struct Builder<'a> {
    scene: Scene,
    assets: &'a Assets<'a>,
    named: HashMap<&'a str, MaterialId>,
    /// By their content: objects that share a material are drawn together.
    inline: HashMap<String, MaterialId>,
    /// Likewise.
    meshes: HashMap<String, Mesh>,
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
        let mut usual = Object::new(mesh);
        usual.move_to(table.position.unwrap_or_default().into());
        Ok(Object {
            material,
            rotation: table.rotation.unwrap_or(usual.rotation),
            scale: table.scale.unwrap_or(usual.scale),
            spin: table.spin.unwrap_or(usual.spin),
            orbit: table.orbit.unwrap_or(usual.orbit),
            grid: table.grid.unwrap_or(usual.grid),
            billboard: table.billboard.unwrap_or(usual.billboard),
            tint: table.tint.unwrap_or(usual.tint),
            variant: table.variant.clone(),
            animation: table.animation.clone(),
            animation_speed: table.animation_speed.unwrap_or(usual.animation_speed),
            animation_offset: table.animation_offset.unwrap_or(usual.animation_offset),
            lights: table.lights.map_or(usual.lights, |lights| lights.0),
            point_size: table.point_size.unwrap_or(usual.point_size),
            ..usual
        })
    }

    fn mesh(&mut self, object: &ObjectTable, index: usize) -> Result<Mesh> {
        let key = || format!("object[{index}].mesh");
        match &object.mesh {
            None => Err(Error::at_key(format!("object[{index}]"), "needs the key `mesh`")),
            Some(NameOr::Name(name)) => self.assets.mesh(name).map_err(|error| unusable(key(), name, error)),
            Some(NameOr::Table(table)) => match self.meshes.entry(format!("{table:?}")) {
                Entry::Occupied(known) => Ok(known.get().clone()),
                Entry::Vacant(place) => {
                    Ok(place.insert(table.build(&key(), self.scene.color_space)?).clone())
                }
            },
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
        let map = |name: &str, given: &Option<TextureKey>| match given.as_ref().map(|it| (it, it.as_table()))
        {
            Some((_, Some(table))) if table.op.is_some() => {
                Err(Error::at_key(format!("{key}.{name}.op"), "is only for the textures in `stages`"))
            }
            given => given.map(|(given, _)| self.texture(given, format!("{key}.{name}"))).transpose(),
        };
        let stages = table.stages.iter().enumerate().map(|(index, given)| {
            let op = given.as_table().and_then(|table| table.op).unwrap_or_default();
            Ok(TextureStage::new(self.texture(given, format!("{key}.stages[{index}]"))?, op))
        });
        Ok(Material {
            shading: table.shading,
            color: table.color,
            texture: map("texture", &table.texture)?,
            stages: stages.collect::<Result<_>>()?,
            normal_map: map("normal_map", &table.normal_map)?,
            emissive_map: map("emissive_map", &table.emissive_map)?,
            occlusion_map: map("occlusion_map", &table.occlusion_map)?,
            metallic_roughness_map: map("metallic_roughness_map", &table.metallic_roughness_map)?,
            ambient: table.ambient,
            specular: table.specular,
            shininess: table.shininess,
            emissive: table.emissive,
            metallic: table.metallic,
            roughness: table.roughness,
            transmission: table.transmission,
            ior: table.ior,
            thickness: table.thickness,
            attenuation_color: table.attenuation_color,
            attenuation_distance: table.attenuation_distance,
            clearcoat: table.clearcoat,
            clearcoat_roughness: table.clearcoat_roughness,
            sheen_color: table.sheen_color,
            sheen_roughness: table.sheen_roughness,
            iridescence: table.iridescence,
            anisotropy: table.anisotropy,
            blend: table.blend.map(|blend| blend.0),
            fog: table.fog,
            cull: table.cull,
            depth_test: table.depth_test,
            depth_write: table.depth_write,
            alpha_cutoff: table.alpha_cutoff,
            soft: table.soft,
            depth_bias: table.depth_bias,
            imported: None,
        })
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
