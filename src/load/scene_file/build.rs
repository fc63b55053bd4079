//! A file's tables into a scene.

use std::collections::HashMap;

use super::assets::Assets;
use super::blame::BACKSLASHES;
use super::tables::{MaterialTable, NameOr, ObjectTable, SceneTable, TargetTable};
use crate::scene::suggestion;
use crate::{Error, Material, MaterialId, Object, Result, Scene, Target};

pub fn scene(file: SceneTable, assets: &mut Assets) -> Result<Scene> {
    let mut scene = Scene::default();
    scene.color_space = file.color_space.unwrap_or(scene.color_space);
    scene.transparency = file.transparency.unwrap_or(scene.transparency);
    scene.samples = file.samples.unwrap_or(scene.samples);
    scene.tone_map = file.tone_map.unwrap_or(scene.tone_map);
    scene.dither = file.dither.unwrap_or(scene.dither);
    scene.background = file.background;
    scene.ambient = file.ambient.unwrap_or(scene.ambient);
    scene.camera = file.camera;
    scene.fog = file.fog;
    scene.fog_volumes = file.fog_volume;
    scene.lights = file.light;
    scene.targets = file.target.into_iter().flat_map(|targets| targets.0).map(target).collect();
    // A typing mistake must not wait for a big model to load.
    scene.check()?;

    let named = file.material.map(|materials| materials.0).unwrap_or_default();
    let inline = file.object.iter().filter_map(|object| match &object.material {
        Some(NameOr::Table(table)) => Some(&**table),
        _ => None,
    });
    let textures =
        named.iter().map(|(_, table)| table).chain(inline).filter_map(|table| table.texture.as_deref());
    assets.load(file.object.iter().map(|object| object.mesh.as_str()), textures)?;

    let mut builder = Builder { scene, assets, named: HashMap::new(), inline: HashMap::new() };
    for (name, table) in &named {
        let material = builder.material(table, &format!("material.{name}"))?;
        builder.named.insert(name, builder.scene.add_named_material(Some(name.clone()), material));
    }
    for (index, table) in file.object.iter().enumerate() {
        let object = builder.object(table, index)?;
        builder.scene.objects.push(object);
    }
    builder.scene.check()?;
    Ok(builder.scene)
}

fn target((name, table): (String, TargetTable)) -> Target {
    let TargetTable { size, camera, background, samples } = table;
    let usual = Target::new(name);
    Target { size: size.unwrap_or(usual.size), camera, background, samples, ..usual }
}

struct Builder<'a> {
    scene: Scene,
    assets: &'a Assets<'a>,
    named: HashMap<&'a str, MaterialId>,
    /// By their content: objects that share a material are drawn together.
    inline: HashMap<String, MaterialId>,
}

impl Builder<'_> {
    fn object(&mut self, table: &ObjectTable, index: usize) -> Result<Object> {
        let mesh = self
            .assets
            .mesh(&table.mesh)
            .map_err(|error| unusable(format!("object[{index}].mesh"), &table.mesh, error))?;
        let material =
            table.material.as_ref().map(|material| self.material_id(material, index)).transpose()?;
        let mut usual = Object::new(mesh);
        usual.move_to(table.position.unwrap_or_default().into());
        Ok(Object {
            material,
            rotation: table.rotation.unwrap_or(usual.rotation),
            scale: table.scale.unwrap_or(usual.scale),
            spin: table.spin.unwrap_or(usual.spin),
            orbit: table.orbit.unwrap_or(usual.orbit),
            grid: table.grid.unwrap_or(usual.grid),
            ..usual
        })
    }

    fn material_id(&mut self, material: &NameOr<Box<MaterialTable>>, index: usize) -> Result<MaterialId> {
        let key = || format!("object[{index}].material");
        match material {
            NameOr::Name(name) => self.named.get(name.as_str()).copied().ok_or_else(|| {
                let hint = match suggestion(name, self.scene.materials().filter_map(|(_, name, _)| name)) {
                    nothing if nothing.is_empty() => format!("; add a table [material.{name}]"),
                    hint => hint,
                };
                Error::at_key(key(), format!("names the unknown material `{name}`{hint}"))
            }),
            NameOr::Table(table) => {
                let content = format!("{table:?}");
                if let Some(id) = self.inline.get(&content) {
                    return Ok(*id);
                }
                let id = self.scene.add_material(self.material(table, &key())?);
                self.inline.insert(content, id);
                Ok(id)
            }
        }
    }

    fn material(&self, table: &MaterialTable, key: &str) -> Result<Material> {
        let texture = |name: &str| {
            self.assets.texture(name).map_err(|error| unusable(format!("{key}.texture"), name, error))
        };
        Ok(Material {
            shading: table.shading,
            color: table.color,
            texture: table.texture.as_deref().map(texture).transpose()?,
            ambient: table.ambient,
            specular: table.specular,
            shininess: table.shininess,
            emissive: table.emissive,
            metallic: table.metallic,
            roughness: table.roughness,
            blend: table.blend.map(|blend| blend.0),
            fog: table.fog,
            cull: table.cull,
            depth_test: table.depth_test,
            depth_write: table.depth_write,
            alpha_cutoff: table.alpha_cutoff,
            imported: None,
        })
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
