//! A pbr material's glass and layers, on the materials tab.

use egui::Ui;

use super::widgets::{row, set};
use crate::scene::Surface;
use crate::{Color, ColorSpace, Material};

pub(super) fn show(
    ui: &mut Ui,
    material: &mut Material,
    surface: &Surface,
    space: ColorSpace,
    distance: f32,
) {
    let fraction = |ui: &mut Ui, key, hint, value| row(ui, key, hint).slider(value, 0.0..=1.0);
    let share = |ui: &mut Ui, key, hint, value: Color| {
        row(ui, key, hint).color(value, space).map(|color| {
            if color.is_srgb() { color } else { color.to_array(space).map(|it| it.min(1.0)).into() }
        })
    };
    egui::CollapsingHeader::new("Glass and layers").default_open(surface.transmits).show_unindented(
        ui,
        |ui| {
            set(
                &mut material.transmission,
                fraction(
                    ui,
                    "transmission",
                    "The share of the light that passes through",
                    surface.transmission,
                ),
            );
            set(&mut material.ior, row(ui, "ior", "The index of refraction").slider(surface.ior, 1.0..=2.5));
            if surface.transmits {
                let hint = "Above 0 it is a solid, which refracts and absorbs";
                set(
                    &mut material.thickness,
                    row(ui, "thickness", hint).log_slider(surface.thickness, distance),
                );
            }
            if surface.is_solid() {
                let hint = "What white light turns to after that distance";
                set(
                    &mut material.attenuation_color,
                    share(ui, "attenuation", hint, surface.attenuation_color),
                );
                let reach =
                    Some(surface.attenuation_distance).filter(|reach| reach.is_finite()).unwrap_or(0.0);
                let reach = row(
                    ui,
                    "its distance",
                    "The way through the solid after which white is that colour; 0 for endless",
                )
                .log_slider(reach, distance);
                set(
                    &mut material.attenuation_distance,
                    reach.map(|reach| if reach > 1e-9 { reach } else { f32::INFINITY }),
                );
            }
            set(&mut material.clearcoat, fraction(ui, "clearcoat", "A layer of varnish", surface.clearcoat));
            if surface.clearcoat > 0.0 {
                set(
                    &mut material.clearcoat_roughness,
                    fraction(
                        ui,
                        "its roughness",
                        "How matt the varnish is: clearcoat_roughness",
                        surface.clearcoat_roughness,
                    ),
                );
            }
            set(
                &mut material.sheen_color,
                share(ui, "sheen_color", "The glow of velvet at grazing angles", surface.sheen_color),
            );
            if !surface.sheen_color.is_black() {
                set(
                    &mut material.sheen_roughness,
                    fraction(
                        ui,
                        "its spread",
                        "How far that glow spreads: sheen_roughness",
                        surface.sheen_roughness,
                    ),
                );
            }
            set(
                &mut material.iridescence,
                fraction(ui, "iridescence", "A thin film's colours", surface.iridescence),
            );
            set(
                &mut material.anisotropy,
                fraction(ui, "anisotropy", "Stretches highlights, as on brushed metal", surface.anisotropy),
            );
        },
    );
}
