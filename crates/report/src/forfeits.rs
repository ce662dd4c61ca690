//! Games that were lost other than over the board.

use serde_json::{Value, json};

/// One side's games that it lost on time, by a crash, by a stall and by an illegal move.
pub(crate) type Forfeits = [u64; 4];

pub(crate) fn forfeits_json([time, crash, stall, illegal_move]: Forfeits) -> Value {
    json!({"time": time, "crash": crash, "stall": stall, "illegal_move": illegal_move})
}
