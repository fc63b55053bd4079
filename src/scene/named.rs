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
        let found = Self::ALL.iter().find(|value| value.name() == spelling);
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
    known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(word, name), name))
        .filter(|(likeness, _)| *likeness > 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or_else(String::new, |(_, name)| format!("; did you mean `{name}`?"))
}
