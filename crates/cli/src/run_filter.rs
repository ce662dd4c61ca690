//! Which runs a list has, on the command line and on the front page.

use clap::Args;
use clap::builder::PossibleValuesParser;
use rokade_proto::v1::{self, RunState};

pub(crate) const STATES: [&str; 6] =
    ["queued", "running", "paused", "finished", "stopped", "failed"];
pub(crate) const KINDS: [&str; 5] = ["sprt", "match", "tournament", "tune", "datagen"];

#[derive(Args, Default)]
pub(crate) struct RunFilter {
    /// Only runs in one of these states
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(STATES))]
    pub state: Vec<String>,
    /// Only runs of one of these kinds
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(KINDS))]
    pub kind: Vec<String>,
    /// Only this user's runs
    #[arg(long)]
    pub user: Option<String>,
    /// Only runs with this text in their name or in a player's label
    #[arg(long, value_name = "TEXT")]
    pub name: Option<String>,
    /// Only runs older than this one, to get the next page
    #[arg(long, value_name = "RUN")]
    pub before: Option<u64>,
}

impl RunFilter {
    pub fn request(&self, limit: u32) -> v1::ListRunsRequest {
        let state = |word: &String| {
            let name = format!("RUN_STATE_{}", word.to_ascii_uppercase());
            i32::from(RunState::from_str_name(&name).unwrap_or_default())
        };
        v1::ListRunsRequest {
            limit,
            before: self.before,
            states: self.state.iter().map(state).collect(),
            kinds: self.kind.clone(),
            user: self.user.clone().unwrap_or_default(),
            name: self.name.clone().unwrap_or_default(),
        }
    }
}
