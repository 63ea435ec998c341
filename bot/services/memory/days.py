"""The days that notes speak of. "Tomorrow" in a note is the day after it was written."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import islice, zip_longest
from typing import NamedTuple

from bot.services.call import Call
from domain.memory.model import Memory
from domain.recall.words import words_of
from domain.refusal import Refusal
from domain.time import local
from domain.when.periods import period_in
from domain.when.ranges import Days
from domain.when.stretches import days_named
from domain.when.vocabulary import MONTHS, WEEKDAYS
from storage.memory import index, memories

# Reading a time is slow, so only the likeliest notes are read, up to either limit.
MAX_NOTES, MAX_CHARACTERS = 300, 40_000
TOLD_WITHIN = timedelta(days=14)  # "last week" looks this far back

RELATIVE = frozenset({"today", "tonight", "tomorrow", "yesterday"})
_FAR_OFF = ("weeks", "month", "months", "year", "christmas", "easter")
_WEEKLY = re.compile(r"\b(?:every|each) (\w+day)\b|\b(\w+day)s\b")
_PAST = re.compile(r"\b(?:did|was|were|had|happened)\b", re.I)


class Asked(NamedTuple):
    days: Days
    rest: str
    is_past: bool
    words: frozenset[str]  # that name the days


def asked_about(call: Call, text: str) -> Asked | None:
    """The days that a question or a query names."""
    today = local(call.now, call.member.zone).date()
    with suppress(Refusal):
        if period := period_in(text, today, ahead=not _PAST.search(text)):
            is_past = period.last < today or bool(_PAST.search(text))
            words = frozenset(words_of(text)).difference(words_of(period.rest))
            return Asked((period.first, period.last), period.rest, is_past, words)
    return None


def named_by(call: Call, memory: Memory, within: Days) -> list[Days]:
    """Of something weekly, the first time from the start of `within`."""
    start = max(within[0], local(memory.at, call.member.zone).date())
    weekly = [one or other for one, other in _WEEKLY.findall(memory.text.lower())]
    ahead = [(WEEKDAYS.index(name) - start.weekday()) % 7 for name in weekly if name in WEEKDAYS]
    coming = [start + timedelta(days) for days in ahead if days <= (date.max - start).days]
    return [(day, day) for day in coming] + days_named(memory.text, call.member.zone, memory.at)


def overlapping(named: Sequence[Days], days: Days) -> list[Days]:
    return [(first, last) for first, last in named if first <= days[1] and last >= days[0]]


def names(call: Call, memory: Memory, days: Days) -> bool:
    return bool(overlapping(named_by(call, memory, days), days))


def may_recur(memory: Memory, asked: Asked) -> bool:
    """Both name one weekday or month, as of bins that go out on Wednesday, or of a birthday."""
    return not asked.words.intersection((*WEEKDAYS, *MONTHS)).isdisjoint(words_of(memory.text))


def written_on(call: Call, days: Days, limit: int) -> list[Memory]:
    """The newest first."""
    moments = index.moments(call.db, call.user_id)
    zone = call.member.zone
    start = bisect_left(moments, days[0], key=lambda moment: local(moment[0], zone).date())
    end = bisect_right(moments, days[1], key=lambda moment: local(moment[0], zone).date())
    ids = [memory_id for _, memory_id in reversed(moments[start:end])]
    return memories.by_ids(call.db, call.user_id, ids[:limit])


def speaking_of(call: Call, days: Days) -> list[Memory]:
    """The earliest day first, and a single day before a stretch that holds it."""
    found, room = [], MAX_CHARACTERS
    for memory in _likeliest(call, days):
        if named := overlapping(named_by(call, memory, days), days):
            first, last = min(named)
            found.append((max(first, days[0]), last - first, memory.id, memory))
        if (room := room - len(memory.text)) <= 0:
            break
    return [memory for *_, memory in sorted(found)]


def _likeliest(call: Call, days: Days) -> list[Memory]:
    """Those that name the month or a distant time take turns with the newest."""
    first, last = days
    terms, zone = index.Terms(call.db, call.user_id), call.member.zone
    months = {MONTHS[(first.month - 1 + step) % 12] for step in range(min(12, (last - first).days // 28 + 1))}
    months.add(MONTHS[last.month - 1])
    cues = {*months, *(month[:3] for month in months), str(first.year), *_FAR_OFF}
    cues |= {"every", *(f"{name}s" for name in WEEKDAYS)}
    cued = {memory_id for cue in cues for memory_id in terms.holders(cue)}
    moments = index.moments(call.db, call.user_id)
    end = bisect_right(moments, last, key=lambda moment: local(moment[0], zone).date() - TOLD_WITHIN)
    newest = [memory_id for _, memory_id in reversed(moments[:end])]
    turns = zip_longest([memory_id for memory_id in newest if memory_id in cued], newest)
    ids = dict.fromkeys(memory_id for pair in islice(turns, MAX_NOTES) for memory_id in pair if memory_id)
    return memories.by_ids(call.db, call.user_id, list(ids)[:MAX_NOTES])
