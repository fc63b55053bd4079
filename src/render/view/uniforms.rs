//! The block that shaders read for each view, laid out as in `view.glsl`.
//! A test checks each offset against the SPIR-V.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::config::PassConfig;
use crate::render::frustum::{Frustum, Viewpoint};
use crate::render::pipeline::constants::{CASCADES, LATTICE_SEGMENTS, MAX_LIGHTS, MAX_SHADOWS, MAX_VOLUMES};
use crate::render::resources::{DeviceEnvironment, Resources};
use crate::render::snapshot::PreparedScene;
use crate::scene::{ColorSpace, Light, LightKind, luminance};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ViewBlock {
    pub unread: [u32; 4],
    pub clip_from_offset: Mat4,
    pub background: Vec4,
    pub forward: Vec3,
    pub far: f32,
    pub right: Vec3,
    pub weight_distance: f32,
    pub down: Vec3,
    pub scatter: f32,
    pub fog_color: Vec3,
    pub fog_density: f32,
    pub fog_end: f32,
    pub fog_inverse_length: f32,
    pub fog_falloff: f32,
    pub height_in_fog: f32,
    pub inverse_size: [f32; 2],
    pub froxel_reach: f32,
    pub froxel_focus: f32,
    pub depth_range: [f32; 2],
    pub shift: Vec2,
    pub anisotropy: f32,
    pub ground_height: f32,
    pub ground_opacity: f32,
    pub ambient_luminance: f32,
    pub environment_rotation: Vec2,
    pub inverse_atlas_size: [f32; 2],
    pub panorama_size: [f32; 2],
    pub environment_scale: f32,
    pub environment_light: f32,
    pub inverse_environment_power: f32,
    pub fog_crowding: f32,
    pub column_width: f32,
    pub tiles_across: u32,
    pub external_depth: Vec4,
    pub light_count: u32,
    pub march_steps: u32,
    pub subframe: u32,
    pub inverse_ground_fade: f32,
    pub ground_footprint: [f32; 8],
    pub zeros: [u32; 4],
    pub unused: [u32; 2],
    pub fine_fog_threshold: f32,
    pub fine_fog_steps: f32,
    pub fog_noise: NoiseBlock,
    pub tile_size: [f32; 2],
    pub tile_inset: f32,
    pub froxel_slices: f32,
    pub fog_extinction: Vec3,
    pub diffuse_light_scale: f32,
    pub fog_albedo: Vec4,
    pub ambient: Vec4,
    pub sky_mean: Vec4,
    pub sky_flow: Vec4,
    pub lattice_knots: [Vec4; LATTICE_SEGMENTS as usize + 1],
    pub lattice_slopes: [Vec4; LATTICE_SEGMENTS as usize],
    pub lights: [LightBlock; MAX_LIGHTS as usize],
    pub volumes: [VolumeBlock; MAX_VOLUMES as usize],
    pub shadows: [ShadowBlock; 2 * MAX_SHADOWS as usize],
}

impl ViewBlock {
    pub fn new(
        scene: &PreparedScene,
        viewpoint: &Viewpoint,
        config: &PassConfig,
        resources: &Resources,
    ) -> Self {
        let (source, frustum, eye) = (scene.source, &viewpoint.frustum, viewpoint.eye);
        let (space, fog) = (source.color_space, source.fog.clone().unwrap_or_default());
        let up = source.up_axis();
        let clipping = scene.clipping(viewpoint);
        let mut block = Self {
            clip_from_offset: clipping.clip_from_offset(),
            depth_range: [clipping.near, clipping.far],
            shift: frustum.shift,
            background: config.background,
            forward: frustum.forward.into(),
            far: frustum.far,
            right: frustum.right.into(),
            weight_distance: viewpoint.focus,
            down: frustum.down.into(),
            scatter: scene.scatter(),
            fog_color: config.fog_color,
            fog_density: fog.density_in_effect(),
            fog_end: fog.end,
            // Where `start` equals `end`, this makes the ramp a step.
            fog_inverse_length: (fog.end - fog.start).recip().clamp(-1e25, 1e25),
            fog_falloff: fog.falloff,
            height_in_fog: (up.height_of(eye) - fog.level()) as f32,
            inverse_size: config.attachments.size.map(|side| 1.0 / side as f32),
            froxel_focus: 2.0 * viewpoint.focus,
            anisotropy: fog.anisotropy,
            fog_extinction: fog.medium().extinction,
            fog_albedo: fog.medium().albedo.extend(0.0),
            ambient: source.ambient.resolve(space),
            light_count: scene.lights.len() as u32,
            subframe: scene.subframe.index,
            march_steps: scene.volumetrics.march.steps,
            external_depth: scene.external_depth().map_or(Vec4::ZERO, |depth| depth.mapping),
            ..Self::zeroed()
        };
        if let Some((level, ground)) = scene.ground_level.zip(source.ground.as_ref()) {
            let height = (level - up.height_of(eye)) as f32;
            // The ground is visible only from above.
            let is_seen = if frustum.orthographic {
                frustum.forward.dot(up.direction().into()) < -1e-6
            } else {
                height < 0.0
            };
            (block.ground_height, block.ground_opacity) =
                if is_seen { (height, ground.opacity) } else { (-1.0, 0.0) };
            if let Some(footprint) = source.shadow_footprint() {
                block.ground_footprint = footprint.reaches_from(eye);
                block.inverse_ground_fade = ground.fade.max(1e-30).recip();
            }
            block.ambient_luminance = luminance(source.ambient.resolve(space).xyz());
        }
        if let Some(DeviceEnvironment { atlas, scales, .. }) = &resources.environment {
            let settings = source.environment.as_ref();
            let (intensity, background_intensity, degrees) = settings.map_or((0.0, 0.0, 0.0), |it| {
                (it.intensity, it.background_intensity, it.rotation_at(scene.time))
            });
            block.environment_rotation = Vec2::from_angle(degrees.to_radians());
            block.inverse_atlas_size = atlas.size().map(|side| 1.0 / side as f32);
            block.panorama_size = scales.panorama_size.map(|side| side as f32);
            block.environment_scale = scales.scale * background_intensity;
            block.ambient += (scales.mean * intensity).extend(0.0);
            block.environment_light = scales.scale * intensity;
            block.inverse_environment_power = scales.scale / scales.power.max(1e-20);
        }
        for (slot, light) in block.lights.iter_mut().zip(&scene.lights) {
            *slot = LightBlock::new(light, eye, space);
        }
        block
    }

    /// The same view with its picture moved by `offset`, in clip space.
    pub fn shifted(&self, offset: Vec2) -> Self {
        let clip_from_offset = Mat4::from_translation(offset.extend(0.0)) * self.clip_from_offset;
        Self { clip_from_offset, shift: self.shift + offset, ..*self }
    }

    /// The uniforms for drawing from a light's point of view. Positions are still camera-relative.
    pub fn seen_by_light(frustum: &Frustum) -> Self {
        let [forward, right, down] = [frustum.forward, frustum.right, frustum.down].map(Vec3::from);
        Self { clip_from_offset: frustum.clip_from_offset(), forward, right, down, ..Self::zeroed() }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LightBlock {
    pub position: Vec3,
    pub inverse_range_squared: f32,
    pub backward: Vec3,
    pub is_local: u32,
    pub color: Vec3,
    pub cone_scale: f32,
    pub specular: Vec3,
    pub cone_offset: f32,
    pub attenuation: [f32; 3],
    pub falloff: f32,
}

impl LightBlock {
    pub fn new(light: &Light, eye: DVec3, space: ColorSpace) -> Self {
        // The squared chord, 2 (1 - cos), keeps the precision that a cosine loses in a narrow beam.
        let chord_squared = |degrees: f32| (2.0 * (degrees.max(1e-4).to_radians() / 2.0).sin()).powi(2);
        let (inner, outer) = (chord_squared(light.inner_angle), chord_squared(light.outer_angle));
        // Where the two angles are equal, the ramp is short but has a length.
        let ramp = (outer - inner).max((0.01 * outer).min(0.002));
        let cone_scale = if light.kind == LightKind::Spot { 1.0 / ramp } else { 0.0 };
        Self {
            position: light.offset_from(eye).into(),
            inverse_range_squared: light.range.map_or(0.0, |range| (range * range).max(1e-30).recip()),
            backward: -Vec3::from(light.forward()),
            is_local: (light.kind != LightKind::Directional).into(),
            color: light.diffuse(space),
            cone_scale,
            specular: light.highlight(space),
            cone_offset: if light.kind == LightKind::Spot { outer * cone_scale } else { 1.0 },
            attenuation: light.attenuation.unwrap_or_default(),
            falloff: light.falloff.unwrap_or(2.0),
        }
    }

    /// The factor on a lamp's inverse square, as `range_and_cone` in `lights.glsl` gives it.
    pub fn range_and_cone(&self, to_light: Vec3, distance_squared: f32) -> f32 {
        let cone =
            (self.cone_offset - to_light.distance_squared(self.backward) * self.cone_scale).clamp(0.0, 1.0);
        let range_fraction_squared = distance_squared * self.inverse_range_squared;
        let divisor =
            Vec3::from(self.attenuation).dot(Vec3::new(1.0, distance_squared.sqrt(), distance_squared));
        let window = match divisor > 0.0 {
            true => f32::from(range_fraction_squared <= 1.0) * (distance_squared / divisor).min(1e30),
            false => (1.0 - range_fraction_squared.powi(2)).max(0.0),
        };
        match cone {
            0.0 | 1.0 => window * cone,
            _ => window * cone.powf(self.falloff),
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ShadowBlock {
    pub map_from_offset: Mat4,
    pub cascades: [Vec4; CASCADES as usize],
    pub nearest_depths: [f32; CASCADES as usize],
    pub texel: f32,
    pub inverse_side: f32,
    pub is_cascaded: u32,
    pub is_cube: u32,
    pub depth_range: [f32; 2],
    pub radius: f32,
    pub _padding: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct NoiseBlock {
    pub shift: Vec3,
    pub frequency: f32,
    pub amount: f32,
    pub _padding: [u32; 3],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct VolumeBlock {
    pub volume_from_offset: [Vec4; 3],
    pub color: Vec3,
    pub density: f32,
    pub noise: NoiseBlock,
    pub map_size: Vec3,
    pub map_start: f32,
    pub margin: Vec3,
    pub crowding: f32,
    pub is_box: u32,
    pub softness: f32,
    pub stride: f32,
    pub first_tile: i32,
    pub extinction: Vec3,
    pub anisotropy: f32,
    pub albedo: Vec3,
    pub map_floor: f32,
    pub transfer_row: i32,
    pub is_fire: u32,
    pub is_shaded: u32,
    pub skips_empty_cells: u32,
}
