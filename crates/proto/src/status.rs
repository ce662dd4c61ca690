//! What a failed call means.

use std::error::Error;

use tonic::{Code, Status};

/// How `tonic` reports an answer that a proxy ended before its status.
const CUT_SHORT: &str = "protocol error: missing grpc-status trailer";

/// Whether the same call may succeed later: the connection failed, or the coordinator is busy.
pub fn is_transient(status: &Status) -> bool {
    // Only a status that the transport made up has a source.
    status.source().is_some()
        || is_proxy_outage(status)
        || status.message().starts_with(CUT_SHORT)
        || matches!(status.code(), Code::Unavailable | Code::ResourceExhausted | Code::Cancelled)
}

/// A status as people should read it.
pub fn explain(status: &Status) -> String {
    if let Some(code) = proxy_answer(status) {
        return format!("a proxy answered HTTP {code} in the coordinator's place");
    }
    match status.source() {
        Some(source) => format!("no answer from the coordinator: {}", root_cause(source)),
        None if status.message().is_empty() => status.code().description().to_owned(),
        None => status.message().to_owned(),
    }
}

pub(crate) fn root_cause(error: &(dyn Error + 'static)) -> String {
    let mut error = error;
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}

/// What a proxy answered in the coordinator's place, such as 502.
///
/// `tonic` gives that only in its message. It reads a proxy's error page as a broken gRPC frame, and
/// so calls `Internal` what the gRPC specification maps to `Unavailable`.
fn proxy_answer(status: &Status) -> Option<u16> {
    let before = ["while receiving response with status: ", "mapped from HTTP status code "];
    let (_, rest) = before.iter().find_map(|words| status.message().split_once(words))?;
    rest.get(..3)?.parse().ok().filter(|&code| code != 200)
}

/// Whether a proxy said that the coordinator behind it cannot be reached for now.
pub fn is_proxy_outage(status: &Status) -> bool {
    matches!(proxy_answer(status), Some(408 | 429 | 500..=599))
}
