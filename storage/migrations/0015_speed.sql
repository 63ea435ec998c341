CREATE INDEX nudges_awaited ON nudges (member_id, at) WHERE outcome = 'awaited';
