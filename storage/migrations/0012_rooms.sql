-- The voice channels that are study rooms.
CREATE TABLE rooms (
    channel_id BIGINT PRIMARY KEY,
    server_id BIGINT NOT NULL REFERENCES servers (id) ON DELETE CASCADE
);
CREATE INDEX rooms_by_server ON rooms (server_id);

CREATE TABLE room_choices (
    member_id BIGINT PRIMARY KEY REFERENCES members (id) ON DELETE CASCADE,
    counts BIGINT NOT NULL,
    welcomed BIGINT NOT NULL
);

-- Who is in a room now. It does not go with its server, because its last minutes are still to be counted.
CREATE TABLE stays (
    member_id BIGINT PRIMARY KEY REFERENCES members (id) ON DELETE CASCADE,
    server_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    voice_session TEXT NOT NULL,
    checked_in_at BIGINT NOT NULL,
    counted_until BIGINT NOT NULL,
    seen_at BIGINT NOT NULL,
    watched BIGINT NOT NULL,
    asks BIGINT NOT NULL
);

CREATE TABLE board_entries (
    server_id BIGINT NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    joined_at BIGINT NOT NULL,
    PRIMARY KEY (server_id, member_id)
);
CREATE INDEX board_entries_by_member ON board_entries (member_id);

-- Apart from the entry, so that leaving the leaderboard and joining again undoes no strike.
CREATE TABLE board_strikes (
    server_id BIGINT NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    date TEXT NOT NULL,
    PRIMARY KEY (server_id, member_id, date)
);
CREATE INDEX board_strikes_by_member ON board_strikes (member_id);

-- Productive time that was logged by hand, by quarter hour. Its spans may expire within a day.
CREATE TABLE self_reported (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    start_at BIGINT NOT NULL,
    productive BIGINT NOT NULL,
    PRIMARY KEY (member_id, start_at)
);
