//! Folders, processes and scripted workers for the tests.

mod binaries;
mod browser;
mod games;
mod process;
mod repo;
mod scripted;
mod server;
mod site;
pub mod trainer;

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use tokio::runtime::Runtime;

pub use self::binaries::binary;
pub use self::browser::Browser;
pub use self::games::{Game, assert_same_result, pair_scores};
pub use self::process::{Output, Process};
pub use self::repo::Repo;
pub use self::scripted::{Scripted, Task, hello};
pub use self::server::{Server, free_address};
pub use self::site::Site;

/// Players of whom dev is far the stronger.
pub const STRONGER: &str = "--dev default --base textbook --nodes 150 --seed 1";
/// The same, the other way round.
pub const WEAKER: &str = "--dev textbook --base default --nodes 150 --seed 1";
/// Players who differ a little, so that pairs end in every way.
pub const CLOSE: &str =
    "--dev default --base default --set material.knight.mg=200 --nodes 150 --seed 1";
/// A match that a test has to end itself, and so can disturb at leisure.
pub const ENDLESS: &str = "match --pairs 1000000";

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(180);

/// Waits until `probe` gives something.
#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let (deadline, mut pause) = (Instant::now() + PATIENCE, Duration::from_millis(2));
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(pause);
        pause = (pause * 2).min(Duration::from_millis(50));
    }
}

/// Runs a future on the runtime that all tests share.
#[track_caller]
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());
    let outcome = RUNTIME.block_on(async { tokio::time::timeout(PATIENCE, future).await });
    outcome.expect("gave up waiting for an answer")
}

/// A file or a folder in `fixtures`.
pub fn fixture(name: &str) -> std::path::PathBuf {
    binaries::workspace().join("tests/fixtures").join(name)
}

/// A count in a JSON document.
#[track_caller]
pub fn count(value: &serde_json::Value) -> u64 {
    value.as_u64().unwrap_or_else(|| panic!("{value} is not a count"))
}

/// A string in a JSON document.
#[track_caller]
pub fn text(value: &serde_json::Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is missing from:\n{text}");
    }
}
