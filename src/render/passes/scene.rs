//! Writes colour and depth: opaque surfaces, the background, then what blends in a fixed order.

use crate::Result;
use crate::gpu::{Attachment, GraphicsState, Load, RasterState, Recorder};
use crate::render::canvas::Canvas;
use crate::render::constants::SET_SHADOWS;
use crate::render::draws::{DrawList, Method, Shading};
use crate::render::host::{Kind, Layers};
use crate::render::kit::Kit;
use crate::render::pipelines::PipelineKey;
use crate::render::shaders;
use crate::render::variant::Variant;
use crate::render::view::View;

pub fn record(recorder: &mut Recorder, kit: &mut Kit, view: &View, canvas: &Canvas) -> Result<()> {
    let (plan, sight, color) = (&view.plan, &view.sight, canvas.color(&view.plan));
    let state = GraphicsState {
        samples: plan.samples,
        colors: vec![color.format],
        depth: Some(canvas.depth.format),
        ..GraphicsState::default()
    };
    let dual_source = kit.device.capabilities.dual_source_blending;
    let method = |kind: &Kind| method(view, kind, &state, dual_source);
    let opaque = DrawList::new(kit, view, sight, &sight.batches.opaque, method)?;
    let ordered = DrawList::new(kit, view, sight, &sight.batches.ordered, method)?;
    let background =
        plan.atmosphere.then(|| kit.pipelines.graphics(&background_key(view, &state))).transpose()?;

    let draw_background = |recorder: &mut Recorder| {
        let Some(pipeline) = &background else { return };
        recorder.bind_pipeline(pipeline);
        view.bind_uniforms(recorder, 0);
        view.shadows.iter().for_each(|shadows| recorder.bind_set(SET_SHADOWS, shadows, &[]));
        recorder.set_raster_state(RasterState { depth_test: true, ..RasterState::default() });
        recorder.draw_triangle();
    };
    // Drawn late, it is shaded only where nothing is in front; but that takes every surface's depth.
    let late =
        sight.batches.opaque.iter().all(|batch| view.stage.inventory.kinds[batch.kind].surface.depth_write);

    let depth =
        Attachment { view: &canvas.depth, load: Load::Clear([0.0; 4]), store: plan.layers != Layers::None };
    recorder.pass("scene", |recorder| {
        [&ordered, &opaque].iter().for_each(|list| list.bind_any_pipeline(recorder));
        recorder.rendering(
            canvas.area(),
            &[Attachment::stored(color, Load::Clear(plan.clear_color().into()))],
            Some(depth),
            |recorder| {
                if !late {
                    recorder.labelled("background", draw_background);
                }
                recorder.labelled("opaque", |recorder| opaque.record(recorder));
                if late {
                    recorder.labelled("background", draw_background);
                }
                recorder.labelled("blended in order", |recorder| ordered.record(recorder));
            },
        );
    });
    Ok(())
}

fn method(view: &View, kind: &Kind, state: &GraphicsState, has_dual_source: bool) -> Method {
    let (shading, surface) = (Shading::new(view, kind), &kind.surface);
    let coverage = ("COVERAGE", surface.alpha_cutoff.is_some() && surface.is_opaque() && state.samples > 1);
    let steps = kind.blending.steps(has_dual_source).into_iter().map(|step| {
        let fragment = shaders::COLOR_FRAG.with(&[
            shading.rich,
            shading.shadows,
            ("DUAL_SOURCE", step.dual_source),
            coverage,
        ]);
        let state = GraphicsState { blend: step.state, channels: step.channels, ..state.clone() };
        (Some(fragment), Variant { channel: step.channel, ..shading.variant }, state)
    });
    Method {
        steps: steps.collect(),
        back_faces_first: kind.draws_back_faces_first(view.stage.inventory.transparency),
        ..shading.method(view, kind, false)
    }
}

fn background_key(view: &View, state: &GraphicsState) -> PipelineKey {
    let shadows = view.variant.shadow_count > 0 && view.variant.scatter != 0;
    PipelineKey {
        vertex: shaders::FULLSCREEN_VERT.with(&[]),
        fragment: Some(shaders::BACKGROUND_FRAG.with(&[("SHADOWS", shadows)])),
        variant: view.variant,
        state: state.clone(),
    }
}
