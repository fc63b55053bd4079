//! Finds the opaque materials whose faces show texels that are meant to be clear.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use glam::Vec2;

use crate::load::references::listed;
use crate::scene::Part;
use crate::{Texture, Wrap};

const SAMPLES: usize = 1024;

/// Turns each `clear_texels`, which holds the name of a `map_Kd` so far, into the model's one
/// warning, or clears it. The renderer gives the warning, unless a scene's material has the remedy.
pub(in crate::load) fn note_clear_texels(parts: &mut [Part], model: &Path) {
    let (mut names, mut suspects) = (BTreeSet::new(), Vec::new());
    for (index, part) in parts.iter_mut().enumerate() {
        let name = part.material.imported.as_mut().and_then(|imported| imported.clear_texels.take());
        if let Some(name) = name.filter(|_| shows_clear_texels(part)) {
            names.insert(name);
            suspects.push(index);
        }
    }
    let warning: Arc<str> = Arc::from(format!(
        "{}: the clear texels of {} are drawn opaque, as the material has no `map_d`; add one, or set \
         the object's `material.alpha_cutoff` to 0.5",
        model.display(),
        listed(names)
    ));
    for index in suspects {
        parts[index]
            .material
            .imported
            .iter_mut()
            .for_each(|imported| imported.clear_texels = Some(warning.clone()));
    }
}

/// An atlas is often clear between its islands, so only what the faces read counts.
fn shows_clear_texels(part: &Part) -> bool {
    let map = part.material.texture.as_ref();
    let (vertices, triangles) = (&part.geometry.vertices, part.geometry.triangles());
    let Some(map) = map.filter(|_| triangles > 0 && !vertices.uvs.is_empty()) else { return false };
    let is_clear = |&number: &usize| {
        // Multiples of unrelated irrational numbers spread evenly.
        let [triangle, u, v] = [2.0_f64, 3.0, 5.0].map(|prime| (number as f64 * prime.sqrt()).fract());
        let corners = vertices.indices.as_chunks::<3>().0[(triangle * triangles as f64) as usize];
        let [a, b, c] = corners.map(|index| Vec2::from(vertices.uvs[index as usize]));
        alpha_at(map, a.lerp(b.lerp(c, v as f32), u.sqrt() as f32)) < 128
    };
    (1..=SAMPLES).filter(is_clear).count() > SAMPLES / 100
}

fn alpha_at(map: &Texture, uv: Vec2) -> u8 {
    let Some(pixels) = map.pixels() else { return u8::MAX };
    let uv = map.uv_transform.transform_point2(uv);
    let uv = if map.sampling.wrap[0] == Wrap::Clamp { uv } else { uv.fract_gl() };
    let [x, y] = [0, 1].map(|axis| ((uv[axis] * pixels.size[axis] as f32) as u32).min(pixels.size[axis] - 1));
    pixels.rgba[(y as usize * pixels.size[0] as usize + x as usize) * 4 + 3]
}
