-- What a waiting message is about, as 'TOPIC:ID'. A waiting reminder is recognised by its buttons.
ALTER TABLE outbox ADD COLUMN subject TEXT NOT NULL DEFAULT '';
UPDATE outbox SET subject = 'deal:' || deal_id WHERE deal_id IS NOT NULL;
UPDATE outbox SET subject = COALESCE((
    SELECT 'reminder:' || MIN(reminders.id) FROM reminders
    WHERE reminders.member_id = outbox.member_id
    AND outbox.body LIKE '%"remind.done:' || CAST(reminders.member_id AS TEXT) || ':' || reminders.id || ':%'
), '') WHERE deal_id IS NULL AND token = '';
