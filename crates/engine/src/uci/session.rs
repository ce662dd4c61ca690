//! Carrying out commands between searches.

use std::{
    fmt::{Display, Write as _},
    io::{self, Write},
};

use super::{
    NAME,
    go::Go,
    input::{Event, Input},
    options::Options,
    position::Setup,
    split_command,
    thinking::Thinking,
};
use crate::{Engine, EngineConfig, params::excerpt, search::Request};

/// Replies, gathered so that each burst of them is one write.
pub(super) struct Output<'a> {
    pub text: String,
    sink: &'a mut dyn Write,
    /// The first failure to write. It ends the session.
    error: Option<io::Error>,
}

impl Output<'_> {
    pub fn note(&mut self, message: impl Display) {
        let _ = writeln!(self.text, "info string {message}");
    }

    pub fn note_long_line(&mut self) {
        self.note("a line of more than 1 MB is ignored");
    }

    /// Sends what has gathered, and says whether anybody is still listening.
    pub fn flush(&mut self) -> bool {
        if !self.text.is_empty() && self.error.is_none() {
            self.error =
                self.sink.write_all(self.text.as_bytes()).and_then(|()| self.sink.flush()).err();
        }
        self.text.clear();
        self.error.is_none()
    }
}

pub(super) struct Session<'a> {
    input: Input,
    output: Output<'a>,
    engine: Engine,
    options: Options,
    setup: Setup,
    quitting: bool,
}

impl<'a> Session<'a> {
    pub fn new(input: Input, sink: &'a mut dyn Write) -> io::Result<Self> {
        let options = Options::new();
        let engine =
            Engine::new(EngineConfig::default(), &options.params).map_err(io::Error::other)?;
        let output = Output { text: String::new(), sink, error: None };
        Ok(Self { input, output, engine, options, setup: Setup::default(), quitting: false })
    }

    pub fn run(mut self) -> io::Result<()> {
        while self.output.flush() && !self.quitting {
            match self.input.next() {
                Event::Line(line) => self.carry_out(&line),
                Event::TooLong => self.output.note_long_line(),
                Event::End => break,
            }
        }
        self.output.error.map_or(Ok(()), Err)
    }

    fn carry_out(&mut self, line: &str) {
        let Some((command, arguments)) = split_command(line) else {
            if !line.trim_ascii().is_empty() {
                self.output.note(format_args!("unknown command `{}`", excerpt(line.trim_ascii())));
            }
            return;
        };
        match command {
            "uci" => {
                let _ =
                    writeln!(self.output.text, "id name {NAME}\nid author the Rokade developers");
                Options::list(&mut self.output.text);
                self.output.text.push_str("uciok\n");
            }
            "isready" => self.output.text.push_str("readyok\n"),
            "ucinewgame" => self.engine.new_game(),
            "setoption" => {
                if let Err(error) = self.options.set(arguments, &mut self.engine) {
                    self.output.note(format_args!("setoption: {error}"));
                }
            }
            "position" => {
                self.setup.update(arguments).unwrap_or_else(|error| self.output.note(error))
            }
            "go" => self.go(arguments),
            "bench" => match crate::bench(self.engine.config().threads, None) {
                Ok(report) => _ = writeln!(self.output.text, "{report}"),
                Err(error) => self.output.note(error),
            },
            "quit" => self.quitting = true,
            // `stop` and `ponderhit` can cross the `bestmove`; `debug` and `register` mean nothing here.
            _ => {}
        }
    }

    fn go(&mut self, arguments: &str) {
        let game = &self.setup.game;
        let go = Go::parse(arguments, game.position());
        go.complaints.iter().for_each(|complaint| self.output.note(complaint));
        let full_width = go.mate.map(|_| self.options.params.full_width());
        self.engine.set_params(full_width.as_ref().unwrap_or(&self.options.params));
        let request = Request {
            soft_nodes: None,
            limits: go.limits,
            moves: &go.moves,
            mate: go.mate,
            ponder: go.ponder,
            overhead: self.options.overhead,
        };
        let chess960 = self.options.chess960 || game.start().is_chess960();
        let shared = self.engine.shared();
        let mut thinking = Thinking::new(
            &mut self.input,
            &mut self.output,
            &go,
            game.position(),
            chess960,
            &shared.table,
        );
        let finding = self.engine.think(game, &request, &mut thinking).map(|(finding, _)| finding);
        self.quitting = thinking.finish(finding.as_ref());
    }
}
