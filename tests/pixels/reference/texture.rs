//! Bilinear and anisotropic reads of textures and render targets.

use std::sync::Mutex;

use fogbank::{Object, Scene, Target, Texture};
use glam::{DVec2, DVec4, IVec2, UVec2, ivec2};

use super::{Lean, Reference, darkest_and_brightest, output};

/// A `Texture` does not give its texels back, so they are remembered here.
static KNOWN: Mutex<Vec<(Texture, Texels)>> = Mutex::new(Vec::new());

/// A texture that both the library and the reference can draw.
pub fn texture(size: [u32; 2], mut paint: impl FnMut(u32, u32) -> [u8; 4]) -> Texture {
    let bytes: Vec<_> = (0..size[0] * size[1]).map(|index| paint(index % size[0], index / size[0])).collect();
    let texture = Texture::new(size, bytes.as_flattened()).unwrap();
    let values = bytes.iter().map(|texel| DVec4::from(texel.map(f64::from)) / 255.0).collect();
    let texels = Texels { size: UVec2::from(size).as_ivec2(), values, repeats: true };
    KNOWN.lock().unwrap().push((texture.clone(), texels));
    texture
}

#[derive(Clone)]
pub struct Texels {
    size: IVec2,
    values: Vec<DVec4>,
    repeats: bool,
}

impl Texels {
    pub fn of(texture: &Texture, scene: &Scene, time: f64, lean: Option<Lean>) -> Self {
        if let Some(target) = scene.targets.iter().find(|target| Texture::target(&target.name) == *texture) {
            return Self::drawn(target, scene, time, lean);
        }
        let known = KNOWN.lock().unwrap().iter().find(|(known, _)| known == texture).cloned();
        let (_, mut texels) = known.expect("make the texture with reference::texture");
        texels.values.iter_mut().for_each(|value| *value = output::working(*value, scene.color_space));
        texels
    }

    fn drawn(target: &Target, scene: &Scene, time: f64, lean: Option<Lean>) -> Self {
        let shows_target = |object: &Object| {
            let material = object.material.and_then(|id| scene.material(id));
            material.is_some_and(|material| material.texture == Some(Texture::target(&target.name)))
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
        Self { size: UVec2::from(target.size).as_ivec2(), values, repeats: false }
    }

    /// The mean along the longer of `spans`, as in the Vulkan specification's "Texel Anisotropic Filtering".
    pub fn read(&self, uv: DVec2, spans: [DVec2; 2]) -> DVec4 {
        let [across, down] = spans.map(|span| (span * self.size.as_dvec2()).length());
        let longer = spans[usize::from(down > across)];
        let taps = if longer == DVec2::ZERO { 1 } else { 16 };
        let tap = |tap| self.bilinear(uv + longer * ((f64::from(tap) + 0.5) / f64::from(taps) - 0.5));
        (0..taps).map(tap).sum::<DVec4>() / f64::from(taps)
    }

    fn bilinear(&self, uv: DVec2) -> DVec4 {
        let place = uv * self.size.as_dvec2() - 0.5;
        let texel = |right, down| {
            let at = place.floor().as_ivec2() + ivec2(right, down);
            let at =
                if self.repeats { at.rem_euclid(self.size) } else { at.clamp(IVec2::ZERO, self.size - 1) };
            self.values[(at.y * self.size.x + at.x) as usize]
        };
        let share = place - place.floor();
        texel(0, 0).lerp(texel(1, 0), share.x).lerp(texel(0, 1).lerp(texel(1, 1), share.x), share.y)
    }
}
