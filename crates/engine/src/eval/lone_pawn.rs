//! King and pawn against king, solved by working back from the promotion.

use std::sync::LazyLock;

use rokade_chess::{Bitboard, Color, Color::White, Piece, Position, Square, attacks};

/// With White's pawn on one square: for each square of its king, the squares on which Black's loses.
#[derive(Clone, Copy, PartialEq)]
struct Wins {
    white_to_move: [Bitboard; 64],
    black_to_move: [Bitboard; 64],
}

impl Wins {
    const NONE: Self =
        Self { white_to_move: [Bitboard::EMPTY; 64], black_to_move: [Bitboard::EMPTY; 64] };
}

/// Whether `us` wins, when the board has only the kings and one pawn of ours.
pub(super) fn wins(position: &Position, us: Color) -> bool {
    static WINS: LazyLock<Vec<Wins>> = LazyLock::new(solve);
    let Some(pawn) = position.kind(Piece::Pawn).first() else { return false };
    let by_pawn = &WINS[pawn.relative_to(us).index()];
    let by_king =
        if position.side_to_move() == us { &by_pawn.white_to_move } else { &by_pawn.black_to_move };
    by_king[position.king(us).relative_to(us).index()].contains(position.king(!us).relative_to(us))
}

/// By the pawn's square. It takes a millisecond or so, and a search on the clock may start it.
fn solve() -> Vec<Wins> {
    let mut all = vec![Wins::NONE; 64];
    for pawn in (8..56).rev().map(Square::from_index) {
        let by_push =
            std::array::from_fn(|king| wins_by_push(&all, pawn, Square::from_index(king)));
        let wins = &mut all[pawn.index()];
        loop {
            let before = *wins;
            for king in !pawn.bit() {
                step_back(wins, &by_push, pawn, king);
            }
            if *wins == before {
                break;
            }
        }
    }
    all
}

/// The squares of Black's king against which a move of the pawn wins.
fn wins_by_push(all: &[Wins], pawn: Square, king: Square) -> Bitboard {
    let step = pawn.forward(White);
    if step == king {
        Bitboard::EMPTY
    } else if step.rank() == 7 {
        // Where a queen would stalemate, a rook or a waiting move wins.
        let is_guarded = attacks::king(king).contains(step);
        !(step.bit() | if is_guarded { Bitboard::EMPTY } else { attacks::king(step) })
    } else {
        let after = |to: Square| all[to.index()].black_to_move[king.index()];
        let leap = if pawn.rank() == 1 { after(step.forward(White)) } else { Bitboard::EMPTY };
        after(step) | leap & !step.bit()
    }
}

/// Adds the wins that are one move before those known.
fn step_back(wins: &mut Wins, by_push: &[Bitboard; 64], pawn: Square, king: Square) {
    let vacant = !(attacks::king(king) | king.bit() | pawn.bit());
    let by_king = attacks::king(king).into_iter().map(|to| wins.black_to_move[to.index()]);
    let won = by_king.fold(by_push[king.index()], |won, more| won | more);
    let won = won & vacant & !attacks::pawn(White, pawn);
    let open = !(attacks::king(king) | king.bit() | attacks::pawn(White, pawn));
    wins.white_to_move[king.index()] = won;
    wins.black_to_move[king.index()] = vacant & around(open) & !around(open & !won);
}

/// The squares from which a king reaches some of these.
fn around(squares: Bitboard) -> Bitboard {
    let beside = squares.east() | squares.west();
    beside | (beside | squares).forward(White) | (beside | squares).forward(!White)
}
