//! An `option` line, whose fields come in any order and whose name may have any word in it.

use super::{OptionKind, UciOption};

const TYPES: [&str; 5] = ["check", "spin", "combo", "button", "string"];
const FIELDS: [&str; 5] = ["name", "default", "min", "max", "var"];
/// The most words of a name after which fields are looked for.
const MAX_NAME_WORDS: usize = 100;

/// Reads the words after `option`. A string's default comes with it.
pub(super) fn parse(words: &[&str]) -> Option<(UciOption, Option<String>)> {
    let start = words.iter().position(|&word| word == "name")? + 1;
    let at = type_position(words, start)?;
    let kind = words[at + 1].to_ascii_lowercase();
    let (name, mut fields) = match at > start {
        true => (&words[start..at], [&words[..start - 1], &words[at + 2..]].concat()),
        false => (&words[start..], [&words[..at], words.get(at + 2..start - 1)?].concat()),
    };
    let ends_the_name = |&end: &usize| are_missing_fields(&name[end..], &kind, &fields);
    let end = (1..name.len().min(MAX_NAME_WORDS)).find(ends_the_name).unwrap_or(name.len());
    fields.extend(&name[end..]);

    let default = fields.iter().position(|&word| word == "default").filter(|_| kind == "string");
    let kind = match kind.as_str() {
        "check" => OptionKind::Check,
        "spin" => spin(&fields).unwrap_or(OptionKind::Text),
        "combo" => OptionKind::Combo { choices: choices(&fields) },
        "button" => OptionKind::Button,
        _ => OptionKind::Text,
    };
    let option = UciOption { name: name[..end].join(" "), kind };
    (end > 0).then(|| (option, default.map(|at| unquoted(&fields[at + 1..].join(" ")))))
}

/// UCI has no quotes, but some engines put them around a default.
fn unquoted(text: &str) -> String {
    let within = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    within('"').or_else(|| within('\'')).unwrap_or(text).to_owned()
}

/// The `type` that is no part of the name, which begins at `name`.
fn type_position(words: &[&str], name: usize) -> Option<usize> {
    let all = || (0..words.len() - 1).filter(|&at| words[at] == "type" && at != name);
    let is_known = |&at: &usize| TYPES.iter().any(|it| it.eq_ignore_ascii_case(words[at + 1]));
    let ends_there = |&at: &usize| words.get(at + 2).is_none_or(|next| FIELDS.contains(next));
    (all().find(|at| is_known(at) && ends_there(at)))
        .or_else(|| all().find(is_known))
        .or_else(|| all().find(ends_there))
}

/// Whether `words` are fields that suit this type and that the rest of the line lacks.
fn are_missing_fields(words: &[&str], kind: &str, others: &[&str]) -> bool {
    let is_missing = |field: &str| FIELDS.contains(&field) && !others.contains(&field);
    match (kind, words) {
        ("check", ["default", _]) | ("string" | "combo", ["default", ..]) => is_missing("default"),
        ("combo", ["var", _, ..]) => is_missing("var"),
        ("check" | "string" | "combo" | "button", _) => false,
        _ => words.chunks(2).all(|pair| {
            matches!(pair, [field, number] if is_missing(field) && number.parse::<f64>().is_ok())
        }),
    }
}

fn choices(fields: &[&str]) -> Vec<String> {
    let mut choices: Vec<_> = fields.split(|&word| word == "var").skip(1).collect();
    // A `default` that does not lead follows a choice. A choice may itself be that word.
    if fields.first() != Some(&"default") {
        let cut =
            |choice: &[&str]| (1..choice.len().max(1) - 1).find(|&at| choice[at] == "default");
        if let Some((choice, at)) = choices.iter_mut().find_map(|it| cut(it).map(|at| (it, at))) {
            *choice = &choice[..at];
        }
    }
    choices.iter().map(|words| words.join(" ")).collect()
}

fn spin(fields: &[&str]) -> Option<OptionKind> {
    let number = |key: &str, absent: i64| match fields.windows(2).find(|pair| pair[0] == key) {
        // By way of a wider type, since some engines give the greatest unsigned number as a limit.
        Some(pair) => Some(pair[1].parse::<i128>().ok()?.clamp(i64::MIN.into(), i64::MAX.into())),
        None => Some(absent.into()),
    };
    let (min, max) = (number("min", i64::MIN)? as i64, number("max", i64::MAX)? as i64);
    let default = number("default", min.max(0))? as i64;
    (min <= max).then_some(OptionKind::Spin { default, min, max })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(line: &str) -> Option<(String, OptionKind, Option<String>)> {
        let (option, default) = parse(&line.split(' ').collect::<Vec<_>>())?;
        Some((option.name, option.kind, default))
    }

    fn orders(fields: &[&str]) -> Vec<String> {
        let led_by = |at: usize| {
            let rest = orders(&[&fields[..at], &fields[at + 1..]].concat());
            rest.into_iter().map(move |rest| format!("{} {rest}", fields[at]).trim().to_owned())
        };
        if fields.is_empty() {
            vec![String::new()]
        } else {
            (0..fields.len()).flat_map(led_by).collect()
        }
    }

    #[test]
    fn fields_may_come_in_any_order() {
        let choices = vec!["Solid".to_owned(), "Very Wild".to_owned()];
        let spin = OptionKind::Spin { default: 4, min: -1, max: 8 };
        let cases: [(&[_], _, _); 5] = [
            (&["type spin", "default 4", "min -1", "max 8"], spin, None),
            (&["type check", "default true"], OptionKind::Check, None),
            (&["type button"], OptionKind::Button, None),
            (&["type string", "default my net.bin"], OptionKind::Text, Some("my net.bin".into())),
            (
                &["type combo", "default Very Wild", "var Solid var Very Wild"],
                OptionKind::Combo { choices },
                None,
            ),
        ];
        for (fields, kind, default) in cases {
            let expected = Some(("Null min depth".to_owned(), kind, default));
            for line in orders(&[fields, &["name Null min depth"]].concat()) {
                assert_eq!(parsed(&line), expected, "{line}");
            }
        }
    }

    #[test]
    fn quotes_around_a_default_are_no_part_of_it() {
        for (written, meant) in [("\"my net.bin\"", "my net.bin"), ("'a'", "a"), ("\"", "\"")] {
            let default = parsed(&format!("name Net type string default {written}")).unwrap().2;
            assert_eq!(default.as_deref(), Some(meant));
        }
    }

    #[test]
    fn a_name_or_a_choice_may_have_the_words_of_fields_in_it() {
        for name in ["Book name", "Use default book", "LMR max 3", "Node type check", "type", "a=b"]
        {
            for rest in ["spin default 1 min 0 max 2", "string default x", "check default true"] {
                assert_eq!(parsed(&format!("name {name} type {rest}")).unwrap().0, name);
            }
        }
        let choices = vec!["default".to_owned(), "the default one".to_owned()];
        let line = "name Style type combo default default var default var the default one";
        assert_eq!(parsed(line).unwrap().1, OptionKind::Combo { choices });
        for broken in ["name", "type name", "type spin name", "name type", "type spin"] {
            assert_eq!(parsed(broken), None, "{broken}");
        }
    }
}
