//! Tables that are not in use. Their engines are kept for the next pair of the same players.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rokade_arena::Table;

use super::Conditions;
use super::Task;

/// How long external engines are kept without a game.
const LINGER: Duration = Duration::from_secs(20);

/// Dropping one may wait for engines to quit, so that is never done under a lock.
pub(super) struct Spare {
    table: Table,
    run: u64,
    seats: [u32; 2],
    memory_mb: usize,
    /// With external engines: when they go, and what keeps their files until then.
    external: Option<(Instant, Arc<Conditions>)>,
}

#[derive(Default)]
pub(super) struct Spares(Vec<Spare>);

impl Spares {
    pub fn put(&mut self, table: Table, task: &Task) {
        let is_external = !task.conditions.installed.is_empty();
        self.0.push(Spare {
            table,
            run: task.conditions.run,
            seats: task.assignment.players,
            memory_mb: task.needs().1,
            external: is_external.then(|| (Instant::now() + LINGER, Arc::clone(&task.conditions))),
        });
    }

    /// The best table for `task`, and those that must go so that the rest hold at most `free_mb`.
    pub fn take(&mut self, task: &Task, free_mb: usize) -> (Table, Vec<Spare>) {
        let fit = |at: &usize| {
            let spare = &self.0[*at];
            let is_of_run = spare.run == task.conditions.run;
            let has_engines = |(_, of): &(_, _)| Arc::ptr_eq(of, &task.conditions);
            (
                is_of_run,
                spare.external.as_ref().is_some_and(has_engines),
                is_of_run && spare.seats == task.assignment.players,
                spare.external.is_none(),
            )
        };
        let mut surplus = Vec::new();
        let table = match (0..self.0.len()).max_by_key(fit).map(|at| self.0.remove(at)) {
            Some(spare) if spare.run == task.conditions.run || spare.external.is_none() => {
                spare.table
            }
            other => {
                surplus.extend(other);
                Table::new()
            }
        };
        while self.0.iter().map(|spare| spare.memory_mb).sum::<usize>() > free_mb {
            surplus.push(self.0.remove(0));
        }
        (table, surplus)
    }

    /// Has the tables with these conditions' external engines expire now.
    pub fn expire(&mut self, conditions: &Arc<Conditions>) {
        let external = self.0.iter_mut().filter_map(|spare| spare.external.as_mut());
        external
            .filter(|(_, of)| Arc::ptr_eq(of, conditions))
            .for_each(|(at, _)| *at = Instant::now());
    }

    pub fn next_expiry(&self) -> Option<Instant> {
        self.0.iter().filter_map(Spare::expiry).min()
    }

    pub fn take_expired(&mut self, now: Instant) -> Vec<Spare> {
        self.0.extract_if(.., |spare| spare.expiry().is_some_and(|at| at <= now)).collect()
    }
}

impl Spare {
    fn expiry(&self) -> Option<Instant> {
        self.external.as_ref().map(|(at, _)| *at)
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::task;
    use super::*;

    fn spares(runs: &[u64]) -> Spares {
        let mut spares = Spares::default();
        runs.iter().for_each(|&run| spares.put(Table::new(), &task(run, 1, 8)));
        spares
    }

    fn runs(spares: &[Spare]) -> Vec<u64> {
        spares.iter().map(|spare| spare.run).collect()
    }

    #[test]
    fn a_pair_gets_the_table_of_its_run_and_the_oldest_give_up_their_memory() {
        let mut spares = spares(&[1, 2, 3, 4]);
        let (_, surplus) = spares.take(&task(2, 1, 8), 32);
        assert_eq!((runs(&surplus), runs(&spares.0)), (vec![1], vec![3, 4]));
    }

    #[test]
    fn external_engines_go_after_a_while_or_when_another_run_needs_their_table() {
        let (mut spares, now) = (spares(&[1, 2, 3]), Instant::now());
        for spare in &mut spares.0[1..] {
            spare.external = Some((now + LINGER * spare.run as u32, task(0, 1, 1).conditions));
        }
        assert_eq!(spares.next_expiry(), Some(now + LINGER * 2));
        assert_eq!(runs(&spares.take_expired(now + LINGER * 2)), [2]);
        assert!(spares.take(&task(4, 1, 8), 100).1.is_empty());
        assert_eq!(runs(&spares.take(&task(4, 1, 8), 100).1), [3]);
    }
}
