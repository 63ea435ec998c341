"""Splits a chat message such as "remind me to call mum tomorrow at 6" into its time and its text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from dateutil.relativedelta import relativedelta

from domain.refusal import Refusal
from domain.reminders import MAX_TEXT, RepeatUnit
from domain.time import local
from domain.when.asking import ReminderKind, asking_in, corrected, is_replaced, names_a_day, text_of
from domain.when.choosing import Run, TimeWords, check_choice, choices, wording_of
from domain.when.clocks import halves, readings, span_between
from domain.when.days import TOMORROW
from domain.when.phrase import Clash, TimeReading
from domain.when.pieces import (
    NOON,
    SPELLED,
    WEEKDAYS,
    BadTime,
    Duration,
    NamedDay,
    NamedZone,
    PartOfDay,
    Piece,
    Recurrence,
    Role,
    TimeOfDay,
)
from domain.when.reading import SMALL_HOURS_END, read_pieces, whole_phrase
from domain.when.scanning import (
    Unread,
    check_around,
    check_rest,
    every,
    folded,
    has,
    masked,
    pieces_in,
    tidied,
)

MAX_REQUESTS = 8
_ROOM_FOR_ASKING = 200

_MEALS_AND_BED = ("breakfast", "dinner", "supper", "drinks", "bedtime")
_EARLIEST_ALARM = 4 * 60
_MAX_NAP, _NAPS_END = 3 * 60, 18 * 60
_LATE_HOUR = 21

_ANOTHER = (
    r"(?:[,;.]? (?:and then|and also|and|then|also)|[,;.]) "
    r"(?=(?:to|about|another|the other|the next|a second|one|again|an? (?:\S+ ){0,2}(?:alarm|timer|reminder)"
    r"|(?:please )?(?:remind|set|make|wake)|\0+ (?:to|about|alarm|alert|reminder))\b)"
)
_POLITENESS = (
    r"^(?:(?:ok(?:ay)?|yes|yeah|no|um+|uh+|hm+|oh|well|actually|sorry|maybe|please|just|let'?s (?:say|do)"
    r"|say|how about"
    r"|what about|make (?:it|that)|i meant?|(?:set|do) it(?: for| to)?|remind me|it'?s|try)\b[ ,.]*)+"
    r"|(?:[ ,.]+(?:please|pls|plz|thanks|thank you|thx|then|instead|i guess|i think|(?:is|would be) "
    r"(?:fine|good|great)"
    r"|works|will do))+[ .!?]*$"
)


@dataclass(frozen=True)
class ReminderRequest:
    text: str
    reading: TimeReading | None
    when: str  # the words of time, as typed
    question: str  # why there is no reading; empty if no time was given


def reminders_in(message: str, zone: str, now: int) -> list[ReminderRequest]:
    """The message is known to ask for a reminder, a timer or an alarm."""
    if len(" ".join(message.split())) > MAX_TEXT + _ROOM_FOR_ASKING:
        raise Refusal(f"That is too long for a reminder, which holds {MAX_TEXT} characters.")
    today = local(now, zone).date()
    typed = _with_to_for_2(corrected(tidied(message), today), today)
    typed = re.sub(
        r"(?i)\bfrom (?=mon\w* (?:to|until|till) \w+ at )", "every ", typed
    )  # as it cannot be a move
    text = folded(typed)
    pieces = pieces_in(text, today)
    cuts = list(re.finditer(_ANOTHER, masked(text, pieces)))[:MAX_REQUESTS]
    for cut in cuts:
        if several := _both(typed[: cut.start()], typed[cut.end() :], zone, now):
            return several[:MAX_REQUESTS]
    return _requests(typed, zone, now)[:MAX_REQUESTS]


def _with_to_for_2(typed: str, today: date) -> str:
    """As in "remind me 2 call mum"."""
    text = folded(typed)
    if not (two := re.search(r"(?<= )2 (?!(?:to|about|or|and|of|\w+[^s]s)\b)[a-z]+ ", text + " ")):
        return typed
    pieces = pieces_in(text, today)
    is_alone = [piece.text for piece in pieces if two.start() <= piece.start < two.end()] == ["2"]
    is_led = text.endswith(" me ", 0, two.start()) or any(
        piece.end + 1 == two.start() and has([piece], TimeOfDay, Duration) for piece in pieces
    )
    return f"{typed[: two.start()]}to{typed[two.start() + 1 :]}" if is_alone and is_led else typed


def _both(first: str, second: str, zone: str, now: int) -> list[ReminderRequest]:
    """ "Call Sam at 4 and to buy bread at 5" is two requests, since each half has a time."""
    asking = asking_in(folded(first))
    ones = _requests(first, zone, now) if asking.end else []
    if not (ones and ones[0].reading):
        return []
    if asking.kind is ReminderKind.REMINDER and not (ones[0].text or asking_in(folded(second)).end):
        return []  # "at 8 and 9 to stretch" has one text
    if not asking_in(folded(second)).end:
        second = re.sub(r"(?i)^(?:another one|another|the other|the next|one|again)(?: set)? ", "", second)
        second = f"{asking.kind.value} {second}"
    others = reminders_in(second, zone, now)
    today = local(now, zone).date()
    if not others[0].when or _is_only_an_offset(others[0].when, today):
        return []
    before, after = (pieces_in(folded(each.when), today) for each in (ones[0], others[0]))
    if len(after) == 1 and after[0].text.endswith(" later"):  # than the first
        others = [_again(others[0], f"{after[0].text.removesuffix('later')}after {ones[-1].when}", zone, now)]
    days = [piece.text for piece in before if isinstance(piece.meaning, NamedDay | Recurrence)]
    if days and all(
        isinstance(piece.meaning, TimeOfDay | PartOfDay) for piece in after
    ):  # the day goes for both
        others = [_again(each, f"{' '.join(days)} {each.when}", zone, now) for each in others]
    return ones + [replace(each, text=each.text or ones[0].text) for each in others]


def _is_only_an_offset(when: str, today: date) -> bool:
    """ "…; remind me 20 minutes before" counts from the first half's time."""
    meanings = [piece.meaning for piece in pieces_in(folded(when), today)]
    return all(isinstance(each, Duration) and each.role in (Role.BEFORE, Role.AFTER) for each in meanings)


def _again(request: ReminderRequest, when: str, zone: str, now: int) -> ReminderRequest:
    try:
        return replace(request, when=when, reading=read_pieces(whole_phrase(when, zone, now), zone, now))
    except Refusal as refusal:
        return replace(request, reading=None, question=str(refusal))


def _requests(typed: str, zone: str, now: int) -> list[ReminderRequest]:
    text, today = folded(typed), local(now, zone).date()
    wording = wording_of(text, today)
    failed: list[ReminderRequest] = []
    for choice in choices(wording) or [[]]:
        chosen = [piece for run in choice for piece in run]
        when = " ".join(typed[run[0].start : run[-1].end] for run in choice)
        what = text_of(typed, chosen)
        try:
            check_choice(wording, choice, today)
            if not chosen:
                break
            several = [as_meant(wording, each, zone, now) for each in alternatives(text, chosen, today)]
            return _read(what, when, several, zone, now)
        except Clash as clash:
            failed.append(ReminderRequest(what, None, when, str(clash)))
        except Unread as unread:
            others = [each for each in chosen if not unread.words.start <= each.start < unread.words.end]
            words = sorted([*others, unread.words], key=lambda piece: piece.start)
            when = " ".join(typed[piece.start : piece.end] for piece in words)
            return [ReminderRequest(text_of(typed, words), None, when, str(unread))]
        except Refusal as refusal:
            return [ReminderRequest(what, None, when, str(refusal))]
    return failed[:1] or [ReminderRequest(text_of(typed, []), None, "", "")]


def _read(what: str, when: str, several: list[Run], zone: str, now: int) -> list[ReminderRequest]:
    if len(several) > MAX_REQUESTS:
        raise Refusal(f"I can set {MAX_REQUESTS} at once. For more, use a repeat such as every day at 8.")
    words = [" ".join(piece.text for piece in each) for each in several]
    doubts = [doubt_at_night(each, zone, now) for each in several]
    return [
        ReminderRequest(what, None, said, doubt)
        if doubt
        else ReminderRequest(what, read_pieces(each, zone, now), said if several[1:] else when, "")
        for each, said, doubt in zip(_on_one_day(several, zone, now), words, doubts, strict=True)
    ]


def _on_one_day(several: list[Run], zone: str, now: int) -> list[Run]:
    """ "Wednesday at 8 and 4", said that day at ten, is all in a week."""
    days = {day for each in several for day in every(NamedDay, each)}
    if not several[1:] or len(days) != 1 or not (later := days.pop().later) or has(several[0], Recurrence):
        return several
    if all(local(read_pieces(each, zone, now).at, zone).date() < later for each in several):
        return several
    return [
        [replace(piece, meaning=NamedDay(later)) if has([piece], NamedDay) else piece for piece in each]
        for each in several
    ]


def answered(earlier_when: str, answer: str, zone: str, now: int, *, timer: bool = False) -> TimeReading:
    """The answer to "when?", with as much of the earlier words as it does not replace."""
    text = re.sub(_POLITENESS, "", folded(tidied(answer[:MAX_TEXT]))).strip(" ,!?")
    said = folded(tidied(earlier_when[:MAX_TEXT]))
    earlier = pieces_in(said, local(now, zone).date())
    unread = [piece for piece in earlier if isinstance(piece.meaning, BadTime)]
    earlier = [piece for piece in earlier if piece not in unread]
    if half := re.fullmatch(r"(?:in the )?([ap])\.?m\.?", text):
        text = "in the morning" if half[1] == "a" else "in the afternoon"
        earlier = [_in_half(piece, half[1] == "p") for piece in earlier]
        if every(TimeOfDay, earlier):
            return read_pieces(
                [piece for piece in earlier if not isinstance(piece.meaning, PartOfDay)], zone, now
            )
    if re.fullmatch(rf"\d{{1,3}}|{SPELLED}", text):
        is_an_hour = any(every(TimeOfDay, [piece]) for piece in pieces_in(text, local(now, zone).date()))
        text = f"at {text}" if is_an_hour and not timer else f"{text} minutes"
    new = [
        replace(piece, meaning=replace(piece.meaning, role=Role.IN))
        if isinstance(piece.meaning, Duration) and piece.meaning.role is Role.FOR and piece.meaning.time
        else piece
        for piece in whole_phrase(text.removeprefix("for "), zone, now)
    ]
    if any(part.days_before is not None for part in every(PartOfDay, earlier)) and every(NamedDay, new):
        new = [piece for piece in new if not has([piece], TimeOfDay, PartOfDay)]  # they are the event's
    kept = [piece for piece in earlier if not is_replaced(piece, new)]
    if all(isinstance(piece.meaning, TimeOfDay | PartOfDay) for piece in new) and not names_a_day(new):
        _check_the_day(said, earlier, unread)
    try:
        return read_pieces([*kept, *new], zone, now)
    except Refusal:
        if not kept:
            raise
        if every(NamedDay, kept) and not every(
            NamedDay, new
        ):  # dropping the day would set it for another one
            raise
        return read_pieces(new, zone, now)


def _check_the_day(said: str, earlier: Run, unread: Run) -> None:
    """What left the day unclear is not settled by a time of day."""
    for piece in unread:
        if isinstance(piece.meaning, BadTime) and not re.search(r":|[ap]m$|^at |st$", piece.text):
            raise Refusal(piece.meaning.why)
    for piece in earlier:
        if isinstance(piece.meaning, NamedDay):
            check_around(said, [piece], apart_from=earlier)
    check_rest(said, earlier)


def _in_half(piece: Piece, is_pm: bool) -> Piece:
    if not isinstance(piece.meaning, TimeOfDay):
        return piece
    return replace(piece, meaning=TimeOfDay(piece.meaning.minute % (12 * 60) + 12 * 60 * is_pm))


# -- Several times in one phrase: "Friday at 8 and 9", "Saturday and Sunday at noon".


def alternatives(text: str, pieces: Sequence[Piece], today: date) -> list[list[Piece]]:
    """One list of pieces for each time. What only one of them says goes for its neighbours too."""
    repeats = any(map(_makes_it_repeat, pieces))
    groups = _groups(text, pieces)
    if repeats and not (groups[1:] and all(map(_repeats_apart, groups))):
        return [list(pieces)]
    filled = [_filled(group, [*groups[:n][::-1], *groups[n + 1 :]]) for n, group in enumerate(groups)]
    return [each for group in filled for each in _by_weekday(group, today)]


def _makes_it_repeat(piece: Piece) -> bool:
    match piece.meaning:
        case Recurrence(repeats=True) | PartOfDay(plural=True):
            return True
    return _kind(piece) is Role.UNTIL


def _repeats_apart(group: list[Piece]) -> bool:
    """One repeat cannot hold "every Monday at 8 and every Friday at 9", nor "the 1st and 15th"."""
    return bool(every(Recurrence, group) and every(TimeOfDay, group)) or any(
        day.month_day for day in every(NamedDay, group)
    )


def _kind(piece: Piece) -> object:
    match piece.meaning:
        case NamedDay(role=Role.UNTIL) | Duration(role=Role.FOR):
            return Role.UNTIL
        case Recurrence(weekdays=weekdays) if weekdays:
            return NamedDay
    return type(piece.meaning)


def _groups(text: str, pieces: Sequence[Piece]) -> list[list[Piece]]:
    """A comma or an "and" begins another time where what follows says again what was said."""
    items, is_a_list = [[pieces[0]]], False
    for piece in pieces[1:]:
        gap = text[items[-1][-1].end : piece.start]
        if re.search(r"\band\b|&", gap) and len(gap) <= len(", and one for "):
            is_a_list = True
            if (
                isinstance(piece.meaning, TimeOfDay)
                and piece.meaning.bare
                and not every(TimeOfDay, items[-1])
            ):
                raise Clash  # "May 12 and 13"
            items.append([piece])
        elif re.fullmatch(r" ?, (?:one (?:for )?)?", gap):
            is_a_list |= len(every(TimeOfDay, [items[-1][-1], piece])) == 2
            items.append([piece])
        else:
            items[-1].append(piece)
    groups = items[:1]
    for item in items[1:]:
        if {_kind(piece) for piece in item} & {_kind(piece) for piece in groups[-1]}:
            groups.append(item)
        else:
            groups[-1] = groups[-1] + item
    return groups if is_a_list else [list(pieces)]


def _filled(group: list[Piece], others: list[list[Piece]]) -> list[Piece]:
    """The others come nearest first."""
    for other in others:
        group = [_settled(piece, other, bool(every(PartOfDay, group + other))) for piece in group]
        group = group + [piece for piece in other if _is_lacking(piece, group)]
    return group


def _is_lacking(piece: Piece, group: list[Piece]) -> bool:
    kinds, parts = {_kind(each) for each in group}, every(PartOfDay, group)
    if _kind(piece) in kinds or Duration in kinds:
        return False
    match piece.meaning:
        case Duration(role=role):
            return role is Role.BEFORE
        case NamedDay():
            return all(part.days_ahead is None for part in parts)
        case TimeOfDay(either_half=either_half):
            return either_half or not parts
        case PartOfDay(days_ahead=None):
            return all(clock.either_half for clock in every(TimeOfDay, group))
        case PartOfDay():
            return NamedDay not in kinds
    return True


def _settled(piece: Piece, other: list[Piece], has_part: bool) -> Piece:
    """The 7 of "7 and 8pm", and the 12th of "12th and 13th May"."""
    meaning = piece.meaning
    if (
        isinstance(meaning, TimeOfDay)
        and meaning.either_half
        and other[0].start > piece.start
        and not has_part
    ):
        for clock in every(TimeOfDay, other):
            if not clock.either_half:
                return replace(piece, meaning=TimeOfDay(span_between(meaning, clock)[0]))
    if isinstance(meaning, NamedDay) and meaning.comes_every is RepeatUnit.MONTH and meaning.month_day > 0:
        for day in every(NamedDay, other):
            if day.month_day and day.comes_every is not RepeatUnit.MONTH:
                return replace(piece, meaning=NamedDay(day.on + relativedelta(day=meaning.month_day)))
    return piece


def _by_weekday(group: list[Piece], today: date) -> list[list[Piece]]:
    """ "Monday and Friday", with no word that makes it repeat, is each of them once."""
    rules = every(Recurrence, group)
    if len(rules) != 1 or rules[0].repeats or not rules[0].weekdays:
        return [group]
    rest = [piece for piece in group if not isinstance(piece.meaning, Recurrence)]
    return [[*pieces_in(WEEKDAYS[day], today), *rest] for day in rules[0].weekdays]


# -- What a request leaves unsaid about its time, and where the hour of asking leaves it in doubt.


_IMPLIED_PARTS = {
    "morning": r"wake (?:me|us|up)|woken|wake-?up|get (?:me )?up(?! and| from)|breakfast|my morning",
    "night": r"go to sleep|to bed|bedtime",
    "evening": r"dinner|supper|drinks|my evening",
}
# These are done well ahead of them.
_AHEAD_OF_IT = (
    r"\b(?:buy|book|reserve|reservation|plan|defrost|thaw|shop|out for(?<!go out for)"
    r"|get (?!ready|dressed)\w+ for)\b"
)


def as_meant(wording: TimeWords, pieces: Run, zone: str, now: int) -> Run:
    """ "For 10 minutes" is a delay unless something repeats, and "wake me at 6" is in the morning."""
    first, kind = pieces[0], wording.asking.kind
    if len(pieces) == 1 and isinstance(first.meaning, Duration) and first.meaning.role is Role.FOR:
        if "next" in first.text and not first.meaning.time:
            raise Refusal(f"At what time, {first.text}?")
        return [replace(first, meaning=replace(first.meaning, role=Role.IN))]
    if kind is ReminderKind.TIMER and len(pieces) == 1 and re.fullmatch(rf"\d\d?|{SPELLED}", first.text):
        return whole_phrase(f"{first.text} minutes", zone, now)
    if kind is ReminderKind.TIMER and len(pieces) == 1 and re.fullmatch(r"\d:\d\d", first.text):
        raise Refusal("Is that a length or a time of day? Write it like 1h30, 90 seconds or 1:30pm.")
    return _with_implied_part(wording, pieces, zone, now)


def _with_implied_part(wording: TimeWords, pieces: Run, zone: str, now: int) -> Run:
    kind, open_ended = wording.asking.kind, [clock for clock in every(TimeOfDay, pieces) if clock.either_half]
    implied = next((part for part, cue in _IMPLIED_PARTS.items() if _is_about(cue, wording.text)), "")
    if all(isinstance(piece.meaning, NamedDay | Recurrence) for piece in pieces) and implied == "night":
        is_hourly = any(rule.unit is RepeatUnit.MINUTE for rule in every(Recurrence, pieces))
        return pieces if is_hourly else [*pieces, *pieces_in("night", local(now, zone).date())]
    if not open_ended or every(PartOfDay, pieces):
        return pieces
    earliest = min(halves(clock)[0] for clock in open_ended)
    if kind is ReminderKind.ALARM:  # those of one message are in the same half
        earliest = min(
            halves(clock)[0] for clock in every(TimeOfDay, wording.pieces) + open_ended if clock.either_half
        )
    is_an_alarm = kind is ReminderKind.ALARM or re.search(r"\bwake\b", wording.text)  # "wake the baby"
    if not implied and is_an_alarm and _is_for_a_morning(pieces, earliest, zone, now):
        implied = "morning"
    if kind is ReminderKind.WAKING and _is_after_a_nap(pieces, earliest, zone, now):
        return pieces
    if earliest < _EARLIEST_ALARM and implied != "night":
        return pieces
    return [*pieces, *pieces_in(implied, local(now, zone).date())]


def _is_about(cue: str, text: str) -> bool:
    found = re.search(rf"\b(?:{cue})\b", text)
    return found is not None and not (found[0] in _MEALS_AND_BED and re.search(_AHEAD_OF_IT, text))


def _is_for_a_morning(pieces: Run, minute: int, zone: str, now: int) -> bool:
    """An alarm for 6 is the next 6 o'clock, and on another day the first."""
    moment = local(now, zone)
    if has(pieces, NamedDay, Recurrence):
        return minute > _EARLIEST_ALARM and all(
            day.later or day.on > moment.date() for day in every(NamedDay, pieces)
        )
    return not minute <= moment.hour * 60 + moment.minute < minute + NOON


def _is_after_a_nap(pieces: Run, minute: int, zone: str, now: int) -> bool:
    moment, end = local(now, zone), minute + NOON
    is_soon = 0 < end - (moment.hour * 60 + moment.minute) <= _MAX_NAP
    return is_soon and end <= _NAPS_END and not has(pieces, NamedDay, Recurrence)


def doubt_at_night(pieces: Run, zone: str, now: int) -> str:
    """The question to ask, if any: before sleep, "tomorrow" may be today and "at 1" may be 01:00."""
    moment = local(now, zone)
    if SMALL_HOURS_END <= moment.hour < _LATE_HOUR or has(pieces, Recurrence, Duration, NamedZone):
        return ""
    if moment.hour < SMALL_HOURS_END and any(
        re.fullmatch(rf"(?:\w+ )?{TOMORROW}", each.text) for each in pieces
    ):
        return f"It is past midnight. Is that today, {moment:%A}, or {every(NamedDay, pieces)[0].on:%A}?"
    for clock in [] if has(pieces, NamedDay, PartOfDay) else every(TimeOfDay, pieces):
        hour, minute = divmod(clock.minute % NOON, 60)
        is_ahead = moment.hour >= _LATE_HOUR or (hour, minute) > (moment.hour, moment.minute)
        if clock.either_half and readings(clock)[0] >= NOON and is_ahead:
            return f"Is that {hour or 12}{f':{minute:02}' if minute else ''} am or pm?"
    return ""
