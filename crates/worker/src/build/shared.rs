//! The builds under way, each of which goes on for as long as some run waits for it.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rokade_arena::Digest;
use tokio::sync::SetOnce;
use tokio_util::task::AbortOnDropHandle;

use super::{Build, Builder};
use crate::background::Background;
use crate::cache::Entry;
use crate::failure::JobFailure;

type Outcome = Result<Arc<Entry>, JobFailure>;

struct Underway {
    outcome: Arc<SetOnce<Outcome>>,
    _task: AbortOnDropHandle<()>,
}

#[derive(Default)]
pub(crate) struct Builds(Mutex<HashMap<Digest, Weak<Underway>>>);

impl Builds {
    /// The program, from the cache, from a build that another run started, or from a new one.
    pub async fn get(&self, build: Build, builder: Arc<Builder>, on: &Background) -> Outcome {
        let underway = self.join(build, builder, on);
        underway.outcome.wait().await.clone()
    }

    fn join(&self, build: Build, builder: Arc<Builder>, on: &Background) -> Arc<Underway> {
        let (mut all, key) = (self.0.lock(), build.key());
        all.retain(|_, underway| underway.strong_count() > 0);
        if let Some(underway) = all.get(&key).and_then(Weak::upgrade) {
            return underway;
        }
        let outcome = Arc::new(SetOnce::new());
        let (told, background) = (Arc::clone(&outcome), on.clone());
        let task = on.spawn(async move {
            let program = background.blocking(move |control| builder.program(&build, control));
            let _ = told.set(program.await.map(Arc::new));
        });
        let underway = Arc::new(Underway { outcome, _task: task });
        all.insert(key, Arc::downgrade(&underway));
        underway
    }
}
