//! Pairs for which a worker must set up, as by a build.

use std::collections::BTreeSet;
use std::panic::{RefUnwindSafe, UnwindSafe};

use rokade_scheduler::{Conclusion, Scheduler};

use crate::rig::*;

const GROUPS: u64 = 8;

// The closure that groups pairs must not cost the scheduler an auto trait that it was released with.
const _: () = has_auto_traits::<Scheduler>();
const fn has_auto_traits<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}

/// Plays 2,000 pairs on workers that take so many seconds for one, and gives how many groups each
/// had to set up for.
fn setups<const N: usize>(seconds: [f64; N]) -> [usize; N] {
    let group = |pair: u64| (pair.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) % GROUPS;
    let mut rig = Rig::new(pairs(2000), &[]);
    rig.scheduler.group_pairs(RUN, move |pair| group(pair.0));
    (0..N as u64).for_each(|worker| rig.connect(worker, profile(2)));
    let mut had = [(); N].map(|()| BTreeSet::new());
    rig.play(100_000, |task| {
        had[task.worker as usize].insert(group(task.pair.0));
        (level(task.pair), seconds[task.worker as usize])
    });
    assert_eq!((rig.verdict(), rig.tally().pairs()), (Some(Conclusion::PairLimit), 2000));
    had.map(|groups| groups.len())
}

#[test]
fn one_worker_plays_every_group() {
    assert_eq!(setups([5.0]), [GROUPS as usize]);
}

#[test]
fn several_workers_divide_the_groups() {
    let setups = setups([5.0; 4]);
    assert!(setups.iter().sum::<usize>() <= 2 * GROUPS as usize, "{setups:?}");
}

#[test]
fn a_fast_worker_takes_over_the_groups_of_a_slow_one() {
    let [fast, slow] = setups([1.0, 20.0]);
    assert!(fast == GROUPS as usize && slow < fast, "{fast} and {slow}");
}
