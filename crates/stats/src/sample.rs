use crate::Penta;

/// The score a game above one half, for each of the five kinds of pair.
pub(crate) const EXCESS: [f64; 5] = [-0.5, -0.25, 0.0, 0.25, 0.5];

/// What an empty cell counts as, so that no hypothesis has a likelihood of zero.
const EMPTY_CELL: f64 = 0.001;

/// A pentanomial as frequencies, none of them zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub pairs: f64,
    pub shares: [f64; 5],
}

impl Sample {
    pub fn of(penta: &Penta) -> Self {
        let counts = penta.counts().map(|n| if n == 0 { EMPTY_CELL } else { n as f64 });
        let pairs = counts.iter().sum();
        Self { pairs, shares: counts.map(|n| n / pairs) }
    }

    /// The mean excess. Opposite cells are subtracted first, so an even match gives exactly zero.
    pub fn mean(&self) -> f64 {
        let p = self.shares;
        0.5 * (p[4] - p[0]) + 0.25 * (p[3] - p[1])
    }

    pub fn variance(&self) -> f64 {
        let mean = self.mean();
        self.shares.iter().zip(EXCESS).map(|(p, y)| p * (y - mean) * (y - mean)).sum()
    }

    /// The same match from the opponent's side.
    pub fn mirrored(mut self) -> Self {
        self.shares.reverse();
        self
    }
}

/// The root mean square of the excess under a distribution.
pub(crate) fn root_mean_square(p: &[f64; 5]) -> f64 {
    libm::sqrt(0.25 * (p[0] + p[4]) + 0.0625 * (p[1] + p[3]))
}
