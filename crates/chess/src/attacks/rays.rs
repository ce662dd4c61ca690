//! Slow, plain ray walking, from which every attack table is built. The build script shares it.

/// A step, in files and ranks.
pub type Direction = (i8, i8);

pub const BISHOP: [Direction; 4] = [(1, 1), (-1, -1), (1, -1), (-1, 1)];
pub const ROOK: [Direction; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];

/// The square one step away, if it is on the board.
pub const fn step(square: usize, (files, ranks): Direction) -> Option<usize> {
    match ((square % 8) as i8 + files, (square / 8) as i8 + ranks) {
        (file @ 0..8, rank @ 0..8) => Some((rank * 8 + file) as usize),
        _ => None,
    }
}

/// The squares along each direction, up to and including the first occupied one.
pub const fn slide(from: usize, directions: &[Direction], occupied: u64) -> u64 {
    let mut reached = 0;
    let mut index = 0;
    while index < directions.len() {
        let mut square = from;
        while let Some(next) = step(square, directions[index]) {
            reached |= 1 << next;
            if occupied >> next & 1 == 1 {
                break;
            }
            square = next;
        }
        index += 1;
    }
    reached
}

/// The squares on which a piece shortens one of the rays: all but the last of each.
pub const fn blockers(from: usize, directions: &[Direction]) -> u64 {
    let mut found = 0;
    let mut index = 0;
    while index < directions.len() {
        let mut square = from;
        while let Some(next) = step(square, directions[index]) {
            found |= 1 << square;
            square = next;
        }
        index += 1;
    }
    found & !(1 << from)
}
