//! Checks a scene, and resolves it into a [`PreparedScene`].

use ash::vk::ShaderStageFlags as Stage;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::poses::Poses;
use super::primitive::Primitive;
use super::request::Request;
use super::scan::ObjectScan;
use super::scene::{PreparedScene, Tracing};
use super::stand_ins::StandIns;
use super::volumetrics::Volumetrics;
use crate::gpu::Capabilities;
use crate::render::pipeline::SetKind;
use crate::render::pipeline::constants::MAX_MAPS;
use crate::render::threads::items_per_thread;
use crate::scene::{Camera, ColorSpace, Material, Object, Topology, Transparency, limits};
use crate::{Error, ErrorKind, Result};

impl<'a> PreparedScene<'a> {
    pub fn new(device: &Capabilities, request: Request<'a>) -> Result<Self> {
        let Request { scene, size, time, subframe, full_size, extras, external } = request;
        if !time.is_finite() {
            return Err(Error::input(format!("the time must be a finite number, not {time}")));
        }
        Self::check_size(device, "the picture", size)?;
        let warnings = scene.check_settings()?;
        let shutter = scene.camera.as_ref().map_or(0.0, |camera| camera.shutter);
        let time = time + f64::from(shutter * subframe.in_shutter());
        let mut prepared = Self {
            source: scene,
            extras,
            external,
            size,
            time,
            subframe,
            transparency: scene.transparency,
            sorts_exactly: false,
            ranks_triangles: false,
            primitives: Vec::new(),
            first_primitives: Vec::new(),
            poses: Poses::default(),
            sprite_sets: Vec::new(),
            instances: 0,
            camera: Camera::default(),
            lights: scene.lights.clone(),
            widest_blended: 0.0,
            has_glass: false,
            splats: 0,
            tracing: Tracing::default(),
            is_physical: false,
            volumes: scene.volumes_at(time)?,
            volumetrics: Volumetrics::default(),
            ground_level: None,
            warnings,
        };
        for target in &scene.targets {
            Self::check_size(device, &format!("target `{}`", target.name), target.size)?;
        }
        let (scans, pairings) = prepared.scan_objects()?;
        scene.check_model_cameras()?;
        prepared.poses =
            Poses::new(scene, scans.iter().flat_map(|scan| &scan.animated).copied().collect(), time)?;
        let given = external.and_then(|external| external.camera.clone());
        prepared.camera = given.unwrap_or_else(|| scene.camera_for(size, full_size, time));
        if prepared.external_depth().is_none() {
            prepared.warnings.extend(scene.backdrop_warnings(&prepared.camera, size));
        } else if scene.backdrop.is_some() || scene.shows_environment() {
            let key = if scene.backdrop.is_some() { "backdrop" } else { "environment.visible" };
            prepared
                .warnings
                .push(format!("`{key}` is ignored, because the caller's scene fills the picture"));
        }
        if external.is_some() && (scene.subframes() > 1 || scene.bloom > 0.0) {
            let keys = "`quality`, `bloom`, `camera.aperture` and `camera.shutter`";
            prepared
                .warnings
                .push(format!("{keys} are ignored in a frame that is drawn to the caller's image"));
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
        prepared.volumetrics =
            Volumetrics::new(device, scene, &prepared.volumes, &prepared.lights, &prepared.primitives);
        prepared.settle_transparency(device);
        prepared.settle_physical(device);
        Ok(prepared)
    }

    pub fn check_size(device: &Capabilities, what: &str, [width, height]: [u32; 2]) -> Result<()> {
        let limit = device.max_image_side.min(limits::PICTURE_SIDE);
        if [width, height].iter().all(|side| (1..=limit).contains(side)) {
            return Ok(());
        }
        Err(Error::input(format!(
            "the size of {what} is {width}x{height}; on this device each side must be 1 to {limit}"
        )))
    }

    /// Validates the objects in parallel. Returns each thread's scan, and each object's pairing in that scan.
    fn scan_objects(&mut self) -> Result<(Vec<ObjectScan<'a>>, Vec<u32>)> {
        let (scene, share) = (self.source, items_per_thread(self.source.objects.len()));
        let mut pairings = vec![0; scene.objects.len()];
        let chunks = pairings.par_chunks_mut(share).enumerate();
        let scans: Vec<_> =
            chunks.map(|(chunk, pairings)| ObjectScan::new(scene, chunk * share, pairings)).collect();
        let scans = scans.into_iter().collect::<Result<Vec<_>>>()?;
        self.instances = scans.iter().map(|scan| scan.tally.instances).sum();
        if self.instances > limits::INSTANCES {
            // Only a serial count over all objects can name the one that passes the limit.
            ObjectScan::new(scene, 0, &mut pairings)?;
        }
        Ok((scans, pairings))
    }

    /// Makes the primitives of each pairing of a mesh with a material. `first_primitives` comes with each object's
    /// pairing, which is overwritten in place.
    fn list_primitives(&mut self, scans: &[ObjectScan<'a>], mut first_primitives: Vec<u32>) -> Result<()> {
        let (scene, share) = (self.source, items_per_thread(self.source.objects.len()));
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
                if let Some(tint) = used.max_tint {
                    for primitive in
                        &mut self.primitives[first_primitive as usize..][..used.first.parts().len()]
                    {
                        primitive.max_tint = Some(tint.max(primitive.max_tint.unwrap_or(1.0)));
                    }
                }
                primitives.push(first_primitive);
            }
            pairings.iter_mut().for_each(|pairing| *pairing = primitives[*pairing as usize]);
            scan.with_lights.iter().for_each(|&object| self.add_lights_of(object));
        }
        self.first_primitives = first_primitives;
        for posed in self.poses.all() {
            let scale = scene.objects[posed.object].largest_scale();
            self.widest_blended = self.widest_blended.max(scale * posed.pose.bounds.size().length());
        }
        let uses = scans.iter().flat_map(|scan| &scan.pairings);
        let telling = uses.filter_map(|used| used.doubtful.or(scene.objects.element_offset(used.first)));
        self.warnings.extend(scene.object_warnings(telling));
        Ok(())
    }

    fn reserve_primitives(&mut self, count: usize) -> Result<()> {
        let (limit, advice) =
            (limits::VISIBLE_INSTANCES, "let objects share materials, or lower `camera.far`");
        if count > limit {
            return Err(Error::input(format!(
                "more than the limit of {limit} instances are in view; {advice}"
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
            antialiasing: Some(object.antialiasing).filter(|&variance| variance > 0.0),
            ..Primitive::new(self.source, part, object.variant_index(), material)
        }));
        if object.material.is_some() && model.has_only_splats() {
            self.warnings.push("splats take no `material`, so it is ignored; use `tint`".into());
        }
        let clear_texels = self.primitives[first..].iter().find_map(|it| it.surface.clear_texels());
        self.warnings.extend(clear_texels.map(str::to_owned));
        let blended = self.primitives[first..].iter().any(|primitive| !primitive.surface.is_opaque());
        (first as u32, if blended { model.bounds.size().length() } else { 0.0 })
    }

    fn settle_transparency(&mut self, device: &Capabilities) {
        if self.primitives.iter().any(|primitive| primitive.part.capture().is_some()) {
            // Only the lists of fragments can be merged with splats.
            (self.splats, self.transparency) = (self.source.splats(), Transparency::Exact);
        }
        let orders_triangles = self.transparency == Transparency::Exact || self.extras.explained.is_some();
        self.ranks_triangles = orders_triangles && !device.quirks.shades_in_order;
        // Sorting can replace the per-pixel lists only if it also blends in 32-bit floats, as the lists do.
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

    /// The samplers that a shader of surfaces takes before its material's.
    fn samplers_of_view(&self) -> u32 {
        let of_fragments = self.view_set().samplers(Stage::FRAGMENT);
        let of_hits = self.view_set().samplers(Stage::COMPUTE) + SetKind::Paths.samplers(Stage::COMPUTE);
        if self.has_paths() { of_hits.max(of_fragments) } else { of_fragments }
    }

    fn settle_physical(&mut self, device: &Capabilities) {
        let source = self.source;
        self.has_glass = self.primitives.iter().any(Primitive::refracts);
        self.settle_tracing(device);
        self.is_physical = source.environment.is_some()
            || source.ground.is_some()
            || self.has_glass
            || self.primitives.iter().any(Primitive::has_layers);
        self.ground_level =
            source.ground.as_ref().and_then(|ground| ground.height.map(f64::from).or_else(|| source.floor()));

        let limit = device.max_samplers.saturating_sub(self.samplers_of_view());
        if limit < MAX_MAPS {
            for primitive in &mut self.primitives {
                let dropped = primitive.limit_maps(limit as usize);
                if !dropped.is_empty() {
                    self.warnings.push(format!(
                        "a material is drawn without its `{}`: {} has {} samplers, which leaves {limit} for a \
                         material's textures in this scene",
                        dropped.join("`, `"),
                        device.name,
                        device.max_samplers
                    ));
                }
            }
        }
    }
}
