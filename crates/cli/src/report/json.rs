//! A run in JSON. Scripts rely on these names: add to them, and never change one.

use rokade_arena::Adjudication;
use rokade_proto::v1::{self, run_spec::Goal};
use serde_json::{Value, json};

use super::figures::{Figures, goal, kind, timestamp, word};
use crate::conditions::Order;

pub(crate) fn run(run: &v1::Run) -> Value {
    let (spec, tally) =
        (run.spec.clone().unwrap_or_default(), run.tally.clone().unwrap_or_default());
    let (max_pairs, margin) = match goal(run) {
        Some(Goal::Sprt(goal)) => (goal.max_pairs, None),
        Some(Goal::Match(goal)) => (goal.pairs, goal.margin),
        None => (None, None),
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
        "time_losses": tally.time_losses,
        "crashes": tally.crashes,
        "base_time_losses": tally.opponent_time_losses,
        "base_crashes": tally.opponent_crashes,
        "mirrored_pairs": tally.mirrored,
        "max_pairs": max_pairs,
        "margin": margin,
        "priority": spec.priority,
        "players": spec.players.iter().map(player).collect::<Value>(),
        "differences": run.differences.iter()
            .map(|d| json!({"name": d.name, "dev": d.dev, "base": d.base}))
            .collect::<Value>(),
        "book": spec.book.as_ref().map(|book| json!({
            "name": book.name,
            "openings": book.openings,
            "digest": hex::encode(&book.digest),
            "checksum": hex::encode(&book.checksum),
        })),
        "order": Order::from(spec.order()),
        "resign": rules.and_then(|rules| rules.resign).map(|rule| rule.to_string()),
        "draw": rules.and_then(|rules| rules.draw).map(|rule| rule.to_string()),
        "reference_nps": spec.reference_nps,
        "build": spec.build.as_ref().map(build),
        "promotion": word(run.promotion().as_str_name(), "PROMOTION_"),
        "warnings": run.warnings,
        "flagged": run.flagged,
        "pruned": run.pruned,
        "activity": run.activity.as_ref().map(|activity| json!({
            "workers": activity.workers,
            "games_per_second": activity.games_per_second,
            "waiting_for": Some(&activity.waiting_for).filter(|what| !what.is_empty()),
        })),
        "created_at": timestamp(run.created_at),
        "ended_at": run.ended_at.map(timestamp),
    });
    let fields = |part| if let Value::Object(fields) = part { fields } else { Default::default() };
    Value::Object([identity, Figures::of(run).json(), rest].into_iter().flat_map(fields).collect())
}

fn player(player: &v1::Player) -> Value {
    json!({
        "name": player.name,
        "label": player.label,
        "parameters": player.parameters().ok().map(|digest| digest.to_string()),
        "limit": player.to_limit().ok().map(|limit| limit.to_string()),
        "threads": player.threads,
        "hash_mb": player.hash_mb,
    })
}

pub(crate) fn build(build: &v1::Build) -> Value {
    json!({"version": build.version, "fingerprint": hex::encode(&build.fingerprint)})
}
