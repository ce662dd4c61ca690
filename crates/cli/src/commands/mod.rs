//! The commands.

pub(crate) mod backup;
pub(crate) mod book;
pub(crate) mod control;
pub(crate) mod datagen;
pub(crate) mod engine;
pub(crate) mod export;
pub(crate) mod fit;
pub(crate) mod games;
pub(crate) mod manual;
pub(crate) mod params;
pub(crate) mod play;
pub(crate) mod replay;
pub(crate) mod runs;
pub(crate) mod serve;
mod sets;
mod spec;
pub(crate) mod stats;
pub(crate) mod token;
pub(crate) mod tune;
pub(crate) mod watch;
pub(crate) mod worker;
pub(crate) mod workers;

use std::sync::Arc;

use rokade_arena::Syzygy;
use rokade_coordinator::LocalToken;

use crate::args::{Cli, Command};
use crate::failure::{Failure, Result};
use crate::link::Link;
use crate::terminal::Output;

/// What a command has at hand. The link reaches for a coordinator only when it is used.
pub(crate) struct Context {
    link: Arc<Link>,
    output: Output,
}

pub(crate) async fn run(Cli { common, command }: Cli) -> Result {
    let output = Output { json: common.json };
    if let Some(folder) = &common.syzygy {
        Syzygy::open(folder).map_err(|error| Failure::new(error).at("--syzygy"))?;
    }
    let context = || -> Result<Context> {
        Ok(Context { link: Arc::new(Link::new(&common, LocalToken::Admin)?), output })
    };
    macro_rules! linked {
        ($command:path, $args:expr) => {{
            let context = context()?;
            let outcome = $command(&context, $args).await;
            context.link.close().await;
            outcome
        }};
    }
    match command {
        Command::Sprt(args) => linked!(play::sprt, args),
        Command::Match(args) => linked!(play::measure, args),
        Command::Tournament(args) => linked!(play::tournament, args),
        Command::Tune(args) => linked!(tune::run, args),
        Command::Verify(args) => linked!(tune::verify, args),
        Command::Datagen(args) => linked!(datagen::run, args),
        Command::Export(args) => linked!(export::run, args),
        Command::Fit(args) => linked!(fit::run, args),
        Command::Rerun(args) => linked!(play::rerun, args),
        Command::Submit(args) => linked!(play::submit, args),
        Command::Runs(args) => linked!(runs::list, args),
        Command::Show(args) => linked!(runs::show, args.run),
        Command::Watch(args) => linked!(watch::run, args),
        Command::Wait(args) => linked!(runs::wait, args),
        Command::Spec(args) => linked!(spec::run, args.run),
        Command::Pause(args) => linked!(control::pause, args.run),
        Command::Resume(args) => linked!(control::resume, args),
        Command::Stop(args) => linked!(control::stop, args.run),
        Command::Extend(args) => linked!(control::extend, args),
        Command::Delete(args) => linked!(control::delete, args.run),
        Command::Prune(args) => linked!(control::prune, args),
        Command::Pgn(args) => linked!(games::pgn, args.run),
        Command::Replay(args) => linked!(replay::run, args),
        Command::Workers(args) => linked!(workers::run, args),
        Command::Params(args) => linked!(params::run, args),
        Command::Token(args) => linked!(token::run, args),
        Command::Backup(args) => linked!(backup::run, args),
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
