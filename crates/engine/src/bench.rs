//! A fixed search whose node count identifies the engine's play, and whose time measures a machine.

use std::{
    fmt,
    time::{Duration, Instant},
};

use rokade_chess::{Game, Position, cpu::Backend};

use crate::{Control, Engine, EngineConfig, EngineError, Limits, ParamSet};

const DEFAULT_DEPTH: u8 = 15;

/// Openings, middlegames and endings: a FEN, or else the start position, and moves from it.
const POSITIONS: &[(&str, &str)] = &[
    ("", ""),
    ("", "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3 Na5 Bc2 c5 d4 Qc7"),
    ("", "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 g6 Be3 Bg7 f3 O-O Qd2 Nc6 Bc4 Bd7 O-O-O Rc8 Bb3 Ne5"),
    ("", "d4 Nf6 c4 g6 Nc3 Bg7 e4 d6 Nf3 O-O Be2 e5 O-O Nc6 d5 Ne7 Ne1 Nd7 Be3 f5 f3 f4 Bf2 g5"),
    ("", "d4 d5 c4 e6 Nc3 Nf6 cxd5 exd5 Bg5 c6 e3 Be7 Bd3 Nbd7 Qc2 O-O Nge2 Re8 O-O Nf8"),
    ("", "e4 e5 Nf3 Nc6 Bb5 Nf6 O-O Nxe4 d4 Nd6 Bxc6 dxc6 dxe5 Nf5 Qxd8 Kxd8 Nc3 Ke8 h3 h5"),
    ("r2q1rk1/1b2bpp1/p3pn1p/1p6/3P3B/1BN2Q2/PP3PPP/3RR1K1 w - - 0 18", ""),
    ("2r2rk1/p4ppp/1p1qpn2/8/2PP4/1Q3B2/P4PPP/2RR2K1 b - - 2 21", ""),
    ("3r2k1/1q3pb1/p2p2p1/1p1Pp2p/4P3/1P2BP1P/P2Q2PK/2R5 w - - 1 31", ""),
    ("r4k2/1pp2p1p/p1n3p1/3r4/3P1N2/1P3P2/P2R1KPP/3R4 b - - 3 27", ""),
    ("8/1p3pk1/p3b1p1/3p3p/1P1N1P1P/P3K1P1/8/8 w - - 4 40", ""),
    ("8/5pk1/R5p1/P6p/7P/r5P1/5PK1/8 b - - 0 44", ""),
    ("6k1/5p1p/1q4p1/3p4/1p1P4/1P2P1P1/2Q2PKP/8 w - - 2 38", ""),
    ("8/2k2p2/1p4p1/p1p4p/P1P2P1P/1P2K1P1/8/8 w - - 0 42", ""),
    ("8/5k2/2n2pp1/1p2p2p/1P2P2P/2B2PPB/5K2/3b4 w - - 6 47", ""),
    ("nrkbbqrn/pppppppp/8/8/8/8/PPPPPPPP/NRKBBQRN w GBgb - 0 1", "e4 e5 Nb3 Ng6 d3 d6"),
];

/// What [`bench()`] measured. It displays as `<nodes> nodes <nps> nps`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BenchReport {
    /// The nodes searched. With one thread it is the same on every machine.
    pub nodes: u64,
    /// The wall time of the searches.
    pub elapsed: Duration,
}

impl BenchReport {
    /// Nodes a second.
    pub fn nps(&self) -> u64 {
        (u128::from(self.nodes) * 1_000_000_000 / self.elapsed.as_nanos().max(1)) as u64
    }
}

impl fmt::Display for BenchReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} nodes {} nps", self.nodes, self.nps())
    }
}

/// Searches sixteen positions with the default parameters. Without a `depth` it takes about two
/// seconds; each ply less takes about a third off.
pub fn bench(threads: usize, depth: Option<u8>) -> Result<BenchReport, EngineError> {
    bench_on(Backend::current(), &ParamSet::default(), threads, depth.unwrap_or(DEFAULT_DEPTH))
}

/// The same searches with other parameters, on one thread.
pub fn bench_with(params: &ParamSet, depth: u8) -> Result<BenchReport, EngineError> {
    bench_on(Backend::current(), params, 1, depth)
}

fn bench_on(
    backend: Backend,
    params: &ParamSet,
    threads: usize,
    depth: u8,
) -> Result<BenchReport, EngineError> {
    // A short bench would spend its time faulting in the pages of a large table.
    let config = EngineConfig { threads, hash_mb: if depth < 10 { 1 } else { 16 } };
    let mut engine = Engine::with_backend(config, params, backend)?;
    let (limits, control) =
        (Limits { depth: Some(depth), ..Limits::default() }, Control::default());
    let games: Vec<_> = games().collect();
    let started = Instant::now();
    for game in &games {
        engine.new_game();
        engine.search(game, &limits, &control);
    }
    Ok(BenchReport { nodes: control.nodes(), elapsed: started.elapsed() })
}

pub(crate) fn games() -> impl Iterator<Item = Game> {
    POSITIONS.iter().map(|&(fen, moves)| {
        let start = if fen.is_empty() { Ok(Position::start()) } else { fen.parse() };
        let mut game = Game::new(start.expect("bench positions are valid"));
        for san in moves.split_ascii_whitespace() {
            let mv = game.position().parse_san(san).expect("bench moves are legal");
            game.try_play(mv).expect("a parsed move is legal");
        }
        game
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A change in this count is a change in play, and wants an SPRT.
    const NODES_AT_DEPTH_10: u64 = 168_647;

    #[test]
    fn every_backend_searches_the_same_pinned_tree() {
        for backend in Backend::available() {
            let nodes = bench_on(backend, &ParamSet::default(), 1, 10).unwrap().nodes;
            assert_eq!(nodes, NODES_AT_DEPTH_10, "{}", backend.name());
        }
    }

    /// The count is what `rokade-engine bench` printed in that version, and never changes.
    #[test]
    fn released_parameters_search_the_released_tree() {
        assert_eq!(bench_with(&ParamSet::v0_1(), 15).unwrap().nodes, 2_250_814);
    }
}
