//! The weights of the evaluation. Each has a middlegame and an endgame value, in centipawns.
//!
//! Squares and ranks are as the piece's owner sees them, and files e to h mirror d to a.

use super::family::{self, Family, Members::*, Weight, families};
pub(crate) use super::family::{Term, Terms};

/// The number of weights.
pub(crate) const COUNT: usize = family::count(FAMILIES);

/// The values of pawn, knight, bishop, rook and queen that every beginner learns.
pub(crate) const TEXTBOOK: [i32; 5] = [100, 300, 300, 500, 900];

families! {
    MATERIAL = "material", Pieces(0, 4), "The value of a piece", |piece| {
        let (mg, eg) = [(85, 110), (325, 310), (335, 325), (465, 550), (970, 1000)][piece as usize];
        let textbook = TEXTBOOK[piece as usize];
        Weight { mg, eg, min: textbook / 3, max: textbook * 2, step: 5 + textbook / 40 }
    };

    PSQT_PAWN = "psqt.pawn", Squares(1, 6), "A pawn on this square or its mirror image", |key| {
        let (file, advance) = (key % 4, key / 4 - 1);
        bonus(advance.min(2) * [0, -1, 4, 11][file as usize] + 2 * advance - 6, advance * advance - 4)
    };
    PSQT_KNIGHT = "psqt.knight", Squares(0, 7), "A knight on this square or its mirror image", |key| {
        bonus(8 * centrality(key) + 3 * (key / 4).min(5) - 38, 7 * centrality(key) - 26)
    };
    PSQT_BISHOP = "psqt.bishop", Squares(0, 7), "A bishop on this square or its mirror image", |key| {
        bonus(2 * centrality(key) - if key < 4 { 16 } else { 2 }, 3 * centrality(key) - 10)
    };
    PSQT_ROOK = "psqt.rook", Squares(0, 7), "A rook on this square or its mirror image", |key| {
        let seventh = if key / 4 == 6 { 14 } else { 0 };
        bonus(4 * (key % 4) - 7 + seventh, key / 4 - 3 + seventh / 2)
    };
    PSQT_QUEEN = "psqt.queen", Squares(0, 7), "A queen on this square or its mirror image", |key| {
        bonus(2 * (key % 4) - 2 * (key / 4 - 1).max(0), 5 * centrality(key) - 16)
    };
    PSQT_KING = "psqt.king", Squares(0, 7), "The king on this square or its mirror image", |key| {
        let mg = [20, 32, 4, -14][key as usize % 4] - 20 * (key / 4).min(4);
        bonus(mg, 12 * centrality(key) - 38)
    };

    MOBILITY_KNIGHT = "mobility.knight", Numbers(0, 8), "A knight with this many safe squares",
        |squares| mobility(squares, 4, 17, 20);
    MOBILITY_BISHOP = "mobility.bishop", Numbers(0, 13), "A bishop with this many safe squares",
        |squares| mobility(squares, 5, 18, 24);
    MOBILITY_ROOK = "mobility.rook", Numbers(0, 14), "A rook with this many safe squares",
        |squares| mobility(squares, 6, 10, 24);
    MOBILITY_QUEEN = "mobility.queen", Numbers(0, 27), "A queen with this many safe squares",
        |squares| mobility(squares, 10, 7, 22);

    BISHOP_PAIR = "pieces.bishop_pair", One, "Having two bishops", |_| bonus(25, 50);
    KNIGHT_OUTPOST = "pieces.knight_outpost", One,
        "An advanced knight that a pawn guards and no pawn can chase", |_| bonus(24, 14);
    ROOK_OPEN_FILE = "pieces.rook_open_file", One, "A rook on a file with no pawn",
        |_| bonus(28, 8);
    ROOK_HALF_OPEN_FILE = "pieces.rook_half_open_file", One,
        "A rook on a file with enemy pawns only", |_| bonus(12, 7);

    PAWN_DOUBLED = "pawns.doubled", One, "A pawn with another of its side ahead of it",
        |_| bonus(-8, -20);
    PAWN_ISOLATED = "pawns.isolated", One, "A pawn with none of its side on the next files",
        |_| bonus(-9, -11);
    PAWN_BACKWARD = "pawns.backward", One,
        "A pawn that its neighbours have left behind and an enemy pawn holds back", |_| bonus(-7, -8);
    PAWN_CONNECTED = "pawns.connected", Numbers(2, 7),
        "A pawn on this rank that stands beside another or is guarded by one",
        |rank| bonus(rank * rank / 2, (rank - 2) * (rank - 2) + 1);

    PASSED = "passed.rank", Numbers(2, 7), "A passed pawn on this rank",
        |rank| bonus(urgency(rank) * 6, 8 + urgency(rank) * 10);
    PASSED_BLOCKED = "passed.blocked", Numbers(2, 7),
        "A passed pawn on this rank with a piece in its way",
        |rank| bonus(-urgency(rank), -urgency(rank) * 4);
    PASSED_OWN_KING = "passed.own_king", Numbers(2, 7),
        "Each step from its own king to the square ahead of a passed pawn on this rank",
        |rank| per_square(0, -2 * (rank - 2));
    PASSED_ENEMY_KING = "passed.enemy_king", Numbers(2, 7),
        "Each step from the enemy king to the square ahead of a passed pawn on this rank",
        |rank| per_square(0, 7 * (rank - 2) / 2);

    KING_SHELTER = "king.shelter", Numbers(1, 2),
        "Each pawn this many ranks ahead of its king, on the same or the next file",
        |ranks| bonus(22 - 7 * ranks, 0);
    KING_OPEN_FILE = "king.open_file", One,
        "Each file at or next to the king with no pawn of its side", |_| bonus(-14, 0);
    KING_ZONE = "king.zone_attack", Pieces(1, 4),
        "Each square next to the enemy king that such a piece attacks",
        |piece| per_square(if piece == 4 { 6 } else { 8 }, 0);
    KING_ATTACKERS = "king.attackers", Numbers(1, 4),
        "This many pieces attacking squares next to the enemy king, while having a queen; 4 is 4 or more",
        |pieces| bonus(12 * pieces * (pieces - 1), 2 * pieces);
    KING_SAFE_CHECK = "king.safe_check", Pieces(1, 4),
        "Such a piece being able to check from an unguarded square",
        |piece| bonus([0, 34, 14, 38, 22][piece as usize], 5);

    THREAT_BY_PAWN = "threats.by_pawn", One, "Each enemy piece that a pawn attacks",
        |_| bonus(44, 32);
    THREAT_BY_MINOR = "threats.by_minor", One,
        "Each enemy rook or queen that a knight or bishop attacks", |_| bonus(34, 24);
    THREAT_BY_ROOK = "threats.by_rook", One, "Each enemy queen that a rook attacks",
        |_| bonus(36, 18);
    THREAT_HANGING = "threats.hanging", One, "Each enemy piece that is attacked and not guarded",
        |_| bonus(16, 14);

    BARE_KING_APPROACH = "endgame.bare_king.approach", One,
        "Each file and rank by which the king is closer to a bare one", |_| per_square(14, 14);
    BARE_KING_CORNER = "endgame.bare_king.corner", One,
        "Each step that a bare king is nearer a corner in which it can be mated",
        |_| per_square(20, 20);
    BARE_KING_FENCE = "endgame.bare_king.fence", One,
        "Each square that a bare king cannot walk to", |_| per_square(3, 3);

    TEMPO = "tempo", One, "Being the side to move", |_| bonus(16, 10);
}

fn bonus(mg: i32, eg: i32) -> Weight {
    Weight { mg, eg, min: -400, max: 400, step: 6 }
}

/// A weight that counts many times over.
fn per_square(mg: i32, eg: i32) -> Weight {
    Weight { mg, eg, min: -100, max: 100, step: 2 }
}

/// From 0 in a corner to 6 in the centre.
fn centrality(key: i32) -> i32 {
    key % 4 + (key / 4).min(7 - key / 4)
}

/// Zero at the `usual` number of squares, and `mg` and `eg` more for each unit of its square root.
fn mobility(squares: i32, usual: i32, mg: i32, eg: i32) -> Weight {
    let tenths = (100 * squares).isqrt() - (100 * usual).isqrt();
    bonus(mg * tenths / 10, eg * tenths / 10)
}

/// The triangular numbers 0, 0, 1, 3, 6, 10 for ranks 2 to 7.
fn urgency(rank: i32) -> i32 {
    (rank - 2) * (rank - 3) / 2
}
