//! The volumes and the noise in a view's block, laid out as in `view.glsl`.

use bytemuck::Zeroable;
use glam::{DMat3, DVec3, Vec3, Vec4};

use crate::render::frustum::{Viewpoint, rows_of};
use crate::render::pipeline::constants::NOISE_PERIOD;
use crate::render::resources::Resources;
use crate::render::snapshot::PreparedScene;
use crate::render::view::{NoiseBlock, PassConfig, ViewBlock, VolumeBlock};
use crate::scene::{Fog, FogMode, LightKind, Noise, PlacedVolume};

/// A pixel is marched by itself where the froxels around it differ by about this much of the display's range.
const FINE_FOG_THRESHOLD: f32 = 0.008;

impl ViewBlock {
    pub fn set_media(
        &mut self,
        scene: &PreparedScene,
        viewpoint: &Viewpoint,
        config: &PassConfig,
        resources: &Resources,
    ) {
        let (size, frustum) = (config.attachments.size, &viewpoint.frustum);
        let (columns, slices) =
            scene.volumetrics.froxels(&resources.device.capabilities, size, config.scatter);
        self.column_width = (size[0] as f32 / columns[0] as f32).max(size[1] as f32 / columns[1] as f32);
        self.froxel_slices = slices as f32;
        // Subframes that share one march let it be as fine as all of them together.
        let quality = scene.subframes_per_view() as f32;
        let marches_all =
            (scene.volumetrics.is_shaped && quality > 1.0) || scene.volumetrics.has_transfer_functions;
        let has_sharp_light = config.scatter
            && scene.lights.iter().any(|it| it.casts_shadows() || it.kind != LightKind::Directional);
        self.fine_fog_threshold = if marches_all { 0.0 } else { FINE_FOG_THRESHOLD / quality };
        if scene.volumetrics.may_have_fine_fog
            && (quality > 1.0 || ((has_sharp_light || marches_all) && self.column_width > 1.0))
        {
            self.fine_fog_steps = quality.powf(0.25);
        }
        if let Some(fog) = scene.source.world_fog() {
            self.fog_noise = NoiseBlock::new(fog.active_noise(), viewpoint.eye, scene.time);
            self.fog_crowding = crowding(fog, viewpoint.focus);
        }
        if let Some(tiles) = scene.volumetrics.tiles {
            (self.tiles_across, self.tile_inset) = (tiles.count[0], 0.5 / tiles.side as f32);
            self.tile_size = tiles.count.map(|count| 1.0 / count as f32);
        }

        if let Some(light) = &resources.diffuse_light {
            (self.diffuse_light_scale, self.sky_mean, self.sky_flow) =
                (light.scale, light.sky_mean.extend(0.0), light.sky_flow.extend(0.0));
            self.lattice_knots = light.knots.map(|knot| (knot - viewpoint.eye).as_vec3().extend(0.0));
            self.lattice_slopes = light.slopes.map(|slope| slope.extend(0.0));
        }

        let column = 2.0 * frustum.down.length() / columns[1] as f32;
        let (mut next_tile, mut next_row) = (0, 0);
        for (slot, volume) in self.volumes.iter_mut().zip(&scene.volumes) {
            let distance =
                if frustum.orthographic { 1.0 } else { volume.centre.distance(viewpoint.eye) as f32 };
            *slot = VolumeBlock::new(volume, scene, viewpoint.eye, column * distance, resources);
            (slot.first_tile, slot.transfer_row) = (-1, -1);
            if let Some(tiles) = scene.volumetrics.tiles.filter(|_| volume.is_shaped() && !volume.is_fire) {
                (slot.first_tile, next_tile) = (next_tile, next_tile + tiles.for_each_volume as i32);
            }
            if volume.transfer.is_some() {
                (slot.transfer_row, next_row) = (if volume.is_empty() { -1 } else { next_row }, next_row + 2);
            }
        }
    }
}

/// Controls the spacing of froxel slices: half lie before an optical depth of 1 / crowding, the focus in thin fog.
fn crowding(fog: &Fog, focus: f32) -> f32 {
    // Height fog may be thousands of times as thick below the focus as on the way there.
    (fog.density_in_effect() * focus).recip().clamp(0.5, if fog.mode == FogMode::Height { 3.0 } else { 1e6 })
}

impl NoiseBlock {
    fn new(noise: Option<Noise>, eye: DVec3, time: f64) -> Self {
        let Some(Noise { amount, scale, wind, seed }) = noise else { return Self::zeroed() };
        // As in noise.glsl. No axis of the lattice lies along one of the world's.
        let rotation = DMat3::from_cols_array(&[1.0, 2.0, 2.0, 2.0, 1.0, -2.0, -2.0, 2.0, -1.0]) / 3.0;
        let place = rotation * (eye - Vec3::from(wind).as_dvec3() * time) / f64::from(scale);
        // Roberts's R3 sequence takes each seed to another part of the lattice.
        let part = (DVec3::new(0.819_172_513_396, 0.671_043_606_704, 0.549_700_477_902)
            * (f64::from(seed) + 1.0))
            .fract();
        let period = f64::from(NOISE_PERIOD);
        let shift = (place + part * period).rem_euclid(DVec3::splat(period)).as_vec3();
        Self { shift, frequency: scale.recip(), amount, ..Self::zeroed() }
    }
}

impl VolumeBlock {
    /// `column` is the width of a froxel at the volume's distance.
    fn new(
        volume: &PlacedVolume,
        scene: &PreparedScene,
        eye: DVec3,
        column: f32,
        resources: &Resources,
    ) -> Self {
        if volume.is_empty() {
            // An empty volume keeps its slot, so that the pipeline stays the same. No ray intersects this box.
            return Self { volume_from_offset: [Vec4::W; 3], is_box: 1, ..Self::zeroed() };
        }
        let (map, density, sides) = (volume.map.as_ref(), volume.density, volume.sides());
        let place = map.and_then(|map| resources.density_maps.as_ref()?.place_of(map));
        let map_floor = map.map_or(0.0, |map| map.0.floor());
        let (mean, stride, is_empty_at_zero) = match &volume.transfer {
            // Pre-integration needs no shorter steps for a higher density.
            Some(transfer) if volume.is_fire => {
                (0.0, f32::MAX, transfer.at(0.0).x <= 1e-9 * transfer.at(1.0).x)
            }
            Some(transfer) => (0.0, f32::MAX, transfer.at(0.0).w == 0.0),
            None => (
                map.map_or(1.0, |map| map.0.mean),
                0.5 / (density * volume.medium.extinction.max_element()),
                map_floor == 0.0,
            ),
        };
        Self {
            volume_from_offset: rows_of(&volume.volume_from_offset(eye)),
            color: volume.color,
            density,
            noise: NoiseBlock::new(volume.noise, eye, scene.time),
            map_size: place.map_or(Vec3::ZERO, |place| place.size.as_vec3()),
            map_start: place.map_or(0.0, |place| place.first_slice as f32),
            margin: (3.0 * column / sides).clamp(Vec3::splat(0.02), Vec3::splat(0.25)),
            crowding: (0.5 * density * mean).min(3.0 / sides.min_element()),
            is_box: volume.is_box.into(),
            softness: volume.softness,
            stride: volume.noise.map_or(f32::MAX, |noise| noise.scale / 9.0).min(stride),
            first_tile: -1,
            extinction: volume.medium.extinction,
            anisotropy: volume.medium.anisotropy,
            albedo: volume.medium.albedo,
            map_floor,
            transfer_row: -1,
            is_fire: volume.is_fire.into(),
            is_shaded: volume.is_shaded.into(),
            skips_empty_cells: is_empty_at_zero.into(),
        }
    }
}
