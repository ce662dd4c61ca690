//! What a line of an engine's output is about.

/// All that UCI lets an engine say.
const COMMANDS: [&[u8]; 8] = [
    b"info",
    b"bestmove",
    b"readyok",
    b"id",
    b"option",
    b"uciok",
    b"copyprotection",
    b"registration",
];

/// A line's command, and the words after it.
///
/// UCI has unknown words before a command passed over. Such a line may also be chatter that
/// mentions a command, so it is an answer only if it ends as that answer does.
pub(super) fn split(line: &[u8]) -> Option<(&[u8], impl Iterator<Item = &[u8]>)> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let mut words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let (skipped, command) = words.by_ref().enumerate().find(|(_, it)| COMMANDS.contains(it))?;
    let is_sound = skipped == 0
        || match (command, &words.clone().take(4).collect::<Vec<_>>()[..]) {
            (b"bestmove", [mv] | [mv, b"ponder", _]) => is_move(mv),
            (b"bestmove", _) | (b"uciok" | b"readyok", [_, ..]) => false,
            _ => true,
        };
    is_sound.then_some((command, words))
}

fn is_move(word: &[u8]) -> bool {
    matches!(word, [b'a'..=b'h', b'1'..=b'8', b'a'..=b'h', b'1'..=b'8', rest @ ..] if rest.len() < 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unknown_words_before_a_command_are_passed_over_but_chatter_is_no_answer() {
        for (line, expected) in [
            ("\u{feff}uciok", Some("uciok")),
            (" \treadyok now", Some("readyok")),
            ("> readyok", Some("readyok")),
            ("joho bestmove e7e8q ponder a2a1", Some("bestmove")),
            ("joho info score cp 1", Some("info")),
            ("info string bestmove e2e4", Some("info")),
            ("my bestmove so far is e2e4", None),
            ("new bestmove e2e4 at depth 3", None),
            ("sending uciok soon", None),
        ] {
            let command = split(line.as_bytes()).map(|(command, _)| command);
            assert_eq!(command, expected.map(str::as_bytes), "{line}");
        }
    }
}
