-- Format 1. Times are milliseconds since 1970, by the database's clock. Flags are 0 or 1.
-- Words in braces stand for what differs between SQLite and PostgreSQL.

CREATE TABLE bismar (
    format BIGINT NOT NULL,
    -- Changes whenever a token does, which empties the coordinators' caches.
    access_stamp BIGINT NOT NULL
);
INSERT INTO bismar VALUES (1, 0);

CREATE TABLE experiments (
    key {serial},
    id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    signature TEXT NOT NULL,
    -- The outside engines that it needs, one a line.
    engines TEXT NOT NULL,
    max_games BIGINT NOT NULL,
    state TEXT NOT NULL DEFAULT 'running',
    reason TEXT NOT NULL DEFAULT '',
    priority BIGINT NOT NULL DEFAULT 0,
    -- Rises when voided results make it count again from the start.
    revision BIGINT NOT NULL DEFAULT 0,
    -- Changes with the snapshot: what compare-and-swap compares.
    stamp BIGINT NOT NULL,
    games BIGINT NOT NULL DEFAULT 0,
    nodes BIGINT NOT NULL DEFAULT 0,
    cpu_micros BIGINT NOT NULL DEFAULT 0,
    active_millis BIGINT NOT NULL DEFAULT 0,
    games_per_hour BIGINT NOT NULL DEFAULT 0,
    submitted_at BIGINT NOT NULL,
    advanced_at BIGINT NOT NULL,
    finished_at BIGINT NOT NULL DEFAULT 0,
    finished_by TEXT NOT NULL DEFAULT '',
    -- For each open stream, the number of the first ticket that was never leased.
    cursors {bytes} NOT NULL
);

-- Plans, snapshots and finished reports, compressed.
CREATE TABLE documents (
    experiment BIGINT NOT NULL,
    kind TEXT NOT NULL,
    revision BIGINT NOT NULL,
    bytes {bytes} NOT NULL,
    PRIMARY KEY (experiment, kind, revision)
);

CREATE TABLE blobs (
    hash {bytes} NOT NULL PRIMARY KEY,
    bytes {bytes} NOT NULL
);

CREATE TABLE experiment_blobs (
    experiment BIGINT NOT NULL,
    hash {bytes} NOT NULL,
    PRIMARY KEY (experiment, hash)
) {clustered};

CREATE TABLE results (
    id {serial},
    ticket {bytes} NOT NULL,
    -- The experiment that it was first played for.
    experiment BIGINT NOT NULL,
    -- 0 for a worker that needed no token.
    token BIGINT NOT NULL,
    worker BIGINT NOT NULL,
    cpu_micros BIGINT NOT NULL,
    voided BIGINT NOT NULL DEFAULT 0,
    output {bytes} NOT NULL
);
CREATE UNIQUE INDEX results_by_ticket ON results (ticket) WHERE voided = 0;
CREATE INDEX results_by_token ON results (token) WHERE token > 0;

-- Which result serves which of an experiment's tickets.
CREATE TABLE answers (
    experiment BIGINT NOT NULL,
    stream BIGINT NOT NULL,
    number BIGINT NOT NULL,
    result BIGINT NOT NULL,
    PRIMARY KEY (experiment, stream, number)
) {clustered};
CREATE INDEX answers_by_result ON answers (result);

-- Each uncounted ticket before its stream's cursor has an answer or a lease, live or lapsed.
CREATE TABLE leases (
    experiment BIGINT NOT NULL,
    stream BIGINT NOT NULL,
    number BIGINT NOT NULL,
    worker BIGINT NOT NULL,
    leased_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (experiment, stream, number, worker)
) {clustered};

CREATE TABLE failures (
    experiment BIGINT NOT NULL,
    stream BIGINT NOT NULL,
    number BIGINT NOT NULL,
    witness BIGINT NOT NULL
);
CREATE INDEX failures_by_ticket ON failures (experiment, stream, number);

CREATE TABLE contributors (
    experiment BIGINT NOT NULL,
    worker BIGINT NOT NULL,
    PRIMARY KEY (experiment, worker)
) {clustered};

-- Only open audits have a row. A ticket may be long past, so the row carries it.
CREATE TABLE audits (
    id {serial},
    result BIGINT NOT NULL,
    token BIGINT NOT NULL,
    auditor BIGINT NOT NULL DEFAULT -1,
    worker BIGINT NOT NULL DEFAULT 0,
    expires_at BIGINT NOT NULL DEFAULT 0,
    -- Renewals count only until then, so that no auditor can keep an audit for ever.
    held_until BIGINT NOT NULL DEFAULT 0,
    ticket {bytes} NOT NULL
);

CREATE TABLE opinions (
    audit BIGINT NOT NULL,
    token BIGINT NOT NULL,
    -- The hash of the whole result; empty if the token failed to do the ticket.
    digest {bytes} NOT NULL,
    PRIMARY KEY (audit, token)
) {clustered};

CREATE TABLE tokens (
    id {serial},
    name TEXT NOT NULL UNIQUE,
    hash {bytes} NOT NULL UNIQUE,
    role TEXT NOT NULL,
    trusted BIGINT NOT NULL,
    state TEXT NOT NULL DEFAULT 'active',
    reason TEXT NOT NULL DEFAULT '',
    created_at BIGINT NOT NULL,
    -- Audits begun since it was made or released.
    sampled BIGINT NOT NULL DEFAULT 0,
    audits_passed BIGINT NOT NULL DEFAULT 0,
    audits_failed BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE workers (
    id BIGINT NOT NULL PRIMARY KEY,
    token BIGINT NOT NULL,
    name TEXT NOT NULL,
    signature TEXT NOT NULL,
    release TEXT NOT NULL,
    threads BIGINT NOT NULL,
    engines TEXT NOT NULL,
    seen_at BIGINT NOT NULL,
    gone BIGINT NOT NULL,
    games BIGINT NOT NULL,
    nodes BIGINT NOT NULL,
    cpu_micros BIGINT NOT NULL
) {clustered};
