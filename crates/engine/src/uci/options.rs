//! The options, and `setoption`.

use std::{fmt::Write, ops::RangeInclusive, time::Duration};

use super::split_word;
use crate::{
    Engine, EngineConfig, MAX_HASH_MB, MAX_THREADS, ParamSet,
    params::{self, excerpt},
    search::DEFAULT_OVERHEAD,
};

const MAX_OVERHEAD_MS: usize = 10_000;

pub(super) struct Options {
    /// The engine takes these at the next search, so that setting hundreds of them is cheap.
    pub params: ParamSet,
    pub overhead: Duration,
    pub chess960: bool,
}

impl Options {
    pub fn new() -> Self {
        Self { params: ParamSet::default(), overhead: DEFAULT_OVERHEAD, chess960: false }
    }

    pub fn list(out: &mut String) {
        let EngineConfig { threads, hash_mb } = EngineConfig::default();
        let overhead = DEFAULT_OVERHEAD.as_millis();
        let _ = writeln!(
            out,
            "option name Threads type spin default {threads} min 1 max {MAX_THREADS}\n\
             option name Hash type spin default {hash_mb} min 1 max {MAX_HASH_MB}\n\
             option name Clear Hash type button\n\
             option name Move Overhead type spin default {overhead} min 0 max {MAX_OVERHEAD_MS}\n\
             option name Ponder type check default false\n\
             option name UCI_Chess960 type check default false"
        );
        for params::ParamInfo { name, default, min, max, .. } in params::all() {
            let _ =
                writeln!(out, "option name {name} type spin default {default} min {min} max {max}");
        }
    }

    /// Carries out `setoption`. An error changes nothing.
    pub fn set(&mut self, arguments: &str, engine: &mut Engine) -> Result<(), String> {
        let ("name", rest) = split_word(arguments) else {
            return Err("expected `name NAME value VALUE`".into());
        };
        let lowercase = rest.to_ascii_lowercase();
        let mut words = lowercase.split_ascii_whitespace();
        let name = words.by_ref().take_while(|&word| word != "value").collect::<Vec<_>>().join(" ");
        let value = words.collect::<Vec<_>>().join(" ");
        let refuse = |wanted: &str| {
            format!("`{}` must be {wanted}, not `{}`", excerpt(&name), excerpt(&value))
        };
        let switch = || value.parse::<bool>().map_err(|_| refuse("true or false"));
        let within = |range: RangeInclusive<usize>| {
            let number = value.parse().ok().filter(|number| range.contains(number));
            number.ok_or_else(|| refuse(&format!("from {} to {}", range.start(), range.end())))
        };
        let mut config = engine.config();
        match name.as_str() {
            "threads" => config.threads = within(1..=MAX_THREADS)?,
            "hash" => config.hash_mb = within(1..=MAX_HASH_MB)?,
            "clear hash" => engine.new_game(),
            "move overhead" => {
                self.overhead = Duration::from_millis(within(0..=MAX_OVERHEAD_MS)? as u64)
            }
            // It only announces that `go ponder` may come.
            "ponder" => _ = switch()?,
            "uci_chess960" => self.chess960 = switch()?,
            _ => {
                let number = match value.parse() {
                    Err(_) if self.params.get(&name).is_some() => {
                        return Err(refuse("a whole number"));
                    }
                    number => number.unwrap_or(0),
                };
                self.params.set(&name, number).map_err(|error| error.to_string())?;
            }
        }
        if config != engine.config() {
            *engine = Engine::new(config, &self.params).map_err(|error| error.to_string())?;
        }
        Ok(())
    }
}
