-- The time zone that was last offered to the member because this source's device keeps it.
ALTER TABLE sources ADD COLUMN offered_zone TEXT NOT NULL DEFAULT '';
