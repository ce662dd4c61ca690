//! A run in JSON. Scripts rely on these names: add to them, and never change one.

use rokade_arena::Adjudication;
use rokade_proto::v1::{self, run_spec::Goal};
use serde_json::{Value, json};

use super::figures::{Figures, clock_factors, goal, kind, timestamp, word};
use super::standings::Standings;
use super::{incidents, outlook, players, tune};
use crate::conditions::Order;

pub(crate) fn run(run: &v1::Run) -> Value {
    with_tune(run, None)
}

/// The same, with a tune's parameters if they are at hand.
pub(crate) fn with_tune(run: &v1::Run, report: Option<&v1::Tune>) -> Value {
    let figures = Figures::of(run);
    let (spec, tally) =
        (run.spec.clone().unwrap_or_default(), run.tally.clone().unwrap_or_default());
    let (max_pairs, margin) = match goal(run) {
        Some(Goal::Sprt(goal)) => (goal.max_pairs, None),
        Some(Goal::Match(goal)) => (goal.pairs, goal.margin),
        _ => (spec.pair_limit(), None),
    };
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
        "incidents": incidents::json(run),
        "setup_failure": run.setup_failure.as_ref().map(|failure| {
            json!({"worker": failure.worker, "error": failure.error, "log": failure.log})
        }),
        "tournament": Standings::of(run).map(|standings| standings.json()),
        "tune": spec.tune().map(|goal| tune::json(goal, run.saved, report)),
        "verification": run.verification.map(|id| json!({"id": id})),
        "mirrored_pairs": tally.mirrored,
        "max_pairs": max_pairs,
        "margin": margin,
        "priority": spec.priority,
    });
    let setting = json!({
        "players": spec.players.iter().map(players::json).collect::<Value>(),
        "differences": run.differences.iter()
            .map(|d| json!({"name": d.name, "dev": d.dev, "base": d.base}))
            .collect::<Value>(),
        "option_differences": players::option_differences(&spec).into_iter()
            .map(|(name, dev, base)| json!({"name": name, "dev": dev, "base": base}))
            .collect::<Value>(),
        "book": spec.book.as_ref().map(|book| json!({
            "name": book.name,
            "openings": book.openings,
            "digest": hex::encode(&book.digest),
            "checksum": hex::encode(&book.checksum),
        })),
        "order": Order::from(spec.order()),
        "first_opening": spec.first_opening,
        "resign": rules.and_then(|rules| rules.resign).map(|rule| rule.to_string()),
        "draw": rules.and_then(|rules| rules.draw).map(|rule| rule.to_string()),
        "syzygy_pieces": rules.and_then(|rules| rules.syzygy_pieces),
        "reference_nps": spec.reference_nps.or(run.clock_scaling.map(|it| it.reference_nps)),
        "clock_factors": clock_factors(run),
        "build": spec.build.as_ref().map(build),
        "promotion": word(run.promotion().as_str_name(), "PROMOTION_"),
        "warnings": run.warnings,
        "flagged": run.flagged,
        "pruned": run.pruned,
        "activity": run.activity.as_ref().map(|activity| json!({
            "workers": activity.workers,
            "games_per_second": activity.games_per_second,
            "seconds_left": outlook::seconds_left(run, &figures).map(|range| range.map(f64::ceil)),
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
