//! All that a run would have workers execute, for whoever is to approve it.

use rokade_runs::{ExternalEngine, Program, Run};

use crate::players::pinned;
use crate::text::{Row, rows_under, table};

/// Unlike a result block, it cuts no list short, has the values of variables, and covers the later
/// stages. An engine that plays in several of them is there once.
pub fn programs(run: &Run) -> Vec<Row> {
    let (mut rows, mut told) = (Vec::new(), Vec::new());
    for (number, stage) in run.spec.stages().enumerate() {
        for player in &stage.players {
            let Some(engine) = player.external().filter(|it| !told.contains(it)) else { continue };
            told.push(engine);
            let name = &player.name;
            let heading =
                if number == 0 { name.clone() } else { format!("{name} in {}", stage.stage) };
            rows.extend(rows_under(&heading, lines(engine)));
        }
    }
    let changes = run.spec.goal.batch().into_iter().flat_map(|batch| &batch.changes);
    let settings = changes.flat_map(|change| {
        let options = change.settings.iter().map(|(name, value)| format!("option {name}={value}"));
        options.chain(change.patch.iter().map(|patch| format!("source {}", pinned(&patch.archive))))
    });
    rows.extend(rows_under("Changes", settings));
    rows
}

/// The paragraph that follows the result of a run which awaits approval.
pub(crate) fn text(run: &Run) -> String {
    if !run.awaits_approval {
        return String::new();
    }
    let id = run.sharing.map_or(run.id, |sharing| sharing.pool);
    let diff = run
        .spec
        .compared_sources()
        .map(|_| format!("`rokade show {id} --diff` compares the two commits.\n"));
    format!(
        "After `rokade approve {id}`, workers would run:\n{}{}`rokade show {id} --code DIR` saves all of it.\n",
        table(programs(run)),
        diff.unwrap_or_default()
    )
}

fn lines(engine: &ExternalEngine) -> Vec<String> {
    let mut lines = match &engine.program {
        Program::Binary(binary) => vec![format!("the program {}", pinned(&binary.file))],
        Program::Source(source) => {
            let how = match &*source.command {
                "" => "its Makefile or Cargo.toml",
                command => command,
            };
            let given = [("in the folder", &source.folder), ("making", &source.output)];
            let given = given.into_iter().filter(|(_, value)| !value.is_empty());
            [
                format!("commit {:.12} in {}", source.commit, pinned(&source.archive)),
                format!("built by {how}"),
            ]
            .into_iter()
            .chain(given.map(|(what, value)| format!("{what} {value}")))
            .chain(source.network.iter().map(|file| format!("network {}", pinned(file))))
            .collect()
        }
    };
    lines.extend(engine.args.iter().map(|word| format!("argument {word}")));
    lines.extend(engine.env.iter().map(|(name, value)| format!("variable {name}={value}")));
    lines.extend(engine.options.iter().map(|option| {
        let value = option.file.as_ref().map_or_else(|| option.value.clone(), pinned);
        format!("option {}={value}", option.name)
    }));
    lines.extend(engine.files.iter().map(|file| format!("file {}", pinned(file))));
    lines
}
