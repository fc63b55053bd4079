//! The scene itself: its top-level keys, and the lists of what is in it.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::Vec3;

use super::{
    Axis, Backdrop, Camera, Color, ColorSpace, Emitter, Environment, Fog, FogMode, FogVolume, Ground,
    Handedness, Light, Material, MaterialId, Object, PixelCenter, SpriteBatch, Target, ToneMap, limits,
};
use super::{Medium, Track};

named_values! {
    /// The order in which blended surfaces are drawn, after the opaque ones.
    #[derive(Default)]
    pub enum Transparency {
        /// Every fragment of every sample far to near, each with its own blend and fog.
        #[default]
        Exact = "exact",
        /// Weighted blended order-independent transparency: one pass, approximate.
        Weighted = "weighted",
        /// Whole objects and single sprites far to near, back faces before front faces.
        Sorted = "sorted",
        /// In the order of the scene's objects.
        Unsorted = "unsorted",
    }
}

keys! {
    /// Everything that decides a picture, but for its size and its time.
    ///
    /// A scene is plain data: change any of it between frames. A clone shares the meshes and textures.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Scene {
        /// Light from all round, as a picture gives it. Default: none.
        pub environment: Option<Environment> = None => with_environment(Environment),
        /// A plane that shows only the shadows on it. Default: none.
        pub ground: Option<Ground> = None => with_ground(Ground),
        /// A photograph that fills the picture, in place of the background. Default: none.
        pub backdrop: Option<Backdrop> = None => with_backdrop(Backdrop),
        /// Default: a three-quarter view that frames the whole scene.
        pub camera: Option<Camera> = None => with_camera(Camera),
        /// Default: no fog.
        pub fog: Option<Fog> = None => with_fog(Fog),
        /// Bodies of fog; at most 32. Default: none.
        pub fog_volumes: Vec<FogVolume> = Vec::new(),
        /// At most 64, of which 4 cast shadows. With none here or in a model, and no environment, one white
        /// light shines from over the camera's shoulder.
        pub lights: Vec<Light> = Vec::new(),
        /// Where two blended surfaces coincide, the later one is drawn over the earlier.
        pub objects: Vec<Object> = Vec::new(),
        /// Streams of particles, which count as later than the objects. Default: none.
        pub emitters: Vec<Emitter> = Vec::new(),
        /// Sprites that you place, which count as later than the emitters. Together with the particles, there
        /// may be 2,000,000. Default: none.
        pub sprite_batches: Vec<SpriteBatch> = Vec::new(),
        /// Render targets; at most 16. Default: none.
        pub targets: Vec<Target> = Vec::new(),
        /// Each moves one key in time; at most 4,096. Default: none.
        pub tracks: Vec<Track> = Vec::new(),
        pub(crate) placings: Vec<Placing> = Vec::new(),
        pub(crate) envelope: Envelope = Envelope::default(),
        materials: Vec<Option<MaterialSlot>> = Vec::new(),
        free_slots: Vec<u32> = Vec::new(),
    }
    keys {
        /// Left is the Direct3D way: +Z points away, and clockwise faces are front faces. Default right.
        handedness: Handedness = Handedness::Right => with_handedness(Handedness);
        /// Which way is up for the ground, the environment, height fog and the default camera. No coordinate
        /// changes. Default: Y, though the default camera takes Z for STL models.
        up: Option<Axis> = None => with_up(Axis);
        /// Integer is the Direct3D 9 way, in which pixel (i, j) shows the point (i, j). Default half.
        pixel_center: PixelCenter = PixelCenter::Half => with_pixel_center(PixelCenter);
        /// Linear adds light as nature does, and gamma blends the stored values as Direct3D 9 did. Default
        /// linear.
        color_space: ColorSpace = ColorSpace::Linear => with_color_space(ColorSpace);
        /// The order in which blended surfaces are drawn. Default exact.
        transparency: Transparency = Transparency::Exact => with_transparency(Transparency);
        /// MSAA: 1, 2, 4 or 8; lowered, with a warning, to what the device has. Default 1.
        samples: u32 = 1 => with_samples(u32);
        /// How many frames with different sample positions are averaged, from 1 to 256. Default 1, or 64 if the
        /// camera has an `aperture` or a `shutter`.
        quality: Option<u32> = None => with_quality(u32);
        /// The fraction of all light that the lens spreads into a wide glow, 0 to 1. Default 0.
        bloom: f32 = 0.0 => with_bloom(f32), range(Fraction);
        /// How light brighter than white is brought into range. Default none.
        tone_map: ToneMap = ToneMap::None => with_tone_map(ToneMap);
        /// Scales the colour before the tone map. Default 1.
        exposure: f32 = 1.0 => with_exposure(f32), range(NotNegative), log_slider(16.0);
        /// Whether fixed noise hides the steps between 8-bit values. Default false.
        dither: bool = false => with_dither(bool);
        /// What shows where nothing is drawn. With an alpha below 1, the picture is see-through. Default: the
        /// fog's colour where there is fog, else 0.1 grey.
        background: Option<Color> = None => with_background(impl Into<Color>);
        /// If false, `background` passes the exposure and the tone map unchanged, and the rest of the picture
        /// is laid over it. Default true.
        background_tone_mapped: bool = true => with_background_tone_mapped(bool);
        /// Light that comes from everywhere. Default 0.2 grey; in a scene file with an environment, black.
        ambient: Color = Color::grey(0.2) => with_ambient(impl Into<Color>);
    }
    listed by scene_keys;
}

/// The `fit` and the `rest` of an object that tracks move. Those of other objects are applied as they are loaded.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Placing {
    pub object: usize,
    pub fit: Option<f32>,
    pub rest: bool,
}

/// A scene with a copy of each tracked body at each of many times. Framing and the ground go by it, and so hold still.
#[derive(Clone, Debug, Default)]
pub(crate) struct Envelope(pub Option<Arc<Scene>>);

impl PartialEq for Envelope {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Debug, PartialEq)]
struct MaterialSlot {
    id: MaterialId,
    name: Option<String>,
    material: Material,
}

impl Scene {
    /// Keeps `material` for objects to share. Objects with one mesh and material are drawn together.
    pub fn add_material(&mut self, material: Material) -> MaterialId {
        self.add_named_material(None, material)
    }

    pub(crate) fn add_named_material(&mut self, name: Option<String>, material: Material) -> MaterialId {
        // All scenes share one counter, so a stale id, or one from another scene, never matches a live one.
        static SERIALS: AtomicU32 = AtomicU32::new(1);
        let serial = NonZeroU32::new(SERIALS.fetch_add(1, Ordering::Relaxed)).unwrap_or(NonZeroU32::MAX);
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.materials.push(None);
            self.materials.len() as u32 - 1
        });
        let id = MaterialId { slot, serial };
        self.materials[slot as usize] = Some(MaterialSlot { id, name, material });
        id
    }

    /// The material that `id` names, or `None` if it was removed or is another scene's.
    #[inline]
    pub fn material(&self, id: MaterialId) -> Option<&Material> {
        let slot = self.materials.get(id.slot as usize)?.as_ref()?;
        (slot.id == id).then_some(&slot.material)
    }

    /// As [`material`](Self::material), to change it.
    pub fn material_mut(&mut self, id: MaterialId) -> Option<&mut Material> {
        let slot = self.materials.get_mut(id.slot as usize)?.as_mut()?;
        (slot.id == id).then_some(&mut slot.material)
    }

    /// Takes a material out. Objects that still hold `id` make rendering fail.
    pub fn remove_material(&mut self, id: MaterialId) -> Option<Material> {
        let slot = self.materials.get_mut(id.slot as usize)?.take_if(|slot| slot.id == id)?;
        self.free_slots.push(id.slot);
        Some(slot.material)
    }

    /// The material that the scene's file calls `[material.NAME]`.
    pub fn find_material(&self, name: &str) -> Option<MaterialId> {
        self.materials().find(|(_, given, _)| *given == Some(name)).map(|(id, ..)| id)
    }

    /// Every material, with its name if it has one.
    pub(crate) fn materials(&self) -> impl Iterator<Item = (MaterialId, Option<&str>, &Material)> {
        self.materials.iter().flatten().map(|slot| (slot.id, slot.name.as_deref(), &slot.material))
    }

    /// The material of each object, emitter and sprite batch, in that order.
    pub(crate) fn material_uses(&self) -> impl Iterator<Item = Option<MaterialId>> {
        (self.objects.iter().map(|object| object.material))
            .chain(self.emitters.iter().map(|emitter| emitter.material))
            .chain(self.sprite_batches.iter().map(|batch| batch.material))
    }

    /// The scene's own lights and those of its models, every copy in a grid counted. The first 64 shine.
    pub fn light_count(&self) -> u64 {
        let of_object =
            |object: &Object| object.grid.copies().saturating_mul(object.model_lights().len() as u64);
        self.objects.iter().map(of_object).fold(self.lights.len() as u64, u64::saturating_add)
    }

    /// The number of subframes in a picture: `quality`, or its default.
    pub(crate) fn subframes(&self) -> u32 {
        const FOR_LENS_BLUR: u32 = 64;
        self.quality.unwrap_or(if self.has_lens_blur() { FOR_LENS_BLUR } else { 1 }).clamp(1, limits::QUALITY)
    }

    /// Whether the camera has depth of field or motion blur.
    pub(crate) fn has_lens_blur(&self) -> bool {
        self.camera.as_ref().is_some_and(|camera| camera.lens_radius() > 0.0 || camera.shutter > 0.0)
    }

    /// The fog that fills the world, unless its mode is none.
    pub(crate) fn world_fog(&self) -> Option<&Fog> {
        self.fog.as_ref().filter(|fog| fog.mode != FogMode::None)
    }

    pub(crate) fn is_lit_by_environment(&self) -> bool {
        self.environment.as_ref().is_some_and(|environment| environment.intensity > 0.0)
    }

    pub(crate) fn shows_environment(&self) -> bool {
        self.environment.as_ref().is_some_and(|environment| environment.visible)
    }

    pub(crate) fn occludes_environment(&self) -> bool {
        self.environment
            .as_ref()
            .is_some_and(|environment| environment.occlusion && environment.intensity > 0.0)
    }

    pub(crate) fn background_or_default(&self) -> Color {
        let fog_color = || self.world_fog().map(|fog| fog.color.opaque());
        self.background.or_else(fog_color).unwrap_or(Color::grey(0.1))
    }

    /// Whether fog is a medium that rays are followed through, out to the background, rather than
    /// a function of distance alone.
    pub(crate) fn has_atmosphere(&self) -> bool {
        !self.fog_volumes.is_empty()
            || self.world_fog().is_some_and(|fog| {
                let is_lit =
                    fog.is_medium() && (fog.multiple_scattering || fog.medium().albedo != Vec3::ZERO);
                fog.mode == FogMode::Height || fog.scatter > 0.0 || is_lit || fog.active_noise().is_some()
            })
    }

    /// The world's fog, if it has a density at each point.
    pub(crate) fn world_medium(&self) -> Option<&Fog> {
        self.fog.as_ref().filter(|fog| fog.is_medium())
    }

    /// The medium of each volume, and then that of the world's fog.
    pub(crate) fn media(&self) -> impl Iterator<Item = Medium> {
        let of_volumes = self.fog_volumes.iter().map(|volume| volume.medium(self.fog.as_ref()));
        of_volumes.chain(self.world_medium().map(Fog::medium))
    }

    /// Whether some fog scatters the lights.
    pub(crate) fn has_lit_fog(&self) -> bool {
        self.media().any(|medium| medium.albedo != Vec3::ZERO)
    }

    /// Whether some fog's transmittance may differ between the channels.
    pub(crate) fn has_colored_fog(&self) -> bool {
        self.media().chain(self.world_fog().map(Fog::medium)).any(|medium| medium.extinction != Vec3::ONE)
    }

    /// Whether `fog.scatter` and `fog.anisotropy` do not suffice to say how the media scatter.
    pub(crate) fn has_mixed_media(&self) -> bool {
        self.has_colored_fog()
            || self.has_multiple_scattering()
            || self.world_medium().is_some_and(|fog| fog.albedo.is_some())
            || self.fog_volumes.iter().any(|volume| volume.albedo.is_some() || volume.anisotropy.is_some())
    }

    pub(crate) fn has_multiple_scattering(&self) -> bool {
        self.fog.as_ref().is_some_and(|fog| fog.multiple_scattering) && self.media().next().is_some()
    }

    /// A copy of the scene without fog, for a picture of `size`. It keeps the background and framing that the fog gave.
    pub(crate) fn without_fog(&self, size: [u32; 2], time: f64) -> Self {
        let (mut clear, moment) = (self.clone(), self.at(time));
        let background = moment.as_deref().unwrap_or(self).background_or_default();
        clear.background = Some(background);
        clear.tracks.retain(|track| track.steps().first().is_none_or(|table| !table.starts_with("fog")));
        // The default camera frames fog volumes only if there are no objects, so only then must it be pinned.
        if self.objects.is_empty() {
            clear.camera = Some(self.camera_in_effect(size[0] as f32 / size[1] as f32, 0.0));
        }
        (clear.fog, clear.fog_volumes) = Default::default();
        clear
    }

    /// Whether some fog dims the light on its way.
    pub(crate) fn has_self_shadow(&self) -> bool {
        let has_a_body = |fog: &Fog| fog.mode == FogMode::Height || !self.fog_volumes.is_empty();
        self.fog.as_ref().is_some_and(|fog| fog.self_shadow && has_a_body(fog))
            || self.has_multiple_scattering()
    }

    /// The up axis of the ground, the environment and height fog.
    pub(crate) fn up_axis(&self) -> Axis {
        self.up.unwrap_or_default()
    }

    /// The up axis of the default camera. Without `up`, it is that of the objects' file format, if they all have the same and
    /// stand as they were made.
    pub(crate) fn camera_up_axis(&self) -> Axis {
        let own = self.objects.first().map_or(Axis::Y, |object| object.mesh.0.up);
        let stands = |object: &Object| {
            let tilt = glam::Vec3::from(object.rotation).reject_from_normalized(own.direction());
            object.mesh.0.up == own && object.matrix.is_none() && tilt == glam::Vec3::ZERO
        };
        self.up
            .unwrap_or_else(|| if own != Axis::Y && self.objects.iter().all(stands) { own } else { Axis::Y })
    }
}
