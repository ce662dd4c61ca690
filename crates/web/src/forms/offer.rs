//! What a test from a page can be made of: the sets, and the engines, books and presets of recent runs.

use std::collections::HashSet;

use rokade_client::Connection;
use rokade_client::draft::presets_of;
use rokade_report::text::{counted, join, plain};
use rokade_runs::{BUILT_IN_BOOK, Player, Preset, Run, RunFilter};

use crate::error_page::ErrorPage;

const RECENT_RUNS: usize = 200;
const PROJECTS: usize = 8;

/// Each choice is its value in the form, and its words.
pub(super) struct Offer {
    /// `set:NAME`, or `RUN:PLACE` for a player of a run.
    pub players: Vec<(String, String)>,
    /// The number of a run that has it, or nothing for the built-in one.
    pub books: Vec<(String, String)>,
    /// `RUN:NAME`, with no number for one that needs no project.
    pub presets: Vec<(String, Preset)>,
}

impl Offer {
    pub(super) async fn read(connection: &Connection) -> Result<Self, ErrorPage> {
        let (runs, _) = connection.runs(&RunFilter::default().for_people(), RECENT_RUNS).await?;
        let sets = connection.sets().await?.into_iter().map(|set| set.name);
        let mut seen = HashSet::new();
        let sets = ["baseline".to_owned()]
            .into_iter()
            .chain(sets)
            .filter(|name| seen.insert(name.clone()));
        let sets = sets.map(|name| (format!("set:{name}"), format!("rokade: {name}")));
        let players = engines(&runs).into_iter().chain(sets).collect();

        let (mut seen, mut presets) = (HashSet::from([""]), Vec::new());
        let projects: Vec<_> = runs
            .iter()
            .filter(|run| seen.insert(&run.spec.project))
            .take(PROJECTS)
            .map(|run| Some(run.id))
            .collect();
        // A list has runs without their presets.
        for Run { id, spec, .. } in connection.each_run(projects).await?.into_iter().flatten() {
            let offered = |it: Preset| {
                (
                    format!("{id}:{}", it.name),
                    Preset { name: format!("{} {}", spec.project, it.name), ..it },
                )
            };
            presets.extend(presets_of(Some(&spec)).into_iter().map(offered));
        }
        if presets.is_empty() {
            presets.extend(presets_of(None).into_iter().map(|it| (format!(":{}", it.name), it)));
        }
        Ok(Self { players, books: books(&runs), presets })
    }
}

/// The newest first. One that differs from another only in its options has them in its label.
fn engines(runs: &[Run]) -> Vec<(String, String)> {
    let (mut seen, mut all) = (HashSet::new(), Vec::new());
    for run in runs {
        for (place, player) in run.spec.players.iter().enumerate() {
            let program = player.external().and_then(|engine| engine.all_files().next());
            if program.is_some_and(|file| seen.insert((file.digest, &player.label))) {
                all.push((
                    format!("{}:{place}", run.id),
                    plain(&format!("{} (run {})", words(player), run.id)),
                ));
            }
        }
    }
    all
}

fn words(player: &Player) -> String {
    let Some(source) = player.source() else { return player.label.clone() };
    let changes = player.label.find(" with ").map_or("", |at| &player.label[at + 1..]);
    let (commit, subject) = (format!("{:.8}", source.commit), format!("{:.50}", source.subject));
    let name = format!("{}:", player.engine_name());
    join([&name, player.branch().unwrap_or_default(), &commit, &subject, changes], " ")
}

fn books(runs: &[Run]) -> Vec<(String, String)> {
    let mut seen = HashSet::new();
    let own =
        runs.iter().filter(|run| run.spec.book.name != BUILT_IN_BOOK && run.spec.book.openings > 0);
    let book = |run: &Run| {
        (
            run.id.to_string(),
            plain(&format!(
                "{} ({})",
                run.spec.book.name,
                counted(run.spec.book.openings, "opening")
            )),
        )
    };
    let own = own.filter(|run| seen.insert(run.spec.book.sha256)).map(book);
    own.chain([(String::new(), BUILT_IN_BOOK.to_owned())]).collect()
}
