//! The stored form of a member's history. Its tags and codes never change.

use prost::Message;
use rokade_runs::pool::{Breakdowns, Decision, End, Move, Record, Stint};
use rokade_scheduler::Conclusion;

/// By their codes, from 0.
const CONCLUSIONS: [Conclusion; 6] = [
    Conclusion::Accepted,
    Conclusion::Rejected,
    Conclusion::MarginReached,
    Conclusion::PairLimit,
    Conclusion::NoDifference,
    Conclusion::Forfeits,
];
const BLAMED: u32 = 100;
const SWAMPED: u32 = 101;

#[derive(Message)]
pub(super) struct StoredRecord {
    #[prost(bool, tag = "1")]
    is_vetted: bool,
    #[prost(message, repeated, tag = "2")]
    stints: Vec<StoredStint>,
    /// The start and the end of each range.
    #[prost(uint64, repeated, tag = "3")]
    counted: Vec<u64>,
    #[prost(uint32, tag = "4")]
    others: u32,
    #[prost(uint64, tag = "5")]
    skipped: u64,
    #[prost(message, required, tag = "6")]
    breakdowns: Two,
    #[prost(message, optional, tag = "7")]
    decision: Option<StoredDecision>,
    #[prost(uint64, tag = "8")]
    settled: u64,
}

#[derive(Message)]
struct StoredStint {
    #[prost(message, required, tag = "1")]
    entry: Two,
    #[prost(message, optional, tag = "2")]
    exit: Option<Two>,
    #[prost(uint64, optional, tag = "3")]
    cut: Option<u64>,
    #[prost(uint32, optional, tag = "4")]
    column: Option<u32>,
}

#[derive(Message)]
struct StoredDecision {
    #[prost(uint32, tag = "1")]
    code: u32,
    #[prost(uint64, tag = "2")]
    after: u64,
    #[prost(message, required, tag = "3")]
    evidence: Two,
}

#[derive(Message)]
struct Two(#[prost(uint64, tag = "1")] u64, #[prost(uint64, tag = "2")] u64);

pub(super) fn encode(record: &Record) -> Vec<u8> {
    let Record { is_vetted, others, skipped, settled, .. } = *record;
    let (step, counts) =
        (|Move { at, after }| Two(at, after), |Breakdowns { own, other }| Two(own, other));
    let stint = |&Stint { entry, exit, cut, column }| StoredStint {
        entry: step(entry),
        exit: exit.map(step),
        cut,
        column,
    };
    let decision = |Decision { end, after }| {
        let (code, evidence) = match end {
            End::Concluded(how) => {
                (CONCLUSIONS.iter().take_while(|&&it| it != how).count() as u32, Two(0, 0))
            }
            End::Blamed(evidence) => (BLAMED, counts(evidence)),
            End::Swamped => (SWAMPED, Two(0, 0)),
        };
        StoredDecision { code, after, evidence }
    };
    let stored = StoredRecord {
        is_vetted,
        stints: record.stints.iter().map(stint).collect(),
        counted: record.counted.ranges().iter().flat_map(|it| [it.start, it.end]).collect(),
        others,
        skipped,
        breakdowns: counts(record.breakdowns),
        decision: record.decision.map(decision),
        settled,
    };
    stored.encode_to_vec()
}

impl From<StoredRecord> for Record {
    fn from(stored: StoredRecord) -> Self {
        let StoredRecord { is_vetted, others, skipped, settled, .. } = stored;
        let (step, counts) =
            (|Two(at, after)| Move { at, after }, |Two(own, other)| Breakdowns { own, other });
        let stint = |StoredStint { entry, exit, cut, column }| Stint {
            entry: step(entry),
            exit: exit.map(step),
            cut,
            column,
        };
        let decision = |StoredDecision { code, after, evidence }| {
            let end = match CONCLUSIONS.get(code as usize) {
                Some(&how) => End::Concluded(how),
                None if code == BLAMED => End::Blamed(counts(evidence)),
                None => End::Swamped,
            };
            Decision { end, after }
        };
        Self {
            is_vetted,
            stints: stored.stints.into_iter().map(stint).collect(),
            counted: stored.counted.as_chunks().0.iter().map(|&[start, end]| start..end).collect(),
            others,
            skipped,
            breakdowns: counts(stored.breakdowns),
            decision: stored.decision.map(decision),
            settled,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_with_any_end_is_read_as_it_was_written() {
        let breakdowns = Breakdowns { own: 3, other: 4 };
        let (entry, exit) = (Move { at: 5, after: 1 }, Move { at: 30, after: 21 });
        let ends = CONCLUSIONS.map(End::Concluded).into_iter();
        for end in ends.chain([End::Blamed(Breakdowns { own: 23, other: 1 }), End::Swamped]) {
            let record = Record {
                is_vetted: true,
                stints: vec![
                    Stint { entry, exit: Some(exit), cut: Some(25), column: Some(3) },
                    Stint { entry: exit, exit: None, cut: None, column: None },
                ],
                counted: [5..9, 10..21].into_iter().collect(),
                others: 15,
                skipped: 1,
                breakdowns,
                decision: Some(Decision { end, after: 21 }),
                settled: 20,
            };
            assert_eq!(Record::from(StoredRecord::decode(&*encode(&record)).unwrap()), record);
        }
    }
}
