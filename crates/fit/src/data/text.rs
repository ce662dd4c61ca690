//! Reading labelled positions from text, one on a line.

use rokade_chess::{Bitboard, Color, GameResult, Piece, Position};
use rokade_input::{Input, Lines};

use super::error::{Place, Problem};
use super::{LabelledGame, Sample, label};

pub(super) const MAX_LINE_BYTES: usize = 1 << 16;
/// Lines that look like one game for longer than this are cut into several.
const MAX_GAME_SAMPLES: usize = 1_000;

/// Reads lines, and takes those that can follow one another for a game.
pub(super) struct Games {
    lines: Lines,
    open: Option<LabelledGame>,
}

impl Games {
    pub fn new(input: Input) -> Self {
        Self { lines: input.into_lines(MAX_LINE_BYTES), open: None }
    }

    pub fn place(&self) -> Place {
        Place::Line(self.lines.number())
    }

    pub fn next(&mut self) -> Result<Option<LabelledGame>, Problem> {
        while let Some(line) = self.lines.next_line()? {
            // Joined files have byte-order marks within, and old DOS files end in Ctrl-Z.
            let line = line.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\x1a".contains(c));
            if line.is_empty() || label::is_remark(line) {
                continue;
            }
            let (sample, result) = label::parse(line)?;
            match &mut self.open {
                Some(game) if continues(game, &sample.position, result) => {
                    game.samples.push(sample)
                }
                open => {
                    if let Some(game) = open.replace(LabelledGame { samples: vec![sample], result })
                    {
                        return Ok(Some(game));
                    }
                }
            }
        }
        Ok(self.open.take())
    }
}

/// Whether a position can be of the same game: nothing that play cannot undo has been undone.
fn continues(game: &LabelledGame, next: &Position, result: GameResult) -> bool {
    let Some(Sample { position: last, .. }) = game.samples.last() else { return false };
    let only_advanced = |color| {
        let mut ranks = Bitboard::EMPTY;
        let (before, after) = (last.pieces(color, Piece::Pawn), next.pieces(color, Piece::Pawn));
        next.side(color).len() <= last.side(color).len()
            && (after & Bitboard::rank(color, 1) & !before).is_empty()
            && (1..7).all(|rank| {
                ranks |= Bitboard::rank(color, rank);
                (after & ranks).len() <= (before & ranks).len()
            })
    };
    game.result == result
        && game.samples.len() < MAX_GAME_SAMPLES
        && next.fullmove_number() >= last.fullmove_number()
        && Color::ALL.into_iter().all(only_advanced)
}
