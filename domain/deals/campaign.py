"""A server's set-up, its campaigns, and the rows of a roster that are not deals yet."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum, auto

from domain.deals.tracker import Tracker
from domain.time import DAY

KEPT_AFTER_REMOVAL = 30 * DAY
MOST_CAMPAIGNS = 200  # in a server
MOST_DEALS = 10_000  # in a campaign
MOST_ROSTER_ROWS = 2_000  # that wait in a campaign
LONGEST = {
    "name": 80,
    "deliverables": 400,
    "platform": 60,
    "client": 100,
    "due": 100,
    "terms": 400,
    "brief": 1_000,
}


@dataclass(frozen=True, slots=True)
class Setup:
    server_id: int
    channel_id: int  # the threads' parent
    escalations_id: int
    managers_id: int  # a role
    last_number: int = 0  # of a deal
    blocked: bool = False  # threads cannot be made, and the managers have been told
    removed_at: int | None = None  # when the bot was, from the server; until it is back, all is frozen


class Status(StrEnum):
    OPEN = auto()
    PAUSED = auto()
    CLOSED = auto()


@dataclass(frozen=True, slots=True)
class Campaign:
    id: str
    server_id: int
    created_at: int
    name: str
    currency: str
    budget: Decimal
    min_cpm: Decimal
    max_cpm: Decimal
    deliverables: str
    platform: str = ""
    client: str = ""
    due: str = ""
    terms: str = ""
    brief: str = ""
    planned: int = 0  # creators
    approve: bool = False  # each counter waits for a manager
    status: Status = Status.OPEN
    resumed_at: int = 0
    tracker: Tracker = field(default_factory=Tracker)

    @property
    def left(self) -> Decimal:
        return self.budget - self.tracker.spent - self.tracker.reserved


class Stage(StrEnum):
    PREVIEW = auto()  # read from a file, and not confirmed
    UNREADABLE = auto()
    QUEUED = auto()
    WAITING = auto()  # for a manager to link a member


@dataclass(frozen=True, slots=True)
class Prospect:
    campaign_id: str
    upload: int  # the campaign's first roster, second, and so on
    line: int  # as the spreadsheet shows it
    stage: Stage
    name: str = ""
    creator_id: int | None = None
    views: Decimal = Decimal(0)
    engagement: Decimal | None = None
    problem: str = ""
    added_at: int = 0
