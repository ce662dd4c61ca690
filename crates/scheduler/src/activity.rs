//! What goes on in each run, for those who watch.

use std::collections::BTreeMap;

use crate::run::Run;
use crate::{RunId, Scheduler};

/// Why no worker plays a run. Later variants are nearer to playing it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    /// None is connected.
    NoWorkers,
    /// Their engines play differently from the run's.
    OtherBuild,
    /// They have fewer cores than a player has threads.
    TooFewCores,
    /// The hash tables do not fit.
    TooLittleMemory,
    /// One tried, and failed with this error.
    SetAside(String),
}

/// What goes on in a run just now.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Activity {
    /// Worker processes that hold its pairs.
    pub workers: u32,
    /// Set if no connected worker can play it.
    pub obstacle: Option<Obstacle>,
    /// It has reached its end, and waits for audits.
    pub auditing: bool,
}

impl Scheduler {
    /// What goes on in each active run. It takes one pass over the workers.
    pub fn activity(&self) -> BTreeMap<RunId, Activity> {
        let connected = || self.sessions.iter().filter(|(_, session)| session.is_connected());
        let (mut holders, mut brought) = (BTreeMap::<_, u32>::new(), BTreeMap::<_, Vec<_>>::new());
        for (id, session) in connected() {
            session.held.keys().for_each(|run| *holders.entry(run).or_default() += 1);
            if let Some(run) = session.profile.only_run {
                brought.entry(run).or_default().push((id, session));
            }
        }
        // Runs that ask the same of a worker share one search of the fleet.
        let mut searched = BTreeMap::new();
        let mut obstacle = |id: RunId, run: &Run| {
            let fleet =
                searched.entry((run.demand(), run.set_aside.clone())).or_insert_with(|| {
                    let fleet =
                        connected().filter(|(_, session)| session.profile.only_run.is_none());
                    nearest(fleet.map(|(s, session)| session.obstacle(s.worker, id, run)))
                });
            let own = brought.get(&id).into_iter().flatten();
            let own = own.map(|(s, session)| session.obstacle(s.worker, id, run));
            nearest(own.chain([fleet.clone()]))
        };
        let describe = |(&id, run): (&RunId, &Run)| {
            let workers = holders.get(&id).copied().unwrap_or(0);
            let auditing = run.conclusion.is_some();
            (id, Activity { workers, obstacle: obstacle(id, run), auditing })
        };
        self.runs.iter().map(describe).collect()
    }
}

/// The obstacle of the worker that is nearest to playing; `None` if one has none.
fn nearest(mut obstacles: impl Iterator<Item = Option<Obstacle>>) -> Option<Obstacle> {
    obstacles.try_fold(Obstacle::NoWorkers, |a, b| b.map(|b| a.max(b)))
}
