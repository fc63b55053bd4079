//! Keys that a fog's mode, a light's kind, a projection or a shading has no use for.

mod finding;
mod materials;

use toml::{Table, Value};

use self::finding::{Found, Ignored, by_choice, users};
use super::address::{Address, cameras};
use super::overrides::Applied;
use super::read::spelling;
use super::read::wording::listed;
use crate::FogVolume;
use crate::scene::Warnings;
use crate::{Camera, Fog, FogMode, Light, Scene, Track};

/// Logs a warning for each group of ignored keys. `given` has the file's tables, without the objects, emitters
/// and materials.
pub fn warn(scene: &Scene, given: &Value, overrides: &[Applied]) {
    let is_overridden = |key: &Address| {
        let key = key.to_string();
        overrides.iter().any(|set| set.touches(&key))
    };
    let mut warnings = Warnings::default();
    each(scene, &mut |Ignored { table, mut keys, decider, reason, defaults }| {
        if keys.is_empty() {
            return;
        }
        let written = table.find(given);
        // A user who overrides the mode expects the file's keys for the old mode to be ignored, so that gets no
        // warning.
        let is_a_trial = is_overridden(&decider);
        keys.retain(|key| {
            let is_filler = || {
                written.zip(defaults).is_some_and(|(written, defaults)| is_filler(key, written, &defaults()))
            };
            written.is_none_or(|written| written.get(key).is_some())
                && (is_overridden(&table.clone().key(key)) || !is_a_trial && !is_filler())
        });
        if !keys.is_empty() {
            warnings.add(|| {
                let names = listed(keys.iter().map(|key| format!("`{table}.{key}`")), "and");
                let (verb, pronoun) = if keys.len() == 1 { ("is", "it") } else { ("are", "them") };
                format!("{names} {verb} ignored, because `{decider}` {reason}, or remove {pronoun}")
            });
        }
    });
    warnings.into_list().iter().for_each(|warning| log::warn!("{warning}"));
}

/// Takes the ignored keys out of `file`, which was written from `scene`.
#[cfg(feature = "viewer")]
pub fn remove(scene: &Scene, file: &mut Value) {
    each(scene, &mut |ignored| {
        if let Some(table) = ignored.table.find_mut(file).and_then(Value::as_table_mut) {
            table.retain(|key, _| !ignored.keys.contains(&key));
        }
    });
}

/// Whether `key` only has its default, in a table that lists every key.
fn is_filler(key: &str, written: &Value, defaults: &Value) -> bool {
    // A saved camera lacks these if something else places it.
    let is_always_saved = |key: &&String| !["position", "target", "up"].contains(&key.as_str());
    let mut every_key = defaults.as_table().into_iter().flat_map(Table::keys).filter(is_always_saved);
    every_key.all(|key| written.get(key).is_some()) && written.get(key) == defaults.get(key)
}

fn as_saved<T: Default + serde::Serialize>() -> Value {
    let text = toml::to_string(&T::default()).unwrap_or_default();
    spelling::with_integers(text.parse().unwrap_or_default())
}

/// Leaves out the keys that a track could bring into effect.
fn each<'a>(scene: &'a Scene, found: Found<'_, 'a>) {
    let tracked = Vec::from_iter(scene.tracks.iter().map(Track::steps));
    each_without_tracks(scene, &mut |ignored| {
        let decider = Track::new(ignored.decider.to_string()).steps();
        if !tracked.iter().any(|steps| steps.starts_with(&decider)) {
            found(ignored);
        }
    });
}

fn each_without_tracks<'a>(scene: &'a Scene, found: Found<'_, 'a>) {
    for (table, camera) in cameras(scene) {
        let (keys, decider, remedy) = match (camera.orthographic, camera.intrinsics) {
            (Some(_), Some(_)) => (vec!["fov", "intrinsics"], "orthographic", "go back to perspective"),
            (Some(_), None) => (vec!["fov"], "orthographic", "go back to perspective"),
            (None, Some(_)) => (vec!["fov"], "intrinsics", "leave that out"),
            (None, None) => continue,
        };
        let (decider, reason) = (table.clone().key(decider), format!("replaces it; {remedy}"));
        found(Ignored { table, keys, decider, reason, defaults: Some(as_saved::<Camera>) });
    }
    for (index, volume) in scene.fog_volumes.iter().enumerate() {
        let (table, usual) = (Address::of("fog_volume").entry(index), FogVolume::default());
        let (has_grid, has_fire) = (volume.density_map.is_some(), volume.temperature_map.is_some());
        let is_sequence = volume.maps().any(|map| map.0.sequence.is_some());
        let is_lit = volume.medium(scene.fog.as_ref()).albedo != glam::Vec3::ZERO;
        let missing = "is not given; add that";
        for (key, is_idle, decider, reason) in [
            ("anisotropy", volume.anisotropy.is_some() && !is_lit, "albedo", "is 0; raise that"),
            (
                "placement",
                volume.placement != usual.placement && !(has_grid || has_fire),
                "density_map",
                missing,
            ),
            (
                "fps",
                volume.fps != usual.fps && !is_sequence,
                "density_map",
                "has no %04d for the frame's number; add that",
            ),
            ("color_map", volume.color_map.is_some() && !has_grid, "density_map", missing),
            ("shaded", volume.shaded && volume.color_map.is_none(), "color_map", missing),
            ("temperature", volume.temperature.is_some() && !has_fire, "temperature_map", missing),
            ("glow", volume.glow != usual.glow && !has_fire, "temperature_map", missing),
        ] {
            if is_idle {
                let (decider, reason) = (table.clone().key(decider), reason.to_owned());
                found(Ignored { table: table.clone(), keys: vec![key], decider, reason, defaults: None });
            }
        }
    }
    for (index, object) in scene.objects.iter().enumerate().filter(|(_, object)| object.animation.is_none()) {
        let keys = [
            ("animation_speed", object.animation_speed != 1.0),
            ("animation_offset", object.animation_offset != 0.0),
        ];
        if keys.iter().any(|(_, is_given)| *is_given) {
            let (table, keys) =
                (Address::of("object").entry(index), keys.iter().filter(|it| it.1).map(|it| it.0).collect());
            let (decider, reason) = (table.clone().key("animation"), "is not set; name one".to_owned());
            found(Ignored { table, keys, decider, reason, defaults: None });
        }
    }
    scene.fog.iter().for_each(|fog| of_fog(scene, fog, found));
    for (index, light) in scene.lights.iter().enumerate() {
        let uses = Light::KEYS.iter().filter_map(users);
        let table = Address::of("light").entry(index);
        by_choice(&table, "kind", &[light.kind], uses, Some(as_saved::<Light>)).for_each(&mut *found);
        if !light.casts_shadows() && light.radius > 0.0 {
            let (decider, reason) = (table.clone().key("shadows"), "is false; set that to true".to_owned());
            found(Ignored { table, keys: vec!["radius"], decider, reason, defaults: None });
        }
    }
    for (index, emitter) in scene.emitters.iter().enumerate() {
        let table = Address::of("emitter").entry(index);
        if emitter.trail {
            let (decider, reason) = (table.clone().key("position"), "has no track; add one".to_owned());
            found(Ignored { table: table.clone(), keys: vec!["trail"], decider, reason, defaults: None });
        }
        let (key, decider, reason) = match emitter.burst {
            false if emitter.interval > 0.0 => ("interval", "burst", "is false; set that to true"),
            true if emitter.end.is_some() && emitter.interval == 0.0 => {
                ("end", "interval", "is 0; raise that")
            }
            _ => continue,
        };
        let (decider, reason) = (table.clone().key(decider), reason.to_owned());
        found(Ignored { table, keys: vec![key], decider, reason, defaults: None });
    }
    materials::each(scene, found);
}

fn of_fog<'a>(scene: &Scene, fog: &Fog, found: Found<'_, 'a>) {
    use FogMode::{Exp, Height};
    let (table, defaults) = (Address::of("fog"), Some(as_saved::<Fog> as fn() -> Value));
    let uses = Fog::KEYS.iter().filter_map(users);
    by_choice(&table, "mode", &[fog.mode], uses, defaults).for_each(&mut *found);
    let mut because = |key, decider, reason: &str| {
        found(Ignored {
            table: table.clone(),
            keys: vec![key],
            decider,
            reason: reason.to_owned(),
            defaults,
        });
    };
    if fog.visibility > 0.0 && fog.is_medium() {
        because("density", Address::of("fog").key("visibility"), "replaces it; set that to 0");
    }
    if fog.self_shadow && !scene.has_self_shadow() {
        because(
            "self_shadow",
            Address::of("fog").key("mode"),
            "is not \"height\"; set that, or add a `fog_volume`",
        );
    }
    let has_medium = fog.is_medium() || !scene.fog_volumes.is_empty();
    if fog.multiple_scattering && !has_medium {
        because(
            "multiple_scattering",
            Address::of("fog").key("mode"),
            "is not \"exp\" or \"height\"; set that, or add a `fog_volume`",
        );
    }
    if has_medium && !scene.has_lit_fog() {
        because("anisotropy", Address::of("fog").key("scatter"), "is 0; raise that");
    }
    let is_parallel = |(_, camera): (_, &Camera)| camera.orthographic.is_some();
    let sees_parallel = scene.camera.is_some() && cameras(scene).all(is_parallel);
    if sees_parallel && fog.mode != FogMode::None && fog.distance == crate::FogDistance::Range {
        let reason = "always measures along the view axis; go back to perspective";
        because("distance", Address::of("camera").key("orthographic"), reason);
    }
    if !has_medium {
        let keys: &[_] = if fog.scatter > 0.0 { &["scatter", "anisotropy"] } else { &["anisotropy"] };
        let lit = keys.iter().map(|&key| (key, &[Exp, Height][..]));
        by_choice(&table, "mode", &[fog.mode], lit, defaults).for_each(found);
    }
}
