//! A tune in progress.

use super::history::History;
use super::random::Draws;
use super::report::{Outcome, PATH_POINTS, Report};
use super::schedule::Segment;
use super::state::{Columns, State};
use super::{Plan, SpsaError};

/// A plan and the results of its first pairs.
///
/// To restore, rewind or extend a tune, make a new one and push the results that count. It keeps a
/// byte for each pair, and a bounded number of earlier states.
#[derive(Clone, Debug)]
pub struct Tuner {
    plan: Plan,
    segments: Vec<Segment>,
    columns: Columns,
    results: Vec<i8>,
    now: State,
    hit_range: Vec<bool>,
    history: History,
}

impl Tuner {
    /// A tune with no results yet, if the plan is valid.
    pub fn new(plan: Plan) -> Result<Self, SpsaError> {
        plan.validate()?;
        let columns = Columns::of(&plan);
        let now = State::new(0, plan.parameters.iter().map(|p| p.start).collect(), 0.0);
        let mut hit_range = vec![false; plan.parameters.len()];
        columns.mark_ends(&now.values, &mut hit_range);
        let (segments, history) = (Segment::all(&plan.segments), History::new(&now));
        Ok(Self { plan, segments, columns, results: Vec::new(), now, hit_range, history })
    }

    /// What it was made from.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The number of results pushed, which is the index of the pair whose result is next.
    pub fn pairs(&self) -> u64 {
        self.now.pairs
    }

    /// Applies the next pair's result: the plus side's wins less its losses, from -2 to 2.
    ///
    /// Does nothing once every pair of the plan has its result.
    pub fn push(&mut self, wins_minus_losses: i8) {
        let Some(segment) = self.segment(self.pairs()) else { return };
        let result = wins_minus_losses.clamp(-2, 2);
        self.results.push(result);
        self.now.advance(&self.columns, segment, result);
        if result != 0 {
            self.columns.mark_ends(&self.now.values, &mut self.hit_range);
        }
        let ended = self.pairs() == segment.end;
        if ended {
            let (values, variance) = self.estimate(segment);
            self.now = State::new(segment.end, values, variance);
        }
        self.history.record(&self.now, ended);
    }

    /// What the plus side and the minus side are given in this pair, counted from 0.
    ///
    /// It follows from the first `pair + 1 - lag` results, and never changes. `None` if those have
    /// not all been pushed, or if the plan has no such pair.
    pub fn values(&self, pair: u64) -> Option<[Vec<f64>; 2]> {
        let step = self.segment(pair)?.step(pair);
        let known = (pair + 1).saturating_sub(self.plan.lag);
        if known > self.pairs() {
            return None;
        }
        let mut plus = self.read(known, |state| state.values.clone());
        let mut minus = plus.clone();
        let draws = Draws::of(self.plan.seed, pair);
        let signs = (0..).flat_map(|block| draws.signs(block));
        for ((i, parameter), sign) in self.plan.parameters.iter().enumerate().zip(signs) {
            // With one dither for both, the sides differ by twice the step, to within 1.
            let (offset, dither) = (parameter.c_end * step * sign, draws.dither(i));
            plus[i] = parameter.sent(plus[i] + offset, dither);
            minus[i] = parameter.sent(minus[i] - offset, dither);
        }
        Some([plus, minus])
    }

    /// Where the tune stands. If the plan averages, a segment that is under way gives the mean of
    /// the second half of its pairs so far.
    pub fn report(&self) -> Report {
        let (values, variance) = match self.segment(self.pairs()) {
            Some(segment) => self.estimate(segment),
            None => (self.now.values.clone(), self.now.variance()),
        };
        let points: Vec<_> = self.history.spaced(self.pairs(), PATH_POINTS - 1).collect();
        let outcomes = self.plan.parameters.iter().enumerate().map(|(i, parameter)| Outcome {
            start: parameter.start,
            value: values[i],
            noise: parameter.r_end * parameter.c_end * variance.sqrt(),
            hit_range: self.hit_range[i],
            path: points.iter().map(|state| state.values[i]).chain([values[i]]).collect(),
        });
        Report {
            path_pairs: points.iter().map(|state| state.pairs).chain([self.pairs()]).collect(),
            values: outcomes.collect(),
        }
    }

    /// The result of the current segment if it ends now, and its variance.
    fn estimate(&self, segment: Segment) -> (Vec<f64>, f64) {
        let played = self.pairs() - segment.start;
        if !self.plan.average || played == 0 {
            return (self.now.values.clone(), self.now.variance());
        }
        self.read(segment.start + played / 2, |half| {
            self.now.mean_since(half, &self.columns, segment)
        })
    }

    fn segment(&self, pair: u64) -> Option<Segment> {
        self.segments.get(self.segments.partition_point(|segment| segment.end <= pair)).copied()
    }

    /// Reads the state after this many of the pairs that were pushed.
    fn read<T>(&self, pairs: u64, read: impl FnOnce(&State) -> T) -> T {
        match self.segment(pairs) {
            Some(segment) if pairs < self.pairs() => {
                let advance = |state: &mut State| {
                    state.advance(&self.columns, segment, self.results[state.pairs as usize]);
                };
                self.history.read(pairs, advance, read)
            }
            _ => read(&self.now),
        }
    }
}
