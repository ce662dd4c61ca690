//! A run's history, and a tune's values.

use rokade_runs::{Contribution, RunDetail, TuneReport, TunedValue, WorkerId};
use rokade_stats::Penta;

use super::{Result, required};
use crate::{InvalidMessage, v1};

#[doc(hidden)]
impl TryFrom<v1::RunDetail> for RunDetail {
    type Error = InvalidMessage;

    fn try_from(message: v1::RunDetail) -> Result<Self> {
        let contribution = |v1::Contribution { worker, name, tally }| Contribution {
            worker: WorkerId(worker),
            name,
            tally: tally.unwrap_or_default().into(),
        };
        Ok(Self {
            run: required("the run", message.run)?,
            path: message.path.iter().map(v1::Checkpoint::to_penta).collect(),
            endings: message.endings.into_iter().map(|it| (it.ending, it.games)).collect(),
            contributions: message.contributions.into_iter().map(contribution).collect(),
            contributors: message.contributors,
            tune: message.tune.map(Into::into),
            data: message.data.map(Into::into),
        })
    }
}

#[doc(hidden)]
impl From<RunDetail> for v1::RunDetail {
    fn from(detail: RunDetail) -> Self {
        let checkpoint = |penta: &Penta| v1::Checkpoint { penta: penta.counts().to_vec() };
        let ending = |(ending, games)| v1::EndingCount { ending, games };
        let contribution = |Contribution { worker, name, tally }| v1::Contribution {
            worker: worker.0,
            name,
            tally: Some(tally.into()),
        };
        Self {
            run: Some(detail.run.into()),
            path: detail.path.iter().map(checkpoint).collect(),
            endings: detail.endings.into_iter().map(ending).collect(),
            contributions: detail.contributions.into_iter().map(contribution).collect(),
            contributors: detail.contributors,
            tune: detail.tune.map(Into::into),
            data: detail.data.map(Into::into),
        }
    }
}

#[doc(hidden)]
impl From<v1::Tune> for TuneReport {
    fn from(v1::Tune { values, path_pairs }: v1::Tune) -> Self {
        let value = |v1::TunedValue { name, start, value, noise, hit_range, path }| TunedValue {
            name,
            start,
            value,
            noise,
            hit_range,
            path,
        };
        Self { values: values.into_iter().map(value).collect(), path_pairs }
    }
}

#[doc(hidden)]
impl From<TuneReport> for v1::Tune {
    fn from(TuneReport { values, path_pairs }: TuneReport) -> Self {
        let value = |TunedValue { name, start, value, noise, hit_range, path }| v1::TunedValue {
            name,
            start,
            value,
            noise,
            hit_range,
            path,
        };
        Self { values: values.into_iter().map(value).collect(), path_pairs }
    }
}
