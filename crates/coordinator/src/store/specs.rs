//! The stored form of a run's spec.
//!
//! A message can spell one spec in several ways, such as with a default left out. Tickets depend
//! on the spelling that was stored, so nothing here ever changes it.

use prost::Message;
use rokade_arena::{Digest, Limit, Order};
use rokade_proto::v1;
use rokade_runs::kinds::UnknownGoal;
use rokade_runs::{Build, Engine, Goal, JobConditions, PinnedBook, Player, Request, RunId, Spec};

use super::columns::message_at;
use super::{Db, RunRow};
use crate::error::{Error, Result};

pub(super) fn encode(spec: &Spec) -> Vec<u8> {
    v1::RunSpec::from(spec).encode_to_vec()
}

pub(super) fn decode(bytes: &[u8]) -> Result<Spec> {
    Ok(v1::RunSpec::decode(bytes).map_err(Error::invalid)?.try_into()?)
}

/// The bytes that a request takes, with its later stages. Its players' values are stored apart.
pub(crate) fn encoded_len(request: &Request) -> usize {
    let values = request.players.iter().filter_map(Player::parameters);
    let values = values.map(|it| v1::EmbeddedEngine::from(it).encoded_len()).sum::<usize>();
    v1::RunSpec::from(request).encoded_len() - values
}

/// The bytes that its players take.
pub(crate) fn players_len(request: &Request) -> usize {
    request.players.iter().map(|player| v1::Player::from(player).encoded_len()).sum()
}

/// What is shown of a spec that cannot be read.
pub(super) fn stand_in() -> Spec {
    let (none, unknown) = (Digest::from([0; 32]), || "unknown".to_owned());
    let player = |name: &str| {
        Player::new(name.to_owned(), unknown(), Engine::Embedded(none), Limit::Nodes(1))
    };
    Spec {
        name: String::new(),
        priority: 0,
        goal: Goal::Unknown(UnknownGoal),
        players: vec![player("dev"), player("base")],
        book: PinnedBook { sha256: none, name: unknown(), plies: None, digest: none, openings: 0 },
        order: Order::Random,
        skip_openings: 0,
        seed: 0,
        adjudication: Default::default(),
        reference_nps: None,
        engine_nps: None,
        requirements: Default::default(),
        project: String::new(),
        about: Default::default(),
        stage: String::new(),
        later_stages: Vec::new(),
        build: Build { version: unknown(), fingerprint: none },
        unknown_features: Vec::new(),
    }
}

fn stored(db: &Db, id: RunId) -> Result<v1::RunSpec> {
    let mut select = db.sql.prepare_cached("SELECT spec FROM runs WHERE id = ?")?;
    Ok(select.query_row([id.0], |row| message_at(row, 0))?)
}

/// The texts in which a search by name looks, in lower case and a line each.
pub(super) fn names(spec: &Spec) -> String {
    let labels = spec.players.iter().map(|player| &*player.label);
    let title = spec.players[0].source().into_iter().flat_map(|it| [&*it.branch, &it.subject]);
    let names = [&*spec.name].into_iter().chain(labels).chain(title);
    names.collect::<Vec<_>>().join("\n").to_lowercase()
}

/// Stores a row's spec, whose players and rules of play cannot change.
pub(crate) fn update(db: &Db, row: &RunRow) -> Result<()> {
    let v1::RunSpec { players, adjudication, order, .. } = stored(db, row.id)?;
    let spec = v1::RunSpec { players, adjudication, order, ..(&row.spec).into() };
    let sql = "UPDATE runs SET spec = ?1, spec_crc = crc32(?1), names = ?2 WHERE id = ?3";
    db.sql.execute(sql, (spec.encode_to_vec(), names(&row.spec), row.id.0))?;
    Ok(())
}

/// A digest of all that decides a run's games. Tickets are signed over it and must survive an
/// upgrade, so its bytes never change.
pub(crate) fn identity(db: &Db, row: &RunRow) -> Result<Digest> {
    let v1::RunSpec { players, adjudication, order, .. } = stored(db, row.id)?;
    let job = v1::Job { players, adjudication, ..(&JobConditions::of(row.id, &row.spec)).into() };
    let mut bytes = job.encode_to_vec();
    let numbers = [row.spec.seed, order as u64, row.spec.skip_openings, row.rewinds];
    bytes.extend(numbers.into_iter().flat_map(u64::to_le_bytes));
    Ok(Digest::of(&bytes))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::open::tests::first_release;
    use crate::store::runs;

    /// As version 0.1.0 works it out, from the stored message alone.
    fn first_identity(id: RunId, spec: &v1::RunSpec) -> Digest {
        let tuned = spec.tune().into_iter().flat_map(|goal| &goal.parameters);
        let job = v1::Job {
            run: id.0,
            players: spec.players.clone(),
            book: spec.book.clone().unwrap().sha256,
            adjudication: spec.adjudication,
            tuned: tuned.map(|parameter| parameter.name.clone()).collect(),
            single_games: spec.kind() == "datagen",
            ..v1::Job::default()
        };
        let numbers = [spec.seed(), spec.order as u64, spec.skip_openings, 0].map(u64::to_le_bytes);
        Digest::of(&[&job.encode_to_vec(), numbers.as_flattened()].concat())
    }

    #[test]
    fn a_stored_run_keeps_its_identity_however_its_spec_is_spelt_and_when_it_is_extended() {
        let (db, _folder) = first_release("");
        let terse = v1::RunSpec { order: 0, adjudication: None, ..stored(&db, RunId(2)).unwrap() };
        let respell = "UPDATE runs SET spec = ?1, spec_crc = crc32(?1) WHERE id = 2";
        db.sql.execute(respell, [terse.encode_to_vec()]).unwrap();
        for id in (1..=8).map(RunId) {
            let (before, mut row) =
                (first_identity(id, &stored(&db, id).unwrap()), runs::get(&db, id).unwrap());
            assert_eq!(identity(&db, &row).unwrap(), before, "run {id}");
            row.spec.goal.extend(500);
            update(&db, &row).unwrap();
            let row = runs::get(&db, id).unwrap();
            assert_eq!((identity(&db, &row).unwrap(), row.spec.goal.rounds()), (before, Some(500)));
        }
    }
}
