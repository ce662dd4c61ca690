//! `export`.

use crate::args::data::ExportArgs;
use crate::context::Context;
use crate::export::Export;
use crate::failure::{Failure, Result};

pub(super) async fn run(context: &Context, args: ExportArgs) -> Result {
    let Some(path) = args.out else {
        if context.output.json {
            return Err(Failure::usage("with --json the export needs a file: give --out"));
        }
        let run = args.run.run(&context.connection).await?;
        return Export::to_stdout(args.format)?.write(&context.connection, &run).await.map(drop);
    };
    let export = Export::to_file(path, args.format)?;
    let written =
        export.write(&context.connection, &args.run.run(&context.connection).await?).await?;
    context.output.emit(|| written.json(), || written.to_string())
}
