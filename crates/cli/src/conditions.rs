//! The conditions of play, from flags or from a spec file.

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::{Args, ValueEnum};
use rokade_arena::{Adjudication, Book, DrawRule, Limit, ResignRule, TimeControl};
use rokade_proto::{CHUNK_BYTES, v1};
use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Result};
use crate::link::Link;
use crate::terminal;

const DEFAULT_LIMIT: Limit = Limit::Nodes(5000);

#[derive(Args, Default)]
#[command(next_help_heading = "Games")]
pub(crate) struct Conditions {
    /// Nodes a move [default: 5000]
    #[arg(long, value_name = "N", group = "limit")]
    pub nodes: Option<u64>,
    /// Plies a move
    #[arg(long, value_name = "N", group = "limit")]
    pub depth: Option<u8>,
    /// Milliseconds a move
    #[arg(long, value_name = "MS", group = "limit")]
    pub movetime: Option<u64>,
    /// A time control in seconds, such as 10+0.1 or 40/60
    #[arg(long, value_name = "TC", group = "limit")]
    pub tc: Option<TimeControl>,
    /// Charge the clock a second for N nodes, so that a run with --tc is reproducible; or `off`
    #[arg(long, value_name = "N")]
    pub virtual_nps: Option<OrOff<u64>>,
    /// Scale wall clocks to a core of this bench speed [default: the run's first worker]
    #[arg(long, value_name = "N")]
    pub reference_nps: Option<u64>,
    /// Search threads for each player [default: 1]
    #[arg(long, value_name = "N")]
    pub threads: Option<u32>,
    /// Hash table of each player [default: a size that suits the limit]
    #[arg(long, value_name = "MB")]
    pub hash: Option<u32>,
    /// Openings in EPD or PGN [default: the built-in book]
    #[arg(long, value_name = "FILE")]
    pub book: Option<PathBuf>,
    /// The order of the openings [default: random]
    #[arg(long)]
    pub order: Option<Order>,
    /// Decides the openings [default: drawn, and stored]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Resign when both sides agree on CP for MOVES moves, or `off` [default: 600,3]
    #[arg(long, value_name = "CP,MOVES")]
    pub resign: Option<OrOff<ResignRule>>,
    /// Draw from move FROM after MOVES moves within CP, or `off` [default: 34,8,20]
    #[arg(long, value_name = "FROM,MOVES,CP")]
    pub draw: Option<OrOff<DrawRule>>,
    /// A name for the run
    #[arg(long, value_name = "TEXT")]
    pub name: Option<String>,
    /// From -100 to 100; higher goes first [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub priority: Option<i32>,
}

#[derive(Clone, Copy, ValueEnum, Serialize, Deserialize)]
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
#[derive(Clone, Copy)]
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

/// A spec that has its players and its goal, and defaults for the rest.
pub(crate) fn default_spec(players: Vec<v1::Player>, goal: v1::run_spec::Goal) -> v1::RunSpec {
    let limited = |player| v1::Player { limit: Some(DEFAULT_LIMIT.into()), ..player };
    v1::RunSpec {
        players: players.into_iter().map(limited).collect(),
        goal: Some(goal),
        order: v1::Order::Random.into(),
        adjudication: Some(Adjudication::default().into()),
        ..v1::RunSpec::default()
    }
}

impl Conditions {
    /// Replaces in a spec what was given. Returns the book, which the coordinator may still need.
    pub fn apply(&self, spec: &mut v1::RunSpec) -> Result<Option<Book>> {
        for (value, what) in [(self.threads, "the number of threads"), (self.hash, "the hash size")]
        {
            if value == Some(0) {
                return Err(Failure::usage(format!("{what} must be at least 1")));
            }
        }
        for player in &mut spec.players {
            let before = player.to_limit()?;
            let limit = self.limit(before)?;
            // A size that suited the old limit makes way for one that suits the new.
            if player.hash_mb as usize == before.default_hash_mb() {
                player.hash_mb = 0;
            }
            player.limit = Some(limit.into());
            player.threads = self.threads.unwrap_or(player.threads);
            player.hash_mb = self.hash.unwrap_or(player.hash_mb);
            player.to_player(Default::default()).map_err(Failure::usage)?;
        }
        let mut rules = Adjudication::try_from(spec.adjudication.unwrap_or_default())?;
        rules.resign = self.resign.map_or(rules.resign, |given| given.0);
        rules.draw = self.draw.map_or(rules.draw, |given| given.0);
        spec.adjudication = Some(rules.into());
        match self.order {
            Some(Order::Random) => spec.set_order(v1::Order::Random),
            Some(Order::Sequential) => spec.set_order(v1::Order::Sequential),
            None => {}
        }
        spec.seed = self.seed.or(spec.seed);
        spec.reference_nps = self.reference_nps.or(spec.reference_nps);
        spec.priority = self.priority.unwrap_or(spec.priority);
        self.name.iter().for_each(|name| spec.name.clone_from(name));

        let Some(path) = &self.book else { return Ok(None) };
        let (book, report) = Book::read(path).map_err(Failure::new)?;
        if report.duplicates > 0 {
            terminal::note(&format!(
                "{}: skipped {} repeated openings",
                path.display(),
                report.duplicates
            ));
        }
        let name =
            path.file_name().unwrap_or_default().to_string_lossy().chars().take(200).collect();
        let checksum = <[u8; 32]>::from(book.checksum()).to_vec();
        spec.book = Some(v1::Book { checksum, name, ..v1::Book::default() });
        Ok(Some(book))
    }

    fn limit(&self, otherwise: Limit) -> Result<Limit> {
        let given = [
            self.nodes.map(Limit::Nodes),
            self.depth.map(Limit::Depth),
            self.movetime.map(|millis| Limit::MoveTime(Duration::from_millis(millis))),
            self.tc.map(Limit::Clock),
        ];
        let mut given = given.into_iter().flatten();
        let asked = self.virtual_nps.and_then(|nps| nps.0);
        let nps = match (self.virtual_nps, otherwise) {
            (None, Limit::VirtualClock { nps, .. }) => Some(nps),
            _ => asked,
        };
        let limit = match given.next().unwrap_or(otherwise) {
            _ if given.next().is_some() => {
                return Err(Failure::usage("give only one of nodes, depth, movetime and tc"));
            }
            Limit::Clock(control) | Limit::VirtualClock { control, .. } => {
                nps.map_or(Limit::Clock(control), |nps| Limit::VirtualClock { control, nps })
            }
            _ if asked.is_some() => {
                return Err(Failure::usage("--virtual-nps needs a time control: give --tc"));
            }
            limit => limit,
        };
        limit.validate().map_err(Failure::usage)?;
        Ok(limit)
    }
}

pub(crate) async fn has_blob(link: &Link, digest: rokade_arena::Digest) -> Result<bool> {
    let answer =
        link.call(async |client| client.blobs().has_blob(v1::BlobRequest::from(digest)).await);
    Ok(answer.await?.present)
}

/// Sends a book, unless the coordinator has it.
pub(crate) async fn upload(link: &Link, book: Book) -> Result {
    if has_blob(link, book.checksum()).await? {
        return Ok(());
    }
    let book = std::sync::Arc::new(book);
    let put = link.call(async |client| {
        let (book, length) = (book.clone(), book.as_bytes().len());
        let chunk = move |at: usize| v1::Chunk {
            data: book.as_bytes()[at..length.min(at + CHUNK_BYTES)].to_vec(),
        };
        client
            .blobs()
            .put_book(tokio_stream::iter((0..length).step_by(CHUNK_BYTES).map(chunk)))
            .await
    });
    put.await.map(drop)
}
