//! Made-up values, for the tests of other crates.

use rokade_arena::{Adjudication, Digest, Limit, Order};

use crate::{BUILT_IN_BOOK, Build, Engine, Goal, PinnedBook, Player, Run, RunId, Spec};

/// A queued run of Ada's between `the dev` and `the base`, at 5000 nodes.
pub fn run(id: u64, name: &str, goal: Goal) -> Run {
    let digest = Digest::from([0; 32]);
    let player = |name: &str| {
        Player::new(
            name.into(),
            format!("the {name}"),
            Engine::Embedded(digest),
            Limit::Nodes(5000),
        )
    };
    let book = BUILT_IN_BOOK.to_owned();
    let spec = Spec {
        name: name.to_owned(),
        priority: 0,
        goal,
        players: vec![player("dev"), player("base")],
        book: PinnedBook { sha256: digest, name: book, plies: None, digest, openings: 60_000 },
        order: Order::Random,
        skip_openings: 0,
        seed: 1,
        adjudication: Adjudication::default(),
        reference_nps: None,
        engine_nps: None,
        requirements: Default::default(),
        build: Build { version: "0.1.0".to_owned(), fingerprint: digest },
        project: String::new(),
        about: Default::default(),
        stage: String::new(),
        later_stages: Vec::new(),
        unknown_features: Vec::new(),
    };
    Run::new(RunId(id), "ada".to_owned(), spec)
}
