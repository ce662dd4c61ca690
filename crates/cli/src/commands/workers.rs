//! `workers`.

use clap::{Args, Subcommand};
use rokade_proto::v1;
use serde_json::{Value, json};

use super::Context;
use crate::failure::{Failure, Result};
use crate::report::{build_json, timestamp};
use crate::terminal::listing;

#[derive(Args)]
pub(crate) struct WorkersArgs {
    /// Also list the workers that are gone
    #[arg(long)]
    all: bool,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Turn a worker away, and play its pairs in unfinished runs again
    #[command(after_help = "Example:\n  rokade workers quarantine lab-7 --reason overheats")]
    Quarantine {
        /// Its number or its name
        worker: String,
        /// For the record
        #[arg(long, value_name = "TEXT", default_value = "no reason")]
        reason: String,
    },
    /// Let a quarantined worker back in
    #[command(after_help = "Example:\n  rokade workers admit lab-7")]
    Admit {
        /// Its number or its name
        worker: String,
    },
}

pub(super) async fn run(context: &Context, args: WorkersArgs) -> Result {
    let link = &context.link;
    let worker = match args.action {
        None => {
            let workers = link.workers(args.all).await?;
            return context.output.emit(|| workers.iter().map(json).collect(), || table(&workers));
        }
        Some(Action::Quarantine { worker, reason }) => {
            let request = v1::QuarantineWorkerRequest { id: find(context, &worker).await?, reason };
            link.call(async |client| client.workers().quarantine_worker(request.clone()).await)
                .await?
        }
        Some(Action::Admit { worker }) => {
            let request = v1::AdmitWorkerRequest { id: find(context, &worker).await? };
            link.call(async |client| client.workers().admit_worker(request).await).await?
        }
    };
    context.output.emit(|| json(&worker), || table(std::slice::from_ref(&worker)))
}

async fn find(context: &Context, worker: &str) -> Result<u64> {
    if let Ok(id) = worker.parse() {
        return Ok(id);
    }
    let ids: Vec<_> = context
        .link
        .workers(true)
        .await?
        .iter()
        .filter(|w| w.name == worker)
        .map(|w| w.id)
        .collect();
    match ids[..] {
        [id] => Ok(id),
        [] => Err(Failure::new(format!("there is no worker named {worker}"))),
        _ => Err(Failure::usage(format!(
            "the workers {ids:?} are all named {worker}; give a number"
        ))),
    }
}

fn state(worker: &v1::Worker) -> &'static str {
    match (worker.quarantined, worker.connected) {
        (true, _) => "quarantined",
        (false, true) => "connected",
        (false, false) => "gone",
    }
}

fn table(workers: &[v1::Worker]) -> String {
    let row = |worker: &v1::Worker| {
        let reason = if worker.quarantined {
            format!(": {}", worker.quarantine_reason)
        } else {
            String::new()
        };
        [
            worker.id.to_string(),
            worker.name.clone(),
            worker.user.clone(),
            worker.cores.to_string(),
            worker.nps.map_or_else(|| "-".to_owned(), |nps| format!("{:.2}", nps as f64 / 1e6)),
            worker.pairs.to_string(),
            worker.build.clone().unwrap_or_default().label(),
            if worker.allow_external { worker.platform.clone() } else { "-".to_owned() },
            if worker.syzygy_pieces > 0 {
                worker.syzygy_pieces.to_string()
            } else {
                "-".to_owned()
            },
            format!("{}{reason}", state(worker)),
        ]
    };
    listing(
        [
            "Worker", "Name", "User", "Cores", "Mnps", "Pairs", "Build", "External", "Syzygy",
            "State",
        ],
        workers.iter().map(row),
    )
}

fn json(worker: &v1::Worker) -> Value {
    json!({
        "id": worker.id,
        "name": worker.name,
        "user": worker.user,
        "state": state(worker),
        "quarantine_reason": Some(&worker.quarantine_reason).filter(|reason| !reason.is_empty()),
        "cores": worker.cores,
        "memory_mb": worker.memory_mb,
        "nps": worker.nps,
        "pairs": worker.pairs,
        "host": worker.host,
        "platform": worker.platform,
        "allow_external": worker.allow_external,
        "syzygy_pieces": Some(worker.syzygy_pieces).filter(|&pieces| pieces > 0),
        "build": worker.build.as_ref().map(build_json),
        "seen_at": timestamp(worker.seen_at),
    })
}
