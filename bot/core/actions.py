"""Actions, which do things; intents, which read a chat message into actions; and the replies of both."""

import functools
import inspect
import re
import typing
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Concatenate, Generic, ParamSpec

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python

from bot.core import messages
from bot.core.context import Context
from bot.core.messages import Button, Control, Message, Style
from domain.chat.phrasing import name_given, telling_words, without
from domain.chat.turns import Expectation, Option, Step, Turn
from domain.refusal import Refusal
from domain.text import shortened

MAX_ROWS, MAX_IN_A_ROW = 5, 5
MAX_OPTIONS = 4  # with "None of these" they fill a row
MAX_CARDS_AS_TEXT = 900  # characters, which leaves room for every outcome
# One Undo serves the whole reply, in place of those that receipts have under a slash command.
_OWN_UNDO = ("Undo", "Cancel")


P = ParamSpec("P")
Watch = Callable[[Context, Mapping[str, Any]], object]


STALE = "That is from another version of me, so nothing was changed. Say it again."


MAX_NAME = 40


# -- What a reply is to say, before the voice has worded it.


@dataclass(frozen=True)
class ReplyPlan:
    message: Message = field(default_factory=Message)  # the facts and buttons, which are never cut
    situation: str = ""  # which of the voice's lines go around them; none where empty
    # A language model may not reword it: it could claim a change, or fail somebody in trouble.
    final: bool = True
    mentions: tuple[int, ...] = ()  # the memories that the message or the reply holds
    unkept: bool = False  # neither the message nor the reply may be stored
    learned: bool = False  # a new memory was kept
    undo: tuple[Step, ...] = ()
    options: tuple[Option, ...] = ()
    expects: Expectation | None = None


def say(text: str) -> ReplyPlan:
    return ReplyPlan(Message(text))


def refused(refusal: Refusal) -> ReplyPlan:
    return ReplyPlan(messages.explain(refusal))


def ask(question: str, intent: str, **known: Any) -> ReplyPlan:
    """The next message is read as its answer."""
    return ReplyPlan(Message(question), expects=Expectation(intent, known, asked=True))


def choose(question: str, *options: Option) -> ReplyPlan:
    return ReplyPlan(Message(question), options=options)


def confirm(question: str, label: str, step: Step) -> ReplyPlan:
    return choose(f"{question} That can't be undone.", Option(label, step, is_final=True))


def merged(plans: Sequence[ReplyPlan]) -> ReplyPlan:
    """A message has one embed, so of several the last stays and the others become text."""
    if len(plans) == 1:
        return plans[0]
    messages = [plan.message for plan in plans]
    card = next((each for each in reversed(messages) if each.title or each.body), Message())
    kept = [each for each in messages if each is card or not each.title or each.title != card.title]
    cards = [each for each in kept if each is not card and (each.title or each.body)]
    texts = [
        _as_text(each, MAX_CARDS_AS_TEXT // len(cards)) if each in cards else each.text for each in messages
    ]
    expectations = [plan.expects for plan in plans if plan.expects]
    return ReplyPlan(
        replace(card, text="\n".join(filter(None, texts)), rows=tuple(r for each in kept for r in each.rows)),
        mentions=tuple(number for plan in plans for number in plan.mentions),
        unkept=any(plan.unkept for plan in plans),
        learned=any(plan.learned for plan in plans),
        undo=tuple(step for plan in reversed(plans) for step in plan.undo),
        options=tuple(option for plan in plans for option in plan.options),
        expects=max(reversed(expectations), key=lambda each: (each.asked, "id" in each.known), default=None),
    )


def is_a_question(plan: ReplyPlan) -> bool:
    return bool(plan.options or (plan.expects and plan.expects.asked))


def _as_text(message: Message, room: int) -> str:
    card = [f"**{message.title}**", message.body, *(f"{each.name}: {each.value}" for each in message.fields)]
    return "\n".join([message.text, shortened("\n".join(filter(None, card)), room)]).strip()


def with_buttons(plan: ReplyPlan, member_id: int, turn_at: int, *, lasting: bool) -> Message:
    """Adds those for its options and its Undo. They only name the turn, which holds their steps."""
    # The answer to a press replaces the message, unless that holds more than the press is about.
    below = lasting or bool(plan.undo and plan.options)
    turn = f"{member_id}:{turn_at}:{'below' if below else 'over'}"
    own: list[Control] = [
        Button(
            option.label, f"chat.choose:{turn}:{number}", Style.DANGER if option.is_final else Style.PRIMARY
        )
        for number, option in enumerate(plan.options)
        if option.label
    ]
    if plan.undo:
        own.append(Button("Undo", f"chat.undo:{turn}"))
    elif own:
        own.append(Button("No" if len(own) == 1 else "None of these", f"chat.choose:{turn}:-1"))
    rows = [tuple(own[first : first + MAX_IN_A_ROW]) for first in range(0, len(own), MAX_IN_A_ROW)][:MAX_ROWS]
    theirs = list(_distinct(plan.message.rows, _OWN_UNDO if plan.undo else ()))[: MAX_ROWS - len(rows)]
    if theirs and rows and isinstance(theirs[-1][0], Button) and len(theirs[-1] + rows[0]) <= MAX_IN_A_ROW:
        rows[0] = theirs.pop() + rows[0]
    return replace(plan.message, rows=(*theirs, *rows))


def _distinct(rows: Sequence[Sequence[Control]], left_out: Sequence[str]) -> Iterator[tuple[Control, ...]]:
    """Discord refuses a message in which an id comes twice."""
    seen: set[str] = set()
    for row in rows:
        new = (c for c in row if c.action not in seen and not (isinstance(c, Button) and c.label in left_out))
        if kept := tuple(new):
            seen.update(control.action for control in kept)
            yield kept


# -- Actions, which do things, and intents, which read a message into actions.
# -- An action is named after the slash command that does the same. An intent is named after its label in
# -- `examples/intent`, and its reader changes nothing.


# A step to run, or a reply that needs none. A reader gives None where it is no such request after all.
Part = Step | ReplyPlan
Reading = Part | Sequence[Part] | None


@dataclass(frozen=True)
class Request:
    text: str  # without greetings and pleas
    written_at: int  # from which "in an hour" and "tomorrow" count
    before: str = ""  # what the message says ahead of this request
    last: Turn | None = None  # within the last half hour
    known: Mapping[str, Any] | None = None  # where the text completes or amends an earlier request
    vector: Sequence[float] | None = None
    chosen: bool = False  # they pressed this intent's button, so it is not in doubt
    public: bool = False
    server_id: int | None = None
    author: str = ""  # their name in that server


@dataclass(frozen=True)
class Action(Generic[P]):
    """Calling it makes a step, which can be stored and run later."""

    name: str
    function: Callable[Concatenate[Context, P], ReplyPlan | Message]
    changes: bool
    even_late: bool  # it is still wanted when the message was written while the bot was down
    overwrites: Watch | None  # where it serves as an Undo

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> Step:
        _, *given = inspect.signature(self.function).bind(None, *args, **kwargs).arguments.items()
        return Step(self.name, to_jsonable_python(dict(given)))

    def run(self, ctx: Context, arguments: Mapping[str, Any]) -> ReplyPlan:
        try:
            typed = {name: self._types[name].validate_python(value) for name, value in arguments.items()}
        except (KeyError, ValidationError):
            raise Refusal(STALE) from None
        function: Callable[..., ReplyPlan | Message] = self.function
        result = function(ctx, **typed)
        return result if isinstance(result, ReplyPlan) else ReplyPlan(result)

    @functools.cached_property
    def _types(self) -> dict[str, TypeAdapter[Any]]:
        hints = typing.get_type_hints(self.function)
        return {
            name: TypeAdapter(hints[name]) for name in list(inspect.signature(self.function).parameters)[1:]
        }


Reader = Callable[[Context, Request], Reading]


@dataclass(frozen=True)
class Intent:
    name: str
    label: str  # on a button
    read: Reader
    forms: str  # a pattern of the wordings that are exact, and need no model
    public: bool  # it may be used in a channel
    needs_meter: bool
    # A pattern of the requests that end in free text, where "and" may only go on with that text.
    runs_on: str = ""

    def is_exact(self, plain: str) -> bool:
        return bool(self.forms and self._forms.fullmatch(plain))

    @functools.cached_property
    def _forms(self) -> re.Pattern[str]:
        return re.compile(self.forms, re.DOTALL)


ACTIONS: dict[str, Action[...]] = {}
INTENTS: dict[str, Intent] = {}


def run(ctx: Context, step: Step) -> ReplyPlan:
    if step.action not in ACTIONS:
        raise Refusal(STALE)
    return ACTIONS[step.action].run(ctx, step.arguments)


def action(
    name: str, *, changes: bool = True, even_late: bool = False, overwrites: Watch | None = None
) -> Callable[[Callable[Concatenate[Context, P], ReplyPlan | Message]], Action[P]]:
    def register(function: Callable[Concatenate[Context, P], ReplyPlan | Message]) -> Action[P]:
        ACTIONS[name] = made = Action(name, function, changes, even_late, overwrites)
        return made

    return register


def intent(
    name: str,
    label: str,
    forms: str = "",
    *,
    public: bool = False,
    needs_meter: bool = False,
    runs_on: str = "",
) -> Callable[[Reader], Reader]:
    def register(read: Reader) -> Reader:
        INTENTS[name] = Intent(name, label, read, forms, public, needs_meter, runs_on)
        return read

    return register


def simple(
    name: str,
    command: str,
    use_case: Callable[[Context], ReplyPlan | Message],
    label: str,
    forms: str = "",
    *,
    changes: bool = False,
    needs_meter: bool = False,
) -> Action[[]]:
    """An action without arguments, and the intent that leads straight to it."""
    made = action(command, changes=changes)(use_case)
    intent(name, label, forms, needs_meter=needs_meter)(lambda *_: made())
    return made


_AROUND_A_NAME = (
    "restore|load|reload|revert|roll|back|go|return|bring|put|delete|remove|trash|checkpoints?|snapshots?"
    "|saves?|saved|point|mood|feelings|emotions|world|last|latest|earlier|previous|old|before|felt"
    "|the|my|your|to"
)


def name_in_request(text: str, names: list[str]) -> str:
    """The longest of these names that the text holds. Words that are left over name one that there is not."""
    said = telling_words(text)
    held = [name for name in names if telling_words(name) and telling_words(name) <= said]
    left = without(_AROUND_A_NAME, text)
    return max(held, key=len, default=name_given(text) or (left if telling_words(left) else ""))
