"""The records of a server's export. Running totals are left out: an import adds them up again."""

from decimal import Decimal
from typing import Annotated, Any, Self, cast

from pydantic import AfterValidator, Field, PlainSerializer, model_validator

from bot.formats.documents import Flag, Lenient, Text
from bot.formats.export.records import Instant, Name, Record
from domain.deals.campaign import LONGEST, MOST_DEALS, Stage, Status
from domain.deals.ladder import MOST_ROUNDS, STEPS
from domain.deals.model import Ground, Party
from domain.deals.money import DECIMALS
from domain.deals.states import State


def _currency(code: str) -> str:
    if code not in DECIMALS:
        raise ValueError("must be a currency's code")
    return code


_IN_DIGITS = PlainSerializer(lambda number: f"{number:f}")
Snowflake = Annotated[int, Field(gt=0, lt=2**63), PlainSerializer(str)]
Key = Annotated[str, Field(pattern="^[0-9a-f]{16}$")]
Amount = Annotated[Decimal, Field(gt=0, le=10**15, decimal_places=6), _IN_DIGITS]
Percent = Annotated[Decimal, Field(gt=0, le=100), _IN_DIGITS]
Count = Annotated[int, Field(ge=0, le=10**9)]
Step = Annotated[int, Field(ge=0, le=len(STEPS))]


class _Mirror(Record):
    @classmethod
    def of(cls, original: object, **instead: Any) -> Self:
        copied = {name: getattr(original, name) for name in cls.model_fields if name not in instead}
        return cast(Self, cls.model_construct(**copied, **instead))

    def fields(self, *without: str) -> dict[str, Any]:
        return {name: value for name, value in self if name not in without}


class _Places(Lenient):
    channel_id: Snowflake
    escalations_id: Snowflake
    managers_id: Snowflake


class ServerRecord(Record):
    kind_name = "server"
    chat_on: Flag = True
    chat_channels: list[Snowflake] = Field(default_factory=list, max_length=1_000)
    chat_roles: list[Snowflake] = Field(default_factory=list, max_length=1_000)
    study_rooms: list[Snowflake] = Field(default_factory=list, max_length=1_000)
    deals: _Places | None = None


class _Terms(_Mirror):
    deliverables: Text = Field(min_length=1, max_length=LONGEST["deliverables"])
    due: Text = Field(default="", max_length=LONGEST["due"])
    terms: Text = Field(default="", max_length=LONGEST["terms"])


class CampaignRecord(_Terms):
    kind_name = "campaigns"
    id: Key
    created_at: Instant
    name: Text = Field(min_length=1, max_length=LONGEST["name"])
    currency: Annotated[Text, AfterValidator(_currency)]
    budget: Amount
    min_cpm: Amount
    max_cpm: Amount
    platform: Text = Field(default="", max_length=LONGEST["platform"])
    client: Text = Field(default="", max_length=LONGEST["client"])
    brief: Text = Field(default="", max_length=LONGEST["brief"])
    planned: int = Field(default=0, ge=0, le=MOST_DEALS)
    approve: Flag = False
    status: Status = Status.OPEN
    resumed_at: Instant | None = None

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.min_cpm > self.max_cpm:
            raise ValueError("must not have its min_cpm above its max_cpm")
        return self


class EntryRecord(_Mirror):
    at: Instant
    kind: Name
    party: Party
    manager_id: Snowflake | None = None
    from_state: State | None = None
    to_state: State | None = None
    amount: Amount | None = None
    reason: Text = Field(default="", max_length=40)
    words: Text = Field(default="", max_length=10_000)


class DealRecord(_Terms):
    kind_name = "deals"
    id: Key
    campaign_id: Key
    number: int = Field(gt=0, le=10**9)
    creator_id: Snowflake | None = None
    creator_name: Text = Field(default="", max_length=100)
    views: Amount
    engagement: Percent | None = None
    opened_at: Instant
    opening: Amount
    offer: Amount
    state: State
    offer_number: Count = 1
    reserved: Flag = False
    voided: Flag = False
    round: int = Field(default=0, ge=0, le=MOST_ROUNDS)
    step: Step = 0
    their_ask: Amount | None = None
    lowest_ask: Amount | None = None
    unclear: Flag = False
    held: Flag = False
    ground: Ground | None = None
    escalations: Count = 0
    proposal: Amount | None = None
    proposal_step: Step = 0
    thread_id: Snowflake | None = None
    read_up_to: Snowflake | None = None
    quiet_since: Instant | None = None
    reminded: Flag = False
    trail: list[EntryRecord] = Field(default_factory=list)

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.state is State.COUNTER_RECEIVED or (self.ground is None) == (self.state is State.ESCALATED):
            raise ValueError("must be in a state that a deal can rest in, with a ground only if escalated")
        if not self.opening <= self.offer <= (self.proposal or self.offer):
            raise ValueError("must not hold an offer that falls")
        return self


class ProspectRecord(_Mirror):
    kind_name = "roster"
    campaign_id: Key
    upload: Count
    line: Count
    stage: Stage
    name: Text = Field(default="", max_length=100)
    creator_id: Snowflake | None = None
    views: Amount
    engagement: Percent | None = None
    problem: Text = Field(default="", max_length=1_000)
    added_at: Instant


# In the order in which an import applies them.
RECORDS: tuple[type[Record], ...] = (ServerRecord, CampaignRecord, DealRecord, ProspectRecord)
