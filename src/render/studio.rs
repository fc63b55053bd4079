//! Keeps a scene's device resources from frame to frame, and decides which views a frame draws.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::canvas::Canvas;
use super::fragments::Lists;
use super::frame::{self, Picture};
use super::host::{Inventory, Layers, Subject};
use super::kit::Kit;
use super::shadow_maps::ShadowMaps;
use super::tiling::Room;
use super::view::{Scratch, Stage, View};
use crate::Result;
use crate::gpu::{Device, FRAMES_IN_FLIGHT, ImageView, Recorder};

pub struct Studio {
    pub kit: Kit,
    /// By their subjects' names.
    canvases: FxHashMap<String, Canvas>,
    shadow_maps: ShadowMaps,
    scratch: Scratch,
    fragment_memory: u64,
    /// For each frame in flight, the views with exact transparency.
    unread: [Vec<(String, Lists)>; FRAMES_IN_FLIGHT],
    /// Those of the latest frame, which have been logged.
    warnings: Vec<String>,
}

/// One frame while it is recorded.
struct Shoot<'a> {
    stage: &'a Stage<'a>,
    frame: usize,
    /// The picture's and all targets'.
    pixels: u64,
    targets: Vec<Option<Arc<ImageView>>>,
    /// Targets that wait for the ones that they show.
    unfinished: Vec<usize>,
    warnings: Vec<String>,
}

impl Studio {
    pub fn new(device: &Arc<Device>, fragment_memory: u64) -> Result<Self> {
        let (canvases, shadow_maps, scratch, unread, warnings) = Default::default();
        Ok(Self { kit: Kit::new(device)?, canvases, shadow_maps, scratch, fragment_memory, unread, warnings })
    }

    /// Records the new meshes, the targets in view and the picture. The textures must be there.
    pub fn record(
        &mut self,
        recorder: &mut Recorder,
        frame: usize,
        inventory: &Inventory,
        size: [u32; 2],
    ) -> Result<Picture> {
        let (scene, subject) = (inventory.scene, Subject::picture(inventory, size));
        self.canvases.retain(|name, _| {
            *name == subject.name || scene.targets.iter().any(|target| *name == Subject::name_of(target))
        });
        self.kit.meshes.update(recorder, &inventory.kinds)?;
        self.kit.sets.sweep();

        let mut shoot = Shoot {
            stage: &Stage::new(recorder, inventory)?,
            frame,
            pixels: scene.targets.iter().map(|target| target.size).chain([size]).map(pixels).sum(),
            targets: vec![None; scene.targets.len()],
            unfinished: Vec::new(),
            warnings: inventory.warnings.clone(),
        };
        let picture = self.record_view(recorder, &mut shoot, &subject)?;
        shoot.warnings.dedup();
        shoot
            .warnings
            .iter()
            .filter(|warning| !self.warnings.contains(warning))
            .for_each(|warning| log::warn!("{warning}"));
        self.warnings = shoot.warnings;
        Ok(picture)
    }

    fn record_view(
        &mut self,
        recorder: &mut Recorder,
        shoot: &mut Shoot,
        subject: &Subject,
    ) -> Result<Picture> {
        let inventory = shoot.stage.inventory;
        let mut view = View::new(
            recorder,
            &mut self.kit,
            &mut self.scratch,
            shoot.stage,
            subject,
            &shoot.unfinished,
            &mut shoot.warnings,
        )?;
        let mut shown: Vec<_> =
            view.sight.batches.all().filter_map(|batch| inventory.kinds[batch.kind].target).collect();
        shown.sort_unstable();
        for target in shown {
            if shoot.targets[target].is_none() {
                shoot.unfinished.push(target);
                let image =
                    self.record_view(recorder, shoot, &Subject::target(inventory.scene, target))?.image;
                frame::finish_target(recorder, &image);
                shoot.unfinished.pop();
                shoot.targets[target] = Some(image);
            }
        }
        view.targets.clone_from(&shoot.targets);
        view.shadows = self.shadow_maps.fit(&mut self.kit, &view)?;

        let budget = self.fragment_memory as f64 * pixels(subject.size) as f64 / shoot.pixels as f64;
        let room = Room::new(&view.plan, budget as u64, &self.kit.device.capabilities);
        let mut canvas = Canvas::for_plan(
            &self.kit.device,
            &subject.name,
            &view.plan,
            room,
            self.canvases.remove(&subject.name),
        )?;
        let store = canvas.fragments.as_mut().filter(|_| view.plan.layers != Layers::None);
        let lists = store.map(|store| store.lists(&mut self.kit, shoot.frame)).transpose()?;

        recorder.labelled(&subject.name, |recorder| {
            frame::draw_view(recorder, &mut self.kit, &view, &canvas, &self.shadow_maps, lists.as_ref())
        })?;

        let picture = Picture { image: canvas.result.clone(), see_through: view.plan.see_through };
        self.unread[shoot.frame].extend(lists.map(|lists| (subject.name.clone(), lists)));
        self.canvases.insert(subject.name.clone(), canvas);
        Ok(picture)
    }

    /// Whether `frame` could turn out to lack fragments.
    pub fn awaits_reports(&self, frame: usize) -> bool {
        !self.unread[frame].is_empty()
    }

    /// Once `frame` has finished: makes room for what it lacked, and returns whether it was whole.
    pub fn read_reports(&mut self, frame: usize) -> Result<bool> {
        let mut whole = true;
        for (name, lists) in std::mem::take(&mut self.unread[frame]) {
            let (was_enough, next) = lists.outcome()?;
            whole &= was_enough;
            let store = self.canvases.get_mut(&name).and_then(|canvas| canvas.fragments.as_mut());
            if let Some(store) = store.filter(|store| store.room == lists.room && next != *lists.tiling) {
                store.tiling = Arc::new(next);
            }
        }
        Ok(whole)
    }

    /// After `frame` was given up. Its uploads never ran, and memory may be short.
    pub fn forget(&mut self, frame: usize) {
        (self.kit.meshes, self.kit.textures, self.canvases, self.shadow_maps, self.unread[frame]) =
            Default::default();
    }
}

fn pixels([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
}
