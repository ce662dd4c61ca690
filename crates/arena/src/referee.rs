//! Decides when a game is over. Playing a game and checking one share it, so they cannot disagree.

use rokade_chess::{Color, Game, GameResult, IllegalMove, Move};
use rokade_engine::Score;

use crate::{Adjudication, Ending};

/// How a game ended, and with what result.
pub(crate) type Ruling = (GameResult, Ending);

pub(crate) struct Referee {
    game: Game,
    rules: Adjudication,
    /// Plies in a row whose scores count towards resignation.
    decisive_plies: u64,
    /// Plies in a row whose scores count towards a draw.
    level_plies: u64,
    last_mover_is_behind: bool,
}

impl Referee {
    pub fn new(opening: &Game, rules: Adjudication) -> Self {
        let game = opening.clone();
        Self { game, rules, decisive_plies: 0, level_plies: 0, last_mover_is_behind: false }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn side_to_move(&self) -> Color {
        self.game.position().side_to_move()
    }

    /// Plays a move, to which its player gave `score`.
    pub fn play(&mut self, mv: Move, score: Option<Score>) -> Result<(), IllegalMove> {
        self.game.try_play(mv)?;
        let size = score.map(|score| match score.mate_in() {
            Some(_) => i32::MAX,
            None => i32::from(score.raw()).abs(),
        });
        let decisive = size.zip(self.rules.resign).is_some_and(|(size, rule)| size >= rule.score);
        let level = size.zip(self.rules.draw).is_some_and(|(size, rule)| size <= rule.score);
        if self.game.position().halfmove_clock() == 0 {
            self.level_plies = 0;
        }
        self.decisive_plies = if decisive { self.decisive_plies + 1 } else { 0 };
        self.level_plies = if level { self.level_plies + 1 } else { 0 };
        self.last_mover_is_behind = score.is_some_and(|score| score.raw() < 0);
        Ok(())
    }

    /// The ruling if the game is over now: by the rules of chess, else resignation, else a draw.
    pub fn ruling(&self) -> Option<Ruling> {
        if let Some(outcome) = self.game.outcome() {
            return Some((outcome.result(), outcome.into()));
        }
        if let Some(rule) = self.rules.resign
            && self.decisive_plies >= 2 * u64::from(rule.moves)
            && self.last_mover_is_behind
        {
            return Some((GameResult::win_for(self.side_to_move()), Ending::Resignation));
        }
        if let Some(rule) = self.rules.draw
            && self.level_plies >= 2 * u64::from(rule.moves)
            && self.game.position().fullmove_number() > rule.from_move
        {
            return Some((GameResult::Draw, Ending::DrawAdjudication));
        }
        None
    }

    /// The ruling if the side to move runs out of time.
    pub fn flag_fall(&self) -> Ruling {
        let opponent = !self.side_to_move();
        let can_mate = self.game.position().can_mate(opponent);
        (
            if can_mate { GameResult::win_for(opponent) } else { GameResult::Draw },
            Ending::TimeForfeit,
        )
    }
}
