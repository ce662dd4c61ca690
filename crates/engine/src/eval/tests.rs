use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use rokade_chess::{Move, cpu::Portable};

use super::*;

/// Every move of seeded random games from the bench's positions, with the position before it.
fn random_moves() -> Vec<(Position, Move)> {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let mut played = Vec::new();
    for mut game in crate::bench::games().chain(crate::bench::games()) {
        while game.outcome().is_none() {
            let moves = game.position().legal_moves();
            let special = moves.iter().find(|mv| !mv.is_plain() && rng.next_u32() % 3 == 0);
            let mv = *special.unwrap_or(&moves[rng.next_u32() as usize % moves.len()]);
            played.push((game.position().clone(), mv));
            game.try_play(mv).unwrap();
        }
    }
    played
}

/// No weight is zero or equal to its neighbour, so every term shows.
fn random_params() -> ParamSet {
    let (mut params, mut rng) = (ParamSet::default(), ChaCha8Rng::seed_from_u64(4));
    for info in crate::params::all() {
        let value = info.min + (rng.next_u32() % (info.max - info.min + 1) as u32) as i32;
        params.set(info.name, value.into()).unwrap();
    }
    params
}

fn evaluate(tuning: &Tuning, cache: &mut Caches, position: &Position) -> i32 {
    tuning.evaluate(Portable, cache, position, tuning.placement.of(position))
}

fn with_colours_swapped(position: &Position) -> Position {
    let board =
        position.to_string().split(' ').next().unwrap().rsplit('/').collect::<Vec<_>>().join("/");
    let swap =
        |c: char| if c.is_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() };
    let side = if position.side_to_move() == White { 'b' } else { 'w' };
    let rights: String =
        position.to_string().split(' ').nth(2).unwrap().chars().map(swap).collect();
    format!("{} {side} {rights} -", board.chars().map(swap).collect::<String>()).parse().unwrap()
}

#[test]
fn evaluation_is_the_same_for_both_colours() {
    let (tuning, mut cache) = (Tuning::new(&random_params()), Caches::new());
    for (position, _) in random_moves() {
        let swapped = evaluate(&tuning, &mut cache, &with_colours_swapped(&position));
        assert_eq!(evaluate(&tuning, &mut cache, &position), swapped, "{position}");
    }
}

#[test]
fn placement_kept_move_by_move_equals_a_fresh_sum() {
    let placement = Tuning::new(&random_params()).placement;
    for (position, mv) in random_moves() {
        let (piece, after) = (position.kind_at(mv.from()).unwrap(), position.play(mv));
        let followed = placement.follow(placement.of(&position), &position, mv, piece);
        assert_eq!(followed, placement.of(&after), "{mv}");
    }
}

#[test]
fn cached_evaluation_equals_its_coefficients_times_the_weights() {
    let params = random_params();
    let mut tracer = trace::Tracer::new(&params);
    for (position, _) in random_moves() {
        let trace = tracer.trace(&position);
        let dot = |phase: usize| {
            trace.coefficients.iter().map(|c| c.count * params.weights()[c.weight][phase]).sum()
        };
        let rebuilt = trace.taper.apply([dot(0), dot(1)]);
        assert_eq!(rebuilt, tracer.evaluate(&position), "{position}");
    }
}

#[test]
fn textbook_set_counts_material_only() {
    let (tuning, mut cache) = (Tuning::new(&ParamSet::textbook()), Caches::new());
    for (position, _) in random_moves() {
        let material = |color| -> i32 {
            let values = Piece::ALL.into_iter().zip([100, 300, 300, 500, 900]);
            values.map(|(piece, value)| position.pieces(color, piece).len() as i32 * value).sum()
        };
        let us = position.side_to_move();
        assert_eq!(evaluate(&tuning, &mut cache, &position), material(us) - material(!us));
    }
}
