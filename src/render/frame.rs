//! A whole frame: every pass, and every barrier between them, in order. Start reading here.

use std::sync::Arc;

use super::canvas::Canvas;
use super::fragments::Lists;
use super::kit::Kit;
use super::passes::capture::Capture;
use super::passes::output::Output;
use super::passes::present::{self, Overlay};
use super::passes::{scene, shadows, shafts, weighted};
use super::shadow_maps::ShadowMaps;
use super::view::View;
use crate::Result;
use crate::gpu::Usage::*;
use crate::gpu::{Barrier, Buffer, ImageView, Recorder};

/// The main view's result, as [`draw_view`] leaves it: a colour attachment.
pub struct Picture {
    pub image: Arc<ImageView>,
    /// Otherwise its alpha is whatever blending left, and means nothing.
    pub see_through: bool,
}

/// Draws a target or the picture. `lists` are there if it has exact transparency.
pub fn draw_view(
    recorder: &mut Recorder,
    kit: &mut Kit,
    view: &View,
    canvas: &Canvas,
    lights: &ShadowMaps,
    lists: Option<&Lists>,
) -> Result<()> {
    let (color, depth, result) = (canvas.color(&view.plan), &canvas.depth, &canvas.result);

    if let (Some(set), Some(volume)) = (&view.shadows, lights.shafts()) {
        recorder.barrier(lights.maps.iter().map(|map| Barrier::image(map, EarlierFrame, DepthAttachment)));
        shadows::record(recorder, kit, view, &lights.maps)?;
        let maps = lights.maps.iter().map(|map| Barrier::image(map, DepthAttachment, Sampled));
        if view.variant.scatter == 0 {
            recorder.barrier(maps.chain([Barrier::image(volume, EarlierFrame, Sampled)]));
        } else {
            recorder.barrier(maps.chain([Barrier::image(volume, EarlierFrame, ComputeStorage)]));
            shafts::record(recorder, kit, view, set, volume)?;
            recorder.barrier([Barrier::image(volume, ComputeStorage, Sampled)]);
        }
    }

    recorder.barrier([
        Barrier::image(color, EarlierFrame, ColorAttachment),
        Barrier::image(depth, EarlierFrame, DepthAttachment),
    ]);
    scene::record(recorder, kit, view, canvas)?;
    if view.plan.direct {
        return Ok(());
    }

    let before_output = [
        Barrier::image(color, ColorAttachment, Sampled),
        Barrier::image(result, EarlierFrame, ColorAttachment),
    ];
    // The layout stays; the next pass must wait for the depths.
    let depth_is_written = || Barrier::image(depth, DepthAttachment, DepthAttachment);
    let output = Output::new(kit, view, canvas, lists)?;

    if let Some(lists) = lists {
        recorder.barrier([
            Barrier::buffers(EarlierFrame, CopyDestination),
            Barrier::buffers(EarlierFrame, FragmentStorage),
        ]);
        [&lists.reports].into_iter().chain(&lists.new_heads).for_each(|buffer| recorder.zero_buffer(buffer));
        recorder.barrier(
            before_output
                .into_iter()
                .chain([Barrier::buffers(CopyDestination, FragmentStorage), depth_is_written()]),
        );

        let capture = Capture::new(kit, view, depth, lists)?;
        let lists_are_written = || Barrier::buffers(FragmentStorage, FragmentStorage);
        for tile in 0..lists.tiling.tiles.len() {
            if tile > 0 {
                recorder.barrier([
                    lists_are_written(),
                    depth_is_written(),
                    Barrier::image(result, ColorAttachment, ColorAttachment),
                ]);
            }
            capture.record(recorder, tile);
            recorder.barrier([lists_are_written()]);
            output.record(recorder, tile);
        }

        // The host learns from the reports whether every fragment found room.
        recorder.barrier([Barrier::buffers(FragmentStorage, CopySource)]);
        recorder.copy_buffer(&lists.reports, &lists.readback, lists.reports.size);
        recorder.barrier([Barrier::buffers(CopyDestination, HostRead)]);
    } else if let Some(sums) = canvas.sums(&view.plan) {
        recorder.barrier(
            sums.iter()
                .map(|sum| Barrier::image(sum, EarlierFrame, ColorAttachment))
                .chain([depth_is_written()]),
        );
        weighted::record(recorder, kit, view, sums, depth)?;
        recorder.barrier(
            sums.iter().map(|sum| Barrier::image(sum, ColorAttachment, Sampled)).chain(before_output),
        );
        output.record(recorder, 0);
    } else {
        recorder.barrier(before_output);
        output.record(recorder, 0);
    }
    Ok(())
}

/// Makes a target's smaller mip levels, each from the one before, and hands it to later views.
pub fn finish_target(recorder: &mut Recorder, target: &ImageView) {
    let (image, levels) = (&target.image, target.image.description.levels);
    let smaller = (levels > 1).then(|| Barrier::levels(image, 1..levels, ColorAttachment, CopyDestination));
    recorder.barrier([Barrier::levels(image, 0..1, ColorAttachment, CopySource)].into_iter().chain(smaller));
    for level in 1..levels {
        recorder.shrink_into_level(image, level);
        recorder.barrier([Barrier::levels(image, level..level + 1, CopyDestination, CopySource)]);
    }
    recorder.barrier([Barrier::image(target, CopySource, Sampled)]);
}

/// Ends a frame whose picture the host wants.
pub fn read_back(recorder: &mut Recorder, picture: &Picture, buffer: &Arc<Buffer>) {
    recorder.barrier([Barrier::image(&picture.image, ColorAttachment, CopySource)]);
    recorder.pass("readback", |recorder| recorder.copy_image_to_buffer(&picture.image.image, buffer));
    recorder.barrier([Barrier::buffers(CopyDestination, HostRead)]);
}

/// Ends a frame whose picture goes to a window.
pub fn show(
    recorder: &mut Recorder,
    kit: &mut Kit,
    picture: &Picture,
    window: &Arc<ImageView>,
    overlay: Option<&mut dyn Overlay>,
) -> Result<()> {
    recorder.barrier([
        Barrier::image(&picture.image, ColorAttachment, Sampled),
        Barrier::image(window, Acquired, ColorAttachment),
    ]);
    present::record(recorder, kit, picture, window, overlay)?;
    recorder.barrier([Barrier::image(window, ColorAttachment, Present)]);
    Ok(())
}
