//! What a scene holds at one moment, checked and resolved once for all of a frame's views.

use glam::{Affine3A, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::survey::{Survey, look_of};
use super::{Kind, share_of_a_thread};
use crate::Result;
use crate::gpu::Capabilities;
use crate::scene::{Camera, Color, FogVolume, Light, Material, Object, Scene, Transparency, limits};

pub struct Inventory<'a> {
    pub scene: &'a Scene,
    pub time: f64,
    /// The scene's, or what the device can do instead.
    pub transparency: Transparency,
    pub kinds: Vec<Kind<'a>>,
    /// For each object, the kind of its first part. Those of the other parts follow it.
    pub first_kinds: Vec<u32>,
    /// In view or not.
    pub instances: u64,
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
            first_kinds: Vec::new(),
            instances: 0,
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
        let (scene, share) = (self.scene, share_of_a_thread(self.scene.objects.len()));
        let mut first_kinds = vec![0; scene.objects.len()];
        let pieces = first_kinds.par_chunks_mut(share).enumerate();
        let surveys: Vec<_> =
            pieces.map(|(piece, looks)| Survey::take(scene, piece * share, looks)).collect();
        let surveys = surveys.into_iter().collect::<Result<Vec<_>>>()?;
        self.instances = surveys.iter().map(|survey| survey.tally.instances).sum();
        if self.instances > limits::INSTANCES {
            // Only one count through all the objects finds the one to blame.
            Survey::take(scene, 0, &mut first_kinds)?;
        }

        let mut known = FxHashMap::default();
        for (survey, looks) in surveys.iter().zip(first_kinds.chunks_mut(share)) {
            let mut kinds = Vec::new();
            for &(object, largest_scale) in &survey.looks {
                let (first_kind, blended_width) =
                    *known.entry(look_of(object)).or_insert_with(|| self.add_kinds(object));
                self.widest_blended = self.widest_blended.max(blended_width * largest_scale);
                kinds.push(first_kind);
            }
            looks.iter_mut().for_each(|look| *look = kinds[*look as usize]);
            survey.with_lights.iter().for_each(|object| self.add_lights_of(object));
        }
        self.first_kinds = first_kinds;
        Ok(())
    }

    /// Returns the first new kind, and the mesh's width if any is blended.
    fn add_kinds(&mut self, object: &'a Object) -> (u32, f32) {
        let (first, plain, model) = (self.kinds.len(), Material::default(), &object.mesh.0);
        let material = object.material.and_then(|id| self.scene.material(id)).unwrap_or(&plain);
        self.kinds.extend(model.parts.iter().map(|part| Kind::new(self.scene, part, material)));
        let blended = self.kinds[first..].iter().any(|kind| !kind.surface.is_opaque());
        (first as u32, if blended { model.bounds.size().length() } else { 0.0 })
    }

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
