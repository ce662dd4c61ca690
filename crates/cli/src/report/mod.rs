//! A run as people and scripts read it.

mod block;
mod figures;
mod json;
mod progress;

use rokade_proto::v1;

pub(crate) use self::block::{introduction, listing};
pub(crate) use self::figures::{Figures, timestamp, word};
pub(crate) use self::json::{build as build_json, run as json};
pub(crate) use self::progress::Progress;
use crate::failure::Result;
use crate::terminal::Output;

pub(crate) fn emit(output: Output, run: &v1::Run) -> Result {
    output.emit(|| json(run), || block::result(run))
}
