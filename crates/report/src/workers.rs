//! Workers' records.

use rokade_runs::{Machine, Worker};
use serde_json::{Value, json};

use crate::text::{listing, timestamp};

/// One line for each.
pub fn list(workers: &[Worker]) -> String {
    let row = |worker: &Worker| {
        let (machine, none) = (&worker.machine, || "-".to_owned());
        let pieces = Some(machine.syzygy_pieces).filter(|&pieces| pieces > 0);
        [
            worker.id.to_string(),
            machine.name.clone(),
            worker.user.clone(),
            machine.cores.to_string(),
            mnps(machine).unwrap_or_else(none),
            worker.pairs.to_string(),
            machine.build.label(),
            if machine.allow_external { machine.platform.clone() } else { none() },
            sandbox(machine).to_owned(),
            pieces.map_or_else(none, |pieces| pieces.to_string()),
            status(worker),
        ]
    };
    listing(
        [
            "Worker", "Name", "User", "Cores", "Mnps", "Pairs", "Build", "External", "Sandbox",
            "Syzygy", "State",
        ],
        workers.iter().map(row),
    )
}

/// Whether it confines the programs of runs, if it runs any.
pub fn sandbox(machine: &Machine) -> &'static str {
    match (machine.allow_external, machine.sandboxed) {
        (false, _) => "-",
        (true, true) => "yes",
        (true, false) => "no",
    }
}

/// Its state, with the reason if it is quarantined.
pub fn status(worker: &Worker) -> String {
    match &worker.quarantine_reason {
        Some(reason) if worker.quarantined => format!("{}: {reason}", state(worker)),
        _ => state(worker).to_owned(),
    }
}

/// Its bench speed in millions of nodes a second, if it has measured that.
pub fn mnps(machine: &Machine) -> Option<String> {
    machine.nps.map(|nps| format!("{:.2}", nps as f64 / 1e6))
}

pub fn json(worker: &Worker) -> Value {
    let machine = &worker.machine;
    json!({
        "id": worker.id.0,
        "name": machine.name,
        "user": worker.user,
        "state": state(worker),
        "quarantine_reason": worker.quarantine_reason,
        "cores": machine.cores,
        "memory_mb": machine.memory_mb,
        "nps": machine.nps,
        "pairs": worker.pairs,
        "host": machine.host,
        "platform": machine.platform,
        "allow_external": machine.allow_external,
        "sandboxed": machine.sandboxed,
        "compilers": machine.compilers.iter().map(|it| (&it.name, it.version_text())).collect::<Value>(),
        "cpu_flags": machine.cpu_flags,
        "syzygy_pieces": Some(machine.syzygy_pieces).filter(|&pieces| pieces > 0),
        "build": crate::json::build(&machine.build),
        "features": machine.features.names(),
        "seen_at": timestamp(worker.seen_at),
    })
}

fn state(worker: &Worker) -> &'static str {
    match (worker.quarantined, worker.connected) {
        (true, _) => "quarantined",
        (false, true) => "connected",
        (false, false) => "gone",
    }
}
