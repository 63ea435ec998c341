CREATE TABLE tasks (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    added_at BIGINT NOT NULL,
    text TEXT NOT NULL,
    done_at BIGINT,
    PRIMARY KEY (member_id, added_at)
);
CREATE INDEX tasks_by_finish ON tasks (member_id, done_at);

CREATE TABLE sprints (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    start_at BIGINT NOT NULL,
    end_at BIGINT NOT NULL,
    break_until BIGINT NOT NULL,
    state TEXT NOT NULL,
    goal TEXT NOT NULL,
    task_added_at BIGINT,
    focused BIGINT NOT NULL,
    rating TEXT NOT NULL,
    -- The same for everyone in a shared sprint.
    party TEXT NOT NULL,
    PRIMARY KEY (member_id, start_at)
);
CREATE INDEX sprints_by_end ON sprints (member_id, break_until);
CREATE INDEX sprints_running ON sprints (member_id) WHERE state = 'running';
CREATE INDEX sprints_by_task ON sprints (member_id, task_added_at) WHERE task_added_at IS NOT NULL;
CREATE INDEX sprints_by_party ON sprints (party) WHERE party <> '';

CREATE TABLE nudges (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    at BIGINT NOT NULL,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    score_before BIGINT NOT NULL,
    outcome TEXT NOT NULL,
    answer TEXT NOT NULL,
    PRIMARY KEY (member_id, at)
);
CREATE INDEX nudges_by_age ON nudges (at);

-- What the arbiter has learned of a member, as JSON of a fixed size.
CREATE TABLE arbiters (
    member_id BIGINT PRIMARY KEY REFERENCES members (id) ON DELETE CASCADE,
    snoozed_until BIGINT NOT NULL,
    tone_chosen_at BIGINT NOT NULL,
    experience TEXT NOT NULL
);
