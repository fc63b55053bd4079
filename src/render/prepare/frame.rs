//! Prepares a whole frame, and keeps what one frame leaves for the next.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::view::{PreparedView, ViewPreparer, ViewResources};
use super::warm_up::WarmUp;
use crate::gpu::{Arena, Capabilities, Device, MAX_SLOTS, choose};
use crate::render::culling::ListPool;
use crate::render::oit::{OitFrame, OitPass};
use crate::render::post::{Destination, Readbacks, prepare_destination};
use crate::render::resources::{
    DeviceBackdrop, DeviceDensityMaps, DeviceEnvironment, DeviceTransferFunctions, Resources, Uploads,
};
use crate::render::scattering::MultipleScattering;
use crate::render::snapshot::{Delivery, PreparedScene};
use crate::render::software::Trimmer;
use crate::render::splats::SplatUse;
use crate::render::view::{FrameContext, ViewDesc, ViewId, write_materials};
use crate::scene::limits;
use crate::{Error, ErrorKind, Result};

/// A frame that is ready to be recorded.
pub struct PreparedFrame {
    pub uploads: Uploads,
    /// The visible render targets, each after the targets that it samples.
    pub targets: Vec<PreparedView>,
    pub picture: PreparedView,
    pub destination: Destination,
    /// Whether the picture's alpha is meaningful. Otherwise it is whatever blending left.
    pub see_through: bool,
    /// The number of instances left after culling, in all passes.
    pub instances: u64,
    /// False if another frame of the same scene would refine its occlusion further.
    pub is_refined: bool,
}

/// Lists whose length only the device finds out.
enum Lists {
    OfFragments(OitFrame),
    OfSplats(SplatUse),
}

/// Prepares frames, and keeps what one leaves for the next.
pub struct Preparer {
    pub resources: Resources,
    views: FxHashMap<ViewId, ViewResources>,
    /// The bytes that all views share for exact transparency.
    fragment_memory: u64,
    /// The buffers that could overflow in the frame that was prepared last.
    prepared_lists: Vec<(ViewId, Lists)>,
    /// The same for each frame in flight, until its counters have been read.
    submitted_lists: [Vec<(ViewId, Lists)>; MAX_SLOTS],
    readbacks: [Readbacks; MAX_SLOTS],
    lists: ListPool,
    scattering: MultipleScattering,
    /// Culls triangles on the host, for a CPU driver only.
    trimmer: Option<Trimmer>,
    warm_up: WarmUp,
    /// The latest frame's warnings, which have been logged.
    pub warnings: Vec<String>,
}

impl Preparer {
    pub fn new(device: &Arc<Device>, fragment_memory: u64) -> Result<Self> {
        Ok(Self {
            resources: Resources::new(device)?,
            views: FxHashMap::default(),
            fragment_memory: choose::fragment_memory(&device.capabilities, fragment_memory),
            prepared_lists: Vec::new(),
            submitted_lists: Default::default(),
            readbacks: Default::default(),
            lists: ListPool::default(),
            scattering: MultipleScattering::default(),
            trimmer: device.capabilities.quirks.trim_triangles.then(Trimmer::default),
            warm_up: WarmUp::default(),
            warnings: Vec::new(),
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

    /// Prepares a frame. Call [`stage_textures`](Self::stage_textures) first.
    pub fn prepare(
        &mut self,
        scene: &PreparedScene,
        delivery: Delivery,
        slot: usize,
        arena: &mut Arena,
    ) -> Result<PreparedFrame> {
        let (picture, in_window) = (ViewDesc::picture(scene), delivery.is_for_window());
        self.update_resources(scene)?;
        self.scattering.update(scene, &mut self.resources)?;
        self.resources.pipelines.in_window = in_window;
        self.resources.pipelines.evict_idle()?;

        let mut frame = FrameContext {
            scene,
            slot,
            in_window,
            is_delivered: !matches!(delivery, Delivery::Nowhere) || scene.subframe.is_last(),
            fragment_memory: self.fragment_memory,
            materials: write_materials(arena, scene, &self.resources)?,
            poses: scene.poses.write(arena)?,
            resources: &mut self.resources,
            arena,
            targets: Vec::new(),
            unfinished_targets: Vec::new(),
            lists: self.lists.clone(),
            trimmer: self.trimmer.as_mut(),
            instances: 0,
            is_refined: true,
            warnings: scene.warnings.clone(),
        };
        if frame.resources.density_maps.as_ref().is_some_and(|maps| maps.are_coarser) {
            let Capabilities { name, max_grid_side, .. } = &frame.resources.device.capabilities;
            frame.warnings.push(format!(
                "a `density_map` is drawn with fewer cells: the maps share one image, which on {name} has at most \
                 {max_grid_side} a side, and {} in all",
                limits::GRID_CELLS
            ));
        }
        let see_through = picture.plain_background().w < 1.0;
        let mut views = ViewPreparer { frame, kept: &mut self.views, targets: Vec::new() };
        let picture = views.prepare_view(&picture)?;
        let ViewPreparer { mut frame, targets, .. } = views;
        let linear = match &picture.film {
            Some(film) => film.develop.as_ref().and_then(|pass| pass.images.get(1)),
            None => picture.output.as_ref().and_then(|pass| pass.linear.as_ref()),
        };
        let images = (&picture.result, linear, picture.layers.as_ref().map_or(&[][..], |pass| pass.images()));
        let destination =
            prepare_destination(&mut frame, delivery, &mut self.readbacks[slot], images, see_through)?;
        let FrameContext { instances, is_refined, warnings, .. } = frame;

        self.prepared_lists = (targets.iter().chain([&picture]))
            .flat_map(|view| [view].into_iter().chain(view.refraction_view.as_deref()))
            .flat_map(|view| {
                let fragments = match &view.oit {
                    Some(OitPass::Exact(_, lists)) => Some(Lists::OfFragments(lists.clone())),
                    _ => None,
                };
                let splats = view.splat_passes().map(|pass| Lists::OfSplats(pass.used.clone()));
                fragments.into_iter().chain(splats).map(|lists| (view.id, lists))
            })
            .collect();
        if in_window {
            self.warm_up.compile_for(&mut self.resources, scene)?;
        }
        self.resources.pipelines.compile_wanted()?;
        if !scene.extras.is_supplement && !self.resources.device.capabilities.is_for_drafts {
            self.log_new_warnings(warnings);
        }
        let uploads = self.resources.uploads.pending.clone();
        Ok(PreparedFrame { uploads, targets, picture, destination, see_through, instances, is_refined })
    }

    /// Stages the scene's new meshes, and frees what it no longer has.
    fn update_resources(&mut self, scene: &PreparedScene) -> Result<()> {
        self.views.retain(|id, _| {
            (scene.has_glass || !id.is_behind_glass)
                && id.target.is_none_or(|index| index < scene.source.targets.len())
        });
        if !scene.tracing.any() {
            self.forget_tracing();
        }
        let Resources {
            device,
            meshes,
            captures,
            uploads,
            sets,
            mesh_bvhs,
            environment,
            density_maps,
            transfer_functions,
            light_maps,
            backdrop,
            ..
        } = &mut self.resources;
        if !scene.extras.is_supplement {
            *density_maps = DeviceDensityMaps::of(&scene.volumes, density_maps.take(), device, uploads)?;
            *transfer_functions =
                DeviceTransferFunctions::of(&scene.volumes, transfer_functions.take(), device, uploads)?;
        }
        let last = backdrop.take();
        let new = scene
            .source
            .backdrop
            .as_ref()
            .filter(|_| scene.external_depth().is_none())
            .map(|it| DeviceBackdrop::of(it, scene.size, last, device, uploads));
        *backdrop = new.transpose()?;
        let tiles =
            scene.volumetrics.tiles.map(|tiles| (tiles.count.map(|count| count * tiles.side), tiles.slices));
        light_maps.update(
            device,
            scene.shadowed_lights().len() as u32,
            scene.volumetrics.tinted_lights.count_ones(),
            tiles,
        )?;
        let last = environment.take();
        *environment = scene
            .is_physical
            .then(|| DeviceEnvironment::of(scene.source, last, device, uploads))
            .transpose()?;
        mesh_bvhs.take_if(|_| !scene.tracing.any());
        let wanted =
            scene.primitives.iter().filter(|primitive| primitive.sprites.is_none()).map(|primitive| {
                (&primitive.part.geometry, scene.ranks_triangles && !primitive.surface.is_opaque())
            });
        meshes.update(device, uploads, wanted)?;
        captures.update(
            device,
            uploads,
            scene.primitives.iter().filter_map(|primitive| primitive.part.capture()),
        )?;
        // What one subframe of a picture has used, the same subframe of the next will need again.
        if scene.subframe.index == 0 {
            uploads.free_what_is_idle();
        }
        sets.sweep();
        Ok(())
    }

    fn forget_tracing(&mut self) {
        self.views.values_mut().for_each(ViewResources::forget_tracing);
    }

    fn log_new_warnings(&mut self, mut warnings: Vec<String>) {
        warnings.dedup();
        warnings
            .iter()
            .filter(|warning| !self.warnings.contains(warning))
            .for_each(|warning| log::warn!("{warning}"));
        self.warnings = warnings;
    }

    /// Call this once the pending uploads have been submitted.
    pub fn uploaded(&mut self) {
        self.resources.uploads.pending = Uploads::default();
    }

    /// Call this once the last prepared frame has been submitted, or handed to the caller to submit.
    pub fn handed_over(&mut self, slot: usize) {
        self.uploaded();
        self.submitted_lists[slot] = std::mem::take(&mut self.prepared_lists);
    }

    /// Whether the frame in `slot` could turn out to lack fragments or splats.
    pub fn has_counters(&self, slot: usize) -> bool {
        !self.submitted_lists[slot].is_empty()
    }

    /// Resizes the lists' buffers after the frame in `slot` has finished, and returns whether it was complete.
    pub fn read_counters(&mut self, slot: usize) -> Result<bool> {
        let mut complete = true;
        for (view, lists) in std::mem::take(&mut self.submitted_lists[slot]) {
            let view = self.views.get_mut(&view);
            match lists {
                Lists::OfFragments(frame) => {
                    complete &= frame.was_complete();
                    let buffers = view.and_then(|view| view.oit_buffers.as_mut());
                    buffers.map_or(Ok(()), |buffers| buffers.adapt_to(&frame))?;
                }
                Lists::OfSplats(used) => {
                    complete &= used.was_enough();
                    view.into_iter().for_each(|view| view.splats.adapt_to(&used));
                }
            }
        }
        Ok(complete)
    }

    /// Call this if the frame in `slot` was handed over but will never run.
    pub fn discarded(&mut self, slot: usize, had_uploads: bool) {
        self.submitted_lists[slot].clear();
        self.forget_tracing();
        if had_uploads {
            self.free_memory();
        }
    }

    /// Recovers from a frame that was prepared but not drawn.
    pub fn recover(&mut self, error: &Error) {
        self.forget_tracing();
        if error.kind() == ErrorKind::OutOfMemory {
            self.free_memory();
        }
    }

    /// Frees every resource that a later frame can recreate.
    pub fn free_memory(&mut self) {
        self.resources.free_memory();
        (self.views, self.lists, self.scattering, self.prepared_lists, self.readbacks) = Default::default();
    }
}
