//! The same benchmark for this build and another, in turn.

use anyhow::{Context, Result};

use crate::programs::Programs;
use crate::row::{Duel, Row};

/// A row for each figure that `measure` gives: the median of ours over theirs, and its range.
pub fn compare(
    [ours, theirs]: [&Programs; 2],
    rounds: u32,
    measure: impl Fn(&Programs) -> Result<Vec<Row>>,
) -> Result<Vec<Row>> {
    // Who goes first alternates, so that a machine that drifts favours neither.
    let round = |number: u32| -> Result<_> {
        Ok(if number.is_multiple_of(2) {
            (measure(ours)?, measure(theirs)?)
        } else {
            let theirs = measure(theirs)?;
            (measure(ours)?, theirs)
        })
    };
    let rounds = (0..rounds).map(round).collect::<Result<Vec<_>>>()?;
    let mut rows = Vec::new();
    for (at, row) in rounds[0].0.iter().enumerate() {
        let Some(figure) = &row.figure else { continue };
        let value = |rows: &[Row]| Some(rows[at].figure.as_ref()?.value);
        let pairs = rounds.iter().map(|(ours, theirs)| value(ours).zip(value(theirs)));
        let pairs = pairs.collect::<Option<Vec<_>>>().context("a round lacks a figure")?;
        let ratios = || pairs.iter().map(|(ours, theirs)| ours / theirs);
        let (low, high) = (ratios().fold(f64::MAX, f64::min), ratios().fold(0.0, f64::max));
        let mut row = Duel::median_of(pairs).row(&row.measure, 1.0, figure.unit);
        let better = if figure.more_is_better { "more" } else { "less" };
        row.detail += &format!("; {low:.2}× to {high:.2}× over the rounds; {better} is better");
        rows.push(row);
    }
    Ok(rows)
}
