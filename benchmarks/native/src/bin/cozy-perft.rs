//! `cozy-perft DEPTH FEN` prints cozy-chess's perft count, then the seconds that it took.

use std::time::Instant;

use cozy_chess::Board;

fn perft(board: &Board, depth: u8) -> u64 {
    let mut nodes = 0;
    if depth == 1 {
        board.generate_moves(|moves| {
            nodes += moves.len() as u64;
            false
        });
    } else {
        board.generate_moves(|moves| {
            for mv in moves {
                let mut next = board.clone();
                next.play_unchecked(mv);
                nodes += perft(&next, depth - 1);
            }
            false
        });
    }
    nodes
}

fn main() {
    let args: Vec<_> = std::env::args().collect();
    let depth = args[1].parse().expect("a depth from 1");
    let board = args[2].parse().expect("a FEN");
    let started = Instant::now();
    let nodes = perft(&board, depth);
    println!("{nodes} {}", started.elapsed().as_secs_f64());
}
