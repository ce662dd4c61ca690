//! The crate's behaviour through its public interface.

mod adjudication;
mod book_forms;
mod books;
#[cfg(unix)]
mod debian_engines;
mod fixtures;
mod games;
mod generated_books;
#[cfg(unix)]
mod mock;
mod pgn;
mod plan;
mod records;
mod settings;
mod syzygy;
#[cfg(unix)]
mod uci_forfeits;
#[cfg(unix)]
mod uci_games;
#[cfg(unix)]
mod uci_processes;
#[cfg(unix)]
mod uci_setup;
