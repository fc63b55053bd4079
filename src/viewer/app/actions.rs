//! What each key and button does.

use super::App;
use crate::viewer::action::Action;
use crate::viewer::document::unused_path;
use crate::viewer::message::is_survivable;
use crate::viewer::navigation;
use crate::{Error, ErrorKind, Result, Source};

impl App {
    pub(super) fn act(&mut self, action: Action) -> Result<()> {
        if matches!(action, Action::Open(_) | Action::Browse(_)) {
            self.rescue_keyframes()?;
        }
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let (time, document) = (self.document.clock.time(), &mut self.document);
        match action {
            Action::Open(source) => self.loader.open(source.with_readable_folders_of(&document.source)),
            Action::Browse(step) => {
                let names: Vec<_> = Source::built_ins().map(|(name, _)| name).collect();
                let current = self.loader.pending().unwrap_or(&document.source).name();
                let place = names.iter().position(|name| *name == current);
                let next = place.map_or(step.min(0), |place| place as isize + step);
                let source = Source::new(names[next.rem_euclid(names.len() as isize) as usize]);
                self.loader.open(source.with_readable_folders_of(&document.source));
            }
            Action::Reload => self.loader.reload(document),
            Action::SaveScreenshot => {
                let stem = document.stem_in(self.loader.folder.path());
                self.view().into_iter().for_each(|view| self.pictures.save_screenshot(view, stem.clone()));
            }
            Action::SaveScene => return self.save_scene(),
            Action::FrameScene => {
                let aspect = screen.aspect();
                document.move_camera(navigation::framing(
                    &document.camera(aspect),
                    &document.scene,
                    aspect,
                    time,
                ));
            }
            Action::KeyCamera => document.key_camera(&document.camera(screen.aspect())),
            Action::ResetCamera => document.reset_camera(),
            Action::TogglePause => document.clock.paused ^= true,
            Action::Rewind => document.clock.set(0.0),
            Action::TogglePanel => self.panel.toggle(),
            Action::ToggleHelp => self.panel.shows_help ^= true,
            Action::ToggleFullScreen => screen.toggle_full_screen(),
            Action::Leave if self.panel.shows_help => self.panel.shows_help = false,
            Action::Leave => self.quitting = self.panel.inspector.picked.take().is_none(),
        }
        Ok(())
    }

    fn save_scene(&mut self) -> Result<()> {
        let (document, time) = (&self.document, self.document.clock.time());
        let path = unused_path(&document.stem_in(self.loader.folder.path()), "toml");
        let saved = document.scene.check().and_then(|_| document.scene.save_without_ignored_keys(&path));
        let command = format!("; for a video: fogbank render {} -o shot.mp4", path.display());
        let advice = match (document.scene.tracks_end().unwrap_or(0.0), document.end_of_bursts()) {
            (tracks, bursts) if bursts > tracks => format!("{command} --frames 0..{:.0}", bursts * 60.0),
            (tracks, _) if tracks > 0.0 => command,
            _ if time == 0.0 => String::new(),
            _ => format!("; this moment is --time {time}"),
        };
        if saved.is_ok() {
            self.document.saved_tracks.clone_from(&self.document.scene.tracks);
        }
        self.report(saved.map(|()| format!("Saved {}{advice}", path.display())))
    }

    /// Saves a scene that is about to be closed with keyframes that no file has.
    pub(super) fn rescue_keyframes(&mut self) -> Result<()> {
        let tracks = &self.document.scene.tracks;
        if tracks.is_empty() || *tracks == self.document.saved_tracks { Ok(()) } else { self.save_scene() }
    }

    /// Tells the user how saving went.
    pub(super) fn report(&mut self, saved: Result<String>) -> Result<()> {
        match saved {
            Ok(success) => {
                log::info!("{success}");
                self.panel.notice = Some(success);
                self.document.file_error.take_if(|error| error.kind() == ErrorKind::Output);
            }
            Err(error) if is_survivable(&error) => {
                log::error!("{error}");
                self.document.file_error =
                    Some(Error::new(ErrorKind::Output, format!("Nothing was saved: {error}")));
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
