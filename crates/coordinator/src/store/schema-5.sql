-- Books and networks that are kept under a name. A blob stays for as long as one names it.
CREATE TABLE files (
    name     TEXT PRIMARY KEY,
    digest   BLOB NOT NULL,
    user     TEXT NOT NULL,
    added_at INTEGER NOT NULL,
    checksum INTEGER
) STRICT;

-- What `bench` gave for each merge of a pool's patches on the first worker that built it. A damaged
-- row only sends a member to another pool, so there is no checksum.
CREATE TABLE merged_benches (
    pool  INTEGER NOT NULL,
    build BLOB NOT NULL, -- the SHA-256 of the digests of its patches, in order
    nodes INTEGER NOT NULL,
    PRIMARY KEY (pool, build)
) STRICT, WITHOUT ROWID;
