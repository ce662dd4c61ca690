-- The tests that share the games of a pool. A pool is a run, and its pairs and games are stored
-- under it alone. A member's totals are in `standings`, as any run's are.
CREATE TABLE members (
    pool      INTEGER NOT NULL,
    number    INTEGER NOT NULL, -- from 0, in the order of joining; it decides the member's coins
    run       INTEGER UNIQUE, -- NULL once that is deleted, as the others' games still name its change
    suspended INTEGER NOT NULL DEFAULT 0, -- it halted with its pool, and goes on with it
    pruned_to INTEGER NOT NULL DEFAULT 0, -- it has given up its games before this pair of the pool
    record    BLOB NOT NULL, -- see member_record.rs
    checksum  INTEGER,
    change    BLOB NOT NULL, -- Change
    PRIMARY KEY (pool, number)
) STRICT;
