//! Turns a set's name, or a digest, into parameter values.

use prost::Message;
use rokade_arena::Digest;
use rokade_engine::ParamSet;
use rokade_proto::v1::{self, embedded_engine::Start};
use rusqlite::Connection;

use crate::error::{Error, Result};
use crate::{store, text};

pub(crate) const BUILT_IN: [&str; 3] = ["default", "textbook", "baseline"];

/// The values, and a warning for each retired name.
pub(crate) type Resolved = (ParamSet, Vec<String>);

/// Checks a name under which a set is to be saved.
pub(crate) fn check_name(name: &str) -> Result<()> {
    text::check_name("a set's name", name)?;
    if BUILT_IN.contains(&name) {
        return Err(Error::invalid(format!("the set `{name}` is built in")));
    }
    if name.to_ascii_lowercase().ends_with(".toml") {
        return Err(Error::invalid("a name that ends in .toml is taken for a file"));
    }
    Ok(())
}

pub(crate) fn read(db: &Connection, digest: Digest) -> Result<Resolved> {
    Ok(store::blobs::parameters(db, digest)?.to_set()?)
}

pub(crate) fn write(db: &Connection, params: &ParamSet) -> Result<Digest> {
    store::blobs::write(db, &blob(params))
}

pub(crate) fn digest(params: &ParamSet) -> Digest {
    Digest::of(&blob(params))
}

fn blob(params: &ParamSet) -> Vec<u8> {
    v1::ParameterValues::from(params).encode_to_vec()
}

pub(crate) fn baseline(db: &Connection) -> Result<ParamSet> {
    Ok(named(db, "baseline")?.0)
}

pub(crate) fn resolve(db: &Connection, engine: &v1::EmbeddedEngine) -> Result<Resolved> {
    let (start, mut warnings) = match &engine.start {
        None => named(db, "baseline")?,
        Some(Start::Set(name)) => named(db, name)?,
        Some(Start::Digest(digest)) => {
            read(db, v1::BlobRequest { digest: digest.clone() }.blob()?)?
        }
    };
    if engine.changes.is_empty() {
        return Ok((start, warnings));
    }
    let mut values = v1::ParameterValues::from(&start);
    values.values.extend(engine.changes.clone());
    let (params, retired) = values.to_set()?;
    warnings.extend(retired);
    Ok((params, warnings))
}

pub(crate) fn named(db: &Connection, name: &str) -> Result<Resolved> {
    let version = name.strip_prefix("baseline@").and_then(|version| version.parse().ok());
    let digest = match name {
        "default" => return Ok((ParamSet::default(), Vec::new())),
        "textbook" => return Ok((ParamSet::textbook(), Vec::new())),
        "baseline" => store::sets::baseline(db, None)?,
        _ if version.is_some() => store::sets::baseline(db, version)?,
        _ => store::sets::find(db, name)?.map(|(digest, _)| digest),
    };
    match digest {
        Some(digest) => read(db, digest),
        None => Err(unknown(db, name)?),
    }
}

fn unknown(db: &Connection, name: &str) -> Result<Error> {
    let name: String = name.chars().take(64).collect();
    let saved = store::sets::list(db)?.into_iter().map(|set| set.name);
    let known = BUILT_IN.map(String::from).into_iter().chain(saved);
    let nearest = known.map(|known| (strsim::damerau_levenshtein(&name, &known), known)).min();
    let hint = match nearest {
        Some((distance, known)) if distance <= 2 => format!("did you mean `{known}`?"),
        _ => "`rokade params sets` names them all".to_owned(),
    };
    Ok(Error::not_found(format!("there is no parameter set `{name}`; {hint}")))
}
