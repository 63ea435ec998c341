CREATE TABLE water (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    date TEXT NOT NULL,
    glasses BIGINT NOT NULL CHECK (glasses BETWEEN 1 AND 30),
    PRIMARY KEY (member_id, date)
);
