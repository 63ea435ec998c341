-- Money, CPMs, views and engagement are decimals, as text.

CREATE TABLE deal_setups (
    server_id BIGINT PRIMARY KEY REFERENCES servers (id) ON DELETE CASCADE,
    channel_id BIGINT NOT NULL,
    escalations_id BIGINT NOT NULL,
    managers_id BIGINT NOT NULL,
    last_number BIGINT NOT NULL,
    blocked BIGINT NOT NULL,
    removed_at BIGINT
);

CREATE TABLE server_tokens (
    server_id BIGINT PRIMARY KEY REFERENCES servers (id) ON DELETE CASCADE,
    id TEXT NOT NULL UNIQUE,
    token_hash TEXT NOT NULL UNIQUE
);

CREATE TABLE campaigns (
    id TEXT PRIMARY KEY,
    server_id BIGINT NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    created_at BIGINT NOT NULL,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL,
    currency TEXT NOT NULL,
    budget TEXT NOT NULL,
    min_cpm TEXT NOT NULL,
    max_cpm TEXT NOT NULL,
    deliverables TEXT NOT NULL,
    platform TEXT NOT NULL,
    client TEXT NOT NULL,
    due TEXT NOT NULL,
    terms TEXT NOT NULL,
    brief TEXT NOT NULL,
    planned BIGINT NOT NULL,
    approve BIGINT NOT NULL,
    status TEXT NOT NULL,
    resumed_at BIGINT NOT NULL,
    -- The tracker. It is saved with every change of a deal.
    deals BIGINT NOT NULL,
    live BIGINT NOT NULL,
    agreed BIGINT NOT NULL,
    spent TEXT NOT NULL,
    reserved TEXT NOT NULL,
    cpm_sum TEXT NOT NULL,
    UNIQUE (server_id, folded_name)
);

CREATE TABLE deals (
    id TEXT PRIMARY KEY,
    server_id BIGINT NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    campaign_id TEXT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    number BIGINT NOT NULL,
    creator_id BIGINT,
    creator_name TEXT NOT NULL,
    views TEXT NOT NULL,
    engagement TEXT,
    deliverables TEXT NOT NULL,
    due TEXT NOT NULL,
    terms TEXT NOT NULL,
    opened_at BIGINT NOT NULL,
    opening TEXT NOT NULL,
    offer TEXT NOT NULL,
    state TEXT NOT NULL,
    offer_number BIGINT NOT NULL,
    reserved BIGINT NOT NULL,
    voided BIGINT NOT NULL,
    round BIGINT NOT NULL,
    step BIGINT NOT NULL,
    their_ask TEXT,
    lowest_ask TEXT,
    unclear BIGINT NOT NULL,
    held BIGINT NOT NULL,
    ground TEXT,
    escalations BIGINT NOT NULL,
    proposal TEXT,
    proposal_step BIGINT NOT NULL,
    thread_id BIGINT,
    read_up_to BIGINT NOT NULL,
    quiet_since BIGINT NOT NULL,
    reminded BIGINT NOT NULL,
    entries BIGINT NOT NULL,
    model_calls BIGINT NOT NULL,
    UNIQUE (server_id, number)
);
CREATE INDEX deals_by_campaign ON deals (campaign_id, state, number);
CREATE INDEX deals_by_creator ON deals (creator_id);
CREATE UNIQUE INDEX deals_by_thread ON deals (thread_id);

CREATE TABLE deal_entries (
    deal_id TEXT NOT NULL REFERENCES deals (id) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    server_id BIGINT NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    at BIGINT NOT NULL,
    kind TEXT NOT NULL,
    party TEXT NOT NULL,
    manager_id BIGINT,
    from_state TEXT,
    to_state TEXT,
    amount TEXT,
    reason TEXT NOT NULL,
    words TEXT NOT NULL,
    PRIMARY KEY (deal_id, position)
);
CREATE INDEX deal_entries_by_server ON deal_entries (server_id);
CREATE INDEX deal_entries_by_manager ON deal_entries (manager_id) WHERE manager_id IS NOT NULL;

-- The rows of a roster that have not become deals.
CREATE TABLE prospects (
    campaign_id TEXT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    upload BIGINT NOT NULL,
    line BIGINT NOT NULL,
    server_id BIGINT NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    stage TEXT NOT NULL,
    name TEXT NOT NULL,
    creator_id BIGINT,
    views TEXT NOT NULL,
    engagement TEXT,
    problem TEXT NOT NULL,
    added_at BIGINT NOT NULL,
    PRIMARY KEY (campaign_id, upload, line)
);
CREATE INDEX prospects_by_server ON prospects (server_id);
CREATE INDEX prospects_by_creator ON prospects (creator_id);

-- What must be asked of Discord for a deal, other than sending a message. Its times are real time.
CREATE TABLE deal_errands (
    deal_id TEXT NOT NULL REFERENCES deals (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    user_id BIGINT NOT NULL,
    server_id BIGINT NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    due_at BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    PRIMARY KEY (deal_id, kind, user_id)
);
CREATE INDEX deal_errands_by_due_time ON deal_errands (due_at);
CREATE INDEX deal_errands_by_server ON deal_errands (server_id);

-- The newest message about a deal in each place. An offer can repeat word for word, so a resend looks only after it.
CREATE TABLE deal_delivered (
    deal_id TEXT NOT NULL REFERENCES deals (id) ON DELETE CASCADE,
    destination TEXT NOT NULL,
    server_id BIGINT NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    channel_id BIGINT NOT NULL,
    message_id BIGINT NOT NULL,
    PRIMARY KEY (deal_id, destination)
);
CREATE INDEX deal_delivered_by_server ON deal_delivered (server_id);

ALTER TABLE outbox ADD COLUMN deal_id TEXT REFERENCES deals (id) ON DELETE CASCADE;
CREATE INDEX outbox_by_deal ON outbox (deal_id) WHERE deal_id IS NOT NULL;
