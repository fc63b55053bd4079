//! The first step of a frame: from a scene to a [`PreparedFrame`]. All that is decided, and all
//! that can fail, is here. No command is recorded.
//!
//! | file | answers |
//! | --- | --- |
//! | `scene`, `scan`, `poses`, `air`, `primitive`, `maps`, `sprites`, `stand_ins` | What does the scene hold at this moment? |
//! | `view`, `view_desc` | For each camera, the rest in turn: |
//! | `culling` | Which instances does it see, and in which order are they drawn? |
//! | `pass_config`, `tone_map`, `shadow_fit` | Which passes does it need, and what do its shadow maps cover? |
//! | `light`, `tints` | How do the lights reach its surfaces and its fog? |
//! | `occlusion`, `blockers` | How much of the environment's light reaches what it sees? |
//! | `glass` | What lies behind its refracting glass? |
//! | `uniforms`, `media`, `materials`, `view_set` | What do its shaders read? |
//! | `draw_state`, `surface_shaders` | With which pipelines does each pass draw a primitive? |
//! | `draws`, `background` | Which draw calls does that make? |
//! | `composite` | How do transparency and the output pass finish it? |
//! | `inspect` | Which passes give its layers, or explain a pixel? |
//! | `destination`, `lent` | How does the picture reach the host, the window or the caller's image? |
//! | `warm_up` | In a window, which pipelines may later frames need? |
//! | `for_cpu_drivers` | What does a CPU driver want done differently? Skip it at first |

mod air;
mod background;
mod blockers;
mod composite;
mod culling;
mod destination;
mod draw_state;
mod draws;
mod for_cpu_drivers;
mod glass;
mod inspect;
mod lent;
mod light;
mod maps;
pub mod materials;
pub mod media;
pub mod occlusion;
mod pass_config;
mod poses;
mod primitive;
mod scan;
mod scene;
mod shadow_fit;
mod sprites;
mod stand_ins;
mod surface_shaders;
mod tints;
mod tone_map;
pub mod uniforms;
mod view;
mod view_desc;
mod view_set;
mod warm_up;

use std::sync::Arc;

use rustc_hash::FxHashMap;

#[cfg(test)]
pub use culling::SpriteBlock;
pub use culling::{Frustum, Viewpoint, box_along, box_of_sprites_along};
pub use culling::{Owner, Owners};
pub use destination::Delivery;
pub use inspect::{Extras, Inspection, Linear};
pub use lent::Lent;
pub use primitive::{Primitive, RenderPhase};
pub use scene::{PreparedScene, Request};

use super::oit::{OitBuffers, OitFrame};
use super::passes::{PreparedFrame, PreparedView};
use super::resources::{
    Attachments, DeviceBackdrop, DeviceDensityMaps, DeviceEnvironment, Resources, Uploads,
};
use super::software::Trimmer;
use crate::gpu::{Arena, Buffer, Capabilities, Device, MOST_SLOTS, Slice, choose};
use crate::scene::{Geometry, Serial, limits};
use crate::{Error, ErrorKind, Result};
use culling::{InstanceList, SpriteList};
use view_desc::ViewDesc;

/// Prepares frames, and keeps what one leaves for the next.
pub struct Preparer {
    pub(super) resources: Resources,
    // By the names of their views.
    attachments: FxHashMap<String, Attachments>,
    oit_buffers: FxHashMap<String, OitBuffers>,
    refinements: FxHashMap<String, occlusion::Refinement>,
    /// The bytes that all views share for exact transparency.
    fragment_memory: u64,
    /// The views with exact transparency in the frame that was prepared last.
    prepared_oit: Vec<(String, OitFrame)>,
    /// The same for each frame in flight, until their counters have been read.
    submitted_oit: [Vec<(String, OitFrame)>; MOST_SLOTS],
    readbacks: [Option<Arc<Buffer>>; MOST_SLOTS],
    /// The deformed meshes that the latest occlusion was traced against, by their geometries and poses.
    baked: FxHashMap<(Serial, u64), Arc<Geometry>>,
    instance_list: InstanceList,
    sprite_list: SpriteList,
    /// Only for a CPU driver.
    trimmer: Option<Trimmer>,
    warm_up: warm_up::WarmUp,
    /// Those of the latest frame, which have been logged.
    pub(super) warnings: Vec<String>,
    /// Of the frame that was prepared last, if it has layers or explains a pixel.
    pub(super) inspection: Option<Inspection>,
}

/// One frame while it is prepared.
struct FrameState<'a> {
    scene: &'a PreparedScene<'a>,
    /// Which of the frames in flight it is.
    slot: usize,
    in_window: bool,
    arena: &'a mut Arena,
    /// A uniform block for each primitive.
    materials: Vec<Slice>,
    poses: Option<poses::PoseBuffer>,
    /// Those that are prepared, with their places among the scene's targets.
    targets: Vec<(usize, PreparedView)>,
    /// Targets that wait for the ones that they show.
    unfinished_targets: Vec<usize>,
    instances: u64,
    /// No later frame of the same scene would add to its occlusion.
    is_refined: bool,
    inspection: Option<Inspection>,
    warnings: Vec<String>,
}

impl Preparer {
    pub fn new(device: &Arc<Device>, fragment_memory: u64) -> Result<Self> {
        Ok(Self {
            resources: Resources::new(device)?,
            attachments: FxHashMap::default(),
            oit_buffers: FxHashMap::default(),
            refinements: FxHashMap::default(),
            fragment_memory: choose::fragment_memory(&device.capabilities, fragment_memory),
            prepared_oit: Vec::new(),
            submitted_oit: Default::default(),
            readbacks: Default::default(),
            baked: FxHashMap::default(),
            instance_list: InstanceList::default(),
            sprite_list: SpriteList::default(),
            trimmer: device.capabilities.quirks.trim_triangles.then(Trimmer::default),
            warm_up: warm_up::WarmUp::default(),
            warnings: Vec::new(),
            inspection: None,
        })
    }

    /// Stages the scene's new textures. If they are too many for one frame, it stages some and
    /// returns them: upload those, and call again.
    pub fn stage_textures(&mut self, scene: &PreparedScene) -> Result<Option<&Uploads>> {
        let Resources { device, textures, uploads, .. } = &mut self.resources;
        let wanted =
            scene.primitives.iter().flat_map(|primitive| primitive.textures(scene.source.color_space));
        Ok((!textures.update(device, uploads, wanted)?).then_some(&uploads.pending))
    }

    /// After [`stage_textures`](Self::stage_textures).
    pub fn prepare(
        &mut self,
        scene: &PreparedScene,
        delivery: Delivery,
        slot: usize,
        arena: &mut Arena,
    ) -> Result<PreparedFrame> {
        let (picture, in_window) = (ViewDesc::picture(scene), matches!(delivery, Delivery::Window { .. }));
        self.update_resources(scene, &picture)?;
        self.resources.pipelines.evict_idle()?;
        self.resources.pipelines.allows_supersets = in_window;
        self.prepared_oit.clear();

        let materials = materials::write_materials(arena, scene, &self.resources)?;
        let mut frame = FrameState {
            scene,
            slot,
            in_window,
            poses: scene.poses.write(arena)?,
            arena,
            materials,
            targets: Vec::new(),
            unfinished_targets: Vec::new(),
            instances: 0,
            is_refined: true,
            inspection: None,
            warnings: scene.warnings.clone(),
        };
        if self.resources.density_maps.as_ref().is_some_and(|maps| maps.are_coarser) {
            let Capabilities { name, max_grid_side, .. } = &self.resources.device.capabilities;
            frame.warnings.push(format!(
                "a `density_map` is drawn with fewer cells: the maps share one image, which on {name} has at most \
                 {max_grid_side} a side, and {} in all",
                limits::GRID_CELLS
            ));
        }
        let see_through = picture.plain_background().w < 1.0;
        let picture = self.prepare_view(&mut frame, &picture)?;
        let destination = self.destination(scene, delivery, slot, &picture, see_through)?;
        if in_window {
            self.warm_up.compile_for(&mut self.resources, scene)?;
        }
        if !scene.extras.is_a_supplement {
            self.log_new_warnings(frame.warnings);
        }
        self.inspection = frame.inspection;
        Ok(PreparedFrame {
            uploads: self.resources.uploads.pending.clone(),
            targets: frame.targets.into_iter().map(|(_, view)| view).collect(),
            picture,
            destination,
            see_through,
            instances: frame.instances,
            is_refined: frame.is_refined,
        })
    }

    /// Stages the scene's new meshes, and frees what it no longer has.
    fn update_resources(&mut self, scene: &PreparedScene, picture: &ViewDesc) -> Result<()> {
        let is_a_view = |name: &String| {
            let name =
                if scene.glass_layers > 0 { name.trim_end_matches(ViewDesc::BEHIND_GLASS) } else { name };
            name == picture.name
                || scene.source.targets.iter().any(|target| name == ViewDesc::name_of(target))
        };
        self.attachments.retain(|name, _| is_a_view(name));
        self.oit_buffers.retain(|name, _| is_a_view(name));
        let occludes = scene.source.occludes_environment();
        self.refinements.retain(|name, _| occludes && is_a_view(name));
        self.baked.retain(|_, _| occludes);
        let Resources {
            device,
            meshes,
            uploads,
            sets,
            trees,
            environment,
            density_maps,
            light_maps,
            backdrop,
            ..
        } = &mut self.resources;
        if !scene.extras.is_a_supplement {
            *density_maps = DeviceDensityMaps::of(scene.source, density_maps.take(), device, uploads)?;
        }
        let last = backdrop.take();
        let new = scene
            .source
            .backdrop
            .as_ref()
            .filter(|_| scene.lent_depth().is_none())
            .map(|it| DeviceBackdrop::of(it, scene.size, last, device, uploads));
        *backdrop = new.transpose()?;
        let tiles = scene.air.tiles.map(|tiles| tiles.count.map(|count| count * tiles.side));
        light_maps.update(
            device,
            scene.shadowed_lights().len() as u32,
            scene.air.tinted_lights.count_ones(),
            tiles,
        )?;
        let last = environment.take();
        *environment = scene
            .is_physical
            .then(|| DeviceEnvironment::of(scene.source, last, device, uploads))
            .transpose()?;
        trees.free_what_is_unused(occludes);
        let wanted =
            scene.primitives.iter().filter(|primitive| primitive.sprites.is_none()).map(|primitive| {
                (&primitive.part.geometry, scene.ranks_triangles && !primitive.surface.is_opaque())
            });
        meshes.update(device, uploads, wanted)?;
        uploads.free_what_is_idle();
        sets.sweep();
        Ok(())
    }

    fn log_new_warnings(&mut self, mut warnings: Vec<String>) {
        warnings.dedup();
        warnings
            .iter()
            .filter(|warning| !self.warnings.contains(warning))
            .for_each(|warning| log::warn!("{warning}"));
        self.warnings = warnings;
    }

    /// The pending uploads have been submitted.
    pub fn uploaded(&mut self) {
        self.resources.uploads.pending = Uploads::default();
    }

    /// The frame that was prepared last has been submitted, or is the caller's to submit.
    pub fn handed_over(&mut self, slot: usize) {
        self.uploaded();
        self.submitted_oit[slot] = std::mem::take(&mut self.prepared_oit);
    }

    /// Whether the frame in `slot` could turn out to lack fragments.
    pub fn has_oit_counters(&self, slot: usize) -> bool {
        !self.submitted_oit[slot].is_empty()
    }

    /// Once the frame in `slot` has finished: makes room for what it lacked, and returns whether it was whole.
    pub fn read_oit_counters(&mut self, slot: usize) -> Result<bool> {
        let mut whole = true;
        for (view, frame) in std::mem::take(&mut self.submitted_oit[slot]) {
            whole &= frame.was_whole();
            self.oit_buffers.get_mut(&view).map_or(Ok(()), |buffers| buffers.adapt_to(&frame))?;
        }
        Ok(whole)
    }

    /// The frame in `slot` counted as submitted, but will never run.
    pub fn discarded(&mut self, slot: usize, had_uploads: bool) {
        self.submitted_oit[slot].clear();
        self.refinements.clear();
        if had_uploads {
            self.free_memory();
        }
    }

    /// After a frame that was prepared and not drawn.
    pub fn recover(&mut self, error: &Error) {
        self.refinements.clear();
        if error.kind() == ErrorKind::OutOfMemory {
            self.free_memory();
        }
    }

    /// Frees all that a frame makes again if it needs it.
    pub fn free_memory(&mut self) {
        self.resources.free_memory();
        (self.attachments, self.oit_buffers, self.prepared_oit, self.readbacks) = Default::default();
    }
}

fn pixels([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
}

/// How many of `items` one thread takes. Waking another is worth it only for a great many.
fn share_of_a_thread(items: usize) -> usize {
    items.div_ceil(rayon::current_num_threads()).max(16_384)
}
