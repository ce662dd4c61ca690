//! The node count that a commit message states.

use std::cmp::Reverse;

/// What Markdown puts around a word or a number.
const EMPHASIS: [char; 3] = ['*', '_', '`'];
/// A bench that follows one of these is another commit's.
const OTHER_COMMITS: [&str; 8] =
    ["base", "baseline", "main", "master", "old", "parent", "prev", "previous"];
/// The rows of a result block that have text of the user's, such as the name of a branch.
const RESULT_ROWS: [&str; 6] = ["base", "change", "dev", "name", "player", "players"];
/// A number with one of these after it is no count of nodes.
const UNITS: [&str; 12] =
    ["%", "elo", "k", "knps", "m", "million", "mnps", "ms", "nps", "s", "seconds", "x"];
/// What `git merge --squash` writes before the messages that it joins, newest first.
const SQUASHED: &str = "squashed commit of the following:";

/// The last `Bench: N` that starts a line, or else the last one anywhere, but never one that
/// belongs to a pasted result.
pub(super) fn stated_in(message: &str) -> Option<u64> {
    let message = rokade_input::pasted::plain(message).to_ascii_lowercase();
    // The subject of a revert quotes that of the commit which it undoes.
    let message = match message.split_once('\n').unwrap_or((&message, "")) {
        (subject, body) if subject.starts_with("revert \"") => body,
        _ => &message,
    };
    match message.split_once(SQUASHED) {
        Some((own, joined)) => best(own).or_else(|| joined.split("\ncommit ").find_map(best)),
        None => best(message),
    }
}

fn best(message: &str) -> Option<u64> {
    let (mut found, mut start, mut is_fenced) = (Vec::new(), 0, false);
    for line in message.split_inclusive('\n') {
        is_fenced ^= line.matches("```").count() % 2 == 1;
        // A line with more is no statement, and would take quadratic time.
        for (at, word) in line.match_indices("bench").take(16) {
            let (before, after) = (&line[..at], line[at + word.len()..].trim_end());
            if starts_word(before) && !is_foreign(&message[..start + at], before, after) {
                // A code host lists the subjects that it squashes after `* `.
                let leads = !before.contains(|c: char| c.is_alphanumeric() || c == '>')
                    || before.starts_with("* ");
                found.extend(count(after).map(|count| (leads && !is_fenced, count)));
            }
        }
        start += line.len();
    }
    found.into_iter().rev().min_by_key(|&(leads, _)| Reverse(leads)).map(|(_, count)| count)
}

/// Not within a word, a path, an address or a flag.
fn starts_word(before: &str) -> bool {
    let word = before.rsplit(char::is_whitespace).next().unwrap_or_default();
    !word.ends_with(char::is_alphanumeric) && !word.contains('/') && !word.starts_with("--")
}

/// Whether this bench is a pasted result's or another commit's. `earlier` is all the text before
/// it, since an editor may have wrapped a result's lines.
fn is_foreign(earlier: &str, before: &str, after: &str) -> bool {
    let mut words = earlier.split_whitespace().rev().filter(|&word| word != ">");
    // Rokade's `commit 0123456789ab, bench 5`.
    let id = words.next().and_then(|word| word.strip_suffix(','));
    let follows_commit = id.is_some_and(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()))
        && words.next() == Some("commit");
    let row = before.trim_start_matches([' ', '\t', '>']);
    let in_row = row.split_once("  ").is_some_and(|(heading, _)| RESULT_ROWS.contains(&heading))
        || ["options: ", "arguments: "].iter().any(|list| row.starts_with(list));
    let near = before.trim_end_matches([' ', '\t', '-', '_', '*', '`']).trim_end_matches("'s");
    let last = near.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    // OpenBench's page has the rows `Dev Bench` and `Base Bench`.
    let in_page = last == "dev" && !after.contains([':', '=']);
    // `Merge main bench 5` is a subject, but `main bench: 5` is about main.
    let is_about_other = OTHER_COMMITS.contains(&last)
        && !near[..near.len() - last.len()].trim_end().ends_with(char::is_alphanumeric);
    follows_commit || in_row || in_page || is_about_other
}

/// The count in what follows the word `bench` on its line.
fn count(after: &str) -> Option<u64> {
    // As in `Bench (depth 13): 5`.
    let remark = after.trim_start().strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let after = remark.map(|(_, rest)| rest).filter(|rest| rest.starts_with(':')).unwrap_or(after);
    let (separator, text) = after.split_at(after.find(|c: char| c.is_ascii_digit())?);
    let marks = |c: char| " \t:=|->→".contains(c) || EMPHASIS.contains(&c);
    let is_filler = |word| matches!(word, "" | "is" | "now" | "nodes" | "signature");
    // `bench-2` and `bench_2` are names.
    if !separator.contains([' ', '\t', ':', '=', '|']) || !separator.split(marks).all(is_filler) {
        return None;
    }
    let (mut nodes, mut rest) = number(text)?;
    if let Some(new) = ["->", "=>", "→"].iter().find_map(|to| rest.trim_start().strip_prefix(to))
    {
        (nodes, rest) = number(new.trim_start_matches(marks))?;
    }

    let glued = rest.strip_prefix(['.', ',', '-', '/', '+']).unwrap_or(rest);
    let rest = rest.trim_start_matches(['.', ',', ' ', '\t', '|']);
    let next = rest.split([' ', '.', ',', ')']).next().unwrap_or_default();
    if glued.starts_with(char::is_alphanumeric) || rest.starts_with('%') || UNITS.contains(&next) {
        return None;
    }
    // `bench 16 1 13` and `bench 13 is slow` state no count, so a small number needs a clear form.
    let ends = matches!(rest, "" | "nodes" | ")" | "]");
    let is_marked = separator.contains([':', '=', '|']) && !rest.starts_with(char::is_numeric);
    let least = if rest.starts_with(char::is_alphanumeric) { 100_000 } else { 1000 };
    (ends || is_marked || nodes >= least).then_some(nodes)
}

/// The number with which a text starts, whose thousands may be set apart, and the rest.
fn number(text: &str) -> Option<(u64, &str)> {
    fn digits(text: &str) -> (&str, &str) {
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()))
    }
    let (first, mut rest) = digits(text);
    let mut all = first.to_owned();
    let separator = rest.chars().next().filter(|&c| ",.'_ ".contains(c) && first.len() <= 3);
    while let Some((group, after)) = separator.and_then(|c| rest.strip_prefix(c)).map(digits) {
        // India writes 12,34,567.
        if !(group.len() == 3 || group.len() == 2 && after.starts_with(',')) {
            break;
        }
        all.push_str(group);
        rest = after;
    }
    Some((all.parse().ok()?, rest.trim_start_matches(EMPHASIS)))
}

#[cfg(test)]
mod tests;
