-- Enumerations hold the numbers of their protocol enums. Times are seconds since 1970.

CREATE TABLE secrets (
    name  TEXT PRIMARY KEY,
    value BLOB NOT NULL
) STRICT;

CREATE TABLE tokens (
    hash       BLOB PRIMARY KEY, -- SHA-256 of the secret
    name       TEXT NOT NULL,
    user       TEXT NOT NULL,
    role       INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    revoked_at INTEGER
) STRICT;
CREATE UNIQUE INDEX valid_tokens ON tokens (name) WHERE revoked_at IS NULL;

-- Books, parameter values and the files of engines, named by the SHA-256 of the whole, in parts of
-- 1 MiB. Part 0 is written last, so a blob that has it is whole.
CREATE TABLE blobs (
    digest BLOB NOT NULL,
    part   INTEGER NOT NULL,
    data   BLOB NOT NULL,
    PRIMARY KEY (digest, part)
) STRICT;

CREATE TABLE sets (
    name     TEXT PRIMARY KEY,
    digest   BLOB NOT NULL,
    user     TEXT NOT NULL,
    saved_at INTEGER NOT NULL
) STRICT;

CREATE TABLE baselines (
    version     INTEGER PRIMARY KEY,
    digest      BLOB NOT NULL,
    label       TEXT NOT NULL,
    run         INTEGER, -- stays when the run is deleted
    user        TEXT NOT NULL,
    promoted_at INTEGER NOT NULL
) STRICT;

CREATE TABLE workers (
    id                INTEGER PRIMARY KEY,
    user              TEXT NOT NULL,
    name              TEXT NOT NULL,
    hello             BLOB NOT NULL, -- its last Hello, without nonce and claims
    seen_at           INTEGER NOT NULL,
    quarantined       INTEGER NOT NULL DEFAULT 0,
    quarantine_reason TEXT NOT NULL DEFAULT '',
    UNIQUE (user, name)
) STRICT;
CREATE INDEX quarantined_workers ON workers (id) WHERE quarantined;

CREATE TABLE runs (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    user         TEXT NOT NULL,
    request_id   TEXT,
    kind         TEXT NOT NULL, -- this and names repeat the spec, for queries
    names        TEXT NOT NULL, -- its own and its players' labels in lower case, a line each
    spec         BLOB NOT NULL, -- RunSpec
    reproducible INTEGER NOT NULL,
    state        INTEGER NOT NULL,
    verdict      INTEGER NOT NULL DEFAULT 0,
    reason       INTEGER NOT NULL DEFAULT 0,
    error        TEXT NOT NULL DEFAULT '',
    promotion    INTEGER NOT NULL DEFAULT 0,
    attached     INTEGER NOT NULL, -- it is paused when its client goes away
    extended     INTEGER NOT NULL DEFAULT 0,
    pruned       INTEGER NOT NULL DEFAULT 0,
    issued       INTEGER NOT NULL DEFAULT 0, -- no pair from this index on was handed out
    openings     INTEGER, -- set once the book is known to give no more pairs than this
    rewinds      INTEGER NOT NULL DEFAULT 0, -- how often a tune went back to an earlier pair
    verification INTEGER, -- the run that tests a tune's result
    incumbent    INTEGER, -- the last verification of an earlier segment that was accepted
    saved        BLOB, -- the digest of the values that a tune last saved
    scaling      BLOB NOT NULL DEFAULT x'', -- ClockScaling
    notice       TEXT NOT NULL DEFAULT '', -- what could not be done when it ended
    created_at   INTEGER NOT NULL,
    changed_at   INTEGER NOT NULL DEFAULT 0, -- when it entered its state
    ended_at     INTEGER,
    UNIQUE (user, request_id)
) STRICT;
CREATE INDEX runs_by_state ON runs (state);
CREATE INDEX runs_by_recency ON runs (changed_at);

-- Runs as they ended, until the webhook has been told.
CREATE TABLE outbox (
    id  INTEGER PRIMARY KEY AUTOINCREMENT,
    run BLOB NOT NULL -- RunDetail, with only the run and its tune
) STRICT;

-- The blobs that each run needs.
CREATE TABLE run_blobs (
    run     INTEGER NOT NULL,
    digest  BLOB NOT NULL,
    private INTEGER NOT NULL, -- a file of an engine, which viewers do not get
    PRIMARY KEY (run, digest)
) STRICT, WITHOUT ROWID;
CREATE INDEX run_blobs_by_digest ON run_blobs (digest);

CREATE TABLE setup_failures (
    run     INTEGER PRIMARY KEY,
    failure BLOB NOT NULL -- SetupFailure
) STRICT;

-- Results stay when games are pruned. The columns of the second game are NULL for a single game.
CREATE TABLE pairs (
    run           INTEGER NOT NULL,
    idx           INTEGER NOT NULL,
    worker        INTEGER NOT NULL,
    first_player  INTEGER NOT NULL,
    second_player INTEGER NOT NULL,
    points_1      INTEGER NOT NULL, -- half points of the first player
    ending_1      INTEGER NOT NULL,
    points_2      INTEGER,
    ending_2      INTEGER,
    mirrored      INTEGER NOT NULL,
    digest        INTEGER NOT NULL,
    unaudited     INTEGER NOT NULL,
    games         INTEGER, -- games.id; NULL once pruned
    PRIMARY KEY (run, idx)
) STRICT, WITHOUT ROWID;
CREATE INDEX unaudited_pairs ON pairs (run, idx) WHERE unaudited;
-- On time, or by an illegal move, a crash or a stall.
CREATE INDEX forfeited_pairs ON pairs (run, idx)
    WHERE ending_1 BETWEEN 7 AND 10 OR ending_2 BETWEEN 7 AND 10;

CREATE TABLE games (
    id     INTEGER PRIMARY KEY,
    played BLOB NOT NULL -- PlayedPair: the games, and the assignment that says who played what
) STRICT;

-- Totals of the counted pairs: for each two players that meet in a tournament, and, under the
-- players 0 and 0, for the whole of any run.
CREATE TABLE standings (
    run           INTEGER NOT NULL,
    first_player  INTEGER NOT NULL,
    second_player INTEGER NOT NULL,
    ll INTEGER NOT NULL, ld INTEGER NOT NULL, dd INTEGER NOT NULL,
    dw INTEGER NOT NULL, ww INTEGER NOT NULL,
    losses INTEGER NOT NULL, draws INTEGER NOT NULL, wins INTEGER NOT NULL,
    time_losses INTEGER NOT NULL, crashes INTEGER NOT NULL,
    stalls INTEGER NOT NULL, illegal_moves INTEGER NOT NULL,
    opponent_time_losses INTEGER NOT NULL, opponent_crashes INTEGER NOT NULL,
    opponent_stalls INTEGER NOT NULL, opponent_illegal_moves INTEGER NOT NULL,
    mirrored INTEGER NOT NULL,
    PRIMARY KEY (run, first_player, second_player)
) STRICT, WITHOUT ROWID;

-- Totals of the stored pairs, for each worker.
CREATE TABLE contributions (
    run    INTEGER NOT NULL,
    worker INTEGER NOT NULL,
    ll INTEGER NOT NULL, ld INTEGER NOT NULL, dd INTEGER NOT NULL,
    dw INTEGER NOT NULL, ww INTEGER NOT NULL,
    losses INTEGER NOT NULL, draws INTEGER NOT NULL, wins INTEGER NOT NULL,
    time_losses INTEGER NOT NULL, crashes INTEGER NOT NULL,
    stalls INTEGER NOT NULL, illegal_moves INTEGER NOT NULL,
    opponent_time_losses INTEGER NOT NULL, opponent_crashes INTEGER NOT NULL,
    opponent_stalls INTEGER NOT NULL, opponent_illegal_moves INTEGER NOT NULL,
    mirrored INTEGER NOT NULL,
    PRIMARY KEY (run, worker)
) STRICT, WITHOUT ROWID;
CREATE INDEX contributions_by_worker ON contributions (worker);

-- Runs that still hold pairs of a worker that was quarantined.
CREATE TABLE flags (
    run    INTEGER NOT NULL,
    worker INTEGER NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (run, worker)
) STRICT, WITHOUT ROWID;
