//! The ratio against a slow maximiser that shares no method with it: nested golden-section
//! searches over the distributions themselves.

use std::f64::consts::{LN_10, SQRT_2};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rokade_stats::{Estimate, Model, Penta, Sprt};

fn golden_maximum(mut low: f64, mut high: f64, steps: u32, f: impl Fn(f64) -> f64) -> f64 {
    const SHRINK: f64 = 0.618_033_988_749_894_9;
    if low > high {
        return f64::NEG_INFINITY;
    }
    let (mut a, mut b) = (high - SHRINK * (high - low), low + SHRINK * (high - low));
    let (mut fa, mut fb) = (f(a), f(b));
    for _ in 0..steps {
        if fa > fb {
            (high, b, fb) = (b, a, fa);
            a = high - SHRINK * (high - low);
            fa = f(a);
        } else {
            (low, a, fa) = (a, b, fb);
            b = low + SHRINK * (high - low);
            fb = f(b);
        }
    }
    fa.max(fb)
}

/// The best log-likelihood with the first two moments of the excess score fixed, which leaves the
/// two outer cells free.
fn given_moments(n: [f64; 5], m1: f64, m2: f64) -> f64 {
    let (up, down, outer) = (8.0 * m2 + 2.0 * m1, 8.0 * m2 - 2.0 * m1, (16.0 * m2 - 1.0) / 3.0);
    let low = f64::max(0.0, (3.0 * outer - up) / 2.0);
    let high = up.min(down / 3.0).min((down - outer) / 2.0);
    golden_maximum(low, high, 42, |p0| {
        let high = f64::min((up - p0) / 3.0, down - 3.0 * p0);
        golden_maximum(f64::max(0.0, outer - p0), high, 42, |p4| {
            let p = [p0, down - 3.0 * p0 - p4, 3.0 * (p0 + p4 - outer), up - 3.0 * p4 - p0, p4];
            (0..5).map(|i| n[i] * p[i].max(0.0).ln()).sum()
        })
    })
}

fn log_likelihood(counts: [u64; 5], model: Model, elo: f64) -> f64 {
    let n = counts.map(|n| if n == 0 { 0.001 } else { n as f64 });
    let t = elo * SQRT_2 * LN_10 / 800.0;
    let mean = 1.0 / (1.0 + 10f64.powf(-elo / 400.0)) - 0.5;
    let least_m2 = match model {
        Model::Normalized => t * t / (1.0 + t * t) / 16.0,
        Model::Logistic => f64::max(mean.abs() / 4.0, 0.75 * mean.abs() - 0.125),
    };
    let profile = |log_m2: f64| {
        let m2 = log_m2.exp();
        let normalized = t * (m2 / (1.0 + t * t)).sqrt();
        given_moments(n, if model == Model::Normalized { normalized } else { mean }, m2)
    };
    // The grid is finest at the low end, where maxima lie close together.
    let (low, high) = (least_m2.max(1e-12).ln(), 0.25f64.ln());
    let at = |i: usize| low + (high - low) * (i.min(30) as f64 / 30.0).powi(2);
    let grid: Vec<f64> = (0..=30).map(|i| profile(at(i))).collect();
    (0..=30usize)
        .filter(|&i| grid[i] >= grid[i.saturating_sub(1)] && grid[i] >= grid[(i + 1).min(30)])
        .map(|i| golden_maximum(at(i.saturating_sub(1)), at(i + 1), 42, profile))
        .fold(f64::NEG_INFINITY, f64::max)
}

fn assert_exact(counts: [u64; 5], test: Sprt) {
    let llr = test.llr(&Penta::new(counts)).unwrap();
    let slow = log_likelihood(counts, test.model(), test.elo1())
        - log_likelihood(counts, test.model(), test.elo0());
    assert!((llr - slow).abs() < 1e-3, "{counts:?} {test:?}: {llr} against {slow}");
}

fn unit(rng: &mut ChaCha8Rng) -> f64 {
    f64::from(rng.next_u32()) / f64::from(u32::MAX)
}

/// Counts of up to `digits` digits: lopsided, with empty cells, and often nearly all level.
fn random_counts(rng: &mut ChaCha8Rng, digits: f64) -> [u64; 5] {
    let level = unit(rng) < 0.5;
    let mut counts = [0, 1, 2, 3, 4].map(|cell| {
        let digits = if level && cell != 2 { digits / 4.0 } else { digits };
        let empty = unit(rng) < 0.4 && !(level && cell == 2);
        if empty { 0 } else { 10f64.powf(digits * unit(rng)) as u64 }
    });
    counts[2] += u64::from(counts == [0; 5]);
    counts
}

fn random_test(rng: &mut ChaCha8Rng) -> Sprt {
    loop {
        let model = if unit(rng) < 0.75 { Model::Normalized } else { Model::Logistic };
        let [a, b] = [(); 2].map(|()| model.max_bound() * (2.0 * unit(rng) - 1.0).powi(3));
        let a = if unit(rng) < 0.25 { 0.0 } else { a };
        if let Ok(test) = Sprt::new(model, a.min(b), a.max(b), 0.05, 0.05) {
            return test;
        }
    }
}

#[test]
fn the_ratio_is_the_true_maximum_for_random_counts_and_bounds() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..150 {
        assert_exact(random_counts(&mut rng, 4.0), random_test(&mut rng));
    }
}

#[test]
fn the_better_of_two_local_maxima_is_found() {
    let test = Sprt::new(Model::Normalized, 0.0, 20.0, 0.05, 0.05).unwrap();
    for (narrow, double) in [(0, 0), (1, 0), (0, 1), (1, 1), (2, 1), (1, 2), (3, 3)] {
        for level in [300, 3000] {
            assert_exact([0, 0, level, narrow, double], test);
        }
    }
}

#[test]
fn a_rout_has_a_finite_ratio_at_the_widest_bounds() {
    for model in [Model::Normalized, Model::Logistic] {
        let max = model.max_bound();
        assert_exact([144, 3, 1, 0, 0], Sprt::new(model, -max, -max / 2.0, 0.05, 0.05).unwrap());
        assert_exact([144, 3, 1, 0, 0], Sprt::new(model, -max, max, 0.05, 0.05).unwrap());
    }
}

#[test]
fn every_figure_is_finite_and_symmetric_for_counts_of_any_size() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..100_000 {
        let digits = 19.0 * unit(&mut rng);
        let (mut counts, test) = (random_counts(&mut rng, digits), random_test(&mut rng));
        let penta = Penta::new(counts);
        let Estimate { elo, elo_margin, nelo, nelo_margin, los, .. } = Estimate::of(&penta);
        let llr = test.llr(&penta);
        let figures = [llr, elo, elo_margin, nelo, nelo_margin, los];
        assert!(figures.iter().flatten().all(|x| x.is_finite()), "{penta} {test:?}: {figures:?}");
        assert!(elo_margin != Some(0.0) && nelo_margin != Some(0.0));

        counts.reverse();
        let mirror = Sprt::new(test.model(), -test.elo1(), -test.elo0(), 0.05, 0.05).unwrap();
        let sum = llr.unwrap() + mirror.llr(&Penta::new(counts)).unwrap();
        assert!(sum.abs() < 1e-9 + 1e-12 * penta.pairs() as f64, "{penta} {test:?}: {sum}");
    }
}
