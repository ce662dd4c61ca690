//! Seeded histories of a cluster in which everything goes wrong.
//!
//! `ROKADE_HISTORIES=100000` asks for more of them, and `ROKADE_HISTORY=SEED` for one.

mod checks;
mod host;
mod joint;
mod scenario;
mod store;
mod worker;
mod world;

use std::collections::BTreeMap;

use world::World;

const HISTORIES: u64 = 1000;

/// Each of these must come about, or the histories would prove less than they seem to.
const EVENTS: &[&str] = &[
    "message lost",
    "message late",
    "message duplicated",
    "message overtaken",
    "connection broken",
    "worker stalled",
    "worker died",
    "worker left",
    "worker restarted",
    "crash before commit",
    "crash after commit",
    "failed write",
    "pause",
    "extension",
    "duplicate report",
    "timed pair claimed after a restart",
    "timed report after its lease",
    "reproducible pair raced",
    "audit passed",
    "referee",
    "liar caught by a replay",
    "liar caught by statistics",
    "refold",
    "accepted",
    "rejected",
    "pair limit",
    "pool cut",
    "report from before a cut",
    "member waited for an audit",
    "member blamed",
    "pool rewound",
    "pool as if undisturbed",
    "race rewound",
    "race as if undisturbed",
];

/// Names the history in which a check fails.
struct Seed(u64);

impl Drop for Seed {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("to see this again, set ROKADE_HISTORY={}", self.0);
        }
    }
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().expect("a number"))
}

fn seeds(count: u64) -> impl Iterator<Item = Seed> {
    setting("ROKADE_HISTORY").map_or(0..count, |seed| seed..seed + 1).map(Seed)
}

#[test]
fn no_history_of_faults_loses_a_pair_or_changes_a_verdict() {
    let mut seen = BTreeMap::<&str, u64>::new();
    for seed in seeds(setting("ROKADE_HISTORIES").unwrap_or(0).max(HISTORIES)) {
        for event in World::new(seed.0, 0).run().seen {
            *seen.entry(event).or_default() += 1;
        }
    }
    println!("histories with each event: {seen:#?}");
    for event in EVENTS.iter().filter(|_| setting("ROKADE_HISTORY").is_none()) {
        assert!(seen.get(event) >= Some(&10), "too few histories with: {event}");
    }
}

/// Twin histories differ only in the results of their timed matches.
#[test]
fn which_copy_of_a_timed_pair_counts_does_not_depend_on_its_result() {
    for seed in seeds(HISTORIES / 5) {
        let twins = [1, 2].map(|results| World::new(seed.0, results));
        if twins[0].has_timed_match() && !twins[0].has_liar() {
            let [first, second] = twins.map(|world| world.run().store.copies());
            assert_eq!(first, second);
        }
    }
}
