//! Reads of textures and render targets.

use std::sync::Mutex;

use fogbank::{ColorSpace, Filter, Object, Scene, Target, Texture, Wrap};
use glam::{DVec2, DVec4, IVec2, UVec2, Vec2, ivec2};

use super::{Lean, Reference, Vertex, darkest_and_brightest, output};

/// A `Texture` gives back neither its texels nor its settings, so they are remembered here.
static KNOWN: Mutex<Vec<(Texture, Texels)>> = Mutex::new(Vec::new());

/// A texture that both the library and the reference can draw.
pub fn texture(size: [u32; 2], paint: impl FnMut(u32, u32) -> [u8; 4]) -> Texture {
    Reading::default().of(size, paint)
}

/// The keys of a texture's table.
#[derive(Clone, Copy)]
pub struct Reading {
    pub wrap: [Wrap; 2],
    pub filter: Filter,
    pub uv: u32,
    pub scale: [f32; 2],
    pub offset: [f32; 2],
    pub scroll: [f32; 2],
    pub frames: [u32; 2],
    pub fps: Option<f32>,
}

impl Default for Reading {
    fn default() -> Self {
        Self {
            wrap: [Wrap::Repeat; 2],
            filter: Filter::Linear,
            uv: 0,
            scale: [1.0; 2],
            offset: [0.0; 2],
            scroll: [0.0; 2],
            frames: [1; 2],
            fps: None,
        }
    }
}

impl Reading {
    /// As [`texture`], with these settings.
    pub fn of(self, size: [u32; 2], mut paint: impl FnMut(u32, u32) -> [u8; 4]) -> Texture {
        let bytes: Vec<_> = (0..size[0] * size[1]).map(|at| paint(at % size[0], at / size[0])).collect();
        let mut texture = Texture::new(size, bytes.as_flattened()).unwrap();
        texture = texture.with_wrap(self.wrap).with_filter(self.filter).with_uv(self.uv);
        texture = texture.with_scale(self.scale).with_offset(self.offset).with_scroll(self.scroll);
        texture = self.fps.into_iter().fold(texture.with_frames(self.frames), Texture::with_fps);
        let values = bytes.iter().map(|texel| DVec4::from(texel.map(f64::from)) / 255.0).collect();
        let texels = Texels { size: UVec2::from(size).as_ivec2(), values, reading: self, time: 0.0 };
        KNOWN.lock().unwrap().push((texture.clone(), texels));
        texture
    }
}

/// What chooses a flipbook's frame.
#[derive(Clone, Copy)]
pub enum Playhead {
    Clock { time: f64, ahead: u32 },
    Life { age: f64, lifetime: f64 },
}

#[derive(Clone)]
pub struct Texels {
    size: IVec2,
    values: Vec<DVec4>,
    reading: Reading,
    time: f64,
}

impl Texels {
    /// `space` is gamma for bytes that are used as they stand.
    pub fn of(texture: &Texture, space: ColorSpace, scene: &Scene, time: f64, lean: Option<Lean>) -> Self {
        if let Some(target) = scene.targets.iter().find(|target| Texture::target(&target.name) == *texture) {
            return Self::drawn(target, scene, time, lean);
        }
        let known = KNOWN.lock().unwrap().iter().find(|(known, _)| known == texture).cloned();
        let (_, mut texels) = known.expect("make the texture with reference::texture");
        texels.values.iter_mut().for_each(|value| *value = output::working(*value, space));
        Self { time, ..texels }
    }

    fn drawn(target: &Target, scene: &Scene, time: f64, lean: Option<Lean>) -> Self {
        let shows_target = |object: &Object| {
            let material = object.material.and_then(|id| scene.material(id));
            material.is_some_and(|material| {
                let stages = material.stages.iter().map(|stage| &stage.texture);
                let mut maps = material.texture.iter().chain(&material.emissive_map).chain(stages);
                maps.any(|map| *map == Texture::target(&target.name))
            })
        };
        let mut seen = scene.clone();
        seen.objects.retain(|object| !shows_target(object));
        seen.camera = target.camera.clone().or(seen.camera);
        seen.background = target.background.or(seen.background);
        seen.samples = target.samples.unwrap_or(seen.samples);
        let mut reference = Reference::leaning(&seen, target.size, time, lean);
        reference.is_target = true;
        reference.mirrors_depth = seen.samples > 1 && lean.is_some_and(|lean| lean.mirrors_depth);
        let tied = Reference { tie_pixels: lean.map_or(0.0, |lean| lean.tie_pixels), ..reference.clone() };
        let texel = |corner| match lean {
            Some(Lean { bright, moves, .. }) => {
                let [apart, tied] = [&reference, &tied].map(|way| way.choices(corner, moves));
                let choices: Vec<_> = apart.into_iter().zip(tied).map(|(a, b)| [a, b].concat()).collect();
                darkest_and_brightest(&choices)[usize::from(bright)]
            }
            None => reference.resolved(corner),
        };
        let values = reference.corners().map(texel).collect();
        let reading = Reading { wrap: [Wrap::Clamp; 2], ..Reading::default() };
        Self { size: UVec2::from(target.size).as_ivec2(), values, reading, time }
    }

    /// The mean along the longer of the spans, as in the Vulkan specification's "Texel Anisotropic Filtering".
    pub fn read(&self, vertex: &Vertex, playhead: Playhead) -> DVec4 {
        let Reading { scale, offset, scroll, uv, .. } = self.reading;
        let [scale, offset, scroll] = [scale, offset, scroll].map(|pair| Vec2::from(pair).as_dvec2());
        let uv = [vertex.uv, vertex.uv1][uv as usize] * scale + offset + scroll * self.time;
        let spans = vertex.uv_spans.map(|span| span * scale);
        let [across, down] = spans.map(|span| (span * self.size.as_dvec2()).length());
        let longer = spans[usize::from(down > across)];
        let taps = if longer == DVec2::ZERO { 1 } else { 16 };
        let tap =
            |tap| self.filtered(uv + longer * ((f64::from(tap) + 0.5) / f64::from(taps) - 0.5), playhead);
        (0..taps).map(tap).sum::<DVec4>() / f64::from(taps)
    }

    /// The column and the row.
    fn frame(&self, playhead: Playhead) -> IVec2 {
        let ([columns, rows], fps) = (self.reading.frames.map(f64::from), self.reading.fps.map(f64::from));
        let played = match playhead {
            Playhead::Clock { time, ahead } => time * fps.unwrap_or(0.0) + f64::from(ahead),
            Playhead::Life { age, lifetime } => age * fps.unwrap_or(columns * rows / lifetime),
        };
        let frame = played.floor().rem_euclid(columns * rows);
        DVec2::new(frame % columns, frame / columns).as_ivec2()
    }

    fn filtered(&self, uv: DVec2, playhead: Playhead) -> DVec4 {
        let Reading { mut wrap, filter, frames, .. } = self.reading;
        let (size, mut uv) = (self.size / UVec2::from(frames).as_ivec2(), uv);
        // A frame's edges are never mixed with what lies beyond them.
        if frames != [1; 2] {
            for axis in 0..2 {
                uv[axis] = match std::mem::replace(&mut wrap[axis], Wrap::Clamp) {
                    Wrap::Repeat => uv[axis].rem_euclid(1.0),
                    Wrap::Mirror => (uv[axis] - 2.0 * (uv[axis] / 2.0).round()).abs(),
                    _ => uv[axis],
                };
            }
        }
        let texel = |at: IVec2| {
            let [x, y] = [0, 1].map(|axis| wrapped(at[axis], size[axis], wrap[axis]));
            let at = x.zip(y).map(|(x, y)| self.frame(playhead) * size + ivec2(x, y));
            at.map_or(DVec4::ZERO, |at| self.values[(at.y * self.size.x + at.x) as usize])
        };
        if filter == Filter::Nearest {
            return texel((uv * size.as_dvec2()).floor().as_ivec2());
        }
        let place = uv * size.as_dvec2() - 0.5;
        let (first, share) = (place.floor().as_ivec2(), place - place.floor());
        let row = |down| texel(first + ivec2(0, down)).lerp(texel(first + ivec2(1, down)), share.x);
        row(0).lerp(row(1), share.y)
    }
}

/// `None` is the border.
fn wrapped(index: i32, count: i32, wrap: Wrap) -> Option<i32> {
    match wrap {
        Wrap::Repeat => Some(index.rem_euclid(count)),
        Wrap::Clamp => Some(index.clamp(0, count - 1)),
        Wrap::Mirror => Some(index.rem_euclid(2 * count)).map(|at| at.min(2 * count - 1 - at)),
        _ => (0..count).contains(&index).then_some(index),
    }
}
