-- Format 2. The tables are the same, but a new result's `output` begins with a checksum, which format 1 cannot read.
UPDATE bismar SET format = 2;
