//! `KHR_lights_punctual`, and an exposure for it.

use std::f32::consts::PI;
use std::ops::RangeInclusive;

use glam::{Affine3A, DAffine3, DVec3, Vec3};
use gltf::json::extensions::scene::khr_lights_punctual as punctual;

use super::document::{Document, get, known};
use super::matrices::narrowed;
use super::nodes::{Nodes, has_light};
use crate::load::normals;
use crate::load::numbers::{fraction, not_negative};
use crate::load::references::References;
use crate::scene::{Part, limits};
use crate::{ColorSpace, Light, LightKind, Result};

/// Lights are left as they are if they bring a white surface to a level in this range.
const WELL_EXPOSED: RangeInclusive<f32> = 0.1..=1.5;
/// The share of the lit surface that may be brighter than the level measured, as near a lamp.
const HIGHLIGHTS: f64 = 0.1;
/// Enough for a lamp at any distance within the limits.
const BRIGHTEST: f32 = limits::MAGNITUDE * limits::MAGNITUDE;
const SAMPLES: usize = 4096;

/// Each comes with its node.
pub(super) fn read(
    document: &Document,
    nodes: &Nodes,
    parts: &[Part],
    anchor: DVec3,
    references: &mut References,
) -> Result<Vec<(Light, u32)>> {
    let defined = document.extensions.khr_lights_punctual.as_ref().map_or(&[][..], |all| &all.lights);
    let mut lights = Vec::new();
    if !nodes.drawn.iter().any(|&(index, _)| has_light(&document.nodes[index])) {
        return Ok(lights);
    }
    nodes.walk(document, |index, model_from_node| {
        let extensions = document.nodes[index].extensions.as_ref();
        let Some(attached) = extensions.and_then(|all| all.khr_lights_punctual.as_ref()) else {
            return Ok(());
        };
        let place = narrowed(DAffine3::from_translation(-anchor) * model_from_node)?;
        lights.push((placed(get(defined, attached.light, "light")?, place)?, index as u32));
        Ok(())
    })?;
    lights.retain(|(light, _)| strength(light) > 0.0);
    if lights.len() > limits::LIGHTS {
        references.warn(format_args!(
            "only the {} strongest of {} lights shine; export it with fewer",
            limits::LIGHTS,
            lights.len()
        ));
        lights.sort_by(|a, b| strength(&b.0).total_cmp(&strength(&a.0)));
        lights.truncate(limits::LIGHTS);
    }
    // Exporters write real candela and lux, and leave the exposure to a camera that glTF lacks.
    if let Some(level) = measure(&lights, parts).filter(|level| !WELL_EXPOSED.contains(level)) {
        lights.iter_mut().for_each(|(light, _)| light.intensity = (light.intensity / level).min(BRIGHTEST));
    }
    Ok(lights)
}

fn placed(light: &punctual::Light, model_from_light: Affine3A) -> Result<Light> {
    let kind = match known(light.type_, "type")? {
        punctual::Type::Directional => LightKind::Directional,
        punctual::Type::Point => LightKind::Point,
        punctual::Type::Spot => LightKind::Spot,
    };
    let cone =
        light.spot.as_ref().map(|spot| [spot.inner_cone_angle, spot.outer_cone_angle].map(f32::to_degrees));
    let [inner_angle, outer_angle] = cone.unwrap_or([0.0, 45.0]);
    let outer_angle = outer_angle.clamp(0.01, 90.0);
    Ok(Light {
        kind,
        direction: model_from_light.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Z).into(),
        position: model_from_light.translation.into(),
        range: light.range.map(not_negative).filter(|&range| range >= 1.0 / limits::MAGNITUDE),
        inner_angle: inner_angle.clamp(0.0, outer_angle),
        outer_angle,
        color: light.color.map(fraction).into(),
        // In glTF it takes an intensity of π to light a white surface to white.
        intensity: not_negative(light.intensity / PI),
        ..Light::default()
    })
}

fn strength(light: &Light) -> f32 {
    light.intensity * light.color.resolve(ColorSpace::Linear).truncate().max_element()
}

/// How bright the well-lit parts of the model would be if they were white, or `None` if no light
/// reaches it.
fn measure(lights: &[(Light, u32)], parts: &[Part]) -> Option<f32> {
    let parts: Vec<&Part> =
        parts.iter().filter(|part| part.geometry.triangles() > 0 && !part.placements.is_empty()).collect();
    if lights.is_empty() || parts.is_empty() {
        return None;
    }
    let level_and_area = |number| {
        let (point, normal, area) = sample(parts[number * parts.len() / SAMPLES], number);
        (lights.iter().map(|(light, _)| level(light, point, normal)).sum::<f32>(), area)
    };
    let mut lit: Vec<(f32, f64)> =
        (0..SAMPLES).map(level_and_area).filter(|(level, _)| level.is_normal()).collect();
    lit.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut brighter = lit.iter().map(|(_, area)| area).sum::<f64>() * HIGHLIGHTS;
    lit.into_iter().find_map(|(level, area)| {
        brighter -= area;
        (brighter <= 0.0).then_some(level)
    })
}

/// A point of `part` with its normal, and the area of the part if all its triangles were like this.
fn sample(part: &Part, number: usize) -> (Vec3, Vec3, f64) {
    // Multiples of unrelated irrational numbers spread evenly.
    let [placement, triangle, u, v] =
        [2.0_f64, 3.0, 5.0, 7.0].map(|prime| (number as f64 * prime.sqrt()).fract());
    let (geometry, triangles, copies) =
        (&part.geometry.vertices, part.geometry.triangles(), part.placements.len());
    let placement = part.placements[(placement * copies as f64) as usize];
    let indices = geometry.indices.as_chunks::<3>().0[(triangle * triangles as f64) as usize];
    let [a, b, c] =
        indices.map(|index| placement.transform_point3(geometry.positions[index as usize].into()));
    let normal = normals::of_triangle([a, b, c]);
    let point = a.lerp(b.lerp(c, v as f32), u.sqrt() as f32);
    (point, normal.normalize_or_zero().as_vec3(), normal.length() * triangles as f64 * copies as f64)
}

/// The light on a white surface, from either side, with the edge of a spot's cone taken as hard.
fn level(light: &Light, point: Vec3, normal: Vec3) -> f32 {
    let axis = Vec3::from(light.direction);
    if light.kind == LightKind::Directional {
        return strength(light) * axis.dot(normal).abs();
    }
    let (ray, distance) = (point - Vec3::from(light.position)).normalize_and_length();
    if light.kind == LightKind::Spot && ray.dot(axis) < light.outer_angle.to_radians().cos() {
        return 0.0;
    }
    let fade = light.range.map_or(1.0, |range| fraction(1.0 - (distance / range).powi(4)));
    strength(light) * ray.dot(normal).abs() * fade / (distance * distance)
}
