//! The blocks that shaders read, laid out as in `view.glsl` and `material.glsl`.
//! A test checks each offset against the SPIR-V.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Mat4, Vec3, Vec3A, Vec4, Vec4Swizzles};

use super::PreparedScene;
use super::culling::{Frustum, Viewpoint, rows_of};
use super::pass_config::PassConfig;
use super::primitive::Primitive;
use super::shadow_fit::ShadowFit;
use crate::Result;
use crate::gpu::{Arena, Slice};
use crate::render::pipeline::constants::{CASCADES, MAX_LIGHTS, MAX_MAPS, MAX_SHADOWS, MAX_VOLUMES};
use crate::render::resources::{Resources, Textures};
use crate::scene::{ColorSpace, FogVolume, Light, LightKind, Scene, Shading, VolumeShape, limits};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ViewBlock {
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
    pub anisotropy: f32,
    _padding: [u32; 3],
    pub lights: [LightBlock; MAX_LIGHTS as usize],
    pub volumes: [VolumeBlock; MAX_VOLUMES as usize],
    pub shadows: [ShadowBlock; MAX_SHADOWS as usize],
}

impl ViewBlock {
    pub fn new(
        scene: &PreparedScene,
        viewpoint: &Viewpoint,
        config: &PassConfig,
        shadows: &ShadowFit,
    ) -> Self {
        let (source, frustum, eye) = (scene.source, &viewpoint.frustum, viewpoint.eye);
        let (space, fog) = (source.color_space, source.fog.clone().unwrap_or_default());
        let mut block = Self {
            clip_from_offset: viewpoint.clip_from_offset(scene),
            background: config.background,
            forward: frustum.forward.into(),
            far: frustum.far,
            right: frustum.right.into(),
            weight_distance: viewpoint.focus,
            down: frustum.down.into(),
            scatter: scene.scatter(),
            fog_color: config.fog_color,
            fog_density: fog.density,
            fog_end: fog.end,
            // Where `start` equals `end`, this makes the ramp a step.
            fog_inverse_length: (fog.end - fog.start).recip().clamp(-1e25, 1e25),
            fog_falloff: fog.falloff,
            height_in_fog: (eye.y - fog.level()) as f32,
            inverse_size: config.attachments.size.map(|side| 1.0 / side as f32),
            froxel_reach: shadows.reach,
            froxel_focus: 2.0 * viewpoint.focus,
            anisotropy: fog.anisotropy,
            ..Self::zeroed()
        };
        for (slot, light) in block.lights.iter_mut().zip(&scene.lights) {
            *slot = LightBlock::new(light, eye, space);
        }
        for (slot, volume) in block.volumes.iter_mut().zip(&source.fog_volumes) {
            *slot = VolumeBlock::new(volume, eye, space);
        }
        for (slot, cascades) in block.shadows.iter_mut().zip(&shadows.maps) {
            *slot = ShadowBlock::new(cascades, shadows.side);
        }
        block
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
}

impl LightBlock {
    fn new(light: &Light, eye: DVec3, space: ColorSpace) -> Self {
        let [inner, outer] = [light.inner_angle, light.outer_angle].map(|angle| angle.to_radians().cos());
        let cone_scale = if light.kind == LightKind::Spot { 1.0 / (inner - outer).max(0.001) } else { 0.0 };
        Self {
            position: light.offset_from(eye).into(),
            inverse_range_squared: light.range.map_or(0.0, |range| (range * range).max(1e-30).recip()),
            backward: -Vec3::from(light.forward()),
            is_local: (light.kind != LightKind::Directional).into(),
            color: light.diffuse(space),
            cone_scale,
            specular: light.highlight(space),
            cone_offset: if light.kind == LightKind::Spot { -outer * cone_scale } else { 1.0 },
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct VolumeBlock {
    pub volume_from_offset: [Vec4; 3],
    pub color: Vec3,
    pub density: f32,
    pub is_box: u32,
    _padding: [u32; 3],
}

impl VolumeBlock {
    fn new(volume: &FogVolume, eye: DVec3, space: ColorSpace) -> Self {
        if volume.density == 0.0 || volume.scale.iter().any(|side| side.abs() < 1.0 / limits::MAGNITUDE) {
            // It keeps its slot, so that no other pipeline is needed: a box that no ray meets.
            return Self { volume_from_offset: [Vec4::W; 3], is_box: 1, ..Self::zeroed() };
        }
        // The determinant of a very small or large volume is beyond a 32-bit float.
        let volume_from_offset = volume.offset_from_volume(eye).as_daffine3().inverse();
        Self {
            volume_from_offset: rows_of(&volume_from_offset.as_affine3a()),
            color: volume.color.resolve(space).xyz(),
            density: volume.density,
            is_box: (volume.shape == VolumeShape::Box).into(),
            _padding: [0; 3],
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ShadowBlock {
    pub map_from_offset: Mat4,
    pub cascades: [Vec4; CASCADES as usize],
    pub texel: f32,
    pub inverse_side: f32,
    pub is_cascaded: u32,
    _padding: u32,
}

impl ShadowBlock {
    fn new(cascades: &[Frustum], side: u32) -> Self {
        let widest = &cascades[0];
        let texels = side / cascades.len().isqrt() as u32;
        let mut block = Self {
            map_from_offset: widest.clip_from_offset(),
            texel: 2.0 * widest.right.length().max(widest.down.length()) / texels as f32,
            inverse_side: 1.0 / side as f32,
            is_cascaded: (cascades.len() > 1).into(),
            ..Self::zeroed()
        };
        for (slot, cascade) in block.cascades.iter_mut().zip(cascades) {
            let across = |vector: Vec3A, axis: Vec3A| vector.dot(axis) / axis.length_squared();
            let shift = widest.origin - cascade.origin;
            let (right, down) = (cascade.right, cascade.down);
            *slot = Vec4::new(
                across(widest.right, right),
                across(widest.down, down),
                across(shift, right),
                across(shift, down),
            );
        }
        block
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MaterialBlock {
    pub color: Vec4,
    pub ambient: Vec3,
    pub shininess: f32,
    pub specular: Vec3,
    pub alpha_cutoff: f32,
    pub emissive: Vec3,
    pub metallic: f32,
    pub blend_constant: Vec4,
    pub roughness: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub transmission: f32,
    pub equation: u32,
    pub ambient_tint: f32,
    pub last_filtered_level: f32,
    _padding: u32,
    pub uv_transforms: [[Vec4; 2]; MAX_MAPS as usize],
}

impl MaterialBlock {
    pub fn new(primitive: &Primitive, scene: &Scene, textures: &Textures) -> Self {
        let (surface, space) = (&primitive.surface, scene.color_space);
        let color = surface.color.resolve(space);
        // Pbr applies the surface's colour to ambient light by itself.
        let usual_ambient = if surface.shading == Shading::Pbr { Vec4::ONE } else { color };
        let ambient = surface.ambient.map_or(usual_ambient, |ambient| ambient.resolve(space));
        let mut uv_transforms = [[Vec4::ZERO; 2]; MAX_MAPS as usize];
        for (slot, map) in uv_transforms.iter_mut().zip(primitive.maps().into_iter().flatten()) {
            let (rows, shift) =
                (primitive.uv_transform(map).matrix2.transpose(), map.uv_transform.translation);
            *slot = [
                rows.x_axis.extend(shift.x).extend(map.uv_set.into()),
                rows.y_axis.extend(shift.y).extend(0.0),
            ];
        }
        Self {
            color,
            ambient: (ambient * scene.ambient.resolve(space)).xyz(),
            shininess: surface.shininess,
            specular: surface.specular.resolve(space).xyz(),
            alpha_cutoff: surface.alpha_cutoff.unwrap_or(0.0),
            emissive: surface.emissive.resolve(space).xyz(),
            metallic: surface.metallic,
            blend_constant: primitive.blend_constant(space),
            roughness: surface.roughness,
            normal_scale: surface.imported.normal_scale,
            occlusion_strength: surface.imported.occlusion_strength,
            transmission: surface.imported.transmission,
            equation: primitive.blending.packed(),
            ambient_tint: surface.ambient.is_none().into(),
            last_filtered_level: last_filtered_level(primitive, space, textures).unwrap_or(f32::MAX),
            _padding: 0,
            uv_transforms,
        }
    }
}

/// Of a cut-out with a mipmapped texture.
fn last_filtered_level(primitive: &Primitive, space: ColorSpace, textures: &Textures) -> Option<f32> {
    primitive.surface.alpha_cutoff.and(primitive.surface.color_map.as_ref())?.sampling.mip?;
    let (pixels, usage) = primitive.textures(space).next().filter(|_| primitive.target.is_none())?;
    Some(textures.get(pixels, usage).last_filtered_level)
}

/// Writes a block for each of the scene's primitives.
pub fn write_materials(
    arena: &mut Arena,
    scene: &PreparedScene,
    Resources { device, textures, .. }: &Resources,
) -> Result<Vec<Slice>> {
    let size = size_of::<MaterialBlock>();
    let (stride, count) =
        (size.next_multiple_of(device.capabilities.uniform_alignment as usize), scene.primitives.len());
    let all = arena.write(count * stride, |bytes| {
        for (slot, primitive) in bytes.chunks_mut(stride).zip(&scene.primitives) {
            slot[..size].copy_from_slice(bytemuck::bytes_of(&MaterialBlock::new(
                primitive,
                scene.source,
                textures,
            )));
        }
    })?;
    Ok((0..count)
        .map(|index| Slice { offset: all.offset + (index * stride) as u64, ..all.clone() })
        .collect())
}
