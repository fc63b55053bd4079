//! Lists the files that a scene names, without loading it, so that no output replaces one of them.
//!
//! Every string in the file counts as a possible path. That covers each key that takes one, and also the
//! files of a scene that has a mistake in it.

use std::collections::BTreeSet;

use toml_parser::lexer::TokenKind;

/// The distinct strings in TOML `text`, which need not be valid.
pub fn strings_in(text: &str) -> BTreeSet<String> {
    use TokenKind::{BasicString, LiteralString, MlBasicString, MlLiteralString};
    let source = toml_parser::Source::new(text);
    let tokens = source.lex().filter(|token| {
        matches!(token.kind(), BasicString | LiteralString | MlBasicString | MlLiteralString)
    });
    let decoded = tokens.filter_map(|token| {
        let mut string = String::new();
        let _kind = source.get(token)?.decode_scalar(&mut string, &mut ());
        Some(string)
    });
    decoded.collect()
}

/// The strings in the values of `KEY=VALUE` overrides. A value without quotes is a string as a whole.
pub fn strings_in_overrides(overrides: &[String]) -> BTreeSet<String> {
    let values = overrides.iter().filter_map(|text| Some(text.split_once('=')?.1.trim()));
    values.flat_map(|value| strings_in(value).into_iter().chain([value.to_owned()])).collect()
}
