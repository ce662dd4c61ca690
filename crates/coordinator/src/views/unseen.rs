//! Warns an approver of source that nobody has looked at. A commit's id is only its sender's word,
//! so sources are known by their archives.

use rokade_runs::{Player, Source, Spec};

use crate::error::Result;
use crate::store::{self, Db};

/// The runs with the same file that are looked at. It may be something else than a source there.
const EARLIER_RUNS: u32 = 20;

/// Dev's source is left to the diff, if there is one.
pub(super) fn warnings(db: &Db, spec: &Spec) -> Result<Vec<String>> {
    let diffed = usize::from(spec.compared_sources().is_some());
    let (mut warnings, mut told) = (Vec::new(), Vec::new());
    for player in spec.players.iter().skip(diffed) {
        let Some(source) = player.source().filter(|it| !told.contains(it)) else { continue };
        told.push(source);
        let (name, claimed) = (&player.name, &source.commit);
        warnings.extend(match first_played(db, source)? {
            None => Some(format!(
                "no run has played the source of {name}, and nothing proves that it is commit {claimed:.12}"
            )),
            Some((_, commit)) if commit == *claimed => None,
            Some((run, commit)) => Some(format!(
                "the source of {name} is said to be commit {claimed:.12}, but run {run} played it as {commit:.12}"
            )),
        });
    }
    Ok(warnings)
}

/// The first run that played it, and the commit that it was there.
fn first_played(db: &Db, source: &Source) -> Result<Option<(u64, String)>> {
    for run in store::blobs::played_with(db, source.archive.digest, EARLIER_RUNS)? {
        let row = store::runs::get(db, run)?;
        let mut sources = row.spec.players.iter().filter_map(Player::source);
        if let Some(same) = sources.find(|it| it.archive.digest == source.archive.digest) {
            return Ok(Some((run.0, same.commit.clone())));
        }
    }
    Ok(None)
}
