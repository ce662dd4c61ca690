-- Checks against damage come first. `checks.rs` has the functions, and keeps the checks up to date.

ALTER TABLE runs ADD COLUMN spec_crc INTEGER;
UPDATE runs SET spec_crc = crc32(spec);
-- It is kept with the pair, so that no game needs to be written again.
ALTER TABLE pairs ADD COLUMN games_crc INTEGER;
UPDATE pairs SET games_crc = (SELECT crc32(played) FROM games WHERE id = pairs.games);

-- Every run has its totals from the start, so that it shows if they are lost.
INSERT OR IGNORE INTO standings
SELECT id, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 FROM runs;

ALTER TABLE runs ADD COLUMN checksum INTEGER;
UPDATE runs SET checksum = row_checksum(id, user, request_id, kind, names, reproducible,
    state, verdict, reason, error, promotion, attached, extended, pruned, issued, openings, rewinds,
    successor, parent, saved, scaling, notice);

ALTER TABLE pairs ADD COLUMN checksum INTEGER;
UPDATE pairs SET checksum = row_checksum(run, idx, worker, first_player, second_player, points_1,
    ending_1, points_2, ending_2, mirrored, digest, unaudited, games, games_crc);

ALTER TABLE standings ADD COLUMN checksum INTEGER;
UPDATE standings SET checksum = row_checksum(run, first_player, second_player, ll, ld, dd, dw, ww,
    losses, draws, wins, time_losses, crashes, stalls, illegal_moves, opponent_time_losses,
    opponent_crashes, opponent_stalls, opponent_illegal_moves, mirrored);

ALTER TABLE contributions ADD COLUMN checksum INTEGER;
UPDATE contributions SET checksum = row_checksum(run, worker, ll, ld, dd, dw, ww, losses, draws,
    wins, time_losses, crashes, stalls, illegal_moves, opponent_time_losses, opponent_crashes,
    opponent_stalls, opponent_illegal_moves, mirrored);

ALTER TABLE flags ADD COLUMN checksum INTEGER;
UPDATE flags SET checksum = row_checksum(run, worker, reason);

ALTER TABLE setup_failures ADD COLUMN checksum INTEGER;
UPDATE setup_failures SET checksum = row_checksum(run, failure);

ALTER TABLE run_blobs ADD COLUMN checksum INTEGER;
UPDATE run_blobs SET checksum = row_checksum(run, digest, private);

ALTER TABLE sets ADD COLUMN checksum INTEGER;
UPDATE sets SET checksum = row_checksum(name, digest, user);

ALTER TABLE baselines ADD COLUMN checksum INTEGER;
UPDATE baselines SET checksum = row_checksum(version, digest, label, run, user);

ALTER TABLE workers ADD COLUMN checksum INTEGER;
UPDATE workers SET checksum = row_checksum(id, user, name, hello, quarantined, quarantine_reason);

ALTER TABLE tokens ADD COLUMN checksum INTEGER;
UPDATE tokens SET checksum = row_checksum(hash, name, user, role, revoked_at);

ALTER TABLE outbox ADD COLUMN checksum INTEGER;
UPDATE outbox SET checksum = row_checksum(id, run);

-- The answers to the latest calls that changed something, for when one is sent again.
CREATE TABLE calls (
    id     INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE, -- of the caller, the call's key and its message
    answer BLOB NOT NULL
) STRICT;

-- Runs that are deleted, and whose pairs and games are still to go.
CREATE TABLE deleted_runs (
    id INTEGER PRIMARY KEY
) STRICT;

-- Who played in the deleted runs that moved the baseline, so that a quarantine still flags it.
CREATE TABLE baseline_workers (
    worker INTEGER NOT NULL,
    run    INTEGER NOT NULL,
    PRIMARY KEY (worker, run)
) STRICT, WITHOUT ROWID;

-- Blobs, whole or not, that perhaps nothing needs: uploads, and those of deleted runs.
CREATE TABLE loose_blobs (
    digest      BLOB PRIMARY KEY,
    uploaded_at INTEGER -- NULL if no submission is waited for
) STRICT, WITHOUT ROWID;
INSERT INTO loose_blobs (digest)
SELECT digest FROM blobs EXCEPT SELECT digest FROM run_blobs
EXCEPT SELECT digest FROM sets EXCEPT SELECT digest FROM baselines;
