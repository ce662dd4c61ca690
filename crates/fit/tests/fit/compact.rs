//! The compact form.

use rokade_chess::Position;
use rokade_fit::Format;

use crate::fixtures::{chess960, quiet, read, self_play, won_by_white, written};

#[test]
fn games_read_back_as_written_in_under_ten_bytes_a_position() {
    let (bytes, games) = (written(self_play(), Format::Compact), quiet(self_play()));
    assert!(bytes.len() < 10 * games.iter().map(|game| game.samples.len()).sum::<usize>());
    assert_eq!(read(bytes), Ok(games));
}

#[test]
fn chess960_survives_both_forms() {
    let games: Vec<_> = (0..20).map(chess960).collect();
    assert!(games.iter().any(|(_, record)| record.moves.iter().any(|m| m.mv.is_castling())));
    for format in [Format::Compact, Format::Text] {
        assert_eq!(read(written(&games, format)), Ok(quiet(&games)), "{format:?}");
    }
}

#[test]
fn layout_is_the_documented_one() {
    let start = Position::start();
    let game = won_by_white(&start.to_string(), vec![(start.parse_san("e4").unwrap(), Some(25))]);
    let block = [&[1, 0, 2][..], &start.pack(), &[25, 0, 0x0c, 0x07]].concat();
    let checksum = crc32fast::hash(&block).to_le_bytes();
    let expected = [&b"\x89Rokade\x01"[..], &block, &checksum, &[0, 0], &1_u64.to_le_bytes()];
    assert_eq!(written(&[game], Format::Compact), expected.concat());
}

#[test]
fn joined_files_read_as_one() {
    let games = &self_play()[..4];
    let parts = [&games[..1], &[], &games[1..]].map(|part| written(part, Format::Compact));
    assert_eq!(read(parts.concat()), Ok(quiet(games)));
}

#[test]
fn file_cut_anywhere_is_an_error() {
    let bytes = written(&self_play()[..2], Format::Compact);
    for length in 1..bytes.len() {
        let error = read(&bytes[..length]).unwrap_err();
        assert!(error.starts_with("data, game ") && error.contains("cut short"), "{error}");
    }
}

#[test]
fn any_changed_bit_is_an_error() {
    let bytes = written(&self_play()[..2], Format::Compact);
    for bit in 0..8 * bytes.len() {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(read(damaged).is_err(), "bit {bit}");
    }
}

#[test]
fn error_names_the_game_and_its_offset() {
    let second = written(&self_play()[..1], Format::Compact).len() - 10;
    let mut bytes = written(&self_play()[..2], Format::Compact);
    bytes[second + 5] ^= 1;
    let expected = format!("data, game 2, at byte {second}: the file is damaged (the checksum");
    assert!(read(bytes.clone()).unwrap_err().starts_with(&expected));
    bytes[7] = 2;
    assert!(read(bytes).unwrap_err().contains("has format 2, and this version reads format 1"));
}
