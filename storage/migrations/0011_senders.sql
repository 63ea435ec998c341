-- A signature can only be checked with the secret itself. Such a source has no token.
ALTER TABLE sources ADD COLUMN secret TEXT NOT NULL DEFAULT '';
ALTER TABLE sources ADD COLUMN login TEXT NOT NULL DEFAULT '';
ALTER TABLE sources ADD COLUMN error TEXT NOT NULL DEFAULT '';
ALTER TABLE sources ADD COLUMN error_at BIGINT;

-- For posts in a Discord channel. read_until is the id of a message.
ALTER TABLE sources ADD COLUMN webhook_id BIGINT;
ALTER TABLE sources ADD COLUMN channel_id BIGINT;
ALTER TABLE sources ADD COLUMN read_until BIGINT NOT NULL DEFAULT 0;
CREATE INDEX sources_by_webhook ON sources (webhook_id);
