//! A small run of the `coverage` example, and the figures at their edges.

#[path = "../examples/coverage/measure.rs"]
#[allow(dead_code, reason = "the example prints more")]
mod measure;
#[path = "../examples/calibrate/simulation.rs"]
#[allow(dead_code, reason = "the error rates have their own test")]
mod simulation;

use rokade_stats::{Model, Penta, Sprt};

const BALANCED: Penta = Penta::new([5, 24, 42, 24, 5]);

#[test]
fn the_adjusted_interval_holds_the_truth_where_the_plain_one_fails() {
    let case = simulation::cases().next().unwrap();
    let halfway = measure::measure(&case, 10.0, u64::MAX, 1000, 1);
    assert!(halfway.plain < 0.92 && (0.93..0.97).contains(&halfway.adjusted), "{halfway:?}");
    let at_bound = measure::measure(&case, 20.0, u64::MAX, 1000, 2);
    assert!(at_bound.plain_above > 0.57, "{at_bound:?}");
    assert!((0.45..0.55).contains(&at_bound.adjusted_above), "{at_bound:?}");
    let limited = measure::measure(&case, 10.0, 800, 1000, 3);
    assert!((0.93..0.97).contains(&limited.adjusted), "{limited:?}");
}

#[test]
fn plans_and_forecasts_come_true() {
    for (case, seed) in simulation::cases().take(2).zip(4..) {
        let truth = 0.7 * case.sprt.elo1();
        let found = measure::measure(&case, truth, u64::MAX, 1000, seed);
        let plan = case.sprt.plan(truth, &BALANCED);
        assert!((found.passed - plan.pass).abs() < 0.04, "{found:?} {plan:?}");
        assert!((found.pairs / plan.pairs - 1.0).abs() < 0.08, "{found:?} {plan:?}");
        assert!((0.7..0.9).contains(&found.forecast), "{found:?}");
    }
}

#[test]
fn lopsided_results_give_finite_figures_in_order_or_none() {
    let counts = [0, 1, 30, 4_000_000];
    for (model, low, high) in [
        (Model::Normalized, 0.0, 0.001),
        (Model::Normalized, -300.0, 300.0),
        (Model::Logistic, -1000.0, -500.0),
        (Model::Logistic, 0.0, 5.0),
    ] {
        let sprt = Sprt::new(model, low, high, 0.05, 0.05).unwrap();
        for code in (0..4usize.pow(5)).step_by(3) {
            let penta = Penta::new(std::array::from_fn(|cell| counts[code >> (2 * cell) & 3]));
            let (adjusted, remaining) = (sprt.adjusted(&penta), sprt.remaining(&penta));
            assert_eq!([adjusted.is_some(), remaining.is_some()], [penta.has_spread(); 2]);
            if let Some((nelo, left)) = adjusted.map(|it| it.nelo).zip(remaining) {
                let figures = [nelo.low, nelo.value, nelo.high];
                assert!(figures.is_sorted() && figures.iter().all(|x| x.is_finite()), "{penta}");
                assert!(0.0 <= left.low && left.low <= left.high && left.high < 1e20, "{penta}");
            }
        }
    }
}
