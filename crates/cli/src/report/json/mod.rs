//! A run in JSON. Scripts rely on these names: add to them, and never change one.

mod player;

use rokade_arena::{Adjudication, DrawRule, ResignRule};
use rokade_proto::v1::{self, run_spec::Goal};
use serde_json::{Value, json};

use super::figures::{Figures, clock_factors, goal, kind, timestamp, word};
use super::standings::Standings;
use super::{incidents, outlook, players, tune};
use crate::conditions::Order;

pub(crate) fn run(run: &v1::Run) -> Value {
    with_tune(run, None)
}

/// A run from a list, which comes without its long parts. Those are `null`, as empty would mislead.
pub(crate) fn listed(run: &v1::Run) -> Value {
    document(run, None, false)
}

/// The same, with a tune's parameters if they are at hand.
pub(crate) fn with_tune(run: &v1::Run, report: Option<&v1::Tune>) -> Value {
    document(run, report, true)
}

fn document(run: &v1::Run, report: Option<&v1::Tune>, whole: bool) -> Value {
    let figures = Figures::of(run);
    let (spec, tally) =
        (run.spec.clone().unwrap_or_default(), run.tally.clone().unwrap_or_default());
    let margin = if let Some(Goal::Match(goal)) = goal(run) { goal.margin } else { None };
    let rules = spec.adjudication.and_then(|rules| Adjudication::try_from(rules).ok());
    let identity = json!({
        "id": run.id,
        "kind": kind(run),
        "name": spec.name,
        "user": run.user,
        "seed": spec.seed,
        "reproducible": run.reproducible,
        "state": word(run.state().as_str_name(), "RUN_STATE_"),
        "verdict": word(run.verdict().as_str_name(), "VERDICT_"),
        "reason": word(run.reason().as_str_name(), "REASON_"),
        "error": Some(&run.error).filter(|error| !error.is_empty()),
    });
    let rest = json!({
        "wins": tally.wins,
        "losses": tally.losses,
        "draws": tally.draws,
        "time_losses": tally.forfeits.unwrap_or_default().time,
        "crashes": tally.forfeits.unwrap_or_default().failures(),
        "base_time_losses": tally.opponent_forfeits.unwrap_or_default().time,
        "base_crashes": tally.opponent_forfeits.unwrap_or_default().failures(),
        "forfeits": incidents::forfeits_json(tally.forfeits.unwrap_or_default()),
        "base_forfeits": incidents::forfeits_json(tally.opponent_forfeits.unwrap_or_default()),
        "incidents": whole.then(|| incidents::json(run)),
        "setup_failure": run.setup_failure.as_ref().map(|failure| {
            json!({"worker": failure.worker, "error": failure.error, "log": failure.log})
        }),
        "tournament": Standings::of(run).map(|standings| standings.json()),
        "tune": spec.tune().map(|goal| tune::json(goal, run.saved, report)),
        "verification_id": run.verification,
        "verification": null,
        "mirrored_pairs": tally.mirrored,
        "max_pairs": spec.pair_limit(),
        "margin": margin,
        "priority": spec.priority,
    });
    let setting = json!({
        "players": spec.players.iter().map(|it| player::json(it, whole)).collect::<Value>(),
        "differences": whole.then(|| run.differences.iter()
            .map(|d| json!({"name": d.name, "dev": d.dev, "base": d.base}))
            .collect::<Value>()),
        "option_differences": whole.then(|| players::option_differences(&spec).into_iter()
            .map(|(name, dev, base)| json!({"name": name, "dev": dev, "base": base}))
            .collect::<Value>()),
        "book": spec.book.as_ref().map(|book| json!({
            "name": book.name,
            "openings": book.openings,
            "plies": book.plies,
            "digest": hex::encode(&book.digest),
            "sha256": hex::encode(&book.sha256),
        })),
        "order": Order::from(spec.order()),
        "skip_openings": spec.skip_openings,
        "resign": rules.and_then(|rules| rules.resign)
            .map(|ResignRule { moves, score }| json!({"moves": moves, "score": score})),
        "draw": rules.and_then(|rules| rules.draw).map(|DrawRule { from_move, moves, score }| {
            json!({"from_move": from_move, "moves": moves, "score": score})
        }),
        "syzygy_pieces": rules.and_then(|rules| rules.syzygy_pieces),
        "reference_nps": spec.reference_nps.or(run.clock_scaling.map(|it| it.reference_nps)),
        "clock_factor_range": clock_factors(run),
        "build": spec.build.as_ref().map(build),
        "promotion": word(run.promotion().as_str_name(), "PROMOTION_"),
        "warnings": run.warnings,
        "flagged": run.flagged,
        "pruned": run.pruned,
        "activity": run.activity.as_ref().map(|activity| json!({
            "workers": activity.workers,
            "games_per_second": activity.games_per_second,
            "seconds_left_range": outlook::seconds_left(run, &figures).map(|range| range.map(f64::ceil)),
            "idle_cores": activity.idle_cores,
            "waiting_for": Some(&activity.waiting_for).filter(|what| !what.is_empty()),
        })),
        "created_at": timestamp(run.created_at),
        "ended_at": run.ended_at.map(timestamp),
    });
    let fields = |part| if let Value::Object(fields) = part { fields } else { Default::default() };
    Value::Object([identity, figures.json(), rest, setting].into_iter().flat_map(fields).collect())
}

pub(crate) fn build(build: &v1::Build) -> Value {
    json!({"version": build.version, "fingerprint": hex::encode(&build.fingerprint)})
}
