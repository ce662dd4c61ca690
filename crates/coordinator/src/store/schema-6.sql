-- What people did to runs.
CREATE TABLE events (
    run      INTEGER NOT NULL,
    number   INTEGER NOT NULL, -- from 0 in each run
    event    BLOB NOT NULL, -- RunEvent
    checksum INTEGER,
    PRIMARY KEY (run, number)
) STRICT, WITHOUT ROWID;
