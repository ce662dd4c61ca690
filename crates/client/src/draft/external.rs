//! Engines other than the embedded one: from `uci:PATH` or `git:URL#REF` to what workers fetch.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path};

use rokade_runs::{Binary, ExternalEngine, File, Program, RequestedPlayer, Source};

use super::label::{label_with, shortened};
use super::{Entry, Origin, Uploads, address, folder, neighbours, options, platform};
use crate::settings::{Limits, ProgramSettings};
use crate::{Error, Result};

/// The name of a commit's archive among a player's files.
const SOURCE_NAME: &str = "source.tar.zst";

/// An external player's engine and label. The options `Threads` and `Hash` go to `limits`.
pub(super) fn look_up(
    entry: &Entry,
    program: ProgramSettings,
    limits: &mut Limits,
    origin: &Origin,
    uploads: &mut Uploads,
) -> Result<(ExternalEngine, String)> {
    let (scheme, text) = entry.player.split_at(4);
    let shown = format!("{scheme}{}", address::shown(text));
    let files = folder::files(&program.file, origin, uploads)?;
    let found = match entry.is_built() {
        _ if text.is_empty() => Err(Error::usage("expected uci:PATH or git:URL#REF")),
        true => source(text, &program, origin, uploads).map(|it| Program::Source(Box::new(it))),
        false => binary(text, origin, uploads).map(Program::Binary),
    };
    let mut engine = ExternalEngine::new(found.map_err(|error| error.at(&shown))?);
    (engine.args, engine.files) = (program.arg, files);
    let mut given = Vec::new();
    for setting in program.option.iter().chain(&entry.settings.set) {
        let option = options::read(&engine, limits, setting, origin, uploads);
        given.extend(
            option.map_err(|error| error.at(format!("{}'s option {setting}", entry.name)))?,
        );
    }
    engine.options = options::last_of_each(given);
    for variable in &program.env {
        let pair = variable.split_once('=').filter(|(name, _)| !name.is_empty());
        let (name, value) = pair
            .ok_or_else(|| Error::usage("expected NAME=VALUE").at(format!("--env {variable}")))?;
        engine.env.insert(name.to_owned(), value.to_owned());
    }
    check_names(&engine).map_err(|error| error.at(&shown))?;
    neighbours::warn_of_arguments(&engine, origin, uploads);
    Ok((engine, label_with(&shown, &entry.settings.set)))
}

fn binary(text: &str, origin: &Origin, uploads: &mut Uploads) -> Result<Binary> {
    let path = origin.program(text);
    if !path.exists() && !origin.pins(&path) {
        let searched = if text.contains(std::path::is_separator) {
            ""
        } else {
            " here, and none on PATH that may be executed"
        };
        return Err(Error::new(format!("there is no such program{searched}")));
    }
    let file = uploads.file(&path, origin)?;
    let platform = match uploads.local(&file) {
        Some(path) => Some(platform::of(path)?),
        None => origin.platform.clone(),
    };
    Ok(Binary { file, platform: platform.filter(|name| !name.is_empty()) })
}

fn source(
    text: &str,
    program: &ProgramSettings,
    origin: &Origin,
    uploads: &mut Uploads,
) -> Result<Source> {
    let folder = program.build_folder.clone().unwrap_or_default();
    if Path::new(&folder)
        .components()
        .any(|part| !matches!(part, Component::Normal(_) | Component::CurDir))
    {
        return Err(Error::usage(format!("--build-folder {folder} is not inside the repository")));
    }
    let network = program.network.as_ref().map(|text| {
        let path = origin.path(text);
        let path = if origin.pins(&path) { path } else { uploads.locate(text, path)? };
        uploads.file(&path, origin)
    });
    let network = network.transpose()?;
    let commit = uploads.commit(text, origin)?;
    if program.bench.is_none() && commit.bench.is_none() {
        let id = &commit.id;
        uploads
            .note(format!("Commit {id:.12} states no `Bench: N`, so its builds are not checked."));
    }
    Ok(Source {
        compiler: None,
        archive: File { digest: commit.digest, name: SOURCE_NAME.to_owned() },
        url: commit.url,
        commit: commit.id,
        folder,
        command: program.build_command.clone().unwrap_or_default(),
        output: program.build_output.clone().unwrap_or_default(),
        network,
        bench: program.bench.map_or(commit.bench, |given| given.0),
        branch: shortened(&commit.branch),
        subject: shortened(&commit.subject),
        origin: commit.origin,
        patches: Vec::new(),
    })
}

/// Whether two players are one program with the same settings, whatever their files are called.
pub(super) fn are_twins(players: [&RequestedPlayer; 2]) -> bool {
    let [one, other] = players.map(|player| {
        let mut engine = player.external()?.anonymous();
        match &mut engine.program {
            Program::Binary(binary) => binary.file.name.clear(),
            Program::Source(source) => source.bench = None,
        }
        for option in &mut engine.options {
            option.name.make_ascii_lowercase();
            if let Some(file) = &mut option.file {
                (option.value, file.name) = Default::default();
            }
        }
        engine.options.sort_by(|a, b| a.name.cmp(&b.name));

        Some((engine, player.limit, player.threads, player.hash_mb))
    });
    one.is_some() && one == other
}

/// A player's files share a folder.
fn check_names(engine: &ExternalEngine) -> Result {
    let folders: HashSet<_> = engine.files.iter().flat_map(File::folders).collect();
    let mut digests = HashMap::new();
    for file @ File { name, digest } in engine.all_files() {
        let is_in_the_way = folders.contains(name.as_str()) && engine.place_of(file) == name;
        if *digests.entry(name).or_insert(digest) != digest || is_in_the_way {
            return Err(Error::usage(format!("two of its files are named {name}; rename one")));
        }
    }
    Ok(())
}
