//! Checks of players whose parameters have been looked up.

use rokade_arena as arena;
use rokade_engine::ParamSet;

use crate::kinds::Seating;
use crate::{Error, Goal, Player, Result};

/// Refuses two players that would play the same game twice in every pair.
pub fn check_opponents(goal: &Goal, players: &[Player<ParamSet>]) -> Result {
    if goal.seating().is_one_player() {
        return Ok(());
    }
    let seated: Vec<_> = players.iter().map(Player::to_arena).collect();
    for [a, b] in goal.opponents(players.len()).into_iter().map(|it| it.map(|at| at as usize)) {
        // No wall clock runs for them, so their margins play no part.
        let time_margin = seated[a].time_margin;
        if seated[a].is_deterministic()
            && seated[a] == (arena::Player { time_margin, ..seated[b].clone() })
        {
            let (a, b) = (&players[a].name, &players[b].name);
            let advice = if a == "dev" { "; change dev with --set or --dev" } else { "" };
            return Err(Error::Invalid(format!(
                "{a} and {b} are identical and deterministic, so both games of every pair would be \
                 the same{advice}"
            )));
        }
    }
    Ok(())
}

/// Refuses to promote dev on a run that does not show whether it is better than the `baseline`.
pub fn check_promotion(goal: &Goal, players: &[Player<ParamSet>], baseline: &ParamSet) -> Result {
    let (dev, base) = (players[0].to_arena(), players[players.len() - 1].to_arena());
    // Then it is the run's result that is tested, and dev is only where that starts.
    let is_self_play = goal.seating() != Seating::DevAgainstBase;
    let fault = if dev.params().is_none() || base.params().is_none() {
        "is for parameters of the embedded engine".to_owned()
    } else if base.params() != Some(baseline) && is_self_play {
        format!("needs the {} to start from the current baseline", goal.name())
    } else if base.params() != Some(baseline) {
        "needs base to be the current baseline".to_owned()
    } else if dev.params() == base.params() && !is_self_play {
        "needs dev's parameters to differ from the baseline's".to_owned()
    } else if base != (arena::Player { engine: base.engine.clone(), ..dev }) {
        "needs equal conditions for dev and base".to_owned()
    } else {
        return Ok(());
    };
    Err(Error::Invalid(format!("--promote {fault}")))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::Engine;
    use crate::check::samples::*;
    use crate::kinds::{DatagenGoal, TournamentGoal};

    fn default(name: &str) -> Player<ParamSet> {
        player(name, Engine::Embedded(ParamSet::default()))
    }

    fn textbook(name: &str) -> Player<ParamSet> {
        player(name, Engine::Embedded(ParamSet::textbook()))
    }

    #[test]
    fn identical_deterministic_players_may_not_meet() {
        let twins = [default("dev"), Player { time_margin: Duration::ZERO, ..default("base") }];
        assert_refused(check_opponents(&test(0.0, 0.05, false), &twins), "change dev with --set");
        assert_eq!(check_opponents(&Goal::Datagen(DatagenGoal::new(1)), &twins), Ok(()));
        let threaded = twins.map(|twin| Player { threads: 2, ..twin });
        assert_eq!(check_opponents(&test(0.0, 0.05, false), &threaded), Ok(()));

        let field = [textbook("a"), default("b"), default("c")];
        let tournament = |gauntlet| Goal::Tournament(TournamentGoal { pairs: 1, gauntlet });
        assert_refused(check_opponents(&tournament(false), &field), "b and c are identical");
        assert_eq!(check_opponents(&tournament(true), &field), Ok(()));
    }

    #[test]
    fn a_promotion_needs_other_parameters_against_the_baseline_under_equal_conditions() {
        let check =
            |dev, base| check_promotion(&test(0.0, 0.05, true), &[dev, base], &ParamSet::default());
        assert_eq!(check(textbook("dev"), default("base")), Ok(()));
        assert_refused(check(default("dev"), textbook("base")), "base to be the current baseline");
        assert_refused(check(default("dev"), default("base")), "to differ");
        let with_more_hash = Player { hash_mb: 512, ..textbook("dev") };
        assert_refused(check(with_more_hash, default("base")), "equal conditions");
        let external = player("dev", Engine::External(program("linux-x86_64")));
        assert_refused(check(external, default("base")), "of the embedded engine");
    }
}
