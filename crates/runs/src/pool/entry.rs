//! Who leaves a pool, and who takes the places.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Move, Pool, Stint};

/// What the stints that reach some pair or a later one hold, and until when.
#[derive(Default)]
struct Taken {
    /// The end of each, the latest first.
    places: Vec<u64>,
    names: HashMap<String, u64>,
}

impl Taken {
    fn add(&mut self, names: impl Iterator<Item = String>, until: u64) {
        let place = self.places.partition_point(|&end| Reverse(end) < Reverse(until));
        self.places.insert(place, until);
        for name in names {
            let end = self.names.entry(name).or_default();
            *end = until.max(*end);
        }
    }

    /// From when one of so many places is free for good.
    fn place_free(&self, at_once: u32) -> u64 {
        self.places.get((at_once as usize).saturating_sub(1)).copied().unwrap_or(0)
    }
}

impl Pool {
    /// Makes every move that is still to come at once. The host must discard the pairs that are not
    /// counted, as after a [`Step::Cut`](super::Step::Cut).
    pub fn cut(&mut self) {
        let now = self.total.pairs();
        for &at in &self.present {
            for stint in &mut self.members[at].record.stints {
                if stint.pairs().end > now && (stint.exit.is_some() || stint.entry.at > now) {
                    stint.cut = Some(now);
                    self.changed.insert(at);
                    self.is_rescheduled = true;
                }
            }
        }
        self.arrange(now);
        self.find_present();
    }

    /// Lets the members that need no more pairs leave, and those that wait enter in order. The pairs
    /// before `from` keep their players, as they may have been handed out.
    ///
    /// It does nothing unless a member has changed since the last time, so a host may call it
    /// whenever it likes, and a batch still plays the same games.
    pub fn arrange(&mut self, from: u64) {
        let (after, mut taken) = (self.total.pairs(), Taken::default());
        for &at in &self.present {
            let member = &mut self.members[at];
            if member.has_place() && !member.is_open() {
                member.leave(Move { at: from, after });
                self.changed.insert(at);
                self.is_rescheduled = true;
            }
            if member.gone_at() > from {
                taken.add(member.change.names(), member.gone_at());
            }
        }
        for (at, member) in self.members.iter_mut().enumerate() {
            let place_free = taken.place_free(self.goal.at_once);
            if place_free == u64::MAX {
                break;
            }
            if !member.is_open() || !member.record.is_vetted || member.has_place() {
                continue;
            }
            let names_free =
                member.change.names().filter_map(|name| taken.names.get(&name).copied());
            let first = names_free.fold(from.max(place_free), u64::max);
            if first < u64::MAX {
                member.record.stints.push(Stint {
                    entry: Move { at: first, after },
                    exit: None,
                    cut: None,
                });
                taken.add(member.change.names(), u64::MAX);
                self.present.insert(at);
                self.changed.insert(at);
                self.is_rescheduled = true;
            }
        }
    }
}
