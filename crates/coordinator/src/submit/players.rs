//! The players of a spec: checked, resolved and pinned.

use rokade_arena::{Digest, Player, PlayerEngine, UciEngine};
use rokade_proto::v1::{self, embedded_engine::Start, external_engine::Program, player::Engine};
use rusqlite::Connection;

use crate::error::{Error, Result};
use crate::text::check_text;
use crate::{store, submit::sets};

const MAX_OPTIONS: usize = 4000;
const MAX_LIST: usize = 64;
const MAX_SETTING_BYTES: usize = 4096;

/// The coordinator never runs an external engine, so such a player is only an outline.
pub(crate) fn resolve(db: &Connection, player: &v1::Player) -> Result<Player> {
    let engine = match &player.engine {
        Some(Engine::Embedded(engine)) => PlayerEngine::Embedded(sets::resolve(db, engine)?.0),
        Some(Engine::External(_)) => PlayerEngine::Uci(UciEngine::default()),
        None => return Err(Error::invalid("a player has no engine that this coordinator knows")),
    };
    Ok(player.to_player(engine)?)
}

/// Replaces whatever in a player could mean something else later.
pub(crate) fn pin(db: &Connection, pinned: &mut v1::Player, player: &Player) -> Result<()> {
    if let Some(params) = player.params() {
        let start = Some(Start::Digest(sets::write(db, params)?.to_vec()));
        pinned.engine = Some(Engine::Embedded(v1::EmbeddedEngine { start, ..Default::default() }));
    }
    pinned.default_hash |= pinned.hash_mb == 0;
    (pinned.threads, pinned.hash_mb) = (player.threads as u32, player.hash_mb as u32);
    pinned.time_margin_micros = Some(player.time_margin.as_micros() as u64);
    Ok(())
}

pub(crate) fn check(db: &Connection, players: &[v1::Player]) -> Result<()> {
    for player in players {
        check_text("a player's label", &player.label)?;
        player.external().map(|engine| check_external(db, engine)).transpose()?;
    }
    let mut platforms = platforms(players);
    if let Some(first) = platforms.next()
        && let Some(other) = platforms.find(|&other| other != first)
    {
        return Err(Error::invalid(format!(
            "no worker can run programs for both {first} and {other}"
        )));
    }
    Ok(())
}

fn check_external(db: &Connection, engine: &v1::ExternalEngine) -> Result<()> {
    let mut texts = match &engine.program {
        Some(Program::Binary(v1::Binary { file: Some(_), platform })) => {
            check_text("a program's platform", platform)?;
            Vec::new()
        }
        Some(Program::Source(source)) if source.archive.is_some() => {
            vec![&source.url, &source.commit, &source.folder, &source.command, &source.output]
        }
        _ => return Err(Error::invalid("an external engine needs a program or a source archive")),
    };
    for (what, count, most) in [
        ("options", engine.options.len(), MAX_OPTIONS),
        ("arguments", engine.args.len(), MAX_LIST),
        ("environment variables", engine.env.len(), MAX_LIST),
        ("files", engine.files.len(), MAX_LIST),
    ] {
        if count > most {
            return Err(Error::invalid(format!("an engine has at most {most} {what}")));
        }
    }
    for option in &engine.options {
        check_option(&option.name, &option.value)?;
        texts.push(&option.value);
    }
    if engine.env.keys().any(|name| name.is_empty() || name.contains('=')) {
        return Err(Error::invalid("the name of an environment variable is empty or has a '='"));
    }
    texts.extend(engine.args.iter().chain(engine.env.keys()).chain(engine.env.values()));
    if texts.iter().any(|text| text.len() > MAX_SETTING_BYTES || text.contains('\0')) {
        return Err(Error::invalid(format!(
            "each setting of an engine has at most {MAX_SETTING_BYTES} bytes, and none of them zero"
        )));
    }
    for file in engine.all_files() {
        let name = file.safe_name()?;
        if !store::blobs::exists(db, file.blob()?)? {
            return Err(Error::not_found(format!("the file {name:?} has not been uploaded")));
        }
    }
    Ok(())
}

pub(crate) fn check_option(name: &str, value: &str) -> Result<()> {
    check_text("an option's name", name)?;
    if name.trim().is_empty() || name.chars().chain(value.chars()).any(char::is_control) {
        return Err(Error::invalid(format!(
            "the option {name:?} has no name, or a control character"
        )));
    }
    // The scheduler must know of them, or workers would be oversubscribed.
    if ["threads", "hash"].iter().any(|own| name.trim().eq_ignore_ascii_case(own)) {
        return Err(Error::invalid(format!("{name} is set by the player's threads and hash size")));
    }
    Ok(())
}

/// Of the players' programs, where they have one.
pub(crate) fn platforms(players: &[v1::Player]) -> impl Iterator<Item = &str> {
    players.iter().filter_map(|player| match &player.external()?.program {
        Some(Program::Binary(binary)) => Some(&*binary.platform).filter(|name| !name.is_empty()),
        _ => None,
    })
}

/// A platform as the scheduler knows it.
pub(crate) fn platform_id(platform: &str) -> [u8; 32] {
    Digest::of(platform.as_bytes()).into()
}
