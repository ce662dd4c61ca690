//! What this process may use of its machine.

mod cgroup;

use std::path::Path;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// The standard library allows for CPU affinity and cgroup quotas, which it rounds down.
pub(crate) fn cores() -> u32 {
    std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32)
}

/// Three quarters of the memory.
pub(crate) fn memory_for_hash_mb() -> u64 {
    let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    // It is 0 on a system that `sysinfo` does not know.
    let installed = System::new_with_specifics(ram).total_memory().max(128 << 20);
    let limit = cgroup::memory_limit(Path::new("/")).unwrap_or(u64::MAX);
    ((installed.min(limit) >> 20) * 3 / 4).max(2)
}

pub(crate) fn host_name() -> String {
    let name: String = gethostname::gethostname().to_string_lossy().chars().take(50).collect();
    if name.is_empty() { "localhost".to_owned() } else { name }
}

/// Its clock, in seconds since 1970.
pub(crate) fn now() -> i64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs() as i64)
}
