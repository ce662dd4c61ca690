//! `export`.

use std::path::PathBuf;

use clap::Args;

use super::Context;
use crate::export::{Export, Format};
use crate::failure::{Failure, Result};
use crate::run_name::RunName;

#[derive(Args)]
#[command(after_help = "Example:\n  rokade export 12 --out games.data\n  rokade export 12 | head")]
pub(crate) struct ExportArgs {
    /// The run's number, or `latest`
    run: RunName,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write positions, also of a tune, in this form [default: compact for a file that does not
    /// end in .txt or .epd, and otherwise text]
    #[arg(long)]
    format: Option<Format>,
}

pub(super) async fn run(context: &Context, args: ExportArgs) -> Result {
    let Some(path) = args.out else {
        if context.output.json {
            return Err(Failure::usage("with --json the export needs a file: give --out"));
        }
        let run = args.run.run(&context.link).await?;
        return Export::to_stdout(args.format)?.write(&context.link, &run).await.map(drop);
    };
    let export = Export::to_file(path, args.format)?;
    let written = export.write(&context.link, &args.run.run(&context.link).await?).await?;
    context.output.emit(|| written.json(), || written.to_string())
}
