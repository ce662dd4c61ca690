use std::error::Error;
use std::sync::OnceLock;

use rokade_chess::{Game, Position};
use rokade_engine::{Control, ParamSet, bench_with};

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

/// The fingerprint of version 0.1.0.
const V0_1: &str = "83c7be823898cf142aa6ebb5103b9021ea9dd24763feb5d5aba48d0265a8b268";

/// Identifies how this build plays, from a short bench and a few short virtual-clock games, so that
/// search, evaluation, clocks and adjudication all count. It is the same on every CPU, and is
/// computed once.
pub fn fingerprint() -> Digest {
    static FINGERPRINT: OnceLock<Digest> = OnceLock::new();
    *FINGERPRINT.get_or_init(|| {
        digest(sample_of_play(&ParamSet::default()).and_then(|mut sample| {
            // Builds of one fingerprint stand in for each other in an earlier version's runs too.
            sample.extend(bench_with(&ParamSet::v0_1(), BENCH_DEPTH)?.nodes.to_le_bytes());
            Ok(sample)
        }))
    })
}

/// Whether this build plays a run as the build of that fingerprint does, given the parameters that
/// the run [pinned](ParamSet::from_pinned). For an earlier version's, it plays that sample to see.
pub fn reproduces(theirs: Digest) -> bool {
    static AS_V0_1: OnceLock<Digest> = OnceLock::new();
    let as_v0_1 = || *AS_V0_1.get_or_init(|| digest(sample_of_play(&ParamSet::v0_1())));
    theirs == fingerprint() || theirs.to_string() == V0_1 && theirs == as_v0_1()
}

/// A build that cannot play gets a fingerprint that no working build shares.
fn digest(sample: Result<Vec<u8>, Box<dyn Error>>) -> Digest {
    Digest::of(&sample.unwrap_or_else(|error| error.to_string().into_bytes()))
}

fn sample_of_play(params: &ParamSet) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut sample = bench_with(params, BENCH_DEPTH)?.nodes.to_le_bytes().to_vec();
    let mut table = Table::new();
    for [fen, control, resign, draw] in GAMES {
        let start = Position::from_fen(fen)?;
        let limit = Limit::VirtualClock { control: control.parse()?, nps: VIRTUAL_NPS };
        let player = Player::new(params.clone(), limit);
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
        let mut sample = sample_of_play(&ParamSet::default()).unwrap();
        assert!(sample.len() > 300, "the games are too short to tell builds apart");
        sample.extend(bench_with(&ParamSet::v0_1(), BENCH_DEPTH).unwrap().nodes.to_le_bytes());
        assert_eq!(fingerprint(), Digest::of(&sample));
    }

    #[test]
    fn this_build_plays_as_itself_and_as_the_release_and_no_other() {
        assert_eq!(digest(sample_of_play(&ParamSet::v0_1())).to_string(), V0_1);
        assert!(reproduces(fingerprint()) && reproduces(V0_1.parse().unwrap()));
        assert!(!reproduces(Digest::of(b"another build")));
    }
}
