//! The tuner's arithmetic, against the schedule written out in full.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rokade_stats::spsa::{Parameter, Plan, Tuner};

fn plan(count: usize, segments: &[u64], lag: u64, average: bool) -> Plan {
    let parameter = |i| Parameter {
        name: format!("p{i}"),
        start: 50.0,
        min: 0.0,
        max: 100.0 + i as f64,
        c_end: 4.0,
        r_end: 0.002 * (1 + i) as f64,
        fractional: true,
    };
    let parameters = (0..count).map(parameter).collect();
    Plan { parameters, segments: segments.to_vec(), lag, average, seed: 7 }
}

fn results(count: u64) -> Vec<i8> {
    let mut rng = ChaCha8Rng::seed_from_u64(count);
    (0..count).map(|_| (rng.next_u32() % 5) as i8 - 2).collect()
}

fn pushed(plan: &Plan, results: &[i8]) -> Tuner {
    let mut tuner = Tuner::new(plan.clone()).unwrap();
    results.iter().for_each(|&result| tuner.push(result));
    tuner
}

fn directions(tuner: &Tuner, pair: u64) -> Vec<f64> {
    let [plus, minus] = tuner.values(pair).unwrap();
    plus.iter().zip(minus).map(|(plus, minus)| (plus - minus).signum()).collect()
}

#[test]
fn updates_follow_the_classic_schedule() {
    for (lag, average) in [(1, false), (37, false), (37, true), (5000, true)] {
        let plan = plan(70, &[1201, 1, 300], lag, average);
        let results = results(plan.pairs());
        let tuner = pushed(&plan, &results);
        for (i, p) in plan.parameters.iter().enumerate().step_by(23) {
            let mut thetas = vec![p.start];
            let mut hit_range = false;
            for &length in &plan.segments {
                let n = length as f64;
                for k in 1..=length {
                    let pair = thetas.len() - 1;
                    let c = p.c_end * (n / k as f64).powf(0.101);
                    let a =
                        p.r_end * p.c_end.powi(2) * (1.1 * n / (0.1 * n + k as f64)).powf(0.602);
                    let delta = directions(&tuner, pair as u64)[i];
                    let seen = thetas[(pair + 1).saturating_sub(lag as usize)];
                    for (sent, side) in tuner.values(pair as u64).unwrap().iter().zip([1.0, -1.0]) {
                        let expected = (seen + side * c * delta).clamp(p.min, p.max);
                        assert!((sent[i] - expected).abs() < 1e-8, "pair {pair} at lag {lag}");
                    }
                    let moved = thetas[pair] + a / c * f64::from(results[pair]) * delta;
                    hit_range |= !(p.min..=p.max).contains(&moved);
                    thetas.push(moved.clamp(p.min, p.max));
                }
                if average {
                    let half = &thetas[thetas.len() - length.div_ceil(2) as usize..];
                    *thetas.last_mut().unwrap() = half.iter().sum::<f64>() / half.len() as f64;
                }
            }
            let report = tuner.report();
            let outcome = &report.values[i];
            assert_eq!((outcome.start, outcome.hit_range), (p.start, hit_range));
            assert!((outcome.value - thetas.last().unwrap()).abs() < 1e-8);
            for (&pairs, value) in report.path_pairs.iter().zip(&outcome.path) {
                assert!((value - thetas[pairs as usize]).abs() < 1e-8);
            }
        }
    }
}

#[test]
fn values_wait_for_the_lag_and_end_with_the_plan() {
    let plan = plan(1, &[20], 4, true);
    for count in 0..=20 {
        let tuner = pushed(&plan, &results(count));
        let known = (0..30).filter(|&pair| tuner.values(pair).is_some());
        assert!(known.eq(0..(count + 4).min(20)));
        assert_eq!(tuner.values(u64::MAX), None);
    }
    let overfull = pushed(&plan, &results(25));
    assert_eq!(overfull.report(), pushed(&plan, &results(25)[..20]).report());
}

#[test]
fn abandoned_jobs_change_nothing() {
    let tuner = pushed(&plan(3, &[1000], 100, true), &results(300));
    let before = tuner.report();
    assert!((300..400).all(|pair| tuner.values(pair).is_some()));
    assert_eq!((tuner.pairs(), tuner.report()), (300, before));
}

#[test]
fn a_restart_gives_each_pair_its_original_values_in_any_order() {
    let plan = plan(3, &[9000, 3000], 700, true);
    let results = results(12_000);
    let mut live = Tuner::new(plan.clone()).unwrap();
    let mut sent = Vec::new();
    for &result in &results {
        sent.extend((sent.len() as u64..).map_while(|pair| live.values(pair)));
        live.push(result);
    }
    let restarted = pushed(&plan, &results);
    assert_eq!(restarted.report(), live.report());
    for pair in (0..12_000).map(|i| i * 7919 % 12_000) {
        assert_eq!(restarted.values(pair).as_ref(), Some(&sent[pair as usize]));
    }
}

#[test]
fn a_new_segment_leaves_the_earlier_one_as_it_was() {
    let results = results(900);
    let short = pushed(&plan(3, &[600], 1, true), &results[..600]);
    let mut long = pushed(&plan(3, &[600, 300], 1, true), &results[..600]);
    assert_eq!(long.report(), short.report());
    let [plus, minus] = long.values(600).unwrap();
    assert!(((plus[0] + minus[0]) / 2.0 - short.report().values[0].value).abs() < 1e-9);
    results[600..].iter().for_each(|&result| long.push(result));
    assert!((0..600).all(|pair| long.values(pair) == short.values(pair)));
}

#[test]
fn ten_updates_of_a_tenth_move_an_integer_by_one() {
    // So early in so long a segment, each update is the same to within a percent.
    let mut plan = plan(1, &[1_000_000], 1, false);
    let gain = (1.1e6f64 / 101_005.0).powf(0.602) * (1005.0f64 / 1e6).powf(0.101);
    plan.parameters[0].r_end = 0.1 / gain / plan.parameters[0].c_end;
    plan.parameters[0].fractional = false;
    let mut tuner = pushed(&plan, &[0; 1000]);
    for pair in 1000..1010 {
        tuner.push(directions(&tuner, pair)[0] as i8);
    }
    assert!((tuner.report().values[0].value - 51.0).abs() < 0.001);
}

#[test]
fn integers_are_rounded_without_bias_and_stay_in_range() {
    let mut plan = plan(2, &[20_000], 20_000, false);
    for (p, start) in plan.parameters.iter_mut().zip([5.3, 0.6]) {
        (p.start, p.min, p.c_end, p.fractional) = (start, 0.5, 0.5, false);
    }
    let tuner = Tuner::new(plan).unwrap();
    let mut sum = 0.0;
    for [plus, minus] in (0..20_000).map(|pair| tuner.values(pair).unwrap()) {
        assert!(plus.iter().chain(&minus).all(|&value| value.fract() == 0.0 && value >= 1.0));
        assert_ne!(plus[0], minus[0]);
        sum += plus[0] + minus[0];
    }
    assert!((sum / 40_000.0 - 5.3).abs() < 0.01);
}

#[test]
fn directions_are_balanced_and_unrelated() {
    let tuner = Tuner::new(plan(130, &[4000], 4000, false)).unwrap();
    let all: Vec<_> = (0..4000).map(|pair| directions(&tuner, pair)).collect();
    let is_small = |sum: f64| sum.abs() < 5.0 * 4000f64.sqrt();
    for i in 0..130 {
        assert!(is_small(all.iter().map(|d| d[i]).sum()));
        assert!(is_small(all.windows(2).map(|d| d[0][i] * d[1][i]).sum()));
        for j in [0, 1, 64].into_iter().filter(|&j| j != i) {
            assert!(is_small(all.iter().map(|d| d[i] * d[j]).sum()));
        }
    }
}

#[test]
fn a_path_runs_from_the_start_to_the_value_in_at_most_200_points() {
    let mut tuner = Tuner::new(plan(1, &[1500, 700], 8, true)).unwrap();
    for result in results(2201) {
        let report = tuner.report();
        let (points, outcome) = (&report.path_pairs, &report.values[0]);
        assert!(points.is_sorted_by(|a, b| a < b) && points.len() == outcome.path.len());
        assert!((tuner.pairs().min(100)..=200).contains(&(points.len() as u64)));
        assert_eq!((points[0], outcome.path[0]), (0, 50.0));
        assert_eq!(
            (points.last(), outcome.path.last()),
            (Some(&tuner.pairs()), Some(&outcome.value))
        );
        tuner.push(result);
    }
}

/// Stored tunes are rebuilt from their results, on any platform and by later versions.
#[test]
fn a_seeded_tune_is_the_same_to_the_bit() {
    let mut plan = plan(2, &[500], 16, true);
    plan.parameters[1].fractional = false;
    let tuner = pushed(&plan, &[2, -1, 0, 1, -2].repeat(100));
    let outcome = &tuner.report().values[1];
    let figures = format!("{:?} {} {}", tuner.values(499), outcome.value, outcome.noise);
    assert_eq!(
        figures,
        "Some([[46.04377154973787, 46.0], [54.04377154973787, 54.0]]) \
         50.403832484005534 0.7119159924124921"
    );
}

#[test]
fn senseless_plans_are_refused() {
    type Change = fn(&mut Plan);
    let cases: [(Change, &str); 17] = [
        (|plan| plan.parameters[1].c_end = 0.0, "p1: c_end must be above 0, not 0"),
        (|plan| plan.parameters[1].c_end = -1.0, "p1: c_end must be above 0, not -1"),
        (|plan| plan.parameters[1].c_end = f64::NAN, "p1: c_end must be a number"),
        (|plan| plan.parameters[1].r_end = 0.0, "p1: r_end must be above 0"),
        (|plan| plan.parameters[1].max = f64::INFINITY, "p1: max must be a number"),
        (|plan| plan.parameters[0].min = 101.0, "p0: min 101 is above max 100"),
        (|plan| plan.parameters[0].start = -1.0, "p0: start -1 is outside"),
        (|plan| plan.parameters[1].name = "P0".into(), "P0 is listed twice"),
        (|plan| plan.parameters[1].name = "a\nquit".into(), "\"a\\nquit\" is not a name"),
        (|plan| plan.parameters.clear(), "from 1 to 10000 parameters, not 0"),
        (|plan| plan.parameters = vec![plan.parameters[0].clone(); 10001], "not 10001"),
        (|plan| plan.segments.clear(), "segments, not 0"),
        (|plan| plan.segments.push(0), "at least 1 pair"),
        (|plan| plan.segments.push(u64::MAX), "at most 100000000 in all"),
        (|plan| plan.lag = 0, "the lag must be"),
        (|plan| plan.lag = u64::MAX, "the lag must be"),
        (
            |plan| {
                let p = &mut plan.parameters[0];
                (p.min, p.start, p.max, p.fractional) = (0.1, 0.5, 0.9, false);
            },
            "p0: there is no whole number",
        ),
    ];
    for (change, message) in cases {
        let mut plan = plan(2, &[10], 1, false);
        change(&mut plan);
        let error = Tuner::new(plan).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
