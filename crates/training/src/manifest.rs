//! The record of an export into numbered files, from which a later one goes on.
//!
//! It has a line of JSON for its [`Heading`], and then one each time that whole files were added.
//! Lines are only ever appended, and one without its line break does not count.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::Settings;

const VERSION: u32 = 1;
/// That is a million files.
const MAX_BYTES: u64 = 128 << 20;

/// What all its files have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading {
    pub run: u64,
    /// With this, the run is told from one of its number on another coordinator.
    pub run_seed: u64,
    #[serde(flatten)]
    pub settings: Settings,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WrittenFile {
    pub name: String,
    pub positions: u64,
    pub bytes: u64,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    rest: T,
}

#[derive(Serialize, Deserialize)]
struct Step {
    /// The first pair that no file has yet.
    next: u64,
    files: Vec<WrittenFile>,
}

/// It is locked for as long as it is open.
pub struct Manifest {
    file: File,
    /// `None` until it is begun.
    pub heading: Option<Heading>,
    /// The first pair that no file has yet, once anything is recorded.
    pub next: Option<u64>,
    /// How many files it lists.
    pub files: u64,
}

impl Manifest {
    /// Makes the file if there is none.
    pub fn open(path: &Path) -> io::Result<Self> {
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => io::Error::other("another export is writing these files"),
            TryLockError::Error(error) => error,
        })?;
        let mut text = String::new();
        if (&file).take(MAX_BYTES).read_to_string(&mut text)? as u64 == MAX_BYTES {
            return Err(io::Error::other("it is too long; export under another name"));
        }
        let mut manifest = Self { file, heading: None, next: None, files: 0 };
        let whole = manifest.read(&text)?;
        manifest.file.set_len(whole as u64)?;
        io::Seek::seek(&mut manifest.file, io::SeekFrom::End(0))?;
        Ok(manifest)
    }

    /// Gives the bytes of its whole lines.
    fn read(&mut self, text: &str) -> io::Result<usize> {
        let whole = text.rfind('\n').map_or(0, |end| end + 1);
        let damaged = |number: usize| {
            io::Error::other(format!("line {number} is not that of an export's manifest"))
        };
        // Anything else is a file of the user's, which must not be cut.
        if whole == 0 && !text.is_empty() {
            return Err(damaged(1));
        }
        for (number, line) in (1..).zip(text[..whole].lines()).filter(|it| !it.1.trim().is_empty())
        {
            if self.heading.is_some() {
                let step: Step = serde_json::from_str(line).map_err(|_| damaged(number))?;
                (self.next, self.files) = (Some(step.next), self.files + step.files.len() as u64);
                continue;
            }
            if let Ok(Versioned { version, rest: () }) = serde_json::from_str(line)
                && version != VERSION
            {
                return Err(io::Error::other(format!("it has version {version}; upgrade Rokade")));
            }
            let first: Versioned<Heading> =
                serde_json::from_str(line).map_err(|_| damaged(number))?;
            self.heading = Some(first.rest);
        }
        Ok(whole)
    }

    /// Starts it afresh, which is for one that lists nothing.
    pub fn begin(&mut self, heading: Heading) -> io::Result<()> {
        self.file.set_len(0).and_then(|()| io::Seek::rewind(&mut self.file))?;
        self.heading = Some(heading);
        self.append(&Versioned { version: VERSION, rest: heading })
    }

    /// Records that with these `files`, all pairs before `next` are exported.
    pub fn record(&mut self, files: Vec<WrittenFile>, next: u64) -> io::Result<()> {
        (self.next, self.files) = (Some(next), self.files + files.len() as u64);
        self.append(&Step { next, files })
    }

    fn append(&mut self, line: &impl Serialize) -> io::Result<()> {
        self.file.write_all((serde_json::to_string(line)? + "\n").as_bytes())?;
        self.file.sync_all()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Format;

    const FIRST_VERSION: &str = concat!(
        r#"{"version":1,"run":3,"run_seed":9,"format":"viri","min_ply":0,"max_score":null,"#,
        r#""keep_checks":false,"keep_captures":false,"shuffle":false,"unique":false}"#,
        "\n",
        r#"{"next":40,"files":[{"name":"a-00001.viri","positions":5,"bytes":56}]}"#,
        "\n",
    );

    fn open(text: &str) -> (io::Result<Manifest>, tempfile::NamedTempFile) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        (Manifest::open(file.path()), file)
    }

    #[test]
    fn the_first_version_is_written_and_read_and_half_a_line_is_dropped() {
        let heading = Heading { run: 3, run_seed: 9, settings: Settings::of(Format::Viri) };
        let (manifest, file) = open("");
        let (mut manifest, name) = (manifest.unwrap(), "a-00001.viri".to_owned());
        manifest.begin(heading).unwrap();
        manifest.record(vec![WrittenFile { name, positions: 5, bytes: 56 }], 40).unwrap();
        assert!(
            Manifest::open(file.path()).is_err_and(|it| it.to_string().contains("another export"))
        );
        drop(manifest);
        assert_eq!(std::fs::read_to_string(&file).unwrap(), FIRST_VERSION);

        let (manifest, file) = open(&format!("{FIRST_VERSION}{{\"next\":9"));
        let mut manifest = manifest.unwrap();
        assert_eq!((manifest.heading, manifest.next, manifest.files), (Some(heading), Some(40), 1));
        manifest.record(Vec::new(), 41).unwrap();
        drop(manifest);
        assert_eq!(Manifest::open(file.path()).unwrap().next, Some(41));
    }

    #[test]
    fn any_other_file_is_refused_and_left_as_it_is() {
        for (text, cause) in [
            ("my notes", "line 1 is not"),
            ("{\"version\":2,\"new\":1}\n", "version 2"),
            (&format!("{FIRST_VERSION}\nhello\nworld"), "line 4 is not"),
        ] {
            let (manifest, file) = open(text);
            assert!(manifest.is_err_and(|it| it.to_string().contains(cause)), "{text}");
            assert_eq!(std::fs::read_to_string(&file).unwrap(), text);
        }
    }
}
