//! `perft` and `bench`.

use std::time::Instant;

use rokade_chess::Position;
use serde_json::{Map, json};

use crate::args::tools::{BenchArgs, PerftArgs};
use crate::failure::{Failure, Result};
use crate::terminal::Output;

pub(super) fn perft(output: Output, args: &PerftArgs) -> Result {
    let position = args.fen.as_deref().map_or(Ok(Position::start()), Position::from_fen);
    let position = position.map_err(|error| Failure::usage(error).at("--fen"))?;
    let (started, chess960) = (Instant::now(), args.chess960 || position.is_chess960());
    let mut moves = Vec::new();
    if let Some(rest) = args.depth.checked_sub(1) {
        for &mv in position.legal_moves().iter() {
            moves.push((
                position.uci(mv, chess960).to_string(),
                rokade_chess::perft(&position.play(mv), rest),
            ));
        }
    }
    let seconds = started.elapsed().as_secs_f64();
    moves.sort();
    let nodes: u64 = if args.depth == 0 { 1 } else { moves.iter().map(|(_, nodes)| nodes).sum() };
    let by_move: Map<_, _> = moves.iter().map(|(mv, nodes)| (mv.clone(), json!(nodes))).collect();
    output.emit(
        || json!({"depth": args.depth, "nodes": nodes, "seconds": seconds, "moves": by_move}),
        || {
            moves.iter().map(|(mv, nodes)| format!("{mv}: {nodes}\n")).collect::<String>()
                + &format!("\n{nodes}")
        },
    )
}

pub(super) fn bench(output: Output, args: &BenchArgs) -> Result {
    let report = rokade_engine::bench(args.threads, None).map_err(Failure::usage)?;
    let (nodes, nps, seconds) = (report.nodes, report.nps(), report.elapsed.as_secs_f64());
    output.emit(
        || json!({"nodes": nodes, "nps": nps, "seconds": seconds, "threads": args.threads}),
        || format!("{nodes} nodes {nps} nps"),
    )
}
