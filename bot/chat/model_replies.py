"""Replies that a language model is to write, the memories that it sees, and the facts that it draws."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from bot.chat.message import ReplyAddress, answer
from bot.core import words
from bot.core.context import Context
from bot.core.messages import Message
from bot.memory import messages as memory_messages
from bot.memory import notes
from bot.memory.notes import memory_of
from bot.memory.search import clearly_about, recall
from bot.mood.feelings import Feelings
from bot.voice.compose import compose
from domain import voice
from domain.chat.turns import PRIVATE, Turn
from domain.mood import MoodEvent
from domain.text import shortened
from domain.time import DAY, local
from storage import chat
from storage.chat import ModelTask
from storage.memory import memories
from storage.session import Signal

SHOWN = 5


# -- A reply that the model is to write. Its turn already holds the rules' own.


@dataclass(frozen=True)
class Pending:
    address: ReplyAddress
    said: str  # after serious talk the turn does not keep it, so it is here only until it is answered
    facts: str
    most_words: int
    welcome: bool
    may_remark: bool


_JSON = TypeAdapter(Pending)


def add(ctx: Context, turn: Turn, pending: Pending) -> None:
    chat.save_turn(ctx.db, ctx.user_id, turn)
    details = _JSON.dump_json(pending).decode()
    chat.add_task(ctx.db, ModelTask(ctx.user_id, chat.REPLY, turn.at, details, ctx.now))


def of(task: ModelTask) -> Pending:
    return _JSON.validate_json(task.details)


def turn_of(ctx: Context, task: ModelTask) -> Turn | None:
    return next(iter(list(chat.turns(ctx.db, ctx.user_id, task.subject, task.subject + 1))), None)


@notes.before_forgetting  # or the model could repeat what is forgotten
def settle_all(ctx: Context) -> None:
    """Gives the rules' replies now, so that they come before one that need not wait for the model."""
    for task in chat.tasks_of(ctx.db, ctx.user_id, chat.REPLY):
        finish(ctx, task, None)


def finish(ctx: Context, task: ModelTask, written: str | None, fact: str = "") -> None:
    pending, turn = of(task), turn_of(ctx, task)
    if not chat.take_task(ctx.db, task) or turn is None:
        return
    feelings, noted = Feelings(ctx), Message()
    speaker = feelings.speaker(str(turn.at))
    if speaker.serious and turn.channel_id == PRIVATE and turn.delivery != voice.SERIOUS:
        # The talk has turned grave since, and neither reply was written for that.
        quiet = compose("report_neutral" if pending.facts else "other", speaker, pending.facts)
        turn = replace(turn, reply=quiet.text)
    elif written and ctx.member.uses_model:
        turn = replace(turn, reply=words.prose(written), lines=())
        if fact and turn.said and turn.channel_id == PRIVATE and (kept := keep(ctx, turn, fact)):
            noted = kept
            feelings.feel(MoodEvent.DISCOVERY)
            feelings.save()
    reply = "\n".join(filter(None, [shortened(turn.reply, 1_200) if noted.text else turn.reply, noted.text]))
    message = Message(reply, rows=noted.rows)
    if pending.said and not turn.said:  # the model's reply would repeat what was not to be kept
        turn = replace(turn, reply="")
        ctx.db.signals.add(Signal.ERASED)
    answer(ctx, pending.address, turn, message)


# -- Memories in a model's prompt, and the facts that it draws from chat.


def for_the_prompt(ctx: Context, turn: Turn, said: str) -> list[dict[str, object]]:
    """Another host gets none until the member opts in."""
    if not _may_see(ctx):
        return []
    found = recall(ctx, said, SHOWN) if "?" in said else clearly_about(ctx, said, SHOWN)
    for memory in found:  # the reply may repeat any of them
        memories.mention(ctx.db, ctx.user_id, memory.id, turn.at)
    return [
        {
            "date": f"{local(memory.at, ctx.member.zone):%Y-%m-%d}",
            "text": shortened(memory.text, 400),
            **({"no_longer_true": True} if memory.superseded else {}),
        }
        for memory in found
    ]


def without_memories(ctx: Context, earlier: Sequence[Turn]) -> Sequence[Turn]:
    if not earlier or _may_see(ctx):
        return earlier
    holding = memories.mentioning_since(ctx.db, ctx.user_id, earlier[0].at)
    return [turn for turn in earlier if turn.at not in holding]


def keep(ctx: Context, turn: Turn, fact: str) -> Message | None:
    """What to show the member, or None where the fact is known, or there is no room for it."""
    if not notes.room(ctx) or memories.with_text(ctx.db, ctx.user_id, fact, ctx.now - 365 * DAY, ctx.now):
        return None
    (memory,) = notes.add(ctx, [replace(memory_of(fact, ctx.member.zone, ctx.now), drawn=True)])
    replaced = notes.replaced_by(ctx, memory)
    for mentioned in filter(None, (memory, replaced)):
        memories.mention(ctx.db, ctx.user_id, mentioned.id, turn.at)
    return memory_messages.kept(memory, replaced, ctx.member, ctx.now, "Noted")


def _may_see(ctx: Context) -> bool:
    terms = ctx.installation.model
    return terms is not None and terms.sees_titles(ctx.member)
