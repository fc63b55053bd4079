//! Keeps the open scene in step with its tracks, and edits their keyframes.
//!
//! Whenever the time changes, the tracks' values are written into the scene, so the panel shows them. A value that the user
//! then changes holds until the time changes again, or until a keyframe keeps it.

use super::document::Document;
use crate::scene::keys::path;
use crate::{Camera, Interpolation, Scene, Track, TrackValue};

impl Document {
    pub fn follow_tracks(&mut self) {
        let time = self.clock.time();
        if self.followed_time.replace(time) != Some(time) && self.scene.check_keyframes().is_ok() {
            let tracks = self.scene.tracks.clone();
            // Drawing the scene reports a track that does not fit it.
            self.scene.follow(tracks.iter().enumerate(), time).ok();
        }
    }

    /// The scene without those tracks whose values the user has changed.
    pub fn scene_to_draw(&self) -> Scene {
        let (mut scene, time) = (self.scene.clone(), self.clock.time());
        let tracks = std::mem::take(&mut scene.tracks);
        let is_changed = |tracks: &[Track]| {
            let mut trial = scene.clone();
            trial.follow(tracks.iter().enumerate(), time).is_ok() && trial != scene
        };
        let any_is_changed =
            !tracks.is_empty() && self.scene.check_keyframes().is_ok() && is_changed(&tracks);
        scene.tracks = tracks
            .into_iter()
            .filter(|track| !(any_is_changed && is_changed(std::slice::from_ref(track))))
            .collect();
        scene
    }

    /// Gives `key` a keyframe at the present time. If it has one with this very value, that is removed.
    pub fn toggle_keyframe(&mut self, key: &str, value: TrackValue) {
        let (time, steps) = (self.clock.time(), Track::new(key).steps());
        let same = self.scene.tracks.iter().enumerate().filter(|(_, track)| track.steps() == steps).find_map(
            |(index, track)| {
                let keyframe = track.times.iter().position(|&own| own == time)?;
                (track.values[keyframe] == value).then_some((index, keyframe))
            },
        );
        match same {
            Some((track, keyframe)) => self.remove_keyframe(track, keyframe),
            None => self.set_keyframe(key, value, Interpolation::Linear),
        }
    }

    /// Gives the camera's position and target a keyframe each, for the view as it is now.
    pub fn key_camera(&mut self, camera: &Camera) {
        let ((eye, _), (_, target)) = (camera.pose(self.clock.time()), camera.ends());
        // An orbit would turn the path on top of the keyframes.
        let still = camera.clone().with_orbit([0.0; 3]).with_ends(eye, target).rounded_near_origin();
        let (eye, target) = still.ends();
        for (key, precise, public) in
            [("camera.position", eye, still.position), ("camera.target", target, still.target)]
        {
            let is_rounded = precise == glam::Vec3::from(public).as_dvec3();
            self.set_keyframe(
                key,
                if is_rounded { public.into() } else { precise.to_array().into() },
                Interpolation::Smooth,
            );
        }
        let places = ["azimuth", "elevation", "world_from_camera"]
            .map(|key| vec!["camera".to_owned(), key.to_owned()]);
        self.scene.tracks.retain(|track| !places.contains(&track.steps()));
        self.move_camera(still);
    }

    /// `interpolation` is for a new track.
    fn set_keyframe(&mut self, key: &str, value: TrackValue, interpolation: Interpolation) {
        let (new, tracks) = (Track::new(key).with_interpolation(interpolation), &mut self.scene.tracks);
        let steps = new.steps();
        // A track of one component gives way to the track of the whole.
        tracks.retain(|track| track.steps() == steps || !track.steps().starts_with(&steps));
        let index = tracks.iter().position(|track| track.steps() == steps).unwrap_or(tracks.len());
        if index == tracks.len() {
            tracks.push(new);
        }
        tracks[index] = tracks[index].clone().with_keyframe(self.clock.time(), value);
        self.clock.paused = true;
    }

    /// A track goes with its last keyframe.
    pub fn remove_keyframe(&mut self, track: usize, keyframe: usize) {
        let Track { times, values, .. } = &mut self.scene.tracks[track];
        times.remove(keyframe);
        values.remove(keyframe);
        if times.is_empty() {
            self.scene.tracks.remove(track);
        }
        self.followed_time = None;
    }

    /// Called when an entry of `list` has been removed. Its tracks go too, and those of later entries are renumbered.
    pub fn forget_entry(&mut self, list: &str, removed: usize) {
        self.scene.tracks.retain_mut(|track| {
            let mut steps = track.steps();
            let index =
                steps.get(1).and_then(|index| index.parse::<usize>().ok()).filter(|_| steps[0] == list);
            if let Some(later) = index.filter(|&index| index > removed) {
                steps[1] = (later - 1).to_string();
                track.key = path::joined(&steps);
            }
            index != Some(removed)
        });
    }
}
