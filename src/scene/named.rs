//! Values that a scene file spells as words.

/// An enum declared with `named_values!`.
pub(crate) trait Named: Copy + 'static {
    const ALL: &[Self];

    fn name(self) -> &'static str;

    fn from_alias(spelling: &str) -> String {
        spelling.to_owned()
    }

    fn parse(text: &str) -> Result<Self, String> {
        let spelling = Self::from_alias(&plain_spelling(text));
        let found = Self::ALL.iter().find(|value| value.name().replace('_', "-") == spelling);
        found.copied().ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|value| value.name()).collect();
            let hint = suggestion(&spelling, names.iter().copied());
            format!("unknown name `{text}`{hint} (the names are {})", names.join(", "))
        })
    }
}

/// Names ignore letter case, and `-` equals `_` in them.
pub(crate) fn plain_spelling(text: &str) -> String {
    text.trim().to_lowercase().replace('_', "-")
}

/// "; did you mean `x`?" for the known word nearest to `word`, or nothing if none is near.
pub(crate) fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let word = plain_spelling(word);
    let candidates = known.into_iter().filter_map(|name| Some((slips(&word, &plain_spelling(name))?, name)));
    let nearest = candidates.min_by_key(|(slips, _)| *slips);
    nearest.map_or_else(String::new, |(_, name)| format!("; did you mean `{name}`?"))
}

/// The edit distance from `word` to `name`, if it is small or one is the start or the end of the other.
fn slips(word: &str, name: &str) -> Option<usize> {
    const LONGEST: usize = 64;
    let (short, long) = if word.len() < name.len() { (word, name) } else { (name, word) };
    let slips = (long.len() <= LONGEST).then(|| strsim::osa_distance(word, name))?;
    let is_part = short.len() >= 3 && (long.starts_with(short) || long.ends_with(short));
    (slips <= (long.len() / 3).max(1) || is_part).then_some(slips)
}
