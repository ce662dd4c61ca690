use std::fmt::Write as _;

use rokade_chess::pgn::Writer;
use rokade_chess::{Game, GameResult};

use super::report::illegal_move;
use super::{Ending, GameRecord, PlayedMove};
use crate::Limit;
use crate::time_control::Seconds;

/// The tags of a game that its record does not give. Any text is safe in them.
#[derive(Clone, Copy, Debug)]
pub struct PgnHeader<'a> {
    /// The `Event` tag.
    pub event: &'a str,
    /// The `Site` tag.
    pub site: &'a str,
    /// The `Date` tag, as `YYYY.MM.DD`.
    pub date: &'a str,
    /// The `Round` tag.
    pub round: &'a str,
    /// The `White` tag.
    pub white: &'a str,
    /// The `Black` tag.
    pub black: &'a str,
}

/// Appends a game as PGN, with a blank line after it. `limits` are White's and Black's.
///
/// The opening's moves are marked `{book}`. The others carry score, depth and time, as in
/// `{+0.31/9 0.0123s}` or, for mate in three plies, `{+M3/12 0.004s}`, as fastchess and Cute Chess
/// count. The last comment says how the game ended. A record that was never checked is written up
/// to its first illegal move.
pub fn write_pgn(
    out: &mut String,
    header: &PgnHeader<'_>,
    opening: &Game,
    chess960: bool,
    limits: [Limit; 2],
    record: &GameRecord,
) {
    let mut tags = Writer::new(out);
    let PgnHeader { event, site, date, round, white, black } = *header;
    tags.roster([event, site, date, round, white, black], Some(record.result));
    tags.setup(opening.start(), chess960);
    let [white_control, black_control] = limits.map(time_control_tag);
    if white_control == black_control {
        tags.tag("TimeControl", &white_control);
    } else {
        tags.tag("TimeControl", "?");
        tags.tag("WhiteTimeControl", &white_control);
        tags.tag("BlackTimeControl", &black_control);
    }
    tags.tag("Termination", termination_tag(record.ending));
    tags.tag("PlyCount", &(opening.moves().len() + record.moves.len()).to_string());

    let mut text = tags.movetext(opening.start());
    let moves = opening.moves().iter().map(|&mv| (mv, None));
    let moves = moves.chain(record.moves.iter().map(|played| (played.mv, Some(played))));
    // A comment is held back until the next move, so that the last one can take the ending too.
    let mut comment = String::new();
    for (mv, played) in moves {
        text.comment(&comment);
        comment.clear();
        if text.try_push(mv).is_err() {
            break;
        }
        match played {
            Some(played) => describe_move(&mut comment, played),
            None => comment.push_str("book"),
        }
    }
    if !comment.is_empty() {
        comment.push_str(", ");
    }
    comment.push_str(&describe_ending(record));
    text.comment(&comment);
    text.finish(Some(record.result));
}

fn time_control_tag(limit: Limit) -> String {
    match (limit, limit.time_control()) {
        (_, Some(control)) => control.to_string(),
        (Limit::MoveTime(time), _) => format!("{}/move", Seconds(time)),
        _ => "-".to_owned(),
    }
}

fn termination_tag(ending: Ending) -> &'static str {
    match ending {
        Ending::Checkmate
        | Ending::Stalemate
        | Ending::Repetition
        | Ending::FiftyMoves
        | Ending::InsufficientMaterial => "normal",
        Ending::Resignation | Ending::DrawAdjudication | Ending::Tablebase => "adjudication",
        Ending::TimeForfeit => "time forfeit",
        Ending::IllegalMove => "rules infraction",
        Ending::Crash | Ending::Stall => "abandoned",
    }
}

fn describe_move(out: &mut String, played: &PlayedMove) {
    // Writing to a `String` cannot fail.
    if let Some(score) = played.score {
        let sign = if score.raw() < 0 { '-' } else { '+' };
        let size = score.raw().unsigned_abs();
        let _ = match score.mate_in() {
            Some(moves @ 1..) => write!(out, "{sign}M{}", 2 * moves - 1),
            Some(moves) => write!(out, "{sign}M{}", -2 * moves),
            None => write!(out, "{sign}{}.{:02}", size / 100, size % 100),
        };
        let _ = write!(out, "/{} ", played.depth);
    }
    // Three significant digits, which is what the stored form keeps.
    let digits = played.time.as_micros().checked_ilog10().unwrap_or(0) + 1;
    let dropped = digits.saturating_sub(3).min(5);
    let (fraction, width) =
        (played.time.subsec_micros() / 10u32.pow(dropped), 6 - dropped as usize);
    let _ = write!(out, "{}.{fraction:0width$}s", played.time.as_secs());
}

fn describe_ending(record: &GameRecord) -> String {
    let (winner, loser) = match record.result {
        GameResult::BlackWins => ("Black", "White"),
        _ => ("White", "Black"),
    };
    match record.ending {
        Ending::Checkmate => format!("{winner} mates"),
        Ending::Stalemate => "Draw by stalemate".to_owned(),
        Ending::Repetition => "Draw by threefold repetition".to_owned(),
        Ending::FiftyMoves => "Draw by the fifty-move rule".to_owned(),
        Ending::InsufficientMaterial => "Draw by insufficient material".to_owned(),
        Ending::Resignation => format!("{winner} wins by adjudication"),
        Ending::DrawAdjudication => "Draw by adjudication".to_owned(),
        Ending::TimeForfeit if record.result == GameResult::Draw => {
            "Draw by timeout against insufficient material".to_owned()
        }
        Ending::TimeForfeit => format!("{loser} loses on time"),
        Ending::IllegalMove => match illegal_move(&record.report) {
            Some(mv) => format!("{loser} makes an illegal move: {mv}"),
            None => format!("{loser} makes an illegal move"),
        },
        Ending::Crash => format!("{loser} crashes"),
        Ending::Stall => format!("{loser} stops answering"),
        Ending::Tablebase if record.result == GameResult::Draw => "Draw by tablebase".to_owned(),
        Ending::Tablebase => format!("{winner} wins by tablebase"),
    }
}
