//! `fogbank bench`: how long a frame takes.

use std::time::Instant;

use fogbank::{Renderer, Scene, Source, Stats};
use serde::Serialize;

use super::args::Drawing;
use super::failure::{Failure, Outcome};
use super::startup::{Starting, load};
use super::terminal;

const WARM_UP_FRAMES: u32 = 6;
const FRAMES_TAKEN_APART: u32 = 5;
const FRAMES_A_SECOND: f64 = 60.0;
const MAX_RUNS: usize = 8;

/// Times are means. The counts are those of one frame.
#[derive(Serialize)]
struct Report {
    device: String,
    size: [u32; 2],
    frames: u32,
    ms_per_frame: f64,
    cpu_ms: f64,
    gpu_ms: f64,
    passes: Vec<Pass>,
    draw_calls: u64,
    instances: u64,
    triangles: u64,
    memory_bytes: u64,
}

#[derive(Serialize)]
struct Pass {
    name: &'static str,
    gpu_ms: f64,
}

pub fn run(source: &Source, drawing: &Drawing, frames: u32, json: bool) -> Outcome {
    let renderer = Starting::new(drawing.options());
    let scene = load(source)?;
    let size = drawing.size_of(&scene);
    let mut renderer = renderer.wait()?;
    let report =
        time_whole_frames(&mut renderer, &scene, size, frames).map_err(|failure| failure.at_size(size))?;
    renderer.close()?;
    if json { terminal::print_json(&report) } else { report.print() }
}

/// Times the frames. A run is repeated if exact transparency dropped fragments in it, because such a frame does
/// less work.
fn time_whole_frames(renderer: &mut Renderer, scene: &Scene, size: [u32; 2], frames: u32) -> Outcome<Report> {
    (0..WARM_UP_FRAMES).try_for_each(|_| renderer.draw(scene, size, 0.0))?;
    renderer.finish()?;
    for _ in 0..MAX_RUNS {
        let before = renderer.stats().approximate_frames;
        let report = time(renderer, scene, size, frames)?;
        if renderer.stats().approximate_frames == before {
            return Ok(report);
        }
    }
    Err(Failure::Other(format!(
        "no timing is given: in each of {MAX_RUNS} runs, exact transparency ran out of room in some frame, \
         which then did less work; try fewer --frames, a smaller --size, or --set transparency=sorted"
    )))
}

fn seconds_of(frame: u32) -> f64 {
    f64::from(frame) / FRAMES_A_SECOND
}

fn time(renderer: &mut Renderer, scene: &Scene, size: [u32; 2], frames: u32) -> Outcome<Report> {
    let start = Instant::now();
    (0..frames).try_for_each(|frame| renderer.draw(scene, size, seconds_of(frame)))?;
    renderer.finish()?;
    let ms_per_frame = start.elapsed().as_secs_f64() * 1000.0 / f64::from(frames);

    // Frames in flight overlap, and a CPU driver takes the host's cores too. So to see where the
    // time goes, some are drawn again one at a time.
    let apart = (0..frames).step_by(frames.div_ceil(FRAMES_TAKEN_APART) as usize);
    let share = 1.0 / apart.len() as f64;
    let (mut cpu_ms, mut gpu_ms, mut passes) = (0.0, 0.0, Vec::<Pass>::new());
    for frame in apart {
        renderer.draw(scene, size, seconds_of(frame))?;
        renderer.finish()?;
        let stats = renderer.stats();
        cpu_ms += stats.cpu_ms * share;
        gpu_ms += stats.gpu_ms * share;
        for &(name, ms) in &stats.passes {
            match passes.iter_mut().find(|pass| pass.name == name) {
                Some(pass) => pass.gpu_ms += ms * share,
                None => passes.push(Pass { name, gpu_ms: ms * share }),
            }
        }
    }
    let &Stats { draw_calls, instances, triangles, memory: memory_bytes, .. } = renderer.stats();
    let device = renderer.device().name.clone();
    Ok(Report {
        device,
        size,
        frames,
        ms_per_frame,
        cpu_ms,
        gpu_ms,
        passes,
        draw_calls,
        instances,
        triangles,
        memory_bytes,
    })
}

impl Report {
    fn print(&self) -> Outcome {
        let [width, height] = self.size;
        let mut rows = vec![
            ("device", self.device.clone()),
            ("frames", format!("{} of {width}x{height}", self.frames)),
            (
                "frame time",
                format!("{:.2} ms, {:.1} frames a second", self.ms_per_frame, 1000.0 / self.ms_per_frame),
            ),
            ("host time", format!("{:.2} ms", self.cpu_ms)),
            ("device time", format!("{:.2} ms", self.gpu_ms)),
        ];
        rows.extend(self.passes.iter().map(|pass| ("", format!("{:8.2} ms  {}", pass.gpu_ms, pass.name))));
        rows.extend([
            ("draw calls", self.draw_calls.to_string()),
            ("instances", self.instances.to_string()),
            ("triangles", self.triangles.to_string()),
            ("memory", format!("{:.1} MiB", self.memory_bytes as f64 / f64::from(1 << 20))),
        ]);
        terminal::print_table(&rows)
    }
}
