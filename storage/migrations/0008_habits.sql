-- One for each scored quarter hour. Those from another program have no score.
CREATE TABLE behaviour_points (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    start_at BIGINT NOT NULL,
    -- By the member's clock at the time. Day 1 is 1 January of the year 1, a Monday.
    day BIGINT NOT NULL,
    hour BIGINT NOT NULL,
    score BIGINT,
    intent TEXT NOT NULL,
    workload TEXT NOT NULL,
    power TEXT NOT NULL,
    battery DOUBLE PRECISION,
    cpu_temp DOUBLE PRECISION,
    gpu_temp DOUBLE PRECISION,
    actions BIGINT NOT NULL,
    PRIMARY KEY (member_id, start_at)
);

-- What the points amount to, kept so that a cycle need not read them all.
CREATE TABLE habit_profiles (
    member_id BIGINT PRIMARY KEY REFERENCES members (id) ON DELETE CASCADE,
    made_at BIGINT NOT NULL,
    profile TEXT NOT NULL
);

-- Scores from before a reset make no points, or the next rescoring would undo it.
CREATE TABLE habit_resets (
    member_id BIGINT PRIMARY KEY REFERENCES members (id) ON DELETE CASCADE,
    at BIGINT NOT NULL
);

-- Values are JSON, so that they keep their type.
CREATE TABLE overrides (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    control TEXT NOT NULL,
    context TEXT NOT NULL,
    at BIGINT NOT NULL,
    -- Tells apart choices that were made at the same instant.
    serial BIGINT NOT NULL,
    suggested TEXT NOT NULL,
    chosen TEXT NOT NULL,
    PRIMARY KEY (member_id, control, context, at, serial)
);
CREATE INDEX overrides_by_time ON overrides (member_id, at, control, context, serial);

CREATE TABLE preferences (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    control TEXT NOT NULL,
    context TEXT NOT NULL,
    value TEXT NOT NULL,
    confidence DOUBLE PRECISION NOT NULL,
    occurrences BIGINT NOT NULL,
    chosen_at BIGINT NOT NULL,
    PRIMARY KEY (member_id, control, context)
);

CREATE TABLE devices (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    -- The time of its newest report.
    heard_at BIGINT NOT NULL,
    -- The time of the report that drew a warning, until that discharge ends.
    warned_at BIGINT,
    PRIMARY KEY (member_id, name)
);

CREATE TABLE device_reports (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    device TEXT NOT NULL,
    at BIGINT NOT NULL,
    percent DOUBLE PRECISION,
    on_battery BIGINT NOT NULL,
    cpu_temp DOUBLE PRECISION,
    gpu_temp DOUBLE PRECISION,
    PRIMARY KEY (member_id, device, at),
    FOREIGN KEY (member_id, device) REFERENCES devices (member_id, name) ON DELETE CASCADE
);

-- A row for each place where they were counted, so that importing one twice cannot double it.
CREATE TABLE lifetime_totals (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    program TEXT NOT NULL,
    first_start BIGINT NOT NULL,
    cycles BIGINT NOT NULL,
    actions BIGINT NOT NULL,
    conflicts BIGINT NOT NULL,
    uptime BIGINT NOT NULL,
    PRIMARY KEY (member_id, program, first_start)
);
