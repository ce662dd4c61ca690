use std::collections::HashSet;
use std::sync::Arc;

use rokade_arena::{Book, Digest, OpeningPlan, OpeningRef, Order};
use rokade_chess::{Piece, Position};

use crate::fixtures::book;

const FIVE_OPENINGS: &str = "1. e4 e5 1. d4 d5 2. c4 1. c4 1. Nf3 Nf6 1. e4 d5 2. exd5";

/// The start positions of a run's first pairs, which must be distinct.
fn distinct_starts(book: Book, pairs: u64) -> Vec<(OpeningRef, Position)> {
    let book = Arc::new(book);
    let mut plan = OpeningPlan::new(book.clone(), Order::Random, 3);
    let mut keys = HashSet::new();
    let start = |pair| {
        let opening = plan.opening(pair);
        let game = book.opening(&opening).unwrap();
        assert!(game.outcome().is_none() && keys.insert(game.position().key()), "pair {pair}");
        assert!(!plan.is_exhausted(pair));
        (opening, game.position().clone())
    };
    (0..pairs).map(start).collect()
}

/// The mover's lead in pawns after the best run of captures.
fn lead(position: &Position, mut alpha: i32, beta: i32) -> i32 {
    let side = position.side_to_move();
    let count = |color, piece| position.pieces(color, piece).len() as i32;
    let values = Piece::ALL.into_iter().zip([1, 3, 3, 5, 9]);
    alpha = alpha.max(values.map(|(p, value)| value * (count(side, p) - count(!side, p))).sum());
    for &mv in position.legal_moves().iter() {
        if alpha < beta && position.is_capture(mv) {
            alpha = alpha.max(-lead(&position.play(mv), -beta, -alpha));
        }
    }
    alpha
}

#[test]
fn a_plan_never_changes() {
    let mut plan = OpeningPlan::new(Arc::new(book(FIVE_OPENINGS)), Order::Random, 42);
    assert_eq!([0, 1, 2, 3, 4].map(|pair| plan.opening(pair).index), [1, 2, 3, 0, 4]);
    assert_eq!(plan.opening(5).variation, [1699, 1292]);
    let mut bytes = Vec::new();
    for OpeningRef { index, variation } in (0..3000).map(|pair| plan.opening(pair)) {
        bytes.extend(index.to_le_bytes());
        bytes.extend(variation.into_iter().flat_map(u16::to_le_bytes));
    }
    assert_eq!(format!("{:.16}", Digest::of(&bytes)), "7562ca81d2cb786c");
}

#[test]
fn the_first_pass_plays_each_opening_once_in_an_order_set_by_the_seed() {
    let book = Book::builtin();
    let first_pass = |order, seed| -> Vec<u32> {
        let mut plan = OpeningPlan::new(book.clone(), order, seed);
        let openings = (0..book.len() as u64).map(|pair| plan.opening(pair));
        openings.inspect(|opening| assert!(opening.variation.is_empty())).map(|o| o.index).collect()
    };
    let mut shuffled = first_pass(Order::Random, 1);
    assert_ne!(shuffled[..5], first_pass(Order::Random, 2)[..5]);
    shuffled.sort_unstable();
    assert!(shuffled.iter().copied().eq(0..book.len() as u32));
    assert_eq!(shuffled, first_pass(Order::Sequential, 1));
}

#[test]
fn an_opening_does_not_depend_on_what_was_asked_before() {
    let book = Arc::new(book(FIVE_OPENINGS));
    let plan = || OpeningPlan::new(book.clone(), Order::Random, 9);
    let (mut forwards, mut backwards) = (plan(), plan());
    let expected: Vec<_> = (0..60).map(|pair| forwards.opening(pair)).collect();
    for pair in (0..60).rev() {
        assert_eq!(backwards.opening(pair), expected[pair as usize]);
        assert_eq!(plan().opening(pair), expected[pair as usize]);
    }
}

#[test]
fn one_opening_gives_20000_distinct_sound_positions() {
    let starts = distinct_starts(book("1. e4 e5 2. Nf3 Nc6"), 20_000);
    assert!(starts.iter().all(|(opening, _)| opening.variation.len() <= 8));
    for (_, position) in starts {
        assert_eq!(lead(&position, -1, 1), 0, "{position}");
    }
}

#[test]
fn a_variation_never_transposes_into_another_opening() {
    let start = Position::start();
    let mut lines = String::from("*\n");
    for &first in start.legal_moves().iter() {
        let next = start.play(first);
        for &reply in next.legal_moves().iter() {
            lines += &format!("1. {} {}\n", start.san(first), next.san(reply));
        }
    }
    let starts = distinct_starts(book(lines), 1000);
    assert_eq!(starts.iter().filter(|(opening, _)| opening.variation.is_empty()).count(), 401);
}

#[test]
fn an_opening_with_nowhere_to_go_drops_out() {
    let fifty_moves_are_up = "7k/8/8/8/8/8/8/KR6 w - - 99 90";
    let starts = distinct_starts(book(format!("{fifty_moves_are_up}\n{}", Position::start())), 50);
    assert_eq!(starts.iter().filter(|(opening, _)| opening.index == 0).count(), 1);
}

#[test]
fn a_cramped_book_is_used_up_and_says_so() {
    let only_kings_move = "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - -";
    let mut plan = OpeningPlan::new(Arc::new(book(only_kings_move)), Order::Random, 3);
    let fresh = (0..).take_while(|&pair| !plan.is_exhausted(pair)).count() as u64;
    assert!(fresh > 300, "{fresh}");
    distinct_starts(book(only_kings_move), fresh);
    assert_eq!(plan.opening(u64::MAX), OpeningRef::default());
}

#[test]
fn a_board_full_of_captures_does_not_hang_the_plan() {
    let melee = "k7/pp6/nbrqrbn1/2qqqqq1/2QQQQQ1/NBRQRBN1/PP6/K7 w - -";
    assert_eq!(distinct_starts(book(melee), 20).len(), 20);
}

#[test]
fn a_reference_that_does_not_fit_the_book_is_refused() {
    let book = book(FIVE_OPENINGS);
    assert!(book.opening(&OpeningRef { index: 5, variation: vec![] }).is_err());
    assert!(book.opening(&OpeningRef { index: 0, variation: vec![0xffff] }).is_err());
}
