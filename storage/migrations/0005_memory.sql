CREATE TABLE memories (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    at BIGINT NOT NULL,
    saved_at BIGINT NOT NULL,
    text TEXT NOT NULL,
    quality TEXT NOT NULL,
    -- As it was at recalled_at; it fades from there.
    clarity DOUBLE PRECISION NOT NULL,
    recalled_at BIGINT NOT NULL,
    extra TEXT NOT NULL,
    -- Of the facts with one topic, the newest holds and the others are history.
    topic TEXT NOT NULL,
    superseded BIGINT NOT NULL,
    -- 1 where a model drew it from chat, and the member did not ask to keep it.
    drawn BIGINT NOT NULL,
    excused_from BIGINT,
    excused_until BIGINT,
    PRIMARY KEY (member_id, id)
);
CREATE INDEX memories_by_time ON memories (member_id, at, id);
CREATE INDEX memories_by_quality ON memories (member_id, quality, at, id);
CREATE INDEX memories_by_topic ON memories (member_id, topic, at, id) WHERE topic <> '';
CREATE INDEX memories_that_excuse ON memories (member_id, excused_until) WHERE excused_until IS NOT NULL;
CREATE INDEX memories_drawn ON memories (member_id, id) WHERE drawn = 1;

-- An id is never given twice, so that an old button cannot forget a new memory.
CREATE TABLE memory_counts (
    member_id BIGINT PRIMARY KEY REFERENCES members (id) ON DELETE CASCADE,
    last_id BIGINT NOT NULL
);

-- The chat turns that a memory came from or was quoted in. Forgetting blanks them.
CREATE TABLE memory_mentions (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    memory_id BIGINT NOT NULL,
    turn_at BIGINT NOT NULL,
    PRIMARY KEY (member_id, memory_id, turn_at),
    FOREIGN KEY (member_id, memory_id) REFERENCES memories (member_id, id) ON DELETE CASCADE
);
CREATE INDEX memory_mentions_by_age ON memory_mentions (turn_at);
