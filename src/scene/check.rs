//! Finds the values that make a scene impossible to draw, and those that will be ignored.

use std::fmt::Display;

use glam::Vec3A;

use super::limits::{self, MAGNITUDE};
use super::{
    Blend, BlendFactor, BlendOp, Camera, Color, ColorSpace, Fog, FogDistance, FogMode, FogRule, FogStage,
    FogVolume, Light, LightKind, Material, Named, Object, Scene, Target, ToneMap, Warnings, suggestion,
};
use crate::{Error, Result};

/// False for NaN too.
#[inline]
pub(super) fn is_usable(number: f32) -> bool {
    number.abs() <= MAGNITUDE
}

/// As a person would type it: `1e-9`, not `0.000000001`.
fn typed(number: f32) -> String {
    if number == 0.0 || (1e-4..1e9).contains(&number.abs()) {
        number.to_string()
    } else {
        format!("{number:e}")
    }
}

/// Checks the keys of one table. `name` is called only for a message, so sound scenes cost little.
struct Table<'a> {
    name: &'a dyn Fn() -> String,
}

impl Table<'_> {
    fn key(&self, key: &str) -> String {
        let table = (self.name)();
        if table.is_empty() { key.to_owned() } else { format!("{table}.{key}") }
    }

    fn require(&self, holds: bool, key: &str, problem: impl Display) -> Result<()> {
        if holds { Ok(()) } else { Err(Error::at_key(self.key(key), problem)) }
    }

    fn finite(&self, key: &str, numbers: &[f32]) -> Result<()> {
        let Some(&bad) = numbers.iter().find(|number| !is_usable(**number)) else { return Ok(()) };
        // A number that was written too large for 32 bits has become infinite.
        let found = if bad.is_infinite() { String::new() } else { format!(", not {}", typed(bad)) };
        self.require(false, key, format_args!("must be a finite number within ±{MAGNITUDE:e}{found}"))
    }

    fn number(
        &self,
        key: &str,
        value: impl Into<Option<f32>>,
        rule: impl Display,
        holds: impl Fn(f32) -> bool,
    ) -> Result<()> {
        let Some(value) = value.into() else { return Ok(()) };
        self.finite(key, &[value])?;
        if holds(value) {
            Ok(())
        } else {
            self.require(false, key, format!("must be {rule}, not {}", typed(value)))
        }
    }

    fn not_negative(&self, key: &str, value: impl Into<Option<f32>>) -> Result<()> {
        self.number(key, value, "0 or more", |value| value >= 0.0)
    }

    fn positive(&self, key: &str, value: impl Into<Option<f32>>) -> Result<()> {
        let (value, least) = (value.into(), 1.0 / MAGNITUDE);
        self.number(key, value, "above 0", |value| value > 0.0)?;
        self.number(key, value, format_args!("at least {least:e}"), |value| value >= least)
    }

    fn fraction(&self, key: &str, value: impl Into<Option<f32>>) -> Result<()> {
        self.number(key, value, "from 0 to 1", |value| (0.0..=1.0).contains(&value))
    }

    fn color(&self, key: &str, color: impl Into<Option<Color>>) -> Result<()> {
        let Some(color) = color.into() else { return Ok(()) };
        let channels = color.to_array(ColorSpace::Gamma);
        channels.iter().try_for_each(|&channel| self.not_negative(key, channel))?;
        self.require(
            color.alpha() <= 1.0,
            key,
            format_args!("must have an alpha from 0 to 1, not {}", color.alpha()),
        )
    }

    /// Bright colours are allowed, but `[255, 128, 0]` is more likely a slip.
    fn warn_of_bytes(&self, key: &str, color: Option<Color>, warnings: &mut Warnings) {
        let Some([r, g, b, _]) = color.map(|color| color.to_array(ColorSpace::Gamma)) else { return };
        if (64.0..=255.0).contains(&r.max(g).max(b)) && [r, g, b].iter().all(|channel| channel.fract() == 0.0)
        {
            let [r, g, b] = [r, g, b].map(|channel| channel as u8);
            warnings.add(|| {
                let key = self.key(key);
                format!(
                    "`{key}` is far brighter than white, which is 1; did you mean \"#{r:02x}{g:02x}{b:02x}\"?"
                )
            });
        }
    }

    fn samples(&self, samples: u32) -> Result<()> {
        self.require(
            [1, 2, 4, 8].contains(&samples),
            "samples",
            format_args!("must be 1, 2, 4 or 8, not {samples}"),
        )
    }

    fn at_most(&self, key: &str, count: usize, most: usize, things: &str) -> Result<()> {
        self.require(count <= most, key, format_args!("has {count} {things}; the limit is {most}"))
    }
}

impl Scene {
    /// Fails, naming the key, if the scene cannot be drawn. Otherwise returns a warning for each
    /// setting that will be ignored or looks like a slip.
    ///
    /// Loading and rendering make the same checks, and rendering logs the warnings.
    pub fn check(&self) -> Result<Vec<String>> {
        let warnings = self.check_settings()?;
        let mut tally = Tally::default();
        for index in 0..self.objects.len() {
            self.check_object(index, &mut tally)?;
        }
        Ok(warnings)
    }

    /// Everything but the objects, which a renderer checks as it visits them.
    pub(crate) fn check_settings(&self) -> Result<Vec<String>> {
        let mut warnings = Warnings::default();
        let top = Table { name: &String::new };
        top.samples(self.samples)?;
        top.color("background", self.background)?;
        top.warn_of_bytes("background", self.background, &mut warnings);
        top.color("ambient", self.ambient)?;
        top.warn_of_bytes("ambient", Some(self.ambient), &mut warnings);
        top.at_most("light", self.lights.len(), limits::LIGHTS, "lights")?;
        let shadowed = self.lights.iter().filter(|light| light.casts_shadows()).count();
        top.at_most("light", shadowed, limits::SHADOWED_LIGHTS, "lights with shadows")?;
        top.at_most("fog_volume", self.fog_volumes.len(), limits::FOG_VOLUMES, "volumes")?;
        top.at_most("target", self.targets.len(), limits::TARGETS, "targets")?;
        if self.color_space == ColorSpace::Gamma && self.tone_map != ToneMap::None {
            warnings.add(|| {
                "`tone_map` is ignored in the gamma colour space, where nothing exceeds white; remove it, or \
                 set `color_space` to \"linear\""
                    .to_owned()
            });
        }

        match &self.camera {
            Some(camera) => check_camera(camera, Table { name: &|| "camera".to_owned() })?,
            None => self.framing_warnings().into_iter().for_each(|warning| warnings.add(|| warning)),
        }
        if let Some(fog) = &self.fog {
            self.check_fog(fog, Table { name: &|| "fog".to_owned() }, &mut warnings)?;
        }
        for (index, volume) in self.fog_volumes.iter().enumerate() {
            check_volume(volume, Table { name: &|| format!("fog_volume[{index}]") }, &mut warnings)?;
        }
        for (index, light) in self.lights.iter().enumerate() {
            check_light(light, Table { name: &|| format!("light[{index}]") }, &mut warnings)?;
        }
        for target in &self.targets {
            self.check_target(target, Table { name: &|| format!("target.{}", target.name) })?;
        }
        for (id, name, material) in self.materials() {
            let user = || self.objects.iter().position(|object| object.material == Some(id));
            let name = || match name {
                Some(name) => format!("material.{name}"),
                None => user().map_or("material".to_owned(), |index| format!("object[{index}].material")),
            };
            self.check_material(material, Table { name: &name }, &mut warnings)?;
        }
        Ok(warnings.into_list())
    }

    /// Runs for every object in every frame, so the sound case takes one branch.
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
        let sound = sizes.cmple(Vec3A::splat(MAGNITUDE)).all()
            && tally.instances <= limits::INSTANCES
            && object.material.is_none_or(|id| self.material(id).is_some());
        if sound {
            Ok(())
        } else {
            self.explain_object(object, tally, Table { name: &|| format!("object[{index}]") })
        }
    }

    #[cold]
    fn explain_object(&self, object: &Object, tally: &Tally, table: Table) -> Result<()> {
        table.finite("position", &object.position)?;
        table.finite("rotation", &object.rotation)?;
        table.finite("scale", &object.scale)?;
        table.finite("spin", &object.spin)?;
        table.finite("orbit", &object.orbit)?;
        table.finite("grid.step", &object.grid.step)?;
        let too_many = format_args!("takes the scene past the limit of {} instances", limits::INSTANCES);
        let key = if object.grid.copies() > 1 { "grid.count" } else { "mesh" };
        table.require(tally.instances <= limits::INSTANCES, key, too_many)?;
        let known = object.material.is_none_or(|id| self.material(id).is_some());
        table.require(known, "material", "was removed or belongs to another scene")
    }

    fn check_fog(&self, fog: &Fog, table: Table, warnings: &mut Warnings) -> Result<()> {
        table.color("color", fog.color)?;
        table.warn_of_bytes("color", Some(fog.color), warnings);
        table.finite("start", &[fog.start])?;
        table.finite("end", &[fog.end])?;
        table.not_negative("density", fog.density)?;
        table.finite("height", &[fog.height])?;
        table.finite("falloff", &[fog.falloff])?;
        table.not_negative("scatter", fog.scatter)?;
        table.number("anisotropy", fog.anisotropy, "above -1 and below 1", |g| g.abs() < 1.0)?;

        let medium = match (self.fog_volumes.is_empty(), fog.scatter > 0.0 && fog.mode != FogMode::None) {
            (false, _) => Some("a `fog_volume`"),
            (true, true) => Some("`fog.scatter`"),
            (true, false) => None,
        };
        if let Some(medium) = medium {
            let (mode, stage) = (fog.mode.name(), fog.stage.name());
            let advice = format_args!(
                "is \"{mode}\", which has no density to go with {medium}; use \"exp\", \"height\" or \"none\""
            );
            table.require(!matches!(fog.mode, FogMode::Linear | FogMode::Exp2), "mode", advice)?;
            let advice = format_args!("is \"{stage}\", which cannot show {medium}; use \"pixel\"");
            table.require(fog.stage == FogStage::Pixel, "stage", advice)?;
        }
        if self.has_atmosphere() && fog.distance == FogDistance::Depth {
            warnings.add(|| {
                "`fog.distance` is ignored: height fog, volumes and `scatter` follow each ray; remove it"
                    .to_owned()
            });
        }
        Ok(())
    }

    fn check_target(&self, target: &Target, table: Table) -> Result<()> {
        let namesakes = self.targets.iter().filter(|other| other.name == target.name).count();
        table.require(namesakes == 1, "name", "is also another target's")?;
        let (size, most) = (target.size, limits::TARGET_SIDE);
        let fits = size.iter().all(|side| (1..=most).contains(side));
        table.require(fits, "size", format_args!("must be 1 to {most} a side, not {size:?}"))?;
        table.color("background", target.background)?;
        table.samples(target.samples.unwrap_or(1))?;
        target
            .camera
            .iter()
            .try_for_each(|camera| check_camera(camera, Table { name: &|| table.key("camera") }))
    }

    fn check_material(&self, material: &Material, table: Table, warnings: &mut Warnings) -> Result<()> {
        table.color("color", material.color)?;
        table.warn_of_bytes("color", material.color, warnings);
        table.color("ambient", material.ambient)?;
        table.color("specular", material.specular)?;
        table.color("emissive", material.emissive)?;
        table.not_negative("shininess", material.shininess)?;
        table.fraction("metallic", material.metallic)?;
        table.fraction("roughness", material.roughness)?;
        table.fraction("alpha_cutoff", material.alpha_cutoff)?;
        let targets = || self.targets.iter().map(|target| target.name.as_str());
        if let Some(name) = material.texture.as_ref().and_then(|texture| texture.target_name())
            && !targets().any(|known| known == name)
        {
            let problem = format!("shows the unknown target `{name}`{}", suggestion(name, targets()));
            return Err(Error::at_key(table.key("texture"), problem));
        }
        let Some(Blend::Equation(equation)) = material.blend else { return Ok(()) };
        table.color("blend.constant", equation.constant)?;
        let ignores =
            |(op, src, dst)| matches!(op, BlendOp::Min | BlendOp::Max) && [src, dst] != [BlendFactor::One; 2];
        let own_alpha_factors = equation.alpha_src.or(equation.alpha_dst).is_some();
        if ignores(equation.color_state()) || (own_alpha_factors && ignores(equation.alpha_state())) {
            warnings.add(|| {
                let key = table.key("blend");
                format!("`{key}`: min and max ignore the blend factors; remove them, or choose another `op`")
            });
        }
        if material.fog == Some(FogRule::Auto) && equation.fog_share().is_none() {
            warnings.add(|| {
                let key = table.key("fog");
                format!(
                    "`{key}`: this equation has no \"auto\" form, so \"classic\" is used; remove the key, or \
                     give `blend` a preset"
                )
            });
        }
        Ok(())
    }
}

/// What the objects checked so far add up to.
#[derive(Default)]
pub(crate) struct Tally {
    pub instances: u64,
}

fn check_camera(camera: &Camera, table: Table) -> Result<()> {
    table.finite("position", &camera.position)?;
    table.finite("target", &camera.target)?;
    table.finite("up", &camera.up)?;
    table.finite("orbit", &camera.orbit)?;
    table.number("fov", camera.fov, "above 0.0001 and below 180 degrees", |fov| fov > 1e-4 && fov < 180.0)?;
    table.positive("orthographic", camera.orthographic)?;
    table.finite("near", &[camera.near])?;
    table.finite("far", &[camera.far])?;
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

fn check_volume(volume: &FogVolume, table: Table, warnings: &mut Warnings) -> Result<()> {
    table.not_negative("density", volume.density)?;
    table.color("color", volume.color)?;
    table.warn_of_bytes("color", Some(volume.color), warnings);
    table.finite("position", &volume.position)?;
    table.finite("rotation", &volume.rotation)?;
    table.finite("scale", &volume.scale)
}

fn check_light(light: &Light, table: Table, warnings: &mut Warnings) -> Result<()> {
    table.finite("direction", &light.direction)?;
    table.finite("position", &light.position)?;
    table.require(
        light.kind == LightKind::Point || light.direction != [0.0; 3],
        "direction",
        "must not be zero",
    )?;
    table.positive("range", light.range)?;
    table.number(
        "outer_angle",
        light.outer_angle,
        "above 0 and at most 90 degrees from the axis",
        |angle| angle > 0.0 && angle <= 90.0,
    )?;
    let rule = format_args!("from 0 to `outer_angle`, which is {}", light.outer_angle);
    table
        .number("inner_angle", light.inner_angle, rule, |angle| (0.0..=light.outer_angle).contains(&angle))?;
    table.color("color", light.color)?;
    // A lamp has to be bright to reach far.
    table.warn_of_bytes("color", (light.kind == LightKind::Directional).then_some(light.color), warnings);
    table.color("specular", light.specular)?;
    table.not_negative("intensity", light.intensity)?;
    if light.shadows && !light.casts_shadows() {
        warnings.add(|| {
            let key = table.key("shadows");
            format!(
                "`{key}` is ignored: only directional and spot lights cast shadows; remove it, or set `kind` \
                 to \"spot\""
            )
        });
    }
    Ok(())
}
