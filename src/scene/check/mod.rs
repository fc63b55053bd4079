//! Finds the values that make a scene impossible to draw, and those that will be ignored.

mod backdrop;
mod environment;
mod fog;
mod lights;
mod material;
mod quality;
mod slips;
mod sprites;

use glam::{Mat3A, Vec3A, Vec4};

use super::keys::{Table, typed};
use super::limits::{self, MAGNITUDE};
use super::matrix::linear_part;
use super::{
    Camera, ColorSpace, Handedness, MaterialId, Object, Scene, Target, ToneMap, Warnings, suggestion,
};
use crate::Result;

impl Scene {
    /// Fails, naming the key, if the scene cannot be drawn. Otherwise returns a warning for each
    /// setting that will be ignored or looks like a slip.
    ///
    /// Loading and rendering make the same checks, and rendering logs the warnings.
    pub fn check(&self) -> Result<Vec<String>> {
        let warnings = self.check_without_tracks()?;
        self.check_tracks().map(|()| warnings)
    }

    pub(crate) fn check_without_tracks(&self) -> Result<Vec<String>> {
        let mut warnings = self.check_settings()?;
        self.check_model_cameras()?;
        let mut tally = Tally::default();
        for index in 0..self.objects.len() {
            self.check_object(index, &mut tally)?;
        }
        (0..self.sprite_batches.len()).try_for_each(|index| self.check_sprite_batch(index).map(drop))?;
        warnings.extend(self.object_warnings(0..self.objects.len()));
        Ok(warnings)
    }

    /// Checks everything but the objects and the single sprites, which a renderer checks as it visits them.
    pub(crate) fn check_settings(&self) -> Result<Vec<String>> {
        let mut warnings = Warnings::default();
        let top = Table { name: &String::new };
        top.samples(self.samples)?;
        self.check_keys(&top)?;
        self.check_quality(&top, &mut warnings)?;
        top.warn_of_bytes("background", self.background, &mut warnings);
        top.warn_of_bytes("ambient", Some(self.ambient), &mut warnings);
        top.at_most("light", self.lights.len(), limits::LIGHTS, "lights")?;
        top.at_most("fog_volume", self.fog_volumes.len(), limits::FOG_VOLUMES, "volumes")?;
        top.at_most("target", self.targets.len(), limits::TARGETS, "targets")?;
        if self.color_space == ColorSpace::Gamma && self.tone_map != ToneMap::None {
            warnings.add(|| {
                "`tone_map` is ignored in the gamma colour space, where nothing exceeds white; remove it, or \
                 set `color_space` to \"linear\""
                    .to_owned()
            });
        }

        self.check_environment(&mut warnings)?;
        top.positive("backdrop.depth_scale", self.backdrop.as_ref().map(|backdrop| backdrop.depth_scale))?;
        if self.backdrop.is_some() && self.shows_environment() {
            warnings.add(|| {
                "`environment.visible` is ignored, because the backdrop fills the picture; remove it"
                    .to_owned()
            });
        }
        if self
            .camera
            .as_ref()
            .and_then(Camera::lens)
            .is_some_and(|lens| lens.iter().all(|number| *number < 4.0))
        {
            warnings.add(|| "`camera.intrinsics` looks normalised, but counts in pixels; multiply it by the picture's size".to_owned());
        }

        match &self.camera {
            Some(camera) => check_camera(camera, self.handedness, Table { name: &|| "camera".to_owned() })?,
            None => self.framing_warnings().into_iter().for_each(|warning| warnings.add(|| warning)),
        }
        self.check_fog(&mut warnings)?;
        self.check_lights(&mut warnings)?;
        for target in &self.targets {
            self.check_target(target, Table { name: &|| format!("target.{}", target.name) })?;
        }
        for (id, _, material) in self.materials() {
            self.check_material(material, Table { name: &|| self.key_of_material(id) }, &mut warnings)?;
        }
        self.check_sprites(&mut warnings)?;
        Ok(warnings.into_list())
    }

    pub(crate) fn check_model_cameras(&self) -> Result<()> {
        let of_targets = self.targets.iter().map(|target| (Some(&target.name), &target.camera));
        for (target, camera) in of_targets.chain([(None, &self.camera)]) {
            let Some(choice) = camera.as_ref().and_then(|camera| camera.model.as_ref()) else { continue };
            if self.find_camera(choice).is_none() {
                let model = self
                    .objects
                    .iter()
                    .map(|object| &object.mesh)
                    .find(|mesh| mesh.cameras().next().is_some());
                let names = model.into_iter().flat_map(|mesh| mesh.cameras().map(|(name, _)| name));
                let table = Table {
                    name: &|| target.map_or("camera".into(), |name| format!("target.{name}.camera")),
                };
                table.require(false, "model", choice.not_among(names, "camera"))?;
            }
        }
        Ok(())
    }

    /// The key by which messages refer to a material: its name, or else its first user.
    pub(crate) fn key_of_material(&self, id: MaterialId) -> String {
        if let Some((_, Some(name), _)) = self.materials().find(|(known, ..)| *known == id) {
            return format!("material.{name}");
        }
        let (objects, emitters) = (self.objects.len(), self.emitters.len());
        match self.material_uses().position(|used| used == Some(id)) {
            Some(index) if index < objects => format!("object[{index}].material"),
            Some(index) if index < objects + emitters => format!("emitter[{}].material", index - objects),
            Some(index) => format!("sprite_batches[{}].material", index - objects - emitters),
            None => "material".to_owned(),
        }
    }

    fn check_material_id(&self, id: Option<MaterialId>, table: &Table) -> Result<()> {
        let is_known = id.is_none_or(|id| self.material(id).is_some());
        table.require(is_known, "material", "was removed or belongs to another scene")
    }

    /// This runs for every object in every frame, so a valid object without a `matrix` takes one branch. The
    /// condition must cover every key of [`Object`].
    #[inline]
    pub(crate) fn check_object(&self, index: usize, tally: &mut Tally) -> Result<()> {
        let object = &self.objects[index];
        tally.instances =
            tally.instances.saturating_add(object.grid.copies().saturating_mul(object.mesh.0.instances));
        let size = |vector: [f32; 3]| Vec3A::from(vector).abs();
        let sizes = size(object.position)
            + size(object.rotation)
            + size(object.scale)
            + size(object.spin)
            + size(object.orbit)
            + size(object.grid.step);
        let tint = object.tint.resolve(ColorSpace::Gamma);
        let sound = sizes.cmple(Vec3A::splat(MAGNITUDE)).all()
            && (tint.cmpge(Vec4::ZERO) & tint.cmple(Vec4::splat(MAGNITUDE).with_w(1.0))).all()
            && object.matrix.is_none()
            && tally.instances <= limits::INSTANCES
            && (object.variant.is_none() || object.variant_index().is_some())
            && (object.animation.is_none() || object.clip().is_some())
            && object.animation_speed.abs() + object.animation_offset.abs() <= MAGNITUDE
            && (0.0..=MAGNITUDE).contains(&object.point_size)
            && (0.0..=1.0).contains(&object.antialiasing)
            && object.material.is_none_or(|id| self.material(id).is_some());
        if sound {
            Ok(())
        } else {
            self.explain_object(object, tally, Table { name: &|| format!("object[{index}]") })
        }
    }

    #[cold]
    fn explain_object(&self, object: &Object, tally: &Tally, table: Table) -> Result<()> {
        object.check_numbers(&table)?;
        let too_many = format_args!("takes the scene past the limit of {} instances", limits::INSTANCES);
        let key = if object.grid.copies() > 1 { "grid.count" } else { "mesh" };
        table.require(tally.instances <= limits::INSTANCES, key, too_many)?;
        if let Some(name) = object.variant.as_ref().filter(|_| object.variant_index().is_none()) {
            let names = || object.mesh.variants();
            let problem = match names().map(|name| format!("\"{name}\"")).collect::<Vec<_>>().join(", ") {
                none if none.is_empty() => format!("is \"{name}\", but the mesh has no variants; remove it"),
                all => format!(
                    "names the unknown variant `{name}`{} (the model has {all})",
                    suggestion(name, names())
                ),
            };
            table.require(false, "variant", problem)?;
        }
        if let Some(choice) = object.animation.as_ref().filter(|_| object.clip().is_none()) {
            table.require(
                false,
                "animation",
                choice.not_among(object.mesh.animations().map(|(name, _)| name), "animation"),
            )?;
        }
        self.check_material_id(object.material, &table)
    }

    fn check_target(&self, target: &Target, table: Table) -> Result<()> {
        let namesakes = self.targets.iter().filter(|other| other.name == target.name).count();
        table.require(namesakes == 1, "name", "is also another target's")?;
        let (size, max) = (target.size, limits::TARGET_SIDE);
        let fits = size.iter().all(|side| (1..=max).contains(side));
        table.require(fits, "size", format_args!("must be 1 to {max} a side, not {size:?}"))?;
        table.color("background", target.background)?;
        table.samples(target.samples.unwrap_or(1))?;
        target.camera.iter().try_for_each(|camera| {
            check_camera(camera, self.handedness, Table { name: &|| table.key("camera") })
        })
    }
}

impl Object {
    pub(crate) fn check_numbers(&self, table: &Table) -> Result<()> {
        table.finite("position", &self.position)?;
        table.finite("scale", &self.scale)?;
        self.check_keys(table)
    }
}

/// What the objects checked so far add up to.
#[derive(Default)]
pub(crate) struct Tally {
    pub instances: u64,
}

fn check_camera(camera: &Camera, handedness: Handedness, table: Table) -> Result<()> {
    if let Some(intrinsics @ [fx, fy, cx, cy]) = camera.intrinsics {
        let is_sound = [fx, fy].iter().all(|focal| (1e-3..=1e9).contains(focal))
            && [cx, cy].iter().all(|it| it.abs() <= 1e6);
        let problem =
            format_args!("must be [fx, fy, cx, cy] in pixels, with fx and fy above 0, not {intrinsics:?}");
        table.require(is_sound, "intrinsics", problem)?;
    }
    camera.check_keys(&table)?;
    if let Some(axes) = camera.world_from_camera.as_ref().map(linear_part) {
        let is_rigid = (axes.transpose() * axes).abs_diff_eq(Mat3A::IDENTITY, 1e-2);
        table.require(
            is_rigid,
            "world_from_camera",
            "must be a rotation and a translation, with no scale or shear",
        )?;
        let problem = "has the other handedness than the scene; its axes are OpenCV's, with X right, Y down and Z forward";
        table.require(axes.determinant() * handedness.sign() > 0.0, "world_from_camera", problem)?;
    }
    table.positive("near", Some(camera.near).filter(|_| camera.orthographic.is_none()))?;
    if camera.near >= camera.far {
        let [near, far] = [camera.near, camera.far].map(typed);
        table.require(
            false,
            "near",
            format_args!("must be less than `far`, but they are {near} and {far}"),
        )?;
    }
    let (position, target) = camera.ends();
    let problem = format_args!(
        "must differ from `target`, but both are {:?}: an eye cannot look at itself",
        camera.target
    );
    table.require((position - target).as_vec3a() != Vec3A::ZERO, "position", problem)
}
