-- What a turn leaves open, as JSON: its Undo, its question's answers, and what "that" means.
ALTER TABLE chat_turns ADD COLUMN follow_up TEXT NOT NULL DEFAULT '';
CREATE INDEX chat_turns_with_follow_up ON chat_turns (at) WHERE follow_up <> '';
