//! The bridge to `pyrrhic-rs`.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

use pyrrhic_rs::{EngineAdapter, TableBases, WdlProbeResult};
use rokade_chess::cpu::{Cpu as _, Portable};
use rokade_chess::{Bitboard, Color, GameResult, Piece, Position, Square, attacks};

pub(super) struct Prober(TableBases<Attacks>);

impl Prober {
    pub fn open(folders: &[PathBuf]) -> Result<Self, String> {
        let names: Option<Vec<_>> = folders.iter().map(|folder| folder.to_str()).collect();
        let names = names.ok_or("the path of the Syzygy folder must be UTF-8")?;
        let here = std::env::current_dir().unwrap_or_default();
        let names = names.iter().map(|name| without_colon(name, &here.to_string_lossy()));
        let tables = TableBases::new(names.collect::<Result<Vec<_>, _>>()?.join(":"));
        tables.map(Self).map_err(|error| format!("cannot open the Syzygy tables: {error:?}"))
    }

    /// `None` if a table that is needed cannot be read.
    pub fn result(&self, position: &Position) -> Option<GameResult> {
        let kind = |piece| position.kind(piece).0;
        let en_passant = position.legal_moves().iter().copied().find(|mv| mv.is_en_passant());
        let mover = position.side_to_move();
        let probe = || {
            self.0.probe_wdl(
                position.side(Color::White).0,
                position.side(Color::Black).0,
                kind(Piece::King),
                kind(Piece::Queen),
                kind(Piece::Rook),
                kind(Piece::Bishop),
                kind(Piece::Knight),
                kind(Piece::Pawn),
                en_passant.map_or(0, |mv| mv.to().index() as u32),
                mover == Color::White,
            )
        };
        // It panics if a file cannot be mapped.
        Some(match panic::catch_unwind(AssertUnwindSafe(probe)).ok()?.ok()? {
            WdlProbeResult::Win => GameResult::win_for(mover),
            WdlProbeResult::Loss => GameResult::win_for(!mover),
            WdlProbeResult::CursedWin | WdlProbeResult::Draw | WdlProbeResult::BlessedLoss => {
                GameResult::Draw
            }
        })
    }
}

#[derive(Clone)]
struct Attacks;

fn square(index: u64) -> Square {
    Square::from_index(index as usize)
}

impl EngineAdapter for Attacks {
    fn pawn_attacks(color: pyrrhic_rs::Color, from: u64) -> u64 {
        let color = if color == pyrrhic_rs::Color::White { Color::White } else { Color::Black };
        attacks::pawn(color, square(from)).0
    }

    fn knight_attacks(from: u64) -> u64 {
        attacks::knight(square(from)).0
    }

    fn bishop_attacks(from: u64, occupied: u64) -> u64 {
        Portable.bishop_attacks(square(from), Bitboard(occupied)).0
    }

    fn rook_attacks(from: u64, occupied: u64) -> u64 {
        Portable.rook_attacks(square(from), Bitboard(occupied)).0
    }

    fn queen_attacks(from: u64, occupied: u64) -> u64 {
        Self::bishop_attacks(from, occupied) | Self::rook_attacks(from, occupied)
    }

    fn king_attacks(from: u64) -> u64 {
        attacks::king(square(from)).0
    }
}

/// The prober cuts its list at every colon, even on Windows. There a path needs no drive if that is
/// the drive of the current folder.
fn without_colon<'a>(folder: &'a str, here: &str) -> Result<&'a str, String> {
    let drive = |path: &str| path.split_once(":\\").map(|(drive, _)| drive.to_ascii_uppercase());
    match folder.split_once(':') {
        None => Ok(folder),
        Some((_, rest)) if drive(folder).is_some() && drive(folder) == drive(here) => Ok(rest),
        Some(_) if drive(folder).is_some() => Err(format!(
            "the Syzygy folder {folder} is on another drive; start Rokade from a folder on that drive"
        )),
        Some(_) => Err(format!("the path of the Syzygy folder {folder} must have no colon")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colon_never_cuts_a_folder_in_two() {
        assert_eq!(without_colon("/tb", "/"), Ok("/tb"));
        assert_eq!(without_colon(r"c:\tb", r"C:\Users"), Ok(r"\tb"));
        assert!(without_colon(r"D:\tb", r"C:\Users").unwrap_err().contains("another drive"));
        assert!(without_colon("/a:b/tb", "/a:b").unwrap_err().contains("no colon"));
    }
}
