//! Culls the scene for one pass.

use super::context::FrameContext;
use super::for_cpu_drivers::clip_for_cpu;
use crate::Result;
use crate::render::culling::{CullVolume, Culler, VisibleSet};
use crate::render::frustum::Viewpoint;
use crate::render::snapshot::{Primitive, RenderPhase};

/// The instances in `volume`, in drawing order. A primitive without a `phase` is left out, and so is one that
/// would show a render target inside that same target.
pub fn cull(
    frame: &mut FrameContext,
    viewpoint: &Viewpoint,
    volume: &CullVolume,
    phase: impl Fn(&Primitive) -> Option<RenderPhase>,
) -> Result<VisibleSet> {
    let can_be_drawn = |it: &Primitive| it.targets().all(|shown| !frame.unfinished_targets.contains(&shown));
    let phases: Vec<_> =
        frame.scene.primitives.iter().map(|it| phase(it).filter(|_| can_be_drawn(it))).collect();
    let culler = Culler { scene: frame.scene, viewpoint, volume, phases: &phases };
    let mut visible = VisibleSet::new(&culler, &frame.lists, frame.arena)?;
    frame.instances += (visible.instance_list.count() + visible.sprite_list.count()) as u64;
    clip_for_cpu(frame, &mut visible)?;
    Ok(visible)
}
