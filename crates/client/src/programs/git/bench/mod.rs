//! The node count that a commit message states.

/// What Markdown puts around a word or a number.
const EMPHASIS: [char; 3] = ['*', '_', '`'];
/// A bench that follows one of these is another commit's.
const OTHER_COMMITS: [&str; 6] = ["base", "baseline", "old", "parent", "prev", "previous"];
/// The rows of a result block that have text of the user's, such as the name of a branch.
const RESULT_ROWS: [&str; 6] = ["base", "change", "dev", "name", "player", "players"];
/// A number with one of these after it is no count of nodes.
const UNITS: [&str; 11] =
    ["%", "k", "knps", "m", "million", "mnps", "ms", "nps", "s", "seconds", "x"];
/// What `git merge --squash` writes before the messages that it joins, newest first.
const SQUASHED: &str = "squashed commit of the following:";

/// How surely a count is the commit's own, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// In a fence, a quote, a comment or a table, or said of `main`.
    Aside,
    InSentence,
    /// At the start of a line, but indented, in a list, or with more text after it.
    Leading,
    WholeLine,
}

struct Statement {
    nodes: u64,
    form: Form,
    /// Not a mention in passing.
    is_firm: bool,
    /// Which of the commits that a code host has squashed it belongs to.
    section: usize,
}

/// The last `Bench: N` of the surest form, but never one that belongs to a pasted result.
pub(super) fn stated_in(message: &str) -> Option<u64> {
    let message = rokade_input::pasted::plain(message).to_ascii_lowercase();
    // The subject of a revert quotes that of the commit which it undoes.
    let message = match message.split_once('\n').unwrap_or((&message, "")) {
        (subject, body) if subject.starts_with("revert \"") => body,
        _ => &message,
    };
    match message.split_once(SQUASHED) {
        Some((own, joined)) => best(own).or_else(|| {
            joined.split("\ncommit ").find_map(|commit| best(&commit.replace("\n    ", "\n")))
        }),
        None => best(message),
    }
}

fn best(message: &str) -> Option<u64> {
    let found = statements(message);
    // A later commit of a squash replaces the count, but not by a passing mention.
    let latest = found.iter().rfind(|it| it.is_firm && it.form > Form::Aside);
    let section = latest.map_or(0, |it| it.section);
    found.iter().filter(|it| it.section >= section).max_by_key(|it| it.form).map(|it| it.nodes)
}

fn statements(message: &str) -> Vec<Statement> {
    // A code host starts each message that it squashes with `* `, right after its own subject.
    let mut lines = message.lines().filter(|line| !line.trim().is_empty()).take(2);
    let is_squash = lines.any(|line| line.starts_with("* "));
    // OpenBench's page has the rows `Dev Bench` and `Base Bench`.
    let has_page = message.contains("base bench");
    let (mut found, mut start, mut section) = (Vec::new(), 0, 0);
    let (mut is_fenced, mut is_comment) = (false, false);
    for line in message.split_inclusive('\n') {
        is_fenced ^= line.matches("```").count() % 2 == 1;
        section += usize::from(is_squash && line.starts_with("* "));
        // A line with more is no statement, and would take quadratic time.
        for (at, word) in line.match_indices("bench").take(16) {
            let (before, after) = (&line[..at], line[at + word.len()..].trim_end());
            let in_page = has_page && about(before) == "dev" && !after.contains([':', '=']);
            if !starts_word(before) || in_page || is_foreign(&message[..start + at], before) {
                continue;
            }
            let Some((nodes, ends_line)) = count(after) else { continue };
            let is_hidden = is_fenced || ends_in_comment(before, is_comment);
            let form = if is_hidden { Form::Aside } else { form(before, after, ends_line) };
            let is_firm = ends_line || before.is_empty() && after.starts_with(':');
            found.push(Statement { nodes, form, is_firm, section });
        }
        is_comment = ends_in_comment(line, is_comment);
        start += line.len();
    }
    found
}

fn ends_in_comment(text: &str, starts_in_one: bool) -> bool {
    match (text.rfind("<!--"), text.rfind("-->")) {
        (None, None) => starts_in_one,
        (opened, closed) => opened > closed,
    }
}

fn form(before: &str, after: &str, ends_line: bool) -> Form {
    let is_quoted = before.trim_start().starts_with('>') || after.trim_start().starts_with('|');
    if is_quoted || matches!(about(before), "main" | "master") {
        Form::Aside
    } else if before.contains(char::is_alphanumeric) {
        Form::InSentence
    } else if ends_line && before.trim_matches(EMPHASIS).is_empty() {
        Form::WholeLine
    } else {
        Form::Leading
    }
}

/// Not within a word, an address or a flag.
fn starts_word(before: &str) -> bool {
    let word = before.rsplit(char::is_whitespace).next().unwrap_or_default();
    !word.ends_with(char::is_alphanumeric) && !word.contains("://") && !word.starts_with("--")
}

/// The word that says whose bench follows. `Merge main bench 5` is a subject, and has none, but
/// `main bench: 5` is about main.
fn about(before: &str) -> &str {
    let near = before.trim_end_matches([' ', '\t', '-', '_', '*', '`']).trim_end_matches("'s");
    let rest = near.trim_end_matches(char::is_alphanumeric);
    if rest.trim_end().ends_with(char::is_alphanumeric) { "" } else { &near[rest.len()..] }
}

/// Whether this bench is a pasted result's or another commit's. `earlier` is all the text before
/// it, since an editor may have wrapped a result's lines.
fn is_foreign(earlier: &str, before: &str) -> bool {
    let mut words = earlier.split_whitespace().rev().filter(|&word| word != ">");
    // Rokade's `commit 0123456789ab, bench 5`.
    let id = words.next().and_then(|word| word.strip_suffix(','));
    let follows_commit = id.is_some_and(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()))
        && words.next() == Some("commit");
    let row = before.trim_start_matches([' ', '\t', '>']);
    let in_row = row.split_once("  ").is_some_and(|(heading, _)| RESULT_ROWS.contains(&heading))
        || ["options: ", "arguments: "].iter().any(|list| row.starts_with(list));
    follows_commit || in_row || OTHER_COMMITS.contains(&about(before))
}

/// The count in what follows the word `bench` on its line, and whether it ends the line, but for a
/// remark in brackets.
fn count(after: &str) -> Option<(u64, bool)> {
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

    let is_spaced = text[..text.len() - rest.len()].contains(' ') && !text.contains(['>', '→']);
    let glued = rest.strip_prefix(['.', ',', '-', '/', '+']).unwrap_or(rest);
    let rest = rest.trim_start_matches(['.', ',', ' ', '\t', '|']);
    let next = rest.split([' ', '.', ',', ')']).next().unwrap_or_default();
    let has_unit = rest.starts_with('%') || UNITS.contains(&next) || next == "elo" && nodes < 1000;
    let ends = matches!(rest, "" | "nodes" | ")" | "]");
    let ends_line = ends || rest.starts_with('(') && rest.ends_with(')');
    // The arguments in `bench 128 256 13` are no groups of digits.
    if glued.starts_with(char::is_alphanumeric) || has_unit || is_spaced && !ends_line {
        return None;
    }
    // `bench 16 1 13` and `bench 1024 (hash)` state no count, so a small number needs a clear form.
    let is_marked = separator.contains([':', '=', '|']) && !rest.starts_with(char::is_numeric);
    let least = if rest.starts_with("(#") || rest.starts_with([')', ']']) { 1000 } else { 100_000 };
    (ends || is_marked || nodes >= least).then_some((nodes, ends_line))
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
