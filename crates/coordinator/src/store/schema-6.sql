-- What people did to runs.
CREATE TABLE events (
    run      INTEGER NOT NULL,
    number   INTEGER NOT NULL, -- from 0 in each run
    event    BLOB NOT NULL, -- RunEvent
    checksum INTEGER,
    PRIMARY KEY (run, number)
) STRICT, WITHOUT ROWID;

-- It may approve other users' runs.
ALTER TABLE tokens ADD COLUMN approver INTEGER NOT NULL DEFAULT 0;
-- A damaged row stays damaged.
UPDATE tokens SET checksum = iif(checksum IS row_checksum(hash, name, user, role, revoked_at),
    row_checksum(hash, name, user, role, revoked_at, approver), NULL);

-- It brings code, and no worker may get it yet.
ALTER TABLE runs ADD COLUMN unapproved INTEGER NOT NULL DEFAULT 0;
-- Set while a shared test has yet to join a pool: whether it must keep its own seed there.
ALTER TABLE runs ADD COLUMN keeps_seed INTEGER;
-- These repeat the spec, for queries. `listing.rs` has the functions.
ALTER TABLE runs ADD COLUMN engines TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN branches TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN has_stages INTEGER NOT NULL DEFAULT 0;
UPDATE runs SET engines = spec_engines(spec), branches = spec_branches(spec),
    has_stages = spec_has_stages(spec);
UPDATE runs SET checksum = iif(
    checksum IS row_checksum(id, user, request_id, kind, names, reproducible, state, verdict,
        reason, error, promotion, attached, extended, pruned, issued, openings, rewinds, successor,
        parent, saved, scaling, notice),
    row_checksum(id, user, request_id, kind, names, reproducible, state, verdict,
        reason, error, promotion, attached, extended, pruned, issued, openings, rewinds, successor,
        parent, saved, scaling, notice, unapproved, keeps_seed, engines, branches, has_stages),
    NULL);

-- What the first pairs of a long run show beyond their totals. It only saves reading them, so a row
-- that is missing or damaged does no harm.
CREATE TABLE histories (
    run     INTEGER PRIMARY KEY,
    pairs   INTEGER NOT NULL,
    crc     INTEGER NOT NULL,
    history BLOB NOT NULL -- see histories.rs
) STRICT;
