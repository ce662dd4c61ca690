//! Merges the commits of several branches onto that of their base, from their archives alone.
//!
//! Two branches that change the same or neighbouring lines conflict, even if they change them alike.
//! Git would take that, but each would then be measured against a side that often has its lines too.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use diffy::DiffOptions;
use rokade_engine::Control;
use rokade_input::source::{Item, LIMITS, each_item};
use sha2::{Digest as _, Sha256};

use super::archive::{self, Tree};

/// A larger file that two branches change is a conflict, since comparing it could take very long.
const MAX_TEXT_BYTES: u64 = 1 << 20;
/// The same for the files that several branches change, all together.
const MAX_TOTAL_BYTES: usize = 64 << 20;

#[derive(Debug, thiserror::Error)]
pub(super) enum MergeError {
    /// With the places of two branches among those given.
    #[error("two branches conflict in {1:?}")]
    Conflict([usize; 2], PathBuf),
    #[error("cannot merge the sources: {0}")]
    Unreadable(#[from] io::Error),
}

/// Enough of a file or a link to tell whether it has changed.
#[derive(PartialEq)]
enum Stamp {
    File { is_executable: bool, sha256: [u8; 32] },
    Link(PathBuf),
}

struct Text {
    is_executable: bool,
    bytes: Vec<u8>,
}

pub(super) struct Merge<'a> {
    base: &'a Path,
    branches: &'a [&'a Path],
    /// The branches that add, change or remove each file.
    changers: BTreeMap<PathBuf, Vec<usize>>,
    /// The files that have several.
    merged: BTreeMap<PathBuf, Text>,
}

impl<'a> Merge<'a> {
    pub fn new(
        base: &'a Path,
        branches: &'a [&'a Path],
        control: &Control,
    ) -> Result<Self, MergeError> {
        let (before, mut changers) = (stamps(base, control)?, BTreeMap::<_, Vec<_>>::new());
        for (at, branch) in branches.iter().enumerate() {
            let after = stamps(branch, control)?;
            let removed = before.keys().filter(|name| !after.contains_key(*name));
            let changed = after.keys().filter(|name| before.get(*name) != after.get(*name));
            removed.chain(changed).for_each(|it| changers.entry(it.clone()).or_default().push(at));
        }
        let contested = || changers.iter().filter(|(_, by)| by.len() > 1);
        let mut room = MAX_TOTAL_BYTES;
        let mut read = |archive, branch: Option<usize>| {
            let is_of = |by: &Vec<_>| by.len() > 1 && branch.is_none_or(|at| by.contains(&at));
            texts(archive, |name| changers.get(name).is_some_and(is_of), &mut room, control)
        };
        let old = read(base, None)?;
        let new = branches.iter().enumerate().map(|(at, branch)| read(branch, Some(at)));
        let new = new.collect::<io::Result<Vec<_>>>()?;

        let mut merged = BTreeMap::new();
        for (name, by) in contested() {
            let versions: Vec<_> = by.iter().map(|&at| new[at].get(name)).collect();
            let conflict =
                |two: [usize; 2]| MergeError::Conflict(two.map(|at| by[at]), name.clone());
            merged.insert(name.clone(), merge(old.get(name), &versions).map_err(conflict)?);
        }
        Ok(Self { base, branches, changers, merged })
    }

    /// Writes the result into a folder.
    pub fn unpack(&self, top: &Path, control: &Control) -> io::Result<()> {
        let mut tree = Tree::new(top)?;
        let branches = self.branches.iter().enumerate().map(|(at, branch)| (*branch, vec![at]));
        for (archive, own) in branches.chain([(self.base, Vec::new())]) {
            each_item(
                archive::open(archive)?,
                LIMITS,
                || control.is_stopped(),
                |name, item| {
                    let by = self.changers.get(name).map_or(&[][..], Vec::as_slice);
                    // A branch may have put a file in the place of a folder.
                    if by != own || matches!(item, Item::Folder) {
                        Ok(())
                    } else {
                        tree.add(name, item)
                    }
                },
            )?;
        }
        for (name, &Text { is_executable, ref bytes }) in &self.merged {
            tree.add(name, Item::File { is_executable, content: &mut &bytes[..] })?;
        }
        tree.finish()
    }
}

/// The error names two of the `versions` that conflict. A version is absent if it is no small text.
fn merge(base: Option<&Text>, versions: &[Option<&Text>]) -> Result<Text, [usize; 2]> {
    let base = base.ok_or([0, 1])?;
    let (mut bytes, mut touched) = (base.bytes.clone(), Vec::<Vec<_>>::new());
    for (at, version) in versions.iter().enumerate() {
        let with_any = [usize::from(at == 0), at];
        let version =
            version.filter(|it| it.is_executable == base.is_executable).ok_or(with_any)?;
        let own = changed_lines(&base.bytes, &version.bytes);
        let meets = |a: &RangeInclusive<_>| {
            let next = own.partition_point(|b| b.end() < a.start());
            own.get(next).is_some_and(|b| b.start() <= a.end())
        };
        if let Some(other) = touched.iter().position(|lines| lines.iter().any(meets)) {
            return Err([other, at]);
        }
        touched.push(own);
        bytes = diffy::merge_bytes(&base.bytes, &bytes, &version.bytes).map_err(|_| with_any)?;
    }
    Ok(Text { is_executable: base.is_executable, bytes })
}

/// For each change, in order, the gaps between lines of `old` from before it to after it.
fn changed_lines(old: &[u8], new: &[u8]) -> Vec<RangeInclusive<usize>> {
    let patch = DiffOptions::new().set_context_len(0).create_patch_bytes(old, new);
    // As in any unified diff, lines count from 1, and an insertion names the line before it.
    let gaps = |hunk: &diffy::Hunk<'_, [u8]>| match hunk.old_range() {
        lines if lines.is_empty() => lines.start()..=lines.start(),
        lines => lines.start() - 1..=lines.end() - 1,
    };
    patch.hunks().iter().map(gaps).collect()
}

fn stamps(archive: &Path, control: &Control) -> io::Result<BTreeMap<PathBuf, Stamp>> {
    let (mut stamps, mut buffer) = (BTreeMap::new(), vec![0; 64 << 10]);
    each_item(
        archive::open(archive)?,
        LIMITS,
        || control.is_stopped(),
        |name, item| {
            let stamp = match item {
                Item::Folder => return Ok(()),
                Item::Link(target) => Stamp::Link(target),
                Item::File { is_executable, content } => {
                    let mut sha256 = Sha256::new();
                    while let count @ 1.. = content.read(&mut buffer)? {
                        sha256.update(&buffer[..count]);
                    }
                    Stamp::File { is_executable, sha256: sha256.finalize().into() }
                }
            };
            stamps.insert(name.to_owned(), stamp);
            Ok(())
        },
    )?;
    Ok(stamps)
}

/// Those of the wanted files that are small texts, as far as there is `room`.
fn texts(
    archive: &Path,
    is_wanted: impl Fn(&Path) -> bool,
    room: &mut usize,
    control: &Control,
) -> io::Result<BTreeMap<PathBuf, Text>> {
    let mut texts = BTreeMap::new();
    each_item(
        archive::open(archive)?,
        LIMITS,
        || control.is_stopped(),
        |name, item| {
            if let Item::File { is_executable, content } = item
                && is_wanted(name)
            {
                let mut bytes = Vec::new();
                let length = content.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes)?;
                if length as u64 <= MAX_TEXT_BYTES && length <= *room && !bytes.contains(&0) {
                    *room -= length;
                    texts.insert(name.to_owned(), Text { is_executable, bytes });
                }
            }
            Ok(())
        },
    )?;
    Ok(texts)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    type Files<'a> = &'a [(&'a str, &'a str)];

    /// The files of the merge, or the two branches that conflict.
    fn merged(base: Files<'_>, branches: &[Files<'_>]) -> Result<Vec<String>, [usize; 2]> {
        let (folder, control) = (tempfile::tempdir().unwrap(), Control::default());
        let pack = |(at, files): (usize, &Files<'_>)| {
            let mut tar = tar::Builder::new(Vec::new());
            for (name, text) in *files {
                let mut header = tar::Header::new_gnu();
                header.set_mode(0o644);
                header.set_size(text.len() as u64);
                tar.append_data(&mut header, name, text.as_bytes()).unwrap();
            }
            let path = folder.path().join(at.to_string());
            fs::write(&path, zstd::encode_all(&tar.into_inner().unwrap()[..], 1).unwrap()).unwrap();
            path
        };
        let archives: Vec<_> = [&base].into_iter().chain(branches).enumerate().map(pack).collect();
        let branches: Vec<_> = archives[1..].iter().map(PathBuf::as_path).collect();
        let top = folder.path().join("top");
        match Merge::new(&archives[0], &branches, &control) {
            Ok(merge) => merge.unpack(&top, &control).unwrap(),
            Err(MergeError::Conflict(two, _)) => return Err(two),
            Err(error) => panic!("{error}"),
        }
        let line = |file: fs::DirEntry| {
            format!("{}:{}", file.file_name().display(), fs::read_to_string(file.path()).unwrap())
        };
        let mut files: Vec<_> = fs::read_dir(top).unwrap().flatten().map(line).collect();
        files.sort();
        Ok(files)
    }

    /// The same for versions of one file, whose lines are given as characters.
    fn merged_lines(versions: &[&str]) -> Result<String, [usize; 2]> {
        let lines = |text: &&str| text.chars().flat_map(|c| [c, '\n']).collect::<String>();
        let texts: Vec<_> = ["abcdefg"].iter().chain(versions).map(lines).collect();
        let files: Vec<_> = texts.iter().map(|text| [("f", text.as_str())]).collect();
        let branches: Vec<_> = files[1..].iter().map(|files| &files[..]).collect();
        Ok(merged(&files[0], &branches)?[0][2..].replace('\n', ""))
    }

    #[test]
    fn each_branch_adds_changes_and_removes_its_own_files() {
        let base = [("a", "1"), ("b", "2"), ("c", "3")];
        let one = [("a", "one"), ("b", "2"), ("c", "3"), ("d", "4")];
        let other = [("a", "1"), ("c", "3")];
        assert_eq!(merged(&base, &[&one, &other]).unwrap(), ["a:one", "c:3", "d:4"]);
    }

    #[test]
    fn changes_to_one_file_merge_if_a_line_lies_between_them() {
        assert_eq!(merged_lines(&["Abcdefg", "abdefg", "abcdeXfgY"]).unwrap(), "AbdeXfgY");
        assert_eq!(merged_lines(&["aXbcdefg", "abYcdefg"]).unwrap(), "aXbYcdefg");
    }

    #[test]
    fn the_two_branches_that_touch_the_same_lines_are_named() {
        for (second, third) in [
            ("abcDefg", "abcXefg"),
            ("abcDefg", "abcDefg"),
            ("abcDefg", "abcdEfg"),
            ("abcDefg", "abcdXefg"),
            ("abcXdefg", "abcXdefg"),
            ("abcfg", "abcdEfG"),
        ] {
            assert_eq!(merged_lines(&["Abcdefg", second, third]), Err([1, 2]), "{second} {third}");
        }
    }

    #[test]
    fn a_file_that_is_new_removed_or_binary_has_only_one_changer() {
        let cases: [[Files<'_>; 3]; 3] = [
            [&[], &[("a", "1")], &[("a", "1")]],
            [&[("a", "1")], &[], &[("a", "2")]],
            [&[("a", "1\n\0\n2\n")], &[("a", "x\n\0\n2\n")], &[("a", "1\n\0\ny\n")]],
        ];
        for [base, one, other] in cases {
            let mut two = merged(base, &[one, other]).unwrap_err();
            two.sort();
            assert_eq!(two, [0, 1]);
        }
    }
}
