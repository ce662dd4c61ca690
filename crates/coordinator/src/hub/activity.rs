//! Publishes, twice a second, what goes on in the active runs.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::time::Duration;

use rokade_runs::{Activity, Features, Fleet};
use rokade_scheduler::{self as scheduler, Obstacle};

use super::HubState;
use super::active::ActiveRun;

/// Speed is taken over this long at least, and over this many pairs at least.
const SPEED_WINDOW: Duration = Duration::from_secs(30);
const SPEED_PAIRS: u64 = 20;
/// Runs that share a few cores take turns, which is no wait worth telling until it lasts this long.
const TURN_PATIENCE: Duration = Duration::from_secs(5);

impl HubState {
    pub(super) fn report_activity(&mut self, now: Duration) {
        let (mut all, mut of_members) = (HashMap::new(), Vec::new());
        // It takes a pass over the workers, which few runs call for.
        let missing_features = OnceCell::new();
        for (id, activity) in self.scheduler.activity() {
            self.restrict(id);
            let Some(run) = self.runs.get_mut(&id) else { continue };
            let lacked = || {
                let missing = missing_features.get_or_init(|| self.scheduler.missing_features());
                missing.get(&id).copied().map(Features::from_bits)
            };
            let scheduler::Activity { workers, idle_cores, .. } = activity;
            run.is_stalled = activity.obstacle.is_some();
            let games_per_second = speed(run, now);
            let waiting_for = waiting_for(run, &activity, lacked, now);
            let activity = Activity { workers, games_per_second, waiting_for, idle_cores };
            if let Some(pool) = &run.pool {
                of_members.extend(pool.activities(&activity));
                // Its members' decisions may have waited for audits.
                self.untended.entry(id).or_default();
            }
            all.insert(id, activity);
        }
        let scheduler::Fleet { workers, cores, busy_cores, .. } = self.scheduler.fleet();
        *self.shared.fleet.lock() = Fleet {
            workers,
            cores,
            busy_cores,
            games_per_second: all.values().fold(0.0, |sum, run| sum + run.games_per_second),
            games_stored: self.games_stored,
            ..Fleet::default()
        };
        all.extend(of_members);
        *self.shared.activities.lock() = all;
    }
}

impl ActiveRun {
    /// Notes a pair that took so long. What went before it was a download or a build, if it is the
    /// first or if each pair may need a build, and that time says nothing of the games' speed.
    pub(super) fn count_stored(&mut self, now: Duration, elapsed: Duration) {
        let began = now.saturating_sub(elapsed);
        if self.stored == 0 {
            self.history = [(began, 0)].into();
        } else if self.pool.as_ref().is_some_and(|pool| pool.has_patches()) {
            let idle = began.saturating_sub(self.stored_at);
            self.history.iter_mut().for_each(|(time, _)| *time = now.min(*time + idle));
        }
        (self.stored, self.stored_at) = (self.stored + 1, now);
    }
}

fn speed(run: &mut ActiveRun, now: Duration) -> f64 {
    if !run.started {
        return 0.0;
    }
    if run.history.back().is_none_or(|&(_, stored)| stored < run.stored) {
        run.history.push_back((now, run.stored));
    }
    let spare = |&(time, stored): &(Duration, u64)| {
        now - time >= SPEED_WINDOW && run.stored - stored >= SPEED_PAIRS
    };
    while run.history.get(1).is_some_and(spare) {
        run.history.pop_front();
    }
    match run.history.front() {
        Some(&(time, stored)) if time < now => {
            let games = if run.context.conditions.single_games { 1.0 } else { 2.0 };
            games * (run.stored - stored) as f64 / (now - time).as_secs_f64()
        }
        _ => 0.0,
    }
}

/// Completes "waiting for …". `lacked` gives the features that the nearest worker lacks.
fn waiting_for(
    run: &ActiveRun,
    activity: &scheduler::Activity,
    lacked: impl FnOnce() -> Option<Features>,
    now: Duration,
) -> Option<String> {
    let is_stalled = run.history.back().is_none_or(|&(time, _)| now >= time + TURN_PATIENCE);
    let context = &run.context;
    if let Some(behind) = context.openings.behind() {
        return Some(format!("its openings; {behind} earlier ones have to be made first"));
    }
    let of_pool = run.pool.as_ref().and_then(|pool| pool.waiting_for());
    Some(match &activity.obstacle {
        None if of_pool.is_some() => of_pool?.to_owned(),
        _ if activity.auditing => "audits of its pairs".to_owned(),
        None if activity.workers == 0 && run.started && is_stalled => "its turn".to_owned(),
        None => return None,
        Some(Obstacle::NoWorkers | Obstacle::ExternalNotAllowed) if run.pool.as_ref().is_some_and(|pool| pool.is_mixed()) => {
"a worker with --allow-external, as its games have other users' changes; your own cores \
             can play a test that is not shared".to_owned() }
Some(Obstacle::NoWorkers) => "a worker".to_owned(),
        Some(Obstacle::OtherBuild) => match lacked() {
            Some(features) => format!("a worker with {features}; upgrade Rokade on the workers"),
            None => format!("a worker with build {}", context.build.label()),
        },
        Some(Obstacle::ExternalNotAllowed) => "a worker with --allow-external".to_owned(),
        Some(Obstacle::OtherPlatform) => {
            let of_programs = context.platform().map(|it| format!(" on {it} with --allow-external"));
            let asked = Some(&context.requirements).filter(|it| !it.is_empty()).map(|it| format!(" that has {it}"));
            format!("a worker{}{}", of_programs.unwrap_or_default(), asked.unwrap_or_default())
        }
        Some(Obstacle::NoTables) => {
            format!("a worker with --syzygy tables for {} pieces", context.syzygy_pieces())
        }
        Some(Obstacle::TooFewCores) => format!("a worker with {} cores", context.threads()),
        Some(Obstacle::TooLittleMemory) => {
            format!("a worker with {} MB for hash", context.memory_mb())
        }
        Some(Obstacle::SetAside(error)) => format!("another worker; one failed with: {error}"),
    })
}
