//! Tests that would measure an upgrade of the embedded engine along with their change.

use rokade_runs::kinds::Seating;
use rokade_runs::{Parameters, Start};

use super::Draft;
use crate::Connection;

impl Draft {
    /// A stored baseline plays without the parameters that came after it, while a saved set or a
    /// file takes their defaults.
    pub(super) async fn warn_of_older_baseline(&self, connection: &Connection) {
        let [dev, base] = &self.request.players[..] else { return };
        let Some((dev, base)) = dev.parameters().zip(base.parameters()) else { return };
        let is_baseline =
            matches!(&base.start, Start::Set(name) if name.split('@').next() == Some("baseline"));
        if self.request.goal.seating() == Seating::DevAgainstBase
            && is_baseline
            && dev.start != base.start
            && is_of_v0_1(base, connection).await == Some(true)
            && is_of_v0_1(dev, connection).await == Some(false)
        {
            self.uploads.warn(
                "the baseline plays as Rokade 0.1.0 did and dev has the later parameters on, so the \
                 result includes that upgrade; `rokade params promote default` upgrades the baseline"
                    .to_owned(),
            );
        }
    }
}

/// `None` if the values are faulty, which the submission then says.
async fn is_of_v0_1(parameters: &Parameters, connection: &Connection) -> Option<bool> {
    Some(connection.resolve_params(parameters).await.ok()?.0.is_of_v0_1())
}
