//! The flags of the commands that read or control runs.

use std::time::Duration;

use clap::builder::PossibleValuesParser;
use clap::{ArgGroup, Args, ValueEnum};
use rokade_arena::Ending;
use rokade_client::RunName;
use rokade_runs::{GameFilter, RunFilter, Verdict, kinds};

use super::playing::PlayArgs;
use super::time;

#[derive(Args)]
pub(crate) struct RunArg {
    /// The run's number, or `latest`
    pub run: RunName,
}

#[derive(Args)]
#[command(after_help = "Example:\n  rokade runs --state running,queued --user ada --name lmr\n  \
                        rokade runs --verdict accepted --engine weiss")]
pub(crate) struct ListArgs {
    #[command(flatten)]
    pub filter: FilterArgs,
    /// Only runs older than this one, to get the next page
    #[arg(long, value_name = "RUN")]
    pub before: Option<u64>,
    /// The runs on a page
    #[arg(long, value_name = "N", default_value = "50")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub limit: u32,
    /// List them all
    #[arg(long, conflicts_with = "limit")]
    pub all: bool,
}

#[derive(Args)]
#[command(
    after_help = "Example:\n  rokade show latest\n  rokade show 12 --format openbench\n  rokade show 12 --diff"
)]
pub(crate) struct ShowArgs {
    /// The run's number, or `latest`
    pub run: RunName,
    /// Whose block to write
    #[arg(long, default_value = "rokade")]
    pub format: BlockFormat,
    /// Write how dev's source differs from base's, in place of the result
    #[arg(long, conflicts_with = "format")]
    pub diff: bool,
    /// Save the sources, programs and files that workers get into DIR, in place of the result
    #[arg(long, value_name = "DIR", conflicts_with_all = ["format", "diff"])]
    pub code: Option<std::path::PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum BlockFormat {
    Rokade,
    Openbench,
    Fishtest,
}

#[derive(Args)]
pub(crate) struct WaitArgs {
    /// The run's number, or `latest`. Several are followed together, as `test` follows branches
    #[arg(value_name = "RUN", required = true)]
    pub runs: Vec<RunName>,
    /// Exit with 3 if the test is rejected, and with 4 if it is inconclusive
    #[arg(long)]
    pub gate: bool,
}

#[derive(Args, Default)]
pub(crate) struct FilterArgs {
    /// Only runs in one of these states
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(RunFilter::state_names()))]
    pub state: Vec<String>,
    /// Only runs of one of these kinds
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(kinds::NAMES))]
    pub kind: Vec<String>,
    /// Only runs with one of these verdicts
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(Verdict::names()))]
    pub verdict: Vec<String>,
    /// Only runs of this project, or in which this engine plays; the embedded one is `rokade`
    #[arg(long, value_name = "NAME")]
    pub engine: Option<String>,
    /// Only runs that test this branch or tag
    #[arg(long, value_name = "NAME")]
    pub branch: Option<String>,
    /// Only this user's runs
    #[arg(long)]
    pub user: Option<String>,
    /// Only runs with this text in their name or in a player's label
    #[arg(long, value_name = "TEXT")]
    pub name: Option<String>,
}

#[derive(Args)]
#[command(after_help = "Without a terminal, or with --json, it writes a line for each change.

Examples:
  rokade watch
  rokade watch --user ada
  rokade watch latest --json | jq .llr")]
pub(crate) struct WatchArgs {
    /// The run to open: its number, or `latest` [default: all runs]
    #[arg(conflicts_with = "FilterArgs")]
    pub run: Option<RunName>,
    #[command(flatten)]
    pub filter: FilterArgs,
}

#[derive(Args)]
#[command(group = ArgGroup::new("what").required(true).multiple(true))]
#[command(
    after_help = "Bounds cannot be edited, as the test would lose its error rates. `rokade rerun` takes new ones.

Example:\n  rokade edit 12 --priority 10 --notes 'Needed for the release'"
)]
pub(crate) struct EditArgs {
    /// The run's number, or `latest`
    pub run: RunName,
    /// From -100 to 100; higher goes first
    #[arg(long, value_name = "N", group = "what", allow_negative_numbers = true)]
    pub priority: Option<i32>,
    /// A name for the run; an empty one removes it
    #[arg(long, value_name = "TEXT", group = "what")]
    pub name: Option<String>,
    /// Notes on the run, in place of those that it has
    #[arg(long, value_name = "TEXT", group = "what")]
    pub notes: Option<String>,
    /// The most pairs: in a tournament for each two players that meet, and in a datagen single games
    #[arg(long, value_name = "N", group = "what")]
    pub max_pairs: Option<u64>,
    // These are taken only to say why they cannot be.
    #[arg(long, hide = true, group = "what", allow_hyphen_values = true)]
    #[arg(aliases = ["alpha", "beta", "model"], num_args = 1, action = clap::ArgAction::Append)]
    pub bounds: Vec<String>,
}

#[derive(Args)]
#[command(
    after_help = "Example:\n  rokade pgn 12 > games.pgn\n  rokade pgn 12 --result loss --worker lab-1\n  \
                        rokade pgn 12 --ending crash,time"
)]
pub(crate) struct PgnArgs {
    /// The run's number, or `latest`
    pub run: RunName,
    /// Only the games of this pair, which counts from 0 as in the Round tag
    #[arg(long, value_name = "N")]
    pair: Option<u64>,
    /// Only games that ended in one of these ways: checkmate, stalemate, repetition, fifty_moves,
    /// insufficient_material, resignation, draw_adjudication, tablebase, time, illegal_move, crash,
    /// stall, or forfeit for the last four
    #[arg(long, value_name = "CAUSE", value_delimiter = ',', value_parser = GameFilter::endings_named)]
    ending: Vec<std::vec::Vec<Ending>>,
    /// Only games that this worker played
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    worker: Option<String>,
    /// Only games with one of these results for dev, or for each pair's first player: win, loss or draw
    #[arg(long, value_delimiter = ',', value_parser = GameFilter::result_named)]
    result: Vec<u8>,
}

impl From<PgnArgs> for GameFilter {
    fn from(PgnArgs { pair, ending, worker, result, .. }: PgnArgs) -> Self {
        Self { pair, endings: ending.concat(), half_points: result, worker }
    }
}

#[derive(Args)]
pub(crate) struct ResumeArgs {
    /// The run's number, or `latest`. Several are followed together, as `test` follows branches
    #[arg(value_name = "RUN", required = true)]
    pub runs: Vec<RunName>,
    #[command(flatten)]
    pub play: PlayArgs,
}

#[derive(Args)]
#[command(after_help = "Example:\n  rokade extend 12 --pairs 5000")]
pub(crate) struct ExtendArgs {
    /// The run's number, or `latest`
    pub run: RunName,
    /// How many pairs to add: in a tournament for each two players that meet, in a tune as a new
    /// segment, and in a datagen as single games
    #[arg(long, visible_alias = "games", value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub pairs: u64,
    #[command(flatten)]
    pub play: PlayArgs,
}

#[derive(Args)]
#[command(group = ArgGroup::new("which").required(true).multiple(true))]
#[command(after_help = "Example:\n  rokade prune --older-than 30d")]
pub(crate) struct PruneArgs {
    /// Prune these runs
    #[arg(group = "which")]
    pub runs: Vec<RunName>,
    /// Prune the runs that ended this long ago, such as 12h, 30d or 8w
    #[arg(long, value_name = "DURATION", group = "which", value_parser = time::duration)]
    pub older_than: Option<Duration>,
    /// Prune only the first N games of a datagen, which may go on meanwhile
    #[arg(long, value_name = "N", conflicts_with = "older_than")]
    pub before: Option<u64>,
    /// Say what would be deleted, and delete nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Args)]
#[command(after_help = "Example:\n  rokade replay 12 0")]
pub(crate) struct ReplayArgs {
    /// The run's number, or `latest`
    pub run: RunName,
    /// The pair's number, from 0, as in the Round tag of its games
    pub pair: u64,
    /// Let this machine run programs that another user brought
    #[arg(long)]
    pub allow_external: bool,
    #[command(flatten)]
    _sandbox: super::sandbox::SandboxArgs,
}

impl From<FilterArgs> for RunFilter {
    fn from(FilterArgs { state, kind, verdict, engine, branch, user, name }: FilterArgs) -> Self {
        let verdicts = verdict.iter().filter_map(|name| Verdict::named(name)).collect();
        Self { kinds: kind, verdicts, user, name, engine, branch, ..Self::of_states(&state) }
    }
}
