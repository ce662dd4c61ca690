//! The checks of a request that need no database. The coordinator makes them all before it takes
//! a run.

mod engines;
mod opponents;
mod request;
mod text;

pub(crate) use self::engines::check_option;
pub use self::opponents::{check_opponents, check_promotion};
pub use self::text::{check_name, check_text};

#[cfg(test)]
pub(crate) mod samples {
    use rokade_arena::{Digest, Limit};
    use rokade_stats::{Model, Sprt};

    use crate::kinds::SprtGoal;
    use crate::*;

    pub(crate) fn test(elo0: f64, alpha: f64, promote: bool) -> Goal {
        let sprt = Sprt::new(Model::Normalized, elo0, 5.0, alpha, 0.05).unwrap();
        Goal::Sprt(SprtGoal { sprt, max_pairs: None, promote, share: None })
    }

    pub(crate) fn player<P>(name: &str, engine: Engine<P>) -> Player<P> {
        Player::new(name.to_owned(), String::new(), engine, Limit::Nodes(100))
    }

    pub(crate) fn program(platform: &str) -> ExternalEngine {
        let file = File::new(Digest::of(b""), "engine".to_owned()).unwrap();
        ExternalEngine::new(Program::Binary(Binary { file, platform: Some(platform.to_owned()) }))
    }

    /// A request with an embedded player of each name.
    pub(crate) fn request(goal: Goal, names: &[&str]) -> Request {
        let embedded = |name: &&str| player(name, Engine::Embedded(Parameters::set("default")));
        Request { players: names.iter().map(embedded).collect(), ..Request::new(goal) }
    }

    #[track_caller]
    pub(crate) fn assert_refused(outcome: Result, words: &str) {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
