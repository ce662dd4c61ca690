//! A few of the simulations of `examples/shared_games`, at wide bounds. They find a gross fault; the
//! example measures the figures.

#[path = "../examples/shared_games/simulation/mod.rs"]
mod simulation;

use simulation::errors::{self, Company};
use simulation::fleet::Fleet;
use simulation::{bounds, savings};

#[test]
fn a_member_seldom_errs_in_any_company() {
    for (seed, (company, name)) in (1..).zip(Company::ALL) {
        let rates = company.error_rates(bounds(30.0), 120, seed);
        assert!(rates.iter().all(|rate| (0.005..0.14).contains(rate)), "{name}: {rates:?}");
    }
}

#[test]
fn the_confirmation_stops_a_change_that_only_looks_good_beside_another() {
    let misled = errors::interactions(bounds(40.0), 100, 1);
    assert!(misled.screen > 0.8 && misled.own.max(misled.together) < 0.12, "{misled:?}");
}

#[test]
fn a_batch_takes_a_fraction_of_the_pairs_of_separate_tests() {
    let pairs = savings::batches(bounds(40.0), 64, 3, 1);
    assert!(5 * (pairs.shared + pairs.confirming) < pairs.separate, "{pairs:?}");
}

#[test]
fn a_race_keeps_most_of_the_gain_for_a_fraction_of_the_pairs() {
    let both @ [raced, separate] = &savings::races(bounds(40.0), 8, 40, 1);
    assert!(5 * raced.pairs < 2 * separate.pairs && raced.gain > 0.8 * separate.gain, "{both:?}");
    assert!(raced.worse <= 1, "{both:?}");
}

#[test]
fn the_default_lag_keeps_a_fleet_busy_whose_size_suits_the_bounds() {
    let busy = Fleet { workers: 7, cores: 4, is_reliable: true }.busy_share(bounds(30.0), 1);
    assert!(busy > 0.9, "{busy}");
}
