//! The materials tab.

use egui::{Button, RichText, Ui};
use rustc_hash::FxHashMap;

use super::textures;
use super::widgets::{self, row, set};
use crate::scene::{Named, Origin, Part, Surface, formula};
use crate::{
    Blend, BlendFactor, BlendOp, ColorSpace, Equation, Material, MaterialId, Object, Scene, Shading,
};

/// Past this many, the list is of no use and would slow every frame.
const MOST_LISTED: usize = 256;

#[derive(Default)]
pub(super) struct MaterialsTab {
    /// A place in the list, which a reload keeps although it changes every id.
    chosen: Option<usize>,
}

/// A material in use, or an object or emitter that has none and gets one when it is edited.
struct Entry {
    label: String,
    id: Option<MaterialId>,
    /// Among the objects, and after them the emitters.
    first_user: usize,
}

impl Entry {
    /// The keys that the scene gives, and the mesh's own that lie under them.
    fn layers(&self, scene: &Scene) -> (Material, Material) {
        let (usual, part) = match scene.objects.get(self.first_user) {
            Some(object) => (Material::plain(), object.mesh.0.parts.first()),
            None => (Material::for_sprites(), Some(Part::of_sprites())),
        };
        let given = self.id.and_then(|id| scene.material(id)).unwrap_or(usual);
        (given.clone(), part.map(|part| part.material.clone()).unwrap_or_default())
    }

    /// A line of the list: the colour, the name and the blend.
    fn show(&self, ui: &mut Ui, scene: &Scene, selected: bool) -> egui::Response {
        let (given, own) = self.layers(scene);
        let surface = given.over(&own);
        let swatch = RichText::new("⏺").color(widgets::on_screen(surface.color, scene.color_space));
        let blend = match surface.blend {
            Blend::Equation(equation) => format!("equation: {}", equation.op.name()),
            preset => preset.name().to_owned(),
        };
        let line = Button::selectable(selected, (swatch, &self.label)).right_text(format!("({blend})"));
        ui.add(line.truncate().min_size(egui::vec2(ui.available_width() - 10.0, 0.0)))
    }
}

impl MaterialsTab {
    /// `distance` is that of the camera's target, and sets the sliders' lengths.
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, distance: f32) {
        let entries = entries(scene);
        let is_blended = |entry: &Entry| {
            let (given, own) = entry.layers(scene);
            !given.over(&own).is_opaque()
        };
        let chosen = self.chosen.filter(|chosen| *chosen < entries.len());
        let is_first_look = chosen.is_none();
        let chosen = self.chosen.insert(chosen.or_else(|| entries.iter().position(is_blended)).unwrap_or(0));
        let list = egui::ScrollArea::vertical().id_salt("list").max_height(110.0).auto_shrink([false, true]);
        list.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (index, entry) in entries.iter().enumerate() {
                let line = entry.show(ui, scene, index == *chosen);
                if is_first_look && index == *chosen {
                    line.scroll_to_me(Some(egui::Align::Center));
                }
                set(chosen, line.clicked().then_some(index));
            }
        });
        let Some(entry) = entries.get(*chosen) else {
            ui.weak("This scene has no objects.");
            return;
        };
        ui.separator();
        if scene.objects.get(entry.first_user).is_some_and(|object| object.mesh.0.parts.len() > 1) {
            ui.weak("These are the values of the model's first material. A change applies to all of them.");
        }

        let (before, own) = entry.layers(scene);
        let (mut material, surface) = (before.clone(), before.over(&own));
        edit_blending(ui, &mut material, &surface, scene.color_space);
        edit_shading(ui, &mut material, &surface, scene.color_space);
        if surface.shading == Shading::Pbr {
            super::physical::show(ui, &mut material, &surface, scene.color_space, distance);
        }
        edit_depth(ui, &mut material, &surface, distance);
        textures::show(ui, &mut material);
        if material != before {
            match entry.id.and_then(|id| scene.material_mut(id)) {
                Some(place) => *place = material,
                None => {
                    let id = Some(scene.add_material(material));
                    match entry.first_user.checked_sub(scene.objects.len()) {
                        Some(emitter) => scene.emitters[emitter].material = id,
                        None => scene.objects[entry.first_user].material = id,
                    }
                }
            }
        }
        if let Some(object) = scene.objects.get_mut(entry.first_user) {
            widgets::heading(ui, "Its first object");
            let Object { billboard, tint, .. } = *object;
            if object.mesh.variants().next().is_some() {
                let names = object.mesh.variants().map(|name| (Some(name.to_owned()), name));
                let choices = [(None, "usual")].into_iter().chain(names);
                let chosen = row(ui, "variant", "One of the model's sets of materials")
                    .among(object.variant.clone(), choices);
                set(&mut object.variant, chosen);
            }
            set(&mut object.billboard, row(ui, "billboard", "How it turns to the view").choice(billboard));
            set(
                &mut object.tint,
                row(ui, "tint", "Multiplies the material's colour").color(tint, scene.color_space),
            );
        }
    }
}

/// In the order of the objects and emitters.
fn entries(scene: &Scene) -> Vec<Entry> {
    let mut unlisted: FxHashMap<_, _> = scene.materials().map(|(id, name, _)| (id, name)).collect();
    let users = scene.material_uses().take(scene.objects.len() + scene.emitters.len());
    let entries = users.enumerate().filter_map(|(index, id)| {
        let name = match id {
            Some(id) => unlisted.remove(&id)?,
            None => None,
        };
        let label = match (name, scene.objects.get(index).map(|object| &object.mesh.0.origin)) {
            (Some(name), _) => name.to_owned(),
            (None, Some(Origin::BuiltIn(mesh))) => format!("{mesh} {}", index + 1),
            (None, Some(Origin::File(path))) => path.file_name().unwrap_or_default().display().to_string(),
            (None, Some(Origin::Code)) => format!("object {}", index + 1),
            (None, None) => format!("emitter {}", index - scene.objects.len() + 1),
        };
        Some(Entry { label, id, first_user: index })
    });
    entries.take(MOST_LISTED).collect()
}

fn edit_blending(ui: &mut Ui, material: &mut Material, surface: &Surface, space: ColorSpace) {
    set(&mut material.color, row(ui, "color", "Multiplies the texture").color(surface.color, space));
    set(
        &mut material.color,
        row(ui, "alpha", "How much it covers: a in the formulas").alpha(surface.color, space),
    );

    let equation = Blend::Equation(nearest_equation(surface.blend));
    let blends = Blend::ALL.iter().chain([&equation]).map(|blend| (*blend, blend.name()));
    let hint = "How the surface combines with what lies behind it";
    set(&mut material.blend, row(ui, "blend", hint).among(surface.blend, blends));
    if let Blend::Equation(before) = surface.blend {
        let equation = edit_equation(ui, before, space);
        set(&mut material.blend, (equation != before).then_some(Blend::Equation(equation)));
    }
    let hint =
        "Auto makes any blend vanish in fog. Classic fogs the colour and then blends it, as Direct3D does";
    set(&mut material.fog, row(ui, "fog", hint).choice(surface.fog));
    if surface.transmits {
        ui.weak("Its `transmission` makes this glass, which tints what lies behind it.");
    } else {
        widgets::formula(ui, &formula::blend(surface.blend, surface.fog));
        ui.weak(formula::LEGEND);
    }
}

/// The fixed-function state to start from when a preset is turned into an equation.
fn nearest_equation(blend: Blend) -> Equation {
    use BlendFactor::{DstColor, One, OneMinusDstColor, OneMinusSrcAlpha, SrcAlpha, Zero};
    let (op, src, dst) = match blend {
        Blend::Equation(equation) => return equation,
        Blend::Opaque => (BlendOp::Add, One, Zero),
        Blend::Alpha => (BlendOp::Add, SrcAlpha, OneMinusSrcAlpha),
        Blend::Premultiplied => (BlendOp::Add, One, OneMinusSrcAlpha),
        Blend::Additive => (BlendOp::Add, SrcAlpha, One),
        Blend::Subtract => (BlendOp::ReverseSubtract, SrcAlpha, One),
        Blend::Multiply => (BlendOp::Add, DstColor, Zero),
        Blend::Screen => (BlendOp::Add, OneMinusDstColor, One),
        Blend::Min => (BlendOp::Min, One, One),
        Blend::Max => (BlendOp::Max, One, One),
    };
    Equation::new(op, src, dst)
}

fn edit_equation(ui: &mut Ui, before: Equation, space: ColorSpace) -> Equation {
    let mut equation = before;
    set(&mut equation.op, row(ui, "op", "Combines the two weighted colours").menu(before.op));
    set(&mut equation.src, row(ui, "src", "Multiplies the surface's colour").menu(before.src));
    set(&mut equation.dst, row(ui, "dst", "Multiplies what lies behind").menu(before.dst));
    let (op, src, dst) = before.alpha_state();
    let factors = [before.src, before.dst, src, dst];
    if factors.iter().any(|factor| factor.name().contains("constant")) {
        set(
            &mut equation.constant,
            row(ui, "constant", "The colour for the constant factors: C in the formulas")
                .color(before.constant, space),
        );
        set(
            &mut equation.constant,
            row(ui, "its alpha", "The alpha for the constant factors: C.a in the formulas")
                .alpha(before.constant, space),
        );
    }
    egui::CollapsingHeader::new("Another equation for alpha").show_unindented(ui, |ui| {
        set(&mut equation.alpha_op, row(ui, "alpha_op", "Combines the two weighted alphas").menu(op));
        set(&mut equation.alpha_src, row(ui, "alpha_src", "Multiplies the surface's alpha").menu(src));
        set(&mut equation.alpha_dst, row(ui, "alpha_dst", "Multiplies the alpha behind").menu(dst));
    });
    equation
}

fn edit_shading(ui: &mut Ui, material: &mut Material, surface: &Surface, space: ColorSpace) {
    widgets::heading(ui, "Surface");
    set(&mut material.shading, row(ui, "shading", "How the surface answers light").choice(surface.shading));
    if matches!(surface.shading, Shading::Phong | Shading::Direct3d9) {
        set(
            &mut material.specular,
            row(ui, "specular", "The colour of the highlight").color(surface.specular, space),
        );
        set(
            &mut material.shininess,
            row(ui, "shininess", "The higher, the tighter the highlight")
                .log_slider(surface.shininess, 500.0),
        );
    }
    if surface.shading == Shading::Pbr {
        set(
            &mut material.metallic,
            row(ui, "metallic", "0 for paint, 1 for metal").slider(surface.metallic, 0.0..=1.0),
        );
        set(
            &mut material.roughness,
            row(ui, "roughness", "0 for polished, 1 for matt").slider(surface.roughness, 0.0..=1.0),
        );
    }
    if surface.shading != Shading::Unlit {
        set(
            &mut material.emissive,
            row(ui, "emissive", "Light that the surface gives off").color(surface.emissive, space),
        );
    }
    set(&mut material.cull, row(ui, "cull", "Which faces are left out").choice(surface.cull));
    let hint = "Fragments with a lower alpha are discarded";
    set(
        &mut material.alpha_cutoff,
        row(ui, "alpha_cutoff", hint).slider(surface.alpha_cutoff.unwrap_or(0.0), 0.0..=1.0),
    );
}

fn edit_depth(ui: &mut Ui, material: &mut Material, surface: &Surface, distance: f32) {
    set(
        &mut material.depth_test,
        row(ui, "depth_test", "Whether nearer surfaces hide this one").switch(surface.depth_test),
    );
    let hint = "Whether this surface hides what is drawn behind it later";
    set(&mut material.depth_write, row(ui, "depth_write", hint).switch(surface.depth_write));
    let hint = "It is drawn as if this much nearer the eye";
    set(&mut material.depth_bias, row(ui, "depth_bias", hint).log_slider(surface.depth_bias, distance / 4.0));
    if !surface.is_opaque() {
        let hint = "It fades out over this depth in front of an opaque surface";
        set(&mut material.soft, row(ui, "soft", hint).slider(surface.soft, 0.0..=distance / 4.0));
    }
}
