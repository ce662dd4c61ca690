//! A position with the moves that led to it.

use crate::{IllegalMove, Move, Outcome, Position};

/// A start position and the legal moves played from it. The default is a new standard game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    start: Position,
    position: Position,
    moves: Vec<Move>,
    keys: Vec<u64>,
}

impl Game {
    /// A game with no moves yet.
    pub fn new(start: Position) -> Self {
        Self { position: start.clone(), moves: Vec::new(), keys: vec![start.key()], start }
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The position after the last move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The key of every position, from the start to the present one: one more than there are moves.
    pub fn keys(&self) -> &[u64] {
        &self.keys
    }

    /// Plays a move if it is legal. A game may go on past a draw by rule, as people's games do.
    pub fn try_play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.position = self.position.try_play(mv)?;
        self.moves.push(mv);
        self.keys.push(self.position.key());
        Ok(())
    }

    /// The rule that ends the game in the present position, if any. Mate comes before every draw.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = &self.position;
        if !position.has_legal_move() {
            let mate = Outcome::Checkmate { winner: !position.side_to_move() };
            Some(if position.in_check() { mate } else { Outcome::Stalemate })
        } else if position.is_insufficient_material() {
            Some(Outcome::InsufficientMaterial)
        } else if position.halfmove_clock() >= 100 {
            Some(Outcome::FiftyMoves)
        } else {
            self.is_threefold().then_some(Outcome::Repetition)
        }
    }

    fn is_threefold(&self) -> bool {
        let reversible = self.keys.iter().rev().take(self.position.halfmove_clock() as usize + 1);
        reversible.step_by(2).filter(|&&key| key == self.position.key()).count() >= 3
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new(Position::start())
    }
}
