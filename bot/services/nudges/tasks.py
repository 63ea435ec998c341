"""A short list of things to do."""

from dataclasses import replace

from bot.messages import words
from bot.messages.model import Message
from bot.messages.nudges import tasks as messages
from bot.services.call import Call
from domain.focus.days import natural_date, natural_start
from domain.nudges.tasks import LONGEST_TEXT, MOST_OPEN, Task
from domain.refusal import Refusal
from domain.text import shortened
from storage.nudges import tasks

_FULL = f"You have {MOST_OPEN} open tasks, which is the limit. Tick one off, or `/task remove` it."


def show_list(call: Call, note: str = "", undo: Task | None = None) -> Message:
    member = call.member
    today = natural_start(member, natural_date(member, call.now))
    finished = tasks.finished_between(call.db, member.id, today, call.now + 1)
    return messages.listing(member.id, tasks.still_open(call.db, member.id), finished, note, undo)


def add(call: Call, text: str) -> Message:
    still_open = tasks.still_open(call.db, call.member.id)
    if not text:
        raise Refusal("A task needs some text.")
    if len(text) > LONGEST_TEXT:
        raise Refusal(
            f'A task can have {LONGEST_TEXT} characters, and this has {len(text):,}: "{shortened(text, 600)}"'
        )
    if any(task.text.casefold() == text.casefold() for task in still_open):
        return show_list(call, "That is on your list already.")
    if len(still_open) >= MOST_OPEN:
        raise Refusal(f'{_FULL} I did not add "{text}".')
    tasks.save(call.db, call.user_id, Task(tasks.free_instant(call.db, call.user_id, call.now), text))
    return show_list(call, f"Added as number {len(still_open) + 1}.")


def named(call: Call, typed: str) -> Task:
    """By its text, its number in the list, or a part of its text."""
    still_open, wanted = tasks.still_open(call.db, call.member.id), typed.casefold()
    found = (
        [task for task in still_open if task.text.casefold() == wanted]
        or [task for number, task in enumerate(still_open, 1) if str(number) == wanted.lstrip("#")]
        or [task for task in still_open if wanted in task.text.casefold()]
    )
    if len(found) != 1:
        how_many = "Several open tasks fit" if found else "No open task fits"
        raise Refusal(f'{how_many} "{shortened(typed, 100)}". `/task list` shows their numbers.')
    return found[0]


def tick(call: Call, added_at: int) -> Message:
    task = tasks.get(call.db, call.member.id, added_at)
    if task is None or task.done_at:
        return show_list(call, "That one was off your list already.")
    tasks.save(call.db, call.user_id, replace(task, done_at=call.now))
    return show_list(call, f"✅ {words.plain(task.text)}", undo=task)


def untick(call: Call, added_at: int) -> Message:
    if (task := tasks.get(call.db, call.member.id, added_at)) and task.done_at:
        if len(tasks.still_open(call.db, call.user_id)) >= MOST_OPEN:
            raise Refusal(_FULL)
        tasks.save(call.db, call.user_id, replace(task, done_at=None))
    return show_list(call)


def remove(call: Call, typed: str) -> Message:
    task = named(call, typed)
    tasks.remove(call.db, call.user_id, task.added_at)
    return show_list(call, f"Removed “{words.plain(task.text)}”.")


def texts(call: Call) -> list[str]:
    return [task.text for task in tasks.still_open(call.db, call.user_id)]
