//! Traced positions, packed for many quick passes.

use std::num::NonZeroU8;

use rokade_chess::GameResult;
use rokade_engine::ParamSet;
use rokade_engine::trace::{Coefficient, Taper, Tracer, WEIGHTS};

use super::FitError;
use crate::{LabelledGame, Sample, data::half_points};

/// The positions in a full chunk. Chunks are the unit of work and of sums, so this decides the
/// result's last bits, and the number of threads does not.
pub(super) const CHUNK_POSITIONS: usize = 256;

/// A power of two, so that a mask stands in for bounds checks.
pub(super) const SLOTS: usize = WEIGHTS.next_power_of_two();
const INDEX_BITS: u32 = SLOTS.ilog2();
const MAX_COUNT: i32 = i16::MAX as i32 >> INDEX_BITS;
const _: () = assert!(MAX_COUNT >= 1, "an entry needs more than 16 bits");

/// A number for the middlegame and one for the endgame, for each weight.
pub(super) type Table<T = f32> = [[T; 2]; SLOTS];

/// A weight in the low bits, and how often it counts in the others. A count that does not fit takes
/// several entries.
#[derive(Clone, Copy)]
pub(super) struct Entry(i16);

impl Entry {
    #[inline(always)]
    pub fn weight(self) -> usize {
        self.0 as usize % SLOTS
    }

    #[inline(always)]
    pub fn count(self) -> i16 {
        self.0 >> INDEX_BITS
    }
}

/// The plies from a position to the next one kept of its game. The last has none.
pub(super) type Gap = Option<NonZeroU8>;

/// A position, with what its game says of it.
pub(super) struct Labelled {
    sample: Sample,
    result: GameResult,
    plies_to_next: Gap,
}

impl Labelled {
    pub fn all_of(LabelledGame { samples, result }: LabelledGame) -> impl Iterator<Item = Self> {
        let ply = |Sample { position, .. }: &Sample| {
            2 * position.fullmove_number() + position.side_to_move().index() as u32
        };
        let mut samples = samples.into_iter().peekable();
        std::iter::from_fn(move || {
            let sample = samples.next()?;
            // A text file may have no move numbers.
            let plies = samples.peek().map(|next| ply(next).saturating_sub(ply(&sample)));
            let plies_to_next = plies.and_then(|plies| NonZeroU8::new(plies.clamp(1, 255) as u8));
            Some(Self { sample, result, plies_to_next })
        })
    }
}

/// All of a position but its entries.
#[derive(Clone, Copy)]
pub(super) struct Row {
    entries: u16,
    pub taper: Taper,
    half_points: u8,
    pub score: Option<i16>,
    pub plies_to_next: Gap,
    /// The score for White that the evaluation should predict.
    pub target: f32,
}

impl Row {
    /// The game's score for White.
    pub fn result(&self) -> f32 {
        f32::from(self.half_points) / 2.0
    }
}

/// Consecutive positions.
pub(super) struct Chunk {
    pub rows: Box<[Row]>,
    entries: Box<[Entry]>,
}

/// An evaluation, and the weights by which a trace must add up to it.
pub(super) struct Witness {
    tracer: Tracer,
    weights: Vec<[i32; 2]>,
}

impl Witness {
    pub fn new(params: &ParamSet) -> Self {
        let values: Vec<_> = params.iter().take(2 * WEIGHTS).map(|(_, value)| value).collect();
        Self { tracer: Tracer::new(params), weights: values.as_chunks().0.to_vec() }
    }
}

impl Chunk {
    /// Traces positions, and checks what is stored of each against both witnesses.
    pub fn trace(samples: &[Labelled], witnesses: &mut [Witness; 2]) -> Result<Self, FitError> {
        let (mut rows, mut entries) = (Vec::with_capacity(samples.len()), Vec::new());
        for &Labelled { sample: Sample { ref position, score }, result, plies_to_next } in samples {
            let (start, trace) = (entries.len(), witnesses[0].tracer.trace(position));
            for &Coefficient { weight, mut count } in trace.coefficients {
                while count != 0 {
                    let part = count.clamp(-MAX_COUNT, MAX_COUNT);
                    entries.push(Entry((part << INDEX_BITS | weight as i32) as i16));
                    count -= part;
                }
            }
            let (length, taper) = ((entries.len() - start) as u16, trace.taper);
            let half_points = half_points(result);
            rows.push(Row {
                entries: length,
                taper,
                half_points,
                score,
                plies_to_next,
                target: 0.0,
            });

            for Witness { tracer, weights } in witnesses.iter_mut() {
                let stored = entries[start..][..length.into()].iter();
                let totals = stored.fold([0, 0], |[mg, eg], entry| {
                    let (count, weight) = (i32::from(entry.count()), weights[entry.weight()]);
                    [mg + count * weight[0], eg + count * weight[1]]
                });
                let (evaluation, traced) = (tracer.evaluate(position), taper.apply(totals));
                if evaluation != traced {
                    return Err(FitError::Trace { fen: position.to_string(), evaluation, traced });
                }
            }
        }
        // A copy of the exact size leaves no gaps in the heap, as shrinking would.
        Ok(Self { rows: rows.into(), entries: entries[..].into() })
    }

    #[inline(always)]
    pub fn positions(&self) -> impl Iterator<Item = (&Row, &[Entry])> {
        let mut rest = &self.entries[..];
        self.rows.iter().map(move |row| {
            let entries;
            (entries, rest) = rest.split_at(row.entries.into());
            (row, entries)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trace_that_misses_the_evaluation_names_the_position() {
        let fen = "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1";
        let samples = vec![Sample { position: fen.parse().unwrap(), score: None }];
        let samples =
            Vec::from_iter(Labelled::all_of(LabelledGame { samples, result: GameResult::Draw }));
        let mut witnesses =
            [ParamSet::default(), ParamSet::textbook()].map(|set| Witness::new(&set));
        assert!(Chunk::trace(&samples, &mut witnesses).is_ok());

        // An evaluation with a bonus that the trace's weights know nothing of.
        let mut other = ParamSet::textbook();
        other.set("tempo.mg", 7).and_then(|()| other.set("tempo.eg", 7)).unwrap();
        witnesses[1].tracer = Tracer::new(&other);
        let error = Chunk::trace(&samples, &mut witnesses).err().unwrap().to_string();
        let expected = format!("the evaluation of {fen} is 507, but its trace gives 500;");
        assert!(error.starts_with(&expected), "{error}");
    }
}
