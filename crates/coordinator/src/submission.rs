//! Checks a submitted spec, and pins everything in it that could change later.

use rokade_arena::{Adjudication, Book, Player};
use rokade_proto::v1::{self, embedded_engine::Start, player::Engine, run_spec};
use rokade_scheduler::Goal;
use rusqlite::Connection;

use crate::error::{Error, Result};
use crate::text::check_text;
use crate::{access, sets, store};

const MAX_PRIORITY: i32 = 100;
/// JSON readers keep whole numbers only below this.
const SEED_LIMIT: u64 = 1 << 53;
pub(crate) const MAX_PAIRS: u64 = 1_000_000_000;

/// Nothing is written unless all of the spec is good. Returns it pinned, and if it is reproducible.
pub(crate) fn pin(
    db: &Connection,
    mut spec: v1::RunSpec,
    book: &Book,
) -> Result<(v1::RunSpec, bool)> {
    check_conditions(&spec)?;
    let [dev, base] = &spec.players[..] else {
        return Err(Error::invalid("a run has two players: dev, then base"));
    };
    let players = [resolve(db, dev)?, resolve(db, base)?];
    let reproducible = players.iter().all(Player::is_deterministic);
    if reproducible && players[0] == players[1] {
        return Err(Error::invalid(
            "dev and base are identical and deterministic, so both games of every pair would be \
             the same; change dev with --set or --dev",
        ));
    }
    if matches!(spec.goal, Some(run_spec::Goal::Sprt(goal)) if goal.promote) {
        check_promotion(db, &players)?;
    }

    for ((pinned, player), name) in spec.players.iter_mut().zip(&players).zip(["dev", "base"]) {
        let digest = <[u8; 32]>::from(sets::write(db, &player.params)?).to_vec();
        let engine =
            v1::EmbeddedEngine { start: Some(Start::Digest(digest)), ..Default::default() };
        pinned.name = name.to_owned();
        pinned.engine = Some(Engine::Embedded(engine));
        (pinned.threads, pinned.hash_mb) = (player.threads as u32, player.hash_mb as u32);
    }
    // The built-in book is stored like any other, since a later version may ship another.
    if !store::blobs::exists(db, book.checksum())? {
        store::blobs::write(db, book.as_bytes())?;
    }
    spec.book = Some(v1::Book {
        checksum: <[u8; 32]>::from(book.checksum()).to_vec(),
        name: spec.book.map_or_else(|| "built-in".to_owned(), |book| book.name),
        digest: <[u8; 32]>::from(book.digest()).to_vec(),
        openings: book.len() as u64,
    });
    spec.seed.get_or_insert_with(|| u32::from_le_bytes(access::random()).into());
    spec.build = Some(v1::Build::current());
    Ok((spec, reproducible))
}

/// Only an admin may move the baseline on a test that a weaker dev would often pass.
pub(crate) fn check_rigour(spec: &v1::RunSpec) -> Result<()> {
    match spec.goal {
        Some(run_spec::Goal::Sprt(goal))
            if goal.promote && (goal.elo0 < -10.0 || goal.alpha > 0.1) =>
        {
            let cause = "--promote with a lower bound under -10 or an alpha over 0.1 needs an admin's token";
            Err(tonic::Status::permission_denied(cause).into())
        }
        _ => Ok(()),
    }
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
        _ => return Err(Error::invalid("a run needs SPRT bounds, a number of pairs or a margin")),
    };
    if goal.max_pairs.is_some_and(|pairs| !(1..=MAX_PAIRS).contains(&pairs)) {
        return Err(Error::invalid(format!("the number of pairs is from 1 to {MAX_PAIRS}")));
    }
    if goal.margin.is_some_and(|margin| !(0.01..=1000.0).contains(&margin)) {
        return Err(Error::invalid("the margin is from 0.01 to 1000 Elo"));
    }
    Ok(goal)
}

fn resolve(db: &Connection, player: &v1::Player) -> Result<Player> {
    check_text("a player's label", &player.label)?;
    let params = match &player.engine {
        Some(Engine::Embedded(engine)) => sets::resolve(db, engine)?.0,
        None => return Err(Error::invalid("a player has no engine that this coordinator knows")),
    };
    Ok(player.to_player(params)?)
}

fn check_promotion(db: &Connection, [dev, base]: &[Player; 2]) -> Result<()> {
    if base.params != sets::baseline(db)? {
        return Err(Error::invalid("--promote needs base to be the current baseline"));
    }
    if dev.params == base.params {
        return Err(Error::invalid(
            "--promote needs dev's parameters to differ from the baseline's",
        ));
    }
    if (dev.limit, dev.threads, dev.hash_mb) != (base.limit, base.threads, base.hash_mb) {
        return Err(Error::invalid("--promote needs equal conditions for dev and base"));
    }
    Ok(())
}
