//! Static exchange evaluation: the outcome of all captures on one square.

use std::hint::select_unpredictable;

use rokade_chess::{Bitboard, Move, Piece, Position, cpu::Cpu};

use super::mover;

/// Whether a legal move gains at least `threshold`, if both sides then capture on its target with
/// their least piece for as long as that pays. Pins are ignored.
#[inline(always)]
pub(super) fn gains<C: Cpu>(
    cpu: C,
    values: &[i32; 6],
    position: &Position,
    mv: Move,
    threshold: i32,
) -> bool {
    if mv.is_castling() {
        return threshold <= 0;
    }
    let value = |piece: Piece| values[piece.index()];
    let piece = mover(position, mv);
    let standing = mv.promotion().unwrap_or(piece);
    let surplus =
        position.captured(mv).map_or(0, value) + value(standing) - value(piece) - threshold;
    if surplus < 0 || surplus >= value(standing) {
        return surplus >= 0;
    }
    cpu.call(
        #[inline(always)]
        move || survives_recaptures(cpu, values, position, mv, surplus, value(standing)),
    )
}

#[inline(always)]
fn survives_recaptures<C: Cpu>(
    cpu: C,
    values: &[i32; 6],
    position: &Position,
    mv: Move,
    surplus: i32,
    mut at_stake: i32,
) -> bool {
    let (us, to) = (position.side_to_move(), mv.to());
    let mut occupied = position.occupied() ^ mv.from().bit();
    if mv.is_en_passant() {
        occupied ^= to.forward(!us).bit();
    }
    let mut attackers = position.attackers(cpu, to, occupied) & occupied;
    // `side` loses the exchange if it stops now, and needs to win `deficit` to turn that round.
    let (mut side, mut deficit) = (!us, surplus + 1);
    loop {
        let own = attackers & position.side(side);
        if own.is_empty() || at_stake < deficit {
            return side != us;
        }
        let piece = least(position, own);
        if piece == Piece::King {
            let defended = (attackers & position.side(!side)).any();
            return defended == (side != us);
        }
        let candidates = own & position.kind(piece);
        occupied.0 ^= candidates.0 & candidates.0.wrapping_neg();
        attackers |= cpu.bishop_attacks(to, occupied) & position.diagonal_sliders()
            | cpu.rook_attacks(to, occupied) & position.orthogonal_sliders();
        attackers &= occupied;
        (side, deficit, at_stake) = (!side, at_stake - deficit + 1, values[piece.index()]);
    }
}

/// The least kind of piece on these squares, found without a branch.
#[inline(always)]
fn least(position: &Position, squares: Bitboard) -> Piece {
    let mut least = Piece::King;
    for piece in [Piece::Queen, Piece::Rook, Piece::Bishop, Piece::Knight, Piece::Pawn] {
        least = select_unpredictable((squares & position.kind(piece)).any(), piece, least);
    }
    least
}

#[cfg(test)]
mod tests {
    use rokade_chess::cpu::Portable;

    use super::*;

    #[test]
    fn exchange_is_worth_what_best_play_on_the_square_wins() {
        for (fen, san, worth) in [
            ("4k3/8/8/3p4/8/8/8/3RK3 w - -", "Rxd5", 100),
            ("4k3/8/4p3/3p4/8/8/8/3RK3 w - -", "Rxd5", -400),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "Rxd5", 100),
            ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "Rxd5", -400),
            ("8/8/4k3/3p4/8/8/3R4/3RK3 w - -", "Rxd5", 100),
            ("8/8/4k3/3p4/8/8/8/3RK3 w - -", "Rxd5", -400),
            ("4k3/8/4p3/3n4/8/4N3/8/3QK3 w - -", "Nxd5", 100),
            ("3rk3/8/8/3pP3/8/8/8/3RK3 w - d6", "exd6", 100),
            ("r3k3/2P5/8/8/8/8/8/4K3 w - -", "c8=Q", -100),
            ("4k3/8/4p3/8/8/4N3/8/4K3 w - -", "Nd5", -300),
        ] {
            let position = Position::from_fen(fen).unwrap();
            let mv = position.parse_san(san).unwrap();
            let gains = |at| gains(Portable, &[100, 300, 300, 500, 900, 0], &position, mv, at);
            assert!(gains(worth) && !gains(worth + 1), "{san} in {fen}");
        }
    }
}
