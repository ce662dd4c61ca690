//! Each term of the evaluation on a position that shows it, and the endings that it must know.

use rokade_chess::{Color, Outcome};
use rokade_engine::{params, trace::Tracer};

use super::*;

/// A board and the side to move, and then weights with how often they count for White less Black.
type Case = (&'static str, &'static str);

const PAWNS: &[Case] = &[
    ("4k3/8/8/8/8/P7/P7/4K3 w", "pawns.doubled=1 pawns.doubled_isolated=1 pawns.isolated=2"),
    ("4k3/8/8/8/8/P7/P7/4K3 w", "pawns.exposed=2 passed.rank.3=1 passed.rank.2=0 passed.file.a=1"),
    ("4k3/8/8/2p5/2P5/3P4/8/4K3 w", "pawns.backward=1 pawns.guarded=1 pawns.connected.4=1"),
    ("4k3/8/8/2p5/2P5/3P4/8/4K3 w", "pawns.candidate.3=0 pawns.phalanx.4=0"),
    ("4k3/p7/8/PP6/8/8/8/4K3 w", "pawns.phalanx.5=2 pawns.candidate.5=1"),
    ("4k3/8/4p3/4P3/8/8/8/4K3 w", "pawns.rammed.5=1"),
];

const PASSED_PAWNS: &[Case] = &[
    ("7k/8/8/2PP4/8/8/8/K2R4 w", "passed.connected.5=2 passed.safe_step.5=2 passed.own_rook=1"),
    ("7k/8/8/2PP4/8/8/8/K2R4 w", "passed.defended_step.5=2 passed.free_path.5=2"),
    ("8/3k4/8/3P4/8/8/3r4/K7 w", "passed.enemy_rook=1 passed.safe_step.5=0 passed.free_path.5=0"),
    ("8/3k4/8/3P4/8/8/3r4/K7 w", "passed.own_king.5=5 passed.enemy_king.5=1"),
    ("3k4/3P4/8/8/8/8/8/K7 w", "passed.blocked.7=1"),
    ("8/8/8/P3k3/8/8/8/K7 w", "passed.unstoppable=1"),
    ("8/8/8/P3k3/8/8/8/K7 b", "passed.unstoppable=0"),
    ("8/8/8/P3k3/8/8/8/K6n w", "passed.unstoppable=0"),
    ("8/8/8/8/8/8/P6k/K7 b", "passed.unstoppable=1"),
    ("8/8/8/8/8/8/P5k1/K7 b", "passed.unstoppable=0"),
];

const PIECES: &[Case] = &[
    ("4k3/p7/8/3NB3/3PP3/8/8/4K3 w", "pieces.knight_outpost=1 pieces.bishop_outpost=1"),
    ("4k3/p7/8/3NB3/3PP3/8/8/4K3 w", "pieces.bishop_pawns=1 pieces.bishop_blocked_pawns=1"),
    ("4k3/p7/8/3NB3/3PP3/8/8/4K3 w", "pieces.bishop_enemy_pawns=1 pieces.bishop_centre=1"),
    ("4k3/2p5/8/3N4/4P3/8/8/4K3 w", "pieces.knight_outpost=0"),
    ("4k3/p7/8/8/4P3/2N5/1P6/1B2K3 w", "pieces.outpost_in_reach=1 pieces.behind_pawn.bishop=1"),
    ("4k3/p7/8/8/8/8/1P6/NN2K3 w", "pieces.behind_pawn.knight=1 imbalance.knight_pair=1"),
    ("4k3/p7/8/8/8/8/8/N3K3 w", "pieces.own_king.knight=1 pieces.enemy_king.knight=2"),
    ("4k3/1R6/8/p7/P7/8/8/R3K3 w", "pieces.rook_closed_file=1 pieces.rook_open_file=1"),
    ("4k3/1R6/8/p7/P7/8/8/R3K3 w", "pieces.rook_seventh=1 pieces.rooks_connected=0"),
    ("4k3/p7/8/8/8/8/8/RR2K3 w", "pieces.rooks_connected=2 pieces.rook_half_open_file=1"),
    ("4k3/p7/8/8/8/8/8/RR2K3 w", "imbalance.rook_pair=1 mobility.rook.9=2"),
    ("4k3/8/4p3/4P3/8/8/8/1N2K3 w", "imbalance.rammed_pawns.knight=1"),
    ("4k3/8/4p3/4P3/8/8/8/1N2K3 w", "imbalance.own_pawns.knight=-4"),
    ("4k3/p7/8/4P3/8/8/8/4K3 w", "space.behind_pawns=3"),
    ("4k3/p7/8/8/8/8/8/1R2K3 w", "space.contested=-1"),
];

const KINGS: &[Case] = &[
    ("k7/8/8/8/5p1p/7P/5PP1/6K1 w", "king.cover.c2=1 king.cover.b2=1 king.cover.a3=1"),
    ("k7/8/8/8/5p1p/7P/5PP1/6K1 w", "king.storm.c4=1 king.storm.a4=0 king.blocked_storm.4=1"),
    ("k7/8/8/8/5p1p/7P/5PP1/6K1 w", "king.nearest_pawn.own=-4 king.nearest_pawn.enemy=-3"),
    ("k7/p7/8/8/8/8/P7/7K w", "king.file.no_own_pawn=1 king.file.no_enemy_pawn=1"),
    ("6k1/5ppp/8/6NQ/8/8/8/K3R3 w", "king.attackers.2=1 king.zone_attack.queen=4"),
    ("6k1/5ppp/8/6NQ/8/8/8/K3R3 w", "king.weak_squares=2 king.open_lines=7"),
    ("6k1/5ppp/8/6NQ/8/8/8/K3R3 w", "king.safe_check.queen=1 king.safe_check.rook=1"),
    // The danger is 11: two attackers, six attacks, two weak squares and two kinds of safe check.
    ("6k1/5ppp/8/6NQ/8/8/8/K3R3 w", "king.danger.attackers=5 king.danger.zone_attack=16"),
    ("6k1/5ppp/8/6NQ/8/8/8/K3R3 w", "king.danger.weak_squares=5 king.danger.safe_check.rook=2"),
    ("6k1/5ppp/8/6NQ/8/8/8/K3R3 w", "king.danger.open_lines=19 king.danger.escapes=5"),
    ("5nk1/8/8/8/8/8/8/K6Q w", "king.danger.defenders=3"),
    ("k7/p7/8/8/8/8/8/1R5K w", "king.flank_attack=5 king.flank_defence=2"),
    ("k7/p7/8/8/8/8/8/1R5K w", "king.unsafe_check.rook=1 king.safe_check.rook=0"),
    ("4k3/4n3/8/8/8/8/8/K3R3 w", "king.pin.knight=1"),
    ("4k3/4n3/4p3/8/8/8/8/K3R3 w", "king.pin.knight=0 king.pin.pawn=0"),
    ("4k3/p7/8/8/4N3/8/8/K3R3 w", "king.discovered_check=1"),
];

const THREATS: &[Case] = &[
    ("7k/8/8/2n1r3/3P4/2P5/8/K7 w", "threats.pawn_on.knight=1 threats.pawn_on.rook=1"),
    ("7k/8/8/2n1r3/3P4/2P5/8/K7 w", "threats.by_pawn=2 threats.several=1"),
    ("7k/8/2r5/8/3N4/8/8/K7 w", "threats.knight_on.rook=1 threats.by_minor=1 threats.hanging=1"),
    ("7k/8/2p5/8/8/8/6B1/K7 w", "threats.bishop_on.pawn=1 threats.hanging_pawn=1"),
    ("7k/8/2b5/8/8/8/8/K1R5 w", "threats.rook_on.bishop=1 threats.several=0"),
    ("7k/1p6/2b5/8/8/8/8/K1R5 w", "threats.rook_on.bishop=0 threats.hanging=0"),
    ("7k/8/2n5/8/8/8/8/K1Q5 w", "threats.queen_on.knight=1"),
    ("7k/8/8/8/8/8/1n5P/K7 w", "threats.king_on.knight=1"),
    ("7k/8/8/2n1b3/8/4P3/3P4/1K6 w", "threats.pawn_push=2"),
    ("7k/8/8/2n1b3/8/8/3P4/1K6 w", "threats.pawn_push=0"),
    ("7k/8/8/3q4/8/8/4N2P/1K6 w", "threats.next_on_queen.knight=2"),
];

const LEADS: &[Case] = &[
    ("4k3/r4p2/8/8/8/8/R4PP1/4K3 w", "endgame.lead.pawns.2=1 endgame.lead.one_wing=1"),
    ("4k3/r4p2/8/8/8/8/R4PP1/4K3 w", "endgame.lead.rook_ending=1"),
    ("4k3/r4p2/8/8/8/8/R4P2/4K3 w", "endgame.lead.rook_ending=0"),
    ("4k3/p7/8/8/8/8/P6P/4K3 w", "endgame.lead.pawn_ending=1 endgame.lead.one_wing=0"),
    ("2b1k3/pp6/8/8/8/8/P7/2B1K3 w", "endgame.lead.opposite_bishops=-1"),
];

const PLACES: &[Case] = &[
    ("k7/8/8/5N2/8/8/8/6K1 w", "wing.own.knight.c5=1 wing.enemy.knight.c5=0"),
    ("6k1/8/8/5N2/8/8/8/K7 w", "wing.own.knight.c5=0 wing.enemy.knight.c5=1"),
    ("6k1/p7/8/5N2/8/8/8/K7 w", "near.enemy_king.knight.side1.front3=1 pieces.forward.knight=4"),
    (
        "8/8/1P6/8/2k5/8/8/7K w",
        "near.enemy_king.passed.side1.back2=1 near.own_king.pawn.side4.front5=1",
    ),
    (
        "7k/8/8/8/1PP5/P7/8/7K w",
        "pawns.phalanx_at.c4=1 pawns.guarded_at.b4=1 pawns.unopposed_at.a3=1",
    ),
    ("7k/8/8/2p5/2P5/3P4/8/7K w", "pawns.backward_at.d3=1 pawns.isolated_at.c4=-1"),
    ("7k/8/3p4/2P5/8/2P5/8/7K w", "pawns.lever.5=1 pawns.doubled_file.c=1"),
    (
        "7k/8/2p5/3p4/5N2/8/6B1/K7 w",
        "pieces.knight_hole=1 pieces.bishop_walls=1 pieces.unguarded.knight=1",
    ),
    ("7k/8/3r4/2P5/8/8/8/K7 w", "mover.passed.5=0 passed.attacked.5=0"),
    ("7k/8/8/2P3r1/8/8/8/K7 w", "mover.passed.5=1 passed.attacked.5=1"),
    (
        "6k1/5ppp/8/6NQ/8/8/8/K3R3 w",
        "mover.safe_check.rook=1 king.contact_check=1 king.more_checks.queen=1",
    ),
    ("6k1/5ppp/8/6NQ/8/8/8/K3R3 b", "mover.safe_check.rook=0 king.danger.pawns=8"),
    ("k7/3q4/8/3n4/8/8/7P/3R3K w", "threats.queen_line=1"),
];

const COMPANY: &[Case] = &[
    ("3qk3/p7/8/8/8/8/8/RN2K3 w", "imbalance.with_rook.knight=1 imbalance.against_queen.rook=1"),
    ("3qk3/p7/8/8/8/8/8/RN2K3 w", "imbalance.enemy_pawns.rook=-4 imbalance.pawn_count.1=-1"),
    (
        "4k3/p7/8/8/8/8/8/1BB1K3 w",
        "imbalance.bishop_pair.unopposed=1 imbalance.bishop_pair.pawns=-9",
    ),
    ("4k3/r7/8/8/8/8/R4PP1/4K3 w", "endgame.margin.pawns.2=2 endgame.margin.ending.rook=2"),
    ("4k3/8/4K3/4P3/8/8/8/8 w", "endgame.known.pawn_wins=1"),
    ("k7/8/8/8/8/8/8/1BN1K3 w", "endgame.known.bishop_corner=2 endgame.known.knight_approach=0"),
];

fn position(board: &str) -> Position {
    format!("{board} - -").parse().unwrap()
}

fn count(tracer: &mut Tracer, board: &str, name: &str) -> i32 {
    let middlegame = format!("{name}.mg");
    let weight = params::all().iter().position(|info| info.name == middlegame).expect(name) / 2;
    let coefficients = tracer.trace(&position(board)).coefficients;
    coefficients.iter().find(|c| c.weight == weight).map_or(0, |c| c.count)
}

/// The board with files a and h swapped.
fn mirrored(board: &str) -> String {
    let (ranks, side) = board.split_once(' ').unwrap();
    let ranks: Vec<String> = ranks.split('/').map(|rank| rank.chars().rev().collect()).collect();
    format!("{} {side}", ranks.join("/"))
}

/// The board with the colours swapped.
fn swapped(board: &str) -> String {
    let (ranks, side) = board.split_once(' ').unwrap();
    let swap =
        |c: char| if c.is_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() };
    let ranks: Vec<String> =
        ranks.rsplit('/').map(|rank| rank.chars().map(swap).collect()).collect();
    format!("{} {}", ranks.join("/"), if side == "w" { 'b' } else { 'w' })
}

#[test]
fn each_term_counts_alike_for_both_colours_and_on_both_wings() {
    let (mut tracer, mut wrong) = (Tracer::new(&ParamSet::default()), Vec::new());
    for (board, expected) in
        [PAWNS, PASSED_PAWNS, PIECES, KINGS, THREATS, LEADS, PLACES, COMPANY].concat()
    {
        for (name, times) in expected.split(' ').map(|pair| pair.split_once('=').unwrap()) {
            let times: i32 = times.parse().unwrap();
            let found = [board, &mirrored(board), &swapped(board)]
                .map(|board| count(&mut tracer, board, name));
            if found != [times, times, -times] {
                wrong.push(format!("{board}: {name} counts {found:?}, not {times}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn drawish_endings_are_discounted() {
    let discounts = [("endgame.discount.no_pawns", 90), ("endgame.discount.opposite_bishops", 40)];
    let mut tracer = Tracer::new(&ParamSet::from_pinned(discounts).unwrap().0);
    for (board, kept, ending) in [
        ("4k3/r7/8/8/8/8/R7/2B1K3 w", 10, "rook and bishop against rook"),
        ("4k3/8/8/8/8/8/8/NN2K3 w", 10, "two knights"),
        ("4k3/r7/8/8/8/8/8/3QK3 w", 100, "queen against rook"),
        ("1k6/8/8/P7/8/8/8/2B1K3 w", 10, "the wrong bishop"),
        ("1k6/8/8/P7/8/8/8/1B2K3 w", 100, "the right bishop"),
        ("7k/8/8/P7/8/8/8/2B1K3 w", 100, "the wrong bishop, with the king far away"),
        ("1k6/8/8/P7/P7/8/8/4K3 w", 10, "rook's pawns"),
        ("1k6/8/8/1P6/8/8/8/4K3 w", 100, "a knight's pawn"),
        ("2b1k3/p7/8/8/8/8/PP6/2B1K3 w", 60, "opposite bishops"),
        ("4k3/r7/8/8/8/8/R4P2/4K3 w", 70, "rooks and one pawn"),
        ("4k3/r7/8/8/8/8/R2PPPPP/4K3 w", 100, "rooks and five pawns"),
    ] {
        for (board, better) in [(board, 0), (&mirrored(board), 0), (&swapped(board), 1)] {
            let percent = tracer.trace(&position(board)).taper.percent[better];
            assert_eq!(percent, kept, "{ending}: {board}");
        }
    }
}

#[test]
fn known_draws_keep_next_to_nothing_and_the_wins_beside_them_keep_all() {
    let discounts =
        [("no_pawns", 0), ("opposite_bishops", 0), ("drawn", 100), ("hope", 4), ("blockade", 50)];
    let discounts = discounts.map(|(name, value)| (format!("endgame.discount.{name}"), value));
    let mut tracer = Tracer::new(&ParamSet::from_stored(discounts).unwrap().0);
    for (board, kept, ending) in [
        ("4k3/8/8/8/8/8/8/NN2K3 w", 0, "two knights"),
        ("4k3/7p/8/8/8/8/8/NN2K3 w", 100, "two knights against a pawn"),
        ("4k3/b7/8/8/8/8/R7/4K3 w", 4, "rook against bishop"),
        ("4k3/r7/8/8/8/8/8/3QK3 w", 100, "queen against rook"),
        ("4k3/n7/8/8/8/8/8/1NB1K3 w", 4, "two minor pieces against one"),
        ("4k3/n7/8/8/8/8/8/1BB1K3 w", 100, "two bishops against a knight"),
        ("4k3/8/4P3/4K3/8/8/8/8 w", 0, "a king behind its pawn"),
        ("4k3/8/4K3/4P3/8/8/8/8 w", 100, "a king ahead of its pawn"),
        ("8/4k3/8/4K3/4P3/8/8/8 w", 0, "the defender has the opposition"),
        ("8/4k3/8/4K3/4P3/8/8/8 b", 100, "the attacker has the opposition"),
        ("3k4/8/8/P7/8/8/8/2B1K3 w", 0, "the wrong bishop, with the king in time"),
        ("7k/8/8/P7/8/8/8/2B1K3 w", 100, "the wrong bishop, with the king too late"),
        ("k7/1p6/8/P7/8/8/8/2B1K3 w", 100, "the wrong bishop, with a pawn to take"),
        ("7k/8/8/2P5/8/7b/8/2B1K3 w", 0, "opposite bishops, with the path guarded"),
        ("7k/8/8/2P5/8/8/8/1bB1K3 w", 100, "opposite bishops, with the path free"),
        ("4k3/r7/8/4P3/8/8/7R/4K3 w", 50, "rooks, with the king in the way"),
        ("7k/r7/8/4P3/8/8/1R6/4K3 w", 100, "rooks, with the king away"),
    ] {
        for (board, better) in [(board, 0), (&mirrored(board), 0), (&swapped(board), 1)] {
            let percent = tracer.trace(&position(board)).taper.percent[better];
            assert_eq!(percent, kept, "{ending}: {board}");
        }
    }
}

#[test]
fn queen_rook_or_two_bishops_mate_a_bare_king_within_fifty_moves() {
    for board in [
        "8/8/8/4k3/8/8/8/KQ6 b",
        "Q7/8/8/2k5/8/8/8/4K3 b",
        "8/8/8/4k3/8/8/8/KR6 b",
        "7K/8/8/8/3k4/8/8/6R1 b",
        "8/8/8/4k3/8/8/8/KBB5 b",
        "7K/8/8/8/4k3/8/8/5BB1 b",
        "BB6/8/8/2k5/8/8/8/4K3 b",
    ] {
        for (board, winner) in [(board, Color::White), (&swapped(board), Color::Black)] {
            let mut game = Game::new(position(board));
            play(&mut engine(), &mut game, nodes(10_000), 100);
            assert_eq!(game.outcome(), Some(Outcome::Checkmate { winner }), "{board}");
        }
    }
}
