//! The crate's behaviour through its public interface.

mod adjudication;
mod books;
mod fixtures;
mod games;
mod generated_books;
mod pgn;
mod plan;
mod records;
mod settings;
