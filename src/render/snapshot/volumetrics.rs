//! Which of the costlier ways of drawing fog and shadows a scene needs.

use super::primitive::Primitive;
use crate::gpu::{Capabilities, choose};
use crate::render::pipeline::constants::TRANSFER_BISECTIONS;
use crate::scene::{Light, LightKind, PlacedVolume, Scene};

/// The number of froxel slices when the froxels hold only light shafts.
const SHAFT_SLICES: u32 = 64;

#[derive(Default)]
pub struct Volumetrics {
    /// Some fog has noise, a soft edge or a density map.
    pub is_shaped: bool,
    /// Some volume has a colour map, or is a fire. Either may have detail as fine as the pixels.
    pub has_transfer_functions: bool,
    pub is_colored: bool,
    pub self_shadow: bool,
    multiple_scattering: bool,
    /// Bit masks of the lights with soft shadows, and of those with tinted shadows.
    pub soft_lights: u32,
    pub tinted_lights: u32,
    /// The light that reaches the fog has no closed form.
    has_uneven_light: bool,
    /// Some pixels may be marched by themselves. This holds whatever `fog.scatter` is, so that the layout stays.
    pub may_have_fine_fog: bool,
    /// The number of participating media: the world's fog and the volumes.
    media: u32,
    pub march: MarchBudget,
    /// The layout of the fog's shadow atlas, if a shaped volume casts a shadow.
    pub tiles: Option<Tiles>,
}

/// An atlas with a tile for each pair of a shaped volume and a light.
#[derive(Clone, Copy)]
pub struct Tiles {
    pub for_each_volume: u32,
    /// The numbers of tiles across and down.
    pub count: [u32; 2],
    pub side: u32,
    pub slices: u32,
}

/// Bounds the work of `march.comp`, since a system resets a GPU that spends two seconds on one submission.
/// Work is counted in iterations of the shader's inner loops.
#[derive(Clone, Copy, Default)]
pub struct MarchBudget {
    /// The most ray-marching steps in one column.
    pub steps: u32,
    iterations_per_step: u32,
}

impl MarchBudget {
    const MAX_STEPS: u32 = 1500;

    fn new(
        device: &Capabilities,
        source: &Scene,
        volumes: &[PlacedVolume],
        lights: u32,
        soft_lights: u32,
    ) -> Self {
        // A loop of n iterations counts as n + 1, as it does toward lavapipe's limit.
        let over_pairs = (lights + 2) * (volumes.len() as u32 + 1);
        let for_pairs =
            over_pairs * (u32::from(source.has_self_shadow()) + u32::from(source.has_mixed_media()));
        // A march ends after a few thick steps, so their bisections hardly count.
        let for_shading =
            |volume: &PlacedVolume| if volume.is_shaded { 6 + lights + TRANSFER_BISECTIONS / 2 } else { 0 };
        let iterations_per_step = 12
            + 2 * (volumes.len() as u32 + lights)
            + 80 * soft_lights
            + for_pairs
            + volumes.iter().map(for_shading).sum::<u32>();
        let steps = (choose::iterations_per_thread(device) / iterations_per_step).min(Self::MAX_STEPS);
        Self { steps, iterations_per_step }
    }

    /// How many rows of a grid that is `columns` wide go into one submission.
    pub fn rows_per_submission(self, columns: u32) -> u32 {
        let per_row = u64::from(columns) * u64::from(self.steps * self.iterations_per_step);
        (choose::ITERATIONS_PER_SUBMISSION / per_row) as u32
    }
}

impl Volumetrics {
    pub fn new(
        device: &Capabilities,
        source: &Scene,
        volumes: &[PlacedVolume],
        lights: &[Light],
        primitives: &[Primitive],
    ) -> Self {
        let (fog, multiple_scattering) = (source.world_fog(), source.has_multiple_scattering());
        let bits = |has: &dyn Fn(&Light) -> bool| {
            lights
                .iter()
                .filter(|light| light.casts_shadows())
                .rev()
                .fold(0, |bits, light| bits << 1 | u32::from(has(light)))
        };
        let soft_lights = bits(&|light| light.radius > 0.0);
        let tinted_lights =
            bits(&|light| light.tinted_shadows && primitives.iter().any(Primitive::tints_light));
        let (self_shadow, has_sky) = (source.has_self_shadow(), source.is_lit_by_environment());

        let shaped_volumes =
            volumes.iter().filter(|volume| volume.is_shaped() && !volume.is_fire).count() as u32;
        let for_each_volume = lights.len() as u32 + u32::from(has_sky && !multiple_scattering);
        let tiles =
            Some(shaped_volumes * for_each_volume).filter(|&tiles| self_shadow && tiles > 0).map(|tiles| {
                let across = (tiles - 1).isqrt() + 1;
                let (side, slices) = choose::fog_shadow_tile(device, across, source.subframes());
                Tiles { for_each_volume, count: [across, tiles.div_ceil(across)], side, slices }
            });
        let has_transfer_functions = volumes.iter().any(|volume| volume.transfer.is_some());
        let is_shaped = volumes.iter().any(PlacedVolume::is_shaped)
            || fog.is_some_and(|fog| fog.active_noise().is_some());
        let media = volumes.len() as u32 + u32::from(fog.is_some_and(|fog| fog.is_medium()));
        let is_marched = is_shaped || self_shadow || has_sky || source.has_mixed_media();
        let has_sharp_light =
            |it: &Light| it.casts_shadows() || (is_marched && it.kind != LightKind::Directional);
        Self {
            is_shaped,
            has_transfer_functions,
            is_colored: source.has_colored_fog(),
            multiple_scattering,
            may_have_fine_fog: media > 0
                && !device.is_for_drafts
                && (lights.iter().any(has_sharp_light)
                    || has_transfer_functions
                    || (is_shaped && source.subframes() > 1)),
            self_shadow,
            soft_lights,
            tinted_lights,
            has_uneven_light: self_shadow
                || has_sky
                || source.has_mixed_media()
                || soft_lights | tinted_lights != 0,
            media,
            march: MarchBudget::new(device, source, volumes, lights.len() as u32, soft_lights.count_ones()),
            tiles,
        }
    }

    /// Whether the froxels hold the fog itself.
    pub fn is_marched(&self, is_lit: bool) -> bool {
        self.is_shaped || (is_lit && self.has_uneven_light)
    }

    /// The columns and the slices of the froxels, for a picture of `size`.
    pub fn froxels(&self, device: &Capabilities, size: [u32; 2], is_lit: bool) -> ([u32; 2], u32) {
        let most_slices = (device.max_grid_side / self.sets_of_slices()).min(256);
        let for_each_medium = if self.has_transfer_functions { 64 } else { 32 };
        let (columns, slices) = match self.is_marched(is_lit) {
            true => (choose::marched_columns(device), (for_each_medium * (1 + self.media)).min(most_slices)),
            false => (choose::froxel_columns(device), SHAFT_SLICES),
        };
        let columns =
            if device.is_for_drafts { (size[0].max(size[1]) / 3).clamp(32, columns) } else { columns };
        // Drafts change their size, and lavapipe compiles a shader again when a side of its image becomes a power of two.
        let odd = u32::from(device.is_for_drafts);
        (size.map(|side| ((side * columns).div_ceil(size[0].max(size[1])) | odd).min(side)), slices)
    }

    /// Shaped fog of a colour keeps its transmittance in a second set of slices.
    pub fn sets_of_slices(&self) -> u32 {
        1 + u32::from(self.is_shaped && self.is_colored)
    }

    /// The indices of the fog's shadows, the tint maps and the diffuse light among the view's 3D images, or 0 if absent.
    pub fn grid_places(&self) -> [u32; 3] {
        places_of([self.tiles.is_some(), self.tinted_lights != 0, self.multiple_scattering])
    }
}

/// Numbers the images that are present from 1, and gives the others 0.
pub fn places_of<const N: usize>(are_present: [bool; N]) -> [u32; N] {
    let mut last = 0;
    are_present.map(|is_present| {
        last += u32::from(is_present);
        if is_present { last } else { 0 }
    })
}
