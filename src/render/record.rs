//! Every pass of a frame and every barrier between them, in order. Nothing here can fail, and nothing is
//! decided here: the [`PreparedFrame`] holds all decisions.

use std::sync::Arc;

use super::film::{FilmPass, FilmPasses};
use super::forward::ScenePass;
use super::glass::GlassDepthPass;
use super::inspect::{ExplainPass, LayersPass, ReplayPass};
use super::oit::{CapturePass, OitPass, TileConstants, WeightedPass};
use super::post::{Destination, OutputPass};
use super::prepare::{PreparedFrame, PreparedView};
use super::resources::{LayerImages, Uploads};
use super::shadows::TintPass;
use super::splats::{Dispatch, SortedSplats, SplatPass};
use super::tracing::{FilterStep, GBufferPass, OcclusionPass, PathsPass};
use crate::gpu::Usage::*;
use crate::gpu::{Barrier, ImageView, Recorder, Scope};

/// `window` is the swapchain image that was acquired for the frame, if any.
pub fn frame(recorder: &mut Recorder, frame: &PreparedFrame, window: Option<&Arc<ImageView>>) {
    uploads(recorder, &frame.uploads);
    for target in &frame.targets {
        view(recorder, target);
        mip_levels(recorder, &target.result);
    }
    if let Destination::External { color, depth } = &frame.destination {
        acquire_external(recorder, color, depth.as_ref());
    }
    view(recorder, &frame.picture);

    let picture = &frame.picture.result;
    match (&frame.destination, window) {
        (Destination::Host { picture, linear, layers }, _) => {
            let all = || [picture].into_iter().chain(linear).chain(layers);
            let drawn = |image: &ImageView| {
                if image.image.description.is_depth() { DepthAttachment } else { ColorAttachment }
            };
            recorder.barrier(all().map(|it| Barrier::image(&it.image, drawn(&it.image), CopySource)));
            recorder.begin_pass("readback");
            all().for_each(|it| recorder.copy_image_to_buffer(&it.image.image, &it.buffer));
            recorder.end_pass();
            recorder.barrier([Barrier::buffers(CopyDestination, HostRead)]);
        }
        (Destination::Window(present), Some(image)) => {
            recorder.barrier([
                Barrier::image(picture, ColorAttachment, FragmentSampled),
                Barrier::image(image, Acquired, ColorAttachment),
            ]);
            present.record(recorder, image, |_| ());
            recorder.barrier([Barrier::image(image, ColorAttachment, Present)]);
        }
        (Destination::External { depth, .. }, _) => recorder
            .barrier(depth.iter().map(|depth| Barrier::image(depth, FragmentSampled, DepthAttachment))),
        (Destination::Window(_), None) | (Destination::Nowhere, _) => {}
    }
}

/// Transitions the caller's images, which arrive as attachments and must be left as attachments.
fn acquire_external(recorder: &mut Recorder, color: &ImageView, depth: Option<&Arc<ImageView>>) {
    match depth {
        Some(depth) => recorder.barrier([
            Barrier::image(color, ColorAttachment, FragmentSampled),
            Barrier::image(depth, DepthAttachment, FragmentSampled),
        ]),
        None => recorder.barrier([Barrier::reuse(color, ColorAttachment, ColorAttachment)]),
    }
}

/// Copies the staged data into new buffers and images.
pub fn uploads(recorder: &mut Recorder, Uploads { meshes, textures, zeroed, unwritten }: &Uploads) {
    recorder.barrier(textures.iter().map(|texture| Barrier::image(&texture.view, Nothing, CopyDestination)));
    for texture in textures {
        recorder.copy_buffer_to_image(&texture.staging, &texture.level_offsets, &texture.view.image);
    }
    for mesh in meshes {
        recorder.copy_buffer(&mesh.staging, &mesh.buffer);
    }
    for buffer in zeroed {
        recorder.zero_buffer(buffer);
    }
    recorder.barrier(
        textures
            .iter()
            .map(|texture| Barrier::image(&texture.view, CopyDestination, VertexSampled | sampled()))
            .chain(unwritten.iter().map(|image| Barrier::image(image, Nothing, sampled())))
            .chain(meshes.first().map(|_| Barrier::buffers(CopyDestination, Geometry | ComputeStorage)))
            .chain(zeroed.first().map(|_| Barrier::buffers(Filled, FragmentStorage | ComputeStorage))),
    );
}

/// Records the passes of one camera. Leaves `view.result` as a colour attachment.
fn view(recorder: &mut Recorder, view: &PreparedView) {
    recorder.begin_label(&view.name);
    view.occlusion.iter().for_each(|pass| occlusion(recorder, pass));
    light(recorder, view);
    view.glass_depth.iter().for_each(|pass| glass_depth(recorder, pass));
    if let Some(refraction_view) = &view.refraction_view {
        self::view(recorder, refraction_view);
        mip_levels(recorder, &refraction_view.result);
    }
    view.paths.iter().for_each(|pass| paths(recorder, pass));

    let (color, depth) = (&view.scene.color, &view.scene.depth);
    // The previous frame last drew to the result, read it back or presented it.
    let result = Barrier::reuse(&view.result, ColorAttachment | (CopySource | sampled()), ColorAttachment);
    // Unless the scene pass draws straight to the result, the output pass read its image last.
    let intermediate = view.output.as_ref().map(|_| Barrier::reuse(color, FragmentSampled, ColorAttachment));
    recorder.barrier(
        [result, Barrier::reuse(depth, DepthAttachment | CopySource, DepthAttachment)]
            .into_iter()
            .chain(intermediate),
    );
    view.scene.record(recorder);
    if let Some(copy) = &view.scene.opaque_depth {
        blended_with_opaque_depth(recorder, &view.scene, copy);
        // Refracting glass has written its depth since, and hides splats too.
        if view.splats.is_some() && !view.scene.refracting.draws.is_empty() {
            copy_depth(recorder, &view.scene, copy);
        }
    }
    view.splats.iter().for_each(|pass| splats(recorder, pass));

    if let Some(output @ OutputPass { image, draws_over, linear, .. }) = &view.output {
        // The previous frame read these back, or added them to the film's mean.
        let own = linear.iter().chain(view.film.as_ref().map(|_| image));
        let own = own.map(|it| Barrier::reuse(it, CopySource | FragmentSampled, ColorAttachment));
        let external = draws_over.then(|| Barrier::image(image, FragmentSampled, ColorAttachment));
        recorder.barrier(own.chain(external).chain([Barrier::image(
            color,
            ColorAttachment,
            FragmentSampled,
        )]));
        match &view.oit {
            None => output.record(recorder, None),
            Some(OitPass::Weighted(weighted)) => weighted_oit(recorder, weighted, output),
            Some(OitPass::Exact(capture, _)) => exact_oit(recorder, capture, output),
        }
    }
    view.film.iter().for_each(|passes| film(recorder, passes));
    view.layers.iter().for_each(|pass| layers(recorder, pass));
    view.explain.iter().for_each(|pass| explain(recorder, pass));
    recorder.end_label();
}

fn blended_with_opaque_depth(recorder: &mut Recorder, scene: &ScenePass, copy: &Arc<ImageView>) {
    recorder.begin_pass("blended");
    copy_depth(recorder, scene, copy);
    if !(scene.refracting.draws.is_empty() && scene.blended.draws.is_empty()) {
        scene.record_blended(recorder);
    }
    recorder.end_pass();
}

/// A shader may not read the image that the depth test is using, so it reads a copy.
fn copy_depth(recorder: &mut Recorder, scene: &ScenePass, copy: &Arc<ImageView>) {
    recorder.barrier([
        Barrier::image(&scene.depth, DepthAttachment, CopySource),
        Barrier::reuse(copy, sampled(), CopyDestination),
    ]);
    recorder.copy_depth(&scene.depth.image, &copy.image);
    recorder.barrier([
        Barrier::image(&scene.depth, CopySource, DepthAttachment),
        Barrier::image(copy, CopyDestination, sampled()),
        Barrier::image(&scene.color, ColorAttachment, ColorAttachment),
    ]);
}

fn splats(recorder: &mut Recorder, pass: &SplatPass) {
    /// Each dispatch reads what the one before it wrote.
    fn in_turn(recorder: &mut Recorder, name: &'static str, dispatches: &[Dispatch<impl bytemuck::Pod>]) {
        recorder.begin_pass(name);
        for dispatch in dispatches {
            recorder.barrier([Barrier::buffers(ComputeStorage, ComputeStorage)]);
            dispatch.record(recorder);
        }
        recorder.end_pass();
    }
    let lists = [&pass.projected, &pass.lists];
    recorder.barrier(pass.front.iter().map(|front| Barrier::reuse(front, sampled(), ComputeStorage)));
    for SortedSplats { projections, sort, rounds } in &pass.faces {
        let reused = lists.map(|image| Barrier::reuse(image, sampled(), ComputeStorage));
        recorder.barrier(reused.into_iter().chain([Barrier::buffers(CopySource, ComputeStorage)]));
        in_turn(recorder, "project splats", projections);
        in_turn(recorder, "sort splats", sort);
        recorder.barrier(lists.map(|image| Barrier::image(image, ComputeStorage, sampled())));
        in_turn(recorder, "composite splats", rounds);
    }
    let front = pass.front.iter().map(|front| Barrier::image(front, ComputeStorage, sampled()));
    recorder.barrier(
        front.chain([Barrier::buffers(ComputeStorage | CopyDestination, CopySource | CopyDestination)]),
    );
    recorder.copy_buffer(&pass.lengths, &pass.used.on_host);
    recorder.barrier([Barrier::buffers(CopyDestination, HostRead)]);
}

fn g_buffer(recorder: &mut Recorder, pass: &GBufferPass) {
    recorder.barrier([
        Barrier::reuse(&pass.images.surfaces, ComputeSampled, ColorAttachment),
        Barrier::reuse(&pass.images.depth, DepthAttachment, DepthAttachment),
    ]);
    pass.record(recorder);
    recorder.barrier([Barrier::image(&pass.images.surfaces, ColorAttachment, ComputeSampled)]);
}

fn occlusion(recorder: &mut Recorder, pass: &OcclusionPass) {
    let stored = || pass.images.sums.iter().chain([&pass.images.survey]);
    if let Some(first) = &pass.g_buffer {
        g_buffer(recorder, first);
        recorder.barrier(stored().map(|image| Barrier::reuse(image, ComputeStorage, ComputeStorage)));
    }
    let sums_are_written = || stored().map(|image| Barrier::image(image, ComputeStorage, ComputeStorage));
    for round in pass.rounds.clone() {
        recorder.barrier(sums_are_written());
        pass.record_round(recorder, round);
        if pass.ends_first_batch(round) {
            recorder.barrier(sums_are_written());
            pass.record_survey(recorder);
        }
    }
    let result = &pass.images.result;
    recorder.barrier(sums_are_written().chain([Barrier::reuse(result, sampled(), ComputeStorage)]));
    pass.record_ratios(recorder);
    denoise(recorder, &pass.filter, result);
}

fn paths(recorder: &mut Recorder, pass: &PathsPass) {
    // The queue's counters must start at zero. Each band leaves them so for the next.
    recorder.barrier([Barrier::buffers(ComputeStorage | IndirectCommand, Filled)]);
    recorder.zero_buffer(&pass.queue);
    let results = pass.results.iter().map(|image| Barrier::reuse(image, sampled(), ComputeStorage));
    recorder.barrier(results.chain([Barrier::buffers(Filled, ComputeStorage | IndirectCommand)]));

    // Each kernel reads what the one before it wrote, and every band uses the same memory.
    let hits_are_written =
        || [Barrier::buffers(ComputeStorage | IndirectCommand, ComputeStorage | IndirectCommand)];
    for sweep in &pass.sweeps {
        g_buffer(recorder, &sweep.g_buffer);
        recorder.begin_pass("paths");
        for band in sweep.bands() {
            if band.starts_submission {
                recorder.start_submission();
            }
            recorder.barrier(hits_are_written());
            band.trace(recorder);
            recorder.barrier(hits_are_written());
            band.queue(recorder);
            recorder.barrier(hits_are_written());
            band.light(recorder);
            recorder.barrier(hits_are_written());
            band.shade(recorder, pass);
            recorder.barrier(hits_are_written());
            band.resolve(recorder);
        }
        recorder.end_pass();
    }
    pass.filters.iter().zip(&pass.results).for_each(|(steps, result)| denoise(recorder, steps, result));
}

/// Runs a filter on what a compute shader has just written, and hands its `result` to later passes.
fn denoise(recorder: &mut Recorder, steps: &[FilterStep], result: &ImageView) {
    for step in steps {
        recorder.barrier([
            Barrier::image(&step.source, ComputeStorage, ComputeSampled),
            Barrier::reuse(&step.target, sampled(), ComputeStorage),
        ]);
        step.record(recorder);
    }
    recorder.barrier([Barrier::image(result, ComputeStorage, sampled())]);
}

fn glass_depth(recorder: &mut Recorder, pass: &GlassDepthPass) {
    recorder.barrier([
        Barrier::reuse(&pass.image, FragmentSampled, ColorAttachment),
        Barrier::reuse(&pass.depth, DepthAttachment, DepthAttachment),
    ]);
    pass.record(recorder);
    recorder.barrier([Barrier::image(&pass.image, ColorAttachment, FragmentSampled)]);
}

/// Records the shadow, tint and fog passes. Each may read the earlier ones' output. All views share the maps.
fn light(recorder: &mut Recorder, passes: &PreparedView) {
    let sampled = sampled();
    if let Some(shadows) = &passes.shadows {
        let maps = || shadows.maps.iter().map(|map| &map.image);
        recorder.barrier(maps().map(|map| Barrier::reuse(map, sampled, DepthAttachment)));
        shadows.record(recorder);
        recorder.barrier(maps().map(|map| Barrier::image(map, DepthAttachment, sampled)));
    }
    if let Some(first) = passes.tints.first() {
        recorder.barrier([Barrier::reuse(&first.merge.grid, sampled, ComputeStorage)]);
        passes.tints.iter().for_each(|pass| tint(recorder, pass));
        recorder.barrier([Barrier::image(&first.merge.grid, ComputeStorage, sampled)]);
    }
    for pass in &passes.fog {
        recorder.barrier([Barrier::reuse(&pass.grid, sampled, ComputeStorage)]);
        if pass.has_lattice {
            pass.record_lattice(recorder);
            recorder.barrier([Barrier::image(&pass.grid, ComputeStorage, ComputeStorage)]);
        }
        pass.record(recorder);
        recorder.barrier([Barrier::image(&pass.grid, ComputeStorage, sampled)]);
    }
}

fn tint(recorder: &mut Recorder, pass: &TintPass) {
    let sampled = sampled();
    recorder.begin_pass("tints");
    for (index, layer) in pass.layers.iter().enumerate() {
        recorder.barrier([Barrier::reuse(&layer.depth, sampled, DepthAttachment)]);
        pass.record_layer(recorder, index);
        recorder.barrier([Barrier::image(&layer.depth, DepthAttachment, sampled)]);
    }
    recorder.barrier(pass.colors.iter().map(|color| Barrier::reuse(color, ComputeSampled, ColorAttachment)));
    pass.record_colors(recorder);
    recorder.end_pass();
    pass.splats.iter().for_each(|pass| splats(recorder, pass));
    // The previous light wrote other slices of the same image.
    let tints = Barrier::image(&pass.merge.grid, ComputeStorage, ComputeStorage);
    recorder.barrier(
        pass.colors.iter().map(|color| Barrier::image(color, ColorAttachment, ComputeSampled)).chain([tints]),
    );
    pass.merge.record(recorder);
}

fn weighted_oit(recorder: &mut Recorder, weighted: &WeightedPass, output: &OutputPass) {
    let sums = || weighted.sums.iter();
    recorder.barrier(
        sums()
            .map(|sum| Barrier::reuse(sum, FragmentSampled, ColorAttachment))
            .chain([depth_is_written(&weighted.depth)]),
    );
    weighted.record(recorder);
    recorder.barrier(sums().map(|sum| Barrier::image(sum, ColorAttachment, FragmentSampled)));
    output.record(recorder, None);
}

fn exact_oit(recorder: &mut Recorder, capture: &CapturePass, output: &OutputPass) {
    // The previous frame incremented the counters and copied them.
    recorder.barrier([Barrier::buffers(FragmentStorage | CopySource, Filled)]);
    recorder.zero_buffer(&capture.counters);
    recorder.barrier([Barrier::buffers(Filled, FragmentStorage)]);

    let drawn_to = || output.images().map(|image| Barrier::image(image, ColorAttachment, ColorAttachment));
    for tile in &capture.tiles {
        if tile.starts_submission {
            recorder.start_submission();
        }
        // Every tile uses the same memory for its lists, and draws to the same images.
        recorder.barrier(
            drawn_to().chain([
                Barrier::buffers(FragmentStorage, FragmentStorage),
                depth_is_written(&capture.depth),
            ]),
        );
        capture.record(recorder, tile);
        recorder.barrier([Barrier::buffers(FragmentStorage, FragmentStorage)]);
        // Lists of over 128 fragments are first sorted in rounds. Usually no list is that long.
        for (round, round_steps) in (1..).zip(tile.rounds.steps()) {
            // The operating system resets a GPU that spends two seconds on one submission.
            recorder.start_submission();
            output
                .record(recorder, Some((tile.area, TileConstants { round, round_steps, ..tile.constants })));
            recorder.barrier(drawn_to().chain([Barrier::buffers(FragmentStorage, FragmentStorage)]));
        }
        output.record(recorder, Some((tile.area, tile.constants)));
    }

    // The host learns from the counters whether every fragment found room.
    recorder.barrier([Barrier::buffers(FragmentStorage, CopySource)]);
    recorder.copy_buffer(&capture.counters, &capture.counters_on_host);
    recorder.barrier([Barrier::buffers(CopyDestination, HostRead)]);
}

fn film(recorder: &mut Recorder, FilmPasses { subframe, filters, develop }: &FilmPasses) {
    recorder.barrier(subframe.all().map(|image| Barrier::image(image, ColorAttachment, FragmentSampled)));
    for filter @ FilmPass { images, .. } in filters {
        recorder.barrier(images.iter().map(|image| Barrier::reuse(image, FragmentSampled, ColorAttachment)));
        filter.record(recorder);
        recorder.barrier(images.iter().map(|image| Barrier::image(image, ColorAttachment, FragmentSampled)));
    }
    if let Some(develop) = develop {
        let linear = develop.images.get(1);
        recorder.barrier(
            linear.map(|image| Barrier::reuse(image, ColorAttachment | CopySource, ColorAttachment)),
        );
        develop.record(recorder);
    }
}

fn layers(recorder: &mut Recorder, pass: &LayersPass) {
    match pass {
        LayersPass::SceneDepth(_) => {}
        LayersPass::Depth(pass) => {
            recorder.barrier([Barrier::reuse(
                &pass.maps[0].image,
                DepthAttachment | CopySource,
                DepthAttachment,
            )]);
            pass.record(recorder);
        }
        LayersPass::Surfaces(pass) => {
            pass.splats.iter().for_each(|inspected| splats(recorder, &inspected.pass));
            let LayerImages { words, depth } = &pass.images;
            let colors = words.iter().map(|image| Barrier::reuse(image, CopySource, ColorAttachment));
            recorder.barrier(colors.chain([Barrier::reuse(
                depth,
                DepthAttachment | CopySource,
                DepthAttachment,
            )]));
            pass.record(recorder);
        }
    }
}

fn explain(recorder: &mut Recorder, pass: &ExplainPass) {
    pass.splats.iter().for_each(|inspected| splats(recorder, &inspected.pass));
    recorder.zero_buffer(&pass.records);
    recorder.barrier([Barrier::buffers(Filled, FragmentStorage), depth_is_written(&pass.depth)]);
    pass.record(recorder);
    recorder.barrier([Barrier::buffers(FragmentStorage, CopySource)]);
    recorder.copy_buffer(&pass.records, &pass.records_on_host);
    recorder.barrier([Barrier::buffers(CopyDestination, HostRead)]);
}

/// Records the blend replay, which is submitted separately after the frame that is explained.
pub fn replay(recorder: &mut Recorder, pass: &ReplayPass) {
    pass.record(recorder);
    recorder.barrier([Barrier::buffers(ComputeStorage, HostRead)]);
}

/// Fragment shaders sample most images, and so do the compute shaders of fog and of rays.
fn sampled() -> Scope {
    FragmentSampled | ComputeSampled
}

/// A barrier that keeps the layout, but makes the next pass wait for the depth writes.
fn depth_is_written(depth: &Arc<ImageView>) -> Barrier<'_> {
    Barrier::image(depth, DepthAttachment, DepthAttachment)
}

/// Makes a target's smaller mip levels, each from the one before, and hands it to later views.
fn mip_levels(recorder: &mut Recorder, target: &ImageView) {
    let levels = target.image.description.levels;
    let smaller = (levels > 1).then(|| Barrier::levels(target, 1..levels, ColorAttachment, BlitDestination));
    recorder.barrier([Barrier::levels(target, 0..1, ColorAttachment, BlitSource)].into_iter().chain(smaller));
    for level in 1..levels {
        recorder.blit_into_level(&target.image, level);
        recorder.barrier([Barrier::levels(target, level..level + 1, BlitDestination, BlitSource)]);
    }
    recorder.barrier([Barrier::image(target, BlitSource, sampled())]);
}
