//! The seats and the conditions of a request.

use std::collections::HashSet;

use super::{check_name, check_text};
use crate::kinds::{MAX_PLAYERS, MAX_SKIPPED_OPENINGS, Seating};
use crate::{Error, Player, Request, Result};

const MAX_PRIORITY: i32 = 100;
/// JSON readers keep whole numbers only below this.
const SEED_LIMIT: u64 = 1 << 53;
/// Openings that workers make cost nothing to skip.
const MAX_SKIPPED_MADE_OPENINGS: u64 = 1_000_000_000_000;

impl Request {
    /// Gives it the players, and the names for them, that its kind's [`Seating`] asks for.
    pub fn seat_players(&mut self) -> Result {
        match (self.goal.seating(), &self.players[..]) {
            (Seating::Field, _) => return self.check_field(),
            // A spec that was pinned before has dev's copy already.
            (Seating::SelfPlay, [dev] | [dev, _]) => self.players = vec![dev.clone(); 2],
            (Seating::Shared, [base] | [base, _]) => {
                let side = |name: &str| Player { name: name.to_owned(), ..base.clone() };
                self.players = vec![side("first"), side("second")];
                return Ok(());
            }
            (Seating::Shared, _) => return Err(Error::invalid("shared games have one base")),
            (Seating::SelfPlay | Seating::DevAgainstBase, _) => {}
        }
        let [dev, base] = &mut self.players[..] else {
            return Err(Error::invalid("a run has two players: dev, then base"));
        };
        (dev.name, base.name) = ("dev".to_owned(), "base".to_owned());
        Ok(())
    }

    fn check_field(&self) -> Result {
        if !(2..=MAX_PLAYERS).contains(&self.players.len()) {
            let kind = self.goal.name();
            return Err(Error::Invalid(format!("a {kind} has 2 to {MAX_PLAYERS} players")));
        }
        let mut names = HashSet::new();
        for name in self.players.iter().map(|player| &player.name) {
            check_name("a player's name", name)?;
            if !names.insert(name) {
                return Err(Error::Invalid(format!("two players are named {name}")));
            }
        }
        Ok(())
    }

    /// Refuses texts and numbers that are past their limits.
    pub fn check_conditions(&self) -> Result {
        check_text("the run's name", &self.name)?;
        self.about.check()?;
        self.requirements.check()?;
        check_text("the stage's name", &self.stage)?;
        check_text("the project's name", &self.project)?;
        check_text("the book's name", self.book.as_ref().map_or("", |book| &book.name))?;
        let most_skipped = match self.goal.opening_rule() {
            Some(_) => MAX_SKIPPED_MADE_OPENINGS,
            None => MAX_SKIPPED_OPENINGS,
        };
        let fault = if !(-MAX_PRIORITY..=MAX_PRIORITY).contains(&self.priority) {
            format!("the priority is from -{MAX_PRIORITY} to {MAX_PRIORITY}")
        } else if self.seed >= Some(SEED_LIMIT) {
            format!("the seed must be below {SEED_LIMIT}")
        } else if self.reference_nps == Some(0) || self.engine_nps == Some(0) {
            "the reference speed must be above 0".to_owned()
        } else if self.reference_nps.and(self.engine_nps).is_some() {
            "clocks are scaled by reference_nps or by engine_nps, and not by both".to_owned()
        } else if !self.requirements.compilers.is_empty()
            && self.players.iter().all(|it| it.external().is_none())
        {
            "only a run of an external engine can require a compiler".to_owned()
        } else if self.skip_openings > most_skipped {
            format!("a run skips at most {most_skipped} openings")
        } else {
            return self.goal.check_length(self.players.len());
        };
        Err(Error::Invalid(fault))
    }

    /// Refuses to move the baseline on a test that a weaker dev would often pass. An admin's
    /// request is spared this check.
    pub fn refuse_lax_promotion(&self) -> Result {
        let test = self.goal.promoting_test().map(|test| test.sprt);
        if test.is_some_and(|sprt| sprt.elo0() < -10.0 || sprt.alpha() > 0.1) {
            return Err(Error::invalid(
                "--promote with a lower bound under -10 or an alpha over 0.1 needs an admin's token",
            ));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Goal;
    use crate::check::samples::*;
    use crate::kinds::{DatagenGoal, TournamentGoal};

    fn seated(goal: Goal, names: &[&str]) -> Result<Vec<String>> {
        let mut request = request(goal, names);
        request.seat_players()?;
        Ok(request.players.into_iter().map(|player| player.name).collect())
    }

    #[test]
    fn two_players_are_dev_and_base_and_self_play_gets_a_copy_of_dev() {
        assert_eq!(seated(test(0.0, 0.05, false), &["a", "b"]).unwrap(), ["dev", "base"]);
        assert_refused(seated(test(0.0, 0.05, false), &["a"]).map(drop), "two players");
        let datagen = Goal::Datagen(DatagenGoal::new(1));
        assert_eq!(seated(datagen.clone(), &["a"]).unwrap(), ["dev", "base"]);
        assert_refused(seated(datagen, &["a", "b", "c"]).map(drop), "two players");
    }

    #[test]
    fn the_players_of_a_tournament_keep_their_names_which_must_differ() {
        let field =
            |names| seated(Goal::Tournament(TournamentGoal { pairs: 1, gauntlet: false }), names);
        assert_eq!(field(&["a", "b", "c"]).unwrap(), ["a", "b", "c"]);
        assert_refused(field(&["a", "b", "a"]).map(drop), "two players are named a");
        assert_refused(field(&["a"]).map(drop), "a tournament has 2 to 32 players");
    }

    #[test]
    fn each_condition_is_taken_at_its_limit_and_refused_past_it() {
        let check = |change: fn(&mut Request)| {
            let mut request = request(test(0.0, 0.05, false), &["dev", "base"]);
            (request.priority, request.seed) = (-100, Some((1 << 53) - 1));
            (request.reference_nps, request.skip_openings) = (Some(1), 5_000_000);
            change(&mut request);
            request.check_conditions()
        };
        assert_eq!(check(|_| {}), Ok(()));
        assert_refused(check(|it| it.priority -= 1), "the priority");
        assert_refused(check(|it| it.seed = Some(1 << 53)), "the seed");
        assert_refused(check(|it| it.reference_nps = Some(0)), "the reference speed");
        assert_refused(check(|it| it.skip_openings += 1), "skips at most");
        assert_refused(check(|it| it.goal.extend(0)), "the number of pairs");
    }

    #[test]
    fn only_a_promotion_on_a_test_that_a_weaker_dev_would_often_pass_is_lax() {
        let is_lax = |goal| Request::new(goal).refuse_lax_promotion().is_err();
        assert!(is_lax(test(-10.5, 0.05, true)) && is_lax(test(0.0, 0.11, true)));
        assert!(!is_lax(test(-10.0, 0.1, true)) && !is_lax(test(-50.0, 0.3, false)));
    }
}
