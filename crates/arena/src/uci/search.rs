//! A search: what is asked, and what the engine says during it.

use rokade_engine::Score;

use super::message;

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
        let (command, mut words) = message::split(line)?;
        match command {
            b"bestmove" => {
                return Some(String::from_utf8_lossy(words.next().unwrap_or(b"")).into());
            }
            b"info" => self.read_info(words),
            _ => {}
        }
        None
    }

    /// Fields come in any order. No move is the name of a field, so a `pv` needs no skipping.
    fn read_info<'a>(&mut self, mut words: impl Iterator<Item = &'a [u8]>) {
        let (mut has_score, mut centipawns, mut mate) = (false, None, None);
        let (mut depth, mut counts) = (None, true);
        while let Some(word) = words.next() {
            match word {
                b"depth" => depth = Some(number(words.next()).unwrap_or(0).clamp(0, 255) as u8),
                b"nodes" => {
                    let nodes = number(words.next()).and_then(|nodes| nodes.try_into().ok());
                    self.nodes = self.nodes.max(nodes.unwrap_or(0));
                }
                b"score" => has_score = true,
                b"cp" if has_score => centipawns = number(words.next()),
                b"mate" if has_score => mate = number(words.next()),
                b"multipv" => counts &= number(words.next()) == Some(1),
                b"lowerbound" | b"upperbound" => counts = false,
                b"string" => break,
                _ => {}
            }
        }
        self.depth = self.depth.max(depth.unwrap_or(0));
        if has_score && counts {
            // An engine that always gives both says `mate 0` for no mate.
            let mate = mate.filter(|&moves| moves != 0 || centipawns.is_none());
            self.score = mate.map(mate_score).or(centipawns.map(plain_score));
            self.score_depth = depth.unwrap_or(self.depth);
        }
    }
}

fn number(word: Option<&[u8]>) -> Option<i64> {
    str::from_utf8(word?).ok()?.parse().ok()
}

fn plain_score(centipawns: i64) -> Score {
    let most = MATE - MAX_MATE_PLIES - 1;
    Score::from_raw(centipawns.clamp(-most, most) as i16)
}

fn mate_score(moves: i64) -> Score {
    let moves = moves.clamp(-MAX_MATE_PLIES / 2, MAX_MATE_PLIES / 2);
    // `mate 0` has no sign, so nobody resigns on it.
    let raw = if moves < 0 { -MATE - 2 * moves } else { MATE - (2 * moves - 1).max(0) };
    Score::from_raw(raw as i16)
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
            "info depth 5 score lowerbound cp 900",
            "info depth 5 score cp 900 pv e2e4 upperbound",
            "info depth 5 score cp 900 pv e2e4 multipv 2",
            "info depth 5 pv e2e4 string score cp 900",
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

    #[test]
    fn the_fields_of_a_line_may_come_in_any_order() {
        for lines in [
            "info pv e2e4 e7e5 score cp -17 depth 4 nodes 99",
            "info nodes 99 pv score cp -17 currline 1 e2e4 depth 4",
            "info refutation d1h5 g6h5 depth 4 score wdl 1 2 997 cp -17 nodes 99 string depth 9",
            "joho info depth 4 seldepth 7 score cp -17 mate 0 nodes 99",
            "info depth 4\ninfo score cp -17\ninfo nodes 99",
        ] {
            let mut thinking = Thinking::default();
            lines.lines().for_each(|line| drop(thinking.read(line.as_bytes())));
            let score = Some(Score::from_raw(-17));
            assert_eq!(
                thinking,
                Thinking { score, score_depth: 4, depth: 4, nodes: 99 },
                "{lines}"
            );
        }
    }
}
