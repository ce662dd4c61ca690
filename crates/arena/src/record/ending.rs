use std::fmt;

use rokade_chess::Outcome;

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// Checkmate.
    Checkmate = 0,
    /// Stalemate.
    Stalemate = 1,
    /// The same position for the third time.
    Repetition = 2,
    /// Fifty moves without a capture or a pawn move.
    FiftyMoves = 3,
    /// Neither side can mate.
    InsufficientMaterial = 4,
    /// The resign rule applied.
    Resignation = 5,
    /// The draw rule applied.
    DrawAdjudication = 6,
    /// The side to move ran out of time: a loss, or a draw if its opponent cannot mate.
    TimeForfeit = 7,
    /// The side to move forfeited by an illegal move. The embedded engine never does.
    IllegalMove = 8,
    /// The side to move forfeited by crashing. A failure of the embedded engine is an error.
    Crash = 9,
    /// The side to move forfeited by not answering while no clock ran.
    Stall = 10,
    /// Syzygy tables gave the result.
    Tablebase = 11,
}

impl Ending {
    /// Every ending, in the order of their codes.
    pub const ALL: &[Self] = &[
        Self::Checkmate,
        Self::Stalemate,
        Self::Repetition,
        Self::FiftyMoves,
        Self::InsufficientMaterial,
        Self::Resignation,
        Self::DrawAdjudication,
        Self::TimeForfeit,
        Self::IllegalMove,
        Self::Crash,
        Self::Stall,
        Self::Tablebase,
    ];

    /// A stable name in snake case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::Repetition => "repetition",
            Self::FiftyMoves => "fifty_moves",
            Self::InsufficientMaterial => "insufficient_material",
            Self::Resignation => "resignation",
            Self::DrawAdjudication => "draw_adjudication",
            Self::TimeForfeit => "time_forfeit",
            Self::IllegalMove => "illegal_move",
            Self::Crash => "crash",
            Self::Stall => "stall",
            Self::Tablebase => "tablebase",
        }
    }

    /// Whether the side to move ended the game by failing to make a legal move in time.
    pub const fn is_forfeit(self) -> bool {
        matches!(self, Self::TimeForfeit | Self::IllegalMove | Self::Crash | Self::Stall)
    }

    /// A stable number, for storage.
    pub const fn code(self) -> u8 {
        self as u8
    }

    /// The inverse of [`code`](Self::code).
    pub fn from_code(code: u8) -> Option<Self> {
        Self::ALL.get(usize::from(code)).copied()
    }
}

impl From<Outcome> for Ending {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Checkmate { .. } => Self::Checkmate,
            Outcome::Stalemate => Self::Stalemate,
            Outcome::Repetition => Self::Repetition,
            Outcome::FiftyMoves => Self::FiftyMoves,
            Outcome::InsufficientMaterial => Self::InsufficientMaterial,
        }
    }
}

impl fmt::Display for Ending {
    /// The name in plain words.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name().replace('_', " "))
    }
}
