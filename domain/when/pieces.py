"""The pieces that a phrase about time is made of, and the words for numbers, weekdays and months.

"Next Friday at 3" has two pieces: a NamedDay and a TimeOfDay.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import Enum, auto

from domain.reminders import RepeatUnit

NOON, MIDNIGHT = 12 * 60, 24 * 60
ONE_DAY = timedelta(days=1)
Match = re.Match[str]

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NTHS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_ONES = "|".join(_SMALL.split()[:9])

SPELLED = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -](?:{_ONES}))?|{'|'.join(reversed(_SMALL.split()))})"
SPELLED_HOUR = rf"(?:{_ONES}|ten|eleven|twelve)"
WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)"
MONTH = rf"(?:{'|'.join(MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
ORDINAL = r"(?:st|nd|rd|th)"
SPELLED_NTH = rf"(?:(?:twenty|thirty)[ -])?(?:{_NTHS.replace(' ', '|')}|thirtieth)"
YEAR = r"(?P<year>(?:19|2\d)\d\d(?![:.]\d| ?[ap]m)|(?:this|next|last) year)"
WHICH = r"(?:this coming|this past|this|next|last|previous|past|following|coming|upcoming|current)"
UNTIL = r"(?:until|untill|till|til|through|thru)"

_VALUES = (
    {word: value for value, word in enumerate(_SMALL.split(), 1)}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
    | {"a": 1, "an": 1, "another": 1, "couple": 2, "few": 3, "other": 2, "alternate": 2}
    | {word: value for value, word in enumerate(_NTHS.split(), 1)}
    | {"thirtieth": 30, "last": -1}
)


class Role(Enum):
    """What the word in front makes of a day or a length."""

    PLAIN = auto()
    FROM = auto()
    UNTIL = auto()
    IN = auto()
    FOR = auto()
    BEFORE = auto()
    AFTER = auto()
    AGO = auto()
    PAST = auto()  # "the past 10 days"
    SINCE = auto()


class CalendarUnit(Enum):
    """How much of the calendar a name covers."""

    DAY = auto()
    WEEKEND = auto()
    WEEK = auto()
    MONTH = auto()
    YEAR = auto()


@dataclass(frozen=True)
class TimeOfDay:
    """A time on the clock, in minutes after midnight."""

    minute: int
    either_half: bool = False  # "9", as against "9pm" and "09:00"
    bare: bool = False  # nothing but its place says that this number is a time
    or_delay: int = 0  # what "2h" means where it stands alone


@dataclass(frozen=True)
class PartOfDay:
    """A morning, afternoon, evening or night. Its times are minutes after midnight."""

    start: int
    usual: int
    end: int
    days_ahead: int | None = None  # "tonight" also names its day
    plural: bool = False  # "on Sunday mornings" repeats
    days_before: int | None = None  # "the night before" and "that morning" count from an event's day


@dataclass(frozen=True)
class NamedDay:
    """A day, or a week, month or year that is taken to start `on` that day."""

    on: date
    role: Role = Role.PLAIN
    later: date | None = None  # meant instead where the time has passed
    earlier: date | None = None  # meant instead in the past tense
    days: int = 1  # a weekend has two
    weekday: int | None = None
    month_day: int = 0
    nth: int = 0
    comes_every: RepeatUnit | None = None
    note: str = ""
    covers: CalendarUnit = CalendarUnit.DAY
    bare: bool = False  # "April" and "Easter" may be names


@dataclass(frozen=True)
class Duration:
    """A length of time. Days are apart from `time`, because the clocks may change during one."""

    months: int
    days: int
    time: int
    role: Role

    @property
    def is_offset(self) -> bool:
        return self.role in (Role.BEFORE, Role.AFTER)


@dataclass(frozen=True)
class Recurrence:
    """Words that make something repeat. Several may add up to one repeat."""

    unit: RepeatUnit | None = None  # None where the rest of the phrase says
    every: int = 1
    weekdays: tuple[int, ...] = ()
    repeats: bool = True  # "Monday and Friday" alone does not
    excepted: tuple[int, ...] = ()  # weekdays
    on_the_hour: bool = False
    at_night: bool = False  # "nightly" and "weeknights"


@dataclass(frozen=True)
class RepeatHours:
    """The hours within which something repeats."""

    first: TimeOfDay | None  # None for "until 5"
    last: TimeOfDay


@dataclass(frozen=True)
class SameTime:
    """As in "this time tomorrow"."""


@dataclass(frozen=True)
class Exact:
    at: int  # from a timestamp


@dataclass(frozen=True)
class NamedZone:
    name: str


@dataclass(frozen=True)
class BadTime:
    """Words that look like a time, but are impossible or ambiguous."""

    why: str
    spellings: tuple[str, ...] = ()  # one for each thing that it may mean


_OnTheClock = TimeOfDay | PartOfDay | SameTime | RepeatHours
Meaning = _OnTheClock | NamedDay | Duration | Recurrence | Exact | NamedZone | BadTime

# A form is a pattern and its reader, which says what a match means today, or None if it is no time.
FormReader = Callable[[Match, date], Meaning | None]
Form = tuple[str, FormReader]


@dataclass(frozen=True)
class Piece:
    """Some words of a text, where they stand, and what they mean."""

    meaning: Meaning
    start: int
    end: int
    text: str

    @property
    def is_bare_number(self) -> bool:
        return isinstance(self.meaning, TimeOfDay) and self.meaning.bare


def number(text: str) -> int:
    """The value of "12", "3rd", "twenty-one" or "a couple"."""
    if text[0].isdecimal():
        return int(text.rstrip("stndrh"))
    words = [word for word in text.replace("-", " ").split() if word in _VALUES]
    return sum(_VALUES[word] for word in words if word != "a" or len(words) == 1)


def steps_ahead(which: str | None) -> int:
    """How many weeks, months or years "next" or "last" moves."""
    word = (which or "this").split()[-1]
    return 0 if word in ("this", "current") else -1 if word in ("last", "previous", "past") else 1


def year(text: str, this_year: int) -> int:
    """The year that "26", "2026" or "next year" means."""
    return (
        int(text) + 2000 * (len(text) == 2) if text.isdecimal() else this_year + steps_ahead(text.split()[0])
    )


def weekday(name: str) -> int:
    return [day[:3] for day in WEEKDAYS].index(name[:3])


def month(name: str) -> int:
    return [each[:3] for each in MONTHS].index(name[:3]) + 1


def weekdays_in(listed: str) -> set[int]:
    """The days in a list such as "mon, wed and fri-sun". Monday is 0."""
    listed = re.sub(r"(?:week|work|working|business|school) ?(?:day|night)s?", "mon-fri", listed)
    found: set[int] = set()
    ranges = rf"({WEEKDAY})s?(?:(?: ?- ?| to | {UNTIL} )({WEEKDAY}))?"
    for first, last in re.findall(ranges, re.sub(r"week ?ends?", "sat-sun", listed)):
        start = weekday(first)
        found |= {(start + step) % 7 for step in range((weekday(last or first) - start) % 7 + 1)}
    return found


def minute_of(moment: datetime) -> int:
    return moment.hour * 60 + moment.minute
