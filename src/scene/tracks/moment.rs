//! The scene at one time, and the room that it needs at all times.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::Track;
use crate::scene::keys::{Refusal, path};
use crate::scene::{Envelope, Object, Placing, Scene};
use crate::{Error, Result};

/// The most keyframes of one object at which its room is measured, and the steps in between.
const MEASURED_KEYFRAMES: usize = 64;
const MEASURED_STEPS: u32 = 24;

/// The keys of an object, an emitter or a volume that do not change its room.
const ROOMLESS: [&str; 8] =
    ["material", "tint", "label", "color", "other_color", "density", "albedo", "extinction"];

impl Scene {
    /// The time of the last keyframe of any track, or `None` without tracks.
    pub fn tracks_end(&self) -> Option<f64> {
        self.tracks.iter().filter_map(|track| track.times.last().copied()).reduce(f64::max)
    }

    /// The scene with each track's value at `time` set, and without tracks.
    pub(crate) fn at(&self, time: f64) -> Result<Cow<'_, Self>> {
        if self.tracks.is_empty() && self.placings.is_empty() {
            return Ok(Cow::Borrowed(self));
        }
        self.check_keyframes()?;
        let mut moment = self.without_tracks();
        let is_placed = |camera: &crate::Camera| !camera.has_angles();
        let has_own_cameras = self.camera.as_ref().is_some_and(is_placed)
            && self.targets.iter().flat_map(|target| &target.camera).all(is_placed)
            && !self.moves_key(&["azimuth", "elevation"]);
        if !has_own_cameras || self.ground.is_some() {
            moment.envelope = Envelope(self.envelope());
        }
        moment.follow(self.tracks.iter().enumerate(), time)?;
        moment.apply_placings();
        moment.lay_trails(&self.tracks);
        moment.round_places_near_origin();
        Ok(Cow::Owned(moment))
    }

    /// The number of subframes in the picture at `time`.
    pub(crate) fn subframes_at(&self, time: f64) -> u32 {
        let moment =
            self.moves_key(&["quality", "aperture", "shutter"]).then(|| self.at(time).ok()).flatten();
        moment.as_deref().unwrap_or(self).subframes()
    }

    /// Whether a track's path ends in one of `names`.
    pub(crate) fn moves_key(&self, names: &[&str]) -> bool {
        self.tracks
            .iter()
            .any(|track| track.steps().last().is_some_and(|last| names.contains(&last.as_str())))
    }

    pub(super) fn without_tracks(&self) -> Self {
        let mut copy = self.clone();
        copy.tracks.clear();
        copy
    }

    /// Sets the values that `tracks`, each with its number, have at `time`. Their keyframes must have been checked.
    pub(crate) fn follow<'a>(
        &mut self,
        tracks: impl Iterator<Item = (usize, &'a Track)>,
        time: f64,
    ) -> Result<()> {
        let mut tracks = Vec::from_iter(tracks.map(|(index, track)| (index, track, track.steps())));
        // An object's own copy of a named material must have that material's present values.
        tracks.sort_by_key(|(.., steps)| steps.first().is_none_or(|table| table != "material"));
        tracks.into_iter().try_for_each(|(index, track, steps)| {
            let numbers = track.numbers_at(time, self.color_space);
            self.assign(&steps, &numbers).map_err(|refusal| refusal.of(index, track, "values"))
        })
    }

    pub(super) fn apply_placings(&mut self) {
        for placing in std::mem::take(&mut self.placings) {
            if let Some(object) = self.objects.get(placing.object) {
                self.objects[placing.object] = self.placed_by(&placing, object.clone());
            }
        }
    }

    /// Applies an object's `fit`, and then its `rest`.
    pub(crate) fn placed_by(&self, placing: &Placing, mut object: Object) -> Object {
        if let Some(size) = placing.fit {
            object = object.fitted_in(size, self.handedness);
        }
        let height = self.ground.as_ref().and_then(|ground| ground.height).unwrap_or(0.0);
        if placing.rest { object.resting_in(height, self.up_axis(), self.handedness) } else { object }
    }

    /// Tells each emitter with a `trail` where it was earlier.
    fn lay_trails(&mut self, tracks: &[Track]) {
        for track in tracks.iter().filter(|_| !self.emitters.is_empty()).collect::<Vec<_>>() {
            if let [list, index, key, axis @ ..] = &track.steps()[..]
                && (list.as_str(), key.as_str()) == ("emitter", "position")
                && let Some(emitter) =
                    index.parse().ok().and_then(|index: usize| self.emitters.get_mut(index))
                && emitter.trail
            {
                emitter.path.push((track.clone(), axis.first().and_then(|axis| axis.parse().ok())));
            }
        }
    }

    /// `None` if no track moves a body.
    pub(crate) fn envelope(&self) -> Option<Arc<Self>> {
        if self.tracks.is_empty() && self.placings.is_empty() {
            return self.envelope.0.clone();
        }
        self.check_keyframes().ok()?;
        let mut bodies = BTreeMap::<_, Vec<_>>::new();
        for (number, track) in self.tracks.iter().enumerate() {
            if let [list, index, key, ..] = &track.steps()[..]
                && ["object", "emitter", "fog_volume"].contains(&list.as_str())
                && !ROOMLESS.contains(&key.as_str())
            {
                bodies.entry((list.clone(), index.parse::<usize>().ok()?)).or_default().push((number, track));
            }
        }
        if bodies.is_empty() && self.placings.is_empty() {
            return None;
        }

        let (mut moving, mut all) = (self.without_tracks(), self.without_tracks());
        all.follow(bodies.values().flatten().copied(), 0.0).ok()?;
        all.apply_placings();
        for ((list, index), tracks) in bodies {
            for time in measured_times(tracks.iter().map(|(_, track)| *track), MEASURED_KEYFRAMES) {
                moving.follow(tracks.iter().copied(), time).ok()?;
                match list.as_str() {
                    "emitter" => all.emitters.push(moving.emitters[index].clone()),
                    "fog_volume" => all.fog_volumes.push(moving.fog_volumes[index].clone()),
                    _ => {
                        let placings = moving.placings.iter().filter(|placing| placing.object == index);
                        all.objects.push(
                            placings.fold(moving.objects[index].clone(), |it, by| moving.placed_by(by, it)),
                        );
                    }
                }
            }
        }
        Some(Arc::new(all))
    }
}

/// At most `limit` of the tracks' own times, and even steps from the first to the last.
pub(super) fn measured_times<'a>(tracks: impl Iterator<Item = &'a Track>, limit: usize) -> Vec<f64> {
    let mut times = Vec::from_iter(tracks.flat_map(|track| track.times.iter().copied()));
    times.sort_by(f64::total_cmp);
    times.dedup();
    let (&[first, .., last], stride) = (&times[..], times.len().div_ceil(limit)) else { return times };
    let steps =
        (1..=MEASURED_STEPS).map(|step| first + (last - first) * f64::from(step) / f64::from(MEASURED_STEPS));
    times.into_iter().step_by(stride).chain(steps).collect()
}

impl Refusal {
    /// As an error of the track with this `index`. `values` is the key to blame if the numbers are wrong.
    pub(super) fn of(self, index: usize, Track { key, .. }: &Track, values: &str) -> Error {
        match self {
            Self::Key(cause) => {
                Error::at_key(format!("track[{index}].key"), format!("is \"{key}\", but {cause}"))
            }
            Self::Value(cause) => {
                Error::at_key(format!("track[{index}].{values}"), format!("does not suit \"{key}\": {cause}"))
            }
        }
    }

    /// Refuses `object.scale` in a scene with several objects.
    pub(super) fn unless_entry_is_clear(scene: &Scene, key: &str) -> Result<(), Self> {
        let steps = path::steps(key).unwrap_or_default();
        let count = match steps.first().map(String::as_str).filter(|_| path::lacks_index(&steps)) {
            Some("object") => scene.objects.len(),
            Some("light") => scene.lights.len(),
            Some("emitter") => scene.emitters.len(),
            Some("fog_volume") => scene.fog_volumes.len(),
            _ => 0,
        };
        if count > 1 { Err(Self::Key(path::which_entry(&steps[0], count, &steps[1]))) } else { Ok(()) }
    }
}
