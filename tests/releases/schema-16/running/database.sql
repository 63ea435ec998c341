BEGIN TRANSACTION;
CREATE TABLE allowances (
    member_id BIGINT PRIMARY KEY REFERENCES members (id) ON DELETE CASCADE,
    used BIGINT NOT NULL,
    own_cap BIGINT
);
INSERT INTO "allowances" VALUES(595277113159907031,169,NULL);
CREATE TABLE arbiters (
    member_id BIGINT PRIMARY KEY REFERENCES members (id) ON DELETE CASCADE,
    snoozed_until BIGINT NOT NULL,
    tone_chosen_at BIGINT NOT NULL,
    experience TEXT NOT NULL
);
INSERT INTO "arbiters" VALUES(595277113159907031,0,0,'{"tallies":{"focused 3":[1,0]},"faded_at":1772617501539,"fewer":{},"credit":{}}');
CREATE TABLE audit (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    event TEXT NOT NULL,
    at BIGINT NOT NULL,
    action TEXT NOT NULL,
    PRIMARY KEY (member_id, event)
);
INSERT INTO "audit" VALUES(595277113159907031,'interaction:1588332207745794048',1772614801380,'start');
INSERT INTO "audit" VALUES(595277113159907031,'interaction:1588332207817097216',1772614801387,'add_source');
INSERT INTO "audit" VALUES(595277113159907031,'interaction:1588332207842263040',1772614801393,'remember');
INSERT INTO "audit" VALUES(595277113159907031,'interaction:1588332207905177600',1772614801408,'remind');
INSERT INTO "audit" VALUES(595277113159907031,'interaction:1588332208022618112',1772614801436,'remind');
CREATE TABLE behaviour_points (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    start_at BIGINT NOT NULL,
    -- By the member's clock at the time. Day 1 is 1 January of the year 1, a Monday.
    day BIGINT NOT NULL,
    hour BIGINT NOT NULL,
    score BIGINT,
    intent TEXT NOT NULL,
    workload TEXT NOT NULL,
    power TEXT NOT NULL,
    battery DOUBLE PRECISION,
    cpu_temp DOUBLE PRECISION,
    gpu_temp DOUBLE PRECISION,
    actions BIGINT NOT NULL,
    PRIMARY KEY (member_id, start_at)
);
INSERT INTO "behaviour_points" VALUES(595277113159907031,1772614800000,739679,10,10,'work','code','unknown',NULL,NULL,NULL,0);
INSERT INTO "behaviour_points" VALUES(595277113159907031,1772615700000,739679,10,10,'work','code','unknown',NULL,NULL,NULL,0);
INSERT INTO "behaviour_points" VALUES(595277113159907031,1772616600000,739679,10,1,'work','games','unknown',NULL,NULL,NULL,0);
INSERT INTO "behaviour_points" VALUES(595277113159907031,1772617500000,739679,10,1,'work','games','unknown',NULL,NULL,NULL,0);
CREATE TABLE blocked (
    user_id BIGINT PRIMARY KEY,
    at BIGINT NOT NULL
);
CREATE TABLE board_entries (
    server_id BIGINT NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    joined_at BIGINT NOT NULL,
    PRIMARY KEY (server_id, member_id)
);
CREATE TABLE board_strikes (
    server_id BIGINT NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    date TEXT NOT NULL,
    PRIMARY KEY (server_id, member_id, date)
);
CREATE TABLE breaks (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    start_at BIGINT NOT NULL,
    end_at BIGINT NOT NULL,
    PRIMARY KEY (member_id, kind, start_at)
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
INSERT INTO "campaigns" VALUES('00494a800cb0035b',601719623665618250,1772614801224,'Spring','spring','USD','10000.00','20.00','30.00','One 60-second video','','','1 April','30 days after publishing','',0,0,'open',0,2,2,0,'0','2000.00','0');
CREATE TABLE chat_turns (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    at BIGINT NOT NULL,
    channel_id BIGINT NOT NULL, -- 0 for a private conversation
    said TEXT NOT NULL,
    reply TEXT NOT NULL,
    lines TEXT NOT NULL,
    delivery TEXT NOT NULL,
    PRIMARY KEY (member_id, at)
);
CREATE TABLE checkpoints (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    at BIGINT NOT NULL,
    -- Empty for one that a restore saved.
    name TEXT NOT NULL,
    mood TEXT NOT NULL,
    hours BIGINT NOT NULL,
    rests BIGINT NOT NULL,
    talks BIGINT NOT NULL,
    PRIMARY KEY (member_id, at)
);
CREATE TABLE conversations (
    member_id BIGINT PRIMARY KEY REFERENCES members (id) ON DELETE CASCADE,
    context_since BIGINT NOT NULL,
    -- Every DM up to this id has been answered.
    dm_cursor BIGINT NOT NULL,
    dm_channel_id BIGINT,
    seen_at BIGINT NOT NULL
);
INSERT INTO "conversations" VALUES(595277113159907031,0,1588332207745794048,NULL,1772614801436);
CREATE TABLE days (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    date TEXT NOT NULL,
    start_at BIGINT NOT NULL,
    end_at BIGINT NOT NULL,
    zone TEXT NOT NULL,
    work_start BIGINT NOT NULL,
    work_end BIGINT NOT NULL,
    rest BIGINT NOT NULL,
    goal_minutes BIGINT NOT NULL,
    pace DOUBLE PRECISION NOT NULL,
    run_cap DOUBLE PRECISION NOT NULL,
    harshness_bias DOUBLE PRECISION NOT NULL,
    angry_max BIGINT NOT NULL,
    neutral_max BIGINT NOT NULL,
    meter BIGINT NOT NULL,
    focused BIGINT NOT NULL,
    archived BIGINT NOT NULL,
    titles_gone BIGINT NOT NULL,
    recorded_meter BIGINT,
    reacted_until BIGINT NOT NULL,
    nudges BIGINT NOT NULL,
    PRIMARY KEY (member_id, date),
    UNIQUE (member_id, start_at)
);
INSERT INTO "days" VALUES(595277113159907031,'2026-03-04',1772578800000,1772665200000,'Europe/Berlin',480,1140,0,120,1.0,2.0,0.0,40,65,50,1800000,0,0,NULL,1772618400000,0);
CREATE TABLE deal_delivered (
    deal_id TEXT NOT NULL REFERENCES deals (id) ON DELETE CASCADE,
    destination TEXT NOT NULL,
    server_id BIGINT NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    channel_id BIGINT NOT NULL,
    message_id BIGINT NOT NULL,
    PRIMARY KEY (deal_id, destination)
);
INSERT INTO "deal_delivered" VALUES('f1265dc26c605fcf','channel:1588332207213117440',601719623665618250,1588332207213117440,1588332207439609856);
INSERT INTO "deal_delivered" VALUES('f1265dc26c605fcf','buttons in channel:1588332207213117440',601719623665618250,1588332207213117440,1588332207439609856);
INSERT INTO "deal_delivered" VALUES('56953f8cef46f933','channel:1588332207502524416',601719623665618250,1588332207502524416,1588332207733211136);
INSERT INTO "deal_delivered" VALUES('56953f8cef46f933','buttons in channel:1588332207502524416',601719623665618250,1588332207502524416,1588332207733211136);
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
INSERT INTO "deal_entries" VALUES('f1265dc26c605fcf',1,601719623665618250,1772614801234,'opened','manager',602680493118322775,NULL,NULL,'1000.00','','');
INSERT INTO "deal_entries" VALUES('f1265dc26c605fcf',2,601719623665618250,1772614801243,'send_offer','bot',NULL,'initial_offer','awaiting_reply','1000.00','','');
INSERT INTO "deal_entries" VALUES('f1265dc26c605fcf',3,601719623665618250,1772614801243,'said','bot',NULL,NULL,NULL,NULL,'','Hello <@629726908669677368>. I''m a bot, negotiating on behalf of this server''s team. We''d like to work with you on a sponsorship. Reply in your own words, or use the buttons; you can ask for a person at any time.
-# What you write here is saved, and the team can read it. `/data export` and `/data erase` are yours to use.
Our offer: $1,000');
INSERT INTO "deal_entries" VALUES('56953f8cef46f933',1,601719623665618250,1772614801302,'opened','manager',602680493118322775,NULL,NULL,'1000.00','','');
INSERT INTO "deal_entries" VALUES('56953f8cef46f933',2,601719623665618250,1772614801311,'send_offer','bot',NULL,'initial_offer','awaiting_reply','1000.00','','');
INSERT INTO "deal_entries" VALUES('56953f8cef46f933',3,601719623665618250,1772614801311,'said','bot',NULL,NULL,NULL,NULL,'','Hello <@591809259443337886>. I''m a bot, negotiating on behalf of this server''s team. We''d like to work with you on a sponsorship. Reply in your own words, or use the buttons; you can ask for a person at any time.
-# What you write here is saved, and the team can read it. `/data export` and `/data erase` are yours to use.
Our offer: $1,000');
INSERT INTO "deal_entries" VALUES('56953f8cef46f933',4,601719623665618250,1772618476478,'said','creator',NULL,NULL,NULL,NULL,'','I want to talk to a person');
INSERT INTO "deal_entries" VALUES('56953f8cef46f933',5,601719623665618250,1772618476478,'receive_reply','creator',NULL,'awaiting_reply','counter_received',NULL,'','');
INSERT INTO "deal_entries" VALUES('56953f8cef46f933',6,601719623665618250,1772618476478,'escalate','bot',NULL,'counter_received','escalated',NULL,'wants_person','');
INSERT INTO "deal_entries" VALUES('56953f8cef46f933',7,601719623665618250,1772618476478,'said','bot',NULL,NULL,NULL,NULL,'','Of course. I''ve passed this on to the team, and a person will reply here.');
CREATE TABLE deal_errands (
    deal_id TEXT NOT NULL REFERENCES deals (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    user_id BIGINT NOT NULL,
    server_id BIGINT NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    due_at BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    PRIMARY KEY (deal_id, kind, user_id)
);
CREATE TABLE deal_setups (
    server_id BIGINT PRIMARY KEY REFERENCES servers (id) ON DELETE CASCADE,
    channel_id BIGINT NOT NULL,
    escalations_id BIGINT NOT NULL,
    managers_id BIGINT NOT NULL,
    last_number BIGINT NOT NULL,
    blocked BIGINT NOT NULL,
    removed_at BIGINT
);
INSERT INTO "deal_setups" VALUES(601719623665618250,595531512011323026,614635160051909906,637783532288074912,2,0,NULL);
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
INSERT INTO "deals" VALUES('f1265dc26c605fcf',601719623665618250,'00494a800cb0035b',1,629726908669677368,'Cleo','50000.000000',NULL,'One 60-second video','1 April','30 days after publishing',1772614801234,'1000.00','1000.00','awaiting_reply',1,1,0,0,0,NULL,NULL,0,0,NULL,0,NULL,0,1588332207213117440,1588332207213117440,1772614801243,0,3,0);
INSERT INTO "deals" VALUES('56953f8cef46f933',601719623665618250,'00494a800cb0035b',2,591809259443337886,'Dev','50000.000000',NULL,'One 60-second video','1 April','30 days after publishing',1772614801302,'1000.00','1000.00','escalated',1,1,0,0,0,NULL,NULL,0,0,'wants_person',1,NULL,0,1588332207502524416,1588332272409378816,1772618476478,0,7,0);
CREATE TABLE delivered (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    destination TEXT NOT NULL,
    slot TEXT NOT NULL,
    channel_id BIGINT NOT NULL,
    message_id BIGINT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (member_id, destination, slot)
);
INSERT INTO "delivered" VALUES(595277113159907031,'dm:595277113159907031','',605733541967432545,1588332208597237760,1772615701571);
INSERT INTO "delivered" VALUES(595277113159907031,'dm:595277113159907031','card:2026-03-04',605733541967432545,1588332208597237760,1772617501592);
CREATE TABLE device_reports (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    device TEXT NOT NULL,
    at BIGINT NOT NULL,
    percent DOUBLE PRECISION,
    on_battery BIGINT NOT NULL,
    cpu_temp DOUBLE PRECISION,
    gpu_temp DOUBLE PRECISION,
    PRIMARY KEY (member_id, device, at),
    FOREIGN KEY (member_id, device) REFERENCES devices (member_id, name) ON DELETE CASCADE
);
CREATE TABLE devices (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    -- The time of its newest report.
    heard_at BIGINT NOT NULL,
    -- The time of the report that drew a warning, until that discharge ends.
    warned_at BIGINT,
    PRIMARY KEY (member_id, name)
);
CREATE TABLE discoveries (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    checkpoint BIGINT NOT NULL,
    category TEXT NOT NULL,
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    zone TEXT NOT NULL,
    found_at BIGINT NOT NULL,
    -- For an insight that no longer holds; otherwise 0.
    withdrawn_at BIGINT NOT NULL,
    extra TEXT NOT NULL,
    PRIMARY KEY (member_id, checkpoint, category, name)
);
CREATE TABLE explored_zones (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    checkpoint BIGINT NOT NULL,
    zone TEXT NOT NULL,
    -- Each visit cost one exploration.
    visits BIGINT NOT NULL,
    extra TEXT NOT NULL,
    PRIMARY KEY (member_id, checkpoint, zone)
);
CREATE TABLE facts (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
INSERT INTO "facts" VALUES('commands','4262ebca342fdfc064ea0867435727bb162df1c4fcf0ee578517b34631a3448b');
CREATE TABLE habit_profiles (
    member_id BIGINT PRIMARY KEY REFERENCES members (id) ON DELETE CASCADE,
    made_at BIGINT NOT NULL,
    profile TEXT NOT NULL
);
CREATE TABLE habit_resets (
    member_id BIGINT PRIMARY KEY REFERENCES members (id) ON DELETE CASCADE,
    at BIGINT NOT NULL
);
CREATE TABLE imports (
    name TEXT PRIMARY KEY,
    member_id BIGINT REFERENCES members (id) ON DELETE CASCADE,
    applied BIGINT NOT NULL,
    finished_at BIGINT,
    error TEXT NOT NULL
);
CREATE TABLE inbox (
    key TEXT PRIMARY KEY,
    member_id BIGINT REFERENCES members (id) ON DELETE CASCADE,
    request_hash TEXT NOT NULL,
    answer TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
INSERT INTO "inbox" VALUES('interaction:1588332207062122496',NULL,'','',1772618401210);
INSERT INTO "inbox" VALUES('interaction:1588332207104065536',NULL,'','',1772618401218);
INSERT INTO "inbox" VALUES('interaction:1588332207129231360',NULL,'','',1772618401224);
INSERT INTO "inbox" VALUES('interaction:1588332207171174400',NULL,'','',1772618401234);
INSERT INTO "inbox" VALUES('interaction:1588332207460581376',NULL,'','',1772618401302);
INSERT INTO "inbox" VALUES('interaction:1588332207745794048',595277113159907031,'','',1772618401380);
INSERT INTO "inbox" VALUES('interaction:1588332207817097216',595277113159907031,'','',1772618401387);
INSERT INTO "inbox" VALUES('interaction:1588332207842263040',595277113159907031,'','',1772618401393);
INSERT INTO "inbox" VALUES('interaction:1588332207905177600',595277113159907031,'','',1772618401408);
INSERT INTO "inbox" VALUES('interaction:1588332208022618112',595277113159907031,'','',1772618401436);
INSERT INTO "inbox" VALUES('deal message:1588332272409378816',NULL,'','',1772704876478);
CREATE TABLE intervals (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    start_at BIGINT NOT NULL,
    productive BIGINT NOT NULL,
    neutral BIGINT NOT NULL,
    distracting BIGINT NOT NULL,
    paused BIGINT NOT NULL,
    uses TEXT NOT NULL,
    rules_score BIGINT,
    model_score BIGINT,
    import_score BIGINT,
    member_score BIGINT, model_input TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (member_id, start_at)
);
INSERT INTO "intervals" VALUES(595277113159907031,1772614800000,900000,0,0,0,'{"pVS Code":900000}',10,NULL,NULL,NULL,'');
INSERT INTO "intervals" VALUES(595277113159907031,1772615700000,900000,0,0,0,'{"pVS Code":900000}',10,NULL,NULL,NULL,'');
INSERT INTO "intervals" VALUES(595277113159907031,1772616600000,0,0,900000,0,'{"dSteam":900000}',1,NULL,NULL,NULL,'');
INSERT INTO "intervals" VALUES(595277113159907031,1772617500000,0,0,900000,0,'{"dSteam":900000}',1,NULL,NULL,NULL,'');
CREATE TABLE jobs (
    key TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    member_id BIGINT REFERENCES members (id) ON DELETE CASCADE,
    subject TEXT NOT NULL,
    due_at BIGINT NOT NULL,
    attempts BIGINT NOT NULL
);
INSERT INTO "jobs" VALUES('deal_silence::f1265dc26c605fcf','deal_silence',NULL,'f1265dc26c605fcf',1772787601243,0);
INSERT INTO "jobs" VALUES('deal_silence::56953f8cef46f933','deal_silence',NULL,'56953f8cef46f933',1772787601311,0);
INSERT INTO "jobs" VALUES('reminder:595277113159907031:d01336fdda5a943d','reminder',595277113159907031,'d01336fdda5a943d',1772625601436,0);
INSERT INTO "jobs" VALUES('watch_sources:595277113159907031:','watch_sources',595277113159907031,'',1772702101445,0);
INSERT INTO "jobs" VALUES('pack_spans:595277113159907031:','pack_spans',595277113159907031,'',1772788501445,0);
INSERT INTO "jobs" VALUES('expire_titles:595277113159907031:1772578800000-1772665200000','expire_titles',595277113159907031,'1772578800000-1772665200000',1775257200000,0);
INSERT INTO "jobs" VALUES('archive_day:595277113159907031:2026-03-04','archive_day',595277113159907031,'2026-03-04',1772665275000,0);
INSERT INTO "jobs" VALUES('find_insights:595277113159907031:','find_insights',595277113159907031,'',1772668007031,0);
INSERT INTO "jobs" VALUES('review_week:595277113159907031:2026-03-02','review_week',595277113159907031,'2026-03-02',1773011700000,0);
INSERT INTO "jobs" VALUES('housekeeping::','housekeeping',NULL,'',1772622001143,0);
INSERT INTO "jobs" VALUES('reminder:595277113159907031:6b3853ea76bd8d66','reminder',595277113159907031,'6b3853ea76bd8d66',1775210401408,0);
INSERT INTO "jobs" VALUES('score_recent:595277113159907031:','score_recent',595277113159907031,'',1772619375000,0);
CREATE TABLE lifetime_totals (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    program TEXT NOT NULL,
    first_start BIGINT NOT NULL,
    cycles BIGINT NOT NULL,
    actions BIGINT NOT NULL,
    conflicts BIGINT NOT NULL,
    uptime BIGINT NOT NULL,
    PRIMARY KEY (member_id, program, first_start)
);
INSERT INTO "lifetime_totals" VALUES(595277113159907031,'Daykeeper',1772614801380,4,0,0,0);
CREATE TABLE members (
    id BIGINT PRIMARY KEY,
    started_at BIGINT NOT NULL,
    zone TEXT NOT NULL,
    day_start BIGINT NOT NULL,
    goal_minutes BIGINT NOT NULL,
    work_start BIGINT NOT NULL,
    work_end BIGINT NOT NULL,
    rest_days TEXT NOT NULL,
    quiet_start BIGINT NOT NULL,
    quiet_end BIGINT NOT NULL,
    daily_cap BIGINT NOT NULL,
    persona TEXT NOT NULL,
    tone TEXT NOT NULL,
    nickname TEXT NOT NULL,
    updates TEXT NOT NULL,
    channel_id BIGINT,
    title_days BIGINT NOT NULL,
    unreachable BIGINT NOT NULL
, stores_titles BIGINT NOT NULL DEFAULT 1, just_talk BIGINT NOT NULL DEFAULT 0, uses_model BIGINT NOT NULL DEFAULT 1, told_of_model TEXT NOT NULL DEFAULT '', titles_may_go_to TEXT NOT NULL DEFAULT '');
INSERT INTO "members" VALUES(595277113159907031,1772614801380,'Europe/Berlin',0,120,480,1140,'',1320,480,8,'','lively','','notable',NULL,30,0,1,0,1,'','');
CREATE TABLE memories (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    id BIGINT NOT NULL,
    at BIGINT NOT NULL,
    saved_at BIGINT NOT NULL,
    text TEXT NOT NULL,
    quality TEXT NOT NULL,
    -- As it was at recalled_at; it fades from there.
    clarity DOUBLE PRECISION NOT NULL,
    recalled_at BIGINT NOT NULL,
    extra TEXT NOT NULL,
    -- Of the facts with one topic, the newest holds and the others are history.
    topic TEXT NOT NULL,
    superseded BIGINT NOT NULL,
    -- 1 where a model drew it from chat, and the member did not ask to keep it.
    drawn BIGINT NOT NULL,
    excused_from BIGINT,
    excused_until BIGINT,
    PRIMARY KEY (member_id, id)
);
INSERT INTO "memories" VALUES(595277113159907031,1,1772614801393,1772614801393,'My locker is number 42','neutral',5.0,1772614801393,'','me locker',0,0,NULL,NULL);
CREATE TABLE memory_counts (
    member_id BIGINT PRIMARY KEY REFERENCES members (id) ON DELETE CASCADE,
    last_id BIGINT NOT NULL
);
INSERT INTO "memory_counts" VALUES(595277113159907031,1);
CREATE TABLE memory_mentions (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    memory_id BIGINT NOT NULL,
    turn_at BIGINT NOT NULL,
    PRIMARY KEY (member_id, memory_id, turn_at),
    FOREIGN KEY (member_id, memory_id) REFERENCES memories (member_id, id) ON DELETE CASCADE
);
CREATE TABLE migrations (
    version BIGINT PRIMARY KEY,
    checksum TEXT NOT NULL
);
INSERT INTO "migrations" VALUES(1,'987c886f5cee41ebd6f7805b8831f9b1f03e4f9672c5ef29321e85c4263aa61d');
INSERT INTO "migrations" VALUES(2,'7db59a91337c2413afcf4ffd16518a64b5d38a1b2853a3fb244608d83406c0c3');
INSERT INTO "migrations" VALUES(3,'33f840dbf6e17d9b5c9682349f9671a6f64a9bd08344773dda4cf3eed3f434fa');
INSERT INTO "migrations" VALUES(4,'f96dda6e288b72a59ac7d7812736e5ee59391b09f6ea6d62a8c0a9b94fd4a724');
INSERT INTO "migrations" VALUES(5,'177574fea6cccff9a1d02373beb3729a53894256abc8d1101a8a86ffb061e170');
INSERT INTO "migrations" VALUES(6,'ac3bd3ba79a0eb2293a82259f1f82b95c2f323ddac6f9fc509f359990b18cc25');
INSERT INTO "migrations" VALUES(7,'551d36ad79f7cce377c366cc48c7afc260ea7ad349a39bf9796b08e81a4cdc42');
INSERT INTO "migrations" VALUES(8,'1eda0bd30d97939dcc9c32bd53a4d1e454f53b659cc5b7ec7869d242e72031d8');
INSERT INTO "migrations" VALUES(9,'8db1a30ec531e803a6fb35198cbbaad81fb8e6ac677f51e4afc01f93e04026f0');
INSERT INTO "migrations" VALUES(10,'b9e7ad7c45bf16aa9d5f4390d57cc4d7587f2d91a4b38a6eb2fd241ea312fa8b');
INSERT INTO "migrations" VALUES(11,'34740b69e34e5d15af0ea3cea62cf0dfe90a344ca15a93d662733a11e98b0f60');
INSERT INTO "migrations" VALUES(12,'e60e525cb12242914f5c968fcf7b9f65d5969523a3eb60d25f0164394758a90d');
INSERT INTO "migrations" VALUES(13,'bd7065ee85310199715c119820d973763cc7efee3d4e2cf583aef41313b79ff8');
INSERT INTO "migrations" VALUES(14,'44c9c375545100c35299cc0c47018475155a79d98e96aca4a613443cd337f3fc');
INSERT INTO "migrations" VALUES(15,'dfc5ac61b4770d311ee45c12444788b72dc8519b1fe4d195f00c42e0f543aa9a');
INSERT INTO "migrations" VALUES(16,'926caf7e35414d65137c1a8650fdf20782518672ba5f895323035f2a44357912');
CREATE TABLE model_calls (
    member_id BIGINT PRIMARY KEY REFERENCES members (id) ON DELETE CASCADE,
    day BIGINT NOT NULL,
    calls BIGINT NOT NULL
);
CREATE TABLE model_tasks (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    subject BIGINT NOT NULL,
    details TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    PRIMARY KEY (member_id, kind, subject)
);
CREATE TABLE mood_log (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    at BIGINT NOT NULL,
    ordinal BIGINT NOT NULL,
    type TEXT NOT NULL,
    message TEXT NOT NULL,
    confidence DOUBLE PRECISION NOT NULL,
    -- JSON: the nine values before, after, and the momentum after.
    levels TEXT NOT NULL,
    PRIMARY KEY (member_id, at, ordinal)
);
INSERT INTO "mood_log" VALUES(595277113159907031,1772614801393,0,'discovery','',1.0,',,,,,,,,,,50000,,,,,150000');
CREATE TABLE mood_snapshots (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    at BIGINT NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (member_id, at, kind)
);
INSERT INTO "mood_snapshots" VALUES(595277113159907031,1772618401396,'hourly','','{"aged_to":1772618401380,"contact_at":1772617501539,"emotions":[0.5,0.5237960157407128,0.5,0.5,0.5,0.5,0.5810540131493955,0.5,0.5],"momentum":[0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0],"recent":[["discovery",1772614801393]],"missed_them":false,"serious_until":0,"crisis_until":0,"welcome_until":0,"remarked_at":0}');
CREATE TABLE moods (
    member_id BIGINT PRIMARY KEY REFERENCES members (id) ON DELETE CASCADE,
    state TEXT NOT NULL
);
INSERT INTO "moods" VALUES(595277113159907031,'{"aged_to":1772618401380,"contact_at":1772618411419,"emotions":[0.5,0.5237960157407128,0.5,0.5,0.5,0.5,0.5810540131493955,0.5,0.5],"momentum":[0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0],"recent":[["discovery",1772614801393]],"missed_them":false,"serious_until":0,"crisis_until":0,"welcome_until":0,"remarked_at":0}');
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
CREATE TABLE outbox (
    id TEXT PRIMARY KEY,
    member_id BIGINT REFERENCES members (id) ON DELETE CASCADE,
    destination TEXT NOT NULL,
    position BIGINT NOT NULL,
    body TEXT NOT NULL,
    token TEXT NOT NULL,
    slot TEXT NOT NULL,
    stale_at BIGINT NOT NULL,
    -- These two, and a reply's stale_at, are in real time, because they concern Discord.
    first_tried_at BIGINT,
    retry_at BIGINT NOT NULL,
    attempts BIGINT NOT NULL, deal_id TEXT REFERENCES deals (id) ON DELETE CASCADE, holder BIGINT NOT NULL DEFAULT 0, awaited BIGINT NOT NULL DEFAULT 0,
    UNIQUE (destination, position)
);
INSERT INTO "outbox" VALUES('11d42c2afc179dc7e7d77df4',595277113159907031,'dm:595277113159907031',1,'{"text":"⏰ Call the dentist\n-# Reminder, due <t:1772618401:R>","title":"","body":"","fields":[],"footer":"","colour":5793266,"picture":null,"rows":[[{"label":"Done","action":"remind.done:595277113159907031:6b3853ea76bd8d66:1772618401408","style":"good","disabled":false,"kind":"button"},{"label":"Snooze 10 min","action":"remind.snooze:595277113159907031:6b3853ea76bd8d66:1772618401408:10","style":"plain","disabled":false,"kind":"button"},{"label":"1 hour","action":"remind.snooze:595277113159907031:6b3853ea76bd8d66:1772618401408:60","style":"plain","disabled":false,"kind":"button"},{"label":"Tomorrow","action":"remind.snooze:595277113159907031:6b3853ea76bd8d66:1772618401408:tomorrow","style":"plain","disabled":false,"kind":"button"}]],"silent":false,"ping_users":[],"ping_roles":[],"answers":0,"quote":false,"supersedes":false,"without_secret":null}','','',1775210401408,1798758308468,1798758324517,1,NULL,0,0);
INSERT INTO "outbox" VALUES('6828647b20cf007b403fe9ca',595277113159907031,'dm:595277113159907031',2,'{"text":"","title":"😐 Meter 50 · Wednesday 4 March","body":"`██████████░░░░░░░░░░`\n**30 min** focused of your 2 h goal\n\n🟩🟩🟥🟥\n`10:45` **1/10** 100% distracting (Steam).","fields":[],"footer":"This card updates itself through the day.","colour":15774258,"picture":null,"rows":[[{"label":"Details","action":"focus.day:2026-03-04","style":"plain","disabled":false,"kind":"button"},{"label":"Pause for an hour","action":"focus.pause:60","style":"plain","disabled":false,"kind":"button"},{"label":"Done for today","action":"focus.done:2026-03-04","style":"plain","disabled":false,"kind":"button"}]],"silent":true,"ping_users":[],"ping_roles":[],"answers":0,"quote":false,"supersedes":false,"without_secret":null}','','card:2026-03-04',1772704811419,NULL,0,0,NULL,0,-1);
INSERT INTO "outbox" VALUES('9ee709f1e4c0a7144d855895',NULL,'channel:1588332207502524416',1,'{"text":"Of course. I''ve passed this on to the team, and a person will reply here.","title":"","body":"","fields":[],"footer":"","colour":5793266,"picture":null,"rows":[],"silent":false,"ping_users":[],"ping_roles":[],"answers":0,"quote":false,"supersedes":false,"without_secret":null}','','',4611686018427387904,1798758323628,0,0,'56953f8cef46f933',0,0);
INSERT INTO "outbox" VALUES('dfd888a5193e29282ec0374b',NULL,'channel:614635160051909906',1,'{"text":"<@&637783532288074912>","title":"Deal 2 needs a manager","body":"**Dev** · Spring · <#1588332207502524416>\n**They asked for a person.**\n> I want to talk to a person","fields":[{"name":"Our offer","value":"$1,000","inline":true}],"footer":"","colour":15774258,"picture":null,"rows":[[{"label":"Counter at a price","action":"deal.price:56953f8cef46f933:1","style":"primary","disabled":false,"kind":"button"},{"label":"Take over","action":"deal.takeover:56953f8cef46f933:1","style":"plain","disabled":false,"kind":"button"},{"label":"Hand back","action":"deal.handback:56953f8cef46f933:1","style":"plain","disabled":false,"kind":"button"},{"label":"Reject","action":"deal.reject:56953f8cef46f933:1","style":"danger","disabled":false,"kind":"button"},{"label":"Figures","action":"deal.show:56953f8cef46f933:0","style":"plain","disabled":false,"kind":"button"}]],"silent":false,"ping_users":[],"ping_roles":[637783532288074912],"answers":0,"quote":false,"supersedes":true,"without_secret":null}','','',4611686018427387904,1798758323628,0,0,'56953f8cef46f933',0,0);
CREATE TABLE overrides (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    control TEXT NOT NULL,
    context TEXT NOT NULL,
    at BIGINT NOT NULL,
    -- Tells apart choices that were made at the same instant.
    serial BIGINT NOT NULL,
    suggested TEXT NOT NULL,
    chosen TEXT NOT NULL,
    PRIMARY KEY (member_id, control, context, at, serial)
);
CREATE TABLE preferences (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    control TEXT NOT NULL,
    context TEXT NOT NULL,
    value TEXT NOT NULL,
    confidence DOUBLE PRECISION NOT NULL,
    occurrences BIGINT NOT NULL,
    chosen_at BIGINT NOT NULL,
    PRIMARY KEY (member_id, control, context)
);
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
CREATE TABLE reminders (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    -- Random, so that an old button cannot reach a new reminder.
    id TEXT NOT NULL,
    text TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    zone TEXT NOT NULL,
    due_at BIGINT,
    -- JSON, or empty for a reminder that goes off once.
    repeats TEXT NOT NULL,
    snoozed_until BIGINT,
    rang_at BIGINT,
    -- The sooner of due_at and snoozed_until. NULL once it is finished.
    next_at BIGINT,
    PRIMARY KEY (member_id, id)
);
INSERT INTO "reminders" VALUES(595277113159907031,'6b3853ea76bd8d66','Call the dentist',1772614801408,'Europe/Berlin',NULL,'',NULL,1772618401408,NULL);
INSERT INTO "reminders" VALUES(595277113159907031,'d01336fdda5a943d','Water the fern',1772614801436,'Europe/Berlin',1772625601436,'',NULL,NULL,1772625601436);
CREATE TABLE room_choices (
    member_id BIGINT PRIMARY KEY REFERENCES members (id) ON DELETE CASCADE,
    counts BIGINT NOT NULL,
    welcomed BIGINT NOT NULL
);
CREATE TABLE rooms (
    channel_id BIGINT PRIMARY KEY,
    server_id BIGINT NOT NULL REFERENCES servers (id) ON DELETE CASCADE
);
CREATE TABLE rules (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    pattern TEXT NOT NULL,
    category TEXT NOT NULL,
    PRIMARY KEY (member_id, pattern)
);
CREATE TABLE self_reported (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    start_at BIGINT NOT NULL,
    productive BIGINT NOT NULL,
    PRIMARY KEY (member_id, start_at)
);
CREATE TABLE server_chat (
    server_id BIGINT NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    target_id BIGINT NOT NULL,
    PRIMARY KEY (server_id, kind, target_id)
);
CREATE TABLE server_tokens (
    server_id BIGINT PRIMARY KEY REFERENCES servers (id) ON DELETE CASCADE,
    id TEXT NOT NULL UNIQUE,
    token_hash TEXT NOT NULL UNIQUE
);
INSERT INTO "server_tokens" VALUES(601719623665618250,'23405cbb2ab3798e','e8da2edc0af1d184d59fbc709462b043fa04c8acc5c2b36785b616a1dd7780b1');
CREATE TABLE servers (
    id BIGINT PRIMARY KEY,
    chat_on BIGINT NOT NULL
);
INSERT INTO "servers" VALUES(601719623665618250,1);
CREATE TABLE sources (
    id TEXT PRIMARY KEY,
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    token_hash TEXT NOT NULL UNIQUE,
    created_at BIGINT NOT NULL,
    heard_at BIGINT, secret TEXT NOT NULL DEFAULT '', login TEXT NOT NULL DEFAULT '', error TEXT NOT NULL DEFAULT '', error_at BIGINT, webhook_id BIGINT, channel_id BIGINT, read_until BIGINT NOT NULL DEFAULT 0, offered_zone TEXT NOT NULL DEFAULT '',
    UNIQUE (member_id, name)
);
INSERT INTO "sources" VALUES('e0b3071b0350b921',595277113159907031,'generic','generic','12e64b273dc752fe657b0f3cd7b7247680277e6ca1256545022f9a00ca7cf24a',1772614801387,1772618411415,'','','',NULL,NULL,NULL,0,'');
CREATE TABLE span_packs (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    -- None of its spans starts before start_at, or ends after end_at.
    start_at BIGINT NOT NULL,
    end_at BIGINT NOT NULL,
    how_many BIGINT NOT NULL,
    spans TEXT NOT NULL,
    PRIMARY KEY (member_id, start_at)
);
CREATE TABLE spans (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    -- The class of its length, which bounds how far back a search for overlaps must look.
    scale BIGINT NOT NULL,
    start_at BIGINT NOT NULL,
    fingerprint BIGINT NOT NULL,
    end_at BIGINT NOT NULL,
    kind TEXT NOT NULL,
    device TEXT NOT NULL,
    app TEXT NOT NULL,
    title TEXT NOT NULL,
    url TEXT NOT NULL,
    audible BIGINT NOT NULL,
    private BIGINT NOT NULL,
    label TEXT NOT NULL,
    category TEXT NOT NULL,
    PRIMARY KEY (member_id, scale, start_at, fingerprint)
);
INSERT INTO "spans" VALUES(595277113159907031,1,1772614800000,1195568071328,1772616600000,'window','','Code','','',0,0,'','');
INSERT INTO "spans" VALUES(595277113159907031,1,1772616600000,174906402963958,1772618400000,'window','','steam','','',0,0,'','');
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
CREATE TABLE stale_quarters (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    start_at BIGINT NOT NULL,
    PRIMARY KEY (member_id, start_at)
);
INSERT INTO "stale_quarters" VALUES(595277113159907031,1772618400000);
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
CREATE TABLE tasks (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    added_at BIGINT NOT NULL,
    text TEXT NOT NULL,
    done_at BIGINT,
    PRIMARY KEY (member_id, added_at)
);
CREATE TABLE tombstones (
    at BIGINT NOT NULL,
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (kind, id, at)
);
CREATE TABLE upload_slices (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    spans TEXT NOT NULL,
    PRIMARY KEY (member_id, position)
);
CREATE TABLE world_earnings (
    member_id BIGINT PRIMARY KEY REFERENCES members (id) ON DELETE CASCADE,
    hours BIGINT NOT NULL,
    rests BIGINT NOT NULL,
    talks BIGINT NOT NULL,
    talked_on TEXT NOT NULL
);
CREATE TABLE world_rests (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    date TEXT NOT NULL,
    rests BIGINT NOT NULL,
    PRIMARY KEY (member_id, date)
);
CREATE TABLE worlds (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    checkpoint BIGINT NOT NULL,
    brought_intellect BIGINT NOT NULL,
    brought_senses BIGINT NOT NULL,
    last_zone TEXT NOT NULL,
    emotion TEXT NOT NULL,
    intensity DOUBLE PRECISION NOT NULL,
    dominance DOUBLE PRECISION NOT NULL,
    extra TEXT NOT NULL,
    PRIMARY KEY (member_id, checkpoint)
);
CREATE TABLE zone_modifiers (
    member_id BIGINT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    checkpoint BIGINT NOT NULL,
    zone TEXT NOT NULL,
    type TEXT NOT NULL,
    effect TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    extra TEXT NOT NULL,
    PRIMARY KEY (member_id, checkpoint, zone, type, effect)
);
CREATE INDEX inbox_by_member ON inbox (member_id);
CREATE INDEX inbox_by_expiry ON inbox (expires_at);
CREATE INDEX audit_by_age ON audit (at);
CREATE INDEX outbox_by_member ON outbox (member_id);
CREATE INDEX delivered_by_age ON delivered (at);
CREATE INDEX jobs_by_member ON jobs (member_id);
CREATE INDEX jobs_by_due_time ON jobs (due_at);
CREATE INDEX breaks_by_end ON breaks (member_id, end_at);
CREATE INDEX imports_by_member ON imports (member_id);
CREATE INDEX mood_log_with_text ON mood_log (at) WHERE message <> '';
CREATE INDEX chat_turns_by_age ON chat_turns (at);
CREATE INDEX conversations_by_recency ON conversations (seen_at);
CREATE INDEX memories_by_time ON memories (member_id, at, id);
CREATE INDEX memories_by_quality ON memories (member_id, quality, at, id);
CREATE INDEX memories_by_topic ON memories (member_id, topic, at, id) WHERE topic <> '';
CREATE INDEX memories_that_excuse ON memories (member_id, excused_until) WHERE excused_until IS NOT NULL;
CREATE INDEX memories_drawn ON memories (member_id, id) WHERE drawn = 1;
CREATE INDEX memory_mentions_by_age ON memory_mentions (turn_at);
CREATE INDEX reminders_by_time ON reminders (member_id, next_at);
CREATE INDEX discoveries_by_time ON discoveries (member_id, checkpoint, found_at);
CREATE INDEX overrides_by_time ON overrides (member_id, at, control, context, serial);
CREATE INDEX tasks_by_finish ON tasks (member_id, done_at);
CREATE INDEX sprints_by_end ON sprints (member_id, break_until);
CREATE INDEX sprints_running ON sprints (member_id) WHERE state = 'running';
CREATE INDEX sprints_by_task ON sprints (member_id, task_added_at) WHERE task_added_at IS NOT NULL;
CREATE INDEX sprints_by_party ON sprints (party) WHERE party <> '';
CREATE INDEX nudges_by_age ON nudges (at);
CREATE INDEX deals_by_campaign ON deals (campaign_id, state, number);
CREATE INDEX deals_by_creator ON deals (creator_id);
CREATE UNIQUE INDEX deals_by_thread ON deals (thread_id);
CREATE INDEX deal_entries_by_server ON deal_entries (server_id);
CREATE INDEX deal_entries_by_manager ON deal_entries (manager_id) WHERE manager_id IS NOT NULL;
CREATE INDEX prospects_by_server ON prospects (server_id);
CREATE INDEX prospects_by_creator ON prospects (creator_id);
CREATE INDEX deal_errands_by_due_time ON deal_errands (due_at);
CREATE INDEX deal_errands_by_server ON deal_errands (server_id);
CREATE INDEX deal_delivered_by_server ON deal_delivered (server_id);
CREATE INDEX outbox_by_deal ON outbox (deal_id) WHERE deal_id IS NOT NULL;
CREATE INDEX sources_by_webhook ON sources (webhook_id);
CREATE INDEX rooms_by_server ON rooms (server_id);
CREATE INDEX board_entries_by_member ON board_entries (member_id);
CREATE INDEX board_strikes_by_member ON board_strikes (member_id);
CREATE INDEX outbox_in_turn ON outbox (holder, awaited, stale_at);
CREATE INDEX outbox_by_retry ON outbox (retry_at) WHERE retry_at > 0;
CREATE INDEX days_tallied ON days (member_id, start_at, date, focused, goal_minutes);
CREATE INDEX world_rests_tallied ON world_rests (member_id, date, rests);
CREATE INDEX nudges_awaited ON nudges (member_id, at) WHERE outcome = 'awaited';
CREATE INDEX imports_by_finish ON imports (finished_at);
CREATE INDEX model_tasks_in_turn ON model_tasks (kind, created_at);
COMMIT;
