//! Tells a coordinator that is silent from one that is busy with a long call, by asking it something
//! that it answers at once.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use rokade_proto::{Client, v1};
use tokio::sync::OnceCell;
use tokio::time::{sleep, timeout};

use super::remote::Remote;
use crate::{Error, ErrorKind, Listener, Notice};

/// Between probes, and before the first.
const PAUSE: Duration = Duration::from_millis(1500);
/// A probe that takes this long is told of.
const SLOW: Duration = Duration::from_millis(2500);
/// A call is given up after so many slow probes in a row.
const SLOW_PROBES: u32 = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Patience {
    /// The user is told of the silence, and the call goes on for a while.
    Call,
    /// The stream ends at once, as its reader will say why and open it again.
    Stream,
    /// The user is told, but a transfer may fill a slow line, on which silence proves nothing.
    Transfer,
}

pub(super) struct Watchdog {
    tell: Listener,
    /// On a connection of its own, so that a probe queues behind no other call.
    client: OnceCell<Client>,
    /// The user knows of the present silence.
    told: AtomicBool,
}

impl Watchdog {
    pub(super) fn new(tell: Listener) -> Self {
        Self { tell, client: OnceCell::new(), told: AtomicBool::new(false) }
    }

    /// Completes only if the coordinator does not answer.
    pub(super) async fn silence(&self, remote: &Remote, patience: Patience) -> Error {
        let (target, mut slow) = (&remote.target, 0);
        loop {
            sleep(PAUSE).await;
            if timeout(SLOW, self.probe(remote)).await.is_ok() {
                slow = 0;
                self.told.store(false, Relaxed);
                continue;
            }
            slow += 1;
            let is_news = !self.told.swap(true, Relaxed);
            if patience == Patience::Stream || patience == Patience::Call && slow == SLOW_PROBES {
                return Error::of(ErrorKind::Unreachable, format!("{target} does not answer"));
            }
            if is_news {
                (self.tell)(Notice::Note(format!("{target} does not answer; still waiting")));
            }
        }
    }

    /// A refusal is an answer too. A connection that fails is none.
    async fn probe(&self, remote: &Remote) {
        let Ok(client) = self.client.get_or_try_init(async || remote.client()).await else {
            return;
        };
        let answer = client.admin().get_server(v1::GetServerRequest {}).await;
        if answer.is_err_and(|status| std::error::Error::source(&status).is_some()) {
            std::future::pending().await
        }
    }
}
