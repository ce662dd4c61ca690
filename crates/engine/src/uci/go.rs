//! The arguments of `go`.

use std::time::Duration;

use rokade_chess::{Move, Position};

use crate::{Clock, Limits, MAX_DEPTH, params::excerpt};

#[derive(Default)]
pub(super) struct Go {
    pub limits: Limits,
    pub moves: Vec<Move>,
    pub mate: Option<u32>,
    pub ponder: bool,
    /// `infinite`: the move is held back until `stop`.
    pub infinite: bool,
    /// What was ignored.
    pub complaints: Vec<String>,
}

impl Go {
    /// Reads what it can. A negative number counts as zero, and so does one that cannot be read,
    /// so that a mistyped limit never turns into an endless search.
    pub fn parse(arguments: &str, position: &Position) -> Self {
        let mut go = Self::default();
        let (mut times, mut increments, mut moves_to_go) = ([None; 2], [Duration::ZERO; 2], None);
        let mut words = arguments.split_ascii_whitespace();
        while let Some(word) = words.next() {
            let mut number = || {
                let number = words.next().and_then(|text| text.parse::<i128>().ok());
                if number.is_none() {
                    go.complaints.push(format!("go: {word} needs a whole number"));
                }
                number.unwrap_or(0).clamp(0, u64::MAX.into()) as u64
            };
            let small = |number: u64| u32::try_from(number).unwrap_or(u32::MAX);
            match word {
                "wtime" => times[0] = Some(Duration::from_millis(number())),
                "btime" => times[1] = Some(Duration::from_millis(number())),
                "winc" => increments[0] = Duration::from_millis(number()),
                "binc" => increments[1] = Duration::from_millis(number()),
                "movestogo" => moves_to_go = Some(small(number())).filter(|&moves| moves > 0),
                "movetime" => go.limits.move_time = Some(Duration::from_millis(number())),
                "nodes" => go.limits.nodes = Some(number()),
                "depth" => go.limits.depth = Some(number().min(MAX_DEPTH.into()) as u8),
                "mate" => go.mate = Some(small(number())),
                "ponder" => go.ponder = true,
                "infinite" => go.infinite = true,
                "searchmoves" => {}
                _ => match position.parse_uci(word) {
                    Ok(mv) if !go.moves.contains(&mv) => go.moves.push(mv),
                    Err(_) if go.complaints.is_empty() => {
                        go.complaints
                            .push(format!("go: `{}` is no limit and no legal move", excerpt(word)));
                    }
                    _ => {}
                },
            }
        }
        let us = position.side_to_move();
        // With only the opponent's clock given, that is the best guess at ours.
        go.limits.clock = times[us.index()].or(times[(!us).index()]).map(|remaining| Clock {
            remaining,
            increment: increments[us.index()],
            moves_to_go,
        });
        if let Some(moves) = go.mate {
            let plies = moves.saturating_mul(2).saturating_sub(1).min(MAX_DEPTH.into());
            go.limits.depth.get_or_insert(plies as u8);
        }
        go
    }

    /// Whether only `stop` can end the search in good time.
    pub fn is_endless(&self) -> bool {
        self.infinite || self.limits == Limits::default()
    }
}
