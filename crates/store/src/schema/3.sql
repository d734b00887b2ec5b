-- Format 3. A result may now hold each move's depth and time, which format 2 cannot read.

-- The name of the token that submitted it.
ALTER TABLE experiments ADD COLUMN submitter TEXT NOT NULL DEFAULT '';
-- The fewest threads that a worker needs for it.
ALTER TABLE experiments ADD COLUMN threads BIGINT NOT NULL DEFAULT 1;
-- What a list says of it, as JSON. While this is empty, it must be worked out from the plan or the report.
ALTER TABLE experiments ADD COLUMN brief TEXT NOT NULL DEFAULT '';
