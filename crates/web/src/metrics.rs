//! `/metrics`. Operators rely on these names: add to them, and never change one.

use std::collections::BTreeMap;

use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use prometheus::{Counter, GaugeVec, Opts, Registry, TEXT_FORMAT, TextEncoder};
use rokade_client::Scope;
use rokade_report::{Figures, pairs_left};
use rokade_runs::{Build, Goal, Run, Snapshot, State};

use crate::auth::Visitor;
use crate::error_page::ErrorPage;

pub(crate) async fn page(Visitor(connection, _): Visitor) -> Result<impl IntoResponse, ErrorPage> {
    let text = encode(&connection.snapshot(&Scope::active()).await?);
    let text = text.map_err(|error| ErrorPage::new(StatusCode::INTERNAL_SERVER_ERROR, error))?;
    Ok(([(header::CONTENT_TYPE, TEXT_FORMAT)], text))
}

fn encode(snapshot: &Snapshot) -> prometheus::Result<String> {
    let (registry, fleet) = (Registry::new(), &snapshot.fleet);
    let gauges = |name: &str, help: &str, labels: &[&str]| {
        let gauges = GaugeVec::new(Opts::new(name, help).namespace("rokade"), labels)?;
        registry.register(Box::new(gauges.clone())).map(|()| gauges)
    };

    let build = Build::current();
    gauges("build_info", "The coordinator's build.", &["version", "fingerprint"])?
        .with_label_values(&[build.version, build.fingerprint.to_string()])
        .set(1.0);
    let runs = gauges("runs", "Stored runs.", &["state"])?;
    for state in State::ALL {
        let count = snapshot.states.iter().find(|(counted, _)| counted == state);
        runs.with_label_values(&[state.name()]).set(count.map_or(0.0, |&(_, runs)| runs as f64));
    }

    let of_run = |name, help| gauges(name, help, &["run", "kind", "user"]);
    let by_run = [
        of_run("run_pairs", "An active run's counted pairs.")?,
        of_run("run_llr", "An active test's log-likelihood ratio.")?,
        of_run("run_elo", "An active run's Elo.")?,
        of_run("run_elo_margin", "Half the 95% interval of an active run's Elo.")?,
        of_run("run_games_per_second", "An active run's speed over half a minute.")?,
        of_run("run_others", "The most other changes in one pair of an active shared test.")?,
        of_run("run_changes", "An active batch's changes.")?,
        of_run("run_changes_ended", "Those whose tests have ended.")?,
        of_run("run_changes_accepted", "Those that were accepted.")?,
        of_run("run_member_pairs", "The sum of the pairs that their tests counted.")?,
        of_run("run_variants_left", "The variants that are still in an active race.")?,
    ];
    for run in &snapshot.runs {
        let (figures, kind) = (Figures::of(run), run.spec.goal.name());
        let (pairs, estimate) = (figures.penta.pairs() as f64, figures.estimate);
        let speed = run.activity.as_ref().map(|activity| activity.games_per_second);
        let values = [Some(pairs), figures.llr, estimate.elo, estimate.elo_margin, speed];
        let values = values.into_iter().chain(of_shared_games(run));
        for (gauges, value) in by_run.iter().zip(values).filter_map(|(g, v)| Some((g, v?))) {
            gauges.with_label_values(&[&*run.id.to_string(), kind, &run.user]).set(value);
        }
    }

    let queued = queued_pairs(&snapshot.runs);
    for (name, help, value) in [
        ("queued_pairs", "An estimate of the pairs that active runs have yet to play.", queued),
        ("workers_connected", "Connected worker processes.", fleet.workers.into()),
        ("workers_quarantined", "Quarantined workers.", fleet.quarantined.into()),
        ("cores", "Cores of connected workers.", fleet.cores as f64),
        ("cores_busy", "Cores that have a pair to play.", fleet.busy_cores as f64),
        (
            "storage_up",
            "1 unless the last write failed.",
            u8::from(fleet.storage_error.is_none()).into(),
        ),
        (
            "webhook_pending",
            "Ended runs that the webhook has yet to take.",
            fleet.undelivered as f64,
        ),
    ] {
        gauges(name, help, &[])?.with_label_values::<&str>(&[]).set(value);
    }
    let games = Counter::new("rokade_games_total", "Games checked and stored since the start.")?;
    games.inc_by(fleet.games_stored as f64);
    registry.register(Box::new(games))?;
    TextEncoder::new().encode_to_string(&registry.gather())
}

/// The gauges from `run_others` on.
fn of_shared_games(run: &Run) -> [Option<f64>; 6] {
    let left = match run.spec.goal {
        Goal::Race(goal) => Some(goal.after(run.spec.seed, &run.standings).left_in()),
        _ => None,
    };
    let batch = run.batch.as_ref();
    [
        run.sharing.map(|sharing| sharing.others.into()),
        batch.map(|batch| batch.changes.into()),
        batch.map(|batch| batch.ended.into()),
        batch.map(|batch| batch.accepted.into()),
        batch.map(|batch| batch.member_pairs as f64),
        left.map(|left| left.iter().filter(|round| round.is_none()).count() as f64),
    ]
}

/// Tests that share their pairs need as many as the slowest of them does. Each change that waits in
/// a batch costs as many as those before it have.
fn queued_pairs(runs: &[Run]) -> f64 {
    let (mut by_player, mut waiting) = (BTreeMap::new(), 0.0);
    // More workers would not help a run that awaits approval.
    for run in runs.iter().filter(|run| !run.awaits_approval) {
        let left = pairs_left(run, &Figures::of(run));
        let left = left.map_or(1.0, |[low, high]| (low * high).sqrt().ceil());
        let most = by_player.entry(run.sharing.map_or(run.id, |it| it.pool)).or_insert(0.0);
        *most = left.max(*most);
        if let Some((batch, goal)) = run.batch.as_ref().zip(run.spec.goal.batch()) {
            let entered = batch.ended.saturating_add(goal.at_once).max(1);
            let each = run.tally.pairs() as f64 / f64::from(entered);
            waiting += (f64::from(batch.changes.saturating_sub(entered)) * each).ceil();
        }
    }
    by_player.values().fold(waiting, |sum, left| sum + left)
}
