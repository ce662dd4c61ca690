//! A worker's first message.

use rokade_proto::v1;
use rokade_runs::{Machine, Requirements, check_text};
use rokade_scheduler::{JobId, RunId};

use crate::error::{Error, Result};
use crate::hub::{ClaimedJob, Hello};

const MAX_CORES: u32 = 4096;
const MAX_JOBS: usize = 16_384;
const MAX_MORE_RUNS: usize = 1000;

pub(super) fn parse(hello: v1::Hello) -> Result<Hello> {
    check(&hello)?;
    let claim = |v1::Claim { job, ticket, pairs }| ClaimedJob { job: JobId(job), ticket, pairs };
    let machine = Machine::try_from(&hello)?;
    let (compilers, cpu_flags) = (machine.compilers.clone(), machine.cpu_flags.clone());
    Requirements { compilers, cpu_flags, ..Requirements::default() }.check()?;
    Ok(Hello {
        machine,
        nonce: hello.nonce,
        more_runs: hello.more_runs.into_iter().map(RunId).collect(),
        claims: hello.claims.into_iter().map(claim).collect(),
    })
}

fn check(hello: &v1::Hello) -> Result<()> {
    let build = hello.build.clone().unwrap_or_default();
    check_text("a worker's platform", &hello.platform)?;
    check_text("a worker's host", &hello.host)?;
    check_text("a worker's version", &build.version)?;
    let fault = if !(1..=64).contains(&hello.name.chars().count()) {
        "a worker's name has 1 to 64 characters".to_owned()
    } else if !(1..=MAX_CORES).contains(&hello.cores) {
        format!("a worker has 1 to {MAX_CORES} cores")
    } else if build.fingerprint.len() != 32 {
        "a worker's fingerprint is 32 bytes long".to_owned()
    } else if hello.nps == Some(0) {
        "a worker's speed is above 0".to_owned()
    } else if hello.more_runs.len() > MAX_MORE_RUNS {
        format!("a worker is brought for at most {MAX_MORE_RUNS} more runs")
    } else if hello.claims.len() > MAX_JOBS {
        format!("a worker has at most {MAX_JOBS} jobs")
    } else {
        return Ok(());
    };
    Err(Error::invalid(fault))
}
