//! Screens of made-up runs, held against snapshots. `INSTA_UPDATE=always` writes those anew.

use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::KeyCode;
use ratatui::style::Color;
use rokade_client::News;
use rokade_runs::kinds::{
    BatchGoal, DatagenGoal, MatchGoal, SprtGoal, TournamentGoal, TuneGoal, TunedParameter,
};
use rokade_runs::{
    Activity, BatchReport, ChangeRow, Contribution, Difference, Fleet, Goal, Run, RunDetail, RunId,
    Snapshot, Standing, State as RunState, Tally, TuneReport, TunedValue, Verdict, WorkerId,
    examples,
};
use rokade_stats::{Model, Penta, Sprt};

use super::frame;
use super::state::{Control, Effect, State};

fn tally(penta: [u64; 5]) -> Tally {
    let [ll, ld, dd, dw, ww] = penta;
    let games = [2 * ll + ld, 2 * dd + ld + dw, 2 * ww + dw];
    Tally { penta: Penta::new(penta), games, ..Tally::default() }
}

fn run(id: u64, name: &str, goal: Goal, state: RunState, penta: [u64; 5]) -> Run {
    let activity = match state {
        RunState::Running => Activity { games_per_second: 31.0, ..Default::default() },
        _ => Activity { waiting_for: Some("a worker with 8 cores".into()), ..Default::default() },
    };
    let activity = state.is_active().then_some(activity);
    Run { state, tally: tally(penta), activity, ..examples::run(id, name, goal) }
}

fn runs() -> Vec<Run> {
    let sprt = Sprt::new(Model::Normalized, 0.0, 5.0, 0.05, 0.05).unwrap();
    let test = Goal::Sprt(SprtGoal { sprt, max_pairs: None, promote: false, share: None });
    let measure = Goal::Match(MatchGoal { pairs: Some(2000), margin: None });
    let (name, start, fractional) = Default::default();
    let parameter =
        TunedParameter { name, start, min: 0.0, max: 900.0, c_end: 20.0, r_end: 0.002, fractional };
    let (parameters, segments) = (vec![parameter; 9], vec![4000]);
    let tune = Goal::Tune(TuneGoal {
        parameters,
        segments,
        lag: 16,
        average: false,
        save: None,
        verify: None,
    });
    let league = Goal::Tournament(TournamentGoal { pairs: 100, gauntlet: false });
    let games = Goal::Datagen(DatagenGoal::new(900));
    let mut runs = vec![
        run(12, "reduce late captures", test.clone(), RunState::Running, [95, 470, 850, 500, 105]),
        run(11, "material", tune, RunState::Running, [50, 240, 420, 240, 50]),
        run(10, "", test.clone(), RunState::Queued, [0; 5]),
        run(9, "rooks\x1b[2J\n車", test, RunState::Finished, [60, 280, 560, 400, 107]),
        run(8, "longer clock", measure, RunState::Paused, [30, 130, 200, 110, 20]),
        run(7, "league", league, RunState::Finished, [5, 20, 40, 25, 10]),
        run(6, "data", games, RunState::Stopped, [100, 0, 250, 0, 150]),
    ];
    let change = |n: i32| Difference { name: format!("search.lmr.knob_{n}"), dev: n, base: 0 };
    runs[0].differences = (1..=3).map(change).collect();
    runs[3].verdict = Some(Verdict::Accepted);
    runs[5].standings = vec![Standing { players: [0, 1], tally: runs[5].tally }];
    runs
}

/// A batch with more changes than fit a screen.
fn batch() -> Run {
    let Goal::Sprt(test) = runs()[0].spec.goal else { unreachable!() };
    let goal = BatchGoal { changes: Vec::new(), test, at_once: 16, lag: Some(64), verify: true };
    let row = |(at, run): (u64, &Run)| ChangeRow {
        run: Some(RunId(20 + at)),
        label: format!("{}={at}", run.spec.name),
        state: run.state,
        verdict: run.verdict,
        tally: run.tally,
    };
    let rows = (0..40).zip(runs()[..4].iter().cycle()).map(row).collect();
    let batch = BatchReport { changes: 40, ended: 10, accepted: 10, member_pairs: 44_270, rows };
    let played = [190, 940, 1700, 1000, 210];
    Run { batch: Some(batch), ..run(13, "", Goal::Batch(goal), RunState::Running, played) }
}

fn detail(run: Run) -> RunDetail {
    let counts = run.tally.penta.counts();
    let checkpoint = |step: u64| {
        let mut penta = counts.map(|count| count * step / 40);
        penta[3] += step * (40 - step) % 23 * penta[3].min(1);
        Penta::new(penta)
    };
    let ending = |(ending, games): (&str, u64)| (ending.to_owned(), games);
    let worker = |(worker, name): (u64, &str)| Contribution {
        worker: WorkerId(worker),
        name: name.into(),
        tally: tally(counts.map(|count| count * worker / 3)),
    };
    let value = |n: i32| {
        let path: Vec<_> = (0..=10).map(|step| f64::from(300 + step * 3 * (n - 4))).collect();
        let name = format!("material.piece_{n}.mg");
        TunedValue { name, start: 300.0, value: path[10], noise: 25.0, hit_range: false, path }
    };
    let tune = run.spec.goal.tune().map(|_| TuneReport {
        values: (0..9).map(value).collect(),
        path_pairs: (0..=10).map(|step| step * 100).collect(),
    });
    RunDetail {
        data: None,
        path: (1..=40).map(checkpoint).collect(),
        endings: [("resignation", 900), ("repetition", 400), ("time_forfeit", 3)]
            .map(ending)
            .into(),
        contributions: [(2, "lab-1"), (1, "desk\x1b[31m")].map(worker).into(),
        contributors: 2,
        run,
        tune,
    }
}

fn news(runs: Vec<Run>, detail: Option<RunDetail>) -> News {
    let (workers, cores, busy_cores, games_per_second) = (3, 48, 40, 62.0);
    let fleet = Fleet { workers, cores, busy_cores, games_per_second, ..Default::default() };
    News { snapshot: Snapshot { fleet, runs, detail, states: Vec::new() }, outage: None }
}

fn state(open: Option<u64>) -> State {
    let open = open.map(RunId);
    let mut state = State::new("https://hub:7433".into(), open, true);
    state.now = 7200;
    state.hear(news(runs(), None));
    if let Some(run) = runs().into_iter().chain([batch()]).find(|run| Some(run.id) == open) {
        state.hear(news(Vec::new(), Some(detail(run))));
    }
    state
}

fn screen(state: &mut State, width: u16, height: u16) -> TestBackend {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| frame::draw(frame, state)).unwrap();
    terminal.backend().clone()
}

fn press(state: &mut State, keys: &str) -> Vec<Effect> {
    keys.chars().filter_map(|key| state.press(KeyCode::Char(key).into())).collect()
}

#[test]
fn each_view_looks_as_its_snapshot() {
    for (name, open) in [
        ("overview", None),
        ("test", Some(12)),
        ("tune", Some(11)),
        ("accepted", Some(9)),
        ("match", Some(8)),
        ("tournament", Some(7)),
        ("datagen", Some(6)),
        ("batch", Some(13)),
    ] {
        insta::assert_snapshot!(name, screen(&mut state(open), 80, 24));
    }
    insta::assert_snapshot!("wide_overview", screen(&mut state(None), 130, 20));
    let mut zoomed = state(Some(12));
    zoomed.press(KeyCode::Tab.into());
    zoomed.outage = Some("connection refused".into());
    press(&mut zoomed, "s");
    insta::assert_snapshot!("lists_in_an_outage", screen(&mut zoomed, 80, 24));
}

#[test]
fn no_size_and_no_name_breaks_a_view() {
    for open in [None].into_iter().chain((6..=14).map(Some)) {
        for (width, height) in [(0, 0), (1, 1), (59, 40), (60, 12), (61, 13), (79, 19), (300, 90)] {
            let mut state = state(open);
            for key in [KeyCode::End, KeyCode::Tab, KeyCode::End, KeyCode::Home] {
                let screen = screen(&mut state, width, height);
                let mut symbols = screen.buffer().content.iter().map(|cell| cell.symbol());
                assert!(!symbols.any(|symbol| symbol.contains(char::is_control)));
                state.press(key.into());
            }
        }
    }
}

#[test]
fn without_colour_no_cell_has_any() {
    for (colour, open) in [(true, None), (false, None), (false, Some(12))] {
        let mut state = state(open);
        state.colour = colour;
        let screen = screen(&mut state, 80, 24);
        let mut cells = screen.buffer().content.iter();
        assert_eq!(cells.any(|cell| [cell.fg, cell.bg] != [Color::Reset; 2]), colour);
    }
}

#[test]
fn the_marker_stays_on_screen_and_on_its_run() {
    let mut state = state(None);
    press(&mut state, "G");
    assert!(screen(&mut state, 80, 12).to_string().contains("▌ 6 stopped"));
    press(&mut state, "gj");
    state.hear(news(runs().into_iter().rev().collect(), None));
    assert_eq!(press(&mut state, "p"), [Effect::Control(Control::Pause, RunId(11))]);
}

#[test]
fn the_active_runs_stay_in_view_while_the_marker_is_far_below_them() {
    let mut state = state(None);
    let old = |id| Run { id: RunId(id), state: RunState::Stopped, ..runs().remove(0) };
    state.hear(news(runs().into_iter().chain((100..150).map(old)).collect(), None));
    press(&mut state, "G");
    let shown = screen(&mut state, 80, 24).to_string();
    for part in ["12 running", "11 running", "10 queued", "▌149 stopped"] {
        assert!(shown.contains(part), "{part} is missing from:\n{shown}");
    }
}

#[test]
fn a_failed_run_has_nothing_green() {
    let mut state = state(None);
    let failed = Run { state: RunState::Failed, activity: None, ..runs().remove(0) };
    state.hear(news(vec![failed], None));
    let screen = screen(&mut state, 80, 24);
    assert!(screen.buffer().content.iter().skip(80).all(|cell| cell.fg != Color::Green));
    assert!(screen.to_string().contains('✕'));
}

#[test]
fn a_run_is_stopped_only_after_a_yes() {
    let mut state = state(None);
    assert_eq!(press(&mut state, "ysnsqy"), []);
    assert_eq!(press(&mut state, "jsy"), [Effect::Control(Control::Stop, RunId(11))]);
    assert_eq!(
        press(&mut state, "rq"),
        [Effect::Control(Control::Resume, RunId(11)), Effect::Quit]
    );
}

#[test]
fn no_key_acts_on_a_run_that_was_not_chosen_or_cannot_be_reached() {
    let mut vanished = state(None);
    vanished.hear(news(runs().split_off(1), None));
    let (mut ended, mut cut_off, mut cramped) = (state(Some(9)), state(None), state(None));
    cut_off.outage = Some("connection refused".into());
    screen(&mut cramped, 40, 10);
    for state in [&mut vanished, &mut ended, &mut cut_off, &mut cramped] {
        assert_eq!(press(state, "psy"), []);
    }
    assert!(screen(&mut state(Some(12)), 60, 12).to_string().contains("q quit"));
}
