//! A run as a TOML file. Its keys are the flags' names.

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use rokade_arena::{Adjudication, Digest, Limit};
use rokade_engine::{ParamError, ParamSet};
use rokade_proto::v1::{self, run_spec::Goal};
use rokade_stats::Sprt;
use serde::{Deserialize, Serialize};

use crate::conditions::{Conditions, OrOff, Order};
use crate::failure::{Failure, Result};
use crate::files;
use crate::players::Choice;

const FORMAT: i64 = 1;
const BUILT_IN_BOOK: &str = "built-in";

#[derive(Serialize, Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct SpecFile {
    format: Option<i64>,
    name: Option<String>,
    priority: Option<i32>,
    /// The fingerprint of the engine that played the original.
    build: Option<String>,
    sprt: Option<SprtTable>,
    #[serde(rename = "match")]
    measure: Option<MatchTable>,
    games: GamesTable,
    dev: PlayerTable,
    base: PlayerTable,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct SprtTable {
    bounds: [f64; 2],
    model: String,
    alpha: f64,
    beta: f64,
    max_pairs: Option<u64>,
    promote: Option<bool>,
}

impl Default for SprtTable {
    fn default() -> Self {
        let model = "normalized".to_owned();
        Self { bounds: [0.0, 5.0], model, alpha: 0.05, beta: 0.05, max_pairs: None, promote: None }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MatchTable {
    pairs: Option<u64>,
    margin: Option<f64>,
}

#[derive(Serialize, Deserialize, Default)]
#[serde(deny_unknown_fields)]
struct GamesTable {
    nodes: Option<u64>,
    depth: Option<u8>,
    movetime: Option<u64>,
    tc: Option<String>,
    virtual_nps: Option<u64>,
    reference_nps: Option<u64>,
    threads: Option<u32>,
    hash: Option<u32>,
    book: Option<String>,
    book_checksum: Option<String>,
    order: Option<Order>,
    seed: Option<u64>,
    resign: Option<String>,
    draw: Option<String>,
}

#[derive(Serialize, Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
struct PlayerTable {
    player: Option<String>,
    label: Option<String>,
    set: toml::Table,
}

/// What a file asks for.
pub(crate) struct Request {
    pub players: Vec<v1::Player>,
    pub goal: Goal,
    pub conditions: Conditions,
    /// The book that it must be, with its name.
    pub book: Option<(Digest, String)>,
    pub build: Option<String>,
}

impl SpecFile {
    /// `values` are dev's parameters and base's.
    pub fn of(spec: &v1::RunSpec, values: &[v1::ParameterValues]) -> Result<Self> {
        let ([dev, base], [dev_values, base_values]) = (&spec.players[..], values) else {
            return Err(Failure::new("a spec file holds two players"));
        };
        if (dev.limit, dev.threads, dev.hash_mb) != (base.limit, base.threads, base.hash_mb) {
            return Err(Failure::new("a spec file cannot give dev and base different limits"));
        }
        let player = |player: &v1::Player, values: &v1::ParameterValues| PlayerTable {
            player: Some("default".to_owned()),
            label: Some(player.label.clone()),
            set: values.values.iter().map(|(name, &value)| (name.clone(), value.into())).collect(),
        };
        let mut file = Self {
            format: Some(FORMAT),
            name: Some(spec.name.clone()).filter(|name| !name.is_empty()),
            priority: Some(spec.priority).filter(|&priority| priority != 0),
            build: spec.build.as_ref().map(|build| hex::encode(&build.fingerprint)),
            games: GamesTable::of(spec, dev)?,
            dev: player(dev, dev_values),
            base: player(base, base_values),
            ..Self::default()
        };
        match spec.goal {
            Some(Goal::Sprt(goal)) => {
                let v1::SprtGoal { elo0, elo1, alpha, beta, max_pairs, .. } = goal;
                let model = Sprt::try_from(&goal)?.model().to_string();
                file.sprt = Some(SprtTable {
                    bounds: [elo0, elo1],
                    model,
                    alpha,
                    beta,
                    max_pairs,
                    promote: None,
                });
            }
            Some(Goal::Match(v1::MatchGoal { pairs, margin })) => {
                file.measure = Some(MatchTable { pairs, margin })
            }
            None => {
                return Err(Failure::new("that run is of a kind that this version does not know"));
            }
        }
        Ok(file)
    }

    pub fn read(path: &Path) -> Result<Request> {
        let bytes = files::read_small(path)?;
        let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
        let request =
            Self::parse(&text).and_then(|file| file.request(path.parent().unwrap_or(path)));
        request.map_err(|failure| failure.at(path.display()))
    }

    fn parse(text: &str) -> Result<Self> {
        let located = |error: toml::de::Error| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            let line = 1 + before.filter(|&byte| byte == b'\n').count();
            Failure::new(error.message()).at(format!("line {line}"))
        };
        // A newer file is refused for its format, not for its new keys.
        let table: toml::Table = text.parse().map_err(located)?;
        match table.get("format").and_then(toml::Value::as_integer) {
            None | Some(FORMAT) => toml::from_str(text).map_err(located),
            Some(other) => Err(Failure::new(format!(
                "it has format {other}, and this Rokade reads format {FORMAT}"
            ))),
        }
    }

    fn request(self, folder: &Path) -> Result<Request> {
        let goal = match (self.sprt, self.measure) {
            (
                Some(SprtTable { bounds: [elo0, elo1], model, alpha, beta, max_pairs, promote }),
                None,
            ) => {
                let model = model.parse().map_err(Failure::new)?;
                let sprt = Sprt::new(model, elo0, elo1, alpha, beta).map_err(Failure::new)?;
                Goal::Sprt(v1::SprtGoal {
                    max_pairs,
                    promote: promote.unwrap_or(false),
                    ..sprt.into()
                })
            }
            (None, Some(MatchTable { pairs, margin })) => {
                Goal::Match(v1::MatchGoal { pairs, margin })
            }
            _ => return Err(Failure::new("it needs either a table [sprt] or a table [match]")),
        };
        let base = self.base.player.as_deref().unwrap_or("baseline");
        let players = vec![
            self.dev.player(base, folder).map_err(|failure| failure.at("[dev]"))?,
            self.base.player(base, folder).map_err(|failure| failure.at("[base]"))?,
        ];
        let games = self.games;
        let name = games.book.unwrap_or_else(|| BUILT_IN_BOOK.to_owned());
        let conditions = Conditions {
            nodes: games.nodes,
            depth: games.depth,
            movetime: games.movetime,
            tc: parse("tc", games.tc)?,
            virtual_nps: games.virtual_nps.map(|nps| OrOff(Some(nps))),
            reference_nps: games.reference_nps,
            threads: games.threads,
            hash: games.hash,
            book: (name != BUILT_IN_BOOK).then(|| folder.join(&name)),
            order: games.order,
            seed: games.seed,
            resign: parse("resign", games.resign)?,
            draw: parse("draw", games.draw)?,
            name: self.name,
            priority: self.priority,
        };
        let book = parse("book_checksum", games.book_checksum)?.map(|checksum| (checksum, name));
        Ok(Request { players, goal, conditions, book, build: self.build })
    }
}

impl GamesTable {
    fn of(spec: &v1::RunSpec, player: &v1::Player) -> Result<Self> {
        let rules = Adjudication::try_from(spec.adjudication.unwrap_or_default())?;
        let mut games = Self {
            reference_nps: spec.reference_nps,
            threads: Some(player.threads),
            hash: Some(player.hash_mb),
            book: spec.book.as_ref().map(|book| book.name.clone()),
            book_checksum: spec.book.as_ref().map(|book| hex::encode(&book.checksum)),
            order: Some(spec.order().into()),
            seed: spec.seed,
            resign: Some(OrOff(rules.resign).to_string()),
            draw: Some(OrOff(rules.draw).to_string()),
            ..Self::default()
        };
        match player.to_limit()? {
            Limit::Nodes(nodes) => games.nodes = Some(nodes),
            Limit::Depth(depth) => games.depth = Some(depth),
            Limit::MoveTime(time) => games.movetime = Some(time.as_millis() as u64),
            Limit::Clock(control) => games.tc = Some(control.to_string()),
            Limit::VirtualClock { control, nps } => {
                (games.tc, games.virtual_nps) = (Some(control.to_string()), Some(nps))
            }
        }
        Ok(games)
    }
}

impl PlayerTable {
    fn player(&self, otherwise: &str, folder: &Path) -> Result<v1::Player> {
        let mut choice = Choice::named(self.player.as_deref().unwrap_or(otherwise), folder)?;
        let mut changes = Vec::new();
        flatten("", &self.set, &mut changes)?;
        let (_, warnings) = ParamSet::from_stored(changes.iter().cloned()).map_err(Failure::new)?;
        crate::terminal::warn(&warnings);
        if !changes.is_empty() {
            choice.label += &format!(" with {} changes", changes.len());
        }
        choice.engine.changes.extend(changes);
        choice.label = self.label.clone().unwrap_or(choice.label);
        Ok(choice.into())
    }
}

/// Dotted keys are nested tables to TOML. The parser bounds their depth.
fn flatten(prefix: &str, table: &toml::Table, changes: &mut Vec<(String, i32)>) -> Result {
    for (key, value) in table {
        let name: String = prefix.chars().chain(key.chars()).take(100).collect();
        match value {
            toml::Value::Table(inner) => flatten(&(name + "."), inner, changes)?,
            toml::Value::Integer(value) => {
                changes.push((name, (*value).clamp(i32::MIN.into(), i32::MAX.into()) as i32))
            }
            toml::Value::Float(value) if value.fract() == 0.0 => {
                changes.push((name, *value as i32))
            }
            _ => return Err(Failure::new(ParamError::NotWhole(name))),
        }
    }
    Ok(())
}

fn parse<T: FromStr<Err: Display>>(key: &str, text: Option<String>) -> Result<Option<T>> {
    text.map(|text| text.parse().map_err(|error| Failure::new(error).at(key))).transpose()
}
