//! When a search ends.

use std::{thread, time::Duration};

use rokade_engine::Clock;

use super::*;

/// The most nodes that depth 1 takes past a limit.
const OVERRUN: u64 = 3_000;

#[test]
fn node_limit_is_exact() {
    for limit in [100, 511, 512, 513, 1_000, 20_000] {
        assert_eq!(search(&mut engine(), &Game::default(), nodes(limit)).nodes, limit);
    }
}

#[test]
fn threads_share_one_node_limit_and_one_total() {
    let (mut engine, control) = (engine_with(3, &ParamSet::default()), Control::default());
    let mut total = 0;
    for _ in 0..20 {
        let result = engine.search(&game(MIDDLEGAME, ""), &nodes(20_000), &control).unwrap();
        assert!((18_000..=20_000 + OVERRUN).contains(&result.nodes), "{result:?}");
        total += result.nodes;
        engine.new_game();
    }
    assert_eq!(control.nodes(), total);
}

#[test]
fn smallest_limits_still_finish_depth_one() {
    // Taking the pawn loses the queen, and taking the knight wins a piece.
    let game = game("4k3/8/4p3/3p4/n7/8/8/3QK3 w - -", "");
    let no_time = Limits { move_time: Some(Duration::ZERO), ..Limits::default() };
    let flagged = Limits { clock: Some(Clock::default()), ..Limits::default() };
    for limits in [nodes(0), nodes(1), depth(0), no_time, flagged] {
        let result = search(&mut engine(), &game, limits);
        assert_eq!((result.best_move.to_string(), result.depth), ("d1a4".into(), 1), "{limits:?}");
        assert!(result.score.raw() > 500);
    }
}

#[test]
fn exploding_quiescence_cannot_run_far_past_a_limit_or_a_stop() {
    let (game, stopped) = (game(QUEENS, ""), Control::default());
    stopped.stop();
    let after_stop = engine().search(&game, &Limits::default(), &stopped).unwrap();
    for result in [search(&mut engine(), &game, nodes(100)), after_stop] {
        assert!(result.depth == 1 && result.nodes <= OVERRUN, "{result:?}");
    }
}

#[test]
fn another_thread_sees_progress_and_can_stop_an_endless_search() {
    for threads in [1, 2] {
        let (mut engine, control) =
            (engine_with(threads, &ParamSet::default()), Control::default());
        let result = thread::scope(|scope| {
            let searching =
                scope.spawn(|| engine.search(&Game::default(), &Limits::default(), &control));
            while control.nodes() < 10_000 {
                thread::yield_now();
            }
            control.stop();
            searching.join().unwrap().unwrap()
        });
        assert_eq!(result.nodes, control.nodes());
        control.reset();
        assert_eq!(engine.search(&Game::default(), &depth(6), &control).unwrap().depth, 6);
    }
}

/// Plays a game in which both sides have this virtual clock, and fails if a flag falls.
fn play_on_virtual_clock(engine: &mut Engine, start: Clock, nps: u64) -> Vec<SearchResult> {
    let (mut game, mut clocks, mut results) = (game(MIDDLEGAME, ""), [start; 2], Vec::new());
    while game.outcome().is_none() {
        let clock = &mut clocks[game.moves().len() % 2];
        let limits = Limits { clock: Some(*clock), virtual_nps: Some(nps), ..Limits::default() };
        let result = play(engine, &mut game, limits, 1)[0];
        let spent = Duration::from_nanos((result.nodes * 1_000_000_000).div_ceil(nps));
        assert!(spent <= clock.remaining, "{result:?} with {clock:?} at {nps} nps");
        clock.remaining = clock.remaining - spent + clock.increment;
        clock.moves_to_go = clock.moves_to_go.map(|moves| moves - 1);
        if clock.moves_to_go == Some(0) {
            *clock = Clock { remaining: clock.remaining + start.remaining, ..start };
        }
        results.push(result);
    }
    results
}

fn clock(base_ms: u64, increment_ms: u64, moves_to_go: Option<u32>) -> Clock {
    let [remaining, increment] = [base_ms, increment_ms].map(Duration::from_millis);
    Clock { remaining, increment, moves_to_go }
}

#[test]
fn virtual_clock_never_flags_and_repeats_its_games() {
    let clocks =
        [clock(100, 1, None), clock(100, 0, None), clock(1, 2, None), clock(20, 0, Some(5))];
    for clock in clocks {
        for nps in [10, 10_000, 200_000] {
            let first = play_on_virtual_clock(&mut engine(), clock, nps);
            assert_eq!(play_on_virtual_clock(&mut engine(), clock, nps), first);
            play_on_virtual_clock(&mut engine_with(2, &ParamSet::default()), clock, nps);
        }
    }
}

#[test]
fn clock_is_put_to_use() {
    let results = play_on_virtual_clock(&mut engine(), clock(1_000, 0, None), 200_000);
    let first_twenty_moves: u64 = results.iter().take(40).map(|result| result.nodes).sum();
    assert!((160_000..360_000).contains(&first_twenty_moves), "{first_twenty_moves} of 400,000");
}

#[test]
fn proven_mate_ends_a_search_before_its_nodes_are_spent() {
    let result = search(&mut engine(), &game("7k/8/6K1/8/8/8/8/R7 w - -", ""), nodes(100_000));
    assert!(result.score.mate_in() == Some(1) && result.nodes < 1_000, "{result:?}");
}

#[test]
fn virtual_move_time_is_a_number_of_nodes() {
    let move_time = Some(Duration::from_millis(30));
    let limits = Limits { move_time, virtual_nps: Some(100_000), ..Limits::default() };
    let game = Game::default();
    assert_eq!(search(&mut engine(), &game, limits), search(&mut engine(), &game, nodes(3_000)));
}

#[test]
fn largest_clocks_do_not_overflow() {
    let clock =
        Some(Clock { remaining: Duration::MAX, increment: Duration::MAX, moves_to_go: Some(0) });
    for virtual_nps in [None, Some(u64::MAX)] {
        let limits = Limits { clock, move_time: Some(Duration::MAX), virtual_nps, ..depth(4) };
        assert_eq!(search(&mut engine(), &Game::default(), limits).depth, 4);
    }
}

#[test]
fn a_soft_limit_ends_a_search_with_the_iteration_that_reaches_it_unless_the_cap_comes_first() {
    let search = |soft_nodes, nodes, depth| {
        let config = rokade_engine::EngineConfig::default();
        let mut engine = rokade_engine::Engine::new(config, &Default::default()).unwrap();
        engine.set_soft_nodes(soft_nodes);
        let limits = Limits { nodes: Some(nodes), depth, ..Limits::default() };
        engine.search(&Default::default(), &limits, &Default::default()).unwrap()
    };
    let soft = search(Some(3000), 60_000, None);
    assert_eq!(soft, search(None, 60_000, Some(soft.depth)));
    assert!((search(None, 60_000, Some(soft.depth - 1)).nodes + 1..=soft.nodes).contains(&3000));
    let capped = search(Some(3000), soft.nodes - 1, None);
    assert_eq!((capped.nodes, capped.depth), (soft.nodes - 1, soft.depth - 1));
}
