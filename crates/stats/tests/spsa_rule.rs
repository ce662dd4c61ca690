//! The default constants, and the report's noise, on the example's made-up engines.

#[path = "../examples/spsa/play.rs"]
mod play;
#[path = "../examples/spsa/surface.rs"]
mod surface;

use play::{Rule, final_loss};
use rokade_stats::spsa::{self, Declaration, Plan};
use surface::{Shape, Surface};

fn declaration(default: f64, min: f64, max: f64, step: Option<f64>) -> Declaration {
    Declaration { name: "p".into(), start: default, default, min, max, step, fractional: false }
}

fn c_end(declaration: Declaration) -> f64 {
    spsa::defaults(&vec![declaration; 20], 10_000)[0].c_end
}

#[test]
fn the_defaults_lose_far_less_than_the_classic_constants() {
    let total = |rule: Rule| -> f64 {
        let loss = |seed| {
            let surface = Surface::quadratic(20, 50.0, Shape::Plain, seed);
            final_loss(&surface, rule.plan(&surface, 10_000, seed))
        };
        (0..4).map(loss).sum()
    };
    assert!(total(Rule::Default) < 0.4 * total(Rule::Classic));
}

#[test]
fn the_defaults_win_back_material_that_is_far_too_low() {
    for plateau in [false, true] {
        let surface = Surface::material(0.3, plateau);
        let [default, classic] = [Rule::Default, Rule::Classic]
            .map(|rule| final_loss(&surface, rule.plan(&surface, 10_000, 1)));
        assert!(default < 0.05 * surface.starting_loss() && default < classic);
    }
}

#[test]
fn a_long_lag_gets_a_gain_that_does_not_swing() {
    let surface = Surface::quadratic(5, 50.0, Shape::Plain, 1);
    let hasty = Plan { lag: 1000, ..Rule::Default.plan(&surface, 10_000, 1) };
    let parameters = spsa::defaults_at_lag(&surface.declarations, 10_000, 1000);
    let patient = Plan { parameters, ..hasty.clone() };
    assert!(final_loss(&surface, patient) < 0.5 * final_loss(&surface, hasty));
}

#[test]
fn about_one_idle_parameter_in_twenty_moves_by_twice_its_noise() {
    let surface = Surface::material(0.5, false).with_idle(1900);
    for (average, segments) in [(true, vec![1500]), (false, vec![1500]), (true, vec![900, 600])] {
        let plan = Plan { average, segments, ..Rule::Default.plan(&surface, 1500, 1) };
        let idle = &play::tune(&surface, plan).values[10..];
        let moved = idle.iter().filter(|p| (p.value - p.start).abs() > 2.0 * p.noise).count();
        assert!((55..=120).contains(&moved), "{moved} of 1900");
    }
}

#[test]
fn steps_fit_tiny_and_generous_ranges() {
    assert_eq!(c_end(declaration(1.0, 0.0, 2.0, None)), 0.5);
    assert!(c_end(Declaration { fractional: true, ..declaration(0.5, 0.0, 1.0, None) }) < 0.2);
    assert!(c_end(declaration(3.0, 2.0, 100.0, Some(1.0))) < 1.0);
    assert!(c_end(declaration(0.0, -400.0, 400.0, Some(6.0))) < 40.0);
    assert!(c_end(declaration(100.0, 0.0, 10_000.0, None)) < 100.0);
    let bishop = declaration(335.0, 100.0, 600.0, Some(12.0));
    assert_eq!(c_end(Declaration { start: 100.0, ..bishop.clone() }), c_end(bishop));
}

#[test]
fn every_declaration_gets_valid_constants() {
    let widest = f64::from(i32::MAX);
    for (default, min, max) in [(1., 1., 1.), (0., 0., 1.), (0., -widest, widest), (9., 0., 5.)] {
        for step in [None, Some(0.0), Some(1000.0)] {
            let one = Declaration { start: min, ..declaration(default, min, max, step) };
            for (count, pairs) in [(1, 0), (1, u64::MAX), (2000, 1), (2000, u64::MAX)] {
                let all = vec![one.clone(); count];
                assert_eq!(spsa::defaults(&all, pairs)[0].validate(), Ok(()));
                assert_eq!(spsa::classic(&all)[0].validate(), Ok(()));
            }
        }
    }
    let classic = &spsa::classic(&[declaration(0.0, -100.0, 300.0, Some(1.0))])[0];
    assert_eq!((classic.c_end, classic.r_end), (20.0, 0.002));
    assert_eq!([1, 10_000, 1_000_000].map(spsa::default_lag), [16, 100, 1000]);
}
