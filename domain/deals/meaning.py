"""What a creator's message means for a deal."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum, auto


class Move(StrEnum):
    ASK = auto()
    ACCEPT = auto()
    DECLINE = auto()  # of the deal; turning down only this price is UNCLEAR, and gets a question back
    QUESTION = auto()
    WANTS_PERSON = auto()
    LEGAL = auto()
    HOSTILE = auto()
    OTHER_DELIVERABLES = auto()
    OTHER_CURRENCY = auto()
    SMALL_TALK = auto()  # thanks, greetings, "let me think"
    UNCLEAR = auto()


class Topic(StrEnum):
    DELIVERABLES = auto()
    DUE_DATE = auto()
    PAYMENT_TERMS = auto()
    CLIENT = auto()
    PLATFORM = auto()
    BRIEF = auto()
    OUR_OFFER = auto()
    PRICING = auto()  # how the price is worked out
    BUDGET = auto()  # or our maximum
    BOT = auto()  # whether we are one
    NEXT_STEPS = auto()
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class Reading:
    move: Move
    amount: Decimal | None = None  # the total price asked, in the deal's currency
    topics: tuple[Topic, ...] = ()
    wants_more: bool = field(default=False, compare=False)  # it only changes how the bot asks back


@dataclass(frozen=True, slots=True)
class Table:
    """Where the negotiation stands, which "200 more" and "$25 CPM" depend on."""

    currency: str
    our_offer: Decimal
    views: int
    last_ask: Decimal | None = None
    deliverables: str = ""
