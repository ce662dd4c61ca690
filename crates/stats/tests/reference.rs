//! Known figures, degenerate counts and refused settings.

use rokade_stats::{Decision, Estimate, Model, Penta, Sprt};

fn sprt(model: Model, elo0: f64, elo1: f64) -> Sprt {
    Sprt::new(model, elo0, elo1, 0.05, 0.05).unwrap()
}

/// The table was computed with Fishtest's formulas; its first 16 rows are real Stockfish tests.
#[test]
fn every_column_of_the_reference_table_matches() {
    let rows: Vec<&str> = include_str!("reference.tsv").lines().skip(1).collect();
    assert_eq!(rows.len(), 40);
    for row in rows {
        let fields: Vec<&str> = row.split('\t').collect();
        let number = |i: usize| fields[i].parse::<f64>().unwrap();
        let penta: Penta = fields[0].parse().unwrap();
        let llr = sprt(fields[1].parse().unwrap(), number(2), number(3)).llr(&penta);
        let Estimate { elo, elo_margin, nelo, los, .. } = Estimate::of(&penta);
        for (i, figure) in [llr, elo, elo_margin, nelo, los].into_iter().enumerate() {
            assert!((figure.unwrap() - number(4 + i)).abs() < 1e-4, "{row}: {i} is {figure:?}");
        }
    }
}

#[test]
fn ratios_are_the_same_bit_for_bit_on_every_platform() {
    let bits = |model, elo0, elo1, counts| {
        sprt(model, elo0, elo1).llr(&Penta::new(counts)).unwrap().to_bits()
    };
    let found = [
        bits(Model::Normalized, 0.0, 2.0, [71, 1661, 3610, 1482, 40]),
        bits(Model::Normalized, -1.75, 0.25, [1, 189, 15375, 243, 0]),
        bits(Model::Normalized, 0.0, 20.0, [0, 1, 400, 0, 1]),
        bits(Model::Logistic, -3.0, 1.0, [92, 1520, 46561, 1688, 139]),
        sprt(Model::Logistic, 0.0, 5.0).llr_bounds().1.to_bits(),
    ];
    let pinned = [
        13837183103662503213,
        4613799136519444479,
        13831139675699284312,
        4639419554546616068,
        4613812705944711980,
    ];
    assert_eq!(found, pinned);
}

#[test]
fn counts_without_spread_have_no_error_bar() {
    for counts in [[0; 5], [1, 0, 0, 0, 0], [0, 0, 0, 0, 70]] {
        assert_eq!(Estimate::of(&Penta::new(counts)), Estimate::default());
    }
    let level = Estimate::of(&Penta::new([0, 0, 1000, 0, 0]));
    assert_eq!(level.elo.map(f64::to_bits), Some(0));
    assert_eq!([level.elo_margin, level.nelo, level.nelo_margin, level.los], [None; 4]);
}

#[test]
fn no_pairs_have_no_ratio() {
    assert_eq!(sprt(Model::Normalized, 0.0, 5.0).llr(&Penta::default()), None);
}

#[test]
fn one_pair_never_ends_a_test() {
    let eager = Sprt::new(Model::Logistic, -900.0, 900.0, 0.4, 0.4).unwrap();
    for half_points in 0..=4 {
        let mut penta = Penta::default();
        penta.add(half_points);
        assert_eq!(eager.decide(&penta), None);
    }
    assert_eq!(eager.decide(&Penta::new([2, 0, 0, 0, 0])), Some(Decision::Reject));
    assert_eq!(eager.decide(&Penta::new([0, 0, 0, 0, 2])), Some(Decision::Accept));
}

#[test]
fn senseless_settings_are_refused_with_the_cause() {
    for (elo0, elo1, alpha, beta, cause) in [
        (-1500.0, -500.0, 0.05, 0.05, "-1500.0 is out of range"),
        (0.0, f64::NAN, 0.05, 0.05, "NaN is out of range"),
        (0.0, f64::INFINITY, 0.05, 0.05, "inf is out of range"),
        (5.0, 0.0, 0.05, 0.05, "lower one first: 0,5"),
        (2.0, 2.0, 0.05, 0.05, "too close"),
        (0.0, 5.0, 0.0, 0.05, "alpha is 0.0"),
        (0.0, 5.0, f64::NAN, 0.05, "alpha is NaN"),
        (0.0, 5.0, 0.05, 0.95, "beta is 0.95"),
    ] {
        for model in [Model::Normalized, Model::Logistic] {
            let error = Sprt::new(model, elo0, elo1, alpha, beta).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}

#[test]
fn unequal_error_rates_move_the_right_bound() {
    let (lower, upper) = Sprt::new(Model::Normalized, 0.0, 5.0, 0.05, 0.1).unwrap().llr_bounds();
    assert_eq!(format!("{lower:.2} {upper:.2}"), "-2.25 2.89");
}

#[test]
fn remaining_pairs_shrink_as_the_ratio_nears_a_bound() {
    let test = sprt(Model::Normalized, 0.0, 2.0);
    let remaining = |tenths: u64| {
        let counts = [52, 2212, 5759, 2484, 57].map(|n| n * tenths / 10);
        test.remaining(&Penta::new(counts)).unwrap()
    };
    // The mean time to a bound at the drift so far is 5,300 pairs from there.
    assert!((remaining(5).low..remaining(5).high).contains(&5300.0), "{:?}", remaining(5));
    assert!(remaining(9).low < remaining(5).low && remaining(9).high < remaining(5).high);
    assert_eq!(remaining(11).high, 0.0);
}

#[test]
fn pentanomials_are_read_as_people_paste_them() {
    assert_eq!(" [1, 2, 3, 4, 5] ".parse(), Ok(Penta::new([1, 2, 3, 4, 5])));
    for text in ["", "1,2,3", "1,2,3,4,5,6", "1,2,-3,4,5", "18446744073709551615,1,0,0,0"] {
        assert!(text.parse::<Penta>().is_err(), "{text}");
    }
}
