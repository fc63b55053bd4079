//! What a scene holds at one moment, checked and resolved once for all of a frame's views.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec3A};
use rustc_hash::FxHashMap;

use super::Kind;
use crate::Result;
use crate::gpu::Capabilities;
use crate::scene::{Camera, Color, FogVolume, Light, Material, Object, Scene, Tally, Transparency, limits};

pub struct Inventory<'a> {
    pub scene: &'a Scene,
    pub time: f64,
    /// The scene's, or what the device can do instead.
    pub transparency: Transparency,
    pub kinds: Vec<Kind<'a>>,
    /// For each object, the kind of its first part. Those of the other parts follow it.
    pub first_kinds: Vec<u32>,
    /// The scene's own, or the one that frames it.
    pub camera: Camera,
    /// The scene's and its models', those with shadows first.
    pub lights: Vec<Light>,
    /// No blended instance is wider.
    pub widest_blended: f32,
    pub warnings: Vec<String>,
}

impl<'a> Inventory<'a> {
    pub fn take(device: &Capabilities, scene: &'a Scene, time: f64, aspect: f32) -> Result<Self> {
        let mut inventory = Self {
            scene,
            time,
            transparency: scene.transparency,
            kinds: Vec::new(),
            first_kinds: Vec::with_capacity(scene.objects.len()),
            camera: Camera::default(),
            lights: scene.lights.clone(),
            widest_blended: 0.0,
            warnings: scene.check_settings()?,
        };
        inventory.list_objects()?;
        inventory.camera = scene.camera.clone().unwrap_or_else(|| scene.framing_camera(aspect));
        inventory.settle_lights();
        inventory.settle_transparency(device);
        Ok(inventory)
    }

    fn list_objects(&mut self) -> Result<()> {
        let (mut tally, mut known) = (Tally::default(), FxHashMap::default());
        for (index, object) in self.scene.objects.iter().enumerate() {
            self.scene.check_object(index, &mut tally)?;
            let key = (Arc::as_ptr(&object.mesh.0), object.material);
            let (first_kind, blended_width) = match known.get(&key) {
                Some(&entry) => entry,
                None => *known.entry(key).or_insert(self.add_kinds(object)),
            };
            self.first_kinds.push(first_kind);
            if blended_width > 0.0 {
                let width = blended_width * Vec3A::from(object.scale).abs().max_element();
                self.widest_blended = self.widest_blended.max(width);
            }
            if !object.mesh.0.lights.is_empty() {
                self.add_lights_of(object);
            }
        }
        Ok(())
    }

    /// Returns the first new kind, and the mesh's width if any is blended.
    #[cold]
    fn add_kinds(&mut self, object: &'a Object) -> (u32, f32) {
        let (first, plain, model) = (self.kinds.len(), Material::default(), &object.mesh.0);
        let material = object.material.and_then(|id| self.scene.material(id)).unwrap_or(&plain);
        self.kinds.extend(model.parts.iter().map(|part| Kind::new(self.scene, part, material)));
        let blended = self.kinds[first..].iter().any(|kind| !kind.surface.is_opaque());
        (first as u32, if blended { model.bounds.size().length() } else { 0.0 })
    }

    #[cold]
    fn add_lights_of(&mut self, object: &Object) {
        let (middle, orbit, grid) =
            (object.world_from_mesh(self.time), object.orbit_at(self.time), object.grid);
        let [_, rows, columns] = grid.count.map(u64::from);
        let copies = (0..grid.copies()).map(|copy| {
            let index =
                [copy / (rows * columns), copy / columns % rows, copy % columns].map(|index| index as f32);
            Affine3A::from_translation(orbit * (Vec3::from(index) * Vec3::from(grid.step) - grid.half_span()))
                * middle
        });
        let carried =
            copies.flat_map(|copy| object.mesh.0.lights.iter().map(move |light| light.carried(&copy)));
        // One too many shows that some are left out.
        self.lights.extend(carried.take((limits::LIGHTS + 1).saturating_sub(self.lights.len())));
    }

    fn settle_lights(&mut self) {
        if self.lights.len() > limits::LIGHTS {
            self.warnings
                .push(format!("the models bring too many lights; the first {} shine", limits::LIGHTS));
            self.lights.truncate(limits::LIGHTS);
        }
        if self.lights.is_empty() {
            // With the default ambient light, a white face turned to it is just white.
            let over_the_shoulder = self.camera.pose(self.time).1 * Vec3::new(0.14, -0.45, -0.88);
            self.lights.push(Light::default().with_direction(over_the_shoulder).with_color(Color::grey(0.8)));
        }
        self.lights.sort_by_key(|light| !light.casts_shadows());
    }

    fn settle_transparency(&mut self, device: &Capabilities) {
        let any_blended = self.kinds.iter().any(|kind| !kind.surface.is_opaque());
        if self.transparency == Transparency::Exact && any_blended && !device.fragment_stores {
            let cause = "its fragment shaders cannot write to storage (fragmentStoresAndAtomics)";
            self.warnings
                .push(format!("{} draws \"exact\" transparency as \"sorted\": {cause}", device.name));
            self.transparency = Transparency::Sorted;
        }
    }

    pub fn shadowed_lights(&self) -> &[Light] {
        &self.lights[..self.lights.partition_point(Light::casts_shadows)]
    }

    /// Those that hold any fog.
    pub fn volumes(&self) -> impl Iterator<Item = &'a FogVolume> {
        let has_room =
            |volume: &FogVolume| volume.scale.iter().all(|side| side.abs() >= 1.0 / limits::MAGNITUDE);
        self.scene.fog_volumes.iter().filter(move |volume| volume.density > 0.0 && has_room(volume))
    }

    /// How strongly the lights light the fog.
    pub fn scatter(&self) -> f32 {
        self.scene.fog.as_ref().filter(|_| self.scene.has_atmosphere()).map_or(0.0, |fog| fog.scatter)
    }
}
