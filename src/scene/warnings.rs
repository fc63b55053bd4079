//! A list of warnings that stays short, however many things are amiss.

const MAX_LISTED: usize = 20;

#[derive(Default)]
pub(crate) struct Warnings {
    listed: Vec<String>,
    unlisted: usize,
}

impl Warnings {
    /// `text` is called only if there is room, since naming a thing may take a search.
    pub fn add(&mut self, text: impl FnOnce() -> String) {
        if self.listed.len() < MAX_LISTED {
            self.listed.push(text());
        } else {
            self.unlisted += 1;
        }
    }

    pub fn into_list(mut self) -> Vec<String> {
        if self.unlisted > 0 {
            self.listed.push(format!("{} more of such warnings are not listed", self.unlisted));
        }
        self.listed
    }
}
