//! What a scene holds at one moment, checked and resolved once for all of a frame's views.

use glam::{Affine3A, DVec3, Mat3A, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::air::Air;
use super::culling::{box_along, box_of_sprites_along};
use super::inspect::Extras;
use super::lent::{Lent, LentDepth};
use super::poses::Poses;
use super::primitive::Primitive;
use super::scan::ObjectScan;
use super::share_of_a_thread;
use super::sprites::SpriteSet;
use super::stand_ins::StandIns;
use crate::gpu::Capabilities;
use crate::render::pipeline::SetKind;
use crate::render::pipeline::constants::MAX_MAPS;
use crate::scene::{
    Bounds, Camera, Color, ColorSpace, Light, LightKind, Material, ModelLights, Object, Scene, Topology,
    Transparency, limits,
};
use crate::{Error, ErrorKind, Result};

/// What to draw.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub scene: &'a Scene,
    pub size: [u32; 2],
    pub time: f64,
    /// The picture is a smaller copy of one of this size, in whose pixels `camera.intrinsics` counts.
    pub full_size: [u32; 2],
    pub extras: Extras,
    pub lent: Option<&'a Lent>,
}

impl<'a> Request<'a> {
    pub fn new(scene: &'a Scene, size: [u32; 2], time: f64) -> Self {
        Self { scene, size, time, full_size: size, extras: Extras::default(), lent: None }
    }
}

pub struct PreparedScene<'a> {
    pub source: &'a Scene,
    pub extras: Extras,
    pub lent: Option<&'a Lent>,
    /// Of the picture.
    pub size: [u32; 2],
    pub time: f64,
    /// The scene's, or what the device can do instead.
    pub transparency: Transparency,
    /// `transparency` is sorted in place of exact, to the same picture: see [`Self::only_sprites_blend`].
    pub sorts_exactly: bool,
    /// Exact transparency learns the order of a mesh's triangles from their first vertices.
    pub ranks_triangles: bool,
    pub primitives: Vec<Primitive<'a>>,
    /// For each object, the primitive of its first part. Those of the other parts follow it.
    pub first_primitives: Vec<u32>,
    pub poses: Poses,
    pub sprite_sets: Vec<SpriteSet<'a>>,
    /// Of meshes, in view or not.
    pub instances: u64,
    /// The scene's own, or the one that frames it.
    pub camera: Camera,
    /// The scene's and its models', those with shadows first.
    pub lights: Vec<Light>,
    /// No blended instance is wider.
    pub widest_blended: f32,
    /// How many surfaces of glass, one behind the other, may refract. 0 if it has no such glass.
    pub glass_layers: u32,
    /// Some shader reads the environment or a refraction view, or has a material's layers.
    pub is_physical: bool,
    pub air: Air,
    /// The ground's place along the up axis.
    pub ground_level: Option<f64>,
    pub warnings: Vec<String>,
}

impl<'a> PreparedScene<'a> {
    pub fn new(device: &Capabilities, request: Request<'a>) -> Result<Self> {
        let Request { scene, size, time, full_size, extras, lent } = request;
        let orders_triangles = scene.transparency == Transparency::Exact || extras.explained.is_some();
        if !time.is_finite() {
            return Err(Error::input(format!("the time must be a finite number, not {time}")));
        }
        Self::check_size(device, "the picture", size)?;
        let mut prepared = Self {
            source: scene,
            extras,
            lent,
            size,
            time,
            transparency: scene.transparency,
            sorts_exactly: false,
            ranks_triangles: orders_triangles && !device.quirks.shades_in_order,
            primitives: Vec::new(),
            first_primitives: Vec::new(),
            poses: Poses::default(),
            sprite_sets: Vec::new(),
            instances: 0,
            camera: Camera::default(),
            lights: scene.lights.clone(),
            widest_blended: 0.0,
            glass_layers: 0,
            is_physical: false,
            air: Air::default(),
            ground_level: None,
            warnings: scene.check_settings()?,
        };
        for target in &scene.targets {
            Self::check_size(device, &format!("target `{}`", target.name), target.size)?;
        }
        let (scans, pairings) = prepared.scan_objects()?;
        scene.check_model_cameras()?;
        prepared.poses =
            Poses::new(scene, scans.iter().flat_map(|scan| &scan.animated).copied().collect(), time)?;
        let given = lent.and_then(|lent| lent.camera.clone());
        prepared.camera = given.unwrap_or_else(|| scene.camera_for(size, full_size, time));
        if prepared.lent_depth().is_none() {
            prepared.warnings.extend(scene.backdrop_warnings(&prepared.camera, size));
        } else if scene.backdrop.is_some() || scene.shows_environment() {
            let key = if scene.backdrop.is_some() { "backdrop" } else { "environment.visible" };
            prepared
                .warnings
                .push(format!("`{key}` is ignored, because the caller's scene fills the picture"));
        }
        prepared.list_primitives(&scans, pairings)?;
        prepared.list_sprites()?;
        let has_sized_points =
            |it: &Primitive| it.point_size > 0.0 && it.part.geometry.attributes.topology == Topology::Points;
        if device.max_point_size <= 1.0 && prepared.primitives.iter().any(has_sized_points) {
            prepared.warnings.push(format!(
                "`point_size` is ignored: {} draws points one pixel wide (largePoints)",
                device.name
            ));
        }
        prepared.settle_lights();
        prepared.air = Air::new(device, &prepared);
        prepared.settle_transparency(device);
        prepared.settle_physical(device);
        Ok(prepared)
    }

    pub fn check_size(device: &Capabilities, what: &str, [width, height]: [u32; 2]) -> Result<()> {
        let most = device.max_image_side.min(limits::PICTURE_SIDE);
        if [width, height].iter().all(|side| (1..=most).contains(side)) {
            return Ok(());
        }
        Err(Error::input(format!(
            "the size of {what} is {width}x{height}; on this device each side must be 1 to {most}"
        )))
    }

    /// Checks the objects. Returns each thread's findings, and each object's place among those.
    fn scan_objects(&mut self) -> Result<(Vec<ObjectScan<'a>>, Vec<u32>)> {
        let (scene, share) = (self.source, share_of_a_thread(self.source.objects.len()));
        let mut first_primitives = vec![0; scene.objects.len()];
        let chunks = first_primitives.par_chunks_mut(share).enumerate();
        let scans: Vec<_> =
            chunks.map(|(chunk, pairings)| ObjectScan::new(scene, chunk * share, pairings)).collect();
        let scans = scans.into_iter().collect::<Result<Vec<_>>>()?;
        self.instances = scans.iter().map(|scan| scan.tally.instances).sum();
        if self.instances > limits::INSTANCES {
            // Only one count through all the objects finds the one to blame.
            ObjectScan::new(scene, 0, &mut first_primitives)?;
        }
        Ok((scans, first_primitives))
    }

    fn list_primitives(&mut self, scans: &[ObjectScan<'a>], mut first_primitives: Vec<u32>) -> Result<()> {
        let (scene, share) = (self.source, share_of_a_thread(self.source.objects.len()));
        let objects = || scans.iter().flat_map(|scan| &scan.pairings).map(|used| used.first);
        let mut stand_ins = StandIns::new(self, objects());
        let material = |object: &Object| object.material.and_then(|id| scene.material(id));
        let keys: Vec<_> = objects().map(|object| stand_ins.pairing_for(object, material(object))).collect();
        let parts: FxHashMap<_, _> = keys.iter().zip(objects().map(|object| object.parts().len())).collect();
        self.reserve_primitives(parts.values().sum())?;

        let (mut known, mut keys) = (FxHashMap::default(), keys.iter());
        for (scan, pairings) in scans.iter().zip(first_primitives.chunks_mut(share)) {
            let mut primitives = Vec::new();
            for used in &scan.pairings {
                let (first_primitive, blended_width) =
                    *known.entry(keys.next()).or_insert_with(|| self.add_primitives(used.first));
                self.widest_blended = self.widest_blended.max(blended_width * used.largest_scale);
                if let Some(tint) = used.brightest_tint {
                    for primitive in
                        &mut self.primitives[first_primitive as usize..][..used.first.parts().len()]
                    {
                        primitive.brightest_tint = Some(tint.max(primitive.brightest_tint.unwrap_or(1.0)));
                    }
                }
                primitives.push(first_primitive);
            }
            pairings.iter_mut().for_each(|pairing| *pairing = primitives[*pairing as usize]);
            scan.with_lights.iter().for_each(|&object| self.add_lights_of(object));
        }
        self.first_primitives = first_primitives;
        for posed in self.poses.all() {
            let scale = Vec3::from(scene.objects[posed.object].scale).abs().max_element();
            self.widest_blended = self.widest_blended.max(scale * posed.pose.bounds.size().length());
        }
        let uses = scans.iter().flat_map(|scan| &scan.pairings);
        let telling = uses.filter_map(|used| used.doubtful.or(scene.objects.element_offset(used.first)));
        self.warnings.extend(scene.object_warnings(telling));
        Ok(())
    }

    fn reserve_primitives(&mut self, count: usize) -> Result<()> {
        let (most, advice) =
            (limits::VISIBLE_INSTANCES, "let objects share materials, or lower `camera.far`");
        if count > most {
            return Err(Error::input(format!(
                "more than the limit of {most} instances are in view; {advice}"
            )));
        }
        self.primitives.try_reserve_exact(count).map_err(|_| {
            Error::new(
                ErrorKind::OutOfMemory,
                format!("there is no memory for {count} parts in view; {advice}"),
            )
        })
    }

    /// Returns the first new primitive, and the mesh's width if any is blended.
    fn add_primitives(&mut self, object: &'a Object) -> (u32, f32) {
        let (first, model) = (self.primitives.len(), &object.mesh.0);
        let material = object.material.and_then(|id| self.source.material(id)).unwrap_or(Material::plain());
        self.primitives.extend(object.parts().iter().map(|part| Primitive {
            point_size: object.point_size,
            ..Primitive::new(self.source, part, object.variant_index(), material)
        }));
        let clear_texels = self.primitives[first..].iter().find_map(|it| it.surface.clear_texels());
        self.warnings.extend(clear_texels.map(str::to_owned));
        let blended = self.primitives[first..].iter().any(|primitive| !primitive.surface.is_opaque());
        (first as u32, if blended { model.bounds.size().length() } else { 0.0 })
    }

    fn add_lights_of(&mut self, index: usize) {
        let object = &self.source.objects[index];
        let posed = object.model_lights().iter().map(|(light, node)| {
            let light = self.poses.of(index).map_or(light.clone(), |posed| posed.pose.light(light, *node));
            light.with_shadows(object.lights == ModelLights::Shadows)
        });
        let lights: Vec<_> = posed.collect();
        let (view, handedness) = (self.camera.pose(self.time).1, self.source.handedness);
        let placed = |origin| object.offset_in_view(&view, self.time, origin, handedness);
        let origin = placed(DVec3::ZERO).translation.as_dvec3();
        let (middle, orbit, grid) = (placed(origin), object.orbit_at(self.time), object.grid);
        let [_, rows, columns] = grid.count.map(u64::from);
        let copies = (0..grid.copies()).map(|copy| {
            let index =
                [copy / (rows * columns), copy / columns % rows, copy % columns].map(|index| index as f32);
            Affine3A::from_translation(orbit * (Vec3::from(index) * Vec3::from(grid.step) - grid.half_span()))
                * middle
        });
        let carried = copies.flat_map(|copy| lights.iter().map(move |light| light.carried(&copy, origin)));
        // One too many shows that some are left out.
        self.lights.extend(carried.take((limits::LIGHTS + 1).saturating_sub(self.lights.len())));
    }

    fn settle_lights(&mut self) {
        if self.lights.len() > limits::LIGHTS {
            self.warnings
                .push(format!("the models bring too many lights; the first {} shine", limits::LIGHTS));
            self.lights.truncate(limits::LIGHTS);
        }
        if self.lights.is_empty() && self.source.environment.is_none() {
            // With the default ambient light, a white face turned to it is just white.
            let over_the_shoulder =
                self.camera.pose(self.time).1 * Vec3::new(0.14 * self.source.handedness.sign(), -0.45, -0.88);
            self.lights.push(Light::default().with_direction(over_the_shoulder).with_color(Color::grey(0.8)));
        }
        let of_models = self.lights.iter().skip(self.source.lights.len()).any(Light::casts_shadows);
        let casting = self.lights.iter().filter(|light| light.casts_shadows()).count();
        if of_models && casting > limits::SHADOWED_LIGHTS {
            self.warnings.push(format!(
                "with `lights = \"shadows\"`, {casting} lights would cast shadows; the limit is {}, and point lights come last",
                limits::SHADOWED_LIGHTS
            ));
        }
        // Point lights get what shadow maps the others leave.
        self.lights.sort_by_key(|light| {
            (!light.casts_shadows(), light.casts_shadows() && light.kind == LightKind::Point)
        });
        for light in self.lights.iter_mut().skip(limits::SHADOWED_LIGHTS) {
            (light.shadows, light.tinted_shadows) = (false, false);
        }
    }

    fn settle_transparency(&mut self, device: &Capabilities) {
        // Lists are blended in 32-bit floats, and many faint layers would show anything less.
        let is_precise = device.blends_32_bit_floats && self.source.color_space == ColorSpace::Linear;
        if self.transparency == Transparency::Exact && is_precise && self.only_sprites_blend() {
            (self.transparency, self.sorts_exactly) = (Transparency::Sorted, true);
        }
        let any_blended = self.primitives.iter().any(|primitive| !primitive.surface.is_opaque());
        if self.transparency == Transparency::Exact && any_blended && !device.fragment_stores {
            let cause = "its fragment shaders cannot write to storage (fragmentStoresAndAtomics)";
            self.warnings
                .push(format!("{} draws \"exact\" transparency as \"sorted\": {cause}", device.name));
            self.transparency = Transparency::Sorted;
        }
    }

    fn settle_physical(&mut self, device: &Capabilities) {
        let source = self.source;
        if self.primitives.iter().any(Primitive::refracts) {
            self.glass_layers = if self.transparency == Transparency::Exact { 2 } else { 1 };
        }
        self.is_physical = source.environment.is_some()
            || source.ground.is_some()
            || self.glass_layers > 0
            || self.primitives.iter().any(Primitive::has_layers);
        self.ground_level =
            source.ground.as_ref().and_then(|ground| ground.height.map(f64::from).or_else(|| source.floor()));

        let has_glass = self.glass_layers > 0;
        let view = self.view_set(has_glass || self.reads_opaque_depth(self.primitives.iter()));
        let most = device
            .max_samplers
            .saturating_sub(view.samplers() + if has_glass { SetKind::Solid.samplers() } else { 0 });
        if most < MAX_MAPS {
            for primitive in &mut self.primitives {
                let dropped = primitive.limit_maps(most as usize);
                if !dropped.is_empty() {
                    self.warnings.push(format!(
                        "a material is drawn without its `{}`: {} has {} samplers, which leaves {most} for a \
                         material's textures in this scene",
                        dropped.join("`, `"),
                        device.name,
                        device.max_samplers
                    ));
                }
            }
        }
    }

    /// Of the caller's scene, if this one is drawn over that.
    pub fn lent_depth(&self) -> Option<&'a LentDepth> {
        self.lent?.depth.as_ref()
    }

    /// Whether surfaces that are not the scene's fill the picture: a photograph's, or the caller's.
    pub fn has_backdrop(&self) -> bool {
        self.source.backdrop.is_some() || self.lent_depth().is_some()
    }

    /// What the descriptor set of each of its views holds.
    pub fn view_set(&self, opaque_depth: bool) -> SetKind {
        let (lights, [fog_shadows, tints]) = (self.shadowed_lights().len() as u32, self.air.grid_places());
        // One variant of each shader reads all of these, so it has at least one of each kind.
        let has_grids = lights > 0 || self.air.self_shadow || self.air.is_marched(self.scatter() > 0.0);
        SetKind::View {
            shadow_maps: lights.max(has_grids.into()),
            grids: u32::from(has_grids) + fog_shadows.max(tints),
            opaque_depth,
            physical: self.is_physical,
            refraction_view: self.glass_layers > 0,
        }
    }

    /// The box around the objects and sprites that have a primitive that `counts`, as offsets from `origin` along `axes`.
    pub fn bounds_along(&self, axes: Mat3A, origin: DVec3, counts: impl Fn(&Primitive) -> bool) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        for (index, (object, &first)) in self.source.objects.iter().zip(&self.first_primitives).enumerate() {
            let primitives = &self.primitives[first as usize..][..object.parts().len()];
            if primitives.iter().any(&counts) {
                let model = self.poses.of(index).map_or(object.mesh.0.bounds, |posed| posed.pose.bounds);
                bounds = bounds.union(box_along(axes, self.source, (object, model), self.time, origin));
            }
        }
        for set in &self.sprite_sets {
            if counts(&self.primitives[set.primitive as usize]) {
                bounds =
                    bounds.union(box_of_sprites_along(axes, set.limits.bounds.moved(set.origin - origin)));
            }
        }
        bounds
    }

    /// Whether any of `primitives` needs the opaque surfaces' depth in its shader.
    pub fn reads_opaque_depth<'p>(&self, mut primitives: impl Iterator<Item = &'p Primitive<'p>>) -> bool {
        primitives
            .any(|primitive| primitive.surface.soft > 0.0 || primitive.tests_own_depth(self.transparency))
    }

    pub fn shadowed_lights(&self) -> &[Light] {
        &self.lights[..self.lights.partition_point(Light::casts_shadows)]
    }

    /// How strongly the lights light the fog.
    pub fn scatter(&self) -> f32 {
        self.source.fog.as_ref().filter(|_| self.source.has_atmosphere()).map_or(0.0, |fog| fog.scatter)
    }
}
