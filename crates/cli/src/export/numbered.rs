//! The names of an export's numbered files, and the manifest that lists them.

use std::io;
use std::path::{Path, PathBuf};

use rokade_training::{Heading, Manifest, Part, WrittenFile};

use crate::failure::{Failure, Result};

pub(super) struct Numbered {
    /// As the user gave it, with no number.
    path: PathBuf,
    manifest: Manifest,
    /// Whole files that the manifest does not list yet.
    pending: Vec<WrittenFile>,
}

impl Numbered {
    /// Also gives the first pair to export. Only if it is to `go_on` may there be files already.
    pub fn open(
        path: &Path,
        heading: Heading,
        go_on: bool,
        from: Option<u64>,
    ) -> Result<(Self, u64)> {
        let (listing, first) = (manifest_path(path), numbered(path, 1));
        if first.exists() && !listing.exists() {
            let (first, listing) = (first.display(), listing.display());
            return Err(Failure::new(format!(
                "{first} exists, and {listing} does not; choose another name"
            )));
        }
        let here = |cause: String| Failure::new(cause).at(listing.display());
        let mut manifest = Manifest::open(&listing).map_err(|error| here(error.to_string()))?;
        let next = match manifest.heading.zip(manifest.next) {
            None => {
                manifest.begin(heading).map_err(|error| here(error.to_string()))?;
                from.unwrap_or(0)
            }
            Some((earlier, _))
                if (earlier.run, earlier.run_seed) != (heading.run, heading.run_seed) =>
            {
                let Heading { run, run_seed, .. } = earlier;
                return Err(here(format!(
                    "it is of another run: {run}, with seed {run_seed}; choose another name"
                )));
            }
            Some(_) if !go_on => {
                return Err(here(
                    "it lists an earlier export; add --continue, or choose another name".into(),
                ));
            }
            Some((earlier, _)) if earlier != heading => {
                return Err(here(format!(
                    "its files were made with other settings: {}",
                    differences(earlier, heading)
                )));
            }
            Some((_, next)) => next.max(from.unwrap_or(0)),
        };
        Ok((Self { path: path.to_owned(), manifest, pending: Vec::new() }, next))
    }

    pub fn next_path(&self) -> PathBuf {
        numbered(&self.path, self.manifest.files + self.pending.len() as u64 + 1)
    }

    /// The file at [`next_path`](Self::next_path) is whole.
    pub fn add(&mut self, Part { positions, bytes }: Part) {
        let name = self.next_path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.pending.push(WrittenFile { name, positions, bytes });
    }

    /// The files that were added hold all the pairs before `next`.
    pub fn record(&mut self, next: u64) -> io::Result<()> {
        if self.pending.is_empty() && self.manifest.next.unwrap_or(0) == next {
            return Ok(());
        }
        self.manifest.record(std::mem::take(&mut self.pending), next).map_err(|error| {
            io::Error::other(format!(
                "cannot write {}: {error}",
                manifest_path(&self.path).display()
            ))
        })
    }
}

fn manifest_path(path: &Path) -> PathBuf {
    path.with_added_extension("manifest")
}

fn numbered(path: &Path, number: u64) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number:05}"));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

/// The `earlier` settings that differ, as flags.
fn differences(earlier: Heading, now: Heading) -> String {
    let [earlier, now] =
        [earlier, now].map(|it| serde_json::to_value(it.settings).unwrap_or_default());
    let changed = earlier.as_object().into_iter().flatten().filter(|(key, it)| now[key] != **it);
    let flag = |(key, value): (&String, &serde_json::Value)| {
        let flag = format!("--{}", key.replace('_', "-"));
        match value.to_string().trim_matches('"') {
            "true" => flag,
            "false" | "null" => format!("no {flag}"),
            value => format!("{flag} {value}"),
        }
    };
    changed.map(flag).collect::<Vec<_>>().join(", ")
}
