//! Engines other than the embedded one: from `uci:PATH` or `git:URL#REF` to what workers fetch.

mod git;
mod options;
mod platform;
mod stage;
mod uploads;

use std::path::{Component, Path};

use rokade_proto::v1::{self, external_engine::Program as Kind};

pub(crate) use self::git::without_credentials;
pub(crate) use self::options::spelling;
pub(crate) use self::stage::Stage;
pub(crate) use self::uploads::{Origin, Uploads};
use crate::failure::{Failure, Result};
use crate::players::{Entry, Program, Thinking, label_with, shortened};

/// The name of a commit's archive among a player's files.
const SOURCE_NAME: &str = "source.tar.zst";

/// Looks an external player up. The options `Threads` and `Hash` go to `thinking`.
pub(crate) fn player(
    entry: &Entry,
    program: Program,
    thinking: &mut Thinking,
    origin: &Origin,
    uploads: &mut Uploads,
) -> Result<v1::Player> {
    let (scheme, text) = entry.player.split_at(4);
    let shown = format!("{scheme}{}", git::shown(text));
    let kind = match entry.is_built() {
        _ if text.is_empty() => Err(Failure::usage("expected uci:PATH or git:URL#REF")),
        true => source(text, &program, origin, uploads).map(Kind::Source),
        false => binary(text, origin, uploads).map(Kind::Binary),
    };
    let program_kind = Some(kind.map_err(|failure| failure.at(&shown))?);
    let mut engine =
        v1::ExternalEngine { program: program_kind, args: program.arg, ..Default::default() };

    for path in &program.file {
        let file = uploads.file(&origin.path(path), origin)?;
        if !engine.files.contains(&file) {
            engine.files.push(file);
        }
    }
    for setting in program.option.iter().chain(&entry.settings.set) {
        options::set(&mut engine, thinking, setting, origin, uploads)
            .map_err(|failure| failure.at(format!("{}'s option {setting}", entry.name)))?;
    }
    for variable in &program.env {
        let pair = variable.split_once('=').filter(|(name, _)| !name.is_empty());
        let (name, value) = pair
            .ok_or_else(|| Failure::usage("expected NAME=VALUE").at(format!("--env {variable}")))?;
        engine.env.insert(name.to_owned(), value.to_owned());
    }
    check_names(&engine).map_err(|failure| failure.at(&shown))?;
    Ok(v1::Player {
        label: shortened(&label_with(&shown, &entry.settings.set)),
        engine: Some(v1::player::Engine::External(engine)),
        ..v1::Player::default()
    })
}

fn binary(text: &str, origin: &Origin, uploads: &mut Uploads) -> Result<v1::Binary> {
    let path = origin.program(text);
    if !path.exists() && !origin.pins(&path) {
        let searched = if text.contains(std::path::is_separator) { "" } else { " here or on PATH" };
        return Err(Failure::new(format!("there is no such program{searched}")));
    }
    let file = uploads.file(&path, origin)?;
    let platform = match uploads.local(&file) {
        Some(path) => platform::of(path)?,
        None => origin.platform.clone().unwrap_or_default(),
    };
    Ok(v1::Binary { file: Some(file), platform })
}

fn source(
    text: &str,
    program: &Program,
    origin: &Origin,
    uploads: &mut Uploads,
) -> Result<v1::Source> {
    let folder = program.build_folder.clone().unwrap_or_default();
    if Path::new(&folder)
        .components()
        .any(|part| !matches!(part, Component::Normal(_) | Component::CurDir))
    {
        return Err(Failure::usage(format!(
            "--build-folder {folder} is not inside the repository"
        )));
    }
    let network = program.network.as_ref().map(|path| uploads.file(&origin.path(path), origin));
    let network = network.transpose()?;
    let commit = uploads.commit(text, origin)?;
    if program.bench.is_none() && commit.bench.is_none() {
        let id = &commit.id;
        uploads
            .note(format!("Commit {id:.12} states no `Bench: N`, so its builds are not checked."));
    }
    Ok(v1::Source {
        archive: Some(v1::File { digest: commit.digest.to_vec(), name: SOURCE_NAME.to_owned() }),
        url: commit.url,
        commit: commit.id,
        folder,
        command: program.build_command.clone().unwrap_or_default(),
        output: program.build_output.clone().unwrap_or_default(),
        network,
        bench: program.bench.map_or(commit.bench, |given| given.0),
    })
}

/// Whether two players are one program with the same settings, whatever their files are called.
pub(crate) fn are_twins(players: [&v1::Player; 2]) -> bool {
    let [one, other] = players.map(|player| {
        let mut engine = player.external()?.clone();
        match engine.program.as_mut()? {
            Kind::Binary(binary) => binary.file.as_mut()?.name.clear(),
            Kind::Source(source) => {
                (source.url, source.commit, source.bench) = Default::default();
            }
        }
        for option in &mut engine.options {
            option.name.make_ascii_lowercase();
            if let Some(file) = &mut option.file {
                (option.value, file.name) = Default::default();
            }
        }
        engine.options.sort_by(|a, b| a.name.cmp(&b.name));
        let outline = player.to_outline().ok()?;
        Some((engine, outline.limit, outline.threads, outline.hash_mb))
    });
    one.is_some() && one == other
}

/// A player's files share a folder.
fn check_names(engine: &v1::ExternalEngine) -> Result {
    for file in engine.all_files() {
        let name = file.safe_name().map_err(Failure::usage)?;
        if engine.all_files().any(|other| other.name == name && other.digest != file.digest) {
            return Err(Failure::usage(format!("two of its files are named {name}; rename one")));
        }
    }
    Ok(())
}
