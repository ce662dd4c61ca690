//! Decides when a game is over. Playing a game and checking one share it, so they cannot disagree.

use rokade_chess::{Color, Game, GameResult, IllegalMove, Move};
use rokade_engine::Score;

use crate::{Adjudication, Ending, Syzygy, SyzygyError};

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

    /// The ruling if the game is over now: by the rules of chess, else by tables, else by scores.
    /// An error means that tables end the game here, but cannot be read.
    pub fn ruling(&self) -> Result<Option<Ruling>, SyzygyError> {
        if let Some(outcome) = self.game.outcome() {
            return Ok(Some((outcome.result(), outcome.into())));
        }
        let position = self.game.position();
        if self.rules.syzygy_pieces.is_some_and(|pieces| Syzygy::decide(position, pieces)) {
            return Ok(Some((Syzygy::result(position)?, Ending::Tablebase)));
        }
        Ok(self.ruling_by_scores())
    }

    fn ruling_by_scores(&self) -> Option<Ruling> {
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

    /// The ruling if the side to move forfeits. Only a flag fall can be a draw.
    pub fn forfeit(&self, ending: Ending) -> Ruling {
        let opponent = !self.side_to_move();
        let is_draw = ending == Ending::TimeForfeit && !self.game.position().can_mate(opponent);
        (if is_draw { GameResult::Draw } else { GameResult::win_for(opponent) }, ending)
    }
}
