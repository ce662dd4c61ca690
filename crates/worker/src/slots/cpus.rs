//! Gives each pair CPUs of its own, so that the system does not move its engines about.

/// A logical CPU.
struct Cpu {
    id: usize,
    /// The lowest id on its physical core.
    core: usize,
    taken: bool,
}

/// The default has none, and so pins nothing.
#[derive(Default)]
pub(crate) struct Cpus(Vec<Cpu>);

impl Cpus {
    /// Those on which this process may run.
    #[cfg(target_os = "linux")]
    pub fn allowed() -> Self {
        use rustix::thread::{CpuSet, sched_getaffinity};
        let core = |id| {
            let path = format!("/sys/devices/system/cpu/cpu{id}/topology/thread_siblings_list");
            std::fs::read_to_string(path).ok()?.split([',', '-', '\n']).next()?.parse().ok()
        };
        let allowed = sched_getaffinity(None).unwrap_or_else(|_| CpuSet::new());
        let ids = (0..CpuSet::MAX_CPU).filter(|&id| allowed.is_set(id));
        Self(ids.map(|id| Cpu { id, core: core(id).unwrap_or(id), taken: false }).collect())
    }

    #[cfg(not(target_os = "linux"))]
    pub fn allowed() -> Self {
        tracing::warn!("games are pinned to CPUs only on Linux");
        Self::default()
    }

    /// None at all if too few are free.
    pub(super) fn take(&mut self, count: usize) -> Vec<usize> {
        if self.0.iter().filter(|cpu| !cpu.taken).count() < count {
            return Vec::new();
        }
        (0..count).filter_map(|_| self.take_one()).collect()
    }

    fn take_one(&mut self) -> Option<usize> {
        let mut load = std::collections::HashMap::<usize, usize>::new();
        self.0
            .iter()
            .filter(|cpu| cpu.taken)
            .for_each(|cpu| *load.entry(cpu.core).or_default() += 1);
        let free = self.0.iter_mut().filter(|cpu| !cpu.taken);
        let cpu = free.min_by_key(|cpu| load.get(&cpu.core).copied())?;
        cpu.taken = true;
        Some(cpu.id)
    }

    pub(super) fn give_back(&mut self, ids: &[usize]) {
        self.0.iter_mut().filter(|cpu| ids.contains(&cpu.id)).for_each(|cpu| cpu.taken = false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cpu_is_shared_and_no_physical_core_while_another_is_idle() {
        let mut cpus = Cpus((2..8).map(|id| Cpu { id, core: id & !1, taken: false }).collect());
        assert_eq!([cpus.take(1), cpus.take(2), cpus.take(1)], [vec![2], vec![4, 6], vec![3]]);
        assert!(cpus.take(3).is_empty());
        cpus.give_back(&[6]);
        assert_eq!(cpus.take(3), [6, 5, 7]);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn the_cpus_are_those_that_the_process_may_use() {
        let allowed = rustix::thread::sched_getaffinity(None).unwrap();
        let all = Cpus::allowed().take(allowed.count() as usize);
        assert!(!all.is_empty() && all.iter().all(|&id| allowed.is_set(id)));
    }
}
