//! The table `[datagen]`, whose keys are flags.

use rokade_runs::OpeningRule;
use rokade_runs::kinds::DatagenGoal;
use serde_json::{Value, json};

use super::table::Keys;
use super::write::number_or_off;
use crate::settings::{DatagenSettings, parse};
use crate::{Error, Result};

pub(super) fn read(mut keys: Keys, has_book: bool, text: &str) -> Result<DatagenGoal> {
    let games = keys.take_parsed("games")?.ok_or_else(|| Error::new("[datagen] needs `games`"))?;
    parse::<DatagenSettings>(&keys.into_flags(text)?)?.goal(games, has_book)
}

pub(super) fn write(goal: &DatagenGoal) -> Value {
    let mut table = json!({"games": goal.games, "soft_nodes": goal.soft_nodes});
    match &goal.openings {
        Some(rule @ OpeningRule::Random(random)) => {
            table["random_plies"] = random.plies.into();
            table["start_position"] = rule.start_name().into();
            table["max_opening_score"] = number_or_off(random.max_score.map(u64::from));
        }
        Some(OpeningRule::Genfens(rule)) => {
            (table["genfens"], table["genfens_args"]) = (true.into(), rule.args.clone().into());
        }
        None => {}
    }
    table
}
