//! The part of the materials tab that says how textures are read.

use egui::Ui;

use super::widgets::{self, row, set};
use crate::{Material, Texture};

/// Shows only the textures that the scene gives. A model's own have no name that a saved scene could use.
pub(super) fn show(ui: &mut Ui, material: &mut Material) {
    if let Some(texture) = &mut material.texture {
        widgets::heading(ui, "Texture");
        edit(ui, texture);
    }
    for (index, stage) in material.stages.iter_mut().enumerate() {
        widgets::heading(ui, &format!("Stage {}", index + 1));
        ui.push_id(("stage", index), |ui| {
            let op = row(ui, "op", "How its texel combines with the colour so far").menu(stage.op);
            set(&mut stage.op, op);
            edit(ui, &mut stage.texture);
        });
    }
}

fn edit(ui: &mut Ui, texture: &mut Texture) {
    let (before, sampling) = (texture.clone(), texture.sampling);
    let wrap = row(ui, "wrap", "What lies outside the coordinates 0 to 1").choice(sampling.wrap[0]);
    set(&mut texture.sampling.wrap, wrap);
    let filter = row(ui, "filter", "How texels are mixed").choice(sampling.minify);
    set(texture, filter.map(|filter| before.clone().with_filter(filter)));
    let mipmaps = row(ui, "mipmaps", "Smaller copies, so that distant surfaces do not shimmer")
        .switch(sampling.mip.is_some());
    set(texture, mipmaps.map(|mipmaps| before.clone().with_mipmaps(mipmaps)));
    if let Some(mip) = sampling.mip {
        let mip_filter = row(ui, "mip_filter", "How the smaller copies are mixed").choice(mip);
        set(&mut texture.sampling.mip, mip_filter);
    }
    let scale = row(ui, "scale", "Multiplies the texture coordinates").vector(before.scale(), 0.02);
    set(texture, scale.map(|scale| before.clone().with_scale(scale)));
    set(&mut texture.scroll, row(ui, "scroll", "Added to them each second").vector(before.scroll, 0.01));
}
