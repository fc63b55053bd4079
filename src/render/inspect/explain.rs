//! Explains a pixel. The device lists its fragments, the host puts them in order, and the device blends them
//! again. The host computes no colour.

use bytemuck::Zeroable;
use glam::{Vec3, Vec4};

use super::explain_pass::{BlendStep, Record, ReplayHeader};
use super::order::{Listed, Rejection, SampleOutcome};
use super::prepare::{Inspection, prepare_replay};
use super::{describe, order};
use crate::render::frame::FrameLoop;
use crate::render::pipeline::OitMode;
use crate::render::pipeline::Specialization;
use crate::render::pipeline::constants::*;
use crate::render::record;
use crate::render::snapshot::{ExtraOutputs, PreparedScene, RenderPhase, Request};
use crate::scene::{ColorSpace, decode_srgb, encode_srgb};
use crate::{Error, Explanation, Fragment, LostFragment, Result};

/// The tolerance, out of 255. Rounding and dither stay within it.
const TOLERANCE: f32 = 3.0;

impl FrameLoop {
    pub fn explain(&mut self, request: Request, pixel: [u32; 2]) -> Result<Explanation> {
        let moment = request.scene.at(request.time)?;
        let request = Request {
            scene: &moment,
            extras: ExtraOutputs { explained: Some(pixel), ..ExtraOutputs::default() },
            ..request.in_one_frame()
        };
        let scene = PreparedScene::new(&self.device.capabilities, request)?;
        let ([x, y], [width, height]) = (pixel, request.size);
        if x >= width || y >= height {
            let last = format!("{},{}", width - 1, height - 1);
            return Err(Error::input(format!(
                "the pixel {x},{y} lies outside a picture of {width}x{height}, whose last is {last}"
            )));
        }
        let (picture, frame) = self.render_complete(request)?;
        let (pass, inspection) =
            frame.picture.explain.zip(frame.picture.inspection).expect("it was asked for");
        let listed = order::in_drawing_order(pass.records_on_host.read(records_in)?, &scene, &inspection);
        let samples: Vec<_> =
            (0..inspection.samples).map(|sample| order::outcome(&listed, &inspection, sample)).collect();
        let steps = self.replay(&scene, &inspection, &listed, &samples)?;

        let color = picture.pixel(x, y).expect("it lies inside");
        let (fragments, shown) = fragments(&scene, &inspection, &listed, &samples, &steps);
        if !matches_bytes(shown, color, scene.source.color_space) {
            log::warn!(
                "the steps of the pixel {x},{y} do not add up to its colour: the device has rounded, or settled a near \
                 tie of depths, in another way"
            );
        }
        let (lost, output) = (lost(&scene, &listed, &samples), describe::output(&scene, &inspection));
        Ok(Explanation {
            pixel,
            size: request.size,
            samples: inspection.samples,
            color,
            fragments,
            lost,
            output,
        })
    }

    /// Replays the blending on the device, and returns each sample's steps with their results.
    fn replay(
        &mut self,
        scene: &PreparedScene,
        inspection: &Inspection,
        listed: &[Listed],
        samples: &[SampleOutcome],
    ) -> Result<Vec<Vec<BlendStep>>> {
        let mut header = ReplayHeader {
            exposure: [scene.source.exposure; 4],
            untoned_background: inspection.untoned_background.unwrap_or_default().into(),
            ..Zeroable::zeroed()
        };
        let mut steps = Vec::new();
        for (outcome, span) in samples.iter().zip(&mut header.spans) {
            let start = steps.len() as u32;
            steps.extend(outcome.blended.iter().map(|&index| step_of(&listed[index], inspection.oit)));
            *span = [start, steps.len() as u32];
        }
        let constants = Specialization {
            gamma: (scene.source.color_space == ColorSpace::Gamma).into(),
            samples: inspection.samples,
            tone_map: inspection.tone_map,
            see_through: inspection.see_through.into(),
            untoned_background: inspection.untoned_background.is_some().into(),
            ..Specialization::default()
        };
        let pass = prepare_replay(&mut self.preparer.resources, header, &steps, constants)?;
        self.run_alone(|recorder| record::replay(recorder, &pass))?;
        let steps: Vec<BlendStep> =
            pass.steps.read(|bytes| bytemuck::pod_collect_to_vec(&bytes[size_of::<ReplayHeader>()..]));
        Ok(header.spans[..samples.len()]
            .iter()
            .map(|&[start, end]| steps[start as usize..end as usize].to_vec())
            .collect())
    }
}

fn records_in(bytes: &[u8]) -> Result<Vec<Record>> {
    match bytemuck::pod_read_unaligned(&bytes[..4]) {
        count @ ..=MAX_RECORDS => {
            Ok(bytemuck::pod_collect_to_vec(&bytes[Record::START..][..count as usize * size_of::<Record>()]))
        }
        count => Err(Error::input(format!(
            "the pixel has {count} fragments, and the limit for an explanation is {MAX_RECORDS}"
        ))),
    }
}

fn step_of(Listed { record, of, phase }: &Listed, oit: OitMode) -> BlendStep {
    let equation = of.map_or(EQUATION_OVER, |(_, primitive)| primitive.blending.packed());
    let kind = match phase {
        _ if record.kind == RECORD_GROUND => STEP_FIXED_FUNCTION,
        RenderPhase::Opaque | RenderPhase::Refracting => STEP_REPLACE,
        RenderPhase::Blended => STEP_FIXED_FUNCTION,
        RenderPhase::Oit if oit.is_exact() => STEP_EXACT,
        RenderPhase::Oit => STEP_WEIGHTED,
        RenderPhase::Splats => STEP_SPLAT,
    };
    BlendStep { source: record.source, constant: record.constant, kind, equation, ..Zeroable::zeroed() }
}

/// The triangles of one side of one instance count as one fragment, where they share a pixel.
fn is_same_fragment(a: &Listed, b: &Listed) -> bool {
    let identity = |it: &Listed| (it.record.kind, it.of.map(|(owner, _)| owner.order), it.record.is_front);
    identity(a) == identity(b) && (a.phase != RenderPhase::Splats || a.record.source == b.record.source)
}

fn mean(values: impl ExactSizeIterator<Item = [f32; 4]>) -> Vec4 {
    let count = values.len() as f32;
    values.map(Vec4::from).sum::<Vec4>() / count
}

/// Merges the samples' lists into one. Also returns the final displayed colour.
fn fragments(
    scene: &PreparedScene,
    inspection: &Inspection,
    listed: &[Listed],
    samples: &[SampleOutcome],
    steps: &[Vec<BlendStep>],
) -> (Vec<Fragment>, Vec4) {
    let (mut fragments, mut shown) = (Vec::new(), Vec4::ZERO);
    // For each sample, the steps taken so far.
    let mut taken = vec![0; samples.len()];
    loop {
        let next = |sample: usize| samples[sample].blended.get(taken[sample]).copied();
        let order = |&index: &usize| match &listed[index] {
            Listed { phase: RenderPhase::Oit | RenderPhase::Splats, record, .. } => {
                (usize::MAX, record.depth_word)
            }
            _ => (index, 0),
        };
        let Some(first) = (0..samples.len()).filter_map(next).min_by_key(order) else {
            return (fragments, shown);
        };
        let parts: Vec<_> = (0..samples.len()).filter_map(|sample| Some((sample, next(sample)?))).collect();
        let parts: Vec<_> = parts
            .into_iter()
            .filter(|&(_, index)| is_same_fragment(&listed[index], &listed[first]))
            .collect();
        let latest = |taken: &[usize], sample: usize| {
            taken[sample].checked_sub(1).map_or(Zeroable::zeroed(), |it| steps[sample][it])
        };

        let before = mean(parts.iter().map(|&(sample, _)| latest(&taken, sample).result));
        parts.iter().for_each(|&(sample, _)| taken[sample] += 1);
        let after = mean(parts.iter().map(|&(sample, _)| latest(&taken, sample).result));
        // A sample whose opaque surface is still to come has no colour yet.
        let begun: Vec<BlendStep> =
            (0..samples.len()).filter(|&it| taken[it] > 0).map(|it| latest(&taken, it)).collect();
        shown = mean(begun.iter().map(|step| step.shown));
        if !inspection.see_through {
            shown.w = 1.0;
        }

        let (fragment, records) = (&listed[first], || parts.iter().map(|&(_, index)| &listed[index].record));
        let fog = mean(records().map(|it| Vec3::from(it.fog_light).extend(it.transmittance).into()));
        let figures = Record {
            surface: mean(records().map(|it| it.surface)).into(),
            fog_light: fog.truncate().into(),
            transmittance: fog.w,
            transmittance_rgb: mean(records().map(|it| Vec3::from(it.transmittance_rgb).extend(0.0).into()))
                .truncate()
                .into(),
            ..fragment.record
        };
        let (blend, formula) = describe::blend(scene, fragment, inspection.oit);
        fragments.push(Fragment {
            object: fragment.id(),
            name: describe::name(scene, fragment),
            material: describe::material(scene, fragment),
            distance: figures.distance,
            coverage: parts.len() as f32 / samples.len() as f32,
            surface: figures.surface,
            transmittance: figures.transmittance,
            transmittance_rgb: figures.transmittance_rgb,
            fog_light: figures.fog_light,
            blend,
            equation: describe::filled_in(&formula, &figures, before, after),
            formula,
            result: mean(begun.iter().map(|step| step.result)).into(),
            shown: shown.into(),
        });
    }
}

/// The fragments that did not contribute to the pixel, near to far.
fn lost(scene: &PreparedScene, listed: &[Listed], samples: &[SampleOutcome]) -> Vec<LostFragment> {
    let mut all: Vec<_> = (0..)
        .zip(samples)
        .flat_map(|(sample, it)| {
            it.lost.iter().map(move |&(index, rejection)| (index, rejection, 1_u32 << sample))
        })
        .collect();
    // Everything is drawn over the background.
    all.retain(|&(index, ..)| {
        listed[index].record.kind != RECORD_BACKGROUND || scene.source.backdrop.is_some()
    });
    all.sort_by(|a, b| listed[a.0].record.distance.total_cmp(&listed[b.0].record.distance));
    let mut merged: Vec<(usize, Rejection, u32)> = Vec::new();
    for (index, rejection, sample) in all {
        let is_alike = |it: &&mut (usize, Rejection, u32)| {
            it.2 & sample == 0
                && is_same_fragment(&listed[it.0], &listed[index])
                && std::mem::discriminant(&it.1) == std::mem::discriminant(&rejection)
        };
        match merged.iter_mut().rev().take(4 * MAX_SAMPLES as usize).find(is_alike) {
            Some(alike) => alike.2 |= sample,
            None => merged.push((index, rejection, sample)),
        }
    }
    let describe = |(index, rejection, mask): (usize, Rejection, u32)| {
        describe::lost(
            scene,
            listed,
            &listed[index],
            rejection,
            mask.count_ones() as f32 / samples.len() as f32,
        )
    };
    merged.into_iter().map(describe).collect()
}

/// Whether the premultiplied colour `shown` matches the picture's `bytes`.
fn matches_bytes(shown: Vec4, bytes: [u8; 4], space: ColorSpace) -> bool {
    let stored = Vec4::from(bytes.map(f32::from)) / 255.0;
    let [ours, theirs] = match space {
        ColorSpace::Gamma => [shown, stored * stored.w],
        ColorSpace::Linear => [shown, stored.map(decode_srgb) * stored.w].map(|light| light.map(encode_srgb)),
    };
    ours.truncate().abs_diff_eq(theirs.truncate(), TOLERANCE / 255.0)
}
