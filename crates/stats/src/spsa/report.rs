//! What a tune has found.

/// The most points in a path.
pub(super) const PATH_POINTS: usize = 200;

/// Where a tune stands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The pairs that were counted at each point of the paths: at most 200, from 0 to all so far.
    pub path_pairs: Vec<u64>,
    /// One for each parameter, in the plan's order.
    pub values: Vec<Outcome>,
}

/// Where one parameter stands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Its first value.
    pub start: f64,
    /// What the tune gives if it ends now, before any rounding.
    pub value: f64,
    /// The standard deviation of `value - start`, were the parameter to have no effect and no bounds.
    pub noise: f64,
    /// It has been at an end of its range.
    pub hit_range: bool,
    /// Its value at each of [`Report::path_pairs`]. The last is `value`.
    pub path: Vec<f64>,
}
