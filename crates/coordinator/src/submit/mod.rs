//! Turns a request into a spec: checks it, and pins all in it that could mean something else later.
//! The checks that need no database are in `rokade-runs`.

pub(crate) mod sets;

use std::sync::Arc;

use rokade_arena::{Book, Digest};
use rokade_engine::ParamSet;
use rokade_proto::NOT_UPLOADED;
use rokade_runs::kinds::Seating;
use rokade_runs::{
    BUILT_IN_BOOK, Build, Change, ExternalEngine, PinnedBook, Player, Request, RequestedPlayer,
    Spec, check_opponents, check_promotion,
};

use crate::auth;
use crate::error::{Error, Result};
use crate::store::{self, Db};

/// Every job carries the players, and must fit a message.
const MAX_SPEC_BYTES: usize = 2 << 20;
/// Each test of a batch has a copy of its players.
const MAX_BATCH_BYTES: usize = 256 << 20;

/// Pins what a user asks for, given the book of each stage. Nothing is written unless all of it is good.
pub(crate) fn pin(db: &Db, mut request: Request, books: &[Arc<Book>]) -> Result<Spec> {
    request.check_stages()?;
    let mut later = std::mem::take(&mut request.later_stages);
    let players = check_new(db, &mut request)?;
    let check_later = |stage: &mut Request| {
        check_new(db, stage).map_err(|error| match error {
            Error::Invalid(cause) => Error::Invalid(format!("{:.200}: {cause}", stage.stage)),
            error => error,
        })
    };
    let later_players = later.iter_mut().map(check_later).collect::<Result<Vec<_>>>()?;
    let mut spec = write(db, request, players, &books[0], None)?;
    for ((stage, players), book) in later.into_iter().zip(later_players).zip(&books[1..]) {
        spec.later_stages.push(write(db, stage, players, book, None)?);
    }
    Ok(spec)
}

fn check_new(db: &Db, request: &mut Request) -> Result<Vec<Player<ParamSet>>> {
    let players = check(db, request)?;
    check_opponents(&request.goal, &players)?;
    if request.goal.share().is_some() {
        Change::between(&players[0], &players[1])?;
    }
    match request.goal.batch().map(|batch| batch.changes.len()) {
        Some(tests) if tests * store::specs::players_len(request) > MAX_BATCH_BYTES => {
            return Err(Error::invalid("with so many settings in base, a batch has fewer changes"));
        }
        None if request.goal.pool().is_some() => {
            return Err(Error::invalid("only the coordinator makes pools; submit a shared test"));
        }
        _ => {}
    }
    if request.goal.promoting_test().is_some() {
        check_promotion(&request.goal, &players, &sets::baseline(db)?)?;
    }
    Ok(players)
}

/// Pins what the end of `parent` asks for. Whether the baseline has moved since the parent began is
/// for the verdict to say.
pub(crate) fn pin_successor(
    db: &Db,
    mut request: Request,
    book: &Book,
    parent: &Spec,
) -> Result<Spec> {
    let players = check(db, &mut request)?;
    if let (Seating::DevAgainstBase, [dev, base]) = (request.goal.seating(), &players[..])
        && (&dev.engine, dev.outline()) == (&base.engine, base.outline())
    {
        return Err(Error::invalid(format!("it is the same as {}", base.label)));
    }
    check_opponents(&request.goal, &players)?;
    write(db, request, players, book, Some(parent))
}

/// What a shared test changes.
pub(crate) fn change_of(db: &Db, spec: &Spec) -> Result<Change> {
    let [dev, base] = [0, 1].map(|at| resolve(db, &spec.players[at].to_requested()));
    Ok(Change::between(&dev?, &base?)?)
}

/// Pins a player that has been checked.
pub(crate) fn pin_player(db: &Db, player: &RequestedPlayer) -> Result<Player> {
    resolve(db, player)?.try_map(|params| store::parameters::write(db, &params))
}

/// The blobs that a client sends ahead of a request.
pub(crate) fn uploads(request: &Request) -> Vec<Digest> {
    let engines = request.stages().flat_map(|stage| &stage.players).filter_map(Player::external);
    let files = engines.flat_map(ExternalEngine::all_files).map(|file| file.digest);
    files.chain(request.stages().filter_map(|stage| Some(stage.book.as_ref()?.sha256))).collect()
}

/// Fills in what the request leaves open, and gives its players with their parameter values.
fn check(db: &Db, request: &mut Request) -> Result<Vec<Player<ParamSet>>> {
    request.seat_players()?;
    request.check_conditions()?;
    if store::specs::encoded_len(request) > MAX_SPEC_BYTES {
        return Err(Error::invalid(format!("a spec takes at most {} MiB", MAX_SPEC_BYTES >> 20)));
    }
    request.check_players()?;
    check_uploads(db, &request.players)?;
    let dev = resolve(db, &request.players[0])?;
    request.goal.prepare(&mut request.players, dev.parameters())?;
    request.goal.check(request.players.len())?;
    request.players.iter().map(|player| resolve(db, player)).collect()
}

pub(crate) fn check_uploads(db: &Db, players: &[RequestedPlayer]) -> Result<()> {
    for file in players.iter().filter_map(Player::external).flat_map(ExternalEngine::all_files) {
        if !store::blobs::exists(db, file.digest)? {
            return Err(Error::not_found(format!("the file {:?} {NOT_UPLOADED}", file.name)));
        }
    }
    Ok(())
}

fn resolve(db: &Db, player: &RequestedPlayer) -> Result<Player<ParamSet>> {
    player.clone().try_map(|parameters| Ok(sets::resolve(db, &parameters)?.0))
}

/// Stores the parameters and the book. The workers of a `parent` can play the run too, even after an
/// upgrade of the coordinator.
fn write(
    db: &Db,
    request: Request,
    players: Vec<Player<ParamSet>>,
    book: &Book,
    parent: Option<&Spec>,
) -> Result<Spec> {
    let model = parent.and_then(|parent| parent.players.iter().find_map(Player::parameters));
    let pin = |player: Player<ParamSet>| {
        player.try_map(|params| match model {
            Some(&model) => store::parameters::write_like(db, &params, model),
            None => store::parameters::write(db, &params),
        })
    };
    // The built-in book is stored like any other, since a later version may ship another.
    // Writing it each time mends a damaged copy.
    if book.sha256() == Book::builtin().sha256() || !store::blobs::exists(db, book.sha256())? {
        store::blobs::write(db, book.as_bytes())?;
    }
    let (name, plies) =
        request.book.map_or((BUILT_IN_BOOK.to_owned(), None), |book| (book.name, book.plies));
    let (sha256, digest, openings) = (book.sha256(), book.digest(), book.len() as u64);
    Ok(Spec {
        unknown_features: Vec::new(),
        name: request.name,
        priority: request.priority,
        goal: request.goal,
        players: players.into_iter().map(pin).collect::<Result<_>>()?,
        book: PinnedBook { sha256, name, plies, digest, openings },
        order: request.order,
        skip_openings: request.skip_openings,
        seed: request.seed.unwrap_or_else(|| u32::from_le_bytes(auth::random()).into()),
        adjudication: request.adjudication,
        reference_nps: request.reference_nps,
        engine_nps: request.engine_nps,
        requirements: request.requirements.clone(),
        project: request.project,
        about: request.about,
        stage: request.stage,
        later_stages: Vec::new(),
        build: parent.map_or_else(Build::current, |parent| parent.build.clone()),
    })
}
