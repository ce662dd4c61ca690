//! Turns a set's name, or a digest, into parameter values.

use rokade_engine::ParamSet;
use rokade_runs::{ParameterSet, Parameters, Start};

use crate::error::{Error, Result};
use crate::store::parameters::{self, Resolved};
use crate::store::{self, Db};

const BUILT_IN: [&str; 3] = ["default", "textbook", "baseline"];
/// Built in too, unless a saved set has the name, which was free in version 0.1.0.
const RELEASED: &str = "v0.1";

/// Checks a name under which a set is to be saved.
pub(crate) fn check_name(name: &str) -> Result<()> {
    rokade_runs::check_name("a set's name", name)?;
    if BUILT_IN.contains(&name) {
        return Err(Error::invalid(format!("the set `{name}` is built in")));
    }
    if name.to_ascii_lowercase().ends_with(".toml") {
        return Err(Error::invalid("a name that ends in .toml is taken for a file"));
    }
    Ok(())
}

/// The built-in sets, then the saved ones.
pub(crate) fn list(db: &Db) -> Result<Vec<ParameterSet>> {
    let saved = store::sets::list(db)?;
    let released = saved.iter().all(|set| set.name != RELEASED).then_some(RELEASED);
    let built_in = BUILT_IN.into_iter().chain(released).map(|name| {
        let today = parameters::digest(&named(db, name)?.0);
        // An earlier version's baseline was stored with fewer values.
        let stored = if name == "baseline" { store::sets::baseline(db, None)? } else { None };
        let digest = stored.unwrap_or(today);
        Ok(ParameterSet { name: name.to_owned(), digest, user: None, saved_at: None })
    });
    built_in.chain(saved.into_iter().map(Ok)).collect()
}

pub(crate) fn baseline(db: &Db) -> Result<ParamSet> {
    Ok(named(db, "baseline")?.0)
}

pub(crate) fn resolve(db: &Db, Parameters { start, changes }: &Parameters) -> Result<Resolved> {
    let (start, mut warnings) = match start {
        Start::Set(name) => named(db, name)?,
        Start::Digest(digest) => parameters::read(db, *digest)?,
    };
    if changes.is_empty() {
        return Ok((start, warnings));
    }
    let mut values = Parameters::of(&start).changes;
    values.extend(changes.clone());
    let (params, retired) = ParamSet::from_stored(values).map_err(Error::invalid)?;
    warnings.extend(retired);
    Ok((params, warnings))
}

fn named(db: &Db, name: &str) -> Result<Resolved> {
    let version = name.strip_prefix("baseline@").and_then(|version| version.parse().ok());
    let digest = match name {
        "default" => return Ok((ParamSet::default(), Vec::new())),
        "textbook" => return Ok((ParamSet::textbook(), Vec::new())),
        "baseline" => store::sets::baseline(db, None)?,
        _ if version.is_some() => store::sets::baseline(db, version)?,
        _ => match store::sets::find(db, name)? {
            Some((digest, _)) => return parameters::read_saved(db, digest),
            None if name == RELEASED => return Ok((ParamSet::v0_1(), Vec::new())),
            None => None,
        },
    };
    match digest {
        Some(digest) => parameters::read(db, digest),
        None => Err(unknown(db, name)?),
    }
}

fn unknown(db: &Db, name: &str) -> Result<Error> {
    let name: String = name.chars().take(64).collect();
    let saved = store::sets::list(db)?.into_iter().map(|set| set.name);
    let known = BUILT_IN.into_iter().chain([RELEASED]).map(String::from).chain(saved);
    let nearest = known.map(|known| (strsim::damerau_levenshtein(&name, &known), known)).min();
    let is_packed = [".gz", ".zip", ".zst"].iter().any(|ending| name.ends_with(ending));
    let hint = match nearest {
        _ if is_packed => format!("for a packed file, write `./{name}`"),
        Some((distance, known)) if distance <= 2 => format!("did you mean `{known}`?"),
        _ => "`rokade params sets` names them all".to_owned(),
    };
    Ok(Error::not_found(format!("there is no parameter set `{name}`; {hint}")))
}
