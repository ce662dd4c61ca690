//! Playing with an engine in another process, through the Universal Chess Interface.

mod commands;
mod declaration;
mod genfens;
mod link;
mod message;
mod option;
mod output;
mod probe;
mod repeat;
mod search;
mod session;
mod settings;
mod transcript;
mod watchdog;

use std::fmt::Display;
use std::path::Path;

use crate::record::printable;

pub use genfens::genfens;
pub use option::{OptionKind, UciOption};
pub use probe::{Tried, probe, try_out};

pub(crate) use commands::{Commands, go_line};
pub(crate) use session::Session;
pub(crate) use transcript::Transcript;

/// What an engine says about itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EngineInfo {
    /// Its `id name`, or else its file's name. It is safe to print.
    pub name: String,
    /// Its options, in its own order.
    pub options: Vec<UciOption>,
}

/// Why a UCI player cannot play, in one line that is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct SetupError {
    reason: String,
    log: String,
    is_of_start: bool,
}

impl SetupError {
    fn new(reason: impl Display) -> Self {
        Self { reason: printable(&reason.to_string()), log: String::new(), is_of_start: false }
    }

    /// Whether the program did not start or did not get ready, as happens if it lacks a file.
    pub const fn is_of_start(&self) -> bool {
        self.is_of_start
    }

    /// The end of the engine's output, safe to print. It may be empty.
    pub fn log(&self) -> &str {
        &self.log
    }
}

fn file_name(program: &Path) -> String {
    printable(&program.file_name().unwrap_or(program.as_os_str()).to_string_lossy())
}

/// Puts `bytes` through everything that reads an engine's output.
#[doc(hidden)]
pub fn fuzz_engine_output(bytes: &[u8]) {
    let (mut lines, mut tail) = (output::Lines::default(), output::Tail::default());
    let mut thinking = search::Thinking::default();
    let mut info = EngineInfo::default();
    let (first, second) = bytes.split_at(bytes.len() / 2);
    for piece in [first, second, b"\n"] {
        lines.push(piece);
        tail.push(piece);
        while let Some(line) = lines.next() {
            info.read(line);
            let _ = genfens::opening(line);
            if let Some(text) = thinking.read(line) {
                let _ = rokade_chess::Position::start().parse_uci(&text);
            }
        }
    }
    for option in &info.options {
        for value in ["", "1", "true", &option.name] {
            let _ = option.accept(value);
        }
    }
    assert!(tail.text(100).len() <= 100);
}
