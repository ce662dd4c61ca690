//! Fair shares of core time: start-time fair queueing among users, then among a user's runs.
//!
//! Core-seconds served are kept on virtual clocks. Whoever was idle starts at the clock, and so
//! saves up no credit.

use std::collections::BTreeMap;

#[derive(Debug, Default)]
struct User {
    name: String,
    runs: usize,
    served: f64,
    /// The clock among its runs.
    clock: f64,
    /// Where on that clock the last job ends that went to a run of its alone.
    reached: f64,
}

/// A run's account, with a part for each of its owners.
#[derive(Debug)]
pub(crate) struct Share(Vec<Part>);

#[derive(Debug)]
struct Part {
    user: usize,
    /// Its share of the run's core time.
    weight: f64,
    served: f64,
}

/// The lower, the sooner a run is served.
type Turn = (f64, usize, f64);

#[derive(Debug, Default)]
pub(crate) struct Shares {
    clock: f64,
    /// The place of a user with no runs is free for another.
    users: Vec<User>,
}

impl Shares {
    /// Each of `owners` pays an equal part, so one who is there twice pays two.
    pub fn open(&mut self, owners: &[&str]) -> Share {
        let mut weights = BTreeMap::<_, f64>::new();
        owners
            .iter()
            .for_each(|name| *weights.entry(name).or_default() += 1.0 / owners.len() as f64);
        let part =
            |(name, weight): (&&str, f64)| Part { user: self.enter(name), weight, served: 0.0 };
        Share(weights.into_iter().map(part).collect())
    }

    /// Gives an account other owners. Those who stay keep what they were served.
    pub fn reopen(&mut self, share: &mut Share, owners: &[&str]) {
        let before = std::mem::replace(share, self.open(owners));
        for part in &mut share.0 {
            part.served =
                before.0.iter().find(|it| it.user == part.user).map_or(0.0, |it| it.served);
        }
        self.close(before);
    }

    fn enter(&mut self, name: &str) -> usize {
        let known = self.users.iter().position(|user| user.runs > 0 && user.name == name);
        let user = known.unwrap_or_else(|| {
            let free = self.users.iter().position(|user| user.runs == 0).unwrap_or_else(|| {
                self.users.push(User::default());
                self.users.len() - 1
            });
            self.users[free] = User { name: name.to_owned(), ..User::default() };
            free
        });
        self.users[user].runs += 1;
        user
    }

    pub fn close(&mut self, share: Share) {
        share.0.iter().for_each(|part| self.users[part.user].runs -= 1);
    }

    /// That of its first owner, once the other runs of its last have caught up with it, and until
    /// then that of its last. Always by the first, it would starve the others' own runs. Always by
    /// the last, the owners' own runs would take turns and starve it.
    pub fn turn(&self, share: &Share) -> Turn {
        let turns = || share.0.iter().map(|part| (self.turn_of(part), part));
        let Some((last, part)) = turns().reduce(|a, b| if b.0 > a.0 { b } else { a }) else {
            return Turn::default();
        };
        let is_due = part.served <= self.users[part.user].reached;
        turns().filter(|_| is_due).fold(last, |a, (b, _)| if b < a { b } else { a })
    }

    fn turn_of(&self, part: &Part) -> Turn {
        let user = &self.users[part.user];
        (user.served.max(self.clock), part.user, part.served.max(user.clock))
    }

    /// Charges an estimate when work goes out.
    pub fn serve(&mut self, share: &mut Share, core_seconds: f64) {
        let clock = self.turn(share).0;
        for part in &mut share.0 {
            let (of_user, _, of_run) = self.turn_of(part);
            let user = &mut self.users[part.user];
            (user.served, user.clock, part.served) = (of_user, of_run, of_run);
        }
        self.clock = clock;
        self.adjust(share, core_seconds);
        if let [part] = &share.0[..] {
            self.users[part.user].reached = part.served;
        }
    }

    /// Corrects an estimate.
    pub fn adjust(&mut self, share: &mut Share, core_seconds: f64) {
        let is_joint = share.0.len() > 1;
        for part in &mut share.0 {
            let user = &mut self.users[part.user];
            user.served += core_seconds * part.weight;
            // A joint run weighs as much as all of an owner's other runs, or those would hold it up.
            let rivals = if is_joint { (user.runs - 1).max(1) } else { 1 };
            part.served += core_seconds * part.weight / rivals as f64;
        }
    }
}
