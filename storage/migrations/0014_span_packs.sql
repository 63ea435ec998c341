-- Spans that are over a day old, about a thousand to a row, with each title once.
CREATE TABLE span_packs (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    -- None of its spans starts before start_at, or ends after end_at.
    start_at BIGINT NOT NULL,
    end_at BIGINT NOT NULL,
    how_many BIGINT NOT NULL,
    spans TEXT NOT NULL,
    PRIMARY KEY (member_id, start_at)
);
