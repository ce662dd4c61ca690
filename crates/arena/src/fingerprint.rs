use std::error::Error;
use std::sync::OnceLock;

use rokade_chess::{Game, Position};
use rokade_engine::{Control, ParamSet};

use crate::{Adjudication, Digest, Limit, PairSetup, Player, Table};

const BENCH_DEPTH: u8 = 5;
const VIRTUAL_NPS: u64 = 3000;

/// Start position, time control, resign rule and draw rule. The games cover a clock with periods,
/// Chess960 and an endgame, under rules that are quick to apply.
const GAMES: [[&str; 4]; 3] = [
    [
        "r1bqk2r/pp2bppp/2n1pn2/2pp4/2PP4/2N1PN2/PP2BPPP/R1BQK2R w KQkq - 2 7",
        "8/0.5+0.02",
        "2,300",
        "20,3,60",
    ],
    [
        "rk2nbqr/pppb1ppp/3p1n2/4p3/4P3/3P1N2/PPPB1PPP/RK2NBQR w KQkq - 0 5",
        "2+0.02",
        "3,400",
        "24,2,80",
    ],
    ["8/1p3pk1/p3r1p1/3R3p/1P3P1P/P3P1P1/5K2/8 w - - 0 36", "2+0.01", "3,600", "34,8,20"],
];

/// Identifies how this build plays, from a short bench and a few short virtual-clock games, so that
/// search, evaluation, clocks and adjudication all count. It is the same on every CPU, and is
/// computed once.
pub fn fingerprint() -> Digest {
    static FINGERPRINT: OnceLock<Digest> = OnceLock::new();
    // A build that cannot play gets a fingerprint that no working build shares.
    *FINGERPRINT.get_or_init(|| {
        Digest::of(&sample_of_play().unwrap_or_else(|error| error.to_string().into_bytes()))
    })
}

fn sample_of_play() -> Result<Vec<u8>, Box<dyn Error>> {
    let mut sample = rokade_engine::bench(1, Some(BENCH_DEPTH))?.nodes.to_le_bytes().to_vec();
    let mut table = Table::new();
    for [fen, control, resign, draw] in GAMES {
        let start = Position::from_fen(fen)?;
        let limit = Limit::VirtualClock { control: control.parse()?, nps: VIRTUAL_NPS };
        let player = Player::new(ParamSet::default(), limit);
        let setup = PairSetup {
            players: [&player, &player],
            chess960: start.is_chess960(),
            opening: &Game::new(start),
            adjudication: Adjudication {
                resign: Some(resign.parse()?),
                draw: Some(draw.parse()?),
                syzygy_pieces: None,
            },
        };
        sample.extend(table.play_game(&setup, &Control::default())?.encode());
    }
    Ok(sample)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fingerprint_comes_from_real_play_that_repeats() {
        let sample = sample_of_play().unwrap();
        assert!(sample.len() > 300, "the games are too short to tell builds apart");
        assert_eq!(fingerprint(), Digest::of(&sample));
    }
}
