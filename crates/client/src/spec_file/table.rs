//! Tables whose keys are flags.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;
use std::str::FromStr;

use serde::Deserialize;
use toml::{Spanned, Value};

use crate::settings::Given;
use crate::{Error, Result};

/// A table whose keys are mostly flags.
#[derive(Deserialize, Default)]
#[serde(transparent)]
pub(super) struct Keys(BTreeMap<Spanned<String>, Value>);

impl Keys {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn take(&mut self, key: &str) -> Option<Value> {
        self.0.remove(key)
    }

    pub(super) fn take_parsed<T: FromStr<Err: Display>>(&mut self, key: &str) -> Result<Option<T>> {
        let parse = |value| scalar(&value)?.parse().map_err(Error::new);
        self.take(key).map(parse).transpose().map_err(|error| error.at(key))
    }

    /// The rest as values of flags. A list repeats its flag, and a table gives `NAME=VALUE`.
    pub(super) fn into_flags(self, text: &str) -> Result<Vec<Given>> {
        let mut given = Vec::new();
        for (key, value) in self.0 {
            let place = line(text, key.span());
            let values = match &value {
                // Such a list is one value of its flag.
                Value::Array(list) if key.get_ref().starts_with("require") => {
                    list.iter().map(scalar).collect::<Result<Vec<_>>>().map(|it| vec![it.join(",")])
                }
                Value::Array(list) => list.iter().map(scalar).collect(),
                Value::Table(table) => settings("", table),
                _ => scalar(&value).map(|value| vec![value]),
            };
            for value in values.map_err(|error| error.at(&place))? {
                given.push(Given { key: key.get_ref().clone(), value, place: place.clone() });
            }
        }
        Ok(given)
    }
}

/// Dotted keys are nested tables to TOML. The parser bounds their depth.
pub(super) fn settings(prefix: &str, table: &toml::Table) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for (key, value) in table {
        let name = format!("{prefix:.200}{key}");
        match value {
            Value::Table(inner) => all.extend(settings(&(name + "."), inner)?),
            _ => all.push(format!("{name}={}", scalar(value).map_err(|error| error.at(&name))?)),
        }
    }
    Ok(all)
}

fn scalar(value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        Value::Boolean(truth) => Ok(truth.to_string()),
        _ => Err(Error::new("expected a number, a text, true or false")),
    }
}

pub(crate) fn line(text: &str, span: Range<usize>) -> String {
    format!("line {}", 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count())
}
