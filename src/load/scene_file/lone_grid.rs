//! The scene for a grid that is opened by itself: smoke, fire, or a scan.

use toml::{Table, toml};

use super::assets::Assets;
use crate::load::grid_choice::GridChoice;
use crate::scene::{Densities, shortest};
use crate::{DensityMap, Result};

/// The optical depth along the longest side of smoke, if all of it were as dense as its typical part.
const SMOKE_DEPTH: f32 = 24.0;
/// The same for a scan, where its share is 1.
const SCAN_DEPTH: f32 = 600.0;

/// The keys of a scene that shows the grid in the file `name`.
pub fn keys(name: &str, assets: &mut Assets) -> Result<Table> {
    let DensityMap(grid) = assets.density_maps(&[(name, GridChoice::Density)]).remove(0)?;
    let side =
        if grid.lasting_bounds.is_empty() { 1.0 } else { grid.lasting_bounds.longest_side().max(1e-9) };
    let is_simulation =
        name.to_lowercase().ends_with(".vdb") || grid.names_in_file.iter().any(|it| it == "density");
    let (mut scene, mut volume) =
        if is_scan(&grid, is_simulation) { scan(&grid, side) } else { smoke(name, &grid, side) };
    volume.extend(toml! { density_map = name placement = "file" });
    scene.insert("fog_volume".into(), vec![volume].into());
    Ok(scene)
}

/// Smoke has densities, which are 0 in much of its grid. A scan has a scanner's integers, or noise all around.
fn is_scan(grid: &Densities, is_simulation: bool) -> bool {
    let histogram = grid.histogram();
    let is_mostly_filled = 10 * histogram[0] < histogram.iter().sum();
    grid.why_no_densities.is_some() || (!is_simulation && (is_mostly_filled || grid.range[1] > 100.0))
}

fn smoke(name: &str, grid: &Densities, side: f32) -> (Table, Table) {
    let moment = |power| {
        (0_u8..=255)
            .zip(grid.histogram())
            .map(|(bin, &count)| f32::from(bin).powi(power) * count as f32)
            .sum::<f32>()
    };
    let typical = grid.ends[1] * moment(2) / (255.0 * moment(1));
    let density =
        shortest(if typical.is_normal() { (SMOKE_DEPTH / (typical * side)).min(1e12) } else { 1.0 });
    // Smoke that does not burn has a temperature too, but then its flames are empty.
    let has = |wanted: &&str| grid.names_in_file.iter().any(|name| name.eq_ignore_ascii_case(wanted));
    let fire = ["flame", "flames", "temperature"].into_iter().find(has);

    let (up, sun) = if grid.is_z_up { ("z", vec![0.75, 0.35, -0.6]) } else { ("y", vec![0.75, -0.6, -0.35]) };
    let (albedo, light) = if fire.is_some() { (0.5, 0.4) } else { (0.99, 1.0) };
    let scene = toml! {
        quality = 2
        up = up
        tone_map = "neutral"
        background = [0.02, 0.025, 0.035]
        fog = { mode = "none", anisotropy = 0.3, multiple_scattering = true }
        environment = { intensity = (0.35 * light) }
        light = [{ direction = sun, intensity = (1.1 * light), color = [1.0, 0.95, 0.88] }]
    };
    let mut volume = toml! { density = density color = [0, 0, 0] albedo = [albedo, albedo, albedo] };
    if let Some(fire) = fire {
        volume.extend(toml! { temperature_map = name temperature_grid = fire });
    }
    (scene, volume)
}

/// What stands out from the background is a veil, and the densest part of that is solid. In a CT scan they are flesh and bone.
fn scan(grid: &Densities, side: f32) -> (Table, Table) {
    let veil = threshold(grid.histogram(), 0);
    let solid = threshold(grid.histogram(), veil).max(veil);
    let value = |bin: f32| shortest(grid.ends[0] + (grid.ends[1] - grid.ends[0]) * bin / 256.0);
    let (veil, solid) = (veil as f32, solid as f32);
    let rise = (0.15 * (solid - veil)).max(0.5);
    let rows = vec![
        vec![value(veil - rise), 0.75, 0.32, 0.22, 0.0],
        vec![value(veil), 0.75, 0.32, 0.22, 0.002],
        vec![value((solid - rise).max(veil)), 0.75, 0.32, 0.22, 0.002],
        vec![value(solid), 0.9, 0.8, 0.65, 0.05],
        vec![value(solid + rise), 0.95, 0.9, 0.8, 1.0],
    ];
    let scene = toml! { up = "z" background = [0.02, 0.025, 0.035] };
    (scene, toml! { density = (shortest(SCAN_DEPTH / side)) color_map = rows shaded = true })
}

/// Otsu's method: the bin that best splits those from `first` on into two classes, as the first of the upper class.
fn threshold(histogram: &[u32], first: usize) -> usize {
    let class = |bins: std::ops::Range<usize>| {
        let count: f64 = histogram[bins.clone()].iter().copied().map(f64::from).sum();
        (count, bins.map(|bin| bin as f64 * f64::from(histogram[bin])).sum::<f64>() / count.max(1.0))
    };
    let separation = |split: usize| {
        let ((below, low), (above, high)) = (class(first..split), class(split..histogram.len()));
        below * above * (high - low).powi(2)
    };
    let best = (first..histogram.len()).map(separation).fold(0.0, f64::max);
    // Between two classes that lie apart, every split is nearly as good.
    let good = Vec::from_iter((first..histogram.len()).filter(|&split| separation(split) >= 0.999 * best));
    if best > 0.0 { good[good.len() / 2] } else { first }
}
