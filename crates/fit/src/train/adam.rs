//! Adam, with the weights held near their start, within their ranges, and to their meaning.

use rayon::prelude::*;
use rokade_engine::{ParamInfo, params};

use super::chunk::{Chunk, SLOTS, Table};
use super::load::Dataset;
use super::model::{Gradient, phase_shares};

const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.999;
/// Far below any slope that matters: those of the mean loss are about 1e-8 a centipawn and up.
const EPSILON: f32 = 1e-11;

/// For each value of each weight, the positions in which it counts, by their share of its phase.
pub(super) fn support(set: &Dataset) -> Vec<f32> {
    const UNIT: f32 = 1_024.0;
    // Whole numbers add up to the same in any order.
    let add = |mut totals: Vec<[u64; 2]>, chunk: &Chunk| {
        for (row, entries) in chunk.positions() {
            let [mg, eg] = phase_shares(row.taper).map(|share| (share * UNIT) as u64);
            for same in entries.chunk_by(|a, b| a.weight() == b.weight()) {
                let total = &mut totals[same[0].weight()];
                *total = [total[0] + mg, total[1] + eg];
            }
        }
        totals
    };
    let parts: Vec<_> = set.chunks.par_iter().fold(|| vec![[0; 2]; SLOTS], add).collect();
    let total = |index| parts.iter().map(|part| -> u64 { part.as_flattened()[index] }).sum::<u64>();
    (0..2 * SLOTS).map(|index| total(index) as f32 / UNIT).collect()
}

/// A parameter that is being fitted.
struct Variable {
    /// Its place among all parameters, and in a flattened [`Table`].
    index: usize,
    info: &'static ParamInfo,
    start: f32,
    value: f32,
    /// The least and the greatest value. They are one once it is fixed.
    range: [f32; 2],
    slope: f32,
    mean: f32,
    variance: f32,
}

/// Variables of which each piece of one kind counts exactly one, with the share of each.
///
/// Adding to all of them is the same as adding to the piece's material value, so no data can tell
/// the two apart. The table's mean is kept as it starts, and the material value takes the change.
struct Centred(Vec<(usize, f32)>);

impl Centred {
    fn all(variables: &[Variable], selected: &[bool], support: &[f32]) -> Vec<Self> {
        let mut tables = Vec::new();
        for family in ["psqt", "mobility"] {
            for piece in ["pawn", "knight", "bishop", "rook", "queen", "king"] {
                for phase in [".mg", ".eg"] {
                    let prefix = format!("{family}.{piece}.");
                    let belongs = |info: &ParamInfo| {
                        info.name.starts_with(&prefix) && info.name.ends_with(phase)
                    };
                    // A member that stays put already fixes the table's level.
                    if params::all().iter().zip(selected).any(|(info, &on)| belongs(info) && !on) {
                        continue;
                    }
                    let members = variables.iter().enumerate().filter(|(_, v)| belongs(v.info));
                    let total: f32 = members.clone().map(|(_, v)| support[v.index]).sum();
                    tables.push(Self(
                        members.map(|(at, v)| (at, support[v.index] / total)).collect(),
                    ));
                }
            }
        }
        tables
    }

    /// Turns the slopes into those of a step that [`Self::restore_mean`] follows.
    fn project_slopes(&self, variables: &mut [Variable]) {
        let total: f32 = self.0.iter().map(|&(at, _)| variables[at].slope).sum();
        self.0.iter().for_each(|&(at, share)| variables[at].slope -= share * total);
    }

    fn restore_mean(&self, variables: &mut [Variable]) {
        let moved =
            |&(at, share): &(usize, f32)| share * (variables[at].value - variables[at].start);
        let drift: f32 = self.0.iter().map(moved).sum();
        self.0.iter().for_each(|&(at, _)| variables[at].value -= drift);
    }
}

/// The state of the descent.
pub(super) struct Adam {
    pub weights: Table,
    variables: Vec<Variable>,
    tables: Vec<Centred>,
    /// The penalty on the mean loss for a squared tuning step from the start.
    stiffness: f32,
    /// [`MOMENTUM`] and [`VARIANCE_MEMORY`] to the power of the number of steps.
    decay: [f32; 2],
}

impl Adam {
    /// Parameters without any support stay as they are.
    pub fn new(start: &Table, selected: &[bool], support: &[f32], stiffness: f32) -> Self {
        let variable = |index: usize| {
            let (info, start) = (&params::all()[index], start.as_flattened()[index]);
            let range = [info.min as f32, info.max as f32];
            Variable {
                index,
                info,
                start,
                value: start,
                range,
                slope: 0.0,
                mean: 0.0,
                variance: 0.0,
            }
        };
        let fitted = (0..selected.len()).filter(|&index| selected[index] && support[index] > 0.0);
        let variables: Vec<_> = fitted.map(variable).collect();
        Self {
            weights: *start,
            tables: Centred::all(&variables, selected, support),
            variables,
            stiffness,
            decay: [1.0; 2],
        }
    }

    /// Moves each variable by up to about `rate` of its tuning steps.
    pub fn step(&mut self, gradient: &Gradient, rate: f32) {
        for variable in &mut self.variables {
            let step = variable.info.step as f32;
            let pull = 2.0 * self.stiffness * (variable.value - variable.start) / (step * step);
            let slope = gradient.slopes.as_flattened()[variable.index];
            variable.slope = slope / gradient.positions as f32 + pull;
        }
        self.tables.iter().for_each(|table| table.project_slopes(&mut self.variables));

        self.decay = [self.decay[0] * MOMENTUM, self.decay[1] * VARIANCE_MEMORY];
        let [mean_weight, variance_weight] = self.decay.map(|decay| 1.0 - decay);
        for Variable { info, value, slope, mean, variance, .. } in &mut self.variables {
            *mean += (1.0 - MOMENTUM) * (*slope - *mean);
            *variance += (1.0 - VARIANCE_MEMORY) * (*slope * *slope - *variance);
            let spread = (*variance / variance_weight).sqrt() + EPSILON;
            *value -= rate * info.step as f32 * *mean / mean_weight / spread;
        }

        self.tables.iter().for_each(|table| table.restore_mean(&mut self.variables));
        for Variable { index, range, value, .. } in &mut self.variables {
            *value = value.clamp(range[0], range[1]);
            self.weights.as_flattened_mut()[*index] = *value;
        }
    }

    /// Goes back to weights that earlier steps gave.
    pub fn return_to(&mut self, weights: &Table) {
        self.weights = *weights;
        self.variables.iter_mut().for_each(|it| it.value = weights.as_flattened()[it.index]);
    }

    /// Rounds for good the `count` variables on which the loss depends most steeply, of those that
    /// are still free.
    pub fn fix_steepest(&mut self, count: usize) {
        let mut free: Vec<_> =
            self.variables.iter_mut().filter(|it| it.range[0] < it.range[1]).collect();
        free.sort_by(|a, b| b.variance.total_cmp(&a.variance));
        for variable in free.into_iter().take(count) {
            variable.value = libm::roundf(variable.value);
            variable.range = [variable.value; 2];
            self.weights.as_flattened_mut()[variable.index] = variable.value;
        }
    }
}
