//! The conditions of play, from flags or from a spec file.

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::str::FromStr;

use clap::{Args, ValueEnum};
use rokade_arena::{Adjudication, Book, Digest, DrawRule, ResignRule};
use rokade_proto::v1;
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::players::Thinking;
use crate::terminal;

#[derive(Args)]
#[command(next_help_heading = "Games")]
pub(crate) struct Conditions {
    /// Openings in EPD, FEN or PGN, plain or compressed [default: the built-in book]
    #[arg(long, value_name = "FILE")]
    pub book: Option<PathBuf>,
    /// Take at most N plies of each opening
    #[arg(long, value_name = "N")]
    pub book_plies: Option<u32>,
    /// The order of the openings [default: random]
    #[arg(long)]
    pub order: Option<Order>,
    /// Skip the first N openings of that order
    #[arg(long, value_name = "N")]
    pub skip_openings: Option<u64>,
    /// Decides the openings [default: drawn, and stored]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Resign when both sides' scores are CP or more in size for MOVES moves, or `off` [default: 3,600]
    #[arg(long, value_name = "MOVES,CP")]
    pub resign: Option<OrOff<ResignRule>>,
    /// Draw from move FROM after MOVES moves within CP, or `off` [default: 34,8,20]
    #[arg(long, value_name = "FROM,MOVES,CP")]
    pub draw: Option<OrOff<DrawRule>>,
    /// Let Syzygy tables decide games of up to N pieces, or `off` [default: all that --syzygy has]
    #[arg(long, value_name = "N")]
    pub syzygy_pieces: Option<OrOff<u8>>,
    /// Scale wall clocks to a core of this bench speed [default: the run's first worker]
    #[arg(long, value_name = "N")]
    pub reference_nps: Option<u64>,
    /// A name for the run
    #[arg(long, value_name = "TEXT")]
    pub name: Option<String>,
    /// From -100 to 100; higher goes first [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub priority: Option<i32>,
    #[command(flatten)]
    #[command(next_help_heading = "Limits (for dev or base alone: --dev-tc, --base-nodes, ...)")]
    pub thinking: Thinking,
}

#[derive(Clone, Copy, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Order {
    Random,
    Sequential,
}

impl From<v1::Order> for Order {
    fn from(order: v1::Order) -> Self {
        if order == v1::Order::Sequential { Self::Sequential } else { Self::Random }
    }
}

/// A rule, or the word `off`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct OrOff<T>(pub Option<T>);

impl<T: FromStr> FromStr for OrOff<T> {
    type Err = T::Err;

    fn from_str(text: &str) -> Result<Self, T::Err> {
        (!text.trim().eq_ignore_ascii_case("off")).then(|| text.parse()).transpose().map(Self)
    }
}

impl<T: Display> Display for OrOff<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(rule) => rule.fmt(f),
            None => f.write_str("off"),
        }
    }
}

impl Conditions {
    /// Replaces in a spec what was given, but for its players' settings. Returns the book, which
    /// the coordinator may still need.
    pub fn apply(&self, spec: &mut v1::RunSpec) -> Result<Option<Book>> {
        let mut rules = Adjudication::try_from(spec.adjudication.unwrap_or_default())?;
        rules.resign = self.resign.map_or(rules.resign, |given| given.0);
        rules.draw = self.draw.map_or(rules.draw, |given| given.0);
        rules.syzygy_pieces = self.syzygy_pieces.map_or(rules.syzygy_pieces, |given| given.0);
        rules.validate().map_err(Failure::usage)?;
        spec.adjudication = Some(rules.into());
        match self.order {
            Some(Order::Random) => spec.set_order(v1::Order::Random),
            Some(Order::Sequential) => spec.set_order(v1::Order::Sequential),
            None => {}
        }
        spec.seed = self.seed.or(spec.seed);
        spec.skip_openings = self.skip_openings.unwrap_or(spec.skip_openings);
        spec.reference_nps = self.reference_nps.or(spec.reference_nps);
        spec.priority = self.priority.unwrap_or(spec.priority);
        self.name.iter().for_each(|name| spec.name.clone_from(name));

        let Some(path) = &self.book else {
            return match self.book_plies {
                Some(_) => Err(Failure::usage("--book-plies needs --book")),
                None => Ok(None),
            };
        };
        let (book, report) = Book::read_capped(path, self.book_plies).map_err(Failure::new)?;
        if report.duplicates > 0 {
            terminal::note(&format!(
                "{}: skipped {} repeated openings",
                path.display(),
                report.duplicates
            ));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        spec.book = Some(book_message(book.sha256(), &name, self.book_plies));
        Ok(Some(book))
    }
}

pub(crate) fn book_message(sha256: Digest, name: &str, plies: Option<u32>) -> v1::Book {
    v1::Book { sha256: sha256.to_vec(), name: format!("{name:.200}"), plies, ..v1::Book::default() }
}
