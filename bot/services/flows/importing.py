"""Applies one step of a staged import, and moves its position in the same unit."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from bot.formats.export.mood_records import TurnRecord
from bot.formats.export.records import SettingsRecord
from bot.formats.imports.staging import Circumstances
from bot.formats.imports.steps import ENDING, Step
from bot.messages import data as messages
from bot.messages.model import Message
from bot.services import replies
from bot.services.call import Call
from bot.services.focus import importing as focus
from bot.services.focus import intake
from bot.services.focus.scoring import schedule_scoring
from bot.services.habits import importing as habits
from bot.services.memory import importing as memory
from bot.services.mood import importing as mood
from bot.services.nudges import importing as nudges
from bot.services.reminders import importing as reminders
from bot.services.rooms import importing as rooms
from bot.services.world import importing as world
from domain.chat.turns import TEXT_KEPT
from domain.members import Member
from domain.refusal import Refusal
from domain.text import shortened
from storage import allowances, chat, imports, members, plain_tables, tables
from storage.focus import days
from storage.imports import Position


def circumstances(call: Call) -> Circumstances:
    used, cap = allowances.get(call.db, call.user_id, call.installation.member_cap)
    room = cap - used if cap else None
    if not members.exists(call.db, call.user_id):
        return Circumstances(room=room)
    return Circumstances(call.member.zone, room, intake.wishes(call))


def apply_step(call: Call, name: str, step: Step, position: int, following: int) -> bool:
    """False where the import is no longer at this step, because its member was erased meanwhile."""
    if imports.get(call.db, name).applied != position:
        return False
    _STEPS[step.kind](call, step.payload)
    imports.save(
        call.db, name, call.user_id, Position(following, call.now if step.kind == "finish" else None)
    )
    return True


def abandon(call: Call, name: str, error: str, reply_to: dict[str, Any]) -> None:
    owner = call.user_id if members.exists(call.db, call.user_id) else None
    imports.save(call.db, name, owner, Position(finished_at=call.now, error=error))
    if owner:
        schedule_scoring(call)
    _reply(call, reply_to, Message(error))


def _opt_in(call: Call, zone: str) -> None:
    if not members.exists(call.db, call.user_id):
        members.save(call.db, Member(call.user_id, call.now, zone))


def _adopt_settings(call: Call, records: list[dict[str, Any]]) -> None:
    """Fills in what a newcomer has left at its default. Whatever they chose here stays."""
    settings = SettingsRecord.model_validate(records[0]).as_settings()
    _opt_in(call, settings.pop("zone"))
    if days.first_begun_after(call.db, call.user_id, 0) is None:
        member, default = call.member, Member(call.user_id, 0, "")
        unchosen = {
            name: value for name, value in settings.items() if getattr(member, name) == getattr(default, name)
        }
        members.save(call.db, replace(member, **unchosen))


def _add_turns(call: Call, records: list[dict[str, Any]]) -> None:
    for turn in (TurnRecord.model_validate(record).as_turn() for record in records):
        if call.now - turn.at < TEXT_KEPT and not chat.has_turn(call.db, call.user_id, turn.at):
            chat.save_turn(call.db, call.user_id, turn)


def _add_plain_rows(call: Call, records: list[dict[str, Any]]) -> None:
    known = tables.plain(call.db)
    for table, own in itertools.groupby(records, key=lambda record: record["table"]):
        if table not in known:
            raise Refusal(
                f'All else is imported, but this installation has no table "{shortened(table, 40)}". '
                "The export comes from one with a command of its own."
            )
        plain_tables.add(call.db, table, call.user_id, [record["row"] for record in own])


def _finish(call: Call, given: dict[str, Any]) -> None:
    schedule_scoring(call)
    ending = ENDING.validate_python(given)
    _reply(call, ending.reply_to, Message(messages.import_report(ending.tally)))


def _reply(call: Call, reply_to: dict[str, Any], message: Message) -> None:
    if reply_to:
        replies.once(call, replies.Asked(**reply_to), lambda _: message)


_STEPS: dict[str, Callable[[Call, Any], None]] = {
    "opt_in": _opt_in,
    "settings": _adopt_settings,
    "rules": focus.add_rules,
    "breaks": focus.add_breaks,
    "days": focus.add_days,
    "intervals": focus.add_intervals,
    "spans": focus.add_spans,
    "scored_day": focus.add_scored_day,
    "mood": mood.adopt_mood,
    "mood_taken_over": mood.take_over_mood,
    "mood_log": mood.add_log,
    "mood_snapshots": mood.add_snapshots,
    "chat": _add_turns,
    **memory.STEPS,
    **reminders.STEPS,
    **world.STEPS,
    **habits.STEPS,
    **nudges.STEPS,
    **rooms.STEPS,
    "other_rows": _add_plain_rows,
    "finish": _finish,
}
