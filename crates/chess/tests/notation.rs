//! Reading and writing FEN, SAN, UCI moves and the stored forms.

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use rokade_chess::{Position, SanError, perft};

const BUSY: &str = "r3k2r/pP1pqpb1/bn2pnp1/2pPN3/1p2P3/2N2Q1p/P1PBBPPP/R3K2R w KQkq c6 0 2";

fn position(fen: &str) -> Position {
    Position::from_fen(fen).unwrap()
}

#[test]
fn bad_fen_is_refused_with_its_reason() {
    for (fen, reason) in [
        ("", "4 to 6 fields"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 x", "not 7"),
        ("4k3/8/8/8/8/8/4K3 w - -", "7 ranks"),
        ("4k3/8/8/9/8/8/8/4K3 w - -", "rank 5 does not have 8 squares"),
        ("4k3/8/8/8/8/8/8/4K2 w - -", "rank 1 does not have 8 squares"),
        ("4k3/8/8/8/8/8/8/4K2X w - -", "'X' is not a piece"),
        ("4k3/8/8/8/8/8/8/4K3 \u{1b} - -", r"not `\u{1b}`"),
        ("4k3/8/8/8/8/8/8/4K2R w KK -", "not `KK`"),
        ("4k3/8/8/8/8/8/8/4K3 w - e9", "not `e9`"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "not `-1`"),
        ("4k3/8/8/8/8/8/8/3KK3 w - -", "White has 2 kings"),
        ("P3k3/8/8/8/8/8/8/4K3 w - -", "pawn cannot stand on a8"),
        ("4k3/8/8/8/8/8/PPPPPPPP/2QQK3 w - -", "White has more than eight pawns and promoted"),
        ("4k3/8/8/8/8/8/4R3/4K3 w - -", "Black is in check but it is not Black's move"),
        ("8/8/8/8/8/8/4k3/4K3 w - -", "Black is in check"),
        ("4k3/8/8/8/8/3n1n2/8/4K3 w - -", "all the checks on White's king"),
        ("4k3/8/8/8/8/8/8/r3K2r w - -", "all the checks on White's king"),
        ("4k3/8/8/8/8/8/8/4K3 w K -", "White's castling rights"),
        ("7r/4k3/8/8/8/8/8/4K3 w k -", "Black's castling rights"),
        ("4k3/8/8/8/8/8/8/4K1RR w GH -", "White's castling rights"),
        ("4k3/8/8/8/8/8/8/4K3 w - e6", "en passant square e6"),
    ] {
        let error = Position::from_fen(fen).unwrap_err().to_string();
        assert!(error.contains(reason), "{fen}: {error}");
    }
}

#[test]
fn en_passant_square_without_a_capture_is_dropped() {
    let board = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq";
    assert_eq!(position(&format!("{board} e3")), position(&format!("{board} -")));
}

#[test]
fn chess960_rights_read_the_same_in_either_spelling() {
    let board = "bqnbnrkr/pppppppp/8/8/8/8/PPPPPPPP/BQNBNRKR w";
    let shredder = position(&format!("{board} HFhf -"));
    assert_eq!(shredder.to_string(), format!("{board} KQkq - 0 1"));
    assert_eq!(shredder, position(&format!("{board} KQkq -")));
    assert!(shredder.is_chess960() && !Position::start().is_chess960());

    let inner_rook = "4k3/8/8/8/8/8/8/4K1RR w G - 0 1";
    assert_eq!(position(inner_rook).to_string(), inner_rook);
}

#[test]
fn everyday_spellings_of_a_move_are_read() {
    let position = position(BUSY);
    for (text, san) in [
        ("0-0", "O-O"),
        ("0-0-0+", "O-O-O"),
        ("b8Q", "b8=Q+"),
        ("ba8=n", "bxa8=N"),
        ("Nxf7!?", "Nxf7"),
        ("Ne5-g4", "Ng4"),
        ("a2a4", "a4"),
        ("dxc6e.p.", "dxc6"),
    ] {
        assert_eq!(position.san(position.parse_san(text).unwrap()).to_string(), san);
    }
}

#[test]
fn bad_san_says_what_is_wrong() {
    let position = position("4k3/P7/8/8/8/8/8/1N2KN2 w - -");
    assert_eq!(position.parse_san("Ka1").unwrap_err().to_string(), "Ka1 is not legal here");
    assert!(matches!(position.parse_san("a8"), Err(SanError::Illegal(_))));
    assert!(matches!(position.parse_san("Nd2"), Err(SanError::Ambiguous(_))));
    assert!(matches!(position.parse_san("a8=K"), Err(SanError::Syntax(_))));
}

#[test]
fn uci_castling_depends_on_the_variant() {
    let position = position(BUSY);
    let mv = position.parse_san("O-O").unwrap();
    assert_eq!(position.uci(mv, false).to_string(), "e1g1");
    assert_eq!(position.uci(mv, true).to_string(), "e1h1");
}

#[test]
fn stored_forms_never_change() {
    let position = position(BUSY);
    let packed: String = position.pack().iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(packed, "91fda4121c737b915606200200418880109a9888808ceaed002a000000000200");
    assert_eq!(position.key(), 0xDBB6_4A6B_D15D_3077);
    let bits = ["a3", "O-O", "dxc6", "b8=Q"].map(|san| position.parse_san(san).unwrap().to_bits());
    assert_eq!(bits, [0x0408, 0x11C4, 0x2AA3, 0x7E71]);
}

#[test]
fn garbled_text_is_refused_or_gives_something_playable() {
    let alphabet: Vec<_> = "pnbrqkPNBRQKacdefgh0123456789/ -xO=+é♞\0".chars().collect();
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut garble = |text: &str| {
        let mut letters: Vec<_> = text.chars().collect();
        for _ in 0..=rng.next_u32() % 3 {
            let at = rng.next_u32() as usize % letters.len();
            let letter = alphabet[rng.next_u32() as usize % alphabet.len()];
            match rng.next_u32() % 6 {
                0 => letters.insert(at, letter),
                1 => _ = letters.remove(at),
                _ => letters[at] = letter,
            }
        }
        String::from_iter(letters)
    };
    let busy = position(BUSY);
    for _ in 0..20_000 {
        if let Ok(position) = Position::from_fen(&garble(BUSY)) {
            assert_eq!(position.to_string().parse().as_ref(), Ok(&position));
            assert!(perft(&position, 2) <= 218 * 218);
        }
        assert!(busy.parse_san(&garble("bxa8=Q+")).ok().is_none_or(|mv| busy.is_legal(mv)));
        assert!(busy.parse_uci(&garble("b7a8q")).ok().is_none_or(|mv| busy.is_legal(mv)));
    }
}

#[test]
fn damaged_bytes_are_refused_or_are_another_packed_position() {
    let packed = position(BUSY).pack();
    for (at, byte) in (0..32).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
        let mut bytes = packed;
        bytes[at] = byte;
        if let Ok(position) = Position::unpack(&bytes) {
            assert_eq!(position.to_string().parse::<Position>().unwrap().pack(), bytes);
        }
    }
    assert!(Position::unpack(&[0; 32]).is_err() && Position::unpack(&[0xFF; 32]).is_err());
}
