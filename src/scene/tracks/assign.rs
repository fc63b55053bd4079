//! Follows a track's path to its place in the scene. Declared keys need no code here.

use glam::DVec3;

use crate::scene::keys::{Assigned, Numbers, Range, Refusal, Table, assign_checked, entry};
use crate::scene::{Camera, Material, MaterialId, Precise, Scene, suggestion};

const TABLES: [&str; 11] = [
    "camera",
    "fog",
    "fog_volume",
    "light",
    "object",
    "emitter",
    "material",
    "environment",
    "ground",
    "backdrop",
    "target",
];

impl Scene {
    pub(super) fn assign(&mut self, steps: &[String], numbers: &[f64]) -> Assigned {
        match Vec::from_iter(steps.iter().map(String::as_str))[..] {
            ["camera", key, ref path @ ..] => {
                let mut camera = self.camera.clone().unwrap_or_else(|| self.camera_for_track(key));
                camera.assign_with_places(key, path, numbers)?;
                self.camera = Some(camera);
                Ok(())
            }
            ["fog", key, ref path @ ..] => given(&mut self.fog, "fog")?.assign_key(key, path, numbers),
            ["ground", key, ref path @ ..] => {
                given(&mut self.ground, "ground")?.assign_key(key, path, numbers)
            }
            ["environment", key, ref path @ ..] => {
                given(&mut self.environment, "environment")?.assign_key(key, path, numbers)
            }
            ["backdrop", key @ "depth_scale", ref path @ ..] => {
                let scale = &mut given(&mut self.backdrop, "backdrop")?.depth_scale;
                assign_checked(scale, (key, &Range::Positive), path, numbers)
            }
            ["backdrop", key, ..] => Err(Refusal::unknown(key, ["depth_scale"])),
            ["light", index, key, ref path @ ..] => match (entry(&mut self.lights, index)?, key) {
                (it, "position") => assign_place(&mut it.position, &mut it.precise_position, path, numbers),
                (light, _) => light.assign_key(key, path, numbers),
            },
            ["fog_volume", index, key, ref path @ ..] => match (entry(&mut self.fog_volumes, index)?, key) {
                (it, "position") => assign_place(&mut it.position, &mut it.precise_position, path, numbers),
                (volume, _) => volume.assign_key(key, path, numbers),
            },
            ["object", index, "material", key, ref path @ ..] => {
                let shared = entry(&mut self.objects, index)?.material;
                let own = self.unshared(shared, Material::plain());
                entry(&mut self.objects, index)?.material = Some(own);
                self.assign_material(Some(own), key, path, numbers)
            }
            ["object", index, key, ref path @ ..] => {
                let (number, object) = (index.parse().ok(), entry(&mut self.objects, index)?);
                match (key, self.placings.iter_mut().find(|placing| Some(placing.object) == number)) {
                    ("position", _) => {
                        assign_place(&mut object.position, &mut object.precise_position, path, numbers)
                    }
                    ("scale", _) => assign_checked(&mut object.scale, (key, &Range::Finite), path, numbers),
                    ("fit", Some(placing)) => {
                        assign_checked(&mut placing.fit, (key, &Range::Positive), path, numbers)
                    }
                    ("fit", None) => Err(Refusal::Key("the object has no `fit`; add one".to_owned())),
                    _ => object
                        .assign_key(key, path, numbers)
                        .map_err(|it| or_among(it, key, &["position", "scale"])),
                }
            }
            ["emitter", index, "material", key, ref path @ ..] => {
                let shared = entry(&mut self.emitters, index)?.material;
                let own = self.unshared(shared, Material::for_sprites());
                entry(&mut self.emitters, index)?.material = Some(own);
                self.assign_material(Some(own), key, path, numbers)
            }
            ["emitter", index, key, ref path @ ..] => match (entry(&mut self.emitters, index)?, key) {
                (it, "position") => assign_place(&mut it.position, &mut it.precise_position, path, numbers),
                (emitter, _) => {
                    emitter.assign_key(key, path, numbers).map_err(|it| or_among(it, key, &["position"]))
                }
            },
            ["material", name, key, ref path @ ..] => match self.find_material(name) {
                None => Err(no_such("material", name, self.materials().filter_map(|(_, name, _)| name))),
                id => self.assign_material(id, key, path, numbers),
            },
            ["target", name, key, ref path @ ..] => self.assign_target(name, key, path, numbers),
            [table, ..] if TABLES.contains(&table) => Err(Refusal::no_numbers()),
            [key, ref path @ ..] => {
                self.assign_key(key, path, numbers).map_err(|it| or_among(it, key, &TABLES))
            }
            [] => Err(Refusal::Key("that is no path of a key, such as \"camera.position\"".to_owned())),
        }
    }

    /// The camera that a track of `key` changes, in a scene that has none.
    fn camera_for_track(&self, key: &str) -> Camera {
        let lens = Camera::default().with_up(self.camera_up_axis().direction());
        // The picture's shape is not known here. What fits a square fits any wider picture too.
        if ["azimuth", "elevation"].contains(&key) { lens } else { self.framed_with(&lens, 1.0) }
    }

    /// The material of one object or emitter, or a copy if others use it too. A track then changes that one alone.
    fn unshared(&mut self, id: Option<MaterialId>, usual: &Material) -> MaterialId {
        match id.and_then(|id| Some((id, self.material(id)?))) {
            Some((id, _)) if self.material_uses().filter(|&used| used == Some(id)).count() == 1 => id,
            found => self.add_material(found.map_or(usual, |(_, material)| material).clone()),
        }
    }

    fn assign_material(
        &mut self,
        id: Option<MaterialId>,
        key: &str,
        path: &[&str],
        numbers: &[f64],
    ) -> Assigned {
        match (id.and_then(|id| self.material_mut(id)).expect("it was just found"), key, path) {
            (material, "stages", [index, path @ ..]) => {
                entry(&mut material.stages, index)?.texture.assign(path, numbers)
            }
            (material, ..) => material.assign_key(key, path, numbers),
        }
    }

    fn assign_target(&mut self, name: &str, key: &str, path: &[&str], numbers: &[f64]) -> Assigned {
        let Some(target) = self.targets.iter_mut().find(|target| target.name == name) else {
            return Err(no_such("target", name, self.targets.iter().map(|target| target.name.as_str())));
        };
        match (key, path) {
            ("camera", [key, path @ ..]) => given(&mut target.camera, &format!("target.{name}.camera"))?
                .assign_with_places(key, path, numbers),
            ("background", _) => assign_checked(&mut target.background, (key, &Range::Finite), path, numbers),
            ("size", _) => target.size.assign(path, numbers),
            ("samples", _) => target.samples.assign(path, numbers),
            _ => Err(Refusal::unknown(key, ["background", "size", "samples"])),
        }
    }
}

impl Camera {
    fn assign_with_places(&mut self, key: &str, path: &[&str], numbers: &[f64]) -> Assigned {
        match key {
            "position" => {
                // As in a file, a position replaces the angles.
                (self.azimuth, self.elevation) = (None, None);
                assign_place(&mut self.position, &mut self.precise_position, path, numbers)
            }
            "target" => assign_place(&mut self.target, &mut self.precise_target, path, numbers),
            _ => self.assign_key(key, path, numbers),
        }
    }
}

/// Sets a point, with the digits that it needs far from the origin.
fn assign_place(public: &mut [f32; 3], precise: &mut Precise, path: &[&str], numbers: &[f64]) -> Assigned {
    let mut point = precise.of(*public).to_array();
    point.assign(path, numbers)?;
    (*public, *precise) = Precise::split(DVec3::from(point));
    Table { name: &String::new }.finite("position", public).map_err(|error| Refusal::Value(error.to_string()))
}

fn given<'a, T>(table: &'a mut Option<T>, name: &str) -> Result<&'a mut T, Refusal> {
    table.as_mut().ok_or_else(|| Refusal::Key(format!("the scene has no `{name}`; add the table [{name}]")))
}

fn no_such<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Refusal {
    Refusal::Key(format!("there is no {kind} `{name}`{}", suggestion(name, known)))
}

/// Suggests one of the keys that are not declared, if `key` is near it.
fn or_among(refusal: Refusal, key: &str, others: &[&'static str]) -> Refusal {
    let is_near = || !suggestion(key, others.iter().copied()).is_empty();
    match refusal {
        Refusal::Key(said) if said.starts_with("there is no key") && !said.ends_with('?') && is_near() => {
            Refusal::unknown(key, others.iter().copied())
        }
        other => other,
    }
}
