//! Lazy SMP: helper threads that search the same root, share only the table, and vote.

use std::{
    io,
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
};

use rokade_chess::cpu::Backend;

use crate::{
    eval::Tuning,
    search::{Finding, Forget, Memory, Root, Search, Signals},
    table::Table,
};

/// What the threads of an engine share for as long as it lives.
pub(crate) struct Shared {
    pub backend: Backend,
    pub table: Table,
    pub signals: Signals,
}

struct Job {
    root: Root,
    tuning: Arc<Tuning>,
    forget: Option<Forget>,
}

struct Helper {
    jobs: mpsc::SyncSender<Job>,
    findings: mpsc::Receiver<Finding>,
    thread: JoinHandle<()>,
}

/// The threads beside the caller's. They sleep between searches, and end with the pool.
pub(crate) struct Pool {
    shared: Arc<Shared>,
    helpers: Vec<Helper>,
    /// Sent along with the next job, so that a new game wakes nobody.
    forget: Option<Forget>,
}

impl Pool {
    pub fn new(helpers: usize, shared: &Arc<Shared>) -> io::Result<Self> {
        let mut pool = Self { shared: Arc::clone(shared), helpers: Vec::new(), forget: None };
        for number in 1..=helpers {
            let (jobs, inbox) = mpsc::sync_channel(1);
            let (outbox, findings) = mpsc::sync_channel(1);
            let shared = Arc::clone(shared);
            let thread = thread::Builder::new()
                .name(format!("search-{number}"))
                .spawn(move || help(&shared, &inbox, &outbox))?;
            pool.helpers.push(Helper { jobs, findings, thread });
        }
        Ok(pool)
    }

    pub fn forget(&mut self, what: Forget) {
        if self.forget != Some(Forget::Parameters) {
            self.forget = Some(what);
        }
    }

    pub fn start(&mut self, root: &Root, tuning: &Arc<Tuning>) {
        let forget = self.forget.take();
        for helper in &self.helpers {
            // A helper that has died is left out; `finish` does not wait for it either.
            let _ =
                helper.jobs.send(Job { root: root.clone(), tuning: Arc::clone(tuning), forget });
        }
    }

    /// Stops the helpers, and gives the winner of the vote with the nodes of all threads.
    pub fn finish(&self, own: Finding, root: &Root, vote_base: i32) -> Finding {
        if self.helpers.is_empty() {
            return own;
        }
        self.shared.signals.stop();
        let others = self.helpers.iter().filter_map(|helper| helper.findings.recv().ok());
        let findings: Vec<_> = others.chain([own.clone()]).collect();
        let nodes = findings.iter().map(|finding| finding.nodes).sum();
        Finding { nodes, ..vote(&findings, root.depth(), vote_base).cloned().unwrap_or(own) }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shared.signals.stop();
        for Helper { jobs, findings, thread } in self.helpers.drain(..) {
            drop((jobs, findings));
            let _ = thread.join();
        }
    }
}

fn help(shared: &Shared, jobs: &mpsc::Receiver<Job>, findings: &mpsc::SyncSender<Finding>) {
    let mut memory = Memory::new();
    for Job { root, tuning, forget } in jobs {
        if let Some(what) = forget {
            memory.forget(what);
        }
        let finding = shared.backend.run(Search {
            root: &root,
            tuning: &tuning,
            table: shared.table.view(),
            signals: &shared.signals,
            memory: &mut memory,
            watcher: None,
        });
        if findings.send(finding).is_err() {
            break;
        }
    }
}

/// Each thread backs its move with its depth times its lead over the worst score, and the deepest
/// backer of the winning move speaks for it. Reaching the depth asked for, or a mate, needs no vote.
fn vote(findings: &[Finding], last_depth: u8, base: i32) -> Option<&Finding> {
    let voters = || findings.iter().filter(|finding| finding.depth > 0);
    let worst = voters().map(|finding| finding.score.raw()).min()?;
    let weight = |voter: &Finding| {
        (i64::from(voter.score.raw()) - i64::from(worst) + i64::from(base)) * i64::from(voter.depth)
    };
    voters().max_by_key(|finding| {
        let backers = voters().filter(|voter| voter.line.first() == finding.line.first());
        let mates = finding.score.mate_in().filter(|&moves| moves > 0).map(|_| finding.score);
        (finding.depth == last_depth, mates, backers.map(weight).sum::<i64>(), finding.depth)
    })
}

#[cfg(test)]
mod tests {
    use rokade_chess::Move;

    use super::*;
    use crate::{Score, search::Line};

    /// The move and depth that win among findings of move, score and depth.
    fn winner(findings: &[(u16, i16, u8)]) -> Option<(u16, u8)> {
        let finding = |&(bits, score, depth)| {
            let line = Line::joining(Move::from_bits(bits), &Line::EMPTY);
            Finding { line, score: Score::from_raw(score), depth, nodes: 0 }
        };
        let findings: Vec<_> = findings.iter().map(finding).collect();
        vote(&findings, 20, 20).map(|winner| (winner.line.first().to_bits(), winner.depth))
    }

    #[test]
    fn two_threads_outvote_a_slightly_deeper_one() {
        assert_eq!(winner(&[(1, 30, 11), (2, 28, 10), (2, 29, 9)]), Some((2, 10)));
    }

    #[test]
    fn shortest_mate_beats_any_majority() {
        assert_eq!(winner(&[(1, 31_991, 12), (1, 31_991, 12), (2, 31_995, 6)]), Some((2, 6)));
    }

    #[test]
    fn thread_that_finished_no_iteration_has_no_vote() {
        assert_eq!(winner(&[(1, 900, 0), (2, -50, 1)]), Some((2, 1)));
    }
}
