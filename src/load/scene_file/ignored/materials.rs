//! The keys that a material's shading or blend has no use for.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::finding::{Found, Ignored, by_choice, grouped, users};
use crate::load::scene_file::address::Address;
use crate::scene::{Named, Need, Part};
use crate::{Blend, Color, Equation, Material, Scene, Shading};

/// What a material amounts to on all the parts that use it, once it is laid over their own materials.
#[derive(Default)]
struct Outcome {
    shadings: Vec<Shading>,
    /// The keys of the [`Need`]s that some part meets.
    met_needs: Vec<&'static str>,
    is_soft: bool,
    transmits: bool,
    absorbs: bool,
    is_tinted_inside: bool,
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
            outcome.absorbs |= surface.attenuation_distance.is_finite();
            outcome.is_tinted_inside |= surface.attenuation_color != Color::WHITE;
            for need in Material::KEYS.iter().flat_map(|key| key.needs) {
                if (need.is_met)(&surface) && !outcome.met_needs.contains(&need.key) {
                    outcome.met_needs.push(need.key);
                }
            }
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
    let given: Vec<_> = Material::KEYS.iter().filter(|key| (key.get)(material).is_some()).collect();
    let shadings = outcome.map_or(material.shading.as_slice(), |outcome| &outcome.shadings);
    if !shadings.is_empty() {
        by_choice(&table, "shading", shadings, given.iter().copied().filter_map(users), None)
            .for_each(&mut *found);
    }
    if let Some(outcome) = outcome {
        let used = given.iter().filter(|key| outcome.shadings.iter().any(|shading| key.is_used_by(shading)));
        let blocked =
            used.filter_map(|key| Some((key.name, blocker(key.name, key.needs, material, outcome)?)));
        for (keys, (decider, reason)) in grouped(blocked) {
            let (decider, reason) = (table.clone().key(decider), reason.to_owned());
            found(Ignored { table: table.clone(), keys, decider, reason, defaults: None });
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
            defaults: None,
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
            defaults: None,
        });
    }
    let Some(Blend::Equation(equation)) = material.blend else { return };
    let (_, alpha_src, alpha_dst) = equation.alpha_state();
    let factors = [equation.src, equation.dst, alpha_src, alpha_dst];
    let is_read = factors.iter().any(|factor| factor.name().contains("constant"));
    if equation.constant != Equation::default().constant && !is_read {
        let table = table.key("blend");
        let reason = "has no factor that reads it; use one such as \"constant-color\"".to_owned();
        found(Ignored { decider: table.clone(), table, keys: vec!["constant"], reason, defaults: None });
    }
}

/// The other key whose value keeps `key` from having an effect, and what is wrong with that value.
fn blocker(
    key: &str,
    needs: &[Need],
    material: &Material,
    outcome: &Outcome,
) -> Option<(&'static str, &'static str)> {
    let blend_prevents_glass = !outcome.transmits && material.transmission.is_some_and(|share| share > 0.0);
    if let Some(need) = needs.iter().find(|need| !outcome.met_needs.contains(&need.key)) {
        // The warning about `transmission` itself names the real cause.
        return (need.key != "transmission" || !blend_prevents_glass).then_some((need.key, need.reason));
    }
    // These cannot be declared as needs, because the panel would then hide the rows that mend them.
    match key {
        "transmission" if blend_prevents_glass => {
            Some(("blend", "is neither \"opaque\" nor \"alpha\"; leave that out"))
        }
        "attenuation_color" if !outcome.absorbs => Some(("attenuation_distance", "is endless; give that")),
        "attenuation_distance" if outcome.absorbs && !outcome.is_tinted_inside => {
            Some(("attenuation_color", "is white; darken that"))
        }
        _ => None,
    }
}
