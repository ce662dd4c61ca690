//! Views in JSON. Scripts rely on these names: add to them, and never change one.

mod player;
mod records;

use rokade_arena::{DrawRule, ResignRule};
use rokade_runs::{Build, Run, TuneReport, order_name};

use serde_json::{Value, json};

pub use self::records::{baseline, set, token};
use crate::conditions::clock_factors;
use crate::figures::Figures;
use crate::forfeits::{Forfeits, forfeits_json};
use crate::text::timestamp;
use crate::{history, incidents, kinds, players, shared, time_left};

/// All of a run, with a tune's parameters if they are at hand.
pub fn run(run: &Run, tune: Option<&TuneReport>) -> Value {
    document(run, tune, true)
}

/// A run from a list, which comes without its long parts. Those are `null`, as empty would mislead.
pub fn listed(run: &Run) -> Value {
    document(run, None, false)
}

pub(crate) fn build(build: &Build) -> Value {
    json!({"version": build.version, "fingerprint": build.fingerprint.to_string()})
}

fn document(run: &Run, tune: Option<&TuneReport>, whole: bool) -> Value {
    let figures = Figures::of(run);
    let parts = [
        identity(run),
        figures.json(),
        results(run, whole),
        setting(run, whole),
        notes(run, &figures),
    ];
    let fields = |part| if let Value::Object(fields) = part { fields } else { Default::default() };
    let mut document = Value::Object(parts.into_iter().flat_map(fields).collect());
    if let Some(own) = kinds::of(run).json(run, tune) {
        document[run.spec.goal.name()] = own;
    }
    kinds::of(run).fields(run).into_iter().for_each(|(name, value)| document[name] = value);
    document
}

fn identity(run: &Run) -> Value {
    json!({
        "id": run.id.0,
        "kind": run.spec.goal.name(),
        "name": run.spec.name,
        "title": crate::result::title(run),
        "project": Some(&run.spec.project).filter(|name| !name.is_empty()),
        "engine": run.spec.engines().next(),
        "branch": run.spec.branches().next(),
        "code_url": crate::diff::code_url(&run.spec),
        "stage": Some(&run.spec.stage).filter(|name| !name.is_empty()),
        "user": run.user,
        "seed": run.spec.seed,
        "reproducible": run.reproducible,
        "state": run.state.name(),
        "awaits_approval": run.awaits_approval,
        "verdict": run.verdict.map(|verdict| verdict.name()),
        "reason": run.reason.map(|reason| reason.name()),
        "error": run.error,
    })
}

fn results(run: &Run, whole: bool) -> Value {
    let ([losses, draws, wins], [dev, base]) = (run.tally.games, run.tally.forfeits);
    let crashes = |[_time, others @ ..]: Forfeits| others.into_iter().fold(0, u64::saturating_add);
    json!({
        "wins": wins,
        "losses": losses,
        "draws": draws,
        "time_losses": dev[0],
        "crashes": crashes(dev),
        "base_time_losses": base[0],
        "base_crashes": crashes(base),
        "forfeits": forfeits_json(dev),
        "base_forfeits": forfeits_json(base),
        "incidents": whole.then(|| incidents::json(run)),
        "setup_failure": run.setup_failure.as_ref().map(|failure| {
            json!({"worker": failure.worker, "error": failure.error, "log": failure.log})
        }),
        // Only a command about this one run asks for these three.
        "by_worker": null,
        "forfeited_games": null,
        "data": null,
        "shared": shared::json(run),
        // The run's own kind fills its fields in.
        "tournament": null,
        "tune": null,
        "datagen": null,
        "batch": null,
        "changes": null,
        "race": null,
        "variants": null,
        "winner": null,
        "pool": null,
        "parent_id": run.parent.map(|id| id.0),
        "later_stages": whole.then(|| run.spec.later_stages.iter().map(|it| &*it.stage).collect::<Value>()),
        "next_stage_id": run.next_stage().map(|id| id.0),
        "verification_id": run.verification().map(|id| id.0),
        "verification": null,
        "mirrored_pairs": run.tally.mirrored,
    })
}

fn setting(run: &Run, whole: bool) -> Value {
    let (spec, book, rules) = (&run.spec, &run.spec.book, run.spec.adjudication);
    json!({
        "max_pairs": spec.pair_limit(),
        "margin": spec.goal.margin(),
        "priority": spec.priority,
        "notes": whole.then_some(&spec.about.notes),
        "history": whole.then(|| history::json(run)),
        "players": spec.players.iter().map(|it| player::json(it, whole)).collect::<Value>(),
        "differences": whole.then(|| run.differences.iter()
            .map(|d| json!({"name": d.name, "dev": d.dev, "base": d.base}))
            .collect::<Value>()),
        "option_differences": whole.then(|| players::option_differences(spec).into_iter()
            .map(|(name, dev, base)| json!({"name": name, "dev": dev, "base": base}))
            .collect::<Value>()),
        "book": {
            "name": book.name,
            "openings": book.openings,
            "plies": book.plies,
            "digest": book.digest.to_string(),
            "sha256": book.sha256.to_string(),
        },
        "order": order_name(spec.order),
        "skip_openings": spec.skip_openings,
        "resign": rules.resign
            .map(|ResignRule { moves, score }| json!({"moves": moves, "score": score})),
        "draw": rules.draw.map(|DrawRule { from_move, moves, score }| {
            json!({"from_move": from_move, "moves": moves, "score": score})
        }),
        "syzygy_pieces": rules.syzygy_pieces,
        "reference_nps": spec.reference_nps.or(run.clock_scaling.map(|it| it.reference_nps)).filter(|&it| it > 0),
        "engine_nps": spec.engine_nps,
        "require_system": spec.requirements.systems,
        "require_compiler": spec.requirements.compilers.iter().map(|it| it.to_string()).collect::<Value>(),
        "require_sandbox": spec.requirements.sandbox,
        "require_cpu": spec.requirements.cpu_flags,
        "clock_factor_range": clock_factors(run),
        "build": build(&spec.build),
    })
}

fn notes(run: &Run, figures: &Figures) -> Value {
    json!({
        "promotion": run.promotion.map(|promotion| promotion.name()),
        "warnings": run.warnings,
        "flagged": run.flagged,
        "pruned": run.pruned,
        "activity": run.activity.as_ref().map(|activity| json!({
            "workers": activity.workers,
            "games_per_second": activity.games_per_second,
            "seconds_left_range": time_left::seconds_left(run, figures).map(|range| range.map(f64::ceil)),
            "idle_cores": activity.idle_cores,
            "waiting_for": activity.waiting_for,
        })),
        "created_at": timestamp(run.created_at),
        "ended_at": run.ended_at.map(timestamp),
    })
}
