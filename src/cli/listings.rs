//! `fogbank info`, `scenes` and `devices`.

use std::collections::HashSet;

use fogbank::{ColorSpace, FogMode, Mesh, Renderer, Scene, Source, Transparency};
use serde::Serialize;
use serde_json::json;

use super::failure::Outcome;
use super::terminal;

/// What a scene holds.
#[derive(Serialize)]
pub struct Info {
    name: String,
    objects: usize,
    /// The number of objects, with every copy in a grid counted.
    copies: u64,
    triangles: u64,
    splats: u64,
    bounds: Option<Bounds>,
    emitters: usize,
    /// The number of particles that are alive at any moment.
    particles: u64,
    /// The number of lights, including those of the models.
    lights: u64,
    fog: FogMode,
    fog_volumes: usize,
    targets: usize,
    color_space: ColorSpace,
    transparency: Transparency,
    samples: u32,
    /// The names of all models' animations. One without a name is listed by its number.
    animations: Vec<String>,
    variants: Vec<String>,
    cameras: Vec<String>,
    /// The nodes are listed only in the JSON, because a model may have thousands.
    nodes: Vec<String>,
}

#[derive(Serialize)]
struct Bounds {
    min: [f64; 3],
    max: [f64; 3],
}

impl Info {
    /// The bounds are those at `time`.
    pub fn of(scene: &Scene, name: String, time: f64) -> Self {
        let copies = scene
            .objects
            .iter()
            .map(|object| object.grid.count.map(u64::from).into_iter().fold(1, u64::saturating_mul));
        Self {
            name,
            objects: scene.objects.len(),
            copies: copies.fold(0, u64::saturating_add),
            triangles: scene.triangles(),
            splats: scene.splats(),
            bounds: scene.bounds_at(time).map(|[min, max]| Bounds { min, max }),
            emitters: scene.emitters.len(),
            particles: scene.emitters.iter().map(|emitter| emitter.most_alive()).sum(),
            lights: scene.light_count(),
            fog: scene.fog.as_ref().map_or(FogMode::None, |fog| fog.mode),
            fog_volumes: scene.fog_volumes.len(),
            targets: scene.targets.len(),
            color_space: scene.color_space,
            transparency: scene.transparency,
            samples: scene.samples,
            animations: names(scene, |mesh| mesh.animations().map(|(name, _)| name).collect()),
            variants: names(scene, |mesh| mesh.variants().map(Some).collect()),
            cameras: names(scene, |mesh| mesh.cameras().map(|(name, _)| name).collect()),
            nodes: names(scene, |mesh| mesh.nodes().map(Some).collect()),
        }
    }
}

pub fn info(source: &Source, time: f64, json: bool) -> Outcome {
    let scene =
        terminal::with_spinner(format!("loading {}", source.name()), || source.load_without_pixels())?;
    scene.check()?.into_iter().for_each(terminal::warn);
    let info = Info::of(&scene, source.name(), time);
    if json {
        return terminal::print_json(&info);
    }
    terminal::print_table(&[
        ("scene", info.name),
        ("objects", info.objects.to_string()),
        ("copies", info.copies.to_string()),
        ("triangles", info.triangles.to_string()),
        ("splats", info.splats.to_string()),
        ("bounds", info.bounds.map_or("none".into(), |Bounds { min, max }| format!("{min:?} to {max:?}"))),
        ("emitters", info.emitters.to_string()),
        ("particles", info.particles.to_string()),
        ("lights", info.lights.to_string()),
        ("fog", name_of(info.fog)),
        ("fog volumes", info.fog_volumes.to_string()),
        ("targets", info.targets.to_string()),
        ("colour space", name_of(info.color_space)),
        ("transparency", name_of(info.transparency)),
        ("samples", info.samples.to_string()),
        ("animations", listed(&info.animations)),
        ("variants", listed(&info.variants)),
        ("cameras", listed(&info.cameras)),
    ])
}

/// Objects that share a model list it once.
fn names(scene: &Scene, of_model: impl Fn(&Mesh) -> Vec<Option<&str>>) -> Vec<String> {
    let mut known = HashSet::new();
    let lists =
        scene.objects.iter().map(|object| of_model(&object.mesh)).filter(|list| known.insert(list.clone()));
    lists
        .flat_map(|list| list.into_iter().enumerate())
        .map(|(number, name)| name.map_or(number.to_string(), String::from))
        .collect()
}

fn listed(names: &[String]) -> String {
    if names.is_empty() { "none".into() } else { names.join(", ") }
}

/// The name of an enum's value, as a scene file spells it.
fn name_of(value: impl Serialize) -> String {
    json!(value).as_str().unwrap_or_default().to_owned()
}

pub fn scenes() -> Outcome {
    let rows: Vec<_> =
        Source::built_ins().map(|(name, description)| (name, description.to_owned())).collect();
    terminal::print_table(&rows)
}

pub fn devices(json: bool) -> Outcome {
    let devices = Renderer::devices()?.into_iter().enumerate();
    if json {
        let entries = devices.map(|(index, device)| {
            json!({
                "index": index,
                "name": device.name,
                "kind": device.kind,
                "driver": device.driver,
                "vulkan_version": device.vulkan_version,
                "usable": device.usable,
                "lacks": device.lacks,
            })
        });
        return terminal::print_json(&entries.collect::<Vec<_>>());
    }
    let paragraphs = devices.map(|(index, device)| {
        let verdict = if device.usable { "" } else { ", cannot be used" };
        let lacks: String = device.lacks.iter().map(|lack| format!("   lacks {lack}\n")).collect();
        let about = format!("{}, Vulkan {}, {}", device.kind, device.vulkan_version, device.driver);
        format!("{index}  {}{verdict}\n   {about}\n{lacks}", device.name)
    });
    terminal::print(paragraphs.collect::<String>())
}
