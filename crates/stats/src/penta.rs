use std::fmt;
use std::str::FromStr;

/// Pairs of games counted by score, worst first: 0, ½, 1, 1½ and 2 points.
///
/// ```
/// let mut penta: rokade_stats::Penta = "1,7,15,6,1".parse()?;
/// penta.add(3);
/// assert_eq!(penta.counts(), [1, 7, 15, 7, 1]);
/// assert_eq!(penta.pairs(), 31);
/// # Ok::<(), rokade_stats::ParsePentaError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Penta([u64; 5]);

impl Penta {
    /// Wraps five counts, worst first.
    pub const fn new(counts: [u64; 5]) -> Self {
        Self(counts)
    }

    /// The five counts, worst first.
    pub const fn counts(&self) -> [u64; 5] {
        self.0
    }

    /// The number of pairs.
    pub fn pairs(&self) -> u64 {
        self.0.iter().fold(0, |sum, &count| sum.saturating_add(count))
    }

    /// Whether the pairs differ in score.
    pub fn has_spread(&self) -> bool {
        self.0.iter().filter(|&&count| count > 0).count() > 1
    }

    /// Counts one pair that scored `half_points` over its two games.
    ///
    /// # Panics
    ///
    /// If `half_points` is above 4.
    pub fn add(&mut self, half_points: u8) {
        let count = &mut self.0[usize::from(half_points)];
        *count = count.saturating_add(1);
    }
}

impl fmt::Display for Penta {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [a, b, c, d, e] = self.0;
        write!(f, "{a},{b},{c},{d},{e}")
    }
}

/// Why text is not a [`Penta`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParsePentaError {
    /// There are not five counts.
    #[error("expected five counts of pairs, worst first, such as 3,50,160,55,4; found {0}")]
    Length(usize),
    /// One of them is not a count.
    #[error("{0:?} is not a count of pairs; expected a whole number from 0")]
    Count(String),
    /// The total does not fit in 64 bits.
    #[error("the counts add up to more than {} pairs", u64::MAX)]
    Total,
}

impl FromStr for Penta {
    type Err = ParsePentaError;

    /// Reads `a,b,c,d,e`, also with the brackets and spaces that other tools print.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let text = text.strip_prefix('[').and_then(|t| t.strip_suffix(']')).unwrap_or(text);
        let fields: Vec<&str> = text.split(',').map(str::trim).collect();
        if fields.len() != 5 {
            return Err(ParsePentaError::Length(fields.len()));
        }
        let mut counts = [0u64; 5];
        for (count, field) in counts.iter_mut().zip(fields) {
            *count = field.parse().map_err(|_| ParsePentaError::Count(field.to_owned()))?;
        }
        let total = counts.iter().try_fold(0u64, |sum, &count| sum.checked_add(count));
        total.map(|_| Self(counts)).ok_or(ParsePentaError::Total)
    }
}
