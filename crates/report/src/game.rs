//! One game of a run: who played it, how it ended, and how to repeat a forfeit.

use std::time::Duration;

use rokade_arena::{Ending, GameRecord, LastSearch, Limit};
use rokade_runs::{FoundPair, Player, Result, Run};
use serde_json::{Value, json};

use crate::text::{join, plain};

pub struct Game<'a> {
    pub pair: &'a FoundPair,
    /// 0 or 1.
    pub place: usize,
    pub record: &'a GameRecord,
    /// White, then Black.
    pub players: [&'a Player; 2],
}

impl<'a> Game<'a> {
    pub fn new(
        run: &'a Run,
        pair: &'a FoundPair,
        (place, record): (usize, &'a GameRecord),
    ) -> Result<Self> {
        let mut players = pair.played.assignment.seats(&run.spec.players)?;
        players.rotate_left(place);
        Ok(Self { pair, place, record, players })
    }

    /// As in the Round tag, such as `12.1`.
    pub fn number(&self) -> String {
        format!("{}.{}", self.pair.played.assignment.index, self.place + 1)
    }

    /// White's and Black's, as they were scaled for the worker.
    pub fn limits(&self) -> [Limit; 2] {
        self.players.map(|player| self.pair.played.assignment.scale(player.limit))
    }

    /// The labels of the shared changes that White and Black had beside their own.
    pub fn changes(&self) -> [Vec<&'a str>; 2] {
        let changes = &self.pair.played.assignment.changes;
        [self.place, 1 - self.place].map(|side| changes[side].iter().map(|it| &*it.label).collect())
    }

    /// Such as `1-0`.
    pub fn result(&self) -> &'static str {
        ["0-1", "½-½", "1-0"][usize::from(self.record.white_half_points())]
    }

    pub fn forfeit(&self) -> Option<Forfeit> {
        let cause = match self.record.ending {
            Ending::TimeForfeit => "time",
            ending if ending.is_forfeit() => ending.name(),
            _ => return None,
        };
        let FoundPair { played, worker, opening, chess960 } = self.pair;
        let search = LastSearch::of(opening, *chess960, self.limits(), self.record);
        Some(Forfeit {
            pair: played.assignment.index,
            game: self.place + 1,
            player: self.players[search.side.index()].name.clone(),
            cause,
            worker: worker.clone(),
            headline: self.record.report.lines().next().unwrap_or_default().to_owned(),
            search,
        })
    }
}

/// A crash, a stall, an illegal move or a loss on time.
pub struct Forfeit {
    pub pair: u64,
    /// 1 or 2.
    pub game: usize,
    player: String,
    cause: &'static str,
    worker: String,
    headline: String,
    pub search: LastSearch,
}

impl Forfeit {
    /// Such as `dev (White) crashed on lab-1: the engine was killed by SIGSEGV`.
    pub fn summary(&self) -> String {
        let deed = match self.cause {
            "time" => "ran out of time",
            "crash" => "crashed",
            "stall" => "stopped answering",
            _ => "made an illegal move",
        };
        let Self { player, worker, search, .. } = self;
        // The rest of the line is the position, which is given apart.
        let what = self.headline.rsplit_once(" in ").map_or(&*self.headline, |(what, _)| what);
        plain(&join([&format!("{player} ({:?}) {deed} on {worker}", search.side), what], ": "))
    }

    /// Such as `White 0.012 s, Black 1.3 s`, or empty if there were no clocks.
    pub fn clocks(&self) -> String {
        let about = if self.search.is_exact { "" } else { "about " };
        let clock = |(side, clock): (&str, Option<Duration>)| {
            Some(format!("{side} {about}{:.3} s", clock?.as_secs_f64()))
        };
        join(["White", "Black"].into_iter().zip(self.search.clocks).filter_map(clock), ", ")
    }

    /// The two lines of UCI have nothing before them, so that they can be pasted into an engine.
    pub(crate) fn text(&self) -> String {
        let Self { pair, game, search, .. } = self;
        let clocks = Some(self.clocks()).filter(|it| !it.is_empty());
        let clocks = clocks.map(|clocks| format!("; clocks: {clocks}")).unwrap_or_default();
        format!(
            "Game {pair}.{game}: {}{clocks}\n{}\n{}\n",
            self.summary(),
            search.position,
            search.go
        )
    }

    pub(crate) fn json(&self) -> Value {
        let LastSearch { side, position, go, clocks, is_exact, .. } = &self.search;
        let [white, black] = clocks.map(|clock| clock.map(|clock| clock.as_millis() as u64));
        json!({
            "pair": self.pair,
            "game": self.game,
            "player": self.player,
            "color": format!("{side:?}").to_lowercase(),
            "cause": self.cause,
            "worker": self.worker,
            "position": position,
            "go": go,
            "white_clock_ms": white,
            "black_clock_ms": black,
            "clocks_exact": is_exact,
        })
    }
}
