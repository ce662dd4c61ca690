//! Commands that start a run: `sprt`, `match`, `rerun` and `submit`.

use std::path::PathBuf;

use clap::Args;
use rokade_arena::Book;
use rokade_proto::v1::{self, run_spec::Goal};

use super::Context;
use super::stats::BoundsArgs;
use crate::conditions::{self, Conditions, default_spec};
use crate::failure::{Failure, Result};
use crate::follow::{Part, PlayArgs};
use crate::players::PlayerArgs;
use crate::spec_file::SpecFile;
use crate::{report, terminal};

#[derive(Args)]
#[command(after_help = "Example:\n  rokade sprt --set material.rook.eg=560 --bounds 0,5 --promote")]
pub(crate) struct SprtArgs {
    #[command(flatten)]
    bounds: BoundsArgs,
    /// End as inconclusive after N pairs
    #[arg(long, value_name = "N")]
    max_pairs: Option<u64>,
    /// Make dev the baseline if it is accepted
    #[arg(long)]
    promote: bool,
    #[command(flatten)]
    players: PlayerArgs,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    play: PlayArgs,
}

#[derive(Args)]
#[command(after_help = "Example:\n  rokade match --base textbook --dev default --pairs 500")]
pub(crate) struct MatchArgs {
    /// Play N pairs
    #[arg(long, value_name = "N", required_unless_present = "margin")]
    pairs: Option<u64>,
    /// Play until the 95% error bar is at most this
    #[arg(long, value_name = "ELO")]
    margin: Option<f64>,
    #[command(flatten)]
    players: PlayerArgs,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    play: PlayArgs,
}

#[derive(Args)]
#[command(
    after_help = "What is not given stays as it was, but for the seed, which is drawn anew.\n\n\
                        Example:\n  rokade rerun 12 --tc 60+0.6"
)]
pub(crate) struct RerunArgs {
    /// The run whose players and goal to take
    run: u64,
    /// Make dev the baseline if it is accepted
    #[arg(long)]
    promote: bool,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    play: PlayArgs,
}

#[derive(Args)]
#[command(after_help = "Example:\n  rokade spec 12 > test.toml && rokade submit test.toml")]
pub(crate) struct SubmitArgs {
    /// A file as `spec` writes it
    #[arg(value_name = "SPEC.toml")]
    file: PathBuf,
    #[command(flatten)]
    play: PlayArgs,
}

pub(super) async fn sprt(context: &Context, args: SprtArgs) -> Result {
    let goal = v1::SprtGoal {
        max_pairs: args.max_pairs,
        promote: args.promote,
        ..args.bounds.sprt()?.into()
    };
    let mut spec = default_spec(args.players.players()?, Goal::Sprt(goal));
    let book = args.conditions.apply(&mut spec)?;
    start(context, spec, book, args.play).await
}

pub(super) async fn measure(context: &Context, args: MatchArgs) -> Result {
    let goal = v1::MatchGoal { pairs: args.pairs, margin: args.margin };
    let mut spec = default_spec(args.players.players()?, Goal::Match(goal));
    let book = args.conditions.apply(&mut spec)?;
    start(context, spec, book, args.play).await
}

pub(super) async fn rerun(context: &Context, args: RerunArgs) -> Result {
    let original = context.link.run(args.run).await?.spec.unwrap_or_default();
    let mut spec = v1::RunSpec { seed: None, build: None, ..original };
    match &mut spec.goal {
        Some(Goal::Sprt(goal)) => goal.promote = args.promote,
        _ if args.promote => return Err(Failure::usage("--promote needs a test, not a match")),
        _ => {}
    }
    let book = args.conditions.apply(&mut spec)?;
    start(context, spec, book, args.play).await
}

pub(super) async fn submit(context: &Context, args: SubmitArgs) -> Result {
    let mut request = SpecFile::read(&args.file)?;
    let mut spec = default_spec(request.players, request.goal);
    let mut required = request.book;
    if let Some((checksum, name)) = &required
        && conditions::has_blob(&context.link, *checksum).await?
    {
        let checksum = <[u8; 32]>::from(*checksum).to_vec();
        spec.book = Some(v1::Book { checksum, name: name.clone(), ..v1::Book::default() });
        (request.conditions.book, required) = (None, None);
    }
    let book =
        request.conditions.apply(&mut spec).map_err(|failure| failure.at(args.file.display()))?;
    if let Some((checksum, name)) = required
        && checksum != book.as_ref().map_or_else(|| Book::builtin().checksum(), Book::checksum)
    {
        let cause = format!("the book {name} here is not the one that book_checksum names");
        return Err(Failure::new(cause).at(args.file.display()));
    }
    let here = context.link.server().await?.build.unwrap_or_default();
    if request.build.is_some_and(|build| build != hex::encode(&here.fingerprint)) {
        terminal::warn(&[format!(
            "the spec is from another build than {}; its games will differ",
            here.label()
        )]);
    }
    start(context, spec, book, args.play).await
}

async fn start(context: &Context, spec: v1::RunSpec, book: Option<Book>, play: PlayArgs) -> Result {
    let link = &context.link;
    if let Some(book) = book {
        conditions::upload(link, book).await?;
    }
    let part = Part::player(link, play, &spec).await?;
    let request_id = format!("{:016x}", getrandom::u64().map_err(Failure::new)?);
    let request = v1::SubmitRunRequest { spec: Some(spec), attached: part.attached, request_id };
    let run = link.call(async |client| client.runs().submit_run(request.clone()).await).await?;
    terminal::note(&report::introduction(&run));
    part.follow(link, context.output, run).await
}
