//! Fair shares of core time: start-time fair queueing among users, then among a user's runs.
//!
//! Core-seconds served are kept on virtual clocks. Whoever was idle starts at the clock, and so
//! saves up no credit.

#[derive(Debug, Default)]
struct User {
    name: String,
    runs: usize,
    served: f64,
    /// The clock among its runs.
    clock: f64,
}

/// A run's account.
#[derive(Debug)]
pub(crate) struct Share {
    user: usize,
    served: f64,
}

#[derive(Debug, Default)]
pub(crate) struct Shares {
    clock: f64,
    /// The place of a user with no runs is free for another.
    users: Vec<User>,
}

impl Shares {
    pub fn open(&mut self, name: &str) -> Share {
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
        Share { user, served: 0.0 }
    }

    pub fn close(&mut self, share: Share) {
        self.users[share.user].runs -= 1;
    }

    /// The lower, the sooner a run is served.
    pub fn turn(&self, share: &Share) -> (f64, usize, f64) {
        let user = &self.users[share.user];
        (user.served.max(self.clock), share.user, share.served.max(user.clock))
    }

    /// Charges an estimate when work goes out.
    pub fn serve(&mut self, share: &mut Share, core_seconds: f64) {
        let (of_user, _, of_run) = self.turn(share);
        let user = &mut self.users[share.user];
        (self.clock, user.served) = (of_user, of_user + core_seconds);
        (user.clock, share.served) = (of_run, of_run + core_seconds);
    }

    /// Corrects an estimate.
    pub fn adjust(&mut self, share: &mut Share, core_seconds: f64) {
        self.users[share.user].served += core_seconds;
        share.served += core_seconds;
    }
}
