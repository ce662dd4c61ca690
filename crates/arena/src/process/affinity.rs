#[cfg(target_os = "linux")]
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

/// Keeps this thread on some CPUs until dropped. Threads and processes that it starts meanwhile
/// stay on them for good.
pub(crate) struct Pinned {
    #[cfg(target_os = "linux")]
    before: CpuSet,
}

impl Pinned {
    /// `None` if the thread may run on none of `cpus`.
    #[cfg(target_os = "linux")]
    pub fn to(cpus: &[usize]) -> Option<Self> {
        cpus.first()?;
        let before = sched_getaffinity(None).ok()?;
        let mut wanted = CpuSet::new();
        cpus.iter().filter(|&&cpu| cpu < CpuSet::MAX_CPU).for_each(|&cpu| wanted.set(cpu));
        sched_setaffinity(None, &wanted).ok()?;
        Some(Self { before })
    }

    /// Always `None`: only Linux pins.
    #[cfg(not(target_os = "linux"))]
    pub fn to(_cpus: &[usize]) -> Option<Self> {
        None
    }
}

#[cfg(target_os = "linux")]
impl Drop for Pinned {
    fn drop(&mut self) {
        // This fails only if all of those CPUs have gone, and then the kernel has moved the thread.
        let _ = sched_setaffinity(None, &self.before);
    }
}
