//! The settings that only a datagen has.

use clap::Args;
use rokade_arena::{RandomPlies, StartPosition};
use rokade_runs::kinds::DatagenGoal;
use rokade_runs::{Genfens, Kind, OpeningRule};

use super::OrOff;
use crate::{Error, Result};

const DEFAULT_MAX_OPENING_SCORE: u16 = 400;

#[derive(Args)]
#[command(next_help_heading = "Training data")]
pub struct DatagenSettings {
    /// Open each game with N random moves, from the start position or from the openings of --book
    #[arg(long, value_name = "N")]
    random_plies: Option<u32>,
    /// Where those moves begin: standard, chess960 or double-chess960 [default: --book, or standard]
    #[arg(long, value_name = "NAME", value_parser = OpeningRule::start_named)]
    start_position: Option<StartPosition>,
    /// Drop a random opening in which a short search gives a side more than this, or `off` [default: 400]
    #[arg(long, value_name = "CP")]
    max_opening_score: Option<OrOff<u16>>,
    /// Let the engine make the openings, with the `genfens` command that it has for OpenBench
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    genfens: Option<bool>,
    /// Further words for that command
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    genfens_args: Option<String>,
    /// The embedded engine starts no iteration after N nodes; --nodes is then the cap [default cap: 20 N]
    #[arg(long, value_name = "N")]
    soft_nodes: Option<u64>,
}

impl DatagenSettings {
    /// The goal of so many `games`, in a run that was given a book or not.
    pub fn goal(self, games: u64, has_book: bool) -> Result<DatagenGoal> {
        let soft_nodes = self.soft_nodes;
        let goal = DatagenGoal { games, openings: self.rule(has_book)?, soft_nodes };
        goal.check_settings().map(|()| goal).map_err(Error::usage)
    }

    fn rule(self, has_book: bool) -> Result<Option<OpeningRule>> {
        let (start, genfens) = (self.start_position, self.genfens == Some(true));
        let fault = match self.random_plies {
            Some(_) if genfens => "--random-plies cannot go with --genfens",
            _ if self.genfens_args.is_some() && !genfens => "--genfens-args needs --genfens",
            None if start.is_some() => "--start-position needs --random-plies",
            None if self.max_opening_score.is_some() => "--max-opening-score needs --random-plies",
            None => {
                let args = self.genfens_args.unwrap_or_default().trim().to_owned();
                return Ok(
                    genfens.then_some(OpeningRule::Genfens(Genfens { with_book: has_book, args }))
                );
            }
            Some(_) if start.is_some() && has_book => "--start-position cannot go with --book",
            Some(plies) => {
                let usual = if has_book { StartPosition::Book } else { StartPosition::Standard };
                let max_score =
                    self.max_opening_score.map_or(Some(DEFAULT_MAX_OPENING_SCORE), |it| it.0);
                let start = start.unwrap_or(usual);
                return Ok(Some(OpeningRule::Random(RandomPlies { plies, start, max_score })));
            }
        };
        Err(Error::usage(fault))
    }
}
