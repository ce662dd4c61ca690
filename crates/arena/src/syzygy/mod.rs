//! Syzygy endgame tables, for adjudication.

mod folders;
mod names;
// `pyrrhic-rs` compiles only where pointers have 64 bits and C's `char` is signed.
#[cfg_attr(
    not(any(target_arch = "x86_64", all(target_arch = "aarch64", target_vendor = "apple"))),
    path = "no_prober.rs"
)]
mod prober;
mod table_file;

use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{env, fs};

use rokade_chess::{GameResult, Position};

use prober::Prober;

/// The most pieces for which tables exist.
const MAX_PIECES: u8 = 7;

static OPENED: OnceLock<Syzygy> = OnceLock::new();

/// The win-draw-loss tables (`.rtbw`) of this process. It has at most one set, for good.
pub struct Syzygy {
    folders: Vec<PathBuf>,
    pieces: u8,
    prober: Prober,
}

/// Why tables cannot be opened or used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SyzygyError(String);

impl Syzygy {
    /// Opens the tables in a folder, or in [several](Self::split_folders), and returns
    /// [`pieces`](Self::pieces). A file that is cut short or is not a table is an error.
    pub fn open(path: &Path) -> Result<u8, SyzygyError> {
        static OPENING: Mutex<()> = Mutex::new(());
        let folders = listed(path).into_iter().map(|folder| {
            fs::read_dir(&folder).and_then(|_| path::absolute(&folder)).map_err(|error| {
                SyzygyError(format!("cannot read the Syzygy folder {}: {error}", folder.display()))
            })
        });
        let folders = folders.collect::<Result<Vec<_>, _>>()?;
        let pieces = complete_pieces(&folders)?;
        let _alone = OPENING.lock().unwrap_or_else(PoisonError::into_inner);
        match OPENED.get() {
            Some(opened) if opened.folders == folders => Ok(opened.pieces),
            Some(_) => Err(SyzygyError("this process already has other Syzygy tables".to_owned())),
            None => {
                let prober = Prober::open(&folders).map_err(SyzygyError)?;
                Ok(OPENED.get_or_init(|| Self { folders, pieces, prober }).pieces)
            }
        }
    }

    /// The folders that are open.
    pub fn folders() -> &'static [std::path::PathBuf] {
        OPENED.get().map_or(&[], |opened| &opened.folders)
    }

    /// The most pieces for which no table is missing; 0 if none are open.
    pub fn pieces() -> u8 {
        OPENED.get().map_or(0, |opened| opened.pieces)
    }

    /// Refuses to go on without the tables for `pieces`.
    pub(crate) fn require(pieces: u8) -> Result<(), SyzygyError> {
        if Self::pieces() >= pieces {
            return Ok(());
        }
        Err(SyzygyError(format!(
            "adjudication needs the Syzygy tables for {pieces} pieces; give their folder with --syzygy"
        )))
    }

    /// Whether the tables for `pieces` decide `position`. They know nothing of castling, nor of
    /// moves that have already counted towards the fifty.
    pub(crate) fn decide(position: &Position, pieces: u8) -> bool {
        position.occupied().len() <= pieces.into()
            && position.halfmove_clock() == 0
            && position.to_string().split(' ').nth(2) == Some("-")
    }

    /// The result of a position that tables [`decide`](Self::decide). A win that takes more than
    /// fifty moves is a draw.
    pub(crate) fn result(position: &Position) -> Result<GameResult, SyzygyError> {
        Self::require(position.occupied().len() as u8)?;
        OPENED.get().and_then(|opened| opened.prober.result(position)).ok_or_else(|| {
            SyzygyError(format!(
                "the Syzygy table for {position} is gone or damaged; fetch it again"
            ))
        })
    }
}

/// This system's own reading of a list comes first, since a folder may have a `;` in its name.
fn listed(path: &Path) -> Vec<PathBuf> {
    let native: Vec<_> = env::split_paths(path).collect();
    match path.to_str().map(Syzygy::split_folders) {
        Some(folders) if !folders.is_empty() && !native.iter().all(|folder| folder.is_dir()) => {
            folders.into_iter().map(PathBuf::from).collect()
        }
        _ => native,
    }
}

/// Checks the tables in order of size, as far as their sets are complete.
fn complete_pieces(folders: &[PathBuf]) -> Result<u8, SyzygyError> {
    for pieces in 3..=MAX_PIECES {
        let find = |name: String| {
            let file = format!("{name}.rtbw");
            let found = folders.iter().map(|folder| folder.join(&file)).find(|path| path.exists());
            found.map(|path| (path, name)).ok_or(file)
        };
        match names::of_size(pieces).into_iter().map(find).collect::<Result<Vec<_>, _>>() {
            Ok(tables) => tables.iter().try_for_each(|(path, name)| {
                table_file::check(path, name).map_err(|problem| {
                    SyzygyError(format!("{}: {problem}; fetch the table again", path.display()))
                })
            })?,
            Err(missing) if pieces == 3 => {
                let folders: Vec<_> = folders.iter().map(|f| f.display().to_string()).collect();
                return Err(SyzygyError(format!(
                    "{missing} is not in {}; give the folder that has the Syzygy tables",
                    folders.join(" or ")
                )));
            }
            Err(_) => return Ok(pieces - 1),
        }
    }
    Ok(MAX_PIECES)
}
