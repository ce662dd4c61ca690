//! What goes on in each run, for those who watch.

use std::collections::BTreeMap;

use crate::run::Run;
use crate::{RunId, Scheduler};

/// Why no worker plays a run. Later variants are nearer to playing it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    /// None is connected.
    NoWorkers,
    /// Their engines play differently from the run's, or they lack a feature that it needs: see
    /// [`Scheduler::missing_features`].
    OtherBuild,
    /// They run no programs that a run brings.
    ExternalNotAllowed,
    /// The run's program is for another platform, or they are not of its [class](crate::Needs::class).
    OtherPlatform,
    /// They lack its Syzygy tables.
    NoTables,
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
    /// Cores that could play it, and are idle because of its lag.
    pub idle_cores: u32,
}

/// The connected workers, taken together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fleet {
    /// Worker processes.
    pub workers: u32,
    /// Their cores.
    pub cores: u64,
    /// Those that have a pair to play.
    pub busy_cores: u64,
}

impl Scheduler {
    /// What the workers have, and how much of it is in use. It takes one pass over them.
    pub fn fleet(&self) -> Fleet {
        let mut fleet = Fleet::default();
        for session in self.sessions.values().filter(|session| session.is_connected()) {
            let cores = u64::from(session.profile.cores);
            let busy = session.held.iter().filter_map(|(id, &pairs)| {
                let run = self.runs.get(id)?;
                Some((pairs as u64).min(session.slots(run).into()) * u64::from(run.plan.threads))
            });
            fleet.workers += 1;
            fleet.cores += cores;
            fleet.busy_cores += busy.sum::<u64>().min(cores);
        }
        fleet
    }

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
            let own = run.patrons.iter().chain([&id]).filter_map(|id| brought.get(id)).flatten();
            let own = own.map(|(s, session)| session.obstacle(s.worker, id, run));
            nearest(own.chain([fleet.clone()]))
        };
        let describe = |(&id, run): (&RunId, &Run)| {
            let workers = holders.get(&id).copied().unwrap_or(0);
            let auditing = run.conclusion.is_some();
            let idle_cores = if run.waits_for_lag() { self.idle_cores(id, run) } else { 0 };
            (id, Activity { workers, obstacle: obstacle(id, run), auditing, idle_cores })
        };
        self.runs.iter().map(describe).collect()
    }

    fn idle_cores(&self, id: RunId, run: &Run) -> u32 {
        let idle = self.idle.iter().filter_map(|s| self.sessions.get_key_value(s));
        let able = idle.filter(|(s, session)| {
            session.is_connected() && session.obstacle(s.worker, id, run).is_none()
        });
        let cores =
            able.filter_map(|(_, s)| Some(self.idle_share(s)? * f64::from(s.profile.cores)));
        cores.sum::<f64>().round() as u32
    }
}

/// The obstacle of the worker that is nearest to playing; `None` if one has none.
fn nearest(mut obstacles: impl Iterator<Item = Option<Obstacle>>) -> Option<Obstacle> {
    obstacles.try_fold(Obstacle::NoWorkers, |a, b| b.map(|b| a.max(b)))
}
