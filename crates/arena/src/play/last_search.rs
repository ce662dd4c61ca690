//! The search in which a game was forfeited, so that a person can repeat it.

use std::time::Duration;

use rokade_chess::{Color, Game};

use super::Task;
use super::timer::Timer;
use crate::uci::{Commands, go_line};
use crate::{GameRecord, Limit};

/// What stands before the `go` line in a report.
const AFTER: &str = ", after ";

/// The search that followed the last move of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LastSearch {
    /// Who was to move.
    pub side: Color,
    /// The `position` line of UCI.
    pub position: String,
    /// The `go` line.
    pub go: String,
    /// What White and Black had left, if they had clocks.
    pub clocks: [Option<Duration>; 2],
    /// Unset if the clocks were worked out from the stored times of the moves. Those are rounded
    /// down to three digits, so such a clock may be high by up to 1% of the time that was used.
    pub is_exact: bool,
}

impl Task<'_> {
    /// The first line of a forfeit's report. It keeps the clocks, which the moves give only roughly.
    pub(crate) fn headline(&self, what: &str) -> String {
        let has_clocks = self.clocks.iter().any(Option::is_some);
        let go = if has_clocks { format!("{AFTER}{}", go_line(self)) } else { String::new() };
        format!("{what} in {}{go}", self.game.position())
    }
}

impl LastSearch {
    /// `limits` are White's and Black's, as the worker scaled them. A record that was never checked
    /// is followed up to its first illegal move.
    pub fn of(opening: &Game, chess960: bool, limits: [Limit; 2], record: &GameRecord) -> Self {
        // The stored time of a move is what was charged, on any kind of clock, and no flag fell.
        let replayed = |limit: Limit| limit.time_control().map_or(limit, Limit::Clock);
        let mut timers = limits.map(|limit| Timer::of(replayed(limit), Duration::MAX / 2));
        let mut game = opening.clone();
        for played in &record.moves {
            let turn = game.position().side_to_move().index();
            if game.try_play(played.mv).is_err() {
                break;
            }
            timers[turn].charge(played.time, 0);
        }
        let side = game.position().side_to_move();
        let (limit, clocks) = (limits[side.index()], timers.each_ref().map(Timer::clock));
        let task = Task { game: &game, limit, clocks, flag: None };
        let mut commands = Commands::new(game.start(), chess960);
        let position = commands.search(&task).lines().next().unwrap_or_default().to_owned();
        let clocks = clocks.map(|clock| clock.map(|clock| clock.remaining));
        let kept = kept_go_line(&record.report);
        let told = |word: &str| {
            let mut words = kept?.split(' ').skip_while(|it| *it != word);
            words.nth(1)?.parse().ok().map(Duration::from_millis)
        };
        Self {
            side,
            position,
            go: kept.map_or_else(|| go_line(&task), str::to_owned),
            clocks: [told("wtime").or(clocks[0]), told("btime").or(clocks[1])],
            is_exact: kept.is_some() || clocks == [None; 2],
        }
    }
}

/// A worker wrote the report, so only what looks like a `go` line is taken for one.
fn kept_go_line(report: &str) -> Option<&str> {
    let (_, line) = report.lines().next()?.rsplit_once(AFTER)?;
    let is_plain = line.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b' ');
    (is_plain && line.starts_with("go ")).then_some(line)
}

#[cfg(test)]
mod tests {
    use rokade_chess::{GameResult, Position};

    use super::*;
    use crate::{Ending, PlayedMove};

    #[test]
    fn the_clocks_come_from_the_report_or_else_from_the_moves() {
        let (opening, mv) = (Game::new(Position::start()), Position::start().parse_uci("e2e4"));
        let time = Duration::from_millis(250);
        let moves = vec![PlayedMove { mv: mv.unwrap(), score: None, depth: 1, time }];
        let search = |report: &str| {
            let (result, ending, report) =
                (GameResult::WhiteWins, Ending::Crash, report.to_owned());
            let record = GameRecord { moves: moves.clone(), result, ending, report };
            let limits = ["1+0.1", "40/2"].map(|tc| Limit::Clock(tc.parse().unwrap()));
            LastSearch::of(&opening, false, limits, &record)
        };
        let old = search("the engine ended, after go; rm x\n, after go wtime 1");
        assert_eq!((old.side, &*old.position), (Color::Black, "position startpos moves e2e4"));
        assert_eq!(
            (&*old.go, old.is_exact),
            ("go wtime 950 btime 2000 winc 100 movestogo 40", false)
        );
        let new = search("it ended in a FEN, after go wtime 948 btime 2000\nits output");
        assert_eq!((&*new.go, new.is_exact), ("go wtime 948 btime 2000", true));
        assert_eq!(new.clocks, [948, 2000].map(|millis| Some(Duration::from_millis(millis))));
    }
}
