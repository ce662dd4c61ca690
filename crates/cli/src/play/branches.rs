//! Follows the tests of several branches at once, each through its stages.

use std::cell::RefCell;

use futures_util::future::try_join_all;
use rokade_report::stages::{self, Branch};
use rokade_runs::Run;

use super::watch::watch;
use super::{Follower, Progress};
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::terminal;

/// Each is watched on a stream of its own.
pub(crate) const MAX_BRANCHES: usize = 64;

impl Follower {
    /// Sees each branch to the end of its last stage, and prints the results.
    pub async fn follow_branches(self, context: &Context, mut branches: Vec<Branch>) -> Result {
        if self.detach {
            let ids: Vec<_> = branches.iter().map(|branch| branch.last().id.to_string()).collect();
            let them = if ids.len() == 1 { "it" } else { "them" };
            terminal::note(&format!("`rokade wait {}` follows {them}.", ids.join(" ")));
        } else if let [Branch { name, runs }] = &mut branches[..] {
            let runs = vec![self.see_through(&context.connection, runs.remove(0)).await?];
            branches =
                vec![self.see_successors(context, Branch { name: name.clone(), runs }).await?];
        } else {
            branches = self.see_all_through(context, branches).await?;
        }
        let text = if self.detach { stages::table } else { stages::text };
        let shown = context.output.emit(|| stages::json(&branches), || text(&branches));
        shown.or_else(Failure::unless_output_closed)?;
        if self.detach { Ok(()) } else { self.status(&branches) }
    }

    async fn see_all_through(
        &self,
        context: &Context,
        branches: Vec<Branch>,
    ) -> Result<Vec<Branch>> {
        let ids: Vec<_> = branches.iter().map(|branch| branch.last().id).collect();
        let (branches, progress) = (RefCell::new(branches), RefCell::new(self.progress()));
        let each =
            try_join_all((0..ids.len()).map(|at| self.track(context, &branches, at, &progress)));
        self.play_during(&context.connection, ids, async { each.await.map(drop) }).await?;
        drop(progress);
        let mut branches = branches.into_inner();
        for run in branches.iter_mut().flat_map(|branch| &mut branch.runs) {
            if !run.state.has_ended() {
                *run = self.after_interruption(&context.connection, run.clone()).await;
            }
        }
        Ok(branches)
    }

    /// Keeps the runs of the branch `at` current, until the last has ended.
    async fn track(
        &self,
        context: &Context,
        branches: &RefCell<Vec<Branch>>,
        at: usize,
        progress: &RefCell<Progress>,
    ) -> Result {
        let connection = &context.connection;
        let mut run = branches.borrow()[at].last().clone();
        let show = |run: &Run| {
            let mut branches = branches.borrow_mut();
            branches[at].update(run);
            progress.borrow_mut().show_branches(&branches);
        };
        loop {
            watch(connection, self.attached, &mut run, progress, show).await?;
            progress.borrow_mut().say(&branches.borrow()[at].news());
            let Some(id) = run.successor else { return Ok(()) };
            run = self.patiently(connection, async || connection.run(id).await).await?;
            show(&run);
        }
    }
}
