//! Sets of pairs, as ranges of their indexes.

use std::ops::Range;

/// The pairs of a pool that a member counted. The member numbers them from 0, without the gaps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spans(Vec<Range<u64>>);

impl Spans {
    /// In order, and none of them empty.
    pub fn ranges(&self) -> &[Range<u64>] {
        &self.0
    }

    /// One past its last pair.
    pub fn end(&self) -> u64 {
        self.0.last().map_or(0, |last| last.end)
    }

    /// Whether it has this pair.
    pub fn contains(&self, index: u64) -> bool {
        let next = self.0.partition_point(|range| range.end <= index);
        self.0.get(next).is_some_and(|range| range.start <= index)
    }

    /// The member's number for a pair, which is how many of its pairs come before.
    pub fn number_of(&self, index: u64) -> u64 {
        self.0.iter().map(|range| range.end.min(index).saturating_sub(range.start)).sum()
    }

    /// Where the pairs with these `numbers` are: each range, with the number of its first pair.
    pub fn locate(&self, numbers: Range<u64>) -> impl Iterator<Item = (u64, Range<u64>)> {
        let mut before = 0;
        self.0.iter().filter_map(move |range| {
            let own = before..before + (range.end - range.start);
            before = own.end;
            let (from, to) = (numbers.start.max(own.start), numbers.end.min(own.end));
            let index = |number| range.start + (number - own.start);
            (from < to).then(|| (from, index(from)..index(to)))
        })
    }

    /// Adds pairs that come after all the others.
    pub(super) fn push(&mut self, range: Range<u64>) {
        match self.0.last_mut() {
            Some(last) if last.end >= range.start => last.end = last.end.max(range.end),
            _ if range.is_empty() => {}
            _ => self.0.push(range),
        }
    }
}

impl FromIterator<Range<u64>> for Spans {
    fn from_iter<I: IntoIterator<Item = Range<u64>>>(ranges: I) -> Self {
        let mut spans = Self::default();
        ranges.into_iter().for_each(|range| spans.push(range));
        spans
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_are_numbered_without_the_gaps() {
        let spans: Spans = [3..5, 5..6, 9..9, 10..12, 20..30].into_iter().collect();
        assert_eq!(spans.ranges(), [3..6, 10..12, 20..30]);
        assert_eq!(spans.locate(2..7).collect::<Vec<_>>(), [(2, 5..6), (3, 10..12), (5, 20..22)]);
        assert_eq!([3, 11, 20, 99].map(|index| spans.number_of(index)), [0, 4, 5, 15]);
        assert_eq!(
            [2, 3, 6, 29, 30].map(|at| spans.contains(at)),
            [false, true, false, true, false]
        );
    }
}
