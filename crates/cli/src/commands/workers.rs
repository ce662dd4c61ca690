//! `workers`.

use rokade_report::workers::{json, list};
use rokade_runs::WorkerId;

use crate::args::workers::{Action, WorkersArgs};
use crate::context::Context;
use crate::failure::{Failure, Result};

pub(super) async fn run(context: &Context, args: WorkersArgs) -> Result {
    let connection = &context.connection;
    let worker = match args.action {
        None => {
            let workers = connection.workers(args.all).await?;
            return context.output.emit(|| workers.iter().map(json).collect(), || list(&workers));
        }
        Some(Action::Quarantine { worker, reason }) => {
            connection.quarantine(find(context, &worker).await?, reason).await?
        }
        Some(Action::Admit { worker }) => connection.admit(find(context, &worker).await?).await?,
    };
    context.output.emit(|| json(&worker), || list(std::slice::from_ref(&worker)))
}

async fn find(context: &Context, worker: &str) -> Result<WorkerId> {
    if let Ok(id) = worker.parse() {
        return Ok(WorkerId(id));
    }
    let all = context.connection.workers(true).await?;
    let ids: Vec<_> = all.iter().filter(|it| it.machine.name == worker).map(|it| it.id.0).collect();
    match ids[..] {
        [id] => Ok(WorkerId(id)),
        [] => Err(Failure::new(format!("there is no worker named {worker}"))),
        _ => Err(Failure::usage(format!(
            "the workers {ids:?} are all named {worker}; give a number"
        ))),
    }
}
