-- The most that a member's history has ever come to. No checkpoint holds it, so nothing is paid twice.
CREATE TABLE world_earnings (
    member_id BIGINT PRIMARY KEY REFERENCES members (id) ON DELETE CASCADE,
    hours BIGINT NOT NULL,
    rests BIGINT NOT NULL,
    talks BIGINT NOT NULL,
    talked_on TEXT NOT NULL
);

-- Breaks after a good run, as each day's intervals show them now.
CREATE TABLE world_rests (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    date TEXT NOT NULL,
    rests BIGINT NOT NULL,
    PRIMARY KEY (member_id, date)
);

CREATE TABLE checkpoints (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    at BIGINT NOT NULL,
    -- Empty for one that a restore saved.
    name TEXT NOT NULL,
    mood TEXT NOT NULL,
    hours BIGINT NOT NULL,
    rests BIGINT NOT NULL,
    talks BIGINT NOT NULL,
    PRIMARY KEY (member_id, at)
);

-- In the tables below, `checkpoint` is 0 for the present world, and otherwise the time of a checkpoint.
CREATE TABLE worlds (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    checkpoint BIGINT NOT NULL,
    brought_intellect BIGINT NOT NULL,
    brought_senses BIGINT NOT NULL,
    last_zone TEXT NOT NULL,
    emotion TEXT NOT NULL,
    intensity DOUBLE PRECISION NOT NULL,
    dominance DOUBLE PRECISION NOT NULL,
    extra TEXT NOT NULL,
    PRIMARY KEY (member_id, checkpoint)
);

CREATE TABLE explored_zones (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    checkpoint BIGINT NOT NULL,
    zone TEXT NOT NULL,
    -- Each visit cost one exploration.
    visits BIGINT NOT NULL,
    extra TEXT NOT NULL,
    PRIMARY KEY (member_id, checkpoint, zone)
);

CREATE TABLE zone_modifiers (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    checkpoint BIGINT NOT NULL,
    zone TEXT NOT NULL,
    type TEXT NOT NULL,
    effect TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    extra TEXT NOT NULL,
    PRIMARY KEY (member_id, checkpoint, zone, type, effect)
);

CREATE TABLE discoveries (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    checkpoint BIGINT NOT NULL,
    category TEXT NOT NULL,
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    zone TEXT NOT NULL,
    found_at BIGINT NOT NULL,
    -- For an insight that no longer holds; otherwise 0.
    withdrawn_at BIGINT NOT NULL,
    extra TEXT NOT NULL,
    PRIMARY KEY (member_id, checkpoint, category, name)
);
CREATE INDEX discoveries_by_time ON discoveries (member_id, checkpoint, found_at);
