//! The block that shaders read for each primitive, laid out as in `material.glsl`.
//! A test checks each offset against the SPIR-V.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::Result;
use crate::gpu::{Arena, Slice};
use crate::render::pipeline::constants::{MAX_MAPS, WRAP_CLAMP, WRAP_MIRROR, WRAP_REPEAT};
use crate::render::resources::{Resources, Textures};
use crate::render::snapshot::{PreparedScene, Primitive, SpriteSource};
use crate::scene::{ColorSpace, Emitter, Shading, Texture, Wrap};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MaterialBlock {
    pub unread: [u32; 4],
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
    pub inverse_soft: f32,
    pub depth_bias: f32,
    pub ior: f32,
    pub thickness: f32,
    pub point_size: f32,
    pub ambient_reflectance: Vec3,
    pub specular_weight: f32,
    pub f0: Vec3,
    pub clearcoat: f32,
    pub absorption: Vec3,
    pub clearcoat_roughness: f32,
    pub sheen_color: Vec3,
    pub sheen_roughness: f32,
    pub film_thickness: [f32; 2],
    pub iridescence: f32,
    pub iridescence_ior: f32,
    pub anisotropy_rotation: Vec2,
    pub anisotropy: f32,
    pub clearcoat_normal_scale: f32,
    pub maps: [MapBlock; MAX_MAPS as usize],
}

impl MaterialBlock {
    pub fn new(
        primitive: &Primitive,
        PreparedScene { source: scene, time, .. }: &PreparedScene,
        Resources { textures, environment, .. }: &Resources,
    ) -> Self {
        let (surface, imported, space) = (&primitive.surface, primitive.surface.imported, scene.color_space);
        let color = surface.color.resolve(space);
        // Pbr applies the surface's colour to ambient light by itself.
        let usual_ambient = if surface.shading == Shading::Pbr { Vec4::ONE } else { color };
        let ambient = surface.ambient.map_or(usual_ambient, |ambient| ambient.resolve(space));
        // Direct3D's lighting cannot sample the environment, so it takes the mean as ambient light.
        let evened = environment
            .as_ref()
            .zip(scene.environment.as_ref())
            .filter(|_| surface.shading == Shading::Direct3d9);
        let evened = evened.map_or(Vec3::ZERO, |(map, settings)| map.scales.mean * settings.intensity);
        let mut maps = [MapBlock::zeroed(); MAX_MAPS as usize];
        for (slot, map) in maps.iter_mut().zip(primitive.maps().into_iter().flatten()) {
            *slot = MapBlock::new(primitive, map, *time);
        }
        Self {
            unread: [0; 4],
            color,
            ambient: ambient.xyz() * (scene.ambient.resolve(space).xyz() + evened),
            shininess: surface.shininess,
            specular: surface.specular.resolve(space).xyz(),
            alpha_cutoff: surface.alpha_cutoff.unwrap_or(0.0),
            emissive: surface.emissive.resolve(space).xyz(),
            metallic: surface.metallic,
            blend_constant: primitive.blend_constant(space),
            roughness: surface.roughness,
            normal_scale: surface.imported.normal_scale,
            occlusion_strength: surface.imported.occlusion_strength,
            transmission: surface.transmission,
            equation: primitive.blending.packed(),
            ambient_tint: surface.ambient.is_none().into(),
            last_filtered_level: last_filtered_level(primitive, space, textures).unwrap_or(f32::MAX),
            inverse_soft: surface.soft.max(1e-30).recip(),
            depth_bias: surface.depth_bias,
            ior: surface.ior,
            thickness: surface.thickness,
            point_size: primitive.point_size,
            ambient_reflectance: ambient.xyz(),
            specular_weight: imported.specular_weight,
            f0: ((surface.ior - 1.0) / (surface.ior + 1.0)).powi(2) * Vec3::from(imported.specular_color),
            clearcoat: surface.clearcoat,
            absorption: surface.absorption(space),
            clearcoat_roughness: surface.clearcoat_roughness,
            sheen_color: surface.sheen_color.resolve(space).xyz(),
            sheen_roughness: surface.sheen_roughness,
            film_thickness: imported.iridescence_thickness,
            iridescence: surface.iridescence,
            iridescence_ior: imported.iridescence_ior,
            anisotropy_rotation: Vec2::from_angle(imported.anisotropy_rotation),
            anisotropy: surface.anisotropy,
            clearcoat_normal_scale: imported.clearcoat_normal_scale,
            maps,
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MapBlock {
    pub uv_transform: [Vec4; 2],
    pub frames: [u32; 2],
    pub wrap: [u32; 2],
    pub first_frame: f32,
    pub frame_rate: f32,
    pub has_mipmaps: u32,
    _padding: u32,
}

impl MapBlock {
    fn new(primitive: &Primitive, map: &Texture, time: f64) -> Self {
        let rows = primitive.uv_transform(map).matrix2.transpose();
        let shift = map.uv_transform.translation + map.scrolled(time);
        // A time such as 7 / 24 may fall just short of its frame.
        let now = (time * f64::from(map.fps.unwrap_or(0.0)) + 1e-6)
            .floor()
            .rem_euclid(map.frame_count().into()) as f32;
        let (first_frame, frame_rate) = match primitive.sprites {
            None => (now, 0.0),
            Some(SpriteSource::Batch) => (now, 1.0),
            Some(SpriteSource::Emitter { lifetime }) => (
                0.0,
                map.fps.map_or(map.frame_count() as f32, |fps| fps * lifetime) / Emitter::LIFE_STEPS as f32,
            ),
        };
        Self {
            uv_transform: [
                rows.x_axis.extend(shift.x).extend(map.uv_set as f32),
                rows.y_axis.extend(shift.y).extend(0.0),
            ],
            frames: map.frames,
            wrap: map.sampling.wrap.map(|wrap| match wrap {
                Wrap::Repeat => WRAP_REPEAT,
                Wrap::Mirror => WRAP_MIRROR,
                Wrap::Clamp | Wrap::Border => WRAP_CLAMP,
            }),
            first_frame,
            frame_rate,
            has_mipmaps: map.sampling.mip.is_some().into(),
            _padding: 0,
        }
    }
}

/// The highest level of detail that preserves coverage, for an alpha-tested, mipmapped texture.
fn last_filtered_level(primitive: &Primitive, space: ColorSpace, textures: &Textures) -> Option<f32> {
    let texture = primitive
        .surface
        .alpha_cutoff
        .and(primitive.surface.texture)
        .filter(|it| it.sampling.mip.is_some())?;
    let (pixels, (_, usage)) = (texture.pixels()?, primitive.maps_with_usage(space).next()?);
    Some(textures.get(pixels, usage).last_filtered_level)
}

/// Writes a block for each of the scene's primitives.
pub fn write_materials(
    arena: &mut Arena,
    scene: &PreparedScene,
    resources: &Resources,
) -> Result<Vec<Slice>> {
    // No shader reads past the maps that it has, so the next block may begin there.
    let used = |primitive: &Primitive| {
        offset_of!(MaterialBlock, maps) + primitive.maps().iter().flatten().count() * size_of::<MapBlock>()
    };
    let mut end = 0_usize;
    let places = scene.primitives.iter().map(|primitive| {
        let start = end.next_multiple_of(resources.device.capabilities.uniform_alignment as usize);
        end = start + used(primitive);
        start..end
    });
    let places: Vec<_> = places.collect();
    let all = arena.write(end + size_of::<MaterialBlock>(), |bytes| {
        for (place, primitive) in places.iter().zip(&scene.primitives) {
            let block = MaterialBlock::new(primitive, scene, resources);
            bytes[place.clone()].copy_from_slice(&bytemuck::bytes_of(&block)[..place.len()]);
        }
    })?;
    Ok(places.iter().map(|place| Slice { offset: all.offset + place.start as u64, ..all.clone() }).collect())
}
