use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use rokade_arena::{Book, MAX_BOOK_BYTES, OpeningRef};
use zip::write::SimpleFileOptions;

use crate::fixtures::{START, book, read_book};

const PGN: &str = "[White \"Réti\"]\n\n1. e4 e5 2. Nf3 *\n\n[Result \"*\"]\n\n1. d4 *\n";
const EPD: &str = "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2\n\
                   rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq d3 c0 \"Réti\";\n";

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn gzipped(content: &[u8]) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(content).unwrap();
    gzip.finish().unwrap()
}

/// The message, from the file's name on.
fn error(content: Vec<u8>) -> String {
    let message = read_book(content).unwrap_err().to_string();
    message[message.find("book.dat").unwrap()..].to_owned()
}

#[test]
fn the_same_openings_have_the_same_digest_however_they_are_saved() {
    let expected = book(PGN).digest();
    for text in [PGN, EPD] {
        let utf16 =
            |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let plain = text.as_bytes();
        let spellings: [Vec<u8>; 15] = [
            text.replace('\n', "\r").into(),
            format!("\n \n{}\u{1a}", text.replace('\n', " \t\n\n")).into(),
            text.trim_end().into(),
            marked.clone().into(),
            marked.repeat(2).into(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(text, u16::to_le_bytes),
            utf16(text, u16::to_be_bytes),
            text.chars().map(|c| c as u8).collect(),
            gzipped(plain),
            zstd::encode_all(plain, 1).unwrap(),
            zipped(&[("any name", plain)]),
            zipped(&[("LICENSE", b"free"), ("b.pgn.gz", &gzipped(plain))]),
            zipped(&[("README", b"hi"), ("a/b.EPD", plain), ("__MACOSX/a/._b.epd", b"\0")]),
        ];
        for (number, bytes) in spellings.into_iter().enumerate() {
            assert_eq!(book(bytes).digest(), expected, "spelling {number} of {text}");
        }
    }
    assert_ne!(book("1. d4 1. e4 e5 2. Nf3").digest(), expected);
}

#[test]
fn the_stored_form_of_a_book_never_changes() {
    let book = book("1. e4 e5 * [FEN \"4k3/8/8/8/8/8/8/RK6 w Q - 3 9\"] 9. O-O-O *");
    let expected = concat!(
        "524b424f4f4b00",
        "01",
        "01",
        "02000000",
        "2bc1686880dffa8f367280fbe48501610234cc0d5a3d00a673def426095f0571",
        "0200",
        "0c073409",
        "0180",
        "0300000000000010560d00000000000000000000000000000000000003000900",
        "0110"
    );
    assert_eq!(hex::encode(book.as_bytes()), expected);
    assert_eq!(book.digest().as_bytes(), &book.as_bytes()[13..45]);
}

#[test]
fn counters_are_kept_but_do_not_make_another_opening() {
    let after_e4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq";
    let (book, report) =
        read_book(format!("{after_e4} e3 hmvc 2; fmvn 4;\n{after_e4} - 0 1;")).unwrap();
    assert_eq!((report.openings, report.duplicates), (1, 1));
    let game = book.opening(&OpeningRef::default()).unwrap();
    assert_eq!(game.position().to_string(), format!("{after_e4} - 2 4"));

    for (tail, counters) in [(" 3 9;", "3 9"), (" hmvc 2; fmvn 4; id \"x\";", "2 4"), ("", "0 1")] {
        let mut pgn = Vec::new();
        read_book(format!("{after_e4} -{tail}")).unwrap().0.write_pgn(&mut pgn).unwrap();
        let pgn = String::from_utf8(pgn).unwrap();
        assert!(pgn.contains(&format!("[FEN \"{after_e4} - {counters}\"]")), "{pgn}");
    }
}

#[test]
fn chess960_is_recognised_from_the_positions() {
    let with = |rights| book(format!("bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w {rights} -"));
    assert!(with("KQkq").is_chess960());
    assert_eq!(with("KQkq").as_bytes(), with("HFhf").as_bytes());
    assert!(!book(START.replace("KQkq", "HAha")).is_chess960());

    let double = |rights| format!("rkrnnqbb/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w {rights} - 0 1");
    assert!(book(format!("{START}\n{}", double("KQkq"))).is_chess960());
    assert_eq!(book(double("KQkq")).as_bytes(), book(double("HFca")).as_bytes());
    assert!(
        book(format!("[FEN \"{}\"] 1. O-O O-O-O", "rk6/p7/8/8/8/8/8/6KR w Ha -")).is_chess960()
    );
}

#[test]
fn a_pgn_gives_its_main_lines_however_it_is_written() {
    let line = "1. e4 d5 2. exd5 c6 3. dxc6 Nf6 4. cxb7 e6 5. bxa8=Q Be7 6. Nf3 O-O";
    let expected = book(format!("{line} *\n\n1. d4 *"));
    for text in [
        format!("{line}\n1. d4"),
        format!("[Result \"1-0\"]\n{line} 1-0\n[Result \"*\"]\n1. d4"),
        format!("[FEN \"{START}\"]\n\n{line} *\n\n1. d4 *"),
        format!("{line} * 1. d4").replace(". ", ".").replace('=', "").replace("O-O", "0-0"),
        format!("{line} * 1. d4")
            .replace("d5 2.", "$1 {a (b} (1. c4 (1. g3) e5) 1... d5?! ; c\n2."),
    ] {
        assert_eq!(book(&text).as_bytes(), expected.as_bytes(), "{text}");
    }
}

#[test]
fn a_cap_on_plies_cuts_the_openings_before_they_are_compared() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let lines = "1. e4 e5 2. Nf3 * 1. e4 e5 2. Bc4 * 1. d4 *";
    std::fs::write(path("a.pgn"), format!("{lines} 1. f3 e5 2. g4 Qh4# 0-1")).unwrap();
    book(format!("{lines} 1. f3 e5 2. g4")).save(path("a.book")).unwrap();
    for name in ["a.pgn", "a.book"] {
        let (capped, report) = Book::read_capped(path(name), Some(2)).unwrap();
        assert_eq!(capped.as_bytes(), book("1. e4 e5 * 1. d4 * 1. f3 e5 *").as_bytes());
        assert_eq!((report.openings, report.duplicates), (3, 1));
        assert_eq!(
            Book::read_capped(path(name), Some(0)).unwrap().0.digest(),
            book(START).digest()
        );
    }
    std::fs::write(path("a.epd"), EPD).unwrap();
    assert_eq!(Book::read_capped(path("a.epd"), Some(1)).unwrap().0.digest(), book(EPD).digest());
}

#[test]
fn errors_name_the_file_the_place_and_the_cause() {
    let two_books = zipped(&[("a.epd", EPD.as_bytes()), ("b.pgn", PGN.as_bytes())]);
    for (content, message) in [
        ("1. d4 *\n1. e4 e5 2. Ka1 Nc6".into(), ", line 2, game 2, move 2: Ka1 is not legal here"),
        (
            "1. d4 *\n\n1. f3 e5\n2. g4 Qh4#".into(),
            ", line 3, game 2: the game is already over, by checkmate",
        ),
        (
            format!("{START}\r\r7k/8/8/8/8/8/8/K7 w - -").into(),
            ", line 3: the game is already over, by insufficient",
        ),
        (
            format!("{START}\n8/8/8/8/8/8/8/K7 w - -").into(),
            ", line 2: impossible position: Black has 0 kings",
        ),
        ("8/8/8/8/8/8/K1k5 w - -".into(), ", line 1: the board has 7 ranks"),
        ("[Variant \"Atomic\"] 1. e4".into(), ", line 1, game 1: the variant \"Atomic\""),
        ("Dear diary".into(), ", line 1, game 1, move 1: `Dear` is not a move"),
        (Vec::new(), ": there are no openings"),
        (" \n# nothing yet\n".into(), ": there are no openings"),
        (b"\x89PNG\r\n\x1a\n\0\0".into(), ", line 3: this is binary data"),
        (gzipped(PGN.as_bytes())[..30].into(), ": the archive cannot be unpacked"),
        ((0..4).fold(PGN.into(), |inner: Vec<u8>, _| gzipped(&inner)), ": the archives are nested"),
        (two_books[..50].into(), ": the archive cannot be unpacked"),
        (two_books, ": the archive must hold one book, but has 2"),
    ] {
        let error = error(content);
        assert!(error.starts_with(&format!("book.dat{message}")), "{error}");
    }
    let missing = Book::read("no/such.epd").unwrap_err().to_string();
    assert!(missing.starts_with("no/such.epd: the file cannot be read"), "{missing}");
}

#[test]
fn a_long_file_keeps_its_order_and_its_line_numbers() {
    let mut epd = Vec::new();
    Book::builtin().write_epd(&mut epd).unwrap();
    assert_eq!(book(&epd).digest(), Book::builtin().digest());
    let faulty = [&epd[..], b"\nfirst fault\n", &epd[..], b"second fault"].concat();
    assert!(error(faulty).starts_with("book.dat, line 60002: a FEN has 4 to 6 fields"));
}

#[test]
fn an_archive_that_unpacks_past_the_limit_is_refused() {
    let mut megabyte = Vec::new();
    io::repeat(b' ').take(1 << 20).read_to_end(&mut megabyte).unwrap();
    let terabyte_of_frames = zstd::encode_all(&megabyte[..], 1).unwrap().repeat(1 << 20);
    assert!(terabyte_of_frames.len() < MAX_BOOK_BYTES);
    let gigabyte_of_members = gzipped(&megabyte).repeat(1 << 10);
    let nested = zipped(&[("a.epd.zst", &terabyte_of_frames[..1 << 20])]);
    // The size that the central directory states is enough to refuse a zip.
    let mut zip = zipped(&[("a.epd", &megabyte)]);
    let directory = zip.windows(4).rposition(|magic| magic == b"PK\x01\x02").unwrap();
    zip[directory + 24..][..4].copy_from_slice(&(1u32 << 30).to_le_bytes());
    for archive in [terabyte_of_frames, gigabyte_of_members, nested, zip] {
        assert!(error(archive).contains("larger than the limit of 256 MiB"));
    }
}

#[test]
fn a_stored_book_with_any_byte_changed_is_refused_or_has_another_sha256() {
    for original in [book(PGN), book(EPD)] {
        let bytes = original.as_bytes();
        assert_eq!(Book::from_bytes(bytes.to_vec()).unwrap().sha256(), original.sha256());
        assert_eq!(Book::from_copy(bytes.to_vec(), original.sha256()).unwrap().len(), 2);
        for at in 0..bytes.len() {
            assert!(Book::from_bytes(bytes[..at].to_vec()).is_err());
            for bit in 0..8 {
                let mut changed = bytes.to_vec();
                changed[at] ^= 1 << bit;
                assert!(Book::from_copy(changed.clone(), original.sha256()).is_err());
                // Only a move counter can change without the digest giving it away.
                if let Ok(other) = Book::from_bytes(changed) {
                    assert_eq!(other.digest(), original.digest());
                    assert_ne!(other.sha256(), original.sha256());
                }
            }
        }
    }
}

#[test]
fn a_saved_book_reads_back_in_every_format() {
    let folder = tempfile::tempdir().unwrap();
    let original = book(format!("{PGN}[FEN \"4k3/8/8/8/8/8/8/RK6 b Q - 3 9\"] 9... Ke7 *"));
    for (name, keeps_moves) in [("a.pgn", true), ("a.EPD", false), ("a.book", true)] {
        original.save(folder.path().join(name)).unwrap();
        let (copy, _) = Book::read(folder.path().join(name)).unwrap();
        assert_eq!(copy.digest(), original.digest());
        assert_eq!(copy.sha256() == original.sha256(), keeps_moves, "{name}");
    }
    let error = original.save(folder.path().join("a.txt")).unwrap_err().to_string();
    assert!(error.contains("must end in .pgn, .epd or .book"), "{error}");
}

#[test]
#[ignore = "needs ../shared/books"]
fn real_books_load_whole() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/books");
    for file in std::fs::read_dir(folder).unwrap() {
        let path = file.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        let mut bytes = std::fs::read(&path).unwrap();
        if name.ends_with(".zip") {
            let mut zip = zip::ZipArchive::new(Cursor::new(std::mem::take(&mut bytes))).unwrap();
            zip.by_index(0).unwrap().read_to_end(&mut bytes).unwrap();
        }
        let marker = if name.contains(".pgn") { "[Result " } else { "/" };
        let entries =
            String::from_utf8_lossy(&bytes).lines().filter(|l| l.contains(marker)).count();

        let (book, report) = Book::read(&path).unwrap();
        assert_eq!(report.openings + report.duplicates, entries, "{name}");
        assert_eq!(book.is_chess960(), name.contains("FRC"), "{name}");
        assert_eq!(Book::from_bytes(book.as_bytes().to_vec()).unwrap().digest(), book.digest());

        let windows = String::from_utf8_lossy(&bytes).lines().collect::<Vec<_>>().join(" \r\n");
        let utf16: Vec<u8> =
            format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let mut epd = Vec::new();
        book.write_epd(&mut epd).unwrap();
        for copy in [utf16, zstd::encode_all(windows.as_bytes(), 1).unwrap(), epd] {
            assert_eq!(read_book(copy).unwrap().0.digest(), book.digest(), "{name}");
        }
    }
}
