//! Who leaves a pool, and who takes the places.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Member, Move, Pool, Stint};

/// What the stints that reach some pair or a later one hold, and until when.
#[derive(Default)]
struct Taken {
    /// The end of each, the latest first.
    places: Vec<u64>,
    names: HashMap<String, u64>,
    columns: HashMap<u32, u64>,
}

impl Taken {
    fn add(&mut self, member: &Member) {
        let until = member.gone_at();
        for stint in &member.record.stints {
            if let Some(column) = stint.column {
                let end = self.columns.entry(column).or_default();
                *end = stint.pairs().end.max(*end);
            }
        }
        let place = self.places.partition_point(|&end| Reverse(end) < Reverse(until));
        self.places.insert(place, until);
        for name in member.change.names() {
            let end = self.names.entry(name).or_default();
            *end = until.max(*end);
        }
    }

    /// The lowest, since the builds double with each power of two.
    fn column_free(&self, from: u64) -> Option<u32> {
        (0..).find(|column| self.columns.get(column).is_none_or(|&end| end <= from))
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

    /// Lets the patches that have their verdicts leave the builds.
    pub(super) fn dismiss_lingering(&mut self, from: u64) {
        let after = self.total.pairs();
        for &at in &self.present {
            let member = &mut self.members[at];
            if member.has_place() && member.may_linger() {
                member.leave(Move { at: from, after });
                self.changed.insert(at);
                self.is_rescheduled = true;
            }
        }
    }

    /// A [cut](Self::cut) after which only the members that need pairs play. Patches that have not
    /// played yet enter anew, so that they take the lowest columns.
    pub fn start_afresh(&mut self) {
        let now = self.total.pairs();
        for &at in &self.present {
            let member = &mut self.members[at];
            let is_new = |stint: &Stint| stint.column.is_some() && stint.entry.at >= now;
            let has_not_played = member.record.stints.last().is_some_and(is_new);
            if member.has_place() && (has_not_played || !member.is_open()) {
                member.leave(Move { at: now, after: now });
                self.changed.insert(at);
                self.is_rescheduled = true;
            }
        }
        self.cut();
    }

    /// Lets the members that need no more pairs leave, and those that wait enter in order. The pairs
    /// before `from` keep their players, as they may have been handed out.
    ///
    /// It does nothing unless a member has changed since the last time, so a host may call it
    /// whenever it likes, and a batch still plays the same games.
    pub fn arrange(&mut self, from: u64) {
        let (after, mut taken) = (self.total.pairs(), Taken::default());
        // Each patch that comes or goes changes half the builds, so those with a verdict wait until
        // the builds change anyway, or until only a test's own two are needed.
        let patches = || self.members.iter().filter(|member| member.change.patch.is_some());
        let keeps_builds = patches().filter(|it| it.has_place() && it.is_open()).count() > 1
            && patches().all(|it| !it.has_place() || it.is_open() || it.may_linger())
            && !patches().any(Member::is_due);
        for &at in &self.present {
            let member = &mut self.members[at];
            if member.has_place() && !member.is_open() && !(keeps_builds && member.may_linger()) {
                member.leave(Move { at: from, after });
                self.changed.insert(at);
                self.is_rescheduled = true;
            }
            if member.gone_at() > from {
                taken.add(member);
            }
        }
        for (at, member) in self.members.iter_mut().enumerate() {
            let place_free = taken.place_free(self.goal.at_once);
            if place_free == u64::MAX {
                break;
            }
            if !member.is_due() {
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
                    column: member.change.patch.as_ref().and_then(|_| taken.column_free(first)),
                });
                taken.add(member);
                self.present.insert(at);
                self.changed.insert(at);
                self.is_rescheduled = true;
            }
        }
    }
}
