//! `book`.

use indicatif::{ProgressBar, ProgressStyle};
use rokade_arena::{Book, BookFormat, GenerateOptions, generate_book};
use rokade_report::text::table;
use serde_json::json;

use crate::args::tools::BookCommand;
use crate::failure::{Failure, Result};
use crate::terminal::Output;
use crate::{machine, replacement};

pub(super) fn run(output: Output, command: BookCommand) -> Result {
    let (book, duplicates) = match command {
        BookCommand::Check { file, plies } => {
            let (book, report) = Book::read_capped(file, plies).map_err(Failure::new)?;
            (book, report.duplicates)
        }
        BookCommand::Generate { out: file, count, plies, seed, cores, force } => {
            BookFormat::of_path(&file).map_err(Failure::usage)?;
            replacement::refuse_existing(&file, force)?;
            let threads = cores.unwrap_or_else(machine::cores) as usize;
            let book = generate(&GenerateOptions { count, plies, seed, threads })?;
            book.save(&file).map_err(Failure::new)?;
            // EPD drops the moves, and so has another SHA-256 than the book that was made.
            (Book::read(file).map_err(Failure::new)?.0, 0)
        }
    };
    let (openings, digest, chess960) = (book.len(), book.digest().to_string(), book.is_chess960());
    let rows = [
        ["Openings", &openings.to_string()],
        ["Duplicates", &duplicates.to_string()],
        ["Variant", if chess960 { "Chess960" } else { "standard" }],
        ["Digest", &digest],
    ]
    .map(|row| row.map(String::from));
    let sha256 = book.sha256().to_string();
    output.emit(
        || json!({"openings": openings, "duplicates": duplicates, "digest": digest, "sha256": sha256, "chess960": chess960}),
        || table(rows),
    )
}

fn generate(options: &GenerateOptions) -> Result<Book> {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} openings, about {eta} left");
    let bar = ProgressBar::new(options.count as u64).with_style(style.map_err(Failure::new)?);
    let book = generate_book(options, &|done| bar.set_position(done as u64));
    bar.finish_and_clear();
    book.map_err(Failure::usage)
}
