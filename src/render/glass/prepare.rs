//! Prepares refraction. Glass shows a refraction view: a view from the same camera, of all that lies behind the
//! nearest glass. That view may have refracting glass and a refraction view of its own.

use glam::{Mat4, Vec2};

use super::culling::{CullVolume, Viewpoint, VisibleSet};
use super::draw_state::{DrawState, ViewPipelines};
use super::primitive::{Primitive, RenderPhase};
use super::view::ViewState;
use super::view_desc::{BehindGlass, ViewDesc};
use super::{FrameState, PreparedScene, Preparer};
use crate::Result;
use crate::gpu::{Descriptor, choose};
use crate::render::passes::{DrawList, GlassDepthPass};
use crate::render::pipeline::{Program, SetKind, shaders};
use crate::render::resources::{GLASS_DEPTH_FORMAT, Placeholder};

/// So many instances are taken to overlap, unlooked at.
const CROWD: usize = 256;

impl Preparer {
    /// How many layers may refract in the view's refraction view, or `None` if it needs none. `visible` is the latest cull.
    pub(super) fn layers_behind(
        &self,
        scene: &PreparedScene,
        desc: &ViewDesc,
        visible: &VisibleSet,
    ) -> Option<u32> {
        let rectangles = visible.batches.of(RenderPhase::Refracting).iter().flat_map(|batch| {
            batch.instances.clone().map(move |number| {
                let bounds = self.instance_list.bounds(scene, batch.primitive, number);
                visible.frustum.rectangle_around(bounds, self.instance_list.offset_from_mesh(number))
            })
        });
        let rectangles: Vec<_> = rectangles.take(CROWD).collect();
        let overlap = |[a, b]: [[Vec2; 2]; 2]| a[0].max(b[0]).cmplt(a[1].min(b[1])).all();
        let any_overlap = rectangles.len() == CROWD
            || rectangles
                .iter()
                .enumerate()
                .any(|(index, &a)| rectangles[..index].iter().any(|&b| overlap([a, b])));
        (!rectangles.is_empty()).then(|| if any_overlap { desc.glass_layers - 1 } else { 0 })
    }

    /// Nothing, unless the depth test alone decides what the view's glass covers.
    pub(super) fn glass_prepass(&mut self, frame: &FrameState, view: &ViewState) -> Result<DrawList> {
        let is_plain = |it: &Primitive| match view.config.phase(frame.scene, it) {
            RenderPhase::Opaque => it.uses_depth_as_usual(),
            RenderPhase::Refracting => it.surface.alpha_cutoff.is_none(),
            RenderPhase::Blended | RenderPhase::Oit => true,
        };
        if !view.visible.primitives(frame.scene).all(is_plain) {
            return Ok(DrawList::default());
        }
        self.draw_list(frame, &view.visible, RenderPhase::Refracting, |it| view.pipelines.depth_prepass(it))
    }

    /// For a refraction view.
    pub(super) fn glass_depth_pass(
        &mut self,
        frame: &mut FrameState,
        view: &ViewState,
        behind: &BehindGlass,
        (viewpoint, seen): (&Viewpoint, &CullVolume),
        clip_from_offset: Mat4,
    ) -> Result<GlassDepthPass> {
        let glass = self
            .cull(frame, viewpoint, seen, |primitive| primitive.refracts().then_some(RenderPhase::Opaque))?;
        let state =
            |primitive: &Primitive| view.pipelines.glass_depth(primitive, behind.glass_depth.is_some());
        let draws = self.draw_list(frame, &glass, RenderPhase::Opaque, state)?;
        let before = self.resources.or_placeholder(behind.glass_depth.as_ref(), Placeholder::Floats)?;
        let sampler = self.resources.samplers.fetch.clone();
        Ok(GlassDepthPass {
            image: self.attachments_of(view).glass_depth()?,
            depth: self.attachments_of(view).depth.clone(),
            clip_from_offset,
            set: self.resources.set(LAYER_BEFORE, &[Descriptor::Sampled(&before, &sampler)])?,
            bind_before_clear: self.bind_before_clear([&draws]),
            draws,
        })
    }
}

const LAYER_BEFORE: SetKind = SetKind::Pass { inputs: 1, lists: false };

impl ViewPipelines<'_> {
    /// With the scene pass's own vertex shader, so that the depths come out the same.
    pub(super) fn depth_prepass(&self, primitive: &Primitive) -> DrawState {
        let mut draw = self.scene(primitive);
        if let Program::Graphics { fragment, state, .. } = &mut draw.pipelines[0].program {
            (*fragment, state.channels) = (None, Default::default());
        }
        draw
    }

    /// A shadow caster's, with another fragment shader.
    fn glass_depth(&self, primitive: &Primitive, has_layer_before: bool) -> DrawState {
        let mut draw = self.occluder(primitive);
        let key = &mut draw.pipelines[0];
        if let Program::Graphics { fragment, state, .. } = &mut key.program {
            let switches = [("MASKED", fragment.is_some()), ("TEXTURED", key.specialization.map_count > 0)];
            *fragment = Some(shaders::PEEL_FRAG.with(&switches));
            state.colors = vec![GLASS_DEPTH_FORMAT];
        }
        key.layout.pass = LAYER_BEFORE;
        key.specialization.peeled = has_layer_before.into();
        key.specialization.tie_sub_pixels = choose::tie_sub_pixels(self.device);
        (draw.raster.depth_write, draw.raster.slope_bias) = (true, 0.0);
        draw
    }
}
