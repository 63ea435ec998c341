"""A deal, and the entries of its trail."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum, auto

from domain.deals.states import LIVE, State


class Ground(StrEnum):
    """Why a deal is with the managers."""

    HIGH_ASK = auto()
    OUT_OF_ROUNDS = auto()
    NO_BUDGET = auto()
    WANTS_PERSON = auto()
    LEGAL = auto()
    HOSTILE = auto()
    OTHER_DELIVERABLES = auto()
    OTHER_CURRENCY = auto()
    UNCLEAR = auto()
    APPROVAL = auto()
    TAKEN_OVER = auto()
    TOO_LONG = auto()
    THREAD_GONE = auto()
    LOCKED_OUT = auto()
    CREATOR_LEFT = auto()
    CREATOR_SHUT_OUT = auto()
    RESTORED = auto()
    IMPORTED = auto()
    BOT_RETURNED = auto()


@dataclass(frozen=True, slots=True)
class Deal:
    id: str
    server_id: int
    campaign_id: str
    number: int  # what people call it, within its server
    creator_id: int | None  # None once they have erased their data
    creator_name: str
    views: Decimal
    engagement: Decimal | None  # in percent
    # Copied from the campaign, so that editing it changes no offer that has been made.
    deliverables: str
    due: str
    terms: str
    opened_at: int
    opening: Decimal
    offer: Decimal

    state: State = State.INITIAL_OFFER
    offer_number: int = 1  # rises with each new price or term; only the newest can be accepted
    reserved: bool = True  # whether the offer is set aside in the budget
    voided: bool = False
    round: int = 0
    step: int = 0  # how many steps of the ladder are used up
    their_ask: Decimal | None = None
    lowest_ask: Decimal | None = None
    unclear: bool = False  # their last message was
    held: bool = False  # their ask waits for a paused campaign

    ground: Ground | None = None
    escalations: int = 0  # tells the buttons of one escalation from those of the next
    proposal: Decimal | None = None  # a counter that waits for approval
    proposal_step: int = 0

    thread_id: int | None = None
    read_up_to: int = 0  # every message in the thread up to this id has been handled
    quiet_since: int = 0
    reminded: bool = False  # the creator, of the offer; once it has ended, the managers know of new messages
    entries: int = 0
    model_calls: int = 0

    @property
    def stands(self) -> bool:
        return self.state is State.AGREED and not self.voided

    @property
    def live(self) -> bool:
        return self.state in LIVE

    @property
    def agreed_price(self) -> Decimal | None:
        return self.offer if self.state is State.AGREED else None


class Party(StrEnum):
    BOT = auto()
    CREATOR = auto()
    MANAGER = auto()


class Happening(StrEnum):
    """What a trail holds besides transitions."""

    OPENED = auto()
    SAID = auto()
    EDITED = auto()
    PRESSED = auto()
    REMINDED = auto()
    FLAGGED = auto()  # a further ground, for a deal that is escalated already
    VOIDED = auto()
    ERASED = auto()


@dataclass(frozen=True, slots=True)
class Entry:
    deal_id: str
    position: int
    at: int
    kind: str  # an Event or a Happening
    party: Party
    manager_id: int | None = None
    from_state: State | None = None
    to_state: State | None = None
    amount: Decimal | None = None
    reason: str = ""  # the program's own word, such as a Ground
    words: str = ""  # somebody's text, which an erasure removes
