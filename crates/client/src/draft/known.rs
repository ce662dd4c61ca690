//! A test between players that the coordinator has already. None of this reads a file.

use rokade_runs::kinds::SprtGoal;
use rokade_runs::{Engine, Goal, Parameters, Player, Request, RequestedPlayer, Run};

use super::label::{label_with, shortened};
use super::{Author, Choice, Draft, NoHost};
use crate::changes;
use crate::settings::{BoundsArgs, default_limit, parse};
use crate::{Error, Result};

/// A player that needs no upload.
pub enum Known {
    /// The embedded engine with a built-in or saved set.
    Set(String),
    /// The player in this place of an earlier run.
    Earlier(Box<Run>, usize),
}

impl Draft {
    /// A test of dev against base, with the default conditions. Each side has a text with any
    /// number of `NAME=VALUE`, which change its parameters or its options.
    pub fn test_of(sides: [(&Known, &str); 2]) -> Result<Self> {
        let sprt = parse::<BoundsArgs>(&[])?.sprt()?;
        let mut request = Request::new(Goal::Sprt(SprtGoal {
            sprt,
            max_pairs: None,
            promote: false,
            share: None,
        }));
        let earlier: Vec<_> = sides.iter().filter_map(|(known, _)| known.run()).collect();
        for (name, (known, changes)) in ["dev", "base"].into_iter().zip(sides) {
            request.players.push(known.player(name, changes).map_err(|error| error.at(name))?);
        }
        let limit = default_limit(request.players.iter().any(|it| it.external().is_some()));
        request.players.iter_mut().for_each(|player| player.set_limit(limit));
        if let Some(run) = earlier.first() {
            (request.project, request.about.presets) =
                (run.spec.project.clone(), run.spec.about.presets.clone());
        }
        request.about.public_diff =
            Some(earlier.iter().all(|run| run.spec.about.public_diff == Some(true)));
        Ok(Self::of(request, Author::User, Box::new(NoHost)))
    }
}

impl Known {
    /// The run that it is from.
    pub fn run(&self) -> Option<&Run> {
        match self {
            Self::Set(_) => None,
            Self::Earlier(run, _) => Some(run),
        }
    }

    fn player(&self, name: &str, changes: &str) -> Result<RequestedPlayer> {
        let (engine, label) = match self {
            Self::Set(set) => (Engine::Embedded(Parameters::set(set)), set.clone()),
            Self::Earlier(run, place) => {
                run.spec.check_known()?;
                let player = run
                    .spec
                    .players
                    .get(*place)
                    .ok_or_else(|| Error::usage("there is no such player"))?;
                (player.to_requested().engine, player.label.clone())
            }
        };
        let settings = settings(changes)?;
        let words: Vec<_> =
            settings.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let engine = match engine {
            Engine::Embedded(parameters) => Engine::Embedded(
                Choice { parameters, label: String::new() }.with("the change", &words)?.parameters,
            ),
            Engine::External(mut engine) => {
                engine.set_options(settings.iter().map(|(name, value)| (&**name, value.clone())));
                Engine::External(engine)
            }
        };
        Ok(Player::new(
            name.to_owned(),
            shortened(&label_with(&label, &words)),
            engine,
            default_limit(false),
        ))
    }
}

/// Read as the lines of a file of changes are.
fn settings(text: &str) -> Result<Vec<(String, String)>> {
    let mut all = Vec::new();
    for (line, wording) in changes::lines(text) {
        let wrong = || {
            Error::usage(format!("expected NAME=VALUE, not {:.80?}", wording.label))
                .at(format!("line {line}"))
        };
        all.extend(wording.settings.clone().ok_or_else(wrong)?);
    }
    Ok(all)
}
