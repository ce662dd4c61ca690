//! Fits, mostly to scores from known weights.

use std::fmt::Write;

use rokade_chess::{Color, GameResult, Piece, Position};
use rokade_engine::{Control, ParamSet, trace::Tracer};
use rokade_fit::{FitError, FitOptions, Fitted, Format, Progress, fit};
use tempfile::NamedTempFile;

use crate::fixtures::{quiet, self_play, written};

fn file_of(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

fn played() -> NamedTempFile {
    file_of(written(self_play(), Format::Compact))
}

/// The positions of the games, with another score and result.
fn relabelled(mut label: impl FnMut(&Position, GameResult) -> (i32, GameResult)) -> NamedTempFile {
    let mut text = String::new();
    for game in quiet(self_play()) {
        for sample in &game.samples {
            let (score, result) = label(&sample.position, game.result);
            writeln!(text, "{} | {score} | {result}", sample.position).unwrap();
        }
    }
    file_of(text)
}

fn scored_by(truth: &ParamSet) -> NamedTempFile {
    let mut tracer = Tracer::new(truth);
    relabelled(|position, result| (tracer.evaluate(position), result))
}

fn textbook_with(changes: &[(&str, i64)]) -> ParamSet {
    let mut params = ParamSet::textbook();
    changes.iter().for_each(|&(name, value)| params.set(name, value).unwrap());
    params
}

/// Follows the scores alone, from `textbook`.
fn exact(patterns: &[&str]) -> FitOptions {
    FitOptions {
        start: ParamSet::textbook(),
        patterns: patterns.iter().map(|&pattern| pattern.into()).collect(),
        result_share: Some(0.0),
        regularization: 0.0,
        threads: 1,
        ..FitOptions::default()
    }
}

fn run(file: &NamedTempFile, options: &FitOptions) -> Result<Fitted, FitError> {
    fit(&[file], options, &Control::default(), |_| {})
}

/// A fitted value, in the units of the scores.
fn in_scores(fitted: &Fitted, name: &str) -> f64 {
    let ratio = fitted.report.score_scale.unwrap() / fitted.report.scale;
    f64::from(fitted.params.get(name).unwrap()) * ratio
}

#[test]
fn weights_that_gave_the_scores_are_found() {
    let truth = [
        ("material.knight.mg", 360),
        ("material.rook.eg", 560),
        ("pawns.isolated.eg", -25),
        ("pieces.bishop_pair.mg", 40),
    ];
    let options = exact(&["material.*", "pawns.isolated.*", "pieces.*"]);
    let fitted = run(&scored_by(&textbook_with(&truth)), &options).unwrap();
    for (name, value) in truth {
        assert!((in_scores(&fitted, name) - value as f64).abs() < 4.0, "{name}: {fitted:?}");
    }
    assert!(fitted.report.after.validation.unwrap() < 1e-5, "{fitted:?}");
}

#[test]
fn material_takes_what_a_whole_table_could() {
    let truth = textbook_with(&[("material.knight.mg", 380), ("material.knight.eg", 380)]);
    let options = exact(&["material.*", "psqt.knight.*", "mobility.knight.*"]);
    let fitted = run(&scored_by(&truth), &options).unwrap();
    for name in ["material.knight.mg", "material.knight.eg"] {
        assert!((in_scores(&fitted, name) - 380.0).abs() < 5.0, "{name}: {fitted:?}");
    }
}

#[test]
fn only_selected_weights_move_and_only_within_their_range() {
    // Scores that count each pawn for nothing, where its range ends at 33.
    let mut tracer = Tracer::new(&ParamSet::textbook());
    let file = relabelled(|position, result| {
        let pawns = |color| position.pieces(color, Piece::Pawn).len() as i32;
        let [white, black] = Color::ALL.map(pawns);
        (tracer.evaluate(position) - 100 * (white - black), result)
    });
    let options =
        FitOptions { start: textbook_with(&[("tempo.mg", 3)]), ..exact(&["material.pawn.*"]) };
    let fitted = run(&file, &options).unwrap();
    let expected = [("tempo.mg", 3), ("material.pawn.mg", 33), ("material.pawn.eg", 33)];
    assert_eq!(fitted.params, textbook_with(&expected));
    assert_eq!(fitted.report.at_limit, ["material.pawn.mg", "material.pawn.eg"]);
    assert_eq!(fitted.report.parameters, 2);
}

#[test]
fn regularization_holds_rare_weights_more_than_common_ones() {
    let (rare, common) = ("psqt.knight.a8.mg", "tempo.mg");
    let file = scored_by(&textbook_with(&[(rare, 60), (common, 30)]));
    let free = FitOptions { validation_share: 0.0, ..exact(&["material.*", rare, common]) };
    // These scores have no noise, so they need far more than the default.
    let held = run(&file, &FitOptions { regularization: 50.0, ..free.clone() }).unwrap();
    assert!(in_scores(&run(&file, &free).unwrap(), rare) > 50.0);
    assert!(in_scores(&held, rare) < 15.0 && in_scores(&held, common) > 20.0, "{held:?}");
    assert!(held.report.rare.contains(&rare) && !held.report.rare.contains(&common));
}

#[test]
fn result_is_the_same_on_any_number_of_threads_and_from_either_form() {
    let outcome = |file: &NamedTempFile, threads, seed| {
        let start = ParamSet::textbook();
        let options = FitOptions { start, threads, seed, max_epochs: 12, ..FitOptions::default() };
        // Thrice the games make several batches.
        let Fitted { params, report, .. } =
            fit(&[file, file, file], &options, &Control::default(), |_| {}).unwrap();
        (params, report.scale, report.before, report.after, report.validation_games)
    };
    let (compact, text) = (played(), file_of(written(self_play(), Format::Text)));
    let first = outcome(&compact, 1, 1);
    assert!(first.3.validation < first.2.validation);
    assert_eq!(first.4 % 3, 0, "copies of a game are held out together");
    assert_eq!(first, outcome(&compact, 3, 1));
    assert_eq!(first, outcome(&text, 8, 1));
    assert_ne!(first, outcome(&compact, 1, 2));
}

#[test]
fn fit_stops_early_and_keeps_its_best_epoch() {
    // So few results are soon learnt by heart.
    let options = FitOptions { result_share: Some(1.0), ..exact(&[]) };
    let (file, mut losses, mut loaded, mut last_done) = (played(), Vec::new(), None, 0.0);
    let watch = |progress| match progress {
        Progress::Loading { bytes, total_bytes, positions } => {
            loaded = (Some(bytes) == total_bytes).then_some(positions);
        }
        Progress::Epoch { loss, done, .. } => {
            assert!(done >= std::mem::replace(&mut last_done, done));
            losses.push(loss.validation.unwrap());
        }
    };
    let report = fit(&[&file], &options, &Control::default(), watch).unwrap().report;
    assert_eq!((loaded, last_done, report.games), (Some(report.positions), 1.0, 200));
    assert!((8..=35).contains(&report.validation_games), "{report:?}");
    assert!(report.best_epoch < report.epochs && report.epochs < options.max_epochs);
    assert_eq!(losses.len(), report.epochs as usize);
    assert!(report.after.validation <= report.before.validation);
    assert!(report.after.validation < losses.last().copied(), "{report:?}");
}

#[test]
fn results_count_for_more_with_more_games_and_for_all_without_scores() {
    let options = FitOptions { max_epochs: 1, threads: 1, ..FitOptions::default() };
    let share = |files: &[&NamedTempFile]| {
        fit(files, &options, &Control::default(), |_| {}).unwrap().report.result_share
    };
    let file = played();
    assert!(share(&[&file_of(written(&self_play()[..100], Format::Compact))]) < share(&[&file]));
    assert_eq!(share(&[&file, &file]), share(&[&file]));

    let mut epd = String::new();
    for game in quiet(self_play()) {
        for sample in &game.samples {
            writeln!(epd, "{} [{}]", sample.position, game.result).unwrap();
        }
    }
    assert_eq!(share(&[&file_of(epd)]), 1.0);
}

#[test]
fn fit_is_cancelled_while_loading_and_between_epochs() {
    let file = played();
    for while_loading in [true, false] {
        let (control, mut calls_since) = (Control::default(), 0);
        let outcome = fit(&[&file, &file], &exact(&[]), &control, |progress| {
            calls_since += u32::from(control.is_stopped());
            if matches!(progress, Progress::Loading { .. }) == while_loading {
                control.stop();
            }
        });
        assert!(matches!(outcome, Err(FitError::Cancelled)) && calls_since == 0);
    }
}

#[test]
fn data_that_cannot_be_fitted_is_refused() {
    let mut tracer = Tracer::new(&ParamSet::textbook());
    let reversed = |result| match result {
        GameResult::WhiteWins => GameResult::BlackWins,
        GameResult::BlackWins => GameResult::WhiteWins,
        draw => draw,
    };
    let for_mover = |position: &Position| position.side_to_move() == Color::White;
    for (file, message) in [
        (file_of("\n# nothing\n"), "has no positions"),
        (file_of(written(&self_play()[..1], Format::Compact)), "too few games (1)"),
        (relabelled(|_, _| (0, GameResult::Draw)), "do not follow the evaluation"),
        (relabelled(|_, result| (0, reversed(result))), "do not follow the evaluation"),
        (
            relabelled(|at, result| (0, if for_mover(at) { result } else { reversed(result) })),
            "do not follow the evaluation",
        ),
        (
            relabelled(|at, result| {
                (tracer.evaluate(at) * if for_mover(at) { 1 } else { -1 }, result)
            }),
            "do not follow the scores",
        ),
    ] {
        let error = run(&file, &exact(&[])).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn bad_settings_are_refused() {
    let good = FitOptions::default;
    for (options, message) in [
        (FitOptions { result_share: Some(1.5), ..good() }, "share must be from 0 to 1, not 1.5"),
        (FitOptions { validation_share: -0.1, ..good() }, "the validation share must be"),
        (FitOptions { regularization: f64::NAN, ..good() }, "the regularization must be"),
        (FitOptions { learning_rate: 0.0, ..good() }, "the learning rate must be"),
        (FitOptions { max_epochs: 0, ..good() }, "the number of epochs must be"),
        (FitOptions { threads: 0, ..good() }, "the number of threads must be"),
        (exact(&["material.*", "search.*"]), "\"search.*\" selects no evaluation weight"),
    ] {
        let error = fit(&["unread"], &options, &Control::default(), |_| {}).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}
