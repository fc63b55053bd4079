//! Says why a picture shows nothing of its scene.

use glam::{Vec3, Vec4};

use super::frustum::{Frustum, Viewpoint, box_along, box_of_sprites_along};
use crate::scene::{Bounds, ColorSpace, FogMode, ToneMap, encode_srgb};
use crate::{Color, Scene};

/// The tolerance, out of 255. Dither and the last trace of a fogged surface stay within it.
const TOLERANCE: u8 = 3;

/// Warns once for each cause, however many frames have it.
#[derive(Default)]
pub struct BlankWarnings {
    given: Vec<Cause>,
}

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    Aside,
    BeyondFar,
    BeforeNear,
    Fog,
    Unknown,
}

impl BlankWarnings {
    /// Warns if a picture that has been read back is blank.
    pub fn check_pixels(&mut self, scene: &Scene, size: [u32; 2], time: f64, pixels: &[[u8; 4]]) {
        let first = pixels[0];
        // A shot may well begin or end with nothing in view.
        if !scene.tracks.is_empty() || scene.emitters.iter().any(|emitter| !emitter.is_steady()) {
            return;
        }
        if pixels.iter().all(|&pixel| pixel == first || is_like(pixel, first)) {
            self.warn("the picture is blank", diagnose(scene, size, time, Some(first)));
        } else if has_varied_background(scene) {
            self.explain_bare_background(scene, size, time);
        }
    }

    /// Warns about a frame in which everything was culled.
    pub fn explain_empty_view(&mut self, scene: &Scene, size: [u32; 2], time: f64) {
        match has_varied_background(scene) {
            true => self.explain_bare_background(scene, size, time),
            false => self.warn("the picture is blank", diagnose(scene, size, time, None)),
        }
    }

    /// Warns if only an atmosphere, a skybox or a backdrop shows. Their pixels vary, so this checks the geometry.
    fn explain_bare_background(&mut self, scene: &Scene, size: [u32; 2], time: f64) {
        // Every picture with an atmosphere comes here, so stop at the first object in view.
        let (frustum, mut boxes) = boxes_along_view(scene, size, time);
        if boxes.any(|bounds| frustum.may_hold(bounds)) {
            return;
        }
        // A volume may be what the camera is meant to look at.
        let is_a_fault =
            |(cause, _): &(Cause, String)| *cause != Cause::Aside || scene.fog_volumes.is_empty();
        let symptom = if scene.backdrop.is_some() {
            "the picture shows only the backdrop"
        } else if scene.shows_environment() {
            "the picture shows only the environment"
        } else {
            "the picture shows only fog"
        };
        self.warn(symptom, diagnose(scene, size, time, None).filter(is_a_fault));
    }

    fn warn(&mut self, symptom: &str, diagnosis: Option<(Cause, String)>) {
        if let Some((cause, words)) = diagnosis
            && !self.given.contains(&cause)
        {
            self.given.push(cause);
            log::warn!("{symptom}: {words}");
        }
    }
}

fn has_varied_background(scene: &Scene) -> bool {
    scene.has_atmosphere() || scene.shows_environment() || scene.backdrop.is_some()
}

/// The camera's frustum, and the view-space bounding box of each object and emitter.
fn boxes_along_view(scene: &Scene, size: [u32; 2], time: f64) -> (Frustum, impl Iterator<Item = Bounds>) {
    let view = Viewpoint::new(scene, &scene.camera_for(size, size, time), size, time);
    let (axes, eye) = (view.axes(), view.eye);
    let boxes = scene
        .objects
        .iter()
        .map(move |object| box_along(axes, scene, (object, *object.lasting_bounds()), time, eye));
    let boxes =
        boxes.chain(scene.boxes_of_sprites(eye).map(move |bounds| box_of_sprites_along(axes, bounds)));
    (view.frustum, boxes.filter(|bounds| !bounds.is_empty()))
}

fn diagnose(
    scene: &Scene,
    size: [u32; 2],
    time: f64,
    even_color: Option<[u8; 4]>,
) -> Option<(Cause, String)> {
    let (frustum, boxes) = boxes_along_view(scene, size, time);
    let boxes: Vec<_> = boxes.collect();
    if boxes.is_empty() {
        return None;
    }
    let within = |near, far| {
        let frustum = Frustum { near, far, ..frustum };
        boxes.iter().copied().filter(move |&bounds| frustum.may_hold(bounds))
    };
    let all_of = |near, far| within(near, far).fold(Bounds::EMPTY, Bounds::union);
    let ahead = all_of(if frustum.orthographic { f32::MIN } else { 0.0 }, f32::MAX);
    let (from, to) = (short(ahead.min.z), short(ahead.max.z));
    let distance = |bounds: Bounds| match frustum.orthographic {
        true => bounds.min.z.max(0.0),
        false => Vec3::ZERO.clamp(bounds.min, bounds.max).length(),
    };
    let Some(nearest) = within(frustum.near, frustum.far).map(distance).reduce(f32::min) else {
        return Some(if ahead.is_empty() {
            let advice = if scene.camera.as_ref().is_some_and(|camera| camera.world_from_camera.is_some()) {
                "`camera.world_from_camera` looks along its +Z, so negate the Y and Z columns of an OpenGL pose"
            } else {
                "aim `camera.target` at the scene, or leave out `camera` to have it framed"
            };
            (Cause::Aside, format!("no object is in the camera's view; {advice}"))
        } else if ahead.max.z > frustum.far {
            let far = frustum.far;
            (
                Cause::BeyondFar,
                format!("the objects are {from} to {to} away, past `camera.far` ({far}); raise it"),
            )
        } else {
            let near = frustum.near;
            (
                Cause::BeforeNear,
                format!("the objects are at most {to} away, before `camera.near` ({near}); lower it"),
            )
        });
    };

    let shows = |color: Color| even_color.is_none_or(|even| shows_as(scene, color, even));
    let keys = match scene.world_fog().map(|fog| (fog.mode, fog.color)) {
        Some((FogMode::Linear, color)) if shows(color.opaque()) => Some("raise `fog.start` and `fog.end`"),
        Some((_, color)) if shows(color.opaque()) => Some("lower `fog.density`"),
        _ => None,
    };
    let thick_volume =
        scene.fog_volumes.iter().position(|volume| even_color.is_some() && shows(volume.color));
    let keys =
        keys.map(str::to_owned).filter(|_| may_be_fogged_at(scene, nearest.max(distance_to_middle(ahead))));
    if let Some(keys) = keys.or(thick_volume.map(|index| format!("lower `fog_volume[{index}].density`"))) {
        return Some((Cause::Fog, format!("fog hides the objects, which are up to {to} away; {keys}")));
    }
    let advice = "the objects may be too small to see, unlit, cut off by `camera.near` or `camera.far`, \
        or turned away (try `cull = \"none\"`)";
    (even_color.is_some() && shows(scene.background_or_default()))
        .then(|| (Cause::Unknown, format!("every pixel is the background; {advice}")))
}

fn distance_to_middle(bounds: Bounds) -> f32 {
    bounds.centre().length().max(bounds.size().length() / 2.0)
}

/// Whether the world's fog can hide most of a surface at `distance`.
fn may_be_fogged_at(scene: &Scene, distance: f32) -> bool {
    scene.world_fog().is_some_and(|fog| match fog.mode {
        FogMode::Linear => fog.start > fog.end || distance >= fog.start.midpoint(fog.end),
        FogMode::Exp | FogMode::Exp2 => fog.density_in_effect() * distance > 2.0,
        _ => true,
    })
}

/// Whether `color` could be displayed as `pixel`. With tone mapping or lit fog, any pixel is possible.
fn shows_as(scene: &Scene, color: Color, pixel: [u8; 4]) -> bool {
    let is_lit = scene.has_lit_fog();
    let color = color.resolve(scene.color_space).min(Vec4::ONE);
    let encoded = if scene.color_space == ColorSpace::Gamma { color } else { color.map(encode_srgb) };
    let bytes = (encoded.with_w(color.w) * 255.0).round().to_array().map(|byte| byte as u8);
    scene.tone_map != ToneMap::None || is_lit || is_like(bytes, pixel) || (bytes[3], pixel[3]) == (0, 0)
}

fn is_like(a: [u8; 4], b: [u8; 4]) -> bool {
    a.into_iter().zip(b).all(|(a, b)| a.abs_diff(b) <= TOLERANCE)
}

/// Rounds to three significant digits.
fn short(length: f32) -> f32 {
    format!("{length:.2e}").parse().unwrap_or(length)
}
