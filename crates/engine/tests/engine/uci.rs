//! Sessions over UCI.

use std::{
    io::{self, BufRead, BufReader, Cursor, Lines, PipeReader, PipeWriter, Write},
    thread::{self, JoinHandle},
};

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use rokade_engine::{params, uci};

use super::*;

/// All that the engine says to a script that is piped in.
fn reply_to(script: impl Into<Vec<u8>>) -> String {
    let mut output = Vec::new();
    uci::run(Cursor::new(script.into()), &mut output).unwrap();
    String::from_utf8(output).unwrap()
}

fn best_moves(reply: &str) -> Vec<&str> {
    reply.lines().filter_map(|line| line.strip_prefix("bestmove ")?.split(' ').next()).collect()
}

/// An engine on the other end of two pipes.
struct Gui {
    commands: PipeWriter,
    replies: Lines<BufReader<PipeReader>>,
    engine: JoinHandle<io::Result<()>>,
}

impl Gui {
    fn new() -> Self {
        let ((input, commands), (replies, output)) = (io::pipe().unwrap(), io::pipe().unwrap());
        let engine = thread::spawn(|| uci::run(input, output));
        Self { commands, replies: BufReader::new(replies).lines(), engine }
    }

    /// Sends commands, and reads up to a line that starts with `expected`. No move may come first.
    fn ask(&mut self, commands: &str, expected: &str) -> String {
        writeln!(self.commands, "{commands}").unwrap();
        let mut replies = self.replies.by_ref().map(Result::unwrap);
        let line = replies
            .find(|line| line.starts_with(expected) || line.starts_with("bestmove"))
            .unwrap();
        assert!(line.starts_with(expected), "{line}");
        line
    }

    fn quit(mut self) {
        // The engine may have gone already.
        let _ = writeln!(self.commands, "quit");
        self.engine.join().unwrap().unwrap();
    }
}

#[test]
fn handshake_lists_every_option() {
    let reply = reply_to("uci\r\nisready\r\n");
    assert!(reply.starts_with("id name Rokade ") && reply.ends_with("uciok\nreadyok\n"));
    let fixed = ["Threads", "Hash", "Clear Hash", "Move Overhead", "Ponder", "UCI_Chess960"];
    for name in fixed.into_iter().chain(params::all().iter().map(|info| info.name)) {
        assert!(reply.contains(&format!("option name {name} type ")), "{name}");
    }
}

#[test]
fn node_limited_game_is_the_same_as_in_process() {
    let mut params = ParamSet::default();
    params.set("material.knight.mg", 250).unwrap();
    let mut game = Game::default();
    play(&mut engine_with(1, &params), &mut game, nodes(700), 120);

    let mut script = "go nodes 5000\nsetoption name hash value 1\n".to_owned();
    script += "setoption name Material.Knight.mg value 250\ngo nodes 5000\nucinewgame\n";
    let moves: Vec<_> =
        game.moves().iter().map(|&mv| game.start().uci(mv, false).to_string()).collect();
    for played in 0..moves.len() {
        script += &format!("position startpos moves {}\ngo nodes 700\n", moves[..played].join(" "));
    }
    assert_eq!(best_moves(&reply_to(script))[2..], moves);
}

#[test]
fn position_that_only_looks_like_a_continuation_is_read_afresh() {
    let start = "position fen 6nr/5Ppk/6pp/8/8/8/8/K7 w - -";
    let reply =
        reply_to(format!("{start} moves a1a2 g8e7\n{start} moves a1a2 g8e7x\n{start}\ngo depth 1"));
    assert!(reply.contains("ply 2: `g8e7x` is not a move"), "{reply}");
    assert_eq!(best_moves(&reply), ["f7f8n"]);
}

#[test]
fn end_of_input_lets_a_limited_search_finish_and_stops_an_endless_one() {
    let reply = reply_to("go depth 11");
    assert!(
        reply.contains("info depth 1 score cp ") && reply.contains("info depth 11 "),
        "{reply}"
    );
    for script in ["go depth 11", "go", "go infinite", "go ponder wtime 999999 btime 999999"] {
        assert_eq!(best_moves(&reply_to(script)).len(), 1, "{script}");
    }
}

#[test]
fn isready_and_stop_are_answered_during_a_search() {
    let mut gui = Gui::new();
    for threads in [1, 2] {
        gui.ask(&format!("setoption name Threads value {threads}\ngo infinite"), "info depth 9");
        gui.ask("isready", "readyok");
        gui.ask("stop", "bestmove");
        gui.ask("stop\ngo depth 10", "info depth 10");
        gui.ask("", "bestmove");
    }
    gui.quit();
}

#[test]
fn quit_ends_a_search() {
    let mut gui = Gui::new();
    gui.ask("go depth 100", "info depth 9");
    gui.ask("quit", "bestmove");
    gui.quit();
}

#[test]
fn infinite_search_holds_its_move_until_stop() {
    let mut gui = Gui::new();
    gui.ask("position fen 7k/8/6K1/8/8/8/8/R7 w - -\ngo infinite", "info depth 100 score mate 1");
    gui.ask("isready", "readyok");
    assert_eq!(gui.ask("stop", "bestmove"), "bestmove a1a8");
    gui.quit();
}

#[test]
fn clock_starts_at_the_ponder_hit() {
    let mut gui = Gui::new();
    gui.ask("position startpos moves e2e4\ngo ponder wtime 1 btime 1", "info depth 11");
    gui.ask("isready", "readyok");
    assert!(gui.ask("ponderhit", "bestmove").contains(" ponder "));
    gui.quit();
}

#[test]
fn commands_sent_during_a_search_wait_their_turn() {
    let script =
        "go infinite\nposition fen 7k/8/6K1/8/8/8/8/R7 w - -\ngo infinite\nstop\ngo depth 1";
    assert_eq!(best_moves(&reply_to(script))[1..], ["a1a8", "a1a8"]);
}

#[test]
fn go_obeys_its_arguments() {
    assert_eq!(best_moves(&reply_to("go searchmoves a2a3 depth 5")), ["a2a3"]);
    let mate = reply_to("position fen kbK5/pp6/1P6/8/8/8/8/R7 w - -\ngo mate 2");
    assert!(mate.contains("score mate 2") && best_moves(&mate) == ["a1a6"], "{mate}");
    for go in
        ["go wtime -50 btime -50 winc -1", "go wtime 30 movestogo 1", "go movetime 5", "go nodes x"]
    {
        assert_eq!(best_moves(&reply_to(go)).len(), 1, "{go}");
    }
}

#[test]
fn finished_game_has_the_null_move() {
    let reply = reply_to("position fen R6k/8/6K1/8/8/8/8/8 b - -\ngo depth 3");
    assert_eq!(reply, "info depth 0 score mate 0\nbestmove 0000\n");
}

#[test]
fn castling_is_written_as_the_variant_asks() {
    let go = "position fen 4k3/8/8/8/8/8/8/4K2R w K -\ngo depth 1 searchmoves e1h1\n";
    let reply = reply_to(format!("{go}setoption name UCI_Chess960 value true\n{go}"));
    assert_eq!(best_moves(&reply), ["e1g1", "e1h1"]);
}

#[test]
fn bad_command_is_explained_and_the_session_goes_on() {
    for (command, reason) in [
        ("setoption name Hash value 0", "`hash` must be from 1 to"),
        ("setoption name Threads value many", "`threads` must be from 1 to"),
        ("setoption name tempo.mg value 999", "must be from -400 to 400"),
        ("setoption name tempo.mg", "must be a whole number"),
        ("setoption name tempo.mgg value 1", "did you mean `tempo.mg`?"),
        ("position fen 8/8/8/8/8/8/8/8 w - -", "White has 0 kings"),
        ("position startpos moves e2e4 e2e4", "ply 2: e2e4 is not legal here"),
        ("\u{1b}[2J", r"unknown command `\u{1b}[2J`"),
        (&"x".repeat(3 << 20), "a line of more than 1 MB"),
    ] {
        let reply = reply_to(format!("{command}\nnonsense isready"));
        assert!(reply.starts_with("info string ") && reply.contains(reason), "{reply}");
        assert!(reply.lines().count() == 2 && reply.ends_with("readyok\n"), "{reply}");
    }
}

#[test]
fn garbage_never_ends_a_session() {
    let words = "position startpos fen moves e2e4 e7e5 a1a1 setoption name value Clear Hash tempo.mg \
        wtime btime movestogo mate nodes searchmoves ponderhit stop ucinewgame w - 0 1 -1 é \0 \
        99999999999999999999999999999999999999999 18446744073709551615 4k3/8/8/8/8/8/8/4K2R";
    let words: Vec<_> = words.split(' ').collect();
    let (mut script, mut rng) = (Vec::new(), ChaCha8Rng::seed_from_u64(7));
    for line in 0..400 {
        script.extend(["go depth 1 ", "position ", "setoption name ", ""][line % 4].bytes());
        for _ in 0..rng.next_u32() % 8 {
            script.extend(words[rng.next_u32() as usize % words.len()].bytes());
            script.push(if rng.next_u32() % 16 == 0 { 0xFF } else { b' ' });
        }
        script.push(b'\n');
    }
    assert_eq!(best_moves(&reply_to(script)).len(), 100);
}
