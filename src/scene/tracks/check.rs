//! Finds what is wrong with a scene's tracks, before any frame is drawn.

use super::Track;
use super::moment::measured_times;
use crate::scene::keys::{Refusal, Table};
use crate::scene::{Scene, Tally, limits};
use crate::{Error, Result};

/// How keys go together is checked at up to this many of the keyframes' times, and at some in between.
const CHECKED_KEYFRAMES: usize = 256;

impl Scene {
    /// Checks what evaluating the tracks relies on. This runs in every frame.
    pub(crate) fn check_keyframes(&self) -> Result<()> {
        Table { name: &String::new }.at_most("track", self.tracks.len(), limits::TRACKS, "tracks")?;
        self.tracks.iter().enumerate().try_for_each(|(index, track)| {
            Refusal::unless_entry_is_clear(self, &track.key).map_err(|it| it.of(index, track, "values"))?;
            track.check_keyframes(&Table { name: &|| format!("track[{index}]") })
        })
    }

    /// Checks each value alone, and then the whole scene at many times.
    pub(crate) fn check_tracks(&self) -> Result<()> {
        if self.tracks.is_empty() {
            return Ok(());
        }
        self.check_keyframes()?;
        let mut trial = self.without_tracks();
        for (index, track) in self.tracks.iter().enumerate() {
            let steps = track.steps();
            for (keyframe, value) in track.values.iter().enumerate() {
                let assigned = trial.assign(&steps, &value.numbers(self.color_space));
                assigned.map_err(|refusal| refusal.of(index, track, &format!("values[{keyframe}]")))?;
            }
            track.check_widths(&steps, &Table { name: &|| format!("track[{index}]") })?;
        }

        let mut paths = Vec::from_iter(self.tracks.iter().map(Track::steps).zip(0_usize..));
        paths.sort();
        if let Some([(_, one), (_, other)]) =
            paths.array_windows().find(|[(outer, _), (inner, _)]| inner.starts_with(outer))
        {
            let problem =
                format!("moves the same numbers as `track[{}]`; remove one of them", one.min(other));
            return Err(Error::at_key(format!("track[{}].key", one.max(other)), problem));
        }

        let objects = Vec::from_iter(
            paths.iter().filter(|(steps, _)| steps[0] == "object").flat_map(|(steps, _)| steps[1].parse()),
        );
        measured_times(self.tracks.iter(), CHECKED_KEYFRAMES).into_iter().try_for_each(|time| {
            trial.follow(self.tracks.iter().enumerate(), time)?;
            let of_objects =
                objects.iter().try_for_each(|&index| trial.check_object(index, &mut Tally::default()));
            trial.check_settings().and(of_objects).map_err(|error| {
                let index = likeliest_cause(&error, &paths);
                Error::at_key(
                    format!("track[{index}].values"),
                    format!("spoil the scene at {time:.3} s: {error}"),
                )
            })
        })
    }
}

/// The track whose path has the most in common with the key of `error`.
fn likeliest_cause(error: &Error, paths: &[(Vec<String>, usize)]) -> usize {
    let blamed = Track::new(error.key().unwrap_or_default()).steps();
    let shared = |steps: &[String]| steps.iter().zip(&blamed).take_while(|(own, other)| own == other).count();
    paths.iter().max_by_key(|(steps, _)| shared(steps)).map_or(0, |(_, index)| *index)
}

impl Track {
    fn check_keyframes(&self, table: &Table) -> Result<()> {
        let (times, values) = (self.times.len(), self.values.len());
        table.require(times > 0, "times", "must have one time or more")?;
        table.require(
            times == values,
            "values",
            format_args!("has {values}, but `times` has {times}; give one value for each time"),
        )?;
        self.times.iter().try_for_each(|&time| table.finite("times", &[time as f32]))?;
        match self.times.array_windows().find(|[earlier, later]| earlier >= later) {
            Some([earlier, later]) => {
                table.require(false, "times", format_args!("must rise, but has {later} after {earlier}"))
            }
            None => Ok(()),
        }
    }

    /// A `scale` may mix one number with three, and a colour three with four. Only lists of any length need this check.
    fn check_widths(&self, steps: &[String], table: &Table) -> Result<()> {
        let is_open = steps.last().is_some_and(|last| ["size", "color_map"].contains(&last.as_str()));
        let width = self.values[0].width();
        let odd = self.values.iter().position(|value| is_open && value.width() != width);
        odd.map_or(Ok(()), |odd| {
            table.require(
                false,
                &format!("values[{odd}]"),
                format_args!("must have {width} numbers, as the first value has"),
            )
        })
    }
}
