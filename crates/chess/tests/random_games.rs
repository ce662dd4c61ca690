//! Seeded random games, checked move for move against cozy-chess and against round trips.

use cozy_chess::{Board, GameStatus};
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use rokade_chess::{Color, Game, Move, MoveList, Outcome, Position, cpu::Portable};

/// Plays games from standard and Double Chess960 starts, and shows `check` every position.
fn for_each_position(games: u32, mut check: impl FnMut(&Game, &Board)) {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for number in 0..games {
        let mut peer = match number % 2 {
            0 => Board::startpos(),
            _ => Board::double_chess960_startpos(rng.next_u32() % 960, rng.next_u32() % 960),
        };
        let mut game = Game::new(Position::from_fen(&format!("{peer:#}")).unwrap());
        check(&game, &peer);
        while game.outcome().is_none() {
            let moves = game.position().legal_moves();
            // Chance alone would seldom play the special moves.
            let special = moves.iter().find(|mv| !mv.is_plain() && rng.next_u32() % 3 == 0);
            let mv = *special.unwrap_or(&moves[rng.next_u32() as usize % moves.len()]);
            game.try_play(mv).unwrap();
            peer.play(mv.to_string().parse().unwrap());
            check(&game, &peer);
        }
    }
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items
}

#[test]
fn games_agree_move_for_move_with_cozy_chess() {
    for_each_position(120, |game, peer| {
        let position = game.position();
        let mut theirs = Vec::new();
        peer.generate_moves(|moves| {
            theirs.extend(moves.into_iter().map(|mv| mv.to_string()));
            false
        });
        let ours = position.legal_moves();
        assert_eq!(sorted(ours.iter().map(Move::to_string)), sorted(theirs), "{position}");
        assert_eq!(position.has_legal_move(), !ours.is_empty(), "{position}");
        assert_eq!(Position::from_fen(&format!("{peer:#}")).as_ref(), Ok(position));
        assert_eq!(position.in_check(), !peer.checkers().is_empty(), "{position}");
        let is_mate = matches!(game.outcome(), Some(Outcome::Checkmate { .. }));
        assert_eq!(is_mate, peer.status() == GameStatus::Won, "{position}");
    });
}

#[test]
fn every_notation_round_trips() {
    for_each_position(40, |game, peer| {
        let position = game.position();
        assert_eq!(position.to_string().parse().as_ref(), Ok(position));
        assert_eq!(Position::unpack(&position.pack()).as_ref(), Ok(position));
        for &mv in &position.legal_moves() {
            assert_eq!(position.parse_san(&position.san(mv).to_string()), Ok(mv), "{position}");
            for chess960 in [false, true] {
                assert_eq!(position.parse_uci(&position.uci(mv, chess960).to_string()), Ok(mv));
            }
        }
        if let Some(&mv) = position.legal_moves().last() {
            let theirs = cozy_chess::util::display_san_move(peer, mv.to_string().parse().unwrap());
            assert_eq!(position.san(mv).to_string(), theirs.to_string(), "{position}");
        }
    });
}

#[test]
fn noisy_and_quiet_moves_divide_the_legal_ones() {
    for_each_position(40, |game, _| {
        let position = game.position();
        let is_noisy = |mv: &Move| position.is_capture(*mv) || mv.promotion().is_some();
        let (mut noisy, mut quiet) = (MoveList::new(), MoveList::new());
        position.push_noisy_moves(Portable, &mut noisy);
        position.push_quiet_moves(Portable, &mut quiet);
        assert!(noisy.iter().all(is_noisy) && !quiet.iter().any(is_noisy), "{position}");
        assert_eq!(sorted(noisy.iter().chain(&quiet)), sorted(&position.legal_moves()));
    });
}

#[test]
fn of_all_bit_patterns_exactly_the_generated_moves_are_legal() {
    let mut seen = 0;
    for_each_position(12, |game, _| {
        let (position, moves) = (game.position(), game.position().legal_moves());
        seen += 1;
        if seen % 20 == 0 || position.in_check() || moves.iter().any(|mv| !mv.is_plain()) {
            let legal = (0..=u16::MAX).map(Move::from_bits).filter(|&mv| position.is_legal(mv));
            assert_eq!(sorted(legal), sorted(moves.iter().copied()), "{position}");
        }
    });
}

#[test]
fn direct_check_is_seen_before_the_move() {
    for_each_position(20, |game, peer| {
        for &mv in game.position().legal_moves().iter().filter(|mv| mv.is_plain()) {
            let (mut after, theirs) = (peer.clone(), mv.to_string().parse().unwrap());
            after.play(theirs);
            let checks = game.position().checks_directly(Portable, mv);
            assert_eq!(checks, after.checkers().has(theirs.to), "{mv} in {}", game.position());
        }
    });
}

#[test]
fn material_is_insufficient_exactly_when_neither_side_can_mate() {
    for_each_position(120, |game, _| {
        let position = game.position();
        let either_can = Color::ALL.into_iter().any(|color| position.can_mate(color));
        assert_eq!(position.is_insufficient_material(), !either_can, "{position}");
    });
}
