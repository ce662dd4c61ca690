//! Compares two source archives. It goes through each twice, so that it holds only what differs.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path};
use std::time::{Duration, Instant};

use rokade_input::source::{Item, LIMITS, each_item};
use rokade_runs::{Diff, FileDiff, MAX_DIFF_BYTES};
use sha2::{Digest, Sha256};
use similar::Algorithm;
use similar::udiff::UnifiedHunkHeader;

const MAX_FILES: usize = 2000;
/// The lines of a larger file are not compared, nor any once so many bytes are held.
const MAX_FILE_BYTES: u64 = 2 << 20;
const MAX_HELD_BYTES: u64 = 32 << 20;
const MAX_PATH_BYTES: usize = 32 << 20;
/// After this, a changed file may show as one large hunk.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Plain,
    Executable,
    Link,
}

#[derive(Clone, Copy, PartialEq)]
struct Entry {
    sort: Sort,
    size: u64,
    sha256: [u8; 32],
}

/// Each path with what the two sides have there.
type Entries = BTreeMap<Vec<u8>, [Option<Entry>; 2]>;

/// `open` gives the old tar archive for 0, and the new one for 1.
pub(super) fn compare<R: Read>(open: impl Fn(usize) -> io::Result<R>) -> io::Result<Diff> {
    let changed = changed_entries(&open)?;
    let mut diff = Diff { changed_files: changed.len() as u32, ..Diff::default() };
    let (mut texts, mut held) = (BTreeMap::new(), 0);
    for (path, sides) in changed.iter().take(MAX_FILES) {
        let sizes = sides.map(|side| side.map_or(0, |entry| entry.size));
        if sizes.iter().all(|&size| size <= MAX_FILE_BYTES) && held < MAX_HELD_BYTES {
            held += sizes[0] + sizes[1];
            texts.insert(path.clone(), [Vec::new(), Vec::new()]);
        }
    }
    for side in [0, 1] {
        each_file(open(side)?, |path, _, content| match texts.get_mut(&path) {
            Some(both) => content.read_to_end(&mut both[side]).map(drop),
            None => Ok(()),
        })?;
    }
    let (deadline, mut room) = (Instant::now() + PATIENCE, MAX_DIFF_BYTES);
    diff.is_cut = changed.len() > MAX_FILES;
    for (path, sides) in changed.into_iter().take(MAX_FILES) {
        let mut notes = Vec::from_iter(note(sides));
        let is_same = sides[0].zip(sides[1]).is_some_and(|(old, new)| old.sha256 == new.sha256);
        let mut hunks = match texts.remove(&path) {
            _ if is_same => String::new(),
            None => unshown(&mut notes, "too large to compare"),
            Some(both) if both.iter().any(|text| is_binary(text)) => unshown(&mut notes, "binary"),
            Some(both) => hunks(&both, deadline),
        };
        if hunks.len() > room {
            hunks.truncate(
                hunks.as_bytes()[..room].iter().rposition(|&it| it == b'\n').map_or(0, |at| at + 1),
            );
            diff.is_cut = true;
            notes.push("cut");
        }
        room -= hunks.len();
        let path = format!("{:.300}", String::from_utf8_lossy(&path));
        diff.files.push(FileDiff { path, note: notes.join(", "), hunks });
    }
    Ok(diff)
}

fn changed_entries<R: Read>(open: &impl Fn(usize) -> io::Result<R>) -> io::Result<Entries> {
    let (mut entries, mut path_bytes) = (Entries::new(), 0);
    for side in [0, 1] {
        each_file(open(side)?, |path, sort, content| {
            path_bytes += path.len();
            let (mut sha256, mut size, mut buffer) = (Sha256::new(), 0, [0; 8192]);
            while let count @ 1.. = content.read(&mut buffer)? {
                sha256.update(&buffer[..count]);
                size += count as u64;
            }
            let entry = Entry { sort, size, sha256: sha256.finalize().into() };
            match entries.entry(path).or_default()[side].replace(entry) {
                Some(_) => Err(io::Error::other("it is there twice")),
                None if path_bytes > MAX_PATH_BYTES => {
                    Err(io::Error::other("the paths are too long"))
                }
                None => Ok(()),
            }
        })?;
    }
    entries.retain(|_, [old, new]| old != new);
    Ok(entries)
}

/// A link's content is its target, as in git.
fn each_file(
    tar: impl Read,
    mut visit: impl FnMut(Vec<u8>, Sort, &mut dyn Read) -> io::Result<()>,
) -> io::Result<()> {
    each_item(
        tar,
        LIMITS,
        || false,
        |name, item| match item {
            Item::Folder => Ok(()),
            Item::File { is_executable: false, content } => {
                visit(spelt(name), Sort::Plain, content)
            }
            Item::File { content, .. } => visit(spelt(name), Sort::Executable, content),
            Item::Link(target) => {
                visit(spelt(name), Sort::Link, &mut target.as_os_str().as_encoded_bytes())
            }
        },
    )
}

/// One spelling for each place in the tree.
fn spelt(name: &Path) -> Vec<u8> {
    let parts = name.components().filter(|part| *part != Component::CurDir);
    parts.map(|part| part.as_os_str().as_encoded_bytes()).collect::<Vec<_>>().join(&b'/')
}

fn note(sides: [Option<Entry>; 2]) -> Option<&'static str> {
    Some(match sides.map(|side| side.map(|entry| entry.sort)) {
        [None, Some(Sort::Plain)] => "new file",
        [None, Some(Sort::Executable)] => "new executable file",
        [_, None] => "deleted",
        [_, Some(Sort::Link)] => "symbolic link",
        [old, new] if old == new => return None,
        [_, Some(Sort::Executable)] => "now executable",
        [_, Some(Sort::Plain)] => "now a plain file",
    })
}

/// A stray zero does not make source unreadable.
fn is_binary(bytes: &[u8]) -> bool {
    bytes.contains(&0)
        && (str::from_utf8(bytes).is_err()
            || 10 * bytes.iter().filter(|&&it| it == 0).count() > bytes.len())
}

fn unshown(notes: &mut Vec<&str>, why: &'static str) -> String {
    notes.push(why);
    String::new()
}

fn hunks(both: &[Vec<u8>; 2], deadline: Instant) -> String {
    // By bytes, as two that are not UTF-8 would be alike as text. Only a line feed ends a line.
    let [old, new] =
        both.each_ref().map(|text| text.split_inclusive(|&it| it == b'\n').collect::<Vec<_>>());
    let changes =
        similar::capture_diff_slices_deadline(Algorithm::Patience, &old, &new, Some(deadline));
    let mut text = String::new();
    for group in similar::group_diff_ops(changes, 3) {
        text += &format!("{}\n", UnifiedHunkHeader::new(&group));
        for change in group.iter().flat_map(|it| it.iter_changes(&old, &new)) {
            text += &format!("{}{}", change.tag(), String::from_utf8_lossy(change.value()));
            if !text.ends_with('\n') {
                text += "\n\\ No newline at end of file\n";
            }
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    type Files<'a> = &'a [(&'a str, u32, &'a [u8])];

    fn compared(sides: [Files<'_>; 2]) -> io::Result<Diff> {
        let tars = sides.map(|files| {
            let mut tar = tar::Builder::new(Vec::new());
            for &(name, mode, content) in files {
                let mut header = tar::Header::new_gnu();
                header.set_mode(mode);
                header.set_size(content.len() as u64);
                tar.append_data(&mut header, name, content).unwrap();
            }
            tar.into_inner().unwrap()
        });
        compare(|side| Ok(&tars[side][..]))
    }

    #[test]
    fn every_way_in_which_a_file_can_differ_shows() {
        let old: Files<'_> = &[
            ("a.c", 0o644, b"one\ntwo\n"),
            ("gone", 0o644, b"x"),
            ("latin", 0o644, b"\xe9\n"),
            ("net", 0o644, b"\0a"),
            ("run.sh", 0o644, b"true\n"),
            ("same", 0o644, b"same"),
        ];
        let new: Files<'_> = &[
            ("./a.c", 0o644, b"one\n2\r3\n"),
            ("latin", 0o644, b"\xe8\n"),
            ("net", 0o644, b"\0b"),
            ("new", 0o644, b""),
            ("run.sh", 0o755, b"true\n"),
            ("same", 0o644, b"same"),
        ];
        let diff = compared([old, new]).unwrap();
        let files: Vec<_> = diff.files.iter().map(|it| [&*it.path, &it.note, &it.hunks]).collect();
        let expected = [
            ["a.c", "", "@@ -1,2 +1,2 @@\n one\n-two\n+2\r3\n"],
            ["gone", "deleted", "@@ -1 +0,0 @@\n-x\n\\ No newline at end of file\n"],
            ["latin", "", "@@ -1 +1 @@\n-\u{fffd}\n+\u{fffd}\n"],
            ["net", "binary", ""],
            ["new", "new file", ""],
            ["run.sh", "now executable", ""],
        ];
        assert_eq!((files, diff.is_cut), (expected.into(), false));
        assert!(compared([old, &[new[0], old[0]]]).unwrap_err().to_string().contains("twice"));
    }

    #[test]
    fn a_long_diff_is_cut_at_a_line_and_still_names_the_later_files() {
        let (long, huge) = ("é\n".repeat(200_000), vec![b'x'; 3 << 20]);
        let new: Files<'_> =
            &[("a", 0o644, long.as_bytes()), ("b", 0o644, &huge), ("c", 0o644, b"c\n")];
        let diff = compared([&[], new]).unwrap();
        let notes: Vec<_> = diff.files.iter().map(|it| &*it.note).collect();
        assert_eq!(notes, ["new file, cut", "new file, too large to compare", "new file, cut"]);
        let hunks = &diff.files[0].hunks;
        assert!(
            diff.is_cut
                && hunks.ends_with("+é\n")
                && (MAX_DIFF_BYTES - 9..=MAX_DIFF_BYTES).contains(&hunks.len())
        );
    }
}
