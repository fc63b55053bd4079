//! The materials tab.

use egui::{Button, RichText, Ui};
use rustc_hash::FxHashMap;

use super::rows::Rows;
use super::widgets::{self, row, set};
use super::{keying, textures};
use crate::scene::keys::{Key, path};
use crate::scene::{Named, Need, Origin, Part, Surface, formula};
use crate::{
    Blend, BlendFactor, BlendOp, ColorSpace, Equation, Material, MaterialId, Object, Scene, Shading,
};

/// Past this many, the list is of no use and would slow every frame.
const MAX_LISTED: usize = 256;

#[derive(Default)]
pub(super) struct MaterialsTab {
    /// An index into the list. It survives a reload, which changes every material's id.
    chosen: Option<usize>,
}

/// A material in use, or an object or emitter that has none and gets one when it is edited.
struct Entry {
    label: String,
    id: Option<MaterialId>,
    /// The index of the first user, counting the objects and then the emitters.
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

    /// The path by which a track names the material.
    fn path(&self, scene: &Scene) -> String {
        let name = scene.materials().find_map(|(id, name, _)| name.filter(|_| Some(id) == self.id));
        match (name, self.first_user.checked_sub(scene.objects.len())) {
            (Some(name), _) => path::joined(&["material".to_owned(), name.to_owned()]),
            (None, Some(emitter)) => format!("emitter.{emitter}.material"),
            (None, None) => format!("object.{}.material", self.first_user),
        }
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
        let rows = Rows { space: scene.color_space, length: distance };
        keying::within(ui, &entry.path(scene), |ui| edit(ui, &mut material, &surface, rows));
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
            if object.mesh.variants().next().is_some() {
                let names = object.mesh.variants().map(|name| (Some(name.to_owned()), name));
                let choices = [(None, "usual")].into_iter().chain(names);
                let chosen = row(ui, "variant", "One of the model's sets of materials")
                    .among(object.variant.clone(), choices);
                set(&mut object.variant, chosen);
            }
            keying::within(ui, &format!("object.{}", entry.first_user), |ui| edit_object(ui, object, rows));
        }
    }
}

fn edit_object(ui: &mut Ui, object: &mut Object, rows: Rows) {
    if object.matrix.is_none() {
        let position = row(ui, "position", "Where the mesh's origin is").keyed("position", object.position);
        let position = position.vector(object.position, rows.length / 200.0);
        set(&mut object.position, position);
        rows.only(ui, object, Object::KEYS, &["rotation"]);
        let scale = row(ui, "scale", "The scale along the mesh's own axes").keyed("scale", object.scale);
        let scale = scale.vector(object.scale, object.largest_scale().max(1e-6) / 100.0);
        set(&mut object.scale, scale);
    }
    rows.only(ui, object, Object::KEYS, &["billboard", "tint"]);
}

/// Lists the materials in the order of the objects and emitters that use them.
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
    entries.take(MAX_LISTED).collect()
}

/// The groups of rows on the tab.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    Color,
    /// Its row is made by hand, in [`edit_blend`].
    Blend,
    Fog,
    Surface,
    Layers,
    Depth,
}

fn section_of(key: &Key<Material, Shading, Need>) -> Section {
    match key.name {
        "color" => Section::Color,
        "blend" => Section::Blend,
        "fog" => Section::Fog,
        "depth_test" | "depth_write" | "depth_bias" | "soft" => Section::Depth,
        "metallic" | "roughness" => Section::Surface,
        _ if key.used_by == Some(&[Shading::Pbr]) => Section::Layers,
        _ => Section::Surface,
    }
}

/// The rows show the values in effect on `surface`, and a change sets the key in `material`.
fn edit(ui: &mut Ui, material: &mut Material, surface: &Surface, rows: Rows) {
    let mut values = surface.values();
    values.alpha_cutoff.get_or_insert(0.0);
    values.soft.take_if(|_| surface.is_opaque());
    let show = |ui: &mut Ui, material: &mut Material, section| {
        for key in Material::KEYS.iter().filter(|key| section_of(key) == section) {
            if key.is_used_by(&surface.shading)
                && key.needs.iter().all(|need| (need.is_met)(surface))
                && let Some(value) = rows.edit(ui, key, &values)
            {
                (key.set)(material, value);
            }
        }
    };
    show(ui, material, Section::Color);
    edit_blend(ui, material, surface, rows.space);
    show(ui, material, Section::Fog);
    if surface.transmits {
        ui.weak("Its `transmission` makes this glass, which tints what lies behind it.");
    } else {
        widgets::formula(ui, &formula::blend(surface.blend, surface.fog));
        ui.weak(formula::LEGEND);
    }
    widgets::heading(ui, "Surface");
    show(ui, material, Section::Surface);
    if surface.shading == Shading::Pbr {
        let header = egui::CollapsingHeader::new("Glass and layers").default_open(surface.transmits);
        header.show_unindented(ui, |ui| show(ui, material, Section::Layers));
    }
    show(ui, material, Section::Depth);
}

fn edit_blend(ui: &mut Ui, material: &mut Material, surface: &Surface, space: ColorSpace) {
    set(
        &mut material.color,
        row(ui, "alpha", "How much it covers: a in the formulas")
            .keyed("color", surface.color)
            .alpha(surface.color, space),
    );

    let equation = Blend::Equation(nearest_equation(surface.blend));
    let blends = Blend::ALL.iter().chain([&equation]).map(|blend| (*blend, blend.name()));
    let hint = "How the surface combines with what lies behind it";
    set(&mut material.blend, row(ui, "blend", hint).among(surface.blend, blends));
    if let Blend::Equation(before) = surface.blend {
        let equation = edit_equation(ui, before, space);
        set(&mut material.blend, (equation != before).then_some(Blend::Equation(equation)));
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
