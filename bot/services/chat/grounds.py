"""What the rules make of a message, and the circumstances in which they read it."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.messages.model import Control, Message
from domain.chat.small_talk import Lately


@dataclass(frozen=True)
class Grounds:
    situation: str  # empty where the facts are to stand alone
    facts: str = ""
    rows: tuple[tuple[Control, ...], ...] = ()
    # A model may not put these in other words: it could claim a change, or fail somebody in trouble.
    final: bool = False
    postscript: str = ""
    mentions: tuple[int, ...] = ()  # the memories that the message or the facts hold
    learned: bool = False  # a new memory was kept
    unkept: bool = False  # neither the message nor the reply may be stored

    @classmethod
    def alone(cls, message: Message, *, unkept: bool = False) -> "Grounds":
        """The message as it is, with no voice around it."""
        return cls("", message.text, message.rows, final=True, unkept=unkept)

    @classmethod
    def changed(cls, message: Message) -> "Grounds":
        return cls("changed", message.text, message.rows, final=True)


@dataclass(frozen=True)
class Setting:
    public: bool
    crisis: bool  # they spoke of self-harm within the last hours
    serious: bool  # or of anything grave
    may_not_change: str  # why a request cannot be carried out now, if so
    lately: Lately
    vector: Sequence[float] | None = None  # the message's embedding
