//! The changes of a batch or a race, held against its base.

use std::convert::Infallible;
use std::path::Path;

use rokade_engine::ParamSet;
use rokade_runs::kinds::{MAX_CHANGES, MAX_VARIANTS};
use rokade_runs::{Change, Engine, ExternalEngine, Goal, Parameters, RequestedPlayer, check_name};

use super::embedded::assigned;
use super::{Choice, Draft, Origin, Uploads, options, shortened};
use crate::changes::{Changes, Places, Wording};
use crate::settings::Limits;
use crate::{Connection, Error, ErrorKind, Result};

/// Refused changes that one error names.
const FAULTS_NAMED: usize = 10;
const FORM: &str = "expected NAME=VALUE, a set's name or a parameter file";
const TITLE_ADVICE: &str = "; if it is a title, put # before it";

type Settings = Vec<(String, String)>;

impl Draft {
    /// Gives a batch its changes, or a race its variants. Base is its only player so far.
    pub async fn set_changes(&mut self, changes: Changes, connection: &Connection) -> Result {
        let Changes { wordings, places, folder } = changes;
        self.places = places;
        let (thing, counts) = match self.request.goal {
            Goal::Race(_) => ("variant", 2..=MAX_VARIANTS),
            _ => ("change", 1..=MAX_CHANGES),
        };
        if !counts.contains(&wordings.len()) {
            let (kind, (least, most)) = (self.request.goal.name(), counts.into_inner());
            let cause = format!("a {kind} has {least} to {most} {thing}s, not {}", wordings.len());
            return Err(self.places.refusal(cause));
        }
        let base = self.request.players[0].clone();
        let params = match base.parameters() {
            Some(parameters) => resolved(parameters, connection, &self.uploads).await?,
            None => ParamSet::default(),
        };
        let Ok(base) = base.try_map(|_| Ok::<_, Infallible>(params.clone()));

        let origin = Origin { spec_folder: folder, ..Origin::default() };
        let (mut changes, mut faults) = (Vec::new(), Vec::new());
        for (at, wording) in wordings.into_iter().enumerate() {
            // No parameter takes text, so such a value ends the name of a file that has a `=`.
            let is_file = wording.settings.iter().flatten().any(|it| it.1.ends_with(".toml"));
            let settings = match (&base.engine, &wording.settings) {
                (Engine::External(engine), Some(settings)) => {
                    options(engine, settings, &origin, &mut self.uploads)
                }
                (Engine::Embedded(_), Some(settings)) if !is_file => parameters(settings),
                (engine, _) => {
                    let is_first =
                        at == 0 && self.places.is_file() && !is_parameter(&wording.label);
                    let advice = if is_first { TITLE_ADVICE } else { "" };
                    match self.player(&wording, engine, &origin) {
                        Ok(player) => self.values_of(player, &params, connection).await?,
                        Err(error) => Err(error),
                    }
                    .map_err(|error| Error::new(format!("{error}{advice}")))
                }
            };
            let label = shortened(&wording.label);
            match settings {
                Ok(settings) => changes.push(Change::new(label, settings)),
                Err(error) => faults.push((at, label, error.message)),
            }
            if faults.len() > FAULTS_NAMED {
                break;
            }
        }
        refuse(&self.places, thing, faults)?;

        let place = |at| self.places.of(at, thing);
        let checked = match &mut self.request.goal {
            Goal::Batch(goal) => Change::all_on(changes, &base, place).map(|it| goal.changes = it),
            _ => Change::variants_on(changes, &base, place).map(|it| self.variants = it),
        };
        checked.map_err(|error| self.places.refusal(error))
    }

    /// Makes a player of each variant of a race. This comes last, as trying base out may change it.
    pub fn seat_variants(&mut self) {
        let Some(base) = self.request.players.last().cloned() else { return };
        let players = (1..).zip(self.variants.drain(..)).map(|(number, variant)| {
            let (name, label) = (format!("v{number}"), variant.label.clone());
            let mut player = RequestedPlayer { name, label, ..base.clone() };
            variant.make(&mut player);
            player
        });
        self.request.players.splice(..0, players);
    }

    /// The set or the file that a change names.
    fn player<P>(&self, wording: &Wording, base: &Engine<P>, origin: &Origin) -> Result<Choice> {
        let name = wording.label.as_str();
        let is_file = name.to_ascii_lowercase().ends_with(".toml") || Path::new(name).is_file();
        let fault = if name.is_empty() {
            "it is empty"
        } else if name.starts_with("uci:") || name.starts_with("git:") {
            "a change sets parameters or options of base, and cannot be another program"
        } else if matches!(base, Engine::External(_)) {
            "expected NAME=VALUE, for an option of base"
        } else if !is_file && check_name("", name).is_err() {
            FORM
        } else {
            let beside = Some(origin.folder()).filter(|folder| folder.join(name).is_file());
            let (choice, warnings) = Choice::named(name, beside.unwrap_or(Path::new("")))?;
            warnings.into_iter().for_each(|warning| self.uploads.warn(warning));
            return Ok(choice);
        };
        Err(Error::usage(fault))
    }

    /// All the values of a player. The inner error is that player's own fault.
    async fn values_of(
        &self,
        Choice { parameters, label }: Choice,
        base: &ParamSet,
        connection: &Connection,
    ) -> Result<Result<Settings>> {
        Ok(match resolved(&parameters, connection, &self.uploads).await {
            Ok(params) => {
                self.warn_of_upgrade_by(&params, base);
                Ok(params.iter().map(|(name, it)| (name.into(), it.to_string())).collect())
            }
            Err(error) if !matches!(error.kind, ErrorKind::NotFound | ErrorKind::Usage) => {
                return Err(error);
            }
            Err(_) if is_parameter(&label) => {
                Err(Error::usage(format!("it has no value; write {label}=VALUE")))
            }
            Err(error) => Err(error),
        })
    }
}

/// Names each change that has a fault, by its place in the list and its label.
pub(super) fn refuse(places: &Places, thing: &str, faults: Vec<(usize, String, String)>) -> Result {
    let describe = |(at, label, cause): &(usize, String, String)| {
        format!("{} ({:?}): {cause}", places.of(*at, thing), format!("{label:.60}"))
    };
    let mut all: Vec<_> = faults.iter().take(FAULTS_NAMED).map(describe).collect();
    all.extend((faults.len() > FAULTS_NAMED).then(|| "and more".to_owned()));
    if all.is_empty() { Ok(()) } else { Err(places.refusal(all.join("; "))) }
}

async fn resolved(
    parameters: &Parameters,
    connection: &Connection,
    uploads: &Uploads,
) -> Result<ParamSet> {
    let (params, warnings) = connection.resolve_params(parameters).await?;
    warnings.into_iter().for_each(|warning| uploads.warn(warning));
    Ok(params)
}

fn is_parameter(name: &str) -> bool {
    ParamSet::default().get(name).is_some()
}

fn parameters(given: &[(String, String)]) -> Result<Settings> {
    let mut settings = Vec::new();
    for (pattern, value) in given {
        let values = assigned(pattern, value).map_err(Error::usage)?;
        settings.extend(values.into_iter().map(|(name, value)| (name.into(), value.to_string())));
    }
    Ok(settings)
}

/// Any change may be in any pair, so a file that one names must be among base's own.
fn options(
    base: &ExternalEngine,
    given: &[(String, String)],
    origin: &Origin,
    uploads: &mut Uploads,
) -> Result<Settings> {
    let one = |(name, value): &(String, String)| {
        if !value.is_empty() && base.has_in_folder(value) {
            return Ok((name.clone(), value.clone()));
        }
        if let Some(file) = options::named_file(value, origin) {
            return Err(Error::usage(format!(
                "a change cannot bring a file; give --file {value}, and write {name}={file}"
            )));
        }
        let (limits, setting) = (&mut Limits::default(), format!("{name}={value}"));
        // `Change::on` says why the threads and the hash size cannot be changed.
        let option = options::read(base, limits, &setting, origin, uploads)?;
        Ok((name.clone(), option.map_or_else(|| value.clone(), |option| option.value)))
    };
    given.iter().map(one).collect()
}
