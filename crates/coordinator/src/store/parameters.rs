//! Blobs that hold values of the embedded engine's parameters.

use prost::Message;
use rokade_arena::Digest;
use rokade_engine::ParamSet;
use rokade_proto::v1;
use rokade_runs::Values;

use super::{Db, blobs};
use crate::error::{Error, Result};

/// Values for this build's engine, and a warning for each retired name.
pub(crate) type Resolved = (ParamSet, Vec<String>);

/// As they were written, by whichever build.
pub(crate) fn values(db: &Db, digest: Digest) -> Result<Values> {
    // A caller may name any blob, and values never take a second part.
    if blobs::part(db, digest, 1)?.is_some() {
        return Err(Error::invalid(format!("the blob {digest} holds no parameter values")));
    }
    Ok(v1::ParameterValues::from_blob(&blobs::read(db, digest)?)?.values)
}

/// The values of a run or a baseline, which play as they did when they were written.
pub(crate) fn read(db: &Db, digest: Digest) -> Result<Resolved> {
    ParamSet::from_pinned(values(db, digest)?).map_err(Error::invalid)
}

/// The values of a saved set, which takes the defaults for what it lacks.
pub(crate) fn read_saved(db: &Db, digest: Digest) -> Result<Resolved> {
    let values = values(db, digest)?;
    let (params, mut warnings) = ParamSet::from_stored(values.clone()).map_err(Error::invalid)?;
    let later = params.iter().filter(|(name, _)| !values.contains_key(*name)).count();
    if later > 0 {
        warnings.push(format!(
            "an earlier version saved this set, so it takes the defaults for {later} parameters"
        ));
    }
    Ok((params, warnings))
}

pub(crate) fn write(db: &Db, params: &ParamSet) -> Result<Digest> {
    blobs::write(db, &encode(params))
}

/// Like [`write`], but it leaves out what is turned off and newer than the `model`, so that the
/// version which wrote that can read this too.
pub(crate) fn write_like(db: &Db, params: &ParamSet, model: Digest) -> Result<Digest> {
    let (known, mut blob) = (values(db, model)?, v1::ParameterValues::from(params));
    blob.values.retain(|name, value| *value != 0 || known.contains_key(name));
    blobs::write(db, &blob.encode_to_vec())
}

/// What `write` would give.
pub(crate) fn digest(params: &ParamSet) -> Digest {
    Digest::of(&encode(params))
}

fn encode(params: &ParamSet) -> Vec<u8> {
    v1::ParameterValues::from(params).encode_to_vec()
}
