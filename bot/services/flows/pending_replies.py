"""A reply that the model is to write. Its turn already holds the rules' own."""

from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from bot.messages import words
from bot.messages.chat.compose import compose
from bot.messages.model import Message
from bot.services.call import Call
from bot.services.chat.replying import Address, answer
from bot.services.flows import drawn_facts
from bot.services.mood.feelings import Feelings
from domain.chat.turns import PRIVATE, Turn
from domain.mood import voice
from domain.mood.model import Event
from domain.text import shortened
from storage import chat, model_tasks
from storage.model_tasks import Task
from storage.session import Signal


@dataclass(frozen=True)
class Pending:
    address: Address
    said: str  # after serious talk the turn does not keep it, so it is here only until it is answered
    facts: str
    most_words: int
    welcome: bool
    may_remark: bool


_JSON = TypeAdapter(Pending)


def add(call: Call, turn: Turn, pending: Pending) -> None:
    chat.save_turn(call.db, call.user_id, turn)
    details = _JSON.dump_json(pending).decode()
    model_tasks.add(call.db, Task(call.user_id, model_tasks.REPLY, turn.at, details, call.now))


def of(task: Task) -> Pending:
    return _JSON.validate_json(task.details)


def turn_of(call: Call, task: Task) -> Turn | None:
    return next(iter(list(chat.turns(call.db, call.user_id, task.subject, task.subject + 1))), None)


def settle_all(call: Call) -> None:
    """Gives the rules' replies now, so that they come before one that need not wait for the model."""
    for task in model_tasks.of_member(call.db, call.user_id, model_tasks.REPLY):
        finish(call, task, None)


def finish(call: Call, task: Task, written: str | None, fact: str = "") -> None:
    pending, turn = of(task), turn_of(call, task)
    if not model_tasks.take(call.db, task) or turn is None:
        return
    feelings, noted = Feelings(call), Message()
    speaker = feelings.speaker(str(turn.at))
    if speaker.serious and turn.channel_id == PRIVATE and turn.delivery != voice.SERIOUS:
        # The talk has turned grave since, and neither reply was written for that.
        quiet = compose("report_neutral" if pending.facts else "other", speaker, pending.facts)
        turn = replace(turn, reply=quiet.text)
    elif written and call.member.uses_model:
        turn = replace(turn, reply=words.prose(written), lines=())
        if fact and turn.said and turn.channel_id == PRIVATE and (kept := drawn_facts.keep(call, turn, fact)):
            noted = kept
            feelings.feel(Event.DISCOVERY)
            feelings.save()
    reply = "\n".join(filter(None, [shortened(turn.reply, 1_200) if noted.text else turn.reply, noted.text]))
    message = Message(reply, rows=noted.rows)
    if pending.said and not turn.said:  # the model's reply would repeat what was not to be kept
        turn = replace(turn, reply="")
        call.db.signals.add(Signal.ERASED)
    answer(call, pending.address, turn, message)
