//! An export's numbered files, and the manifest that lists them.
//!
//! A file is written as a hidden draft, then listed, and only then given its name. So wherever an
//! export is cut short, the next one knows which drafts to keep, and replaces nobody's file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rokade_client::Temporary;
use rokade_training::{Files, Heading, Manifest, Part, WrittenFile};
use tempfile::TempPath;

use super::destination::unwritable;
use crate::failure::{Failure, Result};
use crate::replacement::sync_folder_of;

pub(super) struct Numbered {
    names: Names,
    manifest: Manifest,
    /// The last of `drafts`, until it is whole.
    open: Option<File>,
    drafts: Vec<Temporary<TempPath>>,
    /// The whole ones among them.
    whole: Vec<WrittenFile>,
    written: Vec<PathBuf>,
}

/// The path that the user gave, which has no number.
struct Names(PathBuf);

impl Numbered {
    /// Also gives the first pair to export. Only if it is to `go_on` may there be files already.
    pub fn open(
        path: &Path,
        heading: Heading,
        go_on: bool,
        from: Option<u64>,
    ) -> Result<(Self, u64)> {
        let names = Names(path.to_owned());
        let listing = names.manifest();
        let here = |cause: String| Failure::new(cause).at(listing.display());
        if !listing.exists() {
            names.refuse_any_after(0)?;
        }
        let mut manifest = Manifest::open(&listing).map_err(|error| here(error.to_string()))?;
        names.refuse_any_after(manifest.files)?;
        names.settle_drafts(manifest.files).map_err(Failure::new)?;
        let next = match manifest.heading.zip(manifest.next) {
            Some((earlier, next)) => {
                check_sequel(earlier, heading, go_on, from.filter(|&from| from != next))
                    .map_err(here)?;
                next
            }
            None => {
                manifest.begin(heading).map_err(|error| here(error.to_string()))?;
                from.unwrap_or(0)
            }
        };
        let (open, drafts, whole, written) = Default::default();
        Ok((Self { names, manifest, open, drafts, whole, written }, next))
    }

    /// Gives the files of this export, which hold the pairs before `next`.
    pub fn finish(mut self, next: u64) -> io::Result<Vec<PathBuf>> {
        if self.manifest.next.unwrap_or(0) != next {
            self.record(next)?;
        }
        Ok(self.written)
    }

    fn number(&self) -> u64 {
        self.manifest.files + self.whole.len() as u64 + 1
    }

    fn record(&mut self, next: u64) -> io::Result<()> {
        // Once they are listed, not even a signal may remove them.
        for draft in self.drafts.drain(..) {
            draft.keep(TempPath::keep)?;
        }
        let (numbers, listing) = (self.manifest.files + 1..self.number(), self.names.manifest());
        sync_folder_of(&listing);
        self.manifest.record(std::mem::take(&mut self.whole), next).map_err(unwritable(listing))?;
        for number in numbers {
            self.written.push(self.names.publish(number)?);
        }
        Ok(())
    }
}

impl Files for Numbered {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let (draft, path) = (self.names.draft(self.number()), self.names.file(self.number()));
        let mut write = || {
            let file = match &mut self.open {
                Some(file) => file,
                none => {
                    self.drafts.push(Temporary::new(|| TempPath::try_from_path(&draft))?);
                    none.insert(File::create_new(&draft)?)
                }
            };
            file.write_all(bytes)
        };
        write().map_err(unwritable(path))
    }

    fn close(&mut self, Part { positions, bytes }: Part, next: Option<u64>) -> io::Result<()> {
        let path = self.names.file(self.number());
        self.open.take().map_or(Ok(()), |file| file.sync_all()).map_err(unwritable(&path))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.whole.push(WrittenFile { name, positions, bytes });
        next.map_or(Ok(()), |next| self.record(next))
    }
}

impl Names {
    fn manifest(&self) -> PathBuf {
        self.0.with_added_extension("manifest")
    }

    fn file(&self, number: u64) -> PathBuf {
        let mut name = self.0.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number:05}"));
        self.0.with_file_name(name).with_added_extension(self.0.extension().unwrap_or_default())
    }

    fn draft(&self, number: u64) -> PathBuf {
        let mut name = std::ffi::OsString::from(".");
        name.push(self.file(number).file_name().unwrap_or_default());
        self.0.with_file_name(name).with_added_extension("part")
    }

    fn publish(&self, number: u64) -> io::Result<PathBuf> {
        let path = self.file(number);
        fs::rename(self.draft(number), &path).map_err(unwritable(&path)).map(|()| path)
    }

    /// The numbers for which the folder has the file that `path` names.
    fn present(&self, path: fn(&Self, u64) -> PathBuf) -> io::Result<Vec<u64>> {
        let mut numbers = Vec::new();
        for entry in std::path::absolute(&self.0)?.with_file_name("").read_dir()? {
            let name = entry?.file_name();
            let text = name.to_string_lossy();
            let mut given = text.split(['-', '.']).filter_map(|word| word.parse().ok());
            numbers.extend(given.find(|&number| path(self, number).file_name() == Some(&name)));
        }
        Ok(numbers)
    }

    fn refuse_any_after(&self, listed: u64) -> Result {
        let present =
            self.present(Self::file).map_err(|it| Failure::new(unwritable(&self.0)(it)))?;
        let Some(number) = present.into_iter().filter(|&it| it > listed).min() else {
            return Ok(());
        };
        let (file, listing) = (self.file(number), self.manifest());
        let (file, listing) = (file.display(), listing.display());
        Err(Failure::new(format!(
            "{file} exists, and {listing} does not list it; choose another name"
        )))
    }

    /// Ends what an interrupted export has left.
    fn settle_drafts(&self, listed: u64) -> io::Result<()> {
        self.present(Self::draft)?.into_iter().try_for_each(|number| match number <= listed {
            true => self.publish(number).map(drop),
            false => fs::remove_file(self.draft(number)).map_err(unwritable(self.draft(number))),
        })
    }
}

/// Refuses to add to the files of an `earlier` export what does not belong with them.
fn check_sequel(
    earlier: Heading,
    now: Heading,
    go_on: bool,
    other_start: Option<u64>,
) -> Result<(), String> {
    let Heading { run, run_seed, .. } = earlier;
    Err(if (run, run_seed) != (now.run, now.run_seed) {
        format!("it is of another run: {run}, with seed {run_seed}; choose another name")
    } else if !go_on {
        "it lists an earlier export; add --continue, or choose another name".to_owned()
    } else if earlier != now {
        format!("its files were made with other settings: {}", differences(earlier, now))
    } else if let Some(from) = other_start {
        format!("its files do not end before {from}; leave out --from, or choose another name")
    } else {
        return Ok(());
    })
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
