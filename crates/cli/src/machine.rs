//! What this machine has, and its signals.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};
use tokio_util::sync::CancellationToken;

pub(crate) fn cores() -> u32 {
    std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32)
}

/// Three quarters of the memory that this process may use.
pub(crate) fn memory_for_hash_mb() -> u64 {
    let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(ram);
    let total = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    ((total >> 20) * 3 / 4).max(64)
}

pub(crate) fn host_name() -> String {
    let name: String = gethostname::gethostname().to_string_lossy().chars().take(50).collect();
    if name.is_empty() { "localhost".to_owned() } else { name }
}

/// Fires on Ctrl-C or SIGTERM. From this call on, the first no longer ends the process by itself;
/// a second does.
pub(crate) fn interruption() -> CancellationToken {
    let token = CancellationToken::new();
    let (fire, mut signals) = (token.clone(), Signals::listen());
    tokio::spawn(async move {
        signals.next().await;
        fire.cancel();
        signals.next().await;
        std::process::exit(130);
    });
    token
}

#[cfg(unix)]
struct Signals(Option<[tokio::signal::unix::Signal; 2]>);

#[cfg(unix)]
impl Signals {
    fn listen() -> Self {
        use tokio::signal::unix::{SignalKind, signal};
        let both = signal(SignalKind::interrupt()).ok().zip(signal(SignalKind::terminate()).ok());
        Self(both.map(Into::into))
    }

    async fn next(&mut self) {
        let Some([interrupt, terminate]) = &mut self.0 else { return std::future::pending().await };
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}

#[cfg(not(unix))]
struct Signals;

#[cfg(not(unix))]
impl Signals {
    fn listen() -> Self {
        Self
    }

    async fn next(&mut self) {
        if tokio::signal::ctrl_c().await.is_err() {
            std::future::pending::<()>().await;
        }
    }
}
