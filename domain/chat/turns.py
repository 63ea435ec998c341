"""A turn of chat, what it leaves open for the next, and where in a server the bot chats."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from domain.reminders import Reminder
from domain.time import DAY, MINUTE
from domain.voice import SpeakingStyle

CHAT_RETENTION = 30 * DAY
FOLLOW_UP_KEPT = DAY
CONTEXT_WINDOW = 30 * MINUTE  # for how long "that" can mean the last turn
PRIVATE = 0


@dataclass(frozen=True)
class Step:
    """An action with its arguments."""

    action: str
    arguments: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Option:
    """An answer to a question. It runs a step, or has a text read as that intent."""

    label: str  # empty where the reply has a button of its own, and this is for a typed yes
    step: Step | None = None
    intent: str = ""
    text: str = ""
    is_final: bool = False  # it cannot be undone


@dataclass(frozen=True)
class Expectation:
    """The intent that the next message may complete ("at 5") or amend ("make it 6")."""

    intent: str
    known: Mapping[str, Any] = field(default_factory=dict)
    asked: bool = False  # the reply asked for it


@dataclass(frozen=True)
class FollowUp:
    situation: str = ""
    undo: tuple[Step, ...] = ()
    options: tuple[Option, ...] = ()
    expects: Expectation | None = None
    state: str = ""  # a digest of what Undo would overwrite, so that it spares a later change
    imported: bool = False  # a file can hold any arguments, so its steps are never run


@dataclass(frozen=True)
class Turn:
    """A member's message and the reply to it."""

    at: int
    channel_id: int  # or PRIVATE, for DMs and /chat
    said: str
    reply: str
    lines: tuple[str, ...] = ()  # which wordings the reply used
    delivery: SpeakingStyle | None = None  # the voice that the mood asked for
    follow_up: FollowUp = FollowUp()

    def still_open(self, now: int) -> FollowUp:
        return FollowUp() if self.follow_up.imported or now - self.at > FOLLOW_UP_KEPT else self.follow_up


@dataclass(frozen=True)
class Audience:
    """Where in a server, and for whom, a mention is answered. An empty set allows all."""

    on: bool = True
    channels: frozenset[int] = frozenset()
    roles: frozenset[int] = frozenset()

    def admits(self, channel_and_parent: Collection[int], roles: Collection[int]) -> bool:
        in_place = not self.channels or not self.channels.isdisjoint(channel_and_parent)
        return self.on and in_place and (not self.roles or not self.roles.isdisjoint(roles))


def reminder_spoken_of(reminders: Sequence[Reminder], last: Turn | None, now: int) -> Reminder | None:
    """The reminder that "it" means: that of the last reply, or one that was set or rang since."""

    def last_seen(reminder: Reminder) -> int:
        return max(reminder.created_at, reminder.rang_at or 0)

    if since := [each for each in reminders if last_seen(each) > (last.at if last else now - CONTEXT_WINDOW)]:
        return max(since, key=last_seen)
    expects = last.follow_up.expects if last else None
    return next((each for each in reminders if expects and each.id == expects.known.get("id")), None)
