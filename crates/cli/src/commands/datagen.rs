//! `datagen`.

use std::path::PathBuf;

use clap::Args;
use rokade_proto::v1::{self, run_spec::Goal};

use super::Context;
use super::play::DuelArgs;
use crate::export::{Export, Format};
use crate::failure::Result;

#[derive(Args)]
#[command(after_help = "Example:\n  rokade datagen --games 20000 --nodes 2000 --out games.data")]
pub(crate) struct DatagenArgs {
    /// Play N games of dev against itself, each from an opening of its own
    #[arg(long, value_name = "N")]
    games: u64,
    /// Then write their quiet positions to this file; `export` can do so later
    #[arg(long, value_name = "FILE", conflicts_with = "detach")]
    out: Option<PathBuf>,
    /// The file's form [default: text if it ends in .txt or .epd, and otherwise compact]
    #[arg(long, requires = "out")]
    format: Option<Format>,
    #[command(flatten)]
    duel: DuelArgs,
}

pub(super) async fn run(context: &Context, args: DatagenArgs) -> Result {
    let export = args.out.map(|path| Export::to_file(path, args.format)).transpose()?;
    let (mut draft, play) =
        args.duel.draft(Goal::Datagen(v1::DatagenGoal { games: args.games }))?;
    draft.export = export;
    draft.start(&context.link, context.output, play).await
}
