//! Checks the games that a worker reports, and replays a pair on which two workers disagree.

use rokade_arena::{GameRecord, PairRecord, Table, check_game, check_pair};
use rokade_engine::Control;
use rokade_runs::{Assignment, EncodedPair, JobConditions, MadeOpening, OpeningRule};

use super::RunContext;
use crate::store::pairs::CheckedPair;

/// The games of one assignment.
enum Games {
    Pair(PairRecord),
    Single(GameRecord),
}

impl Games {
    fn decode(encoded: &[Vec<u8>], single: bool) -> Result<Self, String> {
        let decode = |game| GameRecord::decode(game).map_err(|error| error.to_string());
        match (encoded, single) {
            ([game], true) => Ok(Self::Single(decode(game)?)),
            (_, true) => Err("it should have one game".to_owned()),
            ([first, second], false) => {
                Ok(Self::Pair(PairRecord { games: [decode(first)?, decode(second)?] }))
            }
            (_, false) => Err(format!("a pair has two games, not {}", encoded.len())),
        }
    }

    fn play_digest(&self) -> u64 {
        match self {
            Self::Pair(pair) => pair.play_digest(),
            Self::Single(game) => game.play_digest(),
        }
    }
}

impl RunContext {
    /// Gives an assignment the opening that its worker has `made`, if workers make the openings.
    pub fn take_opening(
        &self,
        made: Option<MadeOpening>,
        pair: &mut Assignment,
    ) -> Result<(), String> {
        let Some(openings) = &self.conditions.made_openings else { return Ok(()) };
        let made = made.ok_or("it lacks a valid opening")?;
        openings.place(&made, &self.book, pair).map_err(|error| error.to_string())
    }

    /// Replays a reported pair against the rules and the run's conditions.
    pub fn check(&self, pair: EncodedPair) -> Result<CheckedPair, String> {
        let JobConditions { adjudication, single_games, .. } = self.conditions;
        let games = Games::decode(&pair.games, single_games)?;
        let checked =
            pair.assignment.with_setup(&self.players, &[], &self.book, adjudication, |setup| {
                match &games {
                    Games::Pair(pair) => check_pair(setup, pair),
                    Games::Single(game) => check_game(setup, game),
                }
            });
        checked.map_err(|error| error.to_string())?.map_err(|error| error.to_string())?;

        let (results, mirrored) = match &games {
            Games::Pair(pair) => {
                let points = pair.half_points();
                ([0, 1].map(|game| (points[game], pair.games[game].ending)), pair.is_mirrored())
            }
            Games::Single(game) => ([(game.white_half_points(), game.ending); 2], false),
        };
        // Only a pair that is reproducible is ever compared.
        let digest = if self.is_reproducible() { games.play_digest() } else { 0 };
        Ok(CheckedPair::new(pair, results, mirrored, digest))
    }

    /// Plays a reproducible pair here, on the calling thread, and gives the digest of its play.
    pub fn replay(&self, index: u64, control: &Control) -> Result<u64, String> {
        if !self.build.is_reproduced() {
            return Err(format!("only build {} could settle it", self.build.label()));
        }
        let mut assignment =
            self.openings.blocking_assignment(index).map_err(|error| error.to_string())?;
        self.fold.fill(&mut assignment).ok_or("its values are not known")?;
        let JobConditions { ref tuned, adjudication, single_games, .. } = self.conditions;
        let failed = |error: &dyn std::error::Error| format!("the replay failed: {error}");
        if let Some(openings) = &self.conditions.made_openings
            && let OpeningRule::Random(rule) = openings.rule
        {
            let attempt = openings.random(rule, &self.book).find(openings.number(index), control);
            let made = MadeOpening::Attempt(attempt.map_err(|e| failed(&e))?);
            openings.place(&made, &self.book, &mut assignment).map_err(|e| failed(&e))?;
        }
        let mut table = Table::new();
        table.set_soft_nodes(self.conditions.soft_nodes);
        let played =
            assignment.with_setup(&self.players, tuned, &self.book, adjudication, |setup| {
                if single_games {
                    table.play_game(setup, control).map(Games::Single)
                } else {
                    table.play_pair(setup, control).map(Games::Pair)
                }
            });
        Ok(played.map_err(|e| failed(&e))?.map_err(|e| failed(&e))?.play_digest())
    }
}
