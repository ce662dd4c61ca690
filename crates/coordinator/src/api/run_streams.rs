//! The two calls of `RunService` that answer with a stream.

use std::sync::Arc;
use std::time::Duration;

use rokade_proto::v1;
use rokade_runs::{Run, RunId};
use tonic::Status;

use super::{Answer, Services, Stream, StreamSender};
use crate::auth::Caller;
use crate::hub::Hub;
use crate::views::{self, PairList};

const WATCH_INTERVAL: Duration = Duration::from_millis(250);
/// Pairs read for one message. Even the longest games stay under the message limit at this count.
const PAGE_PAIRS: u64 = 64;

impl Services {
    /// Sends a run whenever it changes, until it has ended.
    pub(super) async fn stream_run(
        &self,
        caller: Arc<Caller>,
        id: RunId,
        attach: bool,
    ) -> Answer<Stream<v1::Run>> {
        let mut attachment = None;
        if attach {
            let (caller, _book) = (Arc::clone(&caller), self.book_of(id).await?);
            let hold = self.hub.call(move |hub| hub.attach(&caller, id)).await?;
            attachment = Some(Attachment { hub: self.hub.clone(), id, hold: Some(hold) });
        }
        self.stream(&caller, |services, stream| async move {
            let _attachment = attachment;
            services.watch(id, stream).await
        })
    }

    async fn watch(&self, id: RunId, stream: StreamSender<v1::Run>) -> Result<(), Status> {
        let mut transitions = self.shared.transitions.subscribe();
        let mut last = self.shared.read(move |db, shared| views::full(db, shared, id)).await?;
        stream.send(last.clone().into()).await?;
        while !last.state.has_ended() {
            let _ = tokio::time::timeout(WATCH_INTERVAL, transitions.changed()).await;
            let read = self.shared.read(move |db, shared| views::current(db, shared, id));
            let run = Run { differences: last.differences.clone(), ..read.await? };
            if run != last {
                stream.send(run.clone().into()).await?;
                last = run;
            }
        }
        Ok(())
    }

    /// Sends a run's counted pairs, with their games.
    pub(super) async fn stream_pairs(
        &self,
        caller: &Caller,
        request: v1::ListPairsRequest,
    ) -> Answer<Stream<v1::ListPairsResponse>> {
        let v1::ListPairsRequest { id, from, to, values, changes } = request;
        let read =
            self.shared.read(move |db, _| PairList::open(db, RunId(id), to, values, changes));
        let list = Arc::new(read.await?);
        self.stream(caller, |services, stream| async move {
            for from in (from..list.end).step_by(PAGE_PAIRS as usize) {
                let (to, list) = (list.end.min(from + PAGE_PAIRS), Arc::clone(&list));
                let pairs = services.shared.read(move |db, _| list.page(db, from, to)).await?;
                stream.send(pairs.into()).await?;
            }
            Ok(())
        })
    }
}

/// Ties a run to a call for as long as it lives.
struct Attachment {
    hub: Hub,
    id: RunId,
    hold: Option<Arc<()>>,
}

impl Drop for Attachment {
    fn drop(&mut self) {
        let id = self.id;
        self.hold.take();
        self.hub.cast(move |hub| hub.pause_if_abandoned(id));
    }
}
