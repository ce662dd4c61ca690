//! A search: what is asked, and what the engine says during it.

use rokade_engine::Score;

use super::output::words;

/// The stored score of having mated, and the most plies to a mate that a score can hold.
const MATE: i64 = 32_000;
const MAX_MATE_PLIES: i64 = 1000;

/// What an engine has said so far in one search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Thinking {
    /// The last score of the best line that is not just a bound, and the depth of that line.
    pub score: Option<Score>,
    pub score_depth: u8,
    /// The greatest depth and node count in any line.
    pub depth: u8,
    pub nodes: u64,
}

impl Thinking {
    /// Takes in a line. For `bestmove`, gives the move as the engine wrote it.
    pub fn read(&mut self, line: &[u8]) -> Option<String> {
        let mut words = words(line);
        match words.next()? {
            b"bestmove" => {
                return Some(String::from_utf8_lossy(words.next().unwrap_or(b"")).into());
            }
            b"info" => self.read_info(words),
            _ => {}
        }
        None
    }

    fn read_info<'a>(&mut self, mut words: impl Iterator<Item = &'a [u8]>) {
        let (mut score, mut depth, mut counts) = (None, 0, true);
        while let Some(word) = words.next() {
            match word {
                b"depth" => depth = number(words.next()).unwrap_or(0).clamp(0, 255) as u8,
                b"nodes" => {
                    let nodes = number(words.next()).and_then(|nodes| nodes.try_into().ok());
                    self.nodes = self.nodes.max(nodes.unwrap_or(0));
                }
                b"score" => score = Some(parse_score(words.next(), number(words.next()))),
                b"multipv" => counts &= number(words.next()) == Some(1),
                b"lowerbound" | b"upperbound" => counts = false,
                b"pv" | b"string" => break,
                _ => {}
            }
        }
        self.depth = self.depth.max(depth);
        if let Some(score) = score.filter(|_| counts) {
            (self.score, self.score_depth) = (score, depth);
        }
    }
}

fn number(word: Option<&[u8]>) -> Option<i64> {
    str::from_utf8(word?).ok()?.parse().ok()
}

fn parse_score(unit: Option<&[u8]>, value: Option<i64>) -> Option<Score> {
    let max_centipawns = MATE - MAX_MATE_PLIES - 1;
    let moves = value?.clamp(-MAX_MATE_PLIES / 2, MAX_MATE_PLIES / 2);
    let raw = match unit? {
        b"cp" => value?.clamp(-max_centipawns, max_centipawns),
        b"mate" if moves < 0 => -MATE - 2 * moves,
        // `mate 0` has no sign, so nobody resigns on it.
        b"mate" => MATE - (2 * moves - 1).max(0),
        _ => return None,
    };
    Some(Score::from_raw(raw as i16))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score_after(lines: &str) -> Option<String> {
        let mut thinking = Thinking::default();
        lines.lines().for_each(|line| assert_eq!(thinking.read(line.as_bytes()), None));
        thinking.score.map(|score| format!("{score}/{}", thinking.score_depth))
    }

    #[test]
    fn the_score_is_the_last_exact_one_of_the_best_line() {
        let exact = "info depth 3 score cp 9\ninfo multipv 1 depth 4 score cp -17 pv e2e4\n";
        for later in [
            "info depth 5 score cp 900 lowerbound",
            "info depth 5 score upperbound cp 900 upperbound",
            "info depth 5 multipv 2 score cp 900",
            "info depth 5 multipv 10 score cp 900",
            "info string score cp 900",
            "info depth 5 currmove e2e4",
            "score cp 900",
        ] {
            assert_eq!(score_after(&format!("{exact}{later}")).unwrap(), "cp -17/4", "{later}");
            assert_eq!(score_after(later), None, "{later}");
        }
    }

    #[test]
    fn scores_beyond_our_range_keep_their_kind_and_sign() {
        for (theirs, ours) in [
            ("mate 3", "mate 3"),
            ("mate -3", "mate -3"),
            ("mate +1", "mate 1"),
            ("mate 0", "mate 0"),
            ("mate -99999", "mate -500"),
            ("mate 99999", "mate 500"),
            ("cp 31999", "cp 30999"),
            ("cp -9223372036854775808", "cp -30999"),
        ] {
            let score = score_after(&format!("info\tdepth 999  score {theirs}"));
            assert_eq!(score, Some(format!("{ours}/255")));
        }
        assert_eq!(score_after("info score cp 5\ninfo score cp 0.5"), None);
    }
}
