//! The keys that a material's shading or blend has no use for.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::finding::{Found, Ignored, Uses, by_choice};
use crate::load::scene_file::address::Address;
use crate::scene::{Named, Part};
use crate::{Blend, Color, Equation, Material, Scene, Shading};

/// What a material comes to on the parts that have it, whose own materials lie under it.
#[derive(Default)]
struct Outcome {
    shadings: Vec<Shading>,
    is_soft: bool,
    transmits: bool,
    is_solid: bool,
    absorbs: bool,
    is_tinted_inside: bool,
    has_clearcoat: bool,
    has_sheen: bool,
}

pub(super) fn each<'a>(scene: &'a Scene, found: Found<'_, 'a>) {
    let (mut outcomes, mut seen) = (HashMap::<_, Outcome>::new(), HashSet::new());
    let objects =
        scene.objects.iter().filter(|object| seen.insert((object.material, Arc::as_ptr(&object.mesh.0))));
    let uses = (objects.map(|object| (object.material, &object.mesh.0.parts[..]))).chain(
        scene.emitters.iter().map(|emitter| (emitter.material, std::slice::from_ref(Part::of_sprites()))),
    );
    for (id, parts) in uses {
        let Some((id, material)) = id.and_then(|id| Some((id, scene.material(id)?))) else { continue };
        for surface in parts.iter().map(|part| material.over(&part.material)) {
            let outcome = outcomes.entry(id).or_default();
            let shadings = &mut outcome.shadings;
            shadings.extend(Some(surface.shading).filter(|shading| !shadings.contains(shading)));
            outcome.is_soft |= surface.soft > 0.0;
            outcome.transmits |= surface.transmits;
            outcome.is_solid |= surface.is_solid();
            outcome.absorbs |= surface.attenuation_distance.is_finite();
            outcome.is_tinted_inside |= surface.attenuation_color != Color::WHITE;
            outcome.has_clearcoat |= surface.clearcoat > 0.0;
            outcome.has_sheen |= !surface.sheen_color.is_black();
        }
    }
    let mut unnamed = HashMap::new();
    for (id, name, material) in scene.materials() {
        match name {
            Some(name) => of_material(Address::of("material").key(name), material, outcomes.get(&id), found),
            None => _ = unnamed.insert(id, material),
        }
    }
    let entries = (0..scene.objects.len()).map(|index| ("object", index));
    let entries = entries.chain((0..scene.emitters.len()).map(|index| ("emitter", index)));
    for ((list, index), id) in entries.zip(scene.material_uses()) {
        if let Some((id, material)) = id.and_then(|id| unnamed.get_key_value(&id)) {
            of_material(Address::of(list).entry(index).key("material"), material, outcomes.get(id), found);
        }
    }
}

fn of_material<'a>(table: Address<'a>, material: &Material, outcome: Option<&Outcome>, found: Found<'_, 'a>) {
    use Shading::{Direct3d9, Pbr, Phong};
    let uses: Uses<_> = &[
        (&["ambient", "emissive", "emissive_map"], &[Phong, Pbr, Direct3d9]),
        (&["specular", "shininess"], &[Phong, Direct3d9]),
        (&["normal_map", "occlusion_map"], &[Phong, Pbr]),
        (&["metallic", "roughness", "metallic_roughness_map"], &[Pbr]),
        (&["transmission", "ior", "thickness", "attenuation_color", "attenuation_distance"], &[Pbr]),
        (
            &[
                "clearcoat",
                "clearcoat_roughness",
                "sheen_color",
                "sheen_roughness",
                "iridescence",
                "anisotropy",
            ],
            &[Pbr],
        ),
    ];
    let presence = [
        ("ambient", material.ambient.is_some()),
        ("emissive", material.emissive.is_some()),
        ("specular", material.specular.is_some()),
        ("shininess", material.shininess.is_some()),
        ("metallic", material.metallic.is_some()),
        ("roughness", material.roughness.is_some()),
        ("transmission", material.transmission.is_some()),
        ("ior", material.ior.is_some()),
        ("thickness", material.thickness.is_some()),
        ("attenuation_color", material.attenuation_color.is_some()),
        ("attenuation_distance", material.attenuation_distance.is_some()),
        ("clearcoat", material.clearcoat.is_some()),
        ("clearcoat_roughness", material.clearcoat_roughness.is_some()),
        ("sheen_color", material.sheen_color.is_some()),
        ("sheen_roughness", material.sheen_roughness.is_some()),
        ("iridescence", material.iridescence.is_some()),
        ("anisotropy", material.anisotropy.is_some()),
    ];
    let maps = material.maps().map(|(key, map)| (key, map.is_some()));
    let given = || presence.iter().chain(&maps[1..]).filter(|(_, is_given)| *is_given).map(|(key, _)| *key);
    let shadings = outcome.map_or(material.shading.as_slice(), |outcome| &outcome.shadings);
    if !shadings.is_empty() && given().next().is_some() {
        for mut ignored in by_choice(&table, "shading", shadings, uses, None) {
            ignored.keys.retain(|key| given().any(|given| given == *key));
            found(ignored);
        }
    }
    if let Some(outcome) = outcome.filter(|outcome| outcome.shadings.contains(&Pbr)) {
        for (keys, decider, reason) in idle_physical_keys(material, outcome) {
            let keys = keys.iter().copied().filter(|key| given().any(|given| given == *key)).collect();
            let (decider, reason) = (table.clone().key(decider), reason.to_owned());
            found(Ignored { table: table.clone(), keys, decider, reason, usual: None });
        }
    }
    if material.soft.is_some_and(|soft| soft > 0.0) && outcome.is_some_and(|outcome| !outcome.is_soft) {
        let blend = match material.blend.unwrap_or(Blend::Opaque) {
            Blend::Equation(_) => "an equation that".to_owned(),
            preset => format!("\"{}\", which", preset.name()),
        };
        let reason = format!("is {blend} has no use for alpha; set that to \"alpha\" or \"additive\"");
        found(Ignored {
            table: table.clone(),
            keys: vec!["soft"],
            decider: table.clone().key("blend"),
            reason,
            usual: None,
        });
    }
    let maps = material.maps().into_iter().filter_map(|(key, map)| Some((map?, key, None)));
    let stages =
        material.stages.iter().enumerate().map(|(index, stage)| (&stage.texture, "stages", Some(index)));
    for (_, key, index) in maps.chain(stages).filter(|(map, ..)| map.fps.is_some() && map.frame_count() == 1)
    {
        let table = index.into_iter().fold(table.clone().key(key), Address::entry);
        let reason = "is [1, 1]; give the flipbook's columns and rows".to_owned();
        found(Ignored {
            decider: table.clone().key("frames"),
            table,
            keys: vec!["fps"],
            reason,
            usual: None,
        });
    }
    let Some(Blend::Equation(equation)) = material.blend else { return };
    let (_, alpha_src, alpha_dst) = equation.alpha_state();
    let factors = [equation.src, equation.dst, alpha_src, alpha_dst];
    let is_read = factors.iter().any(|factor| factor.name().contains("constant"));
    if equation.constant != Equation::default().constant && !is_read {
        let table = table.key("blend");
        let reason = "has no factor that reads it; use one such as \"constant-color\"".to_owned();
        found(Ignored { decider: table.clone(), table, keys: vec!["constant"], reason, usual: None });
    }
}

/// Keys that need another key, with that key and what is wrong with it.
fn idle_physical_keys(
    material: &Material,
    outcome: &Outcome,
) -> impl Iterator<Item = (&'static [&'static str], &'static str, &'static str)> {
    const RAISE: &str = "is 0; raise that";
    let glass: Option<(&[&str], _, _)> = match outcome {
        Outcome { transmits: false, .. } if material.transmission.is_some_and(|share| share > 0.0) => {
            Some((&["transmission"], "blend", "is neither \"opaque\" nor \"alpha\"; leave that out"))
        }
        Outcome { transmits: false, .. } => {
            Some((&["thickness", "attenuation_color", "attenuation_distance"], "transmission", RAISE))
        }
        Outcome { is_solid: false, .. } => {
            Some((&["attenuation_color", "attenuation_distance"], "thickness", RAISE))
        }
        Outcome { absorbs: false, .. } => {
            Some((&["attenuation_color"], "attenuation_distance", "is endless; give that"))
        }
        Outcome { is_tinted_inside: false, .. } => {
            Some((&["attenuation_distance"], "attenuation_color", "is white; darken that"))
        }
        _ => None,
    };
    let coat = (!outcome.has_clearcoat).then_some((&["clearcoat_roughness"][..], "clearcoat", RAISE));
    let sheen =
        (!outcome.has_sheen).then_some((&["sheen_roughness"][..], "sheen_color", "is black; brighten that"));
    [glass, coat, sheen].into_iter().flatten()
}
