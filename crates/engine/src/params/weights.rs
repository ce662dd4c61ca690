//! The weights of the evaluation. Each has a middlegame and an endgame value, in centipawns.
//!
//! Squares and ranks are as the piece's owner sees them, and files e to h mirror d to a.
//! The default values are in `default.toml`, which a fit writes.

use super::family::{self, Bounds, Family, Members::*, families};
pub(crate) use super::family::{Term, Terms, offset_key};

/// The number of weights.
pub(crate) const COUNT: usize = family::count(FAMILIES);

/// The values of pawn, knight, bishop, rook and queen that every beginner learns.
pub(crate) const TEXTBOOK: [i32; 5] = [100, 300, 300, 500, 900];

families! {
    MATERIAL = "material", Pieces(0, 4), piece_value, "The value of a piece";

    PSQT_PAWN = "psqt.pawn", Squares(1, 6), bonus, "A pawn on this square or its mirror image";
    PSQT_KNIGHT = "psqt.knight", Squares(0, 7), bonus,
        "A knight on this square or its mirror image";
    PSQT_BISHOP = "psqt.bishop", Squares(0, 7), bonus,
        "A bishop on this square or its mirror image";
    PSQT_ROOK = "psqt.rook", Squares(0, 7), bonus, "A rook on this square or its mirror image";
    PSQT_QUEEN = "psqt.queen", Squares(0, 7), bonus, "A queen on this square or its mirror image";
    PSQT_KING = "psqt.king", Squares(0, 7), bonus, "The king on this square or its mirror image";

    OWN_WING_PAWN = "wing.own.pawn", Squares(1, 6), detail,
        "A pawn on this square or its mirror image, on the wing of its own king";
    OWN_WING_KNIGHT = "wing.own.knight", Squares(0, 7), detail,
        "A knight on this square or its mirror image, on the wing of its own king";
    OWN_WING_BISHOP = "wing.own.bishop", Squares(0, 7), detail,
        "A bishop on this square or its mirror image, on the wing of its own king";
    OWN_WING_ROOK = "wing.own.rook", Squares(0, 7), detail,
        "A rook on this square or its mirror image, on the wing of its own king";
    OWN_WING_QUEEN = "wing.own.queen", Squares(0, 7), detail,
        "A queen on this square or its mirror image, on the wing of its own king";
    ENEMY_WING_PAWN = "wing.enemy.pawn", Squares(1, 6), detail,
        "A pawn on this square or its mirror image, on the wing of the enemy king";
    ENEMY_WING_KNIGHT = "wing.enemy.knight", Squares(0, 7), detail,
        "A knight on this square or its mirror image, on the wing of the enemy king";
    ENEMY_WING_BISHOP = "wing.enemy.bishop", Squares(0, 7), detail,
        "A bishop on this square or its mirror image, on the wing of the enemy king";
    ENEMY_WING_ROOK = "wing.enemy.rook", Squares(0, 7), detail,
        "A rook on this square or its mirror image, on the wing of the enemy king";
    ENEMY_WING_QUEEN = "wing.enemy.queen", Squares(0, 7), detail,
        "A queen on this square or its mirror image, on the wing of the enemy king";

    NEAR_PAWN = "near.enemy_king.pawn", Offsets, detail, "A pawn at this place as the enemy king sees it";
    NEAR_KNIGHT = "near.enemy_king.knight", Offsets, detail, "A knight at this place as the enemy king sees it";
    NEAR_BISHOP = "near.enemy_king.bishop", Offsets, detail, "A bishop at this place as the enemy king sees it";
    NEAR_ROOK = "near.enemy_king.rook", Offsets, detail, "A rook at this place as the enemy king sees it";
    NEAR_QUEEN = "near.enemy_king.queen", Offsets, detail, "A queen at this place as the enemy king sees it";
    NEAR_OWN_PAWN = "near.own_king.pawn", Offsets, detail, "A pawn at this place as its king sees it";
    NEAR_PASSED = "near.enemy_king.passed", Offsets, detail,
        "A passed pawn beyond its third rank at this place as the enemy king sees it";
    NEAR_OWN_PASSED = "near.own_king.passed", Offsets, detail,
        "A passed pawn beyond its third rank at this place as its king sees it";

    MOBILITY_KNIGHT = "mobility.knight", Numbers(0, 8), bonus,
        "A knight with this many safe squares";
    MOBILITY_BISHOP = "mobility.bishop", Numbers(0, 13), bonus,
        "A bishop with this many safe squares";
    MOBILITY_ROOK = "mobility.rook", Numbers(0, 14), bonus, "A rook with this many safe squares";
    MOBILITY_QUEEN = "mobility.queen", Numbers(0, 27), bonus, "A queen with this many safe squares";

    IMBALANCE_PAWNS = "imbalance.own_pawns", Pieces(1, 4), per_square,
        "Such a piece, for each pawn that its side has more than five";
    IMBALANCE_RAMS = "imbalance.rammed_pawns", Pieces(1, 4), per_square,
        "Such a piece, for each two pawns that stand head to head";
    IMBALANCE_ENEMY_PAWNS = "imbalance.enemy_pawns", Pieces(1, 4), per_square,
        "Such a piece, for each pawn that the enemy has more than five";
    PAWN_COUNT = "imbalance.pawn_count", Numbers(0, 8), bonus, "Having this many pawns";
    WITH_BISHOP = "imbalance.with_bishop", Pieces(1, 1), bonus, "Such a piece, for each bishop of its side";
    WITH_ROOK = "imbalance.with_rook", Pieces(1, 2), bonus, "Such a piece, for each rook of its side";
    WITH_QUEEN = "imbalance.with_queen", Pieces(1, 3), bonus, "Such a piece, for each queen of its side";
    AGAINST_BISHOP = "imbalance.against_bishop", Pieces(1, 1), bonus, "Such a piece, for each enemy bishop";
    AGAINST_ROOK = "imbalance.against_rook", Pieces(1, 2), bonus, "Such a piece, for each enemy rook";
    AGAINST_QUEEN = "imbalance.against_queen", Pieces(1, 3), bonus, "Such a piece, for each enemy queen";
    PAIR_PAWNS = "imbalance.bishop_pair.pawns", One, per_square,
        "Two bishops, for each pawn on the board more than ten";
    PAIR_UNOPPOSED = "imbalance.bishop_pair.unopposed", One, bonus, "Two bishops against none";
    KNIGHT_PAIR = "imbalance.knight_pair", One, bonus, "Having two knights";
    ROOK_PAIR = "imbalance.rook_pair", One, bonus, "Having two rooks";

    BISHOP_PAIR = "pieces.bishop_pair", One, bonus, "Having two bishops";
    KNIGHT_OUTPOST = "pieces.knight_outpost", One, bonus,
        "An advanced knight that a pawn guards and no pawn can chase";
    BISHOP_OUTPOST = "pieces.bishop_outpost", One, bonus,
        "An advanced bishop that a pawn guards and no pawn can chase";
    OUTPOST_IN_REACH = "pieces.outpost_in_reach", One, bonus,
        "Each outpost that a knight can move to";
    BEHIND_PAWN = "pieces.behind_pawn", Pieces(1, 2), bonus, "Such a piece right behind a pawn";
    BISHOP_PAWNS = "pieces.bishop_pawns", One, per_square,
        "Each pawn of a bishop's side on squares of its colour";
    BISHOP_BLOCKED_PAWNS = "pieces.bishop_blocked_pawns", One, per_square,
        "Each blocked pawn of a bishop's side on squares of its colour";
    BISHOP_ENEMY_PAWNS = "pieces.bishop_enemy_pawns", One, per_square,
        "Each enemy pawn on squares of a bishop's colour";
    BISHOP_CENTRE = "pieces.bishop_centre", One, bonus,
        "Each of the four central squares that a bishop attacks";
    ROOK_OPEN_FILE = "pieces.rook_open_file", One, bonus, "A rook on a file with no pawn";
    ROOK_HALF_OPEN_FILE = "pieces.rook_half_open_file", One, bonus,
        "A rook on a file with enemy pawns only";
    ROOK_CLOSED_FILE = "pieces.rook_closed_file", One, bonus,
        "A rook on the file of a blocked pawn of its side";
    ROOK_SEVENTH = "pieces.rook_seventh", One, bonus,
        "A rook on the seventh rank, with the enemy king on the eighth";
    ROOKS_CONNECTED = "pieces.rooks_connected", One, bonus, "A rook that another guards";
    KNIGHT_HOLE = "pieces.knight_hole", One, bonus,
        "An advanced knight that no pawn guards and no pawn can chase";
    BISHOP_WALLS = "pieces.bishop_walls", One, bonus,
        "Each enemy pawn that a bishop attacks and another pawn guards";
    FORWARD = "pieces.forward", Pieces(1, 4), per_square,
        "Each square of the enemy's half that such a piece attacks and no enemy pawn does";
    UNGUARDED = "pieces.unguarded", Pieces(1, 3), bonus, "Such a piece that nothing of its side guards";
    OWN_KING_DISTANCE = "pieces.own_king", Pieces(1, 4), per_square,
        "Each step more than three from such a piece to its own king";
    ENEMY_KING_DISTANCE = "pieces.enemy_king", Pieces(1, 4), per_square,
        "Each step more than five from such a piece to the enemy king";

    SPACE_BEHIND_PAWNS = "space.behind_pawns", One, per_square,
        "Each unattacked square of files c to f, up to three behind a pawn of its side";
    SPACE_CONTESTED = "space.contested", One, per_square,
        "Each square that both sides attack and the enemy does not hold firmly";

    PAWN_DOUBLED = "pawns.doubled", One, bonus, "A pawn with another of its side ahead of it";
    PAWN_ISOLATED = "pawns.isolated", One, bonus, "A pawn with none of its side on the next files";
    PAWN_DOUBLED_ISOLATED = "pawns.doubled_isolated", One, bonus,
        "A pawn that is both doubled and isolated";
    PAWN_BACKWARD = "pawns.backward", One, bonus,
        "A pawn that its neighbours have left behind and an enemy pawn holds back";
    PAWN_EXPOSED = "pawns.exposed", One, bonus,
        "An isolated or backward pawn with no enemy pawn ahead of it on its file";
    PAWN_CONNECTED = "pawns.connected", Numbers(2, 7), bonus,
        "A pawn on this rank that stands beside another or is guarded by one";
    PAWN_PHALANX = "pawns.phalanx", Numbers(2, 7), bonus,
        "A pawn on this rank that stands beside another";
    PAWN_GUARDED = "pawns.guarded", One, bonus, "A pawn that another guards";
    PAWN_RAMMED = "pawns.rammed", Numbers(5, 6), bonus,
        "A pawn on this rank that stands head to head with an enemy pawn";
    PAWN_CANDIDATE = "pawns.candidate", Numbers(2, 6), bonus,
        "A pawn on this rank with a free file, and as many pawns to help it as to stop it";
    ISOLATED_AT = "pawns.isolated_at", Squares(1, 6), detail, "An isolated pawn on this square or its mirror image";
    BACKWARD_AT = "pawns.backward_at", Squares(1, 4), detail, "A backward pawn on this square or its mirror image";
    PHALANX_AT = "pawns.phalanx_at", Squares(1, 6), detail,
        "A pawn on this square or its mirror image that stands beside another";
    GUARDED_AT = "pawns.guarded_at", Squares(2, 6), detail,
        "A pawn on this square or its mirror image that another guards";
    UNOPPOSED_AT = "pawns.unopposed_at", Squares(1, 5), detail,
        "A pawn on this square or its mirror image with no enemy pawn ahead of it on its file";
    DOUBLED_FILE = "pawns.doubled_file", Files, bonus, "A doubled pawn on this file or its mirror image";
    PAWN_LEVER = "pawns.lever", Numbers(5, 6), bonus, "A pawn on this rank that attacks an enemy pawn";

    PASSED = "passed.rank", Numbers(2, 7), bonus, "A passed pawn on this rank";
    PASSED_FILE = "passed.file", Files, bonus, "A passed pawn on this file or its mirror image";
    PASSED_CONNECTED = "passed.connected", Numbers(2, 7), bonus,
        "A passed pawn on this rank that stands beside a pawn or is guarded by one";
    PASSED_BLOCKED = "passed.blocked", Numbers(2, 7), bonus,
        "A passed pawn on this rank with a piece in its way";
    PASSED_SAFE_STEP = "passed.safe_step", Numbers(2, 7), bonus,
        "A passed pawn on this rank whose next square is empty and not attacked";
    PASSED_DEFENDED_STEP = "passed.defended_step", Numbers(2, 7), bonus,
        "A passed pawn on this rank whose next square is empty and defended";
    PASSED_FREE_PATH = "passed.free_path", Numbers(2, 6), bonus,
        "A passed pawn on this rank whose whole path the enemy neither holds nor attacks";
    PASSED_OWN_KING = "passed.own_king", Numbers(2, 7), per_square,
        "Each step from its own king to the square ahead of a passed pawn on this rank";
    PASSED_ENEMY_KING = "passed.enemy_king", Numbers(2, 7), per_square,
        "Each step from the enemy king to the square ahead of a passed pawn on this rank";
    PASSED_OWN_ROOK = "passed.own_rook", One, bonus,
        "A passed pawn that a rook of its side guards from behind";
    PASSED_ENEMY_ROOK = "passed.enemy_rook", One, bonus,
        "A passed pawn that an enemy rook attacks from behind";
    PASSED_ESCORTED = "passed.escorted", Numbers(2, 7), bonus,
        "A passed pawn on this rank whose next square is empty, attacked and firmly held";
    PASSED_ATTACKED = "passed.attacked", Numbers(2, 7), bonus,
        "A passed pawn on this rank that is attacked and not firmly held";
    PASSED_UNSTOPPABLE = "passed.unstoppable", One, decisive,
        "Having a passed pawn that outruns the king of a side with no pieces";

    KING_SHELTER = "king.shelter", Numbers(1, 2), bonus,
        "Each pawn this many ranks ahead of its king, on the same or the next file";
    KING_COVER = "king.cover", Squares(1, 6), bonus,
        "The king's nearest pawn on one of its three files being on this square";
    KING_STORM = "king.storm", Squares(1, 6), bonus,
        "The nearest enemy pawn on one of the king's three files being on this square, unblocked";
    KING_BLOCKED_STORM = "king.blocked_storm", Numbers(3, 7), bonus,
        "The nearest enemy pawn on one of the king's three files being blocked on this rank";
    KING_CASTLING = "king.castling", Numbers(1, 2), bonus, "Having this many rights to castle";
    KING_OPEN_FILE = "king.open_file", One, bonus,
        "Each file at or next to the king with no pawn of its side";
    KING_FILE_NO_OWN_PAWN = "king.file.no_own_pawn", One, bonus,
        "The king's own file having no pawn of its side";
    KING_FILE_NO_ENEMY_PAWN = "king.file.no_enemy_pawn", One, bonus,
        "The king's own file having no enemy pawn";
    KING_OWN_PAWN = "king.nearest_pawn.own", One, per_square,
        "Each square between the king and the nearest pawn of its side";
    KING_ENEMY_PAWN = "king.nearest_pawn.enemy", One, per_square,
        "Each square between the king and the nearest enemy pawn that no pawn guards";
    KING_ZONE = "king.zone_attack", Pieces(1, 4), per_square,
        "Each square of the enemy king's zone that such a piece attacks";
    KING_ATTACKERS = "king.attackers", Numbers(1, 4), bonus,
        "This many pieces attacking the enemy king's zone, while having a queen; 4 is 4 or more";
    KING_WEAK_SQUARES = "king.weak_squares", One, per_square,
        "Each attacked square of the enemy king's zone that at most its king or queen guards";
    KING_SAFE_CHECK = "king.safe_check", Pieces(1, 4), bonus,
        "Such a piece being able to check from a square on which it is safe";
    KING_UNSAFE_CHECK = "king.unsafe_check", Pieces(1, 4), bonus,
        "Such a piece being able to check from a guarded square";
    KING_FLANK_ATTACK = "king.flank_attack", One, per_square,
        "Each attack, up to two a square, on the enemy king's part of the board";
    KING_FLANK_DEFENCE = "king.flank_defence", One, per_square,
        "Each guarded square in the king's part of the board";
    KING_OPEN_LINES = "king.open_lines", One, per_square,
        "Each empty square from which a queen would check the enemy king, while having one";
    KING_PIN = "king.pin", Pieces(0, 4), bonus, "Such an enemy piece being pinned to its king";
    KING_DISCOVERY = "king.discovered_check", One, bonus,
        "A piece, not a pawn, that would uncover a check by moving";
    KING_ESCAPES = "king.escapes", Numbers(0, 8), bonus, "The enemy king having this many squares to move to";
    KING_MORE_CHECKS = "king.more_checks", Pieces(1, 4), bonus,
        "Such a piece having two or more safe checks";
    KING_CONTACT_CHECK = "king.contact_check", One, bonus,
        "The queen being able to check safely from next to the enemy king";
    DANGER_PAWNS = "king.danger.pawns", One, per_square,
        "Each enemy pawn in its king's zone, for every four points of danger";
    DANGER_GUARDS = "king.danger.guards", One, per_square,
        "Each enemy piece in its king's zone, for every four points of danger";
    DANGER_FLANK = "king.danger.flank", One, per_square,
        "Each attack on the enemy king's part of the board more than it has guarded squares, for every eight points of danger";
    DANGER_UNSAFE_CHECK = "king.danger.unsafe_check", One, per_square,
        "Each guarded square from which a piece could check, for every four points of danger";
    DANGER_ATTACKERS = "king.danger.attackers", One, per_square,
        "Each piece that attacks the enemy king's zone, for every four points of danger";
    DANGER_ZONE = "king.danger.zone_attack", One, per_square,
        "Each attack on a square of the enemy king's zone, for every four points of danger";
    DANGER_WEAK_SQUARES = "king.danger.weak_squares", One, per_square,
        "Each weak square of the enemy king's zone, for every four points of danger";
    DANGER_SAFE_CHECK = "king.danger.safe_check", Pieces(1, 4), per_square,
        "A safe check by such a piece, for every four points of danger";
    DANGER_OPEN_LINES = "king.danger.open_lines", One, per_square,
        "Each square on an open line to the enemy king, for every four points of danger";
    DANGER_DEFENDERS = "king.danger.defenders", One, per_square,
        "Each square of the enemy king's zone that a minor piece guards, for every four points of danger";
    DANGER_ESCAPES = "king.danger.escapes", One, per_square,
        "Each square that the enemy king can move to, for every four points of danger";

    THREAT_BY_PAWN = "threats.by_pawn", One, bonus, "Each enemy piece that a pawn attacks";
    THREAT_BY_MINOR = "threats.by_minor", One, bonus,
        "Each enemy rook or queen that a knight or bishop attacks";
    THREAT_BY_ROOK = "threats.by_rook", One, bonus, "Each enemy queen that a rook attacks";
    THREAT_PAWN = "threats.pawn_on", Pieces(1, 4), bonus,
        "Such an enemy piece being attacked by a pawn that is safe";
    THREAT_KNIGHT = "threats.knight_on", Pieces(0, 4), bonus,
        "Such an enemy piece, which no pawn guards, being attacked by a knight";
    THREAT_BISHOP = "threats.bishop_on", Pieces(0, 4), bonus,
        "Such an enemy piece, which no pawn guards, being attacked by a bishop";
    THREAT_ROOK = "threats.rook_on", Pieces(0, 3), bonus,
        "Such an enemy piece, not firmly held, being attacked by a rook";
    THREAT_QUEEN = "threats.queen_on", Pieces(0, 3), bonus,
        "Such an enemy piece, not firmly held, being attacked by a queen";
    THREAT_KING = "threats.king_on", Pieces(0, 3), bonus,
        "Such an enemy piece, not firmly held, being attacked by the king";
    THREAT_HANGING = "threats.hanging", One, bonus,
        "Each enemy piece that is attacked and not guarded";
    THREAT_HANGING_PAWN = "threats.hanging_pawn", One, bonus,
        "Each enemy pawn that is attacked and not guarded";
    THREAT_SEVERAL = "threats.several", One, bonus,
        "Two or more enemy pieces hanging or being attacked by lesser ones";
    THREAT_PAWN_PUSH = "threats.pawn_push", One, bonus,
        "Each enemy piece that a pawn would attack after a safe push";
    THREAT_NEXT_ON_QUEEN = "threats.next_on_queen", Pieces(1, 3), bonus,
        "Each safe square from which such a piece could attack the enemy queen";
    THREAT_QUEEN_LINE = "threats.queen_line", One, bonus,
        "Each bishop or rook that only one piece keeps from the enemy queen";
    THREAT_OUTNUMBERED = "threats.outnumbered", One, bonus,
        "Each enemy piece or pawn that is attacked twice, and guarded once and not by a pawn";

    LEAD_FEW_PAWNS = "endgame.lead.pawns", Numbers(0, 4), bonus,
        "Being ahead in material with this many pawns";
    LEAD_ONE_WING = "endgame.lead.one_wing", One, bonus,
        "Being ahead in material with no pawns on one half of the board";
    LEAD_OPPOSITE_BISHOPS = "endgame.lead.opposite_bishops", One, bonus,
        "Being ahead in material with bishops of opposite colours";
    LEAD_ROOK_ENDING = "endgame.lead.rook_ending", One, bonus,
        "Being ahead in material with only pawns and a rook each";
    LEAD_PAWN_ENDING = "endgame.lead.pawn_ending", One, bonus,
        "Being ahead in material with only pawns on the board";
    MARGIN = "endgame.margin.pawns", Numbers(0, 8), bonus,
        "Each pawn's worth of lead in material, up to three, with this many pawns";
    MARGIN_ENDING = "endgame.margin.ending", Pieces(0, 4), bonus,
        "Each pawn's worth of lead in material, up to three, with only such pieces and pawns on the board";
    MARGIN_OPPOSITE_BISHOPS = "endgame.margin.opposite_bishops", One, bonus,
        "Each pawn's worth of lead in material, up to three, with bishops of opposite colours";
    KNOWN_WIN = "endgame.known.pawn_wins", One, decisive, "A king and a pawn that win against a bare king";
    KNOWN_CORNER = "endgame.known.bishop_corner", One, per_square,
        "Each step that a bare king is nearer a corner in which a bishop and a knight can mate it";
    KNOWN_KNIGHT = "endgame.known.knight_approach", One, per_square,
        "Each step by which the knight beside a bishop is closer to a bare king";
    BARE_KING_APPROACH = "endgame.bare_king.approach", One, per_square,
        "Each file and rank by which the king is closer to a bare one";
    BARE_KING_CORNER = "endgame.bare_king.corner", One, per_square,
        "Each step that a bare king is nearer a corner in which it can be mated";
    BARE_KING_FENCE = "endgame.bare_king.fence", One, per_square,
        "Each square that a bare king cannot walk to";

    TEMPO = "tempo", One, bonus, "Being the side to move";
    MOVER_CHECK = "mover.safe_check", Pieces(1, 4), bonus, "The side to move having a safe check with such a piece";
    MOVER_ON_QUEEN = "mover.next_on_queen", One, bonus,
        "Each safe square from which the side to move could attack the enemy queen";
    MOVER_PASSED = "mover.passed", Numbers(2, 7), bonus,
        "A passed pawn of the side to move on this rank whose next square is empty and not attacked";
}

fn piece_value(piece: usize) -> Bounds {
    let textbook = TEXTBOOK[piece];
    Bounds { min: textbook / 3, max: textbook * 2, step: 5 + textbook / 40 }
}

fn bonus(_: usize) -> Bounds {
    Bounds { min: -400, max: 400, step: 6 }
}

/// One of a large table that refines other weights, and so should stay near zero without evidence.
fn detail(_: usize) -> Bounds {
    Bounds { min: -400, max: 400, step: 4 }
}

/// A weight that counts many times over.
fn per_square(_: usize) -> Bounds {
    Bounds { min: -100, max: 100, step: 2 }
}

/// A weight that may be worth nearly a queen.
fn decisive(_: usize) -> Bounds {
    Bounds { min: -800, max: 800, step: 25 }
}
