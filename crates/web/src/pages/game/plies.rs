//! A game's positions, one for each ply. They are worked out here, so the browser needs no rules.

use std::time::Duration;

use rokade_arena::PlayedMove;
use rokade_chess::{Color, Move, Position, Square};
use rokade_report::Game;

/// A move with the position after it. The first of a game's has no move.
pub(super) struct Ply {
    pub position: Position,
    pub made: Option<Made>,
}

pub(super) struct Made {
    pub side: Color,
    /// The number of the move, as in PGN.
    pub number: u32,
    pub san: String,
    /// Where the piece was, and where it is. In castling that is the king.
    pub squares: [Square; 2],
    /// `None` for a move of the opening.
    pub search: Option<PlayedMove>,
}

/// A record that was never checked is followed up to its first illegal move.
pub(super) fn of(game: &Game<'_>) -> Vec<Ply> {
    let opening = &game.pair.opening;
    let moves = opening.moves().iter().map(|&mv| (mv, None));
    let moves = moves.chain(game.record.moves.iter().map(|played| (played.mv, Some(*played))));
    let mut plies = vec![Ply { position: opening.start().clone(), made: None }];
    for (mv, search) in moves {
        let before = &plies[plies.len() - 1].position;
        let Ok(position) = before.try_play(mv) else { break };
        let (side, number, san) =
            (before.side_to_move(), before.fullmove_number(), before.san(mv).to_string());
        plies.push(Ply {
            position,
            made: Some(Made { side, number, san, squares: squares(mv), search }),
        });
    }
    plies
}

fn squares(mv: Move) -> [Square; 2] {
    [mv.from(), if mv.is_castling() { mv.castling_targets().0 } else { mv.to() }]
}

/// A square's place on the page: 0 is a8, and 63 is h1.
pub(super) fn place(square: Square) -> usize {
    square.index() ^ 56
}

impl Ply {
    /// The places of the two squares of its move.
    pub(super) fn marked(&self) -> Vec<usize> {
        self.made.iter().flat_map(|made| made.squares.map(place)).collect()
    }

    /// Such as `12… Nf6, +0.31 at depth 9 in 0.012 s`. The score is from White's side.
    pub(super) fn caption(&self) -> String {
        let Some(made) = &self.made else { return "The start".to_owned() };
        let dots = if made.side == Color::White { "." } else { "…" };
        let said = match (made.search, made.score_text()) {
            (None, _) => "from the opening".to_owned(),
            (Some(search), None) => format!("in {}", time_text(search.time)),
            (Some(search), Some(score)) => {
                format!("{score} at depth {} in {}", search.depth, time_text(search.time))
            }
        };
        format!("{}{dots} {}, {said}", made.number, made.san)
    }
}

impl Made {
    fn sign(&self) -> i32 {
        if self.side == Color::White { 1 } else { -1 }
    }

    /// In pawns, from White's side.
    pub(super) fn score(&self) -> Option<f64> {
        Some(f64::from(self.sign() * i32::from(self.search?.score?.raw())) / 100.0)
    }

    fn score_text(&self) -> Option<String> {
        Some(match self.search?.score?.mate_in() {
            Some(moves) => format!(
                "{} mates in {}",
                if self.score()? > 0.0 { "White" } else { "Black" },
                moves.abs()
            ),
            None => format!("{:+.2}", self.score()?),
        })
    }
}

pub(super) fn time_text(time: Duration) -> String {
    match time.as_secs_f64() {
        0.0 => "0".to_owned(),
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds @ 0.01.. => format!("{:.0} ms", 1e3 * seconds),
        seconds => format!("{:.2} ms", 1e3 * seconds),
    }
}
