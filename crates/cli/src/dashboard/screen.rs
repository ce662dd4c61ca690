//! The terminal, for as long as the dashboard has it.

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;

use ratatui::crossterm::event::{self, Event};
use ratatui::crossterm::{cursor, execute};
use ratatui::{DefaultTerminal, Frame};
use tokio::sync::mpsc;

use crate::terminal;

/// Dropping it restores the terminal. So does a panic, before its message is written.
pub(super) struct Screen {
    /// Its own drop would complain on stderr about a terminal that has gone, and panic doing so.
    terminal: ManuallyDrop<DefaultTerminal>,
    events: mpsc::Receiver<io::Result<Event>>,
}

impl Screen {
    pub fn enter() -> io::Result<Self> {
        let terminal = ManuallyDrop::new(ratatui::try_init().inspect_err(|_| restore())?);
        terminal::mute_stderr(io::stderr().is_terminal());
        let (sender, events) = mpsc::channel(16);
        std::thread::spawn(move || while sender.blocking_send(event::read()).is_ok() {});
        Ok(Self { terminal, events })
    }

    /// The frame has the terminal's present size.
    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame<'_>)) -> io::Result<()> {
        self.terminal.draw(draw).map(drop)
    }

    /// The next key, or change of size.
    pub async fn event(&mut self) -> io::Result<Event> {
        self.events.recv().await.unwrap_or_else(|| Err(io::ErrorKind::UnexpectedEof.into()))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    let _ = ratatui::try_restore();
    let _ = execute!(io::stdout(), cursor::Show);
    terminal::mute_stderr(false);
}
