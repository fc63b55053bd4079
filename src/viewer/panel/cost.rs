//! The cost tab, and its summary at the foot of the panel.

use std::time::Instant;

use egui::Ui;

use super::status::Status;
use super::widgets::{self, row};
use crate::Stats;

const SMOOTHING_MS: f64 = 300.0;
const MEASURING: &str = "Measuring…";

/// The time from one picture to the next.
#[derive(Default)]
pub(in crate::viewer) struct FrameTimes {
    /// When the latest picture came, unless the viewer has rested since.
    previous: Option<Instant>,
    smoothed_ms: f64,
}

impl FrameTimes {
    /// Called as a picture comes. `continues` says that the next one is on its way.
    pub fn record(&mut self, continues: bool) {
        if let Some(previous) = self.previous {
            let ms = previous.elapsed().as_secs_f64() * 1000.0;
            // The smoothing is weighted by time and not by frames, so that a slow device forgets a stall just as soon.
            let weight =
                if self.smoothed_ms > 0.0 { (ms.max(self.smoothed_ms) / SMOOTHING_MS).min(1.0) } else { 1.0 };
            self.smoothed_ms += (ms - self.smoothed_ms) * weight;
        }
        self.previous = continues.then(Instant::now);
    }

    fn text(&self, stats: &Stats) -> String {
        match self.previous {
            Some(_) if self.smoothed_ms > 0.0 => {
                format!("{:.1} ms, {:.0} fps", self.smoothed_ms, 1000.0 / self.smoothed_ms)
            }
            _ => format!("{:.1} ms, at rest", stats.cpu_ms + stats.gpu_ms),
        }
    }
}

fn memory(stats: &Stats) -> String {
    format!("{:.1} MiB", stats.memory as f64 / f64::from(1 << 20))
}

pub(super) fn summary(ui: &mut Ui, status: &Status, times: &FrameTimes) {
    let Some(stats) = &status.stats else {
        ui.weak(MEASURING);
        return;
    };
    let calls = if stats.draw_calls == 1 { "draw call" } else { "draw calls" };
    ui.weak(match status.is_draft {
        true => format!("{}  ·  a draft, until the scene rests", times.text(stats)),
        false => format!("{}  ·  {} {calls}  ·  {}", times.text(stats), stats.draw_calls, memory(stats)),
    });
}

pub(super) fn show(ui: &mut Ui, status: &Status, times: &FrameTimes) {
    let Status { stats: Some(stats), device, size: [width, height], .. } = status else {
        ui.weak(MEASURING);
        return;
    };
    let figures = [
        (
            "frame",
            "From one picture to the next; at rest, the host and the device together",
            times.text(stats),
        ),
        ("host", "Culling, sorting and recording", format!("{:.2} ms", stats.cpu_ms)),
        ("device", "All passes", format!("{:.2} ms", stats.gpu_ms)),
        ("draw calls", "In all passes, the panel's aside", stats.draw_calls.to_string()),
        ("instances", "Left after culling", stats.instances.to_string()),
        ("triangles", "Handed to the device", stats.triangles.to_string()),
        ("memory", "Device memory in use", memory(stats)),
        (
            "approximate",
            "Frames that lacked fragments while exact transparency made room",
            format!("{} frames", stats.approximate_frames),
        ),
        ("window", "In pixels", format!("{width}x{height}")),
    ];
    for (key, hint, figure) in figures {
        row(ui, key, hint).with(|ui| ui.strong(figure));
    }

    widgets::heading(ui, "Device time for each pass");
    for (pass, ms) in &stats.passes {
        let share = (ms / stats.gpu_ms.max(1e-9)) as f32;
        row(ui, pass, "Measured with timestamps").with(|ui| {
            ui.add(egui::ProgressBar::new(share).corner_radius(2).text(format!("{ms:.2} ms")));
        });
    }
    widgets::heading(ui, &device.name);
    ui.weak(format!("{}, Vulkan {}", device.driver, device.vulkan_version));
    for lack in &device.lacks {
        ui.weak(lack);
    }
}
