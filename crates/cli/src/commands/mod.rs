//! The commands.

mod backup;
mod book;
mod changes;
mod code;
mod control;
mod engine;
mod export;
mod files;
mod fit;
mod init;
mod manual;
mod params;
mod pgn;
mod replay;
mod runs;
mod serve;
mod start;
mod stats;
mod test;
mod token;
mod tune;
mod watch;
mod worker;
mod workers;

use rokade_arena::Syzygy;

use crate::args::{Cli, Command};
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::terminal::Output;

pub(crate) async fn run(Cli { common, command, sandbox }: Cli) -> Result {
    let output = Output { json: common.json };
    if let Some(folder) = &common.syzygy {
        Syzygy::open(folder).map_err(|error| Failure::new(error).at("--syzygy"))?;
    }
    crate::sandbox::start(sandbox, &common, &command)?;
    macro_rules! connected {
        ($command:path, $args:expr) => {{
            let context = Context::new(&common)?;
            let outcome = $command(&context, $args).await;
            context.connection.close().await;
            outcome
        }};
    }
    match command {
        Command::Init(args) => connected!(init::run, args),
        Command::Test(args) => connected!(test::run, args),
        Command::Files(args) => connected!(files::run, args),
        Command::Sprt(args) => connected!(start::sprt, args),
        Command::Batch(args) => connected!(changes::batch, args),
        Command::Race(args) => connected!(changes::race, args),
        Command::Match(args) => connected!(start::measure, args),
        Command::Tournament(args) => connected!(start::tournament, args),
        Command::Tune(args) => connected!(tune::run, args),
        Command::Verify(args) => connected!(tune::verify, args),
        Command::Datagen(args) => connected!(start::datagen, args),
        Command::Export(args) => connected!(export::run, args),
        Command::Fit(args) => connected!(fit::run, args),
        Command::Rerun(args) => connected!(start::rerun, args),
        Command::Submit(args) => connected!(start::submit, args),
        Command::Runs(args) => connected!(runs::list, args),
        Command::Show(args) => connected!(runs::show, args),
        Command::Watch(args) => connected!(watch::run, args),
        Command::Wait(args) => connected!(runs::wait, args),
        Command::Spec(args) => connected!(runs::spec, args.run),
        Command::Edit(args) => connected!(control::edit, args),
        Command::Approve(args) => connected!(control::approve, args.run),
        Command::Pause(args) => connected!(control::pause, args.run),
        Command::Resume(args) => connected!(control::resume, args),
        Command::Stop(args) => connected!(control::stop, args.run),
        Command::Extend(args) => connected!(control::extend, args),
        Command::Delete(args) => connected!(control::delete, args.run),
        Command::Prune(args) => connected!(control::prune, args),
        Command::Pgn(args) => connected!(pgn::run, args),
        Command::Replay(args) => connected!(replay::run, args),
        Command::Workers(args) => connected!(workers::run, args),
        Command::Params(args) => connected!(params::run, args),
        Command::Token(args) => connected!(token::run, args),
        Command::Backup(args) => connected!(backup::run, args),
        Command::Serve(args) => serve::run(&common, output, args).await,
        Command::Worker(args) => worker::run(&common, args).await,
        Command::Stats(args) => stats::run(output, &args),
        Command::Book(args) => book::run(output, args),
        Command::Perft(args) => engine::perft(output, &args),
        Command::Bench(args) => engine::bench(output, &args),
        Command::Completions(args) => manual::completions(&args),
        Command::Man(args) => manual::man(&args),
    }
}
