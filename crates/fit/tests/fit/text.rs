//! Text forms, and files as people save them.

use std::io::{Read, Write};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rokade_chess::GameResult::{BlackWins, Draw, WhiteWins};
use rokade_fit::{Format, Reader};

use crate::fixtures::{quiet, read, self_play, written};

const BOARD: &str = "4k3/8/8/8/8/8/8/R3K3 w Q -";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn usual_labels_are_read_with_or_without_counters() {
    for (label, score, result) in [
        (" | -35 | 1.0", Some(-35), WhiteWins),
        ("|+7|0", Some(7), BlackWins),
        (" | 99999 | 1/2-1/2", Some(i16::MAX), Draw),
        (" | 12 | 0,5 |", Some(12), Draw),
        ("\t12\t1", Some(12), WhiteWins),
        (",-3,0.5", Some(-3), Draw),
        (" ; \"12\" ; \"0-1\"", Some(12), BlackWins),
        (" | 0.5", None, Draw),
        (" [1.0]", None, WhiteWins),
        (" [0.5] 31", None, Draw),
        (" [0,5]", None, Draw),
        ("; [0-1]", None, BlackWins),
        (" [1]", None, WhiteWins),
        (" c9 \"1-0\";", None, WhiteWins),
        (" id \"a [0.0] | b\"; c9 \"1/2-1/2\";", None, Draw),
        (" 1/2-1/2", None, Draw),
        (" 0-1", None, BlackWins),
        ("\t1.000", None, WhiteWins),
        (" 0,5", None, Draw),
        (",0.0", None, BlackWins),
        ("; \"1-0\";", None, WhiteWins),
    ] {
        for (counters, expected) in [("", "0 1"), (" 3 40", "3 40")] {
            let games = read(format!("{BOARD}{counters}{label}")).unwrap();
            let sample = &games[0].samples[0];
            assert_eq!(sample.position.to_string(), format!("{BOARD} {expected}"), "{label}");
            assert_eq!((sample.score, games[0].result), (score, result), "{label}");
        }
    }
}

#[test]
fn quoted_columns_under_a_header_are_read() {
    assert_eq!(
        read(format!("FEN,score,result\n\"{BOARD}\",\"5\",\"1.0\"")),
        read(format!("{BOARD} | 5 | 1.0"))
    );
}

#[test]
fn bad_line_is_refused_with_its_number_and_the_cause() {
    for (line, message) in [
        (BOARD.to_owned(), "the position has no result"),
        (format!("{BOARD} 0 1"), "the position has no result"),
        (format!("{BOARD} bm Ra8;"), "the position has no result"),
        (format!("{BOARD} [0.7]"), "a result is 1.0, 0.5, 0.0, 1-0, 1/2-1/2 or 0-1, not `0.7`"),
        (format!("{BOARD} | 3 | -1"), "a result is"),
        (format!("{BOARD} c9 \"*\";"), "a result is"),
        (format!("{BOARD} [1."), "a result is"),
        (format!("{BOARD} | 1"), "the line has a score or a result, but not both"),
        (format!("{BOARD} | 0.35 | 1.0"), "a score is a whole number of centipawns, not `0.35`"),
        ("8/8/8/8/8/8/8/K7 w - - [1.0]".into(), "impossible position: Black has 0 kings"),
        ("[Event \"?\"]".into(), "this is PGN"),
        ("\0\u{1}".into(), "this is neither text nor"),
        ("x".repeat(1 << 20), "the line is longer than"),
    ] {
        let error = read(format!("# note\r\n\r\n{BOARD} [1.0]\r\n{line}\r\n")).unwrap_err();
        assert!(error.starts_with(&format!("data, line 4: {message}")), "{error}");
    }
    assert!(read(*b"BZh9\0\0").unwrap_err().starts_with("data: this is packed with bzip2"));
    let missing = Reader::open("no/such.epd".as_ref()).unwrap_err();
    assert!(missing.to_string().starts_with("no/such.epd: "));
}

#[test]
fn games_are_found_again_in_text() {
    let text = String::from_utf8(written(self_play(), Format::Text)).unwrap();
    assert_eq!(read(text.clone()), Ok(quiet(self_play())));

    let without_counters = |line: &str| {
        let fields: Vec<_> = line.split(' ').collect();
        format!("{} [{}]\n", fields[..4].join(" "), fields[9])
    };
    let games = read(text.lines().map(without_counters).collect::<String>()).unwrap();
    let lengths = |games: Vec<rokade_fit::LabelledGame>| -> Vec<_> {
        games.iter().map(|game| game.samples.len()).collect()
    };
    assert_eq!(lengths(games), lengths(quiet(self_play())));
}

#[test]
fn file_reads_the_same_however_it_is_saved() {
    let games = &self_play()[..3];
    let text = format!("# é\n{}", String::from_utf8(written(games, Format::Text)).unwrap());
    let mut files = vec![written(games, Format::Compact)];
    for end in ["\n", "\r\n", "\r", " \t\n\n"] {
        let text = text.replace('\n', end);
        files.push(text.chars().map(|letter| letter as u8).chain([0x1a]).collect());
        for text in [format!("\u{feff}{text}"), text.trim_end().to_owned()] {
            files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
            files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
            files.push(text.into_bytes());
        }
    }
    for file in files {
        let (head, tail) = file.split_at(file.len() / 2);
        let zstd = [head, tail].map(|part| zstd::encode_all(part, 1).unwrap()).concat();
        for bytes in [[gzip(head), gzip(tail)].concat(), zstd, file] {
            assert_eq!(read(bytes), Ok(quiet(games)));
        }
    }
}

#[test]
fn zip_of_either_form_is_read() {
    let games = &self_play()[..2];
    for format in [Format::Text, Format::Compact] {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        zip.start_file("positions", zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&written(games, format)).unwrap();
        assert_eq!(read(zip.finish().unwrap().into_inner()), Ok(quiet(games)));
    }
}

#[test]
fn pipe_that_gives_single_bytes_is_read() {
    struct Trickle(std::vec::IntoIter<u8>);
    impl Read for Trickle {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            Ok(buffer.iter_mut().zip(&mut self.0).map(|(to, from)| *to = from).take(1).count())
        }
    }
    let games = &self_play()[..2];
    let text = String::from_utf8(written(games, Format::Text)).unwrap().replace('\n', "\r\n");
    let compact = written(games, Format::Compact);
    for bytes in [gzip(&compact), compact, text.into_bytes()] {
        let reader = Reader::new("pipe", Trickle(bytes.into_iter())).unwrap();
        assert_eq!(reader.map(Result::unwrap).collect::<Vec<_>>(), quiet(games));
    }
}

#[test]
fn archive_that_is_cut_short_is_an_error() {
    let text = written(&self_play()[..3], Format::Text);
    for bytes in [gzip(&text), zstd::encode_all(&text[..], 1).unwrap()] {
        for length in [bytes.len() / 2, bytes.len() - 1] {
            let error = read(&bytes[..length]).unwrap_err();
            assert!(error.contains("cut short"), "{error}");
        }
    }
}

#[test]
fn garbled_line_is_read_or_gives_a_printable_error() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for label in [" 0 1 | 35 | 0.5", " [1.0]", " c9 \"1-0\";", " ½-½"].repeat(1_000) {
        let mut line = format!("{BOARD}{label}").into_bytes();
        for _ in 0..=rng.next_u32() % 3 {
            let at = rng.next_u32() as usize % line.len();
            line[at] = rng.next_u32() as u8;
        }
        if let Err(error) = read(line) {
            assert!(!error.contains(char::is_control), "{error:?}");
        }
    }
}
