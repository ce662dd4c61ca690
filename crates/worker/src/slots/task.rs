//! One pair to play.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use rokade_arena::{Ending, GameRecord, PairSetup, Table};
use rokade_engine::Control;
use rokade_runs::{Assignment, MadeOpening};

use super::Conditions;
use crate::failure::JobFailure;

/// A batch system or a shutdown signals engines together with their worker. Its own signal must
/// come in time to drop the pair, or the engine would be charged with a crash.
const CRASH_DELAY: Duration = Duration::from_millis(250);

pub(crate) struct Task {
    pub job: u64,
    pub conditions: Arc<Conditions>,
    pub assignment: Assignment,
    /// The indexes of all the job's pairs.
    pub job_pairs: Arc<[u64]>,
    /// The job's count of work, to which a finished pair adds its nodes.
    pub work: Arc<AtomicU64>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Played {
    /// Encoded.
    pub games: Vec<Vec<u8>>,
    /// Set if it was made here.
    pub opening: Option<MadeOpening>,
}

#[derive(Clone, Debug)]
pub(crate) struct PairResult {
    pub index: u64,
    pub played: Played,
    pub elapsed: Duration,
    /// Of each player that is a merge of patches.
    pub benches: [Option<u64>; 2],
    /// 0 unless the worker scaled the clocks itself.
    pub time_scale_permille: u32,
}

impl Task {
    /// Its cores and its megabytes.
    pub(super) fn needs(&self) -> (usize, usize) {
        let Ok([a, b]) = self.assignment.seats(&self.conditions.players) else { return (1, 0) };
        let memory_mb = self.assignment.seats(&self.conditions.memory_mb).map_or(0, |[a, b]| a + b);
        (a.threads.max(b.threads), memory_mb)
    }

    pub(super) fn result(&self, played: Played, elapsed: Duration) -> PairResult {
        let bench = |at: u32| self.conditions.installed.get(at as usize)?.merged_bench;
        let Assignment { index, players, .. } = self.assignment;
        let time_scale_permille = self.conditions.time_scale_permille.unwrap_or(0);
        PairResult { index, played, elapsed, benches: players.map(bench), time_scale_permille }
    }

    pub(super) fn play(&self, table: &mut Table, control: &Control) -> Result<Played, JobFailure> {
        let Conditions { run, players, tuned, book, adjudication, .. } = &*self.conditions;
        let transcripts = self.conditions.transcripts.as_ref();
        let pair = self.assignment.index;
        table.keep_transcripts(transcripts.map(|it| it.join(format!("run-{run}-pair-{pair}.log"))));
        table.set_soft_nodes(self.conditions.soft_nodes);
        let (mut assignment, mut opening) = (Cow::Borrowed(&self.assignment), None);
        if let Some(time_scale_permille) = self.conditions.time_scale_permille {
            assignment.to_mut().time_scale_permille = time_scale_permille;
        }
        if let Some(maker) = &self.conditions.opening_maker {
            let made = opening.insert(maker.make(self, control)?);
            maker.openings.place(made, book, assignment.to_mut())?;
        }
        let play =
            |setup: &PairSetup<'_>| table.play_games(setup, self.conditions.single_games, control);
        let games = assignment.with_setup(players, tuned, book, *adjudication, play)??;
        if games.iter().any(|game| game.ending == Ending::Crash) {
            std::thread::sleep(CRASH_DELAY);
        }
        Ok(Played { games: games.iter().map(GameRecord::encode).collect(), opening })
    }
}
