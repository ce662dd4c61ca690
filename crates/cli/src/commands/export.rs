//! `export`.

use crate::args::data::ExportArgs;
use crate::context::Context;
use crate::export::Export;
use crate::failure::{Failure, Result};

pub(super) async fn run(context: &Context, args: ExportArgs) -> Result {
    let has_file = args.out.is_some();
    if context.output.json && !has_file {
        return Err(Failure::usage("with --json the export needs a file: give --out"));
    }
    let export = Export::new(args.out, args.format, args.options)?;
    let run = args.run.run(&context.connection).await?;
    let written = export.write(&context.connection, &run).await?;
    if has_file { context.output.emit(|| written.json(), || written.to_string()) } else { Ok(()) }
}
