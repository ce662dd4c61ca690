//! Listening and reporting while a search goes on.

use std::{fmt::Write, time::Instant};

use rokade_chess::{Move, Position};

use super::{
    go::Go,
    input::{Event, Input},
    session::Output,
    split_command,
};
use crate::{
    BenchReport,
    search::{Finding, Signal, Watcher},
    table::Table,
};

/// A search of fewer nodes, a few milliseconds' worth, ends before anybody could want to stop it.
/// It neither looks at the input nor writes before its move.
const SHORT_SEARCH: u64 = 8_192;
/// The most commands handled between two batches of nodes, so that a flood cannot stall a search.
const COMMANDS_PER_POLL: usize = 64;

pub(super) struct Thinking<'a, 'sink> {
    input: &'a mut Input,
    output: &'a mut Output<'sink>,
    go: &'a Go,
    position: &'a Position,
    chess960: bool,
    table: &'a Table,
    started: Instant,
    nodes: u64,
    /// The nodes and the move of the last `info` line.
    reported: Option<(u64, Move)>,
    pondering: bool,
    stopped: bool,
    quitting: bool,
}

impl<'a, 'sink> Thinking<'a, 'sink> {
    pub fn new(
        input: &'a mut Input,
        output: &'a mut Output<'sink>,
        go: &'a Go,
        position: &'a Position,
        chess960: bool,
        table: &'a Table,
    ) -> Self {
        // A `stop` that came while this `go` was waiting its turn is meant for it too.
        let stopped = input.recall(|line| is_command(line, "stop")).is_some();
        Self {
            input,
            output,
            go,
            position,
            chess960,
            table,
            started: Instant::now(),
            nodes: 0,
            reported: None,
            pondering: go.ponder,
            stopped,
            quitting: false,
        }
    }

    /// Gives the move, as soon as UCI allows, and says whether `quit` came meanwhile.
    pub fn finish(mut self, finding: Option<&Finding>) -> bool {
        match finding {
            Some(finding) if self.reported == Some((finding.nodes, finding.line.first())) => {}
            Some(finding) => self.report(finding, finding.nodes),
            None if self.position.in_check() => {
                self.output.text.push_str("info depth 0 score mate 0\n")
            }
            None => self.output.text.push_str("info depth 0 score cp 0\n"),
        }
        while (self.go.infinite || self.pondering) && !self.stopped && self.output.flush() {
            let event = self.input.wait();
            self.handle(event);
        }
        let uci = |&mv| self.position.uci(mv, self.chess960);
        let _ = match finding.map_or(&[][..], |finding| finding.line.moves()) {
            [] => writeln!(self.output.text, "bestmove 0000"),
            [best] => writeln!(self.output.text, "bestmove {}", uci(best)),
            [best, reply, ..] => {
                writeln!(self.output.text, "bestmove {} ponder {}", uci(best), uci(reply))
            }
        };
        self.quitting
    }

    fn handle(&mut self, event: Event) {
        let line = match event {
            Event::Line(line) => line,
            Event::TooLong => return self.output.note_long_line(),
            // Nobody is left to say `stop`. A search with a limit still runs to it.
            Event::End => return self.stopped |= self.go.is_endless() || self.pondering,
        };
        match split_command(&line).map(|(command, _)| command) {
            Some("isready") => self.output.text.push_str("readyok\n"),
            Some("ponderhit") => self.pondering = false,
            Some("quit") => (self.stopped, self.quitting) = (true, true),
            Some("stop") => {
                self.stopped = true;
                if self.input.deferred().any(|line| is_command(line, "go")) {
                    self.input.defer(line);
                }
            }
            Some(_) => {
                let kept = self.input.defer(line);
                if !kept {
                    self.output
                        .note("too many commands wait for the search to end; one is ignored");
                }
            }
            None => {}
        }
    }

    fn report(&mut self, finding: &Finding, nodes: u64) {
        self.reported = Some((nodes, finding.line.first()));
        let (Finding { depth, score, .. }, elapsed) = (finding, self.started.elapsed());
        let (nps, time) = (BenchReport { nodes, elapsed }.nps(), elapsed.as_millis() as u64);
        let text = &mut self.output.text;
        let _ =
            write!(text, "info depth {depth} score {score} nodes {nodes} nps {nps} time {time}");
        if self.nodes >= SHORT_SEARCH {
            let _ = write!(text, " hashfull {}", self.table.view().permille_full());
        }
        text.push_str(" pv");
        for &mv in finding.line.moves() {
            let _ = write!(text, " {}", self.position.uci(mv, self.chess960));
        }
        text.push('\n');
    }
}

impl Watcher for Thinking<'_, '_> {
    fn poll(&mut self, nodes: u64) -> Signal {
        self.nodes += nodes;
        let was_pondering = self.pondering;
        if self.nodes >= SHORT_SEARCH {
            for _ in 0..COMMANDS_PER_POLL {
                // What follows a `stop` belongs to the next search.
                let Some(event) = (!self.stopped).then(|| self.input.poll()).flatten() else {
                    break;
                };
                let ended = matches!(event, Event::End);
                self.handle(event);
                if ended {
                    break;
                }
            }
            self.stopped |= !self.output.flush();
        }
        match (self.stopped, was_pondering && !self.pondering) {
            (true, _) => Signal::Stop,
            (false, true) => Signal::PonderHit,
            (false, false) => Signal::Continue,
        }
    }

    fn iteration(&mut self, finding: &Finding, nodes: u64) {
        // In a game, the first iterations would cost more to write and to read than to search.
        let in_a_game = self.go.limits.nodes.is_some() || self.go.limits.clock.is_some();
        if !in_a_game || nodes >= SHORT_SEARCH {
            self.report(finding, nodes);
        }
    }
}

fn is_command(line: &str, command: &str) -> bool {
    split_command(line).is_some_and(|(found, _)| found == command)
}
