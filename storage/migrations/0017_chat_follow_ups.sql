-- What a turn leaves open, as JSON: its Undo, its question's answers, and what "that" means.
ALTER TABLE chat_turns ADD COLUMN follow_up TEXT NOT NULL DEFAULT '';
CREATE INDEX chat_turns_with_follow_up ON chat_turns (at) WHERE follow_up <> '';

-- What a waiting message is about, as 'TOPIC:ID'. Until now a reminder's was known only by its buttons.
ALTER TABLE outbox ADD COLUMN subject TEXT NOT NULL DEFAULT '';
UPDATE outbox SET subject = 'deal:' || deal_id WHERE deal_id IS NOT NULL;
UPDATE outbox SET subject = COALESCE((
    SELECT 'reminder:' || MIN(reminders.id) FROM reminders
    WHERE reminders.member_id = outbox.member_id
    AND outbox.body LIKE '%"remind.done:' || CAST(reminders.member_id AS TEXT) || ':' || reminders.id || ':%'
), '') WHERE deal_id IS NULL AND token = '';
