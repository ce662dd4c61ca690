//! Parameters, their sets and their files.

use std::collections::HashSet;

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use rokade_engine::{ParamError, ParamSet, params};

fn with(changes: &[(&str, i32)]) -> ParamSet {
    ParamSet::from_stored(changes.iter().copied()).unwrap().0
}

#[test]
fn declarations_are_sound() {
    let names: HashSet<_> = params::all().iter().map(|info| info.name).collect();
    assert_eq!(names.len(), params::all().len());
    for info in params::all() {
        assert!((info.min..=info.max).contains(&info.default), "{info:?}");
        assert!((1..=info.max - info.min).contains(&info.step), "{info:?}");
        assert!(
            info.name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'_'))
        );
        let mut prefixes = info.name.match_indices('.').map(|(end, _)| &info.name[..end]);
        assert!(prefixes.all(|prefix| !names.contains(prefix)), "{info:?}");
    }
}

#[test]
fn piece_may_be_worth_a_third_to_twice_its_textbook_value() {
    for info in params::select("material.*") {
        let textbook = ParamSet::textbook().get(info.name).unwrap();
        assert_eq!((info.min, info.max), (textbook / 3, textbook * 2), "{info:?}");
    }
}

#[test]
fn wildcards_select_whole_names() {
    for (pattern, count) in [
        ("material.*", 10),
        ("ma*.queen.mg", 1),
        ("m*l.*.eg", 5),
        ("tempo.mg", 1),
        ("tempo", 0),
        ("tempo.m*mg", 0),
        ("**", params::all().len()),
    ] {
        assert_eq!(params::select(pattern).len(), count, "{pattern}");
    }
}

#[test]
fn misspelt_name_suggests_the_nearest() {
    for (name, nearest) in [
        ("material.knigth.mg", "material.knight.mg"),
        ("Material.Rook.EG", "material.rook.eg"),
        ("material.bishop", "material.bishop.mg"),
        ("lmr.base", "search.lmr.base"),
    ] {
        let error = ParamSet::default().set(name, 300).unwrap_err();
        assert_eq!(error, ParamError::Unknown { name: name.into(), nearest });
    }
}

#[test]
fn value_out_of_range_names_the_range_and_changes_nothing() {
    let mut params = ParamSet::default();
    let error = params.set("material.knight.mg", (1 << 32) + 300).unwrap_err();
    assert_eq!(error.to_string(), "`material.knight.mg` must be from 100 to 600, not 4294967596");
    assert_eq!(params, ParamSet::default());
}

#[test]
fn sets_round_trip_through_storage_and_toml() {
    for set in [ParamSet::default(), ParamSet::textbook(), with(&[("psqt.king.a1.eg", -400)])] {
        assert_eq!(ParamSet::from_stored(set.iter()), Ok((set.clone(), vec![])));
        assert_eq!(ParamSet::from_toml(set.to_toml().as_bytes()), Ok((set, vec![])));
    }
}

#[test]
fn file_reads_the_same_however_it_is_spelt_and_saved() {
    let expected = with(&[("material.knight.mg", 320), ("mobility.rook.3.eg", -7)]);
    for text in [
        "material.knight.mg = 320\nmobility.rook.3.eg = -7\n",
        "format = 1\n\"material.knight.mg\" = 320.0 # é\n\n'mobility.rook.3.eg' = -7",
        "[material.knight]\nmg = +3_20\n[mobility]\nrook = { 3.eg = -7e0 }\n",
    ] {
        for text in [text.to_owned(), text.replace('\n', "\r\n"), text.replace('\n', "\r")] {
            let latin1 = text.chars().map(|letter| letter as u8).collect();
            let mut files: Vec<Vec<u8>> = vec![latin1];
            for text in [format!("\u{FEFF}{text}"), text] {
                files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
                files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
                files.push(text.into_bytes());
            }
            for file in files {
                assert_eq!(ParamSet::from_toml(&file), Ok((expected.clone(), vec![])), "{file:?}");
            }
        }
    }
}

#[test]
fn bad_file_is_refused_with_the_line_and_the_cause() {
    for (text, message) in [
        (
            "\n[material]\nknigt.mg = 1",
            "line 3: there is no parameter `material.knigt.mg`; did you",
        ),
        ("tempo.mg = 1\r\ntempo.eg = 999", "line 2: `tempo.eg` must be from -400 to 400"),
        ("tempo.mg = 1.5", "line 1: `tempo.mg` must be a whole number"),
        ("tempo.mg = nan", "line 1: `tempo.mg` must be a whole number"),
        ("tempo.mg = \"1\"", "line 1: `tempo.mg` must be a whole number"),
        ("tempo.mg = 1\n\"tempo.mg\" = 2", "line 2: `tempo.mg` is set twice"),
        ("# fine\ntempo.mg 1", "line 2: not valid TOML"),
        (
            "new.name = 1\nformat = 2",
            "line 2: the file has format 2, and this version reads format 1",
        ),
        (&" ".repeat(params::MAX_FILE_BYTES + 1), "a parameter file may have at most"),
    ] {
        let error = ParamSet::from_toml(text.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn deep_nesting_is_refused() {
    for text in ["a.".repeat(100_000) + "a = 1", "a = {".repeat(100_000), "a = [".repeat(100_000)] {
        assert!(ParamSet::from_toml(text.as_bytes()).is_err());
    }
}

#[test]
fn garbled_file_is_read_or_gives_a_printable_error() {
    let mut rng = ChaCha8Rng::seed_from_u64(6);
    for _ in 0..1_000 {
        let mut file = b"format = 1\n[material]\nknight = { mg = 320.0, 'eg' = 0x140 }\n".to_vec();
        for _ in 0..=rng.next_u32() % 3 {
            let at = rng.next_u32() as usize % file.len();
            file[at] = rng.next_u32() as u8;
        }
        if let Err(error) = ParamSet::from_toml(&file) {
            assert!(!error.to_string().contains(char::is_control), "{error:?}");
        }
    }
}
