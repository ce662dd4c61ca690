//! A player's limit, threads and hash.

use std::time::Duration;

use clap::Args;
use rokade_arena::{Limit, TimeControl};
use rokade_runs::RequestedPlayer;

use super::OrOff;
use crate::{Error, Result};

const DEFAULT_LIMIT: Limit = Limit::Nodes(5000);
/// Nodes mean something else to each engine, and cannot see a change in speed.
const DEFAULT_EXTERNAL_LIMIT: Limit = Limit::Clock(TimeControl {
    moves: None,
    base: Duration::from_secs(10),
    increment: Duration::from_millis(100),
});

/// The limit of a run that was given none.
pub(crate) fn default_limit(any_external: bool) -> Limit {
    if any_external { DEFAULT_EXTERNAL_LIMIT } else { DEFAULT_LIMIT }
}

#[derive(Args, Clone, Copy, Default, PartialEq)]
pub struct Limits {
    /// Nodes a move [default: 5000; with an external player, --tc 10+0.1]
    #[arg(long, value_name = "N", group = "limit")]
    nodes: Option<u64>,
    /// Plies a move
    #[arg(long, value_name = "N", group = "limit")]
    depth: Option<u8>,
    /// Milliseconds a move
    #[arg(long, value_name = "MS", group = "limit")]
    movetime: Option<u64>,
    /// A time control in seconds, such as 10+0.1 or 40/60
    #[arg(long, value_name = "TC", group = "limit")]
    tc: Option<TimeControl>,
    /// Charge the clock a second for N nodes, so that a run with --tc is reproducible; or `off`
    #[arg(long, value_name = "N")]
    virtual_nps: Option<OrOff<u64>>,
    /// By how much a move may overrun a wall clock [default: 100]
    #[arg(long, value_name = "MS")]
    time_margin: Option<u64>,
    /// Search threads [default: 1]
    #[arg(long, value_name = "N")]
    pub(crate) threads: Option<u32>,
    /// The hash table [default: a size that suits the limit]
    #[arg(long, value_name = "MB")]
    pub(crate) hash: Option<u32>,
}

impl Limits {
    /// Gives each of a run's players its `own` settings, or else these. What is in neither stays
    /// as it is.
    pub(crate) fn apply(&self, players: &mut [RequestedPlayer], own: &[Self]) -> Result {
        for (at, player) in players.iter_mut().enumerate() {
            own.get(at).copied().unwrap_or_default().over(self).set(player)?;
        }
        Ok(())
    }

    /// Whether these have a value for the UCI option that a `NAME=VALUE` sets.
    pub(crate) fn settles(&self, option: &str) -> bool {
        let name = option.split('=').next().unwrap_or_default().trim();
        let given = [("Threads", self.threads), ("Hash", self.hash)];
        given.iter().any(|(ours, value)| value.is_some() && name.eq_ignore_ascii_case(ours))
    }

    fn over(self, shared: &Self) -> Self {
        let limited = if self.given_limit().is_some() { self } else { *shared };
        let has_no_clock = self.given_limit().is_some() && self.tc.is_none();
        Self {
            virtual_nps: self.virtual_nps.or(shared.virtual_nps.filter(|_| !has_no_clock)),
            time_margin: self.time_margin.or(shared.time_margin),
            threads: self.threads.or(shared.threads),
            hash: self.hash.or(shared.hash),
            ..limited
        }
    }

    fn set(&self, player: &mut RequestedPlayer) -> Result {
        for (value, what) in [(self.threads, "the number of threads"), (self.hash, "the hash size")]
        {
            if value == Some(0) {
                return Err(Error::usage(format!("{what} must be at least 1")));
            }
        }
        if let Some(hash_mb) = self.hash {
            (player.hash_mb, player.default_hash) = (hash_mb, false);
        }
        player.set_limit(self.limit(player.limit)?);
        player.threads = self.threads.unwrap_or(player.threads);
        player.time_margin = self.time_margin.map_or(player.time_margin, Duration::from_millis);
        player.check().map_err(Error::usage)
    }

    fn given_limit(&self) -> Option<Limit> {
        let given = [
            self.nodes.map(Limit::Nodes),
            self.depth.map(Limit::Depth),
            self.movetime.map(|millis| Limit::MoveTime(Duration::from_millis(millis))),
            self.tc.map(Limit::Clock),
        ];
        given.into_iter().flatten().next()
    }

    fn limit(&self, otherwise: Limit) -> Result<Limit> {
        let asked = self.virtual_nps.and_then(|nps| nps.0);
        let nps = match (self.virtual_nps, otherwise) {
            (None, Limit::VirtualClock { nps, .. }) => Some(nps),
            _ => asked,
        };
        let limit = match self.given_limit().unwrap_or(otherwise) {
            Limit::Clock(control) | Limit::VirtualClock { control, .. } => {
                nps.map_or(Limit::Clock(control), |nps| Limit::VirtualClock { control, nps })
            }
            _ if asked.is_some() => {
                return Err(Error::usage("--virtual-nps needs a time control: give --tc"));
            }
            limit => limit,
        };
        limit.validate().map_err(Error::usage)?;
        Ok(limit)
    }
}
