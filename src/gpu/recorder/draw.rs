//! Commands that draw and dispatch. Binding what is already bound records nothing.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;

use super::Recorder;
use super::state::{Attachment, RasterState};
use crate::gpu::{Buffer, DescriptorSet, Pipeline, PipelineLayout, Slice, Usage};

impl Recorder {
    /// Begins dynamic rendering, scissored to `area`. The viewport covers the attachments, which have one size.
    pub fn begin_rendering(&mut self, area: vk::Rect2D, colors: &[Attachment], depth: Option<Attachment>) {
        let color_infos: Vec<_> = colors.iter().map(|color| color.info(Usage::ColorAttachment)).collect();
        let depth_info = depth.as_ref().map(|depth| depth.info(Usage::DepthAttachment));
        let mut info =
            vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&color_infos);
        if let Some(depth_info) = &depth_info {
            info = info.depth_attachment(depth_info);
        }
        let mut viewport = area;
        for attachment in colors.iter().chain(&depth) {
            viewport = attachment.view.area();
            self.keep(attachment.view);
        }
        // SAFETY: see `Recorder`.
        unsafe { self.raw().cmd_begin_rendering(self.commands, &info) };
        self.set_viewport(viewport, area);
    }

    pub fn end_rendering(&mut self) {
        // SAFETY: see `Recorder`; rendering has begun.
        unsafe { self.raw().cmd_end_rendering(self.commands) };
    }

    pub fn set_viewport(&mut self, viewport: vk::Rect2D, scissor: vk::Rect2D) {
        let vk::Rect2D { offset, extent } = viewport;
        let [x, y, width, height] =
            [offset.x as f32, offset.y as f32, extent.width as f32, extent.height as f32];
        // SAFETY: see `Recorder`.
        unsafe {
            self.raw().cmd_set_viewport(
                self.commands,
                0,
                &[vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 }],
            );
            self.raw().cmd_set_scissor(self.commands, 0, &[scissor]);
        }
    }

    /// Bind a pipeline before the descriptor sets that it reads.
    pub fn bind_pipeline(&mut self, pipeline: &Arc<Pipeline>) {
        if self.bound.pipeline.as_ref().is_some_and(|bound| Arc::ptr_eq(bound, pipeline)) {
            return;
        }
        // Sets stay bound as far as the two layouts agree. Graphics and compute each have their own.
        let old = self.bound.pipeline.replace(pipeline.clone());
        let old = old.filter(|old| old.bind_point == pipeline.bind_point);
        let still_bound = old.map_or(0, |old| old.layout.sets_in_common(&pipeline.layout));
        self.bound.sets[still_bound..].fill(Default::default());
        // SAFETY: see `Recorder`.
        unsafe { self.raw().cmd_bind_pipeline(self.commands, pipeline.bind_point, pipeline.handle()) };
        self.keep(pipeline);
    }

    pub fn bind_set(&mut self, index: u32, set: &Arc<DescriptorSet>) {
        let wanted = (set.handle(), set.dynamic_offset);
        if std::mem::replace(&mut self.bound.sets[index as usize], wanted) == wanted {
            return;
        }
        let pipeline = self.bound.pipeline.as_ref().expect("a pipeline comes before its sets");
        let (point, layout) = (pipeline.bind_point, pipeline.layout.owned.handle);
        let (sets, offsets) = ([set.handle()], set.dynamic_offset.as_slice());
        // SAFETY: see `Recorder`.
        unsafe { self.raw().cmd_bind_descriptor_sets(self.commands, point, layout, index, &sets, offsets) };
        self.keep(set);
    }

    pub fn push_constants(&mut self, value: &impl bytemuck::Pod) {
        let (layout, stages) = (self.push_layout.owned.handle, PipelineLayout::PUSH_STAGES);
        // SAFETY: see `Recorder`.
        unsafe { self.raw().cmd_push_constants(self.commands, layout, stages, 0, bytemuck::bytes_of(value)) };
    }

    pub fn set_raster_state(&mut self, state: RasterState) {
        let old = self.bound.raster.replace(state);
        let (raw, commands) = (self.raw(), self.commands);
        // SAFETY: see `Recorder`.
        unsafe {
            if old.is_none_or(|old| (old.cull, old.mirrored) != (state.cull, state.mirrored)) {
                raw.cmd_set_cull_mode(commands, state.cull);
                raw.cmd_set_front_face(
                    commands,
                    if state.mirrored { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE },
                );
            }
            if old
                .is_none_or(|old| (old.depth_test, old.depth_write) != (state.depth_test, state.depth_write))
            {
                // Vulkan writes depth only where it tests it, so writing alone is a test that always passes.
                raw.cmd_set_depth_test_enable(commands, state.depth_test || state.depth_write);
                raw.cmd_set_depth_compare_op(
                    commands,
                    if state.depth_test { vk::CompareOp::GREATER_OR_EQUAL } else { vk::CompareOp::ALWAYS },
                );
                raw.cmd_set_depth_write_enable(commands, state.depth_write);
            }
            if old.is_none_or(|old| old.slope_bias != state.slope_bias) {
                raw.cmd_set_depth_bias_enable(commands, state.slope_bias != 0.0);
                // The constant bias makes up for the rounding of the depth format.
                raw.cmd_set_depth_bias(
                    commands,
                    if state.slope_bias > 0.0 { 2.0 } else { 0.0 },
                    0.0,
                    state.slope_bias,
                );
            }
            if old.is_none_or(|old| old.blend_constant != state.blend_constant) {
                raw.cmd_set_blend_constants(commands, &state.blend_constant);
            }
        }
    }

    /// Binds a vertex buffer for each of the pipeline's streams, and 32-bit indices.
    pub fn bind_geometry(&mut self, streams: &[Slice], indices: &Slice) {
        let place = |slice: &Slice| (slice.buffer.handle(), slice.offset);
        if !streams.is_empty() && !streams.iter().map(place).eq(self.bound.streams.iter().copied()) {
            self.bound.streams = streams.iter().map(place).collect();
            let (buffers, offsets): (Vec<_>, Vec<_>) = self.bound.streams.iter().copied().unzip();
            // SAFETY: see `Recorder`.
            unsafe { self.raw().cmd_bind_vertex_buffers(self.commands, 0, &buffers, &offsets) };
            streams.iter().for_each(|slice| self.keep(&slice.buffer));
        }
        if std::mem::replace(&mut self.bound.indices, place(indices)) != place(indices) {
            // SAFETY: see `Recorder`.
            unsafe {
                self.raw().cmd_bind_index_buffer(
                    self.commands,
                    indices.buffer.handle(),
                    indices.offset,
                    vk::IndexType::UINT32,
                )
            };
            self.keep(&indices.buffer);
        }
    }

    pub fn draw_indexed(&mut self, indices: Range<u32>, instances: Range<u32>) {
        self.draw_calls += 1;
        let (count, copies) = (indices.len() as u32, instances.len() as u32);
        if self.bound.pipeline.as_ref().is_some_and(|pipeline| pipeline.draws_triangles) {
            self.triangles += u64::from(count / 3) * u64::from(copies);
        }
        // SAFETY: see `Recorder`; every index was checked against its mesh when that was made.
        unsafe {
            self.raw().cmd_draw_indexed(self.commands, count, copies, indices.start, 0, instances.start)
        };
    }

    /// The one triangle of `fullscreen.vert`, which needs no buffers.
    pub fn draw_fullscreen(&mut self) {
        self.draw(3);
    }

    /// Draws triangles whose vertex shader makes its own vertices.
    pub fn draw(&mut self, vertices: u32) {
        self.draw_calls += 1;
        // SAFETY: see `Recorder`.
        unsafe { self.raw().cmd_draw(self.commands, vertices, 1, 0, 0) };
    }

    pub fn dispatch(&mut self, [x, y]: [u32; 2]) {
        self.dispatch_rows(x, 0..y);
    }

    /// Runs as many workgroups as an earlier shader has written at `offset` in `buffer`.
    pub fn dispatch_indirect(&mut self, buffer: &Arc<Buffer>, offset: u64) {
        // SAFETY: see `Recorder`; the shader that writes the size keeps it within every device's limit.
        unsafe { self.raw().cmd_dispatch_indirect(self.commands, buffer.handle(), offset) };
        self.keep(buffer);
    }

    /// Runs only some rows of workgroups. They keep the ids that they have in the whole dispatch.
    pub fn dispatch_rows(&mut self, columns: u32, rows: Range<u32>) {
        // SAFETY: see `Recorder`; every compute pipeline is made with `DISPATCH_BASE`.
        unsafe {
            self.raw().cmd_dispatch_base(self.commands, 0, rows.start, 0, columns, rows.len() as u32, 1)
        };
    }
}
