//! The coordinator itself, its workers and its tokens.

use std::convert::Infallible;
use std::time::Duration;

use backon::{ConstantBuilder, Retryable};
use rokade_proto::v1;
use rokade_runs::{Role, RunDetail, RunFilter, RunId, Server, Snapshot, Token, Worker, WorkerId};
use tokio::sync::watch;

use super::once::Change;
use super::{Connection, parse, parse_all};
use crate::{Error, ErrorKind, Result};

const RECONNECTIONS: ConstantBuilder =
    ConstantBuilder::new().with_delay(Duration::from_millis(500)).without_max_times();

/// The last that was heard of the cluster.
#[derive(Clone, Default)]
pub struct News {
    pub snapshot: Snapshot,
    /// Why that is out of date, if it is.
    pub outage: Option<String>,
}

/// What a snapshot has beside the fleet.
#[derive(Clone)]
pub enum Scope {
    /// One run in detail.
    Run(RunId),
    /// The active runs that pass a filter, and so many recent ones.
    List(RunFilter, u32),
}

impl Scope {
    /// All the active runs.
    pub fn active() -> Self {
        Self::List(RunFilter::default(), 0)
    }
}

/// The call that gives a scope.
#[derive(Clone)]
enum Asked {
    Plain(v1::SnapshotRequest),
    Filtered(v1::ListRequest),
}

impl Connection {
    pub async fn server(&self) -> Result<Server> {
        parse(call!(self, admin.get_server(v1::GetServerRequest {})).await?)
    }

    pub async fn snapshot(&self, scope: &Scope) -> Result<Snapshot> {
        parse(match self.asked(scope).await? {
            Asked::Plain(request) => call!(self, monitor.get_snapshot(request)).await?,
            Asked::Filtered(request) => call!(self, review.get_list(request)).await?,
        })
    }

    async fn asked(&self, scope: &Scope) -> Result<Asked> {
        let (filter, recent) = match *scope {
            Scope::Run(RunId(id)) => {
                return Ok(Asked::Plain(v1::SnapshotRequest { run: Some(id), recent: 0 }));
            }
            Scope::List(ref filter, recent) => (filter, recent),
        };
        let all = RunFilter::default();
        // A coordinator that cannot filter has no batches either.
        if *filter == all || *filter == all.for_people() && !self.has_review().await? {
            return Ok(Asked::Plain(v1::SnapshotRequest { run: None, recent }));
        }
        self.require_review("filter what it watches").await?;
        Ok(Asked::Filtered(v1::ListRequest { filter: Some(filter.into()), recent }))
    }

    pub async fn detail(&self, run: RunId) -> Result<RunDetail> {
        let detail = self.snapshot(&Scope::Run(run)).await?.detail;
        detail.ok_or_else(|| Error::new(format!("the coordinator sent no detail of run {run}")))
    }

    /// Keeps `news` of such a snapshot current. It ends only for a reason that will not pass.
    pub async fn follow(&self, scope: Scope, news: &watch::Sender<News>) -> Error {
        let listen = || async {
            let mut snapshots = match self.asked(&scope).await? {
                Asked::Plain(request) => call!(self, monitor.watch_snapshots(request)).await?,
                Asked::Filtered(request) => call!(self, review.watch_list(request)).await?,
            };
            while let Some(snapshot) = self.next_of(&mut snapshots).await? {
                news.send_replace(News { snapshot: parse(snapshot)?, outage: None });
            }
            Err::<Infallible, _>(Error::of(ErrorKind::Unreachable, "it has gone"))
        };
        let tell = |error: &Error, _| news.send_modify(|it| it.outage = Some(error.to_string()));
        let Err(error) = listen.retry(RECONNECTIONS).when(Error::is_transient).notify(tell).await;
        error
    }

    /// Those that are connected or quarantined, or `all`.
    pub async fn workers(&self, all: bool) -> Result<Vec<Worker>> {
        let mut workers: Vec<Worker> = Vec::new();
        loop {
            let page = self.workers_after(workers.last().map(|worker| worker.id), all).await?;
            if page.is_empty() {
                return Ok(workers);
            }
            workers.extend(page);
        }
    }

    /// One page of the same, in the order of their ids.
    pub async fn workers_after(&self, after: Option<WorkerId>, all: bool) -> Result<Vec<Worker>> {
        let request = v1::ListWorkersRequest { all, after: after.map_or(0, |id| id.0) };
        parse_all(call!(self, workers.list_workers(request)).await?.workers)
    }

    pub async fn quarantine(&self, WorkerId(id): WorkerId, reason: String) -> Result<Worker> {
        let request = v1::QuarantineWorkerRequest { id, reason };
        parse(call!(self, workers.quarantine_worker(Change::new(request)?)).await?)
    }

    pub async fn admit(&self, WorkerId(id): WorkerId) -> Result<Worker> {
        parse(call!(self, workers.admit_worker(Change::new(v1::AdmitWorkerRequest { id })?)).await?)
    }

    pub async fn tokens(&self) -> Result<Vec<Token>> {
        parse_all(call!(self, admin.list_tokens(v1::ListTokensRequest {})).await?.tokens)
    }

    /// Returns the token with its secret. Without a `user`, it acts for the user of its own name.
    pub async fn create_token(
        &self,
        name: String,
        user: Option<String>,
        role: Role,
        approver: bool,
    ) -> Result<(Token, String)> {
        if approver {
            self.require_review("make an approver's token").await?;
        }
        let (user, role) = (user.unwrap_or_default(), v1::Role::from(role).into());
        let request = v1::CreateTokenRequest { name, user, role, approver };
        let created = call!(self, admin.create_token(Change::new(request)?)).await?;
        Ok((parse(created.token.unwrap_or_default())?, created.secret))
    }

    pub async fn revoke_token(&self, name: String) -> Result<Token> {
        parse(call!(self, admin.revoke_token(Change::new(v1::RevokeTokenRequest { name })?)).await?)
    }
}
