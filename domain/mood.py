"""Nine emotions, what moves them, and how they fade with time."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto

from domain.ranges import Layer
from domain.time import DAY, HOUR, MINUTE

CALM = 0.5

MAX_MOMENTUM = 0.5
DAMPENED_WITHIN = 30 * MINUTE
RAPID_WITHIN = 10 * MINUTE
REUNION_AFTER = 24 * HOUR
WELCOME_LASTS = 6 * HOUR
SERIOUS_LASTS = 6 * HOUR

TICK = 5 * MINUTE
DRIFT_BEGINS, DRIFT_ENDS = 4 * HOUR, 36 * HOUR
LONG_IDLE_AFTER = 72 * HOUR
INTENSE = 0.8
# Of a longer absence only the two ends are worked out: the first holds long_idle, and by the
# end of the last, nothing that came before it shows in the fifth decimal.
FIRST_PART, LAST_PART = LONG_IDLE_AFTER + TICK, 4 * DAY - TICK


class Emotion(StrEnum):
    LONELINESS = auto()
    EXCITEMENT = auto()
    FRUSTRATION = auto()
    JEALOUSY = auto()
    VULNERABILITY = auto()
    CONFIDENCE = auto()
    CURIOSITY = auto()
    AFFECTION = auto()
    DEFENSIVENESS = auto()


class MoodEvent(StrEnum):
    POSITIVE_MESSAGE = auto()
    NEGATIVE_MESSAGE = auto()
    CODE_UPDATE = auto()
    ERROR_OCCURRED = auto()
    SUCCESSFUL_HELP = auto()
    USER_REFUSAL = auto()
    LONG_IDLE = auto()
    REUNION = auto()
    RAPID_ERRORS = auto()
    DISTRACTION = auto()
    DISCOVERY = auto()
    # These are logged and have no figures.
    NEUTRAL_MESSAGE = auto()
    SERIOUS_TALK = auto()
    RESTORED = auto()


class Trait(StrEnum):
    SARCASM = auto()
    FORMALITY = auto()
    WARMTH = auto()
    LENGTH = auto()
    HUMOUR = auto()
    SELF_DEPRECATION = auto()
    EMOJI = auto()
    NICKNAME = auto()


Levels = Mapping[Emotion, float]


@dataclass(frozen=True)
class Temper:
    """How one emotion behaves."""

    share: float  # of the way to its resting level that it moves in a tick
    idle: float  # its resting level after a long absence
    floor: float = 0.1
    cascades_to: Emotion | None = None  # takes half of what would pass 1


@dataclass(frozen=True)
class MoodRules:
    tempers: Mapping[Emotion, Temper]
    events: Mapping[MoodEvent, Levels]
    repeats: tuple[float, ...]
    baseline: Mapping[Trait, float]
    effects: Mapping[Emotion, Mapping[Trait, float]]


@dataclass(frozen=True)
class Mood:
    aged_to: int  # the end of the last whole tick
    contact_at: int
    emotions: Levels = field(default_factory=lambda: dict.fromkeys(Emotion, CALM))
    momentum: Levels = field(default_factory=lambda: dict.fromkeys(Emotion, 0.0))
    recent: tuple[tuple[MoodEvent, int], ...] = ()  # for dampening repeats
    missed_them: bool = False  # long_idle has fired since the last contact
    serious_until: int = 0
    crisis_until: int = 0  # the serious talk was of self-harm
    welcome_until: int = 0  # a reply before this is the first after an absence
    remarked_at: int = 0

    @property
    def strongest(self) -> Emotion:
        return max(Emotion, key=lambda emotion: self.emotions[emotion] + self.momentum[emotion])


@dataclass(frozen=True)
class LogEntry:
    """One line of the interaction log."""

    at: int
    type: str  # a MoodEvent, or whatever another program called it
    before: Levels
    after: Levels
    momentum: Levels  # after
    message: str = ""
    confidence: float = 1.0

    @property
    def change(self) -> dict[Emotion, float]:
        """What was really applied, after dampening and the bounds."""
        moved = {emotion: round(self.after[emotion] - self.before[emotion], 6) for emotion in Emotion}
        return {emotion: by for emotion, by in moved.items() if by}


@dataclass(frozen=True)
class MoodSnapshot:
    at: int
    kind: str  # hourly, startup, shutdown, manual, before restore
    mood: Mood
    name: str = ""


@dataclass
class Consistency:
    """How often each event fired, what it changed, and how long each emotion was at a bound."""

    fired: Counter[str] = field(default_factory=Counter)
    total_change: dict[str, dict[Emotion, float]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(float))
    )
    time_at_bounds: Counter[Emotion] = field(default_factory=Counter)

    def mean_effect(self, event: str) -> dict[Emotion, float]:
        return {
            emotion: round(total / self.fired[event], 4)
            for emotion, total in self.total_change[event].items()
        }


_Change = tuple[Mood, list[LogEntry]]  # the new mood, and what to log


def apply_event(mood: Mood, event: MoodEvent, at: int, rules: MoodRules) -> _Change:
    """Applies an event to a mood that has been aged to its time. A repeat counts for less."""
    recent = tuple((kind, when) for kind, when in mood.recent if 0 <= at - when <= DAMPENED_WITHIN)
    earlier = [when for kind, when in recent if kind is event]
    after = mood
    if event is MoodEvent.SERIOUS_TALK:
        after = replace(mood, serious_until=at + SERIOUS_LASTS)
    elif event in rules.events and at >= mood.serious_until:
        weight = rules.repeats[min(len(earlier), len(rules.repeats) - 1)]
        others = [(kind, when) for kind, when in recent if kind is not event]
        kept = [(event, when) for when in [*earlier, at][-max(len(rules.repeats), 3) :]]
        after = replace(_apply_effects(mood, event, weight, rules), recent=(*others, *kept))
    entries = [LogEntry(at, event, mood.emotions, after.emotions, after.momentum)]
    if event is MoodEvent.ERROR_OCCURRED and sum(at - when <= RAPID_WITHIN for when in earlier) == 2:
        after, more = apply_event(after, MoodEvent.RAPID_ERRORS, at, rules)
        entries += more
    return after, entries


def apply_contact(mood: Mood, at: int, rules: MoodRules) -> _Change:
    """Notes that the member wrote, used a command, or had a quarter hour scored."""
    met = replace(mood, contact_at=max(at, mood.contact_at), missed_them=False)
    if at - mood.contact_at < REUNION_AFTER:
        return met, []
    return apply_event(replace(met, welcome_until=at + WELCOME_LASTS), MoodEvent.REUNION, at, rules)


def _apply_effects(mood: Mood, event: MoodEvent, weight: float, rules: MoodRules) -> Mood:
    emotions, momentum = dict(mood.emotions), dict(mood.momentum)

    def push(emotion: Emotion, by: float) -> float:
        overflow = max(0.0, emotions[emotion] + by - 1)
        emotions[emotion] = min(1.0, max(rules.tempers[emotion].floor, emotions[emotion] + by))
        momentum[emotion] = 0.0 if by < 0 else min(MAX_MOMENTUM, momentum[emotion] + overflow)
        return overflow

    overflows = {emotion: push(emotion, by * weight) for emotion, by in rules.events[event].items()}
    for emotion, overflow in overflows.items():
        if overflow and (target := rules.tempers[emotion].cascades_to):
            push(target, overflow / 2)  # once: what this overflows goes no further
    return replace(mood, emotions=emotions, momentum=momentum)


def aged(mood: Mood, now: int, excused: Sequence[Layer[bool]], rules: MoodRules) -> _Change:
    """Lets a mood fade until now. Only whole ticks count, so it cannot matter when it is saved.

    `excused` is time that counts as contact: pauses and rest days.
    """
    end = mood.aged_to + max(0, now - mood.aged_to) // TICK * TICK
    if end - mood.aged_to <= FIRST_PART + LAST_PART:
        return _aged_until(mood, end, excused, rules)
    mood, first = _aged_until(mood, mood.aged_to + FIRST_PART, excused, rules)
    mood, last = _aged_until(replace(mood, aged_to=end - LAST_PART), end, excused, rules)
    return mood, first + last


def _aged_until(mood: Mood, end: int, excused: Sequence[Layer[bool]], rules: MoodRules) -> _Change:
    entries: list[LogEntry] = []
    while mood.aged_to < end:
        at, contact, drifts, long_idle = mood.aged_to, mood.contact_at, [], False
        while at < end and not long_idle:
            contact = max(contact, _last_excused(excused, at))
            drifts.append(min(1.0, max(0.0, (at - contact - DRIFT_BEGINS) / (DRIFT_ENDS - DRIFT_BEGINS))))
            at += TICK
            contact = max(contact, _last_excused(excused, at))
            long_idle = not mood.missed_them and at - contact >= LONG_IDLE_AFTER
        decayed = {e: _decayed(mood.emotions[e], mood.momentum[e], drifts, rules.tempers[e]) for e in Emotion}
        mood = replace(
            mood,
            aged_to=at,
            contact_at=contact,
            emotions={emotion: value for emotion, (value, _) in decayed.items()},
            momentum={emotion: momentum for emotion, (_, momentum) in decayed.items()},
        )
        if long_idle:
            mood, entries = apply_event(replace(mood, missed_them=True), MoodEvent.LONG_IDLE, at, rules)
    return mood, entries


def _decayed(value: float, momentum: float, drifts: Sequence[float], temper: Temper) -> tuple[float, float]:
    for drift in drifts:
        resting = CALM + (temper.idle - CALM) * drift
        step = (resting - value) * (temper.share / 2 if value > INTENSE else temper.share)
        if momentum and step < 0:
            used = min(momentum, -step)
            momentum, step = momentum - used, step + used
        value += step
    return min(1.0, max(temper.floor, value)), momentum


def _last_excused(excused: Sequence[Layer[bool]], at: int) -> int:
    begun = bisect_right(excused, at, key=lambda layer: layer.start)
    return min(at, excused[begun - 1].end) if begun else 0


def emotions_at(
    first: Mood,
    entries: Iterable[LogEntry],
    times: Sequence[int],
    contact: Sequence[Layer[bool]],
    rules: MoodRules,
) -> Iterator[Levels]:
    """The emotions at each of the times, from the last entry before it."""
    mood, coming = first, iter(entries)
    entry = next(coming, None)
    for at in times:
        while entry and entry.at <= at:
            last_contact = mood.contact_at if entry.type == "long_idle" else entry.at
            mood, entry = replace(_mood_after(entry), contact_at=last_contact), next(coming, None)
        mood = aged(mood, at, contact, rules)[0]
        yield mood.emotions


def consistency(entries: Iterable[LogEntry], until: int, rules: MoodRules) -> Consistency:
    found, previous = Consistency(), None
    for entry in entries:
        found.fired[entry.type] += 1
        for emotion, by in entry.change.items():
            found.total_change[entry.type][emotion] += by
        if previous:
            found.time_at_bounds += _time_at_bounds(previous, entry.at, rules)
        previous = entry
    if previous:
        found.time_at_bounds += _time_at_bounds(previous, until, rules)
    return found


def _mood_after(entry: LogEntry) -> Mood:
    # Where long_idle fired, the log has an entry for it.
    return Mood(entry.at, entry.at, entry.after, entry.momentum, missed_them=True)


def _time_at_bounds(entry: LogEntry, until: int, rules: MoodRules) -> Counter[Emotion]:
    """Only an event puts an emotion at a bound, and only momentum holds it there beyond one tick."""
    spent: Counter[Emotion] = Counter()
    mood, until = _mood_after(entry), min(until, entry.at + 2_000 * TICK)
    while mood.aged_to < until and (
        pinned := [e for e in Emotion if not rules.tempers[e].floor < mood.emotions[e] < 1]
    ):
        spent.update(dict.fromkeys(pinned, min(TICK, until - mood.aged_to)))
        mood = aged(mood, mood.aged_to + TICK, (), rules)[0]
    return spent
