CREATE TABLE reminders (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    -- Random, so that an old button cannot reach a new reminder.
    id TEXT NOT NULL,
    text TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    zone TEXT NOT NULL,
    due_at BIGINT,
    -- JSON, or empty for a reminder that goes off once.
    repeats TEXT NOT NULL,
    snoozed_until BIGINT,
    rang_at BIGINT,
    -- The sooner of due_at and snoozed_until. NULL once it is finished.
    next_at BIGINT,
    PRIMARY KEY (member_id, id)
);
CREATE INDEX reminders_by_time ON reminders (member_id, next_at);
