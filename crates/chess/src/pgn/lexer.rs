//! Cuts PGN into the tokens of its main lines.

use std::borrow::Cow;

use super::Problem;
use crate::GameResult;

pub(super) enum Token<'a> {
    Tag(&'a str, Cow<'a, str>),
    /// `1.`, as opposed to `1...` and all later move numbers, which are skipped.
    FirstMoveNumber,
    Move(&'a str),
    /// `None` is `*`.
    Result(Option<GameResult>),
}

#[derive(Clone, Debug)]
pub(super) struct Lexer<'a> {
    rest: &'a str,
    /// The line at which `rest` starts, from 1.
    pub line: usize,
    /// The first comment in braces on the main line between the last two tokens, or nothing.
    pub comment: &'a str,
    /// The last move number on the main line between the last two tokens.
    pub number: Option<u32>,
    at_line_start: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1, comment: "", number: None, at_line_start: true }
    }

    /// The next token, after any comments, variations and annotations. On an error, `line` is
    /// where the faulty construct starts.
    pub fn next(&mut self) -> Result<Option<Token<'a>>, Problem> {
        let (mut depth, mut variation_line) = (0usize, 0);
        (self.comment, self.number) = ("", None);
        while let Some(first) = self.rest.chars().next() {
            match first {
                '{' => {
                    let end = comment_end(self.rest).ok_or(Problem::UnclosedComment)?;
                    let comment = &self.take(end + 1)[1..end];
                    if depth == 0 && self.comment.is_empty() {
                        self.comment = comment;
                    }
                }
                '(' => {
                    variation_line = if depth == 0 { self.line } else { variation_line };
                    depth += 1;
                    self.take(1);
                }
                ')' if depth > 0 => {
                    depth -= 1;
                    self.take(1);
                }
                ')' | '}' | ']' => return Err(Problem::Unopened(first)),
                '[' if depth > 0 => break,
                '[' => return self.tag().map(Some).ok_or(Problem::Tag),
                _ if first == ';' || (self.at_line_start && is_remark(self.rest)) => {
                    self.take(self.rest.find(['\n', '\r']).unwrap_or(self.rest.len()));
                }
                _ if is_blank(first) => {
                    self.take(first.len_utf8());
                }
                _ => {
                    let number = self.number;
                    match self.word() {
                        _ if depth > 0 => self.number = number,
                        None => {}
                        token => return Ok(token),
                    }
                }
            }
        }
        if depth > 0 {
            self.line = variation_line;
            return Err(Problem::UnclosedVariation);
        }
        Ok(None)
    }

    fn take(&mut self, len: usize) -> &'a str {
        let bytes = self.rest.as_bytes();
        let ends_line = |&i: &usize| {
            bytes[i] == b'\n' || (bytes[i] == b'\r' && bytes.get(i + 1) != Some(&b'\n'))
        };
        self.line += (0..len).filter(ends_line).count();
        let (taken, rest) = self.rest.split_at(len);
        self.at_line_start = taken.ends_with(['\n', '\r']);
        self.rest = rest;
        taken
    }

    /// Takes at least one character. `None` if that was an annotation or a move number.
    fn word(&mut self) -> Option<Token<'a>> {
        let after_digits = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let after_dots = after_digits.trim_start_matches(['.', '…']);
        let ends_word = |c: char| is_blank(c) || "{}()[];$*".contains(c);
        // A number may lack its dot. `0000` and `00` are moves, if not legal ones.
        let is_bare_number = self.rest.starts_with(|c| matches!(c, '1'..='9'))
            && after_digits.chars().next().is_none_or(ends_word);
        if after_dots.len() < after_digits.len() || is_bare_number {
            let number = self.take(self.rest.len() - after_dots.len());
            self.number = number.trim_end_matches(['.', '…']).parse().ok().or(self.number);
            let is_blacks = after_dots.trim_start().starts_with(['.', '…']);
            return (matches!(number, "1" | "1.") && !is_blacks).then_some(Token::FirstMoveNumber);
        }
        let end = self.rest.char_indices().skip(1).find(|&(_, c)| ends_word(c));
        let word = self.take(end.map_or(self.rest.len(), |(end, _)| end));
        match word {
            "1-0" => Some(Token::Result(Some(GameResult::WhiteWins))),
            "0-1" => Some(Token::Result(Some(GameResult::BlackWins))),
            "1/2-1/2" | "1/2" | "½-½" => Some(Token::Result(Some(GameResult::Draw))),
            "*" => Some(Token::Result(None)),
            "e.p." | "+-" | "-+" | "+/-" | "-/+" | "=" | "+=" | "=+" | "+/=" | "=/+" => None,
            "00" | "000" | "0000" => Some(Token::Move(word)),
            // An indented Markdown fence, perhaps with its language.
            _ if word.trim_end_matches(|c: char| c.is_ascii_lowercase()) == "```" => None,
            _ if word.chars().all(|c| c.is_ascii_digit() || "$!?".contains(c)) => None,
            _ => Some(Token::Move(word)),
        }
    }

    /// The value runs to the first quote that a bracket follows, as quotes often go unescaped.
    fn tag(&mut self) -> Option<Token<'a>> {
        let text = self.rest;
        let open = text.find(['"', '\n', '\r']).filter(|&at| text[at..].starts_with('"'))?;
        let mut escaped = false;
        let mut close = None;
        for (at, c) in text.char_indices().skip_while(|&(at, _)| at <= open) {
            match c {
                '\n' | '\r' => break,
                '"' if text[at + 1..].trim_start_matches([' ', '\t']).starts_with(']') => {
                    // An escaped quote closes only if no other does, as in `[Site "C:\"]`.
                    close = Some(at);
                    if !escaped {
                        break;
                    }
                }
                _ => {}
            }
            escaped = c == '\\' && !escaped;
        }
        let close = close?;
        self.take(close + text[close..].find(']')? + 1);
        Some(Token::Tag(text[1..open].trim(), unescape(&text[open + 1..close])))
    }
}

/// Where a comment ends. One that runs through the start of another game, up to the end of a
/// comment there, was never closed.
fn comment_end(text: &str) -> Option<usize> {
    let end = text.find('}')?;
    let passed = &text[..text[..end].rfind('{')?];
    let starts_game =
        |line: &str| line.starts_with("1.") || line.starts_with('[') && line.contains('"');
    (!passed.split(['\n', '\r']).any(starts_game)).then_some(end)
}

/// `%` is PGN's own mark for a line to skip, people use the next two, and Markdown the last.
fn is_remark(line: &str) -> bool {
    ["%", "#", "//", "```"].iter().any(|mark| line.starts_with(mark))
}

/// Files that were joined together have byte-order marks in the middle, and old ones end in Ctrl-Z.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}' || c == '\u{1a}'
}

fn unescape(value: &str) -> Cow<'_, str> {
    if !value.contains('\\') {
        return Cow::Borrowed(value);
    }
    let mut plain = String::with_capacity(value.len());
    let mut chars = value.chars().peekable();
    while let Some(c) = chars.next() {
        plain.push(chars.next_if(|&next| c == '\\' && matches!(next, '\\' | '"')).unwrap_or(c));
    }
    Cow::Owned(plain)
}
