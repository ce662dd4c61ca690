//! Tells a `bestmove` that an engine says once more, and late, from its next answer.

use std::time::Duration;

use rokade_chess::Position;

/// How long an engine that has never repeated itself may be silent before its words are taken for
/// its answer after all.
const PATIENCE: Duration = Duration::from_secs(3);

/// A move that was just played cannot be played again, so this needs no `isready` for each move.
#[derive(Default)]
pub(super) struct Repeats {
    last_answer: String,
    /// When that came again in this search, if nothing has followed.
    doubt: Option<Duration>,
    is_habit: bool,
}

impl Repeats {
    /// Takes in a line, with its move if it is a `bestmove`, and says whether to pass that over.
    pub fn is_repeat(&mut self, mv: Option<&str>, position: &Position, elapsed: Duration) -> bool {
        let is_repeat = mv.is_some_and(|mv| {
            !mv.is_empty() && mv == self.last_answer && position.parse_uci(mv).is_err()
        });
        self.is_habit |= !is_repeat && self.doubt.is_some();
        self.doubt = is_repeat.then_some(elapsed);
        if let Some(mv) = mv {
            mv.clone_into(&mut self.last_answer);
        }
        is_repeat
    }

    /// The move that was passed over, with its time, once it is plain that no other will come.
    pub fn answer_after_all(&mut self, now: Duration, is_over: bool) -> Option<(String, Duration)> {
        let at = self.doubt.take_if(|at| is_over || !self.is_habit && now > *at + PATIENCE)?;
        (!self.is_habit).then(|| (self.last_answer.clone(), at))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_move_with_nothing_after_it_is_an_answer_unless_the_engine_is_known_to_repeat() {
        let (mut repeats, position) = (Repeats::default(), Position::start());
        let (now, later) = (Duration::ZERO, PATIENCE * 2);
        assert!(!repeats.is_repeat(Some("e7e5"), &position, now));
        assert!(repeats.is_repeat(Some("e7e5"), &position, now));
        assert_eq!(repeats.answer_after_all(now, false), None);
        assert_eq!(repeats.answer_after_all(later, false), Some(("e7e5".to_owned(), now)));

        assert!(repeats.is_repeat(Some("e7e5"), &position, now));
        assert!(!repeats.is_repeat(Some("d7d5"), &position, now));
        assert!(repeats.is_repeat(Some("d7d5"), &position, now));
        assert_eq!(repeats.answer_after_all(later, true), None);
    }
}
