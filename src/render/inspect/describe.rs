//! Describes a pixel's fragments in words.

use glam::Vec4;

use super::explain_pass::Record;
use super::order::{Listed, Rejection};
use super::prepare::Inspection;
use crate::explanation::{list, number};
use crate::render::pipeline::OitMode;
use crate::render::pipeline::constants::*;
use crate::render::snapshot::{PreparedScene, RenderPhase};
use crate::scene::{Blend, ColorSpace, FogRule, FogStage, Named, Origin, formula};
use crate::{Loss, LostFragment};

/// Names the fragment's object by its key in a scene file.
pub fn name(scene: &PreparedScene, fragment: &Listed) -> String {
    let source = scene.source;
    let Some((owner, _)) = fragment.of else {
        return match fragment.record.kind {
            RECORD_GROUND => "the ground",
            _ if source.backdrop.is_some() => "the backdrop",
            _ if source.shows_environment() => "the environment",
            _ => "the background",
        }
        .to_owned();
    };
    let (index, objects, emitters) = (owner.id as usize - 1, source.objects.len(), source.emitters.len());
    match source.objects.get(index).map(|object| &object.mesh.0.origin) {
        Some(Origin::BuiltIn(mesh)) => format!("object[{index}] ({mesh})"),
        Some(Origin::File(path)) => {
            format!("object[{index}] ({})", path.file_name().unwrap_or_default().display())
        }
        Some(Origin::Code) => format!("object[{index}]"),
        None if index < objects + emitters => format!("emitter[{}]", index - objects),
        None => format!("sprite_batches[{}]", index - objects - emitters),
    }
}

pub fn material(scene: &PreparedScene, fragment: &Listed) -> Option<String> {
    let id = scene.source.material_uses().nth(fragment.of?.0.id as usize - 1)??;
    scene.source.materials().find(|(known, ..)| *known == id)?.1.map(str::to_owned)
}

/// The name and the formula of the fragment's blend mode.
pub fn blend(scene: &PreparedScene, fragment: &Listed, oit: OitMode) -> (String, String) {
    let Some((_, primitive)) = fragment.of else {
        let blend = if fragment.record.kind == RECORD_GROUND { Blend::Alpha } else { Blend::Opaque };
        return (blend.name().into(), formula::in_fog(blend, FogRule::Auto));
    };
    let surface = &primitive.surface;
    let is_in_color = scene.source.world_fog().is_some_and(|fog| fog.stage == FogStage::VertexColor);
    let rule = if primitive.blending.fogged && !is_in_color { surface.fog } else { FogRule::Off };
    let (name, formula) = match fragment.phase {
        RenderPhase::Refracting if surface.blend == Blend::Opaque => {
            ("glass", "T·S + (1-M)·L + M·B".to_owned())
        }
        RenderPhase::Refracting => ("glass", "a·(T·S + (1-M)·L + M·B) + (1-a)·D".to_owned()),
        RenderPhase::Splats if scene.source.color_space == ColorSpace::Linear => {
            ("splat", "decode(a·encode(T·S + L) + (1-a)·encode(D))".to_owned())
        }
        RenderPhase::Splats => ("splat", "a·(T·S + L) + (1-a)·D".to_owned()),
        _ if surface.transmits => ("glass", "a·T·S + (1-M)·L + M·D".to_owned()),
        _ => (surface.blend.name(), formula::in_fog(surface.blend, rule)),
    };
    match fragment.phase == RenderPhase::Oit && oit == OitMode::Weighted {
        true => (name.into(), format!("about {formula}")),
        false => (name.into(), formula),
    }
}

/// Substitutes numbers for the letters of `formula`, and appends the result.
pub fn filled_in(formula: &str, figures: &Record, before: Vec4, after: Vec4) -> String {
    let values = [
        ("about", "about".to_owned()),
        ("max", "max".to_owned()),
        ("D.a", number(before.w)),
        ("C.a", number(figures.constant[3])),
        ("a", number(figures.surface[3])),
        ("T", crate::explanation::number_or_list(figures.transmittance_rgb)),
        ("S", list(&figures.surface[..3])),
        ("L", list(&figures.fog_light)),
        ("D", list(&before.to_array()[..3])),
        ("C", list(&figures.constant[..3])),
        ("M", list(&figures.kept)),
        ("B", list(&figures.behind)),
    ];
    let (mut text, mut rest) = (String::new(), formula);
    while let Some(letter) = rest.chars().next() {
        let (length, value) = match values.iter().find(|(name, _)| rest.starts_with(name)) {
            Some((name, value)) => (name.len(), value.clone()),
            None => (letter.len_utf8(), letter.to_string()),
        };
        text += &value;
        rest = &rest[length..];
    }
    format!("{text} = {}", list(&after.to_array()[..3]))
}

pub fn lost(
    scene: &PreparedScene,
    listed: &[Listed],
    fragment: &Listed,
    rejection: Rejection,
    coverage: f32,
) -> LostFragment {
    let Record { distance, surface, is_front, .. } = fragment.record;
    let winner = match rejection {
        Rejection::Behind(winner) | Rejection::PaintedOver(winner) => Some(&listed[winner]),
        Rejection::Culled | Rejection::BelowCutoff => None,
    };
    let (reason, cause) = match (rejection, winner) {
        (Rejection::Culled, _) => {
            let side = if is_front != 0 { "front" } else { "back" };
            (Loss::Culling, format!("it is a {side} face, and `cull` is \"{side}\""))
        }
        (Rejection::Behind(_), Some(winner)) => {
            let remark = match winner.phase {
                RenderPhase::Refracting => ", which refracts it instead",
                RenderPhase::Blended => ", which is blended but has `depth_write`",
                _ => "",
            };
            (Loss::DepthTest, format!("it is behind {}{remark}", name(scene, winner)))
        }
        (_, Some(winner)) => {
            let cause = "which is drawn later; `depth_test` or `depth_write` is off";
            (Loss::DepthTest, format!("it is covered by {}, {cause}", name(scene, winner)))
        }
        _ => {
            let cutoff = fragment.of.and_then(|(_, primitive)| primitive.surface.alpha_cutoff).unwrap_or(0.0);
            let relation = if surface[3] < cutoff { "is below" } else { "barely reaches" };
            (
                Loss::Cutoff,
                format!(
                    "its alpha of {} {relation} the `alpha_cutoff` of {}",
                    number(surface[3]),
                    number(cutoff)
                ),
            )
        }
    };
    LostFragment {
        object: fragment.id(),
        name: name(scene, fragment),
        material: material(scene, fragment),
        distance,
        coverage,
        surface,
        reason,
        lost_to: winner.map(Listed::id),
        cause,
    }
}

/// Lists the steps between the last blend and the output bytes.
pub fn output(scene: &PreparedScene, inspection: &Inspection) -> String {
    let source = scene.source;
    let steps = [
        (source.exposure != 1.0).then(|| format!("exposure {}", number(source.exposure))),
        (inspection.tone_map > TONE_EXPOSURE).then(|| format!("the {} tone map", source.tone_map.name())),
        Some("clamped to 0..1".into()),
        (inspection.samples > 1).then(|| format!("the mean of {} samples", inspection.samples)),
        inspection.see_through.then(|| "divided by alpha".into()),
        (source.color_space == ColorSpace::Linear).then(|| "encoded as sRGB".into()),
        source.dither.then(|| "dithered".into()),
    ];
    steps.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
