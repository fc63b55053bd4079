//! The rows that pick among what a model brings: animations, variants, lights, points and cameras.

use egui::Ui;

use super::widgets::{row, set};
use crate::scene::Topology;
use crate::viewer::document::Document;
use crate::{Choice, ModelLights, Object};

/// Shows a menu each for animations, variants and cameras, for the first object that has any.
pub(super) fn show(ui: &mut Ui, document: &mut Document) {
    if let Some(object) =
        document.scene.objects.iter_mut().find(|object| object.mesh.animations().next().is_some())
    {
        let names = || object.mesh.animations().map(|(name, _)| name);
        let current = object.animation.as_ref().and_then(|choice| choice.find(names()));
        let chosen = row(ui, "animation", "What the model plays; the slider above scrubs it").pick(
            current,
            "default pose",
            labels(names()),
        );
        if let Some(chosen) = chosen {
            object.animation = chosen.map(Choice::from);
            document.clock.set(0.0);
        }
    }
    if let Some(object) =
        document.scene.objects.iter_mut().find(|object| object.mesh.variants().next().is_some())
    {
        let names: Vec<_> = object.mesh.variants().map(String::from).collect();
        let current = names.iter().position(|name| Some(name) == object.variant.as_ref());
        let chosen = row(ui, "variant", "Which set of materials the model wears").pick(
            current,
            "default",
            names.clone(),
        );
        set(&mut object.variant, chosen.map(|chosen| chosen.map(|index| names[index].clone())));
    }
    if let Some(object) = document.scene.objects.iter_mut().find(|object| !object.mesh.0.lights.is_empty()) {
        const CHOICES: [(ModelLights, &str); 2] =
            [(ModelLights::Off, "off"), (ModelLights::Shadows, "with shadows")];
        let current = CHOICES.iter().position(|(lights, _)| *lights == object.lights);
        let names = CHOICES.map(|(_, name)| name.to_owned()).to_vec();
        let chosen = row(ui, "model's lights", "What the model's own lights do").pick(current, "on", names);
        set(
            &mut object.lights,
            chosen.map(|chosen| chosen.map_or(ModelLights::On, |index| CHOICES[index].0)),
        );
    }
    let has_points = |object: &&mut Object| {
        object
            .mesh
            .0
            .parts
            .iter()
            .any(|part| part.geometry.attributes.topology == Topology::Points && part.capture().is_none())
    };
    if let Some(object) = document.scene.objects.iter_mut().find(has_points) {
        let bounds = object.mesh.0.bounds;
        let widest = 0.1 * (bounds.max - bounds.min).max_element() * object.largest_scale();
        let size = row(ui, "point_size", "The side of a point, in scene units")
            .log_slider(object.point_size, widest.max(1e-6));
        set(&mut object.point_size, size);
    }
    let has_cameras = |object: &&Object| object.mesh.cameras().next().is_some();
    if let Some(mesh) = document.scene.objects.iter().find(has_cameras).map(|object| object.mesh.clone()) {
        let names = || mesh.cameras().map(|(name, _)| name);
        let current = document.scene.camera.as_ref().and_then(|camera| camera.model.as_ref()?.find(names()));
        if let Some(chosen) = row(ui, "camera", "Look through one of the model's own cameras").pick(
            current,
            "free",
            labels(names()),
        ) {
            document
                .choose_camera(chosen.and_then(|index| mesh.cameras().nth(index)).map(|(_, camera)| camera));
        }
    }
}

fn labels<'a>(names: impl Iterator<Item = Option<&'a str>>) -> Vec<String> {
    names.enumerate().map(|(number, name)| name.map_or(number.to_string(), String::from)).collect()
}
