//! The parameters that are single numbers: the margins of the search, and the evaluation's discounts.
//!
//! A heuristic that can hide a mate needs a `min_depth` or a `max_depth` whose range can turn it
//! off: `go mate` relies on those names.

use super::ParamInfo;

/// Declares each knob as `field = "name", default, min..=max, step, "description";`.
macro_rules! knobs {
    ($($field:ident = $name:literal, $default:literal, $min:literal..=$max:literal, $step:literal,
       $description:literal;)*) => {
        pub(super) const DECLARED: &[ParamInfo] = &[$(ParamInfo {
            name: $name,
            default: $default,
            min: $min,
            max: $max,
            step: $step,
            description: $description,
        }),*];

        /// The knobs' values, where the search reads them.
        #[derive(Clone, Debug)]
        pub(crate) struct Knobs {
            $(#[doc = $description] pub $field: i32,)*
        }

        impl Knobs {
            /// `values` are in the order of the declarations.
            pub(super) fn new(values: &[i32]) -> Self {
                let mut values = values.iter().copied();
                Self { $($field: values.next().unwrap_or($default),)* }
            }
        }
    };
}

knobs! {
    discount_opposite_bishops = "endgame.discount.opposite_bishops", 60, 0..=100, 6,
        "Percent taken off the evaluation with only pawns and bishops of opposite colours";
    discount_no_pawns = "endgame.discount.no_pawns", 91, 0..=100, 6,
        "Percent taken off when the better side has no pawn and is at most a minor piece ahead";
    discount_drawn = "endgame.discount.drawn", 100, 0..=100, 6,
        "Percent taken off in an ending that is known to be drawn";
    discount_hope = "endgame.discount.hope", 4, 0..=30, 1,
        "Percent that is kept after all in a drawn ending without pawns, where a piece may be trapped";
    discount_blockade = "endgame.discount.blockade", 70, 0..=100, 8,
        "Percent taken off when the king stands in the way of the last pawn, with no lead in pieces";

    aspiration_depth = "search.aspiration.min_depth", 4, 2..=100, 1,
        "The first iteration that starts with a narrow window";
    aspiration_window = "search.aspiration.window", 11, 1..=500, 4,
        "Centipawns on each side of the last score in the first window";
    aspiration_growth = "search.aspiration.growth", 70, 10..=400, 12,
        "Percent by which the window widens after each failure";
    aspiration_reduction = "search.aspiration.reduction", 2, 0..=6, 1,
        "The most plies that an iteration loses, one each time that it fails high";

    reverse_futility_depth = "search.reverse_futility.max_depth", 7, 0..=20, 1,
        "The greatest depth at which an evaluation far above beta ends a node";
    reverse_futility_margin = "search.reverse_futility.margin", 80, 0..=1000, 10,
        "Centipawns above beta needed for each ply of depth";
    reverse_futility_improving = "search.reverse_futility.improving", 62, 0..=500, 10,
        "Centipawns off that margin when the evaluation is rising";
    reverse_futility_worsening = "search.reverse_futility.worsening", 15, 0..=500, 8,
        "Centipawns off that margin when the last move made things worse for its side";

    razoring_depth = "search.razoring.max_depth", 2, 0..=10, 1,
        "The greatest depth at which an evaluation far below alpha leads to quiescence";
    razoring_margin = "search.razoring.margin", 300, 0..=1000, 25,
        "Centipawns below alpha needed for each ply of depth";

    null_move_depth = "search.null_move.min_depth", 3, 1..=100, 1,
        "The least depth at which a pass is tried";
    null_move_reduction = "search.null_move.reduction", 360, 100..=800, 35,
        "Hundredths of a ply by which the search after a pass is shallower";
    null_move_per_depth = "search.null_move.per_depth", 32, 0..=100, 4,
        "Further hundredths of a ply for each ply of depth";
    null_move_per_pawn = "search.null_move.per_pawn", 75, 0..=200, 8,
        "Further hundredths of a ply for each 100 centipawns above beta, up to 600";
    null_move_cut_only = "search.null_move.cut_only", 1, 0..=1, 1,
        "With 1, a pass is tried only where a cut-off is expected";

    probcut_depth = "search.probcut.min_depth", 5, 2..=100, 1,
        "The least depth at which a capture far above beta in a shallow search ends a node";
    probcut_margin = "search.probcut.margin", 150, 20..=1000, 15,
        "Centipawns above beta that the capture needs";
    probcut_reduction = "search.probcut.reduction", 4, 2..=8, 1,
        "Plies by which that search is shallower";

    no_hash_move_depth = "search.no_hash_move.min_depth", 5, 2..=100, 1,
        "The least depth at which a node with no move in the table loses a ply";
    hindsight_deeper = "search.hindsight.deeper", 3, 0..=10, 1,
        "The least reduction of which a move gets a ply back if it raised the evaluation; 0 for never";
    repetition_ahead = "search.repetition.ahead", 1, 0..=1, 1,
        "With 1, a side that can repeat a position of the search has at least a draw";
    check_extension_depth = "search.check_extension.max_depth", 100, 0..=100, 4,
        "The greatest depth at which a check that loses no material gains a ply";

    singular_depth = "search.singular.min_depth", 6, 4..=100, 1,
        "The least depth at which the table's move gains a ply if no other comes near it";
    singular_table_depth = "search.singular.table_depth", 3, 0..=8, 1,
        "Plies by which the table's value may be shallower than the node";
    singular_margin = "search.singular.margin", 140, 10..=600, 20,
        "Hundredths of a centipawn for each ply of depth by which all other moves must be worse";
    singular_double_margin = "search.singular.double_margin", 15, 0..=500, 5,
        "Further centipawns for a second ply";
    singular_double_room = "search.singular.double_room", 5, 0..=16, 1,
        "Plies beyond the iteration at which a line gets no more second plies";
    singular_negative = "search.singular.negative", 1, 0..=2, 1,
        "Plies that the table's move loses if it has a rival and a cut-off is likely";
    singular_negative_cut = "search.singular.negative_cut", 1, 0..=2, 1,
        "Further plies where a cut-off is expected";
    singular_triple_margin = "search.singular.triple_margin", 70, 0..=500, 12,
        "Further centipawns for a third ply for a quiet move; 0 for never";
    lifeline_depth = "search.lifeline.max_depth", 5, 0..=20, 1,
        "The greatest depth at which a move that has cut off far below alpha gains a ply untested";
    lifeline_margin = "search.lifeline.margin", 20, 0..=500, 8,
        "Centipawns by which the evaluation must be below alpha";

    late_move_depth = "search.late_move.max_depth", 8, 0..=20, 1,
        "The greatest depth at which late quiet moves are skipped";
    late_move_base = "search.late_move.base", 3, 1..=60, 1,
        "Moves searched before quiet ones are skipped";
    late_move_growth = "search.late_move.growth", 52, 0..=400, 8,
        "Further moves, in percent of the squared depth; twice that when the evaluation is rising";

    futility_depth = "search.futility.max_depth", 8, 0..=20, 1,
        "The greatest depth at which quiet moves are skipped far below alpha";
    futility_base = "search.futility.base", 24, 0..=1000, 12,
        "Centipawns that a quiet move may gain";
    futility_margin = "search.futility.margin", 51, 0..=500, 10,
        "Further centipawns for each ply that it is likely to get";
    futility_check_depth = "search.futility.check_depth", 2, 1..=21, 1,
        "The least depth at which a quiet check is searched however far below alpha";

    bad_history_depth = "search.bad_history.max_depth", 4, 0..=20, 1,
        "The greatest depth at which quiet moves with a bad history are skipped";
    bad_history_margin = "search.bad_history.margin", 3000, 0..=30000, 400,
        "History below zero needed for each ply of depth";

    see_depth = "search.see.max_depth", 7, 0..=20, 1,
        "The greatest depth at which moves that lose material are skipped";
    see_quiet_margin = "search.see.quiet_margin", 52, 0..=500, 8,
        "Centipawns that a quiet move may lose for each ply that it is likely to get";
    see_capture_margin = "search.see.capture_margin", 100, 0..=500, 10,
        "Centipawns that a capture may lose for each ply of depth";
    see_pawn = "search.see.pawn", 100, 33..=200, 8, "A pawn's value in exchanges";
    see_knight = "search.see.knight", 320, 100..=600, 15, "A knight's value in exchanges";
    see_bishop = "search.see.bishop", 320, 100..=600, 15, "A bishop's value in exchanges";
    see_rook = "search.see.rook", 500, 166..=1000, 20, "A rook's value in exchanges";
    see_queen = "search.see.queen", 950, 300..=1800, 30, "A queen's value in exchanges";

    lmr_depth = "search.lmr.min_depth", 3, 2..=100, 1,
        "The least depth at which late moves are reduced";
    lmr_base = "search.lmr.base", 132, -200..=300, 12,
        "Hundredths of a ply by which every late move is reduced";
    lmr_scale = "search.lmr.scale", 20, 0..=100, 2,
        "Further hundredths of a ply, times log2 of the depth and log2 of the move's number";
    lmr_pv = "search.lmr.pv", 45, 0..=300, 15,
        "Hundredths of a ply less on the principal variation";
    lmr_was_pv = "search.lmr.was_pv", 105, 0..=300, 15,
        "Hundredths of a ply less in a position that is or was on the principal variation";
    lmr_good_capture = "search.lmr.good_capture", 120, 0..=600, 20,
        "Hundredths of a ply less for a capture or promotion that loses no material";
    lmr_check = "search.lmr.check", 115, 0..=300, 15, "Hundredths of a ply less for a check";
    lmr_cut_node = "search.lmr.cut_node", 155, 0..=300, 15,
        "Hundredths of a ply more where a cut-off is expected";
    lmr_not_improving = "search.lmr.not_improving", 60, 0..=300, 15,
        "Hundredths of a ply more when the evaluation is not rising";
    lmr_noisy_hash_move = "search.lmr.noisy_hash_move", 60, 0..=300, 15,
        "Hundredths of a ply more for a quiet move when the table's move is not quiet";
    lmr_refuted = "search.lmr.refuted", 30, 0..=300, 15,
        "Hundredths of a ply more after many cut-offs at the next ply";
    lmr_refutations = "search.lmr.refutations", 3, 0..=20, 1,
        "Cut-offs that are not yet many";
    lmr_history = "search.lmr.history", 102, 0..=600, 15,
        "Hundredths of a ply less for each 16384 of history, and more below zero";
    lmr_failed_pv = "search.lmr.failed_pv", 70, 0..=300, 15,
        "Hundredths of a ply more in a former position of the principal variation that has failed low";
    lmr_raised_alpha = "search.lmr.raised_alpha", 60, 0..=300, 15,
        "Hundredths of a ply more once a move has raised alpha";
    lmr_deeper = "search.lmr.deeper", 35, 0..=1000, 8,
        "Centipawns above the best move at which a reduced move is searched again a ply deeper";
    lmr_deeper_per_depth = "search.lmr.deeper_per_depth", 3, 0..=20, 1,
        "Further centipawns for each ply of depth";
    lmr_shallower = "search.lmr.shallower", 8, 0..=100, 2,
        "Centipawns above the best move below which it is searched again a ply shallower";

    history_bonus = "search.history.bonus", 205, 0..=2000, 30,
        "History gained for each ply of depth by a move that cuts off, out of 16384";
    history_malus = "search.history.malus", 340, 0..=2000, 30,
        "History lost for each ply of depth by the moves tried before it";
    history_max_change = "search.history.max_change", 1650, 0..=8000, 200,
        "The most history gained or lost at once";
    history_unrefuted = "search.history.unrefuted", 165, 0..=2000, 25,
        "History gained for each ply of depth by a quiet move whose expected refutation fails";
    history_surprise = "search.history.surprise", 150, 0..=2000, 30,
        "Further history for a cut-off in a position whose evaluation is not above alpha";
    history_table_cut = "search.history.table_cut", 90, 0..=2000, 30,
        "History gained for each ply of depth by a quiet move whose stored value ends a node";
    history_second_look = "search.history.second_look", 130, 0..=2000, 30,
        "History gained or lost for each ply of depth by a reduced quiet move that is searched again";
    history_pawns = "search.history.pawns", 128, 0..=256, 12,
        "128ths of a quiet move's history among the same pawns that count";
    history_eval_gain = "search.history.eval_gain", 8, 0..=60, 2,
        "History gained for each centipawn by which a quiet move raises the evaluation";
    history_eval_offset = "search.history.eval_offset", 26, -100..=200, 6,
        "Centipawns added to that rise, for the turn that the move gives away";
    history_eval_max_change = "search.history.eval_max_change", 800, 0..=8000, 120,
        "The most history gained or lost that way";
    history_threat = "search.history.threat", 11000, 0..=64000, 1500,
        "History lent to a move away from a lesser piece's attack, and taken from a move into one";
    history_check = "search.history.check", 14000, 0..=64000, 1500,
        "History lent to a check from a square that is not attacked";

    correction_pawns = "search.correction.pawns", 52, 0..=400, 10,
        "The most centipawns by which the evaluation is corrected for positions with these pawns";
    correction_pieces = "search.correction.pieces", 42, 0..=400, 10,
        "The same for positions with one side's pieces on these squares";
    correction_moves = "search.correction.moves", 100, 0..=400, 10,
        "The same for positions after these two moves";
    correction_rate = "search.correction.rate", 27, 0..=200, 4,
        "Tenths that a correction moves for each centipawn of error and ply of depth, out of 16384";
    correction_max_change = "search.correction.max_change", 3100, 0..=16000, 400,
        "The most that a correction moves at once";

    quiescence_margin = "search.quiescence.margin", 145, 0..=2000, 20,
        "Centipawns that a capture in quiescence may gain beyond the piece taken";
    quiescence_plies = "search.quiescence.free_plies", 6, 1..=16, 1,
        "Plies of quiescence after which only recaptures are tried";
    quiescence_few_men = "search.quiescence.few_men", 6, 0..=32, 1,
        "With at most this many men on the board, that margin skips no capture";
    quiescence_blend = "search.quiescence.blend", 40, 0..=100, 10,
        "Percent by which a value above beta is drawn towards it in quiescence";
    quiescence_hash_move = "search.quiescence.hash_move", 1, 0..=1, 1,
        "With 1, quiescence tries the table's capture first";

    time_horizon = "search.time.horizon", 22, 2..=100, 2,
        "The most moves over which the time on the clock is spread";
    time_increment = "search.time.increment", 80, 0..=100, 6,
        "Percent of the increment added to a move's share of the clock";
    time_soft = "search.time.soft", 64, 10..=200, 6,
        "Percent of that share after which no iteration starts";
    time_unstable = "search.time.unstable", 70, 0..=300, 12,
        "Percent more after the best move changes, halving with each iteration that keeps it";
    time_usual_share = "search.time.usual_share", 70, 0..=100, 4,
        "The best move's percentage of the nodes at which it gets neither more time nor less";
    time_contested = "search.time.contested", 130, 0..=300, 15,
        "Hundredths of a percent more for each percent below that, and less for each above";
    time_falling = "search.time.falling", 120, 0..=400, 20,
        "Percent more when the score is 100 centipawns or more below its running mean";
    time_hard = "search.time.hard", 350, 100..=1000, 30,
        "Percent of that share at which the search is broken off";

    vote_base = "search.vote.base", 20, 1..=200, 4,
        "Centipawns added to each thread's lead over the worst score, when threads vote";
}
