//! The `position` and `go` commands, in the words that fastchess uses.

use std::fmt::Write as _;
use std::time::Duration;

use rokade_chess::{Bitboard, Color, Game, Piece, Position};

use crate::Limit;
use crate::play::Task;

/// The commands for one game. The `position` line grows with the game, and is not written anew.
pub(crate) struct Commands {
    text: String,
    /// The length of the `position` line, without its line end.
    position_bytes: usize,
    /// The position after the `plies` that the line has.
    reached: Position,
    plies: usize,
    chess960: bool,
}

// Writing to a `String` cannot fail.
impl Commands {
    pub fn new(start: &Position, chess960: bool) -> Self {
        let text = match chess960 {
            true => format!("position fen {}", shredder_fen(start)),
            false if *start == Position::start() => "position startpos".to_owned(),
            false => format!("position fen {start}"),
        };
        Self { position_bytes: text.len(), text, reached: start.clone(), plies: 0, chess960 }
    }

    /// Both lines for a search. The task's game must continue that of the call before.
    pub fn search(&mut self, task: &Task<'_>) -> &str {
        self.text.truncate(self.position_bytes);
        self.add_moves(task.game);
        self.position_bytes = self.text.len();
        self.text.push('\n');
        let _ = write_go(&mut self.text, task);
        self.text.push('\n');
        &self.text
    }

    fn add_moves(&mut self, game: &Game) {
        for &mv in &game.moves()[self.plies..] {
            let lead = if self.plies == 0 { " moves " } else { " " };
            let _ = write!(self.text, "{lead}{}", self.reached.uci(mv, self.chess960));
            self.reached = self.reached.play(mv);
            self.plies += 1;
        }
    }
}

/// The second of those lines by itself.
pub(crate) fn go_line(task: &Task<'_>) -> String {
    let mut line = String::new();
    let _ = write_go(&mut line, task);
    line
}

fn write_go(text: &mut String, task: &Task<'_>) -> std::fmt::Result {
    match task.limit {
        Limit::Nodes(nodes) => return write!(text, "go nodes {nodes}"),
        Limit::Depth(depth) => return write!(text, "go depth {depth}"),
        Limit::MoveTime(time) => return write!(text, "go movetime {}", millis(time)),
        Limit::Clock(_) | Limit::VirtualClock { .. } => text.push_str("go"),
    }
    let clocks = ['w', 'b'].into_iter().zip(task.clocks);
    let clocks = clocks.filter_map(|(side, clock)| Some((side, clock?)));
    for (side, clock) in clocks.clone() {
        write!(text, " {side}time {}", millis(clock.remaining))?;
    }
    for (side, clock) in clocks.filter(|(_, clock)| !clock.increment.is_zero()) {
        write!(text, " {side}inc {}", clock.increment.as_millis())?;
    }
    let moves_to_go = task.clock().and_then(|clock| clock.moves_to_go);
    moves_to_go.map_or(Ok(()), |moves| write!(text, " movestogo {moves}"))
}

/// Never zero, which many engines take for no limit.
fn millis(time: Duration) -> u128 {
    time.as_millis().max(1)
}

/// The FEN with each castling right as its rook's file, which every Chess960 engine reads.
fn shredder_fen(position: &Position) -> String {
    let by_file = |right: char| {
        let (color, file_a) = match right.is_ascii_uppercase() {
            true => (Color::White, b'A'),
            false => (Color::Black, b'a'),
        };
        let rooks = position.pieces(color, Piece::Rook) & Bitboard::rank(color, 0);
        let outermost = match right {
            'K' | 'k' => rooks.last(),
            'Q' | 'q' => rooks.first(),
            _ => None,
        };
        outermost.map_or(right, |rook| char::from(file_a + rook.file()))
    };
    let mut fields: Vec<String> = position.to_string().split(' ').map(str::to_owned).collect();
    fields[2] = fields[2].chars().map(by_file).collect();
    fields.join(" ")
}
