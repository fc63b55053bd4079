//! The plot of visibility against distance, along the ray through the middle of the picture.

use egui::{Align2, FontId, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};
use glam::DVec3;

use super::style::ACCENT;
use super::widgets::short;
use crate::{Camera, FogMode, Scene};

const STEPS: usize = 280;

pub(super) fn show(ui: &mut Ui, scene: &Scene, camera: &Camera, time: f64, reach: f32) -> egui::Response {
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), 140.0), Sense::click());
    painter.rect_filled(response.rect, 3, ui.visuals().extreme_bg_color);
    let area = Rect::from_min_max(response.rect.min + vec2(34.0, 22.0), response.rect.max - vec2(16.0, 18.0));
    let place = |along: f32, share: f32| area.lerp_inside(vec2(along, 1.0 - share));
    let label =
        |at, anchor, text: String, color| painter.text(at, anchor, text, FontId::proportional(11.0), color);
    let (faint, grid) = (ui.visuals().weak_text_color(), ui.visuals().widgets.noninteractive.bg_stroke);

    for share in [0.0, 0.5, 1.0] {
        painter.line_segment([place(0.0, share), place(1.0, share)], grid);
        label(place(0.0, share) - vec2(4.0, 0.0), Align2::RIGHT_CENTER, format!("{}%", share * 100.0), faint);
    }
    for along in [0.0, 0.25, 0.5, 0.75, 1.0] {
        painter.line_segment([place(along, 0.0), place(along, 1.0)], grid);
        label(place(along, 0.0) + vec2(0.0, 3.0), Align2::CENTER_TOP, short((along * reach).into()), faint);
    }
    let curve = visibility(scene, camera, time, reach);
    let points = curve.iter().enumerate().map(|(step, share)| place(step as f32 / STEPS as f32, *share));
    painter.add(Shape::line(points.collect(), Stroke::new(2.0, ACCENT)));

    let (along, what) = match response.hover_pos() {
        Some(pointer) => (((pointer.x - area.left()) / area.width()).clamp(0.0, 1.0), ""),
        None => (camera.target_distance() / reach, "the target, "),
    };
    let top = response.rect.top() + 4.0;
    label(
        pos2(response.rect.left() + 6.0, top),
        Align2::LEFT_TOP,
        "visibility T by distance d".into(),
        faint,
    );
    if let Some(share) = curve.get((along * STEPS as f32).round() as usize) {
        let color = ui.visuals().strong_text_color();
        painter.circle_filled(place(along, *share), 3.5, color);
        let reading = format!("{:.0}% at {what}{}", share * 100.0, short((along * reach).into()));
        label(pos2(response.rect.right() - 6.0, top), Align2::RIGHT_TOP, reading, color);
    }
    response.on_hover_text("Along the middle of the view. Click to fit the axis to the fog")
}

/// `T` at even steps from the eye to `reach`, both included.
fn visibility(scene: &Scene, camera: &Camera, time: f64, reach: f32) -> Vec<f32> {
    let (eye, axes) = camera.pose(time);
    let volumes = scene.volumes_at(time).unwrap_or_default();
    let volumes =
        Vec::from_iter(volumes.iter().filter(|it| !it.is_empty()).map(|it| (it, it.volume_from_offset(eye))));
    let density_at = |offset: DVec3| {
        let of_volumes = volumes.iter().map(|(volume, volume_from_offset)| {
            volume.density * volume.share_at(volume_from_offset.transform_point3(offset.as_vec3()))
        });
        let of_world = match scene.world_fog() {
            Some(fog) if fog.mode == FogMode::Exp => fog.density_in_effect(),
            Some(fog) if fog.mode == FogMode::Height => {
                fog.density_in_effect()
                    * (-fog.falloff * (scene.up_axis().height_of(eye + offset) - fog.level()) as f32)
                        .min(80.0)
                        .exp()
            }
            _ => 0.0,
        };
        of_world + of_volumes.sum::<f32>()
    };
    let (length, mut thickness) = (reach / STEPS as f32, 0.0f32);
    let at_step = |step: usize| {
        let distance = step as f32 * length;
        let share = match scene.world_fog() {
            Some(fog) if fog.mode == FogMode::Linear && fog.start == fog.end => f32::from(distance < fog.end),
            Some(fog) if fog.mode == FogMode::Linear => (fog.end - distance) / (fog.end - fog.start),
            Some(fog) if fog.mode == FogMode::Exp2 => (-(fog.density_in_effect() * distance).powi(2)).exp(),
            _ => 1.0,
        };
        let through_media = (-thickness).exp();
        thickness += length * density_at((-axes.z_axis * (distance + length / 2.0)).as_dvec3());
        // A number that is being typed may be anything.
        Some(share.clamp(0.0, 1.0) * through_media).filter(|share| !share.is_nan()).unwrap_or(0.0)
    };
    (0..=STEPS).map(at_step).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Fog, FogVolume};

    #[test]
    fn the_curve_follows_each_law() {
        let fog = |mode| {
            Scene::default()
                .with_fog(Fog::default().with_mode(mode).with_start(2.0).with_end(6.0).with_height(-1.0))
        };
        let mut ball = Scene::default();
        ball.fog_volumes.push(FogVolume::default().with_scale([2.0; 3]));
        let at_five = [
            (fog(FogMode::Linear), 0.25),
            (fog(FogMode::Exp), (-0.5f32).exp()),
            (fog(FogMode::Exp2), (-0.25f32).exp()),
            (fog(FogMode::Height), (-0.5 * (-1f32).exp()).exp()),
            (fog(FogMode::None), 1.0),
            (ball, (-1f32).exp()),
        ];
        for (scene, expected) in at_five {
            let found = visibility(&scene, &Camera::default(), 0.0, 10.0)[STEPS / 2];
            assert!((found - expected).abs() < 1e-3, "{found}, not {expected}, for {:?}", scene.fog);
        }
    }
}
