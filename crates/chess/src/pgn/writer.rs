//! Writing games in PGN's export format.

use std::fmt::Write as _;

use crate::{Color, GameResult, IllegalMove, Move, Position};

/// The longest line of moves.
const WIDTH: usize = 79;

/// The longest tag value that the standard allows, in bytes.
const MAX_TAG_VALUE: usize = 255;

/// Appends one game to a string: first its tags, then its [`Movetext`].
#[derive(Debug)]
pub struct Writer<'a> {
    out: &'a mut String,
}

impl<'a> Writer<'a> {
    /// Starts a game at the end of `out`.
    pub fn new(out: &'a mut String) -> Self {
        Self { out }
    }

    /// Writes a tag. In the value, quotes and backslashes are escaped, control characters become
    /// spaces, and all past 255 bytes is dropped.
    pub fn tag(&mut self, name: &str, value: &str) {
        self.out.extend(["[", name, " \""]);
        let start = self.out.len();
        for c in value.chars() {
            let escape = matches!(c, '"' | '\\');
            if self.out.len() - start + usize::from(escape) + c.len_utf8() > MAX_TAG_VALUE {
                break;
            }
            self.out.extend(escape.then_some('\\'));
            self.out.push(if c.is_control() { ' ' } else { c });
        }
        self.out.push_str("\"]\n");
    }

    /// Writes the seven tags that come first: `Event`, `Site`, `Date`, `Round`, `White` and `Black`
    /// from `values`, and `Result`.
    pub fn roster(&mut self, values: [&str; 6], result: Option<GameResult>) {
        for (name, value) in ["Event", "Site", "Date", "Round", "White", "Black"].iter().zip(values)
        {
            self.tag(name, value);
        }
        self.tag("Result", &result_text(result));
    }

    /// Writes `Variant`, `SetUp` and `FEN`, as far as a game from `start` needs them.
    pub fn setup(&mut self, start: &Position, chess960: bool) {
        let chess960 = chess960 || start.is_chess960();
        if chess960 {
            self.tag("Variant", "Chess960");
        }
        if chess960 || *start != Position::start() {
            self.tag("SetUp", "1");
            self.tag("FEN", &start.to_string());
        }
    }

    /// Ends the tags and begins the moves.
    pub fn movetext(self, start: &Position) -> Movetext<'a> {
        self.out.push('\n');
        let (position, token) = (start.clone(), String::new());
        Movetext { out: self.out, position, token, column: 0, needs_number: true }
    }
}

/// The moves and comments of a game that is being written, in lines of under 80 columns.
#[derive(Debug)]
#[must_use = "a game is complete only after `finish`"]
pub struct Movetext<'a> {
    out: &'a mut String,
    position: Position,
    /// The next piece of text, which stays on one line if it can.
    token: String,
    column: usize,
    /// Whether a move by Black would need its number.
    needs_number: bool,
}

impl Movetext<'_> {
    /// Writes a move if it is legal, and nothing otherwise.
    pub fn try_push(&mut self, mv: Move) -> Result<(), IllegalMove> {
        let next = self.position.try_play(mv)?;
        let (number, san) = (self.position.fullmove_number(), self.position.san(mv));
        // Writing to a `String` cannot fail.
        let _ = match self.position.side_to_move() {
            Color::White => write!(self.token, "{number}. {san}"),
            Color::Black if self.needs_number => write!(self.token, "{number}... {san}"),
            Color::Black => write!(self.token, "{san}"),
        };
        self.flush();
        (self.position, self.needs_number) = (next, false);
        Ok(())
    }

    /// Writes a comment, unless it is empty. Braces and control characters become spaces.
    pub fn comment(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        let plain = |c: char| if c.is_control() || matches!(c, '{' | '}') { ' ' } else { c };
        self.token.push('{');
        self.token.extend(text.chars().map(plain));
        self.token.push('}');
        self.flush();
        self.needs_number = true;
    }

    /// Writes the result, or `*` for `None`, and a blank line.
    pub fn finish(mut self, result: Option<GameResult>) {
        self.token = result_text(result);
        self.flush();
        self.out.push_str("\n\n");
    }

    fn flush(&mut self) {
        let too_long = self.token.len() > WIDTH;
        for piece in self.token.split(|c| too_long && c == ' ').filter(|piece| !piece.is_empty()) {
            if self.column > 0 {
                let fits = self.column + 1 + piece.len() <= WIDTH;
                self.out.push(if fits { ' ' } else { '\n' });
                self.column = if fits { self.column + 1 } else { 0 };
            }
            self.out.push_str(piece);
            self.column += piece.len();
        }
        self.token.clear();
    }
}

fn result_text(result: Option<GameResult>) -> String {
    result.map_or_else(|| "*".to_owned(), |result| result.to_string())
}
