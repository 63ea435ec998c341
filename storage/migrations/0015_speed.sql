-- Streaks and the world's earnings read years of a member's days, whose rows lie among everyone else's.
CREATE INDEX days_tallied ON days (member_id, start_at, date, focused, goal_minutes);
CREATE INDEX world_rests_tallied ON world_rests (member_id, date, rests);

CREATE INDEX nudges_awaited ON nudges (member_id, at) WHERE outcome = 'awaited';
CREATE INDEX imports_by_finish ON imports (finished_at);
CREATE INDEX model_tasks_in_turn ON model_tasks (kind, created_at);
