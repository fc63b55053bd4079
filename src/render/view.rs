//! One camera's share of a frame, worked out on the host before any pass is recorded.

use std::sync::Arc;

use super::constants::SET_UNIFORMS;
use super::host::{
    Batches, Cull, Frustum, Instance, Inventory, Lane, Plan, Raster, Region, ShadowFit, Subject, Viewpoint,
    Visible, seen_region,
};
use super::kit::Kit;
use super::trim::{Trimmer, Trimmings};
use super::uniforms::{MaterialBlock, ViewBlock};
use super::variant::Variant;
use crate::Result;
use crate::gpu::{Descriptor, DescriptorSet, ImageView, Recorder, Slice};

/// What all views of a frame share.
pub struct Stage<'a> {
    pub inventory: &'a Inventory<'a>,
    /// A block for each kind.
    materials: Slice,
    material_stride: usize,
}

impl<'a> Stage<'a> {
    pub fn new(recorder: &mut Recorder, inventory: &'a Inventory) -> Result<Self> {
        let material_stride = size_of::<MaterialBlock>()
            .next_multiple_of(recorder.device().capabilities.uniform_alignment as usize);
        let materials = recorder.write(inventory.kinds.len().max(1) * material_stride, |bytes| {
            for (slot, kind) in bytes.chunks_mut(material_stride).zip(&inventory.kinds) {
                slot[..size_of::<MaterialBlock>()]
                    .copy_from_slice(bytemuck::bytes_of(&MaterialBlock::new(kind, inventory.scene)));
            }
        })?;
        Ok(Self { inventory, materials, material_stride })
    }
}

/// Working memory, which views take turns with.
#[derive(Default)]
pub struct Scratch {
    visible: Visible,
    trimmer: Trimmer,
}

/// The instances that a camera or a shadow map sees, in drawing order.
pub struct Sight {
    pub frustum: Frustum,
    pub batches: Batches,
    pub instances: Slice,
    pub trimmings: Trimmings,
}

impl Sight {
    fn new(recorder: &mut Recorder, visible: &mut Visible, cull: &Cull) -> Result<Self> {
        visible.gather(cull)?;
        visible.sort(&cull.inventory.kinds, cull.inventory.transparency);
        let instances = recorder.write(visible.count() * size_of::<Instance>(), |bytes| {
            visible.write(bytemuck::cast_slice_mut(bytes))
        })?;
        recorder.instances += visible.count() as u64;
        Ok(Self {
            frustum: cull.region.frustum,
            batches: visible.batches(),
            instances,
            trimmings: Trimmings::default(),
        })
    }
}

pub struct View<'a> {
    pub stage: &'a Stage<'a>,
    pub plan: Plan,
    pub variant: Variant,
    pub sight: Sight,
    /// For each light with shadows, its one sight or its cascades.
    pub casters: Vec<Vec<Sight>>,
    pub shadow_side: u32,
    uniforms: Arc<DescriptorSet>,
    block_offset: u32,
    /// For each of the scene's targets, its texture if it has been drawn.
    pub targets: Vec<Option<Arc<ImageView>>>,
    /// The shadow maps and the shaft volume, if any light has shadows.
    pub shadows: Option<Arc<DescriptorSet>>,
}

impl<'a> View<'a> {
    /// Leaves out the objects that show one of the targets in `unfinished`.
    pub fn new(
        recorder: &mut Recorder,
        kit: &mut Kit,
        Scratch { visible, trimmer }: &mut Scratch,
        stage: &'a Stage,
        subject: &Subject,
        unfinished: &[usize],
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let (inventory, device) = (stage.inventory, &kit.device.capabilities);
        let viewpoint = Viewpoint::new(&subject.camera, subject.size, inventory.time);
        let eye = viewpoint.eye;
        let present = || {
            inventory.kinds.iter().map(|kind| {
                Some(kind).filter(|kind| kind.target.is_none_or(|shown| !unfinished.contains(&shown)))
            })
        };
        let lanes: Vec<_> = present().map(|kind| Some(Lane::of(kind?, inventory.transparency))).collect();
        let seen = seen_region(inventory, viewpoint.frustum, subject.background);
        let mut sight =
            Sight::new(recorder, visible, &Cull { inventory, eye, region: &seen, lanes: &lanes })?;
        let plan = Plan::new(device, inventory, subject, &sight.batches, warnings);
        let raster = Raster::new(&viewpoint.frustum, &plan, device.sub_pixel_bits);
        sight.trimmings =
            trimmer.trim(recorder, &kit.meshes, inventory, &raster, (visible, &sight.batches))?;

        let fit = ShadowFit::new(device, inventory, &viewpoint, &seen);
        let lanes: Vec<_> = present().map(|kind| kind?.casts_shadows().then_some(Lane::Opaque)).collect();
        let mut lit = |&frustum| {
            let region = &Region::new(frustum, f32::INFINITY);
            Sight::new(recorder, visible, &Cull { inventory, eye, region, lanes: &lanes })
        };
        let casters =
            fit.maps.iter().map(|cascades| cascades.iter().map(&mut lit).collect()).collect::<Result<_>>()?;

        let orthographic = viewpoint.frustum.orthographic;
        let block = ViewBlock::new(inventory, &viewpoint, &plan, &fit);
        let block = recorder
            .write(size_of::<ViewBlock>(), |bytes| bytes.copy_from_slice(bytemuck::bytes_of(&block)))?;
        let descriptors = [
            Descriptor::Uniform(&block.buffer, size_of::<ViewBlock>() as u64),
            Descriptor::Uniform(&stage.materials.buffer, size_of::<MaterialBlock>() as u64),
        ];
        Ok(Self {
            stage,
            variant: Variant {
                carry: device.fetches_uniforms_slowly.into(),
                ..Variant::of_view(inventory, &plan, orthographic, fit.cascaded)
            },
            plan,
            sight,
            casters,
            shadow_side: fit.side,
            uniforms: kit.sets.get(&kit.layouts.uniforms, &descriptors)?,
            block_offset: block.offset as u32,
            targets: Vec::new(),
            shadows: None,
        })
    }

    /// Binds the view's block and the material of `kind`. Passes without surfaces give 0.
    pub fn bind_uniforms(&self, recorder: &mut Recorder, kind: usize) {
        let material_offset = self.stage.materials.offset as usize + kind * self.stage.material_stride;
        recorder.bind_set(SET_UNIFORMS, &self.uniforms, &[self.block_offset, material_offset as u32]);
    }
}
