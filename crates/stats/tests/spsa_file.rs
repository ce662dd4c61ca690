//! Lists of parameters, as people paste and save them.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rokade_stats::spsa::{MAX_FILE_BYTES, Parameter, ParseError, parse};

const LIST: &str = "Move Overhead,10,0,5000,2.5,0.002\nBonus[1][2],-30.5,-100,100,10,0.002\n";

fn expected() -> Vec<Parameter> {
    let parameter = |name: &str, [start, min, max, c_end]: [f64; 4]| Parameter {
        name: name.into(),
        start,
        min,
        max,
        c_end,
        r_end: 0.002,
        fractional: false,
    };
    vec![
        parameter("Move Overhead", [10.0, 0.0, 5000.0, 2.5]),
        parameter("Bonus[1][2]", [-30.5, -100.0, 100.0, 10.0]),
    ]
}

fn error(text: &str) -> String {
    parse(text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn every_way_to_write_a_list_gives_the_same_parameters() {
    let each = |change: fn(&str) -> String| LIST.lines().map(change).collect::<Vec<_>>().join("\n");
    let texts = [
        LIST.into(),
        LIST.replace(',', " , "),
        LIST.replace(',', ",\t"),
        LIST.replace(',', "\t,\t"),
        LIST.replace(',', ",\u{a0}"),
        LIST.replace(',', "\t"),
        LIST.replace(',', "\t\t"),
        LIST.replace(',', "   "),
        LIST.replace(',', ";"),
        LIST.replace(',', ";").replace('.', ","),
        LIST.replace(',', "\t").replace('.', ","),
        LIST.replace('\n', "\r\n"),
        LIST.replace('\n', "\r"),
        LIST.replace('\n', ",,\n\n,,,,,\n  "),
        LIST.replace('\n', " # wide, for now; see\tbelow\n// Old,1,0,2,1,1\n"),
        LIST.replace('-', "−").replace("0.002", "2e-3"),
        LIST.replace('-', "\u{2011}").replace(' ', "\u{202f}").replace(',', "\u{2060},\u{200e}"),
        each(|line| format!("„{}“", line.replace(',', "“,„"))),
        format!("\u{feff}{LIST}"),
        format!("```\n{LIST}```"),
        format!("param, start, min, max, c_end, r_end\n{LIST}"),
        format!("Name\tType\tValue\tMinimum\tMaximum\tC_end\tR_end\n{LIST}"),
        format!("Stockfish 17.1 by the Stockfish developers (see AUTHORS file)\n{LIST}"),
        format!("Stockfish 11 64 POPCNT by T. Romstad, M. Costalba, J. Kiiski\n{LIST}"),
        each(|line| format!("\"{line}\"")),
        each(|line| format!("\"{}\"", line.replace(',', "\",\""))),
        each(|line| format!("'{}'", line.replace(',', "', '"))),
        each(|line| line.replacen(',', ", int, ", 1)),
        each(|line| line.replacen(',', " INT ", 1).replace(',', " ")),
    ];
    for text in texts {
        assert_eq!(parse(text.as_bytes()), Ok(expected()), "{text:?}");
    }
}

#[test]
fn utf16_and_latin1_are_read() {
    for text in [LIST.into(), format!("\u{feff}{LIST}")] {
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<_> = text.encode_utf16().flat_map(unit).collect();
            assert_eq!(parse(&bytes), Ok(expected()));
        }
    }
    assert_eq!(parse(&[b"# r\xe9glage\n", LIST.as_bytes()].concat()), Ok(expected()));
}

#[test]
fn only_a_float_is_fractional() {
    let list = parse(b"a, float, .5, 0, 1, .1, .002\nb, int, 5.0, 0.0, 9.0, 1.0, .002").unwrap();
    assert_eq!([list[0].fractional, list[1].fractional], [true, false]);
}

#[test]
fn names_keep_their_marks() {
    for (written, name) in [
        ("\"a, b\"", "a, b"),
        ("Table[1,2]", "Table[1,2]"),
        ("Rule #2", "Rule #2"),
        ("Open[", "Open["),
        ("King's Safety (cp)", "King's Safety (cp)"),
        ("Reduce by", "Reduce by"),
        ("min", "min"),
    ] {
        assert_eq!(parse(format!("{written} ,1,0,2,1,1").as_bytes()).unwrap()[0].name, name);
    }
}

#[test]
fn a_wrong_line_is_named_and_never_skipped() {
    for (line, problem) in [
        ("a,1,0,2,1", "\"a\" is followed by 4 values, not 5"),
        ("a, 12", "\"a\" is followed by 1 value, not 5"),
        ("Reduce by two, 12", "\"Reduce by two\" is followed by 1 value, not 5"),
        ("a,1,0,2,1,0,002", "\"a\" is followed by 6 values, not 5"),
        ("a,1,,2,1,1", "min must be a number"),
        ("a,one,0,2,1,1", "start must be a number"),
        ("a\t1\t0\t2,000\t1\t1", "max must be a number"),
        ("a,bool,1,0,2,1,1", "\"bool\" is not a type"),
        ("a,1,0,2,0,1", "a: c_end must be above 0"),
        ("a,1,0,2,nan,1", "a: c_end must be a number"),
        ("a,1,3,2,1,1", "a: min 3 is above max 2"),
        ("a\x1b[2J],1,0,2,1,1", "\"a\\u{1b}[2J]\" is not a name"),
        ("name,min,max,start,c_end,r_end", "these are not the columns"),
        ("name,start,min,max,r_end,c_end", "these are not the columns"),
    ] {
        let message = error(&format!("# mine\r\n\r\n{line}\r\n{LIST}"));
        assert!(message.starts_with(&format!("line 3: {problem}")), "{message}");
    }
    let twice = error(&format!("{LIST}move overhead,1,0,2,1,1"));
    assert_eq!(twice, "line 3: move overhead is also on line 1: remove one");
}

#[test]
fn empty_and_huge_lists_are_refused() {
    assert_eq!(parse(b"# nothing\n"), Err(ParseError::Empty));
    assert_eq!(parse(&vec![b'\n'; MAX_FILE_BYTES + 1]), Err(ParseError::TooLarge));
    let list = |count| (0..count).map(|i| format!("p{i},1,0,2,1,1\n")).collect::<String>();
    assert_eq!(parse(list(10000).as_bytes()).unwrap().len(), 10000);
    assert!(error(&list(10001)).starts_with("line 10001: a tune may have at most 10000"));
}

#[test]
fn a_damaged_list_gives_valid_parameters_or_an_error() {
    const MARKS: &[u8] = b",;\t \"'#/[]().-e0\r\n\0\xe2\xff";
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..5000 {
        let mut bytes = LIST.as_bytes().to_vec();
        for _ in 0..=rng.next_u32() % 6 {
            bytes[rng.next_u32() as usize % LIST.len()] =
                MARKS[rng.next_u32() as usize % MARKS.len()];
        }
        match parse(&bytes) {
            Ok(list) => assert!(list.iter().all(|parameter| parameter.validate().is_ok())),
            Err(error) => assert!(!error.to_string().contains(char::is_control)),
        }
    }
}
