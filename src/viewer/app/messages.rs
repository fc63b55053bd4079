//! What the viewer does with the news from its other threads.

use std::time::{Duration, Instant};

use super::App;
use crate::viewer::loader::Purpose;
use crate::viewer::message::{Drawn, Message};
use crate::{Error, ErrorKind, Result};

/// Saving a file takes several steps. Reloading waits until they have stopped for this long.
const SETTLING_TIME: Duration = Duration::from_millis(80);

impl App {
    pub(super) fn receive(&mut self, message: Message) -> Result<()> {
        match message {
            Message::FileChanged => {
                self.reload_at = Some(Instant::now() + SETTLING_TIME);
                return Ok(());
            }
            Message::Loaded(answer) => {
                let purpose = self.loader.receive(*answer, &mut self.document);
                if purpose.is_some() {
                    (self.may_have_changed, self.panel.frame_times) = (true, Default::default());
                }
                if purpose == Some(Purpose::Open) {
                    self.stats = None;
                    self.pictures.forget_scene();
                    self.panel.forget_scene();
                    self.screen.iter().for_each(|screen| screen.window.set_title(&self.document.title()));
                }
            }
            Message::Drawn(drawn) if self.pictures.receive(&drawn) => self.show(*drawn)?,
            Message::Explained(view, explanation) if view == self.pictures.wanted_number() => {
                self.panel.inspector.explanation = self.panel.inspector.picked.map(|_| *explanation);
            }
            Message::Drawn(_) | Message::Explained(..) => return Ok(()),
            Message::NotInspected(error) => {
                let inspector = &mut self.panel.inspector;
                (inspector.layer, inspector.comparison, inspector.picked) = Default::default();
                self.document.file_error =
                    Some(Error::new(ErrorKind::Output, format!("Nothing was inspected: {error}")));
                self.may_have_changed = true;
            }
            Message::Saved(saved) => self.report(saved)?,
            Message::Failed(thread, error) if self.pictures.has_thread(thread) => return Err(error),
            Message::Failed(..) => {}
        }
        self.draw_within(Duration::ZERO);
        Ok(())
    }

    fn show(&mut self, Drawn { image, error, legend, stats, is_draft, is_last, .. }: Drawn) -> Result<()> {
        match &error {
            // Bad input on the command line ends the viewer, as it ends `render`. A frame count is given by scripts, which
            // cannot read an error in the window.
            Some(error)
                if self.frames_left.is_some() || (error.kind() == ErrorKind::Input && !self.has_drawn) =>
            {
                return Err(error.clone());
            }
            Some(error) if self.document.draw_error.is_none() => log::error!("{error}"),
            _ => {}
        }
        // A draft that has failed leaves the picture as it is, until the fine thread has tried the last good scene.
        if let Some(screen) = self.screen.as_mut().filter(|_| image.is_some() || !is_draft) {
            self.is_blank = image.is_none();
            screen.set_picture(image);
        }
        log::trace!("a picture has come");
        self.frames_left = self.frames_left.map(|frames| frames.saturating_sub(is_last.into()));
        (self.document.draw_error, self.panel.inspector.legend) = (error, legend);
        (self.stats, self.has_drawn, self.has_new_picture) = (Some(stats), true, true);
        let continues = self.is_playing() || !self.pictures.is_final();
        self.panel.frame_times.record(continues);
        Ok(())
    }
}
