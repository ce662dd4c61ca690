//! A file gives the same text and lines however it was saved.

use std::io::{self, Cursor, Read, Write};
use std::sync::atomic::Ordering::Relaxed;

use rokade_input::{Error, Input, Rules, decode};
use zip::CompressionMethod::{self, Deflated, Stored};
use zip::write::SimpleFileOptions;

const RULES: Rules = Rules { max_bytes: Some(1 << 20), extensions: &["pgn"] };
const TEXT: &str = "Réti\n\n1. Nf3 ½\n";

fn zipped(method: CompressionMethod, files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn gzipped(content: &[u8]) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(content).unwrap();
    gzip.finish().unwrap()
}

fn packings(plain: &[u8]) -> Vec<Vec<u8>> {
    let zstd = zstd::encode_all(plain, 1).unwrap();
    let (first, second) = plain.split_at(plain.len() / 2);
    vec![
        plain.to_vec(),
        [gzipped(first), gzipped(second)].concat(),
        // `pzstd` begins with a frame that is skipped.
        [b"\x50\x2a\x4d\x18\x04\0\0\0size", &zstd[..]].concat(),
        zipped(Stored, &[("any name", plain)]),
        zipped(Deflated, &[("README", b"hi"), ("a/b.PGN", plain), ("__MACOSX/a/._b.pgn", b"\0")]),
        gzipped(&zipped(Deflated, &[("LICENSE", b"free"), ("b.pgn.zst", &zstd)])),
        zstd,
    ]
}

/// A pipe that gives one byte at a time.
struct Trickle(Cursor<Vec<u8>>);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(1).read(buffer)
    }
}

/// As a file and as a pipe.
fn inputs(bytes: &[u8]) -> [Result<Input, Error>; 2] {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    [Input::open(file.path(), RULES), Input::new(Trickle(Cursor::new(bytes.to_vec())), RULES)]
}

fn lines(input: Input) -> Result<Vec<String>, (u64, Error)> {
    let (mut lines, mut all) = (input.into_lines(20), Vec::new());
    loop {
        match lines.next_line() {
            Ok(Some(line)) => all.push(line.into_owned()),
            Ok(None) => return Ok(all),
            Err(error) => return Err((lines.number(), error)),
        }
    }
}

fn assert_refused(bytes: &[u8], cause: &str) {
    for input in inputs(bytes) {
        let error = input.and_then(Input::into_text).expect_err(cause).to_string();
        assert!(error.starts_with(cause), "{error}");
    }
}

#[test]
fn half_a_character_at_the_end_is_dropped_at_every_length() {
    for length in 1..100 {
        let text = "王".repeat(length) + "\n";
        let marked = format!("\u{feff}{text}");
        let file: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).chain([0x1a]).collect();
        assert_eq!(decode(&file), text);
        for input in inputs(&file) {
            assert_eq!(input.unwrap().into_text().unwrap(), text);
        }
    }
}

#[test]
fn the_encoding_the_line_ends_and_the_packing_make_no_difference() {
    let mut files = Vec::new();
    for text in ["\n", "\r\n", "\r"].map(|end| TEXT.replace('\n', end)) {
        files.push(text.chars().map(|letter| letter as u8).collect());
        for text in [format!("\u{feff}{text}"), text] {
            files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
            files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
            files.push(text.into_bytes());
        }
    }
    for file in files {
        assert_eq!(decode(&file), TEXT, "{file:?}");
        for packed in packings(&file) {
            for input in inputs(&packed) {
                assert_eq!(input.unwrap().into_text().unwrap(), TEXT, "{packed:?}");
            }
            for input in inputs(&packed) {
                assert_eq!(lines(input.unwrap()).unwrap(), ["Réti", "", "1. Nf3 ½"]);
            }
        }
    }
}

#[test]
fn latin1_does_not_spoil_the_utf8_beside_it() {
    assert_eq!(decode(b"R\xc3\xa9ti \x93r\xe9glage\x94"), "Réti “réglage”");
}

#[test]
fn a_stray_byte_at_the_end_is_dropped() {
    assert_eq!(decode(b"e4\r\n\x1a"), "e4\n");
    assert_eq!(decode(b"\xff\xfee\x004\x00\n"), "e4");
}

#[test]
fn a_long_file_is_whole_and_its_progress_stays_within_its_size() {
    let plain: Vec<u8> = (0..30_000).flat_map(|line| format!("{line}\r\n").into_bytes()).collect();
    for packed in packings(&plain) {
        for input in inputs(&packed).map(Result::unwrap) {
            let bytes_read = input.bytes_read();
            assert_eq!(input.into_bytes().unwrap(), plain);
            let count = bytes_read.load(Relaxed) as usize;
            assert!((packed.len() / 2..=packed.len()).contains(&count), "{count}");
        }
    }
}

#[test]
fn a_file_is_refused_past_its_limit_however_it_is_packed() {
    let most = vec![b' '; 1 << 20];
    for packed in packings(&[&most[..], b" "].concat()) {
        assert_refused(&packed, "the file is larger than the limit of 1 MiB");
    }
    inputs(&gzipped(&most)).into_iter().for_each(|it| assert!(it.unwrap().into_text().is_ok()));
}

#[test]
fn an_archive_that_cannot_be_used_is_refused_with_the_cause() {
    let mut changed = zipped(Stored, &[("a", TEXT.as_bytes())]);
    let at = changed.windows(3).position(|bytes| bytes == b"Nf3").unwrap();
    changed[at + 1] = b'c';
    assert_refused(&changed, "the archive cannot be unpacked: the checksum is wrong");
    for packed in &packings(TEXT.as_bytes())[1..] {
        assert_refused(&packed[..packed.len() - 5], "the archive cannot be unpacked");
    }
    let two = zipped(Stored, &[("a.pgn", b"1"), ("b.pgn", b"2"), ("c.txt", b"3")]);
    assert_refused(&two, "the archive must hold one file, but has 2");
    let deep = (0..3).fold(TEXT.into(), |inner: Vec<u8>, _| gzipped(&inner));
    assert_refused(&zipped(Stored, &[("a", &deep)]), "the archives are nested more than 3 deep");
    assert_refused(b"\xfd7zXZ\0\0\x04", "this is packed with xz; unpack it first");
    assert_refused(&gzipped(&[&[0; 257][..], b"ustar\0"].concat()), "this is packed with tar");
}

#[test]
fn text_with_the_signature_of_an_archive_is_text() {
    for text in ["BZhistory, 1, 0, 2, 1, 1".to_owned(), format!("{:256}mustard", "")] {
        for input in inputs(text.as_bytes()) {
            assert_eq!(input.unwrap().into_text().unwrap(), text);
        }
    }
}

#[test]
fn a_binary_or_endless_line_is_refused_with_its_number() {
    let binary = Input::new(&b"one\r\ntwo\rth\0ree"[..], RULES).unwrap();
    assert!(matches!(lines(binary), Err((3, Error::Binary))));
    let endless = Input::new(b"one\n".chain(io::repeat(b'x')), RULES).unwrap();
    assert!(matches!(lines(endless), Err((2, Error::LongLine(20)))));
}
