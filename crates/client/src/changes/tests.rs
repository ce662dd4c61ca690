use super::*;

fn settings(text: &str) -> Vec<String> {
    let all = Wording::of(text).settings.unwrap_or_default();
    all.into_iter().map(|(name, value)| format!("{name}|{value}")).collect()
}

fn labels(text: &str) -> Vec<String> {
    lines(text).into_iter().map(|(_, wording)| wording.label).collect()
}

#[test]
fn names_have_spaces_and_values_have_commas() {
    for (text, expected) in [
        ("a=1,b=-2", &["a|1", "b|-2"][..]),
        (" Skill Level = 3 , Style = Very Wild ", &["Skill Level|3", "Style|Very Wild"]),
        ("Weights=1,2, 3,,4,Next=5", &["Weights|1,2, 3,,4", "Next|5"]),
        (r"Path=C:\a;D:\b;n=1", &[r"Path|C:\a;D:\b", "n|1"]),
        (r#"Net="a=1,b=2",c=3"#, &["Net|a=1,b=2", "c|3"]),
        (r#"a=1,"Pawns (mg, eg)"=2"#, &["a|1", "Pawns (mg, eg)|2"]),
        ("Pawns (mg, eg)=2", &["Pawns (mg, eg)|2"]),
        ("King's Book=it's #1,Log=", &["King's Book|it's #1", "Log|"]),
        ("“Skill\u{a0}Level=−3,Book=a–b”", &["Skill Level|-3", "Book|a–b"]),
        ("textbook", &[]),
    ] {
        assert_eq!(settings(text), expected, "{text}");
    }
}

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    for text in [
        "a=1,b c=-2\nd=3\nmine.toml",
        "# ideas\n\n a = 1 , b c = -2  # why=not\n\n// more\nd=3\t#\nmine.toml # a=b\n",
        "sep=;\nChange;\na=1;b c=-2\n;\nd=3;\nmine.toml;",
        "\ta=1\t\tb c=-2\n\td=3\t\n\tmine.toml",
        "\"# a, b=c\",\"\"\n\"a=1,b c=-2\",\"\"\n\"d=3\",,\n\"mine.toml\",\"\"",
        "\"a=1\";\"b c=-2\"\n'd=3'\n\"\"\"mine.toml\"\"\"",
        "\"a=\"\"1\"\",b c=-2\"\nd=\"3\"\nmine.toml",
        "To try:\n```\n- `a=1,b\u{a0}c=−2`\n• “d\u{200b}=3”\u{2028}* mine.toml\n```",
        "Why;Change;Who\nwhy, not;a=1,b c=-2;me\n;d=3;\nx;mine.toml;",
        "change,note\na=1,b c=-2\nd=3,\"a, b\"\nmine.toml",
        "Value\tName\n\ta=1,b c=-2\n3\td\n\tmine.toml",
        "name,value\na=1,b c=-2\nd, 3\nmine.toml",
    ] {
        assert_eq!(labels(text), ["a=1,b c=-2", "d=3", "mine.toml"], "{text}");
    }
}

#[test]
fn what_may_be_a_misspelt_change_keeps_its_line() {
    let read = lines("\ntempo.mg 3\n# no\na=1\nchanges");
    let read: Vec<_> = read.iter().map(|(line, it)| (*line, it.settings.is_some())).collect();
    assert_eq!(read, [(2, false), (4, true), (5, false)]);
}

#[test]
fn a_sweep_has_a_change_for_each_value() {
    let sweep = |text| Wording::sweep(text).map(|all| all.into_iter().map(|it| it.label));
    assert!(
        sweep("a b = 1, −2,\"3,4\",,5,").unwrap().eq(["a b=1", "a b=-2", "a b=3,4", "", "a b=5"])
    );
    assert!(sweep("1,2").is_none() && sweep("=1,2").is_none());
}

/// For all short texts of the characters that matter.
#[test]
fn a_comment_before_a_list_and_an_empty_cell_after_it_change_nothing() {
    const PARTS: [char; 9] = ['a', '1', '=', ',', ' ', '"', '”', '#', '\n'];
    for number in 0..9_usize.pow(5) {
        let text: String = (0..5).map(|at| PARTS[number / 9_usize.pow(at) % 9]).collect();
        assert_eq!(labels(&format!("# a=1\n{text};")), labels(&text), "{text:?}");
    }
}
