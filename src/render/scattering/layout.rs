//! Chooses the lattice's cells: small in the volumes, near lamps and around buildings, and ever larger away from them.

use glam::{DVec3, Vec3};

use super::lattice::{Division, Lattice};
use super::walls::still_objects;
use crate::render::pipeline::constants::LATTICE_SEGMENTS;
use crate::render::snapshot::PreparedScene;
use crate::scene::{Bounds, Fog, FogMode, LightKind};

/// The cells along a volume's longest side, and the most cells in all. A `quality` above 1 refines both.
const CELLS_ACROSS: f32 = 32.0;
const MAX_CELLS: f32 = 60_000.0;
const FINER_WITH_QUALITY: f32 = 1.4;
/// With its two halves, the texture stays within the 256 texels a side that every device has.
const MAX_SIDE: f32 = 100.0;
/// Next to a feature, a cell is wider than the feature's by this fraction of its distance.
const GROWTH: f32 = 0.6;
/// The lattice reaches this many times a feature's size beyond it, if there is anything to light there.
const REACH: f32 = 30.0;
const MAX_LAMPS: usize = 8;

/// A box within which the cells should be no larger than `spacing`.
struct Feature {
    bounds: Bounds,
    spacing: Vec3,
}

pub fn lattice_for(scene: &PreparedScene) -> Lattice {
    let source = scene.source;
    // The origin must not follow the camera, and should lie near the media.
    let lamps = || {
        scene.lights.iter().filter(|light| light.kind != LightKind::Directional).map(|light| light.place())
    };
    let places = source
        .fog_volumes
        .iter()
        .map(|volume| volume.place())
        .chain(source.objects.iter().map(|it| it.place()));
    let origin = places.chain(lamps()).next().unwrap_or_default();

    let mut features = Vec::from_iter(of_volumes(scene, origin));
    if let Some(fog) = source.world_medium() {
        features.extend(of_height_fog(scene, fog, origin));
        features.extend(of_buildings(scene, origin));
    }
    features.extend(lamps().filter_map(|lamp| around_lamp(scene, lamp, origin)).take(MAX_LAMPS).flatten());
    // 32 bits must tell the cells apart.
    features.retain(|it| it.spacing.cmpgt(1e-5 * it.bounds.min.abs().max(it.bounds.max.abs()) + 1e-15).all());
    if features.is_empty() {
        features.push(Feature { bounds: Bounds::UNIT, spacing: Vec3::ONE });
    }

    let has_surroundings = !scene.primitives.is_empty() || source.world_medium().is_some();
    let reach = if has_surroundings { REACH } else { 0.0 };
    let axes = [0, 1, 2].map(|axis| wanted_cells(&features, axis, reach));
    let totals = axes.each_ref().map(|knots| knots[knots.len() - 1].1.max(1.0));
    let fineness = if source.subframes() > 1 { FINER_WITH_QUALITY } else { 1.0 };
    let scale = fineness * (MAX_CELLS / totals.iter().product::<f32>()).cbrt().min(1.0);
    Lattice { origin, axes: [0, 1, 2].map(|axis| division(&axes[axis], scale.min(MAX_SIDE / totals[axis]))) }
}

fn of_volumes(scene: &PreparedScene, origin: DVec3) -> impl Iterator<Item = Feature> {
    scene.source.fog_volumes.iter().filter(|volume| volume.density > 0.0).map(move |volume| {
        let bounds = volume.lasting_bounds(origin);
        let sides = bounds.size();
        let spacing = match volume.density_map {
            Some(_) => (sides / 12.0).min(Vec3::splat(sides.max_element() / CELLS_ACROSS)),
            None => {
                let mean_free_path = (volume.density * Vec3::from(volume.extinction).max_element()).recip();
                Vec3::splat(mean_free_path / 4.0).clamp(sides / CELLS_ACROSS, sides / 16.0)
            }
        };
        Feature { bounds, spacing }
    })
}

/// The layer from where the fog is too thin to matter down to where it is opaque.
fn of_height_fog(scene: &PreparedScene, fog: &Fog, origin: DVec3) -> Option<Feature> {
    let (up, extinction) =
        (scene.source.up_axis(), fog.density_in_effect() * fog.medium().extinction.max_element());
    // The level beyond which the optical depth is `depth`.
    let level = |depth: f32| {
        (fog.level() - up.height_of(origin)) as f32
            + (extinction / (fog.falloff.abs() * depth)).ln() / fog.falloff
    };
    let layer = Bounds::around([0.02, 20.0].map(|depth| level(depth) * up.direction()));
    let (height, across) = (layer.longest_side(), 1.0 - up.direction().abs());
    (fog.mode == FogMode::Height && height.is_normal()).then(|| Feature {
        bounds: layer.grown(100.0 * height * across),
        spacing: height * (100.0 * across + 1.0 / CELLS_ACROSS),
    })
}

/// The world's fog may fill a room, or lie around a house on a wide floor. So this covers all the objects, and again all but
/// the largest.
fn of_buildings(scene: &PreparedScene, origin: DVec3) -> impl Iterator<Item = Feature> {
    let boxes = Vec::from_iter(still_objects(scene, origin).map(|it| it.bounds));
    let up_to =
        |side: f32| boxes.iter().copied().filter(|it| it.longest_side() <= side).reduce(Bounds::union);
    let all = up_to(f32::MAX);
    let smaller = all.and_then(|all| up_to(0.5 * all.longest_side()));
    all.into_iter().chain(smaller).map(|bounds| {
        // Rounding keeps the cells still while an object moves a little.
        let step = (bounds.longest_side() / 4.0).log2().floor().exp2();
        let bounds =
            Bounds { min: (bounds.min / step).floor() * step, max: (bounds.max / step).ceil() * step };
        Feature { bounds, spacing: Vec3::splat(bounds.longest_side() / 20.0) }
    })
}

/// A volume with a density map has small cells anyway.
fn around_lamp(scene: &PreparedScene, lamp: DVec3, origin: DVec3) -> Option<impl Iterator<Item = Feature>> {
    let of_world = scene.source.world_medium().map_or(0.0, |fog| {
        let height = (scene.source.up_axis().height_of(lamp) - fog.level()) as f32;
        let thinning = if fog.mode == FogMode::Height { (-fog.falloff * height).exp() } else { 1.0 };
        fog.density_in_effect() * thinning * fog.medium().extinction.max_element()
    });
    let holding = scene
        .volumes
        .iter()
        .filter(|it| it.map.is_none() && !it.is_empty() && it.bounds(lamp).contains(Vec3::ZERO));
    let of_volumes = holding.clone().map(|it| it.density * it.medium.extinction.max_element()).sum::<f32>();
    let room = holding.map(|it| it.sides().max_element() / 4.0).fold(f32::MAX, f32::min);
    let radius = (of_world + of_volumes).recip().min(room);
    let place = Bounds::around([(lamp - origin).as_vec3()]);
    // Light comes back from several mean free paths away, unless the cells there are so thick that they let it leak out.
    let rings = [(1.0, 4.0), (0.1, 12.0)].into_iter().chain((room == f32::MAX).then_some((3.0, 2.0)));
    (radius < 1e12).then(|| {
        rings.map(move |(reach, cells)| Feature {
            bounds: place.grown(Vec3::splat(reach * radius)),
            spacing: Vec3::splat(radius / cells),
        })
    })
}

/// Places along `axis`, each with the number of cells that the features want before it.
fn wanted_cells(features: &[Feature], axis: usize, reach: f32) -> Vec<(f32, f32)> {
    let spacing_at = |place: f32| {
        let wanted_by = |Feature { bounds, spacing }: &Feature| {
            let distance = (bounds.min[axis] - place).max(place - bounds.max[axis]).max(0.0);
            spacing[axis] + GROWTH * distance * (1.0 + distance / bounds.longest_side())
        };
        features.iter().map(wanted_by).fold(f32::MAX, f32::min)
    };
    let whole = features
        .iter()
        .map(|it| it.bounds.grown(Vec3::splat(reach * it.bounds.longest_side())))
        .fold(Bounds::EMPTY, Bounds::union);
    let mut places = vec![whole.min[axis], whole.max[axis]];
    for Feature { bounds, spacing } in features {
        let distances = std::iter::successors(Some(spacing[axis]), |it| Some(2.0 * it));
        for distance in [0.0].into_iter().chain(distances.take_while(|&it| it < whole.size()[axis])) {
            places.extend([bounds.min[axis] - distance, bounds.max[axis] + distance]);
        }
    }
    places.retain(|place| (whole.min[axis]..=whole.max[axis]).contains(place));
    places.sort_by(f32::total_cmp);
    places.dedup();

    let mut knots = vec![(places[0], 0.0)];
    for &[start, end] in places.array_windows() {
        knots.push((end, knots[knots.len() - 1].1 + (end - start) / spacing_at(start.midpoint(end))));
    }
    // Drop the knot that bends the count of cells least, until few enough are left and each matters.
    loop {
        let bend = |&[before, own, after]: &[(f32, f32); 3]| {
            (before.1 + (after.1 - before.1) * (own.0 - before.0) / (after.0 - before.0) - own.1).abs()
        };
        match knots.array_windows().map(bend).enumerate().min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((index, least)) if least < 0.25 || knots.len() > LATTICE_SEGMENTS as usize + 1 => {
                knots.remove(index + 1)
            }
            _ => return knots,
        };
    }
}

fn division(wanted: &[(f32, f32)], scale: f32) -> Division {
    let mut knots = vec![(wanted[0].0, 0)];
    for [(_, before), (end, after)] in wanted.array_windows() {
        knots.push((*end, knots[knots.len() - 1].1 + ((scale * (after - before)).round() as usize).max(1)));
    }
    Division::new(knots)
}
