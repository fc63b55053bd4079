//! Cuts a long scene file into short ones, each with some of its entries.

use std::ops::Range;

use toml_parser::lexer::TokenKind;

/// Tokens in a piece, not counting space and comments.
const PIECE: usize = 32_768;
/// No light has so many tokens, so of sound entries only an object with a mesh of its own, or an
/// emitter with long lists, is cut apart.
const LONG: usize = 1000;
/// The lists whose entries have tables of their own, and no limit to their number.
pub const OPEN_LISTS: [&str; 2] = ["object", "emitter"];

#[derive(Default)]
pub struct Piece {
    /// For each open list, the header of its latest entry. A later header such as `[object.grid]` adds to that entry.
    entry_headers: [Option<Range<usize>>; 2],
    /// The header of the table in which the piece begins.
    header: Range<usize>,
    /// The keys and brackets that are open where the piece begins.
    openings: Vec<Range<usize>>,
    body: Range<usize>,
    /// The closing brackets for those that are open where the piece ends.
    closers: String,
}

impl Piece {
    /// For each open list, 1 if the piece's first entry is only a placeholder for the last entry of an earlier piece.
    pub fn placeholders(&self) -> [usize; 2] {
        self.entry_headers.each_ref().map(|header| header.is_some().into())
    }

    pub fn is_first(&self) -> bool {
        self.body.start == 0
    }

    pub fn text(&self, file: &str) -> String {
        let placeholders = self.entry_headers.iter().flatten().filter(|header| **header != self.header);
        let mut text: String = placeholders.flat_map(|header| [&file[header.clone()], "\n"]).collect();
        text.extend([&file[self.header.clone()], "\n"]);
        text.extend(self.openings.iter().map(|opening| &file[opening.clone()]));
        text + &file[self.body.clone()] + &self.closers
    }

    /// Converts `offset` in `text`, which is the piece's own text, into an offset in the file.
    pub fn offset_in_file(&self, text: &str, offset: usize) -> usize {
        let to_end = (text.len() - self.closers.len()).saturating_sub(offset);
        self.body.end - to_end.min(self.body.len())
    }
}

struct Bracket {
    /// The opening bracket, together with its key if it has one.
    opening: Range<usize>,
    closer: char,
    tokens_before: usize,
}

#[derive(Default)]
struct Cutter {
    pieces: Vec<Piece>,
    /// The piece that is being collected.
    piece: Piece,
    tokens: usize,
    tokens_before_piece: usize,
    tokens_before_table: usize,
    header: Range<usize>,
    entry_headers: [Option<Range<usize>>; 2],
    brackets: Vec<Bracket>,
}

impl Cutter {
    /// Ends the piece at `gap` if it is full. The gap belongs to neither piece.
    fn cut_if_due(&mut self, gap: Range<usize>) {
        if self.tokens - self.tokens_before_piece >= PIECE {
            self.cut(gap);
        }
    }

    fn cut(&mut self, gap: Range<usize>) {
        self.piece.body.end = gap.start;
        self.piece.closers = self.brackets.iter().rev().map(|bracket| bracket.closer).collect();
        let next = Piece {
            entry_headers: self.entry_headers.clone(),
            header: self.header.clone(),
            openings: self.brackets.iter().map(|bracket| bracket.opening.clone()).collect(),
            body: gap.end..gap.end,
            closers: String::new(),
        };
        self.pieces.push(std::mem::replace(&mut self.piece, next));
        self.tokens_before_piece = self.tokens;
    }
}

/// Cuts `file` into pieces. It stops early after a long stretch with no place to cut, which no valid scene has.
pub fn of(file: &str) -> Vec<Piece> {
    use TokenKind::*;
    let mut cutter = Cutter::default();
    // The line, or the item between commas, as far as it has been read.
    let (mut item, mut is_header) = (None::<Range<usize>>, false);
    let mut end = 0;
    for token in toml_parser::Source::new(file).lex() {
        let (kind, start) = (token.kind(), token.span().start());
        end = token.span().end();
        if kind == Newline && cutter.brackets.is_empty() {
            if let (Some(header), true) = (item.take(), std::mem::take(&mut is_header)) {
                let name = file[header.clone()].trim_matches(['[', ']', ' ', '\t', '"', '\'']);
                if let Some(list) = OPEN_LISTS.iter().position(|list| name.eq_ignore_ascii_case(list)) {
                    cutter.entry_headers[list] = Some(header.clone());
                }
                (cutter.header, cutter.tokens_before_table) = (header, cutter.tokens);
            } else if cutter.tokens - cutter.tokens_before_table > LONG {
                cutter.cut_if_due(end..end);
            }
        }
        if matches!(kind, Newline | Whitespace | Comment) {
            continue;
        }
        if kind == LeftSquareBracket && item.is_none() && cutter.brackets.is_empty() {
            (is_header, cutter.header) = (true, 0..0);
            cutter.cut_if_due(start..start);
        }
        cutter.tokens += 1;
        let so_far = item.take().map_or(start, |item| item.start)..end;
        match kind {
            LeftSquareBracket | LeftCurlyBracket if !is_header => {
                let closer = if kind == LeftSquareBracket { ']' } else { '}' };
                cutter.brackets.push(Bracket { opening: so_far, closer, tokens_before: cutter.tokens });
            }
            RightSquareBracket | RightCurlyBracket if !is_header => {
                item = cutter.brackets.pop().map(|bracket| bracket.opening.start..end);
            }
            Comma if cutter.brackets.last().is_some_and(|list| cutter.tokens - list.tokens_before > LONG) => {
                cutter.cut_if_due(start..end);
            }
            Comma => {}
            _ => item = Some(so_far),
        }
        if cutter.tokens - cutter.tokens_before_piece > 2 * PIECE {
            break;
        }
    }
    cutter.piece.body.end = end;
    cutter.pieces.push(cutter.piece);
    cutter.pieces
}
