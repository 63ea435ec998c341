-- The process that is to send a letter. One that has died leaves its letters to the others.
ALTER TABLE outbox ADD COLUMN holder BIGINT NOT NULL DEFAULT 0;
-- 1 for a reply or an answer, which somebody is waiting for.
ALTER TABLE outbox ADD COLUMN awaited BIGINT NOT NULL DEFAULT 0;
UPDATE outbox SET awaited = 1 WHERE token <> '' OR SUBSTR(destination, 1, 7) = 'answer:';
CREATE INDEX outbox_in_turn ON outbox (holder, awaited, stale_at);
-- With one holder for each letter, it needs no lease.
ALTER TABLE outbox RENAME COLUMN leased_until TO retry_at;
CREATE INDEX outbox_by_retry ON outbox (retry_at) WHERE retry_at > 0;
