"""Sets, lists, rings and answers reminders. Each is saved together with its job."""

import secrets
from dataclasses import replace

from bot.core import hooks
from bot.core.context import Context
from bot.core.messages import Message
from bot.members.membership import speak
from bot.reminders import messages
from bot.reminders.messages import day_and_time, how_often
from domain.members import Member, Speech
from domain.refusal import Refusal
from domain.reminders import MAX_FINISHED, MAX_TEXT, MAX_WAITING, Reminder, moved_to, passed
from domain.text import shortened
from domain.when.lengths import length_of
from domain.when.phrase import TimeReading, shifted
from domain.when.pieces import Role
from domain.when.reading import ARROW, read_when, spellings_of
from storage import jobs, reminders
from storage.jobs import Job

GONE = "That reminder is no longer there: it was done, cancelled or cleared."


_LONGEST = 100  # of a label and of a value, at Discord
_TIMES = ("in 20 min", "in 1 hour", "tonight", "tomorrow 9am", "next Monday 9am", "every weekday at 9am")
_REPEATS = ("every day", "every weekday", "every week", "every other week", "every month", "every year")

Choices = list[tuple[str, str]]

WAKE_REMINDER = "reminder"


# -- Saves a reminder together with its job, so that neither exists without the other.


def new_id() -> str:
    return secrets.token_hex(8)


def keep(ctx: Context, reminder: Reminder) -> None:
    job = Job(WAKE_REMINDER, ctx.user_id, reminder.wakes_at, reminder.id)
    reminders.save(ctx.db, ctx.user_id, reminder)
    jobs.cancel(ctx.db, job)  # scheduling alone never puts a job off
    jobs.schedule(ctx.db, job)
    if reminder.next_at is None:
        _, finished = reminders.counts(ctx.db, ctx.user_id)
        for oldest in reminders.oldest_finished(ctx.db, ctx.user_id, max(0, finished - MAX_FINISHED)):
            drop(ctx, oldest)


def drop(ctx: Context, reminder: Reminder) -> None:
    reminders.remove(ctx.db, ctx.user_id, reminder.id)
    reminders.withdraw_unsent(ctx.db, ctx.user_id, reminder.id)
    jobs.cancel(ctx.db, Job(WAKE_REMINDER, ctx.user_id, 0, reminder.id))


def check_room(ctx: Context) -> None:
    waiting, _ = reminders.counts(ctx.db, ctx.user_id)
    if waiting >= MAX_WAITING:
        raise Refusal(
            f"You have {waiting} reminders to come, and {MAX_WAITING} is the most. Cancel "
            "one with /reminders."
        )


# -- Setting and listing reminders.


def remind(ctx: Context, when: str, text: str, repeat: str = "") -> Message:
    try:
        return add(ctx, text, read_when(when, ctx.member.zone, ctx.now, repeat))[1]
    except Refusal as refusal:
        if not text:
            raise
        # Discord has emptied the box that they typed it in.
        raise Refusal(f'{refusal} Nothing was set. Your text: "{shortened(text, MAX_TEXT + 200)}"') from None


def list_reminders(ctx: Context, page: int = 0, note: str = "") -> Message:
    member, counts = ctx.member, reminders.counts(ctx.db, ctx.user_id)
    if not sum(counts):
        return messages.empty(note)
    page = max(0, min(page, (sum(counts) - 1) // messages.PAGE))
    shown = reminders.page(ctx.db, member.id, page * messages.PAGE, messages.PAGE)
    return messages.listing(shown, member, ctx.now, page, counts, note)


def add(ctx: Context, text: str, reading: TimeReading) -> tuple[Reminder | None, Message]:
    """Gives no reminder where the same one was set already."""
    if not text:
        raise Refusal("A reminder needs a text: what should I remind you of?")
    if len(text) > MAX_TEXT:
        raise Refusal(f"A reminder holds {MAX_TEXT} characters, and that has {len(text):,}.")
    for same in reminders.due_at(ctx.db, ctx.user_id, reading.at):
        if (same.text, same.repeat) == (text, reading.repeat):
            return None, messages.was_set(
                same, ctx.member, ctx.now, ["You had set this already; it comes once."]
            )
    check_room(ctx)
    reminder = Reminder(new_id(), text, ctx.now, reading.zone, reading.at, reading.repeat)
    keep(ctx, reminder)
    return reminder, messages.was_set(reminder, ctx.member, ctx.now, reading.notes)


# -- A reminder's job. It rings, moves on and queues its message in one unit, which is why it rings once.


@hooks.job(WAKE_REMINDER)
def wake(ctx: Context, job: Job) -> None:
    reminder = reminders.get(ctx.db, ctx.user_id, job.subject)
    if reminder is None:
        return
    reminder = moved_to(reminder, ctx.member.zone)
    if reminder.wakes_at > ctx.now:
        keep(ctx, reminder)
    elif reminder.next_at is None:
        drop(ctx, reminder)
    else:
        _ring(ctx, reminder, reminder.next_at)


def _ring(ctx: Context, reminder: Reminder, due_at: int) -> None:
    rung = replace(passed(reminder, ctx.now), rang_at=ctx.now)
    second = passed(reminder, due_at).next_at
    missed_more = second is not None and second <= ctx.now
    message = messages.ringing(rung, ctx.member, due_at, ctx.now, missed_more=missed_more)
    reminders.withdraw_unsent(ctx.db, ctx.user_id, reminder.id)  # no pile grows while Discord is away
    keep(ctx, rung)
    # A restore silences what was due before it. A repeat is still owed for any turn since.
    owed_since = ctx.now if missed_more else due_at
    speak(ctx, Speech.ASKED_FOR, message, owed_since, subject=reminders.subject_of(reminder.id))


@hooks.before_settings_change
def _follow_new_zone(ctx: Context, new: Member) -> None:
    if new.zone != ctx.member.zone:  # a reminder may repeat by the wall clock
        jobs.make_due(ctx.db, WAKE_REMINDER, ctx.user_id, ctx.now)


# -- What a reminder's buttons do. Each finds only the presser's own, and a second press changes nothing.


def mark_done(ctx: Context, reminder_id: str, rang_at: str, shared: bool = False) -> Message:
    reminder = _own(ctx, reminder_id)
    if str(reminder.rang_at) == rang_at:
        if reminder.next_at is None:
            drop(ctx, reminder)
        else:
            keep(ctx, replace(reminder, rang_at=None))
    return messages.done(reminder, ctx.member, ctx.now, shared)


def snooze(ctx: Context, reminder_id: str, rang_at: str, length: str, shared: bool = False) -> Message:
    reminder = _own(ctx, reminder_id)
    if str(reminder.rang_at) != rang_at or length not in messages.SNOOZES:
        raise Refusal("That reminder has been answered, or has gone off again since. `/reminders` shows it.")
    if reminder.next_at is None:
        check_room(ctx)
    wait = length_of("1 day" if length == messages.TOMORROW else f"{length} min", Role.IN)
    until = shifted(ctx.now, wait, ctx.member.zone)
    keep(ctx, replace(reminder, snoozed_until=until, rang_at=None))
    return messages.snoozed(reminder, ctx.member, until, ctx.now, shared)


def reveal(ctx: Context, reminder_id: str) -> Message:
    return messages.in_full(_own(ctx, reminder_id))


def cancel(ctx: Context, reminder_id: str, shared: bool = False) -> Message:
    reminder = _own(ctx, reminder_id)
    drop(ctx, reminder)
    return Message(messages.cancelled(reminder, shared))


def remove_from_list(ctx: Context, reminder_id: str, page: int) -> Message:
    is_there = reminders.get(ctx.db, ctx.user_id, reminder_id)
    return list_reminders(ctx, page, cancel(ctx, reminder_id).text if is_there else GONE)


def _own(ctx: Context, reminder_id: str) -> Reminder:
    reminder = reminders.get(ctx.db, ctx.member.id, reminder_id)
    if reminder is None:
        raise Refusal(GONE)
    return reminder


# -- What autocomplete shows while a time is being typed. Each choice is a label and a value.


def for_when(typed: str, repeat: str, zone: str, now: int) -> Choices:
    own = spellings_of(typed, zone, now) if typed else []
    return _choices({each: (each, repeat) for each in _offered(own, typed, _TIMES)}, zone, now)


def for_repeat(typed: str, when: str, zone: str, now: int) -> Choices:
    own = [typed] if typed else []
    return _choices({each: (when, each) for each in _offered(own, typed, _REPEATS)}, zone, now)


def _offered(own: list[str], typed: str, examples: tuple[str, ...]) -> list[str]:
    fitting = [each for each in examples if typed.lower() in each.lower()]
    return [each for each in (*own, *fitting) if len(each) <= _LONGEST]


def _choices(options: dict[str, tuple[str, str]], zone: str, now: int) -> Choices:
    """A value is the words and not the instant, so "in 20 min" counts from when it is sent."""
    read, refused = [], []
    for value, (when, repeat) in options.items():
        try:
            reading = read_when(when, zone, now, repeat)
        except Refusal as refusal:
            refused.append((str(refusal), value))
            continue
        said = day_and_time(reading.at, zone, now)
        if reading.repeat:
            said = f"{how_often(reading.repeat, reading.zone, now)}, from {said}"
        read.append((f"{shortened(value, 40)}{ARROW}{said}", value))
    return [(shortened(label, _LONGEST), value) for label, value in read or refused[:1]]
