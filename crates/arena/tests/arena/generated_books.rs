use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use rokade_arena::{Book, GenerateError, GenerateOptions, OpeningRef, generate_book};

#[test]
fn the_built_in_book_is_valid_large_and_varied() {
    let book = Book::from_bytes(Book::builtin().as_bytes().to_vec()).unwrap();
    assert_eq!((book.len(), book.is_chess960()), (60_000, false));
    let after_two_moves =
        |index| book.opening(&OpeningRef { index, variation: Vec::new() }).unwrap().keys()[4];
    assert!((0..60_000).map(after_two_moves).collect::<HashSet<_>>().len() > 5000);
}

#[test]
fn a_generated_book_depends_on_the_seed_and_not_on_the_threads() {
    let generate = |seed, threads| {
        let reported = AtomicUsize::new(0);
        let options = GenerateOptions { count: 60, plies: 5, seed, threads };
        let book = generate_book(&options, &|n| reported.store(n, Ordering::Relaxed)).unwrap();
        assert_eq!((book.len(), reported.into_inner()), (60, 60));
        assert_eq!(book.opening(&OpeningRef::default()).unwrap().moves().len(), 5);
        book.sha256()
    };
    assert_eq!(generate(1, 1), generate(1, 3));
    assert_ne!(generate(1, 1), generate(2, 1));
}

#[test]
fn asking_for_more_openings_than_exist_is_an_error() {
    let generate = |count, plies| {
        generate_book(&GenerateOptions { count, plies, ..GenerateOptions::default() }, &|_| ())
    };
    assert!(matches!(generate(100, 1), Err(GenerateError::TooFew(1..=20))));
    assert!(matches!(generate(0, 8), Err(GenerateError::Setting(_))));
    assert!(matches!(generate(1, 0), Err(GenerateError::Setting(_))));
}
