//! The log, on stderr.

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::args::LogFormat;
use crate::terminal::{self, Stderr};

/// `ROKADE_LOG` takes a level, or a list such as `warn,rokade_worker=debug`.
pub(crate) fn start(level: Level, format: LogFormat) {
    let asked = ["ROKADE_LOG", "RUST_LOG"].into_iter().find_map(|name| std::env::var(name).ok());
    let usual = || Targets::new().with_default(Level::WARN).with_target("rokade", level);
    let filter = asked.and_then(|text| text.parse().ok()).unwrap_or_else(usual);
    let layer = tracing_subscriber::fmt::layer().log_internal_errors(false).with_writer(|| Stderr);
    let layer = match format {
        LogFormat::Text => layer.with_target(false).boxed(),
        LogFormat::Json => {
            terminal::write_notes_as_json();
            layer.json().flatten_event(true).with_current_span(false).with_span_list(false).boxed()
        }
    };
    tracing_subscriber::registry().with(layer).with(filter).init();
}
