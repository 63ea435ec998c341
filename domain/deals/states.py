"""The states of a deal, and the only ways between them."""

from enum import StrEnum, auto

from domain.refusal import Conflict


class State(StrEnum):
    INITIAL_OFFER = auto()
    AWAITING_REPLY = auto()
    COUNTER_RECEIVED = auto()
    COUNTER_SENT = auto()
    ESCALATED = auto()
    STALE = auto()
    AGREED = auto()
    REJECTED = auto()


class Event(StrEnum):
    SEND_OFFER = auto()
    RECEIVE_REPLY = auto()
    SEND_COUNTER = auto()
    RESUME_COUNTER = auto()
    TIMEOUT = auto()
    ESCALATE = auto()
    ACCEPT = auto()
    REJECT = auto()


FINISHED = (State.AGREED, State.REJECTED)
LIVE = tuple(state for state in State if state not in FINISHED)
CREATORS_TURN = (State.AWAITING_REPLY, State.COUNTER_SENT)

_WAITING = {Event.RECEIVE_REPLY: State.COUNTER_RECEIVED, Event.TIMEOUT: State.STALE}
_ENDINGS = {Event.ACCEPT: State.AGREED, Event.REJECT: State.REJECTED}
_TRANSITIONS: dict[State, dict[Event, State]] = {
    State.INITIAL_OFFER: {Event.SEND_OFFER: State.AWAITING_REPLY},
    State.AWAITING_REPLY: _WAITING,
    State.COUNTER_SENT: _WAITING,
    State.COUNTER_RECEIVED: {
        Event.SEND_COUNTER: State.COUNTER_SENT,
        Event.ESCALATE: State.ESCALATED,
        **_ENDINGS,
    },
    State.ESCALATED: {Event.RESUME_COUNTER: State.COUNTER_SENT, **_ENDINGS},
    State.STALE: {Event.RECEIVE_REPLY: State.COUNTER_RECEIVED, Event.REJECT: State.REJECTED},
}
_OVERRULINGS = {Event.ESCALATE: State.ESCALATED, Event.REJECT: State.REJECTED}


def following(state: State, event: Event, *, overruling: bool = False) -> State:
    """Managers overrule: they may take over or stop any live deal, and so may the bot on their behalf."""
    allowed = _TRANSITIONS.get(state, {}) | (_OVERRULINGS if overruling and state in LIVE else {})
    if event not in allowed:
        raise Conflict(f"This deal is in the state `{state}`, which does not allow `{event}`.")
    return allowed[event]
