-- One link joins a run of any kind to the run that its end started.

-- The run that this one's end started. Extending a run clears it.
ALTER TABLE runs RENAME COLUMN verification TO successor;
-- The run whose end started this one. It stays when that run is extended.
ALTER TABLE runs ADD COLUMN parent INTEGER;

UPDATE runs SET parent = tune.id FROM runs AS tune WHERE tune.successor = runs.id;
-- A tune's incumbent is now its last child that was accepted.
UPDATE runs SET parent = tune.id FROM runs AS tune WHERE tune.incumbent = runs.id;
ALTER TABLE runs DROP COLUMN incumbent;

CREATE INDEX runs_by_parent ON runs (parent) WHERE parent IS NOT NULL;
