//! Checks a submitted spec, and pins everything in it that could change later.

pub(crate) mod players;
pub(crate) mod sets;

use std::collections::HashSet;

use prost::Message;
use rokade_arena::{Adjudication, Book, Player};
use rokade_proto::v1::{self, run_spec};
use rokade_proto::{BUILT_IN_BOOK, MAX_PLAYERS, MAX_SKIPPED_OPENINGS};
use rokade_scheduler::Goal;
use rusqlite::Connection;

use crate::error::{Error, Result};
use crate::text::{check_name, check_text};
use crate::{auth, play::tune, store};

const MAX_PRIORITY: i32 = 100;
/// JSON readers keep whole numbers only below this.
const SEED_LIMIT: u64 = 1 << 53;
const MAX_PAIRS: u64 = 1_000_000_000;

/// Every job carries the players, and must fit a message.
const MAX_SPEC_BYTES: usize = 1 << 20;

/// Nothing is written unless all of the spec is good. Returns it pinned, and if it is reproducible.
pub(crate) fn pin(
    db: &Connection,
    mut spec: v1::RunSpec,
    book: &Book,
) -> Result<(v1::RunSpec, bool)> {
    name_players(&mut spec)?;
    check_conditions(&spec)?;
    players::check(db, &spec.players)?;
    tune::prepare(db, &mut spec)?;
    let resolved = spec.players.iter().map(|player| players::resolve(db, player));
    let resolved = resolved.collect::<Result<Vec<_>>>()?;
    if !spec.is_self_play() {
        check_opponents(&spec, &resolved)?;
    }
    if promoting_test(&spec).is_some() {
        check_promotion(db, &spec, &resolved)?;
    }

    for (pinned, player) in spec.players.iter_mut().zip(&resolved) {
        players::pin(db, pinned, player)?;
    }
    // The built-in book is stored like any other, since a later version may ship another.
    if !store::blobs::exists(db, book.sha256())? {
        store::blobs::write(db, book.as_bytes())?;
    }
    let built_in = || v1::Book { name: BUILT_IN_BOOK.to_owned(), ..v1::Book::default() };
    spec.book = Some(v1::Book {
        sha256: book.sha256().to_vec(),
        digest: book.digest().to_vec(),
        openings: book.len() as u64,
        ..spec.book.take().unwrap_or_else(built_in)
    });
    spec.seed.get_or_insert_with(|| u32::from_le_bytes(auth::random()).into());
    spec.build = Some(v1::Build::current());
    Ok((spec, resolved.iter().all(Player::is_deterministic)))
}

/// Only an admin may move the baseline on a test that a weaker dev would often pass.
pub(crate) fn refuse_lax_promotion(spec: &v1::RunSpec) -> Result<()> {
    if promoting_test(spec).is_some_and(|goal| goal.elo0 < -10.0 || goal.alpha > 0.1) {
        let cause =
            "--promote with a lower bound under -10 or an alpha over 0.1 needs an admin's token";
        return Err(tonic::Status::permission_denied(cause).into());
    }
    Ok(())
}

/// The run's test, or the one that follows it, if that may move the baseline.
fn promoting_test(spec: &v1::RunSpec) -> Option<v1::SprtGoal> {
    let test = match &spec.goal {
        Some(run_spec::Goal::Sprt(goal)) => Some(*goal),
        _ => spec.tune()?.verify,
    };
    test.filter(|goal| goal.promote)
}

fn name_players(spec: &mut v1::RunSpec) -> Result<()> {
    if matches!(spec.goal, Some(run_spec::Goal::Tournament(_))) {
        if !(2..=MAX_PLAYERS).contains(&spec.players.len()) {
            return Err(Error::invalid(format!("a tournament has 2 to {MAX_PLAYERS} players")));
        }
        let mut names = HashSet::new();
        for v1::Player { name, .. } in &spec.players {
            check_name("a player's name", name)?;
            if !names.insert(name) {
                return Err(Error::invalid(format!("two players are named {name}")));
            }
        }
        return Ok(());
    }
    // A spec that was pinned before has dev's copy already.
    if spec.is_self_play()
        && let [dev] | [dev, _] = &spec.players[..]
    {
        spec.players = vec![dev.clone(); 2];
    }
    let [dev, base] = &mut spec.players[..] else {
        return Err(Error::invalid("a run has two players: dev, then base"));
    };
    (dev.name, base.name) = ("dev".to_owned(), "base".to_owned());
    Ok(())
}

fn check_opponents(spec: &v1::RunSpec, players: &[Player]) -> Result<()> {
    for [a, b] in spec.pairings().into_iter().map(|pairing| pairing.map(|at| at as usize)) {
        // No wall clock runs for them, so their margins play no part.
        if players[a].is_deterministic()
            && players[a] == (Player { time_margin: players[a].time_margin, ..players[b].clone() })
        {
            let (a, b) = (&spec.players[a].name, &spec.players[b].name);
            let advice = if a == "dev" { "; change dev with --set or --dev" } else { "" };
            return Err(Error::invalid(format!(
                "{a} and {b} are identical and deterministic, so both games of every pair would be \
                 the same{advice}"
            )));
        }
    }
    Ok(())
}

fn check_conditions(spec: &v1::RunSpec) -> Result<()> {
    check_text("the run's name", &spec.name)?;
    check_text("the book's name", spec.book.as_ref().map_or("", |book| &book.name))?;
    if !(-MAX_PRIORITY..=MAX_PRIORITY).contains(&spec.priority) {
        return Err(Error::invalid(format!(
            "the priority is from -{MAX_PRIORITY} to {MAX_PRIORITY}"
        )));
    }
    if spec.seed() >= SEED_LIMIT {
        return Err(Error::invalid(format!("the seed must be below {SEED_LIMIT}")));
    }
    if spec.reference_nps == Some(0) {
        return Err(Error::invalid("the reference speed must be above 0"));
    }
    if spec.skip_openings > MAX_SKIPPED_OPENINGS {
        return Err(Error::invalid(format!("a run skips at most {MAX_SKIPPED_OPENINGS} openings")));
    }
    if spec.encoded_len() > MAX_SPEC_BYTES {
        return Err(Error::invalid(format!("a spec takes at most {} MiB", MAX_SPEC_BYTES >> 20)));
    }
    v1::Order::try_from(spec.order).map_err(Error::invalid)?;
    Adjudication::try_from(spec.adjudication.unwrap_or_default())?;
    goal(spec, false).map(drop)
}

/// The rules that end a run.
pub(crate) fn goal(spec: &v1::RunSpec, extended: bool) -> Result<Goal> {
    let goal = match &spec.goal {
        Some(run_spec::Goal::Sprt(goal)) => {
            Goal { sprt: Some(goal.try_into()?), margin: None, max_pairs: goal.max_pairs, extended }
        }
        Some(run_spec::Goal::Match(goal)) if goal.pairs.is_some() || goal.margin.is_some() => {
            Goal { sprt: None, margin: goal.margin, max_pairs: goal.pairs, extended }
        }
        Some(
            run_spec::Goal::Tournament(_) | run_spec::Goal::Tune(_) | run_spec::Goal::Datagen(_),
        ) => {
            // A tune's steps may be too small to show at first, and it may yet move on.
            let extended = extended || spec.is_self_play();
            Goal { max_pairs: spec.pair_limit(), extended, ..Goal::default() }
        }
        _ => return Err(Error::invalid("a run needs SPRT bounds, a number of pairs or a margin")),
    };
    if goal.max_pairs.is_some_and(|pairs| !(1..=MAX_PAIRS).contains(&pairs)) {
        let unit = if spec.kind() == "datagen" { "games" } else { "pairs" };
        return Err(Error::invalid(format!("the number of {unit} is from 1 to {MAX_PAIRS}")));
    }
    if goal.margin.is_some_and(|margin| !(0.01..=1000.0).contains(&margin)) {
        return Err(Error::invalid("the margin is from 0.01 to 1000 Elo"));
    }
    Ok(goal)
}

fn check_promotion(db: &Connection, spec: &v1::RunSpec, players: &[Player]) -> Result<()> {
    let (dev, base) = (&players[0], &players[1]);
    let fault = if dev.params().is_none() || base.params().is_none() {
        "--promote is for parameters of the embedded engine"
    } else if base.params() != Some(&sets::baseline(db)?) {
        if spec.tune().is_some() {
            "--promote needs the tune to start from the current baseline"
        } else {
            "--promote needs base to be the current baseline"
        }
    } else if dev.params() == base.params() && spec.tune().is_none() {
        "--promote needs dev's parameters to differ from the baseline's"
    } else if *base != (Player { engine: base.engine.clone(), ..dev.clone() }) {
        "--promote needs equal conditions for dev and base"
    } else {
        return Ok(());
    };
    Err(Error::invalid(fault))
}
