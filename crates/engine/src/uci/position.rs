//! The `position` command.

use rokade_chess::{Game, Position};

use super::split_word;

/// The game that `position` last set up.
#[derive(Default)]
pub(super) struct Setup {
    pub game: Game,
    /// The arguments that gave `game`, if they were all valid; otherwise empty.
    arguments: String,
}

impl Setup {
    /// A GUI sends the whole game before each move, so only what is new since the last time is
    /// played. A bad FEN leaves the game as it was, and a bad move ends it before that move.
    pub fn update(&mut self, arguments: &str) -> Result<(), String> {
        let arguments = arguments.trim_ascii_end();
        let continued = arguments.strip_prefix(&self.arguments).filter(|added| {
            !self.game.moves().is_empty() && !self.arguments.is_empty() && added.starts_with(' ')
        });
        self.arguments.clear();
        let moves = match continued {
            Some(added) => added,
            None => {
                let (start, moves) = arguments.split_once("moves").unwrap_or((arguments, ""));
                self.game = Game::new(read_start(start)?);
                moves
            }
        };
        for text in moves.split_ascii_whitespace() {
            let number = self.game.moves().len() + 1;
            let refuse = |error: &dyn std::error::Error| format!("position: ply {number}: {error}");
            let mv = self.game.position().parse_uci(text).map_err(|error| refuse(&error))?;
            self.game.try_play(mv).map_err(|error| refuse(&error))?;
        }
        self.arguments.push_str(arguments);
        Ok(())
    }
}

fn read_start(text: &str) -> Result<Position, String> {
    match split_word(text) {
        ("startpos", "") => Ok(Position::start()),
        ("fen", fen) => Position::from_fen(fen).map_err(|error| format!("position: {error}")),
        _ => Err("position: expected `startpos` or `fen FEN`, and then `moves ...`".into()),
    }
}
